//! The programs of one command. Problems that name the same one share its build.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::Result;

use super::{BuildSpec, Program};
use crate::base::resources::Limits;
use crate::model::{Problem, ProgramSpec};
use crate::os;

pub struct Programs {
    known: HashMap<BuildSpec, Arc<Program>>,
    use_cache: bool,
}

impl Programs {
    pub fn new(use_cache: bool) -> Self {
        Self { known: HashMap::new(), use_cache }
    }

    pub fn load(&mut self, program: &ProgramSpec, optimised: bool, limits: Limits) -> Result<Arc<Program>> {
        self.load_defining(program, optimised, limits, Vec::new())
    }

    pub fn load_defining(
        &mut self,
        program: &ProgramSpec,
        optimised: bool,
        limits: Limits,
        defines: Vec<&'static str>,
    ) -> Result<Arc<Program>> {
        self.load_spec(BuildSpec { optimised, defines, ..spec_of(program, limits) })
    }

    /// With the problem's grader.
    pub fn load_solution(&mut self, program: &ProgramSpec, problem: &Problem) -> Result<Arc<Program>> {
        self.load_spec(BuildSpec {
            grader: problem.grader.clone(),
            ..spec_of(program, problem.solution_limits(None))
        })
    }

    pub fn load_generator(&mut self, program: &ProgramSpec, limits: Limits) -> Result<Arc<Program>> {
        self.load_spec(BuildSpec { is_seeded: true, ..spec_of(program, limits) })
    }

    fn load_spec(&mut self, spec: BuildSpec) -> Result<Arc<Program>> {
        if let Some(known) = self.known.get(&spec) {
            return Ok(Arc::clone(known));
        }
        let program = Arc::new(Program::load(spec.clone(), self.use_cache)?);
        if let Some((language, sources)) = &program.source {
            language.expect(sources, &spec);
        }
        self.known.insert(spec, Arc::clone(&program));
        Ok(program)
    }
}

fn spec_of(program: &ProgramSpec, limits: Limits) -> BuildSpec {
    let (ProgramSpec { file, flags }, stack) =
        (program.clone(), os::STACK_IS_LINKED.then_some(limits.memory));
    BuildSpec { file, flags, optimised: true, stack, ..BuildSpec::default() }
}
