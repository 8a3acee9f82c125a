//! Pairs inputs with their answers, beside them and in `out`.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::bare_test;
use super::naming::{ExistingAnswers, Naming, twin_key};
use crate::base::names::{natural_order, path_key};
use crate::base::{paths, say};
use crate::load::config::ProblemConfig;
use crate::model::{Answer, Doubt, Failure, Place, Reason, Test, Verdict, answer_words};
use crate::store::ListedFile;

pub struct Pairing<'a> {
    pub config: &'a ProblemConfig,
    pub naming: Naming<'a>,
    pub beside: AnswerFolder<'a>,
    pub in_out: AnswerFolder<'a>,
}

pub struct AnswerFolder<'a> {
    pub path: &'a Path,
    pub existing: ExistingAnswers<'a>,
}

impl<'a> Pairing<'a> {
    pub fn selected_tests(&self, inputs: &[&ListedFile]) -> Vec<Test> {
        let faults = self.shared_answers(inputs);
        let indices: Vec<_> =
            (0..inputs.len()).filter(|&index| self.config.selects(&inputs[index].relative)).collect();
        let test = |index: usize| Test {
            index,
            ..self.test(inputs[index], faults.get(&index).cloned().map(Reason::Doubt))
        };
        indices.into_par_iter().map(test).collect()
    }

    pub fn has_answer_beside(&self, input: &ListedFile) -> bool {
        self.existing_answer(input, &self.beside.existing).is_some_and(|found| !self.is_input(found))
    }

    fn existing_answer(&self, input: &ListedFile, existing: &ExistingAnswers<'a>) -> Option<&'a Path> {
        if existing.is_empty() {
            return None;
        }
        self.existing_names(input, existing).first().copied()
    }

    /// The answer, and then the other files that could be the answer.
    fn existing_names(&self, input: &ListedFile, existing: &ExistingAnswers<'a>) -> Vec<&'a Path> {
        let names = self.naming.names(&input.relative);
        let mut found: Vec<_> =
            names.iter().filter_map(|name| existing.find(&input.relative, name)).collect();
        found.dedup();
        if found.len() > 1 {
            found.sort_by_key(|name| Reverse(answer_words(&path_key(name))));
        }
        found
    }

    /// `name` is below the problem's folder.
    fn is_input(&self, name: &Path) -> bool {
        self.naming.layout.includes(name)
    }

    fn new_answer(&self, input: &Path, existing: &ExistingAnswers) -> PathBuf {
        existing.respelled(input, self.naming.names(input).swap_remove(0))
    }

    pub fn orphans(&self, files: &[ListedFile], tests: &[Test]) -> Vec<PathBuf> {
        let (answers, others): (Vec<_>, Vec<_>) = files
            .iter()
            .map(|file| &file.relative)
            .partition(|relative| self.naming.could_be_answer(relative) && !self.is_input(relative));
        if answers.len() == tests.iter().filter(|test| test.beside.exists).count() {
            return Vec::new();
        }
        let config = self.config;
        let layouts = config.keys.layouts();
        let names = |input: &PathBuf| -> Vec<_> {
            match layouts.iter().find(|layout| layout.includes(input)) {
                _ if self.is_input(input) => {
                    self.naming.other_outputs(input).chain(self.naming.names(input)).collect()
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
        let mut orphans: Vec<_> = answers
            .into_iter()
            .filter(is_orphan)
            .map(|relative| paths::join(&self.config.dir, relative))
            .collect();
        orphans.sort_by(|a, b| natural_order(a, b));
        orphans
    }

    pub fn test(&self, entry: &ListedFile, fault: Option<Reason>) -> Test {
        let input = paths::join(&self.config.dir, &entry.relative);
        let size = input.metadata().ok().filter(|metadata| metadata.is_file()).map(|metadata| metadata.len());
        // `other_output` is the name of the answer for an output file after the first.
        let answer = |place: Place, other_output: Option<&Path>| {
            let AnswerFolder { path: folder, existing } =
                if place == Place::Out { &self.in_out } else { &self.beside };
            let found = match other_output {
                Some(name) => existing.find(&entry.relative, name),
                None => self.existing_answer(entry, existing),
            };
            let name = match found.or(other_output) {
                Some(name) => name.to_owned(),
                None => self.new_answer(&entry.relative, existing),
            };
            let path = paths::join(folder, &name);
            let is_input = place == Place::Beside && self.is_input(&name)
                || found.is_some() && self.leads_to_input(&path, &name, &input, size);
            Answer { path, exists: found.is_some() && !is_input, is_input }
        };
        let test = |other_output: Option<&Path>| {
            let beside = answer(Place::Beside, other_output);
            let in_out = answer(Place::Out, other_output);
            Test {
                size,
                is_link: entry.is_link,
                ..bare_test(input.clone(), entry.relative.clone(), beside, in_out)
            }
        };
        Test {
            other_outputs: self.naming.other_outputs(&entry.relative).map(|name| test(Some(&name))).collect(),
            fault: fault.map(|fault| Failure::new(Verdict::IoError, fault).into()),
            ..test(None)
        }
    }

    /// Tells whether `answer` is a link to any input, or is `input` itself under another name.
    fn leads_to_input(&self, answer: &Path, name: &Path, input: &Path, input_size: Option<u64>) -> bool {
        let Ok(mut file) = answer.symlink_metadata() else { return false };
        if file.is_symlink() {
            let target = paths::real(answer);
            if self.is_input(target.strip_prefix(&self.config.real_dir).unwrap_or(&target))
                && !self.is_input(name)
            {
                return true;
            }
            file = target.metadata().unwrap_or(file);
        }
        file.is_file()
            && Some(file.len()) == input_size
            && same_file::is_same_file(answer, input).unwrap_or(false)
    }

    /// By the path of an answer, the other files that could be that answer.
    pub fn rival_answers(&self, inputs: &[&ListedFile]) -> HashMap<PathBuf, Vec<PathBuf>> {
        let mut all = HashMap::new();
        for AnswerFolder { path: folder, existing } in [&self.beside, &self.in_out] {
            let with_rivals = |input: &&ListedFile| {
                let answer = self.existing_answer(input, existing)?;
                let names = self.naming.rival_names(&input.relative);
                let twins = names.iter().flat_map(|name| existing.twins(&input.relative, name));
                // Beside `1.ok`, `1.out` is somebody's output. Beside `1.ans`, it may be the answer.
                let rank = |name: &Path| answer_words(&path_key(name));
                let is_equal = |twin: &Path| has_extension(answer, "ans") || rank(twin) == rank(answer);
                let rivals = twins.filter(|&twin| twin != answer && !self.is_input(twin) && is_equal(twin));
                let mut rivals: Vec<_> = rivals.map(|rival| paths::join(folder, rival)).collect();
                rivals.dedup();
                if rivals.is_empty() { None } else { Some((paths::join(folder, answer), rivals)) }
            };
            all.extend(inputs.par_iter().filter_map(with_rivals).collect::<Vec<_>>());
        }
        all
    }

    /// The faults of the inputs that would share an answer, by the index of the input.
    fn shared_answers(&self, inputs: &[&ListedFile]) -> HashMap<usize, Doubt> {
        let key = |input: &&ListedFile| match self.existing_answer(input, &self.beside.existing) {
            Some(found) => twin_key(found),
            None => twin_key(&self.new_answer(&input.relative, &self.beside.existing)),
        };
        let keys: Vec<_> = inputs.par_iter().map(key).collect();
        let mut faults = HashMap::new();
        let mut owners = HashMap::with_capacity(keys.len());
        for (index, key) in keys.iter().enumerate() {
            if let Some(earlier) = owners.insert(key, index) {
                for (this, other) in [(index, earlier), (earlier, index)] {
                    let other = paths::join(&self.config.dir, &inputs[other].relative);
                    let finding = say!("this input and {other} would have the same answer file", other);
                    faults.insert(this, Doubt { finding, remedy: say!("Rename one of the two inputs.") });
                }
            }
        }
        faults
    }
}

fn has_extension(name: &Path, wanted: &str) -> bool {
    name.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}
