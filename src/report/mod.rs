//! Renders events: for the terminal, as JSON Lines, as the timing log, a page or a sheet. Nothing else prints.

mod audit;
mod console;
mod contestants;
mod diagnostics;
mod html;
mod json;
mod marks;
mod phrases;
pub mod pictures;
mod scores;
mod sheet;
mod style;
mod table;
mod terminal;
mod timing;

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

pub use contestants::ContestantReports;
pub use html::Page;
pub use phrases::Phrases;
pub use sheet::Sheet;
pub use timing::TimingLog;

use self::console::Console;
use self::diagnostics::Diagnostics;
use self::json::Json;
use self::terminal::Terminal;
use crate::base::ToMessage;
use crate::model::{Event, EventSink, Verdict};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Verbosity {
    Quiet,
    #[default]
    Normal,
    Verbose,
}

pub trait Reporter: Sync {
    /// A reporter's own warnings go to `events`.
    fn render(&self, event: &Event, events: &dyn EventSink) -> io::Result<()>;
}

/// Hands each event to every reporter.
pub struct Reporters {
    all: Vec<Box<dyn Reporter>>,
    /// A warning, or a test that is unverified, counts as a failure.
    pub is_strict: bool,
    pub phrases: &'static Phrases,
    has_failed: AtomicBool,
}

impl Reporters {
    /// Those of standard error and standard output.
    pub fn new(json: bool, is_check: bool, verbosity: Verbosity, phrases: &'static Phrases) -> Self {
        let console = Arc::new(Console::default());
        let diagnostics = Box::new(Diagnostics::new(Arc::clone(&console), verbosity));
        let results: Box<dyn Reporter> = if json {
            Box::new(Json { console, names_solution: is_check })
        } else {
            Box::new(Terminal { console, verbosity, phrases })
        };
        Self { all: vec![diagnostics, results], is_strict: false, phrases, has_failed: false.into() }
    }

    pub fn add(&mut self, reporter: impl Reporter + 'static) {
        self.all.push(Box::new(reporter));
    }

    /// Tells whether some report could not be written, or a strict command had a doubt.
    pub fn has_failed(&self) -> bool {
        self.has_failed.load(Relaxed)
    }
}

impl EventSink for Reporters {
    fn emit(&self, event: Event) {
        let is_unverified =
            matches!(&event, Event::Test(result) if result.outcome.verdict == Verdict::Unverified);
        let is_doubt = is_unverified || matches!(event, Event::Advice(_));
        if self.is_strict && is_doubt || matches!(event, Event::Unreadable(_)) {
            self.has_failed.store(true, Relaxed);
        }
        // The files come before the summary, which is the last line and may speak of them.
        let (streams, files) = self.all.split_at(2);
        let order = if matches!(event, Event::Finished(_)) { [files, streams] } else { [streams, files] };
        for error in order.into_iter().flatten().filter_map(|reporter| reporter.render(&event, self).err()) {
            self.has_failed.store(true, Relaxed);
            self.emit(Event::Error(error.to_message()));
        }
    }
}

/// To the microsecond.
fn milliseconds(time: Duration) -> f64 {
    time.as_micros() as f64 / 1000.0
}
