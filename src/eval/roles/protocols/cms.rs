//! CMS and the Croatian contests: three files as arguments, and a score on standard output.

use super::{Ended, Ruling, fraction, joined};
use crate::base::Message;
use crate::model::Failure;

/// The score has the first line to itself, or else the last.
pub(super) fn ruling(Ended { execution, printed }: Ended, program: &Message) -> Result<Ruling, Failure> {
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
