//! The hunks of a unified diff, in linear time and bounded memory, however long the texts and their lines are.
//!
//! Each text has two readers. The first hashes a window of lines, and the windows are compared. The second follows,
//! and copies the lines that the patch shows. If lines have moved by more than a window, the patch is still right,
//! but longer than it need be.

use std::io::{self, BufRead, BufReader, Read, Write};

use twox_hash::XxHash3_128;

use super::Change;
use super::spool::{Spool, Spooled};
use super::steps::{Step, WINDOW, steps};
use crate::base::{Hasher128, interrupt};
use crate::text::Readable;

const CONTEXT: usize = 3;

pub fn compare(old: &dyn Readable, new: &dyn Readable, spool: &Spool) -> io::Result<Change> {
    let mut hunks = Hunks {
        old: Lines::of(old)?,
        new: Lines::of(new)?,
        same: 0,
        start: None,
        body: Spooled::new(spool),
        done: Spooled::new(spool),
    };
    let mut old = Window { lines: Lines::of(old)?, hashes: Vec::new() };
    let mut new = Window { lines: Lines::of(new)?, hashes: Vec::new() };
    let mut change = Change::default();
    loop {
        interrupt::check()?;
        old.fill()?;
        new.fill()?;
        if old.hashes.is_empty() && new.hashes.is_empty() {
            break;
        }
        let mut old_taken = 0;
        let mut new_taken = 0;
        for Step { is_same, old_lines, new_lines } in steps(&old.hashes, &new.hashes) {
            old_taken += old_lines;
            new_taken += new_lines;
            if is_same {
                hunks.same += old_lines;
            } else {
                hunks.replace(old_lines, new_lines)?;
                change.removed_lines += old_lines;
                change.added_lines += new_lines;
            }
        }
        old.hashes.drain(..old_taken);
        new.hashes.drain(..new_taken);
    }
    hunks.end_hunk()?;
    Ok(Change { pieces: hunks.done.into_pieces()?, ..change })
}

struct Lines<'a> {
    reader: BufReader<Box<dyn Read + 'a>>,
    /// How many lines have been read.
    count: usize,
}

impl<'a> Lines<'a> {
    fn of(text: &'a dyn Readable) -> io::Result<Self> {
        Ok(Self { reader: BufReader::with_capacity(32 << 10, text.reader()?), count: 0 })
    }

    /// Hands the next line to `take` in parts. Tells whether it has a line end.
    fn read(&mut self, mut take: impl FnMut(&[u8]) -> io::Result<()>) -> io::Result<bool> {
        self.count += 1;
        loop {
            let bytes = self.reader.fill_buf()?;
            let end = memchr::memchr(b'\n', bytes);
            let length = end.map_or(bytes.len(), |end| end + 1);
            take(&bytes[..length])?;
            self.reader.consume(length);
            if end.is_some() || length == 0 {
                return Ok(end.is_some());
            }
        }
    }

    fn skip(&mut self, count: usize) -> io::Result<()> {
        for _ in 0..count {
            self.read(|_| Ok(()))?;
        }
        Ok(())
    }

    fn copy(&mut self, count: usize, sign: u8, to: &mut Spooled) -> io::Result<()> {
        for _ in 0..count {
            to.push(&[sign])?;
            if !self.read(|part| to.push(part))? {
                to.push(b"\n\\ No newline at end of file\n")?;
            }
        }
        Ok(())
    }
}

struct Window<'a> {
    lines: Lines<'a>,
    /// A line's hash covers its line end.
    hashes: Vec<u128>,
}

impl Window<'_> {
    fn fill(&mut self) -> io::Result<()> {
        while self.hashes.len() < WINDOW {
            let bytes = self.lines.reader.fill_buf()?;
            if bytes.is_empty() {
                break;
            }
            // Both ways give the same hash, and the first is much quicker for a short line.
            if let Some(end) = memchr::memchr(b'\n', bytes) {
                self.hashes.push(XxHash3_128::oneshot(&bytes[..=end]));
                self.lines.reader.consume(end + 1);
            } else {
                let mut hasher = Hasher128::default();
                self.lines.read(|part| hasher.write_all(part))?;
                self.hashes.push(hasher.finish_128());
            }
        }
        Ok(())
    }
}

struct Hunks<'a> {
    old: Lines<'a>,
    new: Lines<'a>,
    /// So many lines that both texts share come next.
    same: usize,
    /// `None` between hunks.
    start: Option<Start>,
    /// The lines of this hunk wait until its header, which counts them, is known.
    body: Spooled<'a>,
    done: Spooled<'a>,
}

/// How many lines of each text come before a hunk.
struct Start {
    old: usize,
    new: usize,
}

impl Hunks<'_> {
    fn replace(&mut self, removed: usize, added: usize) -> io::Result<()> {
        if self.same > 2 * CONTEXT {
            self.end_hunk()?;
        }
        if self.start.is_none() {
            let hidden = self.same.saturating_sub(CONTEXT);
            self.old.skip(hidden)?;
            self.new.skip(hidden)?;
            self.same -= hidden;
            self.start = Some(Start { old: self.old.count, new: self.new.count });
        }
        self.show_same(self.same)?;
        self.old.copy(removed, b'-', &mut self.body)?;
        self.new.copy(added, b'+', &mut self.body)
    }

    fn show_same(&mut self, count: usize) -> io::Result<()> {
        self.same -= count;
        self.new.skip(count)?;
        self.old.copy(count, b' ', &mut self.body)
    }

    fn end_hunk(&mut self) -> io::Result<()> {
        let Some(start) = self.start.take() else { return Ok(()) };
        self.show_same(self.same.min(CONTEXT))?;
        let old = range(start.old, self.old.count);
        let new = range(start.new, self.new.count);
        self.done.push(format!("@@ -{old} +{new} @@\n").as_bytes())?;
        self.done.append(&mut self.body)
    }
}

/// The lines after line `before`, up to line `last`, as a hunk's header names them.
fn range(before: usize, last: usize) -> String {
    match last - before {
        0 => format!("{before},0"),
        1 => last.to_string(),
        count => format!("{},{count}", before + 1),
    }
}
