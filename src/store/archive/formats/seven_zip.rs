//! 7z archives.

use std::fs::File;
use std::io::{self, BufReader, Read};

use sevenz_rust2::{ArchiveEntry, ArchiveReader, EncoderMethod, Error, Password};

use super::{Archive, Destination, Entry, Fault, Kind, MOST_MEMORY};
use crate::base::{ToMessage, say};
use crate::store::archive::fault::MOST_ENTRIES;

/// With this attribute, the upper half of the attributes is a Unix mode.
const HAS_MODE: u32 = 0x8000;
/// The crate takes up to a hundred bytes for each byte of the list of files, so this limit keeps it within
/// [`MOST_MEMORY`]. The limit also applies to the list's dictionary, and so leaves room for one of 16 MiB.
const LARGEST_LIST_KIB: usize = 17 << 10;

pub fn read(file: File) -> Result<Archive, Fault> {
    let no_list = || Fault::Damaged(say!("its list of files is missing or makes no sense"));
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
        Entry { name: file.name, size: file.size, kind: Kind::of(file.is_directory, mode), is_encrypted }
    };
    let entries = list.files.into_iter().map(entry).collect();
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
