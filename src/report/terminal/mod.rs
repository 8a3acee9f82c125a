//! Results on standard output, for a person to read.

mod counterexample;
mod ranking;
mod results;
mod scores;
mod summary;

use std::io;
use std::sync::Arc;

use super::console::Console;
use super::{Phrases, Reporter, Verbosity};
use crate::base::wording::{counted, printable};
use crate::model::{Event, EventSink};
use crate::os;

pub struct Terminal {
    pub console: Arc<Console>,
    pub verbosity: Verbosity,
    pub phrases: &'static Phrases,
}

impl Reporter for Terminal {
    fn render(&self, event: &Event, _: &dyn EventSink) -> io::Result<()> {
        let text = match (event, self.verbosity) {
            (Event::Test(result), Verbosity::Verbose) => {
                results::test_line(result) + &results::errors(result)
            }
            (Event::Counterexample { problem, found, saved_as, command_line }, _) => counterexample::text(
                found,
                &problem.submissions[0].program.file,
                saved_as.as_deref(),
                command_line,
                self.verbosity,
            ),
            (
                Event::ConfigWritten { file, is_default, problems, solved, undecided },
                Verbosity::Normal | Verbosity::Verbose,
            ) => {
                let (file, problems) = (printable(file), counted(*problems, "problem"));
                let undecided = match undecided {
                    0 => String::new(),
                    count => format!(", and {count} with candidates for one"),
                };
                let flag =
                    if *is_default { String::new() } else { format!(" --config {}", os::shell_word(&file)) };
                format!(
                    "Wrote {file}: {problems}, {solved} with a solver{undecided}\nNext: inp2out check{flag}\n"
                )
            }
            (Event::Text(text), _) => return self.console.print(text),
            (Event::Finished(summary), Verbosity::Quiet) => summary::brief(summary),
            (Event::Finished(summary), verbosity) => summary::full(summary, verbosity, self.phrases),
            _ => return Ok(()),
        };
        self.console.print(&text)
    }
}
