//! Is this input legal?

use std::sync::Arc;

use anyhow::Result;

use super::runner::{Run, Runner};
use super::{Input, jury_failure};
use crate::base::resources::Limits;
use crate::base::{Message, say};
use crate::builtin::ProblemType;
use crate::model::{Failure, Problem, ValidatorRun, Verdict};
use crate::program::{Execution, Program, Programs};

/// Kattis validators exit with 42.
const LEGAL: [i32; 2] = [0, 42];
/// Many validators reject by an assertion or a failed parse, so a crash with these words is a rejection.
const EXCEPTIONS: [&str; 6] = [
    "Assertion",
    " panicked at ",
    "called after throwing",
    "uncaught exception",
    "Exception in thread",
    "Traceback",
];
/// The exceptions that no input is to blame for.
const MISTAKES: &str = "NameError UnboundLocalError ImportError ModuleNotFoundError AttributeError TypeError SyntaxError \
    IndentationError ZeroDivisionError RecursionError MemoryError FileNotFoundError PermissionError NotImplementedError \
    PatternError ReferenceError NullPointerException ClassCastException ArithmeticException NoClassDefFoundError \
    ClassNotFoundException NoSuchMethodError StackOverflowError OutOfMemoryError FileNotFoundException \
    NoSuchFileException PatternSyntaxException UnsupportedOperationException ConcurrentModificationException \
    EAccessViolation EDivByZero EZeroDivide EStackOverflow EOutOfMemory EInvalidPointer";
/// How runtimes and shells word the same. An index that is out of range is as often a word that the input lacks.
const WORDS_OF_MISTAKES: &str = "re.error: |Cannot find module|Undefined subroutine|Can't locate |(NameError)|\
    (NoMethodError)|(LoadError)|: command not found|: syntax error|: Syntax error|'std::bad_|\
    attempt to divide by zero|with a divisor of zero|kind: NotFound|not yet implemented|EInOutError: File not";
/// Free Pascal exits with the number of its error: a missing file, a division by zero, a full stack or heap, a bad access.
const PASCAL_MISTAKES: [i32; 9] = [2, 102, 103, 200, 202, 203, 204, 208, 216];
/// A shell's codes for a command that cannot start, and for one that ends by `SIGFPE` or `SIGSEGV`.
const SHELL_MISTAKES: [i32; 4] = [126, 127, 136, 139];

#[derive(Hash)]
pub enum Validator {
    /// Holds an input to the contest's limits.
    Builtin(ProblemType),
    /// The problem's validator comes first.
    Programs(Vec<Runner>, Limits),
}

impl Validator {
    pub fn load(problem: &Arc<Problem>, programs: &mut Programs) -> Result<Option<Self>> {
        let Some(spec) = &problem.validator else { return Ok(problem.builtin.map(Self::Builtin)) };
        let limits = problem.jury_limits();
        let others = problem.rules.further_validators.iter().map(|validator| &validator.program);
        let mut runners = Vec::new();
        for spec in [spec].into_iter().chain(others) {
            runners.push(Runner::new(programs.load(spec, true, problem)?, problem).ending_last_line());
        }
        Ok(Some(Self::Programs(runners, limits)))
    }

    pub fn programs(&self) -> Vec<&Arc<Program>> {
        let Self::Programs(runners, _) = self else { return Vec::new() };
        runners.iter().map(|runner| &runner.program).collect()
    }

    /// testlib's log of the bounds that an input reaches. `None` for any other validator.
    pub fn overview(&self, input: Input, mut arguments: Vec<String>) -> Option<String> {
        const LOG: &str = "overview.log";
        let Self::Programs(runners, limits) = self else { return None };
        let runner = &runners[0];
        if !runner.program.has_word("registerValidation") {
            return None;
        }
        arguments.extend(["--testOverviewLogFileName".into(), LOG.into()]);
        let arguments: Vec<_> = arguments.iter().map(AsRef::as_ref).collect();
        let run = runner.run(Some(input), &arguments, *limits).ok()?;
        std::fs::read_to_string(run.observation.written_as(LOG)?).ok()
    }

    pub fn require_legal(
        &self,
        input: Input,
        subtask: Option<&str>,
        run: &ValidatorRun,
    ) -> Result<(), Failure> {
        let (runner, limits) = match self {
            Self::Builtin(kind) => return Ok(kind.validate(input.text.reader()?)?),
            Self::Programs(runners, limits) => (&runners[run.validator], *limits),
        };
        let blamed = |failure| jury_failure(say!("the validator"), failure);
        let arguments: Vec<_> = run.args.iter().map(AsRef::as_ref).collect();
        let Run { scratch, execution, .. } = runner.run(Some(input), &arguments, limits).map_err(blamed)?;
        if execution.code().is_ok_and(|code| LEGAL.contains(&code)) {
            return Ok(());
        }
        if is_own_mistake(&runner.program, &execution, &scratch.last_printed()?) {
            execution.require_success().map_err(blamed)?;
        }
        let mut said = execution.last_errors();
        if said.is_empty() {
            said = scratch.last_printed()?;
        }
        let mut parts = vec![match subtask {
            Some(subtask) => say!("the validator rejects the input for the subtask {subtask}", subtask),
            None if run.validator > 0 => {
                say!("the validator {file} rejects the input", file = runner.program.file())
            }
            None => say!("the validator rejects the input"),
        }];
        let said = said.trim_end_matches([' ', ':']);
        if !said.is_empty() {
            parts.push(Message::verbatim(said));
        }
        Err(Failure::new(Verdict::InvalidInput, Message::joined(": ", parts)))
    }
}

/// Tells whether a validator that has failed did so whatever the input. Pascal reports on standard output.
fn is_own_mistake(program: &Program, execution: &Execution, printed: &str) -> bool {
    let said = [&execution.stderr.head(), &execution.stderr.tail(), printed].join("\n");
    let is_told = match execution.exit {
        Err(_) => !EXCEPTIONS.iter().any(|sign| said.contains(sign)),
        Ok(code) if PASCAL_MISTAKES.contains(&code) => said.contains(&format!("Runtime error {code} at")),
        Ok(code) => SHELL_MISTAKES.contains(&code) && program.is_executable(),
    };
    let is_reported = program.is_executable()
        || said.contains("unhandled exception")
        || EXCEPTIONS.iter().any(|sign| said.contains(sign));
    is_told
        || execution.hindrance.is_some()
        || is_reported && names_mistake(&execution.stderr.tail(), printed)
}

fn names_mistake(errors: &str, printed: &str) -> bool {
    // Of a chain of exceptions in Python, only the last has ended the program.
    let errors = errors.rsplit("Traceback (most recent call last)").next().unwrap_or_default();
    let lines: Vec<_> = errors.lines().chain(printed.lines()).collect();
    let last_statement =
        lines.iter().rfind(|line| line.starts_with("    ") && line.contains(char::is_alphabetic));
    if last_statement.is_some_and(|line| line.contains("raise "))
        && !errors.contains("/re/")
        && !errors.contains("ImportError")
    {
        return false;
    }
    if errors.contains("IndexError") && last_statement.is_some_and(|line| line.contains("argv[")) {
        return true;
    }
    lines.iter().any(|line| {
        // Java puts the thread before the exception, or says that it is the cause of another.
        let line = line.strip_prefix("Caused by: ").unwrap_or(line);
        let line = line
            .strip_prefix("Exception in thread")
            .and_then(|rest| rest.split_once("\" "))
            .map_or(line, |parts| parts.1);
        let name = line.split(':').next().and_then(|path| path.rsplit('.').next()).unwrap_or_default();
        let is_message = line.starts_with("    ") || line.contains("Assertion");
        !is_message
            && (MISTAKES.split(' ').any(|mistake| mistake == name)
                || WORDS_OF_MISTAKES.split('|').any(|words| line.contains(words)))
    })
}
