//! The solutions that a package carries, with the verdicts that are expected of them.

use std::collections::HashSet;

use anyhow::Result;

use super::names::as_code;
use super::{Package, PackageSpec, cpp, sources};
use crate::base::paths::real;
use crate::base::wording::printable;
use crate::model::{Expectation, Verdict};
use crate::program::{ExportedSource, Programs};

pub struct PackedSolution {
    /// No two have the same name.
    pub source: ExportedSource,
    /// Some test is to get one of these, and `Ok` means that all may pass. `None` for the main solution.
    pub verdicts: Option<Vec<Verdict>>,
}

pub fn main_solution(spec: &PackageSpec) -> Option<ExportedSource> {
    let own = spec.solution.and_then(|program| program.export()).map(|source| with_preamble(spec, source));
    own.or_else(|| {
        spec.problem.builtin.map(|kind| sources::of_cpp(&format!("{kind}.cpp"), cpp::solution(kind)))
    })
}

/// Each as one file, the main one first.
pub fn solutions(package: &mut Package, spec: &PackageSpec, judge: &str) -> Result<Vec<PackedSolution>> {
    let (problem, mut programs) = (spec.problem, Programs::new(false));
    let mut all = Vec::from_iter(main_solution(spec).map(|source| PackedSolution { source, verdicts: None }));
    let main_file = spec.solution.map(|program| real(program.file()));
    for submission in problem.submissions.iter().filter(|one| Some(real(&one.program.file)) != main_file) {
        match programs.load_solution(&submission.program, problem)?.export() {
            Some(source) => all.push(PackedSolution {
                source: with_preamble(spec, source),
                verdicts: Some(overall(&submission.expected)),
            }),
            None => package.note(format!("{} is no source, and is left out", printable(submission.name()))),
        }
    }
    let mut taken = HashSet::from(["grader", "stub"].map(String::from));
    all.retain_mut(|PackedSolution { source, .. }| {
        sources::inline_headers(source);
        sources::move_flags_into_source(package, source, judge);
        let name = &mut source.files[0].0;
        let stem = name.rsplit_once('.').map_or(&name[..], |(stem, _)| stem);
        // Java's file is named for its class.
        let stem = if source.extension == "java" { stem.into() } else { as_code(stem) };
        let mut stems = [stem.clone()].into_iter().chain((2..).map(|number| format!("{stem}{number}")));
        *name = format!(
            "{}.{}",
            stems.find(|stem| taken.insert(stem.clone())).unwrap_or_default(),
            source.extension
        );
        if source.files.len() > 1 {
            package.note(format!(
                "{judge} takes a solution as one file, so {} is left out",
                printable(&source.files[0].0)
            ));
        }
        source.files.len() == 1
    });
    Ok(all)
}

/// Only DMOJ puts the grader's lines before a solution.
fn with_preamble(spec: &PackageSpec, mut source: ExportedSource) -> ExportedSource {
    let preamble = &spec.problem.grader.preamble;
    if sources::is_c_family(&source)
        && !preamble.is_empty()
        && !source.files[0].1.starts_with(preamble.as_bytes())
    {
        source.files[0].1.splice(..0, format!("{preamble}\n").into_bytes());
    }
    source
}

/// What rules for subtasks say of the whole problem.
fn overall(Expectation(rules): &Expectation) -> Vec<Verdict> {
    let mut verdicts = Vec::new();
    for &verdict in rules.iter().flat_map(|rule| &rule.verdicts) {
        if !verdicts.contains(&verdict)
            && (verdict != Verdict::Ok || rules.iter().all(|rule| rule.may_pass()))
        {
            verdicts.push(verdict);
        }
    }
    verdicts
}
