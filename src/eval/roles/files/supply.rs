//! One run's files: what the program was given under each name, and what it did with them.

use std::collections::BTreeSet;
use std::io;
use std::path::{Component, Path, PathBuf};

use super::{Files, Input, names};
use crate::base::names::{unicode, with_slashes};
use crate::base::paths::folder_of;
use crate::os::{Access, Intent};
use crate::program::{Scratch, is_answer_like, is_in_workspace, is_input_like};
use crate::text;

/// What earlier runs on the same input have shown. Names are keys.
#[derive(Clone, Default)]
pub struct Lessons {
    /// These are further files, though their names suit an input.
    pub further: BTreeSet<String>,
    /// It only asks whether these exist, so they must not.
    pub absent: BTreeSet<String>,
    pub has_blank_stdin: bool,
    /// The run is only to compare another with.
    pub is_probe: bool,
    /// Only the names that the problem knows exist, as in a contest.
    pub is_strict: bool,
    /// A generator's.
    pub seed: Option<u32>,
}

/// A file that was put in the folder.
pub struct Given {
    /// As the program wrote it.
    pub name: String,
    pub key: String,
    pub path: PathBuf,
    /// `None` for a copy of the input.
    pub source: Option<PathBuf>,
    pub was_opened: bool,
    /// The program wrote to it before reading it.
    pub is_spoiled: bool,
}

pub struct Supply<'a> {
    files: &'a Files,
    input: Option<Input<'a>>,
    lessons: &'a Lessons,
    pub seen: Seen,
}

#[derive(Default)]
pub struct Seen {
    pub given: Vec<Given>,
    /// The files that it made in its folder, each with whether it then read it.
    pub written: Vec<(PathBuf, bool)>,
    /// Its author's files elsewhere that it read; and that it wrote.
    pub read_elsewhere: Vec<PathBuf>,
    pub written_elsewhere: Vec<PathBuf>,
    /// The names that it asked for in vain, each with whether it tried to open it.
    pub missed: Vec<(String, bool)>,
    pub has_listed: bool,
    /// How often a program was started, or was to be.
    pub starts: usize,
    /// A name for the input, which it wrote to.
    pub overwritten: Option<String>,
}

impl<'a> Supply<'a> {
    pub fn new(files: &'a Files, input: Option<Input<'a>>, lessons: &'a Lessons) -> Self {
        Self { files, input, lessons, seen: Seen::default() }
    }

    /// Deals with a request of the running program. Returns a file to open in place of one outside its folder.
    pub fn serve(&mut self, scratch: &mut Scratch, access: &Access) -> io::Result<Option<PathBuf>> {
        let &Access { path, intent, .. } = access;
        self.seen.starts += usize::from(intent == Intent::Run);
        let within = path.strip_prefix(scratch.folder()).ok();
        if let Some(name) = within.filter(|name| name.components().all(|part| part != Component::ParentDir)) {
            return self.serve_inside(scratch, &with_slashes(name), name, intent).map(|()| None);
        }
        let is_authors =
            intent != Intent::Run && (within.is_some() && !path.is_dir() || names::is_authors(path));
        let Some(name) = path.file_name().filter(|_| is_authors) else { return Ok(None) };
        let (inside, key) = (scratch.folder().join(name), names::key(&unicode(name)));
        let is_redirected = match intent {
            _ if within.is_some()
                || is_in_workspace(path) && !path.exists()
                || self.seen.written.iter().any(|(own, _)| *own == inside) =>
            {
                true
            }
            _ if self.seen.written_elsewhere.iter().any(|own| own == path) => false,
            // A script may move its own files about, and `a.out` is what its compiler writes.
            Intent::Write => {
                !folder_of(path).is_dir()
                    || is_answer_like(&key)
                        && (!self.files.program.is_executable() || access.is_relative && name != "a.out")
            }
            // A sample that its author keeps there must not stand in for every test.
            _ if is_input_like(&key) || self.files.is_inputs_name(&key, self.input) => {
                self.input.is_some() && !(self.lessons.further.contains(&key) && path.exists())
            }
            _ => !path.exists(),
        };
        let shown = within.map_or_else(|| unicode(path), with_slashes);
        match (is_redirected, intent) {
            (false, Intent::Write) => self.seen.written_elsewhere.push(path.to_owned()),
            (false, Intent::Read) if !self.seen.written_elsewhere.iter().any(|own| own == path) => {
                self.seen.read_elsewhere.push(path.to_owned())
            }
            (false, _) => {}
            // Only an opening can be led elsewhere.
            (true, Intent::Probe) if !path.exists() => self.seen.missed.push((shown, false)),
            (true, Intent::Probe) => {}
            (true, _) => {
                self.serve_inside(scratch, &shown, name.as_ref(), intent)?;
                return Ok(Some(inside).filter(|inside| intent == Intent::Write || inside.is_file()));
            }
        }
        Ok(None)
    }

    fn serve_inside(
        &mut self,
        scratch: &mut Scratch,
        shown: &str,
        name: &Path,
        intent: Intent,
    ) -> io::Result<()> {
        let path = scratch.folder().join(name);
        if name.as_os_str().is_empty() {
            self.seen.has_listed |= intent == Intent::Read;
            let listed =
                self.input.filter(|_| intent == Intent::Read).map(|input| self.files.listed_name(input));
            return listed.map_or(Ok(()), |name| self.offer(scratch, &name, name.as_ref(), Intent::Probe));
        }
        if intent == Intent::Write {
            let key = names::key(shown);
            if is_input_like(&key) || self.files.is_inputs_name(&key, self.input) {
                self.seen.overwritten = Some(shown.to_owned());
            }
            if let Some(given) = self.seen.given.iter_mut().find(|given| given.key == key) {
                given.is_spoiled |= scratch.keeps_access_times() && !scratch.was_read(&given.path);
            }
            if self.seen.written.iter().all(|(own, _)| *own != path) {
                let _ = scratch.make_way_for(name); // The program learns of a name that cannot be.
                self.seen.written.push((path, false));
            }
        } else if let Some((_, is_read_back)) = self.seen.written.iter_mut().find(|(own, _)| *own == path) {
            *is_read_back |= intent == Intent::Read;
        } else if intent != Intent::Run {
            self.offer(scratch, shown, name, intent)?;
        }
        Ok(())
    }

    /// Puts the file that `name` stands for in the folder, if there is one.
    pub fn offer(
        &mut self,
        scratch: &mut Scratch,
        shown: &str,
        name: &Path,
        intent: Intent,
    ) -> io::Result<()> {
        let (path, key, opens) = (scratch.folder().join(name), names::key(shown), intent == Intent::Read);
        let is_missing = path.symlink_metadata().is_err_and(|error| error.kind() == io::ErrorKind::NotFound);
        if let Some(given) = self.seen.given.iter_mut().find(|given| given.key == key) {
            given.was_opened |= opens;
            return if is_missing { scratch.provide_again(&given.path, name) } else { Ok(()) };
        }
        let is_twin = |own: &&mut (PathBuf, bool)| names::key(&unicode(&own.0)) == key && own.0.is_file();
        match self.seen.written.iter_mut().find(is_twin) {
            _ if !is_missing => return Ok(()),
            Some((twin, is_read_back)) => {
                *is_read_back |= opens;
                return scratch.provide_again(twin, name);
            }
            None => {}
        }
        let is_certain = self.files.is_inputs_name(&key, self.input);
        if !is_certain && names::is_for_runtime(&with_slashes(name)) {
            return Ok(());
        }
        let is_answer = !is_certain && self.files.is_answers_name(&key);
        let may_be_further =
            !is_certain && !is_answer && (!is_input_like(&key) || self.lessons.further.contains(&key));
        let further = self.input.filter(|_| may_be_further).and_then(|input| self.files.beside(input, shown));
        let is_withheld = self.lessons.is_strict || self.lessons.absent.contains(&key) || is_answer && !opens;
        match (further, self.input.filter(|_| is_certain || !is_withheld)) {
            (Some(file), _) => self.give_file(scratch, shown, name, file)?,
            (None, Some(input)) => {
                scratch.provide(&[name], |file| self.files.write_input(input, file))?;
                self.seen.given.push(Given {
                    name: shown.to_owned(),
                    key,
                    path,
                    source: None,
                    was_opened: false,
                    is_spoiled: false,
                });
            }
            (None, None) => {
                self.seen.missed.extend((!is_answer || opens).then(|| (shown.to_owned(), opens)));
                return Ok(());
            }
        }
        self.seen.given.last_mut().into_iter().for_each(|given| given.was_opened = opens);
        Ok(())
    }

    pub fn give_file(
        &mut self,
        scratch: &mut Scratch,
        shown: &str,
        name: &Path,
        file: PathBuf,
    ) -> io::Result<()> {
        self.files.note_use(&file);
        scratch.provide(&[name], |copy| text::copy_as_data(&file.as_path(), copy))?;
        let (key, path) = (names::key(shown), scratch.folder().join(name));
        self.seen.given.push(Given {
            name: shown.to_owned(),
            key,
            path,
            source: Some(file),
            was_opened: false,
            is_spoiled: false,
        });
        Ok(())
    }
}
