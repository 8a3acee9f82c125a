//! What the pipelines of one command share.

use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard};

use anyhow::Result;

use super::roles::require_one_problem;
use crate::base::sync::lock;
use crate::base::{Message, ToMessage};
use crate::model::{EventSink, Problem};
use crate::program::{Programs, Sandbox, consent};
use crate::store::user_cache;

pub struct Session<'a> {
    /// The tool's own folder beside the tests.
    pub(super) state: PathBuf,
    pub(super) use_cache: bool,
    pub sandbox: Sandbox,
    programs: Mutex<Programs>,
    pub(super) events: &'a dyn EventSink,
}

impl<'a> Session<'a> {
    pub fn new(state: PathBuf, use_cache: bool, sandbox: Sandbox, events: &'a dyn EventSink) -> Self {
        user_cache::work_for(&state);
        Self {
            state,
            use_cache,
            sandbox,
            programs: Programs::new(use_cache).with_sandbox(sandbox).into(),
            events,
        }
    }

    /// From now on, the setter's submissions are treated as strictly as a contestant's.
    pub fn score_submissions(&self) {
        self.programs().scores = true;
    }

    /// Call this before anything is built, if the command will run code that the user did not choose.
    pub fn require_consent(&self) -> Result<()> {
        if self.sandbox == Sandbox::Strangers { consent::require(self.events) } else { Ok(()) }
    }

    pub(super) fn programs(&self) -> MutexGuard<'_, Programs> {
        lock(&self.programs)
    }

    /// Why the inputs may not all be for the problem's solution.
    pub fn doubt_of_inputs(&self, problem: &Problem) -> Option<Message> {
        let program = self.programs().load_solution(problem.solution.as_ref()?, problem).ok()?;
        Some(require_one_problem(&program, problem).err()?.to_message())
    }
}
