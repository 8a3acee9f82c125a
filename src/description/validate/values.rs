//! Reads one number or one string.

use super::{Checked, Validation};
use crate::base::say;
use crate::base::wording::shortened_bytes;
use crate::description::model::{Kind, LARGEST, Rule, VariableId};
use crate::description::schedule::Step;

/// No word of a set is longer.
const KEPT_OF_STRING: usize = 1024;
/// A number that fills this is too long.
const WINDOW: usize = 64;
pub const SHOWN: usize = 45;

fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t')
}

fn ends_line(byte: u8) -> bool {
    matches!(byte, b'\n' | b'\r' | 0x1A)
}

fn first_word(bytes: &[u8]) -> &[u8] {
    let bytes = &bytes[..bytes.len().min(WINDOW)];
    let end = bytes.iter().position(|&byte| ends_line(byte) || is_blank(byte));
    &bytes[..end.unwrap_or(bytes.len())]
}

pub enum Flaw {
    NoNumber,
    Padded,
    TooPrecise,
    TooLong,
}

/// The number times ten to the `decimals`.
pub fn scaled(word: &[u8], decimals: u32) -> Result<i128, Flaw> {
    let unsigned = word.strip_prefix(b"-").unwrap_or(word);
    let point = unsigned.iter().position(|&byte| byte == b'.').unwrap_or(unsigned.len());
    let whole = &unsigned[..point];
    let fraction = unsigned.get(point + 1..).unwrap_or_default();
    let is_digits = |part: &[u8]| !part.is_empty() && part.iter().all(u8::is_ascii_digit);
    if !is_digits(whole) || point < unsigned.len() && (decimals == 0 || !is_digits(fraction)) {
        return Err(Flaw::NoNumber);
    }
    if whole.len() > 1 && whole[0] == b'0' {
        return Err(Flaw::Padded);
    }
    let missing = (decimals as usize).checked_sub(fraction.len()).ok_or(Flaw::TooPrecise)?;
    let mut value = 0i128;
    for &digit in whole.iter().chain(fraction).chain(std::iter::repeat_n(&b'0', missing)) {
        if value > LARGEST / 10 {
            return Err(Flaw::TooLong);
        }
        value = value * 10 + i128::from(digit - b'0');
    }
    match (unsigned.len() < word.len(), value) {
        // `printf` writes a small negative real as -0.00.
        (true, 0) if fraction.is_empty() => Err(Flaw::Padded),
        (true, _) => Ok(-value),
        (false, _) => Ok(value),
    }
}

/// The text of a scaled number, with no needless zero.
pub fn unscaled(value: i128, decimals: u32) -> String {
    let digits = format!("{:0width$}", value.unsigned_abs(), width = decimals as usize + 1);
    let (whole, fraction) = digits.split_at(digits.len() - decimals as usize);
    let fraction = fraction.trim_end_matches('0');
    let sign = if value < 0 { "-" } else { "" };
    let point = if fraction.is_empty() { "" } else { "." };
    format!("{sign}{whole}{point}{fraction}")
}

impl Validation<'_> {
    pub(super) fn word_ahead(&mut self) -> Checked<String> {
        Ok(shortened_bytes(first_word(self.scanner.upcoming(WINDOW)?), SHOWN))
    }

    pub(super) fn number(&mut self, variable: VariableId) -> Checked<i128> {
        let decimals = self.description.variables[variable].kind.decimals();
        let bytes = self.scanner.upcoming(WINDOW)?;
        if decimals == 0
            && let Some((value, length)) = super::quick::integer(bytes, 0)
        {
            self.scanner.pass(length);
            return Ok(value.into());
        }
        let word = first_word(bytes);
        let length = word.len();
        let flaw = match scaled(word, decimals) {
            Ok(value) => {
                self.scanner.pass(length);
                return Ok(value);
            }
            Err(flaw) => flaw,
        };
        let found = self.word_ahead()?;
        let name = self.label(variable);
        self.fault(match flaw {
            Flaw::NoNumber if decimals == 0 => {
                say!("expected a whole number for {name}, found `{found}`", name, found)
            }
            Flaw::NoNumber => say!("expected a number for {name}, found `{found}`", name, found),
            Flaw::Padded => {
                say!("expected {name} with no leading zero and no -0, found `{found}`", name, found)
            }
            Flaw::TooLong => say!("expected at most 38 digits for {name}, found `{found}`", name, found),
            Flaw::TooPrecise => say!(
                "`real({variable}, {decimals})` does not hold for {name} = {found}",
                variable = self.description.variables[variable].name,
                decimals,
                name,
                found
            ),
        })
    }

    /// Returns its length. Blanks at the end of a text count only as far as it needs them to be `shortest`.
    pub(super) fn string(&mut self, variable: VariableId, shortest: i128) -> Checked<i128> {
        let description = self.description;
        let has_blanks = description.variables[variable].kind == Kind::Text;
        let is_property = |step: &Step| matches!(step, Step::Rule(id) if matches!(description.constraints[*id].rule, Rule::Property { .. }));
        let is_needed_whole = self.table.is_some() || self.schedule.steps[variable].iter().any(is_property);
        let most_kept = if is_needed_whole { usize::MAX } else { KEPT_OF_STRING };
        self.text.clear();
        self.first_places.clear();
        let mut is_seen = [false; 256];
        let mut length = 0;
        let mut trimmed = 0;
        loop {
            let bytes = self.scanner.upcoming(1)?;
            let available = bytes.len();
            let mut used = 0;
            for &byte in bytes {
                if ends_line(byte) || is_blank(byte) && !has_blanks {
                    break;
                }
                if !is_blank(byte) {
                    trimmed = length + 1;
                }
                if !is_seen[usize::from(byte)] {
                    is_seen[usize::from(byte)] = true;
                    self.first_places.push((byte, length + 1));
                }
                length += 1;
                used += 1;
            }
            self.text.extend_from_slice(&bytes[..used.min(most_kept - self.text.len())]);
            self.scanner.pass(used);
            if used < available || available == 0 {
                break;
            }
        }
        let length = if shortest <= length.into() { shortest.max(trimmed.into()) } else { trimmed.into() };
        self.text.truncate(usize::try_from(length).unwrap_or(usize::MAX));
        Ok(length)
    }
}
