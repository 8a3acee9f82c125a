//! The files of a tree, indexed for discovery. All paths start from its root.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::stems;
use crate::base::names::{folded, unicode};
use crate::base::{interrupt, paths};
use crate::model::{Layout, Proof, is_in_input_folder};
use crate::{formats, program};

pub struct Tree<'a> {
    pub root: &'a Path,
    root_name: String,
    pub files: Vec<PathBuf>,
    /// The folders of the packages that describe themselves. Nothing in them is among `files`.
    pub packages: Vec<PathBuf>,
    /// The archives that files were taken from.
    pub archives: HashSet<PathBuf>,
    /// The same files, sorted by folder. Empty if there are no `settings`.
    pub by_folder: BTreeSet<PathBuf>,
    /// The files that may make a folder a package.
    pub settings: BTreeSet<PathBuf>,
    /// By their folded stems.
    pub sources: HashMap<String, Vec<PathBuf>>,
    /// By their folders.
    pub sources_in: HashMap<PathBuf, Vec<PathBuf>>,
    pub inputs: HashMap<PathBuf, Input>,
}

impl<'a> Tree<'a> {
    /// Leaves `inputs` empty, since it takes the rest of the tree to find them.
    pub fn new(
        root: &'a Path,
        files: Vec<PathBuf>,
        packages: Vec<PathBuf>,
        archives: HashSet<PathBuf>,
    ) -> Self {
        let root_name = unicode(paths::real(root).file_name().unwrap_or_default());
        let settings: BTreeSet<_> =
            files.iter().filter(|file| formats::is_settings_file(file)).cloned().collect();
        let by_folder = if settings.is_empty() { BTreeSet::new() } else { files.iter().cloned().collect() };
        let mut sources = HashMap::<_, Vec<_>>::new();
        let mut sources_in = HashMap::<_, Vec<_>>::new();
        for file in files.iter().take_while(|_| !interrupt::requested()) {
            if program::is_source(file) && file.to_str().is_some() {
                sources.entry(stems::of(file)).or_default().push(file.clone());
                sources_in.entry(parent(file).to_owned()).or_default().push(file.clone());
            }
        }
        let inputs = HashMap::new();
        Self { root, root_name, files, packages, archives, by_folder, settings, sources, sources_in, inputs }
    }

    /// Where to read a file or a folder of the tree, which may be in an archive.
    pub fn path(&self, relative: &Path) -> PathBuf {
        crate::load::archives::opened(self.root.join(relative))
    }

    pub fn has_settings(&self, folder: &Path) -> bool {
        self.settings.range(folder.to_owned()..).next().is_some_and(|file| file.starts_with(folder))
    }

    pub fn answer_of(&self, input: &Path) -> Option<&PathBuf> {
        self.inputs.get(input)?.answer.as_ref()
    }

    pub fn folder_name(&self, folder: &Path) -> String {
        let name = if self.archives.contains(folder) {
            Some(crate::store::archive::stem(folder))
        } else {
            folder.file_name()
        };
        folded(name.map_or_else(|| self.root_name.clone(), unicode))
    }

    pub fn sources_in(&self, folder: &Path) -> &[PathBuf] {
        self.sources_in.get(folder).map_or(&[], Vec::as_slice)
    }

    /// Tells whether `folder` is an archive that only wraps the tests of its folder, as `SUM/packed.zip` does.
    pub fn is_wrapping_archive(&self, folder: &Path) -> bool {
        self.archives.contains(folder)
            && self.sources_in(folder).is_empty()
            && !self.sources.contains_key(&self.folder_name(folder))
            && !self.archives.iter().any(|other| other != folder && parent(other) == parent(folder))
    }
}

/// A file that is named as an input.
pub struct Input {
    pub path: PathBuf,
    /// The place of its layout in the order of preference.
    pub layout: usize,
    pub names: Arc<Layout>,
    pub answer: Option<PathBuf>,
    /// A file that is no test is a stray.
    pub is_test: bool,
    /// The folded name without what the layout adds, or `input` if nothing is left.
    pub stem: String,
}

impl Input {
    pub fn proof(&self) -> Proof {
        self.names.proof
    }

    /// Tells whether the input lies in a folder such as `in`, whose answers are, or will be, in another.
    pub fn is_apart(&self) -> bool {
        let is_elsewhere = |answer: &PathBuf| parent(answer) != parent(&self.path);
        self.answer
            .as_ref()
            .map_or(is_in_input_folder(&self.path) && self.proof() != Proof::Name, is_elsewhere)
    }
}

/// Empty at the root.
pub fn parent(relative: &Path) -> &Path {
    relative.parent().unwrap_or(Path::new(""))
}
