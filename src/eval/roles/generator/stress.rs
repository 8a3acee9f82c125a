//! The inputs of a stress test, which takes the plan's groups in turn.

use std::time::Duration;

use super::program::{Call, GeneratorProgram};
use super::{Generator, Maker, builtin_input};
use crate::base::resources::Limits;
use crate::builtin::Random;
use crate::model::Failure;

/// One run of a generator.
#[derive(Clone)]
pub struct Recipe {
    pub group: usize,
    /// With the seed left open.
    pub args: Vec<String>,
    /// Decides the seed.
    pub stream: usize,
}

impl Generator {
    pub fn recipe(&self, index: usize) -> Recipe {
        let group = index % self.groups.len();
        Recipe { group, args: self.groups[group].plan.args_of(self.run_of(group, index)), stream: index }
    }

    fn run_of(&self, group: usize, index: usize) -> usize {
        index / self.groups.len() % self.groups[group].plan.count.max(1)
    }

    pub fn is_builtin(&self, recipe: &Recipe) -> bool {
        self.program_for(recipe).is_none()
    }

    /// Never empty. `patience` is for arguments that may make a program loop.
    pub fn inputs(&self, recipe: &Recipe, patience: Option<Duration>) -> Result<Vec<Vec<u8>>, Failure> {
        let group = &self.groups[recipe.group];
        if let Maker::Builtin(kind) = group.maker {
            let mut random = Random::new(self.seed, recipe.stream as u64);
            return Ok(vec![match recipe.args.is_empty() {
                true => kind.generator().stress_input(recipe.stream, &mut random),
                false => {
                    builtin_input(kind, &group.plan, self.run_of(recipe.group, recipe.stream), &mut random)?
                }
            }]);
        }
        let (program, call) = self.program_for(recipe).expect("a stress test's plan has only generators");
        let made = program.run(&call, Limits { cpu: patience, ..program.limits })?;
        let read = |part| {
            let mut input = Vec::new();
            made.copy(part, &mut input).map(|()| input)
        };
        (0..made.count()).map(read).collect()
    }

    /// Adds how to make the input again.
    pub fn traced_to(&self, recipe: &Recipe, failure: Failure) -> Failure {
        match self.program_for(recipe).filter(|_| failure.shared_cause.is_none()) {
            Some((program, call)) => program.traced(&call, failure),
            None => failure,
        }
    }

    /// What two more runs show to be suspect in the generator.
    pub fn warnings(&self, recipe: &Recipe) -> Vec<String> {
        let Some((program, call)) = self.program_for(recipe) else { return Vec::new() };
        let Ok(made) = program.run(&call, program.limits) else { return Vec::new() };
        made.warnings
            .iter()
            .cloned()
            .chain((!program.repeats(&call, &made)).then(|| program.unrepeatable()))
            .collect()
    }

    fn program_for(&self, recipe: &Recipe) -> Option<(&GeneratorProgram, Call)> {
        let (group, seed) = (&self.groups[recipe.group], self.seed_of(recipe.stream));
        let Maker::Program(own) = group.maker else { return None };
        Some((&self.programs[own], Call { arguments: group.plan.with_seed(&recipe.args, seed), seed }))
    }
}
