//! A program of Kattis is a file or a folder. Finds the main source of each.

use std::path::Path;

use anyhow::Result;

use crate::base::{Message, fail, say};
use crate::formats::read::commands::{arguments, harmful_flag, with_flags};
use crate::formats::read::draft::Draft;
use crate::formats::read::root::{Root, file_name, shown, stem};
use crate::model::{Language, ProgramSpec};
use crate::program::is_source;

const MARK_OF_PACK: &str = "&& pwd) main=";

/// Why a package's output validator cannot be used.
pub enum Unusable {
    Missing,
    Several,
    OwnArguments(String),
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
            Self::OwnArguments(path) => say!(
                "{dir} asks for a `run` script with arguments of its own, in {path}, which is not supported",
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
            Self::OwnArguments(path) => {
                say!("it asks for a `run` script with arguments of its own, in {path}", path)
            }
            Self::NoSource(path) => say!("it asks for {path}, with no main source in a known language", path),
            Self::Unreadable(error) => say!("it asks for {error}", error),
        };
        say!("its interactor is not supported: {why}", why)
    }
}

/// `None` if the program has no main source in a known language.
pub fn program(root: &Root, path: &str, draft: &mut Draft) -> Result<Option<ProgramSpec>> {
    if !root.is_folder(path) {
        return is_source(path.as_ref()).then(|| root.program(path)).transpose();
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
    let mut sources = root.entries(path)?;
    sources.retain(|file| is_source(file.as_ref()));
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
    if !build.is_empty() || !run.is_empty() {
        draft.warn(say!(
            "{main} is built and run as any source is, and not by the scripts beside it",
            main = shown(main)
        ));
    }
    root.program(main).map(Some)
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
    if changes_the_call(root, path) {
        return Err(Unusable::OwnArguments(shown(path)));
    }
    program(root, path, draft).map_err(Unusable::Unreadable)?.ok_or(Unusable::NoSource(shown(path)))
}

/// Scripts are not run, which does no harm only if `run` just passes on its arguments, or was written by `pack`.
fn changes_the_call(root: &Root, path: &str) -> bool {
    let build = script(root, path, "build");
    let run = script(root, path, "run");
    let passes_on =
        |line: &str| ["$@", "$*"].iter().any(|all| line.trim_end().trim_end_matches('"').ends_with(all));
    run.starts_with("#!") && !run.lines().any(passes_on) && !build.contains(MARK_OF_PACK)
}

/// Empty if the program at `path` has no such script.
fn script(root: &Root, path: &str, name: &str) -> String {
    root.text(&format!("{path}/{name}")).unwrap_or_default()
}

/// Takes the first validator that can be run, and returns its path.
pub fn input_validator(root: &Root, draft: &mut Draft) -> Result<Option<String>> {
    let mut chosen = None;
    for path in [root.entries("input_validators")?, root.entries("input_format_validators")?].concat() {
        // Only the script that `pack` wrote knows the arguments that such a name stands for.
        let needs_script = script(root, &path, "run").contains("arguments-in-run-");
        match program(root, &path, draft)? {
            Some(program) if chosen.is_none() && !needs_script => {
                draft.settings.validator = Some(program);
                chosen = Some(path);
            }
            Some(_) => draft.warn(say!("the validator {path} is not run", path = shown(&path))),
            None if path.ends_with(".h") => {}
            None => draft.pass_over(path.as_ref()),
        }
    }
    Ok(chosen)
}
