//! `show`: a picture of an input and its answer.

use std::io;
use std::path::Path;

use anyhow::Result;

use super::{Exit, solve};
use crate::base::{hash_of, say};
use crate::builtin::ProblemType;
use crate::load::config::Config;
use crate::load::overwrites;
use crate::model::{Event, EventSink};
use crate::report::pictures;
use crate::store::{STATE_FOLDER, Writer, privacy};
use crate::text;

pub fn show(kind: ProblemType, file: &Path, svg: Option<&Path>, events: &dyn EventSink) -> Result<Exit> {
    if let Some(svg) = svg {
        overwrites::check_report_path(svg, "svg")?;
    }
    solve::with_input(Some(file), events, |input| {
        let drawn = kind.pictures(&mut text::screened(input))?;
        match svg {
            Some(path) => save(&pictures::svg(&drawn), file, path, events)?,
            None => events.emit(Event::Text(drawn.iter().map(pictures::text).collect::<Vec<_>>().join("\n"))),
        }
        Ok(())
    })
}

fn save(picture: &str, input: &Path, path: &Path, events: &dyn EventSink) -> io::Result<()> {
    // A picture needs no config, so a broken one does not stop it.
    let state = Config::find(&[]).map_or_else(|_| STATE_FOLDER.into(), |config| config.state);
    let writer = Writer::new(&state);
    writer.remove_litter();
    writer.write(path, picture.as_bytes(), hash_of(input), privacy::of_file(input, path))?;
    if let Some(folder) = writer.backup_folder() {
        events.emit(Event::Done(say!("The old {file} is in {folder}", file = path, folder)));
    }
    Ok(())
}
