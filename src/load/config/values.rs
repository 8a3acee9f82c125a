//! The values that keys take. Each is checked once, the same way for a flag and for the config.

use std::str::FromStr;
use std::time::Duration;

use serde::{Deserialize, Deserializer};

use super::mistakes::refused;
use crate::base::names::is_plain;
use crate::base::{Message, ToMessage, fail};
use crate::model::{Points, Streams};

/// Reads a config string as its flag would be read.
pub fn parsed<'de, D, T>(deserializer: D) -> Result<Option<T>, D::Error>
where
    D: Deserializer<'de>,
    T: FromStr<Err: ToMessage>,
{
    String::deserialize(deserializer)?.parse().map(Some).map_err(refused)
}

/// Reads a config number as its flag would be read.
pub fn number<'de, D, T>(deserializer: D) -> Result<Option<T>, D::Error>
where
    D: Deserializer<'de>,
    T: FromStr<Err: ToMessage>,
{
    f64::deserialize(deserializer)?.to_string().parse().map(Some).map_err(refused)
}

pub fn points<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Points>, D::Error> {
    parse_points(&f64::deserialize(deserializer)?.to_string()).map(Some).map_err(refused)
}

/// A number may stand without quotes.
#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a string or a whole number")]
enum Word {
    Text(String),
    Number(i64),
}

impl From<Word> for String {
    fn from(word: Word) -> Self {
        match word {
            Word::Text(text) => text,
            Word::Number(number) => number.to_string(),
        }
    }
}

pub fn word<'de, D: Deserializer<'de>, T: From<String>>(deserializer: D) -> Result<T, D::Error> {
    Ok(String::from(Word::deserialize(deserializer)?).into())
}

pub fn words<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    Ok(Vec::<Word>::deserialize(deserializer)?.into_iter().map(String::from).collect())
}

/// A list with a single item may stand without its brackets.
pub fn one_or_more<'de, D: Deserializer<'de>, T: From<String>>(deserializer: D) -> Result<Vec<T>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "expected a string or a list of strings")]
    enum Strings {
        One(String),
        More(Vec<String>),
    }
    Ok(match Strings::deserialize(deserializer)? {
        Strings::One(only) => vec![only.into()],
        Strings::More(all) => all.into_iter().map(T::from).collect(),
    })
}

#[derive(Clone, Copy, Debug, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum IoKey {
    Files,
    Streams,
    Either,
}

impl IoKey {
    pub fn streams(self) -> Option<Streams> {
        match self {
            Self::Files => Some(Streams::default()),
            Self::Streams => Some(Streams::BOTH),
            Self::Either => None,
        }
    }
}

fn amount(text: &str) -> Option<f64> {
    text.parse().ok().filter(|number| (1e-6..=1e9).contains(number))
}

#[derive(Clone, Copy, Debug)]
pub struct Seconds(pub Duration);

impl FromStr for Seconds {
    type Err = Message;

    fn from_str(text: &str) -> Result<Self, Message> {
        match amount(text) {
            Some(seconds) => Ok(Self(Duration::from_secs_f64(seconds))),
            None => fail!("expected seconds above 0, such as 2 or 0.5, found `{text}`", text),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Mebibytes {
    pub bytes: u64,
}

impl FromStr for Mebibytes {
    type Err = Message;

    fn from_str(text: &str) -> Result<Self, Message> {
        match amount(text) {
            Some(mebibytes) => Ok(Self { bytes: (mebibytes * f64::from(1 << 20)) as u64 }),
            None => fail!("expected a number of MiB above 0, such as 2 or 0.5, found `{text}`", text),
        }
    }
}

pub fn parse_points(text: &str) -> Result<Points, Message> {
    match text.parse() {
        Ok(points @ 0.0..=1e6) => Ok(Points::from_f64(points)),
        _ => fail!("expected from 0 to a million points, found `{text}`", text),
    }
}

/// One part of a path, which cannot lead out of its folder.
#[derive(Clone, Debug)]
pub struct PlainName(pub String);

impl FromStr for PlainName {
    type Err = Message;

    fn from_str(name: &str) -> Result<Self, Message> {
        if !is_plain(name) {
            fail!("expected a plain name, with no `/`, `\\` or drive, found `{name}`", name);
        }
        Ok(Self(name.to_owned()))
    }
}

/// What follows the last dot of a file name.
#[derive(Clone, Debug)]
pub struct Extension(pub String);

impl FromStr for Extension {
    type Err = Message;

    fn from_str(text: &str) -> Result<Self, Message> {
        let extension = text.trim_start_matches("*.").trim_start_matches('.');
        if extension.is_empty() || !extension.chars().all(|c| c.is_alphanumeric() || "_-".contains(c)) {
            fail!("expected an extension such as `txt`, found `{text}`", text);
        }
        Ok(Self(extension.to_owned()))
    }
}
