//! The languages that messages are shown in. A catalogue maps each English sentence to its translation.

use std::collections::HashMap;
use std::sync::LazyLock;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Locale {
    #[default]
    English,
    Vietnamese,
}

/// Each folder of the source has a file. A sentence that several folders say stands in the first one.
const VIETNAMESE_FILES: &[&str] = &[
    include_str!("vi/base.toml"),
    include_str!("vi/builtin.toml"),
    include_str!("vi/cli.toml"),
    include_str!("vi/commands.toml"),
    include_str!("vi/description.toml"),
    include_str!("vi/eval.toml"),
    include_str!("vi/formats.toml"),
    include_str!("vi/load.toml"),
    include_str!("vi/model.toml"),
    include_str!("vi/os.toml"),
    include_str!("vi/program.toml"),
    include_str!("vi/report.toml"),
    include_str!("vi/store.toml"),
    include_str!("vi/text.toml"),
];

static VIETNAMESE: LazyLock<HashMap<String, String>> = LazyLock::new(|| {
    let mut sentences = HashMap::new();
    for file in VIETNAMESE_FILES {
        sentences.extend(toml::from_str::<HashMap<_, _>>(file).expect("a test reads the catalogue"));
    }
    sentences
});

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
}
