//! The tests of a package that lists them, in its order.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::gaps::GapFinder;
use super::{Folder, bare_test};
use crate::base::names::path_key;
use crate::base::wording::listed;
use crate::base::{paths, say};
use crate::formats::{ListedTest, PackageSettings};
use crate::load::config::{ProblemConfig, group_of_each_test};
use crate::model::{Answer, Doubt, Failure, Layout, Membership, Test, Verdict};
use crate::store::{self, Listing};

/// The inputs must exist, unless `gen` is about to write them.
pub fn folder(config: &ProblemConfig, package: &PackageSettings, out: &Path, is_planned: bool) -> Folder {
    let problem_out = paths::join(out, &config.name);
    let inputs: HashSet<_> = package.listed.iter().map(|test| paths::real(&test.input)).collect();
    let mut groups = group_of_each_test(&package.plan);
    let mut tests = Vec::new();
    let mut taken = HashSet::new();
    for (index, listed) in package.listed.iter().enumerate() {
        let ListedTest { input, answer, relative, relative_answer, .. } = listed;
        let group = groups.next();
        // Several tests may have one answer in a package, but each gets its own in `out`.
        let is_first = taken.insert(path_key(relative_answer));
        let in_out = problem_out.join(if is_first {
            relative_answer.clone()
        } else {
            numbered(relative_answer, index + 1)
        });
        let size = input.metadata().ok().filter(|file| file.is_file()).map(|file| file.len());
        let is_input = inputs.contains(&paths::real(answer));
        let mut fault = None;
        if size.is_none() && !is_planned {
            let lack = if group.is_some_and(|group| package.plan[group].is_generated()) {
                say!(
                    "the package has only the command for this test\n\
                     Run `inp2out gen` to make the test."
                )
            } else {
                say!("the package lists this test, but does not hold it")
            };
            fault = Some(Failure::new(Verdict::IoError, lack.clone()).caused_by(lack).into());
        }
        let shares = if config.keys.subtask.is_empty() { listed.shares.clone() } else { Vec::new() };
        let beside = Answer { path: answer.clone(), exists: answer.is_file(), is_input };
        let in_out = Answer { exists: in_out.is_file(), path: in_out, is_input: false };
        let membership =
            Membership { shares: shares.into(), is_sample: listed.is_sample, ..Membership::default() };
        let test = bare_test(input.clone(), relative.clone(), beside, in_out);
        tests.push(Test { size, is_link: input.is_symlink(), index, membership, fault, ..test });
    }
    let has_answers_beside = tests.iter().any(|test| test.beside.exists);
    tests.retain(|test| config.selects(&test.relative) && config.claims(&test.relative));
    let files = tests.iter().flat_map(|test| [&test.input, &test.beside.path]);
    let folders: HashSet<_> = files.map(|file| paths::folder_of(file)).collect();
    let beside: Vec<_> =
        folders.into_iter().flat_map(|folder| Listing::of(folder, |_| false).leftovers).collect();
    store::restore_answers(&mut tests, &beside);
    let leftovers = [beside, Listing::of(&problem_out, |_| true).leftovers].concat();
    let doubts =
        if config.is_for_marks && !is_planned { doubts(config, package, &tests) } else { Vec::new() };
    let package = config.package.clone().map(Ok);
    Folder { tests, has_answers_beside, doubts, leftovers, package, ..Folder::default() }
}

fn doubts(config: &ProblemConfig, package: &PackageSettings, tests: &[Test]) -> Vec<Doubt> {
    let gone: Vec<_> = tests.iter().filter(|test| test.size.is_none()).map(|test| &test.input).collect();
    if gone.is_empty() {
        // Some judges list no tests, and take the inputs that they find.
        let files = Listing::of(&config.dir, |_| true).files;
        return GapFinder::new(config, tests, &files, Layout::known()).doubts(None, &files);
    }
    let finding = say!(
        "the package lists {count} {count|test|tests} that it does not hold: {inputs}",
        count = gone.len(),
        inputs = listed(gone)
    );
    let remedy = if package.plan.iter().any(|group| group.is_generated()) {
        say!("Run `inp2out gen` to make the tests that have a command.")
    } else {
        say!("Put each input back, or take it out of the package's list.")
    };
    vec![Doubt { finding, remedy }]
}

fn numbered(file: &Path, number: usize) -> PathBuf {
    let mut name = std::ffi::OsString::from(format!("{number}-"));
    name.push(file.file_name().unwrap_or_default());
    file.with_file_name(name)
}
