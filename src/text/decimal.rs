//! Numbers with every digit that their text has, which a `f64` would round.

use std::io;

use super::{Readable, Words};

/// The value is `0.digits` times ten to the `exponent`. Equal numbers have equal fields.
#[derive(Default, PartialEq)]
pub struct Decimal {
    is_negative: bool,
    /// With no zero at either end.
    digits: String,
    exponent: i64,
}

impl Decimal {
    pub fn parse(text: &str) -> Option<Self> {
        text.parse::<f64>().ok()?;
        let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let mantissa = mantissa.trim_start_matches(['+', '-']);
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        if whole.contains(char::is_alphabetic) {
            return None; // It is `inf` or `nan`.
        }
        let all = [whole, fraction].concat();
        let digits = all.trim_start_matches('0');
        if digits.is_empty() {
            return Some(Self::default());
        }
        Some(Self {
            is_negative: text.starts_with('-'),
            digits: digits.trim_end_matches('0').to_owned(),
            exponent: i64::from(exponent.parse::<i32>().ok()?) + digits.len() as i64 - fraction.len() as i64,
        })
    }

    pub fn is_zero(&self) -> bool {
        self.digits.is_empty()
    }
}

/// Tells whether some word of the text is a number with a decimal point.
pub fn has_real_number(text: &dyn Readable) -> io::Result<bool> {
    let mut words = Words::new(text.reader()?)?;
    while !words.is_done() {
        if words.text.contains(&b'.') && str::from_utf8(&words.text).ok().and_then(Decimal::parse).is_some() {
            return Ok(true);
        }
        words.advance()?;
    }
    Ok(false)
}
