//! Which input, of which folder, each answer in `out` was made for.
//!
//! The manifest of `out/<name>` is `out/.inp2out/manifest/<name>`, so that it goes wherever `out` goes.

use std::collections::{BTreeSet, HashMap};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use twox_hash::XxHash3_64;

use super::entry::{AnswerEntry, DataEntry};
use super::{Entry, Manifest};
use crate::base::names::{folded, with_slashes};
use crate::base::paths::{self, folder_of};
use crate::base::wording::printable;
use crate::model::{Problem, Test};
use crate::store::{Pinned, STATE_FOLDER, archive};
use crate::text;

/// What the manifest says of an answer.
pub enum Origin {
    /// It was made for this input. The user may have edited it since.
    ThisInput,
    AnotherInput,
    /// It was made for this input, with other `data`.
    OtherData,
    AnotherFolder(PathBuf),
    /// It was made for an equal input, in a folder that is gone. That may be the problem's folder before a move.
    LostFolder(PathBuf),
    /// It was made for another input or folder, and edited since, perhaps to fit this input.
    Edited,
    Unrecorded,
}

pub struct Origins {
    problem: Arc<Problem>,
    real_out: PathBuf,
    /// The problem's folder, as entries name it.
    folder: Arc<str>,
    manifest: Manifest,
    data: OnceLock<DataEntry>,
}

impl Origins {
    pub fn load(problem: &Arc<Problem>) -> Self {
        let out = folder_of(&problem.out);
        let place = |kind| paths::join(out, STATE_FOLDER).join(kind).join(&problem.name);
        let manifest = Manifest::open(place("manifest"), vec![(place("origins"), Entry::parse_answer)]);
        let real_out = paths::real(out);
        let folder = printable(with_slashes(&paths::way_from(&real_out, &problem.folder.real_dir))).into();
        Self { problem: Arc::clone(problem), real_out, folder, manifest, data: OnceLock::new() }
    }

    /// The origin of the test's answer in `out`.
    pub fn of(&self, test: &Test) -> io::Result<Origin> {
        let path = path_digest(test);
        let later = self.manifest.known.answers.range(AnswerEntry { path, ..AnswerEntry::default() }..);
        let entries: Vec<_> = later.take_while(|entry| entry.path == path).collect();
        if entries.is_empty() {
            return Ok(Origin::Unrecorded);
        }
        let without_data = self.with_other_inputs(test, text::digest(test)?);
        let input = self.data().with_input(without_data);
        let has_this_input = |entry: &AnswerEntry| {
            let mut earlier = self.manifest.known.data.iter();
            entry.input == without_data || earlier.any(|data| data.with_input(without_data) == entry.input)
        };
        let answer = text::digest(&test.in_out)?;
        let place = |entry: &AnswerEntry| paths::real(&self.real_out.join(&*entry.folder));
        let is_here =
            |entry: &AnswerEntry| entry.folder == self.folder || place(entry) == self.problem.folder.real_dir;
        let exists = |folder: &Path| folder.is_dir() || archive::holds(folder);
        let fits = |entry: &AnswerEntry| entry.input == input && is_here(entry);
        let unedited = entries.iter().copied().filter(|entry| entry.answer == answer);
        Ok(match unedited.max_by_key(|entry| (fits(entry), is_here(entry), entry.input == input)) {
            Some(entry) if fits(entry) => Origin::ThisInput,
            Some(entry) if !is_here(entry) && exists(&place(entry)) => Origin::AnotherFolder(place(entry)),
            Some(entry) if entry.input == input => Origin::LostFolder(place(entry)),
            Some(entry) if has_this_input(entry) => Origin::OtherData,
            Some(_) => Origin::AnotherInput,
            None if entries.into_iter().all(fits) => Origin::ThisInput,
            None => Origin::Edited,
        })
    }

    /// Notes the digests of a test's input and of its answer in `out`.
    pub fn note(&self, test: &Test, input: u64, answer: u64) {
        let data = self.data();
        if data.count > 0 {
            let _ = self.manifest.add(Entry::Data(data));
        }
        let input = data.with_input(self.with_other_inputs(test, input));
        let entry = AnswerEntry { path: path_digest(test), input, answer, folder: Arc::clone(&self.folder) };
        let _ = self.manifest.add(Entry::Answer(entry)); // `finish` writes the entry again, and tells of a failure.
    }

    /// Merges the manifest, without the entries of answers that have been replaced.
    pub fn finish(&self) -> io::Result<()> {
        self.manifest.merge(|all, added| self.drop_outdated(&mut all.answers, &added.answers))
    }

    /// The digest of an input together with the problem's other input files.
    fn with_other_inputs(&self, test: &Test, input: u64) -> u64 {
        let names = self.problem.io.input_files[1..].iter();
        let beside = names.map(|name| paths::find(folder_of(&test.input), name.as_ref()));
        beside.fold(input, |all, file| with_file(all, &file))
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
            tests.entry(path_digest(test)).or_default().push(test);
        }
        let all: Vec<_> = entries.iter().cloned().collect();
        for rivals in all.chunk_by(|a, b| a.path == b.path).filter(|rivals| rivals.len() > 1) {
            let tests = tests.get(&rivals[0].path).into_iter().flatten();
            let stored: Vec<_> = tests.filter_map(|test| text::digest(&test.in_out).ok()).collect();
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

/// Takes the version of the file that the solution was given.
fn with_file(digest: u64, file: &Path) -> u64 {
    digest.rotate_left(1) ^ text::digest(Pinned::for_command(file)).unwrap_or(0)
}

/// Blind to case, since on Windows such paths are one file.
fn path_digest(test: &Test) -> u64 {
    XxHash3_64::oneshot(folded(with_slashes(&test.relative_in_out())).as_bytes())
}
