//! Inputs with right answers, on which to try a checker. They depend on the problem alone, and not on the
//! test that happens to need the checker first.

use std::ffi::OsString;
use std::io::Write;
use std::sync::Arc;

use crate::base::resources::Limits;
use crate::builtin::ProblemType;
use crate::eval::roles::Input;
use crate::eval::roles::generator::Generator;
use crate::eval::roles::solution::Solution;
use crate::eval::{AnswerSource, Steps};
use crate::model::{Place, Problem, Test};
use crate::program::Programs;
use crate::store::PendingOutput;
use crate::text::Readable;

/// The most inputs that are tried, which matters only for a checker that fits nothing.
const MOST: usize = 24;
const NOTHING: &[u8] = b"";

pub struct Samples {
    answered: Vec<Test>,
    answers: Place,
    /// Neither solver is there if the command does not solve.
    solution: Option<Solution>,
    builtin: Option<ProblemType>,
    to_solve: Vec<Test>,
    limits: Limits,
    generator: Option<Generator>,
    /// The indexes of the planned tests. `None` in a stress test.
    planned: Option<Vec<usize>>,
    generated_name: OsString,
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
        let planned = problem.tests.iter().take(MOST).map(|test| test.index).collect();
        let name = problem.tests.first().map_or(problem.io.input_files[0].as_ref(), Test::file_name);
        Self {
            answered: spread(problem.tests.iter().filter(|test| test.answer(problem.answers).exists)),
            answers: problem.answers,
            solution: program.and_then(|program| Solution::of_jury(program, problem).ok()),
            builtin: if may_solve { problem.builtin } else { None },
            to_solve: spread(problem.tests.iter()),
            limits: problem.solution_limits(None),
            generator: steps.seed.and_then(|seed| Generator::load(problem, seed, steps, programs).ok()),
            planned: steps.storage.is_some().then_some(planned),
            generated_name: name.to_owned(),
        }
    }

    /// Each sample is made only when it is asked for. Stored answers cost nothing, so they come first. They may be
    /// wrong, so the solver's answers follow.
    pub fn iter(&self) -> impl Iterator<Item = Sample<'_>> {
        let stored = self.answered.iter().filter_map(|test| self.stored(test));
        let solved = self.to_solve.iter().filter_map(|test| self.solved(test));
        stored.chain(solved).chain((0..MOST).filter_map(|index| self.generated(index)))
    }

    fn stored<'a>(&self, test: &'a Test) -> Option<Sample<'a>> {
        let answer = test.answer(self.answers);
        test.reader().ok()?;
        answer.reader().ok()?;
        Some(Sample { input: test.into(), generated: None, answer: Box::new(answer.path.as_path()) })
    }

    fn solved<'a>(&self, test: &'a Test) -> Option<Sample<'a>> {
        let answer = self.solve(test.into(), Limits { memory: test.memory_limit, ..self.limits })?;
        Some(Sample { input: test.into(), generated: None, answer })
    }

    fn generated(&self, index: usize) -> Option<Sample<'_>> {
        let generator = self.generator.as_ref()?;
        let mut text = PendingOutput::temporary();
        if let Some(planned) = &self.planned {
            generator.test(*planned.get(index)?, &mut text).ok()?;
        } else {
            text.write_all(&generator.inputs(&generator.stress_run(index), None).ok()?[0]).ok()?;
        }
        let name = &self.generated_name;
        let input = Input { text: &NOTHING, name, size: text.len().ok()?, folder: None, other_outputs: &[] };
        let answer = self.solve(Input { text: &text, ..input }, self.limits)?;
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

/// Picks tests of every size, the smallest first.
fn spread<'a>(tests: impl Iterator<Item = &'a Test>) -> Vec<Test> {
    let mut tests: Vec<_> = tests.filter(|test| test.fault.is_none()).collect();
    tests.sort_by_key(|test| test.size);
    let step = tests.len().div_ceil(MOST).max(1);
    tests.into_iter().step_by(step).cloned().collect()
}
