//! Results on standard output, for a person to read.

mod counterexample;
mod findings;
mod ranking;
mod results;
mod scores;
mod summary;

use std::io;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::console::Console;
use super::prose::fitted_to;
use super::table::line;
use super::{Locales, Reporter, Verbosity};
use crate::base::wording::{listed, printable};
use crate::base::{Locale, say};
use crate::model::{Event, EventSink};
use crate::os;

pub struct Terminal {
    pub console: Arc<Console>,
    pub verbosity: Verbosity,
}

impl Reporter for Terminal {
    fn locale(&self, locales: Locales) -> Locale {
        if self.console.has_patch.load(Relaxed) { locales.errors } else { locales.output }
    }

    fn render(&self, event: &Event, _: &dyn EventSink) -> io::Result<()> {
        let is_quiet = self.verbosity == Verbosity::Quiet;
        let is_verbose = self.verbosity == Verbosity::Verbose;
        let text = match event {
            Event::Test(result) if is_verbose => results::test_line(result) + &results::errors(result),
            Event::Counterexample { problem, found, saved_as, command_line } => {
                let program = &problem.submissions[0].program.file;
                counterexample::text(found, program, saved_as.as_deref(), command_line, is_verbose)
            }
            Event::ConfigWritten { file, is_default, problems: count, solved, undecided } if !is_quiet => {
                let mut text = line(say!(
                    "Wrote {file}: {count} {count|problem|problems}, {solved} with a solver",
                    file,
                    count,
                    solved
                ));
                if *undecided > 0 {
                    text += &line(say!(
                        "{count} {count|problem has|problems have} programs that may be the solution",
                        count = undecided
                    ));
                }
                let mut command = String::from("inp2out check");
                if !is_default {
                    command += &format!(" --config {}", os::shell_word(&printable(file)));
                }
                text + &line(say!("Next: {command}", command))
            }
            Event::Moved { input, to, dry_run: true } if !is_quiet => {
                line(say!("would move {input} to {to}", input, to))
            }
            Event::Moved { input, to, .. } if !is_quiet => line(say!("moved {input} to {to}", input, to)),
            Event::Times(problems) => super::times::text(problems, self.verbosity),
            Event::ConfigUpdated { file, added } if !is_quiet => line(match added.len() {
                0 => say!("{file} has every problem already", file),
                count => say!(
                    "Added {count} {count|problem|problems} to {file}: {names}",
                    count,
                    file,
                    names = listed(added)
                ),
            }),
            Event::Done(message) if !is_quiet => fitted_to(io::stdout(), line(message)),
            Event::Listed(rows) => {
                return self.console.print_result(&rows.iter().map(line).collect::<String>());
            }
            Event::Text(text) | Event::Described { toml: text, .. } => {
                return self.console.print_result(text);
            }
            Event::Finished(summary) if is_quiet => fitted_to(io::stdout(), summary::brief(summary)),
            Event::Finished(summary) => fitted_to(io::stdout(), summary::full(summary, is_verbose)),
            _ => return Ok(()),
        };
        self.console.print(&text)
    }
}
