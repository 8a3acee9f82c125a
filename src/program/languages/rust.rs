//! Rust, as a single crate with no dependencies.

use std::path::PathBuf;
use std::sync::OnceLock;

use super::{Runnable, Support};
use crate::program::build::{Build, BuildError};
use crate::program::sandbox;
use crate::program::source::tokens::{C_LIKE, Syntax, Token, before, calls, follows};
use crate::program::source::{Mode, Open, SourceFile, Use};
use crate::program::tool::{InstalledTool, Tool};

pub struct Rust;

static RUSTC: Tool = Tool {
    variable: "RUSTC",
    names: &["rustc"],
    version: &["--version"],
    install: "Rust (rustup.rs)",
    found: OnceLock::new(),
};

impl Support for Rust {
    fn syntax(&self) -> &'static Syntax {
        &Syntax { quotes: &["\""], ..C_LIKE }
    }

    fn tool(&self) -> &Tool {
        &RUSTC
    }

    fn toolchain(&self, tool: &InstalledTool) -> Vec<PathBuf> {
        let rustup = std::env::var_os("RUSTUP_HOME").map(PathBuf::from);
        let rustup = rustup.or_else(|| Some(dirs::home_dir()?.join(".rustup")));
        sandbox::installation(tool.command.program.as_ref()).into_iter().chain(rustup).collect()
    }

    fn empty_program(&self) -> &'static str {
        "fn main() {}"
    }

    fn uses(&self, file: &SourceFile) -> Vec<Use> {
        let tokens = &file.tokens[..];
        let folder = file.name.rsplit_once('/').map(|(folder, _)| format!("{folder}/")).unwrap_or_default();
        let own_folder = file.name.replace(".rs", "/");
        let mut uses = Vec::new();
        for (index, token) in tokens.iter().enumerate().skip(1) {
            if tokens[index - 1].is("mod") && follows(tokens, index + 1, &[";"]) {
                for folder in [&folder, &own_folder] {
                    uses.extend(
                        [".rs", "/mod.rs"].map(|end| Use::Module(format!("{folder}{}{end}", token.text))),
                    );
                }
            }
            let named_by = before(tokens, index, 3).filter(|_| token.is_string());
            let is_included = named_by.is_some_and(|word| word.is_any(&["include", "include_str"]));
            if is_included || named_by.is_some() && follows(tokens, index - 3, &["[", "path", "="]) {
                uses.push(Use::Included { path: token.text.clone(), at: token.place.clone() });
            }
        }
        uses
    }

    fn opens<'a>(&self, tokens: &'a [Token]) -> Vec<Open<'a>> {
        let open = |(index, items): (usize, Vec<&'a [Token]>)| {
            let is_path = before(tokens, index, 2).is_some_and(|owner| owner.is_any(&["File", "fs"]));
            let mode = if tokens[index].is_any(&["create", "write"]) { Mode::Write } else { Mode::Read };
            let is_free =
                before(tokens, index, 1).is_some_and(|previous| !previous.is_any(&[".", "::", "fn"]));
            let opens = is_path || tokens[index].is("open") || tokens[index].is("read_to_string") && is_free;
            Some(Open { name: items.first().filter(|_| opens)?, mode })
        };
        calls(tokens, &["open", "read", "read_to_string", "create", "write"]).filter_map(open).collect()
    }

    fn build(&self, build: &Build) -> Result<Runnable, BuildError> {
        let optimisation = if build.spec.optimised { "-Copt-level=2" } else { "-Copt-level=0" };
        let mut flags = build.flags(&[optimisation, "-Awarnings"]);
        if flags.iter().all(|flag| !flag.as_encoded_bytes().starts_with(b"--edition")) {
            flags.push("--edition=2021".into());
        }
        let is_msvc = || {
            build
                .tool
                .command
                .to_std()
                .arg("-vV")
                .output()
                .is_ok_and(|output| output.stdout.windows(4).any(|word| word == b"msvc"))
        };
        let stack = build.spec.stack.map(|bytes| {
            format!(
                "-Clink-arg={}{}",
                if is_msvc() { "/STACK:" } else { "-Wl,--stack," },
                bytes.min(2047 << 20)
            )
        });
        // A thread's panic would leave the exit code at 0, and its report can be silenced or buried.
        let mentions =
            |word| build.sources.files.iter().flat_map(|file| &file.tokens).any(|token| token.is(word));
        let panic = (mentions("spawn") && !mentions("catch_unwind")).then_some("-Cpanic=abort");
        let command = build.tool.command.clone().with(panic).with(flags).with(stack);
        let command = command.with([build.main(), "-o", &build.executable_name()]);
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
}
