//! The colours of the terminal.

use std::fmt::Display;

use anstyle::{AnsiColor, Style};

use crate::base::{Message, ToMessage, say};
use crate::model::{Outcome, Verdict};

pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const NOTABLE: Style = AnsiColor::Yellow.on_default().bold();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const FAINT: Style = Style::new().dimmed();
pub const HEADING: Style = Style::new().bold();
pub const ADDED: Style = AnsiColor::Green.on_default();
pub const REMOVED: Style = AnsiColor::Red.on_default();
pub const PLACE: Style = AnsiColor::Cyan.on_default();

pub fn style_of(verdict: Verdict) -> Style {
    match verdict {
        Verdict::Updated | Verdict::Unverified => NOTABLE,
        _ if verdict.is_failure() => BAD,
        _ => GOOD,
    }
}

pub fn styled(style: Style, text: impl Display) -> String {
    format!("{style}{text}{style:#}")
}

/// A verdict as a person reads it. A dry run has done nothing.
pub fn status(verdict: Verdict, is_dry_run: bool) -> Message {
    match verdict {
        Verdict::Created if is_dry_run => say!("would create"),
        Verdict::Updated if is_dry_run => say!("would update"),
        _ => verdict.to_message(),
    }
}

pub fn status_of(outcome: &Outcome) -> Message {
    if outcome.is_refused() { say!("refused") } else { status(outcome.verdict, outcome.is_dry_run) }
}

pub fn styled_status(outcome: &Outcome) -> String {
    styled(style_of(outcome.verdict), status_of(outcome))
}
