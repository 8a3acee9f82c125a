//! The timing log: a CSV row per test.

use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;

use csv::StringRecord;

use super::Reporter;
use super::scores::milliseconds;
use crate::base::names::{natural_order, with_slashes};
use crate::base::{cannot_write, fail, paths, say};
use crate::model::{Event, EventSink, Problem, TestResult, by_problem};
use crate::store::{Writer, privacy};
use crate::{os, text};

const COLUMNS: [&str; 7] = ["input", "status", "input_bytes", "wall_ms", "cpu_ms", "memory_kib", "cached"];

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
        let mut rows: Vec<_> = results.iter().map(row).collect();
        if results.len() < problem.tests.len() || !problem.folder.has_every_input {
            let old = read(&path).unwrap_or_else(|error| {
                events.advise(say!(
                    "starting {path} afresh, since it cannot be read as a timing log: {error}",
                    path,
                    error
                ));
                Vec::new()
            });
            let exists = |input| paths::join(&problem.dir, input).symlink_metadata().is_ok();
            // A name that is not UTF-8 cannot be looked for, so its row stays.
            rows.extend(old.iter().filter(|row| row[0].contains("\\x") || exists(input_of(row))).cloned());
            rows.sort_by(|a, b| natural_order(input_of(a), input_of(b)));
            rows.dedup_by(|older, newer| input_of(older) == input_of(newer));
        }
        let mut log = csv::Writer::from_writer(Vec::new());
        log.write_record(COLUMNS)?;
        for row in &rows {
            log.write_record(row)?;
        }
        let bytes = log.into_inner().map_err(|failed| failed.into_error())?;
        self.writer.write_log(&path, &bytes, privacy::of_folder(&problem.dir, &path))
    }
}

fn row(result: &TestResult) -> StringRecord {
    let test = result.test();
    let outcome = &result.outcome;
    let mut input = with_slashes(&test.relative);
    // A spreadsheet would run such a cell as a formula. With `./` it is still the right path.
    if input.starts_with(|first: char| "=+-@".contains(first) || first.is_whitespace()) {
        input.insert_str(0, "./");
    }
    let time = |time| format!("{:.3}", milliseconds(time));
    let usage = if outcome.cached { None } else { outcome.usage };
    StringRecord::from(vec![
        input,
        outcome.verdict.to_string(),
        test.size.map(|size| size.to_string()).unwrap_or_default(),
        time(outcome.wall),
        usage.map(|usage| time(usage.cpu)).unwrap_or_default(),
        usage.map(|usage| (usage.memory >> 10).to_string()).unwrap_or_default(),
        outcome.cached.to_string(),
    ])
}

fn input_of(row: &StringRecord) -> &Path {
    Path::new(row[0].trim_start_matches("./"))
}

/// Also takes a log that a spreadsheet has saved again.
fn read(path: &Path) -> io::Result<Vec<StringRecord>> {
    let mut bytes = Vec::new();
    match os::open_regular(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
        file => text::decoded(file?).read_to_end(&mut bytes)?,
    };
    let header = bytes.split(|&byte| byte == b'\n').next().unwrap_or_default();
    let delimiter = header.iter().copied().find(|byte| b",;\t".contains(byte)).unwrap_or(b',');
    let mut log = csv::ReaderBuilder::new().delimiter(delimiter).from_reader(&bytes[..]);
    if log.headers()? != COLUMNS[..] {
        fail!("expected the columns {columns}", columns = COLUMNS.join(","));
    }
    let rows = log.into_records().filter(|row| !row.as_ref().is_ok_and(|row| row[0].is_empty()));
    Ok(rows.collect::<Result<_, _>>()?)
}
