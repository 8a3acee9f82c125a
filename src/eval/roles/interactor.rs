//! The user's program as an interactor. Its verdict counts only once it has rejected a solution that talks nonsense.

use std::io::{self, Write};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use anyhow::Result;

use super::protocols::{Call, Grade, Rejection, interaction};
use super::{Checker, Generator, Input, Roles, Solution, jury_failure};
use crate::base::resources::{Limits, Usage};
use crate::base::{Memo, Message, say};
use crate::eval::Steps;
use crate::model::{
    Failure, InOut, InteractorSpec, PointScale, Points, Problem, Protocol, Reason, Scale, Test, Verdict,
};
use crate::os::Line;
use crate::program::dialogue::{self, Side};
use crate::program::{Execution, Program, Programs, undisturbed};
use crate::text::Readable;

const NOTHING: &[u8] = b"";
const NONSENSE: &[u8] = b"inp2out nonsense\n";
/// Where almost any talk is right, an interactor may still reject one of these texts.
const ODDITIES: [&[u8]; 3] = [NOTHING, b"-1\n", b"0\n0\n0\n"];
/// So many tests are tried before an interactor is found to pass anything.
const MOST_TESTS: usize = 24;
/// One test may be illegal, or may ask nothing of the solution.
const TRIAL_TESTS: usize = 3;
/// Nonsense may send an interactor into an endless loop.
const TRIAL_TIME: Duration = Duration::from_secs(10);
/// The interactor outlasts the solution by this much, so that a wait is the solution's timeout.
const GRACE: Duration = Duration::from_secs(2);

#[derive(Hash)]
pub struct Interactor {
    pub program: Arc<Program>,
    declared: Option<Protocol>,
    names_pipes: bool,
    flags: Vec<String>,
    point_scale: PointScale,
    limits: Limits,
    /// The command writes answers, so the interactor gets no stored answer.
    is_storing: bool,
    trial: Memo<OnceLock<Result<Protocol, Failure>>>,
}

/// One test, as the interactor gets it.
#[derive(Clone, Copy)]
pub struct Round<'a> {
    pub input: Input<'a>,
    /// Some interactors keep their secret in the answer.
    pub answer: Option<&'a dyn Readable>,
    /// The points that stand for full marks.
    pub worth: Points,
}

/// A dialogue in which neither program broke down.
pub struct Played {
    pub usage: Option<Usage>,
    pub rejection: Option<Rejection>,
    /// The end of the solution's standard error.
    pub stderr: String,
}

impl Interactor {
    pub fn load(
        spec: &InteractorSpec,
        problem: &Problem,
        steps: &Steps,
        programs: &mut Programs,
    ) -> Result<Self> {
        Ok(Self {
            program: programs.load(&spec.program, true, problem)?,
            declared: spec.protocol,
            names_pipes: spec.names_pipes,
            flags: problem.checker_args.clone(),
            point_scale: problem.point_scale,
            limits: problem.jury_limits(),
            is_storing: steps.storage.is_some(),
            trial: Memo::default(),
        })
    }

    pub fn round<'a>(&self, problem: &Problem, test: Option<&'a Test>, input: Input<'a>) -> Round<'a> {
        let Some(test) = test else { return Round { input, answer: None, worth: Points::ONE } };
        let stored = test.answer(problem.answers);
        let answer = if stored.exists && !self.is_storing { Some(stored as &dyn Readable) } else { None };
        Round { input, answer, worth: problem.full_marks(test) }
    }

    /// The first call holds the trial. Its tests depend on the problem alone, and not on the job that comes first.
    pub fn protocol(&self, problem: &Problem, roles: &Roles) -> Result<Protocol, Failure> {
        let trial = self.trial.get_or_init(|| {
            let mut rounds = Vec::new();
            let mut generated = Vec::new();
            if let Some(generator) = &roles.generator {
                let indexes = 0..problem.tests.len().max(TRIAL_TESTS);
                let inputs = indexes.filter_map(|index| self.generated(problem, generator, index));
                generated.extend(inputs.take(TRIAL_TESTS));
            } else {
                let mut tests: Vec<_> = problem.tests.iter().filter(|test| test.fault.is_none()).collect();
                tests.sort_by_key(|test| (test.size == Some(0), test.size));
                let step = tests.len().div_ceil(MOST_TESTS).max(1);
                for (index, test) in tests.into_iter().enumerate() {
                    if (rounds.len() < TRIAL_TESTS || index % step == 0) && test.reader().is_ok() {
                        rounds.push(self.round(problem, Some(test), test.into()));
                    }
                }
            }
            let texts: Vec<&[u8]> = generated.iter().map(Vec::as_slice).collect();
            for text in &texts {
                let name = problem.io.input_files[0].as_ref();
                let input = Input { text, name, size: text.len() as u64, folder: None, other_outputs: &[] };
                rounds.push(self.round(problem, None, input));
            }
            undisturbed(|| self.confirm(&rounds, problem.checker.declared().map(|_| &roles.checker)))
        });
        trial.clone()
    }

    /// A planned test for `gen`, and otherwise an input of a stress test.
    fn generated(&self, problem: &Problem, generator: &Generator, index: usize) -> Option<Vec<u8>> {
        if !self.is_storing {
            return generator.inputs(&generator.stress_run(index), None).ok()?.into_iter().next();
        }
        let mut input = Vec::new();
        generator.test(problem.tests.get(index)?.index, &mut input).ok()?;
        Some(input)
    }

    /// `checker` is there if it is declared.
    fn confirm(&self, all_rounds: &[Round], checker: Option<&Checker>) -> Result<Protocol, Failure> {
        let rounds = &all_rounds[..all_rounds.len().min(TRIAL_TESTS)];
        self.program.build().map_err(blamed)?;
        let file = self.program.file();
        let limits = Limits { wall: self.limits.wall.min(TRIAL_TIME), ..self.limits };
        let score = |protocol, round: &Round| {
            Some(self.call(protocol, *round, limits, None, NONSENSE, &mut io::sink()).ok()?.score)
        };
        // An interactor that breaks down on nonsense does not let it pass either.
        if let Some(protocol) = self.declared
            && (rounds.is_empty() || rounds.iter().any(|round| score(protocol, round) != Some(Points::ONE)))
        {
            return Ok(protocol);
        }
        let rejects = |protocol| {
            rounds.iter().filter_map(|round| score(protocol, round)).any(|score| score < Points::ONE)
        };
        let message =
            match (self.declared, interaction::PROTOCOLS.into_iter().find(|&protocol| rejects(protocol))) {
                (None, Some(protocol)) => return Ok(protocol),
                (Some(protocol), None) => {
                    if !all_rounds.iter().all(|&round| self.passes_anything(protocol, round, limits, checker))
                    {
                        return Ok(protocol);
                    }
                    say!(
                        "the interactor {file} gives full marks to nonsense\n\
                     Its `protocol` is {protocol}.\n\
                     Its verdicts cannot be trusted. Fix the interactor.",
                        file,
                        protocol = protocol.to_string()
                    )
                }
                (Some(declared), Some(other)) => say!(
                    "the interactor {file} gives full marks to nonsense\n\
                 Its `protocol` is {declared}.\n\
                 It works under {other}, so set `protocol` to that.",
                    file,
                    declared = declared.to_string(),
                    other = other.to_string()
                ),
                (None, None) => say!(
                    "the interactor {file} fits no protocol\n\
                 An interactor must reject a solution that prints nonsense.\n\
                 Fix the interactor, or give its `protocol` in the config:\n\
                 interactor = {{ file = \"…\", protocol = \"…\" }}",
                    file
                ),
            };
        Err(Failure::new(Verdict::CheckerError, message.clone()).caused_by(message))
    }

    /// Tells whether no talk at all loses marks. A checker may judge what a testlib interactor only writes down.
    fn passes_anything(
        &self,
        protocol: Protocol,
        round: Round,
        limits: Limits,
        checker: Option<&Checker>,
    ) -> bool {
        [NONSENSE].into_iter().chain(ODDITIES).all(|said| {
            let mut log = Vec::new();
            let grade = self.call(protocol, round, limits, None, said, &mut log);
            let passes_checker = || match checker {
                Some(checker) if protocol == Protocol::Testlib => {
                    let answer = round.answer.unwrap_or(&NOTHING);
                    matches!(checker.rejection(round.input, &&log[..], answer), Ok(None))
                }
                _ => true,
            };
            grade.is_ok_and(|grade| grade.score == Points::ONE) && passes_checker()
        })
    }

    /// Whichever side fails first decides.
    pub fn play(
        &self,
        protocol: Protocol,
        solution: &Solution,
        limits: Limits,
        round: Round,
        log: &mut dyn Write,
    ) -> Result<Played, Failure> {
        solution.program().build()?;
        let jury_limits = Limits { wall: limits.wall + GRACE, ..self.limits };
        let run_solution = |line: Line| {
            let pipes = if self.names_pipes { line.pipes.to_vec() } else { Vec::new() };
            let arguments: Vec<_> = pipes.iter().map(AsRef::as_ref).collect();
            let result = solution.runner.talk(line, &arguments, limits);
            dialogue::Exit { is_decisive: result.is_err(), result }
        };
        let run_interactor = |line| {
            let result = self.call(protocol, round, jury_limits, Some(line), NOTHING, log);
            dialogue::Exit {
                is_decisive: !result.as_ref().is_ok_and(|grade| grade.score > Points::ZERO),
                result,
            }
        };
        let dialogue = dialogue::hold(self.names_pipes, run_solution, run_interactor)?;
        let run = dialogue.solution;
        let usage = run.as_ref().map_or_else(|failure| failure.usage, |execution| Some(execution.usage));
        let stderr = run.as_ref().map_or_else(|failure| failure.stderr.clone(), Execution::shown_errors);
        let grade = match run {
            Err(failure) if dialogue.decider == Some(Side::Solution) => {
                Err(explain_wait(failure, limits, dialogue.interactor.err()))
            }
            _ => dialogue.interactor.map_err(blamed),
        };
        let grade = grade.map_err(|mut failure| {
            failure.notes.extend(dialogue.last_exchanges.iter().cloned());
            failure
        })?;
        let mut rejection = grade.rejection(say!("the interactor rejects what the program printed"));
        if let Some(Rejection { reason, .. }) = &mut rejection {
            *reason = Message::lines([reason.clone()].into_iter().chain(dialogue.last_exchanges));
        }
        Ok(Played { usage, rejection, stderr })
    }

    /// With no `line`, the solution's part is `said`.
    fn call(
        &self,
        protocol: Protocol,
        round: Round,
        limits: Limits,
        line: Option<Line>,
        said: &[u8],
        log: &mut dyn Write,
    ) -> Result<Grade, Failure> {
        let call = Call {
            program: &self.program,
            name: say!("the interactor"),
            limits,
            flags: &self.flags,
            input: round.input,
            output: &said,
            answer: round.answer.unwrap_or(&NOTHING),
            declared_names: &InOut::default(),
            extra_files: &[],
        };
        let scale = Scale::new(self.point_scale, round.worth, Some(round.worth));
        interaction::call(protocol, &call, line, log)?.grade(scale, &call.name, || None)
    }
}

fn blamed(failure: Failure) -> Failure {
    jury_failure(say!("the interactor"), failure)
}

/// A solution that has spent its time waiting is not slow. `stopped` is how the interactor ended then.
fn explain_wait(mut failure: Failure, limits: Limits, stopped: Option<Failure>) -> Failure {
    let cpu = |failure: &Failure| failure.usage.map_or(Duration::ZERO, |usage| usage.cpu);
    if failure.verdict != Verdict::TimeLimit || cpu(&failure) > limits.cpu.unwrap_or(limits.wall / 2) {
        return failure;
    }
    if stopped.is_some_and(|interactor| cpu(&interactor) > limits.wall / 4) {
        let message =
            say!("the interactor was still computing at the timeout\nGive it more time with --timeout.");
        return Failure::new(Verdict::CheckerError, message);
    }
    if let Some(Reason::Ended { ending, .. }) = failure.reason.as_deref() {
        failure.reason = Some(Box::new(Reason::Waited(ending.clone())));
    }
    failure
}
