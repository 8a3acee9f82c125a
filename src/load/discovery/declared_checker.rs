//! The checker that a problem's package declares, which beats any that is found by its name.

use std::path::PathBuf;

use super::Tree;
use super::grouping::InputGroup;
use crate::base::paths;
use crate::formats::{self, PackageFolder};
use crate::model::{CheckerSpec, Event, EventSink, Protocol};
use crate::program::is_source;
use crate::store::ListedFile;

/// What is wrong with a package is told when its tests are used.
struct Unheard;

impl EventSink for Unheard {
    fn emit(&self, _: Event) {}
}

/// Only a source: one that is found elsewhere is of more use than the package's executable.
pub fn of(tree: &Tree, group: &InputGroup) -> Option<(PathBuf, Option<Protocol>)> {
    let below = |path: &PathBuf| Some(path.strip_prefix(&group.dir).ok()?.to_owned());
    let files: Vec<_> =
        tree.files.iter().filter_map(below).map(|relative| ListedFile { relative, is_link: false }).collect();
    let inputs: Vec<_> =
        group.inputs.iter().filter_map(|input| input.strip_prefix(&group.dir).ok()).collect();
    let dir = tree.root.join(&group.dir);
    let folder =
        PackageFolder { dir: &dir, files: &files, inputs: &inputs, is_shared: group.files.is_some() };
    let CheckerSpec::Program(program, protocol) = formats::read(&folder, &Unheard).ok()??.checker? else {
        return None;
    };
    let file = files.iter().find(|file| paths::join(&dir, &file.relative) == program.file)?;
    (is_source(&file.relative) && file.relative.to_str().is_some())
        .then(|| (group.dir.join(&file.relative), protocol))
}
