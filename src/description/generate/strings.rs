//! The letters of strings, whose lengths are chosen already.

use std::collections::{BTreeMap, HashSet};

use super::fill::Stuck;
use super::network::{Bundle, Content};
use super::patterns::{Place, Style};
use super::range::Range;
use crate::builtin::Random;

/// Spells the strings that a column has in one block.
#[derive(Default)]
pub struct Spelling {
    /// The first row of the block.
    pub start: usize,
    distinct: Option<Taken>,
}

#[derive(Default)]
struct Taken {
    cells: usize,
    strings: HashSet<Vec<u8>>,
    by_length: BTreeMap<usize, Progress>,
}

#[derive(Default)]
struct Progress {
    taken: u128,
    /// All strings before this one in alphabetical order are taken.
    next: u128,
}

impl Spelling {
    pub fn of(bundle: &Bundle, start: usize) -> Self {
        Self {
            start,
            distinct: (!bundle.keys.is_empty()).then(|| Taken { cells: bundle.cells, ..Taken::default() }),
        }
    }

    /// A part of `lengths` in which every length has a string left.
    pub fn lengths_left(&self, characters: &[u8], mut lengths: Range) -> Range {
        let Some(taken) = &self.distinct else { return lengths };
        let is_full = |length: i128| {
            taken
                .by_length
                .get(&(length as usize))
                .is_some_and(|progress| progress.taken >= strings_of(characters, length as usize))
        };
        while !lengths.is_empty() && is_full(lengths.high) {
            lengths.high -= 1;
        }
        // Only short lengths fill up, unless there is one letter.
        let longest_full = taken
            .by_length
            .range(..=lengths.high.max(0) as usize)
            .rev()
            .take(64)
            .find(|(length, _)| is_full(**length as i128));
        lengths.and(Range::at_least(longest_full.map_or(0, |(&length, _)| length as i128 + 1)))
    }

    pub fn spell(
        &mut self,
        characters: &[u8],
        length: usize,
        style: &Style,
        line: usize,
        random: &mut Random,
    ) -> Result<Vec<u8>, Stuck> {
        let ranks = Range::new(0, characters.len() as i128 - 1).and(Range::at_most(style.reach));
        let letter =
            |index| characters[style.rank(ranks, 0, Place { index, count: length, line }, random) as usize];
        let mut string: Vec<_> = (0..length).map(letter).collect();
        // Digits alone are most likely a number.
        if characters == b"0123456789" && length > 1 && string[0] == b'0' {
            string[0] = b'1';
        }
        trim(&mut string, characters);
        let Some(taken) = &mut self.distinct else { return Ok(string) };
        let progress = taken.by_length.entry(length).or_default();
        if taken.strings.contains(&string) {
            string.fill_with(|| random.pick(characters));
            trim(&mut string, characters);
        }
        while taken.strings.contains(&string) {
            if progress.next >= strings_of(characters, length) {
                return Err(Stuck::Crowded { cells: taken.cells, room: taken.strings.len() });
            }
            let mut number = progress.next;
            progress.next += 1;
            for letter in string.iter_mut().rev() {
                *letter = characters[(number % characters.len() as u128) as usize];
                number /= characters.len() as u128;
            }
            trim(&mut string, characters);
        }
        progress.taken += 1;
        taken.strings.insert(string.clone());
        Ok(string)
    }
}

/// All the strings of these lengths in their order, if they are few and have no blanks.
pub fn all(characters: &[u8], lengths: Range) -> Option<Vec<Vec<u8>>> {
    const MOST: u128 = 20_000;
    if characters.contains(&b' ')
        || !(1..=16).contains(&lengths.high)
        || strings_of(characters, lengths.high as usize) > MOST
    {
        return None;
    }
    let mut all = Vec::new();
    let mut longest = vec![Vec::new()];
    for _ in 0..lengths.high {
        longest = longest
            .iter()
            .flat_map(|start| characters.iter().map(move |&letter| [&start[..], &[letter]].concat()))
            .collect();
        all.extend(longest.iter().cloned());
    }
    all.sort_unstable();
    Some(all)
}

/// The least total length of so many distinct strings. There must be several characters.
pub fn fewest_letters(characters: &[u8], mut length: i128, mut count: i128) -> i128 {
    let mut letters = 0i128;
    while count > 0 {
        let taken = strings_of(characters, length.min(128) as usize).min(count as u128) as i128;
        letters = letters.saturating_add(taken.saturating_mul(length));
        count -= taken;
        length = length.saturating_add(1);
    }
    letters
}

/// A length up to which there are so many distinct strings.
pub fn length_for(characters: &[u8], count: usize) -> usize {
    (0..64).find(|&length| strings_of(characters, length) >= count as u128).unwrap_or(count)
}

fn strings_of(characters: &[u8], length: usize) -> u128 {
    (characters.len() as u128).saturating_pow(length.min(128) as u32)
}

/// A blank at an end would not be a part of the string.
fn trim(string: &mut [u8], characters: &[u8]) {
    for end in [0, string.len().saturating_sub(1)] {
        if string.get(end) == Some(&b' ') {
            string[end] = characters[1];
        }
    }
}

/// Gives the strings of a block their other properties.
pub fn arrange(bundle: &Bundle, content: &Content, strings: &mut [Vec<u8>]) {
    if bundle.is_equal
        && let Some((first, others)) = strings.split_first_mut()
    {
        others.fill(first.clone());
    }
    if !bundle.sorted.is_empty() {
        strings.sort_unstable();
    }
    if !bundle.symmetric.is_empty() && strings.iter().all(|string| string.len() == strings.len()) {
        // The diagonal is as that of a matrix of numbers.
        let has_zeros = !bundle.is_equal
            && bundle.sorted.is_empty()
            && matches!(content, Content::Characters(all) if all.contains(&b'0'));
        for line in 0..strings.len() {
            let (above, rest) = strings.split_at_mut(line);
            if has_zeros {
                rest[0][line] = b'0';
            }
            for (letter, other) in rest[0].iter_mut().zip(above) {
                *letter = other[line];
            }
        }
    }
}
