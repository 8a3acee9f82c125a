//! Takes outcomes from any thread, and emits them in the order of their jobs.

use std::collections::HashSet;
use std::sync::{Arc, Mutex};

use crate::base::sync::{into_inner, lock};
use crate::model::{Event, EventSink, Job, Outcome, Problem, TestResult};

pub struct OrderedResults<'a> {
    problems: &'a [Arc<Problem>],
    jobs: &'a [Job],
    events: &'a dyn EventSink,
    gathered: Mutex<Gathered>,
}

struct Gathered {
    results: Vec<Option<TestResult>>,
    emitted: usize,
    /// The shared causes that have been given in full.
    told: HashSet<u64>,
}

impl<'a> OrderedResults<'a> {
    pub fn start(problems: &'a [Arc<Problem>], jobs: &'a [Job], events: &'a dyn EventSink) -> Self {
        events.emit(Event::Started { jobs: Some(jobs.len()) });
        let gathered = Gathered { results: vec![None; jobs.len()], emitted: 0, told: HashSet::new() };
        Self { problems, jobs, events, gathered: Mutex::new(gathered) }
    }

    pub fn record(&self, index: usize, outcome: Outcome) {
        self.events.emit(Event::Progress);
        let mut gathered = lock(&self.gathered);
        let Gathered { results, emitted, told } = &mut *gathered;
        let job = self.jobs[index];
        results[index] = Some(TestResult { problem: Arc::clone(&self.problems[job.problem]), job, outcome });
        while let Some(Some(result)) = results.get_mut(*emitted) {
            emit(result, told, self.events);
            *emitted += 1;
        }
    }

    /// The results of the jobs that ran to an end.
    pub fn finish(self) -> Arc<Vec<TestResult>> {
        let Gathered { results, emitted, mut told } = into_inner(self.gathered);
        #[expect(clippy::filter_map_identity, reason = "unlike `flatten`, this reuses the memory")]
        let mut results: Vec<_> = results.into_iter().filter_map(|result| result).collect();
        for result in &mut results[emitted..] {
            emit(result, &mut told, self.events);
        }
        let results = Arc::new(results);
        self.events.emit(Event::Ended(Arc::clone(&results)));
        results
    }
}

fn emit(result: &mut TestResult, told: &mut HashSet<u64>, events: &dyn EventSink) {
    if let Some(cause) = result.outcome.shared_cause {
        result.outcome.is_repeated = !told.insert(cause);
    }
    events.emit(Event::Test(result.clone()));
}
