//! Times a job, and keeps a panic in it from ending the other jobs.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Instant;

use crate::base::{Message, say};
use crate::model::{Failure, Outcome, Verdict};

pub fn timed(work: impl FnOnce() -> Outcome) -> Outcome {
    let start = Instant::now();
    let outcome = catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| explain(&*panic).into());
    // An outcome that was worked out earlier brings its own time.
    Outcome { wall: outcome.wall + start.elapsed(), ..outcome }
}

/// The panic is no verdict on a program.
fn explain(panic: &(dyn Any + Send)) -> Failure {
    let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
    let details = Message::verbatim(text.unwrap_or("?"));
    Failure::new(
        Verdict::IoError,
        say!(
            "inp2out has a bug ({details})\n\
             Please report the bug, and send this input with the report.",
            details
        ),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_fails_its_own_job() {
        let outcome = timed(|| panic!("broken solver"));
        assert_eq!(outcome.verdict, Verdict::IoError);
        assert_eq!(
            outcome.message().unwrap().to_string(),
            "inp2out has a bug (broken solver)\nPlease report the bug, and send this input with the report."
        );
    }
}
