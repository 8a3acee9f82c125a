//! The packages of judges, one module each: read as settings, and written from a problem.

mod adapter;
mod cms;
mod cpp;
mod destination;
mod dmoj;
mod groups;
mod kattis;
mod names;
mod package;
mod polygon;
pub mod read;
mod settings;
mod solutions;
mod sources;
mod spec;
pub mod themis;
mod yaml;

use anyhow::Result;

pub use destination::Destination;
pub use package::Package;
pub use settings::{ListedTest, PackageFolder, PackageSettings, TestSettings};
pub use spec::PackageSpec;
pub use themis::settings::is_settings_file;

use crate::model::{Problem, Protocol};

static FORMATS: &[&dyn Format] =
    &[&themis::Themis, &dmoj::DMOJ, &dmoj::VNOJ, &kattis::Kattis, &cms::Cms, &polygon::Polygon];

pub trait Format: Sync {
    fn name(&self) -> &'static str;

    /// The name of a problem's own folder.
    fn folder(&self, problem: &Problem) -> String;

    /// Tells whether a lone problem may do without that folder, and lie in `destination` itself.
    fn may_fill(&self, destination: &Destination) -> bool;

    /// Those in which the judge can call a checker with no adapter.
    fn protocols(&self) -> &'static [Protocol];

    /// Fails if the judge would reject right answers.
    fn pack<'a>(&self, spec: &PackageSpec<'a>) -> Result<Package<'a>>;
}

pub fn names() -> Vec<&'static str> {
    FORMATS.iter().map(|format| format.name()).collect()
}

pub fn named(name: &str) -> Result<&'static dyn Format, &'static str> {
    FORMATS.iter().copied().find(|format| format.name() == name).ok_or("no such format")
}
