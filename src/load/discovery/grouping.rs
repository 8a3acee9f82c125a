//! Sorts the inputs of a tree into problems.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::files_key::Rivals;
use super::inputs::Input;
use super::samples::{self, Problems};
use super::{Tree, parent, recognition, stems};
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

pub fn groups(tree: &Tree) -> Vec<InputGroup> {
    let mut by_dir = by_dir(tree);
    samples::join(tree, &mut by_dir);
    let strays = strays_in_the_way(tree, &by_dir);
    let mut groups = Vec::new();
    for (dir, problems) in &by_dir {
        let strays = strays.get(dir).map_or(&[][..], Vec::as_slice);
        let rivals = (problems.len() > 1 || !strays.is_empty())
            .then(|| Rivals::new(dir, problems.values().flatten().chain(strays).copied()));
        for ((name, _), inputs) in problems.iter().take_while(|_| !interrupt::requested()) {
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
    groups
}

fn by_dir<'a>(tree: &'a Tree) -> BTreeMap<&'a Path, Problems<'a>> {
    let inputs = || tree.files.iter().filter_map(|file| tree.inputs.get(file)).filter(|input| input.is_test);
    // The tests of an `in` beside an `out` are those of the folder that holds both.
    let apart: HashSet<_> =
        inputs().filter(|input| input.is_apart()).map(|input| parent(&input.path)).collect();
    let (mut by_folder, mut namesakes) = (BTreeMap::<_, Vec<_>>::new(), HashMap::<_, usize>::new());
    for input in inputs().take_while(|_| !interrupt::requested()) {
        let folder = parent(&input.path);
        let folder = if apart.contains(folder) { parent(folder) } else { folder };
        by_folder.entry(folder).or_default().push(input);
        *namesakes.entry(namesake_key(tree, folder, input)).or_default() += 1;
    }

    let mut by_dir = BTreeMap::<&Path, Problems>::new();
    for (&folder, inputs) in by_folder.iter().take_while(|_| !interrupt::requested()) {
        // `x.in.1` and `x.in.2` share a stem, but one folder does not make them namesakes.
        let mut own = HashMap::<_, usize>::new();
        inputs.iter().for_each(|input| *own.entry(&input.stem).or_default() += 1);
        let has_namesake =
            inputs.iter().any(|input| namesakes[&namesake_key(tree, folder, input)] > own[&input.stem]);
        let is_one_test = is_test_folder(tree, folder, inputs, has_namesake);
        let mut dir = if is_one_test { parent(folder) } else { folder };
        while dir.parent().is_some() && stems::is_subtask(&tree.folder_name(dir)) {
            dir = parent(dir);
        }
        let names = match is_one_test {
            true => inputs.iter().map(|input| name_in_test_folder(input, has_namesake)).collect(),
            false => names_of_loose(tree, folder, inputs),
        };
        for (name, &input) in names.into_iter().zip(inputs) {
            let name = samples::problem_of(tree, input).map_or(name, str::to_owned);
            by_dir.entry(dir).or_default().entry((name, input.layout)).or_default().push(input);
        }
    }
    by_dir
}

/// For each folder, the files that are no tests, but that a problem there might take for its own or in their place.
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
        // As `tests/small/input.txt` is.
        None if inputs.len() == 1 && inputs[0].stem == "input" => {
            let above = tree.folder_name(parent(folder));
            above.starts_with("test") && stems::is_about_tests(&above) && !tree.sources.contains_key(&name)
        }
        None => is_named_after_parent,
    }
}

fn name_in_test_folder(input: &Input, has_namesake: bool) -> String {
    let stem = input.stem.clone();
    let shared_number = stems::before_number(&stem).filter(|_| {
        let digits = |name: &str| name[stems::before_number(name).map_or(0, str::len)..].parse::<u64>().ok();
        !has_namesake && digits(&stem) == digits(&folded(parent(&input.path).file_name().unwrap_or_default()))
    });
    match shared_number {
        _ if stems::is_about_tests(&stem) => String::new(),
        Some(start) if !stems::is_numbered_problem(&stem) => stems::trimmed(start).to_owned(),
        _ => stem,
    }
}

/// For each of the inputs that lie together in `folder`, its problem's name; empty for the folder's own.
fn names_of_loose(tree: &Tree, folder: &Path, inputs: &[&Input]) -> Vec<String> {
    let stems: Vec<_> = inputs.iter().map(|input| input.stem.clone()).collect();
    let beside: HashSet<_> = tree.sources_in(folder).iter().map(|source| stems::of(source)).collect();
    let mut series = HashMap::<_, usize>::new();
    HashSet::<_>::from_iter(&stems)
        .into_iter()
        .filter_map(|stem| stems::before_number(stem))
        .for_each(|start| *series.entry(start).or_default() += 1);

    let folder_name = tree.folder_name(folder);
    let paths: Vec<_> = inputs.iter().map(|input| &input.path).collect();
    // `C_1` in `C/test` is a test of C, and no problem.
    let owner = stems::is_about_tests(&folder_name).then(|| tree.folder_name(parent(folder)));
    let is_owner =
        |start: &str| owner.as_deref() == Some(start) || start == folder_name && beside.contains(start);
    // `problem1` to `problem20` are the tests of `problem.cpp`.
    let is_solved = |start: &str| {
        let is_near = |source: &PathBuf| folder.starts_with(parent(source));
        beside.contains(start)
            || tree
                .sources
                .get(start)
                .is_some_and(|all| series[start] > MOST_PROBLEMS || all.iter().take(8).any(is_near))
    };
    let is_of_one_type =
        || recognition::of(tree, &paths).is_some_and(|found| found.answers_agree && found.is_unanimous);
    let is_one_problem = stems::is_about_tests(&folder_name) && beside.is_empty()
        || tree.sources.contains_key(&folder_name)
        || inputs.len() > 1 && is_of_one_type();
    let name = |stem: &String| {
        let start = stems::before_number(stem).filter(|start| series[start] > 1).map(stems::trimmed);
        let name = match start {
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
    stems.iter().map(name).collect()
}
