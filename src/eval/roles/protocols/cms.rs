//! CMS and the Croatian contests: three files as arguments, and a score on standard output.

use super::{Call, Convention, Ruling, fraction, joined};
use crate::base::Message;
use crate::model::{Failure, Protocol};
use crate::os::Excerpt;
use crate::program::Execution;

pub struct Cms {
    /// The output comes before the answer, as in testlib.
    pub is_swapped: bool,
}

impl Convention for Cms {
    fn call(&self, call: &Call) -> Result<Ruling, Failure> {
        let arguments =
            if self.is_swapped { ["input", "output", "answer"] } else { ["input", "answer", "output"] };
        let (execution, printed) = call.run(&mut call.scratch_with_files()?, &arguments)?;
        ruling(&execution, &printed, &call.name)
    }

    fn switch(&self) -> Option<&'static str> {
        Some("CMS")
    }

    fn mirror(&self) -> Option<Protocol> {
        Some(if self.is_swapped { Protocol::Cms } else { Protocol::CmsSwapped })
    }
}

/// The score has the first line to itself, or else the last.
pub fn ruling(execution: &Execution, printed: &Excerpt, program: &Message) -> Result<Ruling, Failure> {
    execution.require_success()?;
    let head = printed.head();
    let tail = printed.tail();
    let (first, below) = head.trim().split_once('\n').unwrap_or((&head, ""));
    let (above, last) = tail.trim().rsplit_once('\n').unwrap_or(("", &tail));
    let (score, rest) = match (fraction(first, program), fraction(last, program)) {
        (Err(_), Ok(score)) => (score, above),
        (score, _) => (score?, below),
    };
    Ok(Ruling { score, comment: joined(&[&execution.last_errors(), rest]) })
}
