//! Rust, as a single crate with no dependencies.

use std::path::PathBuf;
use std::sync::OnceLock;

use super::{Runnable, Support};
use crate::base::names::matches_any;
use crate::base::say;
use crate::os::{self, CommandLine};
use crate::program::blame;
use crate::program::build::{Build, BuildError, EXECUTABLE};
use crate::program::probe::direct_reply;
use crate::program::source::tokens::{C_LIKE, Syntax, Token, before, calls, follows, is_after};
use crate::program::source::{Fit, Mode, Open, SourceFile, Sources, Use};
use crate::program::tool::{InstalledTool, Tool};

pub static RUST: Support = Support {
    syntax: Syntax { quotes: &["\""], ..C_LIKE },
    tool: Tool {
        variable: "RUSTC",
        names: &["rustc"],
        version: &["--version"],
        self_test: None,
        install: || say!("Install Rust from rustup.rs."),
        found: OnceLock::new(),
    },
    tool_files,
    empty_program: "fn main() {}",
    is_self_contained: true,
    main_stem: |stem, _| stem.to_owned(),
    uses,
    fit,
    opens,
    patches: |_| Vec::new(),
    seed_patch: |_, _| Vec::new(),
    patch_for_export: |_, _, _| Vec::new(),
    unportable_features: |_| Vec::new(),
    build,
};

fn tool_files(_: &InstalledTool) -> Vec<PathBuf> {
    let rustup = std::env::var_os("RUSTUP_HOME").map(PathBuf::from);
    Vec::from_iter(rustup.or_else(|| Some(dirs::home_dir()?.join(".rustup"))))
}

fn uses(file: &SourceFile) -> Vec<Use> {
    let tokens = &file.tokens[..];
    let folder = file.name.rsplit_once('/').map(|(folder, _)| format!("{folder}/")).unwrap_or_default();
    let inner_folder = file.name.replace(".rs", "/");
    let mut uses = Vec::new();
    for (index, token) in tokens.iter().enumerate().skip(1) {
        if tokens[index - 1].is("mod") && follows(tokens, index + 1, &[";"]) {
            for folder in [&folder, &inner_folder] {
                uses.push(Use::Module(format!("{folder}{}.rs", token.text)));
                uses.push(Use::Module(format!("{folder}{}/mod.rs", token.text)));
            }
        }
        let is_included = is_after(tokens, index, 3, &["include", "include_str"]);
        let is_path = index >= 3 && follows(tokens, index - 3, &["[", "path", "="]);
        if token.is_string() && (is_included || is_path) {
            uses.push(Use::Included { path: token.text.clone(), at: token.place.clone() });
        }
    }
    uses
}

/// `MATH.rs` gives way to `math/mod.rs`, since the compiler refuses a module that is in two places.
fn fit(file: &SourceFile, _: &Sources) -> Fit {
    let name = file.name.rsplit('/').next().unwrap_or_default();
    let has_twin = file.original.with_file_name(name).with_extension("").join("mod.rs").is_file();
    if has_twin && !file.original.ends_with(&file.name) { Fit::No } else { Fit::Yes }
}

fn opens<'a>(tokens: &'a [Token]) -> Vec<Open<'a>> {
    let open = |(index, items): (usize, Vec<&'a [Token]>)| {
        let is_path = is_after(tokens, index, 2, &["File", "fs"]);
        let mode = if tokens[index].is_any(&["create", "write"]) { Mode::Write } else { Mode::Read };
        let is_free = before(tokens, index, 1).is_some_and(|previous| !previous.is_any(&[".", "::", "fn"]));
        let opens = is_path || tokens[index].is("open") || tokens[index].is("read_to_string") && is_free;
        if opens { Some(Open { name: items.first()?, mode }) } else { None }
    };
    calls(tokens, &["open", "read", "read_to_string", "create", "write"]).filter_map(open).collect()
}

/// The first edition is the usual one. The others are tried in turn.
const EDITIONS: [&str; 4] = ["2021", "2024", "2018", "2015"];
/// With any of these words, a `BufWriter` may never be dropped.
const LEAKS: &str = "exit forget leak into_raw ManuallyDrop static thread_local spawn";

fn build(build: &Build) -> Result<Runnable, BuildError> {
    let sources = build.sources;
    let optimisation = if build.spec.optimised { "-Copt-level=2" } else { "-Copt-level=0" };
    let flags = build.flags(&[optimisation, "-Awarnings"]);
    let has_option = |patterns| {
        build
            .tool
            .command
            .arguments
            .iter()
            .chain(&flags)
            .any(|flag| matches_any(&flag.to_string_lossy(), patterns))
    };
    let mut command = build.tool.command.clone();
    // A thread's panic would leave the exit code at 0, and its report can be silenced or buried.
    if !build.spec.is_judged && sources.has_any("spawn") && !sources.has_any("catch_unwind") {
        command = command.with(["-Cpanic=abort"]);
    }
    // Assertions would bring checks for overflow with them, which a hash that wraps does not pass.
    if build.spec.has_assertions
        && has_option("-O *opt-level=*")
        && !has_option("*opt-level=0 *debug-assertions*")
    {
        command = command.with(["-Cdebug-assertions=on", "-Coverflow-checks=off"]);
    }
    command = command.with(&flags);
    if let Some(bytes) = build.spec.stack {
        let option = if direct_reply(&build.tool.command, &["-vV"]).contains("msvc") {
            "/STACK:"
        } else {
            "-Wl,--stack,"
        };
        command = command.with([format!("-Clink-arg={option}{}", bytes.min(2047 << 20))]);
    }
    let command = command.with([build.main(), "-o", EXECUTABLE]);
    let editions = if has_option("--edition*") { &[][..] } else { &EDITIONS };
    if !build.spec.is_judged && sources.has_any("BufWriter LineWriter") && sources.has_any(LEAKS) {
        build.add("inp2out_std.rs", include_bytes!("hooks/inp2out_std.rs.in"))?;
        let library = build.tool.command.clone().with(["--crate-type=rlib", "-Awarnings", "inp2out_std.rs"]);
        let flushing = command.clone().with(["--extern", "std=libinp2out_std.rlib"]);
        match build.compile(library).and_then(|_| in_any_edition(build, &flushing, editions)) {
            Err(BuildError::Rejected(_)) => {}
            built => return built,
        }
    }
    in_any_edition(build, &command, editions)
}

fn in_any_edition(build: &Build, command: &CommandLine, editions: &[&str]) -> Result<Runnable, BuildError> {
    let mut first_reasons = None::<String>;
    for edition in editions {
        let reasons = match link(build, command.clone().with([format!("--edition={edition}")])) {
            Err(BuildError::Rejected(reasons)) if !blame::is_from_linker(&reasons) => reasons,
            built => return built,
        };
        // The errors of the edition that the compiler has asked for are the ones to mend.
        let is_asked_for = |first: &str| first.contains(&format!("Rust {edition} or later"));
        if first_reasons
            .as_deref()
            .is_none_or(|first| is_asked_for(first) || first.contains("for `--edition`"))
        {
            first_reasons = Some(reasons);
        }
    }
    match first_reasons {
        Some(reasons) => Err(BuildError::Rejected(reasons)),
        None => link(build, command.clone()),
    }
}

/// A static program starts sooner, but its C library lacks whatever it loads as it runs.
fn link(build: &Build, command: CommandLine) -> Result<Runnable, BuildError> {
    let may_differ = build.spec.flags.iter().flatten().any(|flag| {
        !matches_any(
            &flag.to_string_lossy(),
            "-O -g -A* -W* -D* -C *opt-level=* --edition* 20* *overflow-checks*",
        )
    });
    if os::RUNS_WINDOWS_PROGRAMS || !may_differ && !build.sources.has_any("extern net home_dir") {
        match build.compile(command.clone().with(["-Ctarget-feature=+crt-static"])) {
            Ok(_) => return Ok(build.executable()),
            // An error that points into the source would only come again.
            Err(BuildError::Rejected(reasons))
                if !reasons.contains(" --> ") || blame::is_from_linker(&reasons) => {}
            Err(BuildError::Starved(_)) => {}
            Err(error) => return Err(error),
        }
    }
    build.compile(command)?;
    Ok(build.executable())
}
