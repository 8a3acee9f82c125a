//! The report as one page that needs no other file, no script and no network.

mod parts;
mod plot;
mod results;
mod scoreboard;

use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use super::Reporter;
use super::marks::{Marks, warn_unwritten};
use crate::base::Locale;
use crate::model::{Conclusion, Event, EventSink};
use crate::store::Writer;

pub struct Page {
    pub path: PathBuf,
    pub writer: Arc<Writer>,
    pub locale: Locale,
}

impl Reporter for Page {
    fn render(&self, event: &Event, events: &dyn EventSink) -> io::Result<()> {
        let Event::Finished(summary) = event else { return Ok(()) };
        let html = match (&summary.conclusion, Marks::of_final(summary, self.locale)) {
            (Conclusion::Grade { .. }, Some(marks)) => scoreboard::page(marks),
            (Conclusion::Grade { .. }, None) => {
                warn_unwritten(&self.path, events);
                return Ok(());
            }
            _ => results::page(summary),
        }
        .into_string();
        self.writer.write(&self.path, html.as_bytes())
    }
}
