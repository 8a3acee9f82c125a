//! Solves one input with the user's program, outside any set of tests.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;

use super::evaluate::require_real_input;
use super::roles::{Input, Solution};
use crate::base::fail;
use crate::base::paths::folder_of;
use crate::model::{EventSink, Failure, Problem, ProgramSpec};
use crate::program::{Programs, Sandbox};
use crate::store::PendingOutput;
use crate::text::Screened;

/// `file` is where the input came from. All of the program's standard error goes to `errors`.
pub fn solve_one(
    program: &ProgramSpec,
    problem: &Problem,
    input: &PendingOutput,
    file: Option<&Path>,
    errors: &Path,
    sandbox: Sandbox,
    events: &dyn EventSink,
) -> Result<Result<PendingOutput<'static>, Failure>> {
    if problem.interactor.is_some() {
        fail!(
            "an interactive problem has no answer to print\n\
             Use `inp2out judge` to run a program on its tests."
        );
    }
    let limits = problem.solution_limits(None);
    let program = Programs::new(true).with_sandbox(sandbox).load_solution(program, problem)?;
    let solution = Solution::of_jury(program, &Arc::new(problem.clone()))?.keeping_errors_in(errors);
    let name = file.and_then(Path::file_name).unwrap_or(problem.io.input_files[0].as_ref());
    let text = Screened::new(input);
    let input =
        Input { text: &text, name, size: input.len()?, folder: file.map(folder_of), other_outputs: &[] };
    let mut answer = PendingOutput::temporary();
    let solved = solution.solve(input, &mut answer, limits);
    Ok(require_real_input(&text).and(solved).map(|solved| {
        for warning in solved.advice {
            events.advise(warning);
        }
        answer
    }))
}
