//! How two answers that differ are still alike.

use std::io;

use serde::{Deserialize, Serialize};

use super::{Comparer, Readable, Words};
use crate::base::hash_of;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Likeness {
    /// The stored answer is the first line of the output.
    FirstLineStored,
    /// The output is the first line of the stored answer.
    FirstLinePrinted,
    LineBreaks,
    LetterCase,
    Rounding,
    Order,
}

/// The words of a text, as hashes.
#[derive(Default)]
struct Summary {
    first_line: Option<u128>,
    has_more_lines: bool,
    /// The same for any order of the words.
    sum: u128,
}

impl Likeness {
    pub fn of(stored: &dyn Readable, output: &dyn Readable) -> io::Result<Option<Self>> {
        let looser = [
            (Comparer::Words { ignore_case: false }, Self::LineBreaks),
            (Comparer::Words { ignore_case: true }, Self::LetterCase),
        ];
        for (comparer, likeness) in looser {
            if comparer.difference(stored, output)?.is_none() {
                return Ok(Some(likeness));
            }
        }
        // Large whole numbers would pass as near enough.
        if super::has_real_number(output)? && Comparer::Float(1e-4).difference(stored, output)?.is_none() {
            return Ok(Some(Self::Rounding));
        }
        let stored = Summary::of(stored)?;
        let output = Summary::of(output)?;
        if stored.first_line == output.first_line && stored.has_more_lines != output.has_more_lines {
            return Ok(Some(if output.has_more_lines {
                Self::FirstLineStored
            } else {
                Self::FirstLinePrinted
            }));
        }
        Ok((stored.sum == output.sum).then_some(Self::Order))
    }
}

impl Summary {
    fn of(text: &dyn Readable) -> io::Result<Self> {
        let mut words = Words::new(text.reader()?)?;
        words.pass_over_blank_lines();
        let mut summary = Self::default();
        while !words.is_done() {
            let word = hash_of(&words.text);
            summary.sum = summary.sum.wrapping_add(word);
            if words.line == 1 {
                summary.first_line = Some(hash_of((summary.first_line, word)));
            } else {
                summary.has_more_lines = true;
            }
            words.advance()?;
        }
        Ok(summary)
    }
}
