//! Zip archives.

use std::fs::File;
use std::io::{self, BufReader};

use zip::ZipArchive;
use zip::result::ZipError;

use super::{Archive, Destination, Entry, Fault, Kind, decoded};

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
        Ok(Entry { name, size: file.size(), kind, is_encrypted: file.encrypted() })
    };
    let entries = (0..zip.len()).map(entry).collect::<Result<_, Fault>>()?;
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
    Ok(Archive { entries, extractor: Box::new(extract) })
}

fn fault(error: ZipError) -> Fault {
    match error {
        ZipError::UnsupportedArchive(_) | ZipError::CompressionMethodNotSupported(_) => {
            Fault::unsupported(error)
        }
        _ => Fault::damaged(error),
    }
}
