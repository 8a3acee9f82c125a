//! The machine's trouble is no verdict on a program, and no evidence in a trial.

use std::cell::RefCell;
use std::io::Read;

use super::Program;
use crate::model::Failure;
use crate::os;

thread_local! {
    /// The last run of this thread that something outside has ended.
    #[allow(clippy::missing_const_for_thread_local, reason = "a false alarm on Windows")]
    static DISTURBED: RefCell<Option<Failure>> = const { RefCell::new(None) };
}

pub(super) fn note(failure: Failure) -> Failure {
    DISTURBED.set(Some(failure.clone()));
    failure
}

/// Fails if something outside ends a program that `work` runs. It is for work that draws conclusions from failed runs.
pub fn undisturbed<T>(work: impl FnOnce() -> Result<T, Failure>) -> Result<T, Failure> {
    let earlier = DISTURBED.take();
    let result = work();
    let disturbed = DISTURBED.take();
    DISTURBED.set(disturbed.clone().or(earlier));
    disturbed.map_or(result, Err)
}

impl Program {
    /// Tells whether the program may send signals that the system will not show.
    pub(super) fn may_signal_unseen(&self) -> bool {
        if cfg!(windows) || self.spec.is_confined || os::watches_files() {
            return false;
        }
        let has_call = |text: &[u8]| {
            let text = text.to_ascii_lowercase();
            let calls = ["kill", "raise(", "raise\0", "raise_signal"];
            calls.iter().any(|call| memchr::memmem::find(&text, call.as_bytes()).is_some())
        };
        if let Some(sources) = &self.sources {
            return sources.files.iter().any(|file| has_call(&file.text));
        }
        // An executable lists the calls of its libraries near its start.
        let mut start = Vec::new();
        let _ = os::open_regular(self.file()).and_then(|file| file.take(1 << 16).read_to_end(&mut start));
        has_call(&start)
    }
}
