//! YAML as the judges read it. A key's type says how its value is taken, and takes any value, as the judges do.

mod parse;
mod scalar;

use std::ops::Deref;

use anyhow::Result;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_ignored::Path;
use serde_json::Map;
pub use serde_json::Value;

pub use self::parse::parse;
use self::scalar::printed;
use crate::base::fail;
use crate::base::wording::shortened;
use crate::model::Points;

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

    /// Fails on an unused key that is not among the words of `harmless`.
    pub fn allow(&self, harmless: &[&str]) -> Result<()> {
        for key in self.unused.keys() {
            require_known(key, harmless)?;
        }
        Ok(())
    }

    /// As `allow`, for the value of `key`, which has no shorthand.
    pub fn allow_in(&self, key: &str, harmless: &[&str]) -> Result<()> {
        if is_set(&self.shorthand) {
            fail!("expected keys with values in `{key}`", key);
        }
        self.allow(harmless)
    }
}

/// `known` has lists of words.
pub fn require_known(key: &str, known: &[&str]) -> Result<()> {
    if known.iter().flat_map(|words| words.split_whitespace()).all(|word| word != key) {
        fail!(
            "the key `{key}` is unknown here\nCorrect it, or remove it if it changes no verdict.",
            key = shortened(key, 80)
        );
    }
    Ok(())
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
        Self(if value.is_null() { String::new() } else { printed(value) })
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
            Value::Array(items) => items.into_iter().map(printed).collect(),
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

/// Tells whether Python takes the value as true.
pub fn is_set(value: &Value) -> bool {
    match value {
        Value::Null => false,
        Value::Bool(is_true) => *is_true,
        Value::Number(number) => number.as_f64() != Some(0.0),
        Value::String(text) => !text.is_empty(),
        Value::Array(items) => !items.is_empty(),
        Value::Object(table) => !table.is_empty(),
    }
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
