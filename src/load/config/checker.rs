//! The `checker` key: a comparer's name, or a program.

use std::ffi::OsString;
use std::path::Path;

use serde::{Deserialize, Deserializer};

use super::program::ProgramKey;
use crate::base::wording::{printable, suggestion};
use crate::base::{Message, fail, say};
use crate::model::CheckerSpec;
use crate::text::Comparer;

#[derive(Clone, Debug)]
pub enum CheckerKey {
    Comparer(Comparer),
    Program(ProgramKey),
}

impl CheckerKey {
    fn of(program: ProgramKey) -> Self {
        program.file.to_str().and_then(Comparer::named).map_or(Self::Program(program), Self::Comparer)
    }

    /// A program keeps the protocol that the package declares for it, unless the key gives another.
    pub fn spec(&self, of_package: Option<&CheckerSpec>) -> CheckerSpec {
        match self {
            Self::Comparer(comparer) => CheckerSpec::Comparer(*comparer),
            Self::Program(program) => CheckerSpec::Program(
                program.spec(),
                program.protocol.or_else(|| of_package?.protocol_of(&program.spec().file)),
            ),
        }
    }

    pub(super) fn from_flag(text: OsString) -> Result<Self, Message> {
        if let Some(comparer) = text.to_str().and_then(Comparer::named) {
            return Ok(Self::Comparer(comparer));
        }
        let key = Self::Program(text.into());
        key.check_is_no_typo()?;
        Ok(key)
    }

    pub(super) fn resolve(&mut self, base: &Path) -> Result<(), Message> {
        if let Self::Program(program) = self {
            program.resolve(base)?;
        }
        self.check_is_no_typo()
    }

    fn check_is_no_typo(&self) -> Result<(), Message> {
        let Self::Program(ProgramKey { file, .. }) = self else { return Ok(()) };
        let name = printable(file.file_name().unwrap_or_default());
        if let Some(Ok(tolerance)) = name.strip_prefix("float:").map(|text| text.trim().parse::<f64>()) {
            if tolerance >= 1.0 {
                fail!(
                    "the checker `{name}` would accept nearly any number\n\
                     Give a tolerance below 1, as in `float:1e-6`.",
                    name
                );
            }
            if tolerance.is_sign_positive() && tolerance < Comparer::FINEST_TOLERANCE {
                fail!(
                    "the tolerance of the checker `{name}` is too small\n\
                     Give `float:1e-15` or more, or `float:0` for exactly equal numbers.",
                    name
                );
            }
        }
        if !file.exists() && (file.extension().is_none() || name.starts_with("float:")) {
            let unknown = say!("the checker `{name}` is neither a file nor a built-in comparer", name);
            return Err(Message::lines([unknown, suggestion(&name, &Comparer::names())]));
        }
        Ok(())
    }
}

impl<'de> Deserialize<'de> for CheckerKey {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        ProgramKey::deserialize(deserializer).map(Self::of)
    }
}
