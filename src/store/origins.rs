//! Records which input, of which folder, each answer in `out` was made for.
//!
//! The record of `out/<name>` is the files in `out/.inp2out/origins/<name>`, so it goes wherever `out` goes. A line
//! holds digests of an answer's path, its input and its content, and then the folder of the tests, from `out`.
//! Each run adds lines to a file of its own, each before its answer is stored: a run that is killed leaves no answer
//! that would pass for the user's. When a run ends it merges the files.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use xxhash_rust::xxh3::xxh3_64;

use super::{archive, temporary};
use crate::base::cannot;
use crate::base::names::{folded, with_slashes};
use crate::base::paths::{self, folder_of};
use crate::base::wording::printable;
use crate::model::{Problem, Test};
use crate::{os, text};

/// What the record says of an answer.
pub enum Origin {
    /// It was made for this input. The user may have edited it since.
    ThisInput,
    AnotherInput,
    AnotherFolder(PathBuf),
    /// It was made for an input like this one, in a folder that is gone. That may be this one, moved.
    LostFolder(PathBuf),
    /// It was made for another input or folder, and edited since, perhaps to fit this one.
    Edited,
    Unrecorded,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Entry {
    path: u64,
    input: u64,
    answer: u64,
    folder: Arc<str>,
}

pub struct Origins {
    problem: Arc<Problem>,
    /// Where the record is.
    home: PathBuf,
    real_out: PathBuf,
    /// The problem's folder, as entries name it.
    folder: Arc<str>,
    /// In order.
    known: Vec<Entry>,
    own: Mutex<OwnEntries>,
}

#[derive(Default)]
struct OwnEntries {
    entries: Vec<Entry>,
    /// Made for the first entry that was not known.
    file: Option<io::Result<File>>,
}

impl Origins {
    pub fn load(problem: &Arc<Problem>) -> Self {
        let out = folder_of(&problem.out);
        let (home, real_out) = (paths::join(out, ".inp2out/origins").join(&problem.name), paths::real(out));
        let folder = printable(with_slashes(&paths::way_from(&real_out, &problem.folder.real_dir))).into();
        let known = read(&home).entries.into_iter().collect();
        Self { problem: Arc::clone(problem), home, real_out, folder, known, own: Mutex::default() }
    }

    /// Of the test's answer in `out`.
    pub fn of(&self, test: &Test) -> io::Result<Origin> {
        let path = path_digest(test);
        let later = &self.known[self.known.partition_point(|entry| entry.path < path)..];
        let entries = &later[..later.partition_point(|entry| entry.path == path)];
        if entries.is_empty() {
            return Ok(Origin::Unrecorded);
        }
        let (input, answer) = (self.each_output(test, text::digest(test)?), text::digest(&test.in_out)?);
        let place = |entry: &Entry| paths::real(&self.real_out.join(&*entry.folder));
        let is_here =
            |entry: &Entry| entry.folder == self.folder || place(entry) == self.problem.folder.real_dir;
        let is_there = |folder: &Path| folder.is_dir() || archive::holds(folder);
        let fits = |entry: &Entry| entry.input == input && is_here(entry);
        let unedited = entries.iter().filter(|entry| entry.answer == answer);
        Ok(match unedited.max_by_key(|entry| (fits(entry), is_here(entry), entry.input == input)) {
            Some(entry) if fits(entry) => Origin::ThisInput,
            Some(entry) if !is_here(entry) && is_there(&place(entry)) => Origin::AnotherFolder(place(entry)),
            Some(entry) if entry.input == input => Origin::LostFolder(place(entry)),
            Some(_) => Origin::AnotherInput,
            None if entries.iter().all(fits) => Origin::ThisInput,
            None => Origin::Edited,
        })
    }

    /// Notes the digests of a test's input and of its answer in `out`. [`Self::finish`] tells of a failure.
    pub fn note(&self, test: &Test, input: u64, answer: u64) {
        let input = self.each_output(test, input);
        let entry = Entry { path: path_digest(test), input, answer, folder: Arc::clone(&self.folder) };
        let line = self.known.binary_search(&entry).is_err().then(|| entry.line());
        let mut own = self.own.lock().unwrap_or_else(PoisonError::into_inner);
        own.entries.push(entry);
        if let Some(line) = line
            && let Ok(file) = own.file.get_or_insert_with(|| self.new_file())
            && let Err(error) = file.write_all(line.as_bytes())
        {
            own.file = Some(Err(error));
        }
    }

    /// The digest of an input together with the problem's other input files, and its `data`.
    fn each_output(&self, test: &Test, input: u64) -> u64 {
        let beside = self.problem.io.input_files[1..]
            .iter()
            .map(|name| paths::find(folder_of(&test.input), name.as_ref()));
        let digests =
            beside.chain(self.problem.data.iter().cloned()).map(|file| text::digest(&&*file).unwrap_or(0));
        digests.fold(input, |all, next| all.rotate_left(1) ^ next)
    }

    /// Runs hold their files, and [`Self::finish`] removes those that nobody holds.
    fn new_file(&self) -> io::Result<File> {
        let (file, mut name) = temporary::create_in(&self.home)?.into_parts();
        name.disable_cleanup(true);
        Ok(file)
    }

    /// Merges the files, without the entries of answers that have been replaced.
    pub fn finish(&self) -> io::Result<()> {
        let own = std::mem::take(&mut *self.own.lock().unwrap_or_else(PoisonError::into_inner));
        let Some(file) = own.file else { return Ok(()) };
        let _turn = file
            .map(drop)
            .and_then(|()| os::lock_folder(&self.home))
            .map_err(cannot("write in", &self.home))?;
        let Record { mut entries, files } = read(&self.home);
        // Another run's merge may have dropped an entry whose answer was still to be stored.
        entries.extend(own.entries.iter().cloned());
        let lines = self.current(entries, own.entries).iter().map(Entry::line).collect::<String>();
        // Named by its content: equal runs leave equal folders, and those of several machines can be copied into one.
        let merged = self.home.join(format!("{:016x}", xxh3_64(lines.as_bytes())));
        temporary::write_whole(&merged, lines.as_bytes())?;
        for (path, length) in files {
            if path != merged && path.metadata().is_ok_and(|file| file.len() == length) {
                let _ = os::remove_if_abandoned(&path);
            }
        }
        Ok(())
    }

    /// Where a path has several entries, the answer that is there now decides.
    fn current(&self, entries: BTreeSet<Entry>, own: Vec<Entry>) -> Vec<Entry> {
        let entries = Vec::from_iter(entries);
        if entries.windows(2).all(|pair| pair[0].path != pair[1].path) {
            return entries;
        }
        let own = HashSet::<_>::from_iter(own);
        let mut tests = HashMap::<_, Vec<_>>::new();
        self.problem.tests.iter().for_each(|test| tests.entry(path_digest(test)).or_default().push(test));
        let mut current = Vec::new();
        for rivals in entries.chunk_by(|a, b| a.path == b.path) {
            let tests = tests.get(&rivals[0].path).filter(|_| rivals.len() > 1).into_iter().flatten();
            let stored: Vec<_> = tests.filter_map(|test| text::digest(&test.in_out).ok()).collect();
            let is_stored = |entry: &Entry| stored.contains(&entry.answer);
            let is_renewed = |entry: &Entry| {
                let renews = |new: &Entry| {
                    own.contains(new) && (new.answer, &new.folder) == (entry.answer, &entry.folder)
                };
                !own.contains(entry) && rivals.iter().any(renews)
            };
            let is_open = !rivals.iter().any(is_stored);
            current.extend(
                rivals.iter().filter(|entry| is_open || is_stored(entry) && !is_renewed(entry)).cloned(),
            );
        }
        current
    }
}

impl Entry {
    fn line(&self) -> String {
        format!("{:016x} {:016x} {:016x} {}\n", self.path, self.input, self.answer, self.folder)
    }

    /// `None` for a line that is damaged, or still being written.
    fn parse(line: &str) -> Option<Self> {
        let mut fields = line.strip_suffix('\n')?.trim_end_matches('\r').splitn(4, ' ');
        let mut digest = || u64::from_str_radix(fields.next().filter(|field| field.len() == 16)?, 16).ok();
        Some(Self { path: digest()?, input: digest()?, answer: digest()?, folder: fields.next()?.into() })
    }
}

/// Blind to case, since on Windows such paths are one file.
fn path_digest(test: &Test) -> u64 {
    xxh3_64(folded(with_slashes(&test.relative_in_out())).as_bytes())
}

#[derive(Default)]
struct Record {
    entries: BTreeSet<Entry>,
    /// With how much of each was read.
    files: Vec<(PathBuf, u64)>,
}

fn files_in(home: &Path) -> BTreeSet<PathBuf> {
    fs::read_dir(home).into_iter().flatten().flatten().map(|entry| entry.path()).collect()
}

fn read(home: &Path) -> Record {
    let (mut record, mut seen) = (Record::default(), BTreeSet::new());
    // Another run may merge a file away before it is read, and then there is a new one.
    while let unseen @ [_, ..] = &Vec::from_iter(&files_in(home) - &seen)[..] {
        for path in unseen {
            let mut bytes = Vec::new();
            if let Ok(length) = os::open_regular(path).and_then(|mut file| file.read_to_end(&mut bytes)) {
                let text = String::from_utf8_lossy(&bytes);
                record.entries.append(&mut text.split_inclusive('\n').filter_map(Entry::parse).collect());
                record.files.push((path.clone(), length as u64));
            }
            seen.insert(path.clone());
        }
    }
    record
}
