//! The languages that messages are shown in. A catalogue maps each English sentence to its translation.

use std::collections::HashMap;
use std::sync::LazyLock;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Locale {
    #[default]
    English,
    Vietnamese,
}

static VIETNAMESE: LazyLock<HashMap<String, String>> =
    LazyLock::new(|| toml::from_str(include_str!("vi.toml")).expect("a test reads the catalogue"));

impl Locale {
    pub const ALL: [Self; 2] = [Self::English, Self::Vietnamese];

    pub fn code(self) -> &'static str {
        match self {
            Self::English => "en",
            Self::Vietnamese => "vi",
        }
    }

    pub(super) fn translate(self, english: &str) -> &str {
        match self {
            Self::English => english,
            Self::Vietnamese => VIETNAMESE.get(english).map_or(english, String::as_str),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::super::template::{Piece, pieces};
    use super::VIETNAMESE;

    fn values(sentence: &str) -> BTreeSet<&str> {
        let mut names = BTreeSet::new();
        for piece in pieces(sentence) {
            if let Piece::Value(name) = piece {
                names.insert(name);
            }
        }
        names
    }

    #[test]
    fn a_translation_has_the_values_of_its_sentence() {
        for (english, vietnamese) in VIETNAMESE.iter() {
            assert_eq!(values(english), values(vietnamese), "{english}");
        }
    }

    /// A sentence that is reworded in the code would lose its translation in silence.
    #[test]
    fn the_code_says_every_sentence_of_the_catalogue() {
        let mut code = String::new();
        for entry in walkdir::WalkDir::new(concat!(env!("CARGO_MANIFEST_DIR"), "/src")) {
            let path = entry.unwrap().into_path();
            if path.extension().is_some_and(|extension| extension == "rs") {
                let source = std::fs::read_to_string(path).unwrap();
                code.extend(source.lines().map(|line| line.trim().trim_end_matches('\\')));
            }
        }
        for english in VIETNAMESE.keys() {
            assert!(code.contains(&format!("say!({english:?}")), "{english}");
        }
    }
}
