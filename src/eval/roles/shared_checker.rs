//! The checkers that DMOJ and VNOJ call by one name. A verdict counts only where both judges would give it.

use std::io::{self, BufRead, BufReader};

use crate::base::{Message, ToMessage, say};
use crate::model::{Doubt, Failure, SharedChecker, Verdict};
use crate::text::{self, Comparer, Readable};

/// `None` if `output` is right on both judges.
pub fn difference(
    checker: SharedChecker,
    output: &dyn Readable,
    answer: &dyn Readable,
) -> Result<Option<Message>, Failure> {
    let difference = Comparer::FilledLines.difference(output, answer)?;
    let doubt = match checker {
        SharedChecker::Standard => {
            let words = Comparer::Words { ignore_case: false };
            if difference.is_none() || words.difference(output, answer)?.is_some() {
                return Ok(difference);
            }
            Doubt {
                finding: say!(
                    "the output differs from the answer only in line breaks\n\
                     The checker `standard` allows that on VNOJ, but not on DMOJ."
                ),
                remedy: say!("Add --checker words for VNOJ, or --checker filled-lines for DMOJ."),
            }
        }
        SharedChecker::LineCount => {
            let Lines { right, wrong } = lines_on_dmoj(output, answer)?;
            let judges_agree = if difference.is_none() { wrong == 0 } else { right == 0 };
            if judges_agree {
                return Ok(difference);
            }
            Doubt {
                finding: say!(
                    "`linecount` scores this output differently on DMOJ and on VNOJ\n\
                     DMOJ gives points for each equal line. VNOJ gives all or nothing."
                ),
                remedy: say!(
                    "Add --checker filled-lines to score as VNOJ does.\n\
                     Or name the source of a checker with --checker."
                ),
            }
        }
    };
    Err(Failure::new(Verdict::CheckerError, doubt.to_message()))
}

struct Lines {
    right: usize,
    wrong: usize,
}

/// An output with more lines than the answer has no right line.
fn lines_on_dmoj(output: &dyn Readable, answer: &dyn Readable) -> io::Result<Lines> {
    let mut found = filled_lines(output)?;
    let mut lines = Lines { right: 0, wrong: 0 };
    for expected in filled_lines(answer)? {
        let expected = expected?;
        if found.next().transpose()?.is_some_and(|line| line.trim_ascii() == expected.trim_ascii()) {
            lines.right += 1;
        } else {
            lines.wrong += 1;
        }
    }
    Ok(if found.next().is_some() { Lines { right: 0, wrong: 1 } } else { lines })
}

fn filled_lines(text: &dyn Readable) -> io::Result<impl Iterator<Item = io::Result<Vec<u8>>>> {
    let lines = BufReader::new(text::decoded(text.reader()?)).split(b'\n');
    Ok(lines.filter(|line| !matches!(line.as_deref(), Ok(b"" | b"\r"))))
}
