//! Keys whose values hold `{dir}` or `{name}`, and so differ from one problem to the next.

use std::path::Path;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use toml::{Table, Value};

use super::keys::Keys;
use super::mistakes::explained;
use super::problem::default_name;
use crate::base::{Message, paths};

static PLACEHOLDER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\{dir\}|\{name\}").expect("the pattern is valid"));

/// The text of a test, a program's arguments and a description are taken as they are written.
const VERBATIM_KEYS: [&str; 6] = ["dir", "input", "args", "validator_args", "input_format", "constraints"];

pub fn has_placeholder(text: &str) -> bool {
    text.contains("{dir}") || text.contains("{name}")
}

/// A `[[problem]]`, or `[defaults]`.
#[derive(Default)]
pub struct Template {
    pub keys: Keys,
    /// The same keys as TOML, if any of them has a placeholder.
    table: Option<Table>,
}

/// What the placeholders stand for in one problem.
pub struct Placeholders<'a> {
    /// The config's folder.
    base: &'a Path,
    dir: &'a str,
    name: String,
}

impl Template {
    pub fn new(keys: Keys, table: Option<Table>) -> Self {
        Self { keys, table: table.filter(|table| has_placeholder(&table.to_string())) }
    }

    pub fn has_placeholders(&self) -> bool {
        self.table.is_some()
    }

    pub fn filled(&self, placeholders: &Placeholders) -> Result<Keys, Message> {
        let Some(mut table) = self.table.clone() else { return Ok(self.keys.clone()) };
        for (key, value) in &mut table {
            placeholders.fill(key, value);
        }
        table.try_into().map_err(|error: toml::de::Error| explained(error.message(), ""))
    }
}

impl<'a> Placeholders<'a> {
    /// `dir` starts from `base`. A `name` that is itself made of placeholders does not count for `{name}`.
    pub fn new(base: &'a Path, dir: &'a str, keys: &Keys) -> Self {
        let name = match &keys.name {
            Some(name) if !has_placeholder(&name.0) => name.0.clone(),
            _ => {
                let folder = paths::find_at_start(base, dir.as_ref());
                default_name(&folder, &paths::real(&folder))
            }
        };
        Self { base, dir, name }
    }

    fn fill(&self, key: &str, value: &mut Value) {
        match value {
            _ if VERBATIM_KEYS.contains(&key) => {}
            Value::Array(items) => {
                for item in items {
                    self.fill(key, item);
                }
            }
            Value::Table(table) => {
                for (key, value) in table {
                    self.fill(key, value);
                }
            }
            // A file may really have such a name.
            Value::String(text) if has_placeholder(text) && !self.base.join(&*text).exists() => {
                *text =
                    PLACEHOLDER.replace_all(text, |found: &Captures| self.value(key, &found[0])).into_owned();
            }
            _ => {}
        }
    }

    fn value(&self, key: &str, placeholder: &str) -> String {
        let text = if placeholder == "{dir}" { self.dir } else { &self.name };
        match key {
            "name" => text.replace(['/', '\\'], "-"),
            "files" => globset::escape(text),
            _ => text.to_owned(),
        }
    }
}
