//! The tests that a command was asked for. A problem keeps all of its tests, so a part cannot pass for the whole.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use super::{Points, Problem, Test};

/// The default is every test of every problem.
#[derive(Clone, Default)]
pub struct Selection {
    /// By the name of each problem that lacks some tests, the positions of the tests that are selected.
    parts: HashMap<String, Vec<usize>>,
}

impl Selection {
    /// Leaves out the tests of `problem` that are not wanted.
    pub fn retain(&mut self, problem: &Problem, is_wanted: impl Fn(&Test) -> bool) {
        let mut positions = self.positions(problem);
        positions.retain(|&position| is_wanted(&problem.tests[position]));
        if positions.len() < problem.tests.len() {
            self.parts.insert(problem.name.clone(), positions);
        }
    }

    /// Adds the tests of the subtasks that the subtask `name` needs, since its score depends on them.
    pub fn add_needed(&mut self, problems: &[Arc<Problem>], name: &str) {
        for problem in problems {
            // A subtask needs only earlier ones.
            let mut needed = BTreeSet::new();
            for (index, subtask) in problem.subtasks.iter().enumerate().rev() {
                if subtask.name == name || needed.contains(&index) {
                    needed.extend(subtask.needs.iter().copied());
                }
            }
            let mut positions = BTreeSet::from_iter(self.positions(problem));
            for (position, test) in problem.tests.iter().enumerate() {
                if test.membership.subtasks().any(|index| needed.contains(&index)) {
                    positions.insert(position);
                }
            }
            self.parts.remove(&problem.name);
            if positions.len() < problem.tests.len() {
                self.parts.insert(problem.name.clone(), positions.into_iter().collect());
            }
        }
    }

    /// Indices into the problem's tests, in order.
    pub fn positions(&self, problem: &Problem) -> Vec<usize> {
        match self.parts.get(&problem.name) {
            Some(positions) => positions.clone(),
            None => (0..problem.tests.len()).collect(),
        }
    }

    pub fn is_whole(&self, problem: &Problem) -> bool {
        !problem.folder.is_read_in_part && !self.parts.contains_key(&problem.name)
    }

    pub fn max_points(&self, problem: &Problem) -> Points {
        self.positions(problem).into_iter().map(|position| problem.tests[position].points).sum()
    }

    /// Makes problems of the selected tests alone, such as a package of some tests holds.
    pub fn cut_out<'a>(&self, problems: &'a [Problem]) -> Cow<'a, [Problem]> {
        if self.parts.is_empty() {
            return Cow::Borrowed(problems);
        }
        let cut = |problem: &Problem| {
            let tests = self.positions(problem).into_iter().map(|position| problem.tests[position].clone());
            Problem { tests: tests.collect(), ..problem.clone() }
        };
        problems.iter().map(cut).collect()
    }
}
