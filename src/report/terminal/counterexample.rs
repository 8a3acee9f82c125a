//! What `stress` found.

use std::path::Path;

use bstr::ByteSlice;

use crate::base::wording::{printable, shortened_bytes};
use crate::base::{Message, ToMessage, say};
use crate::model::Counterexample;
use crate::report::prose::about;
use crate::report::style::{HEADING, styled, styled_status};

const MOST_LINES: usize = 30;

pub fn text(
    found: &Counterexample,
    program: &Path,
    saved_as: Option<&Path>,
    command_line: &str,
    is_verbose: bool,
) -> String {
    let mut text = about(&styled_status(&found.failure), &found.failure.to_message());
    if let Some(file) = saved_as {
        text += &section(say!("The input, saved as {file}:", file), &found.input);
    }
    if let Some([answer, output]) = &found.answer_and_output {
        text += &section(say!("The right answer:"), answer);
        text += &section(say!("The answer of {program}:", program), output);
    }
    if is_verbose && !found.failure.stderr.is_empty() {
        text += &section(say!("Its error messages:"), found.failure.stderr.as_bytes());
    }
    format!("{text}\n{}\n", say!("To repeat: {command_line}", command_line))
}

fn section(heading: Message, bytes: &[u8]) -> String {
    let mut text = format!("\n{}\n", styled(HEADING, heading));
    let mut lines = bytes.lines();
    for line in lines.by_ref().take(MOST_LINES) {
        text += &format!("  {}\n", printable(shortened_bytes(line, 120)));
    }
    if bytes.is_empty() {
        text += &format!("  {}\n", say!("(nothing)"));
    } else if lines.next().is_some() {
        text += "  …\n";
    }
    text
}
