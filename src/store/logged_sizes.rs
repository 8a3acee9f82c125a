//! The sizes of the inputs in a problem's timing logs: all that release 0.1.0 kept of what its answers were made for.

use std::collections::HashMap;
use std::path::Path;

use crate::base::names::{unicode, with_slashes};
use crate::model::Test;
use crate::{os, text};

/// By the path of each input. The logs of shards may disagree.
#[derive(Default)]
pub struct LoggedSizes(HashMap<String, Vec<u64>>);

#[derive(serde::Deserialize)]
struct Row {
    input: String,
    input_bytes: u64,
}

impl LoggedSizes {
    /// `out` is the problem's own folder there.
    pub fn read(out: &Path) -> Self {
        let is_log = |name: String| name.starts_with("timing.") && name.ends_with(".csv");
        let logs =
            out.read_dir().into_iter().flatten().flatten().filter(|log| is_log(unicode(log.file_name())));
        let mut sizes = Self::default();
        for log in logs.filter_map(|log| os::open_regular(&log.path()).ok()) {
            for row in csv::Reader::from_reader(text::decoded(log)).into_deserialize::<Row>().flatten() {
                sizes.0.entry(row.input.trim_start_matches("./").into()).or_default().push(row.input_bytes);
            }
        }
        sizes
    }

    /// Tells whether the input was logged, and never with the size that it has now.
    pub fn contradict(&self, test: &Test) -> bool {
        let logged = self.0.get(&with_slashes(&test.relative));
        logged.zip(test.size).is_some_and(|(logged, size)| !logged.contains(&size))
    }
}
