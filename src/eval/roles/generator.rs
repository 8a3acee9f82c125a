//! Makes inputs, by a plan.

use std::ffi::OsStr;
use std::fs::File;
use std::io::Write;
use std::sync::Arc;

use anyhow::{Result, anyhow, bail};

use super::files::{Files, Wanted};
use crate::base::hash_of;
use crate::base::resources::Limits;
use crate::base::wording::printable;
use crate::builtin::{GeneratorArgs, ProblemType, Random};
use crate::model::{Failure, Problem, TestGroup, Verdict};
use crate::program::{Program, Programs};
use crate::text;

pub struct Generator {
    kind: GeneratorKind,
    groups: Vec<TestGroup>,
    seed: u64,
}

enum GeneratorKind {
    /// With what each group asks for.
    Builtin(ProblemType, Vec<GeneratorArgs>),
    Program(Box<Files>, Limits),
}

impl Generator {
    pub fn load(problem: &Problem, seed: u64, programs: &mut Programs) -> Result<Self> {
        let (groups, name, limits) = (problem.plan.clone(), printable(&problem.name), problem.jury_limits());
        let kind = match (&problem.generator, problem.builtin) {
            (Some(spec), _) => GeneratorKind::Program(
                Box::new(Files::new(programs.load(spec, true, limits)?, problem)),
                limits,
            ),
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
            GeneratorKind::Program(files, _) => Some(&files.program),
            GeneratorKind::Builtin(..) => None,
        }
    }

    pub fn fingerprint(&self) -> Option<u128> {
        let GeneratorKind::Program(files, _) = &self.kind else { return Some(0) };
        files.fingerprint()
    }

    /// A hash of all that it is told for test `index` of the plan.
    pub fn describe(&self, index: usize) -> u128 {
        let (group, place) = self.locate(index);
        // A built-in generator spreads its sizes over the group.
        let spread = self.program().is_none().then_some((place, self.groups[group].count));
        hash_of((self.seed, index, &self.groups[group].args, spread))
    }

    /// The group of test `index`, and its place in that.
    fn locate(&self, index: usize) -> (usize, usize) {
        let (mut group, mut place) = (0, index);
        while place >= self.groups[group].count {
            (group, place) = (group + 1, place - self.groups[group].count);
        }
        (group, place)
    }

    /// Test `index` of the plan. It depends on no group after its own. Returns the warnings.
    pub fn test(&self, index: usize, input: &mut dyn Write) -> Result<Vec<String>, Failure> {
        let ((group, place), mut random) = (self.locate(index), Random::new(self.seed, index as u64));
        match &self.kind {
            GeneratorKind::Builtin(kind, args) => {
                input.write_all(&kind.generator().test(
                    args[group],
                    place,
                    self.groups[group].count,
                    &mut random,
                ))?;
                Ok(Vec::new())
            }
            GeneratorKind::Program(files, limits) => {
                run(files, *limits, &self.groups[group].args, &mut random, input)
            }
        }
    }

    /// Input `index` of a stress test. A program takes the plan's groups in turn.
    pub fn stress_input(&self, index: usize) -> Result<Vec<u8>, Failure> {
        let (mut random, mut input) = (Random::new(self.seed, index as u64), Vec::new());
        match &self.kind {
            GeneratorKind::Builtin(kind, _) => input = kind.generator().stress_input(index, &mut random),
            GeneratorKind::Program(files, limits) => {
                let group = self.groups.get(index % self.groups.len().max(1));
                run(files, *limits, group.map_or(&[], |group| &group.args), &mut random, &mut input)?;
            }
        }
        Ok(input)
    }
}

fn run(
    files: &Files,
    limits: Limits,
    args: &[String],
    random: &mut Random,
    input: &mut dyn Write,
) -> Result<Vec<String>, Failure> {
    // It fits the `int` that most generators read it into.
    let seed = random.within(1..=i32::MAX as usize - 1).to_string();
    let arguments: Vec<_> = args.iter().chain([&seed]).map(OsStr::new).collect();
    let blamed = |failure: Failure| Failure { usage: None, ..failure.blaming("the generator") };
    let mut run = files.run(None, &arguments, limits).map_err(blamed)?;
    run.execution.require_success().map_err(blamed)?;
    let made =
        files.output(&mut run, Wanted::Input).map_err(|failure| failure.blaming("the generator:"))?.path;
    if made.metadata()?.len() == 0 {
        return Err(blamed(Failure::new(
            Verdict::NoOutput,
            "printed nothing; it must print the input, or write it to a file",
        )));
    }
    text::copy_with_lf(File::open(made)?, input)?;
    Ok(run.warnings)
}
