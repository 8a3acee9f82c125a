//! A value in a cache file, followed by a checksum. A damaged file counts as missing.

use std::io::{self, Read};
use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;
use twox_hash::XxHash3_128;

use super::temporary;
use crate::os;

const LARGEST: u64 = 1 << 30;

pub fn read<T: DeserializeOwned>(file: &Path) -> Option<T> {
    postcard::from_bytes(&read_bytes(file)?).ok()
}

pub fn write(file: &Path, value: &impl Serialize) -> io::Result<()> {
    write_bytes(file, postcard::to_stdvec(value).map_err(io::Error::other)?)
}

pub fn read_bytes(file: &Path) -> Option<Vec<u8>> {
    let mut file = os::open_regular(file).ok()?;
    let mut bytes = Vec::new();
    if file.metadata().ok()?.len() > LARGEST {
        return None;
    }
    file.read_to_end(&mut bytes).ok()?;
    let (body, checksum) = bytes.split_last_chunk()?;
    if XxHash3_128::oneshot(body).to_le_bytes() != *checksum {
        return None;
    }
    bytes.truncate(body.len());
    Some(bytes)
}

pub fn write_bytes(file: &Path, mut bytes: Vec<u8>) -> io::Result<()> {
    bytes.extend(XxHash3_128::oneshot(&bytes).to_le_bytes());
    temporary::write_whole(file, &bytes)
}
