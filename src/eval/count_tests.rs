//! The first step of `gen`: builds the programs, and counts the tests that the plan gives.

use std::cell::LazyCell;

use anyhow::Result;
use rayon::prelude::*;

use super::builds::build;
use super::roles::Generator;
use super::{Session, Steps};
use crate::base::{fail, interrupt};
use crate::model::Problem;
use crate::store::{Manifest, group_keys};

/// Fills in the `tests_per_run` of each group.
pub fn count_tests(problems: &mut [Problem], seed: u64, steps: &Steps, session: &Session) -> Result<()> {
    let mut programs = session.programs();
    let mut generators = Vec::new();
    let mut builds = Vec::new();
    for problem in &*problems {
        let generator = Generator::load(problem, seed, steps, &mut programs)?;
        builds.extend(generator.programs().cloned());
        // The other programs would otherwise wait for the generators. An unreadable program is reported by its role.
        if generator.programs().next().is_some() {
            if let Some(spec) = &problem.validator {
                builds.extend(programs.load(spec, true, problem));
            }
            if let Some(spec) = &problem.solution {
                builds.extend(programs.load_solution(spec, problem));
            }
        }
        generators.push(generator);
    }
    drop(programs);
    builds.into_iter().par_bridge().for_each(|program| build(&program, session.events));
    let counted: Vec<_> = generators
        .par_iter()
        .map(|generator| generator.count_tests(session.use_cache, session.events))
        .collect();
    interrupt::check()?;
    let manifest = LazyCell::new(|| Manifest::load(&session.state));
    for (problem, groups) in problems.iter_mut().zip(counted) {
        for counted in groups {
            // The group's own tests tell of a failure, but a wrong count would renumber all later tests.
            if let Some(failure) = counted.tests_per_run.iter().find_map(|count| count.as_ref().err())
                && manifest.has_series(group_keys(problem)[counted.group])
            {
                let name = &problem.name;
                fail!("{name}: the tests cannot be counted, so none is changed: {failure}", name, failure);
            }
            let counts: Vec<_> = counted.tests_per_run.into_iter().map(|count| count.unwrap_or(1)).collect();
            if counts.iter().any(|&count| count > 1) {
                let group = &mut problem.plan[counted.group];
                group.count = counts.len();
                group.tests_per_run = counts;
            }
        }
    }
    Ok(())
}
