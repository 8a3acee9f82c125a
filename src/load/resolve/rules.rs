//! Keeps a package's rules, but for the rules about a part of the package that a key replaces.

use crate::base::paths;
use crate::formats::PackageSettings;
use crate::load::config::Keys;
use crate::model::{CheckerSpec, JudgeRules, ProgramSpec, TestRules};

/// Which parts of the package no key has replaced.
#[derive(Clone, Copy)]
pub struct Kept {
    pub jury: bool,
    pub validator: bool,
    pub scores: bool,
}

impl Kept {
    pub fn rules(self, keys: &Keys, package: &PackageSettings) -> JudgeRules {
        let mut rules = package.rules.clone();
        if keys.checker.is_some() || keys.builtin.is_some() {
            rules.shared_checker = None;
            rules.checker_doubt = None;
        }
        if keys.validator.is_some() {
            rules.unrun_validators.clear();
        }
        if !self.validator {
            rules.further_validators.clear();
        }
        if !self.scores {
            rules.marking = Default::default();
            rules.score_doubt = None;
        }
        if keys.points.is_some() {
            rules.marking.decimals = None;
        }
        if !keys.program.is_empty() {
            rules.unchecked.clear();
        }
        rules
    }

    pub fn of_test(self, rules: &TestRules) -> TestRules {
        let mut rules = rules.clone();
        if !self.jury {
            rules.full_marks = None;
            rules.checker_args.clear();
        }
        if !self.validator {
            rules.validator_runs.clear();
        }
        rules
    }
}

/// A key that just names one of the package's programs leaves it to be built as the package says.
pub fn as_in_package(package: &PackageSettings, named: ProgramSpec) -> ProgramSpec {
    let mut known = Vec::from_iter(package.submissions.iter().map(|submission| &submission.program));
    known.extend(&package.validator);
    if let Some(CheckerSpec::Program(checker, _)) = &package.checker {
        known.push(checker);
    }
    let file = paths::real(&named.file);
    match known.into_iter().find(|program| paths::real(&program.file) == file) {
        Some(program) if named.flags.is_none() => program.clone(),
        Some(program) => ProgramSpec { build: program.build.clone(), ..named },
        None => named,
    }
}
