//! Finds the judge's package that a problem's folder is. Whatever the judge, its settings end up in `Folder::package`.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use super::config::ProblemConfig;
use crate::base::paths;
use crate::base::say;
use crate::base::wording::listed;
use crate::formats::{self, PackageFolder, PackageSettings};
use crate::model::{Doubt, EventSink, Failure, Layout};
use crate::store::ListedFile;

/// Reads a package that lists its own tests. Its list takes the place of a search of the folder.
///
/// `plain_dirs` are known to be no packages, since thousands of problems may share one folder.
pub fn read(
    config: &ProblemConfig,
    plain_dirs: &mut HashSet<PathBuf>,
    events: &dyn EventSink,
) -> Result<Option<Arc<PackageSettings>>> {
    if plain_dirs.contains(&config.dir) {
        return Ok(None);
    }
    let Some(package) = formats::read::package(&config.dir)? else {
        plain_dirs.insert(config.dir.clone());
        return Ok(None);
    };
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
    let settings = formats::read::settings_in(&folder).transpose()?;
    Some(settings.map(Arc::new))
}

/// The subfolders that have settings of their own.
pub fn below(config: &ProblemConfig, files: &[ListedFile]) -> BTreeSet<PathBuf> {
    let dirs = settings_among(config, files).filter_map(Path::parent);
    dirs.filter(|dir| !dir.as_os_str().is_empty()).map(Path::to_owned).collect()
}

fn settings_among<'a>(config: &ProblemConfig, files: &'a [ListedFile]) -> impl Iterator<Item = &'a Path> {
    files.iter().map(|file| &*file.relative).filter(move |file| {
        config.package.is_none()
            && (formats::is_settings_file(file)
                || formats::read::may_describe_package(file)
                    && formats::read::is_package(paths::folder_of(&paths::join(&config.dir, file))))
    })
}

/// Settings that the problem would not go by.
pub struct Ignored {
    /// The folders whose tests they are for.
    pub dirs: Vec<PathBuf>,
    pub doubt: Doubt,
}

/// `used` is the settings file of the problem, which overrules those above it.
pub fn ignored(
    config: &ProblemConfig,
    files: &[ListedFile],
    layouts: &[Layout],
    used: Option<&Path>,
) -> Option<Ignored> {
    let mut settings: Vec<_> = settings_among(config, files).collect();
    let is_shared = config.keys.files.is_some();
    settings.retain(|relative| {
        let file = paths::join(&config.dir, relative);
        let Some(used) = used else { return !is_shared || relative.iter().count() > 1 };
        let is_above = used.ancestors().skip(2).any(|dir| Some(dir) == file.parent());
        !is_above && std::fs::read(&file).ok() != std::fs::read(used).ok()
    });
    if settings.is_empty() {
        return None;
    }
    let inputs = super::folder::inputs_among(config, files, layouts);
    let dir_of = |file: &Path| file.parent().unwrap_or(file).to_owned();
    let has_tests =
        |file: &Path| inputs.iter().any(|input| input.starts_with(dir_of(file)) && config.selects(input));
    // Of several Themis settings with no tests below them, any could be meant.
    let are_rivals = used.is_none() && !is_shared && !settings.iter().any(|file| has_tests(file));
    settings.retain(|file| has_tests(file) || are_rivals && formats::is_settings_file(file));
    if settings.is_empty() {
        return None;
    }
    settings.sort();
    let finding = say!(
        "{dir} holds settings that would not be used: {files}",
        dir = config.dir,
        files = listed(settings.iter().map(|file| paths::join(&config.dir, file)))
    );
    let remedy = say!(
        "Make each folder with settings its own problem, or move it away.\n\
             `inp2out init` writes a config that does this."
    );
    let dirs = if are_rivals { vec![PathBuf::new()] } else { settings.into_iter().map(dir_of).collect() };
    Some(Ignored { dirs, doubt: Doubt { finding, remedy } })
}
