//! What Python, Java and Rust print when a thread dies. `printed` deals with an exception that was caught.

use super::LINES;

/// Python's words for a failure outside `threading`.
const IGNORED_BY_PYTHON: [&str; 4] = [
    "Exception ignored in thread started by",
    "Unhandled exception in thread started by",
    "Exception ignored in atexit callback",
    "Error in atexit._run_exitfuncs",
];

/// The telling lines of the first such report.
pub fn report(texts: &[String]) -> Option<Vec<&str>> {
    texts.iter().find_map(|text| {
        let lines: Vec<_> = text.lines().collect();
        (0..lines.len())
            .map(|start| &lines[start..])
            .find_map(|rest| python(rest).or(java(rest)).or(rust(rest)))
    })
}

fn python<'a>(lines: &[&'a str]) -> Option<Vec<&'a str>> {
    // A trace that the program prints starts at its own `try`, below these frames.
    let is_outermost = |frame: &str| {
        frame.ends_with("in _bootstrap_inner") && frame.contains("threading.py")
            || frame.ends_with("in _bootstrap") && frame.contains("multiprocessing")
    };
    if !is_outermost(lines[0]) && !IGNORED_BY_PYTHON.iter().any(|words| lines[0].contains(words)) {
        return None;
    }
    let is_error = |line: &&str| !line.starts_with(' ') && !line.starts_with("Traceback");
    let end = lines[1..].iter().position(is_error).map_or(lines.len(), |error| error + 2);
    Some(lines[end.saturating_sub(LINES)..end].to_vec())
}

fn java<'a>(lines: &[&'a str]) -> Option<Vec<&'a str>> {
    if lines[0].contains("thrown from the UncaughtExceptionHandler in thread") {
        return Some(vec![lines[0]]);
    }
    let first = &lines[0][lines[0].find("Exception in thread \"")?..];
    first.split_once("\" ")?;
    let is_trace = |line: &&str| line.starts_with(['\t', ' ']) || line.starts_with("Caused by: ");
    Some([first].into_iter().chain(lines[1..].iter().copied().take_while(is_trace)).take(LINES).collect())
}

/// A panic of the main thread shows in the exit code, unless it was caught.
fn rust<'a>(lines: &[&'a str]) -> Option<Vec<&'a str>> {
    let first = &lines[0][lines[0].find("thread '")?..];
    if !first.contains(" panicked at ") || first.starts_with("thread 'main'") {
        return None;
    }
    let is_message =
        |line: &&str| !line.is_empty() && !line.starts_with("note: ") && *line != "stack backtrace:";
    let message = lines[1..].iter().copied().take_while(is_message);
    Some([first].into_iter().chain(message).take(LINES).collect())
}
