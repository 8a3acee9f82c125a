//! Moves the tests that `gen` once wrote, and that have left the plan, to the backups.

use crate::base::say;
use crate::base::wording::listed;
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
    let inputs = |tests: &[&Test]| listed(tests.iter().map(|test| &test.input));
    let left = problem.folder.unplanned.iter().filter(|test| test.input.exists());
    let (mut generated, edited): (Vec<_>, Vec<_>) = left.partition(|test| manifest.has_test(test));
    if !edited.is_empty() {
        events.advise(say!(
            "{name}: {count} {count|test|tests} left the plan and will stay: {inputs}\n\
             `gen` does not move a test whose answer you have edited.",
            name,
            count = edited.len(),
            inputs = inputs(&edited)
        ));
    }
    if wrote_all {
        generated.retain(|test| {
            let Err(error) = store.remove_test(problem, test) else { return true };
            let input = &test.input;
            events.advise(say!(
                "{name}: {input} left the plan, but cannot be moved: {error}",
                name,
                error,
                input
            ));
            false
        });
    }
    if generated.is_empty() {
        return;
    }
    let count = generated.len();
    let inputs = inputs(&generated);
    events.advise(if !wrote_all {
        say!(
            "{name}: {count} {count|test|tests} left the plan and will stay: {inputs}\n\
             Old tests move to the backups only when `gen` writes the whole plan.\n\
             Run `gen` with no --shard, and fix any test that fails.",
            name,
            count,
            inputs
        )
    } else if store.dry_run {
        say!(
            "{name}: {count} {count|test|tests} left the plan: {inputs}\n\
             {count|It|They} would move to the backups.",
            name,
            count,
            inputs
        )
    } else {
        say!(
            "{name}: {count} {count|test|tests} left the plan: {inputs}\n\
             {count|It|They} moved to the backups.",
            name,
            count,
            inputs
        )
    });
}
