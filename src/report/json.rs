//! JSON Lines on standard output.

use std::io;
use std::path::Path;
use std::sync::Arc;

use serde::{Serialize, Serializer};

use super::console::Console;
use super::{Reporter, milliseconds};
use crate::base::ToMessage;
use crate::base::names::with_slashes;
use crate::formats::Number;
use crate::model::{Conclusion, Event, EventSink, Outcome, Score, SubtaskScore, Summary, TestResult};

pub struct Json {
    pub console: Arc<Console>,
    /// As `check` does. Other commands name it only if it was a candidate.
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
    score: Number,
    max: Number,
    #[serde(serialize_with = "as_object")]
    subtasks: Vec<(&'a str, Number)>,
}

/// In their own order, which a map would lose.
fn as_object<S: Serializer>(entries: &[(&str, Number)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(entries.iter().map(|(name, number)| (name, number)))
}

fn scores(summary: &Summary) -> Option<Vec<JsonScore<'_>>> {
    let entry = |score: &Score| {
        let first = &summary.results[score.results.start];
        let named =
            |own: &SubtaskScore| (&first.problem.subtasks[own.index].name[..], Number(own.points.to_f64()));
        JsonScore {
            contestant: first.contestant().map(|contestant| &contestant.name[..]),
            problem: &first.problem.name,
            program: first.submission().map(|submission| submission.name()),
            score: Number(score.points.to_f64()),
            max: Number(score.max_points.to_f64()),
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
            // In a part of the tests, work with no score may only not have been run.
            let missing = is_whole.then(|| JsonScore {
                contestant: Some(&standing.contestant.name),
                problem: &problem.name,
                program: None,
                score: Number(0.0),
                max: Number(problem.max_points().to_f64()),
                subtasks: problem.subtasks.iter().map(|subtask| (&subtask.name[..], Number(0.0))).collect(),
            });
            entries.extend(index.map(|index| entry(&scores[index])).or(missing));
        }
    }
    Some(entries)
}

impl Reporter for Json {
    fn render(&self, event: &Event, _: &dyn EventSink) -> io::Result<()> {
        let failure;
        let line = match event {
            Event::Test(result) => {
                self.test(&result.problem.name, &result.test().input, Some(result), &result.outcome)
            }
            Event::Counterexample { problem, found, saved_as, .. } => {
                failure = found.failure.clone().into();
                self.test(
                    &problem.name,
                    saved_as.as_ref().unwrap_or(&problem.submissions[0].program.file),
                    None,
                    &failure,
                )
            }
            Event::Advice(advice) => JsonLine::Warning { message: advice.to_message().to_string() },
            Event::Unreadable(message) => JsonLine::Warning { message: message.to_string() },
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
        self.console.print_exactly(&(serde_json::to_string(&line)? + "\n"))
    }
}

impl Json {
    /// What a stress test found is no `result`.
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
            solution: solved.and_then(|problem| problem.solution.as_ref()).map(|own| with_slashes(&own.file)),
            subtask: result.and_then(|result| result.subtasks().next()).map(|subtask| &subtask.name[..]),
            score: result.and_then(TestResult::points).map(|points| points.to_f64()),
            status: outcome.verdict.name(),
            message: outcome.message().map(|message| message.to_string()),
            wall_ms: milliseconds(outcome.wall),
            cpu_ms: outcome.usage.map(|usage| milliseconds(usage.cpu)),
            memory_kib: outcome.usage.map(|usage| usage.memory >> 10),
            cached: outcome.cached,
        }
    }
}
