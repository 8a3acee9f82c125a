//! Runs a program again with other files, where one run cannot show what it takes for its input.

use std::time::Duration;

use super::judge::{self, Finding, Output};
use super::observation::{Content, Given, InputKind, Reading};
use super::supply::Setup;
use super::{Attempt, Input, Run, Runner, names};
use crate::base::names::is_plain;
use crate::base::paths::folder_of;
use crate::base::resources::Limits;
use crate::base::sync::lock;
use crate::base::wording::shortened;
use crate::base::{Message, hash_of, say};
use crate::model::{Advice, Failure, InOut, IoRule, Verdict};
use crate::program::{is_answer_like, is_input_like, undisturbed};
use crate::text;

/// Each run learns about one more file at least.
const MOST_RUNS: usize = 8;
/// A program that misses its input may run for ever. It gets this long, and ten times what it took with the input.
const PATIENCE: Duration = Duration::from_secs(1);
pub const BLANK_LINES: &[u8] = &[b'\n'; 16];
pub const NUMBERS: &[u8] = b"3 2\n1 2\n2 3\n1 3\n3 1\n2 1\n1 1\n2 2\n";

/// How a run ended, and the hashes of all that it wrote.
pub type RunResult = (Result<i32, Message>, Vec<u128>);

impl Runner {
    pub(super) fn run_until_sure(&self, setup: Setup) -> Result<Run, Failure> {
        undisturbed(|| self.find_input(setup))
    }

    fn find_input(&self, mut setup: Setup) -> Result<Run, Failure> {
        if let Some(input) = setup.input
            && !self.program.can_be_seen()
        {
            self.program.build()?;
            return self.run_unseen(&setup, input);
        }
        let mut next = None;
        for _ in 0..MOST_RUNS {
            let attempt = match next.take() {
                Some(attempt) => attempt,
                None => self.observe(&setup)?,
            };
            if let Some(input) = setup.input
                && (!attempt.observation.is_watched || self.may_have_escaped(&attempt))
            {
                setup.asked_for_no_file = attempt.observation.is_watched;
                return self.run_unseen(&setup, input);
            }
            match judge::input(&self.context(), &attempt.observation) {
                Finding::NoFile => return attempt.accept(None, None),
                Finding::Missed(mut missed) => {
                    missed.retain(|name| !setup.absent.contains(&names::key(name)));
                    let Some(name) = self.needed_file(&missed, &attempt, &setup) else {
                        return attempt.accept(None, None);
                    };
                    return Err(attempt.observation.failure_for(judge::lacks_data(name)));
                }
                Finding::File(name) => return attempt.accept(Some(name), None),
                Finding::GuessedFile(name) => {
                    setup.absent.insert(names::key(&name));
                    let Some(without) = self.does_without(&attempt, &setup)? else {
                        return attempt.accept(Some(name), None);
                    };
                    // The program failed with the test in place of the user's own file, so it needs the real file.
                    let has_failed = !attempt.execution.as_ref().is_ok_and(|ended| ended.exit == Ok(0));
                    let folder = folder_of(self.program.file());
                    if has_failed && !is_input_like(&name) && self.in_folder(folder, &name, false).is_some() {
                        return Err(without.observation.failure_for(judge::lacks_file(&name, None)));
                    }
                    // A probe does not keep all of standard error.
                    if self.errors.is_none() {
                        next = Some(without);
                    }
                }
                Finding::Switches(keys) => setup.absent.extend(keys),
                Finding::SecondFile { name, first, has_original } => {
                    if first.is_none() && self.is_same_on(BLANK_LINES, &attempt, &setup)? {
                        return attempt.accept(Some(name), None);
                    }
                    if !has_original || !setup.not_inputs.insert(names::key(&name)) {
                        return Err(attempt
                            .observation
                            .failure_for(judge::lacks_file(&name, first.as_deref())));
                    }
                }
                Finding::Unsound(reason) => return Err(attempt.observation.failure_for(reason)),
            }
        }
        Err(Failure::new(
            Verdict::NoOutput,
            judge::unnamed_input(say!("the program asks for different files in each run")),
        ))
    }

    /// An observer sees neither every way to open a file, nor the programs that its own program starts.
    fn may_have_escaped(&self, attempt: &Attempt) -> bool {
        let seen = &attempt.observation;
        let is_about_input = |file: &Given| !matches!(file.content, Content::Declared(_));
        let has_asked =
            seen.given.iter().any(is_about_input) || !seen.missed.is_empty() || !seen.stray_reads.is_empty();
        attempt.execution.as_ref().is_ok_and(|ended| ended.was_observed)
            && !seen.read_stdin
            && !has_asked
            && seen.overwritten.is_none()
            && self.may_open_files()
    }

    /// Runs the program without the file that it read in `first`. Returns that run, if the program still got its input.
    ///
    /// `if (fopen("input.txt"))` is for the author's own machine, and may turn on more than a redirection. In a
    /// contest that file is not there, so here it must not be either.
    fn does_without(&self, first: &Attempt, setup: &Setup) -> Result<Option<Attempt>, Failure> {
        if lock(&self.probes).contains_key(&setup.probe_key()) {
            return Ok(None);
        }
        let longest = setup.limits.wall;
        let mut setup = setup.clone();
        if let Ok(with_file) = &first.execution {
            setup.limits.wall = setup.limits.wall.min(PATIENCE + 10 * with_file.usage.cpu);
            setup.limits.output = setup.limits.output.min((1 << 20) + 2 * with_file.written);
        }
        let without = self.probe(&setup, longest)?;
        let Ok(ended) = &without.execution else { return Ok(None) };
        if ended.exit != Ok(0) && first.execution.as_ref().is_ok_and(|with_file| with_file.exit != ended.exit)
        {
            return Ok(None);
        }
        // The answer to a test may happen to be the answer to blank lines.
        let has_input = without.observation.read_copies().next().is_some()
            || without.observation.read_stdin
                && !(self.is_same_on(BLANK_LINES, &without, &setup)?
                    && self.is_same_on(NUMBERS, &without, &setup)?);
        Ok(has_input.then_some(without))
    }

    /// The first missed file that a generator reads when the file is there. A template only tries some names.
    fn needed_file<'a>(&self, missed: &'a [String], first: &Attempt, setup: &Setup) -> Option<&'a str> {
        // Unwatched, a file in another folder can get no decoy.
        let elsewhere = &self.program.file_names.elsewhere.input;
        if missed.is_empty() || !first.observation.is_watched && elsewhere.contains(&missed[0]) {
            return missed.first().map(String::as_str);
        }
        let plain_names = missed.iter().map(|name| names::last_part(name)).filter(|name| is_plain(name));
        let decoys = plain_names.map(String::from).collect();
        let setup = Setup { decoys, is_probe: true, ..setup.clone() };
        let Ok(second) = self.observe(&setup) else { return Some(&missed[0]) };
        let is_read = |file: &Given| match file.reading {
            Reading::Unknown => !is_input_like(&file.key) || self.reads_decoy(&setup, &file.key),
            reading => reading == Reading::Yes,
        };
        let read: Vec<_> = second.observation.given.iter().filter(|file| is_read(file)).collect();
        missed.iter().map(String::as_str).find(|name| read.iter().any(|file| file.key == names::key(name)))
    }

    /// A program that reads standard input only to wait for a key gives the same result on any `stdin`.
    fn is_same_on(&self, stdin: &'static [u8], attempt: &Attempt, setup: &Setup) -> Result<bool, Failure> {
        let setup = Setup { stdin: Some(stdin), ..setup.clone() };
        let known = lock(&self.probes).get(&setup.probe_key()).cloned();
        let other = match known {
            Some(result) => result,
            None => self.probe(&setup, setup.limits.wall)?.result(),
        };
        Ok(other.is_some() && other == attempt.result())
    }

    /// Makes a run to compare another with, and remembers it if the test had no part in it.
    fn probe(&self, setup: &Setup, longest: Duration) -> Result<Attempt, Failure> {
        let run = |limits| undisturbed(|| self.observe(&Setup { is_probe: true, limits, ..setup.clone() }));
        let mut attempt = run(setup.limits)?;
        // A run that was kept waiting by a busy machine says nothing of the program.
        let is_late = attempt.execution.as_ref().is_err_and(|failure| failure.verdict == Verdict::TimeLimit);
        let was_idle = attempt.observation.usage.is_none_or(|usage| 2 * usage.cpu < setup.limits.wall);
        if is_late && was_idle && longest > setup.limits.wall {
            attempt = run(Limits { wall: longest, ..setup.limits })?;
        }
        let seen = &attempt.observation;
        // Reading an empty file leaves no trace.
        let may_have_read = setup.stdin.is_none() && (seen.read_stdin || seen.input == InputKind::Empty);
        let is_data =
            |content: &Content| matches!(content, Content::Declared(file) if self.files.data.contains(file));
        let has_opened = seen.given.iter().any(|file| file.was_opened && !is_data(&file.content));
        if seen.is_watched && !may_have_read && !has_opened {
            let result = attempt.result();
            lock(&self.probes).insert(setup.probe_key(), result);
        }
        Ok(attempt)
    }

    pub(super) fn solve_by_rules(
        &self,
        problem: &str,
        rules: &InOut<IoRule>,
        input: Input,
        limits: Limits,
    ) -> Result<(Run, Output), Failure> {
        let setup = Setup::new(Some(input), &[], limits);
        let mut attempt = self.observe(&setup)?;
        if self.may_have_escaped(&attempt) {
            let with_files = self.observe(&Setup { is_unseen: true, ..setup.clone() })?;
            if with_files.result() != attempt.result() {
                attempt = with_files;
            }
        }
        // Where nothing was seen, the source may name files that the run never asked for.
        if !attempt.observation.is_watched
            && judge::wrong_input(&rules.input, &attempt.observation).is_some()
            && undisturbed(|| self.takes_input(&setup))?
        {
            attempt.observation.missed.clear();
            attempt.observation.read_stdin = false;
        }
        let advice = self.withheld_file(problem, &attempt, input);
        if judge::may_need_no_input(&self.context(), rules, &attempt.observation)
            && undisturbed(|| Ok(self.ignores_missed(&attempt, setup)))?
        {
            attempt.observation.missed.clear();
        }
        match judge::by_rules(&self.context(), rules, &attempt.observation) {
            Ok(output) => Ok((attempt.accept(None, advice)?, output)),
            Err(mut failure) => {
                failure.advice.extend(advice);
                Err(failure)
            }
        }
    }

    /// A template may only try some names. Then the program reads none of those files when they are there.
    fn ignores_missed(&self, first: &Attempt, setup: Setup) -> bool {
        let decoys = first.observation.missed.iter().map(|missed| missed.name.clone()).collect();
        let setup = Setup { decoys, is_probe: true, ..setup };
        if !first.observation.is_watched {
            return self.takes_input(&setup).is_ok_and(|takes| !takes);
        }
        let Ok(second) = self.observe(&setup) else { return false };
        let mut decoys = second.observation.given.iter().filter(|file| file.content == Content::Guess);
        second.execution.is_ok() && decoys.all(|file| file.reading == Reading::No)
    }

    /// Only the user knows whether a file that lies with the test is a secret.
    fn withheld_file(&self, problem: &str, attempt: &Attempt, input: Input) -> Option<Advice> {
        let mut missed = attempt.observation.missed.iter().map(|missed| &missed.name);
        let name = missed.find(|name| {
            !is_input_like(name) && !is_answer_like(name) && self.beside(input, name).is_some()
        })?;
        let advice = say!(
            "{problem}: {name} is with the tests, but is not given to contestants\n\
             If they need this file, list it in `data`.",
            problem,
            name = shortened(name, judge::LONGEST_NAME)
        );
        Some(advice.into())
    }
}

impl Setup<'_> {
    /// What a program can learn of its run without reading the test.
    fn probe_key(&self) -> u128 {
        hash_of((self.arguments, &self.absent, &self.not_inputs, self.stdin, self.is_strict))
    }
}

impl Attempt {
    pub(super) fn result(&self) -> Option<RunResult> {
        // A log may hold the time, unless it is the answer to a problem of such a name.
        let is_log = |key: &str| names::is_log_like(key) && !is_answer_like(key);
        let files = self
            .observation
            .written
            .iter()
            .filter(|file| !is_log(&file.key))
            .map(|file| &file.path)
            .chain([&self.observation.stdout]);
        let hashes = files.map(|file| text::content_hash(&file.as_path()).ok()).collect::<Option<_>>()?;
        Some((self.execution.as_ref().ok()?.exit.clone(), hashes))
    }
}
