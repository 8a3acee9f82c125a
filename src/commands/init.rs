//! `init`: writes a config for the problems found in a tree.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::Exit;
use crate::base::{cannot_read_folder, fail, paths};
use crate::load::config::{Config, ConfigEdit, DEFAULT_FILE};
use crate::load::discovery;
use crate::model::{Event, EventSink};
use crate::os::Audience;
use crate::store::{self, STATE_FOLDER, Writer};

pub fn init(dir: &Path, is_update: bool, dry_run: bool, events: &dyn EventSink) -> Result<Exit> {
    let dir = paths::find(Path::new(""), dir);
    store::archive::open(&dir)?.read_dir().map_err(cannot_read_folder(&dir))?;
    let file = discovery::config_file_for(&dir);
    if is_update && let Some(existing) = config_to_update(&dir, &file)? {
        return update(&dir, existing, dry_run, events);
    }
    if !dry_run && file.symlink_metadata().is_ok() {
        fail!(
            "{file} already exists, and `init` never overwrites it\n\
             Add --update to add the problems that it lacks.",
            file
        );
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

/// The config that `init` would write for `dir`, or else the config of the project that `dir` lies in.
fn config_to_update(dir: &Path, own: &Path) -> Result<Option<PathBuf>> {
    if own.symlink_metadata().is_ok() {
        return Ok(Some(own.to_owned()));
    }
    let config = Config::find(&[dir.to_owned()])?;
    let is_inside = paths::real(dir).starts_with(paths::real(&paths::tidy(config.base())));
    Ok(if is_inside { config.file } else { None })
}

fn update(dir: &Path, file: PathBuf, dry_run: bool, events: &dyn EventSink) -> Result<Exit> {
    let mut edit = ConfigEdit::open(&file)?;
    let problems = edit.config.lacking_problems(dir, events)?;
    edit.append(&discovery::tables_text(&problems))?;
    if dry_run {
        events.emit(Event::Text(edit.text()));
        return Ok(Exit::Success);
    }
    if !problems.is_empty() {
        let writer = Writer::new(&edit.config.state);
        writer.remove_litter();
        edit.save(&writer)?;
    }
    events.emit(Event::ConfigUpdated {
        file,
        added: problems.into_iter().map(|problem| problem.name).collect(),
    });
    Ok(Exit::Success)
}
