//! An outcome together with the job that it is about.

use std::sync::Arc;

use super::{Contestant, Job, Outcome, Points, Problem, Submission, Subtask, Test};

#[derive(Clone)]
pub struct TestResult {
    pub problem: Arc<Problem>,
    pub job: Job,
    pub outcome: Outcome,
}

impl TestResult {
    pub fn test(&self) -> &Test {
        &self.problem.tests[self.job.test]
    }

    pub fn submission(&self) -> Option<&Submission> {
        self.job.entrant.submission().map(|index| &self.problem.submissions[index])
    }

    pub fn contestant(&self) -> Option<&Arc<Contestant>> {
        self.submission()?.author.as_ref().map(|author| &author.contestant)
    }

    /// A contestant's test that the jury has failed on counts neither for them nor against them.
    pub fn is_ungraded(&self) -> bool {
        self.outcome.verdict.is_jury_fault() && self.contestant().is_some()
    }

    /// What a submission earned on this test alone. A subtask's rules may give it less.
    pub fn points(&self) -> Option<Points> {
        self.outcome.score.map(|score| score * self.test().points)
    }

    pub fn subtasks(&self) -> impl Iterator<Item = &Subtask> {
        self.test().membership.subtasks().map(|index| &self.problem.subtasks[index])
    }
}

/// The results of each problem.
pub fn by_problem(results: &[TestResult]) -> impl Iterator<Item = (&Problem, &[TestResult])> {
    results
        .chunk_by(|a, b| a.job.problem == b.job.problem)
        .map(|of_problem| (&*of_problem[0].problem, of_problem))
}
