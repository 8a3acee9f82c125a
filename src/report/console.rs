//! The two output streams, shared by results, log lines and the progress bar.

use std::io::{self, IsTerminal, Write};
use std::sync::OnceLock;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use log::{Level, LevelFilter, Log};

use super::json;
use super::terminal::{BAD, FAINT, NOTABLE};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Verbosity {
    Quiet,
    #[default]
    Normal,
    Verbose,
}

#[derive(Default)]
pub struct Console {
    pub json: bool,
    pub verbosity: Verbosity,
    bar: OnceLock<ProgressBar>,
    /// The first error in writing results.
    lost: OnceLock<String>,
}

static CONSOLE: OnceLock<Console> = OnceLock::new();

pub fn console() -> &'static Console {
    CONSOLE.get_or_init(Console::default)
}

impl Console {
    /// Call once, before any output.
    pub fn set_up(json: bool, verbosity: Verbosity) {
        CONSOLE.get_or_init(|| Self { json, verbosity, ..Self::default() });
        let level = match verbosity {
            Verbosity::Quiet => LevelFilter::Error,
            Verbosity::Normal => LevelFilter::Warn,
            Verbosity::Verbose => LevelFilter::Info,
        };
        let filter = env_logger::Builder::new().filter_level(level).parse_default_env().build();
        log::set_max_level(filter.filter().max(LevelFilter::Warn));
        let _ = log::set_logger(Box::leak(Box::new(Logger(filter))));
    }

    /// Writes results. A reader that has gone away is no error.
    pub fn print(&self, text: &str) {
        let write = || match self.json {
            true => io::stdout().write_all(text.as_bytes()),
            false => anstream::stdout().write_all(text.as_bytes()),
        };
        if let Err(error) = self.beside_bar(io::stdout().is_terminal(), write)
            && error.kind() != io::ErrorKind::BrokenPipe
        {
            self.lost.get_or_init(|| error.to_string());
        }
    }

    /// Why some results could not be written.
    pub fn lost_output(&self) -> Option<&str> {
        self.lost.get().map(String::as_str)
    }

    /// Shown whatever the log level is.
    pub fn error(&self, message: &str) {
        self.note(Level::Error, message);
    }

    fn note(&self, level: Level, message: &str) {
        let (style, label) = match level {
            Level::Error => (BAD, "error"),
            Level::Warn => (NOTABLE, "warning"),
            Level::Info => (FAINT, "note"),
            Level::Debug | Level::Trace => (FAINT, "debug"),
        };
        let line = format!("{style}{label}:{style:#} {message}\n");
        let _ = self.beside_bar(true, || anstream::stderr().write_all(line.as_bytes()));
    }

    fn beside_bar<T>(&self, could_tear_it: bool, write: impl FnOnce() -> T) -> T {
        match self.bar.get() {
            Some(bar) if could_tear_it => bar.suspend(write),
            _ => write(),
        }
    }

    pub fn start_bar(&self, length: Option<usize>) {
        if self.verbosity == Verbosity::Quiet || !io::stderr().is_terminal() {
            return;
        }
        let bar = self.bar.get_or_init(|| ProgressBar::with_draw_target(None, ProgressDrawTarget::stderr()));
        let template = if length.is_some() {
            "[{bar:30}] {pos}/{len} tests, {elapsed}"
        } else {
            "{pos} tests, {elapsed}"
        };
        if let Ok(style) = ProgressStyle::with_template(template) {
            bar.set_style(style.progress_chars("=> "));
        }
        bar.reset();
        bar.set_length(length.unwrap_or(0) as u64);
        bar.enable_steady_tick(Duration::from_millis(200));
    }

    pub fn advance_bar(&self) {
        self.bar.get().inspect(|bar| bar.inc(1));
    }

    pub fn clear_bar(&self) {
        self.bar.get().inspect(|bar| bar.finish_and_clear());
    }
}

/// `env_logger` decides what is shown. Every warning is an event in the JSON, shown or not.
struct Logger(env_logger::Logger);

impl Log for Logger {
    fn enabled(&self, metadata: &log::Metadata) -> bool {
        metadata.level() == Level::Warn || self.0.enabled(metadata)
    }

    fn log(&self, record: &log::Record) {
        if console().json && record.level() == Level::Warn {
            json::warning(&record.args().to_string());
        }
        if self.0.matches(record) {
            console().note(record.level(), &record.args().to_string());
        }
    }

    fn flush(&self) {}
}
