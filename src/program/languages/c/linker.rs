//! The ways to link C and C++, the quickest first. A quicker way is taken only where it changes nothing.

use std::ffi::OsString;
use std::fs;

use super::attempt::is_plain_flag;
use super::observer;
use crate::base::names::matches_any;
use crate::os::{self, CommandLine};
use crate::program::blame;
use crate::program::build::{Build, BuildError, EXECUTABLE};
use crate::program::source::SourceFile;
use crate::program::source::tokens::{Kind, follows};

struct Linker {
    program: &'static str,
    /// The first version of GCC that can be told to use the linker.
    first_gcc: u32,
    options: &'static [&'static str],
}

const FAST: [Linker; 3] = [
    // Left to itself, mold ends in the background.
    Linker { program: "ld.mold", first_gcc: 12, options: &["-static", "-fuse-ld=mold", "-Wl,--no-fork"] },
    Linker { program: "ld.lld", first_gcc: 9, options: &["-static", "-fuse-ld=lld"] },
    Linker { program: "ld.gold", first_gcc: 5, options: &["-static", "-fuse-ld=gold"] },
];

/// A static C library has broken threads before glibc 2.34, and lacks whatever it loads as it runs.
const NEEDS_SHARED_LIBRARY: &str = "thread jthread pthread* thrd_* mtx_* cnd_* *mutex condition_variable* async future \
    promise packaged_task call_once execution timer_create aio_* dlopen dlmopen dlsym dlvsym dladdr dl_* iconv* *locale* \
    *_byname getpw* getgr* getsp* getlogin* gethost* getaddrinfo getnameinfo getserv* getproto* wordexp glob backtrace* \
    weak __weak__ weakref ifunc";

/// A static C library would call a source's own function of such a name, where a shared one calls its own.
const LIBRARY_FUNCTIONS: &str = "str* mem* wcs* *alloc free qsort bsearch abort exit getenv";

/// Runs `command`, which links and may compile too. Only the system's usual linker has the last word.
pub fn link(build: &Build, command: &CommandLine, may_choose: bool) -> Result<(), BuildError> {
    if !os::watches_files() {
        // The observer's form depends on whether the link is static, which the flags or a script may decide.
        let mut forms = vec![false];
        if cfg!(target_os = "linux") {
            forms.insert(usize::from(!may_be_static(build)), true);
        }
        for is_static in forms {
            let mut command = observer::add_to(build, command.clone(), is_static)?;
            let adds_flag = os::RUNS_WINDOWS_PROGRAMS || is_static && may_be_static(build);
            if adds_flag {
                command = command.with(["-static"]);
            }
            match build.compile(command) {
                Ok(said) if !adds_flag || is_sound(build, &said) => return Ok(()),
                Err(BuildError::Rejected(reasons)) if !is_from_linker(&reasons) => {
                    return Err(BuildError::Rejected(reasons));
                }
                Ok(_) | Err(BuildError::Rejected(_) | BuildError::Starved(_)) => {}
                Err(error) => return Err(error),
            }
        }
    }
    // On Windows a program that is not static may not find its compiler's libraries.
    if os::RUNS_WINDOWS_PROGRAMS || may_be_static(build) {
        // Static linking halves the cost of starting, but not every system has the libraries.
        for options in fast_linker(build, may_choose).into_iter().chain([&["-static"][..]]) {
            let is_last = options.len() == 1;
            match build.compile(command.clone().with(options)) {
                Ok(said) if is_sound(build, &said) => return Ok(()),
                Ok(_) => break,
                Err(BuildError::Rejected(reasons)) if is_last && !is_from_linker(&reasons) => {
                    return Err(BuildError::Rejected(reasons));
                }
                Err(BuildError::Rejected(_) | BuildError::Starved(_)) => {}
                Err(BuildError::Aborted(_)) if !is_last => {}
                Err(error) => return Err(error),
            }
        }
    }
    build.compile(command.clone()).map(drop)
}

fn fast_linker(build: &Build, may_choose: bool) -> Option<&'static [&'static str]> {
    if !may_choose || !cfg!(target_os = "linux") {
        return None;
    }
    let is_usable = |linker: &&Linker| {
        build.tool.gcc_version().is_none_or(|major| major >= linker.first_gcc)
            && which::which(linker.program).is_ok()
    };
    FAST.iter().find(is_usable).map(|linker| linker.options)
}

/// Any other flag may bring in a library, as `-fopenmp` does.
fn may_be_static(build: &Build) -> bool {
    let is_harmless = |flag: &OsString| {
        let text = flag.to_string_lossy();
        is_plain_flag(flag) && !text.starts_with("-fsanitize") || text.starts_with("-I")
    };
    let options =
        build.tool.command.arguments.iter().filter(|word| word.as_encoded_bytes().starts_with(b"-"));
    let mut words = build.sources.tokens().filter(|token| token.kind == Kind::Word);
    build.sources.is_complete
        && options.chain(build.spec.flags.iter().flatten()).all(is_harmless)
        && !words.any(|word| matches_any(&word.text, NEEDS_SHARED_LIBRARY))
        && !build.sources.without_testlib().any(defines_library_function)
}

fn defines_library_function(SourceFile { tokens, .. }: &SourceFile) -> bool {
    (1..tokens.len()).any(|index| {
        tokens[index].is("(")
            && follows(tokens, index + tokens[index].span, &[")", "{"])
            && matches_any(&tokens[index - 1].text, LIBRARY_FUNCTIONS)
    })
}

/// The source does not show what a header of the system uses, nor the flags that a script adds.
fn is_sound(build: &Build, said: &str) -> bool {
    if said.contains("statically linked") {
        return false;
    }
    if !build.tool.is_wrapped() {
        return true;
    }
    let executable = fs::read(build.folder().join(EXECUTABLE)).unwrap_or_default();
    memchr::memmem::find(&executable, b"Sanitizer").is_none()
}

pub fn is_from_linker(reasons: &str) -> bool {
    blame::is_from_linker(reasons) || reasons.contains("-static")
}
