//! Matches one contestant's files to the problems, and picks among several as Themis does.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::folders::{HandedIn, Work};
use super::names::{ProblemNames, online_name, stem_of};
use super::tree::File;
use super::words::Words;
use crate::base::names::{folded, natural_order};
use crate::base::unpacked;
use crate::model::Remark;
use crate::program::is_source;
use crate::store::archive;
use crate::text;

/// Themis takes the first of these. It knows files by extension, so `.cc` and `.dpr` come last, like Rust.
const PREFERRED: [&str; 6] = ["pas", "pp", "cpp", "c", "java", "py"];
/// Themis would run these.
const EXECUTABLES: [&str; 2] = ["exe", "class"];
/// What a compiler, an editor or a trial run leaves beside a source.
const LITTER: [&str; 10] = ["inp", "in", "out", "ans", "o", "obj", "bak", "cbp", "depend", "layout"];

/// What becomes of one contestant's files.
#[derive(Default)]
pub struct Choice {
    /// By the problem.
    pub sources: BTreeMap<usize, HandedIn>,
    /// The problems that may have a source, though none can be chosen.
    pub unsettled: BTreeSet<usize>,
    /// Why they are unsettled.
    pub doubts: Vec<Remark>,
    /// The other files that are not graded. They change no mark.
    pub advice: Vec<Remark>,
}

pub fn choose(work: Work, problems: &ProblemNames) -> Choice {
    let mut choice = Choice::default();
    if let Some(doubt) = work.doubt {
        choice.note(doubt, problems.all());
        return choice;
    }
    let mut files = work.files;
    files.sort_by(|a, b| natural_order(&a.file.path, &b.file.path));
    let mut sources = BTreeMap::<_, Vec<_>>::new();
    let mut others = Vec::new();
    for HandedIn { mut file, home } in files {
        let meant = problems.problems_for(&stem_of(&file.path), &file.folders);
        let is_anothers =
            online_name(&file.path).is_some_and(|(name, _)| folded(name) != folded(&work.own_name));
        match meant.first() {
            Some(&problem) if meant.len() == 1 && is_source(&file.path) && !is_anothers => {
                if file.fault.is_none() && !archive::target_of(&file.path).starts_with(&home) {
                    file.fault = Some(Remark::Link(file.path.clone()));
                }
                if file.fault.is_some() || file.path.is_file() {
                    let source = Source::of(HandedIn { file, home }, problems.name(problem));
                    sources.entry(problem).or_default().push(source);
                } else {
                    choice.advice.push(Remark::Unmatched(file.path));
                }
            }
            _ => others.push((file, meant, is_anothers)),
        }
    }
    for (problem, sources) in sources {
        choice.pick(problem, sources, problems.day(problem));
    }
    let mut lacking = problems.all();
    lacking.retain(|problem| !choice.sources.contains_key(problem) && !choice.unsettled.contains(problem));
    for (file, meant, is_anothers) in others {
        let at_stake = &meant & &lacking;
        let extension = extension_of(&file.path);
        if file.hides_sources()
            && let Some(fault) = file.fault.clone()
        {
            let mut at_stake = problems.all();
            at_stake.retain(|problem| {
                choice.sources.get(problem).is_none_or(|chosen| may_hide_rival(&file, &chosen.file))
            });
            choice.note(fault, at_stake);
        } else if is_source(&file.path) && is_anothers {
            choice.note(Remark::Anothers(file.path), at_stake);
        } else if is_source(&file.path) && meant.len() > 1 {
            let problems = meant.iter().map(|&problem| problems.name(problem).to_owned()).collect();
            choice.note(Remark::OfSeveralProblems { file: file.path, problems }, at_stake);
        } else if is_source(&file.path) {
            // A source with a problem's name is here only if it is for a day that is not graded now.
            if !problems.has(&stem_of(&file.path)) {
                choice.advice.push(Remark::Unmatched(file.path));
            }
        } else if EXECUTABLES.contains(&extension.as_str()) {
            if !at_stake.is_empty() {
                choice.note(Remark::Executable(file.path), at_stake);
            }
        } else if !LITTER.contains(&extension.as_str()) {
            // This also finds the problem of a name such as `SUM.cpp.txt`.
            let name = folded(file.path.file_name().unwrap_or_default());
            let start = name.split('.').next().unwrap_or_default().trim();
            if !at_stake.is_empty() || !problems.problems_for(start, &file.folders).is_disjoint(&lacking) {
                choice.advice.push(Remark::NoSource(file.path));
            }
        }
    }
    choice.sources.retain(|problem, _| !choice.unsettled.contains(problem));
    choice
}

impl Choice {
    /// A remark is a doubt if the mark of any problem depends on it.
    fn note(&mut self, remark: Remark, at_stake: BTreeSet<usize>) {
        if at_stake.is_empty() {
            self.advice.push(remark);
        } else {
            self.doubts.push(remark);
            self.unsettled.extend(at_stake);
        }
    }

    fn pick(&mut self, problem: usize, sources: Vec<Source>, day: Option<&Words>) {
        let is_best = |source: &&Source| !sources.iter().any(|other| other.beats(source, day));
        let best: Vec<_> = sources.iter().filter(is_best).map(|source| &source.work).collect();
        let Some(first) = best.first() else { return };
        if let Some(fault) = best.iter().find_map(|work| work.file.fault.clone()) {
            return self.note(fault, [problem].into());
        }
        if !best[1..].iter().all(|work| is_same(&work.file.path, &first.file.path)) {
            let files = best.iter().map(|work| work.file.path.clone()).collect();
            return self.note(Remark::Rivals(files), [problem].into());
        }
        let chosen = first.file.path.clone();
        for Source { work, .. } in sources {
            if work.file.path == chosen {
                self.sources.insert(problem, work);
            } else {
                self.advice.push(Remark::PassedOver { file: work.file.path, chosen: chosen.clone() });
            }
        }
    }
}

/// A file for a problem, with what ranks it among the others.
struct Source {
    work: HandedIn,
    folder: PathBuf,
    day: Option<Words>,
    is_old: bool,
    is_online: bool,
    date: Option<SystemTime>,
    /// It is named after the problem's input or folder, and not after the problem.
    is_misnamed: bool,
    language: usize,
}

impl Source {
    fn of(work: HandedIn, problem_name: &str) -> Self {
        let path = &work.file.path;
        let extension = extension_of(path);
        Self {
            folder: folder_of(path),
            day: day_of(&work.file),
            is_old: work.file.folders.iter().skip(2).any(Words::is_old),
            is_online: online_name(path).is_some(),
            date: archive::date_of(path),
            is_misnamed: stem_of(path) != folded(problem_name),
            language: PREFERRED.iter().position(|known| *known == extension).unwrap_or(PREFERRED.len()),
            work,
        }
    }

    /// Tells whether a rule puts this source before `other`. `day` is the problem's.
    fn beats(&self, other: &Self, day: Option<&Words>) -> bool {
        let standing = |source: &Self| {
            (day.is_some() && source.day.is_some() && source.day.as_ref() != day, source.is_old)
        };
        if standing(self) != standing(other) {
            standing(self) < standing(other)
        } else if self.is_online || other.is_online {
            // What is handed in online replaces what was there.
            let is_same_day = self.day == other.day || self.day.is_none() || other.day.is_none();
            self.is_online && is_same_day && other.date.is_some() && self.date > other.date
        } else if self.folder == other.folder {
            (self.is_misnamed, self.language) < (other.is_misnamed, other.language)
        } else {
            // Themis looks into no subfolder.
            other.folder.starts_with(&self.folder)
        }
    }
}

/// Tells whether a source in the folder or archive `unread` could take the place of `chosen`.
fn may_hide_rival(unread: &File, chosen: &File) -> bool {
    let is_other_day = matches!((day_of(unread), day_of(chosen)), (Some(one), Some(other)) if one != other);
    !is_other_day && !folder_of(&unread.path).starts_with(folder_of(&chosen.path))
}

fn folder_of(file: &Path) -> PathBuf {
    unpacked::shown(file).parent().map(Path::to_owned).unwrap_or_default()
}

fn day_of(file: &File) -> Option<Words> {
    file.folders.iter().rev().find_map(Words::day)
}

fn extension_of(file: &Path) -> String {
    folded(file.extension().unwrap_or_default())
}

fn is_same(one: &Path, other: &Path) -> bool {
    let hashes = (text::content_hash(&one), text::content_hash(&other));
    extension_of(one) == extension_of(other) && matches!(hashes, (Ok(one), Ok(other)) if one == other)
}
