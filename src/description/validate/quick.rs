//! Tight loops for arrays and columns of whole numbers that are only compared.
//!
//! They take what is plainly right, and stop before anything else. The general code then reads that, and words the fault.

use super::{Checked, Validation};
use crate::description::expr::Values;
use crate::description::model::{Item, Kind, ScopeId, ScopeKind, VariableId};
use crate::description::schedule::Step;

/// The number of at most 18 digits at `start`, and the offset of the blank or the line end after it.
#[inline(always)]
pub fn integer(bytes: &[u8], start: usize) -> Option<(i64, usize)> {
    let window: &[u8; 24] = bytes.get(start..)?.first_chunk()?;
    let first = usize::from(window[0] == b'-');
    let mut value = 0i64;
    let mut end = first;
    // Eight digits at once. A byte is a digit if its high half is 3, and stays so after adding 6.
    let eight = u64::from_le_bytes(*window[first..].first_chunk()?);
    let high_halves = 0xF0F0_F0F0_F0F0_F0F0;
    let digits = eight ^ 0x3030_3030_3030_3030;
    let count = ((digits | digits.wrapping_add(0x0606_0606_0606_0606)) & high_halves).trailing_zeros() / 8;
    if count > 0 {
        let pairs = ((digits << (64 - 8 * count)).wrapping_mul(10 << 8 | 1) >> 8) & 0x00FF_00FF_00FF_00FF;
        let fours = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_FFFF_0000_FFFF;
        value = (fours.wrapping_mul(10_000 << 32 | 1) >> 32) as i64;
        end += count as usize;
    }
    while end < first + 18 && window[end].is_ascii_digit() {
        value = value * 10 + i64::from(window[end] - b'0');
        end += 1;
    }
    let is_padded = window[first] == b'0' && end > 1;
    if count == 0 || is_padded || !matches!(window[end], b' ' | b'\t' | b'\n' | b'\r') {
        return None;
    }
    Some((if first == 1 { -value } else { value }, start + end))
}

#[inline(always)]
fn past_blanks(bytes: &[u8], mut at: usize) -> usize {
    while matches!(bytes.get(at), Some(b' ' | b'\t')) {
        at += 1;
    }
    at
}

#[inline(always)]
fn comparisons_hold(steps: &[Step], values: &[i128]) -> bool {
    steps
        .iter()
        .all(|step| matches!(step, Step::Compare(_, comparison) if comparison.holds(Values::of(values))))
}

impl<'a> Validation<'a> {
    pub(super) fn is_plain(&self, variable: VariableId) -> bool {
        self.table.is_none()
            && self.description.variables[variable].kind == Kind::Integer
            && self.schedule.steps[variable].iter().all(|step| matches!(step, Step::Compare(..)))
    }

    /// The fields of the scope's lines, if each is a single plain value.
    pub(super) fn plain_row(&self, scope: ScopeId, body: &'a [Item]) -> Option<&'a [VariableId]> {
        let [Item::Line(fields)] = body else { return None };
        let is_plain = fields.iter().all(|&field| self.is_plain(field) && !self.description.is_array(field));
        (is_plain && self.description.scopes[scope].kind == ScopeKind::Lines).then_some(fields)
    }

    /// Takes at most `most` elements from the buffer, and returns their number.
    pub(super) fn quick_elements(&mut self, variable: VariableId, most: i128) -> Checked<i128> {
        let most = u64::try_from(most).unwrap_or(u64::MAX);
        let narrowed = |limit: &i128| *limit.clamp(&i64::MIN.into(), &i64::MAX.into()) as i64;
        let low = narrowed(self.ranges[variable].start());
        let high = narrowed(self.ranges[variable].end());
        let steps = &self.schedule.steps[variable][..];
        let bytes = self.scanner.upcoming(1)?;
        let mut taken = 0;
        let mut used = 0;
        while taken < most {
            let Some((value, end)) = integer(bytes, past_blanks(bytes, used)) else { break };
            self.values[variable] = value.into();
            if value < low || value > high || !comparisons_hold(steps, &self.values) {
                break;
            }
            taken += 1;
            used = end;
        }
        self.scanner.pass(used);
        Ok(taken.into())
    }

    /// Takes at most `most` whole lines from the buffer, and returns their number.
    pub(super) fn quick_rows(&mut self, fields: &[VariableId], most: i128) -> Checked<i128> {
        let most = usize::try_from(most).unwrap_or(usize::MAX);
        let bytes = self.scanner.upcoming(1)?;
        let mut taken = 0;
        let mut used = 0;
        'rows: while taken < most {
            let mut at = past_blanks(bytes, used);
            for &field in fields {
                let Some((value, end)) = integer(bytes, at) else { break 'rows };
                self.values[field] = value.into();
                if !self.ranges[field].contains(&value.into())
                    || !comparisons_hold(&self.schedule.steps[field], &self.values)
                {
                    break 'rows;
                }
                at = past_blanks(bytes, end);
            }
            used = match bytes[at..] {
                [b'\n', ..] => at + 1,
                [b'\r', b'\n', ..] => at + 2,
                _ => break,
            };
            taken += 1;
        }
        if taken > 0 {
            self.scanner.pass_lines(taken, used);
            self.line = self.scanner.line() - 1;
            self.lines_read += taken as u64;
        }
        Ok(taken as i128)
    }
}
