//! Writes what was found as a config.

use std::path::PathBuf;

use serde::Serialize;

use super::{DiscoveredProblem, Solution};
use crate::base::names::with_slashes;
use crate::base::paths::tidy;

const HEADING: &str = "\
# Paths are relative to this file. `inp2out check` audits the tests, and `inp2out run` writes answers.
# Of the `candidates`, the one that reproduces the stored answers is taken as the solution.
# Other keys of a problem: type, solution, checker, validator, time_limit, memory_limit, timeout.
";

pub fn config_text(problems: &[DiscoveredProblem]) -> String {
    problems
        .iter()
        .fold(HEADING.to_owned(), |text, problem| text + &table(problem) + &subtask_tables(problem))
}

/// One key at a time, since comments go between them.
fn line(key: &str, value: impl Serialize) -> String {
    toml::to_string(&std::collections::BTreeMap::from([(key, value)])).expect("a string is valid TOML")
}

fn comment(text: &str) -> String {
    text.lines().map(|line| format!("# {line}\n")).collect()
}

fn table(problem: &DiscoveredProblem) -> String {
    let DiscoveredProblem { group, name, .. } = problem;
    let count = group.inputs.len();
    let mut text = format!("\n# {count} {}\n[[problem]]\n", if count == 1 { "test" } else { "tests" });
    text += &line("dir", with_slashes(&tidy(&group.dir)));
    text.extend(group.files.iter().map(|pattern| line("files", pattern)));
    text.extend((*name != problem.default_name).then(|| line("name", name)));
    if let Some(found) = problem.recognition {
        let key = line("type", found.kind.to_string());
        let doubt = "The inputs are of this type's form, but most answers are not its answers:";
        text += &if found.answers_agree { key } else { comment(doubt) + &comment(&key) };
    }
    text += &match (&problem.solution, problem.candidates()) {
        (Solution::Sure(file), _) => line("solution", with_slashes(file)),
        _ if problem.has_solver() => String::new(),
        (_, []) => comment("No solution was found, so the answers cannot be verified."),
        (_, candidates) => {
            line("candidates", Vec::from_iter(candidates.iter().map(|file| with_slashes(file))))
        }
    };
    match (&problem.checkers[..], problem.protocol) {
        ([file], Some(protocol)) => {
            let file = line("file", with_slashes(file));
            text + &format!("checker = {{ {}, protocol = \"{protocol}\" }}\n", file.trim_end())
        }
        (candidates, _) => text + &choice("checker", candidates),
    }
}

fn subtask_tables(problem: &DiscoveredProblem) -> String {
    let advice =
        "The names of the tests suggest these subtasks. Each has one point a test; write its real worth.";
    let tables = problem.subtasks.iter().enumerate().map(|(index, subtask)| {
        let keys = toml::to_string(subtask).expect("strings and numbers are valid TOML");
        format!("\n{}[[problem.subtask]]\n{keys}", comment(if index == 0 { advice } else { "" }))
    });
    tables.collect()
}

fn choice(key: &str, candidates: &[PathBuf]) -> String {
    let lines: String = candidates.iter().map(|path| line(key, with_slashes(path))).collect();
    match candidates {
        [] | [_] => lines,
        _ => comment(&format!("Several could be the {key}; choose one:\n{lines}")),
    }
}
