//! The checker that a problem's package declares, which beats any checker that is found by its name.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::grouping::InputGroup;
use super::tree::Tree;
use crate::base::paths;
use crate::formats::{self, PackageFolder};
use crate::model::{CheckerSpec, Protocol};
use crate::program::is_source;
use crate::store::ListedFile;

/// Takes only a source, since a source that is found elsewhere is of more use than the package's executable.
pub fn of(tree: &Tree, group: &InputGroup) -> Option<(PathBuf, Option<Protocol>)> {
    let inputs = group.relative_inputs();
    let dir = tree.path(&group.dir);
    let read = |files: &[ListedFile]| {
        let folder = PackageFolder { dir: &dir, files, inputs: &inputs, is_shared: group.files.is_some() };
        formats::read::settings_in(&folder).ok()?
    };
    // The settings alone tell whether it is a package, and a shared folder may hold very many other files.
    read(&below(&tree.settings, &group.dir))?;
    let files = below(&tree.by_folder, &group.dir);
    let CheckerSpec::Program(program, protocol) = read(&files)?.checker? else {
        return None;
    };
    let file = files.iter().find(|file| paths::join(&dir, &file.relative) == program.file)?;
    (is_source(&file.relative) && file.relative.to_str().is_some())
        .then(|| (group.dir.join(&file.relative), protocol))
}

fn below(files: &BTreeSet<PathBuf>, dir: &Path) -> Vec<ListedFile> {
    let relative = files.range(dir.to_owned()..).map_while(|path| path.strip_prefix(dir).ok());
    relative.map(|path| ListedFile { relative: path.to_owned(), is_link: false }).collect()
}
