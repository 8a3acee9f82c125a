//! Confirms that a language works in the sandbox, before a failure there is blamed on a source.

use std::sync::{Mutex, PoisonError};

use super::build::COMPILER_LIMITS;
use super::languages::support;
use super::{BuildSpec, Program, Scratch};
use crate::base::ToMessage;
use crate::base::resources::Limits;
use crate::model::{Failure, Language, Problem, Verdict};

/// For a program that has failed. Its language is tried once, with a program that does nothing.
pub fn require(language: Language, failed: &BuildSpec) -> Result<(), Failure> {
    static TRIED: Mutex<Vec<(&str, Result<(), Failure>)>> = Mutex::new(Vec::new());
    if !failed.is_confined || failed.is_trial {
        return Ok(());
    }
    let (mut tried, name) = (TRIED.lock().unwrap_or_else(PoisonError::into_inner), language.extension());
    if let Some((_, known)) = tried.iter().find(|(other, _)| *other == name) {
        return known.clone();
    }
    let result = try_out(language).map_err(|failure| {
        let message = format!(
            "even an empty .{name} program fails in the sandbox; install its compiler in a usual place, or add \
             --no-sandbox\n{}",
            failure.to_message()
        );
        Failure::new(Verdict::IoError, message).caused_by(name)
    });
    tried.push((name, result.clone()));
    result
}

fn try_out(language: Language) -> Result<(), Failure> {
    let (mut home, name) = (Scratch::new(0)?, format!("empty.{}", language.extension()));
    home.provide(&[&name], |file| file.write_all(support(language).empty_program().as_bytes()))?;
    let file = home.folder().join(name);
    let spec = BuildSpec { file, is_confined: true, is_trial: true, ..BuildSpec::default() };
    let program = Program::load(spec, true).map_err(std::io::Error::other)?;
    let limits = Limits { memory: Problem::DEFAULT_MEMORY_LIMIT, ..COMPILER_LIMITS };
    program.run(&mut Scratch::new(0)?, &[], limits)?.require_success().map(drop)
}
