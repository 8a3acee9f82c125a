//! Inputs with right answers, on which to try a checker. They depend on the problem alone, and not on the
//! test that happens to need the checker first.

use std::io::Write;
use std::sync::Arc;

use crate::base::resources::Limits;
use crate::builtin::ProblemType;
use crate::eval::roles::generator::Generator;
use crate::eval::roles::solution::Solution;
use crate::eval::roles::{Input, spread};
use crate::eval::{AnswerSource, Steps};
use crate::model::{Problem, Test};
use crate::program::Programs;
use crate::store::PendingOutput;
use crate::text::Readable;

/// The most inputs that are tried, which matters only for a checker that fits nothing.
const MOST: usize = 24;
const NOTHING: &[u8] = b"";

pub struct Samples {
    problem: Arc<Problem>,
    /// Neither solver is there if the command does not solve.
    solution: Option<Solution>,
    builtin: Option<ProblemType>,

    generator: Option<Generator>,
    /// The generator makes the tests of the plan, and not the inputs of a stress test.
    is_planned: bool,
}

pub struct Sample<'a> {
    input: Input<'a>,
    /// Takes the place of the input's text.
    generated: Option<PendingOutput<'static>>,
    pub answer: Box<dyn Readable + 'a>,
}

impl Samples {
    /// A program that cannot be read is reported by its own role.
    pub fn load(problem: &Arc<Problem>, steps: &Steps, programs: &mut Programs) -> Self {
        let may_solve = steps.answer == AnswerSource::Solver && problem.interactor.is_none();
        let program = match &problem.solution {
            Some(spec) if may_solve => programs.load_solution(spec, problem).ok(),
            _ => None,
        };
        Self {
            problem: Arc::clone(problem),
            solution: program.and_then(|program| Solution::of_jury(program, problem).ok()),
            builtin: if may_solve { problem.builtin } else { None },

            generator: steps.seed.and_then(|seed| Generator::load(problem, seed, steps, programs).ok()),
            is_planned: steps.storage.is_some(),
        }
    }

    /// Each sample is made only when it is asked for. Stored answers cost nothing, so they come first. They may be
    /// wrong, so the solver's answers follow.
    pub fn iter(&self) -> impl Iterator<Item = Sample<'_>> {
        let tests = &self.problem.tests;
        let answered = tests.iter().filter(|test| test.answer(self.problem.answers).exists);
        let stored = spread(answered, MOST).filter_map(|test| self.stored(test));
        let solved = spread(tests, MOST).filter_map(|test| self.solved(test));
        stored.chain(solved).chain((0..MOST).filter_map(|index| self.generated(index)))
    }

    fn stored<'a>(&self, test: &'a Test) -> Option<Sample<'a>> {
        let answer = test.answer(self.problem.answers);
        test.reader().ok()?;
        answer.reader().ok()?;
        Some(Sample { input: test.into(), generated: None, answer: Box::new(answer.path.as_path()) })
    }

    fn solved<'a>(&self, test: &'a Test) -> Option<Sample<'a>> {
        let limits = Limits { memory: test.memory_limit, ..self.problem.solution_limits(None) };
        let answer = self.solve(test.into(), limits)?;
        Some(Sample { input: test.into(), generated: None, answer })
    }

    fn generated(&self, index: usize) -> Option<Sample<'_>> {
        let generator = self.generator.as_ref()?;
        let mut text = PendingOutput::temporary();
        if self.is_planned {
            generator.test(self.problem.tests.get(index)?.index, &mut text).ok()?;
        } else {
            text.write_all(&generator.inputs(&generator.stress_run(index), None).ok()?[0]).ok()?;
        }
        let input = Input::generated(&self.problem, &NOTHING, text.len().ok()?);
        let answer = self.solve(Input { text: &text, ..input }, self.problem.solution_limits(None))?;
        Some(Sample { input, generated: Some(text), answer })
    }

    fn solve(&self, input: Input, limits: Limits) -> Option<Box<dyn Readable>> {
        let mut answer = PendingOutput::temporary();
        match &self.solution {
            Some(solution) => drop(solution.solve(input, &mut answer, limits).ok()?),
            None => self.builtin?.solve(input.text.reader().ok()?, &mut answer).ok()?,
        }
        Some(Box::new(answer))
    }
}

impl Sample<'_> {
    pub fn input(&self) -> Input<'_> {
        self.generated.as_ref().map_or(self.input, |text| Input { text, ..self.input })
    }
}
