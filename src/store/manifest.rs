//! Remembers which files `gen` wrote, so that it replaces no other.
//!
//! `.inp2out/generated` has a line per file: a hash of its path below the problem and its content.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::xxh3_128;

use crate::base::cannot;
use crate::base::names::with_slashes;
use crate::base::paths::folder_of;
use crate::model::Test;
use crate::os;
use crate::text::{Readable, content_hash};

pub struct Manifest {
    file: PathBuf,
    lines: HashSet<String>,
}

impl Manifest {
    pub fn load(state: &Path) -> Self {
        let (file, mut bytes) = (state.join("generated"), Vec::new());
        let _ = os::open_regular(&file).and_then(|mut file| file.read_to_end(&mut bytes));
        // A write that failed midway leaves a stump, which the next line is joined to.
        let last_hash = |line: &str| line.get(line.len().saturating_sub(32)..).map(String::from);
        Self { file, lines: String::from_utf8_lossy(&bytes).lines().filter_map(last_hash).collect() }
    }

    fn line(relative: &Path, content: &dyn Readable) -> io::Result<String> {
        let both = format!("{}\n{:x}", with_slashes(relative), content_hash(content)?);
        Ok(format!("{:032x}", xxh3_128(both.as_bytes())))
    }

    pub fn has(&self, relative: &Path, content: &dyn Readable) -> bool {
        Self::line(relative, content).is_ok_and(|line| self.lines.contains(&line))
    }

    /// Tells whether the input, and the answer if there is one, are as `gen` wrote them.
    pub fn has_test(&self, test: &Test) -> bool {
        self.has(&test.relative, test)
            && (test.beside.path.symlink_metadata().is_err()
                || self.has(&test.relative_answer(), &test.beside))
    }

    /// Tells whether the answer is as `gen` wrote it, and the input is not.
    pub fn has_only_answer(&self, test: &Test) -> bool {
        !self.lines.is_empty()
            && self.has(&test.relative_answer(), &test.beside)
            && !self.has(&test.relative, test)
    }

    pub fn add(&self, relative: &Path, content: &dyn Readable) -> io::Result<()> {
        let line = Self::line(relative, content)?;
        if self.lines.contains(&line) {
            return Ok(());
        }
        let file = std::fs::create_dir_all(folder_of(&self.file))
            .and_then(|()| File::options().create(true).append(true).open(&self.file));
        file.and_then(|mut file| file.write_all((line + "\n").as_bytes()))
            .map_err(cannot("write", &self.file))
    }
}
