//! Finds a problem's solution among its candidates, by the stored answers that each reproduces.
//!
//! A candidate is tried on the tests in order of size, up to a number of misses. What other threads have found past
//! that point is not counted, so the number of threads changes no choice.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex};

use anyhow::Result;

use super::driver::Next;
use super::{Inspection, Pipeline, Session, Steps};
use crate::base::sync::{into_inner, lock};
use crate::base::{Message, ToMessage, interrupt, say};
use crate::model::{Entrant, Evidence, Job, Outcome, Problem, ProgramSpec, Test, Verdict};

/// A candidate that has run into the timeout this often is not tried further.
const MOST_TIMEOUTS: usize = 3;

/// A candidate is tried on so many tests even after a miss, so that one which agrees in part can show that.
const FEWEST_TESTS: usize = 2;

/// How many of the stored answers a candidate must reproduce.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Bar {
    /// Enough to check the other answers.
    MoreThanHalf,
    /// Enough to write answers.
    Every,
}

/// What came of the candidates of one problem.
pub struct Choice {
    pub solution: Option<ProgramSpec>,
    pub evidence: Evidence,
}

/// What the trials have found.
#[derive(Default)]
pub struct Choices {
    by_problem: HashMap<String, Choice>,
    pub outcomes: KnownOutcomes,
}

/// The outcomes of the chosen solutions, by the problem's name and the test's index.
pub type KnownOutcomes = HashMap<(String, usize), Outcome>;

impl Choices {
    /// Gives each problem with candidates its solution, or else the reason for having none.
    pub fn applied_to(&self, problems: Vec<Problem>) -> Vec<Problem> {
        let apply = |problem: Problem| match self.by_problem.get(&problem.name) {
            Some(Choice { solution, evidence }) => {
                Problem { solution: solution.clone(), evidence: Some(evidence.clone()), ..problem }
            }
            None => problem,
        };
        problems.into_iter().map(apply).collect()
    }
}

/// One candidate of one problem.
struct Trial {
    /// It has the candidate as its solution, and only the tests with an answer, the smallest first.
    problem: Arc<Problem>,
    /// The outcomes on the first tests.
    outcomes: Vec<Outcome>,
}

pub fn choose(problems: &[Problem], bar: Bar, session: &Session) -> Result<Choices> {
    let problems: Vec<_> = problems.iter().filter(|problem| !problem.candidates.is_empty()).collect();
    let mut trials: Vec<Vec<Trial>> = problems.iter().map(|problem| Trial::all(problem)).collect();
    // Mostly one candidate is right throughout, so at first each is dropped at its first miss.
    try_in_turn(&mut trials, session, |_, _| 1)?;
    if bar == Bar::MoreThanHalf {
        try_in_turn(&mut trials, session, |trial, best| {
            (trial.stored() + 1).saturating_sub(best).min(trial.stored().div_ceil(2))
        })?;
    }
    let mut choices = Choices::default();
    for (problem, trials) in problems.into_iter().zip(trials) {
        let choice = decide(trials, bar, &mut choices.outcomes);
        choices.by_problem.insert(problem.name.clone(), choice);
    }
    Ok(choices)
}

/// Takes the trials of one problem, the likeliest candidate first.
fn decide(mut trials: Vec<Trial>, bar: Bar, known: &mut KnownOutcomes) -> Choice {
    let refusal = |evidence| Choice { solution: None, evidence };
    let merit = |trial: &Trial| (trial.reproduced(), trial.count(Verdict::CompileError) == 0);
    let Some(place) = (0..trials.len()).rev().max_by_key(|&place| merit(&trials[place])) else {
        return refusal(Evidence::NoAnswers);
    };
    let best = trials.remove(place);
    if best.has_only_empty_answers() {
        return refusal(Evidence::Against(say!("every stored answer is empty")));
    }
    let is_enough = match bar {
        Bar::Every => best.is_perfect(),
        Bar::MoreThanHalf => 2 * best.reproduced() > best.stored(),
    };
    if !is_enough {
        return refusal(Evidence::Against(best.first_miss()));
    }
    let dissent = trials[..place].iter().find_map(Trial::dissent);
    let evidence = Evidence::For { reproduced: best.reproduced(), stored: best.stored(), dissent };
    for (test, outcome) in best.problem.tests.iter().zip(best.outcomes) {
        known.insert((best.problem.name.clone(), test.index), outcome);
    }
    Choice { solution: best.problem.solution.clone(), evidence }
}

/// Tries the first candidate of every problem, then the second, and so on, until a problem has a perfect one.
///
/// `patience` is given a trial and the best count of its problem, and says at how many misses the trial ends.
fn try_in_turn(
    trials: &mut [Vec<Trial>],
    session: &Session,
    patience: impl Fn(&Trial, usize) -> usize,
) -> Result<()> {
    for turn in 0..trials.iter().map(Vec::len).max().unwrap_or(0) {
        let mut round = Vec::new();
        for of_problem in trials.iter_mut().filter(|of_problem| !of_problem.iter().any(Trial::is_perfect)) {
            let best = of_problem.iter().map(Trial::reproduced).max().unwrap_or(0);
            let Some(trial) = of_problem.get_mut(turn) else { continue };
            let most_misses = patience(trial, best);
            if most_misses > 0 && end_of(trial.outcomes.iter().enumerate(), most_misses).is_none() {
                round.push((trial, most_misses));
            }
        }
        run_round(round, session)?;
    }
    Ok(())
}

/// Takes each trial with the number of misses at which it ends.
fn run_round(round: Vec<(&mut Trial, usize)>, session: &Session) -> Result<()> {
    let mut problems = Vec::new();
    let mut jobs = Vec::new();
    let mut found: Vec<Mutex<BTreeMap<usize, Outcome>>> = Vec::new();
    for (problem, (trial, _)) in round.iter().enumerate() {
        problems.push(Arc::clone(&trial.problem));
        found.push(Mutex::new(trial.outcomes.iter().cloned().enumerate().collect()));
        for test in trial.outcomes.len()..trial.problem.tests.len() {
            jobs.push(Job { problem, test, entrant: Entrant::Solution });
        }
    }
    let end_in = |outcomes: &BTreeMap<usize, Outcome>, most_misses| {
        end_of(outcomes.iter().map(|(&test, outcome)| (test, outcome)), most_misses)
    };
    let steps = Steps { inspection: Inspection::None, ..Steps::CHECK };
    Pipeline::new(&problems, &steps, session)?.try_out(&jobs, |index, outcome| {
        let Job { problem, test, .. } = jobs[index];
        let is_missed = is_miss(&outcome);
        let mut outcomes = lock(&found[problem]);
        outcomes.insert(test, outcome);
        if is_missed && let Some(end) = end_in(&outcomes, round[problem].1) {
            return Next::EndBatchAt(index + end - test);
        }
        Next::GoOn
    });
    interrupt::check()?;
    for ((trial, most_misses), outcomes) in round.into_iter().zip(found) {
        let outcomes = into_inner(outcomes);
        let end = end_in(&outcomes, most_misses).unwrap_or(outcomes.len());
        trial.outcomes = outcomes.into_values().take(end).collect();
    }
    Ok(())
}

/// The number of tests after which a trial has had its misses or its timeouts. Outcomes come with their positions.
fn end_of<'a>(outcomes: impl Iterator<Item = (usize, &'a Outcome)>, most_misses: usize) -> Option<usize> {
    let mut misses = 0;
    let mut timeouts = 0;
    for (test, outcome) in outcomes {
        misses += usize::from(is_miss(outcome));
        timeouts += usize::from(outcome.verdict == Verdict::TimeLimit);
        if misses >= most_misses || timeouts >= MOST_TIMEOUTS {
            return Some(FEWEST_TESTS.max(test + 1));
        }
    }
    None
}

/// An illegal input says nothing of the candidate.
fn is_miss(outcome: &Outcome) -> bool {
    ![Verdict::Ok, Verdict::InvalidInput].contains(&outcome.verdict)
}

impl Trial {
    /// Empty if the problem has no stored answer.
    fn all(problem: &Problem) -> Vec<Self> {
        let mut answered = problem.clone();
        answered.tests.retain(|test| test.answer(problem.answers).exists);
        if answered.tests.is_empty() {
            return Vec::new();
        }
        // A small test exposes a wrong candidate as well as a large one, and sooner.
        answered.tests.sort_by_key(|test| test.size);
        answered.folder.owns_every_input = true;
        let trial = |candidate: &ProgramSpec| Self {
            problem: Arc::new(Problem { solution: Some(candidate.clone()), ..answered.clone() }),
            outcomes: Vec::new(),
        };
        problem.candidates.iter().map(trial).collect()
    }

    fn count(&self, verdict: Verdict) -> usize {
        self.outcomes.iter().filter(|outcome| outcome.verdict == verdict).count()
    }

    fn reproduced(&self) -> usize {
        self.count(Verdict::Ok)
    }

    fn stored(&self) -> usize {
        self.problem.tests.len() - self.count(Verdict::InvalidInput)
    }

    fn is_perfect(&self) -> bool {
        self.reproduced() > 0 && self.reproduced() == self.stored()
    }

    /// Any program that prints nothing would reproduce empty answers.
    fn has_only_empty_answers(&self) -> bool {
        let is_empty =
            |test: &Test| test.answer(self.problem.answers).path.metadata().is_ok_and(|file| file.len() == 0);
        self.problem.tests.iter().all(is_empty)
    }

    fn name(&self) -> Message {
        self.problem.solution.as_ref().map_or("".to_message(), |solution| solution.file.to_message())
    }

    fn dissent(&self) -> Option<Message> {
        if self.reproduced() == 0 {
            return None;
        }
        let test = self.outcomes.iter().position(|outcome| outcome.verdict == Verdict::WrongAnswer)?;
        let input = &self.problem.tests[test].input;
        Some(say!("the likelier {name} gives another for {input}", name = self.name(), input))
    }

    fn first_miss(&self) -> Message {
        let name = self.name();
        let Some(test) = self.outcomes.iter().position(is_miss) else {
            return say!("{name} has no legal input to be tried on", name);
        };
        match self.outcomes[test].verdict {
            Verdict::CompileError => say!("{name} does not compile", name),
            verdict => say!(
                "{name} misses too many of {count} stored {count|answer|answers}, first with {verdict} on {input}",
                name,
                count = self.stored(),
                verdict,
                input = self.problem.tests[test].input
            ),
        }
    }
}
