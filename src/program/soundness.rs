//! Confirms that a compiler works: in the sandbox before a failure is blamed on a source, and Pascal's of 32 bits.

use std::collections::BTreeMap;
use std::io;
use std::sync::Mutex;

use super::languages::{PASCAL_OF_32_BITS, support};
use super::probe::COMPILER_LIMITS;
use super::{BuildSpec, Program, Scratch};
use crate::base::resources::Limits;
use crate::base::sync::lock;
use crate::base::{ToMessage, fail, say};
use crate::model::{Failure, Language, Problem, Verdict};

/// Call this when a program has failed. Each language is tried once, with a program that does nothing.
pub fn require(language: Language, failed: &BuildSpec) -> Result<(), Failure> {
    static TRIED: Mutex<BTreeMap<Language, Result<(), Failure>>> = Mutex::new(BTreeMap::new());
    if !failed.is_confined || failed.is_trial {
        return Ok(());
    }
    let explain = |failure: Failure| {
        let message = say!(
            "even an empty .{extension} program fails in the sandbox\n\
             Install its compiler in a usual place, or add --no-sandbox.\n\
             {failure}",
            extension = language.extension(),
            failure
        );
        Failure::new(Verdict::IoError, message).caused_by(language)
    };
    let spec = BuildSpec { is_confined: true, ..BuildSpec::default() };
    lock(&TRIED).entry(language).or_insert_with(|| run_empty_program(language, spec).map_err(explain)).clone()
}

/// Tells whether there is a Pascal of 32 bits to use. Fails if only the sandbox keeps it from working, because the
/// compiler of 64 bits could give other marks.
pub fn has_32_bit_pascal(is_confined: bool) -> anyhow::Result<bool> {
    let works = works_with_32_bits(is_confined);
    if !works && is_confined && PASCAL_OF_32_BITS.find(true).is_ok() && works_with_32_bits(false) {
        fail!(
            "the 32-bit Free Pascal does not work in the sandbox\n\
             Add --no-sandbox if you trust the programs with all your files.\n\
             Or set FPC=fpc to use the 64-bit compiler."
        );
    }
    Ok(works)
}

/// The compiler may be there without its units or its linker, and the system may not run what it makes.
fn works_with_32_bits(is_confined: bool) -> bool {
    static TRIED: Mutex<BTreeMap<bool, bool>> = Mutex::new(BTreeMap::new());
    let spec = BuildSpec { is_confined, is_32_bit_pascal: true, ..BuildSpec::default() };
    *lock(&TRIED).entry(is_confined).or_insert_with(|| run_empty_program(Language::Pascal, spec).is_ok())
}

fn run_empty_program(language: Language, spec: BuildSpec) -> Result<(), Failure> {
    let mut home = Scratch::new(0)?;
    let name = format!("empty.{}", language.extension());
    home.provide(&[&name], |file| file.write_all(support(language).empty_program.as_bytes()))?;
    let file = home.folder().join(name);
    let spec = BuildSpec { file, is_trial: true, ..spec };
    let program = Program::load(spec, true).map_err(|error| io::Error::from(error.to_message()))?;
    let limits = Limits { memory: Problem::DEFAULT_MEMORY_LIMIT, ..COMPILER_LIMITS };
    program.run(&mut Scratch::new(0)?, &[], limits)?.require_success().map(drop)
}
