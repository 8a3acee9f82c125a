//! The ways to link C and C++, the quickest first.

use crate::os::CommandLine;
use crate::program::build::{Build, BuildError};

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

/// Runs `command`, which links and may compile too. Only the system's usual linker has the last word.
pub fn link(build: &Build, command: &CommandLine, may_choose: bool) -> Result<(), BuildError> {
    let is_usable = |linker: &&Linker| {
        build.tool.gcc_version().is_none_or(|major| major >= linker.first_gcc)
            && which::which(linker.program).is_ok()
    };
    if may_choose
        && cfg!(target_os = "linux")
        && let Some(linker) = FAST.iter().find(is_usable)
    {
        match build.compile(command.clone().with(linker.options)) {
            Err(BuildError::Rejected(_) | BuildError::Aborted(_)) => {}
            linked => return linked.map(drop),
        }
    }
    // Static linking halves the cost of starting, but not every system has the libraries.
    match build.compile(command.clone().with(["-static"])) {
        Err(BuildError::Rejected(reasons)) if is_from_linker(&reasons) => build.compile(command.clone()),
        linked => linked,
    }
    .map(drop)
}

pub fn is_from_linker(reasons: &str) -> bool {
    ["ld returned", "linker command", "-static"].iter().any(|words| reasons.contains(words))
}
