//! Sets up the folder of one run, and reads from it afterwards what the program did.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use super::mirror::{Mirror, is_systems};
use super::observation::{Content, Given, InputKind, Missed, Observation, PRINTED_START, Reading, Written};
use super::{Input, Policy, Runner, names};
use crate::base::names::{folded, is_plain, unicode};
use crate::base::paths::folder_of;
use crate::base::resources::Limits;
use crate::base::say;
use crate::model::{Doubt, Failure, IoRule, Verdict};
use crate::os::{self, Intent, Line};
use crate::program::{Execution, Scratch, is_input_like};
use crate::text;

/// What one run is given. The sets hold the keys of names.
#[derive(Clone)]
pub struct Setup<'a> {
    pub input: Option<Input<'a>>,
    pub arguments: &'a [&'a OsStr],
    pub limits: Limits,
    /// For a generator.
    pub seed: Option<u32>,
    /// For the solution of an interactive problem.
    pub line: Option<Line>,
    /// These names stand for other files, though they suit an input.
    pub not_inputs: BTreeSet<String>,
    /// These files must not exist, since the program does without them.
    pub absent: BTreeSet<String>,
    /// The input is under these names too, though the rules do not allow them.
    pub decoys: BTreeSet<String>,
    /// Standard input, in place of the test.
    pub stdin: Option<&'static [u8]>,
    /// The run is only there to compare another with.
    pub is_probe: bool,
    /// The input has only the test's name and the problem's.
    pub is_strict: bool,
    /// The program is run as if it could not be seen, and so finds its files in place.
    pub is_unseen: bool,
    /// An observer has seen an earlier run, in which the program asked for no input file.
    pub asked_for_no_file: bool,
    /// For an unseen run: the names besides the problem's that the input has.
    pub guesses: BTreeSet<String>,
    /// For an unseen run: the input is in no file at all.
    pub has_no_file: bool,
    /// The file of this name holds another input than the others.
    pub odd_one: Option<(String, Input<'a>)>,
}

impl<'a> Setup<'a> {
    pub fn new(input: Option<Input<'a>>, arguments: &'a [&'a OsStr], limits: Limits) -> Self {
        Self {
            input,
            arguments,
            limits,
            seed: None,
            line: None,
            not_inputs: BTreeSet::new(),
            absent: BTreeSet::new(),
            decoys: BTreeSet::new(),
            stdin: None,
            is_probe: false,
            is_strict: false,
            is_unseen: false,
            asked_for_no_file: false,
            guesses: BTreeSet::new(),
            has_no_file: false,
            odd_one: None,
        }
    }
}

pub struct Supply<'a> {
    pub runner: &'a Runner,
    pub setup: &'a Setup<'a>,
    pub seen: Observation,
    /// The files in its folder that the program has opened for writing.
    pub made: Vec<PathBuf>,
    /// The files of `made` that the program then opened for reading.
    pub read_back: BTreeSet<PathBuf>,
    pub mirror: Mirror,
}

impl Runner {
    /// The names that the program may read, whatever the test.
    pub(super) fn hinted_inputs(&self, setup: &Setup) -> BTreeSet<String> {
        let hints = &self.program.file_names;
        let mut names = hints.inputs.clone();
        names.extend(hints.mentioned.iter().filter(|name| is_input_like(name)).cloned());
        names.extend(self.files.declared.input.first().cloned());
        names
            .extend(setup.arguments.iter().map(unicode).filter(|word| is_plain(word) && is_input_like(word)));
        names
    }
}

impl<'a> Supply<'a> {
    pub fn new(runner: &'a Runner, setup: &'a Setup<'a>, is_watched: bool) -> Self {
        let seen = Observation { is_watched, ..Observation::default() };
        Self { runner, setup, seen, made: Vec::new(), read_back: BTreeSet::new(), mirror: Mirror::default() }
    }

    pub fn prepare(&mut self, may_fork: bool) -> Result<Scratch, Failure> {
        let setup = self.setup;
        let room = setup.limits.output + 2 * setup.input.map_or(0, |input| input.size);
        let mut scratch = if may_fork && setup.arguments.is_empty() && setup.line.is_none() {
            self.runner.program.scratch_for_test(room)?
        } else {
            Scratch::new(room)?
        };
        scratch.seed = setup.seed;
        scratch.line = setup.line.clone();
        if !setup.is_probe {
            scratch.errors = self.runner.errors.clone();
        }
        if let Some(text) = setup.stdin {
            scratch.set_stdin(|file| file.write_all(text))?;
        } else if setup.input.is_some() {
            scratch.set_stdin(|file| match &self.runner.policy {
                // A program may wait for a key. A program that takes this line for its input is found out.
                Policy::Contest { rules, .. } if !rules.input.allows_stream => file.write_all(b"\n"),
                _ => self.write_input(setup.input, file),
            })?;
        }
        self.give_declared(&mut scratch)?;
        for name in &setup.decoys {
            self.give(&mut scratch, name, name.as_ref(), Content::Guess)?;
        }
        if !self.seen.is_watched {
            match &self.runner.policy {
                Policy::AnyName => {
                    self.require_harmless()?;
                    self.give_hinted(&mut scratch)?;
                }
                Policy::Contest { rules, .. } => self.give_spellings(&mut scratch, &rules.input)?,
            }
        }
        Ok(scratch)
    }

    /// Nothing can lead the writes of an unwatched program elsewhere.
    fn require_harmless(&self) -> Result<(), Failure> {
        let hints = &self.runner.program.file_names;
        let mut places = Vec::new();
        for name in &hints.elsewhere.output {
            let path = Path::new(name);
            if path.is_absolute() && folder_of(path).is_dir() && !names::is_log_like(&names::key(name)) {
                places.push(path);
            }
        }
        if hints.has_unknown_output || !hints.outputs.is_empty() {
            places.extend(
                hints.absolute.iter().map(Path::new).filter(|path| path.is_dir() && !is_systems(path)),
            );
        }
        let Some(path) = places.first() else { return Ok(()) };
        let finding = say!("the program may write to {path}, outside its own folder", path);
        Err(Failure::new(
            Verdict::NoOutput,
            Doubt { finding, remedy: say!("In the source, give that file a plain name, with no folder.") },
        ))
    }

    /// Puts a file at `place` in the folder. `name` is how the program wrote it.
    pub fn give(
        &mut self,
        scratch: &mut Scratch,
        name: &str,
        place: &Path,
        content: Content,
    ) -> io::Result<()> {
        if let Content::Declared(file) | Content::Beside(file) = &content {
            let data = text::Screened::new(self.runner.program.original(file, scratch));
            let provided = scratch.provide(&[place], |copy| text::copy_as_data(&data, copy));
            if let Some(stand_in) = data.stand_in()? {
                return Err(say!("cannot give {file} to the program: {stand_in}", file, stand_in).into());
            }
            provided?;
        } else if self.setup.has_no_file {
            return Ok(());
        } else {
            let input = match &self.setup.odd_one {
                Some((key, input)) if *key == names::key(name) => Some(*input),
                _ => self.setup.input,
            };
            scratch.provide(&[place], |copy| self.write_input(input, copy))?;
        }
        self.seen.given.push(Given::new(name, scratch.folder().join(place), content));
        Ok(())
    }

    fn write_input(&self, input: Option<Input>, file: &mut dyn Write) -> io::Result<()> {
        // A generator's decoy must not be empty, since reading an empty file leaves no trace.
        let Some(input) = input else { return file.write_all(b"1\n") };
        let is_ended = text::copy_as_plain_text(input.text.reader()?, file)?;
        if self.runner.ends_last_line && !is_ended {
            file.write_all(b"\n")?;
        }
        Ok(())
    }

    fn give_declared(&mut self, scratch: &mut Scratch) -> Result<(), Failure> {
        let files = &self.runner.files;
        for file in &files.data {
            let name = file.file_name().unwrap_or_default();
            self.give(scratch, &unicode(name), name.as_ref(), Content::Declared(file.clone()))?;
        }
        let Some(input) = self.setup.input else { return Ok(()) };
        for name in files.declared.input.iter().skip(1) {
            if self.seen.given.iter().any(|file| file.key == folded(name)) {
                continue;
            }
            let Some(file) = self.runner.beside(input, name) else {
                let lack = say!("the test's folder lacks {name}, one of the problem's input files", name);
                return Err(Failure::new(Verdict::InvalidInput, lack));
            };
            self.give(scratch, name, name.as_ref(), Content::Declared(file))?;
        }
        Ok(())
    }

    /// A program that cannot be seen finds in place the files that its source or its arguments suggest.
    fn give_hinted(&mut self, scratch: &mut Scratch) -> io::Result<()> {
        let hints = &self.runner.program.file_names;
        let mut names = self.runner.hinted_inputs(self.setup);
        if let Some(input) = self.setup.input
            && (hints.has_unknown_input || self.runner.may_hide_names())
        {
            names.extend(spellings(&self.runner.files.usual_input));
            names.extend(spellings(&unicode(input.name)));
        }
        if self.setup.input.is_none() {
            names = hints.inputs.clone();
            let arguments = self.setup.arguments.iter().map(unicode);
            names.extend(arguments.filter(|word| is_plain(word) && names::is_authors(word.as_ref())));
            // Only a plain name can be given. For any other, the real file has to be there.
            for name in &hints.elsewhere.input {
                let is_there = Path::new(name).is_absolute() && Path::new(name).exists();
                if !is_there && !is_input_like(name) {
                    self.seen.missed.push(Missed { name: name.clone(), was_opened: true });
                }
            }
        }
        for name in &names {
            self.offer(scratch, name, name.as_ref(), Intent::Probe)?;
            if let Some(opened) = os::name_as_opened(name) {
                self.offer(scratch, name, opened.as_ref(), Intent::Probe)?;
            }
        }
        for name in &hints.outputs {
            scratch.make_way_for(name.as_ref())?;
        }
        Ok(())
    }

    /// An unwatched contestant gets the allowed files under each spelling that the program may use.
    fn give_spellings(&mut self, scratch: &mut Scratch, rule: &IoRule) -> io::Result<()> {
        let hints = &self.runner.program.file_names;
        let known = rule.names.iter().chain(self.seen.given.iter().map(|file| &file.name));
        let mut names: Vec<_> = known.flat_map(|name| spellings(name)).collect();
        names.extend(hints.inputs.iter().chain(&hints.mentioned).cloned());
        for name in names {
            self.offer_by_rule(scratch, &name, rule)?;
        }
        Ok(())
    }

    pub fn finish(mut self, scratch: &Scratch, execution: &Result<Execution, Failure>) -> Observation {
        let seen = &mut self.seen;
        seen.failure =
            execution.as_ref().map_or_else(|over| Err(over.clone()), Execution::require_success).err();
        seen.usage = execution.as_ref().map_or_else(|over| over.usage, |ended| Some(ended.usage));
        seen.read_stdin |= scratch.was_stdin_read;
        seen.has_errors = execution.as_ref().is_ok_and(|ended| !ended.stderr.head().trim().is_empty());
        if seen.is_watched {
            for file in seen.given.iter_mut().filter(|file| file.reading == Reading::Unknown) {
                file.reading = if scratch.reads.was_read(&file.path) { Reading::Yes } else { Reading::No };
            }
            if !seen.read_stdin && seen.read_copies().next().is_none() && self.runner.program.may_map_files()
            {
                // A file that is mapped into memory keeps its position.
                match seen.given.iter_mut().rfind(|file| file.is_copy_of_input() && file.was_opened) {
                    Some(file) => file.reading = Reading::Yes,
                    None => seen.read_stdin = true,
                }
            }
        }
        if let Some(input) = self.setup.input {
            self.note_input(input);
        }
        self.note_output(scratch);
        if !self.seen.is_watched && matches!(self.runner.policy, Policy::Contest { .. }) {
            self.note_from_source(scratch);
        }
        self.seen
    }

    fn note_input(&mut self, input: Input) {
        self.seen.input = match input.text.reader().and_then(text::is_blank) {
            _ if input.size == 0 => InputKind::Empty,
            Ok(true) => InputKind::Blank,
            _ => InputKind::Text,
        };
        if self.seen.read_copies().count() + usize::from(self.seen.read_stdin) < 2 {
            return;
        }
        for file in &mut self.seen.given {
            if file.content == Content::Guess {
                let path = Path::new(&file.name);
                file.has_original =
                    self.runner.beside(input, &file.name).is_some() || path.is_absolute() && path.is_file();
            }
        }
    }

    /// A file that cannot be read fails the test only if it is taken for the output.
    fn note_output(&mut self, scratch: &Scratch) {
        let is_blank = |file: &Path| File::open(file).and_then(text::is_blank);
        let is_printed =
            |file: &Path| text::same_but_for_line_ends(File::open(file)?, File::open(scratch.stdout())?);
        self.seen.stdout = scratch.stdout().to_owned();
        self.seen.has_printed = !is_blank(scratch.stdout()).unwrap_or(true);
        let mut start = Vec::new();
        let _ = File::open(scratch.stdout())
            .and_then(|file| file.take(PRINTED_START as u64).read_to_end(&mut start));
        self.seen.printed = String::from_utf8_lossy(&start).into_owned();
        for (name, path) in self.written_files(scratch, matches!(self.runner.policy, Policy::AnyName)) {
            let is_generated = self.setup.seed.is_some();
            self.seen.written.push(Written {
                hash: if is_generated { text::content_hash(&path.as_path()).ok() } else { None },
                key: names::key(&name),
                size: path.metadata().map_or(0, |file| file.len()),
                is_blank: is_blank(&path).unwrap_or(false),
                is_read_back: self.read_back.contains(&path),
                is_also_printed: self.seen.has_printed && is_printed(&path).unwrap_or(false),
                name,
                path,
            });
        }
    }

    /// Only the source tells which names an unwatched contestant asked for in vain.
    fn note_from_source(&mut self, scratch: &Scratch) {
        let hints = &self.runner.program.file_names;
        let mut inputs = hints.inputs.clone();
        if self.runner.program.is_executable() {
            inputs.extend(hints.mentioned.iter().filter(|name| is_input_like(name)).cloned());
        }
        let missed = inputs.iter().filter(|name| !scratch.folder().join(name).exists());
        let missed =
            missed.chain(&hints.elsewhere.input).map(|name| Missed { name: name.clone(), was_opened: true });
        self.seen.missed = missed.collect();
        let written = self.seen.written.iter().map(|file| &file.name);
        self.seen.stray_writes = written.chain(&hints.elsewhere.output).cloned().collect();
    }
}

fn spellings(name: &str) -> [String; 3] {
    [name.to_owned(), name.to_lowercase(), name.to_uppercase()]
}
