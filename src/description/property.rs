//! Checks what `distinct`, `tree` and the like are given.

use super::cursor::{Name, Parsed};
use super::expr::Expr;
use super::formula::{Form, Formula};
use super::lower::{Fraction, Lowering};
use super::model::{INPUT, Kind, Property, Rule, VariableId};
use super::statement::Sign;
use crate::base::say;

impl Lowering<'_> {
    pub fn property(&mut self, name: &Name, arguments: &[Formula]) -> Parsed<()> {
        let word = name.text.as_str();
        let (example, count) = match word {
            "distinct" => ("a", arguments.len()),
            "tree" | "path" | "connected" => ("n, u, v", 3),
            "simple" | "acyclic" => ("u, v", 2),
            _ => ("a", 1),
        };
        if arguments.len() != count {
            let span = name.span.start..self.text.trim_end().len();
            return self.source.mistake(&span, say!("expected `{word}({example})`", word, example));
        }
        let is_graph = example != "a";
        let named = if is_graph { &arguments[count - 2..] } else { arguments };
        let mut columns = Vec::new();
        for argument in named {
            columns.push(self.column(argument, &columns, is_graph || word == "permutation")?);
        }
        let span = named[0].span.start..named[named.len() - 1].span.end;
        let scope = self.description.scope_of(columns[0]);
        let mut within = self.description.block_around(scope);
        for &column in &columns {
            // The columns may lie in two blocks that follow each other.
            within = self.description.common_scope(within, self.description.scope_of(column));
        }
        let first = columns[0].min(columns[columns.len() - 1]);
        let mut vertices = None;
        if is_graph && count == 3 {
            vertices = Some(self.size(&arguments[0], first, within)?);
        }
        if is_graph {
            for &column in &columns {
                let end = Fraction::whole(Expr::Variable(column));
                self.compare(end.clone(), Sign::AtLeast, Fraction::whole(Expr::Number(1)), &span)?;
                if let Some(vertices) = &vertices {
                    self.compare(end, Sign::AtMost, Fraction::whole(vertices.clone()), &span)?;
                }
            }
        }
        let property = match (word, vertices) {
            ("tree", Some(vertices)) => Property::Tree { vertices },
            ("path", Some(vertices)) => Property::Path { vertices },
            (_, Some(vertices)) => Property::Connected { vertices },
            ("simple", _) => Property::Simple,
            ("acyclic", _) => Property::Acyclic,
            ("distinct", _) => Property::Distinct,
            ("sorted", _) => Property::Sorted,
            ("permutation", _) => Property::Permutation,
            ("equal", _) => Property::Equal,
            _ => Property::Symmetric,
        };
        if property == Property::Symmetric && !self.description.is_matrix(columns[0], within) {
            return self.source.mistake(&span, say!("expected a matrix, such as the `a` of `n lines: a[n]`"));
        }
        self.push(Rule::Property { property, columns, within })
    }

    fn column(
        &self,
        argument: &Formula,
        others: &[VariableId],
        needs_whole_numbers: bool,
    ) -> Parsed<VariableId> {
        let Form::Name(name) = &argument.form else {
            return self.source.mistake(&argument.span, say!("expected the name of an array or a column"));
        };
        let description = &*self.description;
        let column = self.find(name, &argument.span)?;
        let scope = description.scope_of(column);
        let message = if scope == INPUT {
            say!("expected an array or a column, but `{name}` is a single value", name)
        } else if needs_whole_numbers && description.variables[column].kind != Kind::Integer {
            say!("expected whole numbers, but `{name}` is a string or a real", name)
        } else if others.contains(&column) {
            say!("expected another column than `{name}`", name)
        } else if others.iter().any(|&other| !description.are_twins(description.scope_of(other), scope)) {
            say!("expected columns of one length, but `{name}` has another length", name)
        } else {
            return Ok(column);
        };
        self.source.mistake(&argument.span, message)
    }
}
