//! Finds out whether a program needs a name under which it took the input, or only tried it.
//!
//! `if (fopen("input.txt"))` is for its author's own machine, and may well turn on more than a redirection. In a contest
//! that file is not there, so here it must not be either.

use std::ffi::OsStr;
use std::time::Duration;

use super::supply::Lessons;
use super::{Attempt, Files, Input};
use crate::base::resources::Limits;
use crate::model::Failure;

/// A program that misses its input may run for ever. It gets this long, and ten times what it took with it.
const PATIENCE: Duration = Duration::from_secs(1);

impl Files {
    /// The names that it has been seen to do without.
    pub(super) fn optional_names(&self) -> impl Iterator<Item = String> {
        let known = self.is_optional.lock().map(|known| known.clone()).unwrap_or_default();
        known.into_iter().filter_map(|(key, is_optional)| is_optional.then_some(key))
    }

    /// In `first` it read the input under `key`. The finding is kept for its other tests.
    pub(super) fn is_optional(
        &self,
        key: &str,
        first: &Attempt,
        (input, arguments, limits): (Input, &[&OsStr], Limits),
        lessons: &Lessons,
    ) -> Result<bool, Failure> {
        if let Some(known) = self.is_optional.lock().ok().and_then(|known| known.get(key).copied()) {
            return Ok(known);
        }
        let Some(execution) = first.ran.as_ref().ok().filter(|_| first.is_watched && input.size > 0) else {
            return Ok(false);
        };
        let wall = limits.wall.min(PATIENCE + 10 * execution.usage.cpu);
        let limits = Limits { wall, output: limits.output.min((1 << 20) + 2 * execution.written), ..limits };
        let mut lessons = Lessons { is_probe: true, ..lessons.clone() };
        lessons.absent.insert(key.to_owned());
        let without = self.attempt(Some(input), arguments, limits, &lessons)?;
        let mut others = without.seen.given.iter().filter(|file| file.source.is_none());
        let is_optional = match &without.ran {
            Ok(other) if other.exit != execution.exit && other.exit != Ok(0) => false,
            Ok(_) if others.any(|file| without.was_read(file)) => true,
            // It may have complained of the missing file, and waited for a key.
            Ok(_) if without.read_stdin() => {
                let blank = self.attempt(
                    Some(input),
                    arguments,
                    limits,
                    &Lessons { has_blank_stdin: true, ..lessons },
                )?;
                !without.has_same_result(&blank)
            }
            _ => false,
        };
        if let Ok(mut known) = self.is_optional.lock() {
            known.insert(key.to_owned(), is_optional);
        }
        Ok(is_optional)
    }
}
