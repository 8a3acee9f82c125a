//! Sorts the inputs of a tree into problems.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::files_key::Rivals;
use super::samples::{self, ProblemKey, Problems};
use super::tree::{Input, Tree, parent};
use super::{recognition, stems, words};
use crate::base::interrupt;
use crate::base::names::{folded, natural_order, unicode};
use crate::model::Proof;

/// A contest seldom has more.
const MOST_PROBLEMS: usize = 6;

/// The tests of one problem.
#[derive(Clone)]
pub struct InputGroup {
    pub dir: PathBuf,
    pub inputs: Vec<PathBuf>,
    /// The name that its inputs share, as they spell it.
    pub title: Option<String>,
    /// A pattern, if `dir` holds other problems too.
    pub files: Option<String>,
}

impl InputGroup {
    /// The paths of the inputs from `dir`.
    pub fn relative_inputs(&self) -> Vec<&Path> {
        self.inputs.iter().filter_map(|input| input.strip_prefix(&self.dir).ok()).collect()
    }

    /// The problem's folder: the folder of its tests, or the folder above a mere `tests`.
    pub fn home(&self, tree: &Tree) -> &Path {
        let is_plain = |folder: &Path| {
            let words = words::of_folder(tree.folder_name(folder));
            stems::is_about_tests(&words.concat()) && !words.iter().any(|word| words::is_number(word))
                || tree.is_wrapping_archive(folder)
        };
        self.dir.ancestors().take(2).find(|folder| !is_plain(folder)).unwrap_or(parent(parent(&self.dir)))
    }

    /// Also true of each part of a problem whose tests have several names, such as `D_1` and `D_dummy_1` in `D`.
    pub fn owns_folder(&self, tree: &Tree) -> bool {
        let (Some(title), Some(_)) = (&self.title, &self.files) else { return true };
        let folder = words::of_folder(tree.folder_name(self.home(tree)));
        let is_part =
            |word: &String| word == "dummy" || !words::is_number(word) && stems::is_about_tests(word);
        words::words(&folded(title)).strip_prefix(&folder[..]).is_some_and(|rest| rest.iter().all(is_part))
    }

    /// A `dir` does not reach into the archives that it holds, so the inputs of each archive make a group.
    fn split_by_archive(mut self, archives: &HashSet<PathBuf>) -> Vec<Self> {
        if archives.is_empty() {
            return vec![self];
        }
        let mut by_dir = BTreeMap::<_, Vec<_>>::new();
        for input in std::mem::take(&mut self.inputs) {
            let archive =
                input.ancestors().take_while(|dir| *dir != self.dir).find(|dir| archives.contains(*dir));
            by_dir.entry(archive.unwrap_or(&self.dir).to_owned()).or_default().push(input);
        }
        by_dir.into_iter().map(|(dir, inputs)| Self { dir, inputs, ..self.clone() }).collect()
    }
}

pub fn groups(tree: &Tree) -> Vec<InputGroup> {
    let mut by_dir = by_dir(tree);
    samples::join(tree, &mut by_dir);
    let strays = strays_in_the_way(tree, &by_dir);
    let mut groups = Vec::new();
    for (dir, problems) in &by_dir {
        let strays = strays.get(dir).map_or(&[][..], Vec::as_slice);
        let rivals = (problems.len() > 1 || !strays.is_empty())
            .then(|| Rivals::new(dir, problems.values().flatten().chain(strays).copied()));
        for (ProblemKey { name, .. }, inputs) in problems.iter().take_while(|_| !interrupt::requested()) {
            let stem = unicode(inputs[0].path.file_stem().unwrap_or_default());
            let title = (!name.is_empty()).then(|| {
                stem.get(..name.len()).filter(|start| folded(start) == *name).unwrap_or(name).to_owned()
            });
            let files = rivals.as_ref().map(|rivals| rivals.pattern(name, inputs));
            let inputs = inputs.iter().map(|input| input.path.clone()).collect();
            groups.push(InputGroup { dir: dir.to_path_buf(), inputs, title, files });
        }
    }
    groups.sort_by(|a, b| {
        natural_order(&a.dir, &b.dir).then_with(|| natural_order(&a.inputs[0], &b.inputs[0]))
    });
    groups.into_iter().flat_map(|group| group.split_by_archive(&tree.archives)).collect()
}

fn by_dir<'a>(tree: &'a Tree) -> BTreeMap<&'a Path, Problems<'a>> {
    let inputs = || tree.files.iter().filter_map(|file| tree.inputs.get(file)).filter(|input| input.is_test);
    // The tests of an `in` beside an `out` belong to the folder that holds both.
    let apart: HashSet<_> =
        inputs().filter(|input| input.is_apart()).map(|input| parent(&input.path)).collect();
    let mut by_folder = BTreeMap::<_, Vec<_>>::new();
    let mut namesakes = HashMap::<_, usize>::new();
    for input in inputs().take_while(|_| !interrupt::requested()) {
        let folder = parent(&input.path);
        let folder = if apart.contains(folder) { parent(folder) } else { folder };
        by_folder.entry(folder).or_default().push(input);
        *namesakes.entry(namesake_key(tree, folder, input)).or_default() += 1;
    }

    let mut by_dir = BTreeMap::<&Path, Problems>::new();
    for (&folder, inputs) in by_folder.iter().take_while(|_| !interrupt::requested()) {
        // `x.in.1` and `x.in.2` share a stem, but one folder does not make them namesakes.
        let here = tally(inputs.iter().map(|input| input.stem.as_str()));
        let has_namesake =
            inputs.iter().any(|input| namesakes[&namesake_key(tree, folder, input)] > here[&*input.stem]);
        let is_one_test = is_test_folder(tree, folder, inputs, has_namesake);
        let mut dir = if is_one_test { parent(folder) } else { folder };
        // `SAMPLE/Test01/SAMPLE.INP` is a problem of that name.
        let is_problem = |dir: &Path| is_one_test && inputs[0].stem == tree.folder_name(dir);
        while dir.parent().is_some()
            && !is_problem(dir)
            && (stems::is_subtask(&tree.folder_name(dir)) || is_numbered_part(tree, dir))
        {
            dir = parent(dir);
        }
        let names = if is_one_test {
            inputs.iter().map(|input| name_in_test_folder(input, has_namesake)).collect()
        } else {
            names_of_loose(tree, folder, inputs)
        };
        for (name, &input) in names.into_iter().zip(inputs) {
            let name = samples::problem_of(tree, input).map_or(name, str::to_owned);
            let key = ProblemKey { name, layout: input.layout };
            by_dir.entry(dir).or_default().entry(key).or_default().push(input);
        }
    }
    by_dir
}

/// `sum/1` and `sum/2` hold parts of the tests of `sum.cpp`. With no such source they may be two problems.
fn is_numbered_part(tree: &Tree, folder: &Path) -> bool {
    let name = tree.folder_name(folder);
    let mut above = folder.ancestors().skip(1).map(|above| tree.folder_name(above));
    let has_source = |word: &String| !words::is_common(word) && tree.sources.contains_key(word);
    name.len() <= 2
        && words::is_number(&name)
        && tree.sources_in(folder).is_empty()
        && !tree.sources.contains_key(&name)
        && above.find(|name| !stems::is_about_tests(name)).is_some_and(|name| has_source(&name))
}

fn tally<'a>(names: impl Iterator<Item = &'a str>) -> HashMap<&'a str, usize> {
    let mut counts = HashMap::new();
    for name in names {
        *counts.entry(name).or_default() += 1;
    }
    counts
}

/// For each folder, the files that are no tests, but that a problem there might take for tests.
fn strays_in_the_way<'a>(
    tree: &'a Tree,
    by_dir: &BTreeMap<&'a Path, Problems>,
) -> HashMap<&'a Path, Vec<&'a Input>> {
    let mut strays = HashMap::<_, Vec<_>>::new();
    for stray in tree.inputs.values().filter(|input| !input.is_test) {
        for (&dir, problems) in stray.path.ancestors().filter_map(|dir| by_dir.get_key_value(dir)) {
            let is_safe = |inputs: &Vec<&Input>| {
                inputs[0].layout < stray.layout
                    || inputs[0].layout == stray.layout && stray.proof() == Proof::Name
            };
            if problems.len() == 1 && problems.values().all(is_safe) {
                break;
            }
            strays.entry(dir).or_default().push(stray);
        }
    }
    strays
}

/// Equal for inputs of one name in neighbouring folders that differ only in a number.
fn namesake_key<'a>(tree: &Tree, folder: &'a Path, input: &'a Input) -> (&'a Path, String, &'a str) {
    let name = tree.folder_name(folder);
    (parent(folder), stems::before_number(&name).unwrap_or(&name).to_owned(), &input.stem)
}

/// Tells whether `folder` is one test, as `Test01` is, and not a problem.
fn is_test_folder(tree: &Tree, folder: &Path, inputs: &[&Input], has_namesake: bool) -> bool {
    let name = tree.folder_name(folder);
    let is_generic = |input: &&Input| stems::is_about_tests(&input.stem);
    if folder.parent().is_none()
        || stems::is_numbered_problem(&name) && (!has_namesake || inputs.iter().any(is_generic))
    {
        return false;
    }
    let has_sources = !tree.sources_in(folder).is_empty();
    let is_series = inputs.len() > 1 && inputs.iter().all(|input| input.proof() != Proof::Name);
    let is_flat = is_series || inputs.len() > 1 && inputs.iter().all(is_generic);
    let is_named_after_parent = inputs.len() == 1 && inputs[0].stem == tree.folder_name(parent(folder));
    match stems::before_number(&name).map(stems::trimmed) {
        Some("test" | "tc") => !is_flat && (has_namesake || !has_sources),
        _ if has_sources || is_flat => false,
        Some(word) => {
            has_namesake || is_named_after_parent || inputs.len() == 1 && word.is_empty() && name.len() <= 3
        }
        // `tests/small/input.txt` is one test.
        None if inputs.len() == 1 && inputs[0].stem == "input" => {
            let above = tree.folder_name(parent(folder));
            above.starts_with("test") && stems::is_about_tests(&above) && !tree.sources.contains_key(&name)
        }
        None => is_named_after_parent,
    }
}

fn name_in_test_folder(input: &Input, has_namesake: bool) -> String {
    let stem = &input.stem;
    let number = |name: &str| name[stems::before_number(name).map_or(0, str::len)..].parse::<u64>().ok();
    let has_folders_number =
        || number(stem) == number(&folded(parent(&input.path).file_name().unwrap_or_default()));
    match stems::before_number(stem) {
        _ if stems::is_about_tests(stem) => String::new(),
        Some(start) if !has_namesake && has_folders_number() && !stems::is_numbered_problem(stem) => {
            stems::trimmed(start).to_owned()
        }
        _ => stem.clone(),
    }
}

/// For each of the inputs that lie together in `folder`, its problem's name; empty for the folder's problem.
fn names_of_loose(tree: &Tree, folder: &Path, inputs: &[&Input]) -> Vec<String> {
    let beside: HashSet<_> = tree.sources_in(folder).iter().map(|source| stems::of(source)).collect();
    let distinct: HashSet<_> = inputs.iter().map(|input| input.stem.as_str()).collect();
    let has_source = |stem: &str| tree.sources.contains_key(stem);
    let series = tally(distinct.iter().filter_map(|stem| stems::before_label(stem, has_source)));
    let with_source = distinct.iter().filter(|stem| has_source(stem));
    let solved_singly = tally(with_source.filter_map(|stem| stems::before_label(stem, has_source)));

    let folder_name = tree.folder_name(folder);
    let paths: Vec<_> = inputs.iter().map(|input| &input.path).collect();
    // `C_1` in `C/test` is a test of C, and no problem.
    let owner = stems::is_about_tests(&folder_name).then(|| tree.folder_name(parent(folder)));
    let is_owner =
        |start: &str| owner.as_deref() == Some(start) || start == folder_name && beside.contains(start);
    // `problem1` to `problem20` are the tests of `problem.cpp`.
    let is_solved = |start: &str| {
        let is_near = |source: &PathBuf| folder.starts_with(parent(source));
        let fits = |all: &Vec<PathBuf>| series[start] > MOST_PROBLEMS || all.iter().take(8).any(is_near);
        beside.contains(start) || tree.sources.get(start).is_some_and(fits)
    };
    let is_of_one_type =
        || recognition::of(tree, &paths).is_some_and(|found| found.answers_agree && found.is_unanimous);
    let is_one_problem = stems::is_about_tests(&folder_name) && beside.is_empty()
        || tree.sources.contains_key(&folder_name)
        || inputs.len() > 1 && is_of_one_type();
    let name = |stem: &String| {
        let start = stems::before_label(stem, has_source).filter(|start| series[start] > 1);
        // Beside the tests `add1` to `add20`, `add2.cpp` is a second solution.
        let is_long = |start: &str| {
            series[start] > MOST_PROBLEMS.max(2 * solved_singly.get(start).unwrap_or(&0))
                && !stems::is_numbered_problem(stem)
        };
        let name = match start {
            Some(start) if is_long(start) && !stems::is_about_tests(stem) => start,
            _ if beside.contains(stem) => return stem.clone(),
            _ if stems::is_about_tests(stem) => return String::new(),
            Some(start) if (is_owner(start) || is_solved(start)) && !tree.sources.contains_key(stem) => start,
            Some(start) if !stems::is_numbered_problem(stem) && !tree.sources.contains_key(stem) => start,
            _ => stem,
        };
        let stands_alone =
            stems::is_numbered_problem(name) || tree.sources.contains_key(name) && name != folder_name;
        if is_one_problem && !stands_alone && inputs.len() > 1 { String::new() } else { name.to_owned() }
    };
    inputs.iter().map(|input| name(&input.stem)).collect()
}
