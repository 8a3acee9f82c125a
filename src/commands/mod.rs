//! One file per command: load the problems, choose the jobs, and hand over the events.

pub mod check;
pub mod describe;
pub mod generate;
pub mod grade;
pub mod init;
pub mod judge;
pub mod pack;
mod pin;
pub mod run;
mod settle;
pub mod show;
pub mod solve;
pub mod stress;
pub mod tidy;
pub mod times;
pub mod undo;

use std::sync::Arc;
use std::time::Instant;

use anyhow::Result;

use crate::base::{Message, say};
use crate::eval::{self, Bar, Entrants, Pipeline, Session, Shard, Steps, Storage};
use crate::load::{Loaded, Request};
use crate::model::{Conclusion, Event, EventSink, Evidence, Job, Problem, Summary, TestResult};
use crate::store::{self, Writer};

/// How a command that did its work ended. One that could not start returns an error.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Exit {
    Success,
    Failure,
}

impl Exit {
    fn success_if(is_fine: bool) -> Self {
        if is_fine { Self::Success } else { Self::Failure }
    }
}

/// What every command on tests is given.
pub struct Context<'a> {
    pub request: Request,
    pub shard: Option<Shard>,
    pub fail_fast: bool,
    pub dry_run: bool,
    pub session: Session<'a>,
    pub writer: Arc<Writer>,
    pub events: &'a dyn EventSink,
    pub started: Instant,
}

impl Context<'_> {
    fn pipeline<'a>(&'a self, problems: &'a [Arc<Problem>], steps: &'a Steps) -> Result<Pipeline<'a>> {
        if !self.dry_run {
            for problem in problems {
                store::remove_litter(&problem.folder.leftovers);
            }
        }
        let pipeline = Pipeline::new(problems, steps, &self.session)?;
        if !self.dry_run && matches!(steps.storage, Some(Storage::Answers { .. })) {
            times::keep_earlier_times(&pipeline);
        }
        Ok(pipeline)
    }

    /// Gives a problem with candidates the one that reproduces every stored answer.
    fn with_solutions(&self, problems: Vec<Problem>) -> Result<Vec<Problem>> {
        Ok(eval::choose(&problems, Bar::Every, &self.session)?.applied_to(problems))
    }

    /// Leaves out each folder that seems to hold several problems, so that it does not stop the others.
    fn without_mixed_folders(&self, problems: Vec<Problem>) -> Vec<Problem> {
        let doubts: Vec<_> = problems.iter().map(|problem| self.session.doubt_of_inputs(problem)).collect();
        if doubts.iter().all(Option::is_some) {
            return problems;
        }
        let mut kept = Vec::new();
        for (problem, doubt) in problems.into_iter().zip(doubts) {
            match doubt {
                Some(doubt) => self.events.emit(Event::Unreadable(doubt)),
                None => kept.push(problem),
            }
        }
        kept
    }

    /// Takes each selected test of the shard through `steps`. It is a failure if any test fails.
    fn run_tests(&self, loaded: Loaded, steps: &Steps, conclusion: Conclusion) -> Result<Exit> {
        let problems = shared(loaded.problems);
        let jobs = eval::jobs(&problems, &loaded.selection, self.shard, Entrants::Solution);
        let results = self.pipeline(&problems, steps)?.run(&jobs, self.fail_fast);
        Ok(Exit::success_if(self.finish(&jobs, results, conclusion) == 0))
    }

    /// Emits the summary, and returns the number of jobs that failed.
    fn finish(&self, jobs: &[Job], results: Arc<Vec<TestResult>>, conclusion: Conclusion) -> usize {
        let total = results.len();
        let failed = results.iter().filter(|result| result.outcome.verdict.is_failure()).count();
        self.events.emit(Event::Finished(Summary {
            conclusion,
            results,
            total,
            failed,
            not_run: jobs.len() - total,
            wall: self.started.elapsed(),
            backups: None,
        }));
        failed
    }
}

/// From here on no problem can change. Events hold on to their problem.
fn shared(problems: Vec<Problem>) -> Vec<Arc<Problem>> {
    problems.into_iter().map(Arc::new).collect()
}

/// Such a problem fails, since its stored answers may be wrong.
fn is_disputed(problem: &Problem) -> bool {
    matches!(problem.evidence, Some(Evidence::Disputed(_)))
}

fn lack_of_solver(problem: &Problem) -> Message {
    let dir = &problem.dir;
    match problem.evidence.as_ref().and_then(Evidence::objection) {
        Some(objection) => {
            say!(
                "{dir}: {objection}\nName the right program with --solution, or as `solution` in the config.",
                dir,
                objection
            )
        }
        None => {
            say!(
                "{dir} has no solver\n\
                 Name your program with --solution, or a built-in solver with --type.\n\
                 In the config, these keys are `solution` and `type`.",
                dir
            )
        }
    }
}
