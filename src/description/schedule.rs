//! When each constraint is checked as an input streams by. Our validator and the one in C++ both follow this.

use super::expr::{Comparison, Expr, Relation};
use super::model::{Description, Rule, ScopeId, VariableId};

/// A place in `Description::constraints`.
pub type ConstraintId = usize;

pub struct Schedule<'a> {
    /// For each variable, what is done with each of its values.
    pub steps: Vec<Vec<Step<'a>>>,
    /// For each variable, the limits that are known before its value is read. Each is among its steps too, unless it
    /// is fixed.
    pub bounds: Vec<Vec<Bound<'a>>>,
    pub delayed: Vec<Delayed<'a>>,
    pub queues: usize,
    /// The comparisons that wait for the end of the input, because they have a sum.
    pub last: Vec<(ConstraintId, &'a Comparison)>,
}

#[derive(Clone, Copy)]
pub enum Step<'a> {
    Compare(ConstraintId, &'a Comparison),
    /// Checks a rule that is no comparison, or notes the value for it.
    Rule(ConstraintId),
    Add {
        sum: usize,
    },
    /// Saves the value for a twin that comes later.
    Enqueue {
        queue: usize,
    },
    /// Brings back the value that `variable` had at this position.
    Dequeue {
        queue: usize,
        variable: VariableId,
    },
    /// Saves the values of a comparison that lacks a later one.
    Delay {
        delayed: usize,
    },
    /// Supplies one of the later values. The last of them settles the comparison.
    Supply {
        delayed: usize,
        stage: usize,
    },
}

pub struct Bound<'a> {
    pub constraint: ConstraintId,
    /// The variable is its left side.
    pub comparison: &'a Comparison,
    /// It stays the same for all the passes through the variable's scope.
    pub is_fixed: bool,
}

pub struct Delayed<'a> {
    pub constraint: ConstraintId,
    pub comparison: &'a Comparison,
    pub variables: Vec<VariableId>,
    /// So many of the last variables come after those of the deepest scope.
    pub stages: usize,
    /// If it is enough that one side's extreme holds: that side, and its relation to the other.
    pub extreme: Option<(&'a Expr, Relation)>,
}

impl<'a> Schedule<'a> {
    pub fn of(description: &'a Description) -> Self {
        let mut schedule = Self {
            steps: vec![Vec::new(); description.variables.len()],
            bounds: description.variables.iter().map(|_| Vec::new()).collect(),
            delayed: Vec::new(),
            queues: 0,
            last: Vec::new(),
        };
        for (id, constraint) in description.constraints.iter().enumerate() {
            match &constraint.rule {
                Rule::Compare(comparison) if comparison.sums().is_empty() => {
                    schedule.compare(description, id, comparison)
                }
                Rule::Compare(comparison) => schedule.last.push((id, comparison)),
                Rule::OneOf { variable, .. }
                | Rule::OneOfWords { variable, .. }
                | Rule::Characters { variable, .. }
                | Rule::Decimals { variable, .. } => schedule.steps[*variable].push(Step::Rule(id)),
                Rule::Property { columns, .. } => {
                    for &column in columns {
                        schedule.steps[column].push(Step::Rule(id));
                    }
                }
            }
        }
        for (index, sum) in description.sums.iter().enumerate() {
            let (last, _) = schedule.gather(description, &sum.term.variables());
            schedule.steps[last].push(Step::Add { sum: index });
        }
        schedule
    }

    /// Returns the last variable of the deepest scope, and whether values of twins are brought back for it.
    fn gather(&mut self, description: &Description, variables: &[VariableId]) -> (VariableId, bool) {
        let depth = |variable| description.depth(description.scope_of(variable));
        let last = variables.iter().copied().max_by_key(|&variable| depth(variable)).unwrap_or_default();
        let mut has_twins = false;
        for &variable in variables {
            if description.encloses(description.scope_of(variable), description.scope_of(last)) {
                continue;
            }
            has_twins = true;
            let is_it =
                |step: &Step| matches!(step, Step::Dequeue { variable: other, .. } if *other == variable);
            if !self.steps[last].iter().any(is_it) {
                self.steps[variable].push(Step::Enqueue { queue: self.queues });
                self.steps[last].push(Step::Dequeue { queue: self.queues, variable });
                self.queues += 1;
            }
        }
        (last, has_twins)
    }

    fn compare(&mut self, description: &Description, constraint: ConstraintId, comparison: &'a Comparison) {
        let variables = comparison.variables();
        let (last, has_twins) = self.gather(description, &variables);
        let later: Vec<_> = variables.iter().copied().filter(|&variable| variable > last).collect();
        if let Some(&first) = later.first() {
            let delayed = self.delayed.len();
            self.steps[last].push(Step::Delay { delayed });
            for (stage, &variable) in later.iter().enumerate() {
                self.steps[variable].push(Step::Supply { delayed, stage });
            }
            let extreme = extreme_side(description, comparison, last, description.scope_of(first));
            self.delayed.push(Delayed { constraint, comparison, variables, stages: later.len(), extreme });
            return;
        }
        let others = comparison.right.variables();
        let is_bound = comparison.left == Expr::Variable(last) && comparison.relation != Relation::Unequal;
        if is_bound && !has_twins && !others.contains(&last) {
            let is_fixed =
                others.iter().all(|&other| description.scope_of(other) != description.scope_of(last));
            self.bounds[last].push(Bound { constraint, comparison, is_fixed });
            if is_fixed {
                return;
            }
        }
        self.steps[last].push(Step::Compare(constraint, comparison));
    }
}

/// The side that is known once `last` is read, if the other side has one value for each pass through `outer`.
fn extreme_side<'a>(
    description: &Description,
    Comparison { left, relation, right }: &'a Comparison,
    last: VariableId,
    outer: ScopeId,
) -> Option<(&'a Expr, Relation)> {
    for (early, relation, late) in [(left, *relation, right), (right, relation.flipped(), left)] {
        if matches!(relation, Relation::AtMost | Relation::AtLeast)
            && early.variables().iter().all(|&variable| variable <= last)
            && late
                .variables()
                .iter()
                .all(|&variable| description.encloses(description.scope_of(variable), outer))
        {
            return Some((early, relation));
        }
    }
    None
}
