//! The standards of C++ that an old GCC has, as those of exam rooms are.
//!
//! GCC 4.9 lacks C++17. MinGW-w64 8.1 has it, but its own `bits/stdc++.h` does not compile in it.

use std::sync::Mutex;

use serde::{Deserialize, Serialize};

use super::source::may_hold;
use crate::base::hash_of;
use crate::base::sync::lock;
use crate::os;
use crate::program::build::{Build, BuildError};
use crate::store::{record, user_cache};

/// The usual one first. Only a `gnu++` dialect has `M_PI` and `strdup` on Windows.
pub const STANDARDS: [&str; 3] = ["-std=gnu++17", "-std=gnu++14", "-std=gnu++11"];
/// From this version on, GCC has the usual standard.
const FIRST_SOUND_GCC: u32 = 9;

/// Indices into [`STANDARDS`].
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Newest {
    known: usize,
    with_whole_library: usize,
}

/// The index in [`STANDARDS`] of the newest standard in which the compiler can build this source.
pub fn newest(build: &Build) -> Result<usize, BuildError> {
    static FOUND: Mutex<Option<Newest>> = Mutex::new(None);
    if build.tool.is_clang() || build.tool.gcc_version().is_some_and(|major| major >= FIRST_SOUND_GCC) {
        return Ok(0);
    }
    let mut found = lock(&FOUND);
    let entry = user_cache::entry("standard", hash_of((os::own_version(), build.tool)));
    if found.is_none() && build.use_cache {
        *found = entry.as_deref().and_then(record::read);
    }
    if found.is_none() {
        *found = try_each(build)?;
        if let (Some(entry), Some(newest)) = (entry, *found) {
            let _ = record::write(&entry, &newest);
        }
    }
    // A compiler that takes no standard says so of the source too.
    let newest = *found.get_or_insert_default();
    let has_whole_library = may_hold(build.sources, "stdc++") || may_hold(build.sources, "extc++");
    Ok(if has_whole_library { newest.with_whole_library } else { newest.known })
}

fn try_each(build: &Build) -> Result<Option<Newest>, BuildError> {
    const SOURCE: &str = "inp2out-standard.cpp";
    let build = build.aside()?;
    build.add(SOURCE, b"#include <bits/stdc++.h>\n")?;
    let mut known = 0;
    for (index, standard) in STANDARDS.into_iter().enumerate() {
        match build.compile(build.tool.command.clone().with([standard, "-w", "-fsyntax-only", SOURCE])) {
            Ok(_) => return Ok(Some(Newest { known, with_whole_library: index })),
            Err(BuildError::Rejected(said)) if super::is_about_dialect(&said) => known = index + 1,
            Err(BuildError::Rejected(_)) => {}
            Err(error) => return Err(error),
        }
    }
    Ok(None)
}
