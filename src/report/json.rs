//! JSON Lines on standard output.

use std::io;
use std::path::Path;
use std::sync::Arc;

use serde::{Serialize, Serializer};
use serde_json::Value;

use super::console::Console;
use super::scores::milliseconds;
use super::{Locales, Reporter};
use crate::base::names::with_slashes;
use crate::base::{Locale, ToMessage};
use crate::model::{
    Conclusion, Event, EventSink, Outcome, Points, ProblemTimes, Score, SubtaskScore, Summary, TestResult,
};

pub struct Json {
    pub console: Arc<Console>,
    /// `check` names every solution. Other commands name a solution only if it was a candidate.
    pub names_solution: bool,
}

#[derive(Serialize)]
#[serde(tag = "event", rename_all = "lowercase")]
enum JsonLine<'a> {
    Test {
        problem: &'a str,
        input: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        contestant: Option<&'a str>,
        #[serde(skip_serializing_if = "Option::is_none")]
        program: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        solution: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        subtask: Option<&'a str>,
        #[serde(skip_serializing_if = "Option::is_none")]
        output: Option<String>,
        status: &'static str,
        #[serde(skip_serializing_if = "Option::is_none")]
        message: Option<String>,
        wall_ms: f64,
        #[serde(skip_serializing_if = "Option::is_none")]
        cpu_ms: Option<f64>,
        #[serde(skip_serializing_if = "Option::is_none")]
        memory_kib: Option<u64>,
        cached: bool,
        #[serde(skip_serializing_if = "Option::is_none")]
        score: Option<f64>,
    },
    Moved {
        input: String,
        to: String,
    },
    Description {
        problem: &'a str,
        input_format: &'a str,
        constraints: &'a [String],
    },
    Times {
        problem: &'a str,
        slowest: &'a str,
        cpu_ms: f64,
        slower: Vec<&'a str>,
    },
    Note {
        message: String,
    },
    Warning {
        message: String,
    },
    Summary {
        total: usize,
        failed: usize,
        wall_ms: f64,
        #[serde(skip_serializing_if = "Option::is_none")]
        replaced: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        scores: Option<Vec<JsonScore<'a>>>,
        #[serde(skip_serializing_if = "Option::is_none")]
        passed_over: Option<usize>,
    },
}

#[derive(Serialize)]
struct JsonScore<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    contestant: Option<&'a str>,
    problem: &'a str,
    program: Option<String>,
    score: Value,
    max: Value,
    #[serde(serialize_with = "as_object")]
    subtasks: Vec<(&'a str, Value)>,
}

/// Keeps the order of the entries, which a map would lose.
fn as_object<S: Serializer>(entries: &[(&str, Value)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(entries.iter().map(|(name, number)| (name, number)))
}

/// A script may add marks up, so they keep seven decimals. A whole mark is written with no decimal point.
fn mark(points: Points) -> Value {
    let points = points.rounded(7);
    points.to_whole().map_or(points.to_f64().into(), Value::from)
}

fn scores(summary: &Summary) -> Option<Vec<JsonScore<'_>>> {
    let entry = |score: &Score| {
        let first = &summary.results[score.results.start];
        let named = |subtask: &SubtaskScore| {
            (first.problem.subtasks[subtask.index].name.as_str(), mark(subtask.points))
        };
        JsonScore {
            contestant: first.contestant().map(|contestant| &contestant.name[..]),
            problem: &first.problem.name,
            program: first.submission().map(|submission| submission.name()),
            score: mark(score.points),
            max: mark(score.max_points),
            subtasks: score.subtasks.iter().map(named).collect(),
        }
    };
    let (scores, ranking, is_whole) = match &summary.conclusion {
        Conclusion::Judge { scores, .. } => return Some(scores.iter().map(entry).collect()),
        Conclusion::Grade { scores, ranking, is_whole, .. } => (scores, ranking, *is_whole),
        _ => return None,
    };
    let mut entries = Vec::new();
    for standing in &ranking.standings {
        for (problem, index) in ranking.problems.iter().zip(&standing.scores) {
            if let Some(index) = *index {
                entries.push(entry(&scores[index]));
            } else if is_whole {
                // Work that is not graded counts neither in the points nor in what they are out of.
                let is_unsettled = standing.contestant.is_unsettled(problem);
                // Only a run of every test shows that nothing was handed in.
                entries.push(JsonScore {
                    contestant: Some(&standing.contestant.name),
                    problem: &problem.name,
                    program: None,
                    score: 0.into(),
                    max: if is_unsettled { 0.into() } else { mark(problem.max_points()) },
                    subtasks: problem.subtasks.iter().map(|subtask| (&subtask.name[..], 0.into())).collect(),
                });
            }
        }
    }
    Some(entries)
}

impl Reporter for Json {
    fn locale(&self, locales: Locales) -> Locale {
        locales.output
    }

    fn render(&self, event: &Event, _: &dyn EventSink) -> io::Result<()> {
        let line = match event {
            Event::Test(result) => {
                self.test(&result.problem.name, &result.test().input, Some(result), &result.outcome)
            }
            Event::Counterexample { problem, found, saved_as, .. } => {
                let input = saved_as.as_ref().unwrap_or(&problem.submissions[0].program.file);
                self.test(&problem.name, input, None, &found.failure)
            }
            Event::Moved { input, to, .. } => {
                JsonLine::Moved { input: with_slashes(input), to: with_slashes(to) }
            }
            Event::Described { problem, input_format, constraints, .. } => {
                JsonLine::Description { problem, input_format, constraints }
            }
            Event::Times(problems) => return problems.iter().try_for_each(|problem| self.times(problem)),
            Event::Advice(advice) => JsonLine::Warning { message: advice.to_message().to_string() },
            Event::Unreadable(message) | Event::FailingAdvice(message) => {
                JsonLine::Warning { message: message.to_string() }
            }
            Event::Note(message) => JsonLine::Note { message: message.to_string() },
            Event::Finished(summary) => JsonLine::Summary {
                total: summary.total,
                failed: summary.failed,
                wall_ms: milliseconds(summary.wall),
                replaced: summary.backups.as_deref().map(with_slashes),
                scores: scores(summary),
                passed_over: match summary.conclusion {
                    Conclusion::Stress { passed_over, .. } => Some(passed_over),
                    _ => None,
                },
            },
            _ => return Ok(()),
        };
        self.print(&line)
    }
}

impl Json {
    fn print(&self, line: &JsonLine) -> io::Result<()> {
        self.console.print_exactly(&(serde_json::to_string(line)? + "\n"))
    }

    /// A problem that has not been run has no line.
    fn times(&self, problem: &ProblemTimes) -> io::Result<()> {
        let Some(&slowest) = problem.slowest_first().first() else { return Ok(()) };
        self.print(&JsonLine::Times {
            problem: &problem.name,
            slowest: &slowest.input,
            cpu_ms: milliseconds(slowest.cpu),
            slower: problem.slower().map(|test| &test.input[..]).collect(),
        })
    }

    /// A counterexample has an outcome, but no `result`.
    fn test<'a>(
        &self,
        problem: &'a str,
        input: &Path,
        result: Option<&'a TestResult>,
        outcome: &'a Outcome,
    ) -> JsonLine<'a> {
        let solved = result
            .map(|result| &result.problem)
            .filter(|problem| self.names_solution || problem.evidence.is_some());
        JsonLine::Test {
            problem,
            input: with_slashes(input),
            output: outcome.answer.as_deref().map(with_slashes),
            contestant: result.and_then(TestResult::contestant).map(|contestant| &contestant.name[..]),
            program: result.and_then(TestResult::submission).map(|submission| submission.name()),
            solution: solved
                .and_then(|problem| problem.solution.as_ref())
                .map(|solution| with_slashes(&solution.file)),
            subtask: result.and_then(|result| result.subtasks().next()).map(|subtask| &subtask.name[..]),
            score: result.and_then(TestResult::points).map(|points| points.to_f64()),
            status: outcome.verdict.name(),
            message: outcome.message().map(|message| message.to_string()),
            wall_ms: milliseconds(outcome.wall),
            cpu_ms: outcome.cpu().map(milliseconds),
            memory_kib: outcome.usage.map(|usage| usage.memory >> 10),
            cached: outcome.cached,
        }
    }
}
