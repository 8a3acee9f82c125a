//! Tells a checker's own crash from one that it quotes from an output.

use std::io::{self, Read};

use super::Call;
use super::testlib::REJECTIONS;
use crate::model::Language;

/// What these languages print as they die. They then exit with 1 or 2, as a checker does for a wrong answer.
const REPORTS: [(Language, &str); 4] = [
    (Language::Python, "Traceback (most recent call last)"),
    (Language::Java, "Exception in thread"),
    (Language::Pascal, "Runtime error "),
    (Language::Rust, " panicked at "),
];
/// A quote is looked for in so many bytes of the output.
const SEARCHED: u64 = 1 << 20;

/// What the reports of crashes in a program's words come to.
#[derive(PartialEq, Eq)]
pub enum Reports {
    None,
    Quoted,
    Own,
}

impl Call<'_> {
    /// `streams` are what the program has said.
    pub(super) fn reports_in(&self, streams: &[&str]) -> io::Result<Reports> {
        if !streams.iter().any(|said| REPORTS.iter().any(|(_, report)| said.contains(report))) {
            return Ok(Reports::None);
        }
        let mut output = Vec::new();
        self.output.reader()?.take(SEARCHED).read_to_end(&mut output)?;
        let output = String::from_utf8_lossy(&output);
        let is_own = streams.iter().any(|said| has_own_report(said, self.program.language(), &output));
        Ok(if is_own { Reports::Own } else { Reports::Quoted })
    }
}

/// An executable has no `language`, so it may crash in any.
fn has_own_report(said: &str, language: Option<Language>, output: &str) -> bool {
    // Whatever follows a rejection, the verdict has been given.
    let is_rejection = |line: &&str| REJECTIONS.iter().any(|mark| line.starts_with(mark.trim_end()));
    let lines: Vec<_> = said.lines().take_while(|line| !is_rejection(line)).collect();
    for (index, line) in lines.iter().enumerate() {
        let frame = lines.get(index + 1).filter(|next| next.starts_with([' ', '\t'])).map(|next| next.trim());
        for (speaker, report) in REPORTS {
            let is_report = line.starts_with(report) || line.contains(report) && frame.is_some();
            let is_quoted = output.contains(report) && frame.is_none_or(|frame| output.contains(frame));
            let is_panic = speaker == Language::Rust && line.starts_with("thread '") && line.contains(report);
            if (is_report || is_panic) && !is_quoted && language.is_none_or(|own| own == speaker) {
                return true;
            }
        }
    }
    false
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_report_of_its_own_is_a_crash() {
        let trace = |file: &str| format!("Traceback (most recent call last):\n  File \"{file}\"\n");
        let cases = [
            ("Traceback (most recent call last):".to_owned(), String::new(), true),
            (format!("n=3{}", trace("check.py")), trace("SUM.py"), true),
            (format!("found:\n{}", trace("SUM.py")), trace("SUM.py"), false),
            (format!("wrong answer\n{}", trace("SUM.py")), String::new(), false),
            ("found 'Traceback (most recent call last):'".to_owned(), String::new(), false),
        ];
        for (said, output, expected) in cases {
            assert_eq!(has_own_report(&said, Some(Language::Python), &output), expected, "{said}");
        }
    }
}
