//! Chooses values that the links allow, each as near as possible to the value that was wanted.
//!
//! Each choice narrows the ranges of the other unknowns, so the next choice is nearly always legal at once. Where it is
//! not, halving the range finds the nearest legal value.

use std::collections::VecDeque;

use super::network::{Network, UnknownId};
use super::range::Range;
use crate::description::model::{INPUT, ScopeId};

/// So many ranges are tried for one row. Halving takes 256 at most for each unknown.
const TRIES: usize = 3000;
/// `x < y < x` would narrow by one in each round, nearly for ever.
const ROUNDS: usize = 30;

pub struct Solver<'a> {
    pub network: &'a Network,
    pub ranges: Vec<Range>,
    /// For each level, whether its unknowns stand for one row now, and not for all.
    pub is_open: Vec<bool>,
    /// The earlier ranges, to go back to.
    trail: Vec<(UnknownId, Range)>,
    queue: VecDeque<usize>,
    is_queued: Vec<bool>,
    tries_left: usize,
}

/// Gives the wanted value for an unknown with this range.
pub type Aim<'a> = dyn FnMut(UnknownId, Range) -> i128 + 'a;

impl<'a> Solver<'a> {
    pub fn new(network: &'a Network, ranges: Vec<Range>) -> Self {
        let mut is_open = vec![false; network.levels.len()];
        is_open[INPUT] = true;
        Self {
            network,
            ranges,
            is_open,
            trail: Vec::new(),
            queue: VecDeque::new(),
            is_queued: vec![false; network.links.len()],
            tries_left: 0,
        }
    }

    /// Narrows all ranges before any choice, until each of the `variables` has both ends at a value that it can take.
    /// False if there is no input.
    pub fn settle(&mut self, variables: usize) -> bool {
        let network = self.network;
        for (id, unknown) in network.unknowns.iter().enumerate() {
            let Some(range) = unknown.grid.trimmed(self.ranges[id]) else { return false };
            self.ranges[id] = range;
        }
        self.queue.extend(0..network.links.len());
        if !self.propagate() {
            return false;
        }
        for variable in (0..variables).chain(0..variables) {
            let is_possible = match self.extremes(variable) {
                Some(range) => self.require(variable, range),
                None => self.require(network.levels[network.unknowns[variable].level].count, Range::only(0)),
            };
            if !is_possible && !self.is_absent(network.unknowns[variable].level) {
                return false;
            }
        }
        true
    }

    /// Tells whether the level has no row in any input.
    pub fn is_absent(&self, level: ScopeId) -> bool {
        self.network.chain(level).any(|level| self.ranges[self.network.levels[level].count].high == 0)
    }

    /// The least and the greatest value of a variable, in an input that has it.
    fn extremes(&mut self, variable: UnknownId) -> Option<Range> {
        let network = self.network;
        let level = network.unknowns[variable].level;
        let start = self.mark();
        let exists =
            network.chain(level).all(|level| self.require(network.levels[level].count, Range::at_least(1)));
        self.set_open(level, INPUT, true);
        let mut end = |aim: &mut Aim| {
            let mark = self.mark();
            let value = (exists && self.choose(&[variable], aim)).then(|| self.ranges[variable].low);
            self.undo(mark);
            value
        };
        let range = end(&mut |_, range| range.low)
            .and_then(|low| Some(Range::new(low, end(&mut |_, range| range.high)?)));
        self.set_open(level, INPUT, false);
        self.undo(start);
        range
    }

    /// Opens or closes `level` and those around it, up to `within`.
    pub fn set_open(&mut self, level: ScopeId, within: ScopeId, is_open: bool) {
        for level in self.network.chain(level).take_while(|&level| level != within) {
            self.is_open[level] = is_open;
        }
    }

    pub fn mark(&self) -> usize {
        self.trail.len()
    }

    pub fn undo(&mut self, mark: usize) {
        for (unknown, range) in self.trail.drain(mark..).rev() {
            self.ranges[unknown] = range;
        }
    }

    /// Sets a range, and draws no conclusions.
    pub fn set(&mut self, unknown: UnknownId, range: Range) {
        self.trail.push((unknown, self.ranges[unknown]));
        self.ranges[unknown] = range;
    }

    /// Narrows a range, and all that follows from it. It changes nothing if that proves impossible.
    pub fn require(&mut self, unknown: UnknownId, range: Range) -> bool {
        let mark = self.mark();
        let is_possible = self.narrow(unknown, range) && self.propagate();
        if !is_possible {
            self.undo(mark);
        }
        is_possible
    }

    /// Narrows one range, and leaves the conclusions to [`Self::propagate`].
    pub(super) fn narrow(&mut self, id: UnknownId, range: Range) -> bool {
        let narrower = self.ranges[id].and(range);
        if narrower == self.ranges[id] {
            return true;
        }
        let unknown = &self.network.unknowns[id];
        let Some(narrower) = unknown.grid.trimmed(narrower) else { return false };
        self.set(id, narrower);
        for &link in &unknown.watchers {
            if !std::mem::replace(&mut self.is_queued[link], true) {
                self.queue.push_back(link);
            }
        }
        true
    }

    fn propagate(&mut self) -> bool {
        let mut is_possible = true;
        let mut steps_left = ROUNDS * self.network.links.len();
        while let Some(link) = self.queue.pop_front() {
            self.is_queued[link] = false;
            if is_possible && steps_left > 0 {
                steps_left -= 1;
                is_possible = self.apply(&self.network.links[link]);
            }
        }
        is_possible
    }

    /// Fixes the unknowns in turn. It changes nothing if it finds no values.
    pub fn choose(&mut self, unknowns: &[UnknownId], aim: &mut Aim) -> bool {
        self.tries_left = TRIES;
        if self.choose_rest(unknowns, aim) {
            return true;
        }
        if self.tries_left > 0 || unknowns.len() == 1 {
            return false;
        }
        // In `n = a * a`, hardly any `n` has an `a`, but each `a` has an `n`.
        self.tries_left = TRIES;
        self.choose_rest(&unknowns.iter().rev().copied().collect::<Vec<_>>(), aim)
    }

    fn choose_rest(&mut self, unknowns: &[UnknownId], aim: &mut Aim) -> bool {
        let Some(first) = unknowns.iter().position(|&unknown| !self.ranges[unknown].is_single()) else {
            return true;
        };
        let range = self.ranges[unknowns[first]];
        let wanted = aim(unknowns[first], range);
        self.choose_in(range, wanted, &unknowns[first..], aim)
    }

    /// Fixes the first unknown in a part of its range, and then the others.
    fn choose_in(&mut self, part: Range, wanted: i128, unknowns: &[UnknownId], aim: &mut Aim) -> bool {
        let mark = self.mark();
        if self.tries_left == 0 || !self.require(unknowns[0], part) {
            return false;
        }
        self.tries_left -= 1;
        let range = self.ranges[unknowns[0]];
        let is_found = if range.is_single() {
            self.choose_rest(&unknowns[1..], aim)
        } else {
            let nearest = range.nearest(wanted);
            let middle = range.middle();
            let others = if nearest == range.low {
                [Range::new(nearest + 1, middle), Range::new(middle + 1, range.high)]
            } else if nearest == range.high {
                [Range::new(middle + 1, nearest - 1), Range::new(range.low, middle)]
            } else {
                [Range::new(range.low, nearest - 1), Range::new(nearest + 1, range.high)]
            };
            self.choose_in(Range::only(nearest), wanted, unknowns, aim)
                || others.into_iter().any(|other| self.choose_in(other, wanted, unknowns, aim))
        };
        if !is_found {
            self.undo(mark);
        }
        is_found
    }
}
