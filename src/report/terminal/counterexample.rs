//! What `stress` found.

use std::path::Path;

use super::results::indented;
use crate::base::ToMessage;
use crate::base::wording::{printable, shortened_bytes};
use crate::model::Counterexample;
use crate::report::Verbosity;
use crate::report::style::{HEADING, style_of};

pub fn text(
    found: &Counterexample,
    program: &Path,
    saved_as: Option<&Path>,
    command_line: &str,
    verbosity: Verbosity,
) -> String {
    let (verdict, style) = (found.failure.verdict, style_of(found.failure.verdict));
    let mut text =
        format!("{style}{verdict}{style:#} {}\n", indented(&found.failure.to_message().to_string()));
    if let Some(saved) = saved_as {
        text += &section(&format!("Input, saved as {}", printable(saved)), &found.input);
    }
    if let Some([answer, output]) = &found.answer_and_output {
        text += &section("The right answer", answer);
        text += &section(&format!("The answer of {}", printable(program)), output);
    }
    if verbosity == Verbosity::Verbose && !found.failure.stderr.is_empty() {
        text += &section("Its standard error", found.failure.stderr.as_bytes());
    }
    format!("{text}\nTo repeat: {command_line}\n")
}

fn section(heading: &str, bytes: &[u8]) -> String {
    const LINES: usize = 30;
    let mut rest = bytes.split_inclusive(|&byte| byte == b'\n');
    let shown = |line: &[u8]| {
        let line = line.strip_suffix(b"\r\n").or(line.strip_suffix(b"\n")).unwrap_or(line);
        format!("  {}\n", printable(shortened_bytes(line, 120)))
    };
    let lines: String = rest.by_ref().take(LINES).map(shown).collect();
    let end = if bytes.is_empty() {
        "  (nothing)\n"
    } else if rest.next().is_some() {
        "  …\n"
    } else {
        ""
    };
    format!("\n{HEADING}{heading}:{HEADING:#}\n{lines}{end}")
}
