//! Gives a program its input under whatever name it asks for, and confirms that it took it for the input.
//!
//! Each name that it asks for gets a copy of the input, unless the test's folder or `data` has a file for it. What it
//! then reads shows whether that was right. If not, it runs again with what was learned, or the test fails.

mod confirm;
mod inputs;
pub mod names;
mod optional;
mod output;
mod supply;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

pub use self::output::Wanted;
use self::supply::{Lessons, Seen, Supply};
use super::Input;
use crate::base::names::{folded, is_plain, unicode};
use crate::base::resources::Limits;
use crate::base::{hash_of, paths};
use crate::model::{Failure, Problem, Streams, Test, Verdict};
use crate::os::{self, Intent};
use crate::program::{Execution, Program, Scratch, is_answer_like, is_input_like, is_source};
use crate::store::Lookup;
use crate::text;

/// A program, and what a problem says of the files that it uses.
pub struct Files {
    pub program: Arc<Program>,
    /// The declared names of the inputs, and of the outputs. The main one comes first.
    declared: [Vec<String>; 2],
    /// What contestants would call the input, whether that is declared or not.
    usual_input: String,
    streams: Option<Streams>,
    data: Vec<PathBuf>,
    /// For a program in the sandbox: the folded names of the answers, which it must not be given.
    secrets: Option<HashSet<String>>,
    ends_last_line: bool,
    /// Where all of its standard error goes, besides the excerpt.
    pub errors: Option<PathBuf>,
    /// What looking beside a test has found.
    found: Mutex<HashMap<PathBuf, Option<PathBuf>>>,
    /// For each name that it has taken the input under, whether it does as well without.
    is_optional: Mutex<HashMap<String, bool>>,
}

/// A run that kept within its limits, and took nothing else for its input.
pub struct Run {
    pub scratch: Scratch,
    pub execution: Execution,
    /// The name under which it read the input. `None` for standard input, or none.
    pub input_name: Option<String>,
    pub warnings: Vec<String>,
    seen: Seen,
}

impl Files {
    pub fn new(program: Arc<Program>, problem: &Problem) -> Self {
        let tests = problem.tests.iter().flat_map(Test::each_output);
        let answers = tests.filter_map(|test| test.beside.path.file_name()).map(folded);
        Self {
            secrets: program.is_confined().then(|| answers.collect()),
            program,
            declared: [problem.io.declared_names().input, problem.io.declared_names().output],
            usual_input: problem.io.input_files[0].clone(),
            streams: problem.io.streams,
            data: problem.data.clone(),
            ends_last_line: false,
            errors: None,
            found: Mutex::default(),
            is_optional: Mutex::default(),
        }
    }

    /// A strict validator wants that.
    pub fn ending_last_line(self) -> Self {
        Self { ends_last_line: true, ..self }
    }

    pub fn fingerprint(&self) -> Option<u128> {
        Some(hash_of((
            self.program.fingerprint()?,
            &self.declared,
            &self.usual_input,
            self.streams,
            &self.data,
        )))
    }

    pub fn run(&self, input: Option<Input>, arguments: &[&OsStr], limits: Limits) -> Result<Run, Failure> {
        self.confirmed_run(
            input,
            arguments,
            limits,
            Lessons { absent: self.optional_names().collect(), ..Lessons::default() },
        )
    }

    /// For a generator.
    pub fn generate(&self, arguments: &[&OsStr], seed: u32, limits: Limits) -> Result<Run, Failure> {
        self.confirmed_run(None, arguments, limits, Lessons { seed: Some(seed), ..Lessons::default() })
    }

    /// As in a contest, where the input has only the name that the problem gives it. `None` if that is not enough.
    pub fn run_strictly(&self, input: Input, limits: Limits) -> Option<Run> {
        let run =
            self.confirmed_run(Some(input), &[], limits, Lessons { is_strict: true, ..Lessons::default() });
        run.ok().filter(|run| {
            run.execution.exit == Ok(0) && (run.execution.read_stdin || run.input_name.is_some())
        })
    }

    fn attempt(
        &self,
        input: Option<Input>,
        arguments: &[&OsStr],
        limits: Limits,
        lessons: &Lessons,
    ) -> Result<Attempt, Failure> {
        self.program.build()?;
        let mut is_watched = os::watches_files();
        loop {
            let mut scratch = Scratch::new(limits.output + 2 * input.map_or(0, |input| input.size))?;
            scratch.errors = self.errors.clone().filter(|_| !lessons.is_probe);
            scratch.seed = lessons.seed;
            let mut supply = Supply::new(self, input, lessons);
            self.give_stdin(&scratch, input, lessons)?;
            self.give_declared(&mut scratch, &mut supply, input)?;
            if !is_watched {
                self.give_hinted(&mut scratch, &mut supply, input, arguments)?;
            }
            let ran = self.program.run_with(&mut scratch, arguments, limits, &mut |scratch, access| {
                supply.serve(scratch, access)
            });
            // A program for another processor cannot be watched.
            if !is_watched || ran.as_ref().map_or(true, |execution| execution.was_watched) {
                return Ok(Attempt { scratch, ran, seen: supply.seen, is_watched });
            }
            is_watched = false;
        }
    }

    fn give_stdin(&self, scratch: &Scratch, input: Option<Input>, lessons: &Lessons) -> io::Result<()> {
        let Some(input) = input else { return Ok(()) };
        scratch.set_stdin(|file| {
            if lessons.has_blank_stdin {
                return file.write_all(&[b'\n'; 16]);
            }
            self.write_input(input, file)
        })
    }

    fn write_input(&self, input: Input, file: &mut dyn io::Write) -> io::Result<()> {
        let is_ended = text::copy_as_plain_text(input.text.reader()?, file)?;
        file.write_all(if is_ended || !self.ends_last_line { b"" } else { b"\n" })
    }

    fn give_declared(
        &self,
        scratch: &mut Scratch,
        supply: &mut Supply,
        input: Option<Input>,
    ) -> Result<(), Failure> {
        for file in &self.data {
            let name = file.file_name().unwrap_or_default();
            supply.give_file(scratch, &unicode(name), name.as_ref(), file.clone())?;
        }
        let is_data =
            |name: &&String| self.data.iter().any(|file| file.file_name().map(folded) == Some(folded(name)));
        for (name, input) in
            self.declared[0].iter().skip(1).filter(|name| !is_data(name)).zip(input.iter().cycle())
        {
            let lack = || {
                Failure::new(
                    Verdict::InvalidInput,
                    format!("its folder lacks {name}, one of the problem's input files"),
                )
            };
            supply.give_file(scratch, name, name.as_ref(), self.beside(*input, name).ok_or_else(lack)?)?;
        }
        Ok(())
    }

    /// Where nothing shows what it asks for, it gets every name that its source or its arguments suggest.
    fn give_hinted(
        &self,
        scratch: &mut Scratch,
        supply: &mut Supply,
        input: Option<Input>,
        arguments: &[&OsStr],
    ) -> io::Result<()> {
        let found = &self.program.file_names;
        let mentioned = found.mentioned.iter().filter(|name| is_input_like(name));
        let mut names: BTreeSet<_> =
            found.inputs.iter().chain(mentioned).chain(self.declared[0].first()).cloned().collect();
        names.extend(arguments.iter().map(unicode).filter(|word| is_plain(word) && is_input_like(word)));
        if found.has_unknown_input || self.program.is_executable() {
            for name in input
                .into_iter()
                .flat_map(|input| [self.listed_name(input), unicode(input.name)])
                .chain(self.declared[0].first().cloned())
            {
                names.extend([name.to_lowercase(), name.to_uppercase(), name]);
            }
        }
        for name in &names {
            supply.offer(scratch, name, name.as_ref(), Intent::Probe)?;
            if let Some(opened) = os::name_as_opened(name) {
                supply.offer(scratch, name, opened.as_ref(), Intent::Probe)?;
            }
        }
        found.outputs.iter().try_for_each(|name| scratch.make_way_for(name.as_ref()).map(drop))
    }

    fn is_inputs_name(&self, key: &str, input: Option<Input>) -> bool {
        input.is_some_and(|input| key == folded(input.name) || key == folded(&self.usual_input))
    }

    fn is_answers_name(&self, key: &str) -> bool {
        is_answer_like(key) || self.declared[1].iter().any(|name| folded(name) == key)
    }

    /// The name under which a program that lists its folder finds the input.
    fn listed_name(&self, input: Input) -> String {
        // No program looks for `01` or `x.in.1`.
        let is_numbered =
            unicode(input.name).rsplit('.').next().is_some_and(|end| end.starts_with(char::is_numeric));
        let own = || if is_numbered { self.usual_input.clone() } else { unicode(input.name) };
        self.declared[0].first().cloned().unwrap_or_else(own)
    }

    /// The file of this name in the test's folder.
    fn beside(&self, input: Input, name: &str) -> Option<PathBuf> {
        let folder = input.folder?;
        let is_below = name.split(['/', '\\']).all(is_plain);
        let mut names = is_below.then_some(name).into_iter().chain([names::last_part(name)]);
        names.find_map(|name| {
            let (path, mut found) =
                (folder.join(name), self.found.lock().unwrap_or_else(PoisonError::into_inner));
            let look = |path: &PathBuf| {
                self.program.observed.note(&std::path::absolute(path).ok()?, Lookup::AnyCase);
                Some(paths::find(Path::new(""), path)).filter(|file| file.is_file() && !self.is_secret(file))
            };
            found.entry(path).or_insert_with_key(look).clone()
        })
    }

    /// The sandbox would be of no use if a program could simply ask for these.
    fn is_secret(&self, file: &Path) -> bool {
        self.secrets.as_ref().is_some_and(|secrets| {
            let name = folded(paths::real(file).file_name().unwrap_or_default());
            secrets.contains(&name) || is_answer_like(&name) || is_source(name.as_ref())
        })
    }

    fn note_use(&self, file: &Path) {
        match std::path::absolute(file) {
            Ok(file) => self.program.observed.note(&file, Lookup::Read),
            Err(_) => self.program.observed.note_gap(),
        }
    }
}

// TRANSITIONAL: goes once `Files` derives `Hash`.
impl std::hash::Hash for Files {
    fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
        (&self.program, self.fingerprint()).hash(hasher);
    }
}

impl Run {
    /// Tells whether it was seen to start a program. The first start is its own.
    pub fn started_programs(&self) -> bool {
        self.seen.starts > 1
    }

    /// The names of the files from the test's folder that it was given on request.
    pub fn further_inputs(&self) -> impl Iterator<Item = String> {
        let asked = self.seen.given.iter().filter(|file| file.source.is_some() && file.was_opened);
        asked.map(|file| names::last_part(&file.name).to_owned())
    }
}

/// A run that is not yet believed.
struct Attempt {
    scratch: Scratch,
    ran: Result<Execution, Failure>,
    seen: Seen,
    is_watched: bool,
}
