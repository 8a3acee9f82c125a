//! Zip archives.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::time::{Duration, SystemTime};

use rars::ArchiveFamily;
use zip::read::ZipFile;
use zip::result::ZipError;
use zip::{ExtraField, ZipArchive};

use super::{Archive, Destination, Entry, Fault, Kind, contest, decoded, target_in, windows_date};

pub fn read(file: File) -> Result<Archive, Fault> {
    let mut zip = ZipArchive::new(BufReader::new(file)).map_err(fault)?;
    // The crate shows only one of the files that share a name.
    if zip.has_duplicate_names() {
        return Err(Fault::Duplicates);
    }
    let entry = |index| {
        let file = zip.by_index_data(index).map_err(fault)?;
        let name = decoded(file.name_raw());
        let kind = Kind::of(name.ends_with(['/', '\\']), file.unix_mode().unwrap_or(0));
        Ok(Entry { name, size: file.size(), kind, is_encrypted: file.encrypted(), target: None, date: None })
    };
    let mut entries = (0..zip.len()).map(entry).collect::<Result<Vec<_>, Fault>>()?;
    for (index, entry) in entries.iter_mut().enumerate() {
        entry.date = zip.by_index_raw(index).ok().and_then(|file| date_of(&file));
        if entry.kind == Kind::Link {
            entry.target = zip.by_index(index).ok().and_then(target_in);
        }
    }
    let mut content_of = |name: &str| -> Result<Option<Vec<u8>>, Fault> {
        let is_it = |entry: &Entry| entry.name.eq_ignore_ascii_case(name) && !entry.is_encrypted;
        let Some(index) = entries.iter().position(is_it) else { return Ok(None) };
        let mut bytes = Vec::new();
        zip.by_index(index)
            .map_err(fault)?
            .take(contest::LARGEST)
            .read_to_end(&mut bytes)
            .map_err(Fault::damaged)?;
        Ok(Some(bytes))
    };
    let settings = content_of(contest::SETTINGS)?;
    let contestants = content_of(contest::CONTESTANTS)?.unwrap_or_default();
    let extract = move |destination: Destination| {
        for index in 0..zip.len() {
            let mut file = zip.by_index(index).map_err(fault)?;
            let mut output = destination(&decoded(file.name_raw()))?;
            io::copy(&mut file, &mut output).map_err(|error| match error.kind() {
                io::ErrorKind::Unsupported => Fault::unsupported(error),
                _ => Fault::damaged(error),
            })?;
        }
        Ok(())
    };
    let archive = Archive { entries, extractor: Box::new(extract) };
    match settings {
        Some(settings) => contest::completed(archive, &settings, &contestants),
        None => Ok(archive),
    }
}

/// The date that every zip has is in local time and in steps of two seconds, as in an old RAR. Most have a better one too.
fn date_of(file: &ZipFile<impl Read>) -> Option<SystemTime> {
    let exact = file.extra_data_fields().find_map(|field| match field {
        ExtraField::Ntfs(times) => windows_date(times.mtime()),
        ExtraField::ExtendedTimestamp(times) => {
            Some(SystemTime::UNIX_EPOCH + Duration::from_secs(times.mod_time()?.into()))
        }
        _ => None,
    });
    let local =
        file.last_modified().map(|time| (u32::from(time.datepart()) << 16) | u32::from(time.timepart()));
    exact.or_else(|| rars::timestamp::extracted_system_time(ArchiveFamily::Rar15To40, local, None))
}

fn fault(error: ZipError) -> Fault {
    match error {
        ZipError::UnsupportedArchive(_) | ZipError::CompressionMethodNotSupported(_) => {
            Fault::unsupported(error)
        }
        _ => Fault::damaged(error),
    }
}
