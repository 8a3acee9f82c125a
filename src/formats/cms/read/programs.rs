//! The jury's programs, and the solutions with what is expected of them.

use anyhow::Result;

use super::subtasks::CASES;
use super::task_yaml::TaskKeys;
use crate::base::fail;
use crate::base::names::unicode;
use crate::formats::read::draft::Draft;
use crate::formats::read::expected::{self, CRASH, FAILURE, SLOW, WRONG};
use crate::formats::read::root::{Root, file_name, stem, unsupported};
use crate::model::{CheckerSpec, Expectation, InteractorSpec, ProgramSpec, Protocol, Rule, Verdict};
use crate::program::is_source;
use crate::text::Comparer;

/// The first file with one of `stems`: a source if possible, else an executable.
pub fn named(root: &Root, folders: &[&str], stems: &[&str]) -> Result<Option<ProgramSpec>> {
    let mut files = folders.iter().map(|folder| root.entries(folder)).collect::<Result<Vec<_>>>()?.concat();
    files.retain(|file| stems.contains(&stem(file)) && !file.ends_with(".h") && !root.is_folder(file));
    let best = files.iter().min_by_key(|file| (!is_source(file.as_ref()), file_name(file).contains('.')));
    best.map(|file| root.program(file)).transpose()
}

fn is_grader(file: &str) -> bool {
    ["grader", "stub"].contains(&stem(file))
        || [".h", ".hpp", "lib.pas"].iter().any(|end| file.ends_with(end))
}

pub fn jury(root: &Root, task: &TaskKeys, draft: &mut Draft) -> Result<()> {
    let manager = named(root, &["check", "cor"], &["manager"])?;
    let has_grader = named(root, &["sol"], &[if manager.is_some() { "stub" } else { "grader" }])?.is_some();
    let unused_stem = if manager.is_some() { "grader" } else { "stub" };
    for file in root.entries("sol")? {
        if has_grader && is_grader(&file) && stem(&file) != unused_stem {
            draft.settings.grader.files.push(root.existing(&file)?);
        }
    }
    if let Some(program) = manager {
        let names_pipes = match &*task.user_io {
            "" => has_grader,
            "fifo_io" => true,
            "std_io" => false,
            other => return Err(unsupported("user_io", other)),
        };
        draft.settings.interactor =
            Some(InteractorSpec { program, protocol: Some(Protocol::Cms), names_pipes });
        draft.set_files("", "")?;
    } else {
        if task.task_type == "Communication" {
            fail!("this Communication task has no check/manager");
        }
        let input = task.infile.as_deref().unwrap_or("input.txt");
        draft.set_files(input, task.outfile.as_deref().unwrap_or("output.txt"))?;
        draft.settings.checker = Some(match named(root, &["check", "cor"], &["checker", "correttore"])? {
            Some(program) => CheckerSpec::Program(program, Some(Protocol::Cms)),
            None => CheckerSpec::Comparer(Comparer::DEFAULT),
        });
    }
    validator(root, draft)
}

fn validator(root: &Root, draft: &mut Draft) -> Result<()> {
    let validator = named(root, &["gen"], &["validator", "valida"])?;
    // A line such as `: VAL default gen/validator.py` names a validator.
    for line in root.text(CASES)?.lines().filter_map(|line| line.strip_prefix(':')) {
        if let ["VAL", _, path, ..] = line.split_whitespace().collect::<Vec<_>>()[..]
            && root
                .path(path)
                .is_ok_and(|file| file.is_file() && validator.as_ref().is_none_or(|run| run.file != file))
        {
            draft.cannot_run_validator(path);
        }
    }
    match validator {
        Some(validator) if is_source(&validator.file) => draft.add_validator(validator, Vec::new()),
        Some(validator) => {
            draft.cannot_run_validator(&unicode(validator.file.file_name().unwrap_or_default()))
        }
        None => {}
    }
    Ok(())
}

pub fn solutions(root: &Root, draft: &mut Draft) -> Result<()> {
    let main = named(root, &["sol"], &["solution", "soluzione"])?;
    let is_solution = |file: &&String| {
        !is_grader(file)
            && !stem(file).starts_with("template")
            && file_name(file).contains('.')
            && !root.is_folder(file)
    };
    for file in root.entries("sol")?.iter().filter(is_solution) {
        let program = root.program(file)?;
        let checks = checks(&root.text(file).unwrap_or_default(), draft);
        let expected = if !checks.is_empty() {
            Expectation(checks)
        } else if Some(&program) == main.as_ref() {
            Expectation::passing()
        } else {
            expected::at_worst(&[FAILURE, &[Verdict::CompileError]].concat())
        };
        draft.add_submission(program, expected);
    }
    draft.settings.solution = main.filter(|main| is_source(&main.file));
    Ok(())
}

/// What lines such as `// @check-accepted: small*` expect.
fn checks(source: &str, draft: &Draft) -> Vec<Rule> {
    let mut rules = Vec::new();
    for (kind, names) in source.lines().filter_map(|line| line.split_once("@check-")?.1.split_once(':')) {
        let verdicts = match kind {
            "accepted" => &[Verdict::Ok],
            "wrong-answer" | "partial-score" => WRONG,
            "time-limit-exceeded" | "wall-time-limit-exceeded" => SLOW,
            "memory-limit-exceeded" => &[Verdict::MemoryLimit],
            "runtime-error" => CRASH,
            "zero" => FAILURE,
            _ => continue,
        };
        let globs: Vec<_> = names
            .split_whitespace()
            .filter_map(|name| Some(globset::Glob::new(name).ok()?.compile_matcher()))
            .collect();
        for group in &draft.groups {
            if !group.shares.is_empty() && globs.iter().any(|glob| glob.is_match(&group.name)) {
                let subtask = if group.is_loose { None } else { Some(group.name.clone()) };
                rules.push(Rule::new(subtask, verdicts.to_vec()));
            }
        }
    }
    rules
}
