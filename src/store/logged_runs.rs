//! What a problem's timing logs say of each test's last run.

use std::collections::HashMap;
use std::path::Path;

use crate::base::names::{unicode, with_slashes};
use crate::model::{Test, Verdict};
use crate::{os, text};

/// By the path of each input. The logs of shards may disagree.
#[derive(Default)]
pub struct LoggedRuns(HashMap<String, Vec<Row>>);

#[derive(serde::Deserialize)]
struct Row {
    input: String,
    status: String,
}

impl Row {
    fn has_succeeded(&self) -> bool {
        [Verdict::Created, Verdict::Updated, Verdict::Unchanged]
            .iter()
            .any(|verdict| verdict.to_string() == self.status)
    }
}

impl LoggedRuns {
    /// `out` is the problem's folder for answers and logs.
    pub fn read(out: &Path) -> Self {
        let is_log = |name: String| name.starts_with("timing.") && name.ends_with(".csv");
        let logs =
            out.read_dir().into_iter().flatten().flatten().filter(|log| is_log(unicode(log.file_name())));
        let mut runs = Self::default();
        for log in logs.filter_map(|log| os::open_regular(&log.path()).ok()) {
            for row in csv::Reader::from_reader(text::decoded(log)).into_deserialize::<Row>().flatten() {
                runs.0.entry(row.input.trim_start_matches("./").into()).or_default().push(row);
            }
        }
        runs
    }

    pub fn has_failed(&self, test: &Test) -> bool {
        self.always(test, |row| !row.has_succeeded())
    }

    pub fn has_succeeded(&self, test: &Test) -> bool {
        self.always(test, Row::has_succeeded)
    }

    fn always(&self, test: &Test, holds: impl Fn(&Row) -> bool) -> bool {
        self.0.get(&with_slashes(&test.relative)).is_some_and(|logged| logged.iter().all(holds))
    }
}
