//! The lines of a manifest. Each is the name of its kind, and then a line as formats 1 and 2 had it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

pub enum Entry {
    /// `gen` wrote a file. The hash is of its path below the problem, and of its content.
    Generated(u128),
    /// `test` is a hash of the problem's name and the input's path.
    Planned {
        test: u64,
        group: PlanGroup,
    },
    Answer(AnswerEntry),
    /// The writer put this content at this path. Both are hashes.
    Written {
        path: u64,
        content: u64,
    },
    Data(DataEntry),
}

/// `run` made answers with these `data` files.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct DataEntry {
    pub count: u32,
    pub digest: u64,
}

impl DataEntry {
    /// The digest of an input together with the files.
    pub fn with_input(self, input: u64) -> u64 {
        input.rotate_left(self.count) ^ self.digest
    }
}

/// The group of the plan that a test came from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct PlanGroup {
    /// One of the problem's [`group_keys`](super::group_keys).
    pub key: u64,
    /// Some run of the group's generator gave many tests.
    pub has_series: bool,
}

/// `run` made an answer in `out`. The numbers are digests.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct AnswerEntry {
    pub path: u64,
    pub input: u64,
    pub answer: u64,
    /// The folder of the tests, from `out`.
    pub folder: Arc<str>,
}

pub type Parser = fn(&str) -> Option<Entry>;

impl Entry {
    pub fn line(&self) -> String {
        match self {
            Self::Generated(hash) => format!("generated {hash:032x}\n"),
            Self::Planned { test, group } => {
                let mark = if group.has_series { '+' } else { '-' };
                format!("planned {test:016x} {:016x} {mark}\n", group.key)
            }
            Self::Answer(AnswerEntry { path, input, answer, folder }) => {
                format!("answer {path:016x} {input:016x} {answer:016x} {folder}\n")
            }
            Self::Written { path, content } => format!("written {path:016x} {content:016x}\n"),
            Self::Data(DataEntry { count, digest }) => format!("data {count} {digest:016x}\n"),
        }
    }

    pub fn parse(line: &str) -> Option<Self> {
        match line.split_once(' ')? {
            ("generated", fields) => Self::parse_generated(fields),
            ("planned", fields) => Self::parse_planned(fields),
            ("answer", fields) => Self::parse_answer(fields),
            ("written", fields) => {
                let (path, content) = fields.split_once(' ')?;
                Some(Self::Written { path: digest(path)?, content: digest(content)? })
            }
            ("data", fields) => {
                let (count, field) = fields.split_once(' ')?;
                Some(Self::Data(DataEntry { count: count.parse().ok()?, digest: digest(field)? }))
            }
            _ => None,
        }
    }

    pub fn parse_generated(fields: &str) -> Option<Self> {
        u128::from_str_radix(last_bytes(fields, 32)?, 16).ok().map(Self::Generated)
    }

    pub fn parse_planned(fields: &str) -> Option<Self> {
        let mut fields = last_bytes(fields, 35)?.split(' ');
        let test = digest(fields.next()?)?;
        let key = digest(fields.next()?)?;
        Some(Self::Planned { test, group: PlanGroup { key, has_series: fields.next()? == "+" } })
    }

    pub fn parse_answer(fields: &str) -> Option<Self> {
        let mut fields = fields.splitn(4, ' ');
        let path = digest(fields.next()?)?;
        let input = digest(fields.next()?)?;
        let answer = digest(fields.next()?)?;
        Some(Self::Answer(AnswerEntry { path, input, answer, folder: fields.next()?.into() }))
    }
}

/// In the old formats a write that failed midway left a stump, and the next line was joined to it.
fn last_bytes(line: &str, count: usize) -> Option<&str> {
    line.get(line.len().checked_sub(count)?..)
}

fn digest(field: &str) -> Option<u64> {
    if field.len() == 16 { u64::from_str_radix(field, 16).ok() } else { None }
}

#[derive(Default)]
pub struct Entries {
    pub generated: BTreeSet<u128>,
    pub planned: BTreeMap<u64, PlanGroup>,
    pub answers: BTreeSet<AnswerEntry>,
    pub written: BTreeMap<u64, u64>,
    pub data: BTreeSet<DataEntry>,
}

impl Entries {
    /// A test's later group replaces its earlier group.
    pub fn extend(&mut self, entries: impl IntoIterator<Item = Entry>) {
        for entry in entries {
            match entry {
                Entry::Generated(hash) => _ = self.generated.insert(hash),
                Entry::Planned { test, group } => _ = self.planned.insert(test, group),
                Entry::Answer(answer) => _ = self.answers.insert(answer),
                Entry::Written { path, content } => _ = self.written.insert(path, content),
                Entry::Data(data) => _ = self.data.insert(data),
            }
        }
    }

    /// A test loses its group, whichever that is by now.
    pub fn remove(&mut self, entry: &Entry) {
        match entry {
            Entry::Generated(hash) => _ = self.generated.remove(hash),
            Entry::Planned { test, .. } => _ = self.planned.remove(test),
            Entry::Answer(answer) => _ = self.answers.remove(answer),
            Entry::Written { path, .. } => _ = self.written.remove(path),
            Entry::Data(data) => _ = self.data.remove(data),
        }
    }

    pub fn answers_at(&self, path: u64) -> impl Iterator<Item = &AnswerEntry> {
        let later = self.answers.range(AnswerEntry { path, ..AnswerEntry::default() }..);
        later.take_while(move |entry| entry.path == path)
    }

    /// The entries of a test that `new` may take the place of.
    pub fn rivals(&self, new: &Entry) -> Vec<Entry> {
        match new {
            &Entry::Planned { test, .. } => {
                self.planned.get(&test).map(|&group| Entry::Planned { test, group }).into_iter().collect()
            }
            Entry::Answer(answer) => self.answers_at(answer.path).cloned().map(Entry::Answer).collect(),
            Entry::Generated(_) | Entry::Written { .. } | Entry::Data(_) => Vec::new(),
        }
    }

    pub fn has(&self, entry: &Entry) -> bool {
        match entry {
            Entry::Generated(hash) => self.generated.contains(hash),
            Entry::Planned { test, group } => self.planned.get(test) == Some(group),
            Entry::Answer(answer) => self.answers.contains(answer),
            Entry::Written { path, content } => self.written.get(path) == Some(content),
            Entry::Data(data) => self.data.contains(data),
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = Entry> {
        let generated = self.generated.iter().copied().map(Entry::Generated);
        let planned = self.planned.iter().map(|(&test, &group)| Entry::Planned { test, group });
        let written = self.written.iter().map(|(&path, &content)| Entry::Written { path, content });
        let answers = self.answers.iter().cloned().map(Entry::Answer);
        generated
            .chain(planned)
            .chain(answers)
            .chain(self.data.iter().copied().map(Entry::Data))
            .chain(written)
    }
}
