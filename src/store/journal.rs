//! The journal: what each command made, replaced and moved. `docs/files.md` describes its format.
//!
//! A command appends to a file of its own, and writes each line before it makes the change. So wherever the process
//! dies, no change is missing from the journal, but a line may tell of a change that never happened.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::SystemTime;

use serde::{Serialize, Serializer};

use super::cannot_write_in;
use crate::base::names::unicode;
use crate::base::paths::{folder_of, real, way_from};
use crate::os;

const FORMAT: u32 = 1;

pub struct Journal {
    state: PathBuf,
    /// Made for the first change. `None` if it cannot be made.
    file: OnceLock<Option<File>>,
}

#[derive(Serialize)]
struct Header<'a> {
    format: u32,
    time: String,
    arguments: Vec<String>,
    /// The working folder, from the folder that holds `.inp2out`. The paths of the changes start there.
    folder: ExactPath<'a>,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Action {
    Made,
    Replaced,
    Removed,
    Moved,
    BackedUp,
    Logged,
}

#[derive(Serialize)]
struct Line<'a> {
    action: Action,
    path: ExactPath<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    to: Option<ExactPath<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    digest: Option<String>,
}

impl Journal {
    pub fn under(state: &Path) -> Self {
        Self { state: state.to_owned(), file: OnceLock::new() }
    }

    /// `digest` is the [`crate::text::digest`] of the new content, which tells whether the file was edited later.
    pub fn note(&self, action: Action, path: &Path, digest: Option<u64>) -> io::Result<()> {
        let digest = digest.map(|digest| format!("{digest:016x}"));
        self.append(&Line { action, path: ExactPath(path), to: None, digest })
    }

    /// Notes a move or a copy.
    pub fn note_transfer(&self, action: Action, path: &Path, to: &Path) -> io::Result<()> {
        self.append(&Line { action, path: ExactPath(path), to: Some(ExactPath(to)), digest: None })
    }

    pub fn is_empty(&self) -> bool {
        self.file.get().is_none()
    }

    /// A command has a whole journal or none. It may well run from a folder that it cannot write in.
    fn append(&self, line: &Line) -> io::Result<()> {
        let start = || self.start().inspect_err(|error| log::debug!("no journal: {error}")).ok();
        let Some(file) = self.file.get_or_init(start) else { return Ok(()) };
        write_line(file, line).map_err(cannot_write_in(&self.state.join("journal")))
    }

    /// The files are numbered, since a clock can go back. A live command holds its file.
    fn start(&self) -> io::Result<File> {
        let home = self.state.join("journal");
        fs::create_dir_all(&home)?;
        let number_of = |entry: fs::DirEntry| entry.path().file_stem()?.to_str()?.parse::<u32>().ok();
        let mut number = u64::from(home.read_dir()?.flatten().filter_map(number_of).max().unwrap_or(0));
        let file = loop {
            number += 1;
            match File::options().append(true).create_new(true).open(home.join(format!("{number}.jsonl"))) {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
                created => break created?,
            }
        };
        os::hold(&file)?;
        let folder = way_from(&real(folder_of(&self.state)), &real(Path::new(".")));
        let header = Header {
            format: FORMAT,
            time: humantime::format_rfc3339_seconds(SystemTime::now()).to_string(),
            arguments: std::env::args_os().skip(1).map(unicode).collect(),
            folder: ExactPath(&folder),
        };
        write_line(&file, &header)?;
        Ok(file)
    }
}

/// One write for each line, so that the lines of several threads do not mix.
fn write_line(mut file: &File, line: &impl Serialize) -> io::Result<()> {
    let mut bytes = serde_json::to_vec(line)?;
    bytes.push(b'\n');
    file.write_all(&bytes)
}

/// Written as a string, or as a list of bytes if the path is not Unicode.
struct ExactPath<'a>(&'a Path);

impl Serialize for ExactPath<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0.to_str() {
            Some(text) => serializer.serialize_str(text),
            None => serializer.serialize_bytes(self.0.as_os_str().as_encoded_bytes()),
        }
    }
}
