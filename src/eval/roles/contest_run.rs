//! Runs a contestant's program as the contest would: the input is only where the rules say, and so is the output.

use std::fs::File;
use std::io;
use std::path::{Component, PathBuf};

use super::Input;
use super::files::names::{self, is_authors, is_for_runtime};
use crate::base::hash_of;
use crate::base::names::{is_plain, unicode, with_slashes};
use crate::base::paths;
use crate::base::resources::Limits;
use crate::base::wording::{printable, shortened};
use crate::model::{Failure, IoRule, Mismatch, Problem, Reason, Verdict, is_same_on_windows};
use crate::os::{self, Access, Intent};
use crate::program::{Execution, Program, Scratch, is_answer_like, is_input_like};
use crate::store::Lookup;
use crate::text;

/// A program may ask for names without end.
const MOST_NAMES: usize = 64;

pub struct ContestRun<'a> {
    program: &'a Program,
    problem: &'a Problem,
    input: Input<'a>,
    /// For the input and for the output.
    rules: &'a [IoRule; 2],
    /// The problem's other input files and its `data`, each with its name.
    further: Vec<(String, PathBuf)>,
    /// The copies of the input that it has opened.
    opened: Vec<PathBuf>,
    copies: usize,
    /// What it tried to read in vain, and to write, as it named them.
    missed: Vec<String>,
    written: Vec<String>,
}

/// A run that ended well, and broke no rule.
pub struct Delivered {
    pub scratch: Scratch,
    pub execution: Execution,
    /// One for each of the problem's output files.
    pub outputs: Vec<PathBuf>,
    /// The likely cause, should the output be wrong.
    pub suspicion: Option<Reason>,
    pub warning: Option<String>,
}

pub fn fingerprint(rules: &[IoRule; 2], problem: &Problem) -> u128 {
    hash_of((rules, &*problem.io.input_files, &*problem.io.output_files))
}

impl<'a> ContestRun<'a> {
    pub fn new(
        program: &'a Program,
        problem: &'a Problem,
        rules: &'a [IoRule; 2],
        input: Input<'a>,
    ) -> Result<Self, Failure> {
        let name_of = |file: &PathBuf| unicode(file.file_name().unwrap_or_default());
        let mut further: Vec<_> = problem.data.iter().map(|file| (name_of(file), file.clone())).collect();
        for name in &problem.io.input_files[1..] {
            if !further.iter().any(|(known, _)| is_same_on_windows(known, name)) {
                let lack = format!("its folder lacks {}, one of the problem's input files", printable(name));
                further.push((
                    name.clone(),
                    beside(input, name).ok_or(Failure::new(Verdict::InvalidInput, lack))?,
                ));
            }
        }
        for (_, file) in &further {
            program.observed.note(&std::path::absolute(file)?, Lookup::Read);
        }
        let (opened, copies, missed, written) = Default::default();
        Ok(Self { program, problem, input, rules, further, opened, copies, missed, written })
    }

    pub fn run(mut self, limits: Limits) -> Result<Delivered, Failure> {
        self.program.build()?;
        let mut scratch = Scratch::new(limits.output + 2 * self.input.size)?;
        scratch.set_stdin(|file| match self.rules[0].allows_stream {
            true => self.copy_input(file),
            // For a program that waits for a key, and to show one that takes this for its input.
            false => file.write_all(b"\n"),
        })?;
        let is_watched = self.program.is_confined() || os::watches_files();
        if !is_watched {
            self.provide_unasked(&mut scratch)?;
        }
        let program = self.program;
        let ran = program.run_with(&mut scratch, &[], limits, &mut |scratch, access| {
            self.serve(scratch, access).map(|()| None)
        });
        let read_stdin = ran.as_ref().is_ok_and(|execution| execution.read_stdin) || scratch.was_stdin_read();
        if !is_watched {
            self.go_by_source(&scratch);
        }
        let ended = ran.and_then(|execution| execution.require_success().map(|_| execution));
        let warning = self.withheld();
        let mut wrong_input = self.wrong_input(read_stdin);
        if wrong_input.is_some() && ended.is_ok() && !read_stdin && self.needs_no_input(&scratch, limits)? {
            wrong_input = None;
        }
        let judged = match (ended, wrong_input) {
            (Err(failure), Some(reason)) if !failure.verdict.is_jury_fault() => Err(failure.because(reason)),
            (Err(failure), _) => Err(failure),
            (Ok(execution), Some(reason)) => Err(breach(reason).having_used(execution.usage)),
            (Ok(execution), None) => match self.outputs(&scratch) {
                Ok(found) => Ok((execution, found)),
                Err(failure) => Err(failure.having_used(execution.usage)),
            },
        };
        match judged {
            Ok((execution, (outputs, suspicion))) => {
                Ok(Delivered { scratch, execution, outputs, suspicion, warning })
            }
            Err(mut failure) => {
                failure.advice.extend(warning.map(Into::into));
                Err(failure)
            }
        }
    }

    fn serve(
        &mut self,
        scratch: &mut Scratch,
        &Access { path, intent, is_relative }: &Access,
    ) -> io::Result<()> {
        let within = path.strip_prefix(scratch.folder()).ok();
        let inside = within.filter(|name| name.components().all(|part| part != Component::ParentDir));
        let name = within.map_or_else(|| unicode(path), with_slashes);
        let is_its_own = || {
            if inside.is_some() {
                is_input_like(&name) || !is_for_runtime(&name)
            } else {
                is_relative || is_authors(path)
            }
        };
        if let (Some(input), "", Intent::Read) = (self.rules[0].names.first(), &name[..], intent) {
            return self.provide(scratch, input).map(drop); // It lists its folder.
        }
        let is_given = inside.is_some() && self.provide(scratch, &name)?;
        let names = match intent {
            Intent::Read | Intent::Write if is_given && self.rules[0].allows(&name) => {
                self.opened.extend((self.opened.len() < MOST_NAMES).then(|| path.to_owned()));
                return Ok(());
            }
            Intent::Read | Intent::Probe if is_given || inside.is_some() && path.exists() => return Ok(()),
            Intent::Read if is_its_own() => &mut self.missed,
            Intent::Probe if is_input_like(&name) && is_its_own() => &mut self.missed,
            Intent::Write if is_its_own() => &mut self.written,
            _ => return Ok(()),
        };
        names.extend((names.len() < MOST_NAMES).then_some(name));
        Ok(())
    }

    fn copy_input(&self, sink: &mut dyn io::Write) -> io::Result<()> {
        text::copy_as_plain_text(self.input.text.reader()?, sink).map(drop)
    }

    /// Puts the file that `name` stands for in the folder. Tells whether it stands for one.
    fn provide(&mut self, scratch: &mut Scratch, name: &str) -> io::Result<bool> {
        let further = self.further.iter().find(|(own, _)| is_same_on_windows(own, name));
        if further.is_none() && !self.rules[0].allows(name) {
            return Ok(false);
        }
        if scratch.folder().join(name).symlink_metadata().is_err()
            && self.copies < MOST_NAMES + self.further.len()
        {
            self.copies += 1;
            scratch.provide(&[name], |copy| match further {
                Some((_, file)) => text::copy_as_data(&file.as_path(), copy),
                None => self.copy_input(copy),
            })?;
        }
        Ok(true)
    }

    /// Where nothing shows what it asks for, the files are there under each spelling that it may use.
    fn provide_unasked(&mut self, scratch: &mut Scratch) -> io::Result<()> {
        let (program, rule) = (self.program, &self.rules[0]);
        let hints = &program.file_names;
        let known = rule.names.iter().chain(self.further.iter().map(|(name, _)| name));
        let spellings = known.flat_map(|name| [name.clone(), name.to_lowercase(), name.to_uppercase()]);
        for name in Vec::from_iter(spellings.chain(hints.inputs.iter().chain(&hints.mentioned).cloned())) {
            if self.provide(scratch, &name)? && rule.allows(&name) {
                self.opened.push(scratch.folder().join(name));
            }
        }
        Ok(())
    }

    /// After such a run: what it read shows in the access times, or else only in the source.
    fn go_by_source(&mut self, scratch: &Scratch) {
        let hints = &self.program.file_names;
        let [read_elsewhere, written_elsewhere] = &hints.elsewhere;
        let may_have_read = hints.has_unknown_input && read_elsewhere.is_empty()
            || hints.inputs.iter().any(|name| self.rules[0].allows(name));
        self.opened.retain(|file| scratch.was_read(file) || may_have_read && !scratch.keeps_access_times());
        let missed = hints.inputs.iter().filter(|name| !scratch.folder().join(name).exists());
        self.missed = missed.chain(read_elsewhere).cloned().collect();
        self.written = scratch
            .written()
            .into_iter()
            .map(|(name, _)| name)
            .chain(written_elsewhere.iter().cloned())
            .collect();
    }

    /// `None` if it got its input, or never looked for one.
    fn wrong_input(&self, read_stdin: bool) -> Option<Reason> {
        let rule = &self.rules[0];
        if !self.opened.is_empty() || rule.allows_stream && (read_stdin || self.input.size == 0) {
            return None;
        }
        let missed = self.missed.iter().find(|name| is_input_like(name)).or(self.missed.first());
        let mismatch =
            Mismatch { used: missed.map(|name| shown(name)), wanted: rule.names.first().map(printable) };
        (missed.is_some() || read_stdin).then_some(Reason::WrongInput(mismatch))
    }

    /// It may only have tried the names that it missed, as a template does, and print the same whatever the input.
    /// That is so if it has an output, and reads none of those files when they are there.
    fn needs_no_input(&self, first: &Scratch, limits: Limits) -> Result<bool, Failure> {
        if !self.missed.iter().all(|name| is_plain(name)) || self.outputs(first).is_err() {
            return Ok(false);
        }
        let mut scratch = Scratch::new(limits.output + 2 * self.input.size)?;
        let has_run = scratch.keeps_access_times()
            && scratch.provide(&self.missed, |copy| self.copy_input(copy)).is_ok()
            && self.program.run(&mut scratch, &[], limits).is_ok();
        Ok(has_run && !self.missed.iter().any(|name| scratch.was_read(name.as_ref())))
    }

    /// A warning if it asked for a file that lies with the test. Only the user knows whether that is a secret.
    fn withheld(&self) -> Option<String> {
        let is_further = |name: &&String| {
            !is_input_like(name) && !is_answer_like(name) && beside(self.input, name).is_some()
        };
        self.missed.iter().find(is_further).map(|name| {
            let (problem, name) = (printable(&self.problem.name), shown(name));
            format!("{problem}: {name} lies with the tests, and is not given to contestants; if they need it, list it in `data`")
        })
    }

    /// Also returns what else it wrote, if only what it printed is there to judge.
    fn outputs(&self, scratch: &Scratch) -> Result<(Vec<PathBuf>, Option<Reason>), Failure> {
        let (rule, files) = (&self.rules[1], scratch.written());
        let largest = |is_named: &dyn Fn(&str) -> bool| {
            let twins = files.iter().filter(|(name, _)| is_named(name)).map(|(_, path)| path.clone());
            twins.max_by_key(|path| path.metadata().map_or(0, |file| file.len()))
        };
        let has_printed = !text::is_blank(File::open(scratch.stdout())?)?;
        let wanted = rule.names.first().map(printable);
        let is_further =
            |name: &str| self.problem.io.other_outputs().iter().any(|own| is_same_on_windows(own, name));
        let others = || {
            self.written.iter().filter(|name| {
                !rule.allows(name) && !is_further(name) && !names::is_log_like(&names::key(name))
            })
        };
        let other = others().find(|name| is_answer_like(name)).or(others().next());
        let wrong = |used: Option<&String>| {
            Reason::WrongOutput(Mismatch { used: used.map(|name| shown(name)), wanted: wanted.clone() })
        };
        let (first, suspicion) = match largest(&|name| rule.allows(name)) {
            Some(file) if !(rule.allows_stream && has_printed && text::is_blank(File::open(&file)?)?) => {
                (file, None)
            }
            _ if rule.allows_stream && (has_printed || other.is_none()) => (
                scratch.stdout().to_owned(),
                other.filter(|name| is_answer_like(name)).map(|name| wrong(Some(name))),
            ),
            _ if other.is_some() || has_printed => return Err(breach(wrong(other))),
            _ => return Err(breach(Reason::NoFile(wanted.unwrap_or_default()))),
        };
        let further = self.problem.io.other_outputs().iter().map(|own| {
            largest(&|name| is_same_on_windows(own, name))
                .ok_or_else(|| breach(Reason::NoFile(printable(own))))
        });
        Ok(([Ok(first)].into_iter().chain(further).collect::<Result<_, _>>()?, suspicion))
    }
}

fn breach(reason: Reason) -> Failure {
    Failure::new(Verdict::NoOutput, reason)
}

fn shown(name: &str) -> String {
    printable(shortened(name, 100))
}

fn beside(input: Input, name: &str) -> Option<PathBuf> {
    Some(paths::find_at_start(input.folder?, names::last_part(name).as_ref())).filter(|file| file.is_file())
}
