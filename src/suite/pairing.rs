//! Pairs inputs with their answers, beside them and in `out`.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use log::warn;
use rayon::prelude::*;

use super::listing::Entry;
use super::naming::{Existing, Family, Naming, twin_key};
use super::{Answer, Test};
use crate::config::{Problem, paths};
use crate::text::names::{counted, natural_order, printable};

pub struct Pairing<'a> {
    pub dir: &'a Path,
    pub out: &'a Path,
    pub naming: Naming<'a>,
    /// Beside the inputs, and in `out`.
    pub existing: [Existing<'a>; 2],
}

impl<'a> Pairing<'a> {
    pub fn existing_answer(&self, input: &Entry, existing: &Existing<'a>) -> Option<&'a Path> {
        if existing.is_empty() {
            return None;
        }
        let (new_name, other_name) = self.naming.names(&input.below);
        let mut names = [Some(&new_name), other_name.as_ref()];
        if other_name.as_deref().is_some_and(is_ans) {
            names.reverse();
        }
        names.into_iter().flatten().find_map(|name| existing.find(name))
    }

    pub fn orphans(&self, problem: &Problem, files: &[Entry], tests: &[Test]) -> Vec<PathBuf> {
        let (answers, others): (Vec<_>, Vec<_>) =
            files.iter().map(|file| &file.below).partition(|below| self.naming.could_be_answer(below));
        if answers.len() == tests.iter().filter(|test| test.beside.exists).count() {
            return Vec::new();
        }
        let families = Family::allowed(&problem.keys);
        let inputs = others.into_iter().filter(|below| families.iter().any(|family| family.includes(below)));
        let expected: HashSet<_> = inputs
            .map(|input| self.naming.names(input))
            .flat_map(|(new, other)| [Some(new), other])
            .flatten()
            .map(|name| twin_key(&name))
            .collect();
        let is_orphan = |below: &&PathBuf| {
            problem.selects(below) && problem.claims(below) && !expected.contains(&twin_key(below))
        };
        let mut orphans: Vec<_> =
            answers.into_iter().filter(is_orphan).map(|below| paths::join(self.dir, below)).collect();
        orphans.sort_by(|a, b| natural_order(a, b));
        orphans
    }

    pub fn test(&self, entry: &Entry, fault: Option<String>) -> Test {
        let answer = |folder: &Path, existing| match self.existing_answer(entry, existing) {
            Some(found) => Answer { path: paths::join(folder, found), exists: true },
            None => Answer { path: paths::join(folder, self.naming.names(&entry.below).0), exists: false },
        };
        let input = paths::join(self.dir, &entry.below);
        Test {
            size: input.metadata().ok().filter(|metadata| metadata.is_file()).map(|metadata| metadata.len()),
            input,
            below: entry.below.clone(),
            beside: answer(self.dir, &self.existing[0]),
            in_out: answer(self.out, &self.existing[1]),
            place: 0,
            is_link: entry.is_link,
            fault: fault.map(Into::into),
        }
    }

    pub fn warn_of_doubles(&self, inputs: &[&Entry]) {
        for (folder, existing) in
            [self.dir, self.out].into_iter().zip(&self.existing).filter(|(_, existing)| !existing.is_empty())
        {
            let double = |input: &&Entry| {
                let (out, ans) = self.naming.names(&input.below);
                existing.find(&ans.filter(|name| is_ans(name))?).filter(|_| existing.find(&out).is_some())
            };
            let doubles: Vec<_> = inputs.par_iter().filter_map(double).collect();
            if let Some(first) = doubles.first() {
                let (tests, first) = (counted(doubles.len(), "test"), printable(paths::join(folder, first)));
                warn!("both .ans and .out exist for {tests}; the .ans is the answer, as in {first}");
            }
        }
    }

    /// For each input, the fault if another would have the same answer.
    pub fn shared_answers(&self, inputs: &[&Entry]) -> Vec<Option<String>> {
        let keys: Vec<_> =
            inputs.par_iter().map(|input| twin_key(&self.naming.names(&input.below).0)).collect();
        let mut faults = vec![None; inputs.len()];
        let mut owners = HashMap::with_capacity(keys.len());
        for (index, key) in keys.iter().enumerate() {
            if let Some(earlier) = owners.insert(key, index) {
                for (this, other) in [(index, earlier), (earlier, index)] {
                    let other: PathBuf = paths::join(self.dir, &inputs[other].below);
                    faults[this] = Some(format!(
                        "it would share its answer with {}; rename one of them",
                        printable(other)
                    ));
                }
            }
        }
        faults
    }
}

fn is_ans(name: &Path) -> bool {
    name.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ans"))
}
