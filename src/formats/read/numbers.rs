//! The numbers in a package's settings.

use std::time::Duration;

use anyhow::Result;

use super::root::shown;
use crate::base::fail;
use crate::model::Points;

pub const MEBIBYTE: f64 = (1 << 20) as f64;

/// `None` for an empty text. `key` is for the message.
pub fn number(text: &str, key: &str) -> Result<Option<f64>> {
    match text.trim().parse() {
        Ok(number) if (0.0..=1e12).contains(&number) => Ok(Some(number)),
        _ if text.trim().is_empty() => Ok(None),
        _ => fail!("expected a number from 0 to 1e12 for `{key}`, found `{text}`", key, text = shown(text)),
    }
}

pub fn points(text: &str, key: &str) -> Result<Option<Points>> {
    Ok(number(text, key)?.map(Points::from_f64))
}

pub fn seconds(limit: Option<f64>) -> Result<Option<Duration>> {
    if limit.is_some_and(|limit| !(1e-3..=1e6).contains(&limit)) {
        fail!("expected a time limit of 1 ms to 1e6 s");
    }
    Ok(limit.map(Duration::from_secs_f64))
}

pub fn mebibytes(limit: Option<f64>) -> Result<Option<u64>> {
    if !limit.is_none_or(|limit| limit > 0.0 && limit <= 1e9) {
        fail!("expected a size limit above 0, up to 1e9 MiB");
    }
    Ok(limit.map(|limit| (limit * MEBIBYTE).ceil() as u64))
}
