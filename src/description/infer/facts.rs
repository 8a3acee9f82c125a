//! What the words of one variable have been, and the bounds that a statement would give for them.

use std::collections::BTreeSet;

use crate::description::statement::MOST_DECIMALS;
use crate::description::validate::{Flaw, scaled};

const MOST_WORDS: usize = 6;

/// Of one variable in one test.
#[derive(Clone)]
pub struct Facts {
    pub count: usize,
    /// Of the numbers, rounded outwards.
    pub least: i128,
    pub greatest: i128,
    pub total: i128,
    pub decimals: usize,
    /// Words of digits that are no numbers, because they are too long or start with 0.
    pub digit_strings: usize,
    pub other_strings: usize,
    pub shortest: usize,
    pub longest: usize,
    pub characters: [bool; 256],
    /// The different words, as long as they are few.
    pub words: Option<BTreeSet<Vec<u8>>>,
}

impl Default for Facts {
    fn default() -> Self {
        Self {
            count: 0,
            least: i128::MAX,
            greatest: -i128::MAX,
            total: 0,
            decimals: 0,
            digit_strings: 0,
            other_strings: 0,
            shortest: usize::MAX,
            longest: 0,
            characters: [false; 256],
            words: Some(BTreeSet::new()),
        }
    }
}

impl Facts {
    pub fn note(&mut self, word: &[u8]) {
        self.count += 1;
        self.shortest = self.shortest.min(word.len());
        self.longest = self.longest.max(word.len());
        for &byte in word {
            self.characters[usize::from(byte)] = true;
        }
        self.note_word(word);
        let decimals =
            word.iter().rev().position(|&byte| byte == b'.').unwrap_or(0).min(MOST_DECIMALS as usize);
        match scaled(word, decimals as u32) {
            Ok(value) => {
                let unit = 10i128.pow(decimals as u32);
                let (floor, ceiling) = if unit == 1 {
                    (value, value)
                } else {
                    (value.div_euclid(unit), -(-value).div_euclid(unit))
                };
                self.least = self.least.min(floor);
                self.greatest = self.greatest.max(ceiling);
                self.total = self.total.saturating_add(floor);
                self.decimals = self.decimals.max(decimals);
            }
            Err(Flaw::NoNumber) => self.other_strings += 1,
            Err(Flaw::Padded | Flaw::TooLong | Flaw::TooPrecise) => self.digit_strings += 1,
        }
    }

    fn note_word(&mut self, word: &[u8]) {
        match &mut self.words {
            Some(words) if words.contains(word) => {}
            Some(words) if words.len() < MOST_WORDS && word.len() <= 20 => _ = words.insert(word.to_vec()),
            _ => self.words = None,
        }
    }

    /// The `total` becomes the largest of any test.
    pub fn add(&mut self, other: &Self) {
        self.count += other.count;
        self.least = self.least.min(other.least);
        self.greatest = self.greatest.max(other.greatest);
        self.total = self.total.max(other.total);
        self.decimals = self.decimals.max(other.decimals);
        self.digit_strings += other.digit_strings;
        self.other_strings += other.other_strings;
        self.shortest = self.shortest.min(other.shortest);
        self.longest = self.longest.max(other.longest);
        for (own, &other) in self.characters.iter_mut().zip(&other.characters) {
            *own |= other;
        }
        match &other.words {
            Some(words) => {
                for word in words {
                    self.note_word(word);
                }
            }
            None => self.words = None,
        }
    }

    pub fn is_string(&self) -> bool {
        self.digit_strings + self.other_strings > 0
    }

    pub fn is_row_of_numbers(&self) -> bool {
        let has = |byte: u8| self.characters[usize::from(byte)];
        has(b' ') && (b'0'..=b'9').any(has) && !(b'a'..=b'z').any(has)
    }

    /// `{ADD, ASK}`, if a few words of letters come again and again.
    pub fn word_set(&self) -> Option<String> {
        let words = self.words.as_ref().filter(|words| self.count >= 5 * words.len())?;
        let is_plain = |word: &Vec<u8>| word.iter().all(u8::is_ascii_alphabetic);
        let shown: Vec<_> = words.iter().map(|word| String::from_utf8_lossy(word)).collect();
        words.iter().all(is_plain).then(|| format!("{{{}}}", shown.join(", ")))
    }

    /// What stands between `[` and `]`. Many letters or digits stand for all of them.
    pub fn character_class(&self) -> String {
        let mut class = String::new();
        let mut rest: Vec<_> = (b' '..=b'~').filter(|&byte| self.characters[usize::from(byte)]).collect();
        for (range, enough) in [(b'a'..=b'z', 8), (b'A'..=b'Z', 8), (b'0'..=b'9', 5)] {
            if rest.iter().filter(|byte| range.contains(byte)).count() >= enough {
                class += &format!("{}-{}", char::from(*range.start()), char::from(*range.end()));
                rest.retain(|byte| !range.contains(byte));
            }
        }
        rest.sort_by_key(|&byte| byte == b'-');
        for byte in rest {
            if byte == b']' || byte == b'\\' {
                class.push('\\');
            }
            class.push(byte.into());
        }
        class
    }
}

/// The bound that a statement would have for this maximum. One that `is_repeated` in several tests is likely the bound.
pub fn rounded_up(greatest: i128, is_repeated: bool) -> i128 {
    let digits = greatest.to_string();
    let head = digits.trim_end_matches('0');
    let is_round = greatest >= 100 && head.len() == 1;
    let is_plausible =
        greatest <= 26 || [32, 64, 128, 255, 256].contains(&greatest) || head.len() <= 2 && greatest % 5 == 0;
    if greatest <= 1 || is_round || is_repeated && is_plausible {
        return greatest;
    }
    let unit = 10i128.pow(greatest.ilog10());
    let mut bounds = vec![i32::MAX.into(), i64::MAX.into()];
    bounds.extend([1, 2, 3, 5, 10].map(|digit| unit.saturating_mul(digit)));
    bounds.into_iter().filter(|&bound| bound >= greatest).min().unwrap_or(greatest)
}

/// `1000`, `10^5`, `2*10^5`, `2^31-1`.
pub fn written(number: i128) -> String {
    let digits = number.to_string();
    let head = digits.trim_end_matches('0');
    match (head, digits.len() - head.len()) {
        ("2147483647", 0) => "2^31-1".into(),
        ("9223372036854775807", 0) => "2^63-1".into(),
        (_, ..5) => digits,
        ("1" | "-1", zeros) => format!("{head}0^{zeros}"),
        (_, zeros) => format!("{head}*10^{zeros}"),
    }
}
