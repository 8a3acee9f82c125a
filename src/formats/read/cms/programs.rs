//! The jury's programs, and the solutions with what is expected of them.

use anyhow::{Result, bail, ensure};

use crate::formats::read::draft::{Draft, Group};
use crate::formats::read::expected::{self, CRASH, FAILURE, SLOW, WRONG};
use crate::formats::read::root::{Root, file_name, shown, stem};
use crate::formats::read::yaml::{self, Value};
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

pub fn jury(root: &Root, task: &Value, draft: &mut Draft) -> Result<()> {
    let manager = named(root, &["check", "cor"], &["manager"])?;
    let (own, other) = if manager.is_some() { ("stub", "grader") } else { ("grader", "stub") };
    let has_grader = named(root, &["sol"], &[own])?.is_some();
    for file in
        root.entries("sol")?.iter().filter(|file| has_grader && is_grader(file) && stem(file) != other)
    {
        draft.settings.grader.files.push(root.existing(file)?);
    }
    if let Some(program) = manager {
        let names_pipes = match &yaml::text(&task["user_io"])[..] {
            "" => has_grader,
            "fifo_io" => true,
            "std_io" => false,
            other => bail!("the `user_io` `{}` is not supported", shown(other)),
        };
        draft.settings.interactor =
            Some(InteractorSpec { program, protocol: Some(Protocol::Cms), names_pipes });
        draft.set_files("", "")?;
    } else {
        ensure!(task["task_type"] != "Communication", "it is a Communication task with no check/manager");
        let name = |key: &str, usual: &str| task.get(key).map_or(usual.into(), yaml::text);
        draft.set_files(&name("infile", "input.txt"), &name("outfile", "output.txt"))?;
        draft.settings.checker = Some(match named(root, &["check", "cor"], &["checker", "correttore"])? {
            Some(program) => CheckerSpec::Program(program, Some(Protocol::Cms)),
            None => CheckerSpec::Comparer(Comparer::DEFAULT),
        });
    }
    draft.settings.validator =
        named(root, &["gen"], &["validator", "valida"])?.and_then(|own| draft.runnable(own));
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
        let (program, checks) = (root.program(file)?, checks(&root.text(file).unwrap_or_default(), draft));
        let expected = match checks.is_empty() {
            false => Expectation(checks),
            true if Some(&program) == main.as_ref() => Expectation::passing(),
            true => expected::at_worst(&[FAILURE, &[Verdict::CompileError]].concat()),
        };
        draft.add_submission(program, expected);
    }
    draft.settings.solution = main.filter(|main| is_source(&main.file));
    Ok(())
}

/// What lines such as `// @check-accepted: small*` expect.
fn checks(source: &str, draft: &mut Draft) -> Vec<Rule> {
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
        let groups = draft.groups.iter().filter(|group| globs.iter().any(|glob| glob.is_match(&group.name)));
        let subtask = |group: &Group| Some(group.name.clone()).filter(|_| !group.is_loose);
        rules.extend(
            groups
                .filter(|group| !group.tests.is_empty())
                .map(|group| Rule::new(subtask(group), verdicts.to_vec())),
        );
    }
    rules
}
