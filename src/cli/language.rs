//! Chooses the language, before the rest of the command line is read, so that its mistakes are told in that language.

use std::ffi::OsString;
use std::io::{self, IsTerminal};

use clap::ValueEnum;

use super::default_command::takes_value;
use crate::base::{Locale, Message, fail};
use crate::report::Locales;

const FLAG: &str = "--lang";
const VARIABLE: &str = "INP2OUT_LANG";

/// Takes `--lang` out of `words`, so that it may stand anywhere.
pub fn choose(words: &mut Vec<OsString>) -> Result<Locales, Message> {
    let chosen = match take_flag(words) {
        Some(locale) => Some(locale),
        None => of_variable()?,
    };
    if let Some(locale) = chosen {
        return Ok(Locales { output: locale, errors: locale, files: locale });
    }
    // A script that reads a pipe or a file gets the same words on every machine.
    let of_stream = |is_terminal| if is_terminal { of_system() } else { Locale::English };
    Ok(Locales {
        output: of_stream(io::stdout().is_terminal()),
        errors: of_stream(io::stderr().is_terminal()),
        files: Locale::English,
    })
}

/// A flag with a wrong value stays, and is refused like any other.
fn take_flag(words: &mut Vec<OsString>) -> Option<Locale> {
    let mut chosen = None;
    let mut index = 1;
    while index < words.len() && words[index] != "--" {
        let (value, length) = match words[index].to_str().and_then(|word| word.strip_prefix(FLAG)) {
            Some("") => (words.get(index + 1).and_then(|next| next.to_str()), 2),
            Some(rest) => (rest.strip_prefix('='), 1),
            None => (None, 0),
        };
        if let Some(locale) = value.and_then(named)
            && !takes_value(&words[index - 1])
        {
            chosen = Some(locale);
            words.drain(index..index + length);
        } else {
            index += 1;
        }
    }
    chosen
}

fn of_variable() -> Result<Option<Locale>, Message> {
    let value = std::env::var_os(VARIABLE).unwrap_or_default();
    // `set INP2OUT_LANG=vi && inp2out` puts a blank into the value.
    let code = value.to_string_lossy().trim().to_owned();
    match named(&code) {
        None if !code.is_empty() => fail!("INP2OUT_LANG is `{code}`\nSet it to `en` or `vi`.", code),
        locale => Ok(locale),
    }
}

fn of_system() -> Locale {
    let tag = sys_locale::get_locale().unwrap_or_default();
    tag.split('-').next().and_then(named).unwrap_or_default()
}

fn named(code: &str) -> Option<Locale> {
    Locale::from_str(code, true).ok()
}
