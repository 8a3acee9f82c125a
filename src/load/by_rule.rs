//! Problems whose files are named by a pattern or by `[defaults]`. One that lacks a file does not stop the others.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::config::{CheckerKey, Config, Keys, ProblemConfig, ProgramKey};
use crate::base::{Message, say};
use crate::model::EventSink;

impl Config {
    /// Warns of each pattern that gives no problem. It is an error if there are no other problems.
    pub(super) fn review_patterns(&self, events: &dyn EventSink) -> Result<()> {
        let lack = |pattern| say!("no folder that holds tests matches `dir = \"{pattern}\"`", pattern);
        let lacks: Vec<_> = self.idle_patterns.iter().map(lack).collect();
        if self.problems.is_empty() && !lacks.is_empty() {
            return Err(Message::lines(lacks).into());
        }
        for lack in lacks {
            events.advise(lack);
        }
        Ok(())
    }

    /// Gives `[defaults]` to the problems that have no table. Leaves out each problem that lacks a file which could
    /// change a result. It is an error if no problem is left.
    pub(super) fn apply_rules(
        &self,
        problems: Vec<ProblemConfig>,
        flags: &Keys,
        needs_solutions: bool,
        events: &dyn EventSink,
    ) -> Result<Vec<ProblemConfig>> {
        let mut complete = Vec::new();
        let mut faults = Vec::new();
        for mut problem in problems {
            match problem.keys.source {
                None => {
                    let mut defaults = self.defaults_for(&problem.dir, &problem.keys)?;
                    drop_missing_solvers(&mut defaults);
                    problem.keys = problem.keys.with_defaults(defaults);
                }
                Some(source) if source.follows_rule => {
                    let name = &problem.name;
                    if let Some(file) = missing_file(&problem.keys) {
                        faults.push(left_out(name, &file));
                        continue;
                    }
                    if flags.solution.is_none()
                        && let Some(file) = drop_missing_solvers(&mut problem.keys)
                        && problem.keys.candidates.is_empty()
                    {
                        if needs_solutions && !flags.has_type() {
                            faults.push(left_out(name, &file));
                            continue;
                        }
                        events.advise(say!("{name} has no solution, because there is no {file}", name, file));
                    }
                }
                Some(_) => {}
            }
            complete.push(problem);
        }
        super::report_left_out(faults, &complete, events)?;
        Ok(complete)
    }
}

fn is_missing(program: &ProgramKey) -> bool {
    !program.spec().file.exists()
}

/// Returns the file of the `solution`, if that is missing.
fn drop_missing_solvers(keys: &mut Keys) -> Option<PathBuf> {
    keys.candidates.retain(|candidate| !is_missing(candidate));
    Some(keys.solution.take_if(|solution| is_missing(solution))?.file)
}

fn missing_file(keys: &Keys) -> Option<PathBuf> {
    let mut needed = Vec::from_iter(keys.interactor.iter().chain(&keys.validator).cloned());
    if let Some(CheckerKey::Program(checker)) = &keys.checker {
        needed.push(checker.clone());
    }
    needed.extend(keys.grader.iter().chain(&keys.data).map(ProgramKey::of_file));
    Some(needed.into_iter().find(is_missing)?.file)
}

fn left_out(name: &str, file: &Path) -> Message {
    say!(
        "{name} is left out, because there is no {file}\n\
         Add the file, or give this problem its own [[problem]] with another file.",
        name,
        file
    )
}
