//! The timing log: a CSV row per test.

use std::io::{self, Read};
use std::path::Path;

use csv::StringRecord;
use log::warn;

use super::{Record, milliseconds};
use crate::batch::Shard;
use crate::outcome::cannot;
use crate::suite::{self, Backups, TestSet};
use crate::text::names::{natural_order, printable, with_slashes};
use crate::{os, text};

const COLUMNS: [&str; 7] = ["input", "status", "input_bytes", "wall_ms", "cpu_ms", "memory_kib", "cached"];

pub fn file_name(shard: Option<Shard>) -> String {
    shard.map_or_else(|| "timing.csv".into(), |shard| format!("timing.{shard}.csv"))
}

/// Writes the rows of `records`, and keeps the old rows of the problem's other tests.
pub fn write(set: &TestSet, records: &[Record], file_name: &str, backups: &Backups) -> io::Result<()> {
    let path = set.out.join(file_name);
    let _turn = std::fs::create_dir_all(&set.out)
        .and_then(|()| os::lock_folder(&set.out))
        .map_err(cannot("write", &path))?;
    let mut log = csv::Writer::from_writer(Vec::new());
    log.write_record(COLUMNS)?;
    if records.len() < set.tests.len() || !set.problem.is_whole() {
        let old = read(&path).or_else(|error| {
            warn!("starting {} afresh, since it cannot be read as a timing log: {error}", printable(&path));
            backups.keep(&path, &Path::new(&set.problem.name).join(file_name)).map(|()| Vec::new())
        })?;
        let mut rows: Vec<_> = records.iter().map(row).collect();
        // A name that is not UTF-8 cannot be looked for, so its row stays.
        rows.extend(old.into_iter().filter(|row| row[0].contains("\\x") || set.has_input(input_of(row))));
        rows.sort_by(|a, b| natural_order(input_of(a), input_of(b)));
        rows.dedup_by(|older, newer| input_of(older) == input_of(newer));
        rows.iter().try_for_each(|row| log.write_record(row))?;
    } else {
        records.iter().try_for_each(|record| log.write_record(&row(record)))?;
    }
    suite::write_whole(&path, &log.into_inner().map_err(|failed| failed.into_error())?)
}

fn row(Record { subject, outcome }: &Record) -> StringRecord {
    let mut input = with_slashes(&subject.test.below);
    // A spreadsheet would run such a cell as a formula. With `./` it is still the right path.
    if input.starts_with(|first: char| "=+-@".contains(first) || first.is_whitespace()) {
        input.insert_str(0, "./");
    }
    let size = subject.test.size.map(|size| size.to_string()).unwrap_or_default();
    let time = |time| format!("{:.3}", milliseconds(time));
    let (cpu, memory) =
        outcome.usage.map(|usage| (time(usage.cpu), (usage.memory >> 10).to_string())).unwrap_or_default();
    let cached = if outcome.cached { "true" } else { "false" };
    StringRecord::from(
        &[&input, outcome.status.name(), &size, &time(outcome.wall), &cpu, &memory, cached][..],
    )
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
        return Err(io::Error::other(format!("expected the columns {}", COLUMNS.join(","))));
    }
    let rows = log.into_records().filter(|row| !row.as_ref().is_ok_and(|row| row[0].is_empty()));
    Ok(rows.collect::<Result<_, _>>()?)
}
