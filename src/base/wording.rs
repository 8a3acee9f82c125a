//! The values that messages hold: names, lists, times and sizes.

use std::ffi::OsStr;
use std::time::Duration;

use textwrap::Options;
use textwrap::WordSplitter::NoHyphenation;

use super::names::unicode;
use super::{Message, ToMessage, say, unpacked};

/// Text that stays on one line of a terminal and gives it no orders.
pub fn printable(text: impl AsRef<OsStr>) -> String {
    let mut shown = String::new();
    for character in unpacked::shown_in(unicode(text)).chars() {
        let reorders = matches!(character, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
        let is_unseen = matches!(character, '\u{200B}' | '\u{200E}' | '\u{200F}' | '\u{2060}' | '\u{FEFF}');
        if character.is_control() || reorders || is_unseen {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    shown
}

/// At most `most` characters, with a mark where it was cut.
pub fn shortened(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// Each character, and `\xF4` for each byte that is not UTF-8.
pub fn characters(bytes: &[u8]) -> impl Iterator<Item = String> {
    bytes.utf8_chunks().flat_map(|chunk| {
        let invalid = chunk.invalid().iter().map(|byte| format!("\\x{byte:02X}"));
        chunk.valid().chars().map(String::from).chain(invalid)
    })
}

/// Like [`shortened`], for text in any encoding. An escape counts as one character.
pub fn shortened_bytes(bytes: &[u8], most: usize) -> String {
    let mut characters = characters(bytes);
    let start: String = characters.by_ref().take(most).collect();
    if characters.next().is_some() { start + "…" } else { start }
}

/// Lines that follow a finding. They name the choices, and first the one that `wrong` is a slip for, if any.
pub fn suggestion(wrong: &str, choices: &[&str]) -> Message {
    // The first line of the list follows some words.
    let all = Message::verbatim(textwrap::fill(
        &printable(choices.join(", ")),
        Options::new(60).word_splitter(NoHyphenation),
    ));
    match meant(wrong, choices) {
        Some(choice) => say!("Did you mean `{choice}`?\nThe choices are {all}.", choice, all),
        None => say!("The choices are {all}.", all),
    }
}

/// The choice that is a keystroke or two away, or else the only choice that starts with `wrong`.
fn meant<'a>(wrong: &str, choices: &[&'a str]) -> Option<&'a str> {
    let bare = |name: &str| name.to_lowercase().replace(['_', '-', ' '], "");
    let wrong = bare(wrong);
    let slips = match wrong.chars().count() {
        ..3 => 0,
        3..8 => 1,
        _ => 2,
    };
    let distances = choices.iter().map(|&choice| (strsim::osa_distance(&wrong, &bare(choice)), choice));
    let nearest = distances.filter(|&(distance, _)| distance <= slips).min_by_key(|&(distance, _)| distance);
    let longer: Vec<_> = choices
        .iter()
        .copied()
        .filter(|choice| wrong.len() >= 4 && bare(choice).starts_with(&wrong))
        .collect();
    match (nearest, &longer[..]) {
        (Some((_, choice)), _) | (None, &[choice]) => Some(choice),
        _ => None,
    }
}

/// The first few items, and how many more there are.
pub fn listed(items: impl IntoIterator<Item = impl ToMessage>) -> Message {
    let mut items = items.into_iter();
    let first = Message::joined(", ", items.by_ref().take(8));
    match items.count() {
        0 => first,
        count => say!("{first} and {count} more", first, count),
    }
}

pub fn duration(time: Duration) -> String {
    match time.as_secs_f64() * 1000.0 {
        ms @ ..10.0 => format!("{ms:.2} ms"),
        ms @ ..1000.0 => format!("{ms:.0} ms"),
        ms => format!("{:.2} s", ms / 1000.0),
    }
}

pub fn memory(bytes: u64) -> String {
    format!("{:.1} MiB", bytes as f64 / f64::from(1 << 20))
}
