//! Writes a validator in C++11 that takes the same inputs as ours.

use super::expr::{Comparison, Expr, Operator, Relation};
use super::model::{Description, INPUT, Item, Kind, Property, Rule, ScopeId, VariableId};
use super::schedule::{ConstraintId, Schedule, Step};

/// How the judge wants to be told.
pub struct ExitCodes {
    pub legal: u8,
    pub illegal: u8,
}

/// A stricter description, which the arguments `--group NAME` or `--group=NAME` ask for.
pub struct NamedGroup<'a> {
    pub name: String,
    pub description: &'a Description,
}

const MAIN: &str = r#"int main(int argc, char **argv) {
    std::string group;
    for (int i = 1; i < argc; i++) {
        if (std::strcmp(argv[i - 1], "--group") == 0) group = argv[i];
        if (std::strncmp(argv[i], "--group=", 8) == 0) group = argv[i] + 8;
    }
    read_input();
"#;

impl Description {
    pub fn cpp_validator(&self, groups: &[NamedGroup], ExitCodes { legal, illegal }: ExitCodes) -> String {
        let mut descriptions = vec![self];
        let mut choice = String::new();
        for group in groups {
            let known = descriptions.iter().position(|&known| known == group.description);
            let number = known.unwrap_or(descriptions.len());
            if known.is_none() {
                descriptions.push(group.description);
            }
            choice +=
                &format!("if (group == {}) check_{number}();\n    else ", literal(group.name.as_bytes()));
        }
        let constants = format!("const int LEGAL = {legal}, ILLEGAL = {illegal};\n");
        let mut parts =
            vec![include_str!("number.cpp").to_owned(), constants, include_str!("reader.cpp").to_owned()];
        let mut constraints = descriptions.iter().flat_map(|description| &description.constraints);
        if constraints.any(|constraint| matches!(constraint.rule, Rule::Property { .. })) {
            parts.push(include_str!("shapes.cpp").to_owned());
        }
        for (number, description) in descriptions.into_iter().enumerate() {
            let schedule = &Schedule::of(description);
            parts.push(Function { description, schedule, code: String::new(), depth: 0 }.written(number));
        }
        parts.push(format!("{MAIN}    {choice}check_0();\n    return LEGAL;\n}}\n"));
        parts.join("\n")
    }
}

/// In ASCII, so that no compiler's code page changes it. A `?` could start a trigraph.
pub fn literal(text: impl AsRef<[u8]>) -> String {
    let escaped = |&byte: &u8| match byte {
        b' '..=b'~' if !b"\"\\?".contains(&byte) => char::from(byte).to_string(),
        _ => format!("\\{byte:03o}"),
    };
    format!("\"{}\"", text.as_ref().iter().map(escaped).collect::<String>())
}

fn number(value: i128) -> String {
    if value.unsigned_abs() <= 4_000_000_000_000_000_000 {
        return format!("Num({value}LL)");
    }
    format!("BIG({}, \"{}\")", value < 0, value.unsigned_abs())
}

struct Function<'a> {
    description: &'a Description,
    schedule: &'a Schedule<'a>,
    code: String,
    depth: usize,
}

impl Function<'_> {
    fn line(&mut self, line: impl AsRef<str>) {
        let line = line.as_ref();
        self.depth -= usize::from(line == "}");
        self.code += &format!("{}{line}\n", "    ".repeat(self.depth));
        self.depth += usize::from(line.ends_with('{'));
    }

    fn require(&mut self, constraint: ConstraintId, condition: &str) {
        let text = literal(self.description.constraints[constraint].text.as_bytes());
        self.line(format!("require({condition}, {text});"));
    }

    /// No name of the library starts like this.
    fn name(&self, variable: VariableId) -> String {
        let name = &self.description.variables[variable].name;
        if name.is_ascii() { format!("v_{name}") } else { format!("v{variable}") }
    }

    fn expr(&self, expr: &Expr) -> String {
        match expr {
            Expr::Number(value) => number(*value),
            Expr::Variable(variable) => self.name(*variable),
            Expr::Sum(sum) => format!("sum{sum}"),
            Expr::Abs(inner) => format!("magnitude({})", self.expr(inner)),
            Expr::Binary(operator, left, right) => {
                let left = self.expr(left);
                let right = self.expr(right);
                match operator {
                    Operator::Add => format!("({left} + {right})"),
                    Operator::Subtract => format!("({left} - {right})"),
                    Operator::Multiply => format!("({left} * {right})"),
                    Operator::Divide => format!("({left} / {right})"),
                    Operator::Power => format!("power({left}, {right})"),
                    Operator::Min => format!("least({left}, {right})"),
                    Operator::Max => format!("most({left}, {right})"),
                }
            }
        }
    }

    fn compare(&mut self, constraint: ConstraintId, Comparison { left, relation, right }: &Comparison) {
        let sign = match relation {
            Relation::AtMost => "<=",
            Relation::AtLeast => ">=",
            Relation::Equal => "==",
            Relation::Unequal => "!=",
        };
        self.require(constraint, &format!("{} {sign} {}", self.expr(left), self.expr(right)));
    }

    fn written(mut self, number: usize) -> String {
        let Self { description, schedule, .. } = self;
        self.line(format!("void check_{number}() {{"));
        let mut numbers: Vec<_> =
            (0..description.variables.len()).map(|variable| self.name(variable)).collect();
        numbers.extend((0..description.sums.len()).map(|sum| format!("sum{sum}")));
        self.line(format!("Num {};", numbers.join(", ")));
        self.line("std::string text;");
        for queue in 0..schedule.queues {
            self.line(format!("std::deque<Num> queue{queue};"));
        }
        for (index, delayed) in schedule.delayed.iter().enumerate() {
            self.line(format!("std::vector<std::vector<Num> > waiting{index};"));
            self.line(format!("std::vector<size_t> supplied{index}({});", delayed.stages));
        }
        self.block(INPUT, &description.items);
        self.line("end_file();");
        for &(constraint, comparison) in &schedule.last {
            self.compare(constraint, comparison);
        }
        self.line("}");
        self.code
    }

    fn block(&mut self, scope: ScopeId, items: &[Item]) {
        let mut properties = Vec::new();
        for (id, constraint) in self.description.constraints.iter().enumerate() {
            if let Rule::Property { property, columns, within } = &constraint.rule
                && *within == scope
            {
                self.line(format!("Table table{id}({});", columns.len()));
                properties.push((id, property, columns[0]));
            }
        }
        for item in items {
            match item {
                Item::Line(fields) => self.fields(fields),
                Item::Repeat { scope, body } => {
                    self.start_loop(*scope);
                    self.line(format!("long long before{scope} = progress();"));
                    self.block(*scope, body);
                    self.line(format!("if (progress() == before{scope}) break;"));
                    self.line("}");
                }
            }
        }
        for (id, property, column) in properties {
            let (function, vertices) = match property {
                Property::Distinct => ("distinct", None),
                Property::Sorted => ("sorted", None),
                Property::Permutation => ("permutation", None),
                Property::Equal => ("equal", None),
                Property::Symmetric if self.description.is_row_of_characters(column) => {
                    ("symmetric_strings", None)
                }
                Property::Symmetric => ("symmetric", None),
                Property::Tree { vertices } => ("tree", Some(vertices)),
                Property::Path { vertices } => ("path", Some(vertices)),
                Property::Connected { vertices } => ("connected", Some(vertices)),
                Property::Simple => ("simple", None),
                Property::Acyclic => ("acyclic", None),
            };
            let vertices = vertices.map_or(String::new(), |vertices| format!(", {}", self.expr(vertices)));
            self.require(id, &format!("holds_{function}(table{id}{vertices})"));
        }
    }

    fn start_loop(&mut self, scope: ScopeId) {
        match &self.description.scopes[scope].count {
            Some(count) => {
                let count = self.expr(count);
                self.line(format!(
                    "for (long long left{scope} = count({count}); left{scope} > 0; left{scope}--) {{"
                ));
            }
            None => self.line("while (file_has_more()) {"),
        }
    }

    fn fields(&mut self, fields: &[VariableId]) {
        for &variable in fields {
            if self.description.is_array(variable) {
                self.start_loop(self.description.scope_of(variable));
                self.value(variable, false);
                self.line("}");
            } else {
                self.value(variable, fields.last() == Some(&variable));
            }
        }
        self.line("end_line();");
    }

    fn value(&mut self, variable: VariableId, ends_line: bool) {
        let Self { description, schedule, .. } = *self;
        let name = self.name(variable);
        let shown = literal(description.variables[variable].name.as_bytes());
        let kind = description.variables[variable].kind;
        if kind.is_string() {
            let mut shortest = number((!ends_line || description.is_from_words(variable)).into());
            for bound in &schedule.bounds[variable] {
                if ends_line && bound.comparison.relation != Relation::AtMost {
                    shortest = format!("most({shortest}, {})", self.expr(&bound.comparison.right));
                }
            }
            self.line(format!("text = read_string({shown}, {}, {shortest});", kind == Kind::Text));
            self.line(format!("{name} = (long long)text.size();"));
        } else {
            self.line(format!("{name} = read_number({shown}, {});", kind.decimals()));
        }
        for bound in schedule.bounds[variable].iter().filter(|bound| bound.is_fixed) {
            self.compare(bound.constraint, bound.comparison);
        }
        for step in &schedule.steps[variable] {
            match *step {
                Step::Compare(constraint, comparison) => self.compare(constraint, comparison),
                Step::Rule(constraint) => self.rule(constraint, variable),
                Step::Add { sum } => {
                    self.line(format!("sum{sum} = sum{sum} + {};", self.expr(&description.sums[sum].term)))
                }
                Step::Enqueue { queue } => self.line(format!("queue{queue}.push_back({name});")),
                Step::Dequeue { queue, variable } => {
                    self.line(format!("{} = queue{queue}.front();", self.name(variable)));
                    self.line(format!("queue{queue}.pop_front();"));
                }
                Step::Delay { delayed } => {
                    let row: Vec<_> =
                        schedule.delayed[delayed].variables.iter().map(|&own| self.name(own)).collect();
                    self.line(format!("waiting{delayed}.push_back(std::vector<Num>{{{}}});", row.join(", ")));
                }
                Step::Supply { delayed, stage } => self.supply(delayed, stage, &name),
            }
        }
    }

    fn supply(&mut self, index: usize, stage: usize, name: &str) {
        let delayed = &self.schedule.delayed[index];
        let place = delayed.variables.len() - delayed.stages + stage;
        let supplied = format!("supplied{index}[{stage}]");
        self.line(format!(
            "while ({supplied} < waiting{index}.size()) waiting{index}[{supplied}++][{place}] = {name};"
        ));
        if stage + 1 < delayed.stages {
            return;
        }
        self.line(format!("for (const std::vector<Num> &row : waiting{index}) {{"));
        for (place, &variable) in delayed.variables.iter().enumerate() {
            self.line(format!("const Num &{} = row[{place}];", self.name(variable)));
        }
        self.compare(delayed.constraint, delayed.comparison);
        self.line("}");
        self.line(format!("waiting{index}.clear();"));
        self.line(format!("std::fill(supplied{index}.begin(), supplied{index}.end(), 0);"));
    }

    fn rule(&mut self, id: ConstraintId, variable: VariableId) {
        let name = self.name(variable);
        let kind = self.description.variables[variable].kind;
        let any = |conditions: &mut dyn Iterator<Item = String>| Vec::from_iter(conditions).join(" || ");
        let condition = match &self.description.constraints[id].rule {
            Rule::Compare(comparison) => return self.compare(id, comparison),
            Rule::OneOf { values, .. } => {
                any(&mut values.iter().map(|&value| format!("{name} == {}", number(value))))
            }
            Rule::OneOfWords { words, .. } => {
                any(&mut words.iter().map(|word| format!("text == {}", literal(word.as_bytes()))))
            }
            Rule::Characters { characters, .. } => format!("has_only(text, {})", literal(characters)),
            Rule::Decimals { decimals, .. } => {
                let unit = number(10i128.pow(kind.decimals() - decimals));
                format!("{name} / {unit} * {unit} == {name}")
            }
            Rule::Property { columns, .. } => {
                let place = columns.iter().position(|&column| column == variable).unwrap_or(0);
                let text = if kind.is_string() { "text" } else { "\"\"" };
                return self.line(format!("table{id}[{place}].push_back(Cell{{{name}, {text}, line}});"));
            }
        };
        self.require(id, &condition);
    }
}
