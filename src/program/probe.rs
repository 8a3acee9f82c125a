//! Asks a tool about itself. Where the asking can be watched, the reply is kept in the user's cache.

use std::path::Path;
use std::process::Stdio;

use super::build::{COMPILER_LIMITS, printed};
use super::observe::Observer;
use super::tool::in_fixed_locale;
use super::{Scratch, environment, workspace};
use crate::base::hash_of;
use crate::os::{self, Access, CommandLine, Termination};
use crate::store::{Dependencies, Observed, record, user_cache};

/// `None` if it fails, or says nothing.
pub fn said_by(command: CommandLine, use_cache: bool) -> Option<String> {
    let command = in_fixed_locale(command);
    // A shim, such as those of pyenv and rustup, chooses by the working folder and by any variable.
    let here = std::env::current_dir().ok();
    let key = hash_of((os::own_version(), &command, &here, environment::hash(true)));
    let entry = user_cache::entry("tool", key);
    let kept = entry.as_deref().filter(|_| use_cache).and_then(record::read::<(String, Dependencies)>);
    if let Some((said, _)) = kept.filter(|(_, dependencies)| dependencies.are_current()) {
        return Some(said);
    }
    let observed = Observed::default();
    let said = match here.filter(|_| os::watches_files()).and_then(|here| watched(&command, &here, &observed))
    {
        Some(said) => said?,
        None => {
            observed.note_gap();
            let output = command.to_std().stdin(Stdio::null()).output().ok()?;
            output
                .status
                .success()
                .then(|| String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into())?
        }
    };
    let said = Some(said).filter(|said: &String| !said.is_empty())?;
    if let Some((entry, dependencies)) = entry.zip(observed.dependencies()) {
        let _ = record::write(&entry, &(&said, dependencies));
    }
    Some(said)
}

/// The outer `None` is for a tool that could not be asked in this way.
fn watched(command: &CommandLine, here: &Path, observed: &Observed) -> Option<Option<String>> {
    // A run's own folder is measured as its output, so it starts in an empty one and moves.
    let moving = CommandLine { environment: command.environment.clone(), ..CommandLine::new("/bin/sh") };
    let moving = moving.with(["-c", r#"cd "$0" && exec "$@""#]).with([here.as_os_str(), &command.program]);
    let scratch = Scratch::in_folder(workspace::folder_on_disk().ok()?);
    let launch = scratch.launch(moving.with(&command.arguments), COMPILER_LIMITS).ok()?;
    let mut observer = Observer::new(observed);
    let mut watcher = |access: &Access| {
        observer.see(access);
        None
    };
    let finished = os::run(&launch, &mut watcher).ok()?;
    scratch.require_room(&finished).ok()?;
    if !finished.was_watched {
        observed.note_gap();
    }
    let said = printed(&scratch, &finished).ok()?;
    Some((finished.end == Termination::Exited(0)).then_some(said))
}
