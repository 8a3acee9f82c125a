//! Decides, from what a program that may use any name has read, whether it got the test and nothing but the test.

use super::super::names;
use super::super::observation::{Content, Given, InputKind, Observation, Reading};
use super::RunContext;
use crate::base::{Message, say};
use crate::model::{Doubt, Reason};
use crate::program::{is_answer_like, is_input_like};

#[derive(Debug, PartialEq)]
pub enum Finding {
    /// The program read standard input, or needs no input.
    NoFile,
    /// The names that a generator asked for in vain.
    Missed(Vec<String>),
    /// The program read the input from this file.
    File(String),
    /// The program read only a file whose name the problem does not know, and may do as well without it.
    GuessedFile(String),
    /// The keys of files that the program never read. Their being there may have turned something on.
    Switches(Vec<String>),
    /// The program read the input from `first`, which is `None` for standard input, and from `name` too.
    SecondFile {
        name: String,
        first: Option<String>,
        has_original: bool,
    },
    Unsound(Reason),
}

pub fn input(context: &RunContext, seen: &Observation) -> Finding {
    if seen.input == InputKind::None {
        return generators_files(seen);
    }
    if let Some(doubt) = loop_over_tests(context, seen) {
        return Finding::Unsound(doubt.into());
    }
    let mut read: Vec<_> = seen.read_copies().collect();
    let has_input = seen.read_stdin || !read.is_empty();
    let unread = seen.given.iter().filter(|file| file.content == Content::Guess && !file.was_read());
    let switches: Vec<_> =
        unread.filter(|file| has_input || !file.was_opened).map(|file| file.key.clone()).collect();
    if !switches.is_empty() {
        return Finding::Switches(switches);
    }

    read.sort_by_key(|file| (file.content == Content::Guess, !suits_input(file), file.has_original));
    let Some((first, others)) = read.split_first() else {
        return if seen.read_stdin { Finding::NoFile } else { unread_input(context, seen) };
    };
    let name = first.name.clone();
    if let Some(second) = others.iter().find(|file| file.content == Content::Guess) {
        Finding::SecondFile {
            name: second.name.clone(),
            first: Some(name),
            has_original: second.has_original,
        }
    } else if first.content == Content::Input {
        Finding::File(name)
    } else if context.files.is_answers_name(&first.key) {
        let finding = say!("the program reads {name}, which is named as an answer", name);
        Finding::Unsound(
            Doubt { finding, remedy: say!("If that file is its input, name the file with --input-file.") }
                .into(),
        )
    } else if !seen.read_stdin {
        Finding::GuessedFile(name)
    } else if suits_input(first) || context.tests.contains(&first.key) {
        Finding::SecondFile { name, first: None, has_original: first.has_original }
    } else {
        Finding::Unsound(lacks_file(&name, None).into())
    }
}

/// Two numbered files may also be two inputs of one test. Then both exist, and one of them is no test.
fn loop_over_tests(context: &RunContext, seen: &Observation) -> Option<Doubt> {
    let is_test = |file: &&Given| {
        !file.has_original && file.content == Content::Guess || context.tests.contains(&file.key)
    };
    let read: Vec<_> = seen.read_copies().filter(is_test).collect();
    let series = read.windows(2).find(|pair| names::are_in_series(&pair[0].name, &pair[1].name));
    let series = series.map(|pair| (pair[0].name.clone(), pair[1].name.clone()));
    let (first, second) = seen.next_in_series.clone().or(series)?;
    Some(Doubt {
        finding: say!("the program loops over the tests: it reads {first}, and then {second}", first, second),
        remedy: say!("Make it solve only one test. It is run once for each test."),
    })
}

fn suits_input(file: &Given) -> bool {
    file.content == Content::Input || is_input_like(&file.key)
}

/// The program may need no input, or may have looked for it where it could not be given.
fn unread_input(context: &RunContext, seen: &Observation) -> Finding {
    if seen.input != InputKind::Text && seen.stray_reads.is_empty() {
        return Finding::NoFile;
    }
    let unsound = |finding| Finding::Unsound(unnamed_input(finding).into());
    if let Some(name) = &seen.overwritten {
        return Finding::Unsound(
            say!("the program writes to {name} before it has read the test", name).into(),
        );
    }
    let read_beside = seen.given.iter().find_map(|file| match &file.content {
        Content::Beside(original) if file.was_read() => Some(original),
        _ => None,
    });
    if let Some(file) = read_beside.or(seen.stray_reads.first()) {
        return unsound(say!("the program reads {file}, and never reads the test", file));
    }
    if let Some(missed) =
        seen.missed.iter().find(|missed| missed.was_opened || missed.name.contains(['/', '\\']))
    {
        return unsound(say!("the program looks for {name}, and never reads the test", name = missed.name));
    }
    let hints = context.hints;
    let has_hint = hints.has_unknown_input || hints.mentioned.iter().any(|name| is_input_like(name));
    if seen.has_listed_folder && has_hint && seen.given.iter().all(|file| !file.was_opened) {
        return unsound(say!("the program searches its folder, and never reads the test"));
    }
    Finding::NoFile
}

pub fn unnamed_input(finding: Message) -> Doubt {
    Doubt { finding, remedy: say!("Name its input file with --input-file.") }
}

fn generators_files(seen: &Observation) -> Finding {
    // A template may redirect its streams as soon as it finds a test's file.
    let is_switch = |file: &&Given| {
        let is_tests = is_input_like(&file.key) || is_answer_like(&file.key);
        matches!(file.content, Content::Beside(_)) && is_tests && file.reading == Reading::No
    };
    let switches: Vec<_> = seen.given.iter().filter(is_switch).map(|file| file.key.clone()).collect();
    if !switches.is_empty() {
        return Finding::Switches(switches);
    }
    let mut lacking = Vec::new();
    for missed in &seen.missed {
        // A generator may ask whether a file or a folder exists before it makes it.
        let is_made = seen.written.iter().any(|file| file.key == names::key(&missed.name));
        let may_be_data = missed.was_opened || !seen.is_watched || names::is_authors(missed.name.as_ref());
        if may_be_data && !is_made {
            lacking.push(missed.name.clone());
        }
    }
    if lacking.is_empty() { Finding::NoFile } else { Finding::Missed(lacking) }
}

pub fn lacks_data(name: &str) -> Doubt {
    let finding = say!("the program reads {name}, but there is no such file", name);
    Doubt {
        finding,
        remedy: say!("Put the file beside the source, or in the problem's folder.\nOr list it in `data`."),
    }
}

/// `first` is `None` for standard input.
pub fn lacks_file(name: &str, first: Option<&str>) -> Doubt {
    let finding = match first {
        Some(first) => {
            say!("the program reads {name} besides {first}\nThe test's folder has no such file.", name, first)
        }
        None => {
            say!("the program reads {name} besides standard input\nThe test's folder has no such file.", name)
        }
    };
    Doubt {
        finding,
        remedy: say!(
            "Put the file there, or list it in `data`.\n\
             If that file is the input, name it with --input-file."
        ),
    }
}
