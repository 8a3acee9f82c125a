//! The first step of `gen`: builds the programs, and counts the tests that the plan gives.

use std::cell::LazyCell;

use anyhow::{Result, bail};
use rayon::prelude::*;

use super::roles::Generator;
use super::{Session, Steps};
use crate::base::ToMessage;
use crate::base::interrupt;
use crate::base::wording::printable;
use crate::model::{Event, Problem};
use crate::store::PlanRecord;

/// Fills in the `yields` of each group.
pub fn survey(problems: &mut [Problem], seed: u64, steps: &Steps, session: &Session) -> Result<()> {
    let (mut programs, mut generators, mut builds) = (session.programs(), Vec::new(), Vec::new());
    for problem in &*problems {
        let generator = Generator::load(problem, seed, steps, &mut programs)?;
        builds.extend(generator.programs().cloned());
        // These would otherwise wait for the generators. One that cannot be read is reported by its role.
        if generator.programs().next().is_some() {
            builds.extend(
                problem.validator.iter().flat_map(|spec| programs.load(spec, true, problem.jury_limits())),
            );
            builds.extend(problem.solution.iter().flat_map(|spec| programs.load_solution(spec, problem)));
        }
        generators.push(generator);
    }
    drop(programs);
    builds.into_iter().par_bridge().for_each(|program| {
        let event =
            |is_over| session.events.emit(Event::Building { file: program.file().to_owned(), is_over });
        event(false);
        let _ = program.build();
        event(true);
    });
    let found: Vec<_> =
        generators.par_iter().map(|own| own.survey(session.use_cache, session.events)).collect();
    interrupt::check()?;
    let record = LazyCell::new(|| PlanRecord::load(&session.state));
    for (problem, found) in problems.iter_mut().zip(found) {
        for (index, counts) in found {
            // Its own tests tell of a failure, but a wrong count would renumber all the later ones.
            if let Some(failure) = counts.iter().find_map(|count| count.as_ref().err())
                && record.had_many(PlanRecord::keys(problem)[index])
            {
                bail!(
                    "{}: the tests cannot be counted, so none is changed: {}",
                    printable(&problem.name),
                    failure.to_message()
                );
            }
            if counts.iter().any(|count| count.as_ref().is_ok_and(|&count| count > 1)) {
                let group = &mut problem.plan[index];
                group.yields = counts.into_iter().map(|count| count.unwrap_or(1)).collect();
                group.count = group.yields.len();
            }
        }
    }
    Ok(())
}
