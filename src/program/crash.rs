//! Reads the cause of a crash from a program's standard error.

mod printed;
mod sanitizers;
mod threads;

use crate::base::wording::shortened;
use crate::base::{Message, say};
use crate::model::{Ending, Failure, Reason, Verdict};
use crate::os::Excerpt;

const LINES: usize = 6;
/// The hooks in Java and Rust print this before they end a program.
const LEFT_IN_BUFFER: &str = "inp2out: output was left in a buffer";
const OUT_OF_MEMORY: [&str; 3] = ["std::bad_alloc", "MemoryError", "memory allocation of"];
const SANITIZER_OUT_OF_MEMORY: [&str; 4] =
    ["out of memory", "out-of-memory", "allocation size", "allocation-size"];

/// The cause, if a program that exited with 0 has crashed all the same. A judged program may outlive a thread.
pub fn despite_success(stderr: &Excerpt, is_judged: bool) -> Option<Message> {
    let ends = [stderr.head(), stderr.tail()];
    let finding = sanitizers::finding(&ends);
    if finding.is_some() || is_judged {
        return finding;
    }
    let middle = Vec::from_iter(stderr.traces.found.iter().map(|trace| trace.line.clone()));
    threads::report(&ends).or_else(|| threads::report(&middle)).map(|_| say!("an uncaught exception"))
}

pub fn last_lines(stderr: &Excerpt) -> String {
    let text = stderr.tail();
    let lines: Vec<_> = text.lines().filter(|line| !line.trim_end().is_empty()).collect();
    shown(&lines[lines.len().saturating_sub(LINES)..])
}

/// The last screenful.
pub fn excerpt(stderr: &Excerpt) -> String {
    const MOST: usize = 25;
    let text = stderr.tail();
    let lines: Vec<_> = text.trim_end().lines().collect();
    let cut = lines.len().saturating_sub(MOST);
    format!("{}{}", if cut > 0 { "…\n" } else { "" }, shown(&lines[cut..]))
}

fn shown(lines: &[&str]) -> String {
    let lines = lines.iter().map(|line| shortened(&line.trim_end().replace('\t', "    "), 200));
    lines.collect::<Vec<_>>().join("\n")
}

fn verdict(text: &str, signs_of_no_memory: &[&str]) -> Verdict {
    if signs_of_no_memory.iter().any(|sign| text.contains(sign)) {
        Verdict::MemoryLimit
    } else {
        Verdict::Crashed
    }
}

pub fn crash(ending: Ending, stderr: &Excerpt) -> Failure {
    let ends = [stderr.head(), stderr.tail()];
    // The signal or the exit code is then the sanitizer's, and says nothing of the fault.
    if let Some(finding) = sanitizers::finding(&ends) {
        return Failure::new(verdict(&finding.to_string(), &SANITIZER_OUT_OF_MEMORY), Ending::Crash(finding));
    }
    if let Some(report) = threads::report(&ends).map(|lines| shown(&lines)) {
        let ending = Ending::Crash(say!("an uncaught exception"));
        return Failure::new(verdict(&report, &OUT_OF_MEMORY), ending).noting(Message::verbatim(report));
    }
    if stderr.tail().contains(LEFT_IN_BUFFER) {
        let message = say!(
            "the program printed a short text, and left more in a buffer\n\
             Flush that buffer, or print only once."
        );
        return Failure::new(Verdict::Crashed, message);
    }
    let status = verdict(&ends.concat(), &OUT_OF_MEMORY);
    Failure::new(status, Reason::Ended { program: None, ending, last_errors: last_lines(stderr) })
}
