//! Tells from their content whether tests are of a built-in type.

use std::path::Path;

use super::tree::Tree;
use crate::builtin::ProblemType;
use crate::text::Readable;

/// The tests that are looked at, spread over the set.
const SAMPLE: usize = 24;

/// An archive may have bad inputs and wrong answers, so half of each is enough.
#[derive(Clone, Copy)]
pub struct Recognition {
    pub kind: ProblemType,
    /// If the answers are not the type's, this is another problem with the same kind of input.
    pub answers_agree: bool,
    /// No input looks like another type.
    pub is_unanimous: bool,
}

pub fn of(tree: &Tree, inputs: &[impl AsRef<Path>]) -> Option<Recognition> {
    let sample: Vec<_> = inputs.iter().step_by(inputs.len().div_ceil(SAMPLE)).map(AsRef::as_ref).collect();
    let looks = |input: &&Path| ProblemType::guess(tree.path(input).as_path().reader().ok()?);
    let looks: Vec<_> = sample.iter().map(looks).collect();
    let count = |kind: &ProblemType| looks.iter().filter(|look| **look == Some(*kind)).count();
    let kind = ProblemType::all().find(|kind| 2 * count(kind) >= sample.len())?;

    let mut readable = 0;
    let mut answered = 0;
    let mut right = 0;
    for input in &sample {
        let answer = tree.answer_of(input).map(|answer| tree.path(answer));
        let input = tree.path(input);
        let verify = |answer: &dyn Readable| kind.verify(input.as_path().reader()?, answer.reader()?);
        let verdict = answer.as_deref().map_or_else(|| verify(&&b""[..]), |answer| verify(&answer));
        readable += usize::from(verdict.is_ok());
        answered += usize::from(verdict.is_ok() && answer.is_some());
        right += usize::from(matches!(verdict, Ok(None)));
    }
    let is_unanimous = looks.iter().flatten().all(|look| *look == kind);
    let recognition = Recognition { kind, answers_agree: 2 * right >= answered, is_unanimous };
    if 2 * readable >= sample.len() { Some(recognition) } else { None }
}
