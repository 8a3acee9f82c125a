//! A text that a dry run has made, kept for the run that follows. It is used only if it still has its hash.

use std::io::{self, BufReader, Read, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{PendingOutput, Pinned, temporary};
use crate::base::paths::folder_of;
use crate::os::Audience;
use crate::text::{Readable, content_hash};

/// The short texts of all tests are in memory at once.
const LONGEST_SHORT: u64 = 256;

#[derive(Serialize, Deserialize)]
pub enum KeptText {
    Short(Vec<u8>),
    /// The hash of a file of its own.
    InFile(u128),
    /// The hash of the stored file that it would replace, which has the same bytes.
    AsStored(u128),
}

impl KeptText {
    /// Writes `file` only if the text needs one.
    pub fn keep(text: &PendingOutput, stored: &Pinned, file: &Path) -> io::Result<Self> {
        let length = text.len()?;
        if length <= LONGEST_SHORT {
            let mut bytes = Vec::new();
            text.reader()?.read_to_end(&mut bytes)?;
            return Ok(Self::Short(bytes));
        }
        let hash = content_hash(text)?;
        if stored.size() == length && stored.content_hash().is_ok_and(|stored| stored == hash) {
            return Ok(Self::AsStored(hash));
        }
        let mut copy = temporary::create_in(folder_of(file), Audience::ONLY_ME)?;
        copy_text(text, copy.as_file_mut())?;
        temporary::put_in_place(copy, file)?;
        Ok(Self::InFile(hash))
    }

    /// `None` if the text is lost or damaged. `stored` and `file` must be the same as for [`Self::keep`].
    pub fn restore<'a>(
        &self,
        stored: &Pinned,
        file: &Path,
        mut into: PendingOutput<'a>,
    ) -> Option<PendingOutput<'a>> {
        let (source, hash): (&dyn Readable, _) = match self {
            Self::Short(bytes) => return into.write_all(bytes).ok().map(|()| into),
            Self::InFile(hash) => (&file, *hash),
            Self::AsStored(hash) => (stored, *hash),
        };
        copy_text(source, &mut into).ok()?;
        if content_hash(&into).ok()? == hash { Some(into) } else { None }
    }
}

fn copy_text(text: &dyn Readable, to: &mut impl Write) -> io::Result<u64> {
    io::copy(&mut BufReader::with_capacity(1 << 16, text.reader()?), to)
}
