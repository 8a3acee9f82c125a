//! What this machine has and can do. A test that needs more is skipped, and says so.

use std::io::Write;
use std::process::{Command, Stdio};

/// Goes past the test runner's capture, so that a skip is seen.
/// With `INP2OUT_REQUIRE_TOOLS=1`, no test may skip for any reason.
#[track_caller]
pub fn skip(reason: &str) {
    let required = std::env::var("INP2OUT_REQUIRE_TOOLS").unwrap_or_default();
    assert!(required != "1", "INP2OUT_REQUIRE_TOOLS=1 allows no skip, but {reason}");
    crate::transcript::note_skip();
    let test = std::thread::current().name().unwrap_or_default().to_owned();
    std::io::stderr().write_all(format!("SKIPPED {test}: {reason}\n").as_bytes()).unwrap();
}

/// Reports a skip, or fails if `INP2OUT_REQUIRE_TOOLS` has `tool` among its words.
#[track_caller]
fn skip_for_missing(tool: &str) {
    let required = std::env::var("INP2OUT_REQUIRE_TOOLS").unwrap_or_default();
    let is_required = required.split_whitespace().any(|name| name == tool);
    assert!(!is_required, "{tool} is not installed, and INP2OUT_REQUIRE_TOOLS requires it");
    skip(&format!("{tool} is not installed"));
}

/// Tells whether `tool` can be started, and reports it as missing if not.
#[track_caller]
pub fn has(tool: &str) -> bool {
    let program = if cfg!(windows) && tool == "python3" { "python" } else { tool };
    let found = Command::new(program).arg("--version").stdin(Stdio::null()).output().is_ok();
    if !found {
        skip_for_missing(tool);
    }
    found
}

/// Wine reports neither the CPU time nor the peak memory of a program.
pub fn measures_programs() -> bool {
    let is_wine = cfg!(windows) && std::env::var_os("WINELOADER").is_some();
    if is_wine {
        skip("Wine measures no program");
    }
    !is_wine
}

/// Only Linux shows which files a program asks for.
pub fn watches_files() -> bool {
    if !cfg!(target_os = "linux") {
        skip("this system does not show which files a program opens");
    }
    cfg!(target_os = "linux")
}
