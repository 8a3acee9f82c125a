//! Rust, as a single crate with no dependencies.

use std::path::PathBuf;
use std::sync::OnceLock;

use super::{Runnable, Support};
use crate::base::say;
use crate::program::build::{Build, BuildError, EXECUTABLE};
use crate::program::probe::direct_reply;
use crate::program::source::tokens::{C_LIKE, Syntax, Token, before, calls, follows, is_after};
use crate::program::source::{Mode, Open, SourceFile, Use};
use crate::program::tool::{InstalledTool, Tool};

pub static RUST: Support = Support {
    syntax: Syntax { quotes: &["\""], ..C_LIKE },
    tool: Tool {
        variable: "RUSTC",
        names: &["rustc"],
        version: &["--version"],
        self_test: None,
        install: || say!("install Rust (rustup.rs)"),
        found: OnceLock::new(),
    },
    tool_files,
    empty_program: "fn main() {}",
    is_self_contained: true,
    main_stem: |stem, _| stem.to_owned(),
    uses,
    opens,
    patches: |_| Vec::new(),
    seed_patch: |_, _| Vec::new(),
    patch_for_export: |_, _| Vec::new(),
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

fn build(build: &Build) -> Result<Runnable, BuildError> {
    let optimisation = if build.spec.optimised { "-Copt-level=2" } else { "-Copt-level=0" };
    let mut flags = build.flags(&[optimisation, "-Awarnings"]);
    if flags.iter().all(|flag| !flag.as_encoded_bytes().starts_with(b"--edition")) {
        flags.push("--edition=2021".into());
    }
    let mut command = build.tool.command.clone();
    // A thread's panic would leave the exit code at 0, and its report can be silenced or buried.
    if build.sources.has_any("spawn") && !build.sources.has_any("catch_unwind") {
        command = command.with(["-Cpanic=abort"]);
    }
    command = command.with(flags);
    if let Some(bytes) = build.spec.stack {
        let option = if direct_reply(&build.tool.command, &["-vV"]).contains("msvc") {
            "/STACK:"
        } else {
            "-Wl,--stack,"
        };
        command = command.with([format!("-Clink-arg={option}{}", bytes.min(2047 << 20))]);
    }
    let command = command.with([build.main(), "-o", EXECUTABLE]);
    match build.compile(command.clone().with(["-Ctarget-feature=+crt-static"])) {
        // An error that points into the source would only come again.
        Err(BuildError::Rejected(reasons))
            if !reasons.contains(" --> ") || reasons.contains("linking with") =>
        {
            build.compile(command)
        }
        attempt => attempt,
    }?;
    Ok(build.executable())
}
