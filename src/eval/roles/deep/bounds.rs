//! Asks a testlib validator which of its bounds each input reaches.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use crate::base::wording::printable;
use crate::eval::roles::Roles;
use crate::model::{Problem, Test};

/// For each subtask, or for the whole problem, and each variable: whether its least and its largest value are reached.
#[derive(Default)]
pub struct Bounds(Mutex<BTreeMap<Option<usize>, Variables>>);

type Variables = BTreeMap<String, [bool; 2]>;

impl Bounds {
    pub fn note(&self, roles: &Roles, problem: &Problem, test: &Test) {
        let Some(validator) = roles.validator.as_ref().filter(|_| !test.membership.is_sample) else { return };
        let whole = problem.subtasks.is_empty().then_some(None);
        for subtask in test.membership.subtasks().map(Some).chain(whole) {
            let (_, arguments) = problem.validations(subtask.into_iter()).swap_remove(0);
            let log = validator.overview(test.into(), arguments).unwrap_or_default();
            let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
            // A line is `"n": min-value-hit max-value-hit`, with either word or none.
            for (name, hits) in log.lines().filter_map(|line| line.strip_prefix('"')?.rsplit_once("\":")) {
                let [least, largest] = all.entry(subtask).or_default().entry(name.to_owned()).or_default();
                *least |= hits.contains("min-value-hit");
                *largest |= hits.contains("max-value-hit");
            }
        }
    }

    pub fn warnings(&self, problem: &Problem) -> Vec<String> {
        let warning = |(subtask, variables): (&Option<usize>, &Variables)| {
            let sides = variables.iter().flat_map(|(name, reached)| {
                ["least", "largest"].into_iter().zip(reached).map(move |side| (name, side))
            });
            let missed = sides.filter(|(_, (_, is_reached))| !**is_reached);
            let missed: Vec<_> =
                missed.map(|(name, (side, _))| format!("the {side} `{}`", printable(name))).collect();
            let place =
                subtask.map(|index| format!(" of the subtask {}", printable(&problem.subtasks[index].name)));
            let (name, place) = (printable(&problem.name), place.unwrap_or_default());
            (!missed.is_empty()).then(|| format!("{name}: no test{place} reaches {}", missed.join(", ")))
        };
        self.0.lock().unwrap_or_else(PoisonError::into_inner).iter().filter_map(warning).collect()
    }
}
