//! `check --deep`, which distrusts the jury's own programs.

mod bounds;
mod checker;
mod solution;

use std::sync::Arc;

use anyhow::Result;

use self::bounds::Bounds;
use self::checker::Attacks;
use self::solution::Reruns;
use super::Roles;
use crate::base::ToMessage;
use crate::model::{Outcome, Problem, Test, Verdict};
use crate::program::{Program, Programs};
use crate::text::Readable;

pub struct Deep {
    reruns: Option<Reruns>,
    attacks: Attacks,
    bounds: Bounds,
}

impl Deep {
    pub fn load(problem: &Arc<Problem>, programs: &mut Programs) -> Result<Self> {
        let reruns = problem
            .solution
            .as_ref()
            .filter(|_| problem.interactor.is_none())
            .map(|spec| Reruns::load(spec, problem, programs))
            .transpose()?;
        Ok(Self { reruns, attacks: Attacks::default(), bounds: Bounds::default() })
    }

    /// The build of the solution that looks for undefined behaviour.
    pub fn program(&self) -> Option<&Arc<Program>> {
        self.reruns.as_ref()?.strict_program()
    }

    /// Adds to what `check` has found. `answer` is the solution's, if it has given one.
    pub fn review(
        &self,
        roles: &Roles,
        problem: &Problem,
        test: &Test,
        answer: Option<&dyn Readable>,
        mut outcome: Outcome,
    ) -> Outcome {
        let verdict = outcome.verdict;
        if [Verdict::InvalidInput, Verdict::IoError].contains(&verdict) {
            return outcome;
        }
        self.bounds.note(roles, problem, test);
        let reruns = self
            .reruns
            .as_ref()
            .filter(|_| [Verdict::Ok, Verdict::WrongAnswer, Verdict::Crashed].contains(&verdict));
        let fault =
            reruns.and_then(|reruns| reruns.examine(roles, problem, test, answer, &mut outcome.advice).err());
        let is_trusted =
            [Verdict::Ok, Verdict::Unverified].contains(&verdict) && problem.interactor.is_none();
        match fault.or_else(|| is_trusted.then(|| self.attacks.examine(roles, problem, test).err())?) {
            None => outcome,
            Some(fault) if is_trusted => {
                Outcome { usage: outcome.usage, advice: outcome.advice, ..fault.into() }
            }
            Some(fault) if outcome.message() == fault.message() => outcome,
            Some(fault) => {
                outcome.notes.push(fault.to_message());
                outcome
            }
        }
    }

    /// What only all the tests together show.
    pub fn warnings(&self, problem: &Problem) -> Vec<String> {
        let name = crate::base::wording::printable(&problem.name);
        let untried = problem
            .interactor
            .iter()
            .map(|_| format!("{name} is interactive, so --deep tries only its validator"));
        [untried.collect(), self.attacks.warnings(problem), self.bounds.warnings(problem)].concat()
    }
}
