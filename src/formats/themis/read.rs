//! Finds a problem's `Settings.cfg`, and the checker that it asks for.

use std::path::{Path, PathBuf};

use super::settings::{Evaluator, FILE_NAME, ThemisSettings, is_settings_file};
use crate::base::names::folded;
use crate::base::paths::{self, folder_of};
use crate::base::wording::printable;
use crate::formats::{PackageFolder, PackageSettings};
use crate::model::{CheckerSpec, EventSink, Failure, ProgramSpec, Protocol, Verdict};
use crate::{os, program};

pub fn settings(folder: &PackageFolder, events: &dyn EventSink) -> Result<Option<PackageSettings>, Failure> {
    let Some(file) = settings_file(folder, events) else { return Ok(None) };
    let settings =
        os::open_regular(&file).map_err(Into::into).and_then(ThemisSettings::read).map_err(|error| {
            let message = format!(
                "cannot use {}: {error:#}; save it again in Themis, or move it away",
                printable(&file)
            );
            Failure::new(Verdict::IoError, message).caused_by(&file)
        })?;
    let is_input =
        |name: &String| folder.inputs.iter().any(|input| input.file_name().map(folded) == Some(folded(name)));
    if folder.is_shared && !settings.input_files.iter().any(is_input) {
        return Ok(None); // It is for another problem in this folder.
    }
    Ok(Some(PackageSettings {
        checker: checker(folder, &file, &settings),
        file: Some(file),
        input_files: settings.input_files,
        output_files: settings.output_files,
        streams: Some(settings.streams),
        common: settings.common,
        tests: settings.tests,
        ..PackageSettings::default()
    }))
}

/// The deepest one above every input, or else the only one.
fn settings_file(folder: &PackageFolder, events: &dyn EventSink) -> Option<PathBuf> {
    let found: Vec<_> =
        folder.files.iter().map(|file| &file.relative).filter(|path| is_settings_file(path)).collect();
    let covers_all =
        |file: &&&PathBuf| folder.inputs.iter().all(|input| input.starts_with(file.parent().unwrap_or(file)));
    let deepest = found.iter().filter(covers_all).max_by_key(|file| (file.iter().count(), **file));
    if deepest.is_none() && found.len() > 1 && !folder.is_shared {
        let dir = printable(folder.dir);
        events.advise(format!(
            "{dir} holds several {FILE_NAME}, and none is used; `inp2out init` makes a problem of each"
        ));
    }
    deepest.or(found.first().filter(|_| found.len() == 1)).map(|file| paths::join(folder.dir, file))
}

fn checker(folder: &PackageFolder, file: &Path, settings: &ThemisSettings) -> Option<CheckerSpec> {
    let wanted = match settings.evaluator()? {
        Evaluator::Comparer(comparer) => return Some(CheckerSpec::Comparer(comparer)),
        Evaluator::Unknown => format!("{}, which is unknown", printable(&settings.evaluator)),
        Evaluator::External => match external_checker(folder, file, &settings.name) {
            Some(file) => {
                return Some(CheckerSpec::Program(ProgramSpec { file, flags: None }, Some(Protocol::Themis)));
            }
            None => format!(
                "the checker Check{}.exe, and neither it nor its source is there",
                printable(&settings.name)
            ),
        },
    };
    let advice = "name a checker's source, or a comparer, with --checker";
    Some(CheckerSpec::Unavailable(format!("{} asks for {wanted}; {advice}", printable(file))))
}

/// `Check<PROBLEM>`, as a source if possible.
fn external_checker(folder: &PackageFolder, settings_file: &Path, name: &str) -> Option<PathBuf> {
    let home = paths::real(folder_of(settings_file));
    let stems =
        [folded(name), folded(home.file_name().unwrap_or_default())].map(|name| format!("check{name}"));
    let files = folder.files.iter().map(|file| &file.relative);
    let mut named = files.filter(|path| path.file_stem().is_some_and(|stem| stems.contains(&folded(stem))));
    let source = named.clone().filter(|path| program::is_source(path)).min();
    let executable =
        named.find(|path| path.extension().is_none_or(|extension| extension.eq_ignore_ascii_case("exe")));
    source.or(executable).map(|path| paths::join(folder.dir, path))
}
