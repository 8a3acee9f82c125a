//! What the sources of a tree say of themselves. Each is read once, and only when it is asked about.

use std::collections::{HashMap, HashSet};
use std::io::Read;
use std::path::Path;
use std::sync::OnceLock;

use super::tree::Tree;
use crate::base::names::folded;
use crate::os;
use crate::program::{BuildSpec, Program, Purpose};

/// So many bytes of a source are searched for the name of an input.
const SKIMMED: u64 = 256 << 10;

/// All false for a source that cannot be read.
#[derive(Default)]
pub struct Reading {
    pub may_solve: bool,
    pub may_check: bool,
    pub reads_input: bool,
    pub loops_over_tests: bool,
    /// The folded names of the files that it reads.
    pub opened: HashSet<String>,
    text_hash: Option<u128>,
}

pub struct Readings<'a> {
    tree: &'a Tree<'a>,
    by_source: HashMap<&'a Path, OnceLock<Reading>>,
}

impl<'a> Readings<'a> {
    pub fn new(tree: &'a Tree<'a>) -> Self {
        let sources = tree.sources.values().flatten();
        Self { tree, by_source: sources.map(|source| (source.as_path(), OnceLock::new())).collect() }
    }

    pub fn of(&self, source: &Path) -> &Reading {
        let read = |purpose, program: Program| Reading {
            may_solve: purpose == Purpose::Other,
            may_check: program.may_be_checker(),
            reads_input: program.reads_input(),
            loops_over_tests: purpose == Purpose::Batch && program.loops_over_tests(),
            opened: program.file_names.inputs.iter().map(folded).collect(),
            text_hash: program.text_hash(),
        };
        self.by_source[source].get_or_init(|| {
            let file = self.tree.path(source);
            let spec = BuildSpec { file, ..BuildSpec::default() };
            Program::load(spec, false).map(|program| read(program.purpose(), program)).unwrap_or_default()
        })
    }

    /// Tells whether a string in `source` ends like the name of an input. Far cheaper than [`Self::of`].
    pub fn may_name_input(&self, source: &Path) -> bool {
        let mut text = Vec::new();
        let read = os::open_regular(&self.tree.path(source))
            .and_then(|file| file.take(SKIMMED).read_to_end(&mut text));
        text.make_ascii_lowercase();
        let is_end = |at: usize| matches!(text[at + 3..], [b'"' | b'\'', ..] | [b'p', b'"' | b'\'', ..]);
        read.is_ok() && memchr::memmem::find_iter(&text, ".in").any(is_end)
    }

    /// Of identical sources, only the first.
    pub fn distinct<'s>(
        &self,
        sources: impl IntoIterator<Item = &'s Path>,
    ) -> impl Iterator<Item = &'s Path> {
        let mut seen = HashSet::new();
        sources.into_iter().filter(move |source| seen.insert(self.of(source).text_hash))
    }
}
