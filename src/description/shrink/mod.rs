//! Makes a failing input smaller, by removing elements and lowering values.
//!
//! Each edit tries to keep the input legal, and the validator has the last word. Large edits come before small ones,
//! and the rounds go on until none changes anything.

mod lower;
mod remove;
mod rows;
mod vertices;

use std::collections::HashSet;

use super::model::{Description, ScopeId, VariableId};
use super::table::{Table, level_of};
use crate::base::hash_of;

struct Shrinker<'a> {
    description: &'a Description,
    /// The level of each scope.
    levels: Vec<ScopeId>,
    /// The smallest failing input so far.
    table: Table,
    fails: &'a mut dyn FnMut(&[u8]) -> bool,
    has_time: &'a dyn Fn() -> bool,
    /// The hashes of the inputs that were tried.
    tried: HashSet<u128>,
    successes: usize,
}

impl Description {
    /// Asks `fails` about smaller legal inputs, while there is time. The last one that fails is the smallest.
    pub fn shrink(&self, text: &[u8], has_time: &dyn Fn() -> bool, fails: &mut dyn FnMut(&[u8]) -> bool) {
        let Some(table) = self.table_of(text) else { return };
        let levels = (0..self.scopes.len()).map(|scope| level_of(self, scope)).collect();
        let tried = HashSet::from([hash_of(table.text(self))]);
        Shrinker { description: self, levels, table, fails, has_time, tried, successes: 0 }.run();
    }
}

impl Shrinker<'_> {
    /// Here and below, `None` says that the time is up.
    fn run(&mut self) -> Option<()> {
        loop {
            let before = self.successes;
            self.remove_elements()?;
            self.lower_values()?;
            if self.successes == before {
                return Some(());
            }
        }
    }

    /// Keeps the table if its input is legal and fails.
    fn attempt(&mut self, table: Table) -> Option<bool> {
        if !(self.has_time)() {
            return None;
        }
        let text = table.text(self.description);
        let is_kept = self.tried.insert(hash_of(&text))
            && self.description.validate(&text[..]).is_ok()
            && (self.fails)(&text);
        if is_kept {
            self.table = table;
            self.successes += 1;
        }
        Some(is_kept)
    }

    fn level_of(&self, variable: VariableId) -> ScopeId {
        self.levels[self.description.scope_of(variable)]
    }
}
