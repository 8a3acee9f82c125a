//! What the `build` and `run` scripts of a program's folder do, where they only compile and start a source.

use crate::formats::read::commands::{arguments, harmful_flag};
use crate::formats::read::root::file_name;
use crate::program::is_source;

const COMPILERS: [&str; 6] = ["g++", "gcc", "c++", "cc", "clang++", "clang"];
const INTERPRETERS: [&str; 4] = ["exec", "python3", "python", "pypy3"];

#[derive(Default)]
pub struct PlainScripts {
    /// Empty if the scripts name none, or name them by a pattern.
    pub sources: Vec<String>,
    pub flags: Vec<String>,
}

/// `None` if a script does anything else. A script that is missing is empty.
pub fn read(build: &str, run: &str) -> Option<PlainScripts> {
    let mut plain = PlainScripts::default();
    match &commands(build)?[..] {
        [] => {}
        [command] if COMPILERS.contains(&&command[0][..]) => {
            let mut words = command[1..].iter();
            while let Some(word) = words.next() {
                match &word[..] {
                    "-o" => _ = words.next(),
                    "-I." => {}
                    _ if is_source(word.as_ref()) && word.contains('*') => {}
                    _ if is_source(word.as_ref()) => plain.sources.push(file_name(word).to_owned()),
                    _ => plain.flags.push(word.clone()),
                }
            }
        }
        _ => return None,
    }
    // A `run` that is no script is what an earlier build left.
    let run = if run.starts_with("#!") { commands(run)? } else { Vec::new() };
    match &run[..] {
        [] => {}
        [command] => {
            let start = command.iter().position(|word| !INTERPRETERS.contains(&&word[..]))?;
            if command[start + 1..].iter().any(|word| word != "$@" && word != "$*") {
                return None;
            }
            if is_source(command[start].as_ref()) {
                plain.sources = vec![file_name(&command[start]).to_owned()];
            }
        }
        _ => return None,
    }
    if harmful_flag(&plain.flags).is_some() { None } else { Some(plain) }
}

/// The words of each line, but for the lines that only find the folder or tend the shell.
fn commands(script: &str) -> Option<Vec<Vec<String>>> {
    let mut commands = Vec::new();
    for line in script.replace("\\\n", " ").lines().flat_map(|line| line.split("&&")) {
        let folders = ["$(dirname \"$0\")", "$(dirname $0)", "`dirname $0`", "`dirname \"$0\"`"];
        let words =
            arguments(&folders.iter().fold(line.to_owned(), |line, folder| line.replace(folder, ".")));
        match &words.ok()?[..] {
            [] => {}
            [only] if only.ends_with("=.") => {}
            [first, ..] if ["cd", "chmod"].contains(&&first[..]) => {}
            [first, switches] if first == "set" && switches.starts_with('-') => {}
            words => commands.push(words.to_vec()),
        }
    }
    Some(commands)
}
