//! A ranking with the results behind it, as the terminal, the sheet, the page and the reports all show it.

use std::collections::BTreeSet;

use super::scores::{Work, all_pass};
use super::style::status_of;
use crate::base::wording::printable;
use crate::base::{Message, ToMessage, say};
use crate::model::{
    Conclusion, Ending, Points, Problem, Ranking, Reason, Score, Standing, SubtaskScore, Summary, TestResult,
    Verdict,
};

#[derive(Clone, Copy)]
pub struct Marks<'a> {
    pub ranking: &'a Ranking,
    scores: &'a [Score],
    results: &'a [TestResult],
}

/// What one contestant got for one problem.
pub struct Entry<'a> {
    pub problem: &'a Problem,
    /// `None` if nothing was handed in.
    pub work: Option<Work<'a>>,
    pub mark: Mark,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Mark {
    Missing,
    CompileError,
    /// The jury failed on every test.
    Ungraded,
    /// The jury failed on some tests. The points are for the other tests.
    PartlyUngraded(Points),
    Points(Points),
}

/// How many contestants solved a problem or a subtask in full.
pub struct Tally {
    pub name: String,
    pub max_points: Points,
    /// `None` for a subtask.
    pub handed_in: Option<usize>,
    pub solved: usize,
}

impl<'a> Marks<'a> {
    pub fn of(summary: &'a Summary) -> Option<Self> {
        match &summary.conclusion {
            Conclusion::Judge { scores, ranking, .. } | Conclusion::Grade { scores, ranking, .. } => {
                Some(Self { ranking, scores, results: &summary.results })
            }
            _ => None,
        }
    }

    /// Only final marks are written to a file.
    pub fn of_final(summary: &'a Summary) -> Option<Self> {
        if is_final(summary) { Self::of(summary) } else { None }
    }

    /// Gives an entry for each problem.
    pub fn entries(self, standing: &Standing) -> impl Iterator<Item = Entry<'a>> {
        self.ranking.problems.iter().zip(&standing.scores).map(move |(problem, &index)| {
            let work = self.work(index);
            let is_unsettled = problem.is_stopped() || standing.contestant.is_unsettled(problem);
            Entry { problem, work, mark: Mark::of(work, is_unsettled) }
        })
    }

    fn work(self, index: Option<usize>) -> Option<Work<'a>> {
        Work::of(&self.scores[index?], self.results)
    }

    pub fn total(self, standing: &Standing) -> Mark {
        if self.entries(standing).any(|entry| entry.mark.is_incomplete()) {
            Mark::PartlyUngraded(standing.total)
        } else {
            Mark::Points(standing.total)
        }
    }

    /// Each problem is followed by its subtasks.
    pub fn tallies(self) -> Vec<Tally> {
        let mut tallies = Vec::new();
        for (column, problem) in self.ranking.problems.iter().enumerate() {
            let standings = self.ranking.standings.iter();
            let works: Vec<_> = standings.filter_map(|standing| self.work(standing.scores[column])).collect();
            tallies.push(Tally {
                name: printable(&problem.name),
                max_points: self.ranking.max_points[column],
                handed_in: Some(if problem.is_stopped() { problem.submissions.len() } else { works.len() }),
                solved: works.iter().filter(|work| all_pass(work.results)).count(),
            });
            for (index, subtask) in problem.subtasks.iter().enumerate() {
                tallies.push(Tally {
                    name: printable(&subtask.name),
                    max_points: subtask.points,
                    handed_in: None,
                    solved: works.iter().filter(|work| work.solves_subtask(index)).count(),
                });
            }
        }
        tallies
    }

    /// Says what each sign in the ranking stands for.
    pub fn legend(self) -> Vec<String> {
        let entries = self.ranking.standings.iter().flat_map(|standing| self.entries(standing));
        let used: Vec<_> = entries
            .map(|entry| if entry.mark.is_incomplete() { Mark::Ungraded } else { entry.mark })
            .collect();
        let mut legend = Vec::new();
        for mark in [Mark::Missing, Mark::CompileError, Mark::Ungraded] {
            let sign = mark.sign();
            let meaning = mark.meaning().unwrap_or_default();
            if used.contains(&mark) && sign.to_lowercase() != meaning {
                legend.push(format!("{sign} {meaning}"));
            }
        }
        legend
    }

    /// A line for each compiler that has built some of the work.
    pub fn compilers(self) -> Vec<String> {
        let used = self.scores.iter().filter_map(|score| score.compiler.as_ref());
        let lines = used.map(|compiler| say!("Compiler: {compiler}", compiler).to_string());
        Vec::from_iter(lines.collect::<BTreeSet<_>>())
    }
}

impl Mark {
    fn of(work: Option<Work>, is_unsettled: bool) -> Self {
        let Some(work) = work else {
            return if is_unsettled { Self::Ungraded } else { Self::Missing };
        };
        if work.compile_error().is_some() {
            return Self::CompileError;
        }
        match work.results.iter().filter(|result| result.is_ungraded()).count() {
            0 => Self::Points(work.score.points),
            count if count == work.results.len() => Self::Ungraded,
            _ => Self::PartlyUngraded(work.score.points),
        }
    }

    pub fn is_incomplete(self) -> bool {
        matches!(self, Self::Ungraded | Self::PartlyUngraded(_))
    }

    /// The text of the mark's cell in a table.
    pub fn sign(self) -> String {
        match self {
            Self::Missing => "-".into(),
            Self::CompileError => say!("CE").to_string(),
            Self::Ungraded => "?".into(),
            Self::PartlyUngraded(points) => format!("{points:.2}?"),
            Self::Points(points) => format!("{points:.2}"),
        }
    }

    /// Plain points need no words.
    pub fn meaning(self) -> Option<String> {
        let meaning = match self {
            Self::Missing => say!("not handed in"),
            Self::CompileError => say!("does not compile"),
            Self::Ungraded => say!("not graded (see the errors)"),
            Self::PartlyUngraded(_) => say!("some tests are not graded (see the errors)"),
            Self::Points(_) => return None,
        };
        Some(meaning.to_string())
    }
}

pub fn verdict(result: &TestResult) -> Message {
    match result.outcome.verdict {
        Verdict::WrongAnswer if result.outcome.score > Some(Points::ZERO) => say!("partly right"),
        _ => status_of(&result.outcome),
    }
}

/// What to tell the contestant of a failure. The jury's faults and the limits' flags are the teacher's business.
pub fn explanation(result: &TestResult) -> Vec<String> {
    let outcome = &result.outcome;
    let is_over_limit =
        matches!(outcome.verdict, Verdict::TimeLimit | Verdict::MemoryLimit | Verdict::OutputLimit);
    let text = match outcome.reason.as_deref() {
        Some(Reason::Hindered(_)) => say!("the sandbox may have made it fail").to_string(),
        _ if result.is_ungraded() => Mark::Ungraded.meaning().unwrap_or_default(),
        Some(Reason::DoesNotCompile { said, .. }) => said.to_string(),
        Some(Reason::Rejected { why, is_quoted: true, .. }) => why.to_string(),
        Some(reason @ (Reason::WrongInput(_) | Reason::WrongOutput(_) | Reason::NoFile(_))) => {
            reason.to_message().to_string()
        }
        Some(Reason::Waited(_)) => Reason::flush_advice().to_string(),
        Some(Reason::Ended { ending: ending @ Ending::ExitCode(_), .. }) => ending.to_message().to_string(),
        _ if is_over_limit => String::new(),
        _ => outcome.message().map(|message| message.to_string()).unwrap_or_default(),
    };
    let mut lines: Vec<_> = text.lines().map(printable).collect();
    if outcome.verdict == Verdict::Crashed
        && let Some(last_error) = outcome.stderr.lines().rfind(|line| has_words(line))
        && !text.contains(last_error.trim())
    {
        lines.push(printable(last_error));
    }
    lines
}

/// Pascal ends the report of a crash with bare addresses.
fn has_words(line: &str) -> bool {
    let line = line.trim();
    let is_hexadecimal =
        |digits: &str| digits.len() >= 8 && digits.bytes().all(|byte| byte.is_ascii_hexdigit());
    let first_word = line.split(' ').next().unwrap_or_default();
    !line.is_empty() && !first_word.strip_prefix('$').is_some_and(is_hexadecimal)
}

pub fn subtask_line(problem: &Problem, score: &SubtaskScore) -> String {
    let name = &problem.subtasks[score.index].name;
    let points = out_of(score.points, score.max_points);
    let line = match score.lacks.map(|index| &problem.subtasks[index].name) {
        Some(needed) => say!("Subtask {name}: {points} (needs {needed})", name, points, needed),
        None => say!("Subtask {name}: {points}", name, points),
    };
    line.to_string()
}

pub fn out_of(points: Points, max_points: Points) -> String {
    format!("{points:.2} / {max_points:.2}")
}

/// A test that the jury failed on has no points to show.
pub fn test_points(result: &TestResult) -> Option<Points> {
    if result.is_ungraded() { None } else { result.points() }
}

/// Marks for only some of the tests must not pass for a class's.
pub fn is_final(summary: &Summary) -> bool {
    summary.not_run == 0 && !matches!(summary.conclusion, Conclusion::Grade { is_whole: false, .. })
}
