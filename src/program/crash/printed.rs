//! An exception that a program caught and printed. What the program was making is then likely cut short.

use std::io;

use crate::base::traces::Traces;
use crate::base::{Message, say};
use crate::model::{Failure, Verdict};
use crate::program::{Execution, Program};
use crate::text::Readable;

impl Program {
    /// `output` has searched what the program wrote. Words from its own strings or from its input are no exception.
    pub fn require_no_exception(
        &self,
        execution: &Execution,
        output: Traces,
        input: Option<&dyn Readable>,
    ) -> Result<(), Failure> {
        if self.spec.is_judged {
            return Ok(());
        }
        let mut found = output.found;
        found.extend(execution.stderr.traces.found.iter().cloned());
        if let Some(sources) = &self.sources {
            found.retain(|trace| {
                let sign = trace.sign.to_lowercase();
                !sources.tokens().any(|token| token.is_string() && token.text.to_lowercase().contains(&sign))
            });
        }
        if found.is_empty() {
            return Ok(());
        }
        let mut given = Traces::default();
        if let Some(input) = input {
            io::copy(&mut given.watch(input.reader()?), &mut io::sink())?;
        }
        if self.is_executable() {
            given.search_file(self.file())?;
        }
        let mut lines = Vec::new();
        for trace in found {
            if given.found.iter().all(|own| own.sign != trace.sign) && !lines.contains(&trace.line) {
                lines.push(trace.line);
            }
        }
        if lines.is_empty() {
            return Ok(());
        }
        // A frame of Java's own library says nothing of the program.
        lines.retain(|line| !line.starts_with("at java"));
        let lines: Vec<_> = lines.iter().take(super::LINES).map(String::as_str).collect();
        let message = say!(
            "the program printed an exception, so its output may be cut short\n\
             If the exception is expected, do not print it.\n\
             {lines}",
            lines = Message::verbatim(super::shown(&lines))
        );
        let failure = Failure::new(Verdict::Crashed, message).having_used(execution.usage);
        Err(failure.with_stderr(execution.shown_errors()))
    }
}
