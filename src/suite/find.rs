//! Finds the tests of a problem.

use std::path::Path;

use anyhow::{Result, bail};
use log::warn;
use rayon::prelude::*;

use super::listing::{Entry, Listing};
use super::naming::{Existing, Family, Naming};
use super::pairing::Pairing;
use super::{Place, Test, TestSet, Themis, numbering};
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
        Ok(Self::assemble(problem, out, None))
    }

    /// The tests that `gen` is to write, whether they exist or not.
    pub fn planned(problem: Problem, out: &Path, count: usize) -> Result<Self> {
        let set = Self::assemble(problem, out, Some(count));
        if let Some(test) = set.tests.iter().find(|test| !set.problem.claims(&test.below)) {
            bail!(
                "{} would not be a test of {}; change its `files` or its `name`",
                printable(&test.input),
                printable(&set.problem.name)
            );
        }
        Ok(set)
    }

    pub fn without_tests(problem: Problem, out: &Path) -> Self {
        let (tests, themis, orphans, inputs_in_out, leftovers) = Default::default();
        Self {
            out: paths::join(out, &problem.name),
            problem,
            tests,
            themis,
            answers: Place::Beside,
            orphans,
            inputs_in_out,
            leftovers,
        }
    }

    fn assemble(problem: Problem, out: &Path, planned: Option<usize>) -> Self {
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
        let planned: Option<Vec<_>> = planned.map(|count| {
            let existing: Vec<_> = inputs.iter().map(|input| input.below.as_path()).collect();
            numbering::paths(&problem, &existing, count)
                .into_iter()
                .map(|below| Entry { below, is_link: false })
                .collect()
        });
        let inputs = planned.as_ref().map_or(inputs, |planned| planned.iter().collect());
        let naming = Naming {
            output_ext: problem.keys.output_ext.as_ref(),
            prefers_an: Naming::uses_an(&beside.files),
        };
        let existing = [&beside, &in_out].map(|listing| Existing::among(&listing.files, &naming));
        let pairing = Pairing { dir: &problem.dir, out: &out, naming, existing };
        pairing.warn_of_doubles(&inputs);

        let faults = pairing.shared_answers(&inputs);
        let places: Vec<_> =
            (0..inputs.len()).filter(|&place| problem.selects(&inputs[place].below)).collect();
        let test = |place: usize| Test { place, ..pairing.test(inputs[place], faults[place].clone()) };
        let mut tests: Vec<_> = places.into_par_iter().map(test).collect();
        for (below, error) in
            beside.unreadable.iter().filter(|(below, _)| planned.is_none() && problem.selects(below))
        {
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
        Self { problem, out, tests, themis, answers, orphans, inputs_in_out, leftovers }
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
