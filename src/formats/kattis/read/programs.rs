//! A program of Kattis is a file or a folder. Finds the main source of each.

use std::path::Path;

use anyhow::Result;

use super::scripts;
use crate::base::{Message, fail, say};
use crate::formats::read::commands::{arguments, harmful_flag, in_standard, with_flags, with_sources};
use crate::formats::read::draft::Draft;
use crate::formats::read::root::{Root, file_name, shown, stem};
use crate::model::{Language, ProgramSpec};
use crate::program::is_source;

const MARK_OF_PACK: &str = "&& pwd) main=";
/// As problemtools has it.
const STANDARD: &str = "c++23";

/// Why a package's output validator cannot be used.
pub enum Unusable {
    Missing,
    Several,
    OwnScripts(String),
    NoSource(String),
    Unreadable(anyhow::Error),
}

impl Unusable {
    pub fn as_checker(&self, dir: &Path) -> Message {
        match self {
            Self::Missing => {
                say!("{dir} asks for an output validator that is not there, which is not supported", dir)
            }
            Self::Several => say!("{dir} asks for several output validators, which is not supported", dir),
            Self::OwnScripts(path) => say!(
                "{dir} asks for scripts in {path} that do more than compile and start a source, which is not supported",
                dir,
                path
            ),
            Self::NoSource(path) => say!(
                "{dir} asks for {path}, with no main source in a known language, which is not supported",
                dir,
                path
            ),
            Self::Unreadable(error) => say!("{dir} asks for {error}, which is not supported", dir, error),
        }
    }

    pub fn as_interactor(&self) -> Message {
        let why = match self {
            Self::Missing => say!("it asks for an output validator that is not there"),
            Self::Several => say!("it asks for several output validators"),
            Self::OwnScripts(path) => {
                say!("it asks for scripts in {path} that do more than compile and start a source", path)
            }
            Self::NoSource(path) => say!("it asks for {path}, with no main source in a known language", path),
            Self::Unreadable(error) => say!("it asks for {error}", error),
        };
        say!("its interactor is not supported: {why}", why)
    }
}

/// `None` if the program has no main source in a known language, or has scripts that do more than build and start it.
pub fn program(root: &Root, path: &str, draft: &mut Draft) -> Result<Option<ProgramSpec>> {
    if !root.is_folder(path) {
        return is_source(path.as_ref()).then(|| Ok(in_standard(root.program(path)?, STANDARD))).transpose();
    }
    let build = script(root, path, "build");
    let run = script(root, path, "run");
    if let Some(program) = packed(root, path, &build)? {
        // The script of such a solution gives it the files that it opens.
        if run.contains("\ntee ") {
            draft.settings.streams = None;
        }
        return Ok(Some(program));
    }
    let Some(scripts) = scripts::read(&build, &run) else { return Ok(None) };
    let mut sources = root.entries(path)?;
    for folder in sources.clone() {
        sources.extend(
            root.entries(&folder)?
                .into_iter()
                .filter(|file| Language::of(file.as_ref()).is_some_and(Language::is_c_family)),
        );
    }
    let is_named =
        |file: &str| scripts.sources.is_empty() || scripts.sources.iter().any(|name| name == file_name(file));
    sources.retain(|file| is_source(file.as_ref()) && is_named(file));
    let files = sources.iter().map(|file| root.existing(file)).collect::<Result<Vec<_>>>()?;
    if sources.len() > 1 {
        let texts: Vec<_> = sources.iter().map(|file| root.text(file).unwrap_or_default()).collect();
        let is_included =
            |file: &str| texts.iter().any(|text| text.contains(&format!("include \"{}\"", file_name(file))));
        let is_main = |file: &str, text: &str| {
            if Language::of(file.as_ref()) == Some(Language::Python) {
                return ["main", "__main__"].contains(&stem(file)) || text.contains("__main__");
            }
            (text.contains("main(") || text.contains("main (")) && !is_included(file)
        };
        let mains = sources.into_iter().zip(&texts).filter(|(file, text)| is_main(file, text));
        sources = mains.map(|(file, _)| file).collect();
    }
    let [main] = &sources[..] else { return Ok(None) };
    let program = with_sources(root.program(main)?, files);
    Ok(Some(with_flags(in_standard(program, STANDARD), &scripts.flags)))
}

/// A validator may also be a script that needs no build, which then runs as it is.
pub fn jury_program(root: &Root, path: &str, draft: &mut Draft) -> Result<Option<ProgramSpec>> {
    if let Some(program) = program(root, path, draft)? {
        return Ok(Some(program));
    }
    let file = if root.is_folder(path) { format!("{path}/run") } else { path.to_owned() };
    let is_script =
        root.text(&file).is_ok_and(|text| text.starts_with("#!")) && !root.has(&format!("{path}/build"));
    (is_script && cfg!(unix)).then(|| root.program(&file)).transpose()
}

/// The `build` script that `pack` writes names the main source and its flags.
fn packed(root: &Root, path: &str, build: &str) -> Result<Option<ProgramSpec>> {
    let words_after = |mark| build.lines().find_map(|line| arguments(line.split_once(mark)?.1).ok());
    let Some(main) = words_after(MARK_OF_PACK) else { return Ok(None) };
    let Some(flags) = words_after("set --") else { return Ok(None) };
    if let Some(flag) = harmful_flag(&flags) {
        fail!("the compiler flag `{flag}` in {path}/build is not supported", flag, path = shown(path));
    }
    Ok(Some(with_flags(root.program(&format!("{path}/{}", main.concat()))?, &flags)))
}

pub fn output_validator(root: &Root, draft: &mut Draft) -> Result<ProgramSpec, Unusable> {
    let current = root.entries("output_validator").map_err(Unusable::Unreadable)?;
    let legacy = root.entries("output_validators").map_err(Unusable::Unreadable)?;
    let path = match (&current[..], &legacy[..]) {
        ([], []) => return Err(Unusable::Missing),
        ([only], _) | ([], [only]) => only,
        ([], _) => return Err(Unusable::Several),
        _ => "output_validator",
    };
    match jury_program(root, path, draft).map_err(Unusable::Unreadable)? {
        Some(program) => Ok(program),
        None if root.has(&format!("{path}/build")) => Err(Unusable::OwnScripts(shown(path))),
        None => Err(Unusable::NoSource(shown(path))),
    }
}

/// Empty if the program at `path` has no such script.
pub fn script(root: &Root, path: &str, name: &str) -> String {
    root.text(&format!("{path}/{name}")).unwrap_or_default()
}
