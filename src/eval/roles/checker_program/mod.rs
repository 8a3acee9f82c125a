//! The user's program as a checker. Its verdict counts only once a trial has confirmed its protocol.

mod extra_files;
mod garbage;
mod samples;
mod scorecard;
mod trial;

use std::collections::HashMap;
use std::io;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use anyhow::Result;

pub use self::extra_files::ExtraFiles;
use self::samples::Samples;
use self::trial::Confirmation;
use super::protocols::{self, Call, Grade, Rejection, jury_error};
use super::{Input, jury_failure};
use crate::base::paths::folder_of;
use crate::base::resources::Limits;
use crate::base::{Memo, Message, say};
use crate::eval::Steps;
use crate::model::{Doubt, Failure, InOut, Points, Problem, ProgramSpec, Protocol, Scale, Test, Verdict};
use crate::program::{Program, Programs, undisturbed};
use crate::text::{self, Comparer, Readable};

#[derive(Hash)]
pub struct CheckerProgram {
    /// The build that is tried first.
    pub program: Arc<Program>,
    declared: Option<Protocol>,
    limits: Limits,
    declared_names: InOut<Vec<String>>,
    follows_interactor: bool,
    /// For an input that is no test, as in a stress test.
    default_data: TestData,
    /// By the path of the input. Each entry goes into the cache key of its own test.
    test_data: Memo<HashMap<PathBuf, TestData>>,
    /// A build for each protocol, the likeliest first. Hashing the builds would compile them all.
    builds: Memo<Vec<ProtocolBuild>>,
    /// Samples only reveal the program's protocol, so a changed test does not void the results of the others.
    samples: Memo<Samples>,
    confirmation: Memo<OnceLock<Result<Confirmation, Failure>>>,
}

/// What the checking of a test depends on, besides its input and its answer.
#[derive(Hash)]
pub struct TestData {
    scale: Scale,
    args: Vec<String>,
    extra_files: Vec<PathBuf>,
}

#[derive(Clone)]
struct ProtocolBuild {
    protocol: Protocol,
    program: Arc<Program>,
}

impl CheckerProgram {
    pub fn load(
        spec: &ProgramSpec,
        declared: Option<Protocol>,
        problem: &Arc<Problem>,
        steps: &Steps,
        programs: &mut Programs,
    ) -> Result<Self> {
        let limits = problem.jury_limits();
        let plain = programs.load(spec, true, problem)?;
        let mut builds = Vec::new();
        for protocol in Protocol::ALL {
            let defines = Vec::from_iter(protocols::switch(protocol).filter(|name| plain.tests_macro(name)));
            // Some Themis checkers work only without optimisation.
            let program = programs.load_defining(spec, protocol != Protocol::Themis, problem, defines)?;
            builds.push(ProtocolBuild { protocol, program });
        }
        // A source that speaks both protocols says more as testlib, since Themis has no points above 1.
        let is_for_themis = plain.reads_arguments() == Some(false) && !plain.tests_macro("THEMIS");
        let likeliest = declared.or(is_for_themis.then_some(Protocol::Themis));
        builds.sort_by_key(|build| Some(build.protocol) != likeliest);

        let extras = ExtraFiles::find(problem, &plain);
        let mut test_data = HashMap::new();
        for test in &problem.tests {
            let folder = folder_of(&test.input);
            let extra_files = extras.of(Some(folder)).to_vec();
            let args = [&problem.checker_args[..], &test.membership.rules.checker_args].concat();
            let data = TestData { scale: Scale::of_checker(problem, test), args, extra_files };
            test_data.insert(folder.join(test.file_name()), data);
        }
        let scale = Scale::new(problem.point_scale, Points::ONE, None);
        Ok(Self {
            program: Arc::clone(&builds[0].program),
            declared,
            limits,
            declared_names: problem.io.declared_names(),
            follows_interactor: problem.interactor.is_some(),
            default_data: TestData { scale, args: problem.checker_args.clone(), extra_files: Vec::new() },
            test_data: Memo(test_data),
            builds: Memo(builds),
            samples: Memo(Samples::load(problem, steps, programs)),
            confirmation: Memo::default(),
        })
    }

    pub fn builds(&self) -> impl Iterator<Item = &Arc<Program>> {
        self.builds.iter().map(|build| &build.program)
    }

    pub fn test_data(&self, input: Input) -> &TestData {
        let found = input.folder.and_then(|folder| self.test_data.get(&folder.join(input.name)));
        found.unwrap_or(&self.default_data)
    }

    /// The confirmed protocol with its build. A checker that speaks several gives one of `wanted`.
    pub fn for_package(&self, wanted: &[Protocol]) -> Result<(&Program, Protocol), Failure> {
        let [confirmed] = &self.confirmed()?.fitting[..] else {
            return Err(unknown_order(say!(
                "cannot tell in which order the checker {file} takes its files",
                file = self.program.file()
            )));
        };
        let mut protocol = confirmed.protocol;
        if self.declared.is_none() && !wanted.contains(&protocol) {
            let mut builds = self.builds.to_vec();
            builds.sort_by_key(|build| !wanted.contains(&build.protocol));
            if let Ok([other]) = trial::find(self, &builds).as_deref() {
                protocol = other.protocol;
            }
        }
        Ok((&self.build_for(protocol).program, protocol))
    }

    /// What the checker gives a test's stored answer, if it gives points.
    pub fn points_of_answer(&self, protocol: Protocol, test: &Test, answer: &dyn Readable) -> Option<Points> {
        let call = self.call(self.build_for(protocol), test.into(), answer, answer);
        call.check(protocol).ok()?.score.points()
    }

    pub fn rejection(
        &self,
        input: Input,
        output: &dyn Readable,
        answer: &dyn Readable,
    ) -> Result<Option<Rejection>, Failure> {
        let Confirmation { fitting, passes_nothing } = self.confirmed()?;
        // Only Themis hands a checker several output files.
        if fitting[0].protocol != Protocol::Themis
            && let Some(reason) = other_output_difference(Comparer::DEFAULT, input)?
        {
            return Ok(Some(Rejection::without_points(reason)));
        }
        let grade =
            |build: &ProtocolBuild| self.grade(build.protocol, self.call(build, input, output, answer));
        let first = grade(&fitting[0]);
        // While the order of the files is unknown, a verdict counts only if it does not depend on the order.
        if let Some(mirror) = fitting.get(1)
            && !text::same_bytes(output.reader()?, answer.reader()?)?
            && grade(mirror).ok().map(|grade| grade.score) != first.as_ref().ok().map(|grade| grade.score)
        {
            return Err(unknown_order(say!(
                "cannot tell in which order the checker {file} takes its files\n\
                 Its verdict on this test depends on that order.",
                file = self.program.file()
            )));
        }
        if *passes_nothing
            && first.as_ref().is_ok_and(|grade| grade.score > Points::ZERO)
            && text::is_blank(output.reader()?)?
            && !text::is_blank(answer.reader()?)?
        {
            let finding = say!(
                "the checker {file} always gives full marks to an empty output",
                file = self.program.file()
            );
            let remedy = say!("Make the checker reject an output that is cut short.");
            return Err(Failure::new(Verdict::CheckerError, Doubt { finding, remedy }));
        }
        match first {
            Ok(grade) => Ok(grade.rejection(say!("the checker rejects the output"))),
            Err(failure) if failure.verdict == Verdict::Crashed => Err(jury_failure(self.name(), failure)),
            Err(failure) => Err(jury_failure(say!("the checker"), failure)),
        }
    }

    fn confirmed(&self) -> Result<&Confirmation, Failure> {
        self.confirmation
            .get_or_init(|| undisturbed(|| trial::confirm(self)))
            .as_ref()
            .map_err(Failure::clone)
    }

    fn build_for(&self, protocol: Protocol) -> &ProtocolBuild {
        self.builds.iter().find(|build| build.protocol == protocol).expect("every protocol has a build")
    }

    /// The name shows a declared protocol, since a wrong protocol is the likeliest cause of a crash.
    fn name(&self) -> Message {
        match self.declared {
            Some(protocol) => say!("the checker (`protocol` {protocol})", protocol = protocol.to_string()),
            None => say!("the checker"),
        }
    }

    fn call<'a>(
        &'a self,
        build: &'a ProtocolBuild,
        input: Input<'a>,
        output: &'a dyn Readable,
        answer: &'a dyn Readable,
    ) -> Call<'a> {
        Call {
            program: &build.program,
            name: self.name(),
            limits: self.limits,
            flags: &self.test_data(input).args,
            input,
            output,
            answer,
            declared_names: &self.declared_names,
            extra_files: &self.test_data(input).extra_files,
        }
    }

    fn grade(&self, protocol: Protocol, call: Call) -> Result<Grade, Failure> {
        let ruling = call.check(protocol)?;
        let of_answer = Call { output: call.answer, ..call.clone() };
        let points_of_answer = || of_answer.check(protocol).ok()?.score.points();
        ruling.grade(self.test_data(call.input).scale, &call.name, points_of_answer)
    }
}

fn unknown_order(finding: Message) -> Failure {
    let remedy = say!(
        "If it takes `input answer output`, set its `protocol` to \"cms\".\n\
         If it takes `input output answer`, set its `protocol` to \"cms-swapped\"."
    );
    jury_error(Message::lines([finding, remedy]))
}

/// The first difference in the output files after the first.
pub fn other_output_difference(comparer: Comparer, input: Input) -> io::Result<Option<Message>> {
    for other in input.other_outputs {
        if let Some(difference) = comparer.difference(other.output, other.answer)? {
            return Ok(Some(say!("in {file}: {difference}", file = other.name, difference)));
        }
    }
    Ok(None)
}
