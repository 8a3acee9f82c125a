//! Does this input fit the problem's description, and the constraints of its subtasks and its group?

use super::roles::Input;
use crate::base::{ToMessage, say};
use crate::description::{Description, Fault};
use crate::model::{Failure, Problem, Share, Test, Verdict};

/// All that one input is held to.
#[derive(Hash)]
pub struct Descriptions<'a> {
    problem: &'a Description,
    /// Each has the problem's constraints too. The name is that of a subtask; the test's group has none.
    stricter: Vec<(Option<&'a str>, &'a Description)>,
}

impl<'a> Descriptions<'a> {
    pub fn of(problem: &'a Problem, test: Option<&Test>, shares: &[Share]) -> Option<Self> {
        let mut stricter = Vec::new();
        for subtask in shares.iter().map(|share| &problem.subtasks[share.subtask]) {
            if let Some(description) = subtask.description.as_deref() {
                stricter.push((Some(&subtask.name[..]), description));
            }
        }
        let group = test.and_then(|test| problem.plan.get(test.membership.group?));
        if let Some(description) = group.and_then(|group| group.description.as_deref()) {
            stricter.push((None, description));
        }
        Some(Self { problem: problem.description.as_deref()?, stricter })
    }

    pub fn require_fit(&self, input: Input) -> Result<(), Failure> {
        let fault_by = |description: &Description| match description.validate(input.text.reader()?) {
            Ok(()) => Ok(None),
            Err(Fault::Io(error)) => Err(error),
            Err(fault) => Ok(Some(fault.to_message())),
        };
        let mut stricter_fault = None;
        for &(subtask, description) in &self.stricter {
            let Some(fault) = fault_by(description)? else { continue };
            stricter_fault = Some(match subtask {
                Some(subtask) => {
                    say!("the input does not fit the subtask {subtask}: {fault}", subtask, fault)
                }
                None => say!("the input does not fit its [[problem.tests]]: {fault}", fault),
            });
            break;
        }
        if stricter_fault.is_none() && !self.stricter.is_empty() {
            return Ok(());
        }
        // A subtask is not to blame for what the problem itself forbids.
        match fault_by(self.problem)?.or(stricter_fault) {
            Some(fault) => Err(Failure::new(Verdict::InvalidInput, fault)),
            None => Ok(()),
        }
    }
}
