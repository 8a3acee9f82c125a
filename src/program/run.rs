//! Runs a program once, and puts a bad end into words.

use std::ffi::OsStr;
use std::io::{self, ErrorKind};
use std::path::{Component, PathBuf};
use std::sync::atomic::Ordering::Relaxed;

use super::crash::{self, crash, last_lines};
use super::languages::lacking;
use super::observe::Observer;
use super::runnable::Runnable;
use super::{Program, Scratch, sandbox, soundness, trouble};
use crate::base::resources::{Limits, Usage};
use crate::base::{Message, interrupt, paths, say};
use crate::model::{Ending, Failure, Language, Reason, Verdict};
use crate::os::{self, Access, Confinement, Excerpt, Intent, Limit, Termination};

/// A program may compute this much longer than its limit, to show whether it is just over or far over.
const OVERTIME: f64 = 1.3;
/// A contestant's program gets up to so much, since a busy machine can slow it. It is then measured again.
pub const CONTEST_OVERTIME: f64 = 2.0;

/// The variable from which the hooks in a generator take its seed.
const SEED: &str = "INP2OUT_SEED";

/// A run of a program that kept within its limits.
pub struct Execution {
    /// The exit code, or the cause of a crash.
    pub exit: Result<i32, Message>,
    pub usage: Usage,
    pub read_stdin: bool,
    /// In bytes.
    pub written: u64,
    /// The system showed every call of the program, and of the programs that it started.
    pub was_watched: bool,
    /// The program's own observer told of the files that it asked for.
    pub was_observed: bool,
    pub stderr: Excerpt,
    /// The program exited with 0, though its standard error may tell of a crash.
    pub claims_success: bool,
    /// What the sandbox has kept from the program. Then a failure is no verdict.
    pub hindrance: Option<Message>,
    /// What a judged program has missed, and the contest's machine may have.
    lack: Option<Message>,
}

impl Program {
    pub fn is_scored(&self) -> bool {
        self.spec.is_scored
    }

    pub fn is_judged(&self) -> bool {
        self.spec.is_judged
    }

    /// Tells whether a run is likely to show the files that the program asks for.
    pub fn can_be_seen(&self) -> bool {
        self.spec.is_confined || os::watches_files() || self.has_observer()
    }

    pub fn has_observer(&self) -> bool {
        let is_fitted = self.is_c_family() || self.language() == Some(Language::Python);
        is_fitted && !self.spec.is_confined && !os::watches_files()
    }

    /// A folder for one of many runs that differ only in their files. `room` is the most that may be written.
    pub fn scratch_for_test(&self, room: u64) -> Result<Scratch, Failure> {
        let runnable = self.runnable()?;
        // Under a hard limit, a spare interpreter could take what the program needs.
        if runnable.can_fork && os::hidden_trouble().is_none() {
            return Ok(Scratch::recurring(&runnable.command, room)?);
        }
        Ok(Scratch::new(room)?)
    }

    pub fn run(
        &self,
        scratch: &mut Scratch,
        arguments: &[&OsStr],
        limits: Limits,
    ) -> Result<Execution, Failure> {
        self.run_with(scratch, arguments, limits, &mut |scratch, access| {
            let is_neighbour =
                scratch.neighbour.as_ref().is_some_and(|folder| access.path.starts_with(folder));
            if is_neighbour || access.path.starts_with(scratch.folder()) {
                ignore_case(access)?;
            }
            Ok(None)
        })
    }

    /// `supply` is shown each file that the program asks for, where that can be seen. It may put the file in
    /// the folder, or return another to be opened in its place.
    pub fn run_with(
        &self,
        scratch: &mut Scratch,
        arguments: &[&OsStr],
        limits: Limits,
        supply: &mut dyn FnMut(&mut Scratch, &Access) -> io::Result<Option<PathBuf>>,
    ) -> Result<Execution, Failure> {
        let runnable = self.runnable()?;
        if let Some((name, script)) = &runnable.script {
            scratch.provide(&[name], |file| file.write_all(script))?;
        }
        let overtime = if self.spec.home.is_some() { CONTEST_OVERTIME } else { OVERTIME };
        let lenient = Limits { cpu: limits.cpu.map(|limit| limit.mul_f64(overtime)), ..limits };
        let mut command = runnable.command_within(limits).with(arguments);
        if let Some(seed) = scratch.seed {
            command = command.with_variable(SEED, seed.to_string());
        }
        let mut launch = scratch.launch(command, lenient)?;
        if self.spec.home.is_some() {
            launch.idle_cpu_limit = limits.cpu;
            launch.are_cores_apart = os::are_cores_apart();
        }
        launch.may_signal_unseen = self.may_signal_unseen();
        launch.exits_on_signal = runnable.machine.is_some();
        if self.spec.is_confined {
            launch.confinement = Some(self.confinement(runnable, scratch));
        }
        let mut observer = Observer::new(&self.observed);
        let mut supplied = Ok(());
        let mut missed = sandbox::Missed::default();
        let mut watcher = |access: &Access| {
            let other = supply(scratch, access).unwrap_or_else(|error| {
                supplied = Err(error);
                None
            });
            if other.is_none() {
                missed.see(access);
                observer.see(access);
            }
            other
        };
        let finished = if self.has_observer() {
            os::run_observed(&mut launch, &mut watcher)
        } else {
            os::run(&launch, &mut watcher).map(|finished| (finished, false))
        };
        self.require_same_files(scratch, &observer).map_err(trouble::note)?;
        let (finished, was_observed) = finished.map_err(|error| {
            let failure = self.cannot_start(&error);
            // Without a code from the system, it is the helper that was lost.
            if error.raw_os_error().is_none() { trouble::note(failure) } else { failure }
        })?;
        supplied.and_then(|()| scratch.require_room(&finished))?;
        let os::Finished {
            end,
            usage,
            stderr,
            read_stdin,
            written,
            was_killed,
            trouble,
            mut hindrance,
            was_watched,
            ..
        } = finished;
        scratch.was_stdin_read = read_stdin;
        // An observer speaks before the program's own code, so a run that was stopped earlier has used nothing.
        let has_spoken_before = self.has_working_observer.fetch_or(was_observed, Relaxed);
        let is_known = was_observed || has_spoken_before && matches!(end, Termination::Over(_));
        if was_killed || trouble.is_some() || !was_watched && !self.is_self_contained(is_known) {
            self.observed.note_gap();
        }
        let usage =
            Usage { is_far_over: self.spec.home.is_some() && end == Termination::Over(Limit::Cpu), ..usage };
        let over = |limit| overrun(limit, limits).having_used(usage).with_stderr(crash::excerpt(&stderr));
        let is_slow = limits.cpu.is_some_and(|limit| usage.cpu > limit);
        if !is_slow && let Some(trouble) = trouble {
            let failure = Failure::new(Verdict::IoError, trouble).with_stderr(crash::excerpt(&stderr));
            // A trial may crash a program on purpose, which a hard limit must not turn into a refusal.
            return Err(if was_killed { trouble::note(failure) } else { failure });
        }
        let claims_success = end == Termination::Exited(0);
        let exit = match end {
            Termination::Over(limit @ (Limit::Memory | Limit::Output)) => return Err(over(limit)),
            _ if is_slow => return Err(over(Limit::Cpu)),
            Termination::Exited(0) => crash::despite_success(&stderr, self.spec.is_judged).map_or(Ok(0), Err),
            Termination::Exited(code) => Ok(code),
            Termination::Crashed(cause) => Err(cause),
            Termination::Over(limit) => return Err(over(limit)),
        };
        if let Some(language) = self.language()
            && exit != Ok(0)
        {
            soundness::require(language, &self.spec)?;
        }
        if exit != Ok(0) {
            hindrance = hindrance.or_else(|| missed.named_in(&stderr.tail(), self.spec.home.is_some()));
        }
        let lack = if self.spec.is_judged && exit != Ok(0) { lacking::for_run(&stderr.tail()) } else { None };
        Ok(Execution {
            exit,
            usage,
            read_stdin,
            written,
            was_watched,
            was_observed,
            stderr,
            claims_success,
            hindrance,
            lack,
        })
    }

    fn confinement(&self, runnable: &Runnable, scratch: &Scratch) -> Confinement {
        let readable = self.readable.get_or_init(|| {
            let mut readable = vec![runnable.files.clone().into()];
            if let Some(sources) = &self.sources
                && let Ok(tool) = sources.tool(&self.spec).find(true)
            {
                readable.extend(sources.support().toolchain(tool));
            }
            readable.extend(sandbox::libraries(&self.spec));
            if self.is_executable() {
                readable.extend(sandbox::interpreter_of(runnable.program()));
            }
            // A sanitizer looks at its own memory map.
            if self.spec.flags.iter().flatten().any(|flag| flag.as_encoded_bytes().starts_with(b"-fsanitize"))
            {
                readable.push("/proc".into());
            }
            readable
        });
        let writable = scratch.neighbour.iter().map(Into::into).collect();
        Confinement { writable, ..sandbox::confinement(readable.iter().cloned()) }
    }

    fn cannot_start(&self, error: &io::Error) -> Failure {
        let file = self.file();
        let is_refused = error.raw_os_error().is_some() && !interrupt::requested();
        let is_denied = is_refused && error.kind() == ErrorKind::PermissionDenied;
        let mut lines = vec![say!("cannot run {program}: {error}", program = file, error)];
        if is_denied && self.is_executable() {
            lines.push(say!("Make the file executable, or give its source."));
        } else if is_denied {
            lines.push(say!("Set TMPDIR to a folder from which programs may run."));
        } else if is_refused && self.is_executable() {
            lines.push(say!("Give its source (.cpp, .c, .pas, .py, .java or .rs)."));
        }
        Failure::new(Verdict::IoError, Message::lines(lines)).caused_by(file)
    }
}

impl Execution {
    /// Fails if the program crashed.
    pub fn code(&self) -> Result<i32, Failure> {
        self.exit.clone().map_err(|cause| self.crash(Ending::Crash(cause)))
    }

    /// Takes any exit code but 0 as a crash.
    pub fn require_success(&self) -> Result<Usage, Failure> {
        match self.code()? {
            0 => Ok(self.usage),
            code => Err(self.crash(Ending::ExitCode(code))),
        }
    }

    /// Tells whether the program printed the trace of an exception.
    fn shows_exception(&self) -> bool {
        let ends = [self.stderr.head(), self.stderr.tail()];
        ends.iter().any(|text| text.contains("Traceback (most recent call last)") || text.contains("\n\tat "))
    }

    fn crash(&self, ending: Ending) -> Failure {
        if let Some(finding) = self.hindrance.clone() {
            return Failure::new(Verdict::IoError, Reason::Hindered(finding))
                .with_stderr(self.shown_errors());
        }
        if let Some(lack) = self.lack.clone() {
            return Failure::new(Verdict::IoError, lack);
        }
        if matches!(ending, Ending::ExitCode(_))
            && !self.shows_exception()
            && let Some(trouble) = os::hidden_trouble()
        {
            return Failure::new(Verdict::IoError, trouble).with_stderr(self.shown_errors());
        }
        crash(ending, &self.stderr).having_used(self.usage).with_stderr(self.shown_errors())
    }

    /// As much of standard error as `-v` shows.
    pub fn shown_errors(&self) -> String {
        crash::excerpt(&self.stderr)
    }

    /// The last lines of standard error.
    pub fn last_errors(&self) -> String {
        last_lines(&self.stderr)
    }
}

/// A file in the program's folder may be asked for in any letter case, as on Windows.
fn ignore_case(access: &Access) -> io::Result<()> {
    let &Access { path, intent, .. } = access;
    if intent == Intent::Write || path.components().any(|part| part == Component::ParentDir) || path.exists()
    {
        return Ok(());
    }
    match paths::find("".as_ref(), path) {
        twin if twin.is_file() && twin.parent() == path.parent() => std::fs::hard_link(twin, path),
        _ => Ok(()),
    }
}

fn overrun(limit: Limit, limits: Limits) -> Failure {
    match limit {
        Limit::Wall => Failure::new(Verdict::TimeLimit, Ending::Timeout(limits.wall)),
        Limit::Cpu => Failure::new(Verdict::TimeLimit, Ending::TimeLimit(limits.cpu.unwrap_or_default())),
        Limit::Memory => Failure::new(Verdict::MemoryLimit, Ending::MemoryLimit(limits.memory)),
        Limit::Output => Failure::new(Verdict::OutputLimit, Ending::OutputLimit(limits.output)),
    }
}
