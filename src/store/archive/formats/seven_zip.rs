//! 7z archives.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufReader, Read};

use sevenz_rust2::{ArchiveEntry, ArchiveReader, EncoderMethod, Error, Password};

use super::{Archive, Destination, Entry, Fault, Kind, MOST_MEMORY, target_in, windows_date};
use crate::base::{ToMessage, interrupt, say};
use crate::store::archive::fault::{MOST_BYTES, MOST_ENTRIES};

/// With this attribute, the upper half of the attributes is a Unix mode.
const HAS_MODE: u32 = 0x8000;
/// The crate takes up to a hundred bytes for each byte of the list of files, so this limit keeps it within
/// [`MOST_MEMORY`]. The limit also applies to the list's dictionary, and so leaves room for one of 16 MiB.
const LARGEST_LIST_KIB: usize = 17 << 10;

pub fn read(file: File) -> Result<Archive, Fault> {
    let no_list = || Fault::Damaged(say!("its list of files is missing or damaged"));
    let mut source = BufReader::new(file);
    // An unfinished archive does not say where its list is, and the crate's search for it takes quadratic time.
    let mut start = [0; 32];
    if source.read_exact(&mut start).is_err() || start[12..] == [0; 20] {
        return Err(no_list());
    }
    let list =
        sevenz_rust2::Archive::read_with_memory_limit(&mut source, &Password::empty(), LARGEST_LIST_KIB);
    let list = list.map_err(|error| match fault(error) {
        Fault::Damaged(_) => no_list(),
        other => other,
    })?;
    if list.files.len() > MOST_ENTRIES {
        return Err(Fault::TooMany);
    }
    let mut coders = list.blocks.iter().flat_map(|block| &block.coders);
    let is_encrypted = coders.any(|coder| coder.encoder_method_id() == EncoderMethod::ID_AES256_SHA256);
    let entry = |file: ArchiveEntry| {
        let mode = if file.windows_attributes & HAS_MODE != 0 { file.windows_attributes >> 16 } else { 0 };
        let kind = Kind::of(file.is_directory, mode);
        let date = windows_date(file.last_modified_date.into());
        Entry { name: file.name, size: file.size, kind, is_encrypted, target: None, date }
    };
    let mut entries: Vec<_> = list.files.into_iter().map(entry).collect();
    read_targets(&mut source, &mut entries);
    let extract = move |destination: Destination| {
        let most_kib = (MOST_MEMORY >> 10) as usize;
        let mut reader =
            ArchiveReader::new_with_memory_limit(source, Password::empty(), most_kib).map_err(fault)?;
        reader.set_thread_count(1);
        let each = reader.for_each_entries(|file, content| {
            io::copy(content, &mut destination(&file.name)?)?;
            Ok(true)
        });
        each.map_err(fault)
    };
    Ok(Archive { entries, extractor: Box::new(extract) })
}

/// A link's target lies among the contents, so an archive with links is decoded once more. Unpacking reports any fault.
fn read_targets(source: &mut BufReader<File>, entries: &mut [Entry]) {
    let bytes = entries.iter().fold(0_u64, |sum, entry| sum.saturating_add(entry.size));
    let links = entries.iter_mut().filter(|entry| entry.kind == Kind::Link);
    let mut links: HashMap<_, _> = links.map(|entry| (entry.name.clone(), entry)).collect();
    if links.is_empty() || bytes > MOST_BYTES {
        return;
    }
    let most_kib = (MOST_MEMORY >> 10) as usize;
    let Ok(mut reader) = ArchiveReader::new_with_memory_limit(source, Password::empty(), most_kib) else {
        return;
    };
    reader.set_thread_count(1);
    let _ = reader.for_each_entries(|file, content| {
        if let Some(link) = links.remove(&file.name) {
            link.target = target_in(&mut *content);
        }
        interrupt::check()?;
        io::copy(content, &mut io::sink())?;
        Ok(!links.is_empty())
    });
}

fn fault(error: Error) -> Fault {
    match error {
        Error::UnsupportedCompressionMethod(name) if name == EncoderMethod::AES256_SHA256.name() => {
            Fault::Password
        }
        Error::UnsupportedCompressionMethod(name) => Fault::Unsupported(name.to_message()),
        Error::MaxMemLimited { .. } => Fault::Unsupported(say!("it needs too much memory")),
        Error::Io(error, _) => Fault::damaged(error),
        _ => Fault::damaged(error),
    }
}
