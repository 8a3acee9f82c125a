//! Tar archives, plain or compressed. A tar has no list of files, so it is decoded once to make one.

use std::cell::Cell;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek};
use std::time::{Duration, SystemTime};

use ruzstd::decoding::{FrameDecoder, StreamingDecoder};
use tar::EntryType;

use super::{Archive, Destination, Entry, Fault, Kind, MOST_MEMORY, decoded};
use crate::base::interrupt;
use crate::store::archive::fault::{MOST_BYTES, MOST_ENTRIES};

/// The most bytes between two files, or after the last. The crate holds a header in memory, however long it is.
const LONGEST_GAP: u64 = 16 << 20;

pub fn read(file: File) -> Result<Archive, Fault> {
    let mut entries = Vec::new();
    for_each(&file, &mut |entry, _| {
        entries.push(entry);
        Ok(())
    })?;
    let extract = move |destination: Destination| {
        for_each(&file, &mut |entry, content| io::copy(content, &mut destination(&entry.name)?).map(drop))
    };
    Ok(Archive { entries, extractor: Box::new(extract) })
}

fn for_each(file: &File, visit: &mut dyn FnMut(Entry, &mut dyn Read) -> io::Result<()>) -> Result<(), Fault> {
    let allowed = Cell::new(LONGEST_GAP);
    let mut tar = tar::Archive::new(Bounded { source: decompressed(file)?, allowed: &allowed });
    let mut bytes = 0_u64;
    for (index, member) in tar.entries().map_err(Fault::damaged)?.enumerate() {
        let mut member = member.map_err(Fault::damaged)?;
        bytes = bytes.saturating_add(member.size());
        if bytes > MOST_BYTES {
            return Err(Fault::TooLarge);
        } else if index >= MOST_ENTRIES {
            return Err(Fault::TooMany);
        }
        allowed.set(member.size() + LONGEST_GAP);
        if let Some(entry) = entry_of(&member) {
            visit(entry, &mut member).map_err(Fault::damaged)?;
        }
    }
    // The checksum of the compression comes last.
    io::copy(&mut tar.into_inner().source.take(LONGEST_GAP), &mut io::sink()).map_err(Fault::damaged)?;
    Ok(())
}

/// `None` for a device, a pipe or a note.
fn entry_of(member: &tar::Entry<impl Read>) -> Option<Entry> {
    let header = member.header();
    let name = decoded(&member.path_bytes());
    let mut target = member.link_name_bytes().map(|target| decoded(&target));
    let kind = match header.entry_type() {
        EntryType::Directory => Kind::Folder,
        EntryType::Regular | EntryType::Continuous | EntryType::GNUSparse => {
            Kind::of(name.ends_with('/'), header.mode().unwrap_or(0))
        }
        EntryType::Symlink => Kind::Link,
        EntryType::Link => {
            // A hard link names its target from the top of the archive.
            let depth = name.trim_start_matches("./").matches('/').count();
            target = target.map(|target| "../".repeat(depth) + &target);
            Kind::Link
        }
        _ => return None,
    };
    let date =
        header.mtime().ok().and_then(|time| SystemTime::UNIX_EPOCH.checked_add(Duration::from_secs(time)));
    Some(Entry { name, size: member.size(), kind, is_encrypted: false, target, date })
}

fn decompressed(mut file: &File) -> Result<Box<dyn Read + '_>, Fault> {
    file.rewind()?;
    let mut source = BufReader::new(file);
    Ok(match source.fill_buf()? {
        [0x1F, 0x8B, ..] => Box::new(flate2::bufread::MultiGzDecoder::new(source)),
        [b'B', b'Z', b'h', _, b'1', b'A', ..] => Box::new(bzip2::bufread::MultiBzDecoder::new(source)),
        [0xFD, b'7', b'z', b'X', b'Z', ..] => {
            Box::new(lzma_rust2::XzReader::new_mem_limit(source, true, (MOST_MEMORY >> 10) as u32))
        }
        [0x28, 0xB5, 0x2F, 0xFD, ..] => {
            Box::new(Zstd(StreamingDecoder::new(source).map_err(Fault::damaged)?))
        }
        _ => Box::new(source),
    })
}

/// The crate computes the checksum, and leaves comparing it to its caller.
struct Zstd<R: Read>(StreamingDecoder<R, FrameDecoder>);

impl<R: Read> Read for Zstd<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.0.read(buffer)?;
        let stored = self.0.decoder.get_checksum_from_data();
        if count == 0
            && !buffer.is_empty()
            && stored.is_some()
            && stored != self.0.decoder.get_calculated_checksum()
        {
            return Err(io::ErrorKind::InvalidData.into());
        }
        Ok(count)
    }
}

/// A whole tar ends with a mark. The crate would also take the end of a file that was cut short for one.
struct Bounded<'a> {
    source: Box<dyn Read + 'a>,
    allowed: &'a Cell<u64>,
}

impl Read for Bounded<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        interrupt::check()?;
        let count = self.source.read(buffer)?;
        if count == 0 && !buffer.is_empty() {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        self.allowed.set(self.allowed.get().checked_sub(count as u64).ok_or(io::ErrorKind::InvalidData)?);
        Ok(count)
    }
}
