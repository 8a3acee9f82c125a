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
    let text = message.to_string();
    let mut lines = text.lines();
    let first = folded(lines.next().unwrap_or_default());
    first.into_iter().chain(lines).collect::<Vec<_>>().join(&format!("\n{INDENT}"))
}

/// Says `message` of `subject`.
pub fn about(subject: &str, message: &Message) -> String {
    let lines: Vec<_> = message.to_string().lines().map(printable).collect();
    line(indented(format!("{subject}: {}", lines.join("\n"))))
}

/// Breaks a long line where a reason starts, or else between the items of a list. So each phrase stays on one line.
fn folded(mut rest: &str) -> Vec<&str> {
    // The search takes quadratic time, and a longer line only quotes bad input.
    const MOST_BYTES: usize = 4096;
    if rest.len() > MOST_BYTES {
        return vec![rest];
    }
    let mut lines = Vec::new();
    let mut room = WIDTH;
    while display_width(rest) > room {
        let Some(end) = last_break(rest, ": ", room).or_else(|| last_break(rest, ", ", room)) else { break };
        lines.push(&rest[..end]);
        rest = &rest[end + 1..];
        room = WIDTH - INDENT.len();
    }
    lines.push(rest);
    lines
}

/// The end of the longest start of `text` that fits, and that ends at `mark` outside quotes.
fn last_break(text: &str, mark: &str, room: usize) -> Option<usize> {
    // A line that holds only a label such as `warning:` would save nothing.
    const SHORTEST: usize = 12;
    let mut ends = text.rmatch_indices(mark).map(|(start, _)| start + 1);
    ends.find(|&end| {
        (SHORTEST..=room).contains(&display_width(&text[..end]))
            && text[..end].matches('`').count().is_multiple_of(2)
    })
}

/// In a pipe no phrase is broken, so that a script can search for it.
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_line_is_broken_between_its_parts_and_never_in_a_quote() {
        let long = "x".repeat(50);
        let table = [
            (
                "error: a.toml: line 1: short\nDo this.".to_owned(),
                "error: a.toml: line 1: short\n  Do this.".to_owned(),
            ),
            (
                format!("error: {long}: found `a: b`, {long}"),
                format!("error: {long}:\n  found `a: b`, {long}"),
            ),
            (format!("error: {long}, {long}, a"), format!("error: {long},\n  {long}, a")),
            (format!("error: {long} {long}"), format!("error: {long} {long}")),
            ("a, ".repeat(100_000), "a, ".repeat(100_000)),
        ];
        for (message, lines) in table {
            assert_eq!(indented(message), lines);
        }
    }
}
