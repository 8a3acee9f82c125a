//! C and C++: compiling and linking in one dialect.

use std::ffi::OsString;
use std::thread;

use super::c_header::Header;
use super::c_linker::{self, gcc_version};
use super::c_preamble::is_plain_flag;
use super::{c_long, c_source};
use crate::model::Advice;
use crate::os::{self, CommandLine};
use crate::program::build::{Build, BuildError, LISTED};

const OBJECT: &str = "inp2out-program.o";

#[derive(Clone, Copy)]
pub struct Attempt<'a> {
    pub build: &'a Build<'a>,
    pub dialect: &'a str,
    /// More for the linker.
    pub wrappers: &'a [OsString],
}

impl Attempt<'_> {
    /// Returns the warnings.
    pub fn run(self, is_cpp: bool) -> Result<Vec<Advice>, BuildError> {
        let build = self.build;
        let is_gcc = build.tool.version.contains("Free Software Foundation");
        let can_precompile = is_cpp
            && build.spec.grader.files.is_empty()
            && is_gcc
            && self.has_plain_flags()
            && !self.dialect.contains("-include");
        let header = can_precompile.then(|| Header::get(build, &self.compiler(&[])));
        let Some(header) = header.flatten() else { return self.run_with(Vec::new()) };
        build.lend(&header.folder, false);
        let result = self.run_with(header.options());
        let is_suspect = match &result {
            Ok(_) => false,
            Err(BuildError::Rejected(said)) => ["PCH", "precompiled header", "internal compiler error"]
                .iter()
                .any(|words| said.contains(words)),
            Err(BuildError::Aborted(_)) => true,
            Err(BuildError::TimedOut | BuildError::Io(_)) => return result,
        };
        let is_whole = header.is_whole();
        if is_suspect || !is_whole {
            return self.run_with(Vec::new()).inspect(|_| {
                if is_whole {
                    header.give_up()
                }
            });
        }
        build.inherit(header.dependencies());
        result.map_err(|error| match error {
            BuildError::Rejected(said) => BuildError::Rejected(header.hidden_in(&said, build.main())),
            error => error,
        })
    }

    fn run_with(self, header: Vec<OsString>) -> Result<Vec<Advice>, BuildError> {
        let build = self.build;
        let units =
            build.sources.units.iter().map(|&index| build.sources.files[index].name.clone().into()).collect();
        let compiler = self.compiler(&[header, self.search(), vec![build.main().into()], units].concat());
        if !c_long::may_warn(build.sources) {
            return self.compile_and_link(compiler).map(|()| Vec::new());
        }
        thread::scope(|scope| {
            let warnings =
                thread::Builder::new().spawn_scoped(scope, || c_long::warnings(build, compiler.clone()))?;
            self.compile_and_link(compiler.clone())?;
            warnings.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    }

    fn compile_and_link(self, compiler: CommandLine) -> Result<(), BuildError> {
        let build = self.build;
        let compiler = compiler.with(["-MD", "-MF", LISTED].into_iter().filter(|_| !os::watches_files()));
        let stack = build.spec.stack.map(|bytes| format!("-Wl,--stack,{}", linkable(build, bytes)));
        let linking = |command: CommandLine| {
            command.with(["-o", &build.executable_name()]).with(self.wrappers).with(["-lm"]).with(stack)
        };
        if !self.has_plain_flags() || !build.sources.units.is_empty() {
            return c_linker::link(build, &linking(compiler), false);
        }
        // In two steps, so that trying another way to link costs no compile.
        build.compile(compiler.with(cfg!(unix).then_some("-pipe")).with(["-c", "-o", OBJECT]))?;
        c_linker::link(build, &linking(self.compiler(&[OBJECT.into()])), true)?;
        Ok(std::fs::remove_file(build.folder().join(OBJECT))?)
    }

    fn has_plain_flags(self) -> bool {
        // Clang warns of the options that a step does not use.
        let is_strict = |flag: &OsString| self.build.tool.version.contains("clang") && flag == "-Werror";
        self.build.spec.flags.iter().flatten().all(|flag| is_plain_flag(flag) && !is_strict(flag))
    }

    /// The source's own folder comes last.
    fn search(self) -> Vec<OsString> {
        let home = self.build.home().and_then(|home| os::for_any_program(&home));
        home.into_iter().flat_map(|home| ["-idirafter".into(), home.into()]).collect()
    }

    /// `inputs` come before the user's flags, which may name libraries.
    fn compiler(self, inputs: &[OsString]) -> CommandLine {
        let build = self.build;
        let mut command = build.tool.command.clone().with(self.dialect.split_whitespace());
        command = command.with(["-iquote", ".", "-I.", "-idirafter", "compat"]);
        command = command.with(c_source::integer_types(build.sources));
        command = command.with(build.spec.defines.iter().map(|name| format!("-D{name}")));
        if !os::RUNS_WINDOWS_PROGRAMS {
            command = command.with(["-pthread"]);
        } else if c_source::includes_testlib(build.sources) {
            // Inputs arrive with LF, where a validator would demand CRLF.
            command = command.with(["-DFOR_LINUX"]);
        }
        let flags = build.flags(&[if build.spec.optimised { "-O2" } else { "-O0" }, "-w"]);
        command.with(inputs).with(&flags).with(keep_returns(&build.tool.version, &flags))
    }
}

/// A function that lacks its `return` must return all the same, as it did up to GCC 7.
fn keep_returns(version: &str, flags: &[OsString]) -> &'static [&'static str] {
    let mut sanitizers = flags
        .iter()
        .filter_map(|flag| flag.to_str()?.strip_prefix("-fsanitize="))
        .flat_map(|list| list.split(','));
    match gcc_version(version) {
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
