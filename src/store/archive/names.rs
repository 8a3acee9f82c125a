//! Tells an archive from any other file.

use std::ffi::OsStr;
use std::io::{self, Read};
use std::path::Path;

use super::fault::Fault;
use crate::base::names::{folded, matches_any};
use crate::base::say;
use crate::os;

/// A first volume counts, so that it can be refused as one.
const ENDINGS: [&str; 16] = [
    ".zip", ".rar", ".7z", ".zip.001", ".7z.001", ".contest", ".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tbz2",
    ".tbz", ".tar.xz", ".txz", ".tar.zst", ".tzst",
];
const OTHER_EXTENSIONS: &str =
    "gz bz2 xz zst lz lz4 lzma lzo z br zipx arj ace cab lzh lha iso dmg wim sit sitx cpio 001";
const SIGNATURES: [&[u8]; 5] =
    [b"Rar!\x1A", b"7z\xBC\xAF", b"\x1F\x8B\x08", b"\xFD7zXZ", b"\x28\xB5\x2F\xFD"];

fn ending_of(path: &Path) -> Option<&'static str> {
    let name = folded(path.file_name()?);
    ENDINGS.into_iter().find(|ending| name.ends_with(ending))
}

/// Goes by the name alone.
pub fn is_named_so(path: &Path) -> bool {
    ending_of(path).is_some()
}

/// `Tests` for `Tests.zip` and for `Tests.tar.gz`.
pub fn stem(path: &Path) -> &OsStr {
    let stem = Path::new(path.file_stem().unwrap_or_default());
    let has_two = ending_of(path).is_some_and(|ending| ending[1..].contains('.'))
        || stem.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("tar"));
    if has_two { stem.file_stem().unwrap_or_default() } else { stem.as_os_str() }
}

/// Tells whether `file` is an archive of any kind, under any name.
pub fn looks_packed(file: &Path) -> bool {
    let extension = folded(file.extension().unwrap_or_default());
    if is_named_so(file) || matches_any(&extension, OTHER_EXTENSIONS) {
        return true;
    }
    let mut start = Vec::new();
    let _ = os::open_regular(file).and_then(|file| file.take(262).read_to_end(&mut start));
    // Documents and programs of many kinds are zips too.
    let may_be_zip =
        matches!(&extension[..], "" | "txt") || folded(file.file_name().unwrap_or_default()).contains("zip");
    SIGNATURES.iter().any(|signature| start.starts_with(signature))
        || start.get(257..) == Some(&b"ustar"[..])
        || may_be_zip && start.starts_with(b"PK\x03\x04")
}

/// Fails for a file that cannot be opened as a folder because of its name.
pub fn require_known_kind(path: &Path) -> io::Result<()> {
    if path.is_file() && !is_named_so(path) {
        return Err(Fault::Unsupported(say!(
            "only zip, RAR, 7z and tar are read, with their usual extensions"
        ))
        .explain(path)
        .into());
    }
    Ok(())
}
