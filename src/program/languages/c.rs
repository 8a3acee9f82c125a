//! C and C++: building, in the dialect that the source turns out to need.

use std::ffi::OsString;
use std::sync::OnceLock;

use super::{Language, Runnable, c_formats, c_long, c_main, c_source};
use crate::base::paths::{folder_of, real};
use crate::os::{self, CommandLine};
use crate::program::build::{Build, BuildError, LISTED};
use crate::program::source::tokens::{C_LIKE, Syntax, Token};
use crate::program::source::{Edit, Open, SourceFile, Sources, Use};
use crate::program::tool::Tool;

pub struct CFamily {
    extensions: &'static [&'static str],
    tool: Tool,
    /// Tried in turn until one compiles.
    dialects: &'static [&'static str],
}

pub static CPP: CFamily = CFamily {
    extensions: &["cpp", "cc", "cxx", "c++"],
    tool: Tool {
        variable: "CXX",
        names: &["g++", "clang++", "c++"],
        version: &["--version"],
        install: "a C++ compiler (Debian: g++; Windows: MinGW-w64 or Code::Blocks)",
        found: OnceLock::new(),
    },
    dialects: &[
        "-std=gnu++17",
        "-std=gnu++14 -fpermissive -include compat/old.h",
        "-std=gnu++20 -fpermissive",
        "-std=gnu++11 -fpermissive",
        "-std=gnu++98 -fpermissive",
    ],
};

pub static C: CFamily = CFamily {
    extensions: &["c"],
    tool: Tool {
        variable: "CC",
        names: &["gcc", "clang", "cc"],
        version: &["--version"],
        install: "a C compiler (Debian: gcc; Windows: MinGW-w64 or Code::Blocks)",
        found: OnceLock::new(),
    },
    dialects: &["-std=gnu11 -fcommon -Wno-implicit-int -Wno-implicit-function-declaration", "-std=gnu2x"],
};

/// Stand-ins for what other compilers have. A real header of the same name wins.
const HEADERS: [(&str, &str); 4] = [
    ("compat/bits/stdc++.h", include_str!("compat/stdc++.h")),
    ("compat/conio.h", include_str!("compat/conio.h")),
    ("compat/windows.h", include_str!("compat/windows.h")),
    ("compat/old.h", include_str!("compat/old.h")),
];

impl Language for CFamily {
    fn extensions(&self) -> &'static [&'static str] {
        self.extensions
    }

    fn syntax(&self) -> &'static Syntax {
        &C_LIKE
    }

    fn tool(&self) -> &Tool {
        &self.tool
    }

    fn uses(&self, file: &SourceFile) -> Vec<Use> {
        c_source::includes(&file.tokens, &file.text)
    }

    fn patches(&self, sources: &Sources) -> Vec<Vec<Edit>> {
        let formats = |file| if os::RUNS_WINDOWS_PROGRAMS { Vec::new() } else { c_formats::patch(file) };
        sources
            .files
            .iter()
            .zip(c_main::patches(sources))
            .map(|(file, main)| [formats(file), main].concat())
            .collect()
    }

    fn patch_for_export(&self, file: &SourceFile) -> Vec<Edit> {
        c_formats::patch_for_export(&file.tokens, &file.text)
    }

    fn unportable_features(&self, sources: &Sources) -> Vec<&'static str> {
        c_source::unportable_features(sources)
    }

    fn opens<'a>(&self, tokens: &'a [Token]) -> Vec<Open<'a>> {
        c_source::opens(tokens)
    }

    fn build(&self, build: &Build) -> Result<Runnable, BuildError> {
        HEADERS.iter().try_for_each(|(name, text)| build.add(name, text.as_bytes()))?;
        let wrappers = if os::RUNS_WINDOWS_PROGRAMS { Vec::new() } else { c_formats::wrappers(build)? };
        let mut first_reasons: Option<String> = None;
        for dialect in self.dialects {
            // Static linking halves the cost of starting, but not every system has the libraries.
            let attempt = match compile(build, dialect, &wrappers, true) {
                Err(BuildError::Rejected(reasons)) if is_from_linker(&reasons) => {
                    compile(build, dialect, &wrappers, false)
                }
                attempt => attempt,
            };
            match attempt {
                // An old compiler that does not know the dialect says nothing of the source.
                Err(BuildError::Rejected(reasons))
                    if first_reasons.as_ref().is_none_or(|first| is_about_dialect(first)) =>
                {
                    first_reasons = Some(reasons)
                }
                Err(BuildError::Rejected(_)) => {}
                Err(error) => return Err(error),
                Ok(()) => {
                    let warnings = c_long::warnings(build, compiler(build, dialect))?;
                    return Ok(Runnable { warnings, ..build.executable() });
                }
            }
        }
        Err(BuildError::Rejected(first_reasons.unwrap_or_default()))
    }
}

fn is_about_dialect(reasons: &str) -> bool {
    reasons.lines().next().is_some_and(|line| line.contains("unrecognized") && line.contains("-std="))
}

fn is_from_linker(reasons: &str) -> bool {
    ["ld returned", "linker command", "-static"].iter().any(|words| reasons.contains(words))
}

/// The command up to what only the linker needs.
fn compiler(build: &Build, dialect: &str) -> CommandLine {
    let mut command = build.tool.command.clone().with(dialect.split(' ')).with(["-iquote", ".", "-I."]);
    for folder in
        [Some("compat".into()), os::for_any_program(&real(folder_of(&build.spec.file)))].into_iter().flatten()
    {
        command = command.with(["-idirafter".into(), folder]);
    }
    command = command.with(c_source::integer_types(build.sources));
    command = command.with(build.spec.defines.iter().map(|name| format!("-D{name}")));
    if !os::RUNS_WINDOWS_PROGRAMS {
        command = command.with(["-pthread"]);
    } else if c_source::includes_testlib(build.sources) {
        // Inputs arrive with LF, where a validator would demand CRLF.
        command = command.with(["-DFOR_LINUX"]);
    }
    let flags = build.flags(&[if build.spec.optimised { "-O2" } else { "-O0" }, "-w"]);
    command.with([build.main()]).with(&flags).with(keep_returns(&build.tool.version, &flags))
}

fn compile(build: &Build, dialect: &str, wrappers: &[OsString], is_static: bool) -> Result<(), BuildError> {
    let command = compiler(build, dialect).with(["-o", &build.executable_name()]).with(wrappers);
    let command = command.with(is_static.then_some("-static")).with(["-lm"]);
    let command = command.with(["-MD", "-MF", LISTED].into_iter().filter(|_| !os::watches_files()));
    let stack =
        build.spec.stack.map(|bytes| OsString::from(format!("-Wl,--stack,{}", linkable(build, bytes))));
    build.compile(command.with(stack)).map(drop)
}

/// A function that lacks its `return` must return all the same, as it did up to GCC 7.
fn keep_returns(version: &str, flags: &[OsString]) -> &'static [&'static str] {
    let mut sanitizers = flags
        .iter()
        .filter_map(|flag| flag.to_str()?.strip_prefix("-fsanitize="))
        .flat_map(|list| list.split(','));
    let number = version.lines().next().and_then(|line| line.rsplit(") ").next()?.split('.').next());
    match number.and_then(|major| major.parse::<u32>().ok()) {
        _ if version.contains("clang") => &["-fno-strict-return"],
        Some(..8) => &[],
        // Trapping would silence what the user's own checks for undefined behaviour have to say.
        _ if sanitizers.any(|name| !["address", "leak", "thread"].contains(&name)) => {
            &["-fsanitize=unreachable"]
        }
        _ => &["-fsanitize=unreachable", "-fsanitize-undefined-trap-on-error"],
    }
}

/// A 32-bit program has 2 GiB of addresses in all, and would not start with half of them as stack.
fn linkable(build: &Build, stack: u64) -> u64 {
    let target = build.tool.command.to_std().arg("-dumpmachine").output().map(|output| output.stdout);
    let is_64_bit = target.is_ok_and(|target| String::from_utf8_lossy(&target).contains("64-"));
    stack.min(if is_64_bit { 2047 << 20 } else { 256 << 20 })
}
