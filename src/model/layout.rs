//! The ways in which inputs and their answers are named.

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use super::InferredNaming;
use super::pattern::{Pattern, in_case_of};

/// What shows that a file with an input's name is a test.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Proof {
    /// The name is enough.
    Name,
    /// An answer, or other files that are named like it.
    Series,
    /// An answer to this file, or to a file that is named like it.
    Answer,
    /// As `Series`, and it lies in one of the input folders of [`FOLDERS`].
    Folder,
}

type Row = (&'static str, Proof, &'static [&'static str]);

/// Inputs, and the names that their answers may have; the preferred ones first. `*` is any text, `#` a number and `?`
/// any letters and digits. `A>B` is for the inputs that are also named `A`.
#[rustfmt::skip]
const LAYOUTS: &[Row] = &[
    ("*.inp",      Proof::Name,   &["*.out", "*.ans", "input*.inp>output*.out"]),
    ("*.in",       Proof::Name,   &["*.out", "*.ans", "input*.in>output*.out"]),
    ("*.in#",      Proof::Name,   &["*.ou#", "*.an#", "*.out#"]),
    ("*.in.#?",    Proof::Series, &["*.out.#?"]),
    ("*.in.txt",   Proof::Series, &["*.out.txt"]),
    ("input*.txt", Proof::Series, &["output*.txt"]),
    ("input.#?",   Proof::Series, &["output.#?"]),
    ("i.#",        Proof::Series, &["o.#"]),
    ("in#.txt",    Proof::Series, &["out#.txt"]),
    ("in.txt",     Proof::Answer, &["out.txt"]),
    ("#",          Proof::Answer, &["#.a"]),
    ("*.txt",      Proof::Folder, &["*.txt", "*.out"]),
];

/// In any layout, the answers of the inputs in the first folder may lie in the second, beside it.
const FOLDERS: [(&str, &str); 4] =
    [("in", "out"), ("inp", "out"), ("input", "output"), ("inputs", "outputs")];

static KNOWN: LazyLock<Vec<Layout>> = LazyLock::new(|| LAYOUTS.iter().map(Layout::of_row).collect());

#[derive(Clone, PartialEq, Eq)]
pub struct Layout {
    pub inputs: Pattern,
    pub proof: Proof,
    rules: Arc<[AnswerNaming]>,
    /// Further names of answers, which a folder has shown. With no `rules`, they also say which files are inputs.
    learnt: Vec<InferredNaming>,
}

/// One way to name the answers of some inputs.
#[derive(Clone, PartialEq, Eq)]
struct AnswerNaming {
    input: Pattern,
    answer: Pattern,
    /// The answer lies in the other folder of a pair of [`FOLDERS`].
    is_apart: bool,
}

impl Layout {
    /// The preferred layout comes first.
    pub fn known() -> &'static [Self] {
        &KNOWN
    }

    pub fn inp() -> &'static Self {
        &KNOWN[0]
    }

    fn of_row(&(inputs, proof, answers): &Row) -> Self {
        let places: &[bool] = match proof {
            Proof::Name => &[false, true],
            Proof::Series | Proof::Answer => &[true, false],
            Proof::Folder => &[true],
        };
        let rules = places.iter().flat_map(|&is_apart| {
            let names = answers.iter().map(|answer| answer.split_once('>').unwrap_or((inputs, answer)));
            names.map(move |(input, answer)| AnswerNaming {
                is_apart,
                ..AnswerNaming::of_names(input, answer)
            })
        });
        Self { inputs: Pattern::of_name(inputs), proof, rules: rules.collect(), learnt: Vec::new() }
    }

    pub fn inferred(naming: &InferredNaming) -> Self {
        let inputs = naming.input.pattern.clone();
        Self { inputs, proof: Proof::Name, rules: Arc::default(), learnt: vec![naming.clone()] }
    }

    pub fn learn(&mut self, naming: &InferredNaming) {
        if !self.learnt.contains(naming) {
            self.learnt.push(naming.clone());
        }
    }

    pub fn of_extension(extension: &str) -> Self {
        Self::of_inputs(Pattern::of_name(&format!("*.{extension}")), Some(extension))
    }

    /// Every input has this name, in a folder of its own.
    pub fn of_file_name(name: &str) -> Self {
        Self::of_inputs(Pattern::exactly(name), name.rsplit_once('.').map(|(_, extension)| extension))
    }

    /// With no `answers`, the answers are named as in any known layout, or else `.out`.
    pub fn of_patterns(inputs: Pattern, answers: Option<Pattern>) -> Self {
        let rules = match answers {
            Some(answer) => [AnswerNaming { input: inputs.clone(), answer, is_apart: false }].into(),
            None => {
                let known = KNOWN.iter().flat_map(|layout| &*layout.rules).cloned();
                known.chain(["*.*", "*"].map(|input| AnswerNaming::of_names(input, "*.out"))).collect()
            }
        };
        Self { inputs, proof: Proof::Name, rules, learnt: Vec::new() }
    }

    fn of_inputs(inputs: Pattern, extension: Option<&str>) -> Self {
        let input = extension.map_or("*".into(), |extension| format!("*.{extension}"));
        let usual = KNOWN.iter().find(|known| known.proof == Proof::Name && known.includes(input.as_ref()));
        let plain = || ["*.out", "*.ans"].map(|answer| AnswerNaming::of_names(&input, answer)).into();
        let rules = usual.map_or_else(plain, |known| known.rules.clone());
        Self { inputs, proof: Proof::Name, rules, learnt: Vec::new() }
    }

    /// Tells whether the file `relative`, below a problem's folder, is named as an input.
    pub fn includes(&self, relative: &Path) -> bool {
        // `tests/*` does not take what `tests/*.a` does.
        let is_stricter = |rule: &AnswerNaming| {
            rule.answer.matches(relative) && rule.answer.strictness() > self.inputs.strictness()
        };
        let is_an_answer = |other: &Self| other.proof != Proof::Folder && other.could_be_answer(relative);
        self.inputs.matches(relative)
            && match self.proof {
                Proof::Folder => is_in_input_folder(relative) && !KNOWN.iter().any(is_an_answer),
                _ if self.inputs.is_path => {
                    !self.rules.iter().any(is_stricter) && self.answers(relative).next().is_some()
                }
                _ if self.rules.is_empty() => self.learnt.iter().any(|naming| naming.is_input(relative)),
                _ => true,
            }
    }

    /// As [`Self::includes`], where the problem's folder is not known.
    pub fn may_include(&self, path: &Path) -> bool {
        if self.inputs.is_path { self.inputs.matches_end(path) } else { self.includes(path) }
    }

    /// The paths that the answer of `input` may have, the usual one first. Each has the number of its rule.
    pub fn answers(&self, input: &Path) -> impl Iterator<Item = (usize, PathBuf)> {
        let known = self.rules.iter().map(move |rule| rule.answer_of(input));
        let learnt = self.learnt.iter().map(move |naming| naming.answer_of(input));
        known.chain(learnt).enumerate().filter_map(|(number, answer)| Some((number, answer?)))
    }

    pub fn could_be_answer(&self, relative: &Path) -> bool {
        let is_apart = || relative.parent().is_some_and(is_answer_folder);
        self.rules.iter().any(|rule| rule.answer.matches(relative) && (!rule.is_apart || is_apart()))
            || self.learnt.iter().any(|naming| naming.is_answer(relative))
    }
}

impl AnswerNaming {
    fn of_names(input: &str, answer: &str) -> Self {
        Self { input: Pattern::of_name(input), answer: Pattern::of_name(answer), is_apart: false }
    }

    fn answer_of(&self, input: &Path) -> Option<PathBuf> {
        let answer = self.input.translate(input, &self.answer)?;
        if self.is_apart {
            return Some(answer_folder(input.parent()?)?.join(answer.file_name()?));
        }
        Some(answer)
    }
}

/// `P/out` for `P/in`.
pub fn answer_folder(folder: &Path) -> Option<PathBuf> {
    let name = folder.file_name()?.to_str()?;
    let (_, other) = FOLDERS.iter().find(|(input, _)| name.eq_ignore_ascii_case(input))?;
    Some(folder.with_file_name(in_case_of(name, other)))
}

pub fn is_in_input_folder(file: &Path) -> bool {
    file.parent().and_then(answer_folder).is_some()
}

pub fn is_answer_folder(folder: &Path) -> bool {
    folder.file_name().is_some_and(|name| FOLDERS.iter().any(|(_, answer)| name.eq_ignore_ascii_case(answer)))
}
