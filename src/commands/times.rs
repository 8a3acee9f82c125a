//! `times`: which tests are slow, and which have become slower? Runs nothing.

use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;

use super::{Context, Exit};
use crate::base::names::{natural_order, unicode, with_slashes};
use crate::base::{ToMessage, cannot_read_folder, fail};
use crate::eval::Pipeline;
use crate::load::{Loaded, Request};
use crate::model::{Event, ProblemTimes, TestTime};
use crate::store::timings::{self, Rows};

/// A problem whose times are asked for.
struct Wanted {
    name: String,
    out: PathBuf,
    /// The input and the time limit of each test.
    tests: Vec<(String, Duration)>,
}

/// `against` is an earlier `out`. With it, a test that has become slower is a failure.
pub fn times(context: &Context, against: Option<&Path>, takes_every_log: bool) -> Result<Exit> {
    if let Some(folder) = against {
        folder.read_dir().map_err(cannot_read_folder(folder))?;
    }
    let wanted = if takes_every_log { logged(&context.request)? } else { selected(context)? };
    let mut all = Vec::new();
    for problem in &wanted {
        match times_of(problem, against) {
            Ok(times) => all.push(times),
            Err(error) => context.events.emit(Event::Unreadable(error.to_message())),
        }
    }
    let tests = || all.iter().flat_map(|problem| &problem.tests);
    // `--affected` may well take no problem.
    if takes_every_log || !wanted.is_empty() {
        if tests().next().is_none() {
            let out = &context.request.config.out;
            fail!(
                "the timing logs in {out} have no time for these tests\n\
                 Run `inp2out run` on the same folder to measure them.",
                out
            );
        }
        if let Some(folder) = against
            && all.iter().all(|problem| timings::logs_in(&folder.join(&problem.name)).is_empty())
        {
            fail!(
                "{folder} has no timing log of these problems\n\
                 Give --against an earlier copy of the folder `out`.",
                folder
            );
        }
    }
    let is_fine = against.is_none() || !tests().any(TestTime::is_slower);
    context.events.emit(Event::Times(all));
    Ok(Exit::success_if(is_fine))
}

/// `run` calls this before it logs any time.
pub(super) fn keep_earlier_times(pipeline: &Pipeline) {
    for (problem, roles) in pipeline.problems.iter().zip(&pipeline.roles) {
        if let Err(error) = timings::note_solver(problem, roles.solver_hash()) {
            log::debug!("the earlier times are not kept: {error}");
        }
    }
}

fn selected(context: &Context) -> Result<Vec<Wanted>> {
    let Loaded { problems, selection } = context.request.problems(context.events)?;
    let mut wanted = Vec::new();
    for problem in problems {
        let tests = selection.positions(&problem).into_iter().map(|position| &problem.tests[position]);
        let tests = tests.map(|test| (with_slashes(&test.relative), test.time_limit)).collect();
        wanted.push(Wanted { name: problem.name, out: problem.out, tests });
    }
    Ok(wanted)
}

/// With no config and no PATH, only the logs themselves tell which problems there are.
fn logged(request: &Request) -> Result<Vec<Wanted>> {
    let limit = *Request::bare_problem(&request.flags).time_limit;
    let mut wanted = Vec::new();
    for entry in request.config.out.read_dir().into_iter().flatten().flatten() {
        let mut tests: Vec<_> =
            timings::latest(&entry.path())?.into_keys().map(|input| (input, limit)).collect();
        tests.sort_by(|a, b| natural_order(a.0.as_ref(), b.0.as_ref()));
        if !tests.is_empty() {
            wanted.push(Wanted { name: unicode(entry.file_name()), out: entry.path(), tests });
        }
    }
    wanted.sort_by(|a, b| natural_order(&a.out, &b.out));
    Ok(wanted)
}

fn times_of(problem: &Wanted, against: Option<&Path>) -> io::Result<ProblemTimes> {
    let rows = timings::latest(&problem.out)?;
    let mut earlier_rows: Rows;
    if let Some(folder) = against {
        earlier_rows = timings::latest(&folder.join(&problem.name))?;
    } else {
        earlier_rows = timings::latest(&timings::earlier_folder(&problem.out)).unwrap_or_default();
        // The time of another input says nothing of the solution.
        earlier_rows
            .retain(|input, old| rows.get(input).is_some_and(|row| row.input_bytes == old.input_bytes));
    }
    let mut tests = Vec::new();
    for (input, limit) in &problem.tests {
        let Some(row) = rows.get(input) else { continue };
        let Some(cpu) = row.time() else { continue };
        tests.push(TestTime {
            input: input.clone(),
            failure: if row.has_succeeded() { None } else { Some(row.status.clone()) },
            cpu,
            limit: *limit,
            earlier: earlier_rows.get(input).filter(|old| old.has_succeeded()).and_then(|old| old.time()),
        });
    }
    let unmeasured = problem.tests.len() - tests.len();
    Ok(ProblemTimes { name: problem.name.clone(), out: problem.out.clone(), tests, unmeasured })
}
