//! Standard error: progress, warnings and errors.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use env_logger::Target;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use log::{Level, LevelFilter};

use super::console::Console;
use super::prose::{fitted_to, indented};
use super::style::{BAD, FAINT, NOTABLE, styled};
use super::{Locales, Reporter, Verbosity};
use crate::base::sync::lock;
use crate::base::wording::listed;
use crate::base::{Locale, Message, ToMessage, say};
use crate::model::{Event, EventSink};

pub struct Diagnostics {
    console: Arc<Console>,
    shows_progress: bool,
    /// The programs that are being built.
    building: Mutex<Vec<PathBuf>>,
}

impl Diagnostics {
    /// Also starts the logger, through which `RUST_LOG` decides what is shown.
    pub fn new(console: Arc<Console>, verbosity: Verbosity, locale: Locale) -> Self {
        let level = match verbosity {
            Verbosity::Quiet => LevelFilter::Error,
            Verbosity::Normal => LevelFilter::Warn,
            Verbosity::Verbose => LevelFilter::Info,
        };
        let _ = env_logger::Builder::new()
            .filter_level(level)
            .parse_default_env()
            .target(Target::Pipe(Box::new(anstream::stderr())))
            .format(move |sink, record| {
                sink.write_all(locale.apply(|| line(record.level(), record.args())).as_bytes())
            })
            .try_init();
        Self {
            console,
            building: Mutex::default(),
            shows_progress: verbosity != Verbosity::Quiet && io::stderr().is_terminal(),
        }
    }

    fn start_bar(&self, length: Option<usize>) -> &ProgressBar {
        let bar = self
            .console
            .bar
            .get_or_init(|| ProgressBar::with_draw_target(None, ProgressDrawTarget::stderr()));
        let count = if length.is_some() { "[{bar:30}] {pos}/{len}" } else { "{pos}" };
        let template = say!("{count} tests, {time}", count, time = "{elapsed}").to_string() + "{wide_msg}";
        if let Ok(style) = ProgressStyle::with_template(&template) {
            bar.set_style(style.progress_chars("=> "));
        }
        bar.reset();
        bar.set_length(length.unwrap_or(0) as u64);
        bar.enable_steady_tick(Duration::from_millis(200));
        bar
    }

    fn show(&self, level: Level, message: &Message) {
        let _ = self.console.above_bar(|| anstream::stderr().write_all(line(level, message).as_bytes()));
    }

    fn show_build(&self, file: &Path, is_over: bool) {
        let mut building = lock(&self.building);
        match building.iter().position(|known| known == file) {
            Some(index) if is_over => drop(building.remove(index)),
            _ => building.push(file.to_owned()),
        }
        let bar = self.console.bar.get().unwrap_or_else(|| self.start_bar(None));
        if building.is_empty() {
            bar.set_message("");
        } else {
            bar.set_message(format!(", {}", say!("compiling {files}", files = listed(building.iter()))));
        }
    }
}

impl Reporter for Diagnostics {
    fn locale(&self, locales: Locales) -> Locale {
        locales.errors
    }

    fn render(&self, event: &Event, _: &dyn EventSink) -> io::Result<()> {
        match (event, self.console.bar.get()) {
            (Event::Started { jobs }, _) if self.shows_progress => _ = self.start_bar(*jobs),
            (Event::Building { file, is_over }, _) if self.shows_progress => self.show_build(file, *is_over),
            (Event::Progress, Some(bar)) => bar.inc(1),
            (Event::Ended(_) | Event::Counterexample { .. }, Some(bar)) => bar.finish_and_clear(),
            (Event::Advice(advice), _) => self.console.above_bar(|| log::warn!("{}", advice.to_message())),
            (Event::ProgramErrors(bytes), _) => drop(io::stderr().write_all(bytes)),
            (Event::Question(question), _) => drop(write!(io::stderr(), "{} ", indented(question))),
            (Event::Note(message), _) if log::log_enabled!(Level::Warn) => self.show(Level::Info, message),
            // What fails the command is shown whatever the log level is.
            (Event::FailingAdvice(message), _) => self.show(Level::Warn, message),
            (Event::Error(message) | Event::Unreadable(message), _) => self.show(Level::Error, message),
            _ => {}
        }
        Ok(())
    }
}

fn line(level: Level, message: impl std::fmt::Display) -> String {
    let label = match level {
        Level::Error => styled(BAD, say!("error:")),
        Level::Warn => styled(NOTABLE, say!("warning:")),
        Level::Info => styled(FAINT, say!("note:")),
        Level::Debug | Level::Trace => styled(FAINT, "debug:"),
    };
    fitted_to(io::stderr(), indented(format!("{label} {message}")) + "\n")
}
