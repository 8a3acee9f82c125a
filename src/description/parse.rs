//! Makes a description of `input_format` and `constraints`, and checks that they fit together.

use super::cursor::{Cursor, Name, Parsed, Source, Span};
use super::expr::{Comparison, Expr, Values};
use super::format::{Count, Outline};
use super::formula::Formula;
use super::lower::{Fraction, Lowering, compare, too_long};
use super::model::{Constraint, Description, INPUT, Item, Kind, Rule, ScopeId, VariableId};
use super::statement::{Member, Sign, Statement};
use crate::base::say;

/// In bytes.
const LONGEST_FORMAT: usize = 10_000;
/// In bytes, for a constraint and for a line of the format.
const LONGEST_LINE: usize = 1000;
const MOST_CONSTRAINTS: usize = 200;
const MOST_RULES: usize = 2000;

impl Description {
    pub fn parse(format: &str, constraints: &[impl AsRef<str>]) -> Parsed<Self> {
        if format.len() > LONGEST_FORMAT || format.lines().any(|line| line.len() > LONGEST_LINE) {
            let message = say!(
                "a format may have at most {most} bytes, and a line {line}",
                most = LONGEST_FORMAT,
                line = LONGEST_LINE
            );
            return Source::Format.mistake(&(0..0), message);
        }
        let Outline { mut description, counts, places, .. } = Outline::read(format)?;
        let statements = statements_of(constraints)?;
        for (index, statement) in statements.iter().enumerate() {
            Lowering { description: &mut description, source: Source::Constraint(index), text: "" }
                .declare(statement)?;
        }
        description.require_text_last(&description.items, &places)?;
        for count in counts {
            Lowering { description: &mut description, source: Source::Format, text: format }.count(&count)?;
        }
        description.add(&statements, constraints)?;
        Ok(description)
    }

    /// This description with further constraints. The variables, the scopes and the earlier sums keep their numbers.
    pub fn with(&self, constraints: &[impl AsRef<str>]) -> Parsed<Self> {
        let mut description = self.clone();
        description.add(&statements_of(constraints)?, constraints)?;
        Ok(description)
    }

    fn add(&mut self, statements: &[Statement], texts: &[impl AsRef<str>]) -> Parsed<()> {
        for (index, (statement, text)) in statements.iter().zip(texts).enumerate() {
            Lowering { description: self, source: Source::Constraint(index), text: text.as_ref() }
                .add(statement)?;
        }
        Ok(())
    }

    fn require_text_last(&self, items: &[Item], places: &[Span]) -> Parsed<()> {
        for item in items {
            match item {
                Item::Repeat { body, .. } => self.require_text_last(body, places)?,
                Item::Line(fields) => {
                    for field in fields {
                        let variable = &self.variables[*field];
                        if variable.kind == Kind::Text
                            && (self.is_array(*field) || Some(field) != fields.last())
                        {
                            let message = say!(
                                "`{name}` can hold a blank, so it must end its line\n\
                                 It also cannot be an array.",
                                name = variable.name
                            );
                            return Source::Format.mistake(&places[*field], message);
                        }
                    }
                }
            }
        }
        Ok(())
    }
}

fn statements_of(constraints: &[impl AsRef<str>]) -> Parsed<Vec<Statement>> {
    let mut statements = Vec::new();
    for (index, text) in constraints.iter().map(AsRef::as_ref).enumerate() {
        let source = Source::Constraint(index);
        if index == MOST_CONSTRAINTS || text.len() > LONGEST_LINE {
            let message = say!(
                "a list may have at most {most} constraints of {bytes} bytes each",
                most = MOST_CONSTRAINTS,
                bytes = LONGEST_LINE
            );
            return source.mistake(&(0..0), message);
        }
        statements.push(Cursor::new(source, text, 0..text.len()).statement()?);
    }
    Ok(statements)
}

impl Lowering<'_> {
    /// Sets the kinds that the statement declares. Where two statements disagree, `add` finds it.
    fn declare(&mut self, statement: &Statement) -> Parsed<()> {
        let (names, kind) = match statement {
            Statement::Real { names, decimals } => (names, Kind::Real { decimals: *decimals }),
            Statement::String { names, characters, .. } if characters.contains(&b' ') => (names, Kind::Text),
            Statement::String { names, .. } => (names, Kind::Word),
            Statement::OneOf { names, members } if members.iter().any(|member| member.number.is_none()) => {
                (names, Kind::Word)
            }
            _ => return Ok(()),
        };
        for name in names {
            let variable = self.find(&name.text, &name.span)?;
            let known = &mut self.description.variables[variable].kind;
            if *known == Kind::Integer {
                *known = kind;
            }
        }
        Ok(())
    }

    fn count(&mut self, Count { scope, formula, known }: &Count) -> Parsed<()> {
        let count = self.size(formula, *known, self.description.scopes[*scope].parent)?;
        self.description.scopes[*scope].count = Some(count);
        Ok(())
    }

    /// A count, or a number of vertices. It may use the first `known` variables, if they have one value in `scope`.
    pub fn size(&mut self, formula: &Formula, known: usize, scope: ScopeId) -> Parsed<Expr> {
        let size = self.fraction(formula)?.rounded_down();
        self.require_modest(&[&size], &formula.span)?;
        for variable in size.variables() {
            let own = &self.description.variables[variable];
            if variable >= known || own.kind != Kind::Integer || !self.description.encloses(own.scope, scope)
            {
                let message = say!(
                    "`{name}` cannot be a count here\n\
                     A count must be a single whole number that is read earlier.",
                    name = own.name
                );
                return self.source.mistake(&formula.span, message);
            }
        }
        if !size.sums().is_empty() || matches!(size, Expr::Number(..0)) {
            return self
                .source
                .mistake(&formula.span, say!("a count cannot be negative, and cannot hold a sum"));
        }
        Ok(size)
    }

    pub fn push(&mut self, rule: Rule) -> Parsed<()> {
        let constraints = &mut self.description.constraints;
        if constraints.len() == MOST_RULES {
            let message =
                say!("the constraints may have at most {most} comparisons in all", most = MOST_RULES);
            return self.source.mistake(&(0..0), message);
        }
        constraints.push(Constraint { text: self.text.trim().to_owned(), rule });
        Ok(())
    }

    fn add(&mut self, statement: &Statement) -> Parsed<()> {
        match statement {
            Statement::Chain { lists, signs } => self.chain(lists, signs)?,
            Statement::Property { name, arguments } => self.property(name, arguments)?,
            Statement::OneOf { names, members } => {
                for name in names {
                    let rule = self.one_of(name, members)?;
                    self.push(rule)?;
                }
            }
            Statement::String { names, characters, shortest, longest } => {
                for name in names {
                    let variable = self.declared(name, Kind::is_string)?;
                    self.push(Rule::Characters { variable, characters: characters.clone() })?;
                    let length = Fraction::whole(Expr::Variable(variable));
                    for (sign, bound) in
                        [(Sign::AtLeast, shortest), (Sign::AtMost, longest.as_ref().unwrap_or(shortest))]
                    {
                        let fraction = self.fraction(bound)?;
                        self.compare(length.clone(), sign, fraction, &bound.span)?;
                    }
                }
            }
            &Statement::Real { ref names, decimals } => {
                for name in names {
                    let variable = self.declared(name, |kind| matches!(kind, Kind::Real { .. }))?;
                    if decimals < self.description.variables[variable].kind.decimals() {
                        self.push(Rule::Decimals { variable, decimals })?;
                    }
                }
            }
        }
        Ok(())
    }

    fn declared(&self, name: &Name, fits: fn(Kind) -> bool) -> Parsed<VariableId> {
        let variable = self.find(&name.text, &name.span)?;
        let kind = self.description.variables[variable].kind;
        let message = match kind {
            _ if fits(kind) => return Ok(variable),
            Kind::Integer => say!(
                "`{name}` is a whole number\n\
                 Only the problem's own constraints can make it a string or a real.",
                name = name.text
            ),
            Kind::Real { .. } => say!("another constraint makes `{name}` a real number", name = name.text),
            Kind::Word | Kind::Text => say!("another constraint makes `{name}` a string", name = name.text),
        };
        self.source.mistake(&name.span, message)
    }

    fn chain(&mut self, lists: &[Vec<Formula>], signs: &[Sign]) -> Parsed<()> {
        for (index, &sign) in signs.iter().enumerate() {
            let mut left = &lists[index..=index];
            let mut right = &lists[index + 1..=index + 1];
            // In `1 <= u != v <= n`, both bounds hold for both names.
            if sign != Sign::Unequal && index > 1 && signs[index - 1] == Sign::Unequal {
                left = &lists[index - 1..=index];
            }
            if sign != Sign::Unequal && index + 2 < signs.len() && signs[index + 1] == Sign::Unequal {
                right = &lists[index + 1..=index + 2];
            }
            for first in left.iter().flatten() {
                for second in right.iter().flatten() {
                    let left = self.fraction(first)?;
                    let right = self.fraction(second)?;
                    self.compare(left, sign, right, &(first.span.start..second.span.end))?;
                }
            }
        }
        Ok(())
    }

    pub fn compare(&mut self, left: Fraction, sign: Sign, right: Fraction, span: &Span) -> Parsed<()> {
        let mut comparisons = Vec::new();
        compare(left, sign, right, &mut comparisons);
        for comparison in comparisons {
            let Comparison { left, right, .. } = &comparison;
            self.require_modest(&[left, right], span)?;
            let variables = comparison.variables();
            let has_sums = !comparison.sums().is_empty();
            if self.deepest(&variables, span)? != INPUT && has_sums {
                let message = say!(
                    "a sum cannot be compared with a value that repeats\n\
                         A sum is over the whole input."
                );
                return self.source.mistake(span, message);
            }
            if variables.is_empty() && !has_sums {
                if comparison.holds(Values::of(&[])) {
                    continue;
                }
                return self.source.mistake(span, say!("this is never true"));
            }
            let is_constant = right.variables().is_empty() && right.sums().is_empty();
            if matches!(left, Expr::Variable(_)) && is_constant && right.small(Values::of(&[])).is_none() {
                return self.source.mistake(span, too_long());
            }
            self.push(Rule::Compare(comparison))?;
        }
        Ok(())
    }

    fn one_of(&mut self, name: &Name, members: &[Member]) -> Parsed<Rule> {
        let has_number = members.iter().any(|member| member.number.is_some());
        for member in members {
            if has_number && self.description.variables.iter().any(|variable| variable.name == member.word) {
                return self
                    .source
                    .mistake(&member.span, say!("a set holds numbers or words, not the names of values"));
            }
        }
        let variable = self.find(&name.text, &name.span)?;
        let kind = self.description.variables[variable].kind;
        if kind.is_string() || members.iter().any(|member| member.number.is_none()) {
            let mut words: Vec<_> = members.iter().map(|member| member.word.clone()).collect();
            words.sort_unstable();
            words.dedup();
            return Ok(Rule::OneOfWords { variable: self.declared(name, Kind::is_string)?, words });
        }
        let scale = 10i128.pow(kind.decimals());
        let mut values = Vec::new();
        for number in members.iter().flat_map(|member| &member.number) {
            let value = match self.fraction(number)? {
                Fraction { top: Expr::Number(top), bottom } if scale % bottom == 0 => {
                    top.checked_mul(scale / bottom)
                }
                _ => None,
            };
            let Some(value) = value else {
                let message = say!(
                    "`{name}` cannot have this value\nTo allow two decimals, add `real({name}, 2)`.",
                    name = name.text
                );
                return self.source.mistake(&number.span, message);
            };
            values.push(value);
        }
        values.sort_unstable();
        values.dedup();
        Ok(Rule::OneOf { variable, values })
    }
}
