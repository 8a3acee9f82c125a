//! What a reader has found so far: tests, the groups that score them, and programs.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::root::shown;
use crate::base::names::is_plain;
use crate::base::wording::listed;
use crate::base::{Message, fail, interrupt, say, unpacked};
use crate::formats::settings::TestShare;
use crate::formats::{ListedTest, PackageSettings};
use crate::model::{Expectation, InOut, Language, Points, ProgramSpec, Scoring, Share, Streams};
use crate::model::{Submission, Subtask};
use crate::{program, text};

pub const MOST_TESTS: usize = 100_000;
const MOST_GROUPS: usize = 2_000;
/// Shares that differ by less were rounded from the same number, as 3.333333 and 3.333334 are.
const ROUNDING: f64 = 2e-6;

#[derive(Default)]
pub struct Draft {
    pub dir: PathBuf,
    pub settings: PackageSettings,
    pub groups: Vec<Group>,
    by_size: HashMap<InOut<u64>, SameSize>,
    /// Programs in no known language.
    passed_over: Vec<PathBuf>,
}

/// Tests whose inputs have one size, and whose answers have one size.
#[derive(Default)]
struct SameSize {
    /// Their files are read only once another test has their sizes.
    unread: Vec<usize>,
    by_hash: HashMap<InOut<u128>, Vec<usize>>,
}

#[derive(Clone, Default)]
pub struct Group {
    pub name: String,
    pub scoring: Scoring,
    pub shares: Vec<TestShare>,
    /// Earlier groups.
    pub needs: Vec<usize>,
    pub validator_args: Vec<String>,
    /// The package has no such group, only its tests.
    pub is_loose: bool,
}

impl Group {
    pub fn sharing(name: impl Into<String>, scoring: Scoring, tests: &[usize], points: Points) -> Self {
        let points = points / tests.len().into();
        let shares = tests.iter().map(|&test| TestShare { test, points }).collect();
        Self { name: name.into(), scoring, shares, ..Self::default() }
    }

    pub fn tests(&self) -> impl Iterator<Item = usize> {
        self.shares.iter().map(|share| share.test)
    }

    /// Rounded, since a package may write a third of 100 as 33.333333333333336.
    pub fn points(&self) -> Points {
        self.shares.iter().map(|share| share.points).sum::<Points>().rounded(9)
    }

    pub fn has_only_samples(&self, tests: &[ListedTest]) -> bool {
        self.shares.iter().all(|share| tests[share.test].is_sample && share.points == Points::ZERO)
    }

    /// The tests of a subtask are worth the same, so a sum of unequal tests becomes several subtasks.
    fn parts(&self) -> Vec<Self> {
        let mut shares = self.shares.clone();
        shares.sort_by_key(|share| share.points);
        let runs =
            shares.chunk_by(|a, b| self.scoring == Scoring::Min || (b.points - a.points).to_f64() < ROUNDING);
        let mut runs: Vec<_> = runs.collect();
        runs.sort_by_key(|run| run.iter().map(|share| share.test).min());
        let mut parts = Vec::new();
        for (run, number) in runs.iter().zip(1..) {
            let name = if runs.len() == 1 { self.name.clone() } else { format!("{}.{number}", self.name) };
            parts.push(Self { name, shares: run.to_vec(), ..Self::default() });
        }
        parts
    }
}

impl Draft {
    pub fn new(dir: &Path) -> Self {
        Self { dir: dir.to_owned(), ..Self::default() }
    }

    pub fn add_test(&mut self, files: InOut<PathBuf>, is_sample: bool) -> Result<usize> {
        interrupt::check()?;
        let tests = &mut self.settings.listed;
        check_test_count(tests.len() + 1)?;
        // An archive in the package is read where it was unpacked.
        let archive = unpacked::root_of(&files.input).filter(|root| !self.dir.starts_with(root));
        let below =
            |path: &Path| path.strip_prefix(archive.as_ref().unwrap_or(&self.dir)).unwrap_or(path).to_owned();
        tests.push(ListedTest {
            relative: below(&files.input),
            relative_answer: below(&files.output),
            input: files.input,
            answer: files.output,
            is_sample,
            ..ListedTest::default()
        });
        Ok(tests.len() - 1)
    }

    /// Adds the tests of one group. A test that repeats a test of an earlier group is not added again.
    pub fn add_tests_once(&mut self, all: Vec<InOut<PathBuf>>) -> Result<Vec<usize>> {
        let start = self.settings.listed.len();
        let mut repeats = HashMap::new();
        let mut tests = Vec::new();
        for files in all {
            tests.push(match self.earlier_copy(&files, &mut repeats) {
                Some(test) => test,
                None => self.add_test(files, false)?,
            });
        }
        for (index, test) in self.settings.listed.iter().enumerate().skip(start) {
            if let Some(sizes) = sizes(&test.input, &test.answer) {
                self.by_size.entry(sizes).or_default().unread.push(index);
            }
        }
        Ok(tests)
    }

    /// `repeats` counts the copies in this group, each of which stands for another earlier test.
    fn earlier_copy(
        &mut self,
        files: &InOut<PathBuf>,
        repeats: &mut HashMap<InOut<u128>, usize>,
    ) -> Option<usize> {
        let same_size = self.by_size.get_mut(&sizes(&files.input, &files.output)?)?;
        for index in same_size.unread.drain(..) {
            let test = &self.settings.listed[index];
            if let Some(hashes) = hashes(&test.input, &test.answer) {
                same_size.by_hash.entry(hashes).or_default().push(index);
            }
        }
        let hashes = hashes(&files.input, &files.output)?;
        let place = *repeats.entry(hashes).and_modify(|count| *count += 1).or_default();
        same_size.by_hash.get(&hashes)?.get(place).copied()
    }

    pub fn add_group(&mut self, mut group: Group) -> Result<usize> {
        check_group_count(self.groups.len() + 1)?;
        if group.shares.is_empty() && !group.is_loose {
            fail!("the group `{name}` has no test", name = shown(&group.name));
        }
        group.needs.sort_unstable();
        group.needs.dedup();
        self.groups.push(group);
        Ok(self.groups.len() - 1)
    }

    /// An empty name is the standard stream.
    pub fn set_files(&mut self, input: &str, output: &str) -> Result<()> {
        let names = |name: &str| match name {
            "" => anyhow::Ok(Vec::new()),
            _ if is_plain(name) => Ok(vec![name.to_owned()]),
            _ => fail!("expected a file's name, found `{name}`", name = shown(name)),
        };
        self.settings.input_files = names(input)?;
        self.settings.output_files = names(output)?;
        self.settings.streams = Some(Streams { stdin: input.is_empty(), stdout: output.is_empty() });
        Ok(())
    }

    pub fn warn(&mut self, warning: Message) {
        self.settings.warnings.push(warning);
    }

    /// `None`, and a warning, if the program's language is unknown.
    pub fn runnable(&mut self, program: ProgramSpec) -> Option<ProgramSpec> {
        if program::is_source(&program.file) {
            return Some(program);
        }
        self.pass_over(&program.file);
        None
    }

    pub fn pass_over(&mut self, program: &Path) {
        self.passed_over.push(program.strip_prefix(&self.dir).unwrap_or(program).to_owned());
    }

    pub fn add_submission(&mut self, program: ProgramSpec, expected: Expectation) {
        if let Some(program) = self.runnable(program) {
            self.settings.submissions.push(Submission::expecting(program, expected));
        }
    }

    pub fn finish(mut self) -> Result<PackageSettings> {
        if self.settings.listed.is_empty() {
            fail!("it has no test");
        }
        if !self.passed_over.is_empty() {
            self.warn(say!(
                "passed over {count} {count|program|programs} with no main source in a known language: {names}",
                count = self.passed_over.len(),
                names = listed(&self.passed_over)
            ));
        }
        self.score()?;
        let PackageSettings { submissions, subtasks, solution, .. } = &mut self.settings;
        if solution.is_none() {
            let passing =
                submissions.iter().filter(|submission| submission.expected == Expectation::passing());
            let is_slow = |program: &&ProgramSpec| {
                matches!(Language::of(&program.file), Some(Language::Python | Language::Java))
            };
            *solution = passing.map(|submission| &submission.program).min_by_key(is_slow).cloned();
        }
        for submission in submissions {
            let is_known = |name: &String| subtasks.iter().any(|subtask| subtask.name == *name);
            submission.expected.0.retain(|rule| rule.subtask.as_ref().is_none_or(is_known));
        }
        Ok(self.settings)
    }

    /// Gives each test its points, and makes subtasks unless the tests are all that there is.
    fn score(&mut self) -> Result<()> {
        let needed: HashSet<_> = self.groups.iter().flat_map(|group| &group.needs).collect();
        let mut is_idle = Vec::new();
        let mut has_subtasks = !needed.is_empty();
        for (index, group) in self.groups.iter().enumerate() {
            let has_rules = needed.contains(&index) || !group.validator_args.is_empty();
            is_idle.push(!has_rules && group.has_only_samples(&self.settings.listed));
            has_subtasks |=
                !is_idle[index] && (has_rules || !group.is_loose || group.scoring != Scoring::Sum);
        }
        if has_subtasks {
            self.make_subtasks(&is_idle)?;
        }
        let tests = &mut self.settings.listed;
        for share in self.groups.iter().flat_map(|group| &group.shares) {
            *tests[share.test].points.get_or_insert_default() += share.points;
        }
        for test in tests {
            if has_subtasks {
                test.points = Some(test.shares.iter().map(|share| share.points).sum());
            }
            test.is_sample &= test.points.is_none_or(|points| points == Points::ZERO);
        }
        Ok(())
    }

    /// An idle group has only samples, and becomes no subtask.
    fn make_subtasks(&mut self, is_idle: &[bool]) -> Result<()> {
        let PackageSettings { listed, subtasks, .. } = &mut self.settings;
        let mut subtasks_of = vec![Vec::new(); self.groups.len()];
        let mut names = HashSet::new();
        for (index, group) in self.groups.iter().enumerate().filter(|&(index, _)| !is_idle[index]) {
            for part in group.parts() {
                check_group_count(subtasks.len() + 1)?;
                if !names.insert(part.name.clone()) {
                    fail!("two groups are named `{name}`", name = shown(&part.name));
                }
                let share =
                    Share { subtask: subtasks.len(), points: part.points() / part.shares.len().into() };
                for test in part.tests() {
                    listed[test].shares.push(share);
                }
                subtasks.push(Subtask {
                    points: part.points(),
                    name: part.name,
                    scoring: group.scoring,
                    needs: group.needs.iter().flat_map(|&needed| subtasks_of[needed].clone()).collect(),
                    validator_args: group.validator_args.clone(),
                });
                subtasks_of[index].push(share.subtask);
            }
        }
        Ok(())
    }
}

fn sizes(input: &Path, answer: &Path) -> Option<InOut<u64>> {
    let size = |file: &Path| Some(file.metadata().ok().filter(|file| file.is_file())?.len());
    Some(InOut { input: size(input)?, output: size(answer)? })
}

fn hashes(input: &Path, answer: &Path) -> Option<InOut<u128>> {
    Some(InOut { input: text::content_hash(&input).ok()?, output: text::content_hash(&answer).ok()? })
}

pub fn check_test_count(count: usize) -> Result<()> {
    if count > MOST_TESTS {
        fail!("it has more than {most} tests", most = MOST_TESTS);
    }
    Ok(())
}

pub fn check_group_count(count: usize) -> Result<()> {
    if count > MOST_GROUPS {
        fail!("it has more than {most} groups", most = MOST_GROUPS);
    }
    Ok(())
}
