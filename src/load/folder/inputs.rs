//! Tells tests from the files that are only named like them, and picks a problem's layout.

use std::cell::LazyCell;
use std::collections::{HashMap, HashSet};
use std::hash::Hash;
use std::path::{Path, PathBuf};

use crate::base::names::{folded, path_key, unicode};
use crate::base::wording::listed;
use crate::base::{Message, paths, say};
use crate::formats::is_settings_file;
use crate::load::config::ProblemConfig;
use crate::model::{EventSink, Layout, Proof};
use crate::program::is_answer_like;
use crate::store::ListedFile;

/// Equal for names that differ only in their numbers. `2a` at the end counts as a number.
pub fn shape(name: &str) -> String {
    let cut = name.trim_end_matches(|letter: char| letter.is_ascii_lowercase());
    let name = if cut.ends_with(|digit: char| digit.is_ascii_digit()) { cut } else { name };
    runs(name)
        .map(|run| if run.starts_with(|digit: char| digit.is_ascii_digit()) { "0" } else { run })
        .collect()
}

/// Tells whether a file shows that the problem `name` has had inputs: Themis's settings, or the answer of a test.
/// The path starts from the problem's folder.
pub fn is_trace_of_tests(file: &Path, name: &str) -> bool {
    let is_test = |part: &str| part.trim_start_matches("test").parse::<u32>().is_ok();
    let key = stem_key(file);
    let parts: Vec<_> = key.split('/').filter(|part| !["test", "tests"].contains(part)).collect();
    let is_answer = is_answer_like(&unicode(file));
    match parts[..] {
        [stem] => is_settings_file(file) || is_answer && (is_test(stem) || stem == folded(name)),
        [folder, _] => is_answer && (is_test(folder) || folder.starts_with("test")),
        _ => false,
    }
}

pub fn folded_stem(path: &Path) -> String {
    folded(path.file_stem().unwrap_or_default())
}

/// Equal for an input and its answer in the usual layouts.
pub fn stem_key(path: &Path) -> String {
    path_key(&path.with_extension(""))
}

pub fn has_digit(text: &str) -> bool {
    text.contains(|letter: char| letter.is_ascii_digit())
}

/// The runs of digits and of other characters, in turn.
pub fn runs(text: &str) -> impl Iterator<Item = &str> {
    let runs = text.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    runs.flat_map(str::from_utf8)
}

/// For each of `files`, which are named as the inputs of `layout`, whether it has the proof that the layout asks for.
/// Files with one `series` vouch for each other.
pub fn are_tests<K: Hash + Eq>(
    layout: &Layout,
    files: &[&Path],
    has_answer: impl Fn(&Path) -> bool,
    series: impl Fn(&Path) -> K,
) -> Vec<bool> {
    if layout.proof == Proof::Name {
        return vec![true; files.len()];
    }
    let mut all = HashMap::<_, (usize, bool)>::new();
    for file in files {
        let (count, is_answered) = all.entry(series(file)).or_default();
        *count += 1;
        *is_answered = *is_answered || has_answer(file);
    }
    let is_proven = |(count, is_answered)| is_answered || count > 1 && layout.proof != Proof::Answer;
    files.iter().map(|file| is_proven(all[&series(file)])).collect()
}

/// The first layout in which the problem has a test, and its inputs. `declared` are a package's input files.
pub fn choose<'a>(
    config: &ProblemConfig,
    mut layouts: Vec<Layout>,
    files: &'a [ListedFile],
    declared: &[String],
    events: &dyn EventSink,
) -> (Layout, Vec<&'a ListedFile>) {
    // Of the names that a package declares, only the first is a test's.
    let is_other_input = |file: &ListedFile| {
        let has_name = |name: &String| file.relative.file_name().map(folded) == Some(folded(name));
        declared.iter().position(has_name).is_some_and(|index| index > 0)
    };
    let mut named = vec![Vec::new(); layouts.len()];
    for file in files {
        if let Some(index) = layouts.iter().position(|layout| layout.includes(&file.relative))
            && config.claims(&file.relative)
            && !is_other_input(file)
        {
            named[index].push(file);
        }
    }
    let present = LazyCell::new(|| files.iter().map(|file| path_key(&file.relative)).collect::<HashSet<_>>());
    let has_answer = |layout: &Layout, input: &Path| {
        layout.answers(input).any(|(_, name)| present.contains(&path_key(&name)))
    };
    let sift = |layout: &Layout, named: Vec<&'a ListedFile>| -> (Vec<_>, Vec<_>) {
        let paths: Vec<_> = named.iter().map(|file| &*file.relative).collect();
        let series =
            |input: &Path| (input.iter().count(), input.file_name().map(|name| shape(&folded(name))));
        let mut proofs = are_tests(layout, &paths, |input| has_answer(layout, input), series).into_iter();
        named.into_iter().partition(|file| {
            let is_numbered = || has_digit(&path_key(&file.relative));
            proofs.next() == Some(true)
                || config.selected.0.contains(&file.relative)
                || layout.proof != Proof::Answer && is_numbered()
        })
    };
    let (mut found, strays): (Vec<_>, Vec<_>) =
        layouts.iter().zip(named).map(|(layout, named)| sift(layout, named)).unzip();

    let chosen = found.iter().position(|files| files.iter().any(|file| config.selects(&file.relative)));
    let used = chosen.unwrap_or(0);
    let name = &config.name;
    let test_folders =
        LazyCell::new(|| found[used].iter().map(|file| file.relative.parent()).collect::<HashSet<_>>());
    for (index, layout) in layouts.iter().enumerate() {
        // An `input.txt` with no answer, beside a test, is a file of that test.
        let is_test = |file: &Path| {
            layout.proof == Proof::Name || has_answer(layout, file) || !test_folders.contains(&file.parent())
        };
        let files = found[index].iter().map(|file| &file.relative);
        let count = if index == used {
            0
        } else {
            files.filter(|file| config.selects(file) && is_test(file)).count()
        };
        // For marks, the tests of a second layout are a doubt.
        if count > 0 && !config.is_for_marks {
            events.advise(say!(
                "{name}: skipped {count} {count|file|files} named {pattern}\n\
                 The inputs of this problem are named {used}.",
                name,
                count,
                pattern = layout.inputs.to_string(),
                used = layouts[used].inputs.to_string()
            ));
        }
        let selected = strays[index].iter().filter(|file| config.selects(&file.relative));
        let strays: Vec<_> = selected.map(|file| paths::join(&config.dir, &file.relative)).collect();
        if !strays.is_empty() && chosen.is_none_or(|chosen| chosen == index) {
            events.advise(say!("{name}: {warning}", name, warning = passed_over(&strays)));
        }
    }
    (layouts.swap_remove(used), found.swap_remove(used))
}

pub fn passed_over(strays: &[PathBuf]) -> Message {
    say!(
        "skipped {count} {count|file|files} with an input's name but no answer: {files}\n\
         To use such files as tests, set `input_pattern`.",
        count = strays.len(),
        files = listed(strays)
    )
}

/// The layout that the keys name, or else the package's layout and then the known layouts.
pub fn with_declared(config: &ProblemConfig, mut layouts: Vec<Layout>, declared: &[String]) -> Vec<Layout> {
    if let Some(name) = declared.first()
        && !config.keys.names_inputs()
        && !config.keys.sure_layouts().iter().any(|layout| layout.includes(name.as_ref()))
    {
        layouts.insert(0, Layout::of_file_name(name));
    }
    layouts
}
