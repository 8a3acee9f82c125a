//! `bits/stdc++.h`, without the headers that a source has no use for.
//!
//! The whole of it takes longer to precompile than a command lasts. So a source gets the common headers, and each
//! other header that declares any word of its text. Its names then mean what they would, and clash as they would.

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::sync::{Arc, LazyLock, Mutex, OnceLock};

use serde::{Deserialize, Serialize};

use super::header::{STUB, lines_before_include};
use super::names::{Names, suffix_name};
use super::source;
use crate::base::hash_of;
use crate::base::sync::lock;
use crate::os::{self, CommandLine};
use crate::program::build::{Build, BuildError, listing_headers};
use crate::program::source::tokens::{follows, lines};
use crate::program::source::{Sources, Use};
use crate::program::{BuildSpec, environment};
use crate::store::{Dependencies, record, user_cache};

/// Precompiling these must take no longer than one build with the whole library.
const COMMON: &str = "cctype cmath cstdio cstdlib cstring algorithm iostream string tuple vector";

#[derive(Serialize, Deserialize)]
pub struct Library {
    pub dependencies: Dependencies,
    /// `None` if the library is not understood.
    names: Option<Names>,
}

pub fn common_includes() -> String {
    COMMON.split(' ').map(include).collect()
}

fn include(header: &str) -> String {
    format!("#include <{header}>\n")
}

/// Tells whether the main file's text shows every name that the program uses.
///
/// A contestant's source always gets the whole library, as in the contest.
pub fn may_shorten(sources: &Sources, spec: &BuildSpec) -> bool {
    sources.files.len() == 1
        && sources.is_complete
        && !sources.is_of_contestant
        && !spec.is_seeded
        && spec.grader.preamble.is_empty()
        && !sources.has_any("##")
        && lines_before_include(sources).is_some()
}

impl Library {
    /// `compiler` has all the build's options but the source and its folder.
    pub fn get(build: &Build, compiler: &CommandLine) -> Option<Arc<Self>> {
        type Slot = Arc<OnceLock<Option<Arc<Library>>>>;
        static KNOWN: LazyLock<Mutex<HashMap<u128, Slot>>> = LazyLock::new(Mutex::default);
        let environment = environment::hash(build.tool.is_wrapped());
        let key = hash_of((os::own_version(), compiler, &build.tool.version, environment));
        let find_or_read = || {
            let entry = user_cache::entry("library", key)?;
            if let Some(kept) = record::read::<Self>(&entry)
                && kept.dependencies.were_current()
            {
                return Some(Arc::new(kept));
            }
            let library = Self::read(&build.aside().ok()?, compiler.clone())?;
            let _ = record::write(&entry, &library);
            Some(Arc::new(library))
        };
        let slot = Arc::clone(lock(&KNOWN).entry(key).or_default());
        slot.get_or_init(find_or_read).clone()
    }

    fn read(build: &Build, compiler: CommandLine) -> Option<Self> {
        const SOURCE: &str = "inp2out-library.cpp";
        const OUTPUT: &str = "inp2out-library.ii";
        build.add(SOURCE, (common_includes() + &include(STUB)).as_bytes()).ok()?;
        let command = listing_headers(compiler.with(["-E", "-dD", "-dI", SOURCE, "-o", OUTPUT]));
        let mut names = match build.compile(command) {
            Ok(_) => Names::read(&String::from_utf8_lossy(&fs::read(build.folder().join(OUTPUT)).ok()?)),
            // C++98 lacks some of the common headers.
            Err(BuildError::Rejected(_)) => None,
            Err(_) => return None,
        };
        let is_listed = |names: &Names, header: &str| names.headers.iter().any(|listed| listed == header);
        if !names.as_ref().is_some_and(|names| COMMON.split(' ').all(|header| is_listed(names, header))) {
            names = None;
        }
        Some(Self { dependencies: build.observed.dependencies()?, names })
    }

    /// The lines that stand for `bits/stdc++.h` after the common headers. `None` if the source needs the real one.
    pub fn further_includes(&self, sources: &Sources) -> Option<String> {
        let names = self.names.as_ref()?;
        let main = &sources.files[0];
        // A macro that comes first may change any header that has its name.
        for line in lines_before_include(sources)? {
            if let Some(name) = line.get(2)
                && line[1].is("define")
                && (name.text.starts_with('_') || names.words.contains(&name.text))
            {
                return None;
            }
        }
        let mut needed = BTreeSet::new();
        for used in source::includes(main) {
            let Use::Included { path, .. } = used else { return None };
            let name = path.strip_suffix(".h").map_or(path.clone(), |stem| format!("c{stem}"));
            // A header that is included again must have come before the source's own macros, as it would have.
            match names.headers.iter().position(|header| *header == name) {
                Some(index) => needed.extend([index]),
                None if path == STUB || path.starts_with("ext/") && !defines_before_include(sources) => {}
                None => return None,
            }
        }
        // Comments and strings count too, so that no mistake in telling them from code can matter.
        for word in main.text.split(|&byte| !byte.is_ascii_alphanumeric() && byte != b'_') {
            let word = String::from_utf8_lossy(word);
            let is_digit = |letter: char| letter.is_ascii_digit();
            let brought = if word.starts_with(is_digit) {
                names.brought.get(&suffix_name(word.rsplit(is_digit).next()?))
            } else {
                names.brought.get(&*word)
            };
            needed.extend(brought.into_iter().flatten());
        }
        Some(needed.into_iter().map(|index| include(&names.headers[index])).collect())
    }
}

fn defines_before_include(sources: &Sources) -> bool {
    let mut rest = lines(&sources.files[0].tokens).skip_while(|line| !follows(line, 0, &["#", "define"]));
    rest.any(|line| follows(line, 0, &["#", "include"]))
}
