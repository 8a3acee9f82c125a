//! YAML as loosely typed as the judges take it, and the numbers in it.

use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
pub use serde_json::Value;

use super::root::{Root, shown};
use crate::base::wording::printable;

/// A table of keys, which is empty if there is no such file. The parser limits nesting and what aliases repeat.
pub fn table(root: &Root, name: &str) -> Result<Value> {
    let options = serde_saphyr::options! { with_snippet: false };
    let value: Option<Value> =
        serde_saphyr::from_str_with_options(&root.text(name)?, options).map_err(|error| {
            let why = match printable(error.to_string()) {
                why if why.contains("budget") || why.contains("recursi") => {
                    let line = error
                        .location()
                        .map(|place| format!(" in line {}", place.line()))
                        .unwrap_or_default();
                    format!("it grows too large or too deep{line}, with its aliases written out")
                }
                why => why,
            };
            anyhow!("the YAML of {} cannot be read: {why}", shown(name))
        })?;
    let value = value.unwrap_or_default();
    ensure!(value.is_object() || value.is_null(), "expected keys with values in {}", shown(name));
    Ok(value)
}

/// Empty for what is not there.
pub fn text(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

/// The items of a list, or a lone value.
pub fn list(value: &Value) -> Vec<String> {
    match value {
        Value::Null => Vec::new(),
        Value::Array(items) => items.iter().map(text).collect(),
        lone => vec![text(lone)],
    }
}

/// The items of a list, or the words of a text.
pub fn words(value: &Value) -> Vec<String> {
    value.as_str().map_or_else(|| list(value), |text| text.split_whitespace().map(String::from).collect())
}

pub fn is_set(value: &Value) -> bool {
    !["", "false", "False", "[]", "{}"].contains(&&text(value)[..])
}

pub fn refuse_any(table: &Value, keys: &[&str]) -> Result<()> {
    match keys.iter().find(|key| is_set(&table[key])) {
        Some(key) => bail!("`{key}` is not supported"),
        None => Ok(()),
    }
}

pub fn number(table: &Value, key: &str) -> Result<Option<f64>> {
    number_in(&text(&table[key]), key)
}

/// `None` for an empty text. `key` is for the message.
pub fn number_in(text: &str, key: &str) -> Result<Option<f64>> {
    let number = || text.trim().parse().ok().filter(|number| (0.0..=1e12).contains(number));
    let expected = || format!("expected a number from 0 to 1e12 for `{key}`, found `{}`", shown(text));
    (!text.trim().is_empty()).then(|| number().with_context(expected)).transpose()
}

pub fn seconds(limit: Option<f64>) -> Result<Option<Duration>> {
    ensure!(
        limit.is_none_or(|limit| (1e-3..=1e6).contains(&limit)),
        "expected a time limit of 1 ms to 1e6 s"
    );
    Ok(limit.map(Duration::from_secs_f64))
}

pub fn mebibytes(limit: Option<f64>) -> Result<Option<u64>> {
    ensure!(
        limit.is_none_or(|limit| limit > 0.0 && limit <= 1e9),
        "expected a size limit above 0, up to 1e9 MiB"
    );
    Ok(limit.map(|limit| (limit * MEBIBYTE).ceil() as u64))
}

pub const MEBIBYTE: f64 = (1 << 20) as f64;

/// It matches from the start of a name, as in Python.
pub fn regex(pattern: &str) -> Result<regex::Regex> {
    let built = regex::RegexBuilder::new(&format!("^(?:{pattern})")).size_limit(1 << 20).build();
    built.map_err(|_| anyhow!("the regular expression `{}` is not supported", shown(pattern)))
}
