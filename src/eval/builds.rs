//! The programs that must be built before each job can start.

use std::collections::HashMap;
use std::sync::Arc;

use super::Steps;
use super::pool::Batch;
use super::roles::Roles;
use crate::model::{Event, EventSink, Job};
use crate::program::Program;

pub struct Builds<'a> {
    /// In the order in which they are first needed.
    programs: Vec<&'a Program>,
    /// Their needs are indices into `programs`.
    pub batches: Vec<Batch>,
}

impl<'a> Builds<'a> {
    pub fn for_jobs(jobs: &[Job], roles: &'a [Roles], steps: &Steps) -> Self {
        let (mut programs, mut indices, mut batches) = (Vec::new(), HashMap::new(), Vec::<Batch>::new());
        for alike in jobs.chunk_by(|a, b| a.is_same_work(*b)) {
            let index = |program: &'a Arc<Program>| {
                *indices.entry(Arc::as_ptr(program)).or_insert_with(|| {
                    programs.push(&**program);
                    programs.len() - 1
                })
            };
            let needs = roles[alike[0].problem]
                .programs_to_build(steps, alike[0].entrant.submission())
                .map(index)
                .collect();
            let start = batches.last().map_or(0, |batch| batch.items.end);
            batches.push(Batch { items: start..start + alike.len(), needs });
        }
        Self { programs, batches }
    }

    /// Whoever runs the program learns if this failed.
    pub fn build(&self, index: usize, events: &dyn EventSink) {
        let program = self.programs[index];
        events.emit(Event::Building { file: program.file().to_owned(), is_over: false });
        let _ = program.build();
        events.emit(Event::Building { file: program.file().to_owned(), is_over: true });
    }
}
