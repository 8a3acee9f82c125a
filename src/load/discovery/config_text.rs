//! Writes what was found as a config.

use serde::Serialize;

use super::{DiscoveredProblem, Solution};
use crate::base::names::with_slashes;
use crate::base::paths::tidy;

const HEADING: &str = "\
# Paths are relative to this file. `inp2out check` audits the tests, and `inp2out run` writes answers.
# Of the `candidates`, the one that reproduces the stored answers is taken as the solution.
# Other keys of a problem: type, solution, checker, validator, time_limit, memory_limit, timeout.
";
const SUBTASK_ADVICE: &str =
    "# The names of the tests suggest these subtasks. Each has one point a test; write its real worth.\n";

pub fn config_text(problems: &[DiscoveredProblem]) -> String {
    HEADING.to_owned() + &tables_text(problems)
}

pub fn tables_text(problems: &[DiscoveredProblem]) -> String {
    let mut text = String::new();
    for problem in problems {
        text += &table(problem);
        for (index, subtask) in problem.subtasks.iter().enumerate() {
            let advice = if index == 0 { SUBTASK_ADVICE } else { "" };
            let keys = toml::to_string(subtask).expect("strings and numbers are valid TOML");
            text += &format!("\n{advice}[[problem.subtask]]\n{keys}");
        }
    }
    text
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
    if let Some(pattern) = &group.files {
        text += &line("files", pattern);
    }
    if *name != problem.default_name {
        text += &line("name", name);
    }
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
    if !problem.grader.is_empty() {
        text += &line("grader", Vec::from_iter(problem.grader.iter().map(|file| with_slashes(file))));
    }
    let checkers: String = problem.checkers.iter().map(|file| line("checker", with_slashes(file))).collect();
    match (&problem.checkers[..], problem.protocol) {
        ([file], Some(protocol)) => {
            let file = line("file", with_slashes(file));
            text + &format!("checker = {{ {}, protocol = \"{protocol}\" }}\n", file.trim_end())
        }
        ([] | [_], _) => text + &checkers,
        _ => text + &comment(&format!("Several could be the checker; choose one:\n{checkers}")),
    }
}
