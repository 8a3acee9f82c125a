//! Tells the machine's trouble from a program's own failure: a signal from outside, or a hard limit of the shell.

use std::fs::File;
use std::io::{self, Read};

use libc::{SIGABRT, SIGBUS, SIGHUP, SIGINT, SIGKILL, SIGQUIT, SIGSEGV, SIGTERM, SIGUSR1, SIGUSR2};
use libc::{SIGXCPU, SIGXFSZ};

use super::signals::Sent;
use super::ulimits::HARD;
use crate::base::{Message, say};
use crate::os::launch::{Excerpt, Finished, Launch, Limit, Termination, is_recent};

/// No fault of a program makes the system send these signals.
const SENT_BY_CHOICE: [i32; 7] = [SIGHUP, SIGINT, SIGQUIT, SIGKILL, SIGTERM, SIGUSR1, SIGUSR2];
/// How Free Pascal reports a full stack and a bad access, and how a shell reports `SIGSEGV`.
const CODES_OF_FAULTS: [i32; 3] = [202, 216, 128 + SIGSEGV];

// What libraries, runtimes and compilers say when they meet a limit, in lower case.
const NO_STACK: &str = "stack overflow|stack-overflow|stackoverflow:|accessviolation|segmentation fault";
const NO_MEMORY: &str = "out of memory|outofmemory|memoryerror|memory exhausted|bad_alloc|memory allocation|\
    cannot allocate memory|failed to allocate|could not allocate|insufficient memory|failed to map|\
    could not reserve|failed to reserve|initialization of vm|runtime error 203|segmentation fault";
const NO_TASK: &str = "resource temporarily unavailable|can't start new thread|native thread|cannot fork|\
    pthread_create failed|failed to spawn thread";
const NO_FILE: &str = "too many open files|error 24";
const NO_ROOM: &str = "file size limit|file too large";

/// Fills in what the machine has had to do with the end of a program.
pub(super) fn examine(launch: &Launch, finished: Finished, sent: Sent) -> Finished {
    let signal = finished.signal.or_else(|| relayed_signal(launch, &finished));
    let was_killed = signal.is_some_and(|signal| SENT_BY_CHOICE.contains(&signal));
    let trouble = match signal {
        _ if matches!(finished.end, Termination::Over(limit) if limit != Limit::Wall) => None,
        Some(SIGXCPU | SIGKILL) if has_used_all_cpu(&finished) => Some(blame_limit("-t")),
        // Python raises the signal again once it has printed its trace.
        Some(SIGINT) if finished.stderr.tail().contains("KeyboardInterrupt") => Some(blame_signal(SIGINT)),
        Some(signal) if (was_killed || signal == SIGABRT) && !sent.has(signal) => Some(blame_signal(signal)),
        _ => limit_met(launch, &finished).map(blame_limit),
    };
    Finished { was_killed, trouble, ..finished }
}

/// Java exits with 128 plus the number of a signal that it gets. So does a shell, which also names its child's signal.
fn relayed_signal(launch: &Launch, finished: &Finished) -> Option<i32> {
    let Termination::Exited(code) = finished.end else { return None };
    let names = [(SIGHUP, "Hangup"), (SIGINT, "Interrupt"), (SIGKILL, "Killed"), (SIGTERM, "Terminated")];
    let (signal, name) = names.into_iter().find(|(signal, _)| code == 128 + signal)?;
    (launch.exits_on_signal || finished.stderr.tail().contains(name)).then_some(signal)
}

fn has_used_all_cpu(finished: &Finished) -> bool {
    // The system counts in ticks, so the two figures differ a little.
    HARD.cpu_seconds.is_some_and(|limit| finished.usage.cpu.as_secs_f64() > 0.9 * limit as f64)
}

/// The flag of `ulimit` whose hard limit may explain how the program ended.
fn limit_met(launch: &Launch, finished: &Finished) -> Option<&'static str> {
    let file_size = HARD.file_size.filter(|&size| size <= launch.limits.output);
    // Few programs notice a failed write.
    if file_size.is_some_and(|size| finished.signal == Some(SIGXFSZ) || has_file_of(size, launch, finished)) {
        return Some("-f");
    }
    // macOS always has a hard limit on the stack, so there the stack must have been used.
    let is_stack_short = HARD.stack.is_some_and(|stack| {
        stack < launch.limits.memory && (cfg!(target_os = "linux") || finished.usage.memory > stack / 2)
    });
    let refusing = refusing_limit();
    if !is_stack_short && refusing.is_none() && file_size.is_none() && HARD.open_files.is_none() {
        return None;
    }
    let said = last_words(launch, finished);
    let says = |signs: &str| signs.split('|').any(|sign| said.contains(sign));
    let has_failed = finished.end != Termination::Exited(0);
    let is_fault = matches!(finished.signal, Some(SIGSEGV | SIGBUS))
        || CODES_OF_FAULTS.iter().any(|&code| finished.end == Termination::Exited(code));
    if refusing.is_some() && (is_fault || finished.signal == Some(SIGABRT)) {
        refusing
    } else if is_stack_short && (is_fault || has_failed && says(NO_STACK)) {
        Some("-s")
    } else if HARD.open_files.is_some() && says(NO_FILE) {
        Some("-n")
    } else if file_size.is_some() && says(NO_ROOM) {
        Some("-f")
    } else if says(NO_TASK) || has_failed && says(NO_MEMORY) {
        refusing
    } else {
        None
    }
}

/// The flag of a hard limit under which a request for memory or for a thread can fail at any time.
fn refusing_limit() -> Option<&'static str> {
    let limits = [("-v", HARD.address_space), ("-d", HARD.data), ("-u", HARD.processes)];
    limits.into_iter().find(|(_, limit)| limit.is_some()).map(|(flag, _)| flag)
}

/// The machine's trouble that may explain a failure of which a program gives no cause.
pub fn hidden_trouble() -> Option<Message> {
    refusing_limit().map(blame_limit)
}

fn has_file_of(size: u64, launch: &Launch, finished: &Finished) -> bool {
    if finished.written < size {
        return false;
    }
    let entries =
        walkdir::WalkDir::new(&launch.folder).into_iter().chain(walkdir::WalkDir::new(&launch.stdout));
    let mut files = entries.flatten().flat_map(|entry| entry.metadata());
    files.any(|file| file.is_file() && file.len() >= size && file.modified().is_ok_and(is_recent))
}

/// In lower case. Java and Pascal report a failure on standard output.
fn last_words(launch: &Launch, finished: &Finished) -> String {
    let mut stdout = Excerpt::default();
    if finished.end != Termination::Exited(0) {
        let _ = File::open(&launch.stdout).and_then(|file| io::copy(&mut file.take(1 << 20), &mut stdout));
    }
    [finished.stderr.head(), finished.stderr.tail(), stdout.head(), stdout.tail()].concat().to_lowercase()
}

fn blame_signal(signal: i32) -> Message {
    say!(
        "signal {signal} from outside ended the program\n\
         `kill` or a lack of memory can cause this. Run the command again.",
        signal
    )
}

fn blame_limit(flag: &str) -> Message {
    say!(
        "the shell's hard limit `ulimit {flag}` may have caused the failure\n\
         Run the command without that limit.",
        flag
    )
}
