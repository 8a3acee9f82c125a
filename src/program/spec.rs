//! All that decides what is built from a file.

use std::ffi::OsString;
use std::path::PathBuf;

use crate::model::{Grader, JudgeBuild, Platform};

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct BuildSpec {
    pub file: PathBuf,
    /// These replace the default flags.
    pub flags: Option<Vec<OsString>>,
    pub optimised: bool,
    /// Macros for C and C++, whatever the flags.
    pub defines: Vec<&'static str>,
    /// In bytes, on a system that sets the stack at link time.
    pub stack: Option<u64>,
    /// The program is a generator, and takes its run's seed in place of a clock.
    pub is_seeded: bool,
    /// The program is a validator, a checker or an interactor, whose assertions are on.
    pub has_assertions: bool,
    /// The program is built for `judge` or `grade`, where the output that it gives alone decides.
    pub is_judged: bool,
    /// `judge` gives the program a score, and so is as strict with it as `grade`.
    pub is_scored: bool,
    pub grader: Grader,
    pub of_judge: JudgeBuild,
    /// `None` leaves it to the source.
    pub platform: Option<Platform>,
    /// A source in Pascal is built by the compiler of 32 bits.
    pub is_32_bit_pascal: bool,
    /// The program and its compiler run in the sandbox.
    pub is_confined: bool,
    /// The program only shows whether its language works in the sandbox.
    pub is_trial: bool,
    /// The real folder or file of a contestant. A source that has a home is held to the contest's compiler.
    pub home: Option<PathBuf>,
}

impl BuildSpec {
    /// The hooks in Java and Python read this from `INP2OUT_ROLE`. A maker gives an answer or an input.
    pub fn role(&self) -> &'static str {
        if self.is_judged {
            "judged"
        } else if self.has_assertions {
            "checker"
        } else {
            "maker"
        }
    }
}
