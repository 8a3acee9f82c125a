//! Lets the command be left out, or come after flags.

use std::ffi::OsString;
use std::sync::LazyLock;

use super::args::definition;

/// It is built only when it is needed, which saves a millisecond at most starts.
static WITH_ALL_FLAGS: LazyLock<clap::Command> = LazyLock::new(|| {
    let mut definition = definition();
    definition.build();
    definition
});

/// Moves the command to the front. It is `run` where none is named.
pub fn command_first(mut arguments: Vec<OsString>) -> Vec<OsString> {
    let starts_with_flag = |first: &OsString| {
        first.as_encoded_bytes().starts_with(b"-")
            && !["-h", "--help", "-V", "--version"].contains(&first.to_str().unwrap_or_default())
    };
    if arguments.is_empty() || !arguments.get(1).is_none_or(starts_with_flag) {
        return arguments;
    }
    if arguments.len() == 1 {
        arguments.push("run".into());
        return arguments;
    }
    let is_command = |&index: &usize| {
        // Building adds `help`, which here is more likely a folder.
        arguments[index] != "help"
            && WITH_ALL_FLAGS.find_subcommand(&arguments[index]).is_some()
            && !takes_value(&arguments[index - 1])
    };
    let command = match (2..arguments.len()).find(is_command) {
        Some(index) => arguments.remove(index),
        None => "run".into(),
    };
    arguments.insert(1, command);
    arguments
}

/// Tells whether `word` is a flag of any command, and the next word is its value.
pub fn takes_value(word: &OsString) -> bool {
    let flags = WITH_ALL_FLAGS.get_subcommands().flat_map(clap::Command::get_arguments);
    flags.filter(|flag| flag.get_action().takes_values()).any(|flag| {
        flag.get_long().is_some_and(|long| *word == *format!("--{long}"))
            || flag.get_short().is_some_and(|short| *word == *format!("-{short}"))
    })
}
