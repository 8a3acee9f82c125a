//! JSON Lines on standard output.

use std::io;
use std::path::Path;
use std::sync::Arc;

use serde::Serialize;

use super::console::Console;
use super::{Reporter, milliseconds};
use crate::base::names::with_slashes;
use crate::model::{Event, EventSink, Outcome};

pub struct Json {
    pub console: Arc<Console>,
    /// As `check` does. Other commands name it only if it was a candidate.
    pub names_solution: bool,
}

#[derive(Serialize)]
#[serde(tag = "event", rename_all = "lowercase")]
enum JsonLine<'a> {
    Test {
        problem: &'a str,
        input: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        program: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        solution: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        output: Option<String>,
        status: &'static str,
        #[serde(skip_serializing_if = "Option::is_none")]
        message: Option<&'a str>,
        wall_ms: f64,
        #[serde(skip_serializing_if = "Option::is_none")]
        cpu_ms: Option<f64>,
        #[serde(skip_serializing_if = "Option::is_none")]
        memory_kib: Option<u64>,
        cached: bool,
        #[serde(skip_serializing_if = "Option::is_none")]
        score: Option<f64>,
    },
    Warning {
        message: &'a str,
    },
    Summary {
        total: usize,
        failed: usize,
        wall_ms: f64,
        #[serde(skip_serializing_if = "Option::is_none")]
        replaced: Option<String>,
    },
}

impl Reporter for Json {
    fn render(&self, event: &Event, _: &dyn EventSink) -> io::Result<()> {
        let failure;
        let line = match event {
            Event::Test(result) => {
                let program = result.submission().map(|submission| submission.name());
                let solution = result
                    .problem
                    .solution
                    .as_ref()
                    .filter(|_| self.names_solution || result.problem.evidence.is_some());
                test(
                    &result.problem.name,
                    &result.test().input,
                    [program, solution.map(|own| with_slashes(&own.file))],
                    &result.outcome,
                )
            }
            Event::Counterexample { problem, found, saved_as, .. } => {
                failure = found.failure.clone().into();
                test(
                    &problem.name,
                    saved_as.as_ref().unwrap_or(&problem.submissions[0].program.file),
                    [None, None],
                    &failure,
                )
            }
            Event::Warning(message) => JsonLine::Warning { message },
            Event::Finished(summary) => JsonLine::Summary {
                total: summary.total,
                failed: summary.failed,
                wall_ms: milliseconds(summary.wall),
                replaced: summary.backups.as_deref().map(with_slashes),
            },
            _ => return Ok(()),
        };
        self.console.print_exactly(&(serde_json::to_string(&line)? + "\n"))
    }
}

fn test<'a>(
    problem: &'a str,
    input: &Path,
    [program, solution]: [Option<String>; 2],
    outcome: &'a Outcome,
) -> JsonLine<'a> {
    JsonLine::Test {
        problem,
        input: with_slashes(input),
        output: outcome.answer.as_deref().map(with_slashes),
        program,
        solution,
        score: outcome.points,
        status: outcome.verdict.name(),
        message: outcome.message.as_deref(),
        wall_ms: milliseconds(outcome.wall),
        cpu_ms: outcome.usage.map(|usage| milliseconds(usage.cpu)),
        memory_kib: outcome.usage.map(|usage| usage.memory >> 10),
        cached: outcome.cached,
    }
}
