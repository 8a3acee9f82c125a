//! Makes the rows of one input, from the outside in.

use super::graphs::{self, Backbone};
use super::network::{Content, Role, Sum, UnknownId};
use super::patterns::{self, Pattern, Place, Style};
use super::range::Range;
use super::shapes::{Cases, Shape, Size};
use super::sizes::{choose_row, own_values};
use super::solver::Solver;
use super::strings::{self, Spelling};
use super::{bundles, factors};
use crate::builtin::Random;
use crate::description::model::{Description, INPUT, ScopeId};
use crate::description::table::{Column, Table};

/// No test has more values and letters than this.
pub const MOST_VALUES: i128 = 50_000_000;

/// Why a shape gave no input.
pub enum Stuck {
    /// A key has only so many values, where `cells` asked for more.
    Crowded {
        cells: UnknownId,
        room: usize,
    },
    TooLarge,
    NoRow,
}

pub struct Filler<'a> {
    pub solver: Solver<'a>,
    pub random: &'a mut Random,
    pub table: Table,
    pub styles: Vec<Style>,
    /// For a column that was made as a whole, the values that no row has taken yet.
    pub ready: Vec<Option<std::vec::IntoIter<i128>>>,
    spellings: Vec<Spelling>,
    values_left: i128,
}

/// What the rows of a level have taken of a sum.
struct Budget {
    sum: Sum,
    total: Range,
    term: Range,
    spent: i128,
}

impl<'a> Filler<'a> {
    pub fn new(description: &Description, solver: Solver<'a>, random: &'a mut Random) -> Self {
        let mut table = Table::new(description);
        for (column, unknown) in table.columns.iter_mut().zip(&solver.network.unknowns) {
            if let Content::Word(words) = &unknown.content {
                *column = Column::Words { words: words.clone(), places: Vec::new() };
            }
        }
        let variables = description.variables.len();
        Self {
            solver,
            random,
            table,
            styles: vec![Style { pattern: Pattern::Uniform, salt: 0, reach: 0 }; variables],
            ready: vec![None; variables],
            spellings: (0..variables).map(|_| Spelling::default()).collect(),
            values_left: MOST_VALUES,
        }
    }

    pub fn fill(mut self, shape: &Shape) -> Result<Table, Stuck> {
        self.restyle(shape);
        self.rows(INPUT, shape, 0)?;
        Ok(self.table)
    }

    /// About how many values and letters the shape gives. It makes one row of each level, and takes all to be alike.
    pub fn estimate(mut self, shape: &Shape) -> Result<i128, Stuck> {
        self.restyle(shape);
        self.estimate_rows(
            INPUT,
            &Shape { cases: if shape.cases == Cases::Uneven { Cases::Most } else { shape.cases }, ..*shape },
        )
    }

    fn estimate_rows(&mut self, level: ScopeId, shape: &Shape) -> Result<i128, Stuck> {
        let own = &self.solver.network.levels[level];
        let count = self.solver.ranges[own.count].high;
        if count == 0 || count > MOST_VALUES {
            return Ok(count);
        }
        let budgets = self.budgets(level);
        self.solver.is_open[level] = true;
        self.choose(level, shape, Place { index: 0, count: count as usize, line: 0 }, &budgets)?;
        let mut values = own_values(&self.solver, level);
        for &child in &own.children {
            values = values.saturating_add(self.estimate_rows(child, shape)?);
        }
        Ok(count.saturating_mul(values.max(1)))
    }

    fn restyle(&mut self, shape: &Shape) {
        let network = self.solver.network;
        for (style, unknown) in self.styles.iter_mut().zip(&network.unknowns) {
            let level = &network.levels[unknown.level];
            let is_string = unknown.is_string();
            let is_scalar =
                !is_string && (unknown.level == INPUT || level.is_block && !level.children.is_empty());
            let wanted = if is_scalar { shape.scalars } else { shape.values };
            let wanted = wanted.unwrap_or_else(|| {
                self.random.pick(if is_scalar { &patterns::SCALARS[..] } else { &patterns::ALL })
            });
            let pattern = match unknown.role {
                Role::Size | Role::Cases(_) if !is_string => match shape.size {
                    Size::UpTo(_) | Size::One | Size::Medium => Pattern::Small,
                    _ => Pattern::High,
                },
                // With one kind of query, a test may ask nothing at all.
                Role::Selector if !matches!(wanted, Pattern::Rising | Pattern::Alternating) => {
                    Pattern::Uniform
                }
                Role::Start if shape.is_wide && is_scalar => Pattern::Low,
                Role::Start if shape.is_wide => Pattern::NearLow,
                Role::End if shape.is_wide => Pattern::NearHigh,
                Role::Index if shape.is_wide => Pattern::Uniform,
                _ => wanted,
            };
            *style = Style { pattern, salt: self.random.up_to(u64::MAX.into()) as u64, reach: shape.reach };
        }
    }

    fn budgets(&self, level: ScopeId) -> Vec<Budget> {
        let ranges = &self.solver.ranges;
        let budget = |&sum: &Sum| Budget { sum, total: ranges[sum.total], term: ranges[sum.term], spent: 0 };
        self.solver.network.levels[level].sums.iter().map(budget).collect()
    }

    fn spend(&mut self, values: i128) -> Result<(), Stuck> {
        self.values_left = self.values_left.saturating_sub(values);
        if self.values_left < 0 { Err(Stuck::TooLarge) } else { Ok(()) }
    }

    /// Makes the rows that `level` has in row `line` of its parent.
    fn rows(&mut self, level: ScopeId, shape: &Shape, line: usize) -> Result<(), Stuck> {
        let network = self.solver.network;
        let own = &network.levels[level];
        let count = self.solver.ranges[own.count].high;
        self.spend(count.saturating_mul(own.variables.len().max(1) as i128))?;
        let count = count as usize;
        self.table.counts[level].push(count);
        if let Some(ties) = self.ties(level) {
            for &variable in &own.variables {
                self.column(variable, &ties, count, line);
            }
            return Ok(());
        }
        let mut budgets = self.budgets(level);
        let is_varied = shape.cases == Cases::Most && own.is_block && !own.children.is_empty();
        self.solver.is_open[level] = true;
        for index in 0..count {
            let mut shape = *shape;
            if is_varied && index > 0 {
                shape = Shape {
                    size: shape.size,
                    cases: shape.cases,
                    reach: shape.reach,
                    most_cases: shape.most_cases,
                    ..Shape::any(self.random)
                };
                self.restyle(&shape);
            }
            let mark = self.solver.mark();
            self.row(level, &shape, Place { index, count, line }, &budgets)?;
            for budget in &mut budgets {
                budget.spent = budget.spent.saturating_add(self.solver.ranges[budget.sum.term].low);
            }
            self.solver.undo(mark);
        }
        self.solver.is_open[level] = false;
        for budget in budgets {
            self.solver.set(budget.sum.total, Range::only(budget.spent));
        }
        Ok(())
    }

    fn row(&mut self, level: ScopeId, shape: &Shape, place: Place, budgets: &[Budget]) -> Result<(), Stuck> {
        let network = self.solver.network;
        let own = &network.levels[level];
        self.choose(level, shape, place, budgets)?;
        for &variable in &own.variables {
            let value = self.solver.ranges[variable].low;
            if network.unknowns[variable].is_string() {
                self.spend(value)?;
            }
            match (&mut self.table.columns[variable], &network.unknowns[variable].content) {
                (Column::Strings(strings), Content::Characters(characters)) => {
                    let style = &self.styles[variable];
                    strings.push(self.spellings[variable].spell(
                        characters,
                        value as usize,
                        style,
                        place.index,
                        self.random,
                    )?);
                }
                (Column::Numbers(values) | Column::Words { places: values, .. }, _) => values.push(value),
                (Column::Strings(_), _) => {}
            }
        }
        for bundle in &own.bundles {
            if let Column::Strings(strings) = &self.table.columns[bundle.columns[0]] {
                self.spellings[bundle.columns[0]] = Spelling::of(bundle, strings.len());
                continue;
            }
            if self.solver.ranges[bundle.cells].high > self.values_left {
                return Err(Stuck::TooLarge);
            }
            let columns = bundles::make(&mut self.solver, bundle, level, shape, &self.styles, self.random)?;
            for (&variable, values) in bundle.columns.iter().zip(columns) {
                self.ready[variable] = Some(values.into_iter());
            }
        }
        for &child in &own.children {
            self.rows(child, shape, place.index)?;
        }
        for bundle in &own.bundles {
            if let Column::Strings(strings) = &mut self.table.columns[bundle.columns[0]] {
                strings::arrange(
                    bundle,
                    &network.unknowns[bundle.columns[0]].content,
                    &mut strings[self.spellings[bundle.columns[0]].start..],
                );
            }
            if let [graph] = &bundle.graphs[..]
                && graph.may_rename
                && bundle.sorted.is_empty()
                && shape.backbone != Backbone::Ordered
            {
                let vertices = self.solver.ranges[graph.from].hull(self.solver.ranges[graph.to]);
                let count = self.solver.ranges[bundle.cells].high as usize;
                graphs::rename(graph, vertices, &mut self.table.columns, count, self.random);
            }
        }
        Ok(())
    }

    /// Fixes the unknowns of one row.
    fn choose(
        &mut self,
        level: ScopeId,
        shape: &Shape,
        place: Place,
        budgets: &[Budget],
    ) -> Result<(), Stuck> {
        let Self { solver, random, styles, spellings, ready, .. } = self;
        let network = solver.network;
        let rest = (place.count - place.index - 1) as i128;
        for &variable in &network.levels[level].variables {
            if let Some(value) = ready[variable].as_mut().and_then(Iterator::next)
                && !solver.require(variable, Range::only(value))
            {
                return Err(Stuck::NoRow);
            }
        }
        for budget in budgets {
            let left = budget.total.minus(Range::only(budget.spent));
            if !solver.require(budget.sum.term, left.minus(budget.term.times(Range::only(rest)))) {
                return Err(Stuck::NoRow);
            }
        }
        for &variable in &network.levels[level].variables {
            if let Content::Characters(characters) = &network.unknowns[variable].content {
                solver
                    .require(variable, spellings[variable].lengths_left(characters, solver.ranges[variable]));
            }
        }
        // A row leaves the later rows their share of each sum, if it can.
        let mark = solver.mark();
        for budget in budgets {
            let left = budget.total.high.saturating_sub(budget.spent);
            if budget.sum.is_distinct
                && let Content::Characters(characters) = &network.unknowns[budget.sum.term].content
            {
                // The later strings need enough letters to differ. Where those are lacking, the shortest come first.
                let spare = left.saturating_sub(rest * strings::length_for(characters, place.count) as i128);
                solver
                    .require(budget.sum.term, Range::at_most(spare.max(solver.ranges[budget.sum.term].low)));
            }
            let share = left.div_euclid(rest + 1);
            let is_value =
                network.levels[level].sizes.is_empty() && network.levels[level].children.is_empty();
            let most = match (shape.cases, shape.values) {
                (_, Some(Pattern::High)) if is_value => share,
                (_, Some(Pattern::Outlier | Pattern::Falling)) if is_value => continue,
                _ if is_value => share.saturating_add(share.saturating_sub(budget.term.low)),
                (Cases::Few | Cases::Most, _) => share,
                (Cases::Modest, _) if !network.levels[level].is_block => share,
                _ => continue,
            };
            solver.require(budget.sum.term, Range::at_most(most));
        }
        factors::share(solver, level, shape.size, place.index, random);
        let mut value = |unknown: UnknownId, range: Range, random: &mut Random| {
            styles[unknown].value(&network.unknowns[unknown].grid, range, place, random)
        };
        if choose_row(solver, level, shape, random, &mut value) {
            return Ok(());
        }
        solver.undo(mark);
        if choose_row(solver, level, shape, random, &mut value) { Ok(()) } else { Err(Stuck::NoRow) }
    }
}
