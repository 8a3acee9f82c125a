//! The inputs of a stress test, which takes the plan's groups in turn.

use std::time::Duration;

use super::program::{GeneratorProgram, Invocation};
use super::{Generator, Maker, described};
use crate::base::resources::Limits;
use crate::builtin::Random;
use crate::model::{Advice, Failure};

/// One run of a generator in a stress test.
#[derive(Clone)]
pub struct StressRun {
    pub group: usize,
    /// With the seed left open.
    pub args: Vec<String>,
    /// Decides the seed.
    pub stream: usize,
}

impl Generator {
    pub fn stress_run(&self, index: usize) -> StressRun {
        let group = index % self.groups.len();
        StressRun { group, args: self.groups[group].plan.args_of(self.run_of(group, index)), stream: index }
    }

    fn run_of(&self, group: usize, index: usize) -> usize {
        index / self.groups.len() % self.groups[group].plan.count.max(1)
    }

    pub fn is_builtin(&self, run: &StressRun) -> bool {
        self.program_for(run).is_none()
    }

    /// Never empty. `patience` is for arguments that may make a program loop.
    pub fn inputs(&self, run: &StressRun, patience: Option<Duration>) -> Result<Vec<Vec<u8>>, Failure> {
        let group = &self.groups[run.group];
        if let Maker::Builtin(kind) = group.maker {
            let input = if run.args.is_empty() {
                kind.generator().stress_input(run.stream, &mut Random::new(self.seed, run.stream as u64))
            } else {
                self.builtin_run(kind, &group.plan, self.run_of(run.group, run.stream), run.stream).input()?
            };
            return Ok(vec![input]);
        }
        if let Maker::Description(index) = group.maker {
            let input = self.series[index].stress_input(run.stream / self.groups.len(), run.stream as u64);
            return Ok(vec![input.map_err(described::failure)?]);
        }
        let (program, invocation) = self.program_for(run).expect("a stress test's plan has only generators");
        let made = program.run(&invocation, Limits { cpu: patience, ..program.limits })?;
        let mut inputs = vec![Vec::new(); made.files.len()];
        for (part, input) in inputs.iter_mut().enumerate() {
            made.copy(part, input)?;
        }
        Ok(inputs)
    }

    /// Adds how to make the input again.
    pub fn traced_to(&self, run: &StressRun, failure: Failure) -> Failure {
        let Some((program, invocation)) = self.program_for(run) else { return failure };
        program.traced(&invocation, failure)
    }

    /// What two more runs show to be suspect in the generator.
    pub fn advice(&self, run: &StressRun) -> Vec<Advice> {
        let Some((program, invocation)) = self.program_for(run) else { return Vec::new() };
        let Ok(made) = program.run(&invocation, program.limits) else { return Vec::new() };
        let mut advice = made.advice.clone();
        if !program.repeats(&invocation, &made) {
            advice.push(program.unrepeatable());
        }
        advice
    }

    fn program_for(&self, run: &StressRun) -> Option<(&GeneratorProgram, Invocation)> {
        let group = &self.groups[run.group];
        let Maker::Program(index) = group.maker else { return None };
        let seed = self.seed_of(run.stream);
        Some((&self.programs[index], Invocation { arguments: group.plan.with_seed(&run.args, seed), seed }))
    }
}
