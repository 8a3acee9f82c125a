//! Finds out by experiment where a program that cannot be seen takes its input from.
//!
//! A program reads the test if its result changes when the test is withheld. The trial is made once, on
//! inputs that depend on the problem alone. Only if it shows nothing does each test try for itself.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use super::judge;
use super::observation::{Content, Given};
use super::reruns::{BLANK_LINES, NUMBERS, RunResult};
use super::supply::Setup;
use super::{Attempt, Input, Run, Runner, names};
use crate::base::resources::Limits;
use crate::base::sync::lock;
use crate::base::{hash_of, say};
use crate::eval::roles::spread;
use crate::model::{Doubt, Failure};
use crate::program::is_input_like;

/// A program that misses its input may run for ever.
const PATIENCE: Duration = Duration::from_secs(2);
const MOST_SAMPLES: usize = 4;
/// C that misses its input prints what its variables happen to hold, which may be one of only a few values.
const REPEATS_FOR_C: usize = 8;

/// Where a program was found to take its input from.
#[derive(Clone)]
pub struct Source {
    /// The key of a name that only the program suggests, and that it cannot do without.
    guess: Option<String>,
    /// `None` for standard input.
    name: Option<String>,
}

/// `None` if the trial showed nothing.
pub type TrialResult = Result<Option<Source>, Failure>;

/// A run to compare others with.
struct Probe {
    /// `None` if the program passed a limit.
    result: Option<RunResult>,
    /// The run ended so early that a busy machine would not have taken it to its limit.
    is_quick: bool,
    attempt: Attempt,
}

impl Runner {
    /// Tells whether the program may take its input from a file.
    pub(super) fn may_open_files(&self) -> bool {
        let hints = &self.program.file_names;
        !hints.inputs.is_empty()
            || hints.has_unknown_input
            || !hints.absolute.is_empty()
            || hints.mentioned.iter().any(|name| is_input_like(name))
            || self.may_hide_names()
    }

    pub(super) fn may_hide_names(&self) -> bool {
        self.program.is_executable() || *self.starts_programs
    }

    /// Runs a program with its input in place, under the names that experiments show it to need.
    pub(super) fn run_unseen(&self, setup: &Setup, input: Input) -> Result<Run, Failure> {
        let setup = &Setup { is_unseen: true, ..setup.clone() };
        if !self.may_open_files() {
            return self.observe(setup)?.accept(None, None);
        }
        if let Some(source) = self.tried_source(setup)? {
            return self.observe(&setup.guessing(&source.guess))?.accept(source.name, None);
        }
        // The run that gets furthest stands, as long as nothing shows where the input is read.
        let mut best = self.observe(setup)?;
        for guess in self.guesses(setup) {
            let with_guess = setup.guessing(&guess);
            let probe = self.try_once(&with_guess)?;
            if probe.attempt.observation.failure.is_some() {
                continue;
            }
            if let Some(source) = self.confirm(&with_guess, input, &probe, true)? {
                return self.observe(&with_guess)?.accept(source.name, None);
            }
            if best.observation.failure.is_some() {
                best = self.observe(&with_guess)?;
            }
        }
        match self.doubt_of_unread(&best, setup) {
            Some(doubt) => Err(best.observation.failure_for(doubt)),
            None => best.accept(None, None),
        }
    }

    /// Tells whether the program reads the input under one of the names that `setup` gives it.
    pub(super) fn takes_input(&self, setup: &Setup) -> Result<bool, Failure> {
        let setup = &Setup { is_unseen: true, ..setup.clone() };
        let Some(input) = setup.input else { return Ok(false) };
        if self.tried_source(setup)?.is_some() {
            return Ok(true);
        }
        let probe = self.try_once(setup)?;
        Ok(probe.result.is_some() && self.confirm(setup, input, &probe, true)?.is_some())
    }

    /// Tells whether a generator's result depends on what its decoy of this name holds.
    pub(super) fn reads_decoy(&self, setup: &Setup, key: &str) -> bool {
        let numbers = Input { text: &NUMBERS, ..blank() };
        let other = self.try_once(&Setup { odd_one: Some((key.to_owned(), numbers)), ..setup.clone() });
        !matches!((self.try_once(setup), other), (Ok(first), Ok(second)) if !first.differs(&second))
    }

    /// The result of the problem's trial.
    fn tried_source(&self, setup: &Setup) -> TrialResult {
        let key = hash_of((setup.arguments, setup.is_strict, &setup.decoys));
        let mut trials = lock(&self.trials);
        if let Some(result) = trials.get(&key) {
            return result.clone();
        }
        let result = self.make_trial(setup);
        if !result.as_ref().is_err_and(|failure| failure.verdict.is_jury_fault()) {
            trials.insert(key, result.clone());
        }
        result
    }

    fn make_trial(&self, setup: &Setup) -> TrialResult {
        let name = self.files.usual_input.as_ref();
        let samples = spread(self.problem.iter().flat_map(|problem| &problem.tests), MOST_SAMPLES);
        let mut inputs: Vec<_> = samples.map(|test| Input { name, ..Input::from(test) }).collect();
        let folder = inputs.first().and_then(|input| input.folder);
        // Some inputs have to come from the test's folder.
        if folder.is_some() || self.files.declared.input.len() < 2 {
            inputs.insert(0, Input { text: &NUMBERS, name, folder, ..blank() });
        }
        let limits = Limits { wall: PATIENCE, cpu: None, ..setup.limits };
        for guess in self.guesses(setup) {
            for &input in &inputs {
                let setup = Setup { input: Some(input), limits, ..setup.guessing(&guess) };
                if let Some(source) = self.confirm(&setup, input, &self.try_once(&setup)?, false)? {
                    return Ok(Some(source));
                }
            }
        }
        Ok(None)
    }

    /// First comes no guess at all: in a contest there is no `input.txt` for a template to find.
    fn guesses(&self, setup: &Setup) -> Vec<Option<String>> {
        let mut keys = BTreeSet::new();
        if matches!(self.policy, super::Policy::AnyName) && !setup.is_strict {
            keys.extend(self.hinted_inputs(setup).iter().map(|name| names::key(name)));
            keys.remove(&names::key(&self.files.usual_input));
        }
        [None].into_iter().chain(keys.into_iter().map(Some)).collect()
    }

    /// `first` is the run of `setup` on `input`. As a `last_resort`, it is enough that the program fails with no file.
    fn confirm(
        &self,
        setup: &Setup,
        input: Input,
        first: &Probe,
        last_resort: bool,
    ) -> Result<Option<Source>, Failure> {
        let seen = &first.attempt.observation;
        let guess = setup.guesses.first().cloned();
        if guess.is_some() && !seen.given.iter().any(|file| file.content == Content::Guess) {
            return Ok(None);
        }
        let withheld = Input { text: &BLANK_LINES, ..input };
        if !first.differs(&self.try_once(&Setup { input: Some(withheld), ..setup.clone() })?) {
            let needs_file = last_resort
                && seen.failure.is_none()
                && self.try_once(&Setup { has_no_file: true, ..setup.clone() })?.has_failed();
            return Ok(needs_file.then(|| Source { name: self.name_among(&seen.given, &guess), guess }));
        }
        let is_random_on_stdin = seen.read_stdin && self.guesses(setup).len() == 1;
        if first.result.is_some() && !is_random_on_stdin && !self.repeats(setup, first)? {
            return Ok(None);
        }
        let mut name = self.name_among(&seen.given, &guess);
        if name.is_some()
            && seen.read_stdin
            && first.differs(&self.try_once(&Setup { stdin: Some(BLANK_LINES), ..setup.clone() })?)
        {
            name = None;
        }
        let source = Source { guess, name };
        self.require_one_file(setup, input, &source)?;
        Ok(Some(source))
    }

    fn repeats(&self, setup: &Setup, first: &Probe) -> Result<bool, Failure> {
        let may_be_c = self.program.is_executable() || self.program.is_c_family();
        for _ in 0..if may_be_c { REPEATS_FOR_C } else { 1 } {
            if self.try_once(setup)?.result != first.result {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Fails if the result depends both on one guessed file and on the input elsewhere. The guessed file is then a second input.
    fn require_one_file(&self, setup: &Setup, input: Input, source: &Source) -> Result<(), Failure> {
        let withheld = Input { text: &BLANK_LINES, ..input };
        for key in self.guesses(setup).into_iter().flatten() {
            let mut setup = setup.clone();
            setup.guesses.insert(key.clone());
            let whole = self.try_once(&setup)?;
            let seen = &whole.attempt.observation;
            let Some(file) = seen.given.iter().find(|file| file.key == key && file.content == Content::Guess)
            else {
                continue;
            };
            let only_there =
                Setup { input: Some(withheld), odd_one: Some((key.clone(), input)), ..setup.clone() };
            let not_there = Setup { odd_one: Some((key, withheld)), ..setup.clone() };
            if whole.differs(&self.try_once(&only_there)?)
                && whole.differs(&self.try_once(&not_there)?)
                && self.repeats(&setup, &whole)?
            {
                let first = source.name.as_deref().filter(|name| names::key(name) != file.key);
                let usual = (!seen.read_stdin).then_some(&*self.files.usual_input);
                return Err(judge::no_output(judge::lacks_file(&file.name, first.or(usual))));
            }
        }
        Ok(())
    }

    /// The name of the input among the files of a run, as the program most likely spells it.
    fn name_among(&self, given: &[Given], guess: &Option<String>) -> Option<String> {
        let hints = &self.program.file_names;
        let copies = given.iter().filter(|file| file.is_copy_of_input());
        let named = copies.filter(|file| guess.as_ref().is_none_or(|key| *key == file.key));
        let is_hinted = |name: &String| hints.inputs.contains(name) || hints.mentioned.contains(name);
        named.min_by_key(|file| !is_hinted(&file.name)).map(|file| file.name.clone())
    }

    /// The program gives the same with the test and without it. That is right only if it needs no input.
    fn doubt_of_unread(&self, attempt: &Attempt, setup: &Setup) -> Option<Doubt> {
        let seen = &attempt.observation;
        let hints = &self.program.file_names;
        // A submission is judged by what it gives, and a failure speaks for itself.
        if self.program.is_judged() || seen.failure.is_some() && hints.elsewhere.input.is_empty() {
            return None;
        }
        if let Some(path) = hints.elsewhere.input.first() {
            let finding = say!("the program looks for {name}, and never reads the test", name = path);
            return Some(Doubt {
                finding,
                remedy: say!("In the source, give that file a plain name, with no folder."),
            });
        }
        if let Some(file) = seen.written.iter().find(|file| is_input_like(&file.key)) {
            let finding = say!("the program writes to {name} before it has read the test", name = file.name);
            return Some(Doubt { finding, remedy: say!("In the source, give that file another name.") });
        }
        let has_other_file = seen.given.iter().any(|file| matches!(file.content, Content::Beside(_)));
        // A validator that accepts anything gives nothing.
        let is_silent = seen.read_stdin && !seen.has_printed && seen.written.is_empty();
        let may_read_elsewhere = !setup.asked_for_no_file && (hints.has_unknown_input || !seen.read_stdin);
        if is_silent || !(has_other_file || may_read_elsewhere || self.may_hide_names()) {
            return None;
        }
        Some(Doubt {
            finding: say!(
                "nothing shows that the program reads the test\n\
                 Its result does not follow from the input."
            ),
            remedy: say!(
                "Name its input file with --input-file.\n\
                 Or give a source that opens the input by a plain name, with no folder."
            ),
        })
    }

    fn try_once(&self, setup: &Setup) -> Result<Probe, Failure> {
        let start = Instant::now();
        let attempt = self.observe(&Setup { is_probe: true, ..setup.clone() })?;
        if let Err(failure) = &attempt.execution
            && failure.verdict.is_jury_fault()
        {
            return Err(failure.clone());
        }
        let limit = setup.limits.cpu.unwrap_or(setup.limits.wall);
        Ok(Probe { result: attempt.result(), is_quick: 4 * start.elapsed() < limit, attempt })
    }
}

impl Probe {
    fn differs(&self, other: &Self) -> bool {
        match (&self.result, &other.result) {
            (Some(first), Some(second)) => first != second,
            (Some(_), None) => self.is_quick,
            (None, Some(_)) => other.is_quick,
            (None, None) => false,
        }
    }

    fn has_failed(&self) -> bool {
        self.result.as_ref().is_some_and(|(exit, _)| *exit != Ok(0))
    }
}

impl Setup<'_> {
    fn guessing(&self, guess: &Option<String>) -> Self {
        Self { guesses: guess.iter().cloned().collect(), ..self.clone() }
    }
}

fn blank() -> Input<'static> {
    Input {
        text: &BLANK_LINES,
        name: "".as_ref(),
        size: NUMBERS.len() as u64,
        folder: None,
        other_outputs: &[],
    }
}
