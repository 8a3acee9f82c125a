//! `init`: writes a config for the problems found in a tree.

use std::path::Path;

use anyhow::Result;

use super::Exit;
use crate::base::{cannot_read_folder, fail, paths};
use crate::load::config::DEFAULT_FILE;
use crate::load::discovery;
use crate::model::{Event, EventSink};
use crate::os::Audience;
use crate::store::{self, STATE_FOLDER, Writer};

pub fn init(dir: &Path, dry_run: bool, events: &dyn EventSink) -> Result<Exit> {
    let dir = paths::find(Path::new(""), dir);
    store::archive::open(&dir)?.read_dir().map_err(cannot_read_folder(&dir))?;
    let file = discovery::config_file_for(&dir);
    if !dry_run && file.symlink_metadata().is_ok() {
        fail!("{file} already exists, and is never overwritten; --dry-run prints a new one", file);
    }
    let problems = discovery::problems_under(&dir, None, events)?;
    let config = discovery::config_text(&problems);
    if dry_run {
        events.emit(Event::Text(config));
        return Ok(Exit::Success);
    }
    let writer = Writer::new(&file.with_file_name(STATE_FOLDER));
    writer.remove_litter();
    writer.write_new(&file, config.as_bytes(), Audience::EVERYONE)?;
    let unsolved = || problems.iter().filter(|problem| !problem.has_solver());
    events.emit(Event::ConfigWritten {
        is_default: file == Path::new(DEFAULT_FILE),
        file,
        problems: problems.len(),
        solved: problems.len() - unsolved().count(),
        undecided: unsolved().filter(|problem| !problem.candidates().is_empty()).count(),
    });
    Ok(Exit::Success)
}
