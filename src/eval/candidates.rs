//! Finds a problem's solution among its candidates, by the stored answers that each reproduces.

use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::Result;

use super::{Pipeline, Scrutiny, Session, Steps};
use crate::base::wording::{counted, printable};
use crate::model::Entrant;
use crate::model::{Evidence, Job, Outcome, Problem, ProgramSpec, Test, Verdict};

/// A candidate that has run into the timeout this often is not tried further.
const MOST_TIMEOUTS: usize = 3;

/// How many of the stored answers a candidate must reproduce.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Bar {
    /// To check the others.
    MoreThanHalf,
    /// To write answers.
    Every,
}

/// What `check` found with the chosen solutions, by each problem's name and each test's index.
pub type Findings = HashMap<(String, usize), Outcome>;

/// One candidate of one problem.
struct Trial {
    /// Into the command's problems.
    owner: usize,
    /// With all of its tests that have an answer, and the candidate as its solution.
    problem: Arc<Problem>,
    /// By each test's place in that.
    outcomes: Mutex<HashMap<usize, Outcome>>,
    reproduced: AtomicUsize,
    illegal: AtomicUsize,
    misses: AtomicUsize,
    timeouts: AtomicUsize,
}

/// Gives each problem with candidates its `solution`, or else the reason for having none.
pub fn choose(problems: &mut [Problem], bar: Bar, session: &Session) -> Result<Findings> {
    let trials: Vec<Vec<Trial>> =
        problems.iter().enumerate().map(|(owner, problem)| Trial::all(owner, problem)).collect();
    // Mostly one candidate is right throughout, so at first each is dropped at its first miss.
    let is_open = |own: &&Vec<Trial>| !own.iter().any(Trial::is_perfect);
    for round in 0..trials.iter().map(Vec::len).max().unwrap_or(0) {
        let next: Vec<_> = trials.iter().filter(is_open).filter_map(|own| own.get(round)).collect();
        run(&next, session, |_| 1)?;
    }
    if bar == Bar::MoreThanHalf {
        let open: Vec<_> = trials.iter().filter(is_open).flatten().collect();
        run(&open, session, |trial| {
            let best = trials[trial.owner].iter().map(Trial::reproduced).max().unwrap_or(0);
            (trial.stored() + 1).saturating_sub(best).min(trial.stored().div_ceil(2))
        })?;
    }

    let mut findings = Findings::new();
    for (problem, own) in
        problems.iter_mut().zip(&trials).filter(|(problem, _)| !problem.candidates.is_empty())
    {
        let best = own.iter().enumerate().rev().max_by_key(|(_, trial)| trial.reproduced());
        let is_enough = |trial: &Trial| match bar {
            Bar::Every => trial.is_perfect(),
            Bar::MoreThanHalf => 2 * trial.reproduced() > trial.stored(),
        };
        problem.evidence = Some(match best {
            None => Evidence::NoAnswers,
            Some((_, best)) if best.has_only_empty_answers() => {
                Evidence::Against("every stored answer is empty".into())
            }
            Some((_, best)) if !is_enough(best) => Evidence::Against(best.first_miss().into()),
            Some((place, best)) => {
                problem.solution = best.problem.solution.clone();
                let dissent = own[..place].iter().find_map(Trial::dissent).map(Into::into);
                let evidence =
                    Evidence::For { reproduced: best.reproduced(), stored: best.stored(), dissent };
                let outcomes = std::mem::take(&mut *best.outcomes());
                let key = |test: usize| (problem.name.clone(), best.problem.tests[test].index);
                findings.extend(outcomes.into_iter().map(|(test, outcome)| (key(test), outcome)));
                evidence
            }
        });
    }
    Ok(findings)
}

/// Tries each candidate on the tests that it has not seen, until it has as many misses as `patience` allows.
fn run(trials: &[&Trial], session: &Session, patience: impl Fn(&Trial) -> usize + Sync) -> Result<()> {
    let problems: Vec<_> = trials.iter().map(|trial| Arc::clone(&trial.problem)).collect();
    let unseen = |(problem, trial): (usize, &&Trial)| -> Vec<_> {
        let (seen, tests) = (trial.outcomes(), 0..trial.problem.tests.len());
        tests
            .filter(|test| !seen.contains_key(test))
            .map(|test| Job { problem, test, entrant: Entrant::Solution })
            .collect()
    };
    let jobs: Vec<_> = trials.iter().enumerate().flat_map(unseen).collect();
    let is_wanted = |job: Job| {
        let trial = trials[job.problem];
        trial.misses.load(Relaxed) < patience(trial) && trial.timeouts.load(Relaxed) < MOST_TIMEOUTS
    };
    Pipeline::new(&problems, &Steps { scrutiny: Scrutiny::None, ..Steps::CHECK }, session)?.try_out(
        &jobs,
        is_wanted,
        |job, outcome| {
            let trial = trials[job.problem];
            let tally = match outcome.verdict {
                Verdict::Ok => &trial.reproduced,
                Verdict::InvalidInput => &trial.illegal,
                _ => &trial.misses,
            };
            tally.fetch_add(1, Relaxed);
            trial.timeouts.fetch_add((outcome.verdict == Verdict::TimeLimit).into(), Relaxed);
            trial.outcomes().insert(job.test, outcome);
        },
    );
    Ok(crate::base::interrupt::check()?)
}

/// An illegal input says nothing of the candidate.
fn is_miss(outcome: &Outcome) -> bool {
    ![Verdict::Ok, Verdict::InvalidInput].contains(&outcome.verdict)
}

impl Trial {
    /// Empty if the problem has no stored answer.
    fn all(owner: usize, problem: &Problem) -> Vec<Self> {
        let whole = problem.whole.as_deref().unwrap_or(problem);
        let trial = |candidate: &ProgramSpec| {
            let mut own = Problem { solution: Some(candidate.clone()), ..whole.clone() };
            own.tests.retain(|test| test.answer(whole.answers).exists);
            // A small test exposes a wrong candidate as well as a large one, and sooner.
            own.tests.sort_by_key(|test| test.size);
            own.folder.owns_every_input = true;
            let (outcomes, reproduced, illegal, misses, timeouts) = Default::default();
            (!own.tests.is_empty()).then(|| Self {
                owner,
                problem: Arc::new(own),
                outcomes,
                reproduced,
                illegal,
                misses,
                timeouts,
            })
        };
        problem.candidates.iter().filter_map(trial).collect()
    }

    fn outcomes(&self) -> std::sync::MutexGuard<'_, HashMap<usize, Outcome>> {
        self.outcomes.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn reproduced(&self) -> usize {
        self.reproduced.load(Relaxed)
    }

    fn stored(&self) -> usize {
        self.problem.tests.len() - self.illegal.load(Relaxed)
    }

    fn is_perfect(&self) -> bool {
        self.reproduced() > 0 && self.reproduced() == self.stored()
    }

    /// Any program that prints nothing would reproduce those.
    fn has_only_empty_answers(&self) -> bool {
        let is_empty =
            |test: &Test| test.answer(self.problem.answers).path.metadata().is_ok_and(|file| file.len() == 0);
        self.problem.tests.iter().all(is_empty)
    }

    fn name(&self) -> String {
        self.problem.solution.iter().map(|own| printable(&own.file)).collect()
    }

    fn dissent(&self) -> Option<String> {
        let outcomes = self.outcomes();
        let wrong = outcomes.iter().filter(|(_, outcome)| outcome.verdict == Verdict::WrongAnswer);
        let test = wrong.map(|(&test, _)| test).min().filter(|_| self.reproduced() > 0)?;
        Some(format!(
            "the likelier {} gives another for {}",
            self.name(),
            printable(&self.problem.tests[test].input)
        ))
    }

    /// With the candidate's name.
    fn first_miss(&self) -> String {
        let (name, stored) = (self.name(), self.stored());
        let outcomes = self.outcomes();
        let Some((&test, miss)) =
            outcomes.iter().filter(|(_, outcome)| is_miss(outcome)).min_by_key(|(test, _)| **test)
        else {
            return format!("{name} has no legal input to be tried on");
        };
        let (input, verdict) = (printable(&self.problem.tests[test].input), miss.verdict);
        match verdict {
            Verdict::CompileError => format!("{name} does not compile"),
            _ => format!(
                "{name} misses too many of {}, first with {verdict} on {input}",
                counted(stored, "stored answer")
            ),
        }
    }
}
