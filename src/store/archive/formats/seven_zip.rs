//! 7z archives.

use std::fs::File;
use std::io::{self, BufReader};

use sevenz_rust2::{ArchiveEntry, ArchiveReader, EncoderMethod, Error, Password};

use super::{Archive, Destination, Entry, Fault, Kind, seven_zip_header};

/// With this attribute, the upper half of the attributes is a Unix mode.
const HAS_MODE: u32 = 0x8000;

pub fn read(file: File) -> Result<Archive, Fault> {
    seven_zip_header::check(&file)?;
    let mut reader = ArchiveReader::new(BufReader::new(file), Password::empty()).map_err(fault)?;
    reader.set_thread_count(1);
    let mut coders = reader.archive().blocks.iter().flat_map(|block| &block.coders);
    let is_encrypted = coders.any(|coder| coder.encoder_method_id() == EncoderMethod::ID_AES256_SHA256);
    let entry = |file: &ArchiveEntry| {
        let mode = if file.windows_attributes & HAS_MODE != 0 { file.windows_attributes >> 16 } else { 0 };
        Entry {
            name: file.name.clone(),
            size: file.size,
            kind: Kind::of(file.is_directory, mode),
            is_encrypted,
        }
    };
    let entries = reader.archive().files.iter().map(entry).collect();
    let extract = move |destination: Destination| {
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
        Error::UnsupportedCompressionMethod(method) => Fault::Unsupported(method),
        Error::Io(error, _) => Fault::damaged(error),
        _ => Fault::damaged(error),
    }
}
