//! Kattis: the output on standard input, the verdict in the exit code, and the rest in a folder of files.

use std::io;
use std::path::MAIN_SEPARATOR;

use super::{Call, RawScore, Ruling, excerpt_of, fraction, joined, points, unexpected_exit};
use crate::model::Failure;
use crate::program::Scratch;

const RIGHT: i32 = 42;
const WRONG: i32 = 43;

/// An interactor is run in the same way as a checker.
pub fn run(call: &Call, work: &mut Scratch) -> Result<Ruling, Failure> {
    let feedback = work.folder().join("feedback");
    std::fs::create_dir(&feedback)?;
    let execution = call.run(work, &["input", "answer", &format!("feedback{MAIN_SEPARATOR}")])?.execution;
    let read = |name| -> io::Result<Option<String>> {
        let file = feedback.join(name);
        let text = if file.is_file() { excerpt_of(&file)?.head() } else { String::new() };
        // Some checkers open every file at the start, whether they write to it or not.
        Ok(if text.trim().is_empty() { None } else { Some(text) })
    };
    let message = read("judgemessage.txt")?.or(read("teammessage.txt")?).unwrap_or_default();
    let comment = joined(&[&message, &execution.last_errors()]);
    let score = match (execution.code()?, read("score_multiplier.txt")?, read("score.txt")?) {
        (RIGHT, Some(multiplier), _) => fraction(&multiplier, &call.name)?,
        (RIGHT, None, Some(score)) => points(&score, &call.name)?,
        (RIGHT, None, None) => RawScore::RIGHT,
        (WRONG, ..) => RawScore::WRONG,
        (code, ..) => return Err(unexpected_exit(code, &comment, &call.name)),
    };
    Ok(Ruling { score, comment })
}
