//! The rules of the judge that a problem was read from, where the next package cannot keep them.

use super::{JuryProgram, PackageSpec};
use crate::base::say;
use crate::formats::package::Difference;
use crate::formats::{Format, Package};
use crate::model::{Scoring, SharedChecker};

pub fn lose_judge_rules(package: &mut Package, spec: &PackageSpec) {
    let problem = spec.problem;
    let marking = &problem.rules.marking;
    let gives_part = spec.jury().as_ref().is_some_and(JuryProgram::may_give_part);
    let mut lose = |message| package.lose(Difference(message));
    if marking.acceptance.is_some() {
        lose(say!("a submission that `grader_flags` rejects would keep its points"));
    }
    if problem.tests.iter().any(|test| !test.membership.rules.checker_args.is_empty()) {
        lose(say!("the checker would not be told the group of each test"));
    }
    if problem.rules.shared_checker == Some(SharedChecker::LineCount) {
        lose(say!(
            "`linecount` would give all or nothing, as on VNOJ and not on DMOJ\n\
             If that is right, add `--checker filled-lines`."
        ));
    }
    let has_needs = problem.subtasks.iter().any(|subtask| !subtask.needs.is_empty());
    if marking.part_meets_needs && gives_part && has_needs && spec.format == Format::Kattis {
        lose(say!("a partial score would no longer meet a dependency"));
    }

    let mut steps = Vec::new();
    for test in &problem.tests {
        if problem.subtasks.is_empty() {
            steps.push(test.points);
        }
        for share in &test.membership.shares {
            let subtask = &problem.subtasks[share.subtask];
            steps.push(if subtask.scoring == Scoring::Min { subtask.points } else { share.points });
        }
    }
    // Marks are shown with two decimals anyway.
    if marking.decimals.is_some_and(|decimals| decimals < 2)
        && (gives_part || steps.into_iter().any(|points| marking.rounded(points) != points))
    {
        lose(say!(
            "scores would not be rounded as `score_precision` asks\n\
             To keep scores exact, give the problem's points with --points."
        ));
    }
}
