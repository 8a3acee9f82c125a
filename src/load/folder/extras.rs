//! What lies among a problem's tests and is none of them: copies, backups, packages and a solution's own input.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::inputs::{folded_stem, has_digit, shape};
use super::listings::layouts_of;
use crate::base::names::{folded, path_key};
use crate::base::wording::listed;
use crate::base::{paths, say};
use crate::load::config::ProblemConfig;
use crate::load::packages;
use crate::load::resolve::subtasks::is_named_as_sample;
use crate::model::{Doubt, EventSink, Layout};
use crate::program::is_source;
use crate::store::ListedFile;
use crate::text;

/// File managers put these words after the name of a copy, and older ones put them in front.
#[rustfmt::skip]
const COPY_WORDS: [&str; 15] = [
    "another copy", "copy", "bản sao", "sao chép", "ban sao", "копия", "копія", "kopie", "kopia", "copie", "copia", "cópia",
    "副本", "コピー", "복사본",
];
const BACKUP_WORDS: [&str; 10] =
    ["backup", "backups", "bak", "old", "orig", "cũ", "sao lưu", "sao luu", "saoluu", "macosx"];
/// A solution that is tried by hand reads a file of such a name.
const SCRATCH_STEMS: [&str; 4] = ["test", "input", "inp", "in"];

/// The backup folders and the packages that repeat the tests around them.
pub fn folders(config: &ProblemConfig, files: &[ListedFile]) -> BTreeSet<PathBuf> {
    let packages = packages::below(config, files);
    let mut extra = BTreeSet::new();
    let name = folded(&config.name);
    let mut parts = files.iter().filter_map(|file| file.relative.parent()).flatten();
    if packages.is_empty() && !(config.is_for_marks && parts.any(|part| is_backup(&folded(part), &name))) {
        return extra;
    }
    let mut own = Vec::new();
    let layouts = if config.keys.names_inputs() { config.keys.layouts() } else { layouts_of(files) };
    for input in inputs_among(config, files, &layouts) {
        // `COPY/Test01/COPY.INP` is a problem of that name.
        let folders = input.ancestors().skip(1).filter(|folder| folder.file_name() != input.file_stem());
        let is_of_backups =
            |folder: &&Path| is_backup(&folded(folder.file_name().unwrap_or_default()), &name);
        if let Some(folder) = folders.filter(is_of_backups).last()
            && !config.selected.leads_into(folder)
        {
            extra.insert(folder.to_owned());
        } else {
            own.push(input);
        }
    }
    if own.is_empty() {
        return BTreeSet::new();
    }
    let digests = |inputs: Vec<&Path>| -> HashSet<_> {
        inputs.into_iter().filter_map(|input| digest(config, input)).collect()
    };
    let mut outside = own.clone();
    outside.retain(|input| !packages.iter().any(|package| input.starts_with(package)));
    if packages.is_empty() || outside.is_empty() {
        return extra;
    }
    let outside = digests(outside);
    for package in packages {
        let inside = digests(own.iter().copied().filter(|input| input.starts_with(&package)).collect());
        let repeats =
            inside.len() <= outside.len() && 2 * inside.intersection(&outside).count() > inside.len();
        if repeats && !config.selected.leads_into(&package) {
            extra.insert(package);
        }
    }
    extra
}

/// The inputs that are copies of others, or strays. A copy that may be a test of its own is a doubt.
pub fn inputs(
    config: &ProblemConfig,
    files: &[ListedFile],
    layouts: &[Layout],
    doubts: &mut Vec<Doubt>,
) -> BTreeSet<PathBuf> {
    let inputs = inputs_among(config, files, layouts);
    let by_key: HashMap<_, _> = inputs.iter().map(|&input| (path_key(input), input)).collect();
    let mut extra = BTreeSet::new();
    let mut unmarked = Vec::new();
    let mut unclear = Vec::new();
    for &input in &inputs {
        let key = path_key(input);
        let original = original_path(&key);
        let is_copy = |path: &Path| original_path(&path_key(path)) != path_key(path);
        let is_named = || input.ancestors().any(|path| config.selected.0.contains(path) && is_copy(path));
        if original == key || is_named() {
            unmarked.push(input);
            continue;
        }
        let has_word = |words: &[&str]| adds_word(&key, &original, words);
        match by_key.get(&original) {
            Some(first) if has_word(&BACKUP_WORDS) || digest(config, input) == digest(config, first) => {
                extra.insert(input.to_owned());
            }
            Some(_) if has_word(&COPY_WORDS) || has_digit(&original) => unclear.push(input),
            None if has_word(&COPY_WORDS) && key.contains(' ') => unclear.push(input),
            // Windows names the files that are renamed together `test (1)`, `test (2)` and so on.
            _ => unmarked.push(input),
        }
    }
    unclear.retain(|input| config.selects(input));
    if !unclear.is_empty() && !unmarked.is_empty() {
        doubts.push(Doubt {
            finding: say!(
                "{count} {count|input is|inputs are} named like a copy: {files}\n\
                 No original has the same content.\n\
                 So it is not clear which files are tests.",
                count = unclear.len(),
                files = listed(unclear.iter().map(|input| paths::join(&config.dir, input)))
            ),
            remedy: say!("Name each file like the other tests, or move it away."),
        });
    }
    // Subtasks say for themselves which tests count.
    if config.keys.subtask.is_empty() {
        extra.extend(strays(config, files, &unmarked));
    }
    extra
}

/// Takes what is `extra` out of `files`.
pub fn remove(
    config: &ProblemConfig,
    files: &mut Vec<ListedFile>,
    extra: &BTreeSet<PathBuf>,
    events: &dyn EventSink,
) {
    if extra.is_empty() {
        return;
    }
    files.retain(|file| !file.relative.ancestors().any(|path| extra.contains(path)));
    let selected = extra.iter().filter(|path| config.selects(path));
    let paths: Vec<_> = selected.map(|path| paths::join(&config.dir, path)).collect();
    if !paths.is_empty() {
        events.advise(say!(
            "{name}: skipped as a copy or a stray file: {paths}",
            name = config.name,
            paths = listed(paths)
        ));
    }
}

pub fn inputs_among<'a>(
    config: &ProblemConfig,
    files: &'a [ListedFile],
    layouts: &[Layout],
) -> Vec<&'a Path> {
    let paths = files.iter().map(|file| &*file.relative);
    paths.filter(|path| layouts.iter().any(|layout| layout.includes(path)) && config.claims(path)).collect()
}

/// Among numbered tests, the inputs that were left where a solution was tried.
fn strays(config: &ProblemConfig, files: &[ListedFile], inputs: &[&Path]) -> Vec<PathBuf> {
    let is_in_numbered_folder = |path: &Path| has_digit(&path_key(paths::folder_of(path)));
    let in_folders: HashSet<_> =
        inputs.iter().filter(|input| is_in_numbered_folder(input)).map(|input| folded_stem(input)).collect();
    let name = folded(&config.name);
    let series_of = |path: &Path| shape(&path_key(path));
    let mut series_sizes = HashMap::<_, usize>::new();
    for input in inputs.iter().filter(|input| has_digit(&path_key(input))) {
        *series_sizes.entry(series_of(input)).or_default() += 1;
    }
    // In the problem `4`, `4.inp` is a test like the `3.inp` beside it.
    let is_in_series = |path: &Path| {
        has_digit(&path_key(path)) && series_sizes.get(&series_of(path)).is_some_and(|&size| size > 1)
    };
    let has_own_name = |path: &Path| {
        (folded_stem(path) == name || in_folders.len() == 1 && in_folders.contains(&folded_stem(path)))
            && !is_in_series(path)
    };
    let (numbered, others): (Vec<&Path>, Vec<&Path>) = inputs.iter().copied().partition(|input| {
        is_in_numbered_folder(input)
            || !has_own_name(input) && has_digit(&folded(input.file_name().unwrap_or_default()))
    });
    if numbered.len() < 2 && in_folders.is_empty() {
        return Vec::new();
    }
    // Themis takes nothing but folders for tests.
    let is_as_in_themis = in_folders.len() == 1
        && config.keys.tests.is_empty()
        && numbered.iter().all(|input| is_in_numbered_folder(input));
    let sources = files.iter().map(|file| &*file.relative).filter(|file| is_source(file));
    let with_source: HashSet<_> = sources.map(Path::parent).collect();
    let is_stray = |input: &&Path| {
        // `SUM.INP` may be the first of `SUM2.INP` and `SUM3.INP`.
        let starts_series = || {
            numbered.iter().any(|other| {
                other.parent() == input.parent() && folded_stem(other).starts_with(&folded_stem(input))
            })
        };
        let is_scratch = has_own_name(input) || SCRATCH_STEMS.contains(&&folded_stem(input)[..]);
        let is_apart = match input.iter().count() {
            1 => is_scratch || is_as_in_themis,
            _ => is_scratch && with_source.contains(&input.parent()),
        };
        is_apart && !starts_series() && !is_named_as_sample(input) && !config.selected.0.contains(*input)
    };
    others.into_iter().filter(is_stray).map(Path::to_owned).collect()
}

fn digest(config: &ProblemConfig, relative: &Path) -> Option<u64> {
    text::digest(&&*paths::join(&config.dir, relative)).ok()
}

/// `backup`, `old tests` and `Test02_old` are backups, and `bold` and `old_town` are not. Both names are folded.
pub fn is_backup(folder: &str, problem: &str) -> bool {
    let rest = if problem.chars().count() > 1 { folder.replace(problem, " ") } else { folder.to_owned() };
    let words = rest.split(|letter: char| !letter.is_alphabetic());
    let words: Vec<_> = words.filter(|word| !["", "test", "tests"].contains(word)).collect();
    let words = words.join(" ");
    BACKUP_WORDS.contains(&&words[..])
        || COPY_WORDS.contains(&&words[..]) && !has_digit(folder) && rest == folder
}

/// Tells whether the folded path `key` is marked as a backup of `original`, and not as a mere copy.
pub fn has_backup_word(key: &str, original: &str) -> bool {
    adds_word(key, original, &BACKUP_WORDS)
}

fn adds_word(key: &str, original: &str, words: &[&str]) -> bool {
    words.iter().any(|word| key.matches(word).count() > original.matches(word).count())
}

/// A folded path without the marks that copying puts on its folders and on its file.
pub fn original_path(key: &str) -> String {
    let dot = key.rfind('.').filter(|&dot| !key[dot..].contains(['/', ' '])).unwrap_or(key.len());
    let mut parts = Vec::new();
    for mut part in key[..dot].split('/') {
        while let Some(original) = original_name(part).filter(|original| !original.is_empty()) {
            part = original;
        }
        parts.push(part);
    }
    parts.join("/") + &key[dot..]
}

/// `test02` for `test02 - copy (2)`, `copy of test02`, `test02 (2)`, `test02 2` and `test02_old`.
fn original_name(name: &str) -> Option<&str> {
    let is_digit = |letter: char| letter.is_ascii_digit();
    let unnumbered = name.trim_end_matches(|letter: char| is_digit(letter) || " ()".contains(letter));
    for word in COPY_WORDS.iter().chain(&BACKUP_WORDS) {
        if let Some(start) = unnumbered.strip_suffix(word)
            && !start.ends_with(char::is_alphabetic)
        {
            return Some(start.trim_end_matches([' ', '-', '_', '(', '.']));
        }
        if let Some(rest) = name.strip_prefix(word)
            && let Some(original) = rest.strip_prefix(" of ").or(rest.strip_prefix(" của "))
        {
            return Some(original);
        }
    }
    if let Some(start) = name.strip_suffix(')') {
        return start.trim_end_matches(is_digit).strip_suffix('(').map(str::trim_end);
    }
    name.trim_end_matches(is_digit).strip_suffix(' ').filter(|start| start.ends_with(is_digit))
}
