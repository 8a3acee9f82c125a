//! A problem with every setting resolved. Nothing that uses it knows where a setting was written.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::{
    Answer, CheckerSpec, Failure, Grader, InteractorSpec, Layout, Place, Platform, PointScale, ProgramSpec,
    Setting, Submission, Timing,
};
use super::{Entrant, InOut, JudgeRules, Points, Scoring, Subtask, Test, TestGroup, ValidatorRun, Verdict};
use crate::base::resources::Limits;
use crate::base::{Message, say};
use crate::builtin::ProblemType;
use crate::description::Description;
use crate::text::Comparer;

#[derive(Clone)]
pub struct Problem {
    pub name: String,
    /// The folder of its tests, from the working folder.
    pub dir: PathBuf,
    /// Its own folder under `out`.
    pub out: PathBuf,
    /// In natural order. A `Selection` says which of them a command was asked for.
    pub tests: Vec<Test>,
    /// Where the stored answers are: beside the inputs, unless there are only some in `out`.
    pub answers: Place,
    pub folder: FolderContents,

    /// The built-in type plays each role that has no program.
    pub builtin: Option<ProblemType>,
    pub solution: Option<ProgramSpec>,
    /// Programs that may be the solution, the likeliest first. Empty if there is a solver.
    pub candidates: Vec<ProgramSpec>,
    /// What came of trying the candidates.
    pub evidence: Option<Evidence>,
    pub checker: Setting<CheckerSpec>,
    /// A checker or an interactor gets these arguments after the arguments of its protocol.
    pub checker_args: Vec<String>,
    pub point_scale: PointScale,
    pub interactor: Option<InteractorSpec>,
    pub grader: Grader,
    pub validator: Option<ProgramSpec>,
    pub validator_args: Vec<String>,
    /// It is asked wherever a validator is, and beside it.
    pub description: Option<Arc<Description>>,
    pub generator: Option<ProgramSpec>,
    pub plan: Vec<TestGroup>,
    pub submissions: Vec<Submission>,
    /// `judge` runs solutions that the package chose: as its submissions, or to work out the time limit.
    pub judges_package_programs: bool,
    pub rules: JudgeRules,
    /// For all its programs. `None` leaves it to each source, and for a contestant to the judge.
    pub platform: Option<Platform>,

    pub io: Io,
    /// Files that every run of a solution finds in its folder.
    pub data: Vec<PathBuf>,
    /// If there is any subtask, every test but the samples is in a subtask.
    pub subtasks: Vec<Subtask>,
    /// What a test is worth. A test may have its own points, time limit and memory limit.
    pub points: Setting<Points>,
    /// CPU time.
    pub time_limit: Setting<Duration>,
    pub timing: Option<Timing>,
    /// In bytes, as is `output_limit`.
    pub memory_limit: Setting<u64>,
    pub output_limit: Setting<u64>,
    /// Wall time, for any program.
    pub timeout: Setting<Duration>,
}

/// What the stored answers say of a problem's candidates.
#[derive(Clone)]
pub enum Evidence {
    /// A candidate is now the solution.
    For {
        reproduced: usize,
        stored: usize,
        /// A likelier candidate that agrees in part, and where it does not. The answers may be the ones that are wrong.
        dissent: Option<Message>,
    },
    /// The message says how the best candidate fell short.
    Against(Message),
    /// A candidate agrees with most answers and differs on others, so either it or they may be wrong.
    Disputed(Message),
    NoAnswers,
}

impl Evidence {
    /// Why no candidate was taken.
    pub fn objection(&self) -> Option<Message> {
        match self {
            Self::For { .. } => None,
            Self::Against(best) | Self::Disputed(best) => {
                Some(say!("no candidate is confirmed as the solution\n{best}", best))
            }
            Self::NoAnswers => Some(say!("no candidate can be confirmed, because there is no stored answer")),
        }
    }
}

/// How programs get their input and give their output.
#[derive(Clone)]
pub struct Io {
    /// What contestants call the files that they read, the test's input first. Never empty.
    pub input_files: Setting<Vec<String>>,
    /// What contestants call the files that they write. Never empty.
    pub output_files: Setting<Vec<String>>,
    /// `None` if the contest does not say.
    pub streams: Option<Streams>,
    /// The user's word on what the solution opens, which overrules its source.
    pub solution_input: Option<String>,
    pub solution_output: Option<String>,
}

impl Io {
    /// The names of the input files and of the output files, as far as they are declared.
    pub fn declared_names(&self) -> InOut<Vec<String>> {
        InOut {
            input: self.input_files.declared().cloned().unwrap_or_default(),
            output: self.output_files.declared().cloned().unwrap_or_default(),
        }
    }

    /// The output files after the first, each of which has an answer of its own.
    pub fn other_outputs(&self) -> &[String] {
        &self.output_files[1..]
    }
}

/// The files in which a program was seen to take its input and to give its output. `None` is the standard stream.
#[derive(Clone, Debug, Default)]
pub struct FilesUsed {
    pub input: Option<String>,
    pub output: Option<String>,
    /// What it read from the test's folder or from `data`, besides the input.
    pub further: Vec<String>,
}

/// Which standard streams are used in place of files.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Streams {
    pub stdin: bool,
    pub stdout: bool,
}

impl Streams {
    pub const BOTH: Self = Self { stdin: true, stdout: true };
}

/// What else is known of a problem's folders.
#[derive(Clone, Default)]
pub struct FolderContents {
    pub real_dir: PathBuf,
    /// Files with such names may be inputs, and are never written to.
    pub layouts: Vec<Layout>,
    /// No path and no pattern leaves an input of the folder out.
    pub has_every_input: bool,
    /// Only the files that were asked for have been read, so the problem may have more tests.
    pub is_read_in_part: bool,
    /// Every input here is this problem's, by the user's word or since its name tells of no problem.
    pub owns_every_input: bool,
    /// The settings file of the judge's package that the folder is.
    pub package_file: Option<PathBuf>,
    /// What is suspect but fails no test, such as an answer with no input.
    pub lints: Vec<Message>,
    /// Why these may not be the problem's tests, each with its remedy. Only `judge`, `grade` and `pack` look for that.
    pub doubts: Vec<Message>,
    /// By the path of an answer, the other files in its place that could be that answer.
    pub rival_answers: HashMap<PathBuf, Vec<PathBuf>>,
    /// Files in `out` that look like inputs.
    pub inputs_in_out: Vec<PathBuf>,
    /// Temporary files of other runs, which may have been killed.
    pub leftovers: Vec<PathBuf>,
    /// For `gen` on the whole folder: the tests whose inputs it wrote, and that are not in the plan.
    pub unplanned: Vec<Test>,
}

impl Problem {
    /// Tells whether the inputs of a group come from the description. Its own constraints overrule the problem's generator.
    pub fn is_described(&self, group: &TestGroup) -> bool {
        let has_generator = self.generator.is_some() || self.builtin.is_some();
        self.description.is_some()
            && group.is_generated()
            && group.own_generator().is_none()
            && (!has_generator || group.description.is_some() && group.args.is_empty())
    }

    /// The description with all the constraints that the inputs of a group are held to.
    pub fn description_of<'a>(&'a self, group: &'a TestGroup) -> Option<&'a Arc<Description>> {
        let subtask = self.subtasks.iter().find(|subtask| Some(&subtask.name) == group.subtask.as_ref());
        let wider = subtask.and_then(|subtask| subtask.description.as_ref()).or(self.description.as_ref());
        group.description.as_ref().or(wider)
    }

    pub const DEFAULT_MEMORY_LIMIT: u64 = 1 << 30;
    pub const DEFAULT_OUTPUT_LIMIT: u64 = 1 << 30;

    pub fn has_solver(&self) -> bool {
        self.builtin.is_some() || self.solution.is_some()
    }

    /// A candidate is run only if there is an answer to try it on.
    pub fn can_try_candidates(&self) -> bool {
        !self.candidates.is_empty() && self.tests.iter().any(|test| test.answer(self.answers).exists)
    }

    /// A problem that is stopped has no jobs, and gives no marks.
    pub fn is_stopped(&self) -> bool {
        !self.folder.doubts.is_empty()
    }

    /// Tells whether line ends and trailing blanks are part of an answer.
    pub fn is_bytewise(&self) -> bool {
        *self.checker == CheckerSpec::Comparer(Comparer::Bytes)
    }

    /// `None` leaves it to each source.
    pub fn contestants_platform(&self) -> Option<Platform> {
        self.platform.or(self.rules.is_of_windows.then_some(Platform::Windows))
    }

    pub fn entrant(&self, submission: usize) -> Entrant {
        match self.submissions[submission].author {
            Some(_) => Entrant::Contestant(submission),
            None => Entrant::Program(submission),
        }
    }

    pub fn programs(&self) -> impl Iterator<Item = &ProgramSpec> {
        let checker = match &*self.checker {
            CheckerSpec::Program(program, _) => Some(program),
            _ => None,
        };
        let submissions = self.submissions.iter().map(|submission| &submission.program);
        [&self.solution, &self.validator, &self.generator]
            .into_iter()
            .flatten()
            .chain(self.rules.further_validators.iter().map(|validator| &validator.program))
            .chain(checker)
            .chain(self.interactor.iter().map(|interactor| &interactor.program))
            .chain(submissions)
            .chain(&self.candidates)
            .chain(self.plan.iter().filter_map(TestGroup::own_generator))
    }

    /// The runs of the validators on an input of these subtasks, each with the name of the subtask that asks for it.
    pub fn validations(
        &self,
        test: Option<&Test>,
        subtasks: impl Iterator<Item = usize>,
    ) -> Vec<(Option<&str>, ValidatorRun)> {
        let mut runs = Vec::new();
        for subtask in subtasks.map(|index| &self.subtasks[index]) {
            if !subtask.validator_args.is_empty() {
                let args = [&self.validator_args[..], &subtask.validator_args].concat();
                runs.push((Some(&subtask.name[..]), ValidatorRun { validator: 0, args }));
            }
        }
        if runs.is_empty() {
            runs.push((None, ValidatorRun { validator: 0, args: self.validator_args.clone() }));
        }
        for (further, validator) in self.rules.further_validators.iter().zip(1..) {
            runs.push((None, ValidatorRun { validator, args: further.args.clone() }));
        }
        let own = test.map_or(&[][..], |test| &test.membership.rules.validator_runs);
        runs.retain(|(_, usual)| {
            own.contains(usual) || own.iter().all(|run| run.validator != usual.validator)
        });
        for run in own {
            if runs.iter().all(|(_, other)| other != run) {
                runs.push((None, run.clone()));
            }
        }
        runs
    }

    pub fn stored_answer<'a>(&self, test: &'a Test) -> Result<&'a Answer, Failure> {
        let answer = test.answer(self.answers);
        if answer.exists {
            return Ok(answer);
        }
        let path = &answer.path;
        let lack = if answer.is_input {
            say!(
                "{path} is an input, or a link to one, so it cannot be an answer\n\
                 Change `output_ext`, or remove the link.",
                path
            )
        } else {
            Message::lines([say!("there is no {path}", path), self.answers.how_to_write()])
        };
        Err(Failure::new(Verdict::MissingAnswer, lack))
    }

    pub fn max_points(&self) -> Points {
        self.tests.iter().map(|test| test.points).sum()
    }

    /// The points by which a judge's program says that a test is wholly right. A `min` subtask counts as a whole.
    pub fn full_marks(&self, test: &Test) -> Points {
        if let Some(points) = test.membership.rules.full_marks {
            return points;
        }
        let mut subtasks = test.membership.subtasks().map(|index| &self.subtasks[index]);
        subtasks.find(|subtask| subtask.scoring == Scoring::Min).map_or(test.points, |subtask| subtask.points)
    }

    /// The solution may be slow, and its answer is wanted all the same.
    pub fn solution_limits(&self, test: Option<&Test>) -> Limits {
        let memory = test.map_or(*self.memory_limit, |test| test.memory_limit);
        Limits { wall: *self.timeout, cpu: None, memory, output: *self.output_limit }
    }

    /// In a stress test the solution may be a brute force that large inputs would hold up.
    pub fn stress_limits(&self) -> Limits {
        let patience = (2 * *self.time_limit).max(Duration::from_secs(2));
        let cpu = if self.timeout.declared().is_none() { Some(patience) } else { None };
        Limits { cpu, ..self.solution_limits(None) }
    }

    /// The wall clock is only there to stop a submission that waits, so it is generous.
    pub fn contest_limits(&self, test: Option<&Test>) -> Limits {
        let cpu = test.map_or(*self.time_limit, |test| test.time_limit);
        let wall = self.timeout.declared().copied().unwrap_or(self.timeout.max(10 * cpu));
        Limits { cpu: Some(cpu), wall, ..self.solution_limits(test) }
    }

    /// A tight contest limit must not stop a checker, a validator or a generator.
    pub fn jury_limits(&self) -> Limits {
        Limits {
            memory: self.memory_limit.max(Self::DEFAULT_MEMORY_LIMIT),
            output: self.output_limit.max(Self::DEFAULT_OUTPUT_LIMIT),
            ..self.solution_limits(None)
        }
    }
}
