//! What a source suggests about how to build it, and about the names that it may ask for.

use std::collections::BTreeSet;

use super::Program;
use super::source::tokens::{Token, lines};
use crate::base::names::folded;
use crate::model::Language;

impl Program {
    /// Tells whether an `#if` or one of its relatives looks at this macro.
    pub fn tests_macro(&self, name: &str) -> bool {
        let is_condition =
            |token: &Token| ["if", "ifdef", "ifndef", "elif"].iter().any(|word| token.is(word));
        let mut all_lines = self.tokens().flat_map(lines);
        all_lines.any(|line| {
            matches!(line, [mark, directive, rest @ ..]
                if mark.is("#") && is_condition(directive) && rest.iter().any(|token| token.is(name)))
        })
    }

    pub fn has_word(&self, word: &str) -> bool {
        self.tokens().flatten().any(|token| token.is(word))
    }

    /// Tells whether the source may read a file and leave its position at the start.
    pub fn may_map_files(&self) -> bool {
        self.sources
            .as_ref()
            .is_some_and(|sources| sources.has_any("mmap mmap64 pread MapViewOfFile MapMode"))
    }

    pub fn is_c_family(&self) -> bool {
        self.language().is_some_and(Language::is_c_family)
    }

    pub fn defines(&self) -> &[&'static str] {
        &self.spec.defines
    }

    /// The letter cases in which the source's strings have a file's name, or that name's stem or extension.
    pub fn spellings_of(&self, name: &str) -> BTreeSet<String> {
        let wanted = folded(name);
        let strings = self.tokens().flatten().filter(|token| token.is_string());
        let names = strings.filter_map(|token| token.text.rsplit(['/', '\\', '}']).next());
        let names = names.map(|name| name.trim_start_matches("%s").trim_matches('.'));
        names.filter(|name| folded(name) == wanted).map(String::from).collect()
    }

    /// The tokens of each file. An executable has none.
    fn tokens(&self) -> impl Iterator<Item = &[Token]> {
        self.sources.iter().flat_map(|sources| &sources.files).map(|file| &file.tokens[..])
    }
}
