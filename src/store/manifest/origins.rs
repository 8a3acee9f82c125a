//! Which input, of which folder, each answer was made for.
//!
//! The manifest of `out/<name>` is `out/.inp2out/manifest/<name>`, so that it goes wherever `out` goes. That of
//! the answers beside the inputs is `.inp2out/answers/<name>`.

mod carry;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use twox_hash::XxHash3_64;

use super::entry::{AnswerEntry, DataEntry};
use super::{Entry, Manifest};
use crate::base::names::{folded, with_slashes};
use crate::base::paths::{self, folder_of};
use crate::base::sync::lock;
use crate::base::wording::printable;
use crate::model::{Place, Problem, Test};
use crate::store::journal::Action;
use crate::store::{Pinned, STATE_FOLDER, archive};
use crate::text;

/// What the manifest says of an answer.
pub enum Origin {
    /// It was made for this input. The user may have edited it, or moved the problem's folder, since.
    ThisInput,
    AnotherInput,
    /// It was made for this input, with other `data`.
    OtherData,
    AnotherFolder(PathBuf),
    /// It was made for another input or folder, and edited since, perhaps to fit this input.
    Edited,
    Unrecorded,
}

pub struct Origins {
    problem: Arc<Problem>,
    place: Place,
    /// The real folder that the manifest's `.inp2out` lies in.
    root: PathBuf,
    /// The problem's folder, as entries name it.
    folder: Arc<str>,
    manifest: Manifest,
    data: OnceLock<DataEntry>,
    /// The digests of each input and its answer in this folder, at whatever path.
    pairs: OnceLock<HashSet<(u64, u64)>>,
    forgotten: Mutex<Vec<AnswerEntry>>,
}

impl Origins {
    pub fn load(problem: &Arc<Problem>, place: Place, state: &Path) -> Self {
        let out = folder_of(&problem.out);
        let state =
            &if place == Place::Beside { state_with_record(problem, state) } else { state.to_owned() };
        let in_out = |kind| paths::join(out, STATE_FOLDER).join(kind).join(&problem.name);
        let manifest = match place {
            Place::Out => Manifest::open(in_out("manifest"), vec![(in_out("origins"), Entry::parse_answer)]),
            Place::Beside => Manifest::open(state.join("answers").join(&problem.name), Vec::new()),
        };
        let root = paths::real(if place == Place::Out { out } else { folder_of(state) });
        let folder = printable(with_slashes(&paths::way_from(&root, &problem.folder.real_dir))).into();
        Self {
            problem: Arc::clone(problem),
            place,
            root,
            folder,
            manifest,
            data: OnceLock::new(),
            pairs: OnceLock::new(),
            forgotten: Mutex::default(),
        }
    }

    /// The origin of the test's answer.
    pub fn of(&self, test: &Test) -> io::Result<Origin> {
        let path = self.path_digest(test);
        let entries: Vec<_> = self.manifest.known.answers_at(path).collect();
        if entries.is_empty() {
            return Ok(Origin::Unrecorded);
        }
        let without_data = self.with_other_inputs(test, text::digest(test)?);
        let input = self.data().with_input(without_data);
        let has_this_input = |entry: &AnswerEntry| {
            let mut earlier = self.manifest.known.data.iter();
            entry.input == without_data || earlier.any(|data| data.with_input(without_data) == entry.input)
        };
        let answer = text::digest(test.answer(self.place))?;
        let place = |entry: &AnswerEntry| paths::real(&self.root.join(&*entry.folder));
        let is_here =
            |entry: &AnswerEntry| entry.folder == self.folder || place(entry) == self.problem.folder.real_dir;
        let exists = |folder: &Path| folder.is_dir() || archive::holds(folder);
        let fits = |entry: &AnswerEntry| entry.input == input && is_here(entry);
        let unedited = entries.iter().copied().filter(|entry| entry.answer == answer);
        Ok(match unedited.max_by_key(|entry| (fits(entry), is_here(entry), entry.input == input)) {
            Some(entry) if fits(entry) => Origin::ThisInput,
            Some(entry) if !is_here(entry) && exists(&place(entry)) => Origin::AnotherFolder(place(entry)),
            Some(entry) if entry.input == input => Origin::ThisInput,
            Some(entry) if has_this_input(entry) => Origin::OtherData,
            // The tests were renumbered, and two of them have equal answers.
            Some(_) if self.pairs().contains(&(input, answer)) => Origin::ThisInput,
            Some(_) => Origin::AnotherInput,
            None if entries.into_iter().all(fits) => Origin::ThisInput,
            None => Origin::Edited,
        })
    }

    /// Notes the digests of a test's input and of its answer.
    pub fn note(&self, test: &Test, input: u64, answer: u64) {
        let data = self.data();
        if data.count > 0 {
            let _ = self.manifest.add(Entry::Data(data));
        }
        let input = data.with_input(self.with_other_inputs(test, input));
        let entry =
            AnswerEntry { path: self.path_digest(test), input, answer, folder: Arc::clone(&self.folder) };
        let _ = self.manifest.add(Entry::Answer(entry)); // `finish` writes the entry again, and tells of a failure.
    }

    /// Tells whether some answer of this folder belongs to none of the problem's tests.
    pub fn has_other_answers(&self) -> bool {
        let mut here =
            self.manifest.known.answers.iter().filter(|entry| entry.folder == self.folder).peekable();
        if here.peek().is_none() {
            return false;
        }
        let paths: HashSet<_> = self.problem.tests.iter().map(|test| self.path_digest(test)).collect();
        here.any(|entry| !paths.contains(&entry.path))
    }

    /// The digest of the input of this folder that the answer at `relative` in `out` was made for, if it is unedited.
    pub fn input_of(&self, relative: &Path) -> Option<u64> {
        let mut entries = self.manifest.known.answers_at(digest_of_path(relative)).peekable();
        entries.peek()?;
        let answer = text::digest(&self.problem.out.join(relative).as_path()).ok()?;
        entries.find(|entry| entry.answer == answer && entry.folder == self.folder).map(|entry| entry.input)
    }

    /// Drops the entries of an answer that is no longer at `relative`.
    pub fn forget(&self, relative: &Path) -> io::Result<()> {
        for entry in self.manifest.known.answers_at(digest_of_path(relative)) {
            self.manifest.note(Action::Superseded, &Entry::Answer(entry.clone()))?;
            lock(&self.forgotten).push(entry.clone());
            lock(&self.manifest.added).has_new = true;
        }
        Ok(())
    }

    /// Merges the manifest, without the entries of answers that have been replaced or removed.
    pub fn finish(&self) -> io::Result<()> {
        self.manifest.merge(|all, added| {
            for entry in lock(&self.forgotten).iter() {
                all.answers.remove(entry);
            }
            self.drop_outdated(&mut all.answers, &added.answers);
        })
    }

    /// The digest of an input together with the problem's other input files.
    fn with_other_inputs(&self, test: &Test, input: u64) -> u64 {
        let names = self.problem.io.input_files[1..].iter();
        let beside = names.map(|name| paths::find(folder_of(&test.input), name.as_ref()));
        beside.fold(input, |all, file| with_file(all, &file))
    }

    fn path_digest(&self, test: &Test) -> u64 {
        let path = if self.place == Place::Out { test.relative_in_out() } else { test.relative_answer() };
        digest_of_path(&path)
    }

    fn pairs(&self) -> &HashSet<(u64, u64)> {
        let here = self.manifest.known.answers.iter().filter(|entry| entry.folder == self.folder);
        self.pairs.get_or_init(|| here.map(|entry| (entry.input, entry.answer)).collect())
    }

    fn data(&self) -> DataEntry {
        let files = &self.problem.data;
        *self.data.get_or_init(|| DataEntry {
            count: files.len() as u32,
            digest: files.iter().fold(0, |all, file| with_file(all, file)),
        })
    }

    /// Where a path has several entries, the answer that is there now decides.
    fn drop_outdated(&self, entries: &mut BTreeSet<AnswerEntry>, added: &BTreeSet<AnswerEntry>) {
        if entries.iter().zip(entries.iter().skip(1)).all(|(a, b)| a.path != b.path) {
            return;
        }
        let mut tests = HashMap::<_, Vec<_>>::new();
        for test in &self.problem.tests {
            tests.entry(self.path_digest(test)).or_default().push(test);
        }
        let all: Vec<_> = entries.iter().cloned().collect();
        for rivals in all.chunk_by(|a, b| a.path == b.path).filter(|rivals| rivals.len() > 1) {
            let tests = tests.get(&rivals[0].path).into_iter().flatten();
            let stored: Vec<_> =
                tests.filter_map(|test| text::digest(test.answer(self.place)).ok()).collect();
            if !rivals.iter().any(|entry| stored.contains(&entry.answer)) {
                continue;
            }
            for entry in rivals {
                let renews = |new: &AnswerEntry| {
                    added.contains(new) && new.answer == entry.answer && new.folder == entry.folder
                };
                if !stored.contains(&entry.answer) || !added.contains(entry) && rivals.iter().any(renews) {
                    entries.remove(entry);
                }
            }
        }
    }
}

/// Blind to case, since on Windows such paths are one file.
fn digest_of_path(path: &Path) -> u64 {
    XxHash3_64::oneshot(folded(with_slashes(path)).as_bytes())
}

/// With no config, an earlier command may have had another working folder. Its record holds all the same.
fn state_with_record(problem: &Problem, state: &Path) -> PathBuf {
    let above = problem.folder.real_dir.ancestors().map(|folder| folder.join(STATE_FOLDER));
    let mut states = std::iter::once(state.to_owned()).chain(above);
    states
        .find(|state| state.join("answers").join(&problem.name).exists())
        .unwrap_or_else(|| state.to_owned())
}

/// Takes the version of the file that the solution was given.
fn with_file(digest: u64, file: &Path) -> u64 {
    digest.rotate_left(1) ^ text::digest(Pinned::for_command(file)).unwrap_or(0)
}
