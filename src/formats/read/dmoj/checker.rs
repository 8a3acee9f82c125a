//! The `checker` of `init.yml`.

use std::io::Read;

use anyhow::Result;

use super::program;
use crate::formats::ListedTest;
use crate::formats::read::draft::Draft;
use crate::formats::read::root::{Root, shown};
use crate::formats::read::tolerance::Tolerance;
use crate::formats::read::yaml::{self, Value, number};
use crate::model::{CheckerSpec, PointScale, Protocol};
use crate::text::Comparer;

/// The tests must have been read.
pub fn read(root: &Root, init: &Value, draft: &mut Draft) -> Result<()> {
    let checker = &init["checker"];
    let (name, args) =
        (yaml::text(if checker.is_object() { &checker["name"] } else { checker }), &checker["args"]);
    let (mode, kind) = (yaml::text(&args["error_mode"]), yaml::text(&args["type"]));
    let bridged = |protocol| {
        program(root, args, "files").map(|program| Ok(CheckerSpec::Program(program, Some(protocol))))
    };
    let comparer = |comparer| Ok(CheckerSpec::Comparer(comparer));
    // Only VNOJ has `file_io`, and its checkers are not quite DMOJ's.
    let is_vnoj = init["file_io"].is_object();
    if name == "linecount" && !is_vnoj {
        draft.warn(
            "`linecount` gives all or nothing here, as on VNOJ; DMOJ gives a part for each right line".into(),
        );
    }
    let floats = |is_absolute: bool, is_relative: bool| {
        let error: f64 = format!("1e-{}", number(args, "precision")?.unwrap_or(6.0) as u32).parse()?;
        let (absolute, relative) = (is_absolute.then_some(error), is_relative.then_some(error));
        Tolerance { absolute, relative, minds_lines: true, ..Tolerance::default() }.checker(&[]).map(Ok)
    };
    let chosen = match (&name[..], &kind[..]) {
        ("" | "standard", _) if is_vnoj => comparer(Comparer::Words { ignore_case: false }),
        ("" | "standard" | "linecount", _) => comparer(Comparer::FilledLines),
        ("identical", _)
            if !yaml::is_set(&init["binary_data"]) && draft.settings.listed.iter().any(has_odd_line_ends) =>
        {
            Err("`identical` on answers whose line ends the judge changes first".into())
        }
        ("identical", _) => comparer(Comparer::Bytes),
        ("floats", _) if ["", "default"].contains(&&mode[..]) => floats(true, true)?,
        ("floats", _) if ["absolute", "relative"].contains(&&mode[..]) => {
            floats(mode == "absolute", mode == "relative")?
        }
        ("floatsabs" | "floatsrel", _) => floats(name == "floatsabs", name == "floatsrel")?,
        ("floats", _) => Err(format!("the `error_mode` `{}`", shown(&mode))),
        ("bridged", _) if yaml::is_set(&args["args_format_string"]) => Err("`args_format_string`".into()),
        ("bridged", "" | "default" | "testlib" | "coci") => bridged(Protocol::Testlib)?,
        ("bridged", "cms") => bridged(Protocol::Cms)?,
        ("bridged", "themis") => bridged(Protocol::Themis)?,
        ("bridged", _) => Err(format!("a checker of the `type` `{}`", shown(&kind))),
        _ => Err(format!("the checker `{}`", shown(&name))),
    };
    draft.settings.point_scale = point_scale(args);
    match chosen {
        Ok(checker) => draft.settings.checker = Some(checker),
        Err(setting) => draft.refuse_checker(&setting),
    }
    Ok(())
}

/// Of a checker or an interactor with these `args`.
pub fn point_scale(args: &Value) -> PointScale {
    if yaml::is_set(&args["treat_checker_points_as_percentage"]) {
        PointScale::Percent
    } else {
        PointScale::OfTest
    }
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
