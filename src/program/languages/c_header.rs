//! `bits/stdc++.h`, precompiled by GCC and kept in the user's cache.
//!
//! Making it costs three builds, and saves three quarters of each later one.

use std::collections::HashMap;
use std::ffi::OsString;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

use super::c_preamble;
use crate::base::paths::real;
use crate::base::{hash_of, interrupt};
use crate::os::{self, CommandLine};
use crate::program::build::{Build, LISTED};
use crate::program::source::Sources;
use crate::program::{BuildSpec, environment};
use crate::store::{self, Dependencies, Lookup, Observed, record, user_cache};
use crate::text;

/// Leads on to the real header wherever GCC passes over the precompiled one.
const STUB: &str = "bits/stdc++.h";
const PRECOMPILED: &str = "bits/stdc++.h.gch";
const SOURCE: &str = "inp2out-header.h";
/// How many builds one thread could do in the time that it takes to make a header.
const COST: usize = 3;
const PAUSE_AFTER_FAILURE: Duration = Duration::from_secs(24 * 60 * 60);

/// What the cache knows of one compiler, set of flags and set of pragmas.
#[derive(Serialize, Deserialize)]
enum Record {
    Missed,
    Made(Made),
    Failed(SystemTime),
}

#[derive(Serialize, Deserialize)]
struct Made {
    dependencies: Dependencies,
    /// What it looked for in vain in the source's folder.
    absent: Vec<OsString>,
    checksum: u128,
}

pub struct Header {
    entry: PathBuf,
    pub folder: PathBuf,
    pragmas: String,
    made: Made,
    /// Of its files, when they were last found whole.
    stamp: Mutex<Option<u128>>,
}

/// What this command knows of a header.
#[derive(Default)]
struct Known {
    was_wanted_before: bool,
    was_tried: bool,
    header: Option<Arc<Header>>,
}

static KNOWN: LazyLock<Mutex<HashMap<u128, Known>>> = LazyLock::new(Mutex::default);
/// How many of this command's sources each header would serve.
static DEMAND: LazyLock<Mutex<HashMap<u128, usize>>> = LazyLock::new(Mutex::default);

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn kind(pragmas: &str, spec: &BuildSpec) -> u128 {
    hash_of((pragmas, &spec.flags, spec.optimised, &spec.defines))
}

pub fn expect(sources: &Sources, spec: &BuildSpec) {
    if let Some(pragmas) = c_preamble::pragmas(sources) {
        *locked(&DEMAND).entry(kind(&pragmas, spec)).or_default() += 1;
    }
}

impl Header {
    /// Finds the header for a build, or makes it if that is due. It never waits for another thread to make it.
    ///
    /// `compiler` has all the build's options but the source and its folder.
    pub fn get(build: &Build, compiler: &CommandLine) -> Option<Arc<Self>> {
        let pragmas = c_preamble::pragmas(build.sources).filter(|_| build.use_cache)?;
        let environment = environment::hash(build.tool.is_wrapped());
        let key = hash_of((os::own_version(), compiler, &build.tool.version, &pragmas, environment));
        let entry = user_cache::entry("header", key)?;
        let demand = locked(&DEMAND).get(&kind(&pragmas, build.spec)).copied().unwrap_or(0);
        let header = {
            let mut all = locked(&KNOWN);
            let known = all
                .entry(key)
                .or_insert_with(|| Known { was_wanted_before: entry.exists(), ..Known::default() });
            let is_due = known.was_wanted_before || demand > COST * rayon::current_num_threads();
            known.header = known.header.take().or_else(|| Self::find(&entry, &pragmas));
            match known.header.clone() {
                Some(header) => header,
                None if known.was_tried => return None,
                None => {
                    known.was_tried = true;
                    drop(all);
                    let _claim = claim(key, &entry, is_due)?;
                    let made = make(build, compiler.clone(), &pragmas);
                    let record = made.map_or_else(|| Record::Failed(SystemTime::now()), Record::Made);
                    interrupt::check().and_then(|()| record::write(&entry, &record)).ok()?;
                    Self::find(&entry, &pragmas)?
                }
            }
        };
        let is_absent = |file: PathBuf| {
            build.observed.note(&file, Lookup::Probed);
            !file.exists()
        };
        let lacks_all = |home: PathBuf| header.made.absent.iter().map(|name| home.join(name)).all(is_absent);
        (build.home().is_none_or(lacks_all) && header.is_whole()).then_some(header)
    }

    fn find(entry: &Path, pragmas: &str) -> Option<Arc<Self>> {
        let Record::Made(made) = record::read(entry)? else { return None };
        let folder = os::for_any_program(&user_cache::entry("precompiled", made.checksum)?)?;
        let header =
            Self { entry: entry.into(), folder, pragmas: pragmas.into(), made, stamp: Mutex::default() };
        (header.made.dependencies.were_current() && header.is_whole()).then(|| header.into())
    }

    /// GCC would take a damaged header for a true one. It is read through once, and again if it may have changed.
    pub fn is_whole(&self) -> bool {
        let stamp_of = |name| {
            let file = self.folder.join(name).metadata().ok()?;
            Some((file.len(), file.modified().ok(), os::change_stamp(&file)))
        };
        let (now, mut known) = (Some(hash_of([STUB, PRECOMPILED].map(stamp_of))), locked(&self.stamp));
        if *known != now && checksum(&self.folder) == Some(self.made.checksum) {
            *known = now;
        }
        *known == now
    }

    pub fn options(&self) -> Vec<OsString> {
        // GCC takes no precompiled header after a pragma, so then it comes first, and the source repeats the pragmas.
        let first = ["-include".into(), self.folder.join(STUB).into()].into_iter();
        ["-I".into(), self.folder.clone().into()]
            .into_iter()
            .chain(first.filter(|_| !self.pragmas.is_empty()))
            .collect()
    }

    pub fn dependencies(&self) -> Dependencies {
        self.made.dependencies.clone()
    }

    /// For one that the compiler cannot load.
    pub fn give_up(&self) {
        let _ = record::write(&self.entry, &Record::Failed(SystemTime::now()));
    }

    /// Takes the header's own files out of the compiler's "In file included from" lines.
    pub fn hidden_in(&self, said: &str, main: &str) -> String {
        let folder = self.folder.to_string_lossy();
        let shown = |line: &str| match line.split_once("from ") {
            Some((start, place)) if place.starts_with(SOURCE) => Some(format!("{start}from {main}:\n")),
            Some((_, place)) if place.starts_with(&*folder) => None,
            _ => Some(format!("{line}\n")),
        };
        said.lines().filter_map(shown).collect()
    }
}

/// Notes that the header is wanted. If it is to be made now, returns a lock that keeps other runs from making it too.
fn claim(key: u128, entry: &Path, is_due: bool) -> Option<File> {
    let lock = File::create(user_cache::entry("lock", key)?).ok()?;
    let has_failed_lately = || matches!(record::read(entry), Some(Record::Failed(time)) if time.elapsed().is_ok_and(|age| age < PAUSE_AFTER_FAILURE));
    if matches!(lock.try_lock(), Err(TryLockError::WouldBlock)) || has_failed_lately() {
        return None;
    }
    // If this cannot be written, nor could the header.
    record::write(entry, &Record::Missed).ok().filter(|()| is_due).map(|()| lock)
}

fn make(build: &Build, compiler: CommandLine, pragmas: &str) -> Option<Made> {
    let temporary = store::create_folder_in(user_cache::folder()?).ok()?;
    let folder = os::for_any_program(temporary.path())?;
    store::write_whole(&folder.join(STUB), format!("{pragmas}#include_next <{STUB}>\n").as_bytes()).ok()?;
    build.add(SOURCE, format!("{pragmas}#include <{STUB}>\n").as_bytes()).ok()?;
    // This stands for the folder of any source, and shows what would be looked for there.
    let empty = tempfile::Builder::new().prefix("inp2out-").tempdir_in(os::temporary_folder()).ok()?;
    let home = os::for_any_program(&real(empty.path()))?;
    let compiler = compiler.with(["-idirafter".as_ref(), home.as_os_str()]);
    let command = compiler.with(["-c", "-x", "c++-header", SOURCE, "-o"]).with([folder.join(PRECOMPILED)]);
    let command = command.with(["-MD", "-MF", LISTED].into_iter().filter(|_| !os::watches_files()));
    let observed = Observed::default();
    build.lend(&folder, true);
    build.lend(&home, false);
    build.compile_noting(command, &observed).ok()?;

    let mut dependencies = observed.dependencies()?;
    dependencies.remove(&home);
    let absent: Vec<OsString> =
        dependencies.paths().flat_map(|path| path.strip_prefix(&home)).map(Into::into).collect();
    absent.iter().for_each(|name| dependencies.remove(&home.join(name)));
    let checksum = checksum(&folder)?;
    let place = user_cache::entry("precompiled", checksum)?;
    let _ = fs::remove_dir_all(&place);
    os::rename(temporary.path(), &place).ok()?;
    Some(Made { dependencies, absent, checksum })
}

fn checksum(folder: &Path) -> Option<u128> {
    let hash = |name| text::content_hash(&folder.join(name).as_path()).ok();
    Some(hash_of((hash(STUB)?, hash(PRECOMPILED)?)))
}
