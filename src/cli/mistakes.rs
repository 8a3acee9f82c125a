//! Mistakes on the command line, in our own words. Those of clap cannot be translated.

use std::error::Error;
use std::num::ParseIntError;
use std::path::Path;

use clap::error::{ContextKind, ContextValue, ErrorKind};

use crate::base::wording::suggestion;
use crate::base::{Message, ToMessage, say};

/// `command` is the first word of the command line, if that names a command.
pub fn explain(mistake: &clap::Error, command: Option<&str>) -> Message {
    let help = match command {
        Some(command) => say!("Run `inp2out {command} -h` to see examples and flags.", command),
        None => say!("Run `inp2out -h` to see the commands."),
    };
    Message::lines([finding(mistake, command.unwrap_or("run")), help])
}

fn finding(mistake: &clap::Error, command: &str) -> Message {
    let all = |kind| match mistake.get(kind) {
        Some(ContextValue::String(text)) => vec![text.as_str()],
        Some(ContextValue::Strings(texts)) => texts.iter().map(String::as_str).collect(),
        _ => Vec::new(),
    };
    let word = all(ContextKind::InvalidArg).first().copied().unwrap_or_default();
    // clap names a flag together with its value, as in `--jobs <N>`.
    let flag = word.split(" <").next().unwrap_or(word);
    let value = all(ContextKind::InvalidValue).first().copied().unwrap_or_default();
    match mistake.kind() {
        ErrorKind::InvalidSubcommand => {
            let word = all(ContextKind::InvalidSubcommand).first().copied().unwrap_or_default();
            let mut lines = vec![say!("there is no command `{word}`", word)];
            if Path::new(word).exists() {
                let path = crate::os::shell_word(word);
                lines.push(say!("To write the answers of {path}, run `inp2out run {path}`.", path));
            } else if let Some(meant) = all(ContextKind::SuggestedSubcommand).last() {
                lines.push(say!("Did you mean `{meant}`?", meant));
            }
            Message::lines(lines)
        }
        ErrorKind::UnknownArgument if flag.starts_with('-') => {
            let mut lines = vec![say!("`{command}` has no flag {flag}", command, flag)];
            if let Some(meant) = all(ContextKind::SuggestedArg).last() {
                lines.push(say!("Did you mean `{meant}`?", meant));
            }
            Message::lines(lines)
        }
        ErrorKind::UnknownArgument => say!(
            "`{word}` is one word too many for `{command}`\nIf a name has a blank in it, put the name in double quotes.",
            word,
            command
        ),
        ErrorKind::InvalidValue if value.is_empty() => say!("{flag} needs a value", flag),
        ErrorKind::InvalidValue => {
            let choices = suggestion(value, &all(ContextKind::ValidValue));
            say!("{flag} cannot be `{value}`\n{choices}", flag, value, choices)
        }
        ErrorKind::ValueValidation => match mistake.source() {
            Some(cause) if cause.is::<ParseIntError>() => {
                say!("{flag} cannot be `{value}`\nGive a whole number above 0, such as 4.", flag, value)
            }
            Some(cause) if cause.is::<humantime::DurationError>() => {
                say!(
                    "{flag} cannot be `{value}`\nGive a number and its unit, such as 30d or 12h.",
                    flag,
                    value
                )
            }
            Some(cause) => say!("{flag}: {cause}", flag, cause = Message::displayed(cause)),
            None => say!("{flag} cannot be `{value}`", flag, value),
        },
        ErrorKind::TooManyValues => say!("{flag} takes no value, but was given `{value}`", flag, value),
        ErrorKind::ArgumentConflict => say!(
            "{flag} and {other} cannot be used together\nLeave one of them out.",
            flag,
            other = all(ContextKind::PriorArg).join(", ")
        ),
        ErrorKind::MissingRequiredArgument => {
            say!(
                "`{command}` also needs {missing}",
                command,
                missing = all(ContextKind::InvalidArg).join(" ")
            )
        }
        ErrorKind::InvalidUtf8 => say!("a value on the command line is not UTF-8 text"),
        _ => {
            mistake.to_string().lines().next().unwrap_or_default().trim_start_matches("error: ").to_message()
        }
    }
}
