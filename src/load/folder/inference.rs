//! Works out from the names in a folder how its inputs and answers are named, where the known layouts do not say.
//!
//! Files with one affix make a series. Two series pair up if they share labels, in one folder or in two side by side,
//! and some word tells which of them holds the inputs. The less the words say, the more pairs it takes.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

use rayon::prelude::*;

use super::inputs::{has_digit, shape, stem_key};
use crate::base::names::{folded, path_key, unicode};
use crate::model::{Affix, Hint, InferredNaming, Layout, Proof, cuts};
use crate::program::is_source;

/// Of more folders side by side, only those whose names say something are paired.
const MOST_FOLDERS: usize = 8;

/// A naming, with the files that show it. They lie in one folder, and their answers in one.
pub struct Inference<'a> {
    pub naming: InferredNaming,
    pub pairs: Vec<Pair<'a>>,
}

#[derive(Clone, Copy)]
pub struct Pair<'a> {
    pub input: &'a Path,
    pub answer: &'a Path,
}

struct Series<'a> {
    folder: &'a Path,
    affix: String,
    hint: Hint,
    is_extension: bool,
    by_label: BTreeMap<String, &'a Path>,
}

/// A way to pair two series, which a better one may overrule.
struct Proposal<'a, 's> {
    inputs: &'s Series<'a>,
    answers: &'s Series<'a>,
    input_hint: Hint,
    answer_hint: Hint,
    /// The name of one side, or of the answers' folder, says nothing.
    is_guess: bool,
    pairs: Vec<Pair<'a>>,
}

/// What is known of the files so far.
#[derive(Default)]
struct Claims<'a> {
    /// The files that a known layout takes for inputs. They are never answers.
    inputs: HashSet<&'a Path>,
    answered: HashSet<&'a Path>,
    answers: HashSet<&'a Path>,
    /// The paths of the sources, folded and without their extensions.
    sources: HashSet<String>,
}

/// The known layouts and the inferred ones, in order of preference.
pub fn layouts_among(files: &[&Path]) -> Vec<Layout> {
    with_inferred(&infer(files), files)
}

pub fn with_inferred(inferences: &[Inference], files: &[&Path]) -> Vec<Layout> {
    let mut layouts = Layout::known().to_vec();
    for Inference { naming, pairs } in inferences {
        let takes_all = |layout: &&mut Layout| {
            layout.proof != Proof::Answer && pairs.iter().all(|pair| layout.includes(pair.input))
        };
        if let Some(layout) = layouts.iter_mut().find(takes_all) {
            layout.learn(naming);
            continue;
        }
        // `in*.txt` goes before `in#.txt`, which takes only some of its tests.
        let new = Layout::inferred(naming);
        let taken: Vec<_> = files.iter().filter(|file| new.includes(file)).collect();
        let narrower = layouts.iter().position(|layout| taken.iter().any(|file| layout.includes(file)));
        layouts.insert(narrower.unwrap_or(layouts.len()), new);
    }
    layouts
}

pub fn infer<'a>(files: &[&'a Path]) -> Vec<Inference<'a>> {
    let mut claims = Claims::by_known_layouts(files);
    let mut families = BTreeMap::<_, BTreeMap<_, Vec<_>>>::new();
    for &file in files.iter().filter(|file| !claims.answers.contains(*file)) {
        let folder = file.parent().unwrap_or(file);
        families.entry(folder.parent()).or_default().entry(folder).or_default().push(file);
    }
    let mut found = Vec::new();
    for folders in families.values() {
        let mut with_spare = Vec::new();
        for (&folder, files) in folders {
            if claims.has_spare(files) {
                let series = series_in(folder, files);
                found.extend(claims.accept(claims.proposals(&series, &series)));
            }
            if claims.has_spare(files) && !files.iter().any(|file| is_source(file) || claims.is_input(file)) {
                with_spare.push(folder);
            }
        }
        if with_spare.is_empty() || folders.len() < 2 {
            continue;
        }
        let series_of = |mut among: Vec<&'a Path>| -> Vec<_> {
            if among.len() > MOST_FOLDERS {
                among.retain(|folder| {
                    let name = folder_name(folder);
                    Hint::of_name(&name).is_known() && !has_digit(&name)
                });
            }
            among.into_iter().flat_map(|folder| series_in(folder, &folders[folder])).collect()
        };
        let inputs = series_of(folders.keys().copied().collect());
        let answers = series_of(with_spare);
        let mut proposals = claims.proposals(&inputs, &answers);
        proposals.retain(|proposal| proposal.inputs.folder != proposal.answers.folder);
        found.extend(claims.accept(proposals));
    }
    found
}

fn series_in<'a>(folder: &'a Path, files: &[&'a Path]) -> Vec<Series<'a>> {
    let mut all = BTreeMap::new();
    for &file in files {
        for cut in cuts(&folded(file.file_name().unwrap_or_default())) {
            let series = all.entry(cut.affix.clone()).or_insert_with(|| Series {
                folder,
                affix: cut.affix,
                hint: cut.hint,
                is_extension: cut.is_extension,
                by_label: BTreeMap::new(),
            });
            series.by_label.insert(cut.label, file);
        }
    }
    let may_pair = |series: &Series| series.by_label.len() > 1 || series.hint != Hint::Unknown;
    all.into_values().filter(may_pair).collect()
}

impl<'a> Claims<'a> {
    fn by_known_layouts(files: &[&'a Path]) -> Self {
        let present: HashMap<_, _> = files.par_iter().map(|&file| (path_key(file), file)).collect();
        let read = |&file: &&'a Path| {
            let layout = Layout::known().iter().find(|layout| layout.includes(file))?;
            let answers = layout.answers(file).filter_map(|(_, name)| present.get(&path_key(&name)).copied());
            Some((file, layout.proof, answers.collect::<Vec<_>>()))
        };
        let mut claims = Self::default();
        for (file, proof, answers) in files.par_iter().filter_map(read).collect::<Vec<_>>() {
            if proof != Proof::Answer {
                claims.inputs.insert(file);
            }
            if !answers.is_empty() {
                claims.answered.insert(file);
            }
            claims.answers.extend(answers);
        }
        claims.sources.extend(files.iter().filter(|file| is_source(file)).map(|file| stem_key(file)));
        claims
    }

    fn is_input(&self, file: &Path) -> bool {
        self.inputs.contains(file) || self.answered.contains(file)
    }

    fn is_spare(&self, file: &Path) -> bool {
        !self.is_input(file) && !self.answers.contains(file)
    }

    fn has_spare(&self, files: &[&Path]) -> bool {
        let may_be_test = |file: &Path| !cuts(&folded(file.file_name().unwrap_or_default())).is_empty();
        files.iter().any(|file| self.is_spare(file) && may_be_test(file))
    }

    /// Only the jury's answer counts for an input that has one already: beside `1.ok`, `1.out` is somebody's output.
    fn is_open(&self, pair: &Pair, answer_hint: Hint) -> bool {
        pair.input != pair.answer
            && self.is_spare(pair.answer)
            && !self.answers.contains(pair.input)
            && (answer_hint == Hint::Answer || !self.answered.contains(pair.input))
    }

    fn proposals<'s>(&self, inputs: &'s [Series<'a>], answers: &'s [Series<'a>]) -> Vec<Proposal<'a, 's>> {
        let with_folder_hint = |series: &'s Series<'a>| (series, Hint::of_name(&folder_name(series.folder)));
        let answers: Vec<_> = answers.iter().map(with_folder_hint).collect();
        let mut proposals = Vec::new();
        for (inputs, of_input_folder) in inputs.iter().map(with_folder_hint) {
            for &(answers, of_answer_folder) in &answers {
                let mut proposal = Proposal {
                    inputs,
                    answers,
                    input_hint: inputs.hint,
                    answer_hint: answers.hint,
                    is_guess: false,
                    pairs: Vec::new(),
                };
                if proposal.is_apart() {
                    // A folder `a` may hold `1.in`.
                    if inputs.hint != Hint::Input || of_input_folder != Hint::MaybeAnswer {
                        proposal.input_hint = inputs.hint.max(of_input_folder);
                    }
                    proposal.is_guess = !of_answer_folder.is_known();
                    proposal.answer_hint = answers.hint.max(of_answer_folder);
                }
                let Some(fewest) = proposal.fewest_pairs() else { continue };
                proposal.is_guess |= proposal.input_hint == Hint::Unknown || !proposal.answer_hint.is_known();
                for (label, &answer) in &answers.by_label {
                    let Some(&input) = inputs.by_label.get(label) else { continue };
                    let pair = Pair { input, answer };
                    // A build leaves files that are named after the source, such as `sol.out` or `sum.lpi`.
                    let is_numbered = answer.extension().is_some_and(|end| has_digit(&unicode(end)));
                    let may_be_built = !is_numbered && (proposal.is_guess || !answers.is_extension);
                    if self.is_open(&pair, proposal.answer_hint)
                        && !(may_be_built && self.sources.contains(&stem_key(answer)))
                    {
                        proposal.pairs.push(pair);
                    }
                }
                let count = proposal.pairs.len();
                let covers = 2 * count > inputs.by_label.len().max(answers.by_label.len());
                if count >= fewest && (covers || !proposal.is_guess) {
                    proposals.push(proposal);
                }
            }
        }
        proposals
    }

    /// Takes the best proposals first. Two that are as good, and pair a file differently, are both refused.
    fn accept(&mut self, mut proposals: Vec<Proposal<'a, '_>>) -> Vec<Inference<'a>> {
        proposals.sort_by_key(|proposal| {
            let is_known_input = self.inputs.contains(proposal.pairs[0].input);
            let length = proposal.inputs.affix.len() + proposal.answers.affix.len();
            (Reverse((is_known_input, proposal.merit())), length)
        });
        let mut accepted = Vec::new();
        for proposal in &proposals {
            let open = proposal.pairs.iter().filter(|pair| self.is_open(pair, proposal.answer_hint));
            let pairs: Vec<_> = open.copied().collect();
            if proposal.fewest_pairs().is_none_or(|fewest| pairs.len() < fewest) {
                continue;
            }
            let is_rival = |other: &Proposal| {
                let differs =
                    |pair: &Pair| (pair.input == pairs[0].input) != (pair.answer == pairs[0].answer);
                (other.merit() == proposal.merit() || other.is_guess && proposal.is_guess)
                    && other.pairs.iter().any(differs)
            };
            // Two answers of the jury's both count, so that it shows if they differ.
            let is_disputed =
                (proposal.answer_hint != Hint::Answer || proposal.is_guess) && proposals.iter().any(is_rival);
            self.answered.extend(pairs.iter().map(|pair| pair.input));
            self.answers.extend(pairs.iter().map(|pair| pair.answer));
            if !is_disputed {
                accepted.push(Inference { naming: proposal.naming(), pairs });
            }
        }
        accepted
    }
}

impl Proposal<'_, '_> {
    fn is_apart(&self) -> bool {
        self.inputs.folder != self.answers.folder
    }

    fn merit(&self) -> (bool, usize, Hint, Hint) {
        (!self.is_guess, self.pairs.len(), self.answer_hint, self.input_hint)
    }

    /// `None` if the words do not tell that the inputs are inputs, or the answers answers.
    fn fewest_pairs(&self) -> Option<usize> {
        use Hint::{Answer, Blank, Input, MaybeAnswer, MaybeInput, Output, Unknown};
        let Self { inputs, answers, .. } = self;
        let is_sure =
            |series: &Series| series.is_extension || ![MaybeInput, MaybeAnswer].contains(&series.hint);
        let is_letter = !answers.is_extension
            && answers.affix.split(|c: char| !c.is_alphabetic()).any(|word| word.len() == 1);
        let fewest = match (self.input_hint, self.answer_hint) {
            (Input | MaybeInput, MaybeAnswer | Output | Answer) if is_sure(inputs) && is_sure(answers) => 1,
            (Blank, Output | Answer) if answers.is_extension && is_test_folder(inputs.folder) => 1,
            (Input | MaybeInput, MaybeAnswer | Output | Answer) | (Blank | Unknown, Output | Answer) => 2,
            (Blank, MaybeAnswer) if !is_letter => 2,
            // Another folder must mirror the inputs' names, or it may hold anything.
            (Input, Unknown) if !self.is_apart() || inputs.affix == answers.affix => 3,
            _ => return None,
        };
        if !self.is_apart() {
            return Some(fewest);
        }
        // `Sub1` and `Sub2` are two parts of a set, whatever files each has lost.
        let are_alike = shape(&folder_name(inputs.folder)) == shape(&folder_name(answers.folder));
        if are_alike { None } else { Some(fewest.max(2)) }
    }

    fn naming(&self) -> InferredNaming {
        let affix = |series: &Series| {
            let folder = series.folder.file_name().map(unicode);
            Affix::new(&series.affix, if self.is_apart() { folder } else { None })
        };
        let paired: HashSet<_> = self.pairs.iter().map(|pair| pair.input).collect();
        let labels =
            self.inputs.by_label.iter().filter(|(label, file)| !has_digit(label) && paired.contains(**file));
        let mut labels = labels.map(|(label, _)| label.clone()).peekable();
        // A bare `*.txt` would take any note.
        let takes_any = labels.peek().is_some() && self.input_hint != Hint::Blank;
        let unnumbered = if takes_any { None } else { Some(labels.collect()) };
        InferredNaming { input: affix(self.inputs), answer: affix(self.answers), unnumbered }
    }
}

/// A folder such as `Test01` has room for only one pair.
fn is_test_folder(folder: &Path) -> bool {
    let name = folder_name(folder);
    has_digit(&name) && name.starts_with("test")
}

fn folder_name(folder: &Path) -> String {
    folded(folder.file_name().unwrap_or_default())
}
