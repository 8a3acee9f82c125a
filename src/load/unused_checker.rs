//! Finds a checker or an interactor that lies with a problem's tests, and that nothing names.

use std::path::Path;

use super::config::ProblemConfig;
use super::folder::folded_stem;
use crate::base::names::folded;
use crate::base::paths::{self, folder_of};
use crate::base::say;
use crate::model::{CheckerSpec, Doubt, Problem};
use crate::program::{BuildSpec, Program, Purpose, is_source};

const JURY_WORDS: [&str; 6] = ["checker", "check", "chk", "trinhcham", "interactor", "interact"];
/// These words count only in the name of a source, whose text can tell more.
const WEAK_WORDS: [&str; 9] = ["cham", "chấm", "verif", "compar", "cmp", "scor", "spj", "judge", "grad"];

/// A comparer that the user has named settles the doubt. A comparer in Themis settings may be only Themis's default.
pub fn doubt(config: &ProblemConfig, problem: &Problem) -> Option<Doubt> {
    if config.keys.checker.is_some()
        || config.package.is_some()
        || problem.interactor.is_some()
        || !matches!(*problem.checker, CheckerSpec::Comparer(_))
    {
        return None;
    }
    let entries = |folder: &Path| -> Vec<_> {
        folder
            .read_dir()
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| paths::join(folder, entry.file_name()))
            .collect()
    };
    let mut files = entries(&problem.dir);
    let dir_name = folded(problem.dir.file_name().unwrap_or_default());
    if ["test", "tests"].contains(&&dir_name[..]) {
        files.extend(entries(folder_of(&problem.dir)));
    }
    let name = folded(&problem.name);
    let is_shared = config.keys.files.is_some() && config.shares_folder();
    files.retain(|file| {
        let stem = folded_stem(file);
        stem != name
            && JURY_WORDS.iter().chain(&WEAK_WORDS).any(|word| stem.contains(word))
            && (!is_shared || stem.contains(&name))
    });
    let mut found = Vec::new();
    // A contest may keep its checkers together, each under the name of its problem.
    for folder in ["checkers", "checker", "interactors"] {
        let sources = entries(&paths::find(folder_of(&problem.dir), folder.as_ref())).into_iter();
        found.extend(sources.filter(|file| folded_stem(file) == name && is_source(file) && may_judge(file)));
    }
    for file in &files {
        // Nothing but its name tells a program that has no source from the solution of `CHECKPRIME`.
        let rest = folded_stem(file).replace(&name, "");
        let is_named_so = [rest, folded_stem(file)]
            .iter()
            .any(|stem| JURY_WORDS.contains(&stem.trim_matches(|letter: char| !letter.is_alphabetic())));
        if file.is_dir() {
            if is_named_so {
                found.extend(entries(file).into_iter().filter(|file| is_source(file) && may_judge(file)));
            }
        } else if is_source(file) {
            if may_judge(file) {
                found.push(file.clone());
            }
        } else if is_named_so
            && file.extension().is_none_or(|extension| extension.eq_ignore_ascii_case("exe"))
            && !files.iter().any(|other| is_source(other) && folded_stem(other) == folded_stem(file))
        {
            found.push(file.clone());
        }
    }
    found.retain(|file| !problem.programs().any(|program| paths::real(&program.file) == paths::real(file)));
    Some(Doubt {
        finding: say!(
            "{file} looks like a checker or an interactor, but is not used",
            file = found.iter().min()?
        ),
        remedy: say!(
            "To use it, name it with --checker or --interactor.\n\
             To go on without it, choose a comparer, as in `--checker lines`."
        ),
    })
}

/// A `check.cpp` is often a stress test.
fn may_judge(source: &Path) -> bool {
    let spec = BuildSpec { file: source.to_owned(), ..BuildSpec::default() };
    Program::load(spec, false).is_ok_and(|program| match program.purpose() {
        Purpose::Interactor => true,
        Purpose::Other if program.file_names.inputs.len() > 2 => true,
        _ => program.may_be_checker(),
    })
}
