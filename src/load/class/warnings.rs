//! What may be amiss with the tests. A class's marks would change by such a fault, and `check` may never be run.

use std::path::Path;

use crate::base::names::folded;
use crate::base::paths::{self, real};
use crate::base::wording::listed;
use crate::base::{Message, say};
use crate::model::{CheckerSpec, Problem, Test};
use crate::program::is_source;

const JURY_NAMES: [&str; 3] = ["check", "chk", "interact"];

pub fn of(problem: &Problem) -> Vec<Message> {
    let mut warnings = problem.folder.lints.clone();
    let mut warn = |is_amiss: &dyn Fn(&Test) -> bool, explain: fn(usize, Message) -> Message| {
        let inputs: Vec<_> =
            problem.tests.iter().filter(|test| is_amiss(test)).map(|test| &test.input).collect();
        if !inputs.is_empty() {
            warnings.push(explain(inputs.len(), listed(inputs)));
        }
    };
    if problem.interactor.is_none() {
        warn(&|test| test.size == Some(0), |count, inputs| {
            say!("{count} {count|test|tests} with an empty input: {inputs}", count, inputs)
        });
        let is_empty = |file: &Path| file.metadata().is_ok_and(|file| file.len() == 0);
        warn(&|test| is_empty(&test.answer(problem.answers).path), |count, inputs| {
            say!("{count} {count|test|tests} with an empty answer: {inputs}", count, inputs)
        });
    }
    let loose: Vec<_> = problem.tests.iter().filter(|test| test.relative.iter().count() == 1).collect();
    if loose.len() == 1 && problem.tests.len() > 1 {
        warnings.push(say!("1 test outside the folders of the others: {input}", input = loose[0].input));
    }
    warnings.extend(unused_program(problem));
    if problem.submissions.is_empty() {
        warnings.push(say!("nobody handed it in"));
    }
    warnings
}

fn unused_program(problem: &Problem) -> Option<Message> {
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
    Some(say!("{file} is not used; if it is the `checker` or the `interactor`, name it so in a config", file))
}
