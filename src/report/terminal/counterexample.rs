//! What `stress` found.

use std::path::Path;

use super::results::indented;
use crate::base::wording::{printable, shortened};
use crate::model::Counterexample;
use crate::report::style::{HEADING, style_of};

pub fn text(found: &Counterexample, program: &Path, saved_as: Option<&Path>, command_line: &str) -> String {
    let (verdict, style) = (found.failure.verdict, style_of(found.failure.verdict));
    let mut text = format!("{style}{verdict}{style:#} {}\n", indented(&found.failure.message));
    if let Some(saved) = saved_as {
        text += &section(&format!("Input, saved as {}", printable(saved)), &found.input);
    }
    if let Some([answer, output]) = &found.answer_and_output {
        text += &section("The right answer", answer);
        text += &section(&format!("The answer of {}", printable(program)), output);
    }
    format!("{text}\nTo repeat: {command_line}\n")
}

fn section(heading: &str, bytes: &[u8]) -> String {
    const LINES: usize = 30;
    let start = String::from_utf8_lossy(&bytes[..bytes.len().min(1 << 16)]);
    let lines: String =
        start.lines().take(LINES).map(|line| format!("  {}\n", printable(shortened(line, 120)))).collect();
    let end = if bytes.is_empty() {
        "  (nothing)\n"
    } else if start.lines().count() > LINES {
        "  …\n"
    } else {
        ""
    };
    format!("\n{HEADING}{heading}:{HEADING:#}\n{lines}{end}")
}
