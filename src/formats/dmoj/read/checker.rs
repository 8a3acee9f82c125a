//! The `checker` of `init.yml`.

use std::io::Read;

use anyhow::Result;

use super::init_yml::InitKeys;
use crate::base::{ToMessage, say};
use crate::formats::ListedTest;
use crate::formats::read::draft::Draft;
use crate::formats::read::numbers::number;
use crate::formats::read::root::{Root, unsupported};
use crate::formats::read::tolerance::Tolerance;
use crate::formats::settings::unavailable_checker;
use crate::formats::yaml::{Table, Text};
use crate::model::{CheckerSpec, Protocol, SharedChecker};
use crate::text::Comparer;

pub fn name(init: &InitKeys) -> Text {
    let checker = &init.checker;
    if checker.is_present { checker.name.clone() } else { Text::from(checker.shorthand.clone()) }
}

/// `None` if the checker is the same on DMOJ and VNOJ, or the judge is known.
pub fn shared(init: &Table<InitKeys>, is_packed: bool) -> Option<SharedChecker> {
    match &*name(init) {
        _ if init.is_for_vnoj() => None,
        "" | "standard" if !is_packed => Some(SharedChecker::Standard),
        "linecount" => Some(SharedChecker::LineCount),
        _ => None,
    }
}

/// The tests must have been read.
pub fn read(root: &Root, init: &Table<InitKeys>, draft: &Draft) -> Result<CheckerSpec> {
    let name = name(init);
    let args = &init.checker.args;
    let comparer = |comparer| Ok(CheckerSpec::Comparer(comparer));
    let bridged =
        |protocol| Ok(CheckerSpec::Program(args.program(root, &args.files, "files")?, Some(protocol)));
    let floats = |is_absolute: bool, is_relative: bool| {
        let error: f64 =
            format!("1e-{}", number(&args.precision, "precision")?.unwrap_or(6.0) as u32).parse()?;
        let absolute = is_absolute.then_some(error);
        let relative = is_relative.then_some(error);
        Tolerance { absolute, relative, minds_lines: true, ..Tolerance::default() }.checker(&[])
    };
    let refusal = match &*name {
        "" | "standard" if init.is_for_vnoj() => return comparer(Comparer::Words { ignore_case: false }),
        "" | "standard" | "linecount" => return comparer(Comparer::FilledLines),
        "identical" if !init.binary_data && draft.settings.listed.iter().any(has_odd_line_ends) => say!(
            "`identical` is not supported for these answers\nSome have CRLF or no last line end, which the judge changes first."
        ),
        "identical" => return comparer(Comparer::Bytes),
        "floatsabs" => return floats(true, false),
        "floatsrel" => return floats(false, true),
        "floats" => match &*args.error_mode {
            "" | "default" => return floats(true, true),
            "absolute" => return floats(true, false),
            "relative" => return floats(false, true),
            mode => unsupported("error_mode", mode).to_message(),
        },
        "bridged" if !args.args_format_string.is_empty() => {
            say!("`{key}` is not supported", key = "args_format_string")
        }
        "bridged" => match &*args.kind {
            "" | "default" | "testlib" | "coci" => return bridged(Protocol::Testlib),
            "cms" => return bridged(Protocol::Cms),
            "themis" => return bridged(Protocol::Themis),
            kind => unsupported("type", kind).to_message(),
        },
        name => unsupported("checker", name).to_message(),
    };
    Ok(unavailable_checker(&draft.dir, refusal))
}

/// Tells whether the judge would change a line end in the answer, or add a last one, before it compares bytes.
fn has_odd_line_ends(test: &ListedTest) -> bool {
    let Ok(answer) = crate::os::open_regular(&test.answer) else { return false };
    let mut last = b'\n';
    let has_return = std::io::BufReader::new(answer).bytes().map_while(Result::ok).any(|byte| {
        last = byte;
        byte == b'\r'
    });
    has_return || last != b'\n'
}
