//! What a reader has found so far: tests, the groups that score them, and programs.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::root::shown;
use crate::base::names::is_plain;
use crate::base::wording::{counted, listed, printable};
use crate::base::{interrupt, unpacked};
use crate::formats::{ListedTest, PackageSettings};
use crate::model::Points;
use crate::model::{CheckerSpec, Expectation, InputSource, ProgramSpec, Scoring, Share, Streams};
use crate::model::{Submission, Subtask, TestGroup};
use crate::{program, text};

pub const MOST_TESTS: usize = 100_000;
pub const MOST_GROUPS: usize = 2_000;
/// Shares that differ by less were rounded from one, as 3.333333 and 3.333334 are.
const ROUNDING: f64 = 2e-6;

/// Tests of equal sizes: a lone one, which need not be read yet, and the others by their hashes.
type Alike = (Option<usize>, HashMap<[u128; 2], Vec<usize>>);

#[derive(Default)]
pub struct Draft {
    dir: PathBuf,
    pub settings: PackageSettings,
    pub groups: Vec<Group>,
    /// By the sizes of the input and the answer.
    alike: HashMap<[u64; 2], Alike>,
    foreign: Vec<String>,
}

#[derive(Clone, Default)]
pub struct Group {
    pub name: String,
    pub scoring: Scoring,
    /// Each with its part of the group's points.
    pub tests: Vec<(usize, f64)>,
    /// Earlier groups.
    pub needs: Vec<usize>,
    pub validator_args: Vec<String>,
    /// The package has no such group, only its tests.
    pub is_loose: bool,
}

impl Group {
    pub fn sharing(name: impl Into<String>, scoring: Scoring, tests: &[usize], points: f64) -> Self {
        let tests = tests.iter().map(|&test| (test, points / tests.len() as f64)).collect();
        Self { name: name.into(), scoring, tests, ..Self::default() }
    }

    pub fn points(&self) -> f64 {
        (self.tests.iter().map(|(_, points)| points).sum::<f64>() * 1e9).round() / 1e9 + 0.0
    }

    /// The tests of a subtask are worth the same, so a sum of unequal ones becomes several.
    fn parts(&self) -> Vec<Self> {
        let mut tests = self.tests.clone();
        tests.sort_by(|a, b| a.1.total_cmp(&b.1));
        let runs = tests.chunk_by(|a, b| self.scoring == Scoring::Min || b.1 - a.1 < ROUNDING);
        let mut runs: Vec<_> = runs.collect();
        runs.sort_by_key(|run| run.iter().map(|&(test, _)| test).min());
        let part = |(run, number): (&&[_], usize)| Self {
            name: if runs.len() == 1 { self.name.clone() } else { format!("{}.{number}", self.name) },
            tests: run.to_vec(),
            scoring: self.scoring,
            ..Self::default()
        };
        runs.iter().zip(1..).map(part).collect()
    }
}

impl Draft {
    pub fn new(dir: &Path) -> Self {
        Self { dir: dir.to_owned(), ..Self::default() }
    }

    pub fn add_test(&mut self, input: PathBuf, answer: PathBuf, is_sample: bool) -> Result<usize> {
        interrupt::check()?;
        let tests = &mut self.settings.listed;
        ensure!(tests.len() < MOST_TESTS, "it has more than {MOST_TESTS} tests");
        // An archive in the package is read where it was unpacked.
        let archive = unpacked::root_of(&input).filter(|root| !self.dir.starts_with(root));
        let below =
            |path: &Path| path.strip_prefix(archive.as_ref().unwrap_or(&self.dir)).unwrap_or(path).to_owned();
        let (relative, relative_answer) = (below(&input), below(&answer));
        tests.push(ListedTest {
            input,
            answer,
            relative,
            relative_answer,
            is_sample,
            ..ListedTest::default()
        });
        Ok(tests.len() - 1)
    }

    /// Adds the tests of one group. One that repeats a test of an earlier group is that test.
    pub fn add_tests_once(&mut self, files: Vec<[PathBuf; 2]>) -> Result<Vec<usize>> {
        let hashes = |files: [&Path; 2]| {
            Some([text::content_hash(&files[0]).ok()?, text::content_hash(&files[1]).ok()?])
        };
        let (start, mut tests, mut repeats) =
            (self.settings.listed.len(), Vec::new(), HashMap::<_, usize>::new());
        let mut added = Vec::new();
        for [input, answer] in files {
            let sizes = [&input, &answer].map(|file| file.metadata().ok().filter(|file| file.is_file()));
            let sizes =
                sizes[0].as_ref().zip(sizes[1].as_ref()).map(|(input, answer)| [input.len(), answer.len()]);
            let known = sizes.and_then(|sizes| self.alike.get_mut(&sizes)).and_then(|(unread, read)| {
                if let Some(test) = unread.take() {
                    let ListedTest { input, answer, .. } = &self.settings.listed[test];
                    read.entry(hashes([input, answer])?).or_default().insert(0, test);
                }
                let content = hashes([&input, &answer])?;
                let place = *repeats.entry(content).and_modify(|count| *count += 1).or_default();
                read.get(&content)?.get(place).copied().filter(|&test| test < start)
            });
            let test = known.map_or_else(|| self.add_test(input, answer, false), Ok)?;
            added.extend(sizes.filter(|_| known.is_none()).map(|sizes| (sizes, test)));
            tests.push(test);
        }
        for (sizes, test) in added {
            let ListedTest { input, answer, .. } = &self.settings.listed[test];
            let (unread, read) = self.alike.entry(sizes).or_default();
            if unread.is_none() && read.is_empty() {
                *unread = Some(test);
            } else if let Some(content) = hashes([input, answer]) {
                read.entry(content).or_default().push(test);
            }
        }
        Ok(tests)
    }

    pub fn add_group(&mut self, mut group: Group) -> Result<usize> {
        ensure!(self.groups.len() < MOST_GROUPS, "it has more than {MOST_GROUPS} groups");
        ensure!(!group.tests.is_empty() || group.is_loose, "the group `{}` has no test", shown(&group.name));
        group.needs.sort_unstable();
        group.needs.dedup();
        self.groups.push(group);
        Ok(self.groups.len() - 1)
    }

    /// An empty name is the standard stream.
    pub fn set_files(&mut self, input: &str, output: &str) -> Result<()> {
        let settings = &mut self.settings;
        for (name, names) in [(input, &mut settings.input_files), (output, &mut settings.output_files)] {
            ensure!(name.is_empty() || is_plain(name), "expected a file's name, found `{}`", shown(name));
            names.extend((!name.is_empty()).then(|| name.to_owned()));
        }
        settings.streams = Some(Streams { stdin: input.is_empty(), stdout: output.is_empty() });
        Ok(())
    }

    /// The rest of the package can still be used, with a checker of the user's.
    pub fn refuse_checker(&mut self, setting: &str) {
        let advice = "name a checker's source, or a comparer, with --checker";
        let why = format!("{} asks for {setting}, which is not supported; {advice}", printable(&self.dir));
        self.settings.checker = Some(CheckerSpec::Unavailable(why));
    }

    pub fn warn(&mut self, warning: String) {
        self.settings.warnings.push(warning);
    }

    /// `None`, and a warning, if its language is unknown.
    pub fn runnable(&mut self, program: ProgramSpec) -> Option<ProgramSpec> {
        let is_known = program::is_source(&program.file);
        if !is_known {
            self.pass_over(&program.file);
        }
        is_known.then_some(program)
    }

    pub fn pass_over(&mut self, program: &Path) {
        self.foreign.push(printable(program.strip_prefix(&self.dir).unwrap_or(program)));
    }

    pub fn add_submission(&mut self, program: ProgramSpec, expected: Expectation) {
        let submission = self.runnable(program).map(|program| Submission::expecting(program, expected));
        self.settings.submissions.extend(submission);
    }

    pub fn finish(mut self) -> Result<PackageSettings> {
        ensure!(!self.settings.listed.is_empty(), "it has no test");
        if !self.foreign.is_empty() {
            let (programs, names) = (counted(self.foreign.len(), "program"), listed(self.foreign.drain(..)));
            self.warn(format!("passed over {programs} with no main source in a known language: {names}"));
        }
        self.score()?;
        let PackageSettings { submissions, subtasks, solution, .. } = &mut self.settings;
        let passing = submissions.iter().filter(|own| own.expected == Expectation::passing());
        let is_interpreted =
            |own: &&Submission| own.program.file.extension().is_some_and(|own| own == "py" || own == "java");
        *solution = solution.take().or(passing.min_by_key(is_interpreted).map(|own| own.program.clone()));
        for submission in submissions {
            let is_known = |name: &String| subtasks.iter().any(|subtask| subtask.name == *name);
            submission.expected.0.retain(|rule| rule.subtask.as_ref().is_none_or(is_known));
        }
        Ok(self.settings)
    }

    /// Gives each test its points, and makes subtasks unless the tests are all that there is.
    fn score(&mut self) -> Result<()> {
        let (tests, subtasks) = (&mut self.settings.listed, &mut self.settings.subtasks);
        let needed: HashSet<_> = self.groups.iter().flat_map(|group| &group.needs).collect();
        let only_samples = |index: usize, group: &Group| {
            group.tests.iter().all(|&(test, points)| tests[test].is_sample && points == 0.0)
                && !needed.contains(&index)
                && group.validator_args.is_empty()
        };
        let idle: Vec<_> =
            self.groups.iter().enumerate().map(|(index, group)| only_samples(index, group)).collect();
        let is_plain = |group: &Group| {
            group.is_loose && group.scoring == Scoring::Sum && group.validator_args.is_empty()
        };
        let has_subtasks = !needed.is_empty()
            || self.groups.iter().zip(&idle).any(|(group, idle)| !idle && !is_plain(group));
        let (mut made, mut names) = (Vec::<Vec<usize>>::new(), HashSet::new());
        for (group, is_idle) in self.groups.iter().zip(idle) {
            let start = subtasks.len();
            for part in if has_subtasks && !is_idle { group.parts() } else { Vec::new() } {
                ensure!(subtasks.len() < MOST_GROUPS, "it has more than {MOST_GROUPS} groups");
                ensure!(names.insert(part.name.clone()), "two groups are named `{}`", shown(&part.name));
                let share = Share {
                    subtask: subtasks.len(),
                    points: Points::from_f64(part.points()) / part.tests.len().into(),
                };
                part.tests.iter().for_each(|&(test, _)| tests[test].shares.push(share));
                subtasks.push(Subtask {
                    points: Points::from_f64(part.points()),
                    name: part.name,
                    scoring: group.scoring,
                    needs: group.needs.iter().flat_map(|&needed| made[needed].clone()).collect(),
                    validator_args: group.validator_args.clone(),
                });
            }
            made.push((start..subtasks.len()).collect());
            group.tests.iter().for_each(|&(test, points)| {
                *tests[test].points.get_or_insert_default() += Points::from_f64(points)
            });
        }
        for test in tests {
            if has_subtasks {
                test.points = Some(test.shares.iter().map(|share| share.points).sum());
            }
            test.is_sample &= test.points.is_none_or(|points| points == Points::ZERO);
        }
        Ok(())
    }
}

/// One run of `generator`, with exactly these arguments.
pub fn generated(generator: ProgramSpec, args: Vec<String>) -> TestGroup {
    TestGroup {
        source: InputSource::Generator(Some(generator)),
        adds_seed: false,
        ..TestGroup::runs(1, args)
    }
}

pub fn copied(file: PathBuf) -> TestGroup {
    TestGroup { source: InputSource::File(file), ..TestGroup::runs(1, Vec::new()) }
}

/// The words of a command, which may be in quotes.
pub fn arguments(command: &str) -> Result<Vec<String>> {
    shlex::split(command).ok_or_else(|| anyhow::anyhow!("a quote is not closed in `{}`", shown(command)))
}

/// Other flags can name files outside the package, for the compiler to load or to write.
pub fn is_harmless_flag(flag: &str) -> bool {
    let is_switch = [
        "-O",
        "-std=",
        "-W",
        "-w",
        "-g",
        "-l",
        "-m",
        "-static",
        "-pthread",
        "-S",
        "-M",
        "-d",
        "-fpermissive",
    ];
    let is_word = !flag.contains(['/', '\\', ',', '@']);
    flag.starts_with("-D") || is_word && is_switch.iter().any(|start| flag.starts_with(start))
}
