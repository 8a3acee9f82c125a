//! A test as its lines that are not blank, and the pieces of a format that can be laid over them.

use std::io;
use std::ops::Range;

use crate::text::{Readable, copy_as_plain_text};

pub struct Lines {
    bytes: Vec<u8>,
    lines: Vec<Line>,
}

struct Line {
    span: Range<usize>,
    words: usize,
    /// The next line that has another number of words.
    run_end: usize,
}

/// A count. A variable is a place among the values of the format.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Size {
    Constant(usize),
    /// The variable plus a number.
    Plus(usize, i64),
    Times(usize, i64),
    Sum(usize, usize),
    Product(usize, usize),
    PowerOfTwo(usize),
}

/// The single values of a line, and what follows them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Form {
    pub singles: usize,
    pub tail: Tail,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tail {
    None,
    Array(Size),
    Text,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Piece {
    Line(Form),
    /// With no count, until the end.
    Rows(Option<Size>, Form),
    Times(Size, Vec<Piece>),
}

/// Why a test does not fit.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Misfit {
    /// As damage would leave it.
    Slight,
    /// Several lines of one list differ, so the format is more likely to blame.
    Rough,
}

/// How far a format has been laid over a test.
#[derive(Clone)]
pub struct Reading<'a> {
    pub test: &'a Lines,
    pub line: usize,
    /// For each variable so far: its value, if it is a single whole number that a later count can use.
    pub values: Vec<Option<i64>>,
}

/// It is given each variable with each of its words.
pub type Visit<'v> = Option<&'v mut dyn FnMut(usize, &[u8])>;

impl Lines {
    pub fn read(test: &dyn Readable) -> io::Result<Self> {
        let mut bytes = Vec::new();
        copy_as_plain_text(test.reader()?, &mut bytes)?;
        let mut lines = Vec::new();
        let mut start = 0;
        for line in bytes.split(|&byte| byte == b'\n') {
            let words = words_of(line).count();
            if words > 0 {
                lines.push(Line { span: start..start + line.trim_ascii_end().len(), words, run_end: 0 });
            }
            start += line.len() + 1;
        }
        for index in (0..lines.len()).rev() {
            let next = lines.get(index + 1).filter(|next| next.words == lines[index].words);
            lines[index].run_end = next.map_or(index + 1, |next| next.run_end);
        }
        Ok(Self { bytes, lines })
    }

    pub fn count(&self) -> usize {
        self.lines.len()
    }

    pub fn width(&self, line: usize) -> Option<usize> {
        Some(self.lines.get(line)?.words)
    }

    pub fn text(&self, line: usize) -> &[u8] {
        &self.bytes[self.lines[line].span.clone()]
    }
}

pub fn words_of(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    line.split(|byte| matches!(byte, b' ' | b'\t')).filter(|word| !word.is_empty())
}

impl Size {
    pub fn of(self, values: &[Option<i64>]) -> Option<usize> {
        let value = |variable: usize| *values.get(variable)?;
        let size = match self {
            Self::Constant(size) => return Some(size),
            Self::Plus(variable, more) => value(variable)?.checked_add(more)?,
            Self::Times(variable, factor) => value(variable)?.checked_mul(factor)?,
            Self::Sum(first, second) => value(first)?.checked_add(value(second)?)?,
            Self::Product(first, second) => value(first)?.checked_mul(value(second)?)?,
            Self::PowerOfTwo(variable) => 2i64.checked_pow(value(variable)?.try_into().ok()?)?,
        };
        size.try_into().ok()
    }

    pub fn variables(self) -> Vec<usize> {
        match self {
            Self::Constant(_) => Vec::new(),
            Self::Plus(variable, _) | Self::Times(variable, _) | Self::PowerOfTwo(variable) => vec![variable],
            Self::Sum(first, second) | Self::Product(first, second) => vec![first, second],
        }
    }
}

impl Form {
    pub fn variables(self) -> usize {
        self.singles + usize::from(self.tail != Tail::None)
    }
}

impl Piece {
    pub fn variables(&self) -> usize {
        match self {
            Self::Line(form) | Self::Rows(_, form) => form.variables(),
            Self::Times(_, body) => body.iter().map(Self::variables).sum(),
        }
    }
}

impl<'a> Reading<'a> {
    pub fn of(test: &'a Lines) -> Self {
        Self { test, line: 0, values: Vec::new() }
    }

    pub fn is_done(&self) -> bool {
        self.line == self.test.count()
    }

    /// `work` counts the lines that had to be looked at one by one.
    pub fn take(&mut self, piece: &Piece, visit: &mut Visit, work: &mut u64) -> Result<(), Misfit> {
        let first = self.values.len();
        match piece {
            Piece::Line(form) => return self.take_line(*form, visit, work),
            Piece::Rows(size, form) => {
                let left = self.test.count() - self.line;
                let count = size.map_or(Some(left), |size| size.of(&self.values)).ok_or(Misfit::Slight)?;
                self.take_rows(count, *form, visit, work)?;
            }
            Piece::Times(size, body) => {
                for _ in 0..size.of(&self.values).ok_or(Misfit::Slight)? {
                    let start = self.line;
                    self.values.truncate(first);
                    body.iter().try_for_each(|piece| self.take(piece, visit, work))?;
                    if self.line == start {
                        return Err(Misfit::Slight);
                    }
                }
            }
        }
        self.values.truncate(first);
        self.values.resize(first + piece.variables(), None);
        Ok(())
    }

    fn take_line(&mut self, form: Form, visit: &mut Visit, work: &mut u64) -> Result<(), Misfit> {
        *work += 1;
        let first = self.values.len();
        // An empty array has a blank line, or none.
        if matches!(form, Form { singles: 0, tail: Tail::Array(size) } if size.of(&self.values) == Some(0)) {
            self.values.push(None);
            return Ok(());
        }
        let width = self.test.width(self.line).ok_or(Misfit::Slight)?;
        let text = self.test.text(self.line);
        self.line += 1;
        for word in words_of(text).take(form.singles) {
            self.values
                .push(str::from_utf8(&word[..word.len().min(21)]).ok().and_then(|word| word.parse().ok()));
        }
        self.values.resize(first + form.variables(), None);
        let tail = match form.tail {
            Tail::None => Some(0),
            Tail::Array(size) => size.of(&self.values),
            Tail::Text => Some(width),
        };
        if tail.is_none() || width.checked_sub(form.singles) != tail {
            return Err(Misfit::Slight);
        }
        match visit {
            Some(visit) if form.tail == Tail::Text => visit(first, text),
            Some(visit) => {
                for (place, word) in words_of(text).enumerate() {
                    visit(first + place.min(form.singles), word);
                }
            }
            None => {}
        }
        Ok(())
    }

    fn take_rows(
        &mut self,
        count: usize,
        form: Form,
        visit: &mut Visit,
        work: &mut u64,
    ) -> Result<(), Misfit> {
        let first = self.values.len();
        let width = match form.tail {
            Tail::None => Some(form.singles),
            Tail::Array(size) => size.of(&self.values).map(|size| size + form.singles),
            Tail::Text => None,
        };
        if width == Some(0) {
            return Ok(());
        }
        let wanted_end = self.line.saturating_add(count);
        let end = wanted_end.min(self.test.count());
        let mut faults = 0;
        while self.line < end && faults < 2 {
            let line = &self.test.lines[self.line];
            if visit.is_none() && form.tail == Tail::Text {
                self.line = end;
            } else if visit.is_none() && width == Some(line.words) {
                self.line = line.run_end.min(end);
            } else {
                self.values.truncate(first);
                faults += usize::from(self.take_line(form, visit, work).is_err());
            }
        }
        match faults {
            0 if end == wanted_end => Ok(()),
            0 | 1 => Err(Misfit::Slight),
            _ => Err(Misfit::Rough),
        }
    }
}
