//! The user's program as a checker. Its word counts only once a trial has confirmed its protocol.

mod extra_files;
mod garbage;
mod record;
mod samples;
pub(super) mod scale;
mod trial;

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use anyhow::Result;

pub use self::extra_files::ExtraFiles;
use self::samples::Samples;
use self::trial::Confirmation;
use super::checker::{Rejection, further_difference};
use super::protocols::{Call, Score, convention};
use super::{Input, jury_failure};
use crate::base::hash_of;
use crate::base::paths::folder_of;
use crate::base::resources::Limits;
use crate::base::wording::{printable, shortened};
use crate::eval::Steps;
use crate::model::Points;
use crate::model::{Failure, Problem, ProgramSpec, Protocol, Test, Verdict};
use crate::program::{Program, Programs};
use crate::text::{self, Comparer, Readable};

pub struct CheckerProgram {
    problem: Arc<Problem>,
    declared: Option<Protocol>,
    /// One for each protocol, the likeliest first.
    candidates: Vec<Candidate>,
    declared_names: [Vec<String>; 2],
    extra_files: OnceLock<ExtraFiles>,
    /// Those of each test, by its input.
    points: OnceLock<HashMap<PathBuf, f64>>,
    samples: Samples,
    confirmation: OnceLock<Result<Confirmation, Failure>>,
}

/// A protocol, and the checker as it is built for that.
#[derive(Clone)]
struct Candidate {
    protocol: Protocol,
    program: Arc<Program>,
}

/// From 0 to 1, and the checker's comment.
type Grade = (f64, String);

impl CheckerProgram {
    pub fn load(
        spec: &ProgramSpec,
        declared: Option<Protocol>,
        problem: &Arc<Problem>,
        steps: &Steps,
        programs: &mut Programs,
    ) -> Result<Self> {
        let limits = problem.jury_limits();
        let (plain, mut candidates) = (programs.load(spec, true, limits)?, Vec::new());
        for protocol in Protocol::ALL {
            let convention = convention(protocol);
            let defines = Vec::from_iter(convention.switch().filter(|name| plain.tests_macro(name)));
            let program = programs.load_defining(spec, convention.is_optimised(), limits, defines)?;
            candidates.push(Candidate { protocol, program });
        }
        // A source that speaks both says more as testlib, since Themis has no points above 1.
        let is_for_themis = plain.reads_arguments() == Some(false) && !plain.tests_macro("THEMIS");
        let likeliest = declared.or(is_for_themis.then_some(Protocol::Themis));
        candidates.sort_by_key(|candidate| Some(candidate.protocol) != likeliest);
        Ok(Self {
            problem: Arc::clone(problem),
            declared,
            candidates,
            declared_names: [problem.io.declared_names().input, problem.io.declared_names().output],
            extra_files: OnceLock::new(),
            points: OnceLock::new(),
            samples: Samples::load(problem, steps, programs),
            confirmation: OnceLock::new(),
        })
    }

    /// The build that is tried first.
    pub fn program(&self) -> &Arc<Program> {
        &self.candidates[0].program
    }

    pub fn builds(&self) -> impl Iterator<Item = &Arc<Program>> {
        self.candidates.iter().map(|candidate| &candidate.program)
    }

    pub fn fingerprint(&self) -> Option<u128> {
        Some(hash_of((self.program().fingerprint()?, self.declared)))
    }

    pub fn extra_files(&self, input: Input) -> &[PathBuf] {
        self.extra_files.get_or_init(|| ExtraFiles::find(&self.problem, self.program())).of(input.folder)
    }

    /// What the trial found suspect, if there has been one.
    pub fn warning(&self) -> Option<String> {
        self.confirmation.get()?.as_ref().ok()?.warning.clone()
    }

    /// The confirmed protocol with its build. A checker that speaks several gives one of `wanted`.
    pub fn for_package(&self, wanted: &[Protocol]) -> Result<(&Program, Protocol), Failure> {
        let protocol = match &self.confirmed()?.fitting[..] {
            [only] if self.declared.is_some() || wanted.contains(&only.protocol) => only.protocol,
            [only] => {
                let mut all = Vec::from_iter(&self.candidates);
                all.sort_by_key(|candidate| !wanted.contains(&candidate.protocol));
                match trial::find(self, all.into_iter()).as_deref() {
                    Ok([other]) => other.protocol,
                    _ => only.protocol,
                }
            }
            _ => return Err(self.unknown_order("and no trial shows which it is")),
        };
        let candidate = self.candidates.iter().find(|candidate| candidate.protocol == protocol);
        Ok((&candidate.expect("every protocol has a candidate").program, protocol))
    }

    pub fn points_of_answer(&self, protocol: Protocol, test: &Test) -> Option<f64> {
        let answer = test.answer(self.problem.answers);
        let call = Call {
            program: &self.candidates.iter().find(|candidate| candidate.protocol == protocol)?.program,
            limits: self.problem.jury_limits(),
            flags: &self.problem.checker_args,
            input: test.into(),
            output: answer,
            answer,
            declared_names: &self.declared_names,
            extra_files: &Vec::new,
        };
        if let Score::Points(points) = convention(protocol).call(&call).ok()?.score {
            Some(points)
        } else {
            None
        }
    }

    pub fn rejection(
        &self,
        input: Input,
        output: &dyn Readable,
        answer: &dyn Readable,
    ) -> Result<Option<Rejection>, Failure> {
        let grade = |candidate| self.grade(candidate, input, [output, answer], self.problem.jury_limits());
        let fitting = &self.confirmed()?.fitting;
        // Only Themis hands a checker several output files.
        if fitting[0].protocol != Protocol::Themis
            && let Some(reason) = further_difference(Comparer::DEFAULT, input)?
        {
            return Ok(Some(Rejection { reason, score: Points::ZERO }));
        }
        let first = grade(&fitting[0]);
        // While the order of the files is unknown, a verdict counts only if it does not depend on it.
        if let Some(mirror) = fitting.get(1)
            && !text::same_bytes(output.reader()?, answer.reader()?)?
            && grade(mirror).ok().map(|grade| grade.0) != first.as_ref().ok().map(|grade| grade.0)
        {
            return Err(self.unknown_order("and its verdict on this test depends on which it is"));
        }
        let (score, comment) = first.map_err(|failure| self.blamed(failure))?;
        let reason =
            if comment.is_empty() { "the checker rejects it".into() } else { shortened(&comment, 600) };
        Ok((score < 1.0).then_some(Rejection { reason, score: Points::from_f64(score) }))
    }

    fn confirmed(&self) -> Result<&Confirmation, Failure> {
        self.confirmation.get_or_init(|| trial::confirm(self)).as_ref().map_err(Failure::clone)
    }

    fn grade(
        &self,
        Candidate { protocol, program }: &Candidate,
        input: Input,
        [output, answer]: [&dyn Readable; 2],
        limits: Limits,
    ) -> Result<Grade, Failure> {
        let extra_files = &|| self.extra_files(input).to_vec();
        let call = Call {
            program,
            limits,
            flags: &self.problem.checker_args,
            input,
            output,
            answer,
            declared_names: &self.declared_names,
            extra_files,
        };
        let ruling = convention(*protocol).call(&call)?;
        let fraction = match ruling.score {
            Score::Fraction(fraction) => Some(fraction),
            Score::Partial => None,
            Score::Points(0.0) => Some(0.0),
            Score::Points(points) => match self.problem.point_scale.full(|| self.full_marks(input)) {
                Some(full) => scale::out_of(points, full)?,
                None => {
                    let best = convention(*protocol).call(&Call { output: answer, ..call });
                    scale::fraction(points, best.ok().map(|best| best.score), self.worth(input))?
                }
            },
        };
        Ok(scale::or_nothing(fraction, ruling.comment))
    }

    /// The points of an input's test, if they are declared.
    fn worth(&self, input: Input) -> Option<f64> {
        let entry = |test: &Test| (folder_of(&test.input).join(test.file_name()), test.points.to_f64());
        let all = self.points.get_or_init(|| self.problem.tests.iter().map(entry).collect());
        let points = *all.get(&input.folder?.join(input.name))?;
        (self.problem.points.declared().is_some() || points != self.problem.points.to_f64()).then_some(points)
    }

    fn full_marks(&self, input: Input) -> f64 {
        let is_its =
            |test: &&Test| Some(folder_of(&test.input)) == input.folder && test.file_name() == input.name;
        self.problem.tests.iter().find(is_its).map_or(1.0, |test| self.problem.full_marks(test).to_f64())
    }

    fn blamed(&self, failure: Failure) -> Failure {
        let failure = match self.declared.filter(|_| failure.verdict == Verdict::Crashed) {
            Some(protocol) => failure.blaming(&format!("(`protocol` {protocol})")),
            None => failure,
        };
        jury_failure("checker", failure)
    }

    fn unknown_order(&self, trouble: &str) -> Failure {
        let message = format!(
            "the checker {} takes either `input answer output` or `input output answer`, {trouble}; \
             set its `protocol` to \"{}\" for the first, or to \"{}\" for the second",
            printable(self.program().file()),
            Protocol::Cms,
            Protocol::CmsSwapped
        );
        Failure::new(Verdict::CheckerError, message)
    }
}
