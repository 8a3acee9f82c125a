//! Gives the checker broken answers, as contestants will.

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;
use std::sync::Mutex;

use crate::base::names::natural_order;
use crate::base::sync::lock;
use crate::base::wording::listed;
use crate::base::{Message, say};
use crate::eval::roles::checker::Checker;
use crate::model::{Advice, Failure, Problem, Test};
use crate::text::{self, Readable};

/// A longer answer is left alone.
const LONGEST: u64 = 4 << 20;

/// For each kind of broken answer, the inputs on which the checker accepted it.
#[derive(Default)]
pub struct BrokenAnswers(Mutex<BTreeMap<Message, Vec<PathBuf>>>);

impl BrokenAnswers {
    /// Fails if the checker does.
    pub fn examine(&self, checker: &Checker, problem: &Problem, test: &Test) -> Result<(), Failure> {
        let Some(program) = checker.program() else { return Ok(()) };
        let stored = problem.stored_answer(test)?;
        if stored.path.metadata()?.len() > LONGEST {
            return Ok(());
        }
        let mut answer = Vec::new();
        text::copy_as_plain_text(stored.reader()?, &mut answer)?;
        for (kind, output) in broken_copies(&answer) {
            match checker.rejection(test.into(), &&output[..], stored) {
                Ok(Some(_)) => {}
                Ok(None) => lock(&self.0).entry(kind).or_default().push(test.input.clone()),
                Err(failure) => {
                    return Err(failure.noting(kind.clone()).caused_by((program.file(), kind)));
                }
            }
        }
        Ok(())
    }

    pub fn advice(&self, problem: &Problem) -> Vec<Advice> {
        let mut advice = Vec::new();
        for (kind, inputs) in lock(&self.0).iter_mut() {
            inputs.sort_by(|a, b| natural_order(a, b));
            advice.push(Advice::from(say!(
                "{name}: the checker accepts a broken answer on {count} {count|test|tests}\n\
                 {kind}\n\
                 The {count|test is|tests are} {inputs}.",
                name = problem.name,
                kind,
                count = inputs.len(),
                inputs = listed(inputs.iter())
            )));
        }
        advice
    }
}

/// Each copy comes with a sentence that says how it is broken. No copy has the same words as `answer`.
fn broken_copies(answer: &[u8]) -> Vec<(Message, Vec<u8>)> {
    let whole = answer.trim_ascii();
    let before_last = &whole[..whole.iter().rposition(u8::is_ascii_whitespace).map_or(0, |blank| blank + 1)];
    let after_first = &whole[whole.iter().position(u8::is_ascii_whitespace).unwrap_or(whole.len())..];
    let all: [(Message, &[&[u8]]); 9] = [
        (say!("The checker was given an empty answer."), &[]),
        (say!("The checker was given an answer cut in half."), &[&whole[..whole.len() / 2]]),
        (say!("The checker was given an answer without its last word."), &[before_last]),
        (say!("The checker was given an answer with one more number at its end."), &[whole, b"\n7"]),
        (say!("The checker was given an answer with letters as its first word."), &[b"x?z", after_first]),
        (say!("The checker was given an answer with letters as its last word."), &[before_last, b"x?z"]),
        (
            say!("The checker was given an answer with a huge number as its first word."),
            &[b"2000000011", after_first],
        ),
        (
            say!("The checker was given an answer that ends in a negative number."),
            &[before_last, b"-2000000011"],
        ),
        (say!("The checker was given an answer with `nan` as its last word."), &[before_last, b"nan"]),
    ];
    let mut seen = HashSet::from([whole.to_vec()]);
    let texts = all.into_iter().map(|(kind, parts)| (kind, parts.concat()));
    texts.filter(|(_, text)| seen.insert(text.trim_ascii().to_vec())).collect()
}
