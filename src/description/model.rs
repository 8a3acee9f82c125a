//! A description after it has been parsed and checked, as plain data.
//!
//! ```text
//! n q               scope 0, Input:  n, q
//! a[n]              scope 1, Array:  a       (its parent is 0)
//! q lines: l r      scope 2, Lines:  l, r    (its parent is 0)
//! ```
//!
//! A variable has one value for each pass through its scope. Variables and scopes are numbered in the order of the
//! format, so of two variables the one with the lower number is read first.
//!
//! All arithmetic is on whole numbers. In an [`Expr`], a real stands for its value times ten to its decimals, and a
//! string stands for its length. The parser has already scaled the other side of each comparison.

use super::expr::{Comparison, Expr};

/// A place in [`Description::variables`].
pub type VariableId = usize;
/// A place in [`Description::scopes`].
pub type ScopeId = usize;

/// The scope of the values that an input has once.
pub const INPUT: ScopeId = 0;
/// The largest magnitude of a value in an input: 38 nines. For a real, the decimals count among the 38 digits.
pub const LARGEST: i128 = 10i128.pow(38) - 1;

#[derive(Clone, Debug, PartialEq, Hash)]
pub struct Description {
    /// The lines of the input.
    pub items: Vec<Item>,
    pub variables: Vec<Variable>,
    pub scopes: Vec<Scope>,
    /// What [`Expr::Sum`] refers to.
    pub sums: Vec<Sum>,
    /// The problem's come first, then those that [`Description::with`] added.
    pub constraints: Vec<Constraint>,
}

#[derive(Clone, Debug, PartialEq, Hash)]
pub enum Item {
    /// The variables of one line. A variable whose scope is a [`ScopeKind::Array`] stands for all its elements.
    Line(Vec<VariableId>),
    /// The body, once for each pass through the scope. The body of [`ScopeKind::Lines`] is one line.
    Repeat { scope: ScopeId, body: Vec<Item> },
}

#[derive(Clone, Debug, PartialEq, Hash)]
pub struct Scope {
    pub kind: ScopeKind,
    /// The parent of [`INPUT`] is itself.
    pub parent: ScopeId,
    /// The number of passes. It uses only whole numbers that were read before, in the scopes around this one. An
    /// input in which it is negative is invalid.
    ///
    /// `None` is `lines until end`, which is the last item of the input.
    pub count: Option<Expr>,
    /// The count as it was written.
    pub count_text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ScopeKind {
    /// The whole input. Its count is 1.
    Input,
    /// `t times:`. It and the whole input are the blocks.
    Times,
    /// `n lines:` and `lines until end:`.
    Lines,
    /// `a[n]`. It holds that one variable.
    Array,
}

#[derive(Clone, Debug, PartialEq, Hash)]
pub struct Variable {
    pub name: String,
    pub kind: Kind,
    pub scope: ScopeId,
}

/// The problem's constraints settle the kind. Those of a subtask or a group cannot change it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// It is written with no `+`, no leading zero, and never as `-0`.
    Integer,
    /// It is written with at most so many decimals, and its value here is the number times `10^decimals`.
    Real { decimals: u32 },
    /// A string with no blank. It can be empty only as the last value of its line, and not in an array.
    Word,
    /// A string that takes the rest of its line, because a blank is among its characters. Blanks at the end of the
    /// line are not part of it, nor are those between it and a value before it.
    Text,
}

/// `sum(term)`, over the whole input.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Sum {
    /// It has a variable, and no sum.
    pub term: Expr,
    /// The term is added once for each pass through this scope, which is that of its last variable.
    pub scope: ScopeId,
    /// As it was written, such as `sum(n)`.
    pub text: String,
    /// The total is the true sum times this, which is 1 unless the term has a real or a division.
    pub scale: i128,
}

/// One rule. A written constraint gives several: `1 <= n, q <= 9` gives four comparisons with the same `text`.
#[derive(Clone, Debug, PartialEq, Hash)]
pub struct Constraint {
    /// The whole constraint as it was written, for messages.
    pub text: String,
    pub rule: Rule,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Rule {
    /// It holds for each pass through the deepest scope of its variables. The other variables are in scopes around
    /// that one, where they may come before it or after it. Variables of [twin](Description::are_twins) scopes are
    /// paired by position.
    ///
    /// A comparison with a sum has no other variables than those of [`INPUT`]. `|a| <= x` comes as `a <= x` and
    /// `a >= -x`. The length in `s in [a-z]{1,n}` and the range of the vertices of a graph come as comparisons too.
    Compare(Comparison),
    /// `c in {1, 2, 5}`. The values are ascending and distinct, and scaled if the variable is a real.
    OneOf { variable: VariableId, values: Vec<i128> },
    /// `op in {ADD, ASK}`. The words are ascending and distinct.
    OneOfWords { variable: VariableId, words: Vec<String> },
    /// The `[a-z]` of a string: printable ASCII, ascending and distinct.
    Characters { variable: VariableId, characters: Vec<u8> },
    /// `real(x, 1)`, where the kind of `x` has more decimals.
    Decimals { variable: VariableId, decimals: u32 },
    /// It holds for all the values that `columns` get during one pass through the block `within`. So it takes a
    /// matrix as a whole, row after row. The columns have the same scope, or twin scopes.
    Property { property: Property, columns: Vec<VariableId>, within: ScopeId },
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Property {
    /// No two rows of the columns are alike. It has one column or more.
    Distinct,
    /// No value is less than the one before it. Strings are compared byte by byte.
    Sorted,
    /// The values are 1 to their number, each once.
    Permutation,
    Equal,
    /// The column is a square matrix: `n lines: a[n]`, or `n lines: s` with strings as rows.
    Symmetric,
    /// The two columns are the ends of undirected edges. `vertices` uses only values that come before them, in
    /// `within` or around it.
    Tree {
        vertices: Expr,
    },
    /// A tree in which no vertex has three edges. The edges may come in any order.
    Path {
        vertices: Expr,
    },
    Connected {
        vertices: Expr,
    },
    /// No edge is a loop, and no two edges join the same vertices, in either direction.
    Simple,
    /// The edges lead from the first column to the second, and form no directed cycle.
    Acyclic,
}

impl Kind {
    pub fn is_string(self) -> bool {
        matches!(self, Self::Word | Self::Text)
    }

    pub fn decimals(self) -> u32 {
        match self {
            Self::Real { decimals } => decimals,
            Self::Integer | Self::Word | Self::Text => 0,
        }
    }
}

impl Description {
    pub fn scope_of(&self, variable: VariableId) -> ScopeId {
        self.variables[variable].scope
    }

    /// The place of the sum in `sums`, where it is added unless it is there.
    pub fn add_sum(&mut self, sum: Sum) -> usize {
        if let Some(place) = self.sums.iter().position(|known| *known == sum) {
            return place;
        }
        self.sums.push(sum);
        self.sums.len() - 1
    }

    pub fn is_array(&self, variable: VariableId) -> bool {
        self.scopes[self.scope_of(variable)].kind == ScopeKind::Array
    }

    /// The number of scopes around this one.
    pub fn depth(&self, scope: ScopeId) -> usize {
        if scope == INPUT { 0 } else { 1 + self.depth(self.scopes[scope].parent) }
    }

    /// Tells whether `inner` is `outer`, or lies in it.
    pub fn encloses(&self, outer: ScopeId, inner: ScopeId) -> bool {
        outer == inner || inner != INPUT && self.encloses(outer, self.scopes[inner].parent)
    }

    /// Twins have the same counts, as those of `a[n]`, `b[n]` and `n lines: c` do. A scope is its own twin.
    pub fn are_twins(&self, first: ScopeId, second: ScopeId) -> bool {
        if first == second || first == INPUT || second == INPUT {
            return first == second;
        }
        let first = &self.scopes[first];
        let second = &self.scopes[second];
        first.count == second.count && self.are_twins(first.parent, second.parent)
    }

    /// The innermost scope that encloses both.
    pub fn common_scope(&self, first: ScopeId, second: ScopeId) -> ScopeId {
        if self.encloses(first, second) {
            first
        } else {
            self.common_scope(self.scopes[first].parent, second)
        }
    }

    /// Tells whether the variable is a matrix in the block `within`: lines of an array, or lines of one string.
    pub fn is_matrix(&self, variable: VariableId, within: ScopeId) -> bool {
        let levels = self.depth(self.scope_of(variable)) - self.depth(within);
        levels == 2 || levels == 1 && self.variables[variable].kind.is_string()
    }

    /// Tells whether the strings of a matrix are its rows, and not its cells.
    pub fn is_row_of_characters(&self, variable: VariableId) -> bool {
        let scope = self.scope_of(variable);
        self.variables[variable].kind.is_string() && self.scopes[scope].parent == self.block_around(scope)
    }

    /// Tells whether a constraint lists the words that a string can be.
    pub fn is_from_words(&self, variable: VariableId) -> bool {
        let mut rules = self.constraints.iter().map(|constraint| &constraint.rule);
        rules.any(|rule| matches!(rule, Rule::OneOfWords { variable: own, .. } if *own == variable))
    }

    /// The nearest block around the scope, which is never the scope itself unless that is [`INPUT`].
    pub fn block_around(&self, scope: ScopeId) -> ScopeId {
        let parent = self.scopes[scope].parent;
        match self.scopes[parent].kind {
            ScopeKind::Input | ScopeKind::Times => parent,
            ScopeKind::Lines | ScopeKind::Array => self.block_around(parent),
        }
    }
}
