//! Tells a contestant's folder from a room, which holds the folders of several.

use std::collections::BTreeSet;

use super::names::{ProblemNames, online_name};
use super::tree::{File, Folder};
use super::words::Words;
use crate::base::names::folded;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// All the work in it lies in folders that one person would make.
    Contestant,
    /// One contestant's work, under a further name.
    Nested,
    Room,
    /// A day or a problem. The same contestants may be in each.
    Part,
    /// One contestant or several.
    Unknown,
}

/// What a folder holds, when the folders that one person would make are looked through.
#[derive(Default)]
pub struct Contents<'a> {
    /// It has sources that lie under no further name.
    has_own_work: bool,
    /// The other contestants that its files name in brackets.
    online_names: BTreeSet<String>,
    /// The folders with work, whose names may be people's.
    pub others: Vec<&'a Folder>,
    /// How many folders have a contestant's number for a name, with work or without.
    code_count: usize,
}

impl<'a> Contents<'a> {
    pub fn of(folder: &'a Folder, problems: &ProblemNames) -> Self {
        let mut contents = Self::default();
        let mut own = vec![folder];
        while let Some(next) = own.pop() {
            for File { path, .. } in next.files.iter().filter(|file| file.is_source_in(problems)) {
                match online_name(path).map(|(name, _)| folded(name)) {
                    Some(name) if name != folded(&folder.name) => {
                        contents.online_names.insert(name);
                    }
                    _ => contents.has_own_work = true,
                }
            }
            for inner in &next.folders {
                let words = &inner.words;
                if words.is_own()
                    || *words == folder.words
                    || is_of_problem(inner)
                    || problems.is_group(words)
                {
                    own.push(inner);
                    continue;
                }
                contents.code_count += usize::from(words.is_code());
                if inner.has_work {
                    contents.others.push(inner);
                }
            }
        }
        contents
    }

    fn names(&self) -> BTreeSet<&Words> {
        self.others.iter().map(|other| &other.words).collect()
    }

    /// Tells whether two of the other folders have a source for the same problem.
    fn has_rivals(&self) -> bool {
        let mut seen = BTreeSet::new();
        self.others.iter().flat_map(|other| &other.stems).any(|stem| !seen.insert(stem))
    }
}

fn is_of_problem(folder: &Folder) -> bool {
    folder.stems.len() == 1 && folder.stems.iter().all(|stem| folder.words.starts_with(&Words::of(stem)))
}

/// The kind of each folder in `room`.
pub fn kinds_in(room: &Folder, problems: &ProblemNames) -> Vec<Kind> {
    let all: Vec<_> = room.folders.iter().map(|folder| Sibling::of(folder, problems)).collect();
    let plain: Vec<_> = all
        .iter()
        .filter(|sibling| sibling.kind == Kind::Contestant && sibling.contents.has_own_work)
        .collect();
    // Versions of one person's work have the same names in everyone's folder, and people do not.
    let has_people = |sibling: &Sibling| {
        let others =
            all.iter().filter(|other| other.folder.has_work && other.folder.path != sibling.folder.path);
        let mut others = others.peekable();
        sibling.kind == Kind::Unknown
            && sibling.contents.has_rivals()
            && (others.peek().is_some() || sibling.contents.others.len() > 2)
            && others.all(|other| other.contents.names() != sibling.contents.names())
    };
    let are_rooms =
        plain.is_empty() && all.iter().any(|sibling| sibling.kind == Kind::Room || has_people(sibling));
    // `Morning` and `Afternoon` hold the same people's work on different problems.
    let is_session = |sibling: &Sibling| {
        let names = sibling.contents.names();
        let is_twin = |other: &Sibling| {
            other.folder.stems.is_disjoint(&sibling.folder.stems)
                && 2 * other.contents.names().intersection(&names).count() > names.len()
        };
        sibling.kind == Kind::Room && !sibling.folder.words.may_be_room() && all.iter().any(is_twin)
    };
    let kind = |sibling @ Sibling { folder, contents, kind }: &Sibling| {
        let is_like_plain = || plain.iter().any(|other| folder.words.is_code_like(&other.folder.words));
        match kind {
            _ if is_session(sibling) => Kind::Part,
            Kind::Nested | Kind::Unknown if are_rooms && !contents.has_own_work => Kind::Room,
            Kind::Unknown if !plain.is_empty() && contents.has_own_work || is_like_plain() => {
                Kind::Contestant
            }
            _ => *kind,
        }
    };
    all.iter().map(kind).collect()
}

/// A folder, with the kind that it has when it is seen alone.
struct Sibling<'a> {
    folder: &'a Folder,
    contents: Contents<'a>,
    kind: Kind,
}

impl<'a> Sibling<'a> {
    fn of(folder: &'a Folder, problems: &ProblemNames) -> Self {
        let contents = Contents::of(folder, problems);
        let Contents { has_own_work, others, online_names, code_count } = &contents;
        let words = &folder.words;
        let has_others = !others.is_empty() || !online_names.is_empty();
        let is_part =
            words.is_part() || is_of_problem(folder) || words.day().is_some() && problems.is_group(words);
        // In a room by name, even `V1` and `V2` are people.
        let may_be_person =
            |inner: &&Folder| inner.has_work && !inner.words.is_part() && !is_of_problem(inner);
        let is_full_room = words.is_room() && folder.folders.iter().filter(may_be_person).count() > 1;
        let inner: Vec<_> = others.iter().map(|other| Self::of(other, problems).kind).collect();
        let kind = if is_part && (has_others || !has_own_work) {
            Kind::Part
        } else if is_full_room
            || has_others && (words.is_room() || words.may_be_room() && !has_own_work)
            || online_names.len() > 1 && !has_own_work
            || *code_count > 1 && others.iter().any(|other| other.words.is_code())
            || *has_own_work && others.iter().any(|other| words.is_code_like(&other.words))
            || inner.contains(&Kind::Room)
        {
            Kind::Room
        } else if others.len() > 1 || inner.contains(&Kind::Unknown) {
            Kind::Unknown
        } else if has_others && !has_own_work {
            Kind::Nested
        } else {
            Kind::Contestant
        };
        Self { folder, contents, kind }
    }
}
