//! The user's program as an interactor. Its word counts only once it has rejected a solution that talks nonsense.

use std::io::{self, Write};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use anyhow::Result;

use super::protocols::{Call, Grade, Rejection, Scale, interaction};
use super::{Input, jury_failure};
use crate::base::resources::{Limits, Usage};
use crate::base::wording::printable;
use crate::base::{Message, hash_of, say};
use crate::model::Points;
use crate::model::{Failure, InteractorSpec, Problem, Protocol, Reason, Verdict};
use crate::os::Line;
use crate::program::dialogue::{self, Dialogue, Ending, Side};
use crate::program::{Execution, Program, Programs, Scratch};
use crate::text::Readable;

const NOTHING: &[u8] = b"";
const NONSENSE: &[u8] = b"inp2out nonsense\n";
/// Nonsense may send an interactor into an endless loop.
const TRIAL_TIME: Duration = Duration::from_secs(10);
/// It outlasts the solution by this much, so that a wait is the solution's timeout and not its own.
const GRACE: Duration = Duration::from_secs(2);

pub struct Interactor {
    pub program: Arc<Program>,
    problem: Arc<Problem>,
    declared: Option<Protocol>,
    names_pipes: bool,
    /// With what the trial left in doubt.
    confirmed: OnceLock<Result<(Protocol, Option<String>), Failure>>,
}

/// One test, as the interactor gets it.
#[derive(Clone, Copy)]
pub struct Round<'a> {
    pub input: Input<'a>,
    /// Some keep their secret in it.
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
    pub fn load(spec: &InteractorSpec, problem: &Arc<Problem>, programs: &mut Programs) -> Result<Self> {
        Ok(Self {
            program: programs.load(&spec.program, true, problem.jury_limits())?,
            problem: Arc::clone(problem),
            declared: spec.protocol,
            names_pipes: spec.names_pipes,
            confirmed: OnceLock::new(),
        })
    }

    pub fn fingerprint(&self) -> Option<u128> {
        Some(hash_of((self.program.fingerprint()?, self.declared, self.names_pipes)))
    }

    pub fn warning(&self) -> Option<String> {
        self.confirmed.get()?.as_ref().ok()?.1.clone()
    }

    /// The first call tries it on `round`.
    pub fn protocol(&self, round: Round) -> Result<Protocol, Failure> {
        self.confirmed.get_or_init(|| self.trial(round)).clone().map(|(protocol, _)| protocol)
    }

    /// Tells whether the checker is to judge its log, as on Polygon.
    pub fn leaves_log(&self, round: Round) -> Result<bool, Failure> {
        Ok(self.protocol(round)? == Protocol::Testlib && self.problem.checker.declared().is_some())
    }

    /// Whichever side fails first decides.
    pub fn play(
        &self,
        solution: &Program,
        limits: Limits,
        round: Round,
        log: &mut dyn Write,
    ) -> Result<Played, Failure> {
        let protocol = self.protocol(round)?;
        solution.build()?;
        let jury_limits = Limits { wall: limits.wall + GRACE, ..self.problem.jury_limits() };
        let of_jury = |line| {
            let result = self.call(protocol, round, jury_limits, Some(line), log);
            Ending { is_decisive: !result.as_ref().is_ok_and(|grade| grade.score > Points::ZERO), result }
        };
        let of_solution = |line| {
            let result = self.run_solution(solution, line, limits);
            Ending { is_decisive: result.is_err(), result }
        };
        let Dialogue { solution: run, interactor: grade, decider, last_exchanges } =
            dialogue::hold(of_solution, of_jury)?;
        let usage = run.as_ref().map_or_else(|failure| failure.usage, |execution| Some(execution.usage));
        let stderr = run.as_ref().map_or_else(|failure| failure.stderr.clone(), Execution::shown_errors);
        let noting_exchanges = |failure: Failure| match last_exchanges.trim_end() {
            "" => failure,
            lines => failure.noting(lines),
        };
        if let (Err(failure), Some(Side::Solution)) = (run, decider) {
            let failure = explain_wait(failure, limits, grade.err());
            return Err(noting_exchanges(failure));
        }
        let grade =
            grade.map_err(|failure| noting_exchanges(jury_failure(say!("the interactor"), failure)))?;
        let mut rejection = grade.rejection(say!("the interactor rejects it"));
        if let Some(Rejection { reason, .. }) = &mut rejection
            && !last_exchanges.trim_end().is_empty()
        {
            *reason = Message::lines([reason.clone(), Message::verbatim(last_exchanges.trim_end())]);
        }
        Ok(Played { usage, rejection, stderr })
    }

    fn run_solution(&self, solution: &Program, line: Line, limits: Limits) -> Result<Execution, Failure> {
        let (mut scratch, pipes) = (Scratch::new(limits.output)?, line.pipes.clone());
        scratch.line = Some(Line { is_on_streams: !self.names_pipes, ..line });
        let arguments: Vec<_> = pipes.iter().filter(|_| self.names_pipes).map(AsRef::as_ref).collect();
        let execution = solution.run(&mut scratch, &arguments, limits)?;
        execution.require_success().map(|_| execution)
    }

    fn call(
        &self,
        protocol: Protocol,
        round: Round,
        limits: Limits,
        line: Option<Line>,
        log: &mut dyn Write,
    ) -> Result<Grade, Failure> {
        let call = Call {
            program: &self.program,
            name: say!("the interactor"),
            limits,
            flags: &self.problem.checker_args,
            input: round.input,
            output: &NONSENSE,
            answer: round.answer.unwrap_or(&NOTHING),
            declared_names: &Default::default(),
            extra_files: &[],
        };
        let scale = Scale::new(self.problem.point_scale, round.worth, Some(round.worth));
        scale.grade(interaction::call(protocol, &call, line, log)?, &call.name, || None)
    }

    fn trial(&self, round: Round) -> Result<(Protocol, Option<String>), Failure> {
        self.program.build().map_err(|failure| jury_failure(say!("the interactor"), failure))?;
        let (file, limits) = (printable(self.program.file()), self.problem.jury_limits());
        let limits = Limits { wall: limits.wall.min(TRIAL_TIME), ..limits };
        let score =
            |protocol| self.call(protocol, round, limits, None, &mut io::sink()).map(|grade| grade.score);
        let rejects = |&protocol: &Protocol| score(protocol).is_ok_and(|score| score < Points::ONE);
        let fitting = || interaction::PROTOCOLS.into_iter().find(rejects);
        let message = match self.declared {
            // One that breaks down on nonsense does not let it pass either.
            Some(protocol) if !score(protocol).is_ok_and(|score| score == Points::ONE) => {
                return Ok((protocol, None));
            }
            Some(protocol) => {
                let finding = format!(
                    "the interactor {file} gives full marks to nonsense under its `protocol`, {protocol}"
                );
                match fitting() {
                    Some(other) => format!("{finding}, but not under {other}; correct that key"),
                    None => {
                        return Ok((protocol, Some(format!("{finding}, so wrong answers may pass"))));
                    }
                }
            }
            None => match fitting() {
                Some(protocol) => return Ok((protocol, None)),
                None => format!(
                    "the interactor {file} fits no protocol: under none does it reject a solution that talks nonsense\n\
                     mend it, or declare its `protocol` in the config: interactor = {{ file = \"…\", protocol = \"…\" }}"
                ),
            },
        };
        Err(Failure::new(Verdict::CheckerError, &message).caused_by(message))
    }
}

/// A solution that has spent its time waiting is not slow. `stopped` is how the interactor ended then.
fn explain_wait(mut failure: Failure, limits: Limits, stopped: Option<Failure>) -> Failure {
    let cpu = |failure: &Failure| failure.usage.map_or(Duration::ZERO, |usage| usage.cpu);
    if failure.verdict != Verdict::TimeLimit || cpu(&failure) > limits.cpu.unwrap_or(limits.wall / 2) {
        return failure;
    }
    match stopped.filter(|jury| cpu(jury) > limits.wall / 4) {
        Some(_) => Failure::new(
            Verdict::CheckerError,
            "the interactor was still computing at the timeout; --timeout sets that limit",
        ),
        None => {
            if let Some(Reason::Ended { ending, .. }) = failure.reason.as_deref() {
                failure.reason = Some(Box::new(Reason::Waited(ending.clone())));
            }
            failure
        }
    }
}
