//! The two output streams, shared by results, warnings and the progress bar.

use std::io::{self, IsTerminal, Write};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use indicatif::ProgressBar;

use crate::base::say;

#[derive(Default)]
pub struct Console {
    /// Set while standard error is a terminal that shows progress.
    pub bar: OnceLock<ProgressBar>,
    /// Standard output is left to a patch, so what [`Self::print`] is given goes to standard error.
    pub has_patch: AtomicBool,
    has_lost_output: AtomicBool,
}

impl Console {
    /// Colours are dropped where they are not wanted.
    pub fn print(&self, text: &str) -> io::Result<()> {
        if self.has_patch.load(Relaxed) {
            let _ = self.above_bar(|| anstream::stderr().write_all(text.as_bytes()));
            return Ok(());
        }
        self.print_with(|| anstream::stdout().write_all(text.as_bytes()))
    }

    /// For a text that is all that its command makes, so that a closed pipe loses the result.
    pub fn print_result(&self, text: &str) -> io::Result<()> {
        let written = anstream::stdout().write_all(text.as_bytes()).and_then(|()| io::stdout().flush());
        written.map_err(cannot_print)
    }

    pub fn print_exactly(&self, text: &str) -> io::Result<()> {
        self.print_with(|| io::stdout().write_all(text.as_bytes()))
    }

    /// Only the first error is returned, and a closed pipe is no error.
    pub fn print_with(&self, write: impl FnOnce() -> io::Result<()>) -> io::Result<()> {
        let tears_bar = self.bar.get().is_some() && io::stdout().is_terminal();
        let written = if tears_bar { self.above_bar(write) } else { write() };
        if let Err(error) = written
            && error.kind() != io::ErrorKind::BrokenPipe
            && !self.has_lost_output.swap(true, Relaxed)
        {
            return Err(cannot_print(error));
        }
        Ok(())
    }

    pub fn above_bar<T>(&self, write: impl FnOnce() -> T) -> T {
        match self.bar.get() {
            Some(bar) => bar.suspend(write),
            None => write(),
        }
    }
}

fn cannot_print(error: io::Error) -> io::Error {
    say!("cannot write to standard output: {error}", error).into()
}
