//! What a reader has found so far: tests, the groups that score them, and programs.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::Result;

pub use super::groups::Group;
use super::root::shown;
use crate::base::names::is_plain;
use crate::base::wording::listed;
use crate::base::{Message, fail, interrupt, say, unpacked};
use crate::formats::{ListedTest, PackageSettings};
use crate::model::{CheckerSpec, InputSource, PointScale, Submission, ValidatorSpec};
use crate::model::{Expectation, InOut, Language, ProgramSpec, Scoring, Streams};
use crate::{program, text};

pub const MOST_TESTS: usize = 100_000;
const MOST_GROUPS: usize = 2_000;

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

    /// `args` are for an input that has no runs of its own.
    pub fn add_validator(&mut self, program: ProgramSpec, args: Vec<String>) {
        if self.settings.validator.is_some() {
            self.settings.rules.further_validators.push(ValidatorSpec { program, args });
        } else {
            self.settings.validator = Some(program);
            self.settings.validator_args = args;
        }
    }

    pub fn cannot_run_validator(&mut self, path: &str) {
        self.settings.rules.unrun_validators.push(shown(path));
    }

    pub fn pass_over(&mut self, program: &Path) {
        self.passed_over.push(program.strip_prefix(&self.dir).unwrap_or(program).to_owned());
    }

    pub fn add_submission(&mut self, program: ProgramSpec, expected: Expectation) {
        if program::is_source(&program.file) {
            self.settings.submissions.push(Submission::expecting(program, expected));
        } else {
            self.pass_over(&program.file);
        }
    }

    pub fn finish(mut self) -> Result<PackageSettings> {
        if self.settings.listed.is_empty() {
            fail!("the package has no tests");
        }
        if !self.passed_over.is_empty() {
            self.warn(say!(
                "skipped {count} {count|program|programs} with no main source in a known language\n\
                 Skipped: {names}",
                count = self.passed_over.len(),
                names = listed(&self.passed_over)
            ));
        }
        self.score()?;
        self.keep_full_marks();
        self.define_for_jury();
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

    /// A checker's points stay out of the package's own, even where `points` scales the problem.
    fn keep_full_marks(&mut self) {
        let PackageSettings { listed, subtasks, point_scale: PointScale::OfTest, .. } = &mut self.settings
        else {
            return;
        };
        for test in listed {
            let whole = test
                .shares
                .iter()
                .map(|share| &subtasks[share.subtask])
                .find(|subtask| subtask.scoring == Scoring::Min);
            test.rules.full_marks =
                test.rules.full_marks.or(whole.map(|subtask| subtask.points)).or(test.points);
        }
    }

    /// A judge builds its own programs with the macro that it defines for solutions.
    fn define_for_jury(&mut self) {
        let PackageSettings { checker, interactor, validator, plan, rules, .. } = &mut self.settings;
        let mut programs = Vec::from_iter(validator);
        programs.extend(rules.further_validators.iter_mut().map(|validator| &mut validator.program));
        programs.extend(interactor.as_mut().map(|interactor| &mut interactor.program));
        if let Some(CheckerSpec::Program(program, _)) = checker {
            programs.push(program);
        }
        for group in plan {
            if let InputSource::Generator(Some(program)) = &mut group.source {
                programs.push(program);
            }
        }
        for program in programs {
            program.build.defined = rules.solution_build.defined;
        }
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
        fail!("the package has more than {most} tests", most = MOST_TESTS);
    }
    Ok(())
}

pub fn check_group_count(count: usize) -> Result<()> {
    if count > MOST_GROUPS {
        fail!("the package has more than {most} groups", most = MOST_GROUPS);
    }
    Ok(())
}
