//! Finds the judge's package that a problem's folder is. Whatever the judge, its settings end up in `Folder::package`.

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::Result;

use super::config::ProblemConfig;
use crate::base::paths::{self, folder_of};
use crate::base::say;
use crate::base::wording::listed;
use crate::formats::{self, PackageFolder, PackageSettings};
use crate::model::{EventSink, Failure};
use crate::store::ListedFile;

/// Reads a package that lists its own tests. Its list takes the place of a search of the folder.
pub fn read(config: &ProblemConfig, events: &dyn EventSink) -> Result<Option<Arc<PackageSettings>>> {
    let Some(package) = formats::read::package(&config.dir)? else { return Ok(None) };
    if !package.listed.iter().any(|test| config.claims(&test.relative)) {
        return Ok(None); // `files` means another problem in this folder.
    }
    let name = &config.name;
    for warning in &package.warnings {
        events.advise(say!("{name}: {warning}", name, warning));
    }
    Ok(Some(Arc::new(package)))
}

/// The package of a folder that was searched and holds `files`. A failure is that of every test.
pub fn of_folder(
    config: &ProblemConfig,
    files: &[ListedFile],
    events: &dyn EventSink,
) -> Option<Result<Arc<PackageSettings>, Failure>> {
    if let Some(package) = &config.package {
        return Some(Ok(Arc::clone(package)));
    }
    let mut inputs = Vec::new();
    for layout in config.keys.layouts() {
        let paths = files.iter().map(|file| file.relative.as_path());
        inputs.extend(paths.filter(|path| layout.includes(path) && config.claims(path)));
        if !inputs.is_empty() {
            break;
        }
    }
    let is_shared = config.keys.files.is_some();
    let folder = PackageFolder { dir: &config.dir, files, inputs: &inputs, is_shared };
    let settings = formats::read::settings_in(&folder, events).transpose()?;
    Some(settings.map(Arc::new))
}

/// The tests of packages in subfolders would be taken for the tests of one problem, with none of their settings.
pub fn warn_of_any_below(config: &ProblemConfig, files: &[ListedFile], events: &dyn EventSink) {
    let mut dirs = BTreeSet::new();
    for ListedFile { relative, .. } in files {
        if formats::read::may_describe_package(relative) && config.claims(relative) {
            dirs.insert(folder_of(&paths::join(&config.dir, relative)).to_owned());
        }
    }
    dirs.retain(|dir| formats::read::is_package(dir));
    if !dirs.is_empty() && config.package.is_none() {
        events.advise(say!(
            "{dir} holds packages, whose settings are not used: {packages}; `inp2out init` makes a problem of each",
            dir = config.dir,
            packages = listed(&dirs)
        ));
    }
}
