//! The timing log: a CSV row per test.

use std::io;
use std::sync::Arc;

use super::Reporter;
use super::scores::milliseconds;
use crate::base::names::with_slashes;
use crate::base::{cannot_write, paths, say};
use crate::model::{Event, EventSink, Problem, TestResult, by_problem};
use crate::os;
use crate::store::timings::{self, Row, Rows};
use crate::store::{Writer, privacy};

pub struct TimingLog {
    pub file_name: String,
    pub writer: Arc<Writer>,
}

impl Reporter for TimingLog {
    fn render(&self, event: &Event, events: &dyn EventSink) -> io::Result<()> {
        let Event::Ended(results) = event else { return Ok(()) };
        // A log that cannot be written does not hold up the others.
        let written: Vec<_> =
            by_problem(results).map(|(problem, results)| self.write(problem, results, events)).collect();
        written.into_iter().collect()
    }
}

impl TimingLog {
    /// Writes the rows of `results`, and keeps the old rows of the problem's other tests.
    fn write(&self, problem: &Problem, results: &[TestResult], events: &dyn EventSink) -> io::Result<()> {
        let path = problem.out.join(&self.file_name);
        let _turn = privacy::create_folder_for(&problem.dir, &problem.out)
            .and_then(|()| os::lock_folder(&problem.out))
            .map_err(cannot_write(&path))?;
        let is_partial = results.len() < problem.tests.len() || !problem.folder.has_every_input;
        let mut old = Rows::new();
        if is_partial || results.iter().any(|result| result.outcome.cached) {
            match timings::read(&path) {
                Ok(rows) => old = rows,
                Err(error) if is_partial => events.advise(say!(
                    "{path} is not a timing log, so a new log replaces it: {error}",
                    path,
                    error
                )),
                Err(_) => {}
            }
        }
        let mut rows = Vec::new();
        for result in results {
            let mut row = row(result);
            // The same CPU time shows that the old row tells of the very run that was cached.
            if let Some(measured) = old.remove(&row.input)
                && result.outcome.cached
                && measured.cpu_ms == row.cpu_ms
            {
                row.wall_ms = measured.wall_ms;
            }
            rows.push(row);
        }
        if is_partial {
            let exists = |input: &str| paths::join(&problem.dir, input).symlink_metadata().is_ok();
            // A name that is not UTF-8 cannot be looked for, so its row stays.
            rows.extend(old.into_values().filter(|row| row.input.contains("\\x") || exists(&row.input)));
        }
        self.writer.write_log(&path, &timings::to_bytes(rows)?, privacy::of_folder(&problem.dir, &path))
    }
}

fn row(result: &TestResult) -> Row {
    let test = result.test();
    let outcome = &result.outcome;
    let time = |time| format!("{:.3}", milliseconds(time));
    Row {
        input: with_slashes(&test.relative),
        status: outcome.verdict.name().to_owned(),
        input_bytes: test.size.map(|size| size.to_string()).unwrap_or_default(),
        wall_ms: time(if outcome.cached { outcome.wall_of_steps } else { outcome.wall }),
        cpu_ms: outcome.cpu().map(time).unwrap_or_default(),
        memory_kib: outcome.usage.map(|usage| (usage.memory >> 10).to_string()).unwrap_or_default(),
        cached: outcome.cached.to_string(),
    }
}
