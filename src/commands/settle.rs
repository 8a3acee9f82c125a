//! All the tests, or no marks: the step that `judge`, `grade` and `pack` take before they start.

use std::sync::Arc;

use anyhow::Result;

use super::{Context, shared};
use crate::base::{Message, ToMessage, interrupt, say};
use crate::eval;
use crate::load::Loaded;
use crate::model::{Event, Problem, Selection};

impl Context<'_> {
    /// The problems whose tests are beyond doubt. The others are reported, and it is an error if that is all of them.
    ///
    /// `needs_consent` tells whether the command will run code of a problem that the user did not choose.
    pub(super) fn settled_problems(&self, needs_consent: fn(&Problem) -> bool) -> Result<Loaded> {
        let Loaded { problems, selection } = self.request.problems_for_marks(self.events)?;
        if problems.iter().any(needs_consent) {
            self.session.require_consent()?;
        }
        let mut problems = self.stop_unsettled(problems, &selection)?;
        let mut reasons = reasons(&problems);
        problems.retain(|problem| !problem.is_stopped());
        if problems.is_empty() {
            let last = reasons.pop().unwrap_or_else(|| say!("there are no tests"));
            for reason in reasons {
                self.events.emit(Event::Error(reason));
            }
            return Err(last.into());
        }
        self.report(reasons);
        Ok(Loaded { problems, selection })
    }

    /// As [`Self::settled_problems`], but a problem that is stopped stays, so that it keeps its column.
    pub(super) fn settle(&self, problems: Vec<Problem>, selection: &Selection) -> Result<Vec<Problem>> {
        let problems = self.stop_unsettled(problems, selection)?;
        self.report(reasons(&problems));
        Ok(problems)
    }

    /// Adds the doubts of the answers to those that the folders gave.
    fn stop_unsettled(&self, problems: Vec<Problem>, selection: &Selection) -> Result<Vec<Problem>> {
        let problems = shared(problems);
        let mut selection = selection.clone();
        if let Some(name) = &self.request.subtask {
            selection.add_needed(&problems, name);
        }
        let doubts = eval::doubts_of_answers(&problems, &selection, &self.session)?;
        interrupt::check()?;
        let mut problems: Vec<_> = problems.into_iter().map(Arc::unwrap_or_clone).collect();
        for (problem, doubt) in problems.iter_mut().zip(doubts) {
            problem.folder.doubts.extend(doubt.map(|doubt| doubt.to_message()));
        }
        Ok(problems)
    }

    fn report(&self, reasons: Vec<Message>) {
        for reason in reasons {
            self.events.emit(Event::Unreadable(reason));
        }
    }
}

fn reasons(problems: &[Problem]) -> Vec<Message> {
    let mut reasons = Vec::new();
    for problem in problems {
        for doubt in &problem.folder.doubts {
            reasons.push(say!("{name} is stopped: {doubt}", name = problem.name, doubt));
        }
    }
    reasons
}
