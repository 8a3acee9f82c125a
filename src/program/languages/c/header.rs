//! `bits/stdc++.h`, or its [common headers](super::library), precompiled by GCC and kept in the user's cache.
//!
//! Making a header costs as much as reading it three times, and spares each later build the reading.

use std::collections::HashMap;
use std::ffi::OsString;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex};
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

use super::library::{common_includes, may_shorten};
use crate::base::paths::real;
use crate::base::sync::lock;
use crate::base::{hash_of, interrupt};
use crate::model::Language;
use crate::os::{self, CommandLine};
use crate::program::build::{Build, listing_headers};
use crate::program::source::Sources;
use crate::program::source::tokens::{Token, follows, lines};
use crate::program::{BuildSpec, environment};
use crate::store::{self, Dependencies, Lookup, record, user_cache};
use crate::text;

/// Leads on to the real header wherever GCC passes over the precompiled one.
pub const STUB: &str = "bits/stdc++.h";
const PRECOMPILED: &str = "bits/stdc++.h.gch";
const SOURCE: &str = "inp2out-header.h";
/// How many builds one thread could do in the time that it takes to make a header.
const COST: usize = 3;
const PAUSE_AFTER_FAILURE: Duration = Duration::from_secs(24 * 60 * 60);

/// The folder, in that of a build, whose [`STUB`] lists the headers that the source needs.
pub const SHORTENED: &str = "inp2out-library";

#[derive(Clone, Copy, PartialEq, Hash)]
pub enum Contents {
    Whole,
    Common,
}

/// When a header that is not in the cache is made.
#[derive(Clone, Copy, PartialEq)]
pub enum Making {
    Now,
    IfDue,
    Never,
}

/// What the cache knows of one compiler and set of flags.
#[derive(Serialize, Deserialize)]
enum HeaderState {
    Wanted,
    Made(Precompiled),
    Failed(SystemTime),
}

#[derive(Serialize, Deserialize)]
pub struct Precompiled {
    pub dependencies: Dependencies,
    /// What the compiler looked for in vain in the source's folder.
    absent: Vec<OsString>,
    checksum: u128,
}

pub struct Header {
    entry: PathBuf,
    pub folder: PathBuf,
    pub made: Precompiled,
    /// The stamp of its files when they were last found whole.
    stamp: Mutex<Option<u128>>,
}

/// What this command knows of a header.
#[derive(Default)]
struct Progress {
    was_wanted_before: bool,
    was_tried: bool,
    header: Option<Arc<Header>>,
}

static KNOWN: LazyLock<Mutex<HashMap<u128, Progress>>> = LazyLock::new(Mutex::default);
/// How many of this command's sources each header would serve.
static DEMAND: LazyLock<Mutex<HashMap<u128, usize>>> = LazyLock::new(Mutex::default);

fn demand_key(spec: &BuildSpec, contents: Contents) -> u128 {
    let of_judge = &spec.of_judge;
    hash_of((&spec.flags, spec.optimised, &spec.defines, of_judge.defined, of_judge.standard, contents))
}

fn demand(spec: &BuildSpec, contents: Contents) -> usize {
    lock(&DEMAND).get(&demand_key(spec, contents)).copied().unwrap_or(0)
}

/// Each of a command's sources is announced before any is built.
pub fn announce(sources: &Sources, spec: &BuildSpec) {
    if can_serve(sources) {
        let contents = if may_shorten(sources, spec) { Contents::Common } else { Contents::Whole };
        *lock(&DEMAND).entry(demand_key(spec, contents)).or_default() += 1;
    }
}

/// Tells whether a core is left to make the common header while the sources compile.
pub fn has_idle_core(spec: &BuildSpec) -> bool {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    demand(spec, Contents::Common).max(1) < cores.min(rayon::current_num_threads())
}

/// The lines before `#include <bits/stdc++.h>`, if they are all macros and pragmas.
pub fn lines_before_include(sources: &Sources) -> Option<Vec<&[Token]>> {
    const INCLUDE: [&str; 11] = ["#", "include", "<", "bits", "/", "stdc", "+", "+", ".", "h", ">"];
    // The tokens are older than the patches, so they still name a local `bits/stdc++.h`.
    let mut names = sources.files.iter().filter_map(|file| file.original.file_name());
    if sources.language != Language::Cpp || names.any(|name| name.eq_ignore_ascii_case("stdc++.h")) {
        return None;
    }
    let changes_library = |name: &str| name == "int" || name == "NDEBUG" || name.starts_with("_GLIBCXX");
    let mut before = Vec::new();
    for line in lines(&sources.files[0].tokens) {
        let is_macro = follows(line, 0, &["#", "define"])
            && line.get(2).is_some_and(|name| !changes_library(&name.text));
        if !is_macro && !follows(line, 0, &["#", "pragma"]) {
            return (line.len() == INCLUDE.len() && follows(line, 0, &INCLUDE)).then_some(before);
        }
        before.push(line);
    }
    None
}

/// Only macros may come before the `#include`. GCC itself passes over a header that has any of their names in it.
fn can_serve(sources: &Sources) -> bool {
    lines_before_include(sources).is_some_and(|lines| lines.iter().all(|line| line[1].is("define")))
}

impl Header {
    /// Finds the header for a build, or makes it if that is due. It never waits for another thread to make it.
    ///
    /// `compiler` has all the build's options but the source and its folder.
    pub fn get(
        build: &Build,
        compiler: &CommandLine,
        contents: Contents,
        making: Making,
    ) -> Option<Arc<Self>> {
        if !can_serve(build.sources) {
            return None;
        }
        let environment = environment::hash(build.tool.is_wrapped());
        let key = hash_of((os::own_version(), compiler, &build.tool.version, environment, contents));
        let entry = user_cache::entry("header", key)?;
        let mut all = lock(&KNOWN);
        let known = all
            .entry(key)
            .or_insert_with(|| Progress { was_wanted_before: entry.exists(), ..Progress::default() });
        known.header = known.header.take().or_else(|| Self::find(&entry));
        let found = known.header.clone();
        if found.is_none() && (making == Making::Never || std::mem::replace(&mut known.was_tried, true)) {
            return None;
        }
        let is_due = making == Making::Now
            || known.was_wanted_before
            || demand(build.spec, contents) > COST * rayon::current_num_threads();
        drop(all);
        let header = found.or_else(|| {
            let _claim = claim(key, &entry, is_due)?;
            let state = make(build, compiler.clone(), contents)
                .map_or(HeaderState::Failed(SystemTime::now()), HeaderState::Made);
            interrupt::check().and_then(|()| record::write(&entry, &state)).ok()?;
            Self::find(&entry)
        })?;
        let is_absent = |file: PathBuf| {
            build.observed.note(&file, Lookup::Probed);
            !file.exists()
        };
        let lacks_all = |home: PathBuf| header.made.absent.iter().map(|name| home.join(name)).all(is_absent);
        (build.source_folder().is_none_or(lacks_all) && header.is_whole()).then_some(header)
    }

    fn find(entry: &Path) -> Option<Arc<Self>> {
        let HeaderState::Made(made) = record::read(entry)? else { return None };
        let folder = os::for_any_program(&user_cache::entry("precompiled", made.checksum)?)?;
        let header = Self { entry: entry.into(), folder, made, stamp: Mutex::default() };
        (header.made.dependencies.were_current() && header.is_whole()).then(|| header.into())
    }

    /// GCC would not notice damage to a header. The header is read through once, and again if it may have changed.
    pub fn is_whole(&self) -> bool {
        let stamp_of = |name| {
            let file = self.folder.join(name).metadata().ok()?;
            Some((file.len(), file.modified().ok(), os::change_stamp(&file)))
        };
        let now = Some(hash_of((stamp_of(STUB), stamp_of(PRECOMPILED))));
        let mut known = lock(&self.stamp);
        if *known != now && checksum(&self.folder) == Some(self.made.checksum) {
            *known = now;
        }
        *known == now
    }

    /// Call this if the compiler cannot load the header.
    pub fn give_up(&self) {
        let _ = record::write(&self.entry, &HeaderState::Failed(SystemTime::now()));
    }
}

/// Takes our own files out of the compiler's "In file included from" lines.
pub fn hidden_in(said: &str, main: &str) -> String {
    let is_stub = |place: &str| place.contains(".precompiled") || place.starts_with(SHORTENED);
    let shown = |line: &str| match line.split_once("from ") {
        Some((start, place)) if place.starts_with(SOURCE) => Some(format!("{start}from {main}:\n")),
        Some((_, place)) if is_stub(place) => None,
        _ => Some(format!("{line}\n")),
    };
    said.lines().filter_map(shown).collect()
}

/// Notes that the header is wanted. If it is to be made now, returns a lock that keeps other runs from making it too.
fn claim(key: u128, entry: &Path, is_due: bool) -> Option<File> {
    let claim = File::create(user_cache::entry("lock", key)?).ok()?;
    if let Err(TryLockError::WouldBlock) = claim.try_lock() {
        return None;
    }
    if let Some(HeaderState::Failed(time)) = record::read(entry)
        && time.elapsed().is_ok_and(|age| age < PAUSE_AFTER_FAILURE)
    {
        return None;
    }
    // If the note cannot be written, nor could the header.
    record::write(entry, &HeaderState::Wanted).ok()?;
    is_due.then_some(claim)
}

fn make(build: &Build, compiler: CommandLine, contents: Contents) -> Option<Precompiled> {
    let build = build.aside().ok()?;
    let temporary = store::create_folder_in(user_cache::folder()?).ok()?;
    let folder = os::for_any_program(temporary.path())?;
    let (stub, source) = match contents {
        Contents::Whole => (format!("#include_next <{STUB}>\n"), format!("#include <{STUB}>\n")),
        Contents::Common => (common_includes(), common_includes()),
    };
    store::write_whole(&folder.join(STUB), stub.as_bytes()).ok()?;
    build.add(SOURCE, source.as_bytes()).ok()?;
    // This folder stands for the folder of any source, and shows what would be looked for there.
    let empty = tempfile::tempdir_in(store::RunFolder::for_files().ok()?).ok()?;
    let home = os::for_any_program(&real(empty.path()))?;
    let compiler = compiler.with(["-idirafter".as_ref(), home.as_os_str()]);
    let command = compiler.with(["-c", "-x", "c++-header", SOURCE, "-o"]).with([folder.join(PRECOMPILED)]);
    build.allow(|confinement| confinement.writable.push((&folder).into()));
    build.allow(|confinement| confinement.readable.push((&home).into()));
    build.compile(listing_headers(command)).ok()?;

    let mut dependencies = build.observed.dependencies()?;
    dependencies.remove(&home);
    let absent: Vec<OsString> =
        dependencies.paths().flat_map(|path| path.strip_prefix(&home)).map(Into::into).collect();
    for name in &absent {
        dependencies.remove(&home.join(name));
    }
    let checksum = checksum(&folder)?;
    let place = user_cache::entry("precompiled", checksum)?;
    let _ = fs::remove_dir_all(&place);
    os::rename(temporary.path(), &place).ok()?;
    Some(Precompiled { dependencies, absent, checksum })
}

fn checksum(folder: &Path) -> Option<u128> {
    let hash = |name| text::content_hash(&folder.join(name).as_path()).ok();
    Some(hash_of((hash(STUB)?, hash(PRECOMPILED)?)))
}

#[cfg(test)]
mod tests {
    use crate::program::Program;

    #[test]
    fn a_header_serves_only_after_lines_that_are_understood() {
        let cases = [
            ("// a\n/* b */", "", true),
            ("#define ll long long\n", "#include <vector>", true),
            ("", "#pragma GCC optimize(\"O3\")", true),
            ("#pragma GCC optimize(\"O3\")\n", "", false),
            ("#define A\n#pragma GCC target \"avx2\"\n", "", false),
            ("#define _GLIBCXX_DEBUG\n", "", false),
            ("#pragma pack(1)\n", "", false),
            ("#if 0\n", "#endif", false),
            ("#include <vector>\n", "", false),
            ("int a;\n", "", false),
        ];
        for (before, after, expected) in cases {
            let program = Program::of_text("cpp", &format!("{before}#include<bits/stdc++.h>\n{after}"));
            assert_eq!(super::can_serve(&program.sources.unwrap()), expected, "{before}");
        }
    }
}
