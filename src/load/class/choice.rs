//! Matches one contestant's files to the problems, and picks among several as Themis does.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use crate::base::names::{folded, natural_order, unicode};
use crate::base::{Message, paths};
use crate::model::{Problem, Remark};
use crate::program::is_source;

/// Themis takes the first of these. It knows files by extension, so `.cc` and `.dpr` come last, like Rust.
const PREFERRED: [&str; 6] = ["pas", "pp", "cpp", "c", "java", "py"];
const EXECUTABLES: [&str; 3] = ["exe", "class", "jar"];
/// What a compiler, an editor or a trial run leaves beside a source.
const LITTER: [&str; 10] = ["inp", "in", "out", "ans", "o", "obj", "bak", "cbp", "depend", "layout"];

pub struct HandedIn {
    pub path: PathBuf,
    /// See `Author::home`.
    pub home: PathBuf,
    /// How deep the file lies in the contestant's folder.
    pub depth: usize,
    /// Why a folder or an archive could not be looked into.
    pub fault: Option<Message>,
}

/// The problems by the folded names that a source may have.
pub struct ProblemNames(HashMap<String, usize>);

impl ProblemNames {
    /// Besides its own name, a problem goes by the name of its input file if no other problem does.
    pub fn of(problems: &[Problem]) -> Self {
        let mut by_input = HashMap::<_, Vec<_>>::new();
        for (index, problem) in problems.iter().enumerate() {
            by_input.entry(stem(problem.io.input_files[0].as_ref())).or_default().push(index);
        }
        let others = by_input.into_iter().filter(|(name, owners)| owners.len() == 1 && name != "input");
        let names = problems.iter().map(|problem| folded(&problem.name)).zip(0..);
        Self(others.map(|(name, owners)| (name, owners[0])).chain(names).collect())
    }

    pub fn problem_named_as(&self, file: &Path) -> Option<usize> {
        self.0.get(&online_name(file).map_or_else(|| stem(file), |(_, problem)| folded(problem))).copied()
    }

    /// Also finds the problem of a name such as `SUM.cpp.txt`.
    fn problem_starting(&self, file: &Path) -> Option<usize> {
        let name = folded(file.file_name()?);
        self.problem_named_as(file).or_else(|| self.0.get(name.split('.').next()?.trim()).copied())
    }
}

fn stem(file: &Path) -> String {
    folded(file.file_stem().unwrap_or_default())
}

/// The contestant and the problem in `anything[contestant][problem].ext`.
pub fn online_name(file: &Path) -> Option<(String, String)> {
    let stem = unicode(file.file_stem()?);
    let (start, problem) = stem.strip_suffix(']')?.rsplit_once("][")?;
    let contestant = start.rsplit_once('[')?.1.trim();
    (!contestant.is_empty()).then(|| (contestant.to_owned(), problem.trim().to_owned()))
}

/// The source for each problem that has one, and what became of the other files.
pub fn choose(
    name: &str,
    mut files: Vec<HandedIn>,
    problems: &ProblemNames,
) -> (Vec<(usize, HandedIn)>, Vec<Remark>) {
    files.sort_by(|a, b| natural_order(&a.path, &b.path));
    let mut sources = BTreeMap::<_, Vec<_>>::new();
    let mut others = Vec::new();
    let mut remarks = Vec::new();
    for file in files {
        if let Some(why) = file.fault {
            remarks.push(Remark::Unreadable { file: file.path, why });
            continue;
        }
        let is_anothers =
            file.depth > 0 && online_name(&file.path).is_some_and(|(other, _)| folded(other) != folded(name));
        match problems.problem_named_as(&file.path) {
            _ if !is_source(&file.path) => others.push(file.path),
            _ if !paths::real(&file.path).starts_with(&file.home) => remarks.push(Remark::Link(file.path)),
            Some(problem) if !is_anothers && file.path.is_file() => {
                sources.entry(problem).or_default().push(file)
            }
            _ => remarks.push(Remark::Unmatched(file.path)),
        }
    }
    for file in others {
        let extension = folded(file.extension().unwrap_or_default());
        if problems.problem_starting(&file).is_some_and(|problem| !sources.contains_key(&problem)) {
            if EXECUTABLES.contains(&extension.as_str()) {
                remarks.push(Remark::Executable(file));
            } else if !LITTER.contains(&extension.as_str()) {
                remarks.push(Remark::Unmatched(file));
            }
        }
    }
    let mut chosen = Vec::new();
    for (problem, mut files) in sources {
        let best = files.remove(best_of(&files));
        for file in files {
            remarks.push(Remark::PassedOver { file: file.path, chosen: best.path.clone() });
        }
        chosen.push((problem, best));
    }
    (chosen, remarks)
}

/// Of work handed in online only the last counts. Then the language decides, the depth, and the newer file.
fn best_of(files: &[HandedIn]) -> usize {
    let modified = |&place: &usize| files[place].path.metadata().and_then(|file| file.modified()).ok();
    let (online, others): (Vec<_>, Vec<_>) =
        (0..files.len()).partition(|&place| online_name(&files[place].path).is_some());
    let order = |place: &usize| {
        let extension = folded(files[*place].path.extension().unwrap_or_default());
        let language = PREFERRED.iter().position(|known| *known == extension).unwrap_or(PREFERRED.len());
        (language, files[*place].depth, Reverse(modified(place)))
    };
    online.into_iter().max_by_key(modified).into_iter().chain(others).min_by_key(order).unwrap_or(0)
}
