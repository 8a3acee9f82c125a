//! Lays messages out on lines, and keeps them within the width of a terminal.

use std::fmt::Display;
use std::io::IsTerminal;

use terminal_size::{Width, terminal_size};
use textwrap::core::display_width;

use super::table::{WIDTH, line};
use crate::base::Message;
use crate::base::wording::printable;

const INDENT: &str = "  ";

/// Indents the lines after the first, so that it is plain where the next message starts.
pub fn indented(message: impl Display) -> String {
    message.to_string().lines().collect::<Vec<_>>().join(&format!("\n{INDENT}"))
}

/// Says `message` of `subject`. It starts on a line of its own if it does not fit beside the subject.
pub fn about(subject: &str, message: &Message) -> String {
    let lines: Vec<_> = message.to_string().lines().map(printable).collect();
    let width = display_width(subject) + 2 + lines.first().map_or(0, |first| display_width(first));
    let gap = if width > WIDTH { '\n' } else { ' ' };
    line(indented(format!("{subject}:{gap}{}", lines.join("\n"))))
}

/// A pipe gets each line whole, so that a script can search it.
pub fn fitted_to(stream: impl IsTerminal, text: String) -> String {
    if !stream.is_terminal() {
        return text;
    }
    wrapped(&text, terminal_size().map_or(WIDTH, |(Width(width), _)| width.into()))
}

/// Breaks long lines at blanks, so that a path stays whole.
pub fn wrapped(text: &str, width: usize) -> String {
    let options = textwrap::Options::new(width)
        .subsequent_indent(INDENT)
        .break_words(false)
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    text.lines().map(|long| line(textwrap::fill(long, &options))).collect()
}
