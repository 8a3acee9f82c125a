//! Builds in the user's cache, by the content of their sources.
//!
//! A build is two entries. The first has its result and what the compiler read, and the second has its files.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::runnable::Runnable;
use super::{Scratch, workspace};
use crate::base::{Message, hash_of};
use crate::os;
use crate::store::{Dependencies, record, user_cache};

/// A larger build is not kept, since it would pass through memory whole.
const LARGEST: u64 = 32 << 20;

#[derive(Serialize, Deserialize)]
pub struct CachedBuild {
    /// A relative path starts in the source's folder.
    pub dependencies: Dependencies,
    /// The runnable still names the folder in which it was built.
    pub result: Result<Runnable, CompileError>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct CompileError {
    /// What happened, where the compiler's words do not tell.
    pub cause: Option<Message>,
    /// The compiler's words, which name the copies of the sources.
    pub said: String,
}

impl From<Message> for CompileError {
    fn from(cause: Message) -> Self {
        Self { cause: Some(cause), said: String::new() }
    }
}

#[derive(Serialize, Deserialize)]
struct CachedFile {
    name: OsString,
    /// Python compiles a module again if its time has changed.
    modified: SystemTime,
    length: usize,
}

impl CachedBuild {
    pub fn find(key: u128, folder: &Path) -> Option<Self> {
        let build: Self = record::read(&user_cache::entry("build", key)?)?;
        if build.dependencies_from(folder).were_current() { Some(build) } else { None }
    }

    pub fn dependencies_from(&self, folder: &Path) -> Dependencies {
        self.dependencies.renamed(|path| Some(folder.join(path))).unwrap_or_default()
    }

    /// A build that cannot be saved is simply made again.
    pub fn save(&self, key: u128) {
        let write = |entry: PathBuf| {
            if let Ok(runnable) = &self.result
                && let Some(files) = self.files_entry(key)
            {
                record::write_bytes(&files, packed(runnable.files.as_ref())?)?;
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
        let (files, mut contents): (Vec<CachedFile>, _) = postcard::take_from_bytes(&bytes).ok()?;
        let scratch = Scratch::in_folder(workspace::folder_on_disk().ok()?);
        for CachedFile { name, modified, length } in files {
            let mut file = File::create(scratch.make_way_for(name.as_ref()).ok()?).ok()?;
            file.write_all(contents.split_off(..length)?).ok()?;
            file.set_modified(modified).and_then(|()| os::make_executable(&file)).ok()?;
        }
        Some(self.result.as_ref().ok()?.moved(&scratch.keep()))
    }

    /// Two runs may build one source at once, and neither may get the other's files.
    fn files_entry(&self, key: u128) -> Option<PathBuf> {
        user_cache::entry("files", hash_of((key, self.dependencies.version())))
    }
}

/// The list of the files, and then their bytes.
fn packed(folder: &Path) -> io::Result<Vec<u8>> {
    let mut files = Vec::new();
    let mut contents = Vec::new();
    for entry in walkdir::WalkDir::new(folder) {
        let entry = entry?;
        if entry.file_type().is_file()
            && let Ok(name) = entry.path().strip_prefix(folder)
        {
            if contents.len() as u64 + entry.metadata()?.len() > LARGEST {
                return Err(io::ErrorKind::FileTooLarge.into());
            }
            let length = io::copy(&mut File::open(entry.path())?, &mut contents)? as usize;
            files.push(CachedFile { name: name.into(), modified: entry.metadata()?.modified()?, length });
        }
    }
    Ok([postcard::to_stdvec(&files).map_err(io::Error::other)?, contents].concat())
}
