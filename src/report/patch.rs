//! `--diff`: a patch for `git apply` on standard output, or the start of it on a terminal.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::console::Console;
use super::excerpt::{Excerpt, Kind};
use super::style::{ADDED, FAINT, HEADING, PLACE, REMOVED, styled};
use super::{Locales, Reporter};
use crate::base::paths::{real, real_entry, top_of_checkout, way_from};
use crate::base::wording::printable;
use crate::base::{Locale, interrupt, say};
use crate::model::{Event, EventSink};
use crate::store::{Change, Review, Writer};

/// A terminal gets about so many lines of one file, and of all files.
const FILE_LINES: usize = 40;
const ALL_LINES: usize = 200;

pub struct Patch {
    pub console: Arc<Console>,
    pub writer: Arc<Writer>,
}

impl Reporter for Patch {
    fn locale(&self, locales: Locales) -> Locale {
        locales.output
    }

    fn render(&self, event: &Event, events: &dyn EventSink) -> io::Result<()> {
        // A part of a patch would pass for the whole.
        if !matches!(event, Event::Finished(_)) || interrupt::requested() {
            return Ok(());
        }
        let review = &self.writer.review;
        let changes = review.changes();
        let here = real(Path::new("."));
        // Git reads a patch's paths from the top of the repository.
        let top = top_of_checkout(&here).unwrap_or(&here);
        if io::stdout().is_terminal() {
            let text = for_terminal(review, &changes, top)?;
            return self.console.print_with(|| anstream::stdout().write_all(text.as_bytes()));
        }
        self.console.print_with(|| {
            let mut out = BufWriter::new(io::stdout().lock());
            for change in &changes {
                out.write_all(&header(change, top))?;
                for piece in review.hunks(change) {
                    out.write_all(&piece?)?;
                }
            }
            out.flush()
        })?;
        warn_of_outside_files(&changes, &here, top, events);
        Ok(())
    }
}

/// In a repository, `git apply` passes over such files in silence.
fn warn_of_outside_files(changes: &[Change], here: &Path, top: &Path, events: &dyn EventSink) {
    let outside =
        |folder| changes.iter().map(Change::path).find(|path| !real_entry(path).starts_with(folder));
    if let Some(path) = outside(top) {
        events.advise(say!(
            "{path} is outside {top}\n\
             Apply the patch in that folder, with `git apply --unsafe-paths`.",
            path,
            top
        ));
    } else if let Some(path) = outside(here) {
        events.advise(say!("{path} is outside the working folder\nApply the patch in {top}.", path, top));
    }
}

fn header(change: &Change, top: &Path) -> Vec<u8> {
    let from_top = |path: &Path| -> PathBuf { way_from(top, &real_entry(path)) };
    let new = from_top(change.path());
    let old = match &change.old {
        Some(old) if old != change.path() => from_top(old),
        _ => new.clone(),
    };
    let mut text = Vec::new();
    let mut line = |parts: &[&[u8]]| {
        text.extend(parts.concat());
        text.push(b'\n');
    };
    line(&[b"diff --git ", &quoted("a/", &old), b" ", &quoted("b/", &new)]);
    if change.old.is_none() {
        line(&[b"new file mode 100644"]);
    } else if change.new.is_none() {
        line(&[b"deleted file mode ", if change.is_link { b"120000" } else { b"100644" }]);
    } else if old != new {
        line(&[b"rename from ", &quoted("", &old)]);
        line(&[b"rename to ", &quoted("", &new)]);
    }
    if change.has_hunks() {
        line(&[b"--- ", &label(change.old.is_some(), "a/", &old)]);
        line(&[b"+++ ", &label(change.new.is_some(), "b/", &new)]);
    }
    text
}

/// A tab ends a name that has a blank in it.
fn label(exists: bool, side: &str, path: &Path) -> Vec<u8> {
    let mut name = if exists { quoted(side, path) } else { b"/dev/null".to_vec() };
    if name.contains(&b' ') {
        name.push(b'\t');
    }
    name
}

/// As git quotes a name with `core.quotePath` off, which leaves diacritics readable.
fn quoted(side: &str, path: &Path) -> Vec<u8> {
    let parts: Vec<_> = path.iter().map(|part| part.as_encoded_bytes()).collect();
    let plain = [side.as_bytes(), &parts.join(&b'/')].concat();
    let is_unicode = path.to_str().is_some();
    let mut escaped = Vec::new();
    for &byte in &plain {
        if byte == b'"' || byte == b'\\' {
            escaped.extend([b'\\', byte]);
        } else if byte.is_ascii_control() || !byte.is_ascii() && !is_unicode {
            escaped.extend(format!("\\{byte:03o}").bytes());
        } else {
            escaped.push(byte);
        }
    }
    if escaped == plain { plain } else { [b"\"", &escaped[..], b"\""].concat() }
}

fn for_terminal(review: &Review, changes: &[Change], top: &Path) -> io::Result<String> {
    let mut lines = Vec::new();
    let mut is_cut = false;
    for (index, change) in changes.iter().enumerate() {
        if lines.len() >= ALL_LINES {
            let count = changes.len() - index;
            lines.push(styled(FAINT, say!("… and {count} more {count|file|files}", count)));
            is_cut = true;
            break;
        }
        for line in String::from_utf8_lossy(&header(change, top)).lines() {
            lines.push(styled(HEADING, printable(line.trim_end_matches('\t'))));
        }
        let excerpt = Excerpt::of(review, change, FILE_LINES)?;
        is_cut |= excerpt.is_cut;
        for (kind, line) in excerpt.lines {
            lines.push(match kind {
                Kind::Same => line,
                Kind::Added => styled(ADDED, line),
                Kind::Removed => styled(REMOVED, line),
                Kind::Place => styled(PLACE, line),
                Kind::Remark => styled(FAINT, line),
            });
        }
    }
    if is_cut {
        lines
            .push(say!("The patch is cut short. Send it to a file or a pager to see all of it.").to_string());
    }
    if !lines.is_empty() {
        lines.push("\n".into());
    }
    Ok(lines.join("\n"))
}
