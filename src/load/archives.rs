//! Opens the archives that problems lie in, each only when its problem is wanted.

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::config::{ProblemConfig, ProgramKey};
use crate::base::names::folded;
use crate::base::unpacked::shown;
use crate::base::{Message, ToMessage, interrupt, paths, say};
use crate::model::EventSink;
use crate::store::archive;

/// Where `path` really is. A path in an archive goes through the archive, and not through the cache.
pub fn real(path: &Path) -> PathBuf {
    paths::real(&shown(path))
}

/// An archive that cannot be read leaves `path` as it is, for [`readable`] to report.
pub fn opened(path: PathBuf) -> PathBuf {
    archive::open(&path).unwrap_or(path)
}

/// The folder of a configured problem, opened if one of the `wanted` real paths may mean it. No paths mean every problem.
pub fn dir_for(problem: &ProblemConfig, wanted: &[PathBuf]) -> PathBuf {
    let is_wanted = archive::outermost(&problem.dir).map(paths::real).is_some_and(|archive| {
        wanted.is_empty() || wanted.iter().any(|path| path.starts_with(&archive) || archive.starts_with(path))
    });
    if is_wanted { opened(problem.dir.clone()) } else { problem.dir.clone() }
}

/// Reports and leaves out each problem that needs an archive or a package that cannot be read. It is an error
/// if all do.
pub fn readable(
    configs: Vec<ProblemConfig>,
    submissions: &[ProgramKey],
    events: &dyn EventSink,
) -> Result<Vec<ProblemConfig>> {
    let mut readable = Vec::new();
    let mut faults = Vec::new();
    let mut plain_dirs = HashSet::new();
    for mut config in configs {
        let opened = open_all(&config, submissions).map_err(Into::into);
        match opened
            .and_then(|()| super::packages::read(&config, &mut plain_dirs, events))
            .map_err(|error| error.to_message())
        {
            Ok(package) => {
                config.package = package;
                readable.push(config)
            }
            Err(fault) if faults.contains(&fault) => {}
            Err(fault) => faults.push(fault),
        }
    }
    interrupt::check()?;
    report_warnings(events);
    super::report_left_out(faults, &readable, events)?;
    Ok(readable)
}

fn open_all(config: &ProblemConfig, submissions: &[ProgramKey]) -> io::Result<()> {
    if let Some(test) = lost_test(config, &archive::open(&config.dir)?) {
        return Err(passed_over(&test).into());
    }
    let programs = config.keys.programs().chain(submissions).map(|program| &program.file);
    for file in programs.chain(&config.keys.data) {
        let file = archive::open_file(file)?;
        if archive::left_out_at(&file).as_ref() == Some(&file) {
            return Err(passed_over(&file).into());
        }
    }
    Ok(())
}

/// A test of which the archive gave no file would go unnoticed. Half a test is reported as it is in a folder.
fn lost_test(config: &ProblemConfig, dir: &Path) -> Option<PathBuf> {
    let mut input = None;
    let mut has_other = false;
    for file in archive::left_out_below(dir) {
        let Ok(relative) = file.strip_prefix(dir) else { continue };
        if config.claims(relative) && config.keys.layouts().iter().any(|layout| layout.includes(relative)) {
            input.get_or_insert(file);
        } else if file.extension().is_some() {
            has_other = true;
        } else if folded(file.file_name().unwrap_or_default()).starts_with("test") {
            return Some(file);
        }
    }
    if has_other { input } else { None }
}

pub fn passed_over(file: &Path) -> Message {
    say!(
        "{file} could not be taken out of its archive\n\
         Unpack the archive yourself, and use the unpacked folder.",
        file
    )
}

pub fn report_warnings(events: &dyn EventSink) {
    for warning in archive::take_warnings() {
        events.advise(warning);
    }
}
