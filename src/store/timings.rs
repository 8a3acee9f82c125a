//! A problem's timing logs, and the figures from before its solution last changed. `docs/timing.md` describes both.

use std::collections::HashMap;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, iter};

use serde::{Deserialize, Serialize};

use super::{STATE_FOLDER, Writer, privacy, temporary};
use crate::base::names::{natural_order, unicode, with_slashes};
use crate::base::paths::{self, folder_of};
use crate::base::{explained, fail, say};
use crate::model::{Problem, Test, Verdict};
use crate::{os, text};

const COLUMNS: [&str; 7] = ["input", "status", "input_bytes", "wall_ms", "cpu_ms", "memory_kib", "cached"];

/// The cells stay text, so that a row which is kept loses nothing.
#[derive(Clone, Serialize, Deserialize)]
pub struct Row {
    pub input: String,
    pub status: String,
    pub input_bytes: String,
    pub wall_ms: String,
    pub cpu_ms: String,
    pub memory_kib: String,
    pub cached: String,
}

/// By the path of each input, as [`with_slashes`] gives it.
pub type Rows = HashMap<String, Row>;

impl Row {
    pub fn has_succeeded(&self) -> bool {
        [Verdict::Created, Verdict::Updated, Verdict::Unchanged].iter().any(|good| good.name() == self.status)
    }

    /// `None` if nothing was measured.
    pub fn time(&self) -> Option<Duration> {
        // Earlier releases gave a built-in solver only a wall time.
        let has_only_wall = self.cpu_ms.is_empty() && self.cached == "false" && self.has_succeeded();
        let milliseconds: f64 = if has_only_wall { &self.wall_ms } else { &self.cpu_ms }.parse().ok()?;
        // The range keeps out what is no time, and what would overflow in a comparison.
        (0.0..1e12)
            .contains(&milliseconds)
            .then(|| Duration::from_micros((milliseconds * 1e3).round() as u64))
    }
}

/// Also takes a log that a spreadsheet has saved again. A log that does not exist has no rows.
pub fn read(path: &Path) -> io::Result<Rows> {
    let mut bytes = Vec::new();
    match os::open_regular(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Rows::new()),
        file => text::decoded(file?).read_to_end(&mut bytes)?,
    };
    let text = String::from_utf8_lossy(&bytes);
    let delimiter = text.bytes().find(|byte| b",;\t".contains(byte)).unwrap_or(b',');
    let mut log = csv::ReaderBuilder::new().delimiter(delimiter).flexible(true).from_reader(text.as_bytes());
    let header = log.headers()?.clone();
    if !COLUMNS.iter().all(|column| header.iter().any(|name| name == *column)) {
        fail!("expected the columns {columns}", columns = COLUMNS.join(","));
    }
    let mut rows = Rows::new();
    for record in log.into_records() {
        let mut record = record?;
        record.extend(iter::repeat_n("", header.len().saturating_sub(record.len())));
        let mut row: Row = record.deserialize(Some(&header))?;
        if row.input.is_empty() {
            continue;
        }
        row.input = row.input.trim_start_matches("./").to_owned();
        row.cached.make_ascii_lowercase();
        use_decimal_point(&mut row.wall_ms);
        use_decimal_point(&mut row.cpu_ms);
        rows.insert(row.input.clone(), row);
    }
    Ok(rows)
}

/// A spreadsheet may write 1234.5 as `1234,5`, `1.234,5` or `1,234.5`.
fn use_decimal_point(number: &mut String) {
    if number.contains(',')
        && let Some((whole, fraction)) = number.rsplit_once([',', '.'])
    {
        *number = format!("{}.{fraction}", whole.replace([',', '.'], ""));
    }
}

/// The text of a log, with the rows in natural order.
pub fn to_bytes(mut rows: Vec<Row>) -> io::Result<Vec<u8>> {
    rows.sort_by(|a, b| natural_order(a.input.as_ref(), b.input.as_ref()));
    let mut log = csv::WriterBuilder::new().has_headers(false).from_writer(Vec::new());
    log.write_record(COLUMNS)?;
    for mut row in rows {
        // A spreadsheet would run such a cell as a formula. With `./` it is still the right path.
        if row.input.starts_with(|first: char| "=+-@".contains(first) || first.is_whitespace()) {
            row.input.insert_str(0, "./");
        }
        log.serialize(row)?;
    }
    log.into_inner().map_err(|failed| failed.into_error())
}

/// The logs in a problem's folder under `out`, the oldest first. Each shard has one.
pub fn logs_in(folder: &Path) -> Vec<PathBuf> {
    let mut logs = Vec::new();
    for entry in folder.read_dir().into_iter().flatten().flatten() {
        let name = unicode(entry.file_name());
        if name.starts_with("timing.") && name.ends_with(".csv") {
            logs.push(entry.path());
        }
    }
    logs.sort_by_cached_key(|log| (log.metadata().and_then(|file| file.modified()).ok(), log.clone()));
    logs
}

/// The row of each test in the newest log that has one.
pub fn latest(folder: &Path) -> io::Result<Rows> {
    let mut rows = Rows::new();
    for log in logs_in(folder) {
        let explain = |error| say!("{log} cannot be read as a timing log: {error}", log, error);
        rows.extend(read(&log).map_err(explained(explain))?);
    }
    Ok(rows)
}

/// The folder of the figures from before the solution last changed. `folder` is the problem's, under `out`.
pub fn earlier_folder(folder: &Path) -> PathBuf {
    paths::join(folder_of(folder), STATE_FOLDER).join("earlier").join(folder.file_name().unwrap_or_default())
}

/// Call before a run. If the `solver` is not that of the last run, the logged figures become the earlier figures.
///
/// They are a log too, named after the solver that came next. So a run with the same solver only looks for that name.
pub fn note_solver(problem: &Problem, solver: u128) -> io::Result<()> {
    let folder = earlier_folder(&problem.out);
    let path = folder.join(format!("timing.{:016x}.csv", solver as u64));
    if path.exists() {
        return Ok(());
    }
    fs::create_dir_all(&folder)?;
    let _turn = os::lock_folder(&folder)?;
    // Another shard may have been quicker, and may have logged the new solver by now.
    if path.exists() {
        return Ok(());
    }
    let outdated = logs_in(&folder);
    let mut rows = Rows::new();
    for log in outdated.iter().chain(&logs_in(&problem.out)) {
        // A solver that failed on a test leaves the figure of the solver before it.
        let logged = read(log).unwrap_or_default().into_iter();
        rows.extend(logged.filter(|(_, row)| row.has_succeeded() && row.time().is_some()));
    }
    write_earlier(problem, &path, &to_bytes(rows.into_values().collect())?)?;
    for log in outdated {
        fs::remove_file(log)?;
    }
    Ok(())
}

fn write_earlier(problem: &Problem, path: &Path, bytes: &[u8]) -> io::Result<()> {
    temporary::put_in_place(temporary::holding(bytes, path, privacy::of_folder(&problem.dir, path))?, path)
}

/// Lets the rows follow tests that have moved. `moves` gives the new path of each input.
pub fn rename_rows(problem: &Problem, moves: &HashMap<String, String>, writer: &Writer) -> io::Result<()> {
    let earlier = earlier_folder(&problem.out);
    for log in logs_in(&problem.out).into_iter().chain(logs_in(&earlier)) {
        let Ok(mut rows) = read(&log) else { continue };
        let moving: Vec<_> = moves.iter().map(|(old, new)| (rows.remove(old), new)).collect();
        for (row, new) in moving {
            rows.remove(new);
            if let Some(row) = row {
                rows.insert(new.clone(), Row { input: new.clone(), ..row });
            }
        }
        let bytes = to_bytes(rows.into_values().collect())?;
        if log.starts_with(&earlier) {
            write_earlier(problem, &log, &bytes)?;
        } else {
            writer.write_log(&log, &bytes, privacy::of_folder(&problem.dir, &log))?;
        }
    }
    Ok(())
}

/// What the logs of a problem say of each test's last run. The logs of shards may disagree.
pub struct LoggedRuns(Vec<Rows>);

impl LoggedRuns {
    /// `out` is the problem's folder for answers and logs.
    pub fn read(out: &Path) -> Self {
        Self(logs_in(out).iter().filter_map(|log| read(log).ok()).collect())
    }

    pub fn has_failed(&self, test: &Test) -> bool {
        self.always(test, |row| !row.has_succeeded())
    }

    pub fn has_succeeded(&self, test: &Test) -> bool {
        self.always(test, Row::has_succeeded)
    }

    fn always(&self, test: &Test, holds: impl Fn(&Row) -> bool) -> bool {
        let input = with_slashes(&test.relative);
        let mut logged = self.0.iter().filter_map(|rows| rows.get(&input)).peekable();
        logged.peek().is_some() && logged.all(holds)
    }
}
