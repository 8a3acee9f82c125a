//! The names of the files that a program opens.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::io::{self, Read};
use std::path::{Component, Path};

use super::Sources;
use super::testlib::is_testlib;
use super::thinning::GAP;
use super::tokens::Token;
use super::values::StringEvaluator;
use crate::base::names::folded;
use crate::model::InOut;

/// A place where a source opens a file.
pub struct Open<'a> {
    /// The expression that names the file. Empty if there is no expression to work out.
    pub name: &'a [Token],
    pub mode: Mode,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Read,
    Write,
    /// The file takes the place of standard error.
    Log,
}

impl Mode {
    /// From the mode argument of `fopen` and its relatives.
    pub fn of(argument: Option<&&[Token]>) -> Self {
        let writes = |token: &Token| token.is_string() && token.text.starts_with(['w', 'a', 'x']);
        if argument.is_some_and(|tokens| tokens.iter().any(writes)) { Self::Write } else { Self::Read }
    }
}

#[derive(Debug, Default)]
pub struct FileNames {
    pub inputs: BTreeSet<String>,
    pub outputs: BTreeSet<String>,
    pub logs: BTreeSet<String>,
    /// The program opens a file for reading whose name could not be worked out, or lies outside its folder.
    pub has_unknown_input: bool,
    /// The program opens a file for writing whose name could not be worked out.
    pub has_unknown_output: bool,
    /// The paths outside its folder that the program may read or write.
    pub elsewhere: InOut<BTreeSet<String>>,
    /// Strings that are absolute paths. The program may join a name to one, or change to it.
    pub absolute: BTreeSet<String>,
    /// Strings that look like the names of tests' files, and may or may not be opened.
    pub mentioned: BTreeSet<String>,
}

const MOST_MENTIONED: usize = 64;

impl FileNames {
    pub fn in_source(sources: &Sources) -> Self {
        // A header may hold the macro that the main file uses, or the other way round.
        let mut tokens = Cow::<[Token]>::default();
        for file in sources.files.iter().rev().filter(|file| !is_testlib(&file.original)) {
            let Some(first_line) = tokens.last().map(|last| last.line + 1) else {
                tokens = Cow::Borrowed(&file.tokens);
                continue;
            };
            tokens.to_mut().extend(
                file.tokens.iter().map(|token| Token { line: first_line + token.line, ..token.clone() }),
            );
        }
        let mut names = Self { has_unknown_input: sources.has_any(GAP), ..Self::default() };
        let evaluator = StringEvaluator::new(&tokens, &sources.support().syntax);
        for Open { name, mode } in (sources.support().opens)(&tokens) {
            let values = if name.is_empty() { None } else { evaluator.evaluate(name) };
            match (values, mode) {
                (Some(values), _) => names.add(values, mode),
                (None, Mode::Read) => names.has_unknown_input = true,
                // Java wraps standard output in the same writers as a file.
                (None, Mode::Write) => {
                    names.has_unknown_output |= !name.iter().any(|token| token.is("System"))
                }
                (None, _) => {}
            }
        }
        names.inputs.retain(|name| is_input_like(name) || !names.outputs.contains(name));
        let strings = tokens.iter().filter(|token| token.is_string()).map(|token| &token.text[..]);
        names.absolute = strings.clone().filter(|text| is_absolute(text)).map(Into::into).collect();
        names.mention(strings.chain(sources.files[0].name.split('.').next()), names.has_unknown_input);
        names
    }

    pub fn in_executable(file: impl Read) -> io::Result<Self> {
        let mut bytes = Vec::new();
        file.take(64 << 20).read_to_end(&mut bytes)?;
        let is_in_name = |byte: &u8| byte.is_ascii_alphanumeric() || b"._-".contains(byte);
        let words = bytes.split(|byte| !is_in_name(byte)).filter(|word| word.contains(&b'.'));
        let mut names = Self::default();
        names.mention(words.filter_map(|word| str::from_utf8(word).ok()), false);
        let texts = bytes.split(u8::is_ascii_control).filter_map(|text| str::from_utf8(text).ok());
        for path in texts.filter(|text| is_absolute(text)) {
            if is_input_like(path) {
                names.elsewhere.input.insert(path.into());
            } else if is_answer_like(path) {
                names.elsewhere.output.insert(path.into());
            }
        }
        Ok(names)
    }

    fn add(&mut self, values: Vec<String>, mode: Mode) {
        let files: Vec<_> = values.into_iter().filter(|name| !is_stream(name)).collect();
        // One variable may name the input first, and then the answer.
        let reuses_variable = files.len() > 1;
        for name in files {
            match mode {
                Mode::Read if !stays_inside(&name) => {
                    self.has_unknown_input = true;
                    self.elsewhere.input.insert(name);
                }
                Mode::Read if is_answer_like(&name) => self.has_unknown_input |= !reuses_variable,
                Mode::Read => drop(self.inputs.insert(name)),
                Mode::Write if !stays_inside(&name) => drop(self.elsewhere.output.insert(name)),
                _ if !stays_inside(&name) => {}
                Mode::Write => drop(self.outputs.insert(name)),
                Mode::Log => drop(self.logs.insert(name)),
            }
        }
    }

    /// With `joining`, a bare extension is also tried after each string that could be a name.
    fn mention<'a>(&mut self, strings: impl Iterator<Item = &'a str>, joining: bool) {
        let strings: BTreeSet<_> =
            strings.filter(|text| text.len() < 100 && !text.contains(['\n', '%', '{'])).collect();
        let is_test_file = |name: &&str| is_input_like(name) || is_answer_like(name);
        let is_bare = |text: &&str| text.starts_with('.') && is_test_file(&&format!("a{text}")[..]);
        let is_stem = |text: &&str| {
            joining && !text.is_empty() && text.chars().all(|c| c.is_alphanumeric() || c == '_')
        };
        let stems = strings.iter().copied().filter(is_stem);
        let bare: Vec<_> = strings.iter().copied().filter(is_bare).take(MOST_MENTIONED).collect();
        let joined = stems.flat_map(|stem| bare.iter().map(move |end| format!("{stem}{end}")));
        let whole =
            strings.iter().copied().filter(is_test_file).map(|name| name.trim_start_matches('/').to_owned());
        self.mentioned = whole.chain(joined).filter(|name| stays_inside(name)).take(MOST_MENTIONED).collect();
    }
}

fn is_stream(name: &str) -> bool {
    ["", "con", "nul", "conin$", "conout$"].contains(&&folded(name)[..]) || name.starts_with("/dev/")
}

/// A root alone does not count, since `/` is mostly a sign of division.
fn is_absolute(text: &str) -> bool {
    let path = Path::new(text);
    path.is_absolute() && path.file_name().is_some() && !is_stream(text)
}

fn stays_inside(name: &str) -> bool {
    let path = Path::new(name);
    let is_inside = path.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
    is_inside
        && path.file_name().is_some()
        && !name.ends_with('/')
        && !name.contains('\0')
        && name.len() < 200
}

fn is_like(name: &str, marks: &[&str]) -> bool {
    let name = folded(name.rsplit(['/', '\\']).next().unwrap_or(name));
    let (stem, extension) = name.rsplit_once('.').unwrap_or_default();
    !stem.is_empty() && marks.contains(if extension == "txt" { &stem } else { &extension })
}

pub fn is_input_like(name: &str) -> bool {
    is_like(name, &["inp", "in", "input"])
}

pub fn is_answer_like(name: &str) -> bool {
    is_like(name, &["out", "ans", "output"])
}
