//! Wrong outputs, made from a right one.

use std::io::{self, Read};

use crate::text::{self, Readable};

/// The start of a longer answer is as wrong as is needed.
const LONGEST: u64 = 16 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Damage {
    /// Nothing, or nonsense: no checker should take it.
    Junk,
    /// Every word is changed, and the form is kept. Now and then such an output is right too.
    Shifted,
    /// The output starts as the answer does. Many checkers read all of an output, but only the start of an answer.
    Tail,
}

#[derive(PartialEq)]
pub struct Garbage {
    pub damage: Damage,
    pub text: Vec<u8>,
}

impl Garbage {
    fn new(damage: Damage, text: &[u8]) -> Self {
        let text = if text.is_empty() { Vec::new() } else { [text.trim_ascii_end(), b"\n"].concat() };
        Self { damage, text }
    }
}

pub fn from_answer(answer: &dyn Readable) -> io::Result<Vec<Garbage>> {
    let mut plain = Vec::new();
    text::copy_as_plain_text(answer.reader()?.take(LONGEST), &mut plain)?;
    let plain = plain.trim_ascii();
    let words = || plain.split_inclusive(u8::is_ascii_whitespace);
    let shifted = |kept: usize, sign: i8| {
        let changed = words().skip(kept).flat_map(|word| shift(word, sign));
        words().take(kept).flatten().copied().chain(changed).collect::<Vec<_>>()
    };
    let mut all = vec![Garbage::new(Damage::Junk, b"garbage?")];
    if plain.is_empty() {
        all.push(Garbage::new(Damage::Shifted, b"1"));
    } else {
        all.push(Garbage::new(Damage::Junk, b""));
        all.push(Garbage::new(Damage::Shifted, &shifted(0, 1)));
        all.push(Garbage::new(Damage::Shifted, &shifted(0, -1)));
    }
    let count = words().count();
    if count >= 2 {
        let half = words().take(count / 2).flatten().copied().collect();
        for text in [shifted(1, 1), shifted(count - 1, 1), half] {
            all.push(Garbage::new(Damage::Tail, &text));
        }
    }
    all.dedup();
    Ok(all)
}

/// The outputs that a checker may still reject where almost any output is right.
pub fn oddities(input: &dyn Readable) -> io::Result<Vec<Garbage>> {
    let mut echo = Vec::new();
    text::copy_as_plain_text(input.reader()?.take(LONGEST), &mut echo)?;
    let last_word = echo.trim_ascii().rsplit(u8::is_ascii_whitespace).next().unwrap_or_default();
    let long = b"A".repeat(100_000);
    let texts: [&[u8]; 6] = [&echo, last_word, b"0", b"-1", &long, b"1 a\n2 b\n3 c"];
    Ok(texts.iter().map(|text| Garbage::new(Damage::Junk, text)).collect())
}

/// Moves a number up or down by more than any tolerance, and by an odd amount. The blank after it stays.
fn shift(piece: &[u8], sign: i8) -> Vec<u8> {
    let (word, blank) = piece.split_at(piece.trim_ascii_end().len());
    let text = str::from_utf8(word).unwrap_or_default();
    let changed = match (text.parse::<i64>().map(i128::from), text.parse::<f64>()) {
        (Ok(whole), _) => (whole + i128::from(sign) * (2 * whole.abs() + 1)).to_string().into_bytes(),
        (_, Ok(real)) if real.is_finite() => {
            (real + f64::from(sign) * (2.0 * real.abs() + 1.0)).to_string().into_bytes()
        }
        _ => word.iter().map(|&byte| if byte.eq_ignore_ascii_case(&b'x') { b'q' } else { b'x' }).collect(),
    };
    [&changed[..], blank].concat()
}
