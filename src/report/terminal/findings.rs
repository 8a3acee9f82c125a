//! Among many problems, the few that need a look. The others are only counted.

use std::borrow::Cow;
use std::collections::HashSet;

use crate::base::{Message, say};
use crate::model::{Conclusion, Evidence, Problem, Summary, TestResult, Verdict, by_problem};
use crate::report::table::line;

/// So many problems are all shown, whatever became of them.
const FEW_PROBLEMS: usize = 12;

pub struct Findings<'a> {
    results: &'a [TestResult],
    /// The positions of the problems that are not shown.
    hidden: HashSet<usize>,
}

impl<'a> Findings<'a> {
    pub fn of(summary: &'a Summary, is_verbose: bool) -> Self {
        let results = &summary.results[..];
        let mut hidden = HashSet::new();
        if is_verbose || by_problem(results).count() <= FEW_PROBLEMS {
            return Self { results, hidden };
        }
        // A few new answers are news. Those of a first run are not.
        let is_new = |result: &TestResult| result.outcome.verdict == Verdict::Created;
        let is_dry = matches!(
            summary.conclusion,
            Conclusion::Run { dry_run: true, .. } | Conclusion::Gen { dry_run: true }
        );
        let are_many_new =
            by_problem(results).filter(|(_, results)| results.iter().any(is_new)).count() > FEW_PROBLEMS;
        let is_plain = |result: &TestResult| match result.outcome.verdict {
            Verdict::Ok | Verdict::Unchanged => true,
            Verdict::Created => are_many_new && !is_dry,
            _ => result.submission().is_some(),
        };
        for (problem, results) in by_problem(results) {
            if is_undisputed(problem) && results.iter().all(is_plain) {
                hidden.insert(results[0].job.problem);
            }
        }
        if let Conclusion::Judge { scores, .. } = &summary.conclusion {
            for score in scores.iter().filter(|score| !score.is_as_expected) {
                hidden.remove(&results[score.results.start].job.problem);
            }
        }
        Self { results, hidden }
    }

    /// Tells whether the problem of the result at this index is shown.
    pub fn shows(&self, result: usize) -> bool {
        !self.hidden.contains(&self.results[result].job.problem)
    }

    /// The results of the problems that are shown.
    pub fn results(&self) -> Cow<'a, [TestResult]> {
        if self.hidden.is_empty() {
            return Cow::Borrowed(self.results);
        }
        self.results.iter().filter(|result| !self.hidden.contains(&result.job.problem)).cloned().collect()
    }

    /// A line for the problems that are not shown, which counts their tests with each of `verdicts`.
    pub fn others(&self, verdicts: &[Verdict]) -> String {
        if self.hidden.is_empty() {
            return String::new();
        }
        let mut counts = Vec::new();
        for &verdict in verdicts {
            let hidden = self.results.iter().filter(|result| self.hidden.contains(&result.job.problem));
            if let count @ 1.. = hidden.filter(|result| result.outcome.verdict == verdict).count() {
                counts.push(say!("{count} {verdict}", count, verdict));
            }
        }
        let count = self.hidden.len();
        line(if counts.is_empty() {
            say!("{count} {count|problem is|problems are} fine. Add -v to see each.", count)
        } else {
            let tests = Message::joined(", ", counts);
            say!(
                "{count} {count|problem is|problems are} fine (tests: {tests}). Add -v to see each.",
                count,
                tests
            )
        })
    }
}

fn is_undisputed(problem: &Problem) -> bool {
    match &problem.evidence {
        Some(Evidence::For { reproduced, stored, dissent }) => reproduced == stored && dissent.is_none(),
        Some(Evidence::Against(_) | Evidence::Disputed(_) | Evidence::NoAnswers) => false,
        None => true,
    }
}
