//! Makes inputs, by a plan.

use std::ffi::OsStr;
use std::fs::File;
use std::io::Write;
use std::sync::Arc;

use anyhow::{Result, anyhow, bail};

use crate::base::resources::Limits;
use crate::base::wording::printable;
use crate::builtin::{GeneratorArgs, ProblemType, Random};
use crate::model::{Failure, Problem, TestGroup, Verdict};
use crate::program::{Program, Programs, Scratch};
use crate::text;

pub struct Generator {
    kind: GeneratorKind,
    groups: Vec<TestGroup>,
    seed: u64,
}

enum GeneratorKind {
    /// With what each group asks for.
    Builtin(ProblemType, Vec<GeneratorArgs>),
    Program(Arc<Program>, Limits),
}

impl Generator {
    pub fn load(problem: &Problem, seed: u64, programs: &mut Programs) -> Result<Self> {
        let (groups, name, limits) = (problem.plan.clone(), printable(&problem.name), problem.jury_limits());
        let kind = match (&problem.generator, problem.builtin) {
            (Some(spec), _) => GeneratorKind::Program(programs.load(spec, true, limits)?, limits),
            (None, Some(kind)) => {
                let args = groups
                    .iter()
                    .map(|group| kind.generator().parse_args(&group.args))
                    .collect::<Result<_, _>>();
                GeneratorKind::Builtin(
                    kind,
                    args.map_err(|fault| anyhow!("in the tests planned for {name}: {fault}"))?,
                )
            }
            (None, None) => bail!("{name} has no generator; give it a --generator or a --type"),
        };
        Ok(Self { kind, groups, seed })
    }

    pub fn program(&self) -> Option<&Arc<Program>> {
        match &self.kind {
            GeneratorKind::Program(program, _) => Some(program),
            GeneratorKind::Builtin(..) => None,
        }
    }

    /// Test `index` of the plan. It depends on no group after its own.
    pub fn test(&self, index: usize, input: &mut dyn Write) -> Result<(), Failure> {
        let (mut group, mut place) = (0, index);
        while place >= self.groups[group].count {
            (group, place) = (group + 1, place - self.groups[group].count);
        }
        let mut random = Random::new(self.seed, index as u64);
        match &self.kind {
            GeneratorKind::Builtin(kind, args) => Ok(input.write_all(&kind.generator().test(
                args[group],
                place,
                self.groups[group].count,
                &mut random,
            ))?),
            GeneratorKind::Program(program, limits) => {
                run(program, *limits, &self.groups[group].args, &mut random, input)
            }
        }
    }

    /// Input `index` of a stress test. A program takes the plan's groups in turn.
    pub fn stress_input(&self, index: usize) -> Result<Vec<u8>, Failure> {
        let (mut random, mut input) = (Random::new(self.seed, index as u64), Vec::new());
        match &self.kind {
            GeneratorKind::Builtin(kind, _) => input = kind.generator().stress_input(index, &mut random),
            GeneratorKind::Program(program, limits) => {
                let group = self.groups.get(index % self.groups.len().max(1));
                run(program, *limits, group.map_or(&[], |group| &group.args), &mut random, &mut input)?;
            }
        }
        Ok(input)
    }
}

fn run(
    program: &Program,
    limits: Limits,
    args: &[String],
    random: &mut Random,
    input: &mut dyn Write,
) -> Result<(), Failure> {
    // It fits the `int` that most generators read it into.
    let seed = random.within(1..=i32::MAX as usize - 1).to_string();
    let arguments: Vec<_> = args.iter().chain([&seed]).map(OsStr::new).collect();
    let mut scratch = Scratch::new(limits.output)?;
    let blamed = |failure: Failure| Failure { usage: None, ..failure.blaming("the generator") };
    program
        .run(&mut scratch, &arguments, limits)
        .and_then(|execution| execution.successful())
        .map_err(blamed)?;
    if scratch.stdout().metadata()?.len() == 0 {
        return Err(blamed(Failure::new(Verdict::NoOutput, "printed nothing; it must print the input")));
    }
    Ok(text::copy_with_lf(File::open(scratch.stdout())?, input)?)
}
