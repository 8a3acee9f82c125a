//! A description as unknown numbers and the links between them, which the solver narrows.
//!
//! The first unknowns are the variables. The others are counts of rows and totals of sums. Outside a row of its level,
//! an unknown stands for the values of all rows.

use super::range::{Grid, Range};
use crate::description::expr::{Comparison, Expr, Relation};
use crate::description::model::{ScopeId, VariableId};

pub type UnknownId = usize;

pub struct Network {
    pub unknowns: Vec<Unknown>,
    /// One for each scope. That of a later twin is empty, and is nobody's child.
    pub levels: Vec<Level>,
    pub links: Vec<Link>,
}

pub struct Unknown {
    pub level: ScopeId,
    pub range: Range,
    pub grid: Grid,
    pub content: Content,
    pub role: Role,
    /// The links to look at again when it narrows.
    pub watchers: Vec<usize>,
}

impl Unknown {
    /// A word from a list is not a string here, since it is chosen as a number is.
    pub fn is_string(&self) -> bool {
        matches!(self.content, Content::Characters(_))
    }
}

pub enum Content {
    Number,
    /// The unknown is a place in this list.
    Word(Vec<Vec<u8>>),
    /// The unknown is the length of a string of these characters.
    Characters(Vec<u8>),
}

/// What an unknown means to a program, as far as the description shows it.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Value,
    /// A count, a length, or the upper bound of a column.
    Size,
    /// The count of a level whose rows have sizes of their own.
    Cases(ScopeId),
    /// The kind of a query.
    Selector,
    /// A vertex or a position, in a line with other values.
    Index,
    /// The `l` of `l <= r`.
    Start,
    /// The `r` of `l <= r`.
    End,
}

#[derive(Default)]
pub struct Level {
    pub parent: ScopeId,
    pub depth: usize,
    /// It is a block, written with `times:`.
    pub is_block: bool,
    /// Its rows in one row of the parent.
    pub count: UnknownId,
    pub children: Vec<ScopeId>,
    pub variables: Vec<VariableId>,
    /// What each row chooses first.
    pub sizes: Vec<UnknownId>,
    /// What each row chooses next. A variable that is `equal` is chosen by its block.
    pub values: Vec<UnknownId>,
    /// The values that take room from each other, as those of `a * b <= 1e18` do.
    pub factors: Vec<UnknownId>,
    /// The comparisons that hold in each row, as places in the links.
    pub comparisons: Vec<usize>,
    pub sums: Vec<Sum>,
    /// The columns that are made as a whole in each row of this level.
    pub bundles: Vec<Bundle>,
}

/// The total of a term over the rows that a level has in one row of its parent.
#[derive(Clone, Copy)]
pub struct Sum {
    pub term: UnknownId,
    pub total: UnknownId,
    /// No two terms are alike, or they are the lengths of strings of which no two are.
    pub is_distinct: bool,
}

/// Columns that are tied by properties. It has only numbers and words, or one column of strings.
#[derive(Clone, Default)]
pub struct Bundle {
    pub level: ScopeId,
    /// The number of its rows.
    pub cells: UnknownId,
    pub columns: Vec<VariableId>,
    pub keys: Vec<Key>,
    pub sorted: Vec<VariableId>,
    pub symmetric: Vec<VariableId>,
    pub is_equal: bool,
    pub graphs: Vec<Graph>,
}

/// Columns in which no two rows are alike.
#[derive(Clone)]
pub struct Key {
    pub columns: Vec<VariableId>,
    /// `1 2` and `2 1` are alike.
    pub is_unordered: bool,
}

#[derive(Clone)]
pub struct Graph {
    pub from: VariableId,
    pub to: VariableId,
    pub is_connected: bool,
    pub is_path: bool,
    pub is_acyclic: bool,
    /// It is acyclic, and no constraint tells one vertex from another.
    pub may_rename: bool,
}

pub struct Link {
    /// The link holds only if this level has a row.
    pub level: ScopeId,
    pub kind: LinkKind,
}

pub enum LinkKind {
    Compare(Comparison),
    /// The terms of level `rows` bound their total and their count.
    Total {
        rows: ScopeId,
        sum: Sum,
    },
    /// The total bounds each term.
    Term(Sum),
    /// The key must have a value for each of the cells.
    Room {
        rows: ScopeId,
        cells: UnknownId,
        key: Key,
        orders: Orders,
    },
}

/// How the first of two columns can compare with the second.
#[derive(Clone, Copy)]
pub struct Orders {
    pub less: bool,
    pub equal: bool,
    pub greater: bool,
}

impl Network {
    /// The level and those around it, from the inside out, without that of the whole input.
    pub fn chain(&self, level: ScopeId) -> impl Iterator<Item = ScopeId> {
        let outward = std::iter::successors(Some(level), |&level| Some(self.levels[level].parent));
        outward.take(self.levels[level].depth)
    }

    pub fn comparisons(&self) -> impl Iterator<Item = (ScopeId, &Comparison)> {
        self.links.iter().filter_map(|link| match &link.kind {
            LinkKind::Compare(comparison) => Some((link.level, comparison)),
            _ => None,
        })
    }

    /// What comparisons such as `u != v` and `x < y` leave possible.
    pub fn orders(&self, first: UnknownId, second: UnknownId) -> Orders {
        let mut orders = Orders { less: true, equal: true, greater: true };
        for (_, comparison) in self.comparisons() {
            let Some((left, right, offset)) = difference(comparison) else { continue };
            let (relation, offset) = match (left, right) {
                pair if pair == (first, second) => (comparison.relation, offset),
                pair if pair == (second, first) => (comparison.relation.flipped(), -offset),
                _ => continue,
            };
            orders.equal &= relation.allows(0.cmp(&offset));
            orders.less &= offset < 0 || matches!(relation, Relation::AtMost | Relation::Unequal);
            orders.greater &= offset > 0 || matches!(relation, Relation::AtLeast | Relation::Unequal);
        }
        orders
    }
}

/// The `x`, `y` and `c` of a comparison of `x` with `y + c`.
pub fn difference(comparison: &Comparison) -> Option<(UnknownId, UnknownId, i128)> {
    use crate::description::expr::Operator::{Add, Subtract};
    let Expr::Variable(left) = comparison.left else { return None };
    match &comparison.right {
        Expr::Variable(right) => Some((left, *right, 0)),
        Expr::Binary(operator, right, offset) => match (operator, &**right, &**offset) {
            (Add, Expr::Variable(right), Expr::Number(offset)) => Some((left, *right, *offset)),
            (Subtract, Expr::Variable(right), Expr::Number(offset)) => Some((left, *right, -offset)),
            _ => None,
        },
        _ => None,
    }
}
