//! C and C++: building, in the dialect that the source turns out to need.

mod attempt;
mod dialects;
mod flush;
mod formats;
mod header;
mod library;
mod linker;
mod main_function;
mod mends;
mod names;
mod observer;
mod platform;
mod source;
mod standard;

use std::ffi::OsString;
use std::sync::OnceLock;

use self::attempt::Attempt;
pub use self::dialects::is_undeclared;
use self::dialects::{Age, may_help};
use self::flush::Flushing;
pub use self::header::announce;
use self::linker::is_from_linker;
use self::mends::Mends;
pub use self::platform::{may_mix_long_and_int, shows_windows, texts_for_export};
use self::standard::STANDARDS;
use super::{Runnable, Support, seeds};
use crate::base::say;
use crate::model::Language;
use crate::os::{self, CommandLine};
use crate::program::build::{Build, BuildError};
use crate::program::source::tokens::C_LIKE;
use crate::program::source::{Edit, Sources};
use crate::program::tool::Tool;

pub static CPP: Support = support(Tool {
    variable: "CXX",
    names: &["g++", "clang++", "c++"],
    version: &["--version"],
    // Free Pascal comes with a `gcc` that tells its version and preprocesses, but cannot compile.
    self_test: Some(&["-S", "-x", "c++", "-o", "-", "-"]),
    install: || {
        say!("Install a C++ compiler.\nOn Debian that is g++, and on Windows MinGW-w64 or Code::Blocks.")
    },
    found: OnceLock::new(),
});

pub static C: Support = support(Tool {
    variable: "CC",
    names: &["gcc", "clang", "cc"],
    version: &["--version"],
    self_test: Some(&["-S", "-x", "c", "-o", "-", "-"]),
    install: || {
        say!("Install a C compiler.\nOn Debian that is gcc, and on Windows MinGW-w64 or Code::Blocks.")
    },
    found: OnceLock::new(),
});

const fn support(tool: Tool) -> Support {
    Support {
        syntax: C_LIKE,
        tool,
        tool_files: |_| Vec::new(),
        empty_program: "#include <stdio.h>\nint main(void) { return 0; }",
        is_self_contained: true,
        main_stem: |stem, _| stem.to_owned(),
        uses: source::includes,
        fit: source::fit,
        opens: source::opens,
        patches,
        seed_patch: seeds::c,
        patch_for_export: formats::patch_for_export,
        unportable_features: source::unportable_features,
        build: |build| platform::build(build, compile),
    }
}

/// Stand-ins for what other compilers have. A real header of the same name wins.
const HEADERS: [(&str, &str); 5] = [
    ("compat/bits/stdc++.h", include_str!("../compat/stdc++.h")),
    ("compat/conio.h", include_str!("../compat/conio.h")),
    ("compat/windows.h", include_str!("../compat/windows.h")),
    ("compat/seed.h", include_str!("../hooks/seed.h")),
    ("compat/seed_chrono.h", include_str!("../hooks/seed_chrono.h")),
];

const UNBUFFER: &str = "#include <stdio.h>
__attribute__((constructor)) static void inp2out_unbuffer(void) { setvbuf(stdout, 0, _IONBF, 0); }\n";

/// The first dialect is the usual one. The others are tried in turn, if the errors suggest them.
fn dialects(build: &Build) -> Result<Vec<(Age, String)>, BuildError> {
    let is_standard = |word: &OsString| word.as_encoded_bytes().starts_with(b"-std=");
    // A contestant gets no leniency that the contest's compiler lacks.
    let is_strict = build.sources.is_of_contestant;
    if is_strict && build.tool.command.arguments.iter().any(is_standard) {
        // The user has named the contest's standard, as in `CXX='g++ -std=c++20'`.
        return Ok(vec![(Age::Usual, String::new())]);
    }
    if build.sources.language == Language::C {
        let mut dialects = vec![(Age::Usual, "-std=gnu11".into())];
        if !is_strict {
            dialects.push((Age::Newer, "-std=gnu2x".into()));
        }
        return Ok(dialects);
    }
    let standards = &STANDARDS[standard::newest(build)?..];
    let is_old = standards.len() < STANDARDS.len();
    let mut dialects = Vec::new();
    // This machine's compiler may lack the judge's standard, so the usual dialects follow.
    if let Some(standard) = build.spec.of_judge.standard
        && !(is_old && standard.starts_with("-std=gnu++2"))
    {
        dialects.push((Age::Usual, standard.into()));
    }
    dialects.push((Age::Usual, standards[0].into()));
    if is_strict {
        if !is_old {
            dialects.push((Age::Older, standards[1].into()));
        }
        return Ok(dialects);
    }
    for standard in standards.iter().skip(usize::from(!is_old)).chain(&["-std=gnu++98"]) {
        dialects.push((Age::Older, format!("{standard} -fpermissive")));
        if *standard == STANDARDS[1] && !is_old {
            dialects.push((Age::Newer, "-std=gnu++20 -fpermissive".into()));
        }
    }
    Ok(dialects)
}

fn patches(sources: &Sources) -> Vec<Vec<Edit>> {
    let rewritten = |file| if os::RUNS_WINDOWS_PROGRAMS { Vec::new() } else { formats::patch(file) };
    let mains =
        main_function::patches(sources, !(sources.is_of_contestant && sources.language == Language::Cpp));
    let files = sources.files.iter().zip(mains);
    files.map(|(file, main)| [rewritten(file), main, source::respelled_headers(file)].concat()).collect()
}

/// `texts` are those of the source's files.
fn compile(build: &Build, texts: &[Vec<u8>]) -> Result<Runnable, BuildError> {
    for (file, text) in build.sources.files.iter().zip(texts) {
        build.add(&file.name, text)?;
    }
    for (name, text) in HEADERS {
        build.add(name, text.as_bytes())?;
    }
    let unbuffer = if build.spec.of_judge.is_unbuffered { UNBUFFER } else { "" };
    if let preamble @ [_, ..] = [unbuffer, &build.spec.grader.preamble].concat().as_bytes() {
        build.add(build.main(), &[preamble, b"\n#line 1\n", &texts[0]].concat())?;
    }
    let wrappers = if os::RUNS_WINDOWS_PROGRAMS { Vec::new() } else { formats::wrappers(build)? };
    let flushing = Flushing::prepare(build)?;
    let plain = Flushing::default();
    let mut mends = Mends::new(build.sources);
    let mut shown = None::<String>;
    let mut ages = vec![Age::Usual];
    for (age, dialect) in dialects(build)? {
        if !ages.contains(&age) {
            continue;
        }
        let reasons = loop {
            let dialect = &format!("{dialect} {} {}", mends::leniency(build), mends.options(build)?);
            let attempt = |flushing| Attempt { build, dialect, wrappers: &wrappers, flushing }.run();
            let result = match attempt(&flushing) {
                Err(BuildError::Rejected(reasons)) if flushing.may_cause(&reasons) => attempt(&plain),
                result => result,
            };
            match result {
                Err(BuildError::Rejected(reasons)) if mends.learn(&reasons, build.sources) => {}
                Err(BuildError::Rejected(reasons)) if mends::add_return_types(&reasons, build)? => {}
                Err(BuildError::Rejected(reasons)) => break reasons,
                built => return built.map(|shows_windows| Runnable { shows_windows, ..build.executable() }),
            }
        };
        // An old compiler that does not know the dialect says nothing of the source.
        let helps = |age| {
            is_about_dialect(&reasons) || !is_from_linker(&reasons) && may_help(age, &reasons, build.sources)
        };
        match age {
            Age::Usual => ages = [Age::Older, Age::Newer].into_iter().filter(|&age| helps(age)).collect(),
            Age::Older => ages.retain(|&other| other != age || helps(age)),
            Age::Newer => {}
        }
        if shown.as_deref().is_none_or(|shown| is_about_dialect(shown) || gets_further(&reasons, shown)) {
            shown = Some(reasons);
        }
    }
    Err(BuildError::Rejected(shown.unwrap_or_default()))
}

/// The compiler for a hook in C, whose object must have the width of the program.
fn hook_compiler(build: &Build) -> CommandLine {
    let widths = build.flags(&[]).into_iter().filter(|flag| flag == "-m32" || flag == "-m64");
    build.tool.command.clone().with(widths).with("-x c -std=gnu99 -w -fPIC -fno-builtin -c".split(' '))
}

/// Tells whether a dialect is rid of the first errors of another, and fails at a later error, which is the author's own.
fn gets_further(reasons: &str, earlier: &str) -> bool {
    let is_error = |line: &&str| line.contains(" error: ");
    let first = reasons.lines().find(is_error);
    earlier.lines().filter(is_error).position(|line| Some(line) == first).is_some_and(|place| place > 0)
}

fn is_about_dialect(reasons: &str) -> bool {
    reasons.lines().next().is_some_and(|line| line.contains("unrecognized") && line.contains("-std="))
}
