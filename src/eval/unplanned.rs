//! Moves the tests that `gen` once wrote, and that have left the plan, to the backups.

use crate::base::wording::{counted, listed, printable};
use crate::model::{EventSink, Problem, Test};
use crate::store::{Manifest, Store};

/// They stay unless the plan was written `is_whole`: until then they may be the only good tests.
pub fn retire(problem: &Problem, is_whole: bool, store: &Store, manifest: &Manifest, events: &dyn EventSink) {
    let warn = |tests: &[&Test], fate: &str| {
        if !tests.is_empty() {
            let (name, count) = (printable(&problem.name), counted(tests.len(), "test"));
            let inputs = listed(tests.iter().map(|test| printable(&test.input)));
            events.advise(format!("{name}: {count} left the plan and {fate}: {inputs}"));
        }
    };
    let (mut own, edited): (Vec<_>, Vec<_>) =
        problem.folder.unplanned.iter().partition(|test| manifest.has_test(test));
    warn(&edited, "will stay, since you edited the answer");
    if !is_whole {
        return warn(&own, "will stay until `gen` writes all of it, with no shard and no failure");
    }
    if store.dry_run {
        return warn(&own, "would move to the backups");
    }
    own.retain(|test| {
        let moved = store.remove_test(problem, test);
        moved.map_err(|error| warn(&[test], &format!("will stay ({error})"))).is_ok()
    });
    warn(&own, "moved to the backups");
}
