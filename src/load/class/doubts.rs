//! What may be amiss with the tests. A class's marks would change by it, and nobody else may look.

use std::path::Path;

use crate::base::names::folded;
use crate::base::paths::{self, real};
use crate::base::wording::{counted, listed, printable};
use crate::model::{CheckerSpec, Problem, Test};
use crate::program::is_source;

const JURY_NAMES: [&str; 3] = ["check", "chk", "interact"];

/// In words, and as a test.
type Sign<'a> = (&'static str, &'a dyn Fn(&Test) -> bool);

pub fn of(problem: &Problem) -> Vec<String> {
    let is_empty = |file: &Path| file.metadata().is_ok_and(|file| file.len() == 0);
    let depth = |test: &Test| test.relative.iter().count();
    let in_folders = problem.tests.iter().filter(|test| depth(test) > 1).count();
    let has_answers = problem.interactor.is_none();
    let signs: [Sign; 3] = [
        ("with an empty input", &|test| has_answers && test.size == Some(0)),
        ("with an empty answer", &|test| has_answers && is_empty(&test.answer(problem.answers).path)),
        ("outside the folders of the others", &|test| {
            depth(test) == 1 && in_folders + 1 == problem.tests.len() && in_folders > 0
        }),
    ];
    let mut doubts = problem.folder.lints.clone();
    for (sign, has_it) in signs {
        let tests: Vec<_> =
            problem.tests.iter().filter(|test| has_it(test)).map(|test| printable(&test.input)).collect();
        doubts.extend(
            (!tests.is_empty())
                .then(|| format!("{} {sign}: {}", counted(tests.len(), "test"), listed(tests)).into()),
        );
    }
    doubts.extend(unused_program(problem).map(Into::into));
    doubts.extend(problem.submissions.is_empty().then(|| "nobody handed it in".into()));
    doubts.into_iter().map(|doubt| format!("{}: {doubt}", printable(&problem.name))).collect()
}

fn unused_program(problem: &Problem) -> Option<String> {
    if problem.interactor.is_some() || !matches!(*problem.checker, CheckerSpec::Comparer(_)) {
        return None;
    }
    let is_named_so = |file: &Path| {
        let stem = folded(file.file_stem().unwrap_or_default());
        let is_program =
            is_source(file) || file.extension().is_some_and(|end| end.eq_ignore_ascii_case("exe"));
        is_program && stem != folded(&problem.name) && JURY_NAMES.iter().any(|start| stem.starts_with(start))
    };
    let files = real(&problem.dir)
        .read_dir()
        .ok()?
        .flatten()
        .map(|entry| paths::join(&problem.dir, entry.file_name()));
    let file = files.filter(|file| is_named_so(file)).min()?;
    Some(format!(
        "{} is not used; if it is the `checker` or the `interactor`, name it so in a config",
        printable(file)
    ))
}
