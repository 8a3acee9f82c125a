//! C and C++: compiling and linking in one dialect.

use std::ffi::{OsStr, OsString};
use std::sync::Arc;
use std::thread;

use super::flush::Flushing;
use super::header::{self, Contents, Header, Making, SHORTENED, STUB};
use super::library::{self, Library};
use super::{linker, platform, source};
use crate::base::sync::lock;
use crate::os::{self, CommandLine};
use crate::program::build::{Build, BuildError, EXECUTABLE, listing_headers};
use crate::program::probe::direct_reply;
use crate::program::tool::InstalledTool;

const OBJECT: &str = "inp2out-program.o";

#[derive(Clone, Copy)]
pub struct Attempt<'a> {
    pub build: &'a Build<'a>,
    pub dialect: &'a str,
    /// More arguments for the linker.
    pub wrappers: &'a [OsString],
    pub flushing: &'a Flushing,
}

impl Attempt<'_> {
    /// Tells whether the compiler has found a sign that the source is for Windows.
    pub fn run(self) -> Result<bool, BuildError> {
        let build = self.build;
        let is_gcc = build.tool.version.contains("Free Software Foundation");
        let can_precompile = build.use_cache
            && build.spec.grader.files.is_empty()
            && is_gcc
            && !self.flushing.replaces_fstream
            && self.has_plain_flags()
            && !self.dialect.contains("-include");
        if !can_precompile {
            return self.run_with(Vec::new());
        }
        let compiler = self.compiler(&[]);
        let get = |contents, making| Header::get(build, &compiler, contents, making);
        let with_whole = || match get(Contents::Whole, Making::IfDue) {
            Some(header) => {
                self.run_with_library(vec!["-I".into(), header.folder.clone().into()], Some(header))
            }
            None => self.run_with(Vec::new()),
        };
        if !library::may_shorten(build.sources, build.spec) {
            return with_whole();
        }
        thread::scope(|scope| {
            let mut making = Making::IfDue;
            if header::has_idle_core(build.spec) {
                thread::Builder::new().spawn_scoped(scope, || get(Contents::Common, Making::Now))?;
                making = Making::Never;
            }
            let Some(library) = Library::get(build, &compiler) else { return with_whole() };
            let Some(further) = library.further_includes(build.sources) else { return with_whole() };
            lock(&build.inherited).add(library.dependencies.clone());
            let header = get(Contents::Common, making);
            let mut inputs = vec!["-I".into(), SHORTENED.into()];
            // GCC takes a precompiled header only as the first file that is included.
            let includes = if let Some(header) = &header {
                inputs.extend(["-include".into(), header.folder.join(STUB).into()]);
                further
            } else {
                library::common_includes() + &further
            };
            build.add(&format!("{SHORTENED}/{STUB}"), includes.as_bytes())?;
            match self.run_with_library(inputs, header) {
                // Such an error could come from a definition that was left out.
                Err(BuildError::Rejected(said))
                    if said.contains("incomplete") || linker::is_from_linker(&said) =>
                {
                    self.run_with(Vec::new())
                }
                result => result,
            }
        })
    }

    /// `inputs` lead the compiler to our own `bits/stdc++.h`. A header that fails is done without.
    fn run_with_library(
        self,
        inputs: Vec<OsString>,
        header: Option<Arc<Header>>,
    ) -> Result<bool, BuildError> {
        let build = self.build;
        if let Some(header) = &header {
            build.allow(|confinement| confinement.readable.push((&header.folder).into()));
        }
        let result = self.run_with(inputs);
        let is_suspect = match &result {
            Ok(_) => false,
            Err(BuildError::Rejected(said)) => ["PCH", "precompiled header", "internal compiler error"]
                .iter()
                .any(|words| said.contains(words)),
            Err(BuildError::Aborted(_) | BuildError::Starved(_)) => true,
            Err(BuildError::Unfit(_) | BuildError::TimedOut | BuildError::Io(_)) => return result,
        };
        if let Some(header) = header {
            let is_whole = header.is_whole();
            if is_suspect || !is_whole {
                let shows_windows = self.run_with(Vec::new())?;
                if is_whole {
                    header.give_up();
                }
                return Ok(shows_windows);
            }
            lock(&build.inherited).add(header.made.dependencies.clone());
        }
        result.map_err(|error| match error {
            BuildError::Rejected(said) => BuildError::Rejected(header::hidden_in(&said, build.main())),
            error => error,
        })
    }

    fn run_with(self, mut inputs: Vec<OsString>) -> Result<bool, BuildError> {
        let build = self.build;
        inputs.extend(self.flushing.for_compiler.iter().map(Into::into));
        // The source's folder is searched last.
        if let Some(folder) = build.source_folder().and_then(|folder| os::for_any_program(&folder)) {
            inputs.extend(["-idirafter".into(), folder.into()]);
        }
        inputs.push(build.main().into());
        inputs.extend(build.sources.units().map(|file| file.name.clone().into()));
        let compiler = self.compiler(&inputs);
        if !platform::may_mix_long_and_int(build.sources) {
            return self.compile_and_link(compiler).map(|()| false);
        }
        thread::scope(|scope| {
            let search = thread::Builder::new()
                .spawn_scoped(scope, || platform::mixes_long_and_int(build, compiler.clone()))?;
            self.compile_and_link(compiler.clone())?;
            search.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    }

    fn compile_and_link(self, compiler: CommandLine) -> Result<(), BuildError> {
        let build = self.build;
        let compiler = listing_headers(compiler);
        let stack = build.spec.stack.map(|bytes| format!("-Wl,--stack,{}", linkable(build, bytes)));
        let linking = |command: CommandLine| {
            command
                .with(["-o", EXECUTABLE])
                .with(self.wrappers)
                .with(&self.flushing.for_linker)
                .with(["-lm"])
                .with(stack)
        };
        if !self.has_plain_flags() || !build.sources.units.is_empty() {
            return linker::link(build, &linking(compiler), false);
        }
        // In two steps, so that trying another way to link costs no compile.
        let compiler = if cfg!(unix) { compiler.with(["-pipe"]) } else { compiler };
        build.compile(compiler.with(["-c", "-o", OBJECT]))?;
        linker::link(build, &linking(self.compiler(&[OBJECT.into()])), true)?;
        Ok(std::fs::remove_file(build.folder().join(OBJECT))?)
    }

    fn has_plain_flags(self) -> bool {
        // Clang warns of the options that a step does not use.
        let is_strict = |flag: &OsString| self.build.tool.is_clang() && flag == "-Werror";
        self.build.spec.flags.iter().flatten().all(|flag| is_plain_flag(flag) && !is_strict(flag))
    }

    /// `inputs` come before the user's flags, which may name libraries.
    fn compiler(self, inputs: &[OsString]) -> CommandLine {
        let build = self.build;
        let mut command = build.tool.command.clone().with(self.dialect.split_whitespace());
        command = command.with(["-iquote", ".", "-I.", "-idirafter", "compat"]);
        command = command.with(source::integer_types(build.sources));
        command = command.with(build.spec.defines.iter().map(|name| format!("-D{name}")));
        command = command
            .with(build.spec.of_judge.macro_in(build.sources.language).map(|name| format!("-D{name}")));
        // `CXX` may carry the flags of a contest.
        if build.spec.has_assertions && !build.tool.command.arguments.is_empty() {
            command = command.with(["-UNDEBUG"]);
        }
        if !os::RUNS_WINDOWS_PROGRAMS {
            command = command.with(["-pthread"]);
        } else if source::includes_testlib(build.sources) {
            // Inputs arrive with LF, where a validator would demand CRLF.
            command = command.with(["-DFOR_LINUX"]);
        }
        let flags = build.flags(&[if build.spec.optimised { "-O2" } else { "-O0" }, "-w"]);
        command.with(inputs).with(&flags).with(keep_returns(build.tool, &flags))
    }
}

/// Tells whether a flag names no file, and leaves the steps of a build as they are.
pub fn is_plain_flag(flag: &OsStr) -> bool {
    const STARTS: &str =
        "-O -std= -D -U -W -m -pedantic -fsanitize= -fno-sanitize -fno-omit -fstack- -fwrapv -ftrapv";
    let flag = flag.to_string_lossy();
    let is_passed_on = flag.starts_with("-W") && flag.contains(',');
    ["-w", "-g", "-s", "-lm", "-static", "-pipe", "-pthread"].contains(&&*flag)
        || STARTS.split(' ').any(|start| flag.starts_with(start)) && !is_passed_on
}

/// A function that lacks its `return` must return all the same, as it did up to GCC 7.
fn keep_returns(tool: &InstalledTool, flags: &[OsString]) -> &'static [&'static str] {
    let mut sanitizers = flags
        .iter()
        .filter_map(|flag| flag.to_str()?.strip_prefix("-fsanitize="))
        .flat_map(|list| list.split(','));
    match tool.gcc_version() {
        _ if tool.is_clang() => &["-fno-strict-return"],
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
    let is_64_bit = direct_reply(&build.tool.command, &["-dumpmachine"]).contains("64-");
    stack.min(if is_64_bit { 2047 << 20 } else { 256 << 20 })
}
