//! Finds the number that counts each test, and the number that it would have if there were no gaps.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::inputs::runs;
use super::numbering::{OF_TESTS, is_part_of_name, number};
use crate::base::names::{folded, with_slashes};
use crate::model::Problem;

/// A number after one of these counts groups of tests.
const OF_GROUPS: [&str; 6] = ["sub", "subtask", "st", "group", "batch", "nhom"];

/// A test that gets a lower number.
pub struct NewNumber {
    /// An index into the problem's tests.
    pub test: usize,
    old: usize,
    slots: Vec<Slot>,
}

/// A number in the input's path that counts the tests. `Test03/SUM3.INP` has two.
struct Slot {
    /// How many other numbers come before it and after it in the path.
    before: usize,
    after: usize,
    new: String,
}

struct Member {
    test: usize,
    /// Runs of digits and of other characters, in turn.
    pieces: Vec<String>,
}

/// Tests whose paths are alike up to the piece that counts them.
struct Series<'a> {
    by_number: BTreeMap<usize, Vec<&'a Member>>,
    counter: usize,
}

/// The lowest numbers come first, so each test finds its place free.
pub fn new_numbers(problem: &Problem) -> Vec<NewNumber> {
    let mut members = Vec::new();
    for (test, found) in problem.tests.iter().enumerate() {
        members.push(Member { test, pieces: pieces_of(&found.relative) });
    }
    let mut all = Vec::new();
    find_series(members.iter().collect(), 0, &folded(&problem.name), &mut all);

    // Series that share no number are one sequence, as `sub1/1.in`, `sub1/2.in` and `sub2/3.in` are.
    let mut sequences = Vec::<(BTreeSet<usize>, Vec<Series>)>::new();
    for series in all {
        let own: BTreeSet<_> = series.by_number.keys().copied().collect();
        match sequences.iter_mut().rfind(|(numbers, _)| numbers.is_disjoint(&own)) {
            Some((numbers, parts)) => {
                numbers.extend(own);
                parts.push(series);
            }
            None => sequences.push((own, vec![series])),
        }
    }
    let mut changes = Vec::new();
    for (numbers, parts) in sequences {
        let first = usize::from(!numbers.contains(&0));
        let new: BTreeMap<_, _> = numbers.into_iter().zip(first..).collect();
        for series in parts {
            series.renumber(&new, &mut changes);
        }
    }
    changes.sort_by_key(|change| change.old);
    changes
}

/// The paths of `members` are alike before the piece `at`.
fn find_series<'a>(members: Vec<&'a Member>, at: usize, name: &str, found: &mut Vec<Series<'a>>) {
    let mut by_text = BTreeMap::<_, Vec<_>>::new();
    let mut by_number = BTreeMap::<_, Vec<_>>::new();
    for member in members {
        let Some(piece) = member.pieces.get(at) else { continue };
        match number(piece) {
            Some(value) => by_number.entry(value).or_default().push(member),
            None => by_text.entry(folded(piece)).or_default().push(member),
        }
    }
    let series = Series { by_number, counter: at };
    let counts_tests = series.counts_tests(name);
    if counts_tests && series.by_number.values().all(|alike| alike.len() == 1) {
        found.push(series);
    } else {
        let known = found.len();
        for alike in series.by_number.values() {
            find_series(alike.clone(), at + 1, name, found);
        }
        // `3a.in` and `3b.in` share a number. A folder of several tests is no test.
        let is_in_file_name = series.members().all(|member| !member.pieces[at..].concat().contains('/'));
        if counts_tests && found.len() == known && is_in_file_name {
            found.push(series);
        }
    }
    for alike in by_text.into_values() {
        find_series(alike, at + 1, name, found);
    }
}

impl Series<'_> {
    fn members(&self) -> impl Iterator<Item = &Member> {
        self.by_number.values().flatten().copied()
    }

    /// The numbers of `n1000.in`, `sub2/a.in` and `BAI1.INP` do not.
    fn counts_tests(&self, name: &str) -> bool {
        let Some((&highest, models)) = self.by_number.last_key_value() else { return false };
        let pieces = &models[0].pieces;
        let before = pieces[..self.counter].last().map_or(String::new(), folded);
        let start = before.rsplit('/').next().unwrap_or_default();
        let words: Vec<_> = words_of(start).filter(|word| !words_of(name).any(|own| own == *word)).collect();
        let is_of_tests = words.iter().all(|word| OF_TESTS.split(' ').any(|known| known == *word));
        if words.last().is_some_and(|word| OF_GROUPS.contains(word)) {
            return false;
        }
        if self.by_number.len() == 1 {
            return is_of_tests && highest < 100 && !is_part_of_name(pieces, self.counter, name);
        }
        is_of_tests || highest <= 10 * self.by_number.len()
    }

    fn renumber(&self, new: &BTreeMap<usize, usize>, changes: &mut Vec<NewNumber>) {
        let repeats_counter = |at: &usize| {
            let value = |member: &Member, at: usize| number(member.pieces.get(at)?);
            self.members().all(|member| value(member, *at) == value(member, self.counter))
        };
        let length = self.members().map(|member| member.pieces.len()).min().unwrap_or(0);
        let mut widths = Vec::new();
        for at in (self.counter..length).filter(repeats_counter) {
            widths.push((at, self.members().map(|member| member.pieces[at].len()).min().unwrap_or(0)));
        }
        let count = |pieces: &[String]| pieces.iter().filter(|piece| number(piece).is_some()).count();
        for (&old, members) in self.by_number.iter().filter(|(old, _)| new[old] != **old) {
            for Member { test, pieces } in members {
                let slot = |&(at, width): &(usize, usize)| Slot {
                    before: count(&pieces[..at]),
                    after: count(&pieces[at + 1..]),
                    new: format!("{:0width$}", new[&old]),
                };
                changes.push(NewNumber { test: *test, old, slots: widths.iter().map(slot).collect() });
            }
        }
    }
}

impl NewNumber {
    /// The new path of the input, or of a file that goes with it. Both paths are from the problem's folder.
    pub fn applied_to(&self, relative: &Path) -> PathBuf {
        let old = pieces_of(relative);
        let numbers: Vec<_> = (0..old.len()).filter(|&at| number(&old[at]).is_some()).collect();
        let mut new = old.clone();
        for slot in &self.slots {
            let places = [numbers.get(slot.before), numbers.iter().nth_back(slot.after)];
            if let Some(&at) = places.into_iter().flatten().find(|&&at| number(&old[at]) == Some(self.old)) {
                new[at] = slot.new.clone();
            }
        }
        Path::new(&new.concat()).iter().collect()
    }
}

fn pieces_of(relative: &Path) -> Vec<String> {
    runs(&with_slashes(relative)).map(str::to_owned).collect()
}

fn words_of(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphabetic()).filter(|word| !word.is_empty())
}
