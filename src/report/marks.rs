//! A ranking with the results behind it, as the terminal, the sheet, the page and the reports all show it.

use std::path::Path;

use super::Phrases;
use crate::base::wording::printable;
use crate::model::Points;
use crate::model::{
    Conclusion, EventSink, Problem, Ranking, Score, Standing, SubtaskScore, Summary, TestResult, Verdict,
};
use crate::model::{Ending, Reason};

#[derive(Clone, Copy)]
pub struct Marks<'a> {
    pub ranking: &'a Ranking,
    pub phrases: &'static Phrases,
    scores: &'a [Score],
    results: &'a [TestResult],
}

/// One contestant's work on one problem.
#[derive(Clone, Copy)]
pub struct Work<'a> {
    pub score: &'a Score,
    pub results: &'a [TestResult],
}

#[derive(Clone, Copy, PartialEq)]
pub enum Mark {
    Missing,
    CompileError,
    /// The jury failed on every test; or on some, and these are the points of the others.
    Ungraded,
    PartlyUngraded(Points),
    Points(Points),
}

/// How many contestants handed a problem in, and solved it or one of its subtasks in full.
pub struct Tally {
    /// The problem's name, or its subtask's.
    pub name: String,
    pub is_subtask: bool,
    pub max_points: Points,
    pub handed_in: usize,
    pub solved: usize,
}

impl<'a> Marks<'a> {
    pub fn of(summary: &'a Summary, phrases: &'static Phrases) -> Option<Self> {
        let (Conclusion::Judge { scores, ranking, .. } | Conclusion::Grade { scores, ranking, .. }) =
            &summary.conclusion
        else {
            return None;
        };
        Some(Self { ranking, phrases, scores, results: &summary.results })
    }

    /// One for each problem.
    pub fn works(self, standing: &'a Standing) -> impl Iterator<Item = (&'a Problem, Option<Work<'a>>)> {
        self.ranking
            .problems
            .iter()
            .zip(&standing.scores)
            .map(move |(problem, &index)| (&**problem, self.work(index)))
    }

    fn work(self, index: Option<usize>) -> Option<Work<'a>> {
        let score = &self.scores[index?];
        Some(Work { score, results: &self.results[score.results.clone()] })
    }

    /// With a `?` if some mark in it has one.
    pub fn total(self, standing: &'a Standing) -> Mark {
        let is_open =
            |(_, work)| matches!(Mark::of(work, standing), Mark::Ungraded | Mark::PartlyUngraded(_));
        if self.works(standing).any(is_open) {
            Mark::PartlyUngraded(standing.total)
        } else {
            Mark::Points(standing.total)
        }
    }

    pub fn max_total(self) -> Points {
        self.ranking.max_points.iter().copied().sum()
    }

    /// Of each problem, followed by those of its subtasks.
    pub fn tallies(self) -> Vec<Tally> {
        let mut tallies = Vec::new();
        for (place, problem) in self.ranking.problems.iter().enumerate() {
            let works: Vec<_> = self
                .ranking
                .standings
                .iter()
                .filter_map(|standing| self.work(standing.scores[place]))
                .collect();
            let tally = |name, is_subtask, max_points, solved| Tally {
                name: printable(name),
                is_subtask,
                max_points,
                handed_in: works.len(),
                solved,
            };
            tallies.push(tally(
                &problem.name,
                false,
                self.ranking.max_points[place],
                works.iter().filter(|work| work.is_solved()).count(),
            ));
            for (index, subtask) in problem.subtasks.iter().enumerate() {
                let has_passed = |work: &&Work| {
                    let own = work
                        .results
                        .iter()
                        .filter(|result| result.test().membership.subtasks().any(|own| own == index));
                    work.score.subtasks.iter().any(|own| own.index == index && own.lacks.is_none())
                        && all_pass(own)
                };
                tallies.push(tally(
                    &subtask.name,
                    true,
                    subtask.points,
                    works.iter().filter(has_passed).count(),
                ));
            }
        }
        tallies
    }

    /// The word for a result.
    pub fn verdict(self, result: &TestResult) -> &'static str {
        match result.outcome.verdict {
            Verdict::WrongAnswer if result.outcome.score > Some(Points::ZERO) => self.phrases.partly_right,
            verdict => (self.phrases.verdict_of)(verdict),
        }
    }

    /// What to tell the contestant of a failure. The jury's faults and the limits' flags are the teacher's business.
    pub fn explanation(self, result: &TestResult) -> Vec<String> {
        let outcome = &result.outcome;
        let is_over_limit =
            matches!(outcome.verdict, Verdict::TimeLimit | Verdict::MemoryLimit | Verdict::OutputLimit);
        let text = match outcome.reason.as_deref() {
            _ if result.is_ungraded() => self.phrases.ungraded.to_owned(),
            Some(Reason::DoesNotCompile { said, .. }) => said.clone(),
            Some(Reason::Rejected { why, is_quoted: true, .. }) => why.to_string(),
            Some(
                reason @ (Reason::WrongInput(_)
                | Reason::WrongOutput(_)
                | Reason::NoFile(_)
                | Reason::Waited(_)
                | Reason::Ended { ending: Ending::ExitCode(_), .. }),
            ) => (self.phrases.reason)(reason),
            _ if is_over_limit => String::new(),
            _ => (self.phrases.message)(outcome).unwrap_or_default(),
        };
        // The last words of a crash are the program's own, in any language.
        let last = outcome
            .stderr
            .lines()
            .rfind(|line| outcome.verdict == Verdict::Crashed && !line.trim().is_empty());
        text.lines().chain(last.filter(|line| !text.contains(line.trim()))).map(printable).collect()
    }

    /// `small: 0.00 / 70.00 (needs tiny)`.
    pub fn subtask_line(self, problem: &Problem, score: &SubtaskScore) -> String {
        let name = |index: usize| printable(&problem.subtasks[index].name);
        let lack = score.lacks.map(|needed| format!(" ({} {})", self.phrases.needs, name(needed)));
        format!(
            "{} {}: {}{}",
            self.phrases.subtask,
            name(score.index),
            out_of(score.points, score.max_points),
            lack.unwrap_or_default()
        )
    }
}

fn all_pass<'a>(results: impl Iterator<Item = &'a TestResult>) -> bool {
    let mut counted = results.filter(|result| !result.test().membership.is_sample).peekable();
    counted.peek().is_some() && counted.all(|result| result.outcome.verdict == Verdict::Ok)
}

impl Work<'_> {
    pub fn source(self) -> String {
        self.results[0].submission().map(|submission| printable(submission.name())).unwrap_or_default()
    }

    pub fn is_solved(self) -> bool {
        all_pass(self.results.iter())
    }

    pub fn compile_error(&self) -> Option<&TestResult> {
        self.results.iter().find(|result| result.outcome.verdict == Verdict::CompileError)
    }
}

impl Mark {
    pub fn of(work: Option<Work>, standing: &Standing) -> Self {
        let Some(work) = work else {
            return if standing.contestant.has_unread_work() { Self::Ungraded } else { Self::Missing };
        };
        match work.results.iter().filter(|result| result.is_ungraded()).count() {
            _ if work.compile_error().is_some() => Self::CompileError,
            0 => Self::Points(work.score.points),
            all if all == work.results.len() => Self::Ungraded,
            _ => Self::PartlyUngraded(work.score.points),
        }
    }

    /// For a cell of a table.
    pub fn sign(self, phrases: &Phrases) -> String {
        match self {
            Self::Missing => "-".into(),
            Self::CompileError => phrases.short_compile_error.into(),
            Self::Ungraded => "?".into(),
            Self::PartlyUngraded(points) => format!("{points:.2}?"),
            Self::Points(points) => format!("{points:.2}"),
        }
    }

    /// `None` for plain points.
    pub fn meaning(self, phrases: &Phrases) -> Option<&'static str> {
        match self {
            Self::Missing => Some(phrases.missing),
            Self::CompileError => Some(phrases.compile_error),
            Self::Ungraded => Some(phrases.ungraded),
            Self::PartlyUngraded(_) => Some(phrases.partly_ungraded),
            Self::Points(_) => None,
        }
    }
}

impl Marks<'_> {
    /// What each sign in the ranking stands for.
    pub fn legend(self) -> Vec<String> {
        let marks = |standing| self.works(standing).map(move |(_, work)| Mark::of(work, standing));
        let all = || self.ranking.standings.iter().flat_map(marks);
        let is_alike =
            |own: Mark, kind| own == kind || kind == Mark::Ungraded && matches!(own, Mark::PartlyUngraded(_));
        let used = [Mark::Missing, Mark::CompileError, Mark::Ungraded]
            .into_iter()
            .filter(|&kind| all().any(|own| is_alike(own, kind)));
        let entry = |kind: Mark| {
            let (sign, meaning) = (kind.sign(self.phrases), kind.meaning(self.phrases)?);
            (sign.to_lowercase() != meaning).then(|| format!("{sign} {meaning}"))
        };
        used.filter_map(entry).collect()
    }
}

pub fn out_of(points: Points, max_points: Points) -> String {
    format!("{points:.2} / {max_points:.2}")
}

/// Marks for only some of the tests must not pass for a class's.
pub fn is_final(summary: &Summary) -> bool {
    summary.not_run == 0 && !matches!(summary.conclusion, Conclusion::Grade { is_whole: false, .. })
}

/// For a file of marks that are not final.
pub fn warn_unwritten(file: &Path, events: &dyn EventSink) {
    events.advise(format!("{} is not written, since not every test was run", printable(file)));
}
