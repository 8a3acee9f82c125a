//! Catches the stored answers that cannot be trusted: an answer that was made for another input, or that
//! differs from a second file which could be the answer.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use anyhow::Result;
use rayon::prelude::*;

use super::roles::Checker;
use super::{Session, Steps};
use crate::base::wording::listed;
use crate::base::{Message, ToMessage, paths, say};
use crate::model::{Doubt, Failure, Job, Outcome, Place, Problem, Selection, Test, Verdict};
use crate::store::{Manifest, Origin, Origins};
use crate::text::{self, Readable};

/// Holds stored answers against the manifest, which says what they were made for.
pub struct OutdatedAnswers<'a> {
    problems: &'a [Arc<Problem>],
    state: PathBuf,
    /// The origins are read when they are first needed.
    beside: Vec<OnceLock<Origins>>,
    in_out: Vec<OnceLock<Origins>>,
    generated: OnceLock<Manifest>,
}

/// For each problem, why the stored answers of its selected tests cannot be taken on trust.
pub fn doubts_of_answers(
    problems: &[Arc<Problem>],
    selection: &Selection,
    session: &Session,
) -> Result<Vec<Option<Doubt>>> {
    let outdated = OutdatedAnswers::new(problems, &session.state);
    let mut doubts = Vec::new();
    for (index, problem) in problems.iter().enumerate() {
        let tests: Vec<_> =
            selection.positions(problem).into_iter().map(|test| &problem.tests[test]).collect();
        let mut found: Vec<_> = tests.par_iter().filter_map(|test| outdated.doubt(index, test)).collect();
        if found.is_empty() {
            let rivals: Vec<_> = tests
                .par_iter()
                .flat_map_iter(|&test| {
                    outdated.rivals(index, test).into_iter().map(move |rival| (test, rival))
                })
                .collect();
            if !rivals.is_empty() {
                let checker = Checker::load(problem, &Steps::JUDGE, &mut session.programs())?;
                let judged = |(test, rival): &(&Test, PathBuf)| {
                    dispute(problem, &checker, test, problem.answers, rival)
                };
                found = rivals.par_iter().filter_map(judged).collect();
            }
        }
        let count = found.len().saturating_sub(1);
        let mut first = found.into_iter().next();
        if count > 0
            && let Some(doubt) = &mut first
        {
            doubt.finding = say!(
                "{finding}\n{count} more {count|test has|tests have} such a fault.",
                finding = doubt.finding,
                count
            );
        }
        doubts.push(first);
    }
    Ok(doubts)
}

/// Fails a test whose answer in `place` has a rival there, which a judge may read in its stead.
pub fn require_one_answer(
    problem: &Problem,
    checker: &Checker,
    test: &Test,
    place: Place,
) -> Result<(), Failure> {
    for rival in differing_rivals(problem, test, place) {
        if let Some(doubt) = dispute(problem, checker, test, place, &rival) {
            return Err(Failure::new(Verdict::MissingAnswer, doubt));
        }
    }
    Ok(())
}

fn differing_rivals(problem: &Problem, test: &Test, place: Place) -> Vec<PathBuf> {
    let answer = &test.answer(place).path;
    let rivals = problem.folder.rival_answers.get(answer).into_iter().flatten();
    rivals.filter(|rival| differ(problem, answer, rival)).cloned().collect()
}

/// False if a file cannot be read. The step that needs the file reports that.
fn differ(problem: &Problem, first: &Path, second: &Path) -> bool {
    is_same_answer(problem, &first, &second).is_ok_and(|same| !same)
}

/// Answers that differ only in trailing blanks and line ends are the same, unless the problem counts every byte.
pub fn is_same_answer(problem: &Problem, first: &dyn Readable, second: &dyn Readable) -> io::Result<bool> {
    if problem.is_bytewise() {
        text::same_bytes(first.reader()?, second.reader()?)
    } else {
        text::same_text(first, second)
    }
}

/// Two answers may differ and both be right, if the checker takes each against the other.
fn dispute(problem: &Problem, checker: &Checker, test: &Test, place: Place, rival: &Path) -> Option<Doubt> {
    let answer = &*test.answer(place).path;
    let rejects =
        |output: &Path, right: &Path| matches!(checker.rejection(test.into(), &output, &right), Ok(Some(_)));
    let is_in_out = place == Place::Beside && rival == test.in_out.path;
    // A built-in checker judges by itself, and never reads `out`.
    if is_in_out && !checker.needs_answer() || !rejects(answer, rival) && !rejects(rival, answer) {
        return None;
    }
    let remedy = if is_in_out {
        say!(
            "To keep the answers beside the inputs, delete {out}.\n\
             To replace them, repeat the `run` that wrote {out}, with --in-place.",
            out = problem.out
        )
    } else {
        say!("Delete the wrong file.")
    };
    Some(Doubt {
        finding: say!("{answer} and {rival} differ, and either may be the answer", answer, rival),
        remedy,
    })
}

impl<'a> OutdatedAnswers<'a> {
    pub fn new(problems: &'a [Arc<Problem>], state: &Path) -> Self {
        let unread = || problems.iter().map(|_| OnceLock::new()).collect();
        Self {
            problems,
            state: state.to_owned(),
            beside: unread(),
            in_out: unread(),
            generated: OnceLock::new(),
        }
    }

    /// In `check`, what a solver has found outweighs the manifest, which then only explains a wrong answer.
    pub fn review(&self, job: Job, mut outcome: Outcome) -> Outcome {
        if matches!(outcome.verdict, Verdict::Unverified | Verdict::WrongAnswer)
            && let Some(doubt) = self.doubt(job.problem, &self.problems[job.problem].tests[job.test])
        {
            if outcome.verdict == Verdict::Unverified {
                return Outcome {
                    answer: outcome.answer,
                    ..Failure::new(Verdict::MissingAnswer, doubt).into()
                };
            }
            outcome.notes.push(doubt.to_message());
        }
        outcome
    }

    /// Why the test's stored answer must not be used.
    fn doubt(&self, problem: usize, test: &Test) -> Option<Doubt> {
        let place = self.problems[problem].answers;
        let finding = self.mismatch(problem, test, place)?;
        Some(Doubt { finding, remedy: place.how_to_write() })
    }

    /// The other files that could be the test's answer, and differ from it.
    fn rivals(&self, index: usize, test: &Test) -> Vec<PathBuf> {
        let problem = &self.problems[index];
        let mut rivals = differing_rivals(problem, test, problem.answers);
        if test.beside.exists
            && test.in_out.exists
            && differ(problem, &test.beside.path, &test.in_out.path)
            && self.mismatch(index, test, Place::Out).is_none()
        {
            rivals.push(test.in_out.path.clone());
        }
        rivals
    }

    /// Says what else the answer was made for. A file that cannot be read is left to the step that needs it.
    fn mismatch(&self, index: usize, test: &Test, place: Place) -> Option<Message> {
        if !test.answer(place).exists {
            return None;
        }
        let problem = &self.problems[index];
        let answer = &test.answer(place).path;
        let origins = if place == Place::Out { &self.in_out[index] } else { &self.beside[index] };
        let made_for_another = || say!("{answer} was made for another input", answer);
        match origins.get_or_init(|| Origins::load(problem, place, &self.state)).of(test).ok()? {
            Origin::AnotherInput => Some(made_for_another()),
            // The `data` of a solution is often only a flag of the command that runs it.
            Origin::OtherData if problem.data.is_empty() && place == Place::Beside => None,
            Origin::OtherData if problem.data.is_empty() => {
                Some(say!("{answer} was made with `data`, but the problem now has no `data`", answer))
            }
            Origin::OtherData => Some(say!(
                "{answer} was made before a change to `data` ({files})",
                answer,
                files = listed(problem.data.iter())
            )),
            Origin::AnotherFolder(folder) if place == Place::Out => Some(say!(
                "{answer} was made for {folder}, another folder of the same name",
                answer,
                folder = shown(&folder)
            )),
            // Earlier releases recorded only which files `gen` wrote.
            Origin::Unrecorded if place == Place::Beside && problem.folder.package_file.is_none() => {
                let generated = self.generated.get_or_init(|| Manifest::load(&self.state));
                let is_edited =
                    generated.group_of(problem, test).is_some() && generated.has_only_answer(test);
                is_edited.then(made_for_another)
            }
            Origin::ThisInput | Origin::AnotherFolder(_) | Origin::Edited | Origin::Unrecorded => None,
        }
    }
}

/// The path from the working folder, if it lies there.
fn shown(real: &Path) -> PathBuf {
    paths::tidy(real.strip_prefix(paths::real(Path::new("."))).unwrap_or(real))
}
