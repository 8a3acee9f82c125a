//! Packages for judges, one file per format.

mod cpp;
mod destination;
mod dmoj;
mod exam;
mod kattis;
mod package;
mod themis;

use anyhow::Result;

pub use destination::Destination;
pub use exam::Exam;
pub use package::Package;

static FORMATS: &[&dyn Format] = &[&themis::Themis, &dmoj::DMOJ, &dmoj::VNOJ, &kattis::Kattis];

pub trait Format: Sync {
    fn name(&self) -> &'static str;

    /// The name of a problem's own folder.
    fn folder(&self, exam: &Exam) -> String;

    /// Tells whether a lone problem may do without that folder, and lie in `destination` itself.
    fn may_fill(&self, destination: &Destination) -> bool;

    /// Fails if the judge would reject right answers.
    fn pack<'a>(&self, exam: &Exam<'a>) -> Result<Package<'a>>;
}

pub fn names() -> Vec<&'static str> {
    FORMATS.iter().map(|format| format.name()).collect()
}

pub fn named(name: &str) -> Result<&'static dyn Format, &'static str> {
    FORMATS.iter().copied().find(|format| format.name() == name).ok_or("no such format")
}
