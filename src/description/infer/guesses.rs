//! The constraints of an inferred format: bounds from the facts, and guesses that no test refutes.

use std::collections::BTreeSet;

use super::facts::{Facts, rounded_up, written};
use super::lines::Size;
use super::outline::{Outline, Role, placeholder};

/// Fewer values may be in order, or differ, by chance.
const ENOUGH_VALUES: usize = 40;

#[derive(Clone, Copy, PartialEq)]
pub enum Guess {
    /// The first variable is at most the second.
    AtMost(usize, usize),
    /// The second variable is the length of the first.
    Length(usize, usize),
    /// The word is the name of a property.
    Of(&'static str, usize),
    /// Of this column and the next. The last variable is the number of vertices.
    Graph(&'static str, usize, usize),
    Ordered(usize),
    Simple(usize),
    Unequal(usize),
}

pub struct Evidence<'a> {
    pub outline: &'a Outline,
    pub counts: BTreeSet<usize>,
    /// For each test that fits, the facts of each variable.
    pub tests: Vec<Vec<Facts>>,
    /// For each variable, the facts of all those tests.
    pub facts: Vec<Facts>,
}

/// What stands before a name and what stands after it, as in `1 <= ` and ` <= 100`.
#[derive(PartialEq)]
struct Bounds {
    /// It is empty if the name is between bars.
    before: String,
    after: String,
}

/// Names that share their bounds.
struct Bounded {
    bounds: Bounds,
    names: String,
}

impl Bounded {
    fn text(self) -> String {
        format!("{}{}{}", self.bounds.before, self.names, self.bounds.after)
    }
}

impl Guess {
    /// So many of the tests may break it. These guesses hardly hold by chance, so the odd test is more likely broken.
    pub fn most_exceptions(self, tests: usize) -> usize {
        match self {
            Self::Length(..) | Self::Graph("tree", ..) if tests >= 4 => 1 + tests / 10,
            Self::Of("permutation" | "symmetric", _) if tests >= 8 => 1,
            _ => 0,
        }
    }

    pub fn text(self) -> String {
        let pair = |first| format!("{}, {}", placeholder(first), placeholder(first + 1));
        match self {
            Self::AtMost(small, large) => format!("{} <= {}", placeholder(small), placeholder(large)),
            Self::Length(string, length) => format!("|{}| = {}", placeholder(string), placeholder(length)),
            Self::Of(property, variable) => format!("{property}({})", placeholder(variable)),
            Self::Graph(property, first, vertices) => {
                format!("{property}({}, {})", placeholder(vertices), pair(first))
            }
            Self::Ordered(first) => Self::AtMost(first, first + 1).text(),
            Self::Simple(first) => format!("simple({})", pair(first)),
            Self::Unequal(first) => format!("{} != {}", placeholder(first), placeholder(first + 1)),
        }
    }
}

impl Evidence<'_> {
    fn is_whole(&self, variable: usize) -> bool {
        let facts = &self.facts[variable];
        !facts.is_string() && facts.decimals == 0 && facts.count > 0
    }

    fn tests_where(&self, holds: impl Fn(&[Facts]) -> bool) -> usize {
        self.tests.iter().filter(|facts| holds(facts)).count()
    }

    /// The earlier value that this one stays below and often comes near, if that can hardly be chance.
    fn limit_of(&self, variable: usize) -> Option<usize> {
        let is_single = self.outline.slots[variable].role == Role::Single;
        if is_single && (self.counts.contains(&variable) || self.tests.len() < 8) {
            return None;
        }
        let mut best = None;
        let mut needed = self.tests.len().div_ceil(if is_single { 4 } else { 2 });
        for limit in self.outline.singles_before(variable) {
            let is_above = self.tests_where(|facts| facts[variable].greatest > facts[limit].greatest) > 0;
            let near = self.tests_where(|facts| facts[variable].greatest > facts[limit].greatest / 2);
            let is_plausible = self.is_whole(limit) && (!is_single || self.counts.contains(&limit));
            if is_plausible && !is_above && near >= needed {
                best = Some(limit);
                needed = near + 1;
            }
        }
        best
    }

    pub fn guesses(&self) -> Vec<Guess> {
        let mut guesses = Vec::new();
        for (variable, slot) in self.outline.slots.iter().enumerate() {
            let facts = &self.facts[variable];
            let is_square = slot.rows.is_some() && (slot.rows == slot.length || facts.is_string());
            if is_square && facts.count >= ENOUGH_VALUES {
                guesses.push(Guess::Of("symmetric", variable));
            }
            if facts.is_string() && facts.shortest < facts.longest {
                let lengths = self
                    .outline
                    .singles_before(variable)
                    .into_iter()
                    .rev()
                    .filter(|&single| self.is_whole(single));
                guesses.extend(lengths.map(|length| Guess::Length(variable, length)));
            }
            if !self.is_whole(variable) {
                continue;
            }
            let limit = self.limit_of(variable);
            guesses.extend(limit.map(|limit| Guess::AtMost(variable, limit)));
            if slot.role == Role::Single || facts.count < ENOUGH_VALUES.max(3 * self.tests.len()) {
                continue;
            }
            guesses.push(Guess::Of("permutation", variable));
            if facts.least < facts.greatest {
                guesses.push(Guess::Of("sorted", variable));
            }
            // Among so many random values, two would be equal.
            let is_crowded = |facts: &[Facts]| {
                let own = &facts[variable];
                own.count > 5 && (own.count as f64).powi(2) > 10.0 * (own.greatest as f64 - own.least as f64)
            };
            if slot.block.is_none() && self.tests_where(is_crowded) > 0 {
                guesses.push(Guess::Of("distinct", variable));
            }
            let next = self.outline.slots.get(variable + 1).filter(|next| next.line == slot.line);
            if slot.role != Role::Column
                || next.is_none_or(|next| next.role != Role::Column)
                || !self.is_whole(variable + 1)
            {
                continue;
            }
            if let Some(Size::Plus(vertices, -1)) = slot.rows {
                guesses.push(Guess::Graph("tree", variable, vertices));
            }
            // The smaller end of a range or an edge may stay far below the limit.
            let Some(vertices) = self.limit_of(variable + 1) else {
                if facts.greatest > self.facts[variable + 1].greatest / 2 {
                    guesses.push(Guess::Ordered(variable));
                }
                continue;
            };
            if facts.greatest > self.facts[vertices].greatest / 4 {
                guesses.extend([
                    Guess::Ordered(variable),
                    Guess::AtMost(variable, vertices),
                    Guess::Unequal(variable),
                ]);
                guesses.extend([Guess::Simple(variable), Guess::Graph("connected", variable, vertices)]);
            }
        }
        guesses
    }

    /// The constraint that gives a variable its kind, if it is no whole number.
    pub fn declaration(&self, variable: usize, held: &[Guess]) -> Option<String> {
        let facts = &self.facts[variable];
        let name = placeholder(variable);
        if !facts.is_string() {
            return (facts.decimals > 0).then(|| format!("real({name}, {})", facts.decimals));
        }
        if let Some(words) = facts.word_set() {
            return Some(format!("{name} in {words}"));
        }
        let mut lengths = held.iter().filter_map(|guess| match *guess {
            Guess::Length(string, length) if string == variable => Some(length),
            _ => None,
        });
        let is_repeated = self.tests_where(|own| own[variable].longest == facts.longest) > 1;
        let length = match lengths.next() {
            Some(length) => placeholder(length),
            None if facts.shortest == facts.longest && facts.count > 2 => facts.longest.to_string(),
            None => format!("1,{}", written(rounded_up(facts.longest as i128, is_repeated))),
        };
        Some(format!("{name} in [{}]{{{length}}}", facts.character_class()))
    }

    /// The constraints that the format needs to be read at all.
    pub fn declarations(&self) -> Vec<String> {
        (0..self.facts.len()).filter_map(|variable| self.declaration(variable, &[])).collect()
    }

    fn bounds(&self, variable: usize, held: &[Guess]) -> Bounds {
        let facts = &self.facts[variable];
        let is_repeated =
            |is_reached: &dyn Fn(&Facts) -> bool| self.tests_where(|own| is_reached(&own[variable])) > 1;
        let high = rounded_up(facts.greatest, is_repeated(&|own| own.greatest == facts.greatest));
        let is_least_repeated = is_repeated(&|own| own.least == facts.least);
        let is_tree_size =
            held.iter().any(|guess| matches!(guess, Guess::Graph("tree", _, size) if *size == variable));
        let low = match facts.least {
            2.. if is_tree_size => 2,
            1.. => 1,
            least => -rounded_up(-least, is_least_repeated),
        };
        let before = format!("{} <= ", written(low));
        if let Some(limit) = (0..variable).find(|&limit| held.contains(&Guess::AtMost(variable, limit))) {
            return Bounds { before, after: format!(" <= {}", placeholder(limit)) };
        }
        if low < 0 && -low >= high / 10 && high >= -low / 10 {
            return Bounds { before: String::new(), after: format!(" <= {}", written(high.max(-low))) };
        }
        Bounds { before, after: format!(" <= {}", written(high)) }
    }

    /// `held` are the guesses that the tests bear out.
    pub fn constraints(&self, held: &[Guess]) -> Vec<String> {
        let has = |guess| held.contains(&guess);
        let is_tree =
            |first| held.iter().any(|guess| matches!(guess, Guess::Graph("tree", own, _) if *own == first));
        let is_range = |first| has(Guess::Ordered(first)) && !is_tree(first) && !has(Guess::Simple(first));
        let mut constraints = Vec::new();
        let mut open: Option<Bounded> = None;
        for (variable, facts) in self.facts.iter().enumerate() {
            let before = variable.wrapping_sub(1);
            if let Some(declaration) = self.declaration(variable, held) {
                constraints.extend(open.take().map(Bounded::text));
                constraints.push(declaration);
            }
            let is_bounded = is_tree(variable) || is_tree(before) || has(Guess::Of("permutation", variable));
            if facts.is_string() || facts.count == 0 || is_bounded {
                continue;
            }
            let bounds = self.bounds(variable, held);
            let name = if bounds.before.is_empty() {
                format!("|{}|", placeholder(variable))
            } else {
                placeholder(variable)
            };
            match &mut open {
                Some(known)
                    if is_range(before)
                        && known.names == placeholder(before)
                        && !bounds.before.is_empty() =>
                {
                    constraints
                        .push(format!("{}{} <= {name}{}", known.bounds.before, known.names, bounds.after));
                    open = None;
                }
                Some(known) if known.bounds == bounds && !is_range(variable) => {
                    known.names += &format!(", {name}")
                }
                _ => constraints.extend(open.replace(Bounded { bounds, names: name }).map(Bounded::text)),
            }
        }
        constraints.extend(open.map(Bounded::text));
        for &guess in held {
            let is_news = match guess {
                Guess::AtMost(..) | Guess::Length(..) | Guess::Ordered(_) => false,
                Guess::Of(_, variable) if is_tree(variable) || is_tree(variable.wrapping_sub(1)) => false,
                Guess::Of("distinct", variable) => !has(Guess::Of("permutation", variable)),
                Guess::Of(..) | Guess::Graph("tree", ..) => true,
                Guess::Graph(_, first, _) | Guess::Simple(first) => !is_tree(first) && !is_range(first),
                Guess::Unequal(first) => !is_tree(first) && !has(Guess::Simple(first)),
            };
            if is_news {
                constraints.push(guess.text());
            }
        }
        for &count in &self.counts {
            let facts = &self.facts[count];
            let slot = &self.outline.slots[count];
            let total = rounded_up(facts.total, false);
            let has_many = self.tests_where(|own| own[count].count >= 10) > 0;
            if slot.block.is_some()
                && slot.role == Role::Single
                && has_many
                && total / 5 <= rounded_up(facts.greatest, false)
            {
                constraints.push(format!("sum({}) <= {}", placeholder(count), written(total)));
            }
        }
        constraints
    }

    /// The name that a statement would give each variable.
    pub fn names(&self, held: &[Guess]) -> Vec<String> {
        let is_edge = |first| {
            held.iter()
                .any(|guess| matches!(guess, Guess::Graph(_, own, _) | Guess::Simple(own) if *own == first))
        };
        let is_range = |first| held.contains(&Guess::Ordered(first));
        let mut names = vec![String::new(); self.facts.len()];
        let is_bare = names.len() > 1 && self.counts.is_empty() && !self.facts.iter().any(Facts::is_string);
        for variable in 0..names.len() {
            let before = variable.wrapping_sub(1);
            let choices = match self.outline.slots[variable].role {
                _ if self.outline.case_counts.contains(&variable) => "t",
                Role::Single if self.counts.contains(&variable) => "nmqk",
                Role::Column if self.counts.contains(&variable) => "kc",
                _ if self.facts[variable].is_string() => "stw",
                Role::Column if is_edge(variable) => "ux",
                Role::Column if is_edge(before) => "vy",
                Role::Column
                    if is_edge(before.wrapping_sub(1)) && self.outline.slots[variable].line < before =>
                {
                    "wz"
                }
                Role::Column if is_range(variable) => "lx",
                Role::Column if is_range(before) => "ry",
                Role::Column => "xyzwcdefgh",
                Role::Array => "abcdef",
                Role::Single if is_bare => "abcdefgh",
                Role::Single => "nmkpdefgh",
            };
            let numbered = (2..).map(|number| format!("{}{number}", &choices[..1]));
            let mut choices = choices.chars().map(String::from).chain(numbered);
            names[variable] = choices.find(|name| !names.contains(name)).unwrap_or_default();
        }
        names
    }
}
