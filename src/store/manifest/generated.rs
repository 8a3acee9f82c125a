//! Which files `gen` wrote, so that it replaces no others, and which group of the plan each test came from.

use std::collections::{BTreeSet, HashMap};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use twox_hash::{XxHash3_64, XxHash3_128};

use super::{Entry, Manifest, PlanGroup, files_in, read_parts};
use crate::base::Hasher128;
use crate::base::names::{folded, with_slashes};
use crate::base::sync::lock;
use crate::model::{InputSource, Problem, Test};
use crate::store::PendingOutput;
use crate::text::{self, Readable};

/// The manifest as it was last seen on the disk.
#[derive(Default)]
pub(super) struct Latest {
    /// The paths and lengths of its files.
    parts: Vec<(PathBuf, Option<u64>)>,
    generated: BTreeSet<u128>,
}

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

    /// As [`Self::load`], for `gen`: a file that another `gen` writes meanwhile does not pass for the user's.
    pub fn load_and_follow(state: &Path) -> Self {
        Self { latest: Some(Mutex::default()), ..Self::load(state) }
    }

    /// Tells whether `gen` wrote this content at this path below a problem. Git may have converted its line ends.
    pub fn has(&self, relative: &Path, content: &dyn Readable) -> bool {
        if !self.ever_holds(|generated| !generated.is_empty()) {
            return false;
        }
        let is_known = |hash| self.ever_holds(|generated| generated.contains(&file_key(relative, hash)));
        // Earlier releases hashed a file with CRLF as it was.
        hash_with_lf(content).is_ok_and(is_known)
            || content.reader().and_then(text::uses_crlf).unwrap_or(false)
                && text::content_hash(content).is_ok_and(is_known)
    }

    /// Asks of the entries that were loaded, and then of those that are on the disk by now.
    fn ever_holds(&self, test: impl Fn(&BTreeSet<u128>) -> bool) -> bool {
        if test(&self.known.generated) {
            return true;
        }
        let Some(latest) = &self.latest else { return false };
        let mut latest = lock(latest);
        if test(&latest.generated) {
            return true;
        }
        let mut parts = Vec::new();
        for path in files_in(&self.home) {
            let length = path.metadata().ok().map(|file| file.len());
            parts.push((path, length));
        }
        if parts != latest.parts {
            latest.parts = parts;
            for entry in read_parts(&self.home, &[]).into_iter().flat_map(|part| part.entries) {
                if let Entry::Generated(key) = entry {
                    latest.generated.insert(key);
                }
            }
        }
        test(&latest.generated)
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
        self.add(Entry::Generated(file_key(relative, hash_with_lf(content)?)))
    }

    /// As [`Self::add_file`], for an answer that is about to be stored. It is not read again.
    pub fn add_answer(&self, relative: &Path, answer: &PendingOutput) -> io::Result<()> {
        self.add(Entry::Generated(file_key(relative, answer.exact_hash())))
    }

    /// False if `gen` never wrote this test. It reads no file.
    pub fn may_have_made(&self, problem: &Problem, test: &Test) -> bool {
        // The first release recorded no groups.
        let has_no_groups = self.known.planned.is_empty() && !self.known.generated.is_empty();
        has_no_groups || self.group_of(problem, test).is_some()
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

fn hash_with_lf(content: &dyn Readable) -> io::Result<u128> {
    let mut hasher = Hasher128::default();
    text::copy_with_lf(content.reader()?, &mut hasher)?;
    Ok(hasher.finish_128())
}

fn file_key(relative: &Path, content: u128) -> u128 {
    XxHash3_128::oneshot(format!("{}\n{content:x}", with_slashes(relative)).as_bytes())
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
            InputSource::Generator(None) if problem.is_described(group) => {
                let constraints = group.description.iter().flat_map(|description| &description.constraints);
                let texts: Vec<_> = constraints.map(|constraint| &constraint.text[..]).collect();
                let subtask = group.subtask.as_deref().unwrap_or_default();
                format!("described {subtask}\0{}\0{}", group.share_of.unwrap_or(0), texts.join("\0"))
            }
            InputSource::Generator(None) => String::new(),
            InputSource::Generator(Some(generator)) => format!("run {}", name(&generator.file)),
        };
        let identity = format!("{}\0{source}\0{}\0{}", problem.name, group.adds_seed, group.args.join("\0"));
        let repeats = seen.entry(identity.clone()).and_modify(|count| *count += 1).or_default();
        keys.push(XxHash3_64::oneshot(format!("{repeats}\0{identity}").as_bytes()));
    }
    keys
}
