//! Pairs inputs with their answers, beside them and in `out`.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::time::Duration;

use rayon::prelude::*;

use super::inputs::path_key;
use super::naming::{ExistingAnswers, Naming, twin_key};
use crate::base::names::natural_order;
use crate::base::{Message, paths, say};
use crate::load::ProblemConfig;
use crate::model::{Answer, EventSink, Failure, Points, Test, Verdict};
use crate::store::ListedFile;

pub struct Pairing<'a> {
    pub dir: &'a Path,
    pub real_dir: &'a Path,
    pub out: &'a Path,
    pub naming: Naming<'a>,
    /// Beside the inputs, and in `out`.
    pub existing: [ExistingAnswers<'a>; 2],
}

impl<'a> Pairing<'a> {
    /// The tests of the `inputs` that are `wanted`.
    pub fn tests(&self, inputs: &[&ListedFile], wanted: impl Fn(&Path) -> bool) -> Vec<Test> {
        let faults = self.shared_answers(inputs);
        let indices: Vec<_> = (0..inputs.len()).filter(|&index| wanted(&inputs[index].relative)).collect();
        indices
            .into_par_iter()
            .map(|index| Test { index, ..self.test(inputs[index], faults.get(&index).cloned()) })
            .collect()
    }

    pub fn has_answer_beside(&self, input: &ListedFile) -> bool {
        self.existing_answer(input, &self.existing[0]).is_some_and(|found| !self.is_input(found))
    }

    fn existing_answer(&self, input: &ListedFile, existing: &ExistingAnswers<'a>) -> Option<&'a Path> {
        if existing.is_empty() {
            return None;
        }
        self.existing_names(input, existing).first().copied()
    }

    /// The answer, and then the files that would be it otherwise.
    fn existing_names(&self, input: &ListedFile, existing: &ExistingAnswers<'a>) -> Vec<&'a Path> {
        let names = self.naming.names(&input.relative);
        let mut found: Vec<_> =
            names.iter().filter_map(|name| existing.find(&input.relative, name)).collect();
        found.sort_by_key(|name| !has_extension(name, "ans"));
        found
    }

    /// `name` is below the problem's folder.
    fn is_input(&self, name: &Path) -> bool {
        self.naming.layout.includes(name)
    }

    fn new_answer(&self, input: &Path, existing: &ExistingAnswers) -> PathBuf {
        existing.respelled(input, self.naming.names(input).swap_remove(0))
    }

    pub fn orphans(&self, config: &ProblemConfig, files: &[ListedFile], tests: &[Test]) -> Vec<PathBuf> {
        let (answers, others): (Vec<_>, Vec<_>) = files
            .iter()
            .map(|file| &file.relative)
            .partition(|relative| self.naming.could_be_answer(relative) && !self.is_input(relative));
        if answers.len() == tests.iter().filter(|test| test.beside.exists).count() {
            return Vec::new();
        }
        let layouts = config.keys.layouts();
        let names = |input: &PathBuf| -> Vec<_> {
            match layouts.iter().find(|layout| layout.includes(input)) {
                _ if self.is_input(input) => {
                    self.naming.further(input).chain(self.naming.names(input)).collect()
                }
                Some(other) => {
                    other.answers(input).map(|(_, name)| name).chain(self.naming.names(input)).collect()
                }
                None => Vec::new(),
            }
        };
        let planned = tests.iter().map(|test| &test.relative);
        let expected: HashSet<_> =
            others.into_iter().chain(planned).flat_map(names).map(|name| path_key(&name)).collect();
        let is_orphan = |relative: &&PathBuf| {
            config.selects(relative) && config.claims(relative) && !expected.contains(&path_key(relative))
        };
        let mut orphans: Vec<_> =
            answers.into_iter().filter(is_orphan).map(|relative| paths::join(self.dir, relative)).collect();
        orphans.sort_by(|a, b| natural_order(a, b));
        orphans
    }

    pub fn test(&self, entry: &ListedFile, fault: Option<Message>) -> Test {
        let input = paths::join(self.dir, &entry.relative);
        let size = input.metadata().ok().filter(|metadata| metadata.is_file()).map(|metadata| metadata.len());
        let answer =
            |folder: &Path, existing: &ExistingAnswers<'a>, is_among_inputs: bool, further: Option<&Path>| {
                let found = further.map_or_else(
                    || self.existing_answer(entry, existing),
                    |name| existing.find(&entry.relative, name),
                );
                let name = found
                    .or(further)
                    .map_or_else(|| self.new_answer(&entry.relative, existing), Path::to_owned);
                let path = paths::join(folder, &name);
                let is_input = is_among_inputs && self.is_input(&name)
                    || found.is_some() && self.leads_to_input(&path, &name, &input, size);
                Answer { path, exists: found.is_some() && !is_input, is_input }
            };
        let test = |further: Option<&Path>| Test {
            beside: answer(self.dir, &self.existing[0], true, further),
            in_out: answer(self.out, &self.existing[1], false, further),
            other_outputs: Box::default(),
            size,
            input: input.clone(),
            relative: entry.relative.clone(),
            index: 0,
            membership: Default::default(),
            points: Points::ZERO,
            time_limit: Duration::ZERO,
            memory_limit: 0,
            is_link: entry.is_link,
            fault: None,
        };
        Test {
            other_outputs: self.naming.further(&entry.relative).map(|name| test(Some(&name))).collect(),
            fault: fault.map(|fault| Failure::new(Verdict::IoError, fault).into()),
            ..test(None)
        }
    }

    /// Tells whether `answer` is a link to any input, or is `input` itself under another name.
    fn leads_to_input(&self, answer: &Path, name: &Path, input: &Path, input_size: Option<u64>) -> bool {
        let Ok(mut file) = answer.symlink_metadata() else { return false };
        if file.is_symlink() {
            let target = paths::real(answer);
            if self.is_input(target.strip_prefix(self.real_dir).unwrap_or(&target)) && !self.is_input(name) {
                return true;
            }
            file = target.metadata().unwrap_or(file);
        }
        file.is_file()
            && Some(file.len()) == input_size
            && same_file::is_same_file(answer, input).unwrap_or(false)
    }

    pub fn warn_of_doubles(&self, inputs: &[&ListedFile], events: &dyn EventSink) {
        for (folder, existing) in
            [self.dir, self.out].into_iter().zip(&self.existing).filter(|(_, existing)| !existing.is_empty())
        {
            let double = |input: &&ListedFile| {
                let found = self.existing_names(input, existing);
                let has_out = found.iter().any(|name| has_extension(name, "out"));
                found.first().copied().filter(|name| has_out && has_extension(name, "ans"))
            };
            let doubles: Vec<_> = inputs.par_iter().filter_map(double).collect();
            if let Some(first) = doubles.first() {
                events.advise(say!(
                    "both .ans and .out exist for {count} {count|test|tests}; the .ans is the answer, as in {first}",
                    count = doubles.len(),
                    first = paths::join(folder, first)
                ));
            }
        }
    }

    /// The faults of the inputs that would share an answer, by the index of the input.
    fn shared_answers(&self, inputs: &[&ListedFile]) -> HashMap<usize, Message> {
        let key = |input: &&ListedFile| match self.existing_answer(input, &self.existing[0]) {
            Some(found) => twin_key(found),
            None => twin_key(&self.new_answer(&input.relative, &self.existing[0])),
        };
        let keys: Vec<_> = inputs.par_iter().map(key).collect();
        let mut faults = HashMap::new();
        let mut owners = HashMap::with_capacity(keys.len());
        for (index, key) in keys.iter().enumerate() {
            if let Some(earlier) = owners.insert(key, index) {
                for (this, other) in [(index, earlier), (earlier, index)] {
                    let other = paths::join(self.dir, &inputs[other].relative);
                    faults.insert(
                        this,
                        say!("it would share its answer with {other}; rename one of them", other),
                    );
                }
            }
        }
        faults
    }
}

fn has_extension(name: &Path, wanted: &str) -> bool {
    name.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}
