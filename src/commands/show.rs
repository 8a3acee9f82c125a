//! `show`: a picture of an input and its answer.

use std::path::Path;

use anyhow::Result;

use super::{Exit, solve};
use crate::builtin::ProblemType;
use crate::load::overwrites;
use crate::model::{Event, EventSink};
use crate::report::pictures;
use crate::store::{STATE_FOLDER, Writer};

pub fn show(kind: ProblemType, file: &Path, svg: Option<&Path>, events: &dyn EventSink) -> Result<Exit> {
    if let Some(svg) = svg {
        overwrites::check_report_path(svg, "svg")?;
    }
    solve::with_input(Some(file), events, |input| {
        let drawn = kind.pictures(input)?;
        match svg {
            Some(path) => Writer::new(STATE_FOLDER.as_ref()).write(path, pictures::svg(&drawn).as_bytes())?,
            None => events.emit(Event::Text(drawn.iter().map(pictures::text).collect::<Vec<_>>().join("\n"))),
        }
        Ok(())
    })
}
