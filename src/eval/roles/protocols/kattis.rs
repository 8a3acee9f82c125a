//! Kattis: the output on standard input, the verdict in the exit code, and the rest in a folder of files.

use std::path::{MAIN_SEPARATOR, Path};

use super::{
    Call, Convention, Ruling, Score, excerpt_of, fraction, joined, points, provide, unexpected_exit,
};
use crate::model::Failure;
use crate::program::Execution;
use crate::text;

const RIGHT: i32 = 42;
const WRONG: i32 = 43;

pub struct Kattis;

impl Convention for Kattis {
    fn call(&self, call: &Call) -> Result<Ruling, Failure> {
        let mut work = call.scratch()?;
        provide(&mut work, &["input"], call.input.text)?;
        provide(&mut work, &["answer"], call.answer)?;
        work.set_stdin(|file| text::copy_as_plain_text(call.output.reader()?, file).map(drop))?;
        let feedback = work.folder().join("feedback");
        std::fs::create_dir(&feedback)?;
        let (execution, _) =
            call.run(&mut work, &["input", "answer", &format!("feedback{MAIN_SEPARATOR}")])?;
        ruling(&execution, &feedback)
    }
}

pub fn ruling(execution: &Execution, feedback: &Path) -> Result<Ruling, Failure> {
    let read = |name| {
        let file = feedback.join(name);
        let text = file.is_file().then(|| excerpt_of(&file)).transpose();
        // Some checkers open every file at the start, whether they write to it or not.
        text.map(|text| text.map(|text| text.head()).filter(|text| !text.trim().is_empty()))
    };
    let message = read("judgemessage.txt")?.or(read("teammessage.txt")?).unwrap_or_default();
    let comment = joined(&[&message, &execution.last_errors()]);
    let score = match (execution.code()?, read("score_multiplier.txt")?, read("score.txt")?) {
        (RIGHT, Some(multiplier), _) => fraction(&multiplier)?,
        (RIGHT, None, Some(score)) => points(&score)?,
        (RIGHT, None, None) => Score::Fraction(1.0),
        (WRONG, ..) => Score::Fraction(0.0),
        (code, ..) => return Err(unexpected_exit(code, &comment)),
    };
    Ok(Ruling { score, comment })
}
