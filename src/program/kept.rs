//! Builds in the user's cache, by the content of their sources.
//!
//! Each is two entries: what came of it and what the compiler read; and its files, which only a run needs.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::languages::Runnable;
use super::{Scratch, workspace};
use crate::base::hash_of;
use crate::os;
use crate::store::{Dependencies, record, user_cache};

#[derive(Serialize, Deserialize)]
pub struct KeptBuild {
    pub dependencies: Dependencies,
    /// An error is what the compiler said.
    pub result: Result<Runnable, String>,
    /// Where it was built, which the runnable still names.
    pub folder: OsString,
}

#[derive(Serialize, Deserialize)]
struct KeptFile {
    name: OsString,
    /// Python compiles a module again if this has changed.
    modified: SystemTime,
    length: usize,
}

impl KeptBuild {
    pub fn find(key: u128) -> Option<Self> {
        record::read(&user_cache::entry("build", key)?).filter(|kept: &Self| kept.dependencies.were_current())
    }

    /// A build that cannot be kept is simply made again.
    pub fn keep(&self, key: u128) {
        let write = |entry: PathBuf| {
            if let Some(files) = self.files_entry(key).filter(|_| self.result.is_ok()) {
                record::write_bytes(&files, packed(self.folder.as_ref())?)?;
            }
            record::write(&entry, self)
        };
        if let Some(Err(error)) = user_cache::entry("build", key).map(write) {
            log::debug!("a build is not kept: {error}");
        }
    }

    /// Copies the files out, so that nothing that happens to the cache can disturb a run.
    pub fn restore(&self, key: u128) -> Option<Runnable> {
        let bytes = record::read_bytes(&self.files_entry(key)?)?;
        let (files, mut contents): (Vec<KeptFile>, _) = postcard::take_from_bytes(&bytes).ok()?;
        let scratch = Scratch::in_folder(workspace::folder_on_disk().ok()?);
        for KeptFile { name, modified, length } in files {
            let mut file = File::create(scratch.make_way_for(name.as_ref()).ok()?).ok()?;
            file.write_all(contents.split_off(..length)?).ok()?;
            file.set_modified(modified).and_then(|()| os::make_executable(&file)).ok()?;
        }
        Some(self.result.as_ref().ok()?.moved(self.folder.as_ref(), &scratch.keep()))
    }

    /// Two runs may build one source at once, and neither may get the other's files.
    fn files_entry(&self, key: u128) -> Option<PathBuf> {
        user_cache::entry("files", hash_of((key, self.dependencies.fingerprint())))
    }
}

/// The list of the files, and then their bytes.
fn packed(folder: &Path) -> io::Result<Vec<u8>> {
    let (mut files, mut contents) = (Vec::new(), Vec::new());
    for entry in walkdir::WalkDir::new(folder) {
        let entry = entry?;
        if let (true, Ok(name)) = (entry.file_type().is_file(), entry.path().strip_prefix(folder)) {
            let length = io::copy(&mut File::open(entry.path())?, &mut contents)? as usize;
            files.push(KeptFile { name: name.into(), modified: entry.metadata()?.modified()?, length });
        }
    }
    Ok([postcard::to_stdvec(&files).map_err(io::Error::other)?, contents].concat())
}
