//! JSON Lines on standard output.

use std::path::Path;
use std::time::Duration;

use serde::Serialize;

use super::{console, milliseconds};
use crate::outcome::Outcome;
use crate::text::names::with_slashes;

#[derive(Serialize)]
#[serde(tag = "event", rename_all = "lowercase")]
enum Event<'a> {
    Test {
        problem: &'a str,
        input: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        program: Option<&'a str>,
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

pub fn outcome(problem: &str, input: &Path, program: Option<&str>, outcome: &Outcome) {
    emit(&Event::Test {
        problem,
        input: with_slashes(input),
        program,
        score: outcome.score,
        output: outcome.output.as_deref().map(with_slashes),
        status: outcome.status.name(),
        message: outcome.message.as_deref(),
        wall_ms: milliseconds(outcome.wall),
        cpu_ms: outcome.usage.map(|usage| milliseconds(usage.cpu)),
        memory_kib: outcome.usage.map(|usage| usage.memory >> 10),
        cached: outcome.cached,
    });
}

pub fn warning(message: &str) {
    emit(&Event::Warning { message });
}

pub fn totals(total: usize, failed: usize, wall: Duration, backups: Option<&Path>) {
    emit(&Event::Summary { total, failed, wall_ms: milliseconds(wall), replaced: backups.map(with_slashes) });
}

fn emit(event: &Event) {
    let line = serde_json::to_string(event).expect("strings and numbers always serialize");
    console().print(&(line + "\n"));
}
