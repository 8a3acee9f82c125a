//! Runs a compiler, or asks a tool about itself. Where the asking can be watched, the reply is cached.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use super::observe::Observer;
use super::{Scratch, environment, workspace};
use crate::base::resources::Limits;
use crate::base::{explained, hash_of, say};
use crate::os::{self, Access, CommandLine, Confinement, Excerpt, Launch, Termination};
use crate::store::{Dependencies, Observed, record, user_cache};

/// These limits only stop a compiler that would never end.
pub const COMPILER_LIMITS: Limits =
    Limits { wall: Duration::from_secs(60), cpu: None, memory: 4 << 30, output: 4 << 30 };

pub struct ToolRun {
    pub end: Termination,
    pub was_watched: bool,
    /// The start of what the tool printed, on both streams.
    pub said: String,
}

/// Notes in `observed` the files that the tool uses.
pub fn run_tool(
    scratch: &Scratch,
    command: CommandLine,
    limits: Limits,
    confinement: Option<Confinement>,
    observed: &Observed,
) -> io::Result<ToolRun> {
    let program = PathBuf::from(&command.program);
    let launch = Launch { confinement, ..scratch.launch(in_fixed_locale(command), limits)? };
    let mut observer = Observer::new(observed);
    let mut watcher = |access: &Access| {
        observer.see(access);
        None
    };
    let finished = os::run(&launch, &mut watcher)
        .map_err(explained(|error| say!("cannot run {program}: {error}", program, error)))?;
    scratch.require_room(&finished)?;
    if let Some(trouble) = finished.trouble {
        return Err(say!("{program} did not finish: {trouble}", program, trouble).into());
    }
    let mut stdout = Excerpt::default();
    io::copy(&mut File::open(scratch.stdout())?, &mut stdout)?;
    let said = stdout.head() + &finished.stderr.head();
    Ok(ToolRun { end: finished.end, was_watched: finished.was_watched, said })
}

/// `None` if the tool fails, or says nothing.
pub fn said_by(command: CommandLine, use_cache: bool) -> Option<String> {
    // A shim, such as those of pyenv and rustup, chooses by the working folder and by any variable.
    let here = std::env::current_dir().ok();
    let entry =
        user_cache::entry("tool", hash_of((os::own_version(), &command, &here, environment::hash(true))));
    if use_cache
        && let Some((said, dependencies)) = entry.as_deref().and_then(record::read::<(String, Dependencies)>)
        && dependencies.are_current()
    {
        return Some(said);
    }
    let observed = Observed::default();
    if os::watches_files()
        && let Some(here) = here
        && let Ok(run) = run_in(&here, &command, &observed)
    {
        if run.end != Termination::Exited(0) || run.said.is_empty() {
            return None;
        }
        if run.was_watched
            && let Some(entry) = entry
            && let Some(dependencies) = observed.dependencies()
        {
            let _ = record::write(&entry, &(&run.said, dependencies));
        }
        return Some(run.said);
    }
    Some(direct_reply(&command, &[])).filter(|said| !said.is_empty())
}

/// Asks a tool with no watching and no cache. The reply is empty if the tool fails.
pub fn direct_reply(tool: &CommandLine, arguments: &[&str]) -> String {
    match in_fixed_locale(tool.clone().with(arguments)).to_std().stdin(Stdio::null()).output() {
        Ok(output) if output.status.success() => {
            String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into()
        }
        _ => String::new(),
    }
}

/// The folder in which a run starts is measured as its output, so the tool starts in an empty folder and moves.
fn run_in(folder: &Path, command: &CommandLine, observed: &Observed) -> io::Result<ToolRun> {
    let shell = CommandLine { environment: command.environment.clone(), ..CommandLine::new("/bin/sh") };
    let shell = shell.with(["-c", r#"cd "$0" && exec "$@""#]).with([folder.as_os_str(), &command.program]);
    let scratch = Scratch::in_folder(workspace::folder_on_disk()?);
    run_tool(&scratch, shell.with(&command.arguments), COMPILER_LIMITS, None, observed)
}

/// What compilers print is read, so it must not be translated.
fn in_fixed_locale(command: CommandLine) -> CommandLine {
    command.with_variable("LC_ALL", "C.UTF-8").with_variable("LANGUAGE", "en")
}
