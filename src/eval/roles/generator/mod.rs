//! Makes inputs, by a plan.

mod count;
mod described;
mod program;
mod run_cache;
mod stress;

use std::io::Write;
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;

use self::program::{GeneratorProgram, Invocation};
pub use self::run_cache::RunCache;
pub use self::stress::StressRun;
use super::runner::Runner;
use crate::base::{Memo, explained, fail, hash_of, say};
use crate::builtin::{ProblemType, Random};
use crate::description::{Series, SeriesPlan};
use crate::eval::{Steps, Storage};
use crate::model::{Advice, Failure, InputSource, Problem, TestGroup, Verdict};
use crate::program::{Program, Programs};
use crate::store::Pinned;
use crate::text::Readable;
use crate::{os, text};

/// The hash leaves the plan out, so that a changed group voids only its own tests. See [`Self::input_key`].
#[derive(Hash)]
pub struct Generator {
    seed: u64,
    groups: Memo<Vec<Group>>,
    programs: Memo<Vec<GeneratorProgram>>,
    series: Memo<Vec<Series>>,
    runs: Memo<Arc<RunCache>>,
}

struct Group {
    plan: TestGroup,
    maker: Maker,
    first_test: usize,
    /// Counts the runs of all generators. Each run has its own stream of random numbers.
    first_run: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Maker {
    /// A text or a file.
    Hand,
    Builtin(ProblemType),
    /// An index into `programs`.
    Program(usize),
    /// An index into `series`.
    Description(usize),
}

/// All that one planned input is made from.
#[derive(Hash)]
enum PlannedInput<'a> {
    Text(&'a str),
    File(&'a Path),
    Builtin(BuiltinRun),
    Described {
        plan: &'a SeriesPlan,
        run: usize,
        series: Memo<&'a Series>,
    },
    /// The run gives `count` inputs, and `part` counts them from 0.
    Program {
        program: &'a GeneratorProgram,
        invocation: Invocation,
        part: usize,
        count: usize,
    },
}

/// A built-in generator spreads its sizes over the `runs` of a group.
#[derive(Hash)]
struct BuiltinRun {
    kind: ProblemType,
    args: Vec<String>,
    run: usize,
    runs: usize,
    seed: u64,
    stream: usize,
}

impl Generator {
    pub fn load(problem: &Problem, seed: u64, steps: &Steps, programs: &mut Programs) -> Result<Self> {
        let name = &problem.name;
        let limits = problem.jury_limits();
        let mut groups = Vec::new();
        let mut generators: Vec<GeneratorProgram> = Vec::new();
        let mut first_test = 0;
        let mut first_run = 0;
        let mut series = Vec::new();
        for (position, plan) in problem.plan.iter().enumerate() {
            let spec = plan.own_generator().or(problem.generator.as_ref());
            let maker = match (&plan.source, spec, problem.builtin) {
                (InputSource::Text(_), ..) => Maker::Hand,
                (InputSource::File(file), ..) => {
                    let unreadable =
                        |error| say!("cannot read the planned test {file}: {error}", file, error);
                    os::open_regular(file).map_err(explained(unreadable))?;
                    Maker::Hand
                }
                _ if problem.is_described(plan) => {
                    series.push(described::series(
                        problem,
                        position,
                        seed,
                        first_run,
                        steps.storage.is_none(),
                    )?);
                    Maker::Description(series.len() - 1)
                }
                (_, Some(spec), _) => {
                    let id = hash_of((name, &spec.file, &spec.flags));
                    let index =
                        generators.iter().position(|known| *known.id == id).unwrap_or(generators.len());
                    if index == generators.len() {
                        let runner = Runner::for_generator(programs.load_generator(spec, problem)?, problem);
                        generators.push(GeneratorProgram { runner, limits, id: Memo(id) });
                    }
                    Maker::Program(index)
                }
                (_, None, Some(kind)) => {
                    if let Err(fault) = kind.generator().parse_args(&plan.args_of(0)) {
                        fail!("in the tests planned for {name}: {fault}", name, fault);
                    }
                    Maker::Builtin(kind)
                }
                (_, None, None) => fail!(
                    "{name} has no generator\nName one with --generator, or give a built-in --type.",
                    name
                ),
            };
            groups.push(Group { plan: plan.clone(), maker, first_test, first_run });
            first_test = first_test.saturating_add(plan.tests());
            first_run = first_run.saturating_add(if plan.is_generated() { plan.count } else { 0 });
        }
        let runs = match &steps.storage {
            Some(Storage::Tests { runs, .. }) => Arc::clone(runs),
            _ => Arc::default(),
        };
        Ok(Self {
            seed,
            groups: Memo(groups),
            programs: Memo(generators),
            series: Memo(series),
            runs: Memo(runs),
        })
    }

    pub fn programs(&self) -> impl Iterator<Item = &Arc<Program>> {
        self.programs.iter().map(|generator| &generator.runner.program)
    }

    /// A hash of all that test `index` is made from, but for what a program reads as it runs. `None` if a planned
    /// file cannot be read.
    pub fn input_key(&self, index: usize) -> Option<u128> {
        match self.planned(index) {
            PlannedInput::File(file) => Pinned::for_command(file).content_hash().ok(),
            planned => Some(hash_of(planned)),
        }
    }

    /// Writes the input of test `index`, which depends on no later group.
    pub fn test(&self, index: usize, input: &mut dyn Write) -> Result<Vec<Advice>, Failure> {
        match self.planned(index) {
            PlannedInput::Text(text) => {
                input.write_all(text.as_bytes())?;
                input.write_all(if text.is_empty() || text.ends_with('\n') { b"" } else { b"\n" })?;
            }
            PlannedInput::File(file) => {
                text::copy_as_plain_text(Pinned::for_command(file).reader()?, input)?;
            }
            PlannedInput::Builtin(run) => input.write_all(&run.input()?)?,
            PlannedInput::Described { run, series, .. } => {
                let (text, warning) = series.test(run).map_err(described::failure)?;
                input.write_all(&text)?;
                return Ok(warning.into_iter().map(Advice::from).collect());
            }
            PlannedInput::Program { program, invocation, part, count } => {
                let made = self.runs.get(program, &invocation, count > 1)?;
                made.require_count(count)?;
                made.copy(part, input)?;
                return Ok(made.advice.clone());
            }
        }
        Ok(Vec::new())
    }

    /// Adds to the failure of test `index` how to make its input again.
    pub fn traced(&self, index: usize, failure: Failure) -> Failure {
        match self.planned(index) {
            _ if failure.shared_cause.is_some() => failure,
            PlannedInput::File(file) => failure.noting(say!("The input comes from {file}.", file)),
            PlannedInput::Program { program, invocation, .. } => program.traced(&invocation, failure),
            _ => failure,
        }
    }

    fn planned(&self, index: usize) -> PlannedInput<'_> {
        let group = &self.groups[self.groups.partition_point(|group| group.first_test <= index) - 1];
        let (run, part) = locate(&group.plan.tests_per_run, index - group.first_test);
        match (&group.plan.source, group.maker) {
            (InputSource::Text(text), _) => PlannedInput::Text(text),
            (InputSource::File(file), _) => PlannedInput::File(file),
            (_, Maker::Builtin(kind)) => {
                PlannedInput::Builtin(self.builtin_run(kind, &group.plan, run, group.first_run + run))
            }
            (_, Maker::Description(index)) => {
                let series = &self.series[index];
                PlannedInput::Described { plan: &series.plan, run, series: Memo(series) }
            }
            (_, Maker::Program(index)) => PlannedInput::Program {
                program: &self.programs[index],
                invocation: self.invocation(group, run),
                part,
                count: group.plan.tests_per_run.get(run).copied().unwrap_or(1),
            },
            (InputSource::Generator(_), Maker::Hand) => unreachable!("a generator's group has a generator"),
        }
    }

    fn builtin_run(&self, kind: ProblemType, plan: &TestGroup, run: usize, stream: usize) -> BuiltinRun {
        BuiltinRun { kind, args: plan.args_of(run), run, runs: plan.count.max(1), seed: self.seed, stream }
    }

    fn invocation(&self, group: &Group, run: usize) -> Invocation {
        let seed = self.seed_of(group.first_run + run);
        Invocation { arguments: group.plan.with_seed(&group.plan.args_of(run), seed), seed }
    }

    /// The seed fits the `int` that most generators read it into.
    fn seed_of(&self, stream: usize) -> u32 {
        Random::new(self.seed, stream as u64).within(1..=i32::MAX as usize - 1) as u32
    }
}

/// Returns the run that gives a group's test, and the test's place among the inputs of that run.
fn locate(tests_per_run: &[usize], mut test: usize) -> (usize, usize) {
    for (run, &count) in tests_per_run.iter().enumerate() {
        if test < count {
            return (run, test);
        }
        test -= count;
    }
    (test, 0)
}

impl BuiltinRun {
    fn input(&self) -> Result<Vec<u8>, Failure> {
        let generator = self.kind.generator();
        let invalid = |fault| Failure::new(Verdict::InvalidInput, say!("in the plan: {fault}", fault));
        let args = generator.parse_args(&self.args).map_err(invalid)?;
        Ok(generator.test(args, self.run, self.runs, &mut Random::new(self.seed, self.stream as u64)))
    }
}
