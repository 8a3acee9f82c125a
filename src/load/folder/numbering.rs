//! Names new tests the way that a folder already does.
//!
//! Inputs whose paths differ only in their numbers make a series. `gen` carries on the series that it wrote itself, or
//! else the longest series whose number counts tests. The 1 of `BAI1.INP`, `sample1.in` or `n1.in` does not.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::inputs::runs;
use crate::base::names::{folded, with_slashes};
use crate::load::config::ProblemConfig;
use crate::model::{Layout, Proof};

/// These mark tests that were made by hand, in English and Vietnamese.
const BY_HAND: &str = "sample example ex demo dummy hand handmade manual custom extra edge corner special \
                       vd vidu vi ví mau mẫu tay";
/// Only these, and the problem's name, may stand around the number of a lone test.
pub const OF_TESTS: &str = "test t tc case testcase in inp input data secret";

pub struct ExistingInput<'a> {
    pub relative: &'a Path,
    /// `gen` wrote it, and it has not changed since.
    pub is_generated: bool,
}

struct Member<'a> {
    input: &'a ExistingInput<'a>,
    /// Runs of digits and of other characters, in turn.
    pieces: Vec<String>,
}

struct Series<'a> {
    /// The inputs that `gen` wrote come first. The very first is the model for new names.
    members: Vec<Member<'a>>,
    generated: usize,
    /// The piece that counts the tests.
    counter: usize,
    /// The counter, and the pieces that repeat it, as in `2/a2.inp`.
    slots: Vec<usize>,
}

/// The paths of `count` tests, given the inputs that exist, in natural order.
pub fn paths(
    config: &ProblemConfig,
    layout: &Layout,
    existing: &[ExistingInput],
    count: usize,
) -> Vec<PathBuf> {
    let mut by_shape = HashMap::<Vec<_>, (usize, Vec<_>)>::new();
    for (index, input) in existing.iter().enumerate() {
        let pieces: Vec<_> = runs(&with_slashes(input.relative)).map(str::to_owned).collect();
        let shape = pieces.iter().map(|piece| number(piece).is_none().then(|| folded(piece))).collect();
        by_shape.entry(shape).or_insert((index, Vec::new())).1.push(Member { input, pieces });
    }
    let all = by_shape
        .into_values()
        .filter_map(|(index, members)| Some((index, Series::of(members, config, layout)?)));
    let best = all.max_by_key(|(index, series)| (series.generated, series.members.len(), usize::MAX - index));
    if let Some((_, series)) = best {
        return series.paths(count);
    }
    let extension = config.keys.input_ext.as_ref().map(|extension| extension.0.as_ref());
    let extension =
        extension.or(existing.first().and_then(|input| input.relative.extension())).unwrap_or("INP".as_ref());
    let name = |number| {
        let folder = PathBuf::from(format!("Test{number:02}"));
        let usual = folder.join(format!("{}.{}", config.name, extension.display()));
        match existing.first().map(|input| input.relative) {
            _ if layout.inputs.is_path => layout.inputs.filled(&format!("{number:02}")),
            Some(model) if layout.proof == Proof::Folder => {
                model.with_file_name(&folder).with_extension(extension)
            }
            Some(model) if !layout.includes(&usual) => folder.join(model.file_name().unwrap_or_default()),
            _ => usual,
        }
    };
    (1..=count).map(name).collect()
}

impl<'a> Series<'a> {
    /// `None` if no number in these paths counts tests.
    fn of(mut members: Vec<Member<'a>>, config: &ProblemConfig, layout: &Layout) -> Option<Self> {
        members.sort_by_key(|member| !member.input.is_generated);
        let generated = members.iter().filter(|member| member.input.is_generated).count();
        let model = &members[0].pieces;
        let compared = if generated > 1 { &members[..generated] } else { &members };
        let name = folded(&config.name);

        // The number that counts the tests is the number that varies. A lone test has it in its folder, or last.
        let numbers = (0..model.len()).filter(|&at| number(&model[at]).is_some());
        let (varying, fixed): (Vec<_>, Vec<_>) =
            numbers.partition(|&at| compared.iter().any(|other| other.pieces[at] != model[at]));
        let mut free = fixed.into_iter().filter(|&at| !is_part_of_name(model, at, &name));
        let in_folder = free.clone().rfind(|&at| model[at..].iter().any(|piece| piece.contains('/')));
        let counter = varying.last().copied().or(in_folder).or(free.next_back())?;

        let mut values: Vec<_> =
            members.iter().filter_map(|member| number(&member.pieces[counter])).collect();
        values.sort_unstable();
        let words = words_around(model, counter, &name);
        let is_in = |list: &str, word: &String| {
            list.split(' ').any(|known| known == word || Some(known) == word.strip_suffix('s'))
        };
        let counts_tests = generated > 0
            || values.windows(2).any(|pair| pair[0] + 1 == pair[1])
            || layout.inputs.has_number() && counter + 1 == model.len()
            || values[0] < 100 && words.iter().all(|word| is_in(OF_TESTS, word));
        let repeats = |at: &usize| {
            compared.iter().all(|other| number(&other.pieces[*at]) == number(&other.pieces[counter]))
        };
        let slots = varying.iter().copied().filter(repeats).chain([counter]).collect();
        if !counts_tests || words.iter().any(|word| is_in(BY_HAND, word)) {
            return None;
        }
        Some(Self { members, generated, counter, slots })
    }

    fn paths(&self, count: usize) -> Vec<PathBuf> {
        let model = &self.members[0].pieces;
        let belongs = |member: &&Member| {
            let agrees = |at| self.slots.contains(&at) || number(&member.pieces[at]) == number(&model[at]);
            member.input.is_generated || (0..model.len()).all(agrees)
        };
        let numbered = self.members.iter().rev().filter(belongs);
        let taken: HashMap<_, _> = numbered
            .filter_map(|member| Some((number(&member.pieces[self.counter])?, member.input)))
            .collect();
        // A test 0 that the user added to a generated set does not shift it.
        let is_generated = |test| taken.get(&test).is_some_and(|input| input.is_generated);
        let first = usize::from(!taken.contains_key(&0) || !is_generated(0) && is_generated(count));
        let path = |test: usize| {
            let mut pieces = model.clone();
            for &at in &self.slots {
                pieces[at] = format!("{test:0width$}", width = model[at].len());
            }
            let new = || Path::new(&pieces.concat()).iter().collect();
            taken.get(&test).map_or_else(new, |input| input.relative.to_owned())
        };
        (first..first + count).map(path).collect()
    }
}

pub fn number(piece: &str) -> Option<usize> {
    if piece.len() < 9 { piece.parse().ok() } else { None }
}

/// The 1 of `BAI1.INP` is part of the name of the problem `bai1`.
pub fn is_part_of_name(pieces: &[String], at: usize, name: &str) -> bool {
    let start = folded(pieces[..at].concat()).len();
    let covers = |(found, _)| found <= start && start + pieces[at].len() <= found + name.len();
    folded(pieces.concat()).match_indices(name).any(covers)
}

/// The words up to the end of the name that holds piece `at`, but for its extension and the words of the problem's name.
fn words_around(pieces: &[String], at: usize, name: &str) -> Vec<String> {
    let words = |text: &str| -> Vec<String> {
        let words = text.split(|letter: char| !letter.is_alphabetic());
        words.filter(|word| !word.is_empty()).map(folded).collect()
    };
    let rest = pieces[at..].concat();
    let end = rest.find('/').or(rest.rfind('.')).unwrap_or(rest.len());
    let mut found = words(&folded(pieces[..at].concat() + &rest[..end]));
    let of_name = words(name);
    found.retain(|word| !of_name.contains(word));
    found
}
