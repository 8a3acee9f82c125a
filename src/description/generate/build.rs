//! Turns a description into a network.

use super::network::{Content, Level, Link, LinkKind, Network, Role, Sum, Unknown, UnknownId};
use super::range::{Grid, Range};
use super::{properties, roles, strings};
use crate::description::expr::{Comparison, Expr, Relation};
use crate::description::model::{Description, INPUT, Item, Rule, ScopeId, ScopeKind, VariableId};
use crate::description::table::{decimals_of, level_of};

/// The notation cannot bound `lines until end`.
const LINES_UNTIL_END: Range = Range::new(1, 10_000);

pub fn network(description: &Description) -> Network {
    let network = Network { unknowns: Vec::new(), levels: Vec::new(), links: Vec::new() };
    let mut builder = Builder { description, network, sizes: Vec::new(), totals: Vec::new() };
    for variable in 0..description.variables.len() {
        builder.variable(variable);
    }
    for scope in 0..description.scopes.len() {
        builder.level(scope);
    }
    builder.totals = vec![None; description.sums.len()];
    for constraint in &description.constraints {
        if let Rule::Compare(comparison) = &constraint.rule {
            builder.comparison(comparison);
        }
    }
    for constraint in &description.constraints {
        if let Rule::Property { property, columns, within } = &constraint.rule {
            builder.property(property, columns, level_of(description, *within));
        }
    }
    builder.finish()
}

pub struct Builder<'a> {
    pub description: &'a Description,
    pub network: Network,
    pub sizes: Vec<UnknownId>,
    /// The unknown of each of the description's sums, once a comparison has needed it.
    totals: Vec<Option<UnknownId>>,
}

impl Builder<'_> {
    fn unknown(&mut self, level: ScopeId, range: Range) -> UnknownId {
        let unknown = Unknown {
            level,
            range,
            grid: Grid::Step(1),
            content: Content::Number,
            role: Role::Value,
            watchers: Vec::new(),
        };
        self.network.unknowns.push(unknown);
        self.network.unknowns.len() - 1
    }

    fn variable(&mut self, variable: VariableId) {
        let description = self.description;
        let kind = description.variables[variable].kind;
        let step = 10i128.pow(kind.decimals() - decimals_of(description, variable));
        let mut list: Option<Vec<i128>> = None;
        let mut words: Option<Vec<Vec<u8>>> = None;
        let mut characters: Vec<u8> = (b' '..=b'~').collect();
        let mut has_characters = false;
        let mut bounds = Range::ALL;
        for constraint in &description.constraints {
            match &constraint.rule {
                Rule::OneOf { variable: own, values } if *own == variable => {
                    let list = list.get_or_insert_with(|| values.clone());
                    list.retain(|value| value % step == 0 && values.binary_search(value).is_ok());
                }
                Rule::OneOfWords { variable: own, words: allowed } if *own == variable => {
                    let allowed: Vec<_> = allowed.iter().map(|word| word.as_bytes().to_vec()).collect();
                    words.get_or_insert_with(|| allowed.clone()).retain(|word| allowed.contains(word));
                }
                Rule::Characters { variable: own, characters: allowed } if *own == variable => {
                    characters.retain(|character| allowed.contains(character));
                    has_characters = true;
                }
                Rule::Compare(Comparison {
                    left: Expr::Variable(own),
                    relation,
                    right: Expr::Number(bound),
                }) if *own == variable => {
                    bounds = bounds.and(allowed_by(*relation, Range::only(*bound)));
                }
                _ => {}
            }
        }
        // Only a word can be a part of a key, or the kind of a query.
        if kind.is_string()
            && words.is_none()
            && (bounds == Range::only(1) || is_in_tuple(description, variable))
        {
            words = strings::all(&characters, bounds);
        }
        self.unknown(level_of(description, description.scope_of(variable)), bounds);
        let unknown = &mut self.network.unknowns[variable];
        unknown.grid = list.map_or(Grid::Step(step), Grid::List);
        if let Some(mut words) = words {
            words.retain(|word| !has_characters || word.iter().all(|letter| characters.contains(letter)));
            words.retain(|word| bounds.contains(word.len() as i128));
            unknown.range = Range::new(0, words.len() as i128 - 1);
            unknown.content = Content::Word(words);
        } else if kind.is_string() {
            let least = i128::from(!may_be_empty(description, &description.items, variable));
            let has_letter = characters.iter().any(|&letter| letter != b' ');
            unknown.range =
                bounds.and(if has_letter { Range::at_least(least) } else { Range::new(least, 0) });
            unknown.content = Content::Characters(characters);
            self.sizes.push(variable);
        }
    }

    fn level(&mut self, scope: ScopeId) {
        let description = self.description;
        let own = &description.scopes[scope];
        let parent = level_of(description, own.parent);
        let is_block = own.kind == ScopeKind::Times;
        self.network.levels.push(Level {
            parent,
            depth: description.depth(scope),
            is_block,
            ..Level::default()
        });
        if level_of(description, scope) != scope {
            return;
        }
        let count =
            self.unknown(parent, if own.count.is_some() { Range::at_least(0) } else { LINES_UNTIL_END });
        match &own.count {
            Some(written) => {
                self.sizes.extend(written.variables());
                self.compare(parent, Expr::Variable(count), Relation::Equal, written.clone());
            }
            None => self.sizes.push(count),
        }
        let variables = (0..description.variables.len())
            .filter(|&variable| self.network.unknowns[variable].level == scope);
        self.network.levels[scope].variables = variables.collect();
        self.network.levels[scope].count = count;
        if scope != INPUT {
            self.network.levels[parent].children.push(scope);
        }
    }

    pub fn compare(&mut self, level: ScopeId, left: Expr, relation: Relation, right: Expr) {
        self.network.levels[level].comparisons.push(self.network.links.len());
        self.network
            .links
            .push(Link { level, kind: LinkKind::Compare(Comparison { left, relation, right }) });
    }

    fn comparison(&mut self, comparison: &Comparison) {
        if let (Expr::Variable(_), Expr::Number(_)) = (&comparison.left, &comparison.right)
            && comparison.relation != Relation::Unequal
        {
            return; // It is in the variable's range.
        }
        let left = self.with_totals(&comparison.left);
        let right = self.with_totals(&comparison.right);
        // Sums are spent one by one, so a comparison that ties two of them needs both fixed beforehand.
        let sums = comparison.sums();
        if sums.len() > 1 || comparison.relation == Relation::Unequal {
            self.sizes.extend(sums.iter().filter_map(|&sum| self.totals[sum]));
        }
        let levels = comparison.variables().into_iter().map(|variable| self.network.unknowns[variable].level);
        let level = levels.max_by_key(|&level| self.network.levels[level].depth).unwrap_or(INPUT);
        self.compare(level, left, comparison.relation, right);
    }

    fn with_totals(&mut self, expression: &Expr) -> Expr {
        expression.with_sums_replaced(&mut |index| {
            let sum = &self.description.sums[index];
            let total = self.totals[index].unwrap_or_else(|| {
                let level = level_of(self.description, sum.scope);
                let term = self.term(level, &sum.term);
                self.total(term, level, INPUT)
            });
            self.totals[index] = Some(total);
            Expr::Variable(total)
        })
    }

    fn term(&mut self, level: ScopeId, expression: &Expr) -> UnknownId {
        if let Expr::Variable(variable) = *expression
            && !matches!(self.network.unknowns[variable].content, Content::Word(_))
        {
            return variable;
        }
        let term = self.unknown(level, Range::ALL);
        self.compare(level, Expr::Variable(term), Relation::Equal, expression.clone());
        term
    }

    /// The sum of `term` over the rows that `level` has in one row of `within`.
    pub fn total(&mut self, term: UnknownId, level: ScopeId, within: ScopeId) -> UnknownId {
        if level == within {
            return term;
        }
        let parent = self.network.levels[level].parent;
        let known = self.network.levels[level].sums.iter().find(|sum| sum.term == term).map(|sum| sum.total);
        let total = known.unwrap_or_else(|| {
            let total = self.unknown(parent, Range::ALL);
            self.network.levels[level].sums.push(Sum { term, total, is_distinct: false });
            total
        });
        self.total(total, parent, within)
    }

    fn finish(mut self) -> Network {
        let network = &mut self.network;
        let mut choosers: Vec<_> = network.unknowns.iter().map(|unknown| unknown.level).collect();
        for within in 0..network.levels.len() {
            let bundles = std::mem::take(&mut network.levels[within].bundles);
            for bundle in &bundles {
                if bundle.is_equal {
                    choosers[bundle.columns[0]] = within;
                }
                for key in &bundle.keys {
                    let orders = network.orders(key.columns[0], key.columns[key.columns.len() - 1]);
                    let kind =
                        LinkKind::Room { rows: bundle.level, cells: bundle.cells, key: key.clone(), orders };
                    network.links.push(Link { level: within, kind });
                    for sum in &mut network.levels[bundle.level].sums {
                        sum.is_distinct |= key.columns == [sum.term];
                    }
                }
            }
            network.levels[within].bundles = properties::joined(network, bundles);
        }
        for (rows, level) in network.levels.iter().enumerate() {
            for &sum in &level.sums {
                network.links.push(Link { level: level.parent, kind: LinkKind::Total { rows, sum } });
                network.links.push(Link { level: rows, kind: LinkKind::Term(sum) });
            }
        }
        roles::assign(network, self.description, &self.sizes);
        for (unknown, &chooser) in choosers.iter().enumerate() {
            match network.unknowns[unknown].role {
                Role::Size | Role::Cases(_) => network.levels[chooser].sizes.push(unknown),
                _ if unknown < self.description.variables.len() => {
                    network.levels[chooser].values.push(unknown)
                }
                _ => {}
            }
        }
        watch(network);
        self.network
    }
}

/// The values that can stand in the relation to one of `other`.
pub fn allowed_by(relation: Relation, other: Range) -> Range {
    match relation {
        Relation::AtMost => Range::at_most(other.high),
        Relation::AtLeast => Range::at_least(other.low),
        Relation::Equal => other,
        Relation::Unequal => Range::ALL,
    }
}

fn is_in_tuple(description: &Description, variable: VariableId) -> bool {
    description.constraints.iter().any(|constraint| {
        matches!(&constraint.rule, Rule::Property { columns, .. } if columns.len() > 1 && columns.contains(&variable))
    })
}

fn may_be_empty(description: &Description, items: &[Item], variable: VariableId) -> bool {
    items.iter().any(|item| match item {
        Item::Line(variables) => variables.last() == Some(&variable) && !description.is_array(variable),
        Item::Repeat { scope, body } => {
            description.scopes[*scope].count.is_some() && may_be_empty(description, body, variable)
        }
    })
}

fn watch(network: &mut Network) {
    for index in 0..network.links.len() {
        let link = &network.links[index];
        let mut watched = match &link.kind {
            LinkKind::Compare(comparison) => comparison.variables(),
            LinkKind::Total { rows, sum } => vec![sum.term, sum.total, network.levels[*rows].count],
            LinkKind::Term(sum) => vec![sum.term, sum.total],
            LinkKind::Room { cells, key, .. } => [&key.columns[..], &[*cells]].concat(),
        };
        watched.extend(network.chain(link.level).map(|level| network.levels[level].count));
        for unknown in watched {
            network.unknowns[unknown].watchers.push(index);
        }
    }
}
