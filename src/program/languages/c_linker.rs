//! The ways to link C and C++, the quickest first.

use crate::os::CommandLine;
use crate::program::build::{Build, BuildError};

/// The program, the first GCC that can be told to use it, and how. Left to itself, mold ends in the background.
const FAST: [(&str, u32, &[&str]); 3] = [
    ("ld.mold", 12, &["-static", "-fuse-ld=mold", "-Wl,--no-fork"]),
    ("ld.lld", 9, &["-static", "-fuse-ld=lld"]),
    ("ld.gold", 5, &["-static", "-fuse-ld=gold"]),
];

/// Runs `command`, which links and may compile too. Only the system's usual linker has the last word.
pub fn link(build: &Build, command: &CommandLine, may_choose: bool) -> Result<(), BuildError> {
    let is_usable = |(name, since, _): &&(&str, u32, _)| {
        gcc_version(&build.tool.version).is_none_or(|major| major >= *since) && which::which(name).is_ok()
    };
    if let Some((.., options)) =
        FAST.iter().filter(|_| may_choose && cfg!(target_os = "linux")).find(is_usable)
    {
        match build.compile(command.clone().with(*options)) {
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

/// The major number, from what `--version` printed.
pub fn gcc_version(version: &str) -> Option<u32> {
    let line = version.lines().next().filter(|_| !version.contains("clang"))?;
    line.rsplit(") ").next()?.split('.').next()?.parse().ok()
}
