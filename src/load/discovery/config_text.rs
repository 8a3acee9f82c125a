//! Writes what was found as a config.

use std::path::PathBuf;

use serde::Serialize;

use super::{DiscoveredProblem, MOST_CANDIDATES};
use crate::base::names::with_slashes;
use crate::base::paths::tidy;
use crate::base::wording::counted;

const HEADING: &str = "\
# Paths are relative to this file. `inp2out check` audits the tests, and `inp2out run` writes answers.
# Other keys of a problem: type, solution, checker, validator, time_limit, memory_limit, timeout.
";

pub fn config_text(problems: &[DiscoveredProblem]) -> String {
    problems.iter().fold(HEADING.to_owned(), |text, problem| text + &table(problem))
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
    let mut text = format!("\n{}[[problem]]\n", comment(&counted(group.inputs.len(), "test")));
    text += &line("dir", with_slashes(&tidy(&group.dir)));
    text.extend(group.files.iter().map(|pattern| line("files", pattern)));
    text.extend((*name != problem.default_name).then(|| line("name", name)));
    if let Some(found) = problem.recognition {
        let key = line("type", found.kind.to_string());
        let doubt = "The inputs are of this type's form, but most answers are not its answers:";
        text += &if found.answers_agree { key } else { comment(doubt) + &comment(&key) };
    }
    if problem.solutions.is_empty() && !problem.has_solver() {
        text += &comment("No solution was found, so the answers cannot be verified.");
    }
    text += &choice("solution", &problem.solutions);
    match (&problem.checkers[..], problem.protocol) {
        ([file], Some(protocol)) => {
            let file = line("file", with_slashes(file));
            text + &format!("checker = {{ {}, protocol = \"{protocol}\" }}\n", file.trim_end())
        }
        (candidates, _) => text + &choice("checker", candidates),
    }
}

fn choice(key: &str, candidates: &[PathBuf]) -> String {
    let mut lines: String =
        candidates.iter().take(MOST_CANDIDATES).map(|path| line(key, with_slashes(path))).collect();
    lines.extend((candidates.len() > MOST_CANDIDATES).then_some("There are more."));
    match candidates {
        [] | [_] => lines,
        _ => comment(&format!("Several could be the {key}; choose one:\n{lines}")),
    }
}
