//! Removes the answers in `out` whose tests are gone.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::base::names::path_key;
use crate::base::wording::listed;
use crate::base::{paths, say};
use crate::model::{Event, EventSink, Problem, Test};
use crate::store::{Listing, Origins, Store, Writer};
use crate::text;

pub fn remove(problem: &Problem, origins: &Origins, store: &Store, events: &dyn EventSink) {
    let name = &problem.name;
    let mut removed = Vec::new();
    for relative in find(problem, origins, &store.writer) {
        let path = problem.out.join(&relative);
        match store.remove_orphan(problem, &relative, origins) {
            Ok(()) => removed.push(path),
            Err(_) if !path.exists() => {} // Another shard was quicker.
            Err(error) => {
                events.advise(say!("{name}: cannot remove an answer that has no test: {error}", name, error))
            }
        }
    }
    if removed.is_empty() {
        return;
    }
    let count = removed.len();
    let files = listed(removed);
    events.emit(Event::Note(if store.dry_run {
        say!("{name}: would remove {count} {count|answer|answers} with no test: {files}", name, count, files)
    } else {
        say!("{name}: removed {count} {count|answer|answers} with no test: {files}", name, count, files)
    }));
}

/// Only what `run` wrote counts, and only if it is as `run` wrote it. The paths are below the problem's `out`.
fn find(problem: &Problem, origins: &Origins, writer: &Writer) -> Vec<PathBuf> {
    if problem.folder.is_read_in_part || !origins.has_other_answers() {
        return Vec::new();
    }
    let sources = Listing::of(&problem.dir, |_| true);
    if !sources.unreadable.is_empty() {
        return Vec::new();
    }
    // A pattern or a flag may have left an input out, so every file that may be an input keeps its answer.
    let outputs = problem.tests.iter().flat_map(Test::each_output);
    let mut wanted: HashSet<_> = outputs.map(|test| path_key(&test.relative_in_out())).collect();
    let mut stems = HashSet::new();
    for file in &sources.files {
        for layout in problem.folder.layouts.iter().filter(|layout| layout.includes(&file.relative)) {
            wanted.extend(layout.answers(&file.relative).map(|(_, name)| path_key(&name)));
            stems.insert(stem(&file.relative));
        }
    }
    let mut strays = Listing::of(&problem.out, |_| true).files;
    strays.retain(|file| {
        !file.is_link && !wanted.contains(&path_key(&file.relative)) && !stems.contains(&stem(&file.relative))
    });
    let mut orphans = Vec::new();
    for answer in strays.iter().map(|file| &file.relative) {
        let Some(input) = origins.input_of(answer) else { continue };
        let mut namesakes = sources.files.iter().filter(|file| stem(&file.relative) == stem(answer));
        let is_input = |path: PathBuf| text::digest(&path.as_path()).is_ok_and(|digest| digest == input);
        if namesakes.any(|file| is_input(paths::join(&problem.dir, &file.relative))) {
            continue;
        }
        orphans.push(answer.clone());
        for name in problem.io.other_outputs() {
            for other in [answer.with_file_name(name), answer.with_extension(name)] {
                if !wanted.contains(&path_key(&other)) && writer.has_written(&problem.out.join(&other)) {
                    orphans.push(other);
                }
            }
        }
    }
    orphans
}

fn stem(path: &Path) -> String {
    path_key(&path.with_extension(""))
}
