//! `undo` and `clean`: take a command back, and remove what is kept for that.

use std::time::Duration;

use anyhow::{Context as _, Result};

use super::Exit;
use crate::base::wording::{listed, memory};
use crate::base::{Message, ToMessage, fail, say};
use crate::load::config::OwnFolder;
use crate::model::{Event, EventSink};
use crate::os;
use crate::store::history::{self, Run, RunKind, Undo};
use crate::store::{Writer, state};

pub struct UndoOptions {
    pub run: Option<String>,
    pub force: bool,
}

pub fn undo(own: &OwnFolder, options: UndoOptions, events: &dyn EventSink) -> Result<Exit> {
    let refuse = |message| {
        events.emit(Event::Error(message));
        Ok(Exit::Failure)
    };
    let writer = Writer::new(&own.state);
    if state::is_used(&own.state) {
        writer.work_alone()?;
    }
    let runs = history::runs_to_undo(&own.state)?;
    let found = match &options.run {
        Some(name) => runs.iter().find(|run| run.name == *name || run.backups().as_ref() == Some(name)),
        None => runs.iter().find(|run| run.kind != RunKind::EarlierAndOther),
    };
    let Some(run) = found else {
        if let Some(name) = options.run {
            fail!("there is no run {name} to undo\nRun `inp2out undo --list` to see the runs.", name);
        }
        return refuse(say!("there is nothing to undo in {state}", state = own.state));
    };
    let name = &run.name;
    if run.kind != RunKind::Undoable && !options.force {
        return refuse(say!(
            "run {name} is from an earlier release of inp2out\n\
             It is not known whether its files have changed since.\n\
             Add --force to restore its backups anyway.",
            name
        ));
    }
    let changes = run.changes(&own.state, |backups| own.origin_of(backups))?;
    let undo = match Undo::plan(run, &changes) {
        Ok(undo) => undo,
        Err(error) => return refuse(error.to_message()),
    };
    if !options.force && !undo.changed.is_empty() {
        return refuse(say!(
            "nothing is undone: {count} {count|file has|files have} changed after run {name}\n\
             {files}\n\
             Add --force to undo the run anyway. The changed files get a backup.",
            count = undo.changed.len(),
            name,
            files = listed(&undo.changed)
        ));
    }
    let count = undo.lost.len();
    let files = listed(&undo.lost);
    if count > 0 && !options.force {
        return refuse(say!(
            "nothing is undone: {count} {count|file has|files have} no backup\n\
             {files}\n\
             Add --force to restore the other files.",
            count,
            files
        ));
    }
    undo.carry_out(&writer)
        .with_context(|| say!("run {name} is only partly undone (`inp2out undo` goes on with it)", name))?;
    if count > 0 {
        events.advise(say!(
            "{count} {count|file has|files have} no backup, and {count|is|are} not restored: {files}",
            count,
            files
        ));
    }
    let (restored, removed) = undo.files();
    let mut lines = vec![say!("Undid run {name}: {command}", name, command = command_of(run))];
    if !restored.is_empty() {
        lines.push(say!(
            "Restored {count} {count|file|files}: {files}",
            count = restored.len(),
            files = listed(&restored)
        ));
    }
    if !removed.is_empty() {
        lines.push(say!(
            "Removed {count} {count|file|files}: {files}",
            count = removed.len(),
            files = listed(&removed)
        ));
    }
    if let Some(folder) = writer.backup_folder() {
        lines.push(say!("The files that were replaced are kept in {folder}", folder));
    }
    events.emit(Event::Done(Message::lines(lines)));
    Ok(Exit::Success)
}

pub fn list(own: &OwnFolder, events: &dyn EventSink) -> Result<Exit> {
    let mut rows = Vec::new();
    for run in history::runs_to_undo(&own.state)? {
        let time = run.time.map(|time| humantime::format_rfc3339_seconds(time).to_string());
        let mut cells = vec![
            run.name.to_message(),
            time.unwrap_or_default().to_message(),
            say!("{count} {count|file|files}", count = run.files),
            command_of(&run),
        ];
        if run.is_half_undone() {
            cells.push(say!("(half undone)"));
        }
        if run.kind != RunKind::Undoable {
            cells.push(match run.backups() {
                Some(folder) if folder != run.name => {
                    say!("(from an earlier release, with the backups {folder}; needs --force)", folder)
                }
                _ => say!("(from an earlier release; needs --force)"),
            });
        }
        rows.push(Message::joined("  ", cells));
    }
    events.emit(Event::Listed(rows));
    Ok(Exit::Success)
}

fn command_of(run: &Run) -> Message {
    let Some(arguments) = &run.arguments else { return say!("backups of an unknown command") };
    Message::verbatim(os::typed_line(arguments))
}

/// With an `age`, the backups that are older go too.
pub fn clean(own: &OwnFolder, age: Option<Duration>, events: &dyn EventSink) -> Result<Exit> {
    let writer = Writer::new(&own.state);
    if state::is_used(&own.state) {
        writer.work_alone()?;
    }
    writer.remove_litter();
    let caches = memory(history::remove_caches(&own.state)?);
    let summary = match age {
        None => say!("Removed {caches} of caches", caches),
        Some(age) => {
            let backups = memory(history::remove_backups(&own.state, age)?);
            say!("Removed {caches} of caches and {backups} of backups", caches, backups)
        }
    };
    events.emit(Event::Done(summary));
    Ok(Exit::Success)
}
