//! testlib: three files as arguments, and the verdict in the exit code and a line of standard error.

use super::{Call, RawScore, Reports, Ruling, joined, points, unexpected_exit};
use crate::base::Message;
use crate::model::{Failure, Points};
use crate::program::Execution;

pub const REJECTIONS: [&str; 3] = ["wrong answer ", "wrong output format ", "unexpected eof "];
/// `_pc(n)` exits with n more than one of these, by the build.
const PARTIAL_BASES: [i32; 2] = [0, 50];

pub fn ruling(execution: &Execution, printed: &str, call: &Call) -> Result<Ruling, Failure> {
    let comment = joined(&[&execution.last_errors(), printed]);
    let errors = format!("{}\n{}", execution.stderr.head(), execution.stderr.tail());
    let code = execution.code()?;
    if code != 0 && call.reports_in(&[&errors, printed])? == Reports::Own {
        return Err(unexpected_exit(code, &comment, &call.name));
    }
    let score = match score(code, &errors, printed, &comment, &call.name)? {
        // No points mean a wrong output, even on a test that is worth nothing.
        RawScore::Points(points) if points == Points::ZERO => RawScore::WRONG,
        score => score,
    };
    Ok(Ruling { score, comment })
}

fn score(
    code: i32,
    errors: &str,
    printed: &str,
    comment: &str,
    program: &Message,
) -> Result<RawScore, Failure> {
    if let Some(percent) = partial_score(code, errors) {
        let fraction = Points::whole(percent.into()) / Points::whole(100);
        return Ok(if percent < 100 { RawScore::Fraction(fraction) } else { RawScore::Partial });
    }
    if code == 7
        && let Some(part) = coci_score(errors)
    {
        return Ok(RawScore::Fraction(part));
    }
    let marks = || ["ok ", "FAIL ", "points "].into_iter().chain(REJECTIONS);
    let mark =
        errors.lines().rev().find_map(|line| marks().find(|mark| format!("{line} ").starts_with(mark)));
    match (code, mark) {
        (7, _) | (0, Some("points ")) => {
            points(points_in(errors).or(points_in(printed)).unwrap_or_else(|| first_word(comment)), program)
        }
        (1 | 2, _) => Ok(RawScore::WRONG),
        // The exit codes differ between builds, and the words do not.
        (_, Some(mark)) if REJECTIONS.contains(&mark) && code != 3 => Ok(RawScore::WRONG),
        (0, None | Some("ok ")) => Ok(RawScore::RIGHT),
        _ => Err(unexpected_exit(code, comment, program)),
    }
}

/// The n of `_pc(n)`, whose exit code may be that of any other verdict.
fn partial_score(code: i32, errors: &str) -> Option<u16> {
    // A note without a line end runs into the result. An `ok` may quote anything.
    errors.lines().rev().filter(|line| !line.starts_with("ok ")).find_map(|line| {
        let n: u16 = line.split_once("partially correct (")?.1.split_once(')')?.0.parse().ok()?;
        let is_its_code = PARTIAL_BASES.iter().any(|base| (base + i32::from(n)) % 256 == code % 256);
        (is_its_code || code == 0).then_some(n)
    })
}

/// DMOJ's type `coci` is testlib with a line `partial A/B` in place of the points.
fn coci_score(errors: &str) -> Option<Points> {
    let (earned, most) = errors.lines().find_map(|line| line.strip_prefix("partial ")?.split_once('/'))?;
    let earned: i64 = earned.parse().ok()?;
    let most: i64 = most.parse().ok()?;
    ((0..=most).contains(&earned) && most > 0).then(|| Points::whole(earned) / Points::whole(most))
}

/// The X of the last `points X`, preferably at the start of a line.
fn points_in(said: &str) -> Option<&str> {
    let at_start = said.lines().rev().find_map(|line| line.strip_prefix("points "));
    at_start
        .or_else(|| Some(said.lines().rev().find_map(|line| line.split_once("points "))?.1))
        .map(first_word)
}

fn first_word(text: &str) -> &str {
    text.split_whitespace().next().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_result_line_and_the_exit_code_are_read_together() {
        let fraction = |part| RawScore::Fraction(Points::from_f64(part));
        let points = |points| RawScore::Points(Points::from_f64(points));
        let cases = [
            (0, "", Some(fraction(1.0))),
            (0, "points 3 and 4 are equal\nok 2 numbers", Some(fraction(1.0))),
            (0, "ok found \"partially correct (0)\"", Some(fraction(1.0))),
            (0, "ok so far\npartially correct (0) none", Some(fraction(0.0))),
            (0, "n=3partially correct (0) none", Some(fraction(0.0))),
            (1, "partially correct (1) ", Some(fraction(0.01))),
            (3, "partially correct (3) ", Some(fraction(0.03))),
            (7, "partially correct (7) ", Some(fraction(0.07))),
            (75, "partially correct (25) ", Some(fraction(0.25))),
            (100, "partially correct (100) ", Some(RawScore::Partial)),
            (0, "partially correct (256) ", Some(RawScore::Partial)),
            (1, "wrong answer found \"partially correct (90)\"", Some(fraction(0.0))),
            (0, "wrong answer", Some(fraction(0.0))),
            (8, "unexpected eof int32 expected", Some(fraction(0.0))),
            (7, "3 points read\npoints 12.5 of points 20", Some(points(12.5))),
            (7, "n=3points 0.5", Some(points(0.5))),
            (7, "close\npartial 3/4", Some(fraction(0.75))),
            (7, "partial 5/4", None),
            (7, "partial 0/0", None),
            (7, "points nan", None),
            (7, "points -1", None),
            (3, "wrong answer so far\nFAIL the jury is worse", None),
            (0, "FAIL no answer", None),
            (8, "", None),
        ];
        for (code, errors, expected) in cases {
            let found = score(code, errors, "", errors, &Message::verbatim(""));
            assert_eq!(found.ok(), expected, "{code} {errors}");
        }
    }
}
