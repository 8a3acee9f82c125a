//! Writes what was found as a config.

use std::path::PathBuf;

use super::Found;
use crate::config::paths::tidy;
use crate::text::names::{counted, quoted, with_slashes};

const HEADING: &str = "\
# Paths are relative to this file. `inp2out check` audits the tests, and `inp2out run` writes answers.
# Other keys of a problem: type, solution, checker, validator, time_limit, memory_limit, timeout.
";

pub fn config_text(problems: &[Found]) -> String {
    problems.iter().fold(HEADING.to_owned(), |text, problem| text + &table(problem))
}

fn table(problem: &Found) -> String {
    let Found { group, name, .. } = problem;
    let line = |key: &str, value: &str| format!("{key} = {}\n", quoted(value));
    let mut text = format!("\n# {}\n[[problem]]\n", counted(group.inputs.len(), "test"));
    text += &line("dir", &with_slashes(&tidy(&group.dir)));
    text.extend(group.files.iter().map(|pattern| line("files", pattern)));
    text.extend((*name != problem.default_name).then(|| line("name", name)));
    if let Some(found) = problem.recognition {
        let doubt = "# The inputs are of this type's form, but most answers are not its answers:\n# ";
        text += &format!(
            "{}{}",
            if found.answers_agree { "" } else { doubt },
            line("type", &found.kind.to_string())
        );
    }
    let choice = |key: &str, candidates: &[PathBuf]| match candidates {
        [] => String::new(),
        [only] => line(key, &with_slashes(only)),
        several => {
            several.iter().fold(format!("# Several could be the {key}; choose one:\n"), |text, path| {
                text + "# " + &line(key, &with_slashes(path))
            })
        }
    };
    if problem.solutions.is_empty() && !problem.has_solver() {
        text += "# No solution was found, so the answers cannot be verified.\n";
    }
    text + &choice("solution", &problem.solutions) + &choice("checker", &problem.checkers)
}
