//! Zip, RAR, 7z and tar behind one interface.

mod contest;
mod rar;
mod seven_zip;
mod tar;
mod zip;

use std::io::{self, Read, Seek, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::time::{Duration, SystemTime};

use super::fault::Fault;
use crate::base::names::folded;
use crate::base::say;
use crate::os;

/// The most bytes that a decoder may take for its dictionary.
const MOST_MEMORY: u64 = 2 << 30;

pub struct Entry {
    pub name: String,
    pub size: u64,
    pub kind: Kind,
    pub is_encrypted: bool,
    /// Where a link leads, from the link's folder. `None` if that cannot be told.
    pub target: Option<String>,
    pub date: Option<SystemTime>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    File { is_executable: bool },
    Folder,
    Link,
}

impl Kind {
    /// `mode` is the Unix mode, or 0 if there is none.
    fn of(is_folder: bool, mode: u32) -> Self {
        match mode & 0o170_000 {
            0o120_000 => Self::Link,
            _ if is_folder => Self::Folder,
            _ => Self::File { is_executable: mode & 0o100 != 0 },
        }
    }
}

/// Takes an entry's name, and gives the writer for its content.
type Destination<'a> = &'a mut dyn FnMut(&str) -> io::Result<Box<dyn Write>>;
type Extractor = Box<dyn FnOnce(Destination) -> Result<(), Fault>>;

pub struct Archive {
    pub entries: Vec<Entry>,
    extractor: Extractor,
}

impl Archive {
    /// Decodes each file, and verifies its checksum.
    pub fn extract(self, destination: Destination) -> Result<(), Fault> {
        catching_panics(|| (self.extractor)(destination))
    }
}

/// Reads the list of entries. The first bytes tell the format, since people rename archives.
pub fn read(path: &Path) -> Result<Archive, Fault> {
    let mut file = os::open_regular(path)?;
    let extension = folded(path.extension().unwrap_or_default());
    if extension == "001" {
        return Err(Fault::Volumes);
    }
    let mut start = Vec::new();
    (&file).take(262).read_to_end(&mut start)?;
    let is_tar =
        matches!(start[..], [0x1F, 0x8B, ..] | [b'B', b'Z', b'h', ..] | [0xFD, b'7', ..] | [0x28, 0xB5, ..])
            || start.get(257..) == Some(&b"ustar"[..]) && !start.starts_with(b"PK\x03\x04");
    start.truncate(4);
    file.rewind()?;
    catching_panics(|| match (&start[..], &extension[..]) {
        _ if is_tar => tar::read(file),
        ([b'7', b'z', 0xBC, 0xAF], _) => seven_zip::read(file),
        ([b'P', b'K', ..], _) | ([..], "zip" | "contest") if start != b"Rar!" => {
            zip::read(file).map_err(|fault| {
                let has_parts = ["z01", "Z01"].iter().any(|first| path.with_extension(first).exists());
                if has_parts { Fault::Volumes } else { fault }
            })
        }
        (b"Rar!", _) | (_, "rar") => rar::read(file),
        (_, "tar") => tar::read(file),
        _ => Err(Fault::Damaged(say!("it does not start like an archive"))),
    })
}

/// The target of a link that is stored as the content of its entry.
fn target_in(content: impl Read) -> Option<String> {
    let mut bytes = Vec::new();
    content.take(4096).read_to_end(&mut bytes).ok()?;
    Some(decoded(&bytes))
}

/// Windows counts tenths of a microsecond from the year 1601.
fn windows_date(ticks: u64) -> Option<SystemTime> {
    let ticks = ticks.checked_sub(116_444_736_000_000_000)?;
    SystemTime::UNIX_EPOCH.checked_add(Duration::from_nanos(ticks.checked_mul(100)?))
}

/// A decoder that panics on one archive must not end the work on the others.
fn catching_panics<T>(decode: impl FnOnce() -> Result<T, Fault>) -> Result<T, Fault> {
    catch_unwind(AssertUnwindSafe(decode))
        .unwrap_or_else(|_| Err(Fault::Damaged(say!("it cannot be decoded"))))
}

/// A name that is not UTF-8 is in the code page of the Windows that packed it. The Vietnamese page has its
/// letters from 0xC0, and the English one below that.
fn decoded(name: &[u8]) -> String {
    match str::from_utf8(name) {
        Ok(name) => name.to_owned(),
        Err(_) if name.iter().any(|&byte| byte >= 0xC0) => {
            encoding_rs::WINDOWS_1258.decode_without_bom_handling(name).0.into_owned()
        }
        Err(_) => rars::filename::LegacyNameEncoding::Cp437.decode(name).unwrap_or_default(),
    }
}
