//! YAML as the judges read it. A key's type says how its value is taken, and takes any value, as the judges do.

use std::ops::Deref;

use anyhow::Result;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_ignored::Path;
use serde_json::Map;
pub use serde_json::Value;

use crate::base::{Message, ToMessage, fail, say};
use crate::model::Points;

/// Null if the text is empty, and else a table. The parser limits nesting and what aliases repeat.
pub fn parse(text: &str, file: &str) -> Result<Value> {
    let options = serde_saphyr::options! { with_snippet: false };
    match serde_saphyr::from_str_with_options::<Option<Value>>(text, options) {
        Ok(None) => Ok(Value::Null),
        Ok(Some(value)) if value.is_object() || value.is_null() => Ok(value),
        Ok(Some(_)) => fail!("expected keys with values in {file}", file),
        Err(error) => fail!("the YAML of {file} cannot be read: {why}", file, why = explained(&error)),
    }
}

fn explained(error: &serde_saphyr::Error) -> Message {
    let why = error.to_string();
    if !why.contains("budget") && !why.contains("recursi") {
        return why.to_message();
    }
    match error.location().map(|place| place.line()) {
        Some(line) => {
            say!("it grows too large or too deep in line {line}, with its aliases written out", line)
        }
        None => say!("it grows too large or too deep, with its aliases written out"),
    }
}

/// The keys that `T` has fields for, and the other keys beside them.
#[derive(Clone, Default, Deserialize)]
#[serde(try_from = "Value", bound = "T: Default + DeserializeOwned")]
pub struct Table<T> {
    keys: T,
    pub unused: Map<String, Value>,
    /// It is written as a table, even if as an empty one.
    pub is_present: bool,
    /// The value that is written in place of a table.
    pub shorthand: Value,
}

impl<T: Default + DeserializeOwned> TryFrom<Value> for Table<T> {
    type Error = serde_json::Error;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        if !value.is_object() {
            return Ok(Self { shorthand: value, ..Self::default() });
        }
        let mut unused = Map::new();
        let keys = serde_ignored::deserialize(&value, |path| {
            if let Path::Map { key, .. } = path {
                let value = value[&key].clone();
                unused.insert(key, value);
            }
        })?;
        Ok(Self { keys, unused, is_present: true, shorthand: Value::Null })
    }
}

impl<T> Table<T> {
    /// Fails if one of these unused keys is set, since it would change a verdict.
    pub fn refuse(&self, keys: &[&str]) -> Result<()> {
        match keys.iter().find(|&&key| self.unused.get(key).is_some_and(is_set)) {
            Some(key) => fail!("`{key}` is not supported", key),
            None => Ok(()),
        }
    }
}

impl<T> Deref for Table<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.keys
    }
}

/// Any value as text. Null is empty.
#[derive(Clone, Default, Deserialize)]
#[serde(from = "Value")]
pub struct Text(pub String);

impl From<Value> for Text {
    fn from(value: Value) -> Self {
        Self(match value {
            Value::Null => String::new(),
            Value::String(text) => text,
            other => other.to_string(),
        })
    }
}

impl PartialEq<&str> for Text {
    fn eq(&self, other: &&str) -> bool {
        self.0 == *other
    }
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

/// The items of a list, or a lone value.
#[derive(Clone, Default, Deserialize)]
#[serde(from = "Value")]
pub struct List(pub Vec<String>);

impl From<Value> for List {
    fn from(value: Value) -> Self {
        Self(match value {
            Value::Null => Vec::new(),
            Value::Array(items) => items.into_iter().map(|item| Text::from(item).0).collect(),
            lone => vec![Text::from(lone).0],
        })
    }
}

/// The items of a list, or the words of a text.
#[derive(Clone, Default, PartialEq, Deserialize)]
#[serde(from = "Value")]
pub struct Words(pub Vec<String>);

impl From<Value> for Words {
    fn from(value: Value) -> Self {
        match value {
            Value::String(text) => Self(text.split_whitespace().map(String::from).collect()),
            other => Self(List::from(other).0),
        }
    }
}

pub fn is_set(value: &Value) -> bool {
    !["", "false", "False", "[]", "{}"].contains(&&*Text::from(value.clone()))
}

/// For `deserialize_with`: any value is true, unless it is empty or false.
pub fn switch<'de, D: Deserializer<'de>>(source: D) -> Result<bool, D::Error> {
    Ok(is_set(&Value::deserialize(source)?))
}

/// For `deserialize_with`, where a key with no value differs from no key.
pub fn present<'de, D: Deserializer<'de>, T: Deserialize<'de>>(source: D) -> Result<Option<T>, D::Error> {
    T::deserialize(source).map(Some)
}

pub fn to_string(value: &impl Serialize) -> Result<String> {
    let options = serde_saphyr::ser_options! { compact_list_indent: true, prefer_block_scalars: false };
    Ok(serde_saphyr::to_string_with_options(value, options)?)
}

/// A whole number has no decimal point, since some judges take nothing else.
pub struct Number(pub f64);

impl From<Points> for Number {
    fn from(points: Points) -> Self {
        Self(points.to_f64())
    }
}

impl Serialize for Number {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.0.fract() == 0.0 {
            serializer.serialize_i64(self.0 as i64)
        } else {
            serializer.serialize_f64(self.0)
        }
    }
}
