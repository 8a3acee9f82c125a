//! The journal: what each command made, replaced and moved. `docs/records.md` describes its format.
//!
//! A command appends to a file of its own, and writes each line before it makes the change. So wherever the process
//! dies, no change is missing from the journal, but a line may tell of a change that never happened.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::SystemTime;

use bstr::ByteSlice;
use serde::{Deserialize, Serialize};

use super::state::{self, JOURNALS, Turn};
use super::{STATE_FOLDER, cannot_write_in};
use crate::base::names::unicode;
use crate::base::paths::{folder_of, real, real_entry};
use crate::base::sync::lock;
use crate::base::{Message, ToMessage, say};

pub const FORMAT: u32 = 2;

static IS_UNDOABLE: OnceLock<()> = OnceLock::new();
static UNDOABLE_JOURNAL: OnceLock<Arc<Journal>> = OnceLock::new();

/// Lets `undo` take this command back. Call before the command makes its writer.
pub fn make_undoable() {
    IS_UNDOABLE.get_or_init(|| ());
}

/// The journal of a command that can be undone. Records and folders are made far from its writer.
pub fn undoable() -> Option<&'static Journal> {
    UNDOABLE_JOURNAL.get().map(Arc::as_ref)
}

/// Call before `folder` is made. Notes it and the folders on the way, as far as they are missing.
pub fn note_new_folders(folder: &Path) -> io::Result<()> {
    let Some(journal) = undoable() else { return Ok(()) };
    for folder in folder.ancestors() {
        if folder.as_os_str().is_empty() || folder.symlink_metadata().is_ok() {
            break;
        }
        if !folder.iter().any(|name| name == STATE_FOLDER) {
            journal.defer(&journal.line(Action::MadeFolder, folder))?;
        }
    }
    journal.flush()
}

pub struct Journal {
    state: PathBuf,
    /// The real folder that holds `.inp2out`.
    root: PathBuf,
    working_folder: PathBuf,
    pub turn: Turn,
    /// Made for the first change.
    file: OnceLock<Result<File, Message>>,
    /// Lines that are no change by themselves. They are written with the next line.
    deferred: Mutex<Vec<u8>>,
}

#[derive(Serialize, Deserialize)]
pub struct Header {
    pub format: u32,
    pub time: String,
    pub arguments: Vec<String>,
    /// Relative paths start here, seen from `root`. It is empty since format 2.
    pub folder: ExactPath,
    /// Where the folder that holds `.inp2out` was.
    pub root: Option<ExactPath>,
    #[serde(default)]
    pub undoable: bool,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Action {
    Made,
    NotMade,
    Replaced,
    Removed,
    Moved,
    BackedUp,
    Kept,
    Paired,
    MadeFolder,
    RemovedFolder,
    Recorded,
    Superseded,
    Logged,
    Ended,
}

#[derive(Serialize, Deserialize)]
pub struct Line {
    pub action: Action,
    pub path: ExactPath,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub to: Option<ExactPath>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub digest: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hash: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub record: Option<String>,
}

impl Journal {
    pub fn under(state: &Path) -> Arc<Self> {
        let journal = Arc::new(Self {
            state: state.to_owned(),
            root: real(folder_of(state)),
            working_folder: real(Path::new(".")),
            turn: Turn::under(state),
            file: OnceLock::new(),
            deferred: Mutex::default(),
        });
        if IS_UNDOABLE.get().is_some() {
            UNDOABLE_JOURNAL.get_or_init(|| Arc::clone(&journal));
        }
        journal
    }

    pub fn note(&self, action: Action, path: &Path) -> io::Result<()> {
        self.append(&self.line(action, path))
    }

    /// `digest` is the [`crate::text::digest`] of the new content, and `hash` is of its exact bytes.
    pub fn note_content(
        &self,
        action: Action,
        path: &Path,
        digest: Option<u64>,
        hash: u128,
    ) -> io::Result<()> {
        let digest = digest.map(|digest| format!("{digest:016x}"));
        self.append(&Line { digest, hash: Some(format!("{hash:032x}")), ..self.line(action, path) })
    }

    /// Notes a copy or a pair, or the move of a package.
    pub fn note_transfer(&self, action: Action, path: &Path, to: &Path) -> io::Result<()> {
        self.append(&Line { to: Some(self.lasting(to)), ..self.line(action, path) })
    }

    pub fn note_move(&self, path: &Path, to: &Path, hash: u128) -> io::Result<()> {
        let hash = Some(format!("{hash:032x}"));
        self.append(&Line { to: Some(self.lasting(to)), hash, ..self.line(Action::Moved, path) })
    }

    /// Notes a line of the manifest in the folder `home`.
    pub fn note_record(&self, action: Action, home: &Path, record: &str) -> io::Result<()> {
        let record = Some(record.trim_end_matches('\n').to_owned());
        self.defer(&Line { record, ..self.line(action, home) })
    }

    pub fn is_empty(&self) -> bool {
        self.file.get().is_none()
    }

    /// Starts the journal if need be. False if it cannot be made, as in a read-only folder.
    pub fn begin(&self) -> bool {
        self.file.get_or_init(|| self.start().map_err(|error| error.to_message())).is_ok()
    }

    /// `None` unless the command's changes are in no journal.
    pub fn warning(&self) -> Option<Message> {
        let error = self.file.get()?.as_ref().err()?;
        Some(say!("`inp2out undo` will not be able to take this command back: {error}", error))
    }

    fn line(&self, action: Action, path: &Path) -> Line {
        Line { action, path: self.lasting(path), to: None, digest: None, hash: None, record: None }
    }

    /// A path that still holds when the project is moved: from its root, or absolute if it lies outside.
    fn lasting(&self, path: &Path) -> ExactPath {
        let mut whole = self.working_folder.clone();
        let mut is_exact = true;
        let mut has_name = false;
        for part in path.components() {
            if part == Component::ParentDir {
                // The name before it may be a link.
                is_exact &= !has_name;
                whole.pop();
            } else if part != Component::CurDir {
                has_name = true;
                whole.push(part);
            }
        }
        if !is_exact || !whole.starts_with(&self.root) {
            whole = real_entry(path);
        }
        ExactPath::of(whole.strip_prefix(&self.root).unwrap_or(&whole))
    }

    fn append(&self, line: &Line) -> io::Result<()> {
        self.begin();
        self.defer(line)?;
        self.flush()
    }

    fn defer(&self, line: &Line) -> io::Result<()> {
        let bytes = json_line(line)?;
        lock(&self.deferred).extend(bytes);
        Ok(())
    }

    /// Writes the deferred lines, if the journal has begun.
    pub fn flush(&self) -> io::Result<()> {
        let Some(Ok(mut file)) = self.file.get().map(Result::as_ref) else { return Ok(()) };
        let mut deferred = lock(&self.deferred);
        if let Err(error) = file.write_all(&deferred) {
            // The lines of other threads are tried again, and must not be joined to a stump.
            deferred.insert(0, b'\n');
            return Err(cannot_write_in(&self.state.join(JOURNALS))(error));
        }
        deferred.clear();
        Ok(())
    }

    /// The files are numbered, since a clock can go back.
    fn start(&self) -> io::Result<File> {
        let home = self.state.join(JOURNALS);
        let create = || {
            fs::create_dir_all(&home)?;
            state::ignore_in_git(&self.state);
            self.turn.share();
            let number_of = |entry: fs::DirEntry| entry.path().file_stem()?.to_str()?.parse::<u32>().ok();
            let mut number = u64::from(home.read_dir()?.flatten().filter_map(number_of).max().unwrap_or(0));
            let mut file = loop {
                number += 1;
                match File::options().append(true).create_new(true).open(home.join(format!("{number}.jsonl")))
                {
                    Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
                    created => break created?,
                }
            };
            let header = Header {
                format: FORMAT,
                time: humantime::format_rfc3339_seconds(SystemTime::now()).to_string(),
                arguments: crate::os::arguments().into_iter().skip(1).map(unicode).collect(),
                folder: ExactPath::of(Path::new("")),
                root: Some(ExactPath::of(&self.root)),
                undoable: undoable().is_some(),
            };
            file.write_all(&json_line(&header)?).map(|()| file)
        };
        create().map_err(cannot_write_in(&home))
    }
}

fn json_line(line: &impl Serialize) -> io::Result<Vec<u8>> {
    let mut bytes = serde_json::to_vec(line)?;
    bytes.push(b'\n');
    Ok(bytes)
}

/// Written as a string, or as a list of bytes if the path is not Unicode.
#[derive(Serialize, Deserialize)]
#[serde(untagged)]
pub enum ExactPath {
    Text(String),
    Bytes(Vec<u8>),
}

impl ExactPath {
    fn of(path: &Path) -> Self {
        match path.to_str() {
            Some(text) => Self::Text(text.to_owned()),
            None => Self::Bytes(path.as_os_str().as_encoded_bytes().to_vec()),
        }
    }

    pub fn to_path(&self) -> PathBuf {
        match self {
            Self::Text(text) => text.into(),
            Self::Bytes(bytes) => bytes.to_path_lossy().into_owned(),
        }
    }
}
