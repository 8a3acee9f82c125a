//! Remembers which group of the plan each test came from.
//!
//! `.inp2out/planned` has a line per test: a hash of its path, and one of its group. The last line of a test counts.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::xxh3_64;

use crate::base::cannot;
use crate::base::names::{folded, with_slashes};
use crate::base::paths::folder_of;
use crate::model::{InputSource, Problem, Test};
use crate::os;

/// Of a line: two hashes, a mark, and the blanks between them.
const LENGTH: usize = 35;

pub struct PlanRecord {
    file: PathBuf,
    tests: HashMap<u64, Provenance>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Provenance {
    /// One of [`PlanRecord::keys`].
    pub group: u64,
    /// Some run of the group gave many tests.
    pub is_of_many: bool,
}

impl PlanRecord {
    pub fn load(state: &Path) -> Self {
        let (file, mut bytes) = (state.join("planned"), Vec::new());
        let _ = os::open_regular(&file).and_then(|mut file| file.read_to_end(&mut bytes));
        // A write that failed midway leaves a stump, which the next line is joined to.
        let entry = |line: &str| {
            let mut words = line.get(line.len().checked_sub(LENGTH)?..)?.split(' ');
            let [test, group] = [(); 2].map(|()| u64::from_str_radix(words.next()?, 16).ok());
            Some((test?, Provenance { group: group?, is_of_many: words.next()? == "+" }))
        };
        Self { file, tests: String::from_utf8_lossy(&bytes).lines().filter_map(entry).collect() }
    }

    /// One for each group, made of what decides its inputs. Its place, its count and its subtask may change.
    pub fn keys(problem: &Problem) -> Vec<u64> {
        let name = |file: &Path| folded(file.file_name().unwrap_or_default());
        let mut seen = HashMap::<_, usize>::new();
        let keys = problem.plan.iter().map(|group| {
            let source = match &group.source {
                InputSource::Text(text) => format!("text {text}"),
                InputSource::File(file) => format!("file {}", name(file)),
                InputSource::Generator(None) => String::new(),
                InputSource::Generator(Some(own)) => format!("run {}", name(&own.file)),
            };
            let recipe =
                format!("{}\0{source}\0{}\0{}", problem.name, group.adds_seed, group.args.join("\0"));
            let repeats = seen.entry(recipe.clone()).and_modify(|count| *count += 1).or_default();
            xxh3_64(format!("{repeats}\0{recipe}").as_bytes())
        });
        keys.collect()
    }

    fn key(problem: &Problem, test: &Test) -> u64 {
        xxh3_64(format!("{}\n{}", problem.name, with_slashes(&test.relative)).as_bytes())
    }

    pub fn get(&self, problem: &Problem, test: &Test) -> Option<Provenance> {
        self.tests.get(&Self::key(problem, test)).copied()
    }

    /// Tells whether some run of this group has given many tests.
    pub fn had_many(&self, group: u64) -> bool {
        self.tests.values().any(|known| known.group == group && known.is_of_many)
    }

    pub fn add(&self, problem: &Problem, test: &Test, provenance: Provenance) -> io::Result<()> {
        if self.get(problem, test) == Some(provenance) {
            return Ok(());
        }
        let mark = if provenance.is_of_many { '+' } else { '-' };
        let line = format!("{:016x} {:016x} {mark}\n", Self::key(problem, test), provenance.group);
        let file = std::fs::create_dir_all(folder_of(&self.file))
            .and_then(|()| File::options().create(true).append(true).open(&self.file));
        file.and_then(|mut file| file.write_all(line.as_bytes())).map_err(cannot("write", &self.file))
    }
}
