//! As much of a file's hunks as a person will read, on a terminal or on the page.

use std::io;

use crate::base::say;
use crate::base::wording::{characters, printable};
use crate::store::{Change, Review};

/// In bytes.
const LONGEST_LINE: usize = 200;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Same,
    Added,
    Removed,
    /// The header of a hunk.
    Place,
    Remark,
}

#[derive(Default)]
pub struct Excerpt {
    pub lines: Vec<(Kind, String)>,
    pub is_cut: bool,
    /// The latest lines are so many of one kind.
    run: usize,
    /// So many lines at the end of that run are left out.
    hidden: usize,
}

impl Excerpt {
    /// A change of at most `most` lines is shown whole. Of a longer one, both the old and the new lines get a share.
    pub fn of(review: &Review, change: &Change, most: usize) -> io::Result<Self> {
        let is_long = change.added_lines + change.removed_lines > most;
        let longest_run = if is_long { most / 4 } else { usize::MAX };
        let mut excerpt = Self::default();
        let mut line = Vec::new();
        for piece in review.hunks(change) {
            for part in piece?.split_inclusive(|&byte| byte == b'\n') {
                line.extend(part.iter().take(LONGEST_LINE + 1 - line.len()));
                if !part.ends_with(b"\n") {
                    continue;
                }
                if is_long && excerpt.lines.len() >= most {
                    excerpt.end_run();
                    let rest = say!(
                        "… and more: in all, {added} {added|line|lines} added and {removed} removed",
                        added = change.added_lines,
                        removed = change.removed_lines
                    );
                    excerpt.lines.push((Kind::Remark, rest.to_string()));
                    return Ok(Self { is_cut: true, ..excerpt });
                }
                excerpt.add(&line, longest_run);
                line.clear();
            }
        }
        excerpt.end_run();
        Ok(excerpt)
    }

    /// A `line` that was too long has lost its line end.
    fn add(&mut self, line: &[u8], longest_run: usize) {
        let kind = match line[0] {
            b'+' => Kind::Added,
            b'-' => Kind::Removed,
            b'@' => Kind::Place,
            b'\\' => Kind::Remark,
            _ => Kind::Same,
        };
        if self.lines.last().is_some_and(|(last, _)| *last != kind) {
            self.end_run();
        }
        self.run += 1;
        if self.run > longest_run {
            self.hidden += 1;
            return;
        }
        let text = match line.strip_suffix(b"\n") {
            Some(whole) if kind == Kind::Same => visible(whole),
            // A blank at the end may be the whole change.
            Some(whole) => {
                let text = whole.strip_suffix(b"\r").unwrap_or(whole);
                let blanks = text.iter().rev().take_while(|&&byte| byte == b' ').count();
                visible(&text[..text.len() - blanks]) + &"·".repeat(blanks) + &visible(&whole[text.len()..])
            }
            None => {
                self.is_cut = true;
                visible(line) + "…"
            }
        };
        self.lines.push((kind, text));
    }

    fn end_run(&mut self) {
        if let count @ 1.. = self.hidden {
            self.lines.push((Kind::Remark, say!("… {count} more {count|line|lines}", count).to_string()));
            self.is_cut = true;
        }
        self.run = 0;
        self.hidden = 0;
    }
}

fn visible(bytes: &[u8]) -> String {
    printable(characters(bytes).collect::<String>())
}
