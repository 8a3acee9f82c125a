//! The packages of judges. Each judge has a folder, with a reader that gives settings and a writer that takes a problem.

mod cms;
mod destination;
mod dmoj;
mod kattis;
mod package;
mod polygon;
pub mod read;
mod settings;
pub mod themis;
mod write;
mod xml;
mod yaml;

use anyhow::Result;

pub use destination::Destination;
pub use package::{Difference, Package};
pub use settings::{ListedTest, PackageFolder, PackageSettings, TestSettings};
pub use themis::settings::is_settings_file;
pub use write::{JuryProgram, PackageSpec};

use self::read::Reader;
use self::write::names::{as_code, safe_on_windows};
use crate::base::{Message, ToMessage};
use crate::model::{Problem, Protocol};

/// Whatever differs by judge is a `match` with no wildcard, so the compiler names each place for a new judge.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum, strum::VariantArray)]
pub enum Format {
    Themis,
    Dmoj,
    Vnoj,
    Kattis,
    Cms,
    Polygon,
}

impl Format {
    /// `None` if the judge's packages do not list their tests, or have the reader of another judge.
    fn reader(self) -> Option<&'static Reader> {
        match self {
            Self::Themis | Self::Vnoj => None,
            Self::Dmoj => Some(&dmoj::read::READER),
            Self::Kattis => Some(&kattis::read::READER),
            Self::Cms => Some(&cms::read::READER),
            Self::Polygon => Some(&polygon::read::READER),
        }
    }

    /// The name of a problem's own folder.
    pub fn folder(self, problem: &Problem) -> String {
        match self {
            Self::Themis => safe_on_windows(&problem.name),
            Self::Dmoj | Self::Vnoj | Self::Kattis | Self::Cms | Self::Polygon => as_code(&problem.name),
        }
    }

    /// Tells whether a lone problem may do without its own folder, and lie in `destination` itself.
    pub fn may_fill(self, destination: &Destination) -> bool {
        match self {
            // Themis opens a folder of problems.
            Self::Themis => false,
            // The folder's name is the problem's code.
            Self::Kattis => destination.is_zip() || as_code(&destination.name()) == destination.name(),
            Self::Dmoj | Self::Vnoj | Self::Cms | Self::Polygon => true,
        }
    }

    /// The protocols in which the judge can call a checker with no adapter.
    pub fn protocols(self) -> &'static [Protocol] {
        match self {
            Self::Themis => &[Protocol::Themis],
            Self::Dmoj | Self::Polygon => &[Protocol::Testlib],
            Self::Vnoj => &[Protocol::Testlib, Protocol::Cms, Protocol::Themis],
            Self::Kattis => &[Protocol::Kattis],
            Self::Cms => &[Protocol::Cms],
        }
    }
}

impl ToMessage for Format {
    fn to_message(&self) -> Message {
        Message::verbatim(match self {
            Self::Themis => "Themis",
            Self::Dmoj => "DMOJ",
            Self::Vnoj => "VNOJ",
            Self::Kattis => "Kattis",
            Self::Cms => "CMS",
            Self::Polygon => "Polygon",
        })
    }
}

/// Fails if the judge has no place for a part of the problem.
pub fn pack<'a>(spec: &PackageSpec<'a>) -> Result<Package<'a>> {
    spec.problem.rules.require_no_doubt(&spec.problem.name)?;
    let mut package = match spec.format {
        Format::Themis => themis::write::package(spec),
        Format::Dmoj | Format::Vnoj => dmoj::write::package(spec),
        Format::Kattis => kattis::write::package(spec),
        Format::Cms => cms::write::package(spec),
        Format::Polygon => polygon::write::package(spec),
    }?;
    write::judge_rules::lose_judge_rules(&mut package, spec);
    Ok(package)
}
