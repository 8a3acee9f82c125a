//! How to start a program that has been built.

use std::ffi::OsString;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::base::resources::Limits;
use crate::base::{cannot_read, say};
use crate::model::{Failure, Verdict};
use crate::os::{self, CommandLine};

#[derive(Clone, Serialize, Deserialize)]
pub struct Runnable {
    pub command: CommandLine,
    /// The folder of what was built, or the user's executable.
    pub files: OsString,
    /// A virtual machine has to be told the limits, in its first arguments.
    pub machine: Option<JavaMachine>,
    /// A file to put in the scratch folder, since a script may look for its input beside itself.
    pub script: Option<(String, Vec<u8>)>,
    /// Its runs may be forked from one start of its interpreter.
    pub can_fork: bool,
    /// The compiler has found a format that fits its argument only on Windows.
    pub shows_windows: bool,
}

impl Runnable {
    pub fn new(mut command: CommandLine) -> Self {
        // A sanitizer would go on after a finding, or exit with 1, as a checker does for a wrong answer.
        // A leak changes no answer.
        for name in ["ASAN_OPTIONS", "UBSAN_OPTIONS"] {
            let mut options = OsString::from("halt_on_error=1:abort_on_error=1:detect_leaks=0:");
            options.extend(std::env::var_os(name));
            command = command.with_variable(name, options);
        }
        // A backtrace would push a panic's message out of the last lines.
        let command = command.with_variable("RUST_BACKTRACE", "0");
        // `system("clear")` would put its escape codes into the answer.
        let command = command.with_variable("TERM", "dumb");
        Self {
            command,
            files: OsString::new(),
            machine: None,
            script: None,
            can_fork: false,
            shows_windows: false,
        }
    }

    pub fn of_executable(file: &Path) -> Result<Self, Failure> {
        let mut start = Vec::new();
        File::open(file).and_then(|file| file.take(2).read_to_end(&mut start)).map_err(cannot_read(file))?;
        if start == b"MZ" && !os::RUNS_WINDOWS_PROGRAMS {
            let message = say!("{file} is a Windows program, which cannot run here\nGive its source.", file);
            return Err(Failure::new(Verdict::CompileError, message));
        }
        let file = std::path::absolute(file)?;
        Ok(Self { files: file.clone().into(), ..Self::new(CommandLine::new(file)) })
    }

    pub fn program(&self) -> &Path {
        self.command.program.as_ref()
    }

    pub fn command_within(&self, limits: Limits) -> CommandLine {
        let mut command = self.command.clone();
        if let Some(machine) = &self.machine {
            machine.set_options(&mut command, limits.memory);
        }
        command
    }

    /// The same program, once its files are in the folder `to`.
    pub fn moved(&self, to: &Path) -> Self {
        let moved = |path: PathBuf| match path.strip_prefix(&self.files) {
            Ok(rest) => to.components().chain(rest.components()).collect(),
            Err(_) => path,
        };
        let mut command = self.command.clone();
        for word in command.arguments.iter_mut().chain([&mut command.program]) {
            *word = moved(word.clone().into()).into();
        }
        for (_, list) in
            command.environment.iter_mut().filter(|(name, _)| name == "PYTHONPATH" || name == "CLASSPATH")
        {
            *list = std::env::join_paths(std::env::split_paths(list).map(moved)).unwrap_or_default();
        }
        Self { command, files: to.into(), ..self.clone() }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct JavaMachine {
    pub is_32_bit: bool,
    pub has_assertions: bool,
}

impl JavaMachine {
    /// What the machine needs besides its heap. All sizes here are in MiB.
    const OVERHEAD: u64 = 40;

    /// `memory` is in bytes.
    pub fn set_options(&self, command: &mut CommandLine, memory: u64) {
        // A 32-bit machine can reserve about 1200 in all, and each of its six threads gets a whole stack.
        let largest_heap = if self.is_32_bit { 768 } else { u64::MAX };
        let largest_stack = if self.is_32_bit { 64 } else { 1024 };
        let limit = (memory >> 20).max(16);
        // With a heap of the whole limit, mere garbage would take the process past the limit.
        let heap = limit.saturating_sub(Self::OVERHEAD).max(limit.min(24)).min(largest_heap);
        // An array must fit in one generation, and by default the young generation takes a third.
        let young = (heap / 16).clamp(2, 64);
        // The language is fixed, or a Vietnamese machine would print decimal commas.
        // The machine would log on standard output. Java 8 does not know `-Xlog`.
        // It would not start if the environment chose a second collector.
        let mut options = format!(
            "-XX:+IgnoreUnrecognizedVMOptions -XX:+DisplayVMOutputToStderr -Xlog:disable -Xlog:all=warning:stderr \
             -XX:-PrintGC -XX:-PrintGCDetails -XX:-UsePerfData \
             -XX:+UnlockExperimentalVMOptions -XX:-UseZGC -XX:-UseShenandoahGC \
             -XX:-UseG1GC -XX:-UseParallelGC -XX:+UseSerialGC \
             -Dfile.encoding=UTF-8 -Dstdin.encoding=UTF-8 -Dstdout.encoding=UTF-8 -Dsun.stdout.encoding=UTF-8 \
             -Duser.language=en -Duser.country=US -Xmx{heap}m -Xmn{young}m -Xms{}m -Xss{}m",
            young + 8,
            limit.min(largest_stack)
        );
        if self.has_assertions {
            options += " -ea";
        }
        command.arguments.splice(..0, options.split(' ').map(Into::into));
        // Of the variables with options, only this one overrules the command line. In it, the last option wins.
        if let Some(mut overruling) = std::env::var_os("_JAVA_OPTIONS") {
            overruling.push(format!(" {options}"));
            command.environment.push(("_JAVA_OPTIONS".into(), overruling));
        }
    }
}
