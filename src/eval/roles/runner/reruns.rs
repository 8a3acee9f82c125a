//! Runs a program again with other files, where one run cannot show what it takes for its input.

use std::collections::BTreeSet;
use std::time::Duration;

use super::judge::{self, Finding, Output};
use super::observation::{Content, Reading};
use super::supply::Setup;
use super::{Attempt, Input, Run, Runner, names};
use crate::base::resources::Limits;
use crate::base::sync::lock;
use crate::base::wording::shortened;
use crate::base::{Message, say};
use crate::model::{Advice, Doubt, Failure, InOut, IoRule, Verdict};
use crate::program::{is_answer_like, is_input_like};
use crate::text;

/// Each run learns about one more file at least.
const MOST_RUNS: usize = 8;
/// A program that misses its input may run for ever. It gets this long, and ten times what it took with the input.
const PATIENCE: Duration = Duration::from_secs(1);

impl Runner {
    pub(super) fn run_until_sure(&self, mut setup: Setup) -> Result<Run, Failure> {
        for _ in 0..MOST_RUNS {
            let attempt = self.observe(&setup)?;
            match judge::input(&self.context(), &attempt.observation) {
                Finding::NoFile(advice) => return attempt.accept(None, advice),
                Finding::File(name) => return attempt.accept(Some(name), None),
                Finding::GuessedFile(name) => {
                    let key = names::key(&name);
                    if !self.is_optional(&key, &attempt, &setup)? {
                        return attempt.accept(Some(name), None);
                    }
                    setup.absent.insert(key);
                }
                Finding::Switches(keys) => setup.absent.extend(keys),
                Finding::SecondFile { name, first, has_original } => {
                    if first.is_none() && self.ignores_stdin(&attempt, &setup)? {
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
        let doubt = Doubt {
            finding: say!("it asks for other files in each run"),
            remedy: say!("name its input with --input-file"),
        };
        Err(Failure::new(Verdict::NoOutput, doubt))
    }

    /// A program may read standard input only to wait for a key.
    fn ignores_stdin(&self, attempt: &Attempt, setup: &Setup) -> Result<bool, Failure> {
        let blank = self.observe(&Setup { has_blank_stdin: true, is_probe: true, ..setup.clone() })?;
        Ok(attempt.result().is_some_and(|result| Some(result) == blank.result()))
    }

    pub(super) fn optional_names(&self) -> BTreeSet<String> {
        let known = lock(&self.is_optional);
        known.iter().filter(|(_, is_optional)| **is_optional).map(|(key, _)| key.clone()).collect()
    }

    /// Tells whether the program does as well without the file from which it read the input in `first`.
    ///
    /// `if (fopen("input.txt"))` is for the author's own machine, and may turn on more than a redirection. In a
    /// contest that file is not there, so here it must not be either. The finding is kept for the other tests.
    fn is_optional(&self, key: &str, first: &Attempt, setup: &Setup) -> Result<bool, Failure> {
        if let Some(&known) = lock(&self.is_optional).get(key) {
            return Ok(known);
        }
        let Ok(with_file) = &first.execution else { return Ok(false) };
        if !first.observation.is_watched || setup.input.is_none_or(|input| input.size == 0) {
            return Ok(false);
        }
        let mut setup = Setup { is_probe: true, ..setup.clone() };
        setup.limits.wall = setup.limits.wall.min(PATIENCE + 10 * with_file.usage.cpu);
        setup.limits.output = setup.limits.output.min((1 << 20) + 2 * with_file.written);
        setup.absent.insert(key.to_owned());
        let without = self.observe(&setup)?;
        let is_optional = match &without.execution {
            Ok(ended) if ended.exit == with_file.exit || ended.exit == Ok(0) => {
                without.observation.read_copies().next().is_some()
                    || without.observation.read_stdin && !self.ignores_stdin(&without, &setup)?
            }
            _ => false,
        };
        lock(&self.is_optional).insert(key.to_owned(), is_optional);
        Ok(is_optional)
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
        let advice = self.withheld_file(problem, &attempt, input);
        if judge::may_need_no_input(&self.context(), rules, &attempt.observation)
            && self.ignores_missed(&attempt, setup)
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
        let Ok(second) = self.observe(&Setup { decoys, is_probe: true, ..setup }) else { return false };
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
            "{problem}: {name} lies with the tests, and is not given to contestants; if they need it, list it in `data`",
            problem,
            name = shortened(name, judge::LONGEST_NAME)
        );
        Some(advice.into())
    }
}

impl Attempt {
    /// How the run ended, and the hashes of all that it wrote.
    fn result(&self) -> Option<(Result<i32, Message>, Vec<u128>)> {
        let files = self.observation.written.iter().map(|file| &file.path).chain([&self.observation.stdout]);
        let hashes = files.map(|file| text::content_hash(&file.as_path()).ok()).collect::<Option<_>>()?;
        Some((self.execution.as_ref().ok()?.exit.clone(), hashes))
    }
}
