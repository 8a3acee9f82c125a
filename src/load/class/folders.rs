//! Tells whose each file in a class's folder is.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

use super::names::{ProblemNames, online_name};
use super::rooms::{Contents, Kind, kinds_in};
use super::tree::{File, Folder};
use super::words::Words;
use crate::base::names::{folded, natural_order};
use crate::base::{paths, say};
use crate::model::{EventSink, Remark};
use crate::program::is_source;
use crate::store::archive;

/// Themis writes its results in this folder.
const LOGS: &str = "logs";

/// What one contestant handed in.
pub struct Work {
    /// The rooms that hold the contestant's folder, the outermost first.
    rooms: Vec<String>,
    /// The name of the contestant's folder, or the name in brackets.
    pub own_name: String,
    /// No other contestant has this name.
    pub name: String,
    /// The folder in which the contestant was first found.
    found_in: PathBuf,
    pub files: Vec<HandedIn>,
    /// Why the files may be those of several people.
    pub doubt: Option<Remark>,
}

pub struct HandedIn {
    pub file: File,
    /// See `Author::home`.
    pub home: PathBuf,
}

/// In natural order.
pub fn works_in(mut folder: &Folder, problems: &ProblemNames, events: &dyn EventSink) -> Vec<Work> {
    while let [only] = &folder.folders[..]
        && is_wrapper(only, folder, problems)
    {
        folder = only;
    }
    let mut class =
        Class { problems, events, works: Vec::new(), places: HashMap::new(), unowned: Vec::new() };
    class.add_room(folder, &[], None);
    let mut counts = HashMap::<_, usize>::new();
    for (_, name) in class.places.keys() {
        *counts.entry(name.clone()).or_default() += 1;
    }
    for work in &mut class.works {
        if counts[&folded(&work.own_name)] > 1 {
            work.name = [&work.rooms[..], std::slice::from_ref(&work.own_name)].concat().join("/");
        }
        for (rooms, file) in &class.unowned {
            if work.rooms.starts_with(rooms) {
                work.files.push(HandedIn { file: file.clone(), home: PathBuf::new() });
            }
        }
    }
    doubt_namesakes(&mut class.works);
    class.works.sort_by(|a, b| natural_order(a.name.as_ref(), b.name.as_ref()));
    class.works
}

/// People change rooms between days, and type their names with diacritics or without.
fn doubt_namesakes(works: &mut [Work]) {
    let mut by_name = HashMap::<_, Vec<_>>::new();
    for (place, work) in works.iter().enumerate() {
        let folders = work.files.iter().flat_map(|handed_in| &handed_in.file.folders);
        let days: BTreeSet<_> = folders.filter_map(Words::day).collect();
        if !days.is_empty() {
            by_name.entry(Words::of(&work.own_name)).or_default().push((place, days));
        }
    }
    for namesakes in by_name.values() {
        for (place, days) in namesakes {
            if let Some(&(other, _)) = namesakes.iter().find(|(_, others)| others.is_disjoint(days)) {
                let other = works[other].name.clone();
                works[*place].doubt.get_or_insert(Remark::MayBeSame { other });
            }
        }
    }
}

struct Class<'a> {
    problems: &'a ProblemNames,
    events: &'a dyn EventSink,
    works: Vec<Work>,
    /// Indexes into `works`, by the rooms and the folded name.
    places: HashMap<(Vec<String>, String), Vec<usize>>,
    /// What cannot be read, and may be the work of anyone in these rooms.
    unowned: Vec<(Vec<String>, File)>,
}

impl Class<'_> {
    /// `outer` are the rooms above the room `folder`. They are `None` for the class's folder and for a day's.
    fn add_room(&mut self, folder: &Folder, rooms: &[String], outer: Option<&[String]>) {
        for (inner, kind) in folder.folders.iter().zip(kinds_in(folder, self.problems)) {
            match kind {
                Kind::Part => self.add_room(inner, rooms, None),
                Kind::Room => {
                    let name = inner.name.nfc().collect();
                    self.add_room(inner, &[rooms, &[name]].concat(), Some(rooms));
                }
                Kind::Contestant | Kind::Nested | Kind::Unknown => {
                    self.add_contestant(inner, kind, folder, rooms)
                }
            }
        }
        for file in &folder.files {
            let is_work = file.is_source_in(self.problems);
            let file = file.clone();
            if let Some((name, _)) = online_name(&file.path) {
                let home = paths::real_entry(&file.path);
                self.work(rooms, &name, None).files.push(HandedIn { file, home });
            } else if file.hides_sources() || is_work && file.fault.is_some() {
                self.unowned.push((rooms.to_vec(), file));
            } else if is_work && let Some(outer) = outer {
                let home = paths::real(&folder.path);
                self.work(outer, &folder.name, None).files.push(HandedIn { file, home });
            } else if is_source(&file.path) {
                self.events.advise(say!(
                    "{file} is in no contestant's folder, so it is not graded\n\
                     If it is a contestant's work, move it into that contestant's folder.",
                    file = file.path
                ));
            }
        }
    }

    fn add_contestant(&mut self, folder: &Folder, kind: Kind, room: &Folder, rooms: &[String]) {
        let mut files = Vec::new();
        gather(folder, &paths::real(&folder.path), &mut files);
        if folded(&folder.name) == LOGS && !files.iter().any(|handed_in| is_source(&handed_in.file.path)) {
            return;
        }
        let mut doubt = None;
        if kind == Kind::Unknown {
            let others = Contents::of(folder, self.problems).others;
            let inner = others.iter().map(|other| other.path.clone()).collect();
            doubt = Some(Remark::MayBeSeveral { folder: folder.path.clone(), inner });
        } else if archive::has_several_spellings(&folder.path) {
            let file = folder.path.clone();
            let why = say!(
                "the archive has several folders named {file}\n\
                 Their names differ only in letter case. Rename them in the archive.",
                file
            );
            doubt = Some(Remark::Unreadable { file, why });
        }
        let work = self.work(rooms, &folder.name, Some(&room.path));
        work.files.extend(files);
        work.doubt = work.doubt.take().or(doubt);
    }

    /// Two folders side by side that differ only in letter case are two people's. `found_in` holds the folder `name`.
    fn work(&mut self, rooms: &[String], name: &str, found_in: Option<&Path>) -> &mut Work {
        let name: String = name.nfc().collect();
        let places = self.places.entry((rooms.to_vec(), folded(&name))).or_default();
        let exact = places.iter().find(|&&place| self.works[place].own_name == name);
        let near = places.iter().find(|&&place| found_in != Some(self.works[place].found_in.as_path()));
        if let Some(&place) = exact.or(near) {
            return &mut self.works[place];
        }
        let place = self.works.len();
        places.push(place);
        self.works.push(Work {
            rooms: rooms.to_vec(),
            own_name: name.clone(),
            name,
            found_in: found_in.map(Path::to_owned).unwrap_or_default(),
            files: Vec::new(),
            doubt: None,
        });
        &mut self.works[place]
    }
}

fn gather(folder: &Folder, home: &Path, files: &mut Vec<HandedIn>) {
    for file in &folder.files {
        files.push(HandedIn { file: file.clone(), home: home.to_owned() });
    }
    for inner in &folder.folders {
        if inner.is_archive {
            gather(inner, &paths::real(&inner.path), files);
        } else {
            gather(inner, home, files);
        }
    }
}

/// Tells whether the only folder in `outer` is the class's, as in most archives, and not its only contestant's.
fn is_wrapper(only: &Folder, outer: &Folder, problems: &ProblemNames) -> bool {
    let is_of_another =
        |file: &File| online_name(&file.path).is_some_and(|(name, _)| folded(name) != folded(&only.name));
    let works: Vec<_> = only.files.iter().filter(|file| file.is_source_in(problems)).collect();
    let is_named_so = folded(&only.name) == "contestants" || !works.is_empty() && only.folders.is_empty();
    let is_class = archive::holds(&outer.path)
        && only.folders.iter().any(|inner| !inner.words.is_own())
        && (only.folders.len() + works.len() > 1 || only.words == outer.words);
    !outer.files.iter().any(|file| file.is_source_in(problems) || file.hides_sources())
        && works.into_iter().all(is_of_another)
        && (is_named_so || is_class)
}
