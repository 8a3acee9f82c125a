//! The platform `windows` on another system: `long` has 32 bits, and `rand()` is that of Windows.

mod convert;
mod library;
mod long;
mod parts;
mod signs;

use self::convert::converted;
pub use self::signs::{may_mix_long_and_int, mixes_long_and_int, shows_windows, uses_long};
use crate::base::{Message, say};
use crate::model::{Language, Platform};
use crate::os;
use crate::program::build::{Build, BuildError};
use crate::program::runnable::Runnable;
use crate::program::source::Sources;

/// `compile` builds the program with these texts in its files.
pub fn build(
    build: &Build,
    compile: fn(&Build, &[Vec<u8>]) -> Result<Runnable, BuildError>,
) -> Result<Runnable, BuildError> {
    let sources = build.sources;
    let written: Vec<_> = sources.files.iter().map(|file| file.text.clone()).collect();
    if os::RUNS_WINDOWS_PROGRAMS {
        return compile(build, &written);
    }
    let shows_windows = sources.platform.is_none();
    if sources.platform != Some(Platform::Windows) {
        let native = compile(build, &written)?;
        if !native.shows_windows {
            return Ok(native);
        }
    }
    let failure = match converted(sources) {
        Ok(texts) if texts == written => return compile(build, &written),
        Ok(texts) => {
            // On Windows `max(a, 0)` does not compile for a `long`, though it has the width of `int`.
            if sources.is_of_contestant
                && sources.language == Language::Cpp
                && sources.has_any("min max swap")
                && uses_long(sources)
                && let Err(BuildError::Rejected(said)) = compile(build, &written)
                && said.lines().any(is_clash_of_long_and_int)
            {
                return Err(BuildError::Rejected(said));
            }
            match compile(build, &texts) {
                Err(BuildError::Rejected(said)) => first_error(&said),
                result => return result.map(|runnable| Runnable { shows_windows, ..runnable }),
            }
        }
        Err(why) => why,
    };
    // An error that the source has as it is written is its author's.
    compile(build, &written)?;
    let refusal = say!(
        "{file} cannot be given the 32-bit `long` and the `rand()` of Windows\n\
         The reason: {failure}.\n\
         Change the source, run it on Windows, or use `--platform native`.",
        file = build.spec.file,
        failure
    );
    Err(BuildError::Io(refusal.into()))
}

fn is_clash_of_long_and_int(line: &str) -> bool {
    let Some((_, types)) = line.split_once("deduced conflicting types") else { return false };
    types.matches("long").count() == 1 && !types.contains("double") && !types.contains("unsigned")
}

fn first_error(said: &str) -> Message {
    let error = said.lines().find_map(|line| line.split_once("error: ")).map_or("", |(_, error)| error);
    say!("with `int` for `long`, the compiler says \"{error}\"", error)
}

/// The texts for a judge. `None` leaves the source as it is written.
pub fn texts_for_export(sources: &Sources) -> Option<Vec<Vec<u8>>> {
    let texts = converted(sources).ok()?;
    // A judge gets the grader as it is written, and a solution must fit its declarations.
    let changes_grader =
        sources.files.iter().zip(&texts).any(|(file, text)| file.is_of_grader && file.text != *text);
    if changes_grader { None } else { Some(texts) }
}
