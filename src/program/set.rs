//! The programs of one command. Problems that name the same program share its build.

mod neighbours;

use std::collections::HashMap;
use std::io;
use std::sync::Arc;

use anyhow::Result;

use super::{BuildSpec, Program, Sandbox, consent, sandbox, soundness};
use crate::base::ToMessage;
use crate::base::resources::Limits;
use crate::model::{Failure, Language, Platform, Problem, ProgramSpec, Submission, Verdict};
use crate::os;

pub struct Programs {
    known: HashMap<BuildSpec, Arc<Program>>,
    use_cache: bool,
    sandbox: Sandbox,
    /// Submissions are loaded to be scored, and not for a stress test.
    pub scores: bool,
}

impl Programs {
    pub fn new(use_cache: bool) -> Self {
        Self { known: HashMap::new(), use_cache, sandbox: Sandbox::default(), scores: false }
    }

    pub fn with_sandbox(self, sandbox: Sandbox) -> Self {
        Self { sandbox, ..self }
    }

    pub fn load(
        &mut self,
        program: &ProgramSpec,
        optimised: bool,
        problem: &Problem,
    ) -> Result<Arc<Program>> {
        self.load_defining(program, optimised, problem, Vec::new())
    }

    pub fn load_defining(
        &mut self,
        program: &ProgramSpec,
        optimised: bool,
        problem: &Problem,
        defines: Vec<&'static str>,
    ) -> Result<Arc<Program>> {
        self.load_spec(BuildSpec {
            optimised,
            defines,
            has_assertions: true,
            ..spec_of(program, problem, problem.jury_limits())
        })
    }

    /// A solution is built with the problem's grader.
    pub fn load_solution(&mut self, program: &ProgramSpec, problem: &Problem) -> Result<Arc<Program>> {
        self.load_spec(self.spec_of_jury(program, problem))
    }

    /// With neither a sandbox nor consent, such a program fails to start.
    fn confines_strangers(&self) -> bool {
        self.sandbox != Sandbox::Off && !consent::is_given()
    }

    fn spec_of_jury(&self, program: &ProgramSpec, problem: &Problem) -> BuildSpec {
        let is_candidate = problem.candidates.iter().any(|candidate| candidate.file == program.file);
        let is_confined = is_candidate && self.confines_strangers();
        BuildSpec { is_confined, ..solution_spec(program, problem) }
    }

    /// A contestant's source that cannot be read fails its own tests, and no one else's.
    pub fn load_submission(&mut self, submission: &Submission, problem: &Problem) -> Result<Arc<Program>> {
        if let Some(why) = problem.rules.objection(&submission.program.file) {
            let built = Err(Failure::new(Verdict::CompileError, why)).into();
            let spec = solution_spec(&submission.program, problem);
            return Ok(Arc::new(Program { spec, built, ..Program::default() }));
        }
        let Some(author) = &submission.author else {
            let mut spec = BuildSpec { is_judged: true, ..self.spec_of_jury(&submission.program, problem) };
            spec.is_scored = self.scores;
            spec.is_confined |= self.scores && self.sandbox != Sandbox::Off && os::can_confine();
            return self.load_spec(spec);
        };
        let home = Some(author.home.clone());
        let is_confined = self.confines_strangers();
        let spec = BuildSpec {
            home,
            is_confined,
            platform: problem.contestants_platform(),
            is_judged: true,
            ..solution_spec(&submission.program, problem)
        };
        Ok(self.load_spec(spec.clone()).unwrap_or_else(|error| {
            let is_too_large = error.downcast_ref().map(io::Error::kind) == Some(io::ErrorKind::FileTooLarge);
            let verdict = if is_too_large { Verdict::CompileError } else { Verdict::IoError };
            let failure = Failure::new(verdict, error.to_message());
            Arc::new(Program { spec, built: Err(failure).into(), ..Program::default() })
        }))
    }

    pub fn load_generator(&mut self, program: &ProgramSpec, problem: &Problem) -> Result<Arc<Program>> {
        self.load_spec(BuildSpec { is_seeded: true, ..spec_of(program, problem, problem.jury_limits()) })
    }

    fn load_spec(&mut self, mut spec: BuildSpec) -> Result<Arc<Program>> {
        spec.is_confined |= self.sandbox == Sandbox::All;
        spec.is_32_bit_pascal = spec.platform == Some(Platform::Windows)
            && Language::of(&spec.file) == Some(Language::Pascal)
            && soundness::has_32_bit_pascal(spec.is_confined)?;
        if let Some(known) = self.known.get(&spec) {
            return Ok(Arc::clone(known));
        }
        let program = Arc::new(neighbours::without_needless(Program::load(spec.clone(), self.use_cache)?)?);
        if let Some(sources) = &program.sources {
            super::languages::announce(sources, &spec);
        }
        self.known.insert(spec, Arc::clone(&program));
        Ok(program)
    }
}

fn solution_spec(program: &ProgramSpec, problem: &Problem) -> BuildSpec {
    sandbox::close(&problem.dir);
    sandbox::close(&problem.out);
    let mut spec = spec_of(program, problem, problem.solution_limits(None));
    spec.grader = problem.grader.clone();
    spec.of_judge.defined = problem.rules.solution_build.defined;
    spec.of_judge.is_unbuffered = problem.rules.solution_build.is_unbuffered;
    spec
}

fn spec_of(program: &ProgramSpec, problem: &Problem, limits: Limits) -> BuildSpec {
    let ProgramSpec { file, flags, build } = program.clone();
    let stack = os::STACK_IS_LINKED.then_some(limits.memory);
    BuildSpec {
        file,
        flags,
        of_judge: build,
        optimised: true,
        stack,
        platform: problem.platform,
        ..BuildSpec::default()
    }
}
