//! Finds the tests in a problem's folder, and their answers.

mod extras;
mod gaps;
mod inference;
mod inputs;
mod listed;
mod listings;
mod naming;
mod numbering;
mod pairing;
mod renumber;
mod series;
#[cfg(test)]
mod tests;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use rayon::prelude::*;

pub use extras::{folders as extra_folders, has_backup_word, inputs_among, is_backup, original_path};
pub use inference::{infer, with_inferred};
pub use inputs::{are_tests, folded_stem, is_trace_of_tests, passed_over, shape};
pub use listings::{Listings, is_inferred_input, is_tools_own};
pub use naming::twin_key;

use self::gaps::GapFinder;
use self::naming::{ExistingAnswers, Naming};
use self::numbering::ExistingInput;
use self::pairing::{AnswerFolder, Pairing};
use super::config::ProblemConfig;
use crate::base::names::{natural_order, path_key};
use crate::base::wording::listed;
use crate::base::{Message, cannot_read_folder, fail, paths, say};
use crate::formats::PackageSettings;
use crate::model::{
    Answer, Doubt, EventSink, Failure, Layout, Membership, Points, Proof, Silent, Test, Verdict,
};
use crate::store::{self, ListedFile, Listing, Manifest, archive};

/// What `gen` is to write.
#[derive(Clone, Copy)]
struct Plan<'a> {
    count: usize,
    /// Tells which files `gen` wrote before.
    manifest: &'a Manifest,
}

#[derive(Default)]
pub struct Folder {
    /// The tests that were asked for. Their points and limits are not resolved yet.
    pub tests: Vec<Test>,
    /// Some input, asked for or not, has an answer beside it.
    pub has_answers_beside: bool,
    /// Answers that have no input.
    pub orphans: Vec<PathBuf>,
    pub doubts: Vec<Doubt>,
    pub rival_answers: HashMap<PathBuf, Vec<PathBuf>>,
    pub inputs_in_out: Vec<PathBuf>,
    pub leftovers: Vec<PathBuf>,
    pub unplanned: Vec<Test>,
    /// The settings of the judge's package that the folder is, if it is one.
    pub package: Option<Result<Arc<PackageSettings>, Failure>>,
    pub layout: Option<Layout>,
}

impl Folder {
    pub fn read(config: &ProblemConfig, listings: &Listings, events: &dyn EventSink) -> Result<Self> {
        config.dir.read_dir().map_err(cannot_read_folder(&config.dir))?;
        Ok(match config.listing() {
            Some(package) => listed::folder(config, package, listings.out, false),
            None => Self::assemble(config, listings, None, events),
        })
    }

    /// The folder with the `count` tests that `gen` is to write, whether they exist or not.
    pub fn planned(
        config: &ProblemConfig,
        listings: &Listings,
        count: usize,
        manifest: &Manifest,
        events: &dyn EventSink,
    ) -> Result<Self> {
        if let Some(package) = config.listing() {
            let folder = listed::folder(config, package, listings.out, true);
            if count != folder.tests.len() {
                fail!(
                    "{name} has {listed} tests, but its package's commands give {count}",
                    name = config.name,
                    listed = folder.tests.len(),
                    count
                );
            }
            return Ok(folder);
        }
        let folder = Self::assemble(config, listings, Some(Plan { count, manifest }), events);
        if let Some(test) = folder.tests.iter().find(|test| !config.claims(&test.relative)) {
            fail!(
                "{input} would not be a test of {name}\n\
                 Change the `files` or the `name` of the problem.",
                input = test.input,
                name = config.name
            );
        }
        Ok(folder)
    }

    fn assemble(
        config: &ProblemConfig,
        listings: &Listings,
        plan: Option<Plan>,
        events: &dyn EventSink,
    ) -> Self {
        let problem_out = paths::join(listings.out, &config.name);
        let (mut beside, in_out) =
            rayon::join(|| listings.of_problem(config, &[]), || Listing::of(&problem_out, |_| true));
        let extra_folders = extras::folders(config, &beside.files);
        extras::remove(config, &mut beside.files, &extra_folders, events);
        let mut package = super::packages::of_folder(config, &beside.files);
        let mut is_partial = listings.is_shared(config) && config.keys.files.is_some();
        // A package may name any file as an answer or as its checker.
        if is_partial && config.package.is_none() && matches!(package, Some(Ok(_))) {
            beside = listings.whole(config);
            extras::remove(config, &mut beside.files, &extra_folders, &Silent);
            is_partial = false;
            package = super::packages::of_folder(config, &beside.files);
        }
        // The file names in a package that lists its tests are not the names of the tests.
        let declared = match &package {
            Some(Ok(package)) if package.listed.is_empty() => package,
            _ => &PackageSettings::default(),
        };
        if needs_other_tests(config, &beside.files) {
            beside = listings.with_unselected(config);
            extras::remove(config, &mut beside.files, &extra_folders, &Silent);
            is_partial = false;
        }
        let layouts = listings.layouts(config, if is_partial { None } else { Some(&beside.files) });
        let layouts = inputs::with_declared(config, layouts, &declared.input_files);
        let mut doubts = Vec::new();
        let mut all_files = Vec::new();
        if config.is_for_marks {
            all_files = beside.files.clone();
            let extra = extras::inputs(config, &beside.files, &layouts, &mut doubts);
            extras::remove(config, &mut beside.files, &extra, events);
        }
        let (layout, mut on_disk) =
            inputs::choose(config, layouts.clone(), &beside.files, &declared.input_files, events);
        on_disk.par_sort_unstable_by(|a, b| natural_order(&a.relative, &b.relative));
        let (planned, generated) =
            plan.map(|plan| plan_inputs(config, &layout, &on_disk, plan)).unwrap_or_default();
        let planned_inputs: Vec<_> = planned.iter().collect();
        let inputs = if plan.is_some() { &planned_inputs } else { &on_disk };
        // An answer may be there before its input.
        let beside =
            if plan.is_some() && is_partial { &listings.of_problem(config, &planned) } else { &beside };

        let mut naming = Naming::new(&layout, &config.keys, declared);
        let answers_beside = ExistingAnswers::among(&beside.files, &naming);
        let answers_in_out = ExistingAnswers::among(&in_out.files, &naming);
        naming.follow(&[&on_disk[..], &planned_inputs].concat(), &[&answers_beside, &answers_in_out]);
        let pairing = Pairing {
            config,
            naming,
            beside: AnswerFolder { path: &config.dir, existing: answers_beside },
            in_out: AnswerFolder { path: &problem_out, existing: answers_in_out },
        };
        let mut tests = pairing.selected_tests(inputs);
        store::restore_answers(&mut tests, &beside.leftovers);
        let in_plan: HashSet<_> = planned.iter().map(|input| &*input.relative).collect();
        let has_left = |old: &&&ListedFile| config.selects_all() && !in_plan.contains(&*old.relative);
        let unplanned = generated.iter().filter(has_left).map(|old| pairing.test(old, None)).collect();
        for (relative, error) in &beside.unreadable {
            if plan.is_none() && config.selects(relative) {
                let folder = ListedFile { relative: relative.clone(), is_link: false };
                let fault = say!("cannot look for tests in this folder: {error}", error);
                tests.push(pairing.test(&folder, Some(fault.into())));
            }
        }

        let has_answers_beside = tests.iter().any(|test| test.beside.exists)
            || inputs.iter().any(|input| pairing.has_answer_beside(input));
        let used = package.as_ref().and_then(|package| package.as_ref().ok()?.file.as_deref());
        if plan.is_none()
            && !matches!(package, Some(Err(_)))
            && let Some(ignored) = super::packages::ignored(config, &beside.files, &layouts, used)
        {
            // The ignored settings may name other files, or another checker.
            let fault =
                Arc::new(Failure::new(Verdict::IoError, ignored.doubt.clone()).caused_by(&config.dir));
            for test in &mut tests {
                if ignored.dirs.iter().any(|dir| test.relative.starts_with(dir)) {
                    test.fault = Some(Arc::clone(&fault));
                }
            }
            doubts = vec![ignored.doubt];
        } else if plan.is_none() && config.is_for_marks {
            // The listing of a shared folder has no answer that lacks its input. One loose test is like no other.
            if is_partial && (tests.len() > 1 || tests.iter().any(|test| test.relative.iter().count() > 1)) {
                all_files = listings.whole(config).files;
            }
            let gaps = GapFinder::new(config, &tests, &all_files, &layouts);
            doubts.extend(gaps.doubts(Some(&layout), &beside.files));
            if !has_answers_beside {
                doubts.extend(gaps.doubt_in_out(&problem_out, &in_out.files));
            }
        }

        let looks_like_input = |file: &&PathBuf| layout.includes(file) || Layout::inp().includes(file);
        let files_in_out = in_out.files.iter().map(|file| &file.relative);
        Self {
            has_answers_beside,
            doubts,
            rival_answers: pairing.rival_answers(inputs),
            orphans: pairing.orphans(&beside.files, &tests),
            inputs_in_out: files_in_out.filter(looks_like_input).map(|file| problem_out.join(file)).collect(),
            leftovers: [&beside.leftovers[..], &in_out.leftovers].concat(),
            package,
            layout: Some(layout),
            tests,
            unplanned,
        }
    }
}

/// A test that has only its paths. Its points and limits are resolved later.
pub fn bare_test(input: PathBuf, relative: PathBuf, beside: Answer, in_out: Answer) -> Test {
    Test {
        input,
        relative,
        size: None,
        is_link: false,
        index: 0,
        beside,
        in_out,
        other_outputs: Box::default(),
        membership: Membership::default(),
        points: Points::ZERO,
        time_limit: Duration::ZERO,
        memory_limit: 0,
        fault: None,
    }
}

/// Whether an `input.txt` is a test, and where its answer is, may rest on files that were not asked for.
fn needs_other_tests(config: &ProblemConfig, files: &[ListedFile]) -> bool {
    if config.selects_all() {
        return false;
    }
    let paths = || files.iter().map(|file| &*file.relative);
    for layout in config.keys.layouts() {
        let is_input = |path: &&Path| layout.includes(path) && config.selects(path) && config.claims(path);
        let Some(input) = paths().find(is_input) else { continue };
        // The answers of `tests` may lie in a folder beside it. Those of `Test01` do not.
        let folder = path_key(input.parent().unwrap_or(input));
        let may_lie_apart = !folder.is_empty() && !folder.ends_with(|digit: char| digit.is_ascii_digit());
        let answers: Vec<_> = layout.answers(input).map(|(_, name)| path_key(&name)).collect();
        return layout.proof != Proof::Name
            || may_lie_apart && !paths().any(|path| answers.contains(&path_key(path)));
    }
    true
}

/// The inputs that `gen` is to write, and the `inputs` that it wrote before.
fn plan_inputs<'a>(
    config: &ProblemConfig,
    layout: &Layout,
    inputs: &[&'a ListedFile],
    plan: Plan,
) -> (Vec<ListedFile>, Vec<&'a ListedFile>) {
    let existing = |input: &&'a ListedFile| {
        let path = paths::join(&config.dir, &input.relative);
        let is_generated = !input.is_link && plan.manifest.has(&input.relative, &&*path);
        ExistingInput { relative: &input.relative, is_generated }
    };
    let existing: Vec<_> = inputs.par_iter().map(existing).collect();
    let planned = numbering::paths(config, layout, &existing, plan.count).into_iter();
    let generated = inputs.iter().zip(&existing).filter(|(_, input)| input.is_generated);
    (
        planned.map(|relative| ListedFile { relative, is_link: false }).collect(),
        generated.map(|(&input, _)| input).collect(),
    )
}

/// For a message. Of the known layouts, only the usual names are spelled out.
pub fn input_names(layouts: &[Layout]) -> String {
    let sure = layouts.iter().filter(|layout| layout.proof == Proof::Name);
    let names: Vec<_> = sure.map(|layout| layout.inputs.to_string()).collect();
    names.join(", ") + if names.len() < layouts.len() { ", input.txt…" } else { "" }
}

pub fn explain_no_input(ProblemConfig { dir, keys, selected, .. }: &ProblemConfig) -> Message {
    let places = Message::joined(", ", selected.0.iter().map(|relative| paths::tidy(&dir.join(relative))));
    let mut lines =
        vec![say!("no input ({names}) found in {places}", names = input_names(&keys.layouts()), places)];
    if keys.files.is_some() {
        lines.push(say!("Check the pattern in --files, or in the key `files`."));
    } else {
        lines.push(say!("If your inputs have other names, use --input-ext or --input-pattern."));
    }
    let files = dir.read_dir().into_iter().flatten().flatten().map(|file| paths::join(dir, file.file_name()));
    let mut archives: Vec<_> = files.filter(|file| archive::is_named_so(file)).collect();
    if !archives.is_empty() {
        archives.sort();
        lines.push(say!(
            "To read an archive, give its name in the command: {archives}",
            archives = listed(archives)
        ));
    }
    Message::lines(lines)
}
