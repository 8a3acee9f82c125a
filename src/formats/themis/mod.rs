//! Themis: `NAME/Test01/NAME.INP` and `.OUT` with CRLF, and `Settings.cfg`.

pub mod read;
pub mod settings;
mod write;

use anyhow::Result;

use super::names::safe_on_windows;
use super::{Destination, Format, Package, PackageSpec};
use crate::model::{Problem, Protocol};

pub struct Themis;

impl Format for Themis {
    fn name(&self) -> &'static str {
        "themis"
    }

    fn folder(&self, problem: &Problem) -> String {
        safe_on_windows(&problem.name)
    }

    /// Themis opens a folder of problems.
    fn may_fill(&self, _: &Destination) -> bool {
        false
    }

    fn protocols(&self) -> &'static [Protocol] {
        &[Protocol::Themis]
    }

    fn pack<'a>(&self, spec: &PackageSpec<'a>) -> Result<Package<'a>> {
        write::package(spec, self.folder(spec.problem))
    }
}
