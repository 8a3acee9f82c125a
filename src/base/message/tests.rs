use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::Path;

use regex::Regex;
use unicode_width::UnicodeWidthStr;

use super::catalogue::VIETNAMESE_FILES;
use super::template::{Piece, pieces};
use super::*;

#[test]
fn values_fill_their_places_and_choose_the_plural() {
    let lack = |count: usize| say!("{file} lacks {count} {count|test|tests}", file = "a", count);
    assert_eq!(lack(1).to_string(), "a lacks 1 test");
    assert_eq!(lack(11).to_string(), "a lacks 11 tests");
    assert_eq!(say!("write {{seed}} for {name}", name = "{x}").to_string(), "write {seed} for {x}");
}

#[test]
fn a_name_gives_the_terminal_no_orders() {
    let message = say!("{file} and {name}", file = Path::new("a\nb"), name = "\x1b[2J");
    assert_eq!(message.to_string(), r"a\nb and \u{1b}[2J");
}

#[test]
fn a_message_is_still_translated_after_it_was_an_error_and_was_stored() {
    let error = anyhow::Error::from(io::Error::from(say!("Ranking"))).context(say!("Total"));
    let stored =
        postcard::to_stdvec(&say!("{file}: {error}\n{file}", file = "a", error).first_line()).unwrap();
    let message: Message = postcard::from_bytes(&stored).unwrap();
    assert_eq!(Locale::Vietnamese.apply(|| message.to_string()), "a: Tổng điểm: Bảng xếp hạng");
    assert_eq!(message.to_string(), "a: Total: Ranking");
}

/// Every sentence of the product that has a word of its own.
fn sentences_of_the_code() -> BTreeSet<String> {
    let call = Regex::new(r#"(?ms)^\s*//[^\n]*|\b(?:say|fail)!\(\s*"((?:[^"\\]|\\.)*)""#).unwrap();
    let escape = Regex::new(r"(?s)\\\r?\n\s*|\\(.)").unwrap();
    let mut sentences = BTreeSet::new();
    for entry in walkdir::WalkDir::new(concat!(env!("CARGO_MANIFEST_DIR"), "/src")) {
        let path = entry.unwrap().into_path();
        if path.extension().is_none_or(|extension| extension != "rs") {
            continue;
        }
        let source = std::fs::read_to_string(path).unwrap();
        let code = source.split("#[test]").next().unwrap();
        for literal in call.captures_iter(code).filter_map(|call| call.get(1)) {
            let sentence = escape.replace_all(literal.as_str(), |found: &regex::Captures| {
                let escaped = found.get(1).map_or("", |letter| letter.as_str());
                if escaped == "n" { "\n".to_owned() } else { escaped.to_owned() }
            });
            if filled(&sentence, "0").contains(char::is_alphabetic) {
                sentences.insert(sentence.into_owned());
            }
        }
    }
    sentences
}

fn filled(sentence: &str, value: &str) -> String {
    let mut text = String::new();
    for piece in pieces(sentence) {
        text += match piece {
            Piece::Words(words) => words,
            Piece::Value(_) => value,
            Piece::Plural { many, .. } => many,
        };
    }
    text
}

fn catalogue() -> BTreeMap<String, String> {
    let mut all = BTreeMap::new();
    for file in VIETNAMESE_FILES {
        for (english, vietnamese) in toml::from_str::<BTreeMap<String, String>>(file).unwrap() {
            assert!(all.insert(english.clone(), vietnamese).is_none(), "{english:?} stands in two files");
        }
    }
    all
}

#[test]
fn the_catalogue_has_exactly_the_sentences_of_the_code() {
    let said = sentences_of_the_code();
    let translated: BTreeSet<_> = catalogue().into_keys().collect();
    let untranslated: Vec<_> = said.difference(&translated).collect();
    assert!(untranslated.is_empty(), "these have no translation: {untranslated:#?}");
    let unused: Vec<_> = translated.difference(&said).collect();
    assert!(unused.is_empty(), "the code no longer says these: {unused:#?}");
}

#[test]
fn a_translation_has_the_values_of_its_sentence() {
    fn values(sentence: &str) -> BTreeSet<&str> {
        let mut names = BTreeSet::new();
        for piece in pieces(sentence) {
            if let Piece::Value(name) = piece {
                names.insert(name);
            }
        }
        names
    }
    for (english, vietnamese) in catalogue() {
        assert_eq!(values(&english), values(&vietnamese), "{english}");
    }
}

/// A first line follows a label such as `warning: `, and a later line is indented.
#[test]
fn every_line_of_a_message_fits_80_columns() {
    for (english, vietnamese) in catalogue() {
        for sentence in [english, vietnamese] {
            for (index, line) in filled(&sentence, "SUM1.INP").lines().enumerate() {
                assert!(line.width() <= if index == 0 { 70 } else { 78 }, "{sentence}");
            }
        }
    }
}
