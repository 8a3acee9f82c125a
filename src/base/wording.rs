//! The pieces that messages are made of.

use std::ffi::OsStr;
use std::time::Duration;

use super::names::unicode;

/// Text that stays on one line of a terminal and gives it no orders.
pub fn printable(text: impl AsRef<OsStr>) -> String {
    let mut shown = String::new();
    for character in unicode(text).chars() {
        let reorders = matches!(character, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
        if character.is_control() || reorders {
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

/// Names the choices, with the one closest to `wrong` first if any is close.
pub fn suggestion(wrong: &str, choices: &[&str]) -> String {
    let likeness = |choice: &str| strsim::jaro_winkler(&wrong.to_lowercase(), choice);
    let all = choices.join(", ");
    match choices.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
        Some(nearest) if likeness(nearest) > 0.6 => {
            format!("did you mean `{nearest}`? The choices are {all}")
        }
        _ => format!("the choices are {all}"),
    }
}

/// The first few, and how many more there are.
pub fn listed(items: impl IntoIterator<Item = String>) -> String {
    let mut items = items.into_iter();
    let first = items.by_ref().take(8).collect::<Vec<_>>().join(", ");
    match items.count() {
        0 => first,
        more => format!("{first} and {more} more"),
    }
}

/// `1 test`, `2 tests`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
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
