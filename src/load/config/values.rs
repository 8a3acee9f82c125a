//! The values that keys take. Each is checked once, the same way for a flag and for the config.

use std::fmt::Display;
use std::str::FromStr;
use std::time::Duration;

use serde::{Deserialize, Deserializer};

use crate::base::names::is_plain;
use crate::base::wording::printable;
use crate::model::Streams;

/// Reads a config string as its flag would be read.
pub fn parsed<'de, D, T>(deserializer: D) -> Result<Option<T>, D::Error>
where
    D: Deserializer<'de>,
    T: FromStr<Err: Display>,
{
    String::deserialize(deserializer)?.parse().map(Some).map_err(serde::de::Error::custom)
}

/// Reads a config number as its flag would be read.
pub fn number<'de, D, T>(deserializer: D) -> Result<Option<T>, D::Error>
where
    D: Deserializer<'de>,
    T: FromStr<Err: Display>,
{
    f64::deserialize(deserializer)?.to_string().parse().map(Some).map_err(serde::de::Error::custom)
}

/// A list of one may stand without its brackets.
pub fn one_or_more<'de, D: Deserializer<'de>, T: From<String>>(deserializer: D) -> Result<Vec<T>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "expected a string, or a list of strings")]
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

fn amount(text: &str, unit: &str) -> Result<f64, String> {
    let number = text.parse().ok().filter(|number| (1e-6..=1e9).contains(number));
    number.ok_or_else(|| {
        format!("expected a number of {unit} above 0, such as 2 or 0.5, found `{}`", printable(text))
    })
}

#[derive(Clone, Copy, Debug)]
pub struct Seconds(pub Duration);

impl FromStr for Seconds {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        amount(text, "seconds").map(|seconds| Self(Duration::from_secs_f64(seconds)))
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Mebibytes {
    pub bytes: u64,
}

impl FromStr for Mebibytes {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        amount(text, "MiB").map(|mebibytes| Self { bytes: (mebibytes * f64::from(1 << 20)) as u64 })
    }
}

#[derive(Clone, Copy, Debug)]
pub struct PointsKey(pub f64);

impl FromStr for PointsKey {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let points = text.parse().ok().filter(|points| (0.0..=1e6).contains(points));
        points
            .map(Self)
            .ok_or_else(|| format!("expected from 0 to a million points, found `{}`", printable(text)))
    }
}

/// One part of a path, which cannot lead out of its folder.
#[derive(Clone, Debug)]
pub struct PlainName(pub String);

impl FromStr for PlainName {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        if !is_plain(name) {
            return Err(format!(
                "expected a plain name, with no `/`, `\\` or drive, found `{}`",
                printable(name)
            ));
        }
        Ok(Self(name.to_owned()))
    }
}

/// What follows the last dot of a file name.
#[derive(Clone, Debug)]
pub struct Extension(pub String);

impl FromStr for Extension {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let extension = text.trim_start_matches("*.").trim_start_matches('.');
        if extension.is_empty() || !extension.chars().all(|c| c.is_alphanumeric() || "_-".contains(c)) {
            return Err(format!("expected an extension such as `txt`, found `{}`", printable(text)));
        }
        Ok(Self(extension.to_owned()))
    }
}
