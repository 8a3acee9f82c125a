//! Catches stored answers that were not made for today's inputs.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::SystemTime;

use anyhow::Result;
use rayon::prelude::*;

use super::Pipeline;
use crate::base::sync::lock;
use crate::base::wording::listed;
use crate::base::{Message, ToMessage, paths, say};
use crate::model::{Doubt, EventSink, Failure, Job, Outcome, Place, Problem, Test, Verdict};
use crate::store::{LoggedRuns, Manifest, Origin, Origins};
use crate::text::{self, Readable};

/// Holds stored answers against the manifest, which says what they were made for.
pub struct OutdatedAnswers<'a> {
    problems: &'a [Arc<Problem>],
    /// A problem's origins and logs are read when they are first needed.
    origins: Vec<OnceLock<Origins>>,
    logs: Vec<OnceLock<LoggedRuns>>,
    generated: Manifest,
    /// The tests of each problem with each sign of a mismatch.
    suspects: Mutex<BTreeMap<(usize, Message), Vec<usize>>>,
}

enum Mismatch {
    /// The message says what the answer was made for.
    Certain(Message),
    /// The message names the sign of a mismatch.
    Possible(Message),
}

impl<'a> OutdatedAnswers<'a> {
    pub fn new(problems: &'a [Arc<Problem>], generated: Manifest) -> Self {
        let (origins, logs) = problems.iter().map(|_| (OnceLock::new(), OnceLock::new())).collect();
        Self { problems, origins, logs, generated, suspects: Mutex::default() }
    }

    /// In `check`, what a solver has found outweighs the manifest, which then only explains a wrong answer.
    pub fn review(&self, job: Job, mut outcome: Outcome) -> Outcome {
        if matches!(outcome.verdict, Verdict::Unverified | Verdict::WrongAnswer)
            && let Some(doubt) = self.doubt(job)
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

    /// Why the job's stored answer must not be used. A mismatch that is only possible is kept for [`Self::warn`].
    fn doubt(&self, job: Job) -> Option<Doubt> {
        let problem = &self.problems[job.problem];
        let test = &problem.tests[job.test];
        let mismatch = match problem.answers {
            Place::Out => self.mismatch_in_out(job.problem, test)?,
            Place::Beside if self.generated.has_only_answer(test) => {
                Mismatch::Possible(say!("`gen` wrote it, and the input was edited since"))
            }
            Place::Beside => return None,
        };
        match mismatch {
            Mismatch::Certain(finding) => {
                let remedy = say!("`inp2out run` writes the answer for {input}", input = test.input);
                Some(Doubt { finding, remedy })
            }
            Mismatch::Possible(sign) => {
                lock(&self.suspects).entry((job.problem, sign)).or_default().push(job.test);
                None
            }
        }
    }

    /// A file that cannot be read is left to the step that needs it.
    fn mismatch_in_out(&self, index: usize, test: &Test) -> Option<Mismatch> {
        if !test.in_out.exists {
            return None;
        }
        let problem = &self.problems[index];
        let answer = &test.in_out.path;
        let logs = || self.logs[index].get_or_init(|| LoggedRuns::read(&problem.out));
        Some(match self.origins[index].get_or_init(|| Origins::load(problem)).of(test).ok()? {
            Origin::AnotherInput => Mismatch::Certain(say!("{answer} was made for another input", answer)),
            Origin::OtherData if problem.data.is_empty() => Mismatch::Certain(say!(
                "{answer} was made with `data`, and the problem has none by now",
                answer
            )),
            Origin::OtherData => Mismatch::Certain(say!(
                "{answer} was made before a change to `data` ({files})",
                answer,
                files = listed(problem.data.iter())
            )),
            Origin::AnotherFolder(folder) => Mismatch::Certain(say!(
                "{answer} was made for {folder}, another folder of the same name",
                answer,
                folder = shown(&folder)
            )),
            Origin::LostFolder(folder) => {
                Mismatch::Possible(say!("made for {folder}, which is gone", folder = shown(&folder)))
            }
            Origin::Edited => Mismatch::Possible(say!("made for another input, and edited since")),
            Origin::Unrecorded if logs().contradict(test) => {
                Mismatch::Possible(say!("the timing log has an input of another size"))
            }
            Origin::Unrecorded if modified(&test.input) > modified(answer) => {
                Mismatch::Possible(say!("the input is newer"))
            }
            _ if logs().has_failed(test) => Mismatch::Possible(say!("the last run failed on it")),
            Origin::ThisInput | Origin::Unrecorded => return None,
        })
    }

    pub fn warn(&self, events: &dyn EventSink) {
        let suspects = std::mem::take(&mut *lock(&self.suspects));
        for ((problem, sign), mut tests) in suspects {
            let problem = &self.problems[problem];
            tests.sort_unstable();
            events.advise(say!(
                "{name}: {count} {count|answer|answers} may be for another input or solution ({sign}): {answers}; \
                 `inp2out check` with a solution tells",
                name = problem.name,
                count = tests.len(),
                sign,
                answers = listed(tests.iter().map(|&test| &problem.tests[test].answer(problem.answers).path))
            ));
        }
    }
}

impl Pipeline<'_> {
    /// Guards the commands that take the stored answers on trust.
    pub fn require_current_answers(&self, jobs: &[Job]) -> Result<()> {
        let each_test = jobs.par_iter().filter(|job| job.entrant.submission().unwrap_or(0) == 0);
        let doubts: Vec<_> = each_test.filter_map(|&job| Some((job, self.outdated.doubt(job)?))).collect();
        let mut doubts = doubts.into_iter();
        if let Some((job, mut doubt)) = doubts.next() {
            if let count @ 1.. = doubts.len() {
                doubt.remedy = say!(
                    "`inp2out run` writes the answer for {input}, and for {count} more {count|test|tests} like it",
                    input = self.problems[job.problem].tests[job.test].input,
                    count
                );
            }
            return Err(doubt.into());
        }
        self.outdated.warn(self.events);
        for of_problem in jobs.chunk_by(|a, b| a.problem == b.problem) {
            let tests: BTreeSet<_> = of_problem.iter().map(|job| job.test).collect();
            self.require_none_newer_in_out(of_problem[0].problem, &tests)?;
        }
        Ok(())
    }

    /// Catches the user who wrote new answers into `out`, and is about to use the old answers all the same.
    fn require_none_newer_in_out(&self, problem: usize, tests: &BTreeSet<usize>) -> Result<()> {
        let is_outdated = |test: &&Test| {
            let old = &test.beside;
            let new = &test.in_out;
            let is_same = || text::same_bytes(old.reader()?, new.reader()?);
            old.exists
                && new.exists
                && modified(&new.path) >= modified(&old.path)
                && !is_same().unwrap_or(true)
                && !matches!(self.outdated.mismatch_in_out(problem, test), Some(Mismatch::Certain(_)))
                && matches!(self.roles[problem].checker.rejection((*test).into(), old, new), Ok(Some(_)))
        };
        let tests: Vec<_> = tests.iter().map(|&test| &self.problems[problem].tests[test]).collect();
        if let Some(test) = tests.into_par_iter().find_first(is_outdated) {
            let finding = say!(
                "the checker rejects {old} against the newer {new}",
                old = test.beside.path,
                new = test.in_out.path
            );
            let remedy = say!("store the new answers with `inp2out run --in-place`, or delete them");
            return Err(Doubt { finding, remedy }.into());
        }
        Ok(())
    }
}

fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().and_then(|file| file.modified()).ok()
}

/// The path from the working folder, if it lies there.
fn shown(real: &Path) -> PathBuf {
    paths::tidy(real.strip_prefix(paths::real(Path::new("."))).unwrap_or(real))
}
