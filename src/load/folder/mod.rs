//! Finds the tests in a problem's folder, and their answers.

mod listings;
mod naming;
mod numbering;
mod pairing;
#[cfg(test)]
mod tests;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use rayon::prelude::*;

pub use listings::Listings;
pub use naming::twin_key;

use self::naming::{ExistingAnswers, Naming};
use self::numbering::Existing;
use self::pairing::Pairing;
use super::ProblemConfig;
use crate::base::names::{folded, natural_order};
use crate::base::wording::{counted, printable};
use crate::base::{cannot, paths};
use crate::formats::{self, PackageFolder, PackageSettings};
use crate::model::{EventSink, Failure, InputPattern, Test};
use crate::store::{self, ListedFile, Listing, Manifest};

/// How many tests `gen` is to write, and which files it wrote before.
type Plan<'a> = (usize, &'a Manifest);

#[derive(Default)]
pub struct Folder {
    /// Those that were asked for. Their points and limits are not resolved yet.
    pub tests: Vec<Test>,
    /// Some input, asked for or not, has an answer beside it.
    pub has_answers_beside: bool,
    /// Answers that have no input.
    pub orphans: Vec<PathBuf>,
    pub inputs_in_out: Vec<PathBuf>,
    pub leftovers: Vec<PathBuf>,
    pub unplanned: Vec<Test>,
    /// The settings of the judge's package that the folder is, if it is one.
    pub package: Option<Result<PackageSettings, Failure>>,
    /// That of the inputs.
    pub pattern: Option<InputPattern>,
}

impl Folder {
    pub fn read(config: &ProblemConfig, listings: &Listings, events: &dyn EventSink) -> Result<Self> {
        config.dir.read_dir().map_err(cannot("read the folder", &config.dir))?;
        Ok(Self::assemble(config, listings, None, events))
    }

    /// With the tests that `gen` is to write, whether they exist or not.
    pub fn planned(
        config: &ProblemConfig,
        listings: &Listings,
        plan: Plan,
        events: &dyn EventSink,
    ) -> Result<Self> {
        let folder = Self::assemble(config, listings, Some(plan), events);
        if let Some(test) = folder.tests.iter().find(|test| !config.claims(&test.relative)) {
            let (input, name) = (printable(&test.input), printable(&config.name));
            bail!("{input} would not be a test of {name}; change its `files` or its `name`");
        }
        Ok(folder)
    }

    fn assemble(
        config: &ProblemConfig,
        listings: &Listings,
        plan: Option<Plan>,
        events: &dyn EventSink,
    ) -> Self {
        let own_out = paths::join(listings.out, &config.name);
        let (mut beside, in_out) =
            rayon::join(|| listings.own(config, &[]), || Listing::of(&own_out, |_| true));
        let mut package = read_package(config, &beside.files, events);
        let mut is_partial = listings.is_shared(config) && config.keys.files.is_some();
        // A package may name any file as an answer or as its checker.
        if is_partial && matches!(package, Some(Ok(_))) {
            (beside, is_partial) = (listings.whole(config), false);
            package = read_package(config, &beside.files, events);
        }
        let declared = package.as_ref().and_then(|package| package.as_ref().ok());
        let [input_files, output_files] =
            declared.map_or([&[][..]; 2], |package| [&package.input_files, &package.output_files]);
        let (pattern, mut inputs) = choose_inputs(config, &beside.files, input_files, events);
        inputs.par_sort_unstable_by(|a, b| natural_order(&a.relative, &b.relative));
        let (planned, generated) = plan.map(|plan| plan_inputs(config, &inputs, plan)).unzip();
        let generated = generated.unwrap_or_default();
        let inputs = planned.as_ref().map_or(inputs, |planned| planned.iter().collect());
        // An answer may be there before its input.
        let with_planned =
            planned.as_ref().filter(|_| is_partial).map(|planned| listings.own(config, planned));
        let beside = with_planned.as_ref().unwrap_or(&beside);

        let naming = Naming {
            output_ext: config.keys.output_ext.as_ref(),
            prefers_an: Naming::uses_an(&beside.files),
            input_file: input_files.first(),
            output_files: if config.keys.output_file.is_some() { &[] } else { output_files },
        };
        let existing = [beside, &in_out].map(|listing| ExistingAnswers::among(&listing.files, &naming));
        let pairing = Pairing { dir: &config.dir, out: &own_out, pattern: &pattern, naming, existing };
        pairing.warn_of_doubles(&inputs, events);
        let mut tests = pairing.tests(&inputs, |input| config.selects(input));
        store::restore_answers(&mut tests, &beside.leftovers);
        let in_plan: HashSet<_> = planned.iter().flatten().map(|input| &*input.relative).collect();
        let has_left =
            |old: &&&ListedFile| config.selects(Path::new("")) && !in_plan.contains(&*old.relative);
        let unplanned = generated.iter().filter(has_left).map(|old| pairing.test(old, None)).collect();
        for (relative, error) in
            beside.unreadable.iter().filter(|(path, _)| planned.is_none() && config.selects(path))
        {
            let folder = ListedFile { relative: relative.clone(), is_link: false };
            tests.push(pairing.test(&folder, Some(format!("cannot look for tests in this folder: {error}"))));
        }

        let patterns = [pattern.clone(), InputPattern::inp()];
        let looks_like_input =
            |file: &&ListedFile| patterns.iter().any(|pattern| pattern.includes(&file.relative));
        Self {
            has_answers_beside: tests.iter().any(|test| test.beside.exists)
                || inputs.iter().any(|input| pairing.has_answer_beside(input)),
            orphans: pairing.orphans(config, &beside.files, &tests),
            inputs_in_out: in_out
                .files
                .iter()
                .filter(looks_like_input)
                .map(|file| own_out.join(&file.relative))
                .collect(),
            leftovers: [&beside.leftovers[..], &in_out.leftovers].concat(),
            package,
            pattern: Some(pattern),
            tests,
            unplanned,
        }
    }
}

/// The inputs that `gen` is to write, and those among `inputs` that it wrote before.
fn plan_inputs<'a>(
    config: &ProblemConfig,
    inputs: &[&'a ListedFile],
    (count, manifest): Plan,
) -> (Vec<ListedFile>, Vec<&'a ListedFile>) {
    let existing = |input: &&'a ListedFile| {
        let path = paths::join(&config.dir, &input.relative);
        Existing {
            relative: &input.relative,
            is_generated: !input.is_link && manifest.has(&input.relative, &&*path),
        }
    };
    let existing: Vec<_> = inputs.par_iter().map(existing).collect();
    let planned = numbering::paths(config, &existing, count).into_iter();
    let generated = inputs.iter().zip(&existing).filter(|(_, input)| input.is_generated);
    (
        planned.map(|relative| ListedFile { relative, is_link: false }).collect(),
        generated.map(|(&input, _)| input).collect(),
    )
}

fn read_package(
    config: &ProblemConfig,
    files: &[ListedFile],
    events: &dyn EventSink,
) -> Option<Result<PackageSettings, Failure>> {
    let claimed = |pattern: &InputPattern| -> Vec<_> {
        let paths = files.iter().map(|file| file.relative.as_path());
        paths.filter(|path| pattern.includes(path) && config.claims(path)).collect()
    };
    let inputs = &config
        .keys
        .input_patterns()
        .iter()
        .map(claimed)
        .find(|inputs| !inputs.is_empty())
        .unwrap_or_default();
    let is_shared = config.keys.files.is_some();
    formats::read(&PackageFolder { dir: &config.dir, files, inputs, is_shared }, events).transpose()
}

/// The first pattern that some input of the problem has, and its files. Of `declared` names, only the first is a test's.
fn choose_inputs<'a>(
    config: &ProblemConfig,
    files: &'a [ListedFile],
    declared: &[String],
    events: &dyn EventSink,
) -> (InputPattern, Vec<&'a ListedFile>) {
    let mut patterns = config.keys.input_patterns();
    let named: Vec<_> = declared.iter().map(|name| InputPattern::FileName(folded(name))).collect();
    let is_usual = |name: &String| patterns.iter().any(|pattern| pattern.includes(name.as_ref()));
    if config.keys.input_ext.is_none() && !declared.first().is_none_or(is_usual) {
        patterns.insert(0, named[0].clone());
    }
    let is_further = |file: &&ListedFile| {
        named.iter().skip(1).any(|name| *name != named[0] && name.includes(&file.relative))
    };
    let members = |pattern: &InputPattern| -> Vec<_> {
        files
            .iter()
            .filter(|file| {
                pattern.includes(&file.relative) && config.claims(&file.relative) && !is_further(file)
            })
            .collect()
    };
    let mut found: Vec<_> = patterns.iter().map(members).collect();
    let selected: Vec<_> = found
        .iter()
        .map(|files| files.iter().filter(|file| config.selects(&file.relative)).count())
        .collect();
    let chosen = selected.iter().position(|&count| count > 0).unwrap_or(0);
    for (pattern, &count) in patterns.iter().zip(&selected).skip(chosen + 1).filter(|(_, count)| **count > 0)
    {
        let (name, files, used) = (printable(&config.name), counted(count, "file"), patterns[chosen].glob());
        events.warn(format!(
            "{name}: passed over {files} named {}, since the inputs are {used}",
            pattern.glob()
        ));
    }
    (patterns.swap_remove(chosen), found.swap_remove(chosen))
}

pub fn explain_no_input(ProblemConfig { dir, keys, selected, .. }: &ProblemConfig) -> String {
    let places: Vec<_> =
        selected.0.iter().map(|relative| printable(paths::tidy(&dir.join(relative)))).collect();
    let patterns: Vec<_> = keys.input_patterns().iter().map(InputPattern::glob).collect();
    let advice = if keys.files.is_some() {
        "check the pattern of --files"
    } else {
        "for another extension, use --input-ext"
    };
    format!("no input ({}) found in {}; {advice}", patterns.join(", "), places.join(", "))
}
