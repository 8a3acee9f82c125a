//! The text of an inferred format, and the role of each of its variables.

use super::lines::{Form, Piece, Size, Tail};

/// Until the variables have their names, variable 3 is `v3_`.
pub fn placeholder(variable: usize) -> String {
    format!("v{variable}_")
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Single,
    Column,
    Array,
}

pub struct Slot {
    pub role: Role,
    /// The first variable of its line.
    pub line: usize,
    /// The count of its lines, if it is in a list of lines that has one.
    pub rows: Option<Size>,
    /// Its own count, if it is an array.
    pub length: Option<Size>,
    /// The first variable of its `times` block.
    pub block: Option<usize>,
}

#[derive(Default)]
pub struct Outline {
    pub format: String,
    pub slots: Vec<Slot>,
    /// The variables that count the passes of a block.
    pub case_counts: Vec<usize>,
}

fn size_text(size: Size) -> String {
    match size {
        Size::Constant(size) => size.to_string(),
        Size::Plus(variable, 0) => placeholder(variable),
        Size::Plus(variable, more) => format!("{}{more:+}", placeholder(variable)),
        Size::Times(variable, factor) => format!("{factor}*{}", placeholder(variable)),
        Size::Sum(first, second) => format!("{}+{}", placeholder(first), placeholder(second)),
        Size::Product(first, second) => format!("{}*{}", placeholder(first), placeholder(second)),
        Size::PowerOfTwo(variable) => format!("2^{}", placeholder(variable)),
    }
}

impl Outline {
    pub fn of(pieces: &[Piece]) -> Self {
        let mut outline = Self::default();
        outline.add(pieces, None);
        outline
    }

    fn add(&mut self, pieces: &[Piece], block: Option<usize>) {
        for piece in pieces {
            self.format += if block.is_some() { "  " } else { "" };
            match piece {
                Piece::Line(form) => self.add_line(*form, Role::Single, None, block),
                Piece::Rows(rows, form) => {
                    self.format += &rows
                        .map_or("lines until end: ".into(), |size| format!("{} lines: ", size_text(size)));
                    self.add_line(*form, Role::Column, *rows, block);
                }
                Piece::Times(size, body) => {
                    self.format += &format!("{} times:\n", size_text(*size));
                    self.case_counts.extend(size.variables());
                    self.add(body, Some(self.slots.len()));
                }
            }
        }
    }

    fn add_line(&mut self, form: Form, role: Role, rows: Option<Size>, block: Option<usize>) {
        let line = self.slots.len();
        let mut fields = Vec::new();
        for place in 0..form.variables() {
            let name = placeholder(line + place);
            if let Tail::Array(size) = form.tail
                && place == form.singles
            {
                fields.push(format!("{name}[{}]", size_text(size)));
                self.slots.push(Slot { role: Role::Array, line, rows, length: Some(size), block });
            } else {
                fields.push(name);
                self.slots.push(Slot { role, line, rows, length: None, block });
            }
        }
        self.format += &(fields.join(" ") + "\n");
    }

    /// The single values before `variable` that a constraint on it can use.
    pub fn singles_before(&self, variable: usize) -> Vec<usize> {
        let is_usable = |&other: &usize| {
            let slot = &self.slots[other];
            slot.role == Role::Single && (slot.block.is_none() || slot.block == self.slots[variable].block)
        };
        (0..variable).filter(is_usable).collect()
    }
}
