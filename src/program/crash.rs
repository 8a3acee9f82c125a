//! Reads the cause of a crash from a program's standard error.

use crate::base::wording::shortened;
use crate::model::{Failure, Verdict};
use crate::os::Excerpt;

/// The cause, if a program that exited with 0 has crashed all the same.
pub fn despite_success(_stderr: &Excerpt) -> Option<String> {
    None
}

pub fn last_lines(stderr: &Excerpt) -> String {
    const LINES: usize = 6;
    let text = stderr.tail();
    let lines: Vec<_> = text.lines().map(str::trim_end).filter(|line| !line.is_empty()).collect();
    let last = lines[lines.len().saturating_sub(LINES)..].iter().map(|line| shortened(line, 200));
    last.collect::<Vec<_>>().join("\n")
}

pub fn crash(cause: &str, stderr: &Excerpt) -> Failure {
    const OUT_OF_MEMORY: [&str; 3] = ["std::bad_alloc", "MemoryError", "memory allocation of"];
    let text = stderr.head() + &stderr.tail();
    let is_memory = OUT_OF_MEMORY.iter().any(|words| text.contains(words));
    let status = if is_memory { Verdict::MemoryLimit } else { Verdict::Crashed };
    match last_lines(stderr) {
        lines if lines.is_empty() => Failure::new(status, cause),
        lines => Failure::new(status, format!("{cause}; its standard error ends with\n{lines}")),
    }
}
