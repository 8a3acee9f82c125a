//! Renders events: for the terminal, as JSON Lines, as the timing log, a page or a sheet. Nothing else prints.

mod audit;
mod console;
mod contestants;
mod diagnostics;
mod excerpt;
mod file;
mod html;
mod json;
mod marks;
mod patch;
pub mod pictures;
mod prose;
mod scores;
mod sheet;
mod style;
mod table;
mod terminal;
mod times;
mod timing;

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

pub use contestants::ContestantReports;
pub use file::{ReportFile, ReportFormat};
pub use style::{HEADING, styled};
pub use table::WIDTH;
pub use times::TimesPage;
pub use timing::TimingLog;

use self::console::Console;
use self::diagnostics::Diagnostics;
use self::json::Json;
use self::patch::Patch;
use self::terminal::Terminal;
use crate::base::{Locale, ToMessage, interrupt};
use crate::model::{Conclusion, Event, EventSink, Summary};
use crate::store::{Writer, journal};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Verbosity {
    Quiet,
    #[default]
    Normal,
    Verbose,
}

/// The language of each place that words go to.
#[derive(Clone, Copy, Default)]
pub struct Locales {
    pub output: Locale,
    pub errors: Locale,
    pub files: Locale,
}

pub trait Reporter: Sync {
    /// The language that is current while this reporter renders.
    fn locale(&self, locales: Locales) -> Locale {
        locales.files
    }

    /// A reporter's own warnings go to `events`.
    fn render(&self, event: &Event, events: &dyn EventSink) -> io::Result<()>;
}

/// Hands each event to every reporter.
pub struct Reporters {
    streams: Vec<Box<dyn Reporter>>,
    files: Vec<Box<dyn Reporter>>,
    /// A warning, or a test that is unverified, counts as a failure.
    pub is_strict: bool,
    /// A round of `--watch` that is dropped says no more.
    pub is_round: bool,
    pub locales: Locales,
    /// Tells the summary where the backups are.
    pub writer: Option<Arc<Writer>>,
    has_failed: AtomicBool,
    console: Arc<Console>,
}

impl Reporters {
    /// Starts with the reporters of standard error and standard output.
    pub fn new(json: bool, is_check: bool, verbosity: Verbosity, locales: Locales) -> Self {
        let console = Arc::new(Console::default());
        let diagnostics = Box::new(Diagnostics::new(Arc::clone(&console), verbosity, locales.errors));
        let results: Box<dyn Reporter> = if json {
            Box::new(Json { console: Arc::clone(&console), names_solution: is_check })
        } else {
            Box::new(Terminal { console: Arc::clone(&console), verbosity })
        };
        Self {
            streams: vec![diagnostics, results],
            files: Vec::new(),
            is_strict: false,
            is_round: false,
            locales,
            writer: None,
            has_failed: false.into(),
            console,
        }
    }

    pub fn add(&mut self, reporter: impl Reporter + 'static) {
        self.files.push(Box::new(reporter));
    }

    /// From now on, standard output is for the patch of `--diff`.
    pub fn expect_patch(&self) {
        self.console.has_patch.store(true, Relaxed);
    }

    /// Starts to note what `writer` changes, if a patch or a page will show it.
    pub fn review(&mut self, writer: &Arc<Writer>, has_page: bool) {
        let has_patch = self.console.has_patch.load(Relaxed);
        if has_patch {
            self.add(Patch { console: Arc::clone(&self.console), writer: Arc::clone(writer) });
        }
        if has_patch || has_page {
            writer.review.start();
        }
    }

    /// Tells whether some report could not be written, a strict command had a doubt, or a patch is not empty.
    pub fn has_failed(&self) -> bool {
        let has_changes = || self.writer.as_ref().is_some_and(|writer| writer.review.has_changes());
        self.has_failed.load(Relaxed) || self.console.has_patch.load(Relaxed) && has_changes()
    }

    /// Gives a script the summary that it waits for, where no test was run. No file is written.
    pub fn print_empty_summary(&self) {
        let summary = Summary {
            conclusion: Conclusion::Check { audits: Vec::new() },
            results: Arc::default(),
            total: 0,
            failed: 0,
            not_run: 0,
            wall: Duration::ZERO,
            backups: None,
        };
        self.render(&self.streams, &Event::Finished(summary));
    }

    fn render(&self, reporters: &[Box<dyn Reporter>], event: &Event) {
        for reporter in reporters {
            if let Err(error) = reporter.locale(self.locales).apply(|| reporter.render(event, self)) {
                self.has_failed.store(true, Relaxed);
                self.emit(Event::Error(error.to_message()));
            }
        }
    }
}

impl EventSink for Reporters {
    fn emit(&self, mut event: Event) {
        if self.is_round && interrupt::requested() && !matches!(event, Event::Ended(_)) {
            return;
        }
        if self.is_strict
            && let Event::Advice(advice) = &event
        {
            event = Event::FailingAdvice(advice.to_message());
        }
        if self.is_strict
            && let Event::Finished(summary) = &event
            && let Some(refusal) = audit::refusal_of_unverified(&summary.results)
        {
            self.has_failed.store(true, Relaxed);
            self.emit(Event::Error(refusal));
        }
        if matches!(event, Event::FailingAdvice(_) | Event::Unreadable(_)) {
            self.has_failed.store(true, Relaxed);
        }
        if !matches!(event, Event::Finished(_)) {
            self.render(&self.streams, &event);
            self.render(&self.files, &event);
            return;
        }
        // The files come before the summary, which is the last line and tells of their backups.
        self.render(&self.files, &event);
        if let Some(warning) = journal::undoable().and_then(|journal| journal.warning()) {
            self.emit(Event::Advice(warning.into()));
        }
        if let Event::Finished(summary) = &mut event {
            summary.backups = self.writer.as_ref().and_then(|writer| writer.backup_folder());
        }
        self.render(&self.streams, &event);
    }
}
