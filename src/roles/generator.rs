//! Makes inputs, by a plan.

use std::ffi::OsStr;
use std::fs::File;
use std::io::Write;
use std::sync::Arc;

use anyhow::{Result, anyhow, bail};

use super::Programs;
use crate::config::Group;
use crate::os::Limits;
use crate::outcome::Failure;
use crate::problems::{ProblemType, Random, Wish};
use crate::program::{Program, Scratch};
use crate::suite::TestSet;
use crate::text::{self, names::printable};

pub struct Generator {
    maker: Maker,
    groups: Vec<Group>,
    seed: u64,
}

enum Maker {
    /// With what each group asks for.
    BuiltIn(ProblemType, Vec<Wish>),
    Program(Arc<Program>, Limits),
}

impl Generator {
    pub fn of(set: &TestSet, groups: Vec<Group>, seed: u64, programs: &mut Programs) -> Result<Self> {
        let (keys, name, limits) = (&set.problem.keys, printable(&set.problem.name), set.jury_limits());
        let maker = match (&keys.generator, keys.kind) {
            (Some(key), _) => Maker::Program(programs.load(key, true, limits)?, limits),
            (None, Some(kind)) => {
                let wishes =
                    groups.iter().map(|group| kind.generator().wish(&group.args)).collect::<Result<_, _>>();
                Maker::BuiltIn(
                    kind,
                    wishes.map_err(|fault| anyhow!("in the tests planned for {name}: {fault}"))?,
                )
            }
            (None, None) => bail!("{name} has no generator; give it a --generator or a --type"),
        };
        Ok(Self { maker, groups, seed })
    }

    pub fn program(&self) -> Option<&Arc<Program>> {
        match &self.maker {
            Maker::Program(program, _) => Some(program),
            Maker::BuiltIn(..) => None,
        }
    }

    /// Test `index` of the plan. It depends on no group after its own.
    pub fn test(&self, index: usize, input: &mut dyn Write) -> Result<(), Failure> {
        let (mut group, mut place) = (0, index);
        while place >= self.groups[group].count {
            (group, place) = (group + 1, place - self.groups[group].count);
        }
        let mut random = Random::new(self.seed, index as u64);
        match &self.maker {
            Maker::BuiltIn(kind, wishes) => Ok(input.write_all(&kind.generator().test(
                wishes[group],
                place,
                self.groups[group].count,
                &mut random,
            ))?),
            Maker::Program(program, limits) => {
                run(program, *limits, &self.groups[group].args, &mut random, input)
            }
        }
    }

    /// Input `index` of a hunt for a fault. A program takes the plan's groups in turn.
    pub fn probe(&self, index: usize) -> Result<Vec<u8>, Failure> {
        let (mut random, mut input) = (Random::new(self.seed, index as u64), Vec::new());
        match &self.maker {
            Maker::BuiltIn(kind, _) => input = kind.generator().probe(index, &mut random),
            Maker::Program(program, limits) => {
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
    let blamed = |failure: Failure| Failure {
        message: format!("the generator {}", failure.message),
        usage: None,
        ..failure
    };
    program.run(&mut scratch, &arguments, limits).and_then(|ran| ran.successful()).map_err(blamed)?;
    if scratch.stdout().metadata()?.len() == 0 {
        return Err(blamed(Failure::new(
            crate::outcome::Status::NoOutput,
            "printed nothing; it must print the input",
        )));
    }
    Ok(text::copy_with_lf(File::open(scratch.stdout())?, input)?)
}
