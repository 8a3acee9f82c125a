//! `show`: a picture of an input and its answer.

use std::path::Path;

use anyhow::Result;

use super::{Verdict, solve};
use crate::problems::ProblemType;
use crate::report::{console, pictures};
use crate::suite;

pub fn show(kind: ProblemType, file: &Path, svg: Option<&Path>) -> Result<Verdict> {
    svg.map(|svg| suite::check_report_path(svg, "svg")).transpose()?;
    solve::with_input(Some(file), |input| {
        let drawn = kind.pictures(input)?;
        match svg {
            Some(path) => suite::write_whole(path, pictures::svg(&drawn).as_bytes())?,
            None => console().print(&drawn.iter().map(pictures::text).collect::<Vec<_>>().join("\n")),
        }
        Ok(())
    })
}
