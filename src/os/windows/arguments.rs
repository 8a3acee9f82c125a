//! The command line. Windows gives it as one text, and each program splits it by itself.

use std::ffi::OsString;
use std::os::windows::ffi::OsStringExt;

use super::calls;

const QUOTE: u16 = b'"' as u16;
const BACKSLASH: u16 = b'\\' as u16;

/// The words as other programs split them, but `".\Bo test\"` is a folder, and does not swallow what follows.
pub fn arguments() -> Vec<OsString> {
    let mut words = Vec::from_iter(std::env::args_os().take(1));
    let line = calls::command_line();
    let mut rest = after_program(&line);
    loop {
        rest = &rest[count_while(rest, is_blank)..];
        if rest.is_empty() {
            return words;
        }
        words.push(take_word(&mut rest));
    }
}

/// Nothing is escaped in the program's own name.
fn after_program(line: &[u16]) -> &[u16] {
    let mut is_quoted = false;
    let end = line.iter().position(|&unit| {
        is_quoted ^= unit == QUOTE;
        !is_quoted && is_blank(unit)
    });
    &line[end.unwrap_or(line.len())..]
}

fn take_word(rest: &mut &[u16]) -> OsString {
    let mut word = Vec::new();
    let mut is_quoted = false;
    loop {
        let backslashes = count_while(rest, |unit| unit == BACKSLASH);
        *rest = &rest[backslashes..];
        let next = rest.split_off_first().copied();
        if next != Some(QUOTE) {
            word.extend(std::iter::repeat_n(BACKSLASH, backslashes));
            match next {
                Some(unit) if is_quoted || !is_blank(unit) => word.push(unit),
                _ => return OsString::from_wide(&word),
            }
            continue;
        }
        word.extend(std::iter::repeat_n(BACKSLASH, backslashes / 2));
        if backslashes % 2 == 1 {
            // No name of a folder has a quote in it.
            if is_quoted && !word.contains(&QUOTE) && can_follow_a_word(rest) {
                word.push(BACKSLASH);
                is_quoted = false;
            } else {
                word.push(QUOTE);
            }
        } else if is_quoted && rest.first() == Some(&QUOTE) {
            word.push(QUOTE);
            *rest = &rest[1..];
        } else {
            is_quoted = !is_quoted;
        }
    }
}

/// Tells whether the text is whole words: it starts with a blank, and its quotes open before they close.
fn can_follow_a_word(rest: &[u16]) -> bool {
    let mut pieces = rest.split(|&unit| unit == QUOTE);
    let before_quote = pieces.next().unwrap_or_default();
    let quotes = pieces.count();
    let is_escaped = quotes > 0 && before_quote.last() == Some(&BACKSLASH);
    rest.first().is_none_or(|&unit| is_blank(unit)) && quotes % 2 == 0 && !is_escaped
}

fn count_while(text: &[u16], test: impl Fn(u16) -> bool) -> usize {
    text.iter().take_while(|&&unit| test(unit)).count()
}

fn is_blank(unit: u16) -> bool {
    unit == u16::from(b' ') || unit == u16::from(b'\t')
}
