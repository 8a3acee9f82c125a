//! A program of Kattis is a file or a folder. Finds the main source of each.

use anyhow::{Context, Result, bail};

use crate::formats::read::draft::{Draft, arguments, is_harmless_flag};
use crate::formats::read::root::{Root, file_name, shown, stem};
use crate::model::ProgramSpec;
use crate::program::is_source;

const MARK_OF_PACK: &str = "&& pwd) main=";

/// `None` if it has no main source in a known language.
pub fn program(root: &Root, path: &str, draft: &mut Draft) -> Result<Option<ProgramSpec>> {
    if !root.is_folder(path) {
        return is_source(path.as_ref()).then(|| root.program(path)).transpose();
    }
    let [build, run] = scripts(root, path);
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
        let is_main = |&(file, text): &(&String, &String)| match file.ends_with(".py") {
            true => ["main", "__main__"].contains(&stem(file)) || text.contains("__main__"),
            false => (text.contains("main(") || text.contains("main (")) && !is_included(file),
        };
        sources = sources.iter().zip(&texts).filter(is_main).map(|(file, _)| file.clone()).collect();
    }
    let [main] = &sources[..] else { return Ok(None) };
    if !build.is_empty() || !run.is_empty() {
        draft.warn(format!(
            "{} is built and run as any source is, and not by the scripts beside it",
            shown(main)
        ));
    }
    root.program(main).map(Some)
}

/// The `build` script that `pack` writes names the main source and its flags.
fn packed(root: &Root, path: &str, build: &str) -> Result<Option<ProgramSpec>> {
    let words_after = |mark| build.lines().find_map(|line| arguments(line.split_once(mark)?.1).ok());
    let (Some(main), Some(flags)) = (words_after(MARK_OF_PACK), words_after("set --")) else {
        return Ok(None);
    };
    if let Some(flag) = flags.iter().find(|flag| !is_harmless_flag(flag)) {
        bail!("the compiler flag `{}` in {}/build is not supported", shown(flag), shown(path));
    }
    let flags = (!flags.is_empty()).then(|| flags.into_iter().map(Into::into).collect());
    Ok(Some(ProgramSpec { flags, ..root.program(&format!("{path}/{}", main.concat()))? }))
}

/// An error tells what the package asks for instead.
pub fn output_validator(root: &Root, draft: &mut Draft) -> Result<Option<ProgramSpec>> {
    let (own, mut all) = (root.entries("output_validator")?, root.entries("output_validators")?);
    match &own[..] {
        [] => {}
        [only] => all = vec![only.clone()],
        _ => all = vec!["output_validator".into()],
    }
    match &all[..] {
        [] => Ok(None),
        [only] if changes_the_call(root, only) => {
            bail!("a `run` script with arguments of its own, in {}", shown(only))
        }
        [only] => {
            let lack = || format!("{}, with no main source in a known language", shown(only));
            program(root, only, draft)?.with_context(lack).map(Some)
        }
        _ => bail!("several output validators"),
    }
}

/// Scripts are not run, which does no harm only if `run` just passes on its arguments, or is the one of `pack`.
fn changes_the_call(root: &Root, path: &str) -> bool {
    let [build, run] = scripts(root, path);
    let passes_on =
        |line: &str| ["$@", "$*"].iter().any(|all| line.trim_end().trim_end_matches('"').ends_with(all));
    run.starts_with("#!") && !run.lines().any(passes_on) && !build.contains(MARK_OF_PACK)
}

fn scripts(root: &Root, path: &str) -> [String; 2] {
    ["build", "run"].map(|script| root.text(&format!("{path}/{script}")).unwrap_or_default())
}

/// Takes the first that can be run, and returns its path.
pub fn input_validator(root: &Root, draft: &mut Draft) -> Result<Option<String>> {
    let mut chosen = None;
    for path in [root.entries("input_validators")?, root.entries("input_format_validators")?].concat() {
        // Those arguments are known only to the script that `pack` wrote.
        let needs_script =
            root.text(&format!("{path}/run")).is_ok_and(|run| run.contains("arguments-in-run-"));
        match program(root, &path, draft)? {
            Some(program) if chosen.is_none() && !needs_script => {
                (draft.settings.validator, chosen) = (Some(program), Some(path))
            }
            Some(_) => draft.warn(format!("the validator {} is not run", shown(&path))),
            None if path.ends_with(".h") => {}
            None => draft.pass_over(path.as_ref()),
        }
    }
    Ok(chosen)
}
