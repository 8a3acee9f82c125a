//! The values of one input, column by column. Generating fills a table, and shrinking edits one.

use super::model::{Description, INPUT, Item, Kind, Rule, ScopeId, VariableId};

const ZEROS: u64 = u64::from_le_bytes([b'0'; 8]);

/// Twin scopes have their rows in common. The first of them stands for all, and is called their level.
pub fn level_of(description: &Description, scope: ScopeId) -> ScopeId {
    (0..scope).find(|&other| description.are_twins(other, scope)).unwrap_or(scope)
}

#[derive(Clone)]
pub struct Table {
    /// For each level, how many rows it has in each row of its parent.
    pub counts: Vec<Vec<usize>>,
    /// For each variable, its value in each row of its level.
    pub columns: Vec<Column>,
}

#[derive(Clone, PartialEq)]
pub enum Column {
    Numbers(Vec<i128>),
    Strings(Vec<Vec<u8>>),
    /// Places in a list of words, which spares a string for each row.
    Words {
        words: Vec<Vec<u8>>,
        places: Vec<i128>,
    },
}

impl Column {
    pub fn len(&self) -> usize {
        match self {
            Self::Numbers(numbers) | Self::Words { places: numbers, .. } => numbers.len(),
            Self::Strings(strings) => strings.len(),
        }
    }

    /// It is empty for a column of strings.
    pub fn numbers(&self) -> &[i128] {
        match self {
            Self::Numbers(numbers) | Self::Words { places: numbers, .. } => numbers,
            Self::Strings(_) => &[],
        }
    }

    pub fn numbers_mut(&mut self) -> &mut [i128] {
        match self {
            Self::Numbers(numbers) | Self::Words { places: numbers, .. } => numbers,
            Self::Strings(_) => &mut [],
        }
    }

    pub fn strings(&self) -> &[Vec<u8>] {
        if let Self::Strings(strings) = self { strings } else { &[] }
    }

    pub fn strings_mut(&mut self) -> &mut [Vec<u8>] {
        if let Self::Strings(strings) = self { strings } else { &mut [] }
    }
}

impl Table {
    pub fn new(description: &Description) -> Self {
        let column = |kind: Kind| {
            if kind.is_string() { Column::Strings(Vec::new()) } else { Column::Numbers(Vec::new()) }
        };
        Self {
            counts: vec![Vec::new(); description.scopes.len()],
            columns: description.variables.iter().map(|variable| column(variable.kind)).collect(),
        }
    }

    pub fn text(&self, description: &Description) -> Vec<u8> {
        let mut writer = Writer {
            description,
            table: self,
            levels: (0..description.scopes.len()).map(|scope| level_of(description, scope)).collect(),
            decimals: (0..description.variables.len())
                .map(|variable| decimals_of(description, variable))
                .collect(),
            rows: vec![0; description.scopes.len()],
            text: Vec::new(),
        };
        writer.items(&description.items);
        writer.text
    }
}

/// The decimals that the variable may show. A subtask may allow fewer than its kind has.
pub fn decimals_of(description: &Description, variable: VariableId) -> u32 {
    let mut least = description.variables[variable].kind.decimals();
    for constraint in &description.constraints {
        if let Rule::Decimals { variable: own, decimals } = constraint.rule
            && own == variable
        {
            least = least.min(decimals);
        }
    }
    least
}

struct Writer<'a> {
    description: &'a Description,
    table: &'a Table,
    levels: Vec<ScopeId>,
    decimals: Vec<u32>,
    /// The current row of each scope.
    rows: Vec<usize>,
    text: Vec<u8>,
}

impl Writer<'_> {
    fn items(&mut self, items: &[Item]) {
        for item in items {
            match item {
                Item::Line(variables) => self.line(variables),
                Item::Repeat { scope, body } => {
                    for _ in 0..self.count(*scope) {
                        self.items(body);
                        self.rows[*scope] += 1;
                    }
                }
            }
        }
    }

    fn count(&self, scope: ScopeId) -> usize {
        debug_assert_ne!(scope, INPUT);
        self.table.counts[self.levels[scope]][self.rows[self.description.scopes[scope].parent]]
    }

    fn line(&mut self, variables: &[VariableId]) {
        let start = self.text.len();
        for &variable in variables {
            let scope = self.description.scope_of(variable);
            let first = self.rows[scope];
            let mut end = first + 1;
            if self.description.is_array(variable) {
                end = first + self.count(scope);
                self.rows[scope] = end;
            }
            match &self.table.columns[variable] {
                // Most of a large input takes this way.
                Column::Numbers(numbers) if self.description.variables[variable].kind == Kind::Integer => {
                    for &number in &numbers[first..end] {
                        if number < 0 {
                            self.text.push(b'-');
                        }
                        push_number(&mut self.text, number.unsigned_abs());
                        self.text.push(b' ');
                    }
                }
                _ => {
                    for row in first..end {
                        self.value(variable, row);
                        self.text.push(b' ');
                    }
                }
            }
        }
        while self.text.len() > start && self.text.ends_with(b" ") {
            self.text.pop();
        }
        self.text.push(b'\n');
    }

    fn value(&mut self, variable: VariableId, row: usize) {
        match &self.table.columns[variable] {
            Column::Strings(strings) => self.text.extend_from_slice(&strings[row]),
            Column::Words { words, places } => self.text.extend_from_slice(&words[places[row] as usize]),
            Column::Numbers(numbers) => {
                if numbers[row] < 0 {
                    self.text.push(b'-');
                }
                let magnitude = numbers[row].unsigned_abs();
                let decimals = self.description.variables[variable].kind.decimals();
                let unit = 10u128.pow(decimals);
                push_number(&mut self.text, magnitude / unit);
                let shown = self.decimals[variable];
                if shown > 0 {
                    // The 1 in front keeps the zeros after the point, and then becomes the point.
                    let point = self.text.len();
                    push_number(&mut self.text, (unit + magnitude % unit) / 10u128.pow(decimals - shown));
                    self.text[point] = b'.';
                }
            }
        }
    }
}

#[inline]
fn push_number(text: &mut Vec<u8>, number: u128) {
    const EIGHT_DIGITS: u64 = 100_000_000;
    let eight = |number: u64| (digits(number) | ZEROS).to_le_bytes();
    match u64::try_from(number) {
        Ok(number) if number < EIGHT_DIGITS => push_start(text, number),
        Ok(number) if number < EIGHT_DIGITS * EIGHT_DIGITS => {
            push_start(text, number / EIGHT_DIGITS);
            text.extend_from_slice(&eight(number % EIGHT_DIGITS));
        }
        Ok(number) => {
            push_start(text, number / EIGHT_DIGITS / EIGHT_DIGITS);
            text.extend_from_slice(&eight(number / EIGHT_DIGITS % EIGHT_DIGITS));
            text.extend_from_slice(&eight(number % EIGHT_DIGITS));
        }
        Err(_) => text.extend_from_slice(number.to_string().as_bytes()),
    }
}

/// At most eight digits, with no zeros in front. A copy of a fixed length is much faster than one of the exact length.
#[inline]
fn push_start(text: &mut Vec<u8>, number: u64) {
    let digits = digits(number);
    let zeros = (digits.trailing_zeros() / 8).min(7);
    text.extend_from_slice(&(digits >> (8 * zeros) | ZEROS).to_le_bytes());
    text.truncate(text.len() - zeros as usize);
}

/// The eight decimal digits of a number, one a byte, with the first in the lowest. It halves all parts at once.
fn digits(number: u64) -> u64 {
    let fours = (number / 10_000) | (number % 10_000) << 32;
    let hundreds = ((fours * 10_486) >> 20) & 0x7f_0000_007f;
    let twos = hundreds | (fours - 100 * hundreds) << 16;
    let tens = ((twos * 103) >> 10) & 0x000f_000f_000f_000f;
    tens | (twos - 10 * tens) << 8
}

#[cfg(test)]
mod tests {
    #[test]
    fn numbers_are_written_as_the_library_writes_them() {
        let near_powers = (0..38).flat_map(|exponent| [10u128.pow(exponent) - 1, 10u128.pow(exponent)]);
        for number in (0..10_000).map(|number| number * 10_001).chain(0..10_000).chain(near_powers) {
            let mut text = Vec::new();
            super::push_number(&mut text, number);
            assert_eq!(text, number.to_string().as_bytes());
        }
    }
}
