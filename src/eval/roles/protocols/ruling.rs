//! Turns what a checker or an interactor said into a part of the test's mark.

use super::jury_error;
use crate::base::wording::shortened;
use crate::base::{Message, say};
use crate::model::{Failure, Points, Reason, Scale, Verdict};

/// What a checker or an interactor said.
pub struct Ruling {
    pub score: RawScore,
    pub comment: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RawScore {
    /// From 0 to 1.
    Fraction(Points),
    /// Out of a number that the program does not give.
    Points(Points),
    /// Less than full marks, by no known measure.
    Partial,
}

/// A ruling on the scale from 0 to 1.
pub struct Grade {
    pub score: Points,
    pub comment: String,
    /// The output is partly right by no known measure, so its score is 0.
    has_unknown_scale: bool,
}

/// An output that is not wholly right.
pub struct Rejection {
    pub reason: Message,
    /// From 0 to below 1.
    pub score: Points,
}

impl RawScore {
    pub const RIGHT: Self = Self::Fraction(Points::ONE);
    pub const WRONG: Self = Self::Fraction(Points::ZERO);

    pub fn points(self) -> Option<Points> {
        let Self::Points(points) = self else { return None };
        Some(points)
    }
}

impl Ruling {
    /// `points_of_answer` runs the program on the right answer. It is called only where the scale is unknown.
    pub fn grade(
        self,
        scale: Scale,
        program: &Message,
        points_of_answer: impl FnOnce() -> Option<Points>,
    ) -> Result<Grade, Failure> {
        let fraction = match (self.score, scale) {
            (RawScore::Fraction(fraction), _) => Some(fraction),
            (RawScore::Partial, _) => None,
            (RawScore::Points(_), Scale::OutOf(full)) if full == Points::ZERO => Some(Points::ONE),
            (RawScore::Points(points), Scale::OutOf(full)) => {
                let excess = || {
                    jury_error(say!("{program} gave {points} points, out of {full}", program, points, full))
                };
                Some(Scale::part_of(full, points).ok_or_else(excess)?)
            }
            (RawScore::Points(points), Scale::Unknown { worth }) => {
                infer_fraction(points, points_of_answer(), worth, program)?
            }
        };
        Ok(Grade {
            score: fraction.unwrap_or(Points::ZERO),
            comment: self.comment,
            has_unknown_scale: fraction.is_none(),
        })
    }
}

/// `best` is what the right answer gets. `None` is less than full marks, by no known measure.
fn infer_fraction(
    points: Points,
    best: Option<Points>,
    worth: Option<Points>,
    program: &Message,
) -> Result<Option<Points>, Failure> {
    if let Some(best) = best.filter(|&best| Scale::is_full_marks(best, worth)) {
        let excess = say!(
            "{program} gave {points} points, but only {best} to the right answer",
            program,
            points,
            best
        );
        return Scale::part_of(best, points).map(Some).ok_or(jury_error(excess));
    }
    if points < Points::ONE {
        return Ok(Some(points));
    }
    let fraction = worth.and_then(|worth| Scale::part_of(worth, points));
    if fraction.is_none() && points == Points::ONE {
        return Err(jury_error(say!(
            "{program} gave `points 1`, which may or may not be full marks\n\
             It gives no points to the right answer, so the scale is unknown.",
            program
        )));
    }
    Ok(fraction)
}

impl Grade {
    /// `None` for full marks. `default_reason` stands in for an empty comment.
    pub fn rejection(self, default_reason: Message) -> Option<Rejection> {
        if self.score >= Points::ONE {
            return None;
        }
        let comment = Message::verbatim(shortened(&self.comment, 600));
        let reason = if self.has_unknown_scale {
            say!("partly right on an unknown scale, which counts as 0: {comment}", comment)
        } else if self.comment.is_empty() {
            default_reason
        } else {
            comment
        };
        Some(Rejection { reason, score: self.score })
    }
}

impl Rejection {
    pub fn without_points(reason: Message) -> Self {
        Self { reason, score: Points::ZERO }
    }
}

impl From<Rejection> for Failure {
    fn from(Rejection { reason, score }: Rejection) -> Self {
        Self::new(Verdict::WrongAnswer, Reason::Rejected { why: reason, score, is_quoted: false })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn full_marks_are_never_guessed() {
        let cases = [
            (10.0, Some(10.0), None, Ok(Some(1.0))),
            (1.0, Some(10.0), None, Ok(Some(0.1))),
            (50.0, Some(100.0), Some(5.0), Ok(Some(0.5))),
            (11.0, Some(10.0), None, Err(())),
            (0.5, Some(0.5), None, Ok(Some(0.5))),
            (0.5, Some(0.5), Some(0.5), Ok(Some(1.0))),
            (0.5, None, None, Ok(Some(0.5))),
            (1.0, None, Some(4.0), Ok(Some(0.25))),
            (1.0, None, None, Err(())),
            (5.0, None, None, Ok(None)),
        ];
        let exact = Points::from_f64;
        for (points, best, worth, expected) in cases {
            let found =
                infer_fraction(exact(points), best.map(exact), worth.map(exact), &say!("the checker"));
            assert_eq!(found.map_err(drop), expected.map(|part| part.map(exact)), "{points} {best:?}");
        }
    }
}
