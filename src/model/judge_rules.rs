//! The rules of a judge that its package brings with it. No key of the config sets them.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::{Doubt, Language, Points, ProgramSpec};
use crate::base::{Message, say};

#[derive(Clone, Default)]
pub struct JudgeRules {
    /// How every solution is built, whoever wrote it.
    pub solution_build: JudgeBuild,
    /// The judge builds contestants' work on Windows.
    pub is_of_windows: bool,
    /// `None` allows every language.
    pub languages: Option<Vec<Language>>,
    /// In bytes.
    pub largest_source: Option<u64>,
    pub shared_checker: Option<SharedChecker>,
    pub marking: Marking,

    /// The validators after the first.
    pub further_validators: Vec<ValidatorSpec>,
    /// `check` fails while a validator cannot be run.
    pub unrun_validators: Vec<String>,
    /// `judge` fails on a program of which something is expected that cannot be checked.
    pub unchecked: Vec<(PathBuf, Message)>,
    /// A doubt stops `judge`, `grade` and `pack`. A checker of the user's settles the first, and subtasks the second.
    pub checker_doubt: Option<Doubt>,
    pub score_doubt: Option<Doubt>,
}

/// What a judge does, and our own build would not, when it builds a program.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct JudgeBuild {
    /// Further sources in C or C++ that are compiled with the main one.
    pub sources: Vec<PathBuf>,
    /// The flag for a standard of C++, which is tried first.
    pub standard: Option<&'static str>,
    pub defined: Option<JudgeMacro>,
    /// What the program prints is passed on at once.
    pub is_unbuffered: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct JudgeMacro {
    pub name: &'static str,
    pub languages: &'static [Language],
}

/// A checker that has one name and two meanings, on DMOJ and on VNOJ, in a package that may be for either.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum SharedChecker {
    Standard,
    LineCount,
}

/// How the scores of the tests become a mark, besides what the subtasks say.
#[derive(Clone, Default)]
pub struct Marking {
    /// The mark is rounded to so many decimals.
    pub decimals: Option<usize>,
    /// Each subtask is rounded before they are added.
    pub rounds_subtasks: bool,
    /// A subtask with some score on every test lets the subtasks that need it count.
    pub part_meets_needs: bool,
    /// A program that does not meet this has no score at all.
    pub acceptance: Option<Acceptance>,
}

#[derive(Clone)]
pub enum Acceptance {
    /// The test of this index has some score.
    Test(usize),
    All(Vec<Acceptance>),
    Any(Vec<Acceptance>),
}

#[derive(Clone)]
pub struct ValidatorSpec {
    pub program: ProgramSpec,
    pub args: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ValidatorRun {
    /// 0 is the problem's validator, and the further ones follow.
    pub validator: usize,
    pub args: Vec<String>,
}

/// What a package says of one test.
#[derive(Clone, Debug, Default)]
pub struct TestRules {
    /// The points by which the judge's program says that the test is wholly right.
    pub full_marks: Option<Points>,
    /// These arguments follow the problem's `checker_args`.
    pub checker_args: Vec<String>,
    /// A validator that has runs here makes no others on this test.
    pub validator_runs: Vec<ValidatorRun>,
}

impl JudgeRules {
    pub fn require_no_doubt(&self, problem: &str) -> anyhow::Result<()> {
        match self.checker_doubt.as_ref().or(self.score_doubt.as_ref()) {
            Some(doubt) => Err(say!("{problem}: {doubt}", problem, doubt).into()),
            None => Ok(()),
        }
    }

    /// Why the judge would not take this source.
    pub fn objection(&self, source: &Path) -> Option<Message> {
        let language = Language::of(source)?;
        if self.languages.as_ref().is_some_and(|allowed| !allowed.contains(&language)) {
            return Some(say!("the problem does not allow this language"));
        }
        let most = self.largest_source?;
        let is_too_large = source.metadata().ok()?.len() > most;
        is_too_large
            .then(|| say!("the source is larger than the problem's limit of {most} KiB", most = most >> 10))
    }
}

impl JudgeBuild {
    pub fn macro_in(&self, language: Language) -> Option<&'static str> {
        self.defined.filter(|defined| defined.languages.contains(&language)).map(|defined| defined.name)
    }
}

impl Marking {
    /// A half goes to the even digit, as it does in CMS.
    pub fn rounded(&self, points: Points) -> Points {
        let Some(decimals) = self.decimals else { return points };
        format!("{:.decimals$}", points.to_f64()).parse().map_or(points, Points::from_f64)
    }
}

impl Acceptance {
    pub fn is_met(&self, failed: &HashSet<usize>) -> bool {
        match self {
            Self::Test(test) => !failed.contains(test),
            Self::All(parts) => parts.iter().all(|part| part.is_met(failed)),
            Self::Any(parts) => parts.iter().any(|part| part.is_met(failed)),
        }
    }
}
