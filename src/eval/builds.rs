//! The programs that must be built before each job can start.

use std::collections::HashMap;
use std::sync::Arc;

use super::Steps;
use super::driver::Batch;
use super::roles::Roles;
use crate::model::{Event, EventSink, Job};
use crate::program::Program;

pub struct Builds<'a> {
    /// In the order in which they are first needed.
    programs: Vec<&'a Program>,
    /// The needs of a batch are indices into `programs`.
    pub batches: Vec<Batch>,
}

impl<'a> Builds<'a> {
    pub fn for_jobs(jobs: &[Job], roles: &'a [Roles], steps: &Steps) -> Self {
        let mut programs = Vec::new();
        let mut indices = HashMap::new();
        let mut batches = Vec::new();
        let mut start = 0;
        for alike in jobs.chunk_by(|a, b| a.is_same_work(*b)) {
            let mut needs = Vec::new();
            for program in roles[alike[0].problem].programs_to_build(steps, alike[0].entrant) {
                let index = indices.entry(Arc::as_ptr(program)).or_insert_with(|| {
                    programs.push(&**program);
                    programs.len() - 1
                });
                needs.push(*index);
            }
            batches.push(Batch { items: start..start + alike.len(), needs });
            start += alike.len();
        }
        Self { programs, batches }
    }

    pub fn build(&self, index: usize, events: &dyn EventSink) {
        build(self.programs[index], events);
    }
}

/// A build that fails is reported when the program is run.
pub fn build(program: &Program, events: &dyn EventSink) {
    events.emit(Event::Building { file: program.file().to_owned(), is_over: false });
    let _ = program.build();
    events.emit(Event::Building { file: program.file().to_owned(), is_over: true });
}
