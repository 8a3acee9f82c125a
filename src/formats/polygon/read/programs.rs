//! The jury's programs, and the solutions with what is expected of them.

use std::path::PathBuf;

use anyhow::Result;
use roxmltree::Node;

use super::elements::{all, first, get, source_of};
use crate::base::{fail, say};
use crate::formats::read::commands::{in_standard, with_sources};
use crate::formats::read::draft::Draft;
use crate::formats::read::expected::{self, CRASH, FAILURE, SLOW, WRONG};
use crate::formats::read::root::{Root, shown, stem};
use crate::formats::settings::unavailable_checker;
use crate::model::{CheckerSpec, Expectation, InteractorSpec, ProgramSpec, Protocol, Rule, Verdict};
use crate::program::is_source;
use crate::text::Comparer;

/// What a checker wants to know of each test, besides its files.
#[derive(Clone, Copy, PartialEq)]
pub enum Asked {
    Nothing,
    /// Its testset and its group.
    Group,
}

/// `None` if the package lacks the source, or its language cannot be run here.
pub fn program(root: &Root, problem: Node, element: Node) -> Result<Option<ProgramSpec>> {
    let Some(source) = first(element, "source") else { return Ok(None) };
    let file = root.path(get(source, "path"))?;
    let language = get(source, "type");
    if !file.is_file() || !is_source(&file) || ["python.2", "python.pypy2"].contains(&language) {
        return Ok(None);
    }
    let program = in_standard(ProgramSpec::of(file), language);
    // The resources of solutions are the problem's grader.
    let kind = element.tag_name().name();
    Ok(Some(if kind == "solution" {
        program
    } else {
        with_sources(program, resources(root, problem, kind)?)
    }))
}

/// The files that are built with each program of this kind.
fn resources(root: &Root, problem: Node, kind: &str) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for file in all(problem, "files/resources/file") {
        let has = |path, name| all(file, path).iter().any(|&element| get(element, "name") == name);
        if !has("assets/asset", kind) {
            continue;
        }
        let path = get(file, "path");
        if has("stages/stage", "run") && !has("stages/stage", "compile") && !is_source(path.as_ref()) {
            fail!(
                "the `stage` `run` of {path} is not supported\n\
                 Remove that resource, and give the file with --data.",
                path = shown(path)
            );
        }
        files.push(root.existing(path)?);
    }
    Ok(files)
}

/// Other checkers get no further arguments, since an old testlib would write its verdict to a file of that name.
pub fn asked_by_checker(root: &Root, problem: Node) -> Asked {
    let mut paths = Vec::from_iter(first(problem, "assets/checker").map(source_of));
    let resources = all(problem, "files/resources/file").into_iter().map(|file| get(file, "path"));
    let main = paths.first().map_or(String::new(), |path| root.text(path).unwrap_or_default());
    paths.extend(resources.filter(|path| stem(path) != "testlib" && main.contains(stem(path))));
    for path in paths {
        let text = root.text(path).unwrap_or_default().replace(char::is_whitespace, "");
        if ["checker.group(", "checker.testset(", "--group", "--testset"]
            .iter()
            .any(|sign| text.contains(sign))
        {
            return Asked::Group;
        }
    }
    Asked::Nothing
}

fn checker(root: &Root, problem: Node, element: Node, draft: &Draft) -> Result<CheckerSpec> {
    let program = program(root, problem, element)?;
    let refusal = match (program, get(element, "type"), get(element, "name")) {
        (Some(program), "testlib" | "", _) => {
            return Ok(CheckerSpec::Program(program, Some(Protocol::Testlib)));
        }
        (Some(_), kind, _) => say!("the checker type `{kind}` is not supported", kind = shown(kind)),
        (None, _, "std::wcmp.cpp") => {
            return Ok(CheckerSpec::Comparer(Comparer::Words { ignore_case: false }));
        }
        (None, _, name) => {
            say!("the source of `{name}` is missing, or in an unknown language", name = shown(name))
        }
    };
    Ok(unavailable_checker(&draft.dir, refusal))
}

/// Reads the checker, the interactor, the validators and the grader.
pub fn jury(root: &Root, problem: Node, draft: &mut Draft) -> Result<()> {
    if let Some(element) = first(problem, "assets/checker") {
        draft.settings.checker = Some(checker(root, problem, element, draft)?);
    }
    if let Some(element) = first(problem, "assets/interactor") {
        let Some(program) = program(root, problem, element)? else {
            fail!(
                "the interactor {source} is missing, or in an unknown language",
                source = shown(source_of(element))
            );
        };
        draft.settings.interactor =
            Some(InteractorSpec { program, protocol: Some(Protocol::Testlib), names_pipes: false });
    }
    for element in all(problem, "assets/validators/validator") {
        match program(root, problem, element)? {
            Some(program) => draft.add_validator(program, vec!["--testset".into(), "tests".into()]),
            None => draft.cannot_run_validator(source_of(element)),
        }
    }
    draft.settings.grader.files = resources(root, problem, "solution")?;
    Ok(())
}

/// The groups must have been read.
pub fn solutions(root: &Root, problem: Node, draft: &mut Draft) -> Result<()> {
    for solution in all(problem, "assets/solutions/solution") {
        let tag = get(solution, "tag");
        let Some(mut expected) = expectation(tag)? else { continue };
        let Some(program) = program(root, problem, solution)? else {
            draft.pass_over(shown(source_of(solution)).as_ref());
            continue;
        };
        for extra in all(solution, "extra-tags/extra-tag") {
            let name = get(extra, "group");
            let Some(Expectation(rules)) = expectation(get(extra, "tag"))? else { continue };
            if draft.groups.iter().any(|group| group.name == name) {
                expected.0.extend(rules.into_iter().map(|rule| Rule { subtask: Some(name.into()), ..rule }));
            } else {
                draft
                    .settings
                    .rules
                    .unchecked
                    .push((program.file.clone(), say!("an `extra-tag` names no group")));
            }
        }
        if tag == "main" {
            draft.settings.solution = Some(program.clone());
        }
        draft.add_submission(program, expected);
    }
    Ok(())
}

/// `None` for a solution that is not to be run.
fn expectation(tag: &str) -> Result<Option<Expectation>> {
    Ok(Some(match tag {
        "main" | "accepted" => Expectation::passing(),
        "wrong-answer" | "presentation-error" => expected::some(WRONG),
        "time-limit-exceeded" => expected::some(SLOW),
        "time-limit-exceeded-or-accepted" => expected::at_worst(SLOW),
        "time-limit-exceeded-or-memory-limit-exceeded" => {
            expected::some(&[Verdict::TimeLimit, Verdict::MemoryLimit])
        }
        "memory-limit-exceeded" => expected::some(&[Verdict::MemoryLimit]),
        "runtime-error" => expected::some(CRASH),
        "rejected" | "failed" => expected::some(FAILURE),
        "do-not-run" => return Ok(None),
        _ => fail!("the `tag` `{tag}` is not supported", tag = shown(tag)),
    }))
}
