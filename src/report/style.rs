//! The colours of the terminal.

use std::fmt::Display;

use anstyle::{AnsiColor, Style};

use crate::model::Verdict;

pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const NOTABLE: Style = AnsiColor::Yellow.on_default().bold();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const FAINT: Style = Style::new().dimmed();
pub const HEADING: Style = Style::new().bold();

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

pub fn styled_verdict(verdict: Verdict) -> String {
    styled(style_of(verdict), verdict)
}
