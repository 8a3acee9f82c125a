//! The part of the page that shows how tests and answers change.

use std::io;

use maud::{Markup, html};

use crate::base::wording::printable;
use crate::base::{Message, say};
use crate::report::excerpt::{Excerpt, Kind};
use crate::store::{Change, Review};

/// With more, the page would be slow to open. The other files are only named.
const FILE_LINES: usize = 200;
const ALL_LINES: usize = 20_000;

pub fn section(review: &Review, dry_run: bool) -> io::Result<Markup> {
    let mut files = Vec::new();
    let mut shown = 0;
    for change in review.changes() {
        let lines =
            if shown < ALL_LINES { Excerpt::of(review, &change, FILE_LINES)?.lines } else { Vec::new() };
        shown += lines.len();
        files.push(html! {
            h3 { (printable(change.path())) " " small { (remark(&change)) } }
            @if !lines.is_empty() {
                pre { @for (kind, line) in &lines {
                    @match kind {
                        Kind::Same => { (line) }
                        Kind::Added => { ins { (line) } }
                        Kind::Removed => { del { (line) } }
                        Kind::Place | Kind::Remark => { small { (line) } }
                    } "\n"
                } }
            } "\n"
        });
    }
    let title = if dry_run { say!("What would change") } else { say!("What changed") };
    Ok(html! {
        @if !files.is_empty() { h2 { (title) } "\n" }
        @for file in files { (file) }
    })
}

fn remark(change: &Change) -> Message {
    let added = change.added_lines;
    let removed = change.removed_lines;
    match (&change.old, &change.new) {
        (None, _) => say!("a new file, +{added}", added),
        (_, None) => say!("the whole file, −{removed}", removed),
        (Some(old), Some(new)) if old != new => say!("from {old}, +{added} −{removed}", old, added, removed),
        _ => say!("+{added} −{removed}", added, removed),
    }
}
