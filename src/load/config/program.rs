//! A program, as a flag or the config names it.

use std::ffi::OsString;
use std::fmt;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::value::MapAccessDeserializer;
use serde::de::{self, Deserializer, MapAccess};

use super::written_path::resolve_path;
use crate::base::{Message, fail, paths};
use crate::model::{ProgramSpec, Protocol};
use crate::program::SEARCH_OPTIONS;

#[derive(Clone, Debug)]
pub struct ProgramKey {
    /// From the working folder, once the config is loaded.
    pub file: PathBuf,
    pub flags: Option<Vec<OsString>>,
    /// Only for a checker or an interactor.
    pub protocol: Option<Protocol>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct InlineTable {
    file: String,
    flags: Option<Vec<String>>,
    protocol: Option<Protocol>,
}

impl ProgramKey {
    pub fn spec(&self) -> ProgramSpec {
        let file = crate::store::archive::open_file(&self.file).unwrap_or_else(|_| self.file.clone());
        ProgramSpec { flags: self.flags.clone(), ..ProgramSpec::of(file) }
    }

    pub fn of_file(file: impl Into<PathBuf>) -> Self {
        Self { file: file.into(), flags: None, protocol: None }
    }

    pub(super) fn check_has_no_protocol(&self) -> Result<(), Message> {
        if self.protocol.is_some() {
            fail!("only a checker or an interactor can have a `protocol`");
        }
        Ok(())
    }

    /// Makes its paths start from `base`, the config's folder.
    pub(super) fn resolve(&mut self, base: &Path) -> Result<(), Message> {
        resolve_path(&mut self.file, base)?;
        // The compiler runs elsewhere, so paths among the flags become absolute.
        for flag in self.flags.iter_mut().flatten() {
            let text = flag.to_string_lossy();
            let option = SEARCH_OPTIONS.into_iter().find(|option| text.starts_with(option));
            let path = &text[option.map_or(0, str::len)..];
            if !path.is_empty() && base.join(path).exists() {
                let mut absolute = OsString::from(option.unwrap_or_default());
                let real = paths::real(&base.join(path));
                absolute.push(crate::os::for_any_program(&real).unwrap_or(real));
                *flag = absolute;
            }
        }
        Ok(())
    }
}

impl From<OsString> for ProgramKey {
    fn from(path: OsString) -> Self {
        Self::of_file(paths::find_at_start(Path::new(""), path.as_ref()))
    }
}

impl<'de> Deserialize<'de> for ProgramKey {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(PathOrTable)
    }
}

struct PathOrTable;

impl<'de> de::Visitor<'de> for PathOrTable {
    type Value = ProgramKey;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a program")
    }

    fn visit_str<E: de::Error>(self, path: &str) -> Result<ProgramKey, E> {
        Ok(ProgramKey::of_file(path))
    }

    fn visit_map<M: MapAccess<'de>>(self, table: M) -> Result<ProgramKey, M::Error> {
        let InlineTable { file, flags, protocol } =
            InlineTable::deserialize(MapAccessDeserializer::new(table))?;
        Ok(ProgramKey {
            file: file.into(),
            protocol,
            flags: flags.map(|flags| flags.into_iter().map(Into::into).collect()),
        })
    }
}
