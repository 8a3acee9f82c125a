//! Sorts the inputs of a tree into problems.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::{Tree, parent, recognition, stems};
use crate::base::interrupt;
use crate::base::names::{folded, natural_order, unicode};
use crate::load::config::Glob;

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

type ByFolder<'a> = BTreeMap<&'a Path, Vec<&'a PathBuf>>;
/// What the inputs of one problem in a folder share: a name, which may be empty, and an extension.
type Key = (String, &'static str);

pub fn groups(tree: &Tree) -> Vec<InputGroup> {
    let mut by_folder = ByFolder::new();
    for input in tree.files.iter().take_while(|_| !interrupt::requested()).filter(|file| is_input(tree, file))
    {
        by_folder.entry(parent(input)).or_default().push(input);
    }
    let mut namesakes = HashMap::<_, usize>::new();
    for (folder, input) in
        by_folder.iter().flat_map(|(folder, inputs)| inputs.iter().map(move |input| (folder, input)))
    {
        *namesakes.entry(namesake_key(tree, folder, input)).or_default() += 1;
    }

    let mut by_dir = BTreeMap::<&Path, BTreeMap<Key, Vec<PathBuf>>>::new();
    for (&folder, inputs) in by_folder.iter().take_while(|_| !interrupt::requested()) {
        let has_namesake = inputs.iter().any(|input| namesakes[&namesake_key(tree, folder, input)] > 1);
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
            let key = (name, stems::input_extension(input).unwrap_or_default());
            by_dir.entry(dir).or_default().entry(key).or_default().push(input.clone());
        }
    }

    let mut groups = Vec::new();
    for (dir, problems) in &by_dir {
        let named = problems
            .iter()
            .flat_map(|(key, inputs)| inputs.iter().map(move |input| (folded(file_name(input)), key)));
        let mut all: Vec<_> = named.collect();
        all.sort_unstable();
        all.dedup();
        for (key, inputs) in problems.iter().take_while(|_| !interrupt::requested()) {
            let stem = unicode(inputs[0].file_stem().unwrap_or_default());
            let title = (!key.0.is_empty()).then(|| {
                stem.get(..key.0.len()).filter(|start| folded(start) == key.0).unwrap_or(&key.0).to_owned()
            });
            let files = (problems.len() > 1).then(|| pattern(key, inputs, &all));
            groups.push(InputGroup { dir: dir.to_path_buf(), inputs: inputs.clone(), title, files });
        }
    }
    groups.sort_by(|a, b| {
        natural_order(&a.dir, &b.dir).then_with(|| natural_order(&a.inputs[0], &b.inputs[0]))
    });
    groups
}

/// `Makefile.in` is no test.
fn is_input(tree: &Tree, file: &Path) -> bool {
    let stem = stems::of(file);
    stems::input_extension(file).is_some_and(|extension| {
        let is_named_so = stems::before_number(&stem).is_some()
            || stems::is_about_tests(&stem)
            || tree.sources.contains_key(&stem);
        extension != "in" || is_named_so || tree.answer_of(file).is_some()
    })
}

/// Equal for inputs of one name in neighbouring folders that differ only in a number.
fn namesake_key<'a>(tree: &Tree, folder: &'a Path, input: &Path) -> (&'a Path, String, String) {
    let name = tree.folder_name(folder);
    (parent(folder), stems::before_number(&name).unwrap_or(&name).to_owned(), stems::of(input))
}

/// Tells whether `folder` is one test, as `Test01` is, and not a problem.
fn is_test_folder(tree: &Tree, folder: &Path, inputs: &[&PathBuf], has_namesake: bool) -> bool {
    let name = tree.folder_name(folder);
    let is_generic = |input: &&PathBuf| stems::is_about_tests(&stems::of(input));
    if folder.parent().is_none()
        || stems::is_numbered_problem(&name) && (!has_namesake || inputs.iter().any(is_generic))
    {
        return false;
    }
    let has_sources = !tree.sources_in(folder).is_empty();
    let is_flat = inputs.len() > 1 && inputs.iter().all(is_generic);
    let is_named_after_parent = inputs.len() == 1 && stems::of(inputs[0]) == tree.folder_name(parent(folder));
    match stems::before_number(&name).map(stems::trimmed) {
        Some("test") => !is_flat && (has_namesake || !has_sources),
        _ if has_sources || is_flat => false,
        Some(word) => {
            has_namesake || is_named_after_parent || inputs.len() == 1 && word.is_empty() && name.len() <= 3
        }
        None => is_named_after_parent,
    }
}

fn name_in_test_folder(input: &Path, has_namesake: bool) -> String {
    let stem = stems::of(input);
    let shared_number = stems::before_number(&stem).filter(|_| {
        let digits = |name: &str| name[stems::before_number(name).map_or(0, str::len)..].parse::<u64>().ok();
        !has_namesake && digits(&stem) == digits(&folded(parent(input).file_name().unwrap_or_default()))
    });
    match shared_number {
        _ if stems::is_about_tests(&stem) => String::new(),
        Some(start) if !stems::is_numbered_problem(&stem) => stems::trimmed(start).to_owned(),
        _ => stem,
    }
}

/// For each of the inputs that lie together in `folder`, its problem's name; empty for the folder's own.
fn names_of_loose(tree: &Tree, folder: &Path, inputs: &[&PathBuf]) -> Vec<String> {
    let stems: Vec<_> = inputs.iter().map(|input| stems::of(input)).collect();
    let beside: HashSet<_> = tree.sources_in(folder).iter().map(|source| stems::of(source)).collect();
    let mut series = HashMap::<_, usize>::new();
    stems
        .iter()
        .filter_map(|stem| stems::before_number(stem))
        .for_each(|start| *series.entry(start).or_default() += 1);

    let folder_name = tree.folder_name(folder);
    let is_of_one_type =
        || recognition::of(tree, inputs).is_some_and(|found| found.answers_agree && found.is_unanimous);
    let is_one_problem = stems::is_about_tests(&folder_name) && beside.is_empty()
        || tree.sources.contains_key(&folder_name)
        || inputs.len() > 1 && is_of_one_type();
    let name = |stem: &String| {
        let start = stems::before_number(stem).filter(|start| series[start] > 1).map(stems::trimmed);
        let name = match start {
            _ if beside.contains(stem) => return stem.clone(),
            _ if stems::is_about_tests(stem) => return String::new(),
            Some(start) if !stems::is_numbered_problem(stem) && !tree.sources.contains_key(stem) => start,
            _ => stem,
        };
        let stands_alone =
            stems::is_numbered_problem(name) || tree.sources.contains_key(name) && name != folder_name;
        if is_one_problem && !stands_alone && inputs.len() > 1 { String::new() } else { name.to_owned() }
    };
    stems.iter().map(name).collect()
}

fn file_name(input: &Path) -> String {
    input.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// The shortest pattern that takes `inputs` and no other problem's. `all` are the folded names of all inputs, sorted.
fn pattern(key @ (name, extension): &Key, inputs: &[PathBuf], all: &[(String, &Key)]) -> String {
    let escaped = |name: &str| globset::escape(name).replace(',', "[,]").replace('\\', "?");

    let mut names: Vec<_> = inputs.iter().map(|input| escaped(&file_name(input))).collect();
    names.dedup_by_key(|name| folded(name));
    let start = escaped(stems::before_number(&stems::of(&inputs[0])).unwrap_or(name));
    let guesses = [
        names[0].clone(),
        format!("{}*.{extension}", escaped(name)),
        format!("{start}[0-9]*.{extension}"),
        format!("{}.{extension}", escaped(name)),
    ];
    let is_exact = |pattern: &String| {
        pattern.parse::<Glob>().is_ok_and(|glob| {
            let later = &all[all.partition_point(|(name, _)| name.as_str() < glob.prefix())..];
            let mut near = later.iter().take_while(|(name, _)| name.starts_with(glob.prefix()));
            inputs.iter().all(|input| glob.matches(file_name(input).as_ref()))
                && !near.any(|(name, owner)| *owner != key && glob.matches(name.as_ref()))
        })
    };
    guesses.into_iter().find(is_exact).unwrap_or_else(|| format!("{{{}}}", names.join(",")))
}
