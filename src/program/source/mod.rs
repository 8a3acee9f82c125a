//! A program's source with the local files that it uses, as they are to be compiled.
//!
//! The compiler sees a copy, so the user's folder gets no litter, and the copy can patch what only
//! works on Windows: UTF-16, a name in the wrong case, a path that the compiler cannot take.

mod file_names;
mod grader;
pub mod outline;
mod reach;
mod read;
mod testlib;
mod thinning;
pub mod tokens;
pub mod values;

use std::collections::{HashMap, HashSet};
use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::path::{Path, PathBuf};

pub use file_names::{FileNames, Mode, Open, is_answer_like, is_input_like};
pub use reach::{Reach, SEARCH_OPTIONS, Scanner};

pub use self::testlib::is_testlib;
pub use self::thinning::may_be_thinned;
use self::tokens::{Kind, Token, calls, contains, tokenize};
use super::BuildSpec;
use super::languages::{PASCAL_OF_32_BITS, Support, support};
use super::tool::Tool;
use crate::base::names::unicode;
use crate::base::wording::printable;
use crate::model::{Language, Platform};

/// How the name of an included file's copy starts. Its own name could hide a header of the system.
const INCLUDED: &str = "inp2out-";

/// The words by which a source starts another program.
const STARTERS: &str =
    "system popen _popen execl execv execvp exec subprocess ProcessBuilder Command executeprocess fpsystem";

#[derive(Hash)]
pub struct Sources {
    pub language: Language,
    /// The main file comes first.
    pub files: Vec<SourceFile>,
    /// False if the source uses files that cannot be told from reading it.
    pub is_complete: bool,
    /// The further sources that nothing else uses, as indices into `files`. The first is the likeliest to start the program.
    pub units: Vec<usize>,
    /// A contestant's source is patched only where the contest's compiler would take it.
    pub is_of_contestant: bool,
    /// What was declared, or what the text shows. With `None`, the compiler may still find a sign of Windows.
    pub platform: Option<Platform>,
    /// One of the files is to be used only [if it is needed](Fit::IfNeeded).
    pub may_hide_library: bool,
    /// The files that may hide a library and are not used, under the names by which the source asks for them.
    pub left_out: Vec<SourceFile>,
}

pub struct SourceFile {
    pub original: PathBuf,
    /// The name of the copy.
    pub name: String,
    pub text: Vec<u8>,
    /// The tokens are those of the text before it was patched.
    pub tokens: Vec<Token>,
    /// The file is the grader's, or only the grader uses it.
    pub is_of_grader: bool,
}

/// Where a file lies does not count, but its extension may choose a dialect.
impl Hash for SourceFile {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        let Self { original, name, text, tokens: _, is_of_grader } = self;
        (original.extension(), name, text, is_of_grader).hash(hasher);
    }
}

/// A file that a source may need. A file that does not exist is taken to be the system's.
pub enum Use {
    /// Named by a path at this place in the text, which is changed to name the copy.
    Included {
        path: String,
        at: Range<usize>,
    },
    /// Found by its name below the main file's folder, which the copy keeps.
    Module(String),
    Unknown,
}

/// Whether a file that has the name which a source asks for is what the source means.
#[derive(PartialEq)]
pub enum Fit {
    Yes,
    /// It is other work, such as a program for another problem.
    No,
    /// A library may have that name too, and comes first.
    IfNeeded,
}

/// New text for a part of a source.
pub type Edit = (Range<usize>, Vec<u8>);

impl Sources {
    pub fn support(&self) -> &'static Support {
        support(self.language)
    }

    pub fn tool(&self, spec: &BuildSpec) -> &'static Tool {
        if spec.is_32_bit_pascal { &PASCAL_OF_32_BITS } else { &self.support().tool }
    }

    pub fn units(&self) -> impl Iterator<Item = &SourceFile> {
        self.units.iter().map(|&index| &self.files[index])
    }

    /// The file in which the program starts: the first of the grader's for which `is_start`, or else the main file.
    pub fn start(&self, is_start: impl Fn(&SourceFile) -> bool) -> &SourceFile {
        self.units().find(|file| is_start(file)).unwrap_or(&self.files[0])
    }

    /// What testlib does says nothing of the program that includes it.
    pub fn without_testlib(&self) -> impl Iterator<Item = &SourceFile> {
        self.files.iter().filter(|file| !testlib::is_testlib(&file.original))
    }

    /// Like the searches below, this leaves out testlib.
    pub fn tokens(&self) -> impl Iterator<Item = &Token> {
        self.without_testlib().flat_map(|file| &file.tokens)
    }

    /// `words` are separated by spaces.
    pub fn has_any(&self, words: &str) -> bool {
        let words: Vec<_> = words.split(' ').collect();
        self.tokens().any(|token| token.is_any(&words))
    }

    pub fn has_code(&self, code: &[&str]) -> bool {
        self.without_testlib().any(|file| contains(&file.tokens, code))
    }

    /// Searches the patched text, with its comments.
    pub fn has_text(&self, text: &str) -> bool {
        self.without_testlib().any(|file| memchr::memmem::find(&file.text, text.as_bytes()).is_some())
    }

    pub fn may_read_environment(&self) -> bool {
        let is_sign =
            |token: &Token| token.kind == Kind::Word && token.text.to_ascii_lowercase().contains("env");
        // The third parameter of `main` is the environment.
        let is_given = calls(&self.files[0].tokens, &["main"]).any(|(_, parameters)| parameters.len() > 2);
        !self.is_complete || is_given || self.may_start_programs() || self.tokens().any(is_sign)
    }

    pub fn may_start_programs(&self) -> bool {
        self.has_any(STARTERS)
    }

    pub fn reads_arguments(&self) -> bool {
        let tokens = &self.files[0].tokens;
        let count = |word| tokens.iter().filter(|token| token.is(word)).count();
        // In C and Java, `main` names its arguments whether it uses them or not.
        let declared = calls(tokens, &["main"]).filter_map(|(_, parameters)| parameters.last().copied());
        let name = declared.flatten().filter(|token| token.kind == Kind::Word).last();
        let is_used = |word| count(word) > usize::from(name.is_some_and(|name| name.is(word)));
        let mut signs = ["argv", "args", "args_os", "argparse", "paramstr", "testlib"]
            .into_iter()
            .chain(name.map(|name| &name.text[..]));
        signs.any(|word| word != "void" && is_used(word)) && count("registerTestlibThemis") == 0
    }

    /// The copies by name, for use elsewhere: a header has its own name again where that is safe.
    ///
    /// `texts` take the place of the files' own.
    pub fn exported(&self, texts: Option<Vec<Vec<u8>>>) -> Vec<(String, Vec<u8>)> {
        let mut taken: HashSet<_> = self.files.iter().map(|file| file.name.clone()).collect();
        let mut new_names = HashMap::new();
        for (index, file) in self.files.iter().enumerate().filter(|(_, file)| file.name.starts_with(INCLUDED))
        {
            // A judge may hand every file to the compiler, which passes over only headers.
            let name =
                plain_stem(&file.original).map(|stem| stem + ".h").filter(|name| taken.insert(name.clone()));
            new_names.insert(file.name.as_bytes(), name.unwrap_or_else(|| format!("{INCLUDED}{index}.h")));
        }
        let export = |(index, file): (usize, &SourceFile)| {
            let name = &file.name;
            let text = texts.as_ref().map_or(&file.text, |texts| &texts[index]);
            let renames = memchr::memmem::find_iter(text, INCLUDED).filter_map(|start| {
                let digits = text[start + INCLUDED.len()..].iter().take_while(|byte| byte.is_ascii_digit());
                let place = start..start + INCLUDED.len() + digits.count() + ".inc".len();
                Some((place.clone(), new_names.get(text.get(place)?)?.clone().into_bytes()))
            });
            let mut edits = (self.support().patch_for_export)(
                &file.original,
                text,
                &tokenize(text, &self.support().syntax),
            );
            edits.extend(renames);
            (new_names.get(name.as_bytes()).unwrap_or(name).clone(), edited(text, edits))
        };
        let mut files: Vec<_> =
            self.files.iter().enumerate().filter(|(_, file)| !file.is_of_grader).map(export).collect();
        // Not every judge compiles several sources, so the main one includes the others.
        for name in self.units().filter_map(|unit| new_names.get(unit.name.as_bytes())) {
            files[0].1.extend(format!("\n#include \"{name}\"\n").bytes());
        }
        files
    }

    /// Makes a compiler's messages speak of the user's files.
    pub fn with_real_names(&self, messages: &str) -> String {
        let rename = |text: String, file: &SourceFile| text.replace(&file.name, &printable(&file.original));
        self.files.iter().fold(messages.to_owned(), rename)
    }
}

/// Of edits that overlap, the first counts.
pub fn edited(text: &[u8], mut edits: Vec<Edit>) -> Vec<u8> {
    edits.sort_by_key(|(place, _)| place.start);
    let mut result = Vec::with_capacity(text.len() + edits.iter().map(|(_, new)| new.len()).sum::<usize>());
    let mut done = 0;
    for (place, new) in edits {
        if place.start >= done {
            result.extend(text[done..place.start].iter().chain(&new));
            done = place.end;
        }
    }
    result.extend(&text[done..]);
    result
}

/// `None` if some compiler could not take the stem.
fn plain_stem(file: &Path) -> Option<String> {
    let stem = unicode(file.file_stem()?);
    let is_plain = !stem.is_empty() && stem.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    if is_plain { Some(stem) } else { None }
}
