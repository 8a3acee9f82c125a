//! A judge's own way to compare words and numbers: a comparer that does the same, or else a small checker.

use std::io::{BufReader, Read};

use anyhow::Result;

use crate::base::{hash_of, say};
use crate::formats::ListedTest;
use crate::model::{CheckerSpec, ProgramSpec, Protocol};
use crate::store::{self, user_cache};
use crate::text::Comparer;

const FILE: &str = "tolerance.cpp";

#[derive(Default)]
pub struct Tolerance {
    pub absolute: Option<f64>,
    pub relative: Option<f64>,
    pub ignores_case: bool,
    pub minds_blanks: bool,
    /// Words must share lines as in the answer, but blank lines do not count.
    pub minds_lines: bool,
}

impl Tolerance {
    pub fn checker(&self, tests: &[ListedTest]) -> Result<CheckerSpec> {
        // `float:` minds case, which cannot matter where the answers are only numbers.
        let is_numeric = |test: &ListedTest| {
            let is_plain = |byte: u8| !byte.is_ascii_alphabetic();
            let answer = crate::os::open_regular(&test.answer).map(BufReader::new);
            answer.is_ok_and(|answer| answer.bytes().all(|byte| byte.is_ok_and(is_plain)))
        };
        Ok(match self.absolute {
            _ if self.absolute != self.relative || self.minds_blanks || self.minds_lines => self.program()?,
            None => CheckerSpec::Comparer(Comparer::Words { ignore_case: self.ignores_case }),
            // A judge rounds numbers before it compares them, where `float:0` compares every digit.
            Some(error) if error < Comparer::FINEST_TOLERANCE => self.program()?,
            Some(_) if self.ignores_case && !tests.iter().all(is_numeric) => self.program()?,
            Some(error) => CheckerSpec::Comparer(Comparer::Float(error)),
        })
    }

    fn source(&self) -> String {
        let Self { ignores_case, minds_blanks, minds_lines, .. } = self;
        let absolute = self.absolute.unwrap_or(-1.0);
        let relative = self.relative.unwrap_or(-1.0);
        format!(
            "const double ABSOLUTE_ERROR = {absolute:e}, RELATIVE_ERROR = {relative:e};\n\
             const bool IGNORES_CASE = {ignores_case}, MINDS_BLANKS = {minds_blanks}, MINDS_LINES = {minds_lines};\n\n{}",
            include_str!("tolerance.cpp")
        )
    }

    fn program(&self) -> Result<CheckerSpec> {
        let source = self.source();
        let folder = user_cache::entry("checker", hash_of(&source));
        let folder = folder.ok_or_else(|| {
            say!("the package's checker needs a cache folder\nSet INP2OUT_CACHE_DIR to a folder.")
        })?;
        let file = folder.join(FILE);
        if !file.is_file() {
            let written =
                std::fs::create_dir_all(&folder).and_then(|()| store::write_new(&file, source.as_bytes()));
            // Another run may have been quicker.
            written.or_else(|error| if file.is_file() { Ok(()) } else { Err(error) })?;
        }
        Ok(CheckerSpec::Program(ProgramSpec::of(file), Some(Protocol::Testlib)))
    }
}
