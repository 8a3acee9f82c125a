//! Gives the checker broken answers, as contestants will.

use std::collections::{BTreeMap, HashSet};
use std::io::Read;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use crate::base::names::natural_order;
use crate::base::wording::{counted, listed, printable};
use crate::eval::roles::Roles;
use crate::model::{Failure, Problem, Test};
use crate::text::{self, Readable};

/// A longer answer is left alone.
const LONGEST: u64 = 4 << 20;

/// For each kind of damage, the inputs on which the checker took it.
#[derive(Default)]
pub struct Attacks(Mutex<BTreeMap<&'static str, Vec<PathBuf>>>);

impl Attacks {
    /// Fails if the checker does.
    pub fn examine(&self, roles: &Roles, problem: &Problem, test: &Test) -> Result<(), Failure> {
        let Some(checker) = roles.checker.program() else { return Ok(()) };
        let (stored, mut answer) = (problem.stored_answer(test)?, Vec::new());
        text::copy_as_plain_text(stored.reader()?.take(LONGEST + 1), &mut answer)?;
        for (damage, output) in damaged(&answer)
            .into_iter()
            .filter(|_| stored.path.metadata().is_ok_and(|file| file.len() <= LONGEST))
        {
            match roles.checker.rejection(test.into(), &&output[..], stored) {
                Ok(Some(_)) => {}
                Ok(None) => self
                    .0
                    .lock()
                    .unwrap_or_else(PoisonError::into_inner)
                    .entry(damage)
                    .or_default()
                    .push(test.input.clone()),
                Err(failure) => {
                    return Err(failure
                        .blaming(&format!("given {damage},"))
                        .caused_by((checker.file(), damage)));
                }
            }
        }
        Ok(())
    }

    pub fn warnings(&self, problem: &Problem) -> Vec<String> {
        let warning = |(damage, mut inputs): (&str, Vec<PathBuf>)| {
            inputs.sort_by(|a, b| natural_order(a, b));
            let (name, tests) = (printable(&problem.name), counted(inputs.len(), "test"));
            format!(
                "{name}: the checker accepts {damage} on {tests}: {}",
                listed(inputs.iter().map(printable))
            )
        };
        std::mem::take(&mut *self.0.lock().unwrap_or_else(PoisonError::into_inner))
            .into_iter()
            .map(warning)
            .collect()
    }
}

/// Each with the words for it. None has the same words as `answer`.
fn damaged(answer: &[u8]) -> Vec<(&'static str, Vec<u8>)> {
    let whole = answer.trim_ascii();
    let before_last = &whole[..whole.iter().rposition(u8::is_ascii_whitespace).map_or(0, |blank| blank + 1)];
    let after_first = &whole[whole.iter().position(u8::is_ascii_whitespace).unwrap_or(whole.len())..];
    let all: [(&str, &[&[u8]]); 9] = [
        ("an empty answer", &[]),
        ("an answer cut in half", &[&whole[..whole.len() / 2]]),
        ("an answer cut before its last word", &[before_last]),
        ("an answer padded with one more number", &[whole, b"\n7"]),
        ("an answer garbled with letters at its start", &[b"x?z", after_first]),
        ("an answer garbled with letters at its end", &[before_last, b"x?z"]),
        ("an answer garbled with a huge number at its start", &[b"2000000011", after_first]),
        ("an answer garbled with a negative number at its end", &[before_last, b"-2000000011"]),
        ("an answer garbled with `nan` at its end", &[before_last, b"nan"]),
    ];
    let mut seen = HashSet::from([whole.to_vec()]);
    let texts = all.into_iter().map(|(damage, parts)| (damage, parts.concat()));
    texts.filter(|(_, text)| seen.insert(text.trim_ascii().to_vec())).collect()
}
