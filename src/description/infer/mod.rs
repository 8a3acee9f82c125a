//! Infers a description from tests.
//!
//! `search.rs` finds the format on some of the tests. All tests then give the facts for the bounds, and refute guesses.
//! The validator has the last word on which tests fit.

mod facts;
mod guesses;
mod lines;
mod outline;
mod search;

use std::collections::BTreeMap;
use std::io;

use self::facts::Facts;
use self::guesses::{Evidence, Guess};
use self::lines::{Lines, Piece, Reading, Visit};
use self::outline::{Outline, placeholder};
use self::search::{counts_in, format_of, most_misfits};
use super::{Description, Fault};
use crate::base::{Message, ToMessage};
use crate::text::Readable;

/// The tests on which the format is sought are in memory together.
const MOST_SAMPLES: usize = 48;
const MOST_SAMPLE_BYTES: u64 = 32 << 20;
const MOST_GUESSES: usize = 100;

pub struct SizedInput<'a> {
    pub text: &'a dyn Readable,
    pub size: u64,
}

pub struct Inferred {
    pub format: String,
    pub constraints: Vec<String>,
    /// The names of the lines that are described as text, although they look like numbers.
    pub mixed_lines: Vec<String>,
    /// The places of the inputs that do not fit, each with its fault.
    pub misfits: Vec<(usize, Message)>,
}

/// `None` if no description fits enough of the inputs.
pub fn infer(inputs: &[SizedInput]) -> io::Result<Option<Inferred>> {
    if inputs.is_empty() {
        return Ok(None);
    }
    let mut by_size: Vec<_> = (0..inputs.len()).collect();
    by_size.sort_by_key(|&index| inputs[index].size);
    let mut samples = BTreeMap::new();
    let mut bytes = 0;
    for &index in by_size.iter().step_by(inputs.len().div_ceil(MOST_SAMPLES).max(1)) {
        bytes += inputs[index].size;
        if bytes <= MOST_SAMPLE_BYTES || samples.len() < 4 {
            samples.insert(index, Lines::read(inputs[index].text)?);
        }
    }
    let Some(mut pieces) = format_of(&Vec::from_iter(samples.values())) else { return Ok(None) };
    let mut tests = facts_by_test(inputs, &by_size, &pieces)?;
    // In the samples, two counts may always have been equal.
    let unseen = by_size.iter().filter(|index| !tests.contains_key(index) && !samples.contains_key(index));
    let unseen: Vec<_> = unseen.copied().take(3).collect();
    for &index in &unseen {
        samples.insert(index, Lines::read(inputs[index].text)?);
    }
    if !unseen.is_empty()
        && let Some(other) = format_of(&Vec::from_iter(samples.values())).filter(|other| *other != pieces)
    {
        pieces = other;
        tests = facts_by_test(inputs, &by_size, &pieces)?;
    }
    drop(samples);

    let outline = &Outline::of(&pieces);
    leave_out_garbled(&mut tests, outline.slots.len());
    by_size.retain(|index| tests.contains_key(index));
    let mut facts = vec![Facts::default(); outline.slots.len()];
    for test in tests.values() {
        for (all, own) in facts.iter_mut().zip(test) {
            all.add(own);
        }
    }
    let evidence =
        Evidence { outline, counts: counts_in(&pieces), tests: tests.into_values().collect(), facts };
    let held = unrefuted(&evidence, by_size.iter().map(|&index| inputs[index].text))?;
    let names = evidence.names(&held);
    let named = |text: &str| {
        names
            .iter()
            .enumerate()
            .fold(text.to_owned(), |text, (variable, name)| text.replace(&placeholder(variable), name))
    };
    let format = named(&outline.format);
    let constraints: Vec<_> =
        evidence.constraints(&held).iter().map(|constraint| named(constraint)).collect();
    let Ok(description) = Description::parse(&format, &constraints) else { return Ok(None) };
    let is_mixed = |&variable: &usize| evidence.facts[variable].is_row_of_numbers();
    let mixed_lines = (0..names.len()).filter(is_mixed).map(|variable| names[variable].clone()).collect();
    let declarations: Vec<_> = evidence.declarations().iter().map(|declaration| named(declaration)).collect();
    let Ok(form) = Description::parse(&format, &declarations) else { return Ok(None) };
    let mut misfits = Vec::new();
    for (index, input) in inputs.iter().enumerate() {
        match description.validate(input.text.reader()?) {
            Ok(()) => {}
            Err(Fault::Io(error)) => return Err(error),
            Err(fault) => {
                // The bounds come from the other tests, so a broken form is the fault to tell first.
                let fault = form.validate(input.text.reader()?).err().unwrap_or(fault);
                misfits.push((index, fault.to_message()));
            }
        }
    }
    Ok((misfits.len() <= most_misfits(inputs.len())).then_some(Inferred {
        format,
        constraints,
        mixed_lines,
        misfits,
    }))
}

/// By the place of each input that fits the format.
fn facts_by_test(
    inputs: &[SizedInput],
    order: &[usize],
    pieces: &[Piece],
) -> io::Result<BTreeMap<usize, Vec<Facts>>> {
    let mut tests = BTreeMap::new();
    for &index in order {
        let lines = Lines::read(inputs[index].text)?;
        let mut facts = vec![Facts::default(); pieces.iter().map(Piece::variables).sum()];
        let mut note = |variable: usize, word: &[u8]| facts[variable].note(word);
        let mut visit: Visit = Some(&mut note);
        let mut reading = Reading::of(&lines);
        if pieces.iter().all(|piece| reading.take(piece, &mut visit, &mut 0).is_ok()) && reading.is_done() {
            tests.insert(index, facts);
        }
    }
    Ok(tests)
}

/// A stray word in one test does not make strings of a variable that is a number in all the others.
fn leave_out_garbled(tests: &mut BTreeMap<usize, Vec<Facts>>, variables: usize) {
    for variable in 0..variables {
        let is_garbled = |facts: &Vec<Facts>| facts[variable].other_strings > 0;
        let garbled = tests.values().filter(|facts| is_garbled(facts)).count();
        if garbled <= most_misfits(tests.len()).min(1 + tests.len() / 10) {
            tests.retain(|_, facts| !is_garbled(facts));
        }
    }
}

/// The smallest inputs come first, and refute most guesses cheaply.
fn unrefuted<'a>(
    evidence: &Evidence,
    inputs: impl Iterator<Item = &'a dyn Readable>,
) -> io::Result<Vec<Guess>> {
    let mut guesses = evidence.guesses();
    guesses.truncate(MOST_GUESSES);
    let Ok(plain) = Description::parse(&evidence.outline.format, &evidence.declarations()) else {
        return Ok(Vec::new());
    };
    guesses.retain(|guess| plain.with(&[guess.text()]).is_ok());
    let mut exceptions = Vec::new();
    for input in inputs {
        let mut texts: Vec<_> = guesses.iter().map(|guess| guess.text()).collect();
        while !texts.is_empty() {
            let Ok(description) = plain.with(&texts) else { return Ok(Vec::new()) };
            let broken = match description.validate(input.reader()?) {
                Err(Fault::Io(error)) => return Err(error),
                Err(Fault::Invalid { constraint: Some(id), .. }) if id >= plain.constraints.len() => id,
                _ => break,
            };
            let broken = &description.constraints[broken].text;
            texts.retain(|text| text != broken);
            exceptions.push(broken.clone());
        }
        guesses.retain(|guess| {
            let text = guess.text();
            exceptions.iter().filter(|&broken| *broken == text).count()
                <= guess.most_exceptions(evidence.tests.len())
        });
    }
    // Of two lengths, one with no exception wins.
    guesses.sort_by_key(|guess| matches!(guess, Guess::Length(..)) && exceptions.contains(&guess.text()));
    Ok(guesses)
}
