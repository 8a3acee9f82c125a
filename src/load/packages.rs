//! Reads the package that a problem's folder is, if it is one that lists its own tests.

use std::sync::Arc;

use anyhow::Result;

use super::ProblemConfig;
use crate::base::paths::{self, folder_of};
use crate::base::wording::{listed, printable};
use crate::formats::{self, PackageSettings};
use crate::model::EventSink;
use crate::store::ListedFile;

pub fn read(config: &ProblemConfig, events: &dyn EventSink) -> Result<Option<Arc<PackageSettings>>> {
    let Some(package) = formats::read::package(&config.dir)? else { return Ok(None) };
    if !package.listed.iter().any(|test| config.claims(&test.relative)) {
        return Ok(None); // `files` means another problem in this folder.
    }
    for warning in &package.warnings {
        events.advise(format!("{}: {warning}", printable(&config.name)));
    }
    if package.common.time_limit.or(config.keys.time_limit.map(|limit| limit.0)).is_none() {
        let name = printable(&config.name);
        events.advise(format!(
            "{name}: the package has no time limit, so the default holds; --time-limit gives the judge's"
        ));
    }
    Ok(Some(Arc::new(package)))
}

/// Their tests would be taken for those of one problem, with none of their settings.
pub fn warn_of_any_below(config: &ProblemConfig, files: &[ListedFile], events: &dyn EventSink) {
    let files = files
        .iter()
        .filter(|file| formats::read::may_describe_package(&file.relative) && config.claims(&file.relative));
    let dirs = files.map(|file| folder_of(&paths::join(&config.dir, &file.relative)).to_owned());
    let dirs: std::collections::BTreeSet<_> = dirs.filter(|dir| formats::read::is_package(dir)).collect();
    if !dirs.is_empty() && config.package.is_none() {
        let (dir, packages) = (printable(&config.dir), listed(dirs.iter().map(printable)));
        events.advise(format!("{dir} holds packages, whose settings are not used: {packages}; `inp2out init` makes a problem of each"));
    }
}
