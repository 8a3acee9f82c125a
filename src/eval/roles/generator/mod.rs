//! Makes inputs, by a plan.

mod program;
mod stock;
mod stress;
mod survey;

use std::collections::HashMap;
use std::fs::File;
use std::io::Write;
use std::sync::Arc;

use anyhow::{Result, anyhow, bail};

use self::program::{Call, GeneratorProgram};
pub use self::stock::Stock;
pub use self::stress::Recipe;
use super::files::Files;
use crate::base::wording::printable;
use crate::base::{cannot, hash_of};
use crate::builtin::{ProblemType, Random};
use crate::eval::{Steps, Storage};
use crate::model::{Failure, InputSource, Problem, TestGroup, Verdict};
use crate::program::{Program, Programs};
use crate::{os, text};

pub struct Generator {
    groups: Vec<Group>,
    programs: Vec<GeneratorProgram>,
    seed: u64,
    stock: Arc<Stock>,
}

struct Group {
    plan: TestGroup,
    maker: Maker,
    first_test: usize,
    /// Among the runs of generators. Each has its own stream of random numbers.
    first_run: usize,
}

#[derive(Clone, Copy)]
enum Maker {
    /// A text or a file.
    Hand,
    Builtin(ProblemType),
    /// Into `programs`.
    Program(usize),
}

/// Where a test lies in the plan. Both numbers count from 0.
struct Position<'a> {
    group: &'a Group,
    run: usize,
    /// Among the inputs of that run.
    part: usize,
}

impl Generator {
    pub fn load(problem: &Problem, seed: u64, steps: &Steps, programs: &mut Programs) -> Result<Self> {
        let stock = match &steps.storage {
            Some(Storage::Tests { stock, .. }) => Arc::clone(stock),
            _ => Arc::default(),
        };
        let mut generator = Self { groups: Vec::new(), programs: Vec::new(), seed, stock };
        let (name, limits, mut known) = (printable(&problem.name), problem.jury_limits(), HashMap::new());
        let (mut first_test, mut first_run) = (0, 0);
        for plan in &problem.plan {
            let maker =
                match (&plan.source, plan.own_generator().or(problem.generator.as_ref()), problem.builtin) {
                    (InputSource::Text(_), ..) => Maker::Hand,
                    (InputSource::File(file), ..) => os::open_regular(file)
                        .map_err(cannot("read the planned test", file))
                        .map(|_| Maker::Hand)?,
                    (_, Some(spec), _) => {
                        let key = hash_of((&problem.name, &spec.file, &spec.flags));
                        let index = *known.entry(key).or_insert(generator.programs.len());
                        if index == generator.programs.len() {
                            let files = Files::new(programs.load_generator(spec, limits)?, problem);
                            generator.programs.push(GeneratorProgram { files, limits, key });
                        }
                        Maker::Program(index)
                    }
                    (_, None, Some(kind)) => {
                        let args = kind.generator().parse_args(&plan.args_of(0));
                        args.map_err(|fault| anyhow!("in the tests planned for {name}: {fault}"))?;
                        Maker::Builtin(kind)
                    }
                    (_, None, None) => bail!("{name} has no generator; give it a --generator or a --type"),
                };
            generator.groups.push(Group { plan: plan.clone(), maker, first_test, first_run });
            first_test = first_test.saturating_add(plan.tests());
            first_run = first_run.saturating_add(if plan.is_generated() { plan.count } else { 0 });
        }
        Ok(generator)
    }

    pub fn programs(&self) -> impl Iterator<Item = &Arc<Program>> {
        self.programs.iter().map(|own| &own.files.program)
    }

    /// A hash of all that test `index` is made from, but for what a program reads as it runs. `None` if that cannot be told.
    pub fn describe(&self, index: usize) -> Option<u128> {
        let Position { group, run, part } = self.locate(index);
        let plan = &group.plan;
        Some(match (&plan.source, group.maker) {
            (InputSource::Text(text), _) => hash_of(text),
            (InputSource::File(file), _) => text::content_hash(&file.as_path()).ok()?,
            (_, Maker::Program(own)) => hash_of((
                self.programs[own].files.fingerprint()?,
                self.call(group, run),
                part,
                plan.yields.get(run),
            )),
            // A built-in generator spreads its sizes over the group.
            _ => hash_of((self.seed, group.first_run, run, &plan.args, plan.count)),
        })
    }

    /// Test `index` of the plan. It depends on no group after its own. Returns the warnings.
    pub fn test(&self, index: usize, input: &mut dyn Write) -> Result<Vec<String>, Failure> {
        let Position { group, run, part } = self.locate(index);
        let plan = &group.plan;
        match (&plan.source, group.maker) {
            (InputSource::Text(text), _) => {
                input.write_all(text.as_bytes())?;
                input.write_all(if text.is_empty() || text.ends_with('\n') { b"" } else { b"\n" })?;
            }
            (InputSource::File(file), _) => {
                text::copy_as_plain_text(File::open(file).map_err(cannot("read", file))?, input)?;
            }
            (_, Maker::Builtin(kind)) => {
                let mut random = Random::new(self.seed, (group.first_run + run) as u64);
                input.write_all(&builtin_input(kind, plan, run, &mut random)?)?;
            }
            (_, Maker::Program(own)) => {
                let (program, call) = (&self.programs[own], self.call(group, run));
                let expected = plan.yields.get(run).copied().unwrap_or(1);
                let made = self.stock.take(program, &call, expected > 1)?;
                made.require_count(expected)?;
                made.copy(part, input)?;
                return Ok(made.warnings.clone());
            }
            (InputSource::Generator(_), Maker::Hand) => unreachable!("a generator's group has a generator"),
        }
        Ok(Vec::new())
    }

    /// Adds to the failure of test `index` how to make its input again.
    pub fn traced(&self, index: usize, failure: Failure) -> Failure {
        let Position { group, run, .. } = self.locate(index);
        match (&group.plan.source, group.maker) {
            _ if failure.shared_cause.is_some() => failure,
            (InputSource::File(file), _) => failure.noting(format!("the input is {}", printable(file))),
            (_, Maker::Program(own)) => self.programs[own].traced(&self.call(group, run), failure),
            _ => failure,
        }
    }

    fn locate(&self, index: usize) -> Position<'_> {
        let group = &self.groups[self.groups.partition_point(|group| group.first_test <= index) - 1];
        let (mut run, mut part) = (0, index - group.first_test);
        if group.plan.yields.is_empty() {
            return Position { group, run: part, part: 0 };
        }
        while part >= group.plan.yields[run] {
            (run, part) = (run + 1, part - group.plan.yields[run]);
        }
        Position { group, run, part }
    }

    fn call(&self, group: &Group, run: usize) -> Call {
        let seed = self.seed_of(group.first_run + run);
        Call { arguments: group.plan.with_seed(&group.plan.args_of(run), seed), seed }
    }

    /// It fits the `int` that most generators read it into.
    fn seed_of(&self, stream: usize) -> u32 {
        Random::new(self.seed, stream as u64).within(1..=i32::MAX as usize - 1) as u32
    }
}

fn builtin_input(
    kind: ProblemType,
    plan: &TestGroup,
    run: usize,
    random: &mut Random,
) -> Result<Vec<u8>, Failure> {
    let args = kind.generator().parse_args(&plan.args_of(run));
    let args = args.map_err(|fault| Failure::new(Verdict::InvalidInput, format!("in the plan: {fault}")))?;
    Ok(kind.generator().test(args, run, plan.count.max(1), random))
}
