//! `tidy`: gives tests a plain form, and closes the gaps between their numbers.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::{Context as _, Result};

use super::{Context, Exit, shared};
use crate::base::names::with_slashes;
use crate::base::{interrupt, say};
use crate::eval::{self, Entrants, Inspection, Steps, Tidier, Validation};
use crate::load::{Loaded, overwrites};
use crate::model::{Conclusion, Event, Place, Problem, Renumbering};
use crate::store::{Rewriter, Store, timings};

pub struct TidyOptions {
    pub crlf: bool,
    pub renumber: bool,
}

pub fn tidy(context: &Context, TidyOptions { crlf, renumber }: TidyOptions) -> Result<Exit> {
    let Loaded { problems, selection } = context.request.problems(context.events)?;
    let problems = changeable(context, problems)?;
    // A refusal comes before any change.
    let mut changes = Vec::new();
    if renumber {
        for problem in &problems {
            changes.push(context.request.renumbering(problem, &selection)?);
        }
    }
    let problems = shared(context.with_solutions(problems)?);
    let dry_run = context.dry_run;
    let store = Store { place: Place::Beside, writer: Arc::clone(&context.writer), force: false, dry_run };
    let steps =
        Steps { validation: Validation::None, inspection: Inspection::None, output: None, ..Steps::CHECK };
    let pipeline = context.pipeline(&problems, &steps)?;
    let jobs = eval::jobs(&problems, &selection, None, Entrants::Solution);
    let state = &context.request.config.state;

    let rewriter = Rewriter::new(&store, &problems, state);
    let results = Tidier { pipeline: &pipeline, rewriter: &rewriter, crlf }.run(&jobs);
    rewriter.finish();

    // The moves need the entries that the new texts have got.
    let rewriter = Rewriter::new(&store, &problems, state);
    for (index, changes) in changes.iter().enumerate() {
        move_tests(context, &rewriter, index, &problems[index], changes)?;
    }
    rewriter.finish();
    Ok(Exit::success_if(context.finish(&jobs, results, Conclusion::Tidy { dry_run }) == 0))
}

/// Leaves out the problems in archives. It is an error if that is all of them.
fn changeable(context: &Context, problems: Vec<Problem>) -> Result<Vec<Problem>> {
    let (archived, others): (Vec<_>, Vec<_>) = problems.into_iter().partition(overwrites::is_archived);
    for Problem { dir, .. } in archived {
        let refusal = say!(
            "{dir} is in an archive, and inp2out never changes an archive\n\
                 Unpack the archive, and tidy the folder.",
            dir
        );
        if others.is_empty() {
            return Err(refusal.into());
        }
        context.events.advise(refusal);
    }
    Ok(others)
}

fn move_tests(
    context: &Context,
    rewriter: &Rewriter,
    index: usize,
    problem: &Problem,
    changes: &[Renumbering],
) -> Result<()> {
    let mut inputs = HashMap::new();
    for change in changes {
        if interrupt::requested() {
            break;
        }
        let test = &problem.tests[change.test];
        rewriter.renumber(index, change).with_context(|| {
            say!("{name} is only partly renumbered (`inp2out undo` takes that back)", name = problem.name)
        })?;
        inputs.insert(with_slashes(&test.relative), with_slashes(&change.new.relative));
        context.events.emit(Event::Moved {
            input: test.input.clone(),
            to: change.new.input.clone(),
            dry_run: context.dry_run,
        });
    }
    if !context.dry_run && !inputs.is_empty() {
        rewriter.remove_empty_folders(index, changes);
        timings::rename_rows(problem, &inputs, &context.writer)?;
    }
    Ok(())
}
