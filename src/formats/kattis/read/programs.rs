//! A program of Kattis is a file or a folder. Finds the main source of each.

use anyhow::Result;

use super::scripts;
use crate::base::fail;
use crate::formats::read::commands::{arguments, harmful_flag, in_standard, with_flags, with_sources};
use crate::formats::read::draft::Draft;
use crate::formats::read::root::{Root, file_name, shown, stem};
use crate::model::{Language, ProgramSpec};
use crate::program::is_source;

const MARK_OF_PACK: &str = "&& pwd) main=";
/// As problemtools has it.
const STANDARD: &str = "c++23";

/// `None` if the program has no main source in a known language, or has scripts that do more than build and start it.
pub fn program(root: &Root, path: &str, draft: &mut Draft) -> Result<Option<ProgramSpec>> {
    if !root.is_folder(path) {
        if !is_source(path.as_ref()) {
            return Ok(None);
        }
        return Ok(Some(in_standard(root.program(path)?, STANDARD)));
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
    if is_script && cfg!(unix) { root.program(&file).map(Some) } else { Ok(None) }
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

/// `None` if the package has no output validator.
pub fn output_validator(root: &Root, draft: &mut Draft) -> Result<Option<ProgramSpec>> {
    let current = root.entries("output_validator")?;
    let legacy = root.entries("output_validators")?;
    let path = match (&current[..], &legacy[..]) {
        ([], []) => return Ok(None),
        ([only], _) | ([], [only]) => only,
        ([], _) => fail!("several output validators are not supported"),
        _ => "output_validator",
    };
    match jury_program(root, path, draft)? {
        Some(program) => Ok(Some(program)),
        None if root.has(&format!("{path}/build")) => fail!(
            "the scripts in {path} are not supported\nThey do more than compile and start a source.",
            path = shown(path)
        ),
        None => fail!("{path} has no main source in a known language", path = shown(path)),
    }
}

/// Empty if the program at `path` has no such script.
pub fn script(root: &Root, path: &str, name: &str) -> String {
    root.text(&format!("{path}/{name}")).unwrap_or_default()
}
