//! Decides, from what a run has read, whether it got the test and nothing but the test.

use std::ffi::OsStr;

use super::supply::{Given, Lessons};
use super::{Attempt, Files, Input, Run, names};
use crate::base::resources::Limits;
use crate::base::wording::printable;
use crate::model::{Failure, Verdict};
use crate::program::is_input_like;
use crate::text;

/// Each further run has learned about one more file at least.
const MOST_RUNS: usize = 8;

enum Finding {
    /// With the name under which it read the input, and a warning.
    Sound(Option<String>, Option<String>),
    RunAgain(Lessons),
    /// It read this file, and standard input too: perhaps only to wait for a key at its end.
    BothWays(usize),
    Unsound(String),
}

impl Files {
    pub(super) fn confirmed_run(
        &self,
        input: Option<Input>,
        arguments: &[&OsStr],
        limits: Limits,
        mut lessons: Lessons,
    ) -> Result<Run, Failure> {
        for _ in 0..MOST_RUNS {
            let attempt = self.attempt(input, arguments, limits, &lessons)?;
            let mut finding = match input {
                Some(input) => self.examine(&attempt, input, &lessons),
                None => Finding::Sound(None, attempt.missed_file().map(|name| self.lacks(name))),
            };
            if let (Finding::BothWays(index), Some(input)) = (&finding, input) {
                let blank = self.attempt(
                    Some(input),
                    arguments,
                    limits,
                    &Lessons { has_blank_stdin: true, is_probe: true, ..lessons.clone() },
                )?;
                let file = &attempt.seen.given[*index];
                finding = match attempt.has_same_result(&blank) {
                    true => Finding::Sound(Some(file.name.clone()), None),
                    false => self.as_further_file(file, input, &lessons, "standard input"),
                };
            }
            if let (Finding::Sound(Some(name), _), Some(input)) = (&finding, input)
                && let key = names::key(name)
                && !self.is_inputs_name(&key, Some(input))
                && !attempt.read_stdin()
                && self.is_optional(&key, &attempt, (input, arguments, limits), &lessons)?
            {
                lessons.absent.insert(key);
                continue;
            }
            let Attempt { scratch, ran, seen, .. } = attempt;
            match finding {
                Finding::RunAgain(learned) => lessons = learned,
                Finding::Sound(input_name, warning) => {
                    return Ok(Run {
                        scratch,
                        execution: ran?,
                        input_name,
                        warnings: Vec::from_iter(warning),
                        seen,
                    });
                }
                Finding::Unsound(reason) => {
                    let ended = ran.and_then(|execution| execution.require_success());
                    return Err(match ended {
                        Ok(usage) => Failure::new(Verdict::NoOutput, reason).having_used(usage),
                        Err(failure) => failure.because(reason),
                    });
                }
                Finding::BothWays(_) => break,
            }
        }
        Err(Failure::new(
            Verdict::NoOutput,
            "it asks for other files in each run; name its input with --input-file",
        ))
    }

    fn examine(&self, attempt: &Attempt, input: Input, lessons: &Lessons) -> Finding {
        let is_certain = |file: &Given| self.is_inputs_name(&file.key, Some(input));
        let is_likely = |file: &Given| is_certain(file) || is_input_like(&file.key);
        let copies = attempt.seen.given.iter().enumerate().filter(|(_, file)| file.source.is_none());
        let (mut read, unread): (Vec<_>, Vec<_>) = copies.partition(|(_, file)| attempt.was_read(file));
        let read_stdin = attempt.read_stdin();

        // A file that it never reads may be a switch, which being there has turned on.
        let has_input = read_stdin || !read.is_empty();
        let is_switch =
            |file: &&Given| attempt.is_watched && !is_certain(file) && (has_input || !file.was_opened);
        let switches: Vec<_> = unread.iter().map(|(_, file)| *file).filter(is_switch).collect();
        if !switches.is_empty() {
            let absent =
                switches.iter().map(|file| file.key.clone()).chain(lessons.absent.iter().cloned()).collect();
            return Finding::RunAgain(Lessons { absent, ..lessons.clone() });
        }

        if read.len() > 1 {
            read.sort_by_key(|(_, file)| {
                (!is_certain(file), !is_likely(file), self.beside(input, &file.name).is_some())
            });
        }
        // With no access times, a name that it only tries cannot be told from one that it reads.
        let is_second =
            |file: &&Given| !is_certain(file) && (attempt.scratch.keeps_access_times() || !is_likely(file));
        match &read[..] {
            [] if read_stdin => Finding::Sound(None, None),
            [] => self.examine_unread(attempt, input),
            [(index, first), others @ ..] => match others.iter().map(|(_, file)| *file).find(is_second) {
                Some(second) => self.as_further_file(second, input, lessons, &printable(&first.name)),
                None if !is_certain(first) && self.is_answers_name(&first.key) => Finding::Unsound(format!(
                    "it reads {}, which is named as an answer; if that is its input, say so with --input-file",
                    printable(&first.name)
                )),
                None if is_certain(first) || !read_stdin => Finding::Sound(Some(first.name.clone()), None),
                None if is_likely(first) => Finding::BothWays(*index),
                None => Finding::Unsound(needs_file(&first.name, "standard input")),
            },
        }
    }

    /// `file` got a copy of the input, and so did `main`.
    fn as_further_file(&self, file: &Given, input: Input, lessons: &Lessons, main: &str) -> Finding {
        let path = std::path::Path::new(&file.name);
        let exists = self.beside(input, &file.name).is_some() || path.is_absolute() && path.is_file();
        let mut learned = lessons.clone();
        match exists && learned.further.insert(file.key.clone()) {
            true => Finding::RunAgain(learned),
            false => Finding::Unsound(needs_file(&file.name, main)),
        }
    }

    /// It may need no input, or may have looked for it where it could not be given.
    fn examine_unread(&self, attempt: &Attempt, input: Input) -> Finding {
        let (seen, hints) = (&attempt.seen, &self.program.file_names);
        let is_declared = |file: &Given| {
            file.source.as_ref().is_some_and(|source| self.data.contains(source))
                || self.declared[0].contains(&file.name)
        };
        let beside = seen.given.iter().filter(|file| !is_declared(file) && attempt.was_read(file));
        let mut others = beside.filter_map(|file| file.source.as_ref()).chain(&seen.read_elsewhere);
        let finds = |what: String| {
            Finding::Unsound(format!("it {what}, and never read the test; name its input with --input-file"))
        };
        let is_empty = || text::is_blank(input.text.reader()?);
        if is_empty().unwrap_or(false) && seen.read_elsewhere.is_empty() {
            return Finding::Sound(None, None);
        }
        if let Some(name) = &seen.overwritten {
            return Finding::Unsound(format!("it writes to {} before it has read the test", printable(name)));
        }
        if let Some(other) = others.next() {
            return finds(format!("reads {}", printable(other)));
        }
        let is_unknown = |name: &&(String, bool)| name.1 || name.0.contains('/');
        if let Some((name, _)) = seen.missed.iter().find(is_unknown) {
            return finds(format!("looks for {}", printable(name)));
        }
        let has_hint = hints.has_unknown_input || hints.mentioned.iter().any(|name| is_input_like(name));
        if attempt.is_watched {
            let has_searched = seen.has_listed && has_hint && seen.given.iter().all(|file| !file.was_opened);
            return if has_searched {
                finds("searches its folder".into())
            } else {
                Finding::Sound(None, None)
            };
        }
        let may_have_missed = match self.program.is_executable() {
            true => !has_hint && attempt.scratch.files().iter().any(|(_, is_provided)| !is_provided),
            false => hints.has_unknown_input,
        };
        match self.declared[0].first() {
            Some(name) if !attempt.scratch.keeps_access_times() => Finding::Sound(Some(name.clone()), None),
            None if may_have_missed => finds("opens a file whose name could not be worked out".into()),
            _ => {
                let program = printable(self.program.file());
                let warning = format!(
                    "there is no sign that {program} read its input; if it opens a file, name that with --input-file"
                );
                Finding::Sound(None, Some(warning))
            }
        }
    }

    fn lacks(&self, name: &str) -> String {
        format!(
            "{} opens {}, which is not there; if it needs that, list it in `data`",
            printable(self.program.file()),
            printable(name)
        )
    }
}

fn needs_file(name: &str, main: &str) -> String {
    let name = printable(name);
    format!(
        "it reads {name} besides {main}, and the test's folder has no such file; put it there, or list it in `data`. \
         If it is the input, say so with --input-file"
    )
}

impl Attempt {
    pub(super) fn read_stdin(&self) -> bool {
        self.ran.as_ref().is_ok_and(|execution| execution.read_stdin) || self.scratch.was_stdin_read()
    }

    pub(super) fn was_read(&self, file: &Given) -> bool {
        match self.scratch.keeps_access_times() {
            _ if file.is_spoiled => false,
            true => (file.was_opened || !self.is_watched) && self.scratch.was_read(&file.path),
            false => file.was_opened,
        }
    }

    /// A file that it could not open, other than a test's, which a generator's template may well try.
    fn missed_file(&self) -> Option<&str> {
        let is_needed = |(name, was_opened): &&(String, bool)| *was_opened && !is_input_like(name);
        self.seen.missed.iter().find(is_needed).map(|(name, _)| &name[..])
    }

    pub(super) fn has_same_result(&self, other: &Self) -> bool {
        let result = |attempt: &Self| {
            let files = attempt
                .scratch
                .files()
                .into_iter()
                .filter(|(_, is_provided)| !is_provided)
                .map(|(path, _)| path);
            let hashes = files
                .chain([attempt.scratch.stdout().to_owned()])
                .map(|file| text::content_hash(&&*file).ok());
            Some((attempt.ran.as_ref().ok()?.exit.clone(), hashes.collect::<Option<Vec<_>>>()?))
        };
        result(self).is_some_and(|own| Some(own) == result(other))
    }
}
