//! Catches stored answers that are not the ones for today's inputs.

use std::collections::BTreeMap;
use std::collections::BTreeSet;
use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::SystemTime;

use anyhow::{Result, bail};
use rayon::prelude::*;

use super::Pipeline;
use crate::base::paths;
use crate::base::wording::{counted, listed, printable};
use crate::model::{EventSink, Failure, Job, Outcome, Place, Problem, Test, Verdict};
use crate::store::{LoggedRuns, Manifest, Origin, Origins};
use crate::text::{self, Readable};

/// Holds stored answers against the record of what they were made for.
pub struct OutdatedAnswers<'a> {
    problems: &'a [Arc<Problem>],
    /// These two are read for a problem when it first needs them.
    origins: Vec<OnceLock<Origins>>,
    logs: Vec<OnceLock<LoggedRuns>>,
    generated: Manifest,
    /// The tests of each problem with each sign of a mismatch.
    doubts: Mutex<BTreeMap<(usize, String), Vec<usize>>>,
}

enum Mismatch {
    /// With what the answer was made for.
    Certain(String),
    /// With the sign of it.
    Possible(String),
}

impl<'a> OutdatedAnswers<'a> {
    pub fn new(problems: &'a [Arc<Problem>], generated: Manifest) -> Self {
        let (origins, logs) = problems.iter().map(|_| (OnceLock::new(), OnceLock::new())).collect();
        Self { problems, origins, logs, generated, doubts: Mutex::default() }
    }

    /// For `check`. What a solver has found outweighs the record, which then only explains a wrong answer.
    pub fn review(&self, job: Job, outcome: Outcome) -> Outcome {
        let is_open = matches!(outcome.verdict, Verdict::Unverified | Verdict::WrongAnswer);
        match is_open.then(|| self.fault(job)).flatten() {
            None => outcome,
            Some(fault) if outcome.verdict == Verdict::Unverified => {
                Outcome { answer: outcome.answer, ..Failure::new(Verdict::MissingAnswer, fault).into() }
            }
            Some(fault) => {
                let mut outcome = outcome;
                outcome.notes.push(fault.into());
                outcome
            }
        }
    }

    /// Why the job's stored answer must not be used. A mere doubt is kept for [`Self::warn`].
    fn fault(&self, job: Job) -> Option<String> {
        let problem = &self.problems[job.problem];
        let test = &problem.tests[job.test];
        let mismatch = match problem.answers {
            Place::Out => self.mismatch(job.problem, test),
            Place::Beside => self
                .generated
                .has_only_answer(test)
                .then(|| Mismatch::Possible("`gen` wrote it, and the input was edited since".into())),
        };
        match mismatch? {
            Mismatch::Certain(other) => Some(format!(
                "{} was made for {other}; `inp2out run` writes the answer for {}",
                printable(&test.in_out.path),
                printable(&test.input)
            )),
            Mismatch::Possible(sign) => {
                let mut doubts = self.doubts.lock().unwrap_or_else(PoisonError::into_inner);
                doubts.entry((job.problem, sign)).or_default().push(job.test);
                None
            }
        }
    }

    /// Of the test's answer in `out`. A file that cannot be read is left to the step that needs it.
    fn mismatch(&self, index: usize, test: &Test) -> Option<Mismatch> {
        let problem = Some(&self.problems[index]).filter(|_| test.in_out.exists)?;
        let logs = || self.logs[index].get_or_init(|| LoggedRuns::read(&problem.out));
        Some(match self.origins[index].get_or_init(|| Origins::load(problem)).of(test).ok()? {
            Origin::AnotherInput => Mismatch::Certain("another input".into()),
            Origin::AnotherFolder(folder) => {
                Mismatch::Certain(format!("{}, another folder of the same name", shown(&folder)))
            }
            Origin::LostFolder(folder) => {
                Mismatch::Possible(format!("made for {}, which is gone", shown(&folder)))
            }
            Origin::Edited => Mismatch::Possible("made for another input, and edited since".into()),
            Origin::Unrecorded if logs().contradict(test) => {
                Mismatch::Possible("the timing log has an input of another size".into())
            }
            Origin::Unrecorded if modified(&test.input) > modified(&test.in_out.path) => {
                Mismatch::Possible("the input is newer".into())
            }
            _ if logs().has_failed(test) => Mismatch::Possible("the last run failed on it".into()),
            Origin::ThisInput | Origin::Unrecorded => return None,
        })
    }

    pub fn warn(&self, events: &dyn EventSink) {
        let doubts = std::mem::take(&mut *self.doubts.lock().unwrap_or_else(PoisonError::into_inner));
        for ((problem, sign), mut tests) in doubts {
            let problem = &self.problems[problem];
            tests.sort_unstable();
            events.advise(format!(
                "{}: {} may be for another input or solution ({sign}): {}; `inp2out check` with a solution tells",
                printable(&problem.name),
                counted(tests.len(), "answer"),
                listed(tests.iter().map(|&test| printable(&problem.tests[test].answer(problem.answers).path)))
            ));
        }
    }
}

impl Pipeline<'_> {
    /// For the commands that take the stored answers on trust.
    pub fn require_current_answers(&self, jobs: &[Job]) -> Result<()> {
        let each_test = jobs.par_iter().filter(|job| job.entrant.submission().unwrap_or(0) == 0);
        match &each_test.filter_map(|&job| self.outdated.fault(job)).collect::<Vec<_>>()[..] {
            [] => self.outdated.warn(self.events),
            [only] => bail!("{only}"),
            [first, others @ ..] => bail!("{first}, and for {} like it", counted(others.len(), "more test")),
        }
        for of_problem in jobs.chunk_by(|a, b| a.problem == b.problem) {
            let tests: BTreeSet<_> = of_problem.iter().map(|job| job.test).collect();
            self.require_none_newer_in_out(of_problem[0].problem, &tests)?;
        }
        Ok(())
    }

    /// Catches the user who wrote new answers into `out`, and is about to use the old ones all the same.
    fn require_none_newer_in_out(&self, problem: usize, tests: &BTreeSet<usize>) -> Result<()> {
        let is_outdated = |test: &&Test| {
            let (old, new) = (&test.beside, &test.in_out);
            let is_same = || text::same_bytes(old.reader()?, new.reader()?);
            old.exists
                && new.exists
                && modified(&new.path) >= modified(&old.path)
                && !is_same().unwrap_or(true)
                && !matches!(self.outdated.mismatch(problem, test), Some(Mismatch::Certain(_)))
                && matches!(self.roles[problem].checker.rejection((*test).into(), old, new), Ok(Some(_)))
        };
        let tests: Vec<_> = tests.iter().map(|&test| &self.problems[problem].tests[test]).collect();
        if let Some(test) = tests.into_par_iter().find_first(is_outdated) {
            let [old, new] = [&test.beside.path, &test.in_out.path].map(printable);
            bail!(
                "the checker rejects {old} against the newer {new}; store the new answers with \
                 `inp2out run --in-place`, or delete them"
            );
        }
        Ok(())
    }
}

fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().and_then(|file| file.modified()).ok()
}

/// From the working folder, if it lies there.
fn shown(real: &Path) -> String {
    printable(paths::tidy(real.strip_prefix(paths::real(Path::new("."))).unwrap_or(real)))
}
