//! Proposes subtasks from folders such as `Sub1`, and from names such as `x.in.2a` and `sub1_03.inp`.

use std::path::Path;

use serde::Serialize;

use super::files_key::escaped;
use super::grouping::InputGroup;
use super::stems;
use super::tree::{Tree, parent};
use crate::base::names::{folded, unicode, with_slashes};
use crate::load::config::Glob;
use crate::load::resolve::subtasks::is_named_as_sample;

/// More than this many groups are some other numbering.
const MOST: usize = 50;

#[derive(Serialize)]
pub struct ProposedSubtask {
    pub name: String,
    /// One point a test, as with no subtasks, since a folder does not say what it is worth.
    pub points: usize,
    pub files: String,
}

/// The name of an input's subtask, and the pattern of all the inputs in that subtask.
type Rule = fn(&Path) -> Option<(String, String)>;

/// Empty unless every test is a sample or in exactly one of them. A package says by itself what its tests are worth.
pub fn of(tree: &Tree, group: &InputGroup) -> Vec<ProposedSubtask> {
    if tree.settings.iter().any(|file| group.dir.starts_with(parent(file))) {
        return Vec::new();
    }
    let inputs = group.relative_inputs();
    // `x.in.1` and `x.in.2` alone are tests, and no subtasks.
    let has_letter =
        |input: &&Path| by_letter(input).is_some_and(|(name, _)| !unicode(input).ends_with(&name));
    let rules: &[Rule] =
        if inputs.iter().any(has_letter) { &[by_folder, by_word, by_letter] } else { &[by_folder, by_word] };
    rules.iter().find_map(|&rule| following(rule, &inputs)).unwrap_or_default()
}

fn following(rule: Rule, inputs: &[&Path]) -> Option<Vec<ProposedSubtask>> {
    let mut all = Vec::<ProposedSubtask>::new();
    for input in inputs.iter().filter(|input| !is_named_as_sample(input)) {
        let (name, files) = rule(input)?;
        match all.iter_mut().find(|subtask| subtask.name == name) {
            Some(subtask) => subtask.points += 1,
            None => all.push(ProposedSubtask { name, points: 1, files }),
        }
        if all.len() > MOST {
            return None;
        }
    }
    let is_exact = |subtask: &ProposedSubtask| {
        let Ok(glob) = subtask.files.parse::<Glob>() else { return false };
        inputs.iter().all(|input| {
            let is_member =
                !is_named_as_sample(input) && rule(input).is_some_and(|(name, _)| name == subtask.name);
            glob.matches(input) == is_member
        })
    };
    if all.len() > 1 && all.iter().all(is_exact) { Some(all) } else { None }
}

fn by_folder(input: &Path) -> Option<(String, String)> {
    let is_subtask =
        |folder: &&Path| stems::is_numbered_subtask(&folded(folder.file_name().unwrap_or_default()));
    let folder = input.ancestors().skip(1).find(is_subtask)?;
    Some((unicode(folder.file_name()?), format!("{}/*", escaped(&with_slashes(folder)))))
}

fn by_word(input: &Path) -> Option<(String, String)> {
    let file = unicode(input.file_name()?);
    let end = file.find(|letter: char| letter.is_ascii_digit())?;
    let name = &file[..end + file[end..].find(|letter: char| !letter.is_ascii_digit())?];
    stems::is_numbered_subtask(&folded(name)).then(|| (name.to_owned(), format!("{}[!0-9]*", escaped(name))))
}

/// A subtask with one test may have no letter.
fn by_letter(input: &Path) -> Option<(String, String)> {
    let file = unicode(input.file_name()?);
    let (start, end) = file.rsplit_once('.')?;
    let number = end.trim_end_matches(|letter: char| letter.is_ascii_alphabetic());
    number.parse::<u32>().ok()?;
    let start = format!("{}.{number}", escaped(start));
    Some((number.to_owned(), format!("{{{start},{start}[a-z]*}}")))
}
