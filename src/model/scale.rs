//! What the points that a checker or an interactor gives on one test are out of.

use super::{PointScale, Points, Problem, Test};

#[derive(Clone, Copy, Hash)]
pub enum Scale {
    OutOf(Points),
    /// The package does not say. `worth` is the test's points, if they are declared.
    Unknown {
        worth: Option<Points>,
    },
}

impl Scale {
    pub fn new(stated: PointScale, full_marks: Points, worth: Option<Points>) -> Self {
        match stated {
            PointScale::Unknown => Self::Unknown { worth },
            PointScale::Percent => Self::OutOf(Points::whole(100)),
            // A program gives its usual points on a sample too.
            PointScale::OfTest if full_marks == Points::ZERO => Self::Unknown { worth: None },
            PointScale::OfTest => Self::OutOf(full_marks),
        }
    }

    pub fn of_checker(problem: &Problem, test: &Test) -> Self {
        let is_declared = problem.points.declared().is_some() || test.points != *problem.points;
        Self::new(problem.point_scale, problem.full_marks(test), is_declared.then_some(test.points))
    }

    /// Tells whether the points that the right answer gets are full marks. Less than 1 point may as well be the
    /// part that an imperfect answer earns.
    pub fn is_full_marks(best: Points, worth: Option<Points>) -> bool {
        best >= Points::ONE || worth.is_some_and(|worth| is_printed_as(worth, best))
    }

    /// `None` if `points` are more than `full`.
    pub fn part_of(full: Points, points: Points) -> Option<Points> {
        if full > Points::ZERO && is_printed_as(full, points) {
            return Some(Points::ONE);
        }
        (points <= full).then_some(points / full)
    }
}

/// A program can print a third only as the nearest floating-point number.
fn is_printed_as(exact: Points, printed: Points) -> bool {
    printed == exact || printed == Points::from_f64(exact.to_f64())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_printed_third_is_a_whole_third() {
        let full = Points::whole(10) / Points::whole(3);
        assert_eq!(Scale::part_of(full, Points::from_f64(10.0 / 3.0)), Some(Points::ONE));
        assert_eq!(Scale::part_of(full, Points::from_f64(3.34)), None);
    }
}
