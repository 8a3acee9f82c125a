//! `--watch`: runs the command again whenever a file that it depends on is saved.
//!
//! A command remembers much for as long as it runs, so each round is a new process, and so is each survey of what the
//! command depends on. This process only polls. That needs nothing of the system, and works on a network share too.

use std::collections::{BTreeSet, HashMap};
use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Stdio};
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Context as _, Result};

use super::args::{AuditArgs, Command, GenArgs, RunArgs, TestArgs};
use super::listed_paths;
use crate::base::{fail, interrupt, paths, say};
use crate::commands::Exit;
use crate::load::config::DEFAULT_FILE;
use crate::load::{Request, Watched};
use crate::model::{Event, EventSink};
use crate::os;
use crate::program::consent;
use crate::report::Reporters;
use crate::store::{Listing, Stamp};

/// Tells a process that it is a round or a survey.
const PART: &str = "INP2OUT_WATCH_PART";
const ROUND: &str = "round";
/// A round that may run code with no sandbox.
const ROUND_WITH_CONSENT: &str = "round-with-consent";
/// The exit code by which a round leaves it to its watcher to ask for consent, since only the watcher has the keyboard.
pub const LACKS_CONSENT: u8 = 3;
const SURVEY: &str = "survey";
const POLL: Duration = Duration::from_millis(100);
/// A round that does not stop by itself in this time is killed.
const PATIENCE: Duration = Duration::from_secs(5);

/// The files that exist.
type Stamps = HashMap<OsString, Stamp>;

pub struct Watch<'a> {
    tests: &'a TestArgs,
    /// What a command writes is nothing that it depends on.
    writes_inputs: bool,
    writes_answers: bool,
}

/// What the command depends on at one time.
#[derive(Default)]
struct Survey {
    files: BTreeSet<OsString>,
    folders: BTreeSet<OsString>,
    out: PathBuf,
}

fn is_part(part: &str) -> bool {
    std::env::var_os(PART).is_some_and(|value| value == part)
}

/// Makes this process stop when its watcher drops it, or dies.
fn follow_watcher() {
    std::thread::spawn(|| {
        let _ = io::copy(&mut io::stdin(), &mut io::sink());
        interrupt::REQUESTED.store(true, Ordering::Relaxed);
    });
}

/// Ends this process if it is a survey.
pub fn answer_survey(request: &Request) -> Result<()> {
    if is_part(SURVEY) {
        io::stdout().write_all(&postcard::to_stdvec(&request.watched()?).map_err(io::Error::other)?)?;
        io::stdout().flush()?;
        std::process::exit(0);
    }
    Ok(())
}

impl<'a> Watch<'a> {
    /// `None` unless this process is to watch. If it is a round, it is set up as one.
    pub fn of(command: &'a Command, reporters: &mut Reporters) -> Option<Self> {
        let (flag, tests, review) = match command {
            Command::Run(RunArgs { watch, tests, review, .. })
            | Command::Gen(GenArgs { watch, tests, review, .. }) => (watch, tests, Some(review)),
            Command::Check { audit: AuditArgs { watch, tests, .. }, .. }
            | Command::Judge { audit: AuditArgs { watch, tests, .. }, .. } => (watch, tests, None),
            _ => return None,
        };
        if flag.watch && is_part(ROUND_WITH_CONSENT) {
            consent::give();
        }
        if flag.watch && (is_part(ROUND) || is_part(ROUND_WITH_CONSENT)) {
            reporters.is_round = true;
            follow_watcher();
        }
        let writes_answers = review.is_some_and(|review| !review.stores_nothing());
        let writes_inputs = writes_answers && matches!(command, Command::Gen(_));
        (flag.watch && std::env::var_os(PART).is_none()).then_some(Self {
            tests,
            writes_inputs,
            writes_answers,
        })
    }

    /// Goes on until Ctrl-C.
    pub fn run(&self, events: &dyn EventSink) -> Result<Exit> {
        if listed_paths::are_on_standard_input(self.tests) {
            fail!("--watch cannot take its paths from standard input\nName them on the command line.");
        }
        os::catch_interrupts();
        let mut survey = Survey::default();
        loop {
            survey = self.survey(&survey)?;
            let file = self.round(&mut survey, events)?;
            survey.wait_until_still()?;
            let file = paths::way_from(&paths::real(Path::new(".")), file.as_ref());
            events.emit(Event::Note(say!("{file} has changed, so the command runs again", file)));
        }
    }

    /// Runs the command, and returns the first file that changes from now on.
    fn round(&self, survey: &mut Survey, events: &dyn EventSink) -> Result<OsString> {
        let started = SystemTime::now();
        let mut seen = survey.look();
        let mut round = Round::start()?;
        let mut pause = POLL;
        while round.0.try_wait()?.is_none() {
            sleep(pause)?;
            let start = Instant::now();
            if let Some(file) = survey.files.iter().find(|file| stamp(file) != seen.get(*file).copied()) {
                return Ok(file.clone());
            }
            pause = POLL.max(4 * start.elapsed());
        }
        if round.0.wait()?.code() == Some(LACKS_CONSENT.into()) {
            consent::require(events)?;
            return self.round(survey, events);
        }
        // The round may have shown further files that its programs read.
        let mut has_told = false;
        loop {
            // A file that appears after this look is seen by the next.
            let mut now = survey.look();
            let next = self.survey(survey)?;
            for file in survey.files.union(&next.files) {
                let stamp = stamp(file);
                let has_changed = match seen.get(file) {
                    Some(&old) => stamp != Some(old),
                    None if survey.covers(file) => stamp.is_some(),
                    None => was_saved_since(file, started),
                };
                if has_changed {
                    return Ok(file.clone());
                }
                now.extend(stamp.map(|stamp| (file.clone(), stamp)));
            }
            *survey = next;
            seen = now;
            if !std::mem::replace(&mut has_told, true) {
                events.emit(Event::Note(say!("watching for changes (press Ctrl-C to stop)")));
            }
            survey.wait_while(&seen)?;
            survey.wait_until_still()?;
        }
    }

    /// If the command cannot even start, as with a broken config, what it needed `before` still counts.
    fn survey(&self, before: &Survey) -> Result<Survey> {
        let output = part(SURVEY)?.stdin(Stdio::null()).stderr(Stdio::null()).output()?;
        interrupt::check()?;
        if output.status.success()
            && let Ok(watched) = postcard::from_bytes::<Watched>(&output.stdout)
        {
            let mut files = watched.sources;
            if !self.writes_inputs {
                files.extend(watched.inputs);
            }
            if !self.writes_answers {
                files.extend(watched.answers);
            }
            return Ok(Survey { files, folders: watched.folders, out: watched.out.into() });
        }
        let mut survey =
            Survey { files: before.files.clone(), folders: before.folders.clone(), out: before.out.clone() };
        survey.files.extend(self.tests.config.iter().map(|file| paths::real_entry(file).into()));
        for path in self.tests.paths.iter().map(PathBuf::as_path).chain([Path::new(".")]).map(paths::real) {
            survey.files.extend(path.ancestors().map(|folder| folder.join(DEFAULT_FILE).into()));
            survey.files.insert(path.into());
        }
        survey.folders.extend(self.tests.paths.iter().map(|path| paths::real(path).into()));
        Ok(survey)
    }
}

impl Survey {
    fn look(&self) -> Stamps {
        let mut stamps = Stamps::new();
        let is_inner =
            |folder: &Path| folder.ancestors().skip(1).any(|above| self.folders.contains(above.as_os_str()));
        let mut listed = Vec::new();
        for folder in self.folders.iter().map(Path::new).filter(|folder| !is_inner(folder)) {
            let listing = Listing::of(folder, |inner| folder.join(inner) != self.out);
            listed.extend(listing.files.iter().map(|file| folder.join(&file.relative).into_os_string()));
        }
        for file in listed.iter().chain(&self.files) {
            stamps.extend(stamp(file).map(|stamp| (file.clone(), stamp)));
        }
        stamps
    }

    /// Tells whether a look would have seen `file`, had it been there.
    fn covers(&self, file: &OsString) -> bool {
        let path = Path::new(file);
        let mut folders = path.ancestors().take_while(|part| {
            *part != self.out
                && !part.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
        });
        self.files.contains(file) || folders.any(|folder| self.folders.contains(folder.as_os_str()))
    }

    fn wait_while(&self, seen: &Stamps) -> io::Result<()> {
        loop {
            let start = Instant::now();
            if self.look() != *seen {
                return Ok(());
            }
            sleep(POLL.max(4 * start.elapsed()))?;
        }
    }

    /// An editor saves in several steps, and git changes many files.
    fn wait_until_still(&self) -> io::Result<()> {
        let look = || self.files.iter().map(stamp).collect::<Vec<_>>();
        let mut seen = look();
        loop {
            sleep(POLL)?;
            let now = look();
            if now == seen {
                return Ok(());
            }
            seen = now;
        }
    }
}

/// A round stops when its standard input is closed.
struct Round(Child);

impl Round {
    fn start() -> Result<Self> {
        let child =
            part(if consent::is_given() { ROUND_WITH_CONSENT } else { ROUND })?.stdin(Stdio::piped()).spawn();
        Ok(Self(child.with_context(|| say!("--watch cannot start the command"))?))
    }
}

impl Drop for Round {
    fn drop(&mut self) {
        drop(self.0.stdin.take());
        let start = Instant::now();
        while matches!(self.0.try_wait(), Ok(None)) && start.elapsed() < PATIENCE {
            std::thread::sleep(POLL / 10);
        }
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

fn part(part: &str) -> io::Result<std::process::Command> {
    let mut command = std::process::Command::new(std::env::current_exe()?);
    command.args(os::arguments().into_iter().skip(1)).env(PART, part);
    Ok(command)
}

/// A folder has none. A script may `chmod` a file each time that it runs, which is no change.
fn stamp(file: &OsString) -> Option<Stamp> {
    let found = std::fs::metadata(file).ok().filter(|found| found.is_file())?;
    Some(Stamp::of(&found).without_change_time())
}

fn was_saved_since(file: &OsString, start: SystemTime) -> bool {
    let found = std::fs::metadata(file).ok().filter(|found| found.is_file());
    found
        .and_then(|found| found.modified().ok())
        .is_some_and(|time| (start..=SystemTime::now()).contains(&time))
}

/// Ctrl-C cuts it short.
fn sleep(time: Duration) -> io::Result<()> {
    let start = Instant::now();
    while start.elapsed() < time {
        std::thread::sleep(POLL / 4);
        interrupt::check()?;
    }
    Ok(())
}
