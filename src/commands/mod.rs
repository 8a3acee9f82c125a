//! One file per command: load the problems, choose the jobs, and hand over the events.

pub mod check;
pub mod generate;
pub mod grade;
pub mod init;
pub mod judge;
pub mod pack;
pub mod run;
pub mod show;
pub mod solve;
pub mod stress;

use std::sync::Arc;
use std::time::Instant;

use anyhow::Result;

use crate::base::wording::printable;
use crate::eval::{self, Bar, Pipeline, Session, Shard, Steps};
use crate::load::Request;
use crate::model::{Conclusion, Event, EventSink, Evidence, Job, Problem, Summary, TestResult};
use crate::store::Backups;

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
    pub session: Session<'a>,
    pub backups: Arc<Backups>,
    pub events: &'a dyn EventSink,
    pub started: Instant,
}

impl Context<'_> {
    fn pipeline<'a>(&'a self, problems: &'a [Arc<Problem>], steps: &'a Steps) -> Result<Pipeline<'a>> {
        Pipeline::new(problems, steps, &self.session)
    }

    /// Gives a problem with candidates the one that reproduces every stored answer.
    fn with_solutions(&self, mut problems: Vec<Problem>) -> Result<Vec<Problem>> {
        eval::choose(&mut problems, Bar::Every, &self.session)?;
        Ok(problems)
    }

    /// Takes each test of the shard through `steps`. It is a failure if any test is.
    fn run_tests(&self, problems: Vec<Problem>, steps: &Steps, conclusion: Conclusion) -> Result<Exit> {
        let problems = shared(problems);
        let jobs = eval::jobs(&problems, self.shard, false);
        let results = self.pipeline(&problems, steps)?.run(&jobs, self.fail_fast);
        Ok(Exit::success_if(self.finish(&jobs, results, conclusion) == 0))
    }

    /// Emits the summary, and returns the number of jobs that failed.
    fn finish(&self, jobs: &[Job], results: Arc<Vec<TestResult>>, conclusion: Conclusion) -> usize {
        let (total, failed) =
            (results.len(), results.iter().filter(|result| result.outcome.verdict.is_failure()).count());
        let (not_run, wall, backups) = (jobs.len() - total, self.started.elapsed(), self.backups.folder());
        self.events.emit(Event::Finished(Summary {
            conclusion,
            results,
            total,
            failed,
            not_run,
            wall,
            backups,
        }));
        failed
    }
}

/// Events hold on to their problem.
fn shared(problems: Vec<Problem>) -> Vec<Arc<Problem>> {
    problems.into_iter().map(Arc::new).collect()
}

fn lack_of_solver(problem: &Problem) -> String {
    if let Some(objection) = problem.evidence.as_ref().and_then(Evidence::objection) {
        return format!("{}: {objection}; name its `solution`", printable(&problem.dir));
    }
    format!(
        "{} has no solver; give it a --solution or a --type, or those keys in the config",
        printable(&problem.dir)
    )
}
