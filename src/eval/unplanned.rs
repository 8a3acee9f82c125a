//! Moves the tests that `gen` once wrote, and that have left the plan, to the backups.

use crate::base::wording::listed;
use crate::base::{Message, say};
use crate::model::{EventSink, Problem, Test};
use crate::store::{Manifest, Store};

/// The tests stay unless all of the plan was written: until then they may be the only good tests.
pub fn retire(
    problem: &Problem,
    wrote_all: bool,
    store: &Store,
    manifest: &Manifest,
    events: &dyn EventSink,
) {
    let name = &problem.name;
    let warn = |tests: &[&Test], sentence: fn(&str, usize, Message) -> Message| {
        if !tests.is_empty() {
            events.advise(sentence(name, tests.len(), listed(tests.iter().map(|test| &test.input))));
        }
    };
    let (generated, edited): (Vec<_>, Vec<_>) =
        problem.folder.unplanned.iter().partition(|test| manifest.has_test(test));
    warn(&edited, |name, count, inputs| {
        say!(
            "{name}: {count} {count|test|tests} left the plan and will stay, since you edited the answer: {inputs}",
            name,
            count,
            inputs
        )
    });
    if !wrote_all {
        return warn(&generated, |name, count, inputs| {
            say!(
                "{name}: {count} {count|test|tests} left the plan and will stay until `gen` writes all of it, \
                 with no shard and no failure: {inputs}",
                name,
                count,
                inputs
            )
        });
    }
    if store.dry_run {
        return warn(&generated, |name, count, inputs| {
            say!(
                "{name}: {count} {count|test|tests} left the plan and would move to the backups: {inputs}",
                name,
                count,
                inputs
            )
        });
    }
    let mut moved = Vec::new();
    for test in generated {
        let input = &test.input;
        match store.remove_test(problem, test) {
            Ok(()) => moved.push(test),
            Err(error) => events.advise(say!(
                "{name}: 1 test left the plan and will stay ({error}): {input}",
                name,
                error,
                input
            )),
        }
    }
    warn(&moved, |name, count, inputs| {
        say!(
            "{name}: {count} {count|test|tests} left the plan and moved to the backups: {inputs}",
            name,
            count,
            inputs
        )
    });
}
