//! Inputs with right answers, on which to try a checker. They depend on the problem alone, and not on the
//! test that happens to need the checker first.

use std::io::Write;
use std::sync::Arc;

use crate::eval::roles::Input;
use crate::eval::roles::generator::Generator;
use crate::eval::roles::solution::Solution;
use crate::eval::{AnswerSource, Steps};
use crate::model::{Problem, Test};
use crate::program::Programs;
use crate::store::PendingOutput;
use crate::text::Readable;

/// The most inputs that are tried, which matters only for a checker that fits nothing.
const MOST: usize = 24;

pub struct Samples {
    may_solve: bool,
    solution: Option<Solution>,
    generator: Option<Generator>,
    /// The generator makes the planned tests, and not the inputs of a stress test.
    is_planned: bool,
}

pub struct Sample<'a> {
    test: Option<&'a Test>,
    generated: Option<Vec<u8>>,
    answer: Box<dyn Readable + 'a>,
}

impl Samples {
    /// A program that cannot be read is reported by its own role.
    pub fn load(problem: &Arc<Problem>, steps: &Steps, programs: &mut Programs) -> Self {
        let may_solve =
            steps.answer == AnswerSource::Solver && problem.has_solver() && problem.interactor.is_none();
        let solution =
            problem.solution.as_ref().filter(|_| may_solve).and_then(|spec| {
                Solution::of_jury(programs.load_solution(spec, problem).ok()?, problem).ok()
            });
        let generator = steps.seed.and_then(|seed| Generator::load(problem, seed, steps, programs).ok());
        Self { may_solve, solution, generator, is_planned: steps.storage.is_some() }
    }

    /// Each is made only when it is asked for. A stored answer costs nothing but may be wrong, so the
    /// solver's comes after it.
    pub fn of<'a>(&'a self, problem: &'a Problem) -> impl Iterator<Item = Sample<'a>> {
        let stored = spread(problem, |test| test.answer(problem.answers).exists).filter_map(|test| {
            let answer = test.answer(problem.answers);
            answer.reader().ok()?;
            Some(Sample { test: Some(test), generated: None, answer: Box::new(answer.path.as_path()) })
        });
        let solved = spread(problem, |_| true).filter_map(|test| self.solved(problem, Some(test), None));
        let generated = (0..MOST).filter_map(|index| self.generated(problem, index));
        stored.chain(solved).chain(generated)
    }

    fn generated<'a>(&self, problem: &'a Problem, index: usize) -> Option<Sample<'a>> {
        let (generator, mut input) = (self.generator.as_ref()?, Vec::new());
        match self.is_planned {
            true => drop(generator.test(problem.tests.get(index)?.index, &mut input).ok()?),
            false => input = generator.inputs(&generator.recipe(index), None).ok()?.swap_remove(0),
        }
        self.solved(problem, None, Some(input))
    }

    fn solved<'a>(
        &self,
        problem: &Problem,
        test: Option<&'a Test>,
        generated: Option<Vec<u8>>,
    ) -> Option<Sample<'a>> {
        let mut answer = self.may_solve.then(PendingOutput::temporary)?;
        let sample = Sample { test, generated, answer: Box::new(&b""[..]) };
        sample.with_input(problem, |input| self.solve(problem, test, input, &mut answer))?;
        Some(Sample { answer: Box::new(answer), ..sample })
    }

    fn solve(
        &self,
        problem: &Problem,
        test: Option<&Test>,
        input: Input,
        answer: &mut impl Write,
    ) -> Option<()> {
        match &self.solution {
            Some(solution) => solution.solve(input, answer, problem.solution_limits(test)).ok().map(drop),
            None => problem.builtin?.solve(input.text.reader().ok()?, answer).ok(),
        }
    }
}

impl Sample<'_> {
    pub fn with_input<T>(&self, problem: &Problem, work: impl FnOnce(Input) -> T) -> T {
        let text = self.generated.as_deref().unwrap_or_default();
        let name = problem.tests.first().map_or(problem.io.input_files[0].as_ref(), Test::file_name);
        work(self.test.map_or(
            Input { text: &text, name, size: text.len() as u64, folder: None, further: &[] },
            Input::from,
        ))
    }

    pub fn answer(&self) -> &dyn Readable {
        &*self.answer
    }
}

/// Readable tests of every size, the smallest first.
fn spread(problem: &Problem, is_usable: impl Fn(&Test) -> bool) -> impl Iterator<Item = &Test> {
    let mut tests: Vec<_> =
        problem.tests.iter().filter(|test| test.fault.is_none() && is_usable(test)).collect();
    tests.sort_by_key(|test| test.size);
    let step = tests.len().div_ceil(MOST).max(1);
    tests.into_iter().step_by(step).filter(|test| test.reader().is_ok())
}
