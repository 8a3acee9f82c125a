//! testlib: three files as arguments, and the verdict in the exit code and a line of standard error.

use super::{Call, Convention, Ruling, Score, joined, points, unexpected_exit};
use crate::model::Failure;
use crate::program::Execution;

pub struct Testlib;

/// Some languages exit with 1 or 2 when they crash, as a checker does for a wrong answer.
const CRASH_REPORTS: [&str; 3] =
    ["Traceback (most recent call last)", "Exception in thread", "Runtime error "];
const REJECTIONS: [&str; 3] = ["wrong answer ", "wrong output format ", "unexpected eof "];
/// `_pc(n)` exits with n more than one of these, by the build.
const PARTIAL_BASES: [i32; 2] = [0, 50];

impl Convention for Testlib {
    fn call(&self, call: &Call) -> Result<Ruling, Failure> {
        let (execution, printed) =
            call.run(&mut call.scratch_with_files()?, &["input", "output", "answer"])?;
        ruling(&execution, &printed.tail())
    }
}

pub fn ruling(execution: &Execution, printed: &str) -> Result<Ruling, Failure> {
    let comment = joined(&[&execution.last_errors(), printed]);
    let errors = format!("{}\n{}", execution.stderr.head(), execution.stderr.tail());
    Ok(Ruling { score: score(execution.code()?, &errors, printed, &comment)?, comment })
}

fn score(code: i32, errors: &str, printed: &str, comment: &str) -> Result<Score, Failure> {
    if let Some(percent) = partial_score(code, errors) {
        return Ok(if percent < 100 { Score::Fraction(f64::from(percent) / 100.0) } else { Score::Partial });
    }
    if let Some(part) = coci_score(errors).filter(|_| code == 7) {
        return Ok(Score::Fraction(part));
    }
    let has_crashed = CRASH_REPORTS.iter().any(|report| errors.contains(report) || printed.contains(report));
    let marks = || ["ok ", "FAIL ", "points "].into_iter().chain(REJECTIONS);
    let mark =
        errors.lines().rev().find_map(|line| marks().find(|mark| format!("{line} ").starts_with(mark)));
    match (code, mark) {
        (7, _) | (0, Some("points ")) => {
            points(points_in(errors).or(points_in(printed)).unwrap_or_else(|| first_word(comment)))
        }
        (1 | 2, _) if !has_crashed => Ok(Score::Fraction(0.0)),
        // The exit codes differ between builds, and the words do not.
        (_, Some(mark)) if REJECTIONS.contains(&mark) && code != 3 && !has_crashed => {
            Ok(Score::Fraction(0.0))
        }
        (0, None | Some("ok ")) => Ok(Score::Fraction(1.0)),
        _ => Err(unexpected_exit(code, comment)),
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
fn coci_score(errors: &str) -> Option<f64> {
    let (earned, most) = errors.lines().find_map(|line| line.strip_prefix("partial ")?.split_once('/'))?;
    let (earned, most) = (earned.parse::<u64>().ok()?, most.parse::<u64>().ok()?);
    (earned <= most && most > 0).then(|| earned as f64 / most as f64)
}

/// The X of the last `points X`, at the start of a line if there is such a one.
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
    use super::Score::{Fraction, Partial, Points};

    #[test]
    fn the_result_line_and_the_exit_code_are_read_together() {
        let cases = [
            (0, "", Some(Fraction(1.0))),
            (0, "points 3 and 4 are equal\nok 2 numbers", Some(Fraction(1.0))),
            (0, "ok found \"partially correct (0)\"", Some(Fraction(1.0))),
            (0, "ok so far\npartially correct (0) none", Some(Fraction(0.0))),
            (0, "n=3partially correct (0) none", Some(Fraction(0.0))),
            (1, "partially correct (1) ", Some(Fraction(0.01))),
            (3, "partially correct (3) ", Some(Fraction(0.03))),
            (7, "partially correct (7) ", Some(Fraction(0.07))),
            (75, "partially correct (25) ", Some(Fraction(0.25))),
            (100, "partially correct (100) ", Some(Partial)),
            (0, "partially correct (256) ", Some(Partial)),
            (1, "wrong answer found \"partially correct (90)\"", Some(Fraction(0.0))),
            (0, "wrong answer", Some(Fraction(0.0))),
            (8, "unexpected eof int32 expected", Some(Fraction(0.0))),
            (7, "3 points read\npoints 12.5 of points 20", Some(Points(12.5))),
            (7, "n=3points 0.5", Some(Points(0.5))),
            (7, "close\npartial 3/4", Some(Fraction(0.75))),
            (7, "partial 5/4", None),
            (7, "partial 0/0", None),
            (7, "points nan", None),
            (7, "points -1", None),
            (3, "wrong answer so far\nFAIL the jury is worse", None),
            (0, "FAIL no answer", None),
            (1, "Traceback (most recent call last):", None),
            (8, "", None),
        ];
        for (code, errors, expected) in cases {
            assert_eq!(super::score(code, errors, "", errors).ok(), expected, "{code} {errors}");
        }
    }
}
