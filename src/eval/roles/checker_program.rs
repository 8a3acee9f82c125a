//! The user's program as a checker, in testlib's way or in that of Themis.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, Write};
use std::path::{MAIN_SEPARATOR, Path};
use std::sync::Arc;

use anyhow::Result;

use super::checker::Rejection;
use super::{Input, jury_failure};
use crate::base::names::unicode;
use crate::base::resources::Limits;
use crate::base::wording::shortened;
use crate::model::{Failure, Problem, ProgramSpec, Protocol, Verdict};
use crate::os::Excerpt;
use crate::program::{Execution, Program, Programs, Scratch, is_answer_like, is_input_like};
use crate::text::{self, Readable};

pub struct CheckerProgram {
    pub program: Arc<Program>,
    /// `None` for an executable, which is offered both and shows its own by what it reads.
    pub protocol: Option<Protocol>,
    limits: Limits,
    /// What the problem calls its input, and its answer.
    file_names: [Vec<String>; 2],
}

const ARGUMENTS: [&str; 3] = ["input", "output", "answer"];
/// Some languages exit with 1 or 2 when they crash, as a checker does for a wrong answer.
const CRASH_REPORTS: [&str; 3] =
    ["Traceback (most recent call last)", "Exception in thread", "Runtime error "];

impl CheckerProgram {
    pub fn load(
        spec: &ProgramSpec,
        declared: Option<Protocol>,
        problem: &Problem,
        programs: &mut Programs,
    ) -> Result<Self> {
        let limits = problem.jury_limits();
        let mut program = programs.load(spec, true, limits)?;
        let detected =
            program.reads_arguments().map(|reads| if reads { Protocol::Testlib } else { Protocol::Themis });
        let protocol = declared.or(detected);
        if protocol == Some(Protocol::Themis) {
            program = programs.load(spec, false, limits)?;
        }
        Ok(Self { program, protocol, limits, file_names: problem.io.declared_names() })
    }

    pub fn rejection(
        &self,
        input: Input,
        output: &dyn Readable,
        answer: &dyn Readable,
    ) -> Result<Option<Rejection>, Failure> {
        let room = self.limits.output + 2 * input.size;
        let mut work = Scratch::new(room)?;
        let mut arguments = Vec::new();
        if self.protocol != Some(Protocol::Themis) {
            for (name, text) in ARGUMENTS.into_iter().zip([input.text, output, answer]) {
                provide(&mut work, &[name], text)?;
                arguments.push(name.as_ref());
            }
        }
        let mut test = (self.protocol != Some(Protocol::Testlib)).then(|| Scratch::new(room)).transpose()?;
        if let Some(test) = &mut test {
            let [inputs, answers] = self.names(input);
            provide(test, &inputs, input.text)?;
            provide(test, &answers, answer)?;
            provide(&mut work, &inputs, input.text)?;
            provide(&mut work, &answers, output)?;
            let folders = [test.folder(), work.folder()]
                .map(|folder| format!("{}{MAIN_SEPARATOR}\n", folder.display()));
            work.set_stdin(|file| file.write_all(folders.concat().as_bytes()))?;
        }

        let execution = self
            .program
            .run(&mut work, &arguments, self.limits)
            .map_err(|failure| jury_failure("checker", failure))?;
        let mut printed = Excerpt::default();
        text::copy_as_plain_text(File::open(work.stdout())?, &mut printed)?;
        let verdict = match self.protocol.unwrap_or(if execution.read_stdin {
            Protocol::Themis
        } else {
            Protocol::Testlib
        }) {
            Protocol::Testlib => testlib_verdict(execution, &printed.tail()),
            Protocol::Themis => themis_verdict(execution, &printed.tail()),
        };
        let (score, comment) = verdict.map_err(|failure| jury_failure("checker", failure))?;
        let reason =
            if comment.is_empty() { "the checker rejects it".into() } else { shortened(&comment, 600) };
        Ok((score < 1.0).then_some(Rejection { reason, score }))
    }

    /// Every name under which the checker may open the input, and an answer.
    fn names(&self, input: Input) -> [Vec<String>; 2] {
        let own = [unicode(input.name), unicode(Path::new(input.name).with_extension("out"))];
        let kinds = [is_input_like, is_answer_like];
        std::array::from_fn(|side| {
            let known = self.file_names[side].iter().chain([&own[side]]);
            let mut names: BTreeSet<_> =
                known.flat_map(|name| [name.clone(), name.to_lowercase(), name.to_uppercase()]).collect();
            names.extend(self.program.file_names.mentioned.iter().filter(|name| kinds[side](name)).cloned());
            names.into_iter().collect()
        })
    }
}

fn provide(scratch: &mut Scratch, names: &[impl AsRef<Path>], text: &dyn Readable) -> io::Result<()> {
    scratch.provide(names, |file: &mut dyn Write| text::copy_as_plain_text(text.reader()?, file).map(drop))
}

/// The score, and a comment.
type Reading = Result<(f64, String), Failure>;

fn testlib_verdict(execution: Execution, printed: &str) -> Reading {
    let comment = format!("{}\n{}", execution.last_errors(), printed.trim()).trim().to_owned();
    let has_crashed = CRASH_REPORTS.iter().any(|report| (execution.stderr.head() + printed).contains(report));
    match execution.code()? {
        0 => Ok((1.0, comment)),
        1 | 2 if !has_crashed => Ok((0.0, comment)),
        7 => Ok((
            score(comment.trim_start_matches("points").split_whitespace().next().unwrap_or_default())?,
            comment,
        )),
        code => {
            Err(Failure::new(Verdict::Crashed, format!("ended with exit code {code}\n{comment}").trim_end()))
        }
    }
}

fn themis_verdict(execution: Execution, printed: &str) -> Reading {
    execution.successful()?;
    let (comment, last) = printed.trim().rsplit_once('\n').unwrap_or(("", printed.trim()));
    Ok((score(last.trim())?, comment.trim().to_owned()))
}

fn score(text: &str) -> Result<f64, Failure> {
    text.replace(',', ".").parse().ok().filter(|score| (0.0..=1.0).contains(score)).ok_or_else(|| {
        let found = shortened(text, 60);
        Failure::new(
            Verdict::Crashed,
            format!("gave `{found}` in place of a score from 0 to 1; is its `protocol` right?"),
        )
    })
}
