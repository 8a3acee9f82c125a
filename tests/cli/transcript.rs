//! What each test typed and saw, compared with its file in `tests/snapshots/` when the test ends.

use std::cell::RefCell;
use std::fs;
use std::path::{Path, PathBuf};

use snapbox::assert::{Action, DEFAULT_ACTION_ENV};
use snapbox::{Assert, Data};

use crate::folder::PROJECT;
use crate::run::Run;
use crate::stable;

#[derive(Default)]
struct Recording {
    runs: Vec<String>,
    is_left_out: bool,
    has_skipped: bool,
}

thread_local! {
    /// Each test has a thread of its own, which bears its name.
    static RECORDING: RefCell<Option<Recording>> = RefCell::default();
}

/// Compares when it is dropped, so a test holds it from its first line to its end.
#[must_use = "keep it with `let _transcript = …`"]
pub struct Transcript;

pub fn start() -> Transcript {
    RECORDING.set(Some(Recording::default()));
    Transcript
}

/// For a test that has no snapshot, and so asserts all that it needs itself.
pub fn leave_out(_reason: &str) {
    RECORDING.set(Some(Recording { is_left_out: true, ..Recording::default() }));
}

pub fn note_skip() {
    RECORDING.with_borrow_mut(|record| {
        if let Some(record) = record {
            record.has_skipped = true;
        }
    });
}

/// `run` is `None` where the output is left out.
#[track_caller]
pub fn add(typed: &str, code: i32, run: Option<&Run>) {
    // The tests of releases pin files, not words, so they have no transcript.
    if std::thread::current().name().unwrap().starts_with("releases::") {
        return;
    }
    let mut record =
        RECORDING.take().expect("begin the test with `transcript::start` or `transcript::leave_out`");
    if !record.is_left_out {
        record.runs.push(entry(typed, code, run));
    }
    RECORDING.set(Some(record));
}

fn entry(typed: &str, code: i32, run: Option<&Run>) -> String {
    let mut text = format!("$ {}\n--- exit code {code}\n", stable::paths(typed));
    let Some(run) = run else { return text + "--- the output is left out\n" };
    for (name, stream) in [("stdout", &run.stdout), ("stderr", &run.stderr)] {
        if stream.is_empty() {
            continue;
        }
        text += &format!("--- {name}\n{}", stable::output(stream));
        if !stream.ends_with('\n') {
            text += "\n--- no line end\n";
        }
    }
    text
}

impl Drop for Transcript {
    fn drop(&mut self) {
        let Some(record) = RECORDING.take() else { return };
        if std::thread::panicking() {
            return;
        }
        let file = own_file();
        let action = Action::with_env_var(DEFAULT_ACTION_ENV).unwrap_or_default();
        if !cfg!(target_os = "linux") && !file.exists() {
            return;
        }
        if !record.has_skipped {
            let snapshot = Data::read_from(&file, None).raw();
            Assert::new().action_env(DEFAULT_ACTION_ENV).eq(record.runs.join("\n"), snapshot);
        } else if action == Action::Verify {
            // A test that skipped a part must neither fail for that part nor overwrite it.
            let snapshot = fs::read_to_string(&file).unwrap_or_default();
            for run in record.runs {
                assert!(snapshot.contains(&run), "{} lacks this run:\n{run}", file.display());
            }
        }
    }
}

fn snapshots() -> PathBuf {
    Path::new(PROJECT).join("tests/snapshots")
}

/// Other systems word their errors otherwise and watch no files, so Linux's file cannot serve them.
fn own_file() -> PathBuf {
    let name = std::thread::current().name().unwrap().replace("::", "/");
    if cfg!(target_os = "linux") {
        snapshots().join(format!("{name}.txt"))
    } else {
        snapshots().join(format!("{name}.{}.txt", std::env::consts::OS))
    }
}

/// Reads the sources, as the binary lacks the tests of other systems.
#[test]
fn every_snapshot_has_its_test() {
    let mut strays = Vec::new();
    for name in crate::folder::files_below(&snapshots()) {
        let (module, _) = name.split_once('/').unwrap_or_default();
        let (test, _) = name.rsplit('/').next().unwrap().split_once('.').unwrap_or_default();
        let source = Path::new(PROJECT).join(format!("tests/cli/{module}.rs"));
        let source = fs::read_to_string(source).unwrap_or_default();
        let (_, body) = source.split_once(&format!("fn {test}() {{")).unwrap_or_default();
        if !body.trim_start().starts_with("let _transcript = transcript::start();") {
            strays.push(name);
        }
    }
    assert!(strays.is_empty(), "no test compares with these files of tests/snapshots: {strays:#?}");
}
