//! Finds a problem's `Settings.cfg`, and the checker that it asks for.

use std::path::{Path, PathBuf};

use super::settings::{Evaluator, ThemisSettings, is_settings_file};
use crate::base::names::folded;
use crate::base::paths::{self, folder_of};
use crate::base::{Message, say};
use crate::formats::settings::unavailable_checker;
use crate::formats::{PackageFolder, PackageSettings};
use crate::model::{CheckerSpec, Failure, JudgeRules, ProgramSpec, Protocol, Verdict};
use crate::{os, program};

pub fn settings(folder: &PackageFolder) -> Result<Option<PackageSettings>, Failure> {
    let Some(file) = settings_file(folder) else { return Ok(None) };
    let settings = os::open_regular(&file).map_err(Into::into).and_then(ThemisSettings::read);
    let settings = settings.map_err(|error| {
        let message = Message::lines([
            say!("cannot use {file}: {error}", file, error),
            say!("Save the settings again in Themis, or move the file away."),
        ]);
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
        rules: JudgeRules { is_of_windows: true, ..JudgeRules::default() },
        ..PackageSettings::default()
    }))
}

/// The deepest settings file above every input, or else the only settings file.
fn settings_file(folder: &PackageFolder) -> Option<PathBuf> {
    let found: Vec<_> =
        folder.files.iter().map(|file| &file.relative).filter(|path| is_settings_file(path)).collect();
    let covers_all =
        |file: &&&PathBuf| folder.inputs.iter().all(|input| input.starts_with(file.parent().unwrap_or(file)));
    let deepest = found.iter().filter(covers_all).max_by_key(|file| (file.iter().count(), **file));
    let only = if found.len() == 1 { found.first() } else { None };
    deepest.or(only).map(|file| paths::join(folder.dir, file))
}

fn checker(folder: &PackageFolder, file: &Path, settings: &ThemisSettings) -> Option<CheckerSpec> {
    let name = &settings.name;
    Some(match settings.evaluator()? {
        Evaluator::Comparer(comparer) => CheckerSpec::Comparer(comparer),
        Evaluator::Unknown => {
            unavailable_checker(file, say!("the checker `{name}` is unknown", name = settings.evaluator))
        }
        Evaluator::External => match external_checker(folder, file, name) {
            Some(file) => CheckerSpec::Program(ProgramSpec::of(file), Some(Protocol::Themis)),
            None => unavailable_checker(file, say!("neither Check{name}.exe nor its source is there", name)),
        },
    })
}

/// `Check<PROBLEM>`, as a source if possible.
fn external_checker(folder: &PackageFolder, settings_file: &Path, name: &str) -> Option<PathBuf> {
    let home = paths::real(folder_of(settings_file));
    let folder_name = folded(home.file_name().unwrap_or_default());
    let stems = [format!("check{}", folded(name)), format!("check{folder_name}")];
    let files = folder.files.iter().map(|file| &file.relative);
    let mut named = files.filter(|path| path.file_stem().is_some_and(|stem| stems.contains(&folded(stem))));
    let source = named.clone().filter(|path| program::is_source(path)).min();
    let executable =
        named.find(|path| path.extension().is_none_or(|extension| extension.eq_ignore_ascii_case("exe")));
    source.or(executable).map(|path| paths::join(folder.dir, path))
}
