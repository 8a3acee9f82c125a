//! The solutions that a package carries, with the verdicts that are expected of them.

use std::collections::HashSet;

use anyhow::Result;

use super::names::as_code;
use super::{PackageSpec, cpp, sources};
use crate::base::paths::real;
use crate::base::say;
use crate::formats::Package;
use crate::model::{Expectation, Language, Verdict};
use crate::program::{ExportedSource, Programs};

pub struct PackedSolution {
    /// No two have the same name.
    pub source: ExportedSource,
    /// Some test is to get one of these, and `Ok` means that all may pass. `None` for the main solution.
    pub verdicts: Option<Vec<Verdict>>,
}

pub fn main_solution(spec: &PackageSpec) -> Option<ExportedSource> {
    match spec.solution.and_then(|program| program.export()) {
        Some(source) => Some(with_preamble(spec, source)),
        None => spec.problem.builtin.map(|kind| sources::of_cpp(&format!("{kind}.cpp"), cpp::solution(kind))),
    }
}

/// Each solution as one file, the main solution first.
pub fn solutions(package: &mut Package, spec: &PackageSpec) -> Result<Vec<PackedSolution>> {
    let problem = spec.problem;
    let mut programs = Programs::new(false);
    let mut all = Vec::from_iter(main_solution(spec).map(|source| PackedSolution { source, verdicts: None }));
    let main_file = spec.solution.map(|program| real(program.file()));
    for submission in problem.submissions.iter().filter(|other| Some(real(&other.program.file)) != main_file)
    {
        match programs.load_solution(&submission.program, problem)?.export() {
            Some(source) => all.push(PackedSolution {
                source: with_preamble(spec, source),
                verdicts: Some(overall(&submission.expected)),
            }),
            None => {
                package.advise(say!("{name} is not a source, so it is left out", name = submission.name()))
            }
        }
    }
    let mut taken = HashSet::from(["grader".to_owned(), "stub".to_owned()]);
    for PackedSolution { source, .. } in &mut all {
        sources::inline_headers(source);
        sources::drop_flags(package, source, spec.format);
        let name = free_name(source, &mut taken);
        if source.files.len() > 1 {
            let judge = spec.format;
            package.advise(say!("{judge} takes a solution as one file, so {name} is left out", judge, name));
        }
        source.files[0].0 = name;
    }
    all.retain(|solution| solution.source.files.len() == 1);
    Ok(all)
}

fn free_name(source: &ExportedSource, taken: &mut HashSet<String>) -> String {
    let name = &source.files[0].0;
    let stem = name.rsplit_once('.').map_or(&name[..], |(stem, _)| stem);
    // Java's file is named for its class.
    let stem = if source.language == Language::Java { stem.into() } else { as_code(stem) };
    let mut stems = [stem.clone()].into_iter().chain((2..).map(|number| format!("{stem}{number}")));
    let free = stems.find(|stem| taken.insert(stem.clone())).unwrap_or_default();
    format!("{free}.{}", source.language.extension())
}

/// Only DMOJ puts the grader's lines before a solution.
fn with_preamble(spec: &PackageSpec, mut source: ExportedSource) -> ExportedSource {
    let preamble = &spec.problem.grader.preamble;
    if source.language.is_c_family() && !source.files[0].1.starts_with(preamble.as_bytes()) {
        source.files[0].1.splice(..0, format!("{preamble}\n").into_bytes());
    }
    source
}

/// What rules for subtasks say of the whole problem.
fn overall(Expectation(rules): &Expectation) -> Vec<Verdict> {
    let may_pass = rules.iter().all(|rule| rule.may_pass());
    let mut verdicts = Vec::new();
    for &verdict in rules.iter().flat_map(|rule| &rule.verdicts) {
        if !verdicts.contains(&verdict) && (verdict != Verdict::Ok || may_pass) {
            verdicts.push(verdict);
        }
    }
    verdicts
}
