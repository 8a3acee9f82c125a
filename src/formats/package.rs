//! The files of one problem's package, before they are written.

use std::io::{self, Read, Write};
use std::path::PathBuf;

use crate::base::{Message, say};
use crate::model::{Advice, InOut, Problem, Test};
use crate::text::{self, CrlfWriter, Readable};

/// What a judge expects of a test's text.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LineEnds {
    Crlf,
    Lf,
    /// The last line ends with LF too.
    LfEverywhere,
}

#[derive(Default)]
pub struct Package<'a> {
    /// By their paths, with `/`.
    pub files: Vec<(String, Content<'a>)>,
    /// The path of each test's answer, in the order of the tests.
    pub answers: Vec<String>,
    /// What is left out, or may not work on the judge, but earns no points.
    pub advice: Vec<Advice>,
    /// What is left for the user to do, such as to enter the limits on the site.
    pub next_steps: Vec<Message>,
    pub differences: Vec<Difference>,
}

/// A reason why a program may get another score from the package. It stops `pack`, unless that has `--lossy`.
pub struct Difference(pub Message);

pub enum Content<'a> {
    Bytes(Vec<u8>),
    Executable(Vec<u8>),
    /// Copied as it is.
    File(PathBuf),
    /// One after the other.
    Joined(Vec<Self>),
    /// Streamed from its file. In an exact test, every byte but the line ends counts.
    Test {
        source: &'a dyn Readable,
        size: u64,
        line_ends: LineEnds,
        is_exact: bool,
    },
}

impl<'a> Package<'a> {
    pub fn add(&mut self, path: impl Into<String>, bytes: impl Into<Vec<u8>>) {
        self.files.push((path.into(), Content::Bytes(bytes.into())));
    }

    pub fn has(&self, path: &str) -> bool {
        self.files.iter().any(|(other, _)| other == path)
    }

    pub fn add_all(&mut self, folder: &str, files: Vec<(String, Vec<u8>)>) {
        for (name, text) in files {
            self.add(format!("{folder}{name}"), text);
        }
    }

    pub fn add_script(&mut self, path: String, lines: &str) {
        self.files.push((path, Content::Executable(format!("#!/bin/sh\n{lines}\n").into())));
    }

    pub fn add_test(&mut self, problem: &Problem, test: &'a Test, paths: InOut<String>, line_ends: LineEnds) {
        self.answers.push(paths.output.clone());
        self.add_copy(problem, test, paths, line_ends);
    }

    /// `order` has every test, and may repeat some. `paths` gives the files of each place in it, from 0.
    pub fn add_in_order(
        &mut self,
        problem: &'a Problem,
        order: &[usize],
        paths: impl Fn(usize) -> InOut<String>,
    ) {
        self.answers = vec![String::new(); problem.tests.len()];
        for (place, &test) in order.iter().enumerate() {
            if self.answers[test].is_empty() {
                self.answers[test] = paths(place).output;
            }
            self.add_copy(problem, &problem.tests[test], paths(place), LineEnds::Lf);
        }
    }

    /// For a test that is in the package already.
    pub fn add_copy(&mut self, problem: &Problem, test: &'a Test, paths: InOut<String>, line_ends: LineEnds) {
        self.files.push((paths.input, Content::of_input(test, line_ends)));
        self.files.push((paths.output, Content::of_answer(problem, test, line_ends)));
    }

    pub fn advise(&mut self, advice: Message) {
        self.advice.push(advice.into());
    }

    pub fn add_next_step(&mut self, step: Message) {
        self.next_steps.push(step);
    }

    /// A next step in which the user builds a program with these compiler flags.
    pub fn add_build_step(&mut self, step: Message, flags: &[String]) {
        let mut lines = vec![step];
        if !flags.is_empty() {
            lines.push(say!("Use these compiler flags: {flags}", flags = flags.join(" ")));
        }
        self.add_next_step(Message::lines(lines));
    }

    pub fn lose(&mut self, difference: Difference) {
        self.differences.push(difference);
    }

    /// Moves everything into a folder.
    pub fn nest(&mut self, folder: &str) {
        for path in self.files.iter_mut().map(|(path, _)| path).chain(&mut self.answers) {
            path.insert_str(0, &format!("{folder}/"));
        }
    }
}

impl<'a> Content<'a> {
    pub fn of_input(test: &'a Test, line_ends: LineEnds) -> Self {
        Self::Test { source: test, size: test.size.unwrap_or(0), line_ends, is_exact: false }
    }

    pub fn of_answer(problem: &Problem, test: &'a Test, line_ends: LineEnds) -> Self {
        let answer = test.answer(problem.answers);
        if !answer.exists && problem.interactor.is_some() {
            return Self::Bytes(Vec::new());
        }
        if problem.is_bytewise() && line_ends == LineEnds::Crlf {
            return Self::File(answer.path.clone());
        }
        let size = answer.path.metadata().map_or(0, |file| file.len());
        Self::Test { source: answer, size, line_ends, is_exact: problem.is_bytewise() }
    }

    pub fn is(&self, text: &[u8]) -> bool {
        matches!(self, Self::Bytes(bytes) if bytes == text)
    }

    pub fn write_to(&self, sink: &mut dyn Write) -> io::Result<()> {
        match *self {
            Self::Bytes(ref bytes) | Self::Executable(ref bytes) => sink.write_all(bytes),
            Self::File(ref path) => io::copy(&mut path.as_path().reader()?, sink).map(drop),
            Self::Joined(ref parts) => {
                for part in parts {
                    part.write_to(sink)?;
                }
                Ok(())
            }
            Self::Test { source, is_exact: true, .. } if is_binary(source)? => {
                io::copy(&mut source.reader()?, sink).map(drop)
            }
            Self::Test { source, line_ends, is_exact, .. } => {
                let sink: &mut dyn Write =
                    if line_ends == LineEnds::Crlf { &mut CrlfWriter(sink) } else { sink };
                if is_exact {
                    return text::copy_with_lf(source.reader()?, sink);
                }
                let is_ended = text::copy_as_plain_text(source.reader()?, sink)?;
                sink.write_all(if is_ended || line_ends != LineEnds::LfEverywhere { b"" } else { b"\n" })
            }
        }
    }
}

pub fn is_binary(source: &dyn Readable) -> io::Result<bool> {
    let mut head = Vec::new();
    source.reader()?.take(1 << 16).read_to_end(&mut head)?;
    Ok(head.contains(&0))
}
