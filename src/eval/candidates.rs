//! Finds a problem's solution among its candidates, by the stored answers that each reproduces.
//!
//! A candidate is tried on the tests in order of size, up to a number of misses. What other threads have found past
//! that point is not counted, so the number of threads changes no choice.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::{Arc, Mutex};

use anyhow::Result;

use super::audit::pattern_of_differences;
use super::driver::Next;
use super::silence::has_only_blank_answers;
use super::{Inspection, Pipeline, Session, Steps};
use crate::base::sync::lock;
use crate::base::{Message, ToMessage, interrupt, say};
use crate::model::{Entrant, Evidence, Job, Outcome, Problem, ProgramSpec, Reason, Verdict};

/// A candidate that has run into the timeout this often is not tried further.
const MOST_TIMEOUTS: usize = 3;

/// A candidate is tried on so many tests even after a miss, so that it can show that it agrees in part.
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
        let apply = |mut problem: Problem| match self.by_problem.get(&problem.name) {
            Some(Choice { solution, evidence }) => {
                // The answers have shown that the inputs are of one problem, whichever of them the solution names.
                problem.folder.owns_every_input |= matches!(evidence, Evidence::For { reproduced: 2.., .. });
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
    /// All outcomes by the position of the test, also past the end of the trial, so that no test runs twice.
    found: Mutex<BTreeMap<usize, Outcome>>,
}

pub fn choose(problems: &[Problem], bar: Bar, session: &Session) -> Result<Choices> {
    if problems.iter().any(Problem::can_try_candidates) {
        session.require_consent()?;
    }
    let problems: Vec<_> = problems.iter().filter(|problem| !problem.candidates.is_empty()).collect();
    let mut trials: Vec<Vec<Trial>> = problems.iter().map(|problem| Trial::all(problem)).collect();
    // Mostly one candidate is right throughout, so at first each is dropped at its first miss.
    try_in_turn(&mut trials, session, |_, _| 1)?;
    try_in_turn(&mut trials, session, |trial, best| {
        (trial.stored() + 1).saturating_sub(best).min(trial.stored().div_ceil(2))
    })?;
    try_likelier(&mut trials, session)?;
    // Two old copies may share a mistake, so they may confirm the stored answers but must not make new ones.
    if bar == Bar::MoreThanHalf {
        try_for_second_opinion(&mut trials, session)?;
    }
    let mut choices = Choices::default();
    for (problem, trials) in problems.into_iter().zip(trials) {
        let pattern =
            trials.iter().find_map(|trial| pattern_of_differences(&trial.problem, trial.outcomes.iter()));
        let choice = decide(trials, bar, &mut choices.outcomes);
        if let (Evidence::Against(_), Some(pattern)) = (&choice.evidence, pattern) {
            session.events.advise(pattern);
        }
        choices.by_problem.insert(problem.name.clone(), choice);
    }
    Ok(choices)
}

/// Takes the trials of one problem, the likeliest candidate first.
fn decide(mut trials: Vec<Trial>, bar: Bar, known: &mut KnownOutcomes) -> Choice {
    let refusal = |evidence| Choice { solution: None, evidence };
    let Some(place) = place_of_best(&trials) else {
        return refusal(Evidence::NoAnswers);
    };
    let best = trials.remove(place);
    // Any program that prints nothing would reproduce empty answers.
    if has_only_blank_answers(&best.problem) {
        return refusal(Evidence::Against(say!("every stored answer is empty")));
    }
    // The stored answers may come from an old copy of a solution that was mended since.
    let mut rivals = Vec::new();
    if !trials.iter().any(Trial::is_perfect) {
        rivals.extend(&trials[..place]);
    }
    if bar == Bar::Every {
        rivals.push(&best);
    }
    if let Some(dispute) = rivals.into_iter().find_map(Trial::dispute) {
        return refusal(Evidence::Disputed(dispute));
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

/// Of equally good candidates, the likeliest is the best.
fn place_of_best(trials: &[Trial]) -> Option<usize> {
    let merit = |trial: &Trial| (trial.reproduced(), trial.count(Verdict::CompileError) == 0);
    (0..trials.len()).rev().max_by_key(|&place| merit(&trials[place]))
}

/// Finds out which of the candidates that are likelier than the best one agree with most answers.
fn try_likelier(trials: &mut [Vec<Trial>], session: &Session) -> Result<()> {
    let mut round = Vec::new();
    for of_problem in trials {
        let place = place_of_best(of_problem).unwrap_or(0);
        for trial in &mut of_problem[..place] {
            // A candidate that is only slow would be slow on the larger tests too.
            let is_hopeless = trial.count(Verdict::TimeLimit) + trial.count(Verdict::CompileError) > 0;
            if !is_hopeless || trial.count(Verdict::WrongAnswer) > 0 {
                let most_misses = trial.stored().div_ceil(2);
                round.push((trial, most_misses));
            }
        }
    }
    if round.is_empty() { Ok(()) } else { run_round(round, session) }
}

/// A likelier candidate that differs counts as a partial solution if two unlike sources reproduce every answer.
fn try_for_second_opinion(trials: &mut [Vec<Trial>], session: &Session) -> Result<()> {
    for of_problem in trials {
        let Some(place) = of_problem.iter().position(Trial::is_perfect) else { continue };
        let (earlier, later) = of_problem.split_at_mut(place + 1);
        if earlier.iter().all(|trial| trial.dispute().is_none()) {
            continue;
        }
        for trial in later.iter_mut().filter(|trial| !trial.is_like(&earlier[place])) {
            run_round(vec![(&mut *trial, 1)], session)?;
            if trial.is_perfect() {
                break;
            }
        }
    }
    Ok(())
}

/// Tries the first candidate of every problem, then the second, and so on, until a problem has a perfect candidate.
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
            if most_misses > 0 {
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
    for (problem, (trial, most_misses)) in round.iter().enumerate() {
        problems.push(Arc::clone(&trial.problem));
        for test in 0..trial.end(*most_misses) {
            if !lock(&trial.found).contains_key(&test) {
                jobs.push(Job { problem, test, entrant: Entrant::Solution });
            }
        }
    }
    let steps = Steps { inspection: Inspection::None, ..Steps::CHECK };
    Pipeline::new(&problems, &steps, session)?.try_out(&jobs, |index, outcome| {
        let Job { problem, test, .. } = jobs[index];
        let (trial, most_misses) = &round[problem];
        let is_missed = is_miss(&outcome);
        lock(&trial.found).insert(test, outcome);
        if !is_missed {
            return Next::GoOn;
        }
        let end = (problem, trial.end(*most_misses));
        Next::EndBatchAt(jobs.partition_point(|job| (job.problem, job.test) < end))
    });
    interrupt::check()?;
    for (trial, most_misses) in round {
        let end = trial.end(most_misses).max(trial.outcomes.len());
        trial.outcomes = lock(&trial.found).values().take(end).cloned().collect();
    }
    Ok(())
}

/// An illegal input, or a file that is no answer, says nothing of the candidate.
fn is_miss(outcome: &Outcome) -> bool {
    ![Verdict::Ok, Verdict::InvalidInput, Verdict::MissingAnswer].contains(&outcome.verdict)
}

fn is_own_output_rejected(outcome: &Outcome) -> bool {
    matches!(outcome.reason.as_deref(), Some(Reason::OwnOutputRejected(_)))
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
            found: Mutex::default(),
        };
        problem.candidates.iter().map(trial).collect()
    }

    /// The number of tests after which the trial has had its misses or its timeouts, as far as is known yet.
    fn end(&self, most_misses: usize) -> usize {
        let mut misses = 0;
        let mut timeouts = 0;
        for (test, outcome) in lock(&self.found).iter() {
            misses += usize::from(is_miss(outcome));
            timeouts += usize::from(outcome.verdict == Verdict::TimeLimit);
            if misses >= most_misses || timeouts >= MOST_TIMEOUTS || is_own_output_rejected(outcome) {
                return FEWEST_TESTS.max(test + 1).min(self.problem.tests.len());
            }
        }
        self.problem.tests.len()
    }

    fn count(&self, verdict: Verdict) -> usize {
        self.outcomes.iter().filter(|outcome| outcome.verdict == verdict).count()
    }

    /// A candidate whose own output the checker rejects is wrong, whatever else it reproduces.
    fn reproduced(&self) -> usize {
        if self.outcomes.iter().any(is_own_output_rejected) { 0 } else { self.count(Verdict::Ok) }
    }

    /// Tells whether one source may be a copy of the other: they share most lines of the shorter source.
    fn is_like(&self, other: &Self) -> bool {
        let lines = |trial: &Self| -> HashSet<Vec<u8>> {
            let text =
                trial.problem.solution.as_ref().and_then(|solution| std::fs::read(&solution.file).ok());
            let text = text.unwrap_or_default();
            let lines = text.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii);
            // Any two sources share blank lines and braces.
            lines.filter(|line| line.len() > 3).map(<[u8]>::to_vec).collect()
        };
        let ours = lines(self);
        let theirs = lines(other);
        2 * ours.intersection(&theirs).count() >= ours.len().min(theirs.len())
    }

    fn stored(&self) -> usize {
        self.problem.tests.len() - self.count(Verdict::InvalidInput) - self.count(Verdict::MissingAnswer)
    }

    fn is_perfect(&self) -> bool {
        self.reproduced() > 0 && self.reproduced() == self.stored()
    }

    fn name(&self) -> Message {
        self.problem.solution.as_ref().map_or("".to_message(), |solution| solution.file.to_message())
    }

    /// Says where the candidate differs, if it agrees with most answers.
    fn dispute(&self) -> Option<Message> {
        if 2 * self.reproduced() <= self.stored() {
            return None;
        }
        let test = self.outcomes.iter().position(|outcome| outcome.verdict == Verdict::WrongAnswer)?;
        Some(say!(
            "{name} reproduces {reproduced} of {stored} stored answers\n\
             It differs from the answer for {input}, and either may be right.",
            name = self.name(),
            reproduced = self.reproduced(),
            stored = self.stored(),
            input = self.problem.tests[test].input
        ))
    }

    fn dissent(&self) -> Option<Message> {
        if self.reproduced() == 0 {
            return None;
        }
        let test = self.outcomes.iter().position(|outcome| outcome.verdict == Verdict::WrongAnswer)?;
        let input = &self.problem.tests[test].input;
        Some(say!("{name} looks more like the solution, but differs on {input}", name = self.name(), input))
    }

    fn first_miss(&self) -> Message {
        let name = self.name();
        if let Some(test) = self.outcomes.iter().position(is_own_output_rejected) {
            let input = &self.problem.tests[test].input;
            return say!("the checker rejects what {name} prints for {input}", name, input);
        }
        let Some(test) = self.outcomes.iter().position(is_miss) else {
            return say!("there is no legal input to try {name} on", name);
        };
        if let Some(Reason::Doubt(doubt)) = self.outcomes[test].reason.as_deref() {
            return say!(
                "{name} gives no answer for {input}: {doubt}",
                name,
                input = self.problem.tests[test].input,
                doubt
            );
        }
        let input = &self.problem.tests[test].input;
        match (self.outcomes[test].verdict, self.stored()) {
            (Verdict::CompileError, _) => say!("{name} does not compile", name),
            (Verdict::WrongAnswer, 1) => {
                say!("{name} gives a different answer on the only test, {input}", name, input)
            }
            (verdict, 1) => say!("{name} gets {verdict} on the only test, {input}", name, verdict, input),
            (verdict, count) => say!(
                "{name} is wrong on too many of the {count} tests\nThe first is {input}, where it gets {verdict}.",
                name,
                count,
                input,
                verdict
            ),
        }
    }
}
