//! Which files `gen` wrote, so that it replaces no others, and which group of the plan each test came from.

use std::collections::HashMap;
use std::io;
use std::path::Path;

use twox_hash::{XxHash3_64, XxHash3_128};

use super::{Entry, Manifest, PlanGroup};
use crate::base::names::{folded, with_slashes};
use crate::model::{InputSource, Problem, Test};
use crate::text::{Readable, content_hash};

impl Manifest {
    /// The manifest of the tests that `gen` wrote.
    pub fn load(state: &Path) -> Self {
        Self::open(
            state.join("manifest"),
            vec![
                (state.join("generated"), Entry::parse_generated),
                (state.join("planned"), Entry::parse_planned),
            ],
        )
    }

    /// Tells whether `gen` wrote this content at this path below a problem.
    pub fn has(&self, relative: &Path, content: &dyn Readable) -> bool {
        !self.known.generated.is_empty()
            && file_entry(relative, content).is_ok_and(|entry| self.known.has(&entry))
    }

    /// Tells whether the input, and the answer if there is one, are as `gen` wrote them.
    pub fn has_test(&self, test: &Test) -> bool {
        self.has(&test.relative, test)
            && (test.beside.path.symlink_metadata().is_err()
                || self.has(&test.relative_answer(), &test.beside))
    }

    /// Tells whether the answer is as `gen` wrote it, and the input is not.
    pub fn has_only_answer(&self, test: &Test) -> bool {
        self.has(&test.relative_answer(), &test.beside) && !self.has(&test.relative, test)
    }

    pub fn add_file(&self, relative: &Path, content: &dyn Readable) -> io::Result<()> {
        self.add(file_entry(relative, content)?)
    }

    pub fn group_of(&self, problem: &Problem, test: &Test) -> Option<PlanGroup> {
        self.known.planned.get(&test_key(problem, test)).copied()
    }

    /// Tells whether some run of the group with this key has given many tests.
    pub fn has_series(&self, key: u64) -> bool {
        self.known.planned.values().any(|group| group.key == key && group.has_series)
    }

    pub fn add_group(&self, problem: &Problem, test: &Test, group: PlanGroup) -> io::Result<()> {
        self.add(Entry::Planned { test: test_key(problem, test), group })
    }

    /// A failure loses nothing: the files stay unmerged.
    pub fn finish(&self) {
        if let Err(error) = self.merge(|_, _| {}) {
            log::debug!("the manifest is not merged: {error}");
        }
    }
}

fn file_entry(relative: &Path, content: &dyn Readable) -> io::Result<Entry> {
    let both = format!("{}\n{:x}", with_slashes(relative), content_hash(content)?);
    Ok(Entry::Generated(XxHash3_128::oneshot(both.as_bytes())))
}

fn test_key(problem: &Problem, test: &Test) -> u64 {
    XxHash3_64::oneshot(format!("{}\n{}", problem.name, with_slashes(&test.relative)).as_bytes())
}

/// A key for each group of the plan, made of what decides its inputs. Its place, count and subtask may change.
pub fn group_keys(problem: &Problem) -> Vec<u64> {
    let name = |file: &Path| folded(file.file_name().unwrap_or_default());
    let mut seen = HashMap::<_, usize>::new();
    let mut keys = Vec::new();
    for group in &problem.plan {
        let source = match &group.source {
            InputSource::Text(text) => format!("text {text}"),
            InputSource::File(file) => format!("file {}", name(file)),
            InputSource::Generator(None) => String::new(),
            InputSource::Generator(Some(generator)) => format!("run {}", name(&generator.file)),
        };
        let identity = format!("{}\0{source}\0{}\0{}", problem.name, group.adds_seed, group.args.join("\0"));
        let repeats = seen.entry(identity.clone()).and_modify(|count| *count += 1).or_default();
        keys.push(XxHash3_64::oneshot(format!("{repeats}\0{identity}").as_bytes()));
    }
    keys
}
