//! Finds the tests of a problem, and pairs each with its answer.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use log::warn;
use rayon::prelude::*;

use super::listing::{Entry, Listing};
use super::naming::{Existing, Family, Naming, twin_key};
use super::{Answer, Place, Test, TestSet, Themis};
use crate::config::{Problem, paths};
use crate::outcome::cannot;
use crate::text::names::{counted, natural_order, printable};

impl TestSet {
    /// The problems that have tests. It is an error if none has.
    pub fn find_all(problems: Vec<Problem>, out: &Path) -> Result<Vec<Self>> {
        let sets =
            problems.into_iter().map(|problem| Self::find(problem, out)).collect::<Result<Vec<_>>>()?;
        let (sets, empty): (Vec<_>, Vec<_>) = sets.into_iter().partition(|set| !set.tests.is_empty());
        let lacks: Vec<_> = empty.iter().map(Self::explain_no_input).collect();
        if sets.is_empty() {
            bail!(lacks.join("\n"));
        }
        lacks.iter().for_each(|lack| warn!("{lack}"));
        Ok(sets)
    }

    pub fn find(problem: Problem, out: &Path) -> Result<Self> {
        problem.dir.read_dir().map_err(cannot("read the folder", &problem.dir))?;
        let real_out = paths::real(out);
        let out_below = real_out.strip_prefix(&problem.real_dir).ok();
        let is_named = |below: &Path| problem.selected.iter().any(|path| path.starts_with(below));
        let enter = |below: &Path| {
            is_named(below) || Some(below) != out_below && !problem.cedes(below) && problem.selects(below)
        };
        let out = paths::join(out, &problem.name);
        let (beside, in_out) =
            rayon::join(|| Listing::of(&problem.dir, enter), || Listing::of(&out, |_| true));

        let (family, mut inputs) = choose_inputs(&problem, &beside.files);
        inputs.par_sort_unstable_by(|a, b| natural_order(&a.below, &b.below));
        let naming = Naming {
            output_ext: problem.keys.output_ext.as_ref(),
            prefers_an: Naming::uses_an(&beside.files),
        };
        let existing = [&beside, &in_out].map(|listing| Existing::among(&listing.files, &naming));
        let pairing = Pairing { dir: &problem.dir, out: &out, naming, existing };
        pairing.warn_of_doubles(&inputs);

        let faults = pairing.shared_answers(&inputs);
        let tests = inputs.par_iter().zip(faults).filter(|(input, _)| problem.selects(&input.below));
        let mut tests: Vec<_> = tests.map(|(input, fault)| pairing.test(input, fault)).collect();
        for (below, error) in beside.unreadable.iter().filter(|(below, _)| problem.selects(below)) {
            let folder = Entry { below: below.clone(), is_link: false };
            tests.push(pairing.test(&folder, Some(format!("cannot look for tests in this folder: {error}"))));
        }

        let themis = Themis::find(&problem, &beside.files, &inputs).unwrap_or_else(|damage| {
            let damage = Some(damage.into());
            tests.iter_mut().for_each(|test| test.fault.clone_from(&damage));
            None
        });
        let is_answered = |input: &&Entry| pairing.existing_answer(input, &pairing.existing[0]).is_some();
        let is_in_out = !inputs.iter().any(is_answered) && tests.iter().any(|test| test.in_out.exists);
        let answers = if is_in_out { Place::Out } else { Place::Beside };
        let orphans = pairing.orphans(&problem, &beside.files, &tests);

        let families = [family, Family::inp()];
        let looks_like_input = |file: &&Entry| families.iter().any(|family| family.includes(&file.below));
        let inputs_in_out =
            in_out.files.iter().filter(looks_like_input).map(|file| out.join(&file.below)).collect();
        let leftovers = [&beside.leftovers[..], &in_out.leftovers].concat();
        Ok(Self { problem, out, tests, themis, answers, orphans, inputs_in_out, leftovers })
    }

    fn explain_no_input(&self) -> String {
        let Problem { dir, keys, selected, .. } = &self.problem;
        let places: Vec<_> = selected.iter().map(|below| printable(paths::tidy(&dir.join(below)))).collect();
        let patterns: Vec<_> = Family::allowed(keys).iter().map(Family::pattern).collect();
        let advice = if keys.files.is_some() {
            "check the pattern of --files"
        } else {
            "for another extension, use --input-ext"
        };
        format!("no input ({}) found in {}; {advice}", patterns.join(", "), places.join(", "))
    }
}

/// The first family that the problem has, and its files.
fn choose_inputs<'a>(problem: &Problem, files: &'a [Entry]) -> (Family, Vec<&'a Entry>) {
    let mut families = Family::allowed(&problem.keys);
    let members = |family: &Family| -> Vec<_> {
        files.iter().filter(|file| family.includes(&file.below) && problem.claims(&file.below)).collect()
    };
    let mut found: Vec<_> = families.iter().map(members).collect();
    let selected: Vec<_> =
        found.iter().map(|files| files.iter().filter(|file| problem.selects(&file.below)).count()).collect();
    let chosen = selected.iter().position(|&count| count > 0).unwrap_or(0);
    for (family, &count) in families.iter().zip(&selected).skip(chosen + 1).filter(|(_, count)| **count > 0) {
        let (name, used) = (printable(&problem.name), families[chosen].pattern());
        warn!(
            "{name}: passed over {} named {}, since the inputs are {used}",
            counted(count, "file"),
            family.pattern()
        );
    }
    (families.swap_remove(chosen), found.swap_remove(chosen))
}

struct Pairing<'a> {
    dir: &'a Path,
    out: &'a Path,
    naming: Naming<'a>,
    /// Beside the inputs, and in `out`.
    existing: [Existing<'a>; 2],
}

impl<'a> Pairing<'a> {
    fn existing_answer(&self, input: &Entry, existing: &Existing<'a>) -> Option<&'a Path> {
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

    fn orphans(&self, problem: &Problem, files: &[Entry], tests: &[Test]) -> Vec<PathBuf> {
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

    fn test(&self, entry: &Entry, fault: Option<String>) -> Test {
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
            is_link: entry.is_link,
            fault: fault.map(Into::into),
        }
    }

    fn warn_of_doubles(&self, inputs: &[&Entry]) {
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
    fn shared_answers(&self, inputs: &[&Entry]) -> Vec<Option<String>> {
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
