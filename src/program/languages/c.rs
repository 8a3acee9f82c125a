//! C and C++: building, in the dialect that the source turns out to need.

use std::ffi::OsString;
use std::sync::OnceLock;

use super::c_attempt::Attempt;
use super::c_dialects::{Age, may_help};
use super::c_linker::is_from_linker;
use super::{Runnable, Support, c_formats, c_header, c_main, c_source, seeds};
use crate::os;
use crate::program::BuildSpec;
use crate::program::build::{Build, BuildError};
use crate::program::source::tokens::{C_LIKE, Syntax, Token};
use crate::program::source::{Edit, Open, SourceFile, Sources, Use};
use crate::program::tool::Tool;

pub struct CFamily {
    tool: Tool,
    /// The first is the usual one. The others are tried in turn, if the errors suggest them.
    dialects: &'static [(Age, &'static str)],
    /// For a contestant: no leniency that the contest's compiler lacks.
    contest_dialects: &'static [(Age, &'static str)],
}

pub static CPP: CFamily = CFamily {
    tool: Tool {
        variable: "CXX",
        names: &["g++", "clang++", "c++"],
        version: &["--version"],
        install: "a C++ compiler (Debian: g++; Windows: MinGW-w64 or Code::Blocks)",
        found: OnceLock::new(),
    },
    dialects: &[
        (Age::Usual, "-std=gnu++17"),
        (Age::Older, "-std=gnu++14 -fpermissive -include compat/old.h"),
        (Age::Newer, "-std=gnu++20 -fpermissive"),
        (Age::Older, "-std=gnu++11 -fpermissive"),
        (Age::Older, "-std=gnu++98 -fpermissive"),
    ],
    contest_dialects: &[(Age::Usual, "-std=gnu++17"), (Age::Older, "-std=c++14 -include compat/old.h")],
};

const USUAL_C: &str = "-std=gnu11 -fcommon -Wno-implicit-int -Wno-implicit-function-declaration";

pub static C: CFamily = CFamily {
    tool: Tool {
        variable: "CC",
        names: &["gcc", "clang", "cc"],
        version: &["--version"],
        install: "a C compiler (Debian: gcc; Windows: MinGW-w64 or Code::Blocks)",
        found: OnceLock::new(),
    },
    dialects: &[(Age::Usual, USUAL_C), (Age::Newer, "-std=gnu2x")],
    contest_dialects: &[(Age::Usual, USUAL_C)],
};

/// Stand-ins for what other compilers have. A real header of the same name wins.
const HEADERS: [(&str, &str); 6] = [
    ("compat/bits/stdc++.h", include_str!("compat/stdc++.h")),
    ("compat/conio.h", include_str!("compat/conio.h")),
    ("compat/windows.h", include_str!("compat/windows.h")),
    ("compat/old.h", include_str!("compat/old.h")),
    ("compat/seed.h", include_str!("hooks/seed.h")),
    ("compat/seed_chrono.h", include_str!("hooks/seed_chrono.h")),
];

impl CFamily {
    fn is_cpp(&self) -> bool {
        self.tool.variable == CPP.tool.variable
    }

    fn dialects_for(&self, build: &Build) -> &'static [(Age, &'static str)] {
        let is_standard = |word: &OsString| word.as_encoded_bytes().starts_with(b"-std=");
        match build.sources.is_contestants {
            false => self.dialects,
            // The user has named the contest's own, as in `CXX='g++ -std=c++20'`.
            true if build.tool.command.arguments.iter().any(is_standard) => &[(Age::Usual, "")],
            true => self.contest_dialects,
        }
    }
}

impl Support for CFamily {
    fn syntax(&self) -> &'static Syntax {
        &C_LIKE
    }

    fn tool(&self) -> &Tool {
        &self.tool
    }

    fn empty_program(&self) -> &'static str {
        "#include <stdio.h>\nint main(void) { return 0; }"
    }

    fn uses(&self, file: &SourceFile) -> Vec<Use> {
        c_source::includes(&file.tokens, &file.text)
    }

    fn patches(&self, sources: &Sources) -> Vec<Vec<Edit>> {
        let formats = |file| if os::RUNS_WINDOWS_PROGRAMS { Vec::new() } else { c_formats::patch(file) };
        let mains = c_main::patches(sources, !(sources.is_contestants && self.is_cpp()));
        let files = sources.files.iter().zip(mains);
        files.map(|(file, main)| [formats(file), main, c_source::respelled_headers(file)].concat()).collect()
    }

    fn patch_for_export(&self, file: &SourceFile) -> Vec<Edit> {
        c_formats::patch_for_export(&file.tokens, &file.text)
    }

    fn unportable_features(&self, sources: &Sources) -> Vec<&'static str> {
        c_source::unportable_features(sources)
    }

    fn seed_patch(&self, file: &SourceFile, sources: &Sources) -> Vec<Edit> {
        seeds::c(file, sources)
    }

    fn opens<'a>(&self, tokens: &'a [Token]) -> Vec<Open<'a>> {
        c_source::opens(tokens)
    }

    fn expect(&self, sources: &Sources, spec: &BuildSpec) {
        c_header::expect(sources, spec);
    }

    fn build(&self, build: &Build) -> Result<Runnable, BuildError> {
        HEADERS.iter().try_for_each(|(name, text)| build.add(name, text.as_bytes()))?;
        if let preamble @ [_, ..] = build.spec.grader.preamble.as_bytes() {
            build.add(build.main(), &[preamble, b"\n#line 1\n", &build.sources.files[0].text].concat())?;
        }
        let wrappers = if os::RUNS_WINDOWS_PROGRAMS { Vec::new() } else { c_formats::wrappers(build)? };
        let is_cpp = self.is_cpp();
        let (mut first_reasons, mut ages) = (None::<String>, vec![Age::Usual]);
        for &(age, dialect) in self.dialects_for(build) {
            if !ages.contains(&age) {
                continue;
            }
            let reasons = match (Attempt { build, dialect, wrappers: &wrappers }).run(is_cpp) {
                Err(BuildError::Rejected(reasons)) => reasons,
                built => return built.map(|warnings| Runnable { warnings, ..build.executable() }),
            };
            // An old compiler that does not know the dialect says nothing of the source.
            let helps = |age| {
                is_about_dialect(&reasons)
                    || !is_from_linker(&reasons) && may_help(age, &reasons, build.sources, is_cpp)
            };
            match age {
                Age::Usual => ages = [Age::Older, Age::Newer].into_iter().filter(|&age| helps(age)).collect(),
                Age::Older => ages.retain(|&other| other != age || helps(age)),
                Age::Newer => {}
            }
            if first_reasons.as_deref().is_none_or(is_about_dialect) {
                first_reasons = Some(reasons);
            }
        }
        Err(BuildError::Rejected(first_reasons.unwrap_or_default()))
    }
}

fn is_about_dialect(reasons: &str) -> bool {
    reasons.lines().next().is_some_and(|line| line.contains("unrecognized") && line.contains("-std="))
}
