//! The commands, flags and patterns that a package has for its programs and tests.

use std::path::PathBuf;

use anyhow::Result;
use regex::{Regex, RegexBuilder};

use super::root::shown;
use crate::base::fail;
use crate::model::{InputSource, Language, ProgramSpec, TestGroup};

const HARMLESS_FLAGS: &str = "-O -std= -W -w -g -l -m -static -pthread -S -M -d -fpermissive";

/// One run of `generator`, with exactly these arguments.
pub fn generated(generator: ProgramSpec, args: Vec<String>) -> TestGroup {
    TestGroup {
        source: InputSource::Generator(Some(generator)),
        adds_seed: false,
        ..TestGroup::runs(1, args)
    }
}

pub fn copied(file: PathBuf) -> TestGroup {
    TestGroup { source: InputSource::File(file), ..TestGroup::runs(1, Vec::new()) }
}

/// The words of a command, which may be in quotes.
pub fn arguments(command: &str) -> Result<Vec<String>> {
    match shlex::split(command) {
        Some(words) => Ok(words),
        None => fail!("a quote is not closed in `{command}`", command = shown(command)),
    }
}

/// The first flag that could name a file outside the package, for the compiler to load or to write.
pub fn harmful_flag(flags: &[String]) -> Option<String> {
    let is_harmless = |flag: &str| {
        let is_known = HARMLESS_FLAGS.split(' ').any(|start| flag.starts_with(start));
        flag.starts_with("-D") || is_known && !flag.contains(['/', '\\', ',', '@'])
    };
    flags.iter().find(|flag| !is_harmless(flag)).map(|flag| shown(flag))
}

pub fn with_flags(program: ProgramSpec, flags: &[String]) -> ProgramSpec {
    ProgramSpec { flags: (!flags.is_empty()).then(|| flags.iter().map(Into::into).collect()), ..program }
}

/// Builds a program in C++ in the standard that ends a judge's name for its language, as in `cpp.g++20`.
pub fn in_standard(mut program: ProgramSpec, language: &str) -> ProgramSpec {
    // C++17 is the usual dialect here.
    let standards = [
        ("03", "-std=gnu++98"),
        ("11", "-std=gnu++11"),
        ("14", "-std=gnu++14"),
        ("20", "-std=gnu++2a"),
        ("23", "-std=gnu++2b"),
    ];
    if Language::of(&program.file) == Some(Language::Cpp) {
        let year = language.rsplit(['+', 'P']).next();
        program.build.standard =
            standards.iter().find(|(known, _)| Some(*known) == year).map(|&(_, flag)| flag);
    }
    program
}

/// Compiles a program in C or C++ with the `files` that are in its language.
pub fn with_sources(mut program: ProgramSpec, files: impl IntoIterator<Item = PathBuf>) -> ProgramSpec {
    let language = Language::of(&program.file);
    for file in files {
        if language.is_some_and(Language::is_c_family)
            && Language::of(&file) == language
            && file != program.file
        {
            program.build.sources.push(file);
        }
    }
    program
}

/// It matches from the start of a name, as in Python.
pub fn regex(pattern: &str) -> Result<Regex> {
    match RegexBuilder::new(&format!("^(?:{pattern})")).size_limit(1 << 20).build() {
        Ok(regex) => Ok(regex),
        Err(_) => fail!("the regular expression `{pattern}` is not supported", pattern = shown(pattern)),
    }
}
