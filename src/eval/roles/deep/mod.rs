//! `check --deep`, which distrusts the jury's own programs.

mod bounds;
mod checker;
mod solution;

use std::sync::Arc;

use anyhow::Result;

use self::bounds::Bounds;
use self::checker::BrokenAnswers;
use self::solution::Reruns;
use super::Roles;
use crate::base::{ToMessage, say};
use crate::model::{Advice, Outcome, Problem, Test, Verdict};
use crate::program::{Program, Programs};
use crate::text::Readable;

pub struct Deep {
    reruns: Option<Reruns>,
    broken_answers: BrokenAnswers,
    bounds: Bounds,
}

impl Deep {
    pub fn load(problem: &Arc<Problem>, programs: &mut Programs) -> Result<Self> {
        let reruns = match &problem.solution {
            Some(spec) if problem.interactor.is_none() => Some(Reruns::load(spec, problem, programs)?),
            _ => None,
        };
        Ok(Self { reruns, broken_answers: BrokenAnswers::default(), bounds: Bounds::default() })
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
        if let Some(validator) = &roles.validator
            && !test.membership.is_sample
        {
            self.bounds.note(validator, problem, test);
        }
        let mut fault = None;
        if let Some(reruns) = &self.reruns
            && matches!(verdict, Verdict::Ok | Verdict::WrongAnswer | Verdict::Crashed)
        {
            fault = reruns.examine(roles, problem, test, answer, &mut outcome.advice).err();
        }
        let is_trusted = matches!(verdict, Verdict::Ok | Verdict::Unverified) && problem.interactor.is_none();
        if is_trusted && fault.is_none() {
            fault = self.broken_answers.examine(&roles.checker, problem, test).err();
        }
        match fault {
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
    pub fn advice(&self, problem: &Problem) -> Vec<Advice> {
        let mut advice = self.broken_answers.advice(problem);
        if problem.interactor.is_some() {
            let name = &problem.name;
            advice.push(say!("{name} is interactive, so --deep tries only its validator", name).into());
        }
        advice.extend(self.bounds.advice(problem));
        advice
    }
}
