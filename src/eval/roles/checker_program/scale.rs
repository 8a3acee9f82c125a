//! Turns a checker's points into a part of the test's mark.

use crate::eval::roles::protocols::Score;
use crate::model::{Failure, Verdict};

/// `best` is what the right answer gets against itself, and `worth` the test's points if they are declared.
/// `None` is less than full marks, by no known measure.
pub fn fraction(points: f64, best: Option<Score>, worth: Option<f64>) -> Result<Option<f64>, Failure> {
    let failure = |message: String| Err(Failure::new(Verdict::Crashed, message));
    match best {
        // Below 1, it may as well be the part that an imperfect right answer earns.
        Some(Score::Points(best)) if best >= 1.0 || Some(best) == worth => match points <= best {
            true => Ok(Some(points / best)),
            false => failure(format!("gave {points} points, and only {best} to the right answer")),
        },
        _ if points < 1.0 => Ok(Some(points)),
        _ if worth.is_some_and(|worth| points <= worth) => Ok(worth.map(|worth| points / worth)),
        _ if points == 1.0 => failure(
            "gave `points 1`, which may or may not be full marks, since the right answer gets no points to \
             compare with"
                .into(),
        ),
        _ => Ok(None),
    }
}

/// What is on no known scale earns nothing, and its comment says so.
pub fn or_nothing(fraction: Option<f64>, comment: String) -> (f64, String) {
    match fraction {
        Some(fraction) => (fraction, comment),
        None => (0.0, format!("partly right on an unknown scale, which counts as 0: {comment}")),
    }
}

/// Where the package says what full marks are.
pub fn out_of(points: f64, full: f64) -> Result<Option<f64>, Failure> {
    match points {
        _ if full == 0.0 => Ok(Some(1.0)),
        _ if points > full => {
            Err(Failure::new(Verdict::Crashed, format!("gave {points} points, out of {full}")))
        }
        _ if points == full => Ok(Some(1.0)),
        _ => Ok(Some(points / full)),
    }
}

#[cfg(test)]
mod tests {
    use super::Score::{Fraction, Points};

    #[test]
    fn full_marks_are_never_guessed() {
        let cases = [
            (10.0, Points(10.0), None, Ok(Some(1.0))),
            (1.0, Points(10.0), None, Ok(Some(0.1))),
            (50.0, Points(100.0), Some(5.0), Ok(Some(0.5))),
            (11.0, Points(10.0), None, Err(())),
            (0.5, Points(0.5), None, Ok(Some(0.5))),
            (0.5, Points(0.5), Some(0.5), Ok(Some(1.0))),
            (0.5, Fraction(1.0), None, Ok(Some(0.5))),
            (1.0, Fraction(1.0), Some(4.0), Ok(Some(0.25))),
            (1.0, Fraction(1.0), None, Err(())),
            (5.0, Fraction(1.0), None, Ok(None)),
        ];
        for (points, best, worth, expected) in cases {
            assert_eq!(
                super::fraction(points, Some(best), worth).map_err(drop),
                expected,
                "{points} {best:?}"
            );
        }
    }
}
