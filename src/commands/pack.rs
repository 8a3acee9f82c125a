//! `pack`: the tests as a judge wants them.

use std::collections::HashMap;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use log::warn;
use rayon::prelude::*;

use super::{Settings, Verdict, answer_places, stale};
use crate::config::paths::real;
use crate::outcome::{Failure, Outcome, Status};
use crate::pack::{Destination, Exam, Format, Package};
use crate::report::Progress;
use crate::roles::{Checker, Programs, Roles};
use crate::suite::{self, Backups, Test, TestSet};
use crate::text::Readable;
use crate::text::names::{counted, folded, printable};

pub struct Options {
    pub format: &'static dyn Format,
    pub destination: PathBuf,
    pub force: bool,
    pub dry_run: bool,
}

pub fn pack(settings: &Settings, options: &Options) -> Result<Verdict> {
    let (sets, destination) = (settings.test_sets()?, Destination(&options.destination));
    let shown = printable(destination.0);
    if destination.exists() {
        suite::check_holds_no_source(destination.0, &sets, &settings.config)?;
        if !options.force {
            bail!("{shown} exists; choose another --to, or replace it with --force");
        }
    }
    let roles = Roles::of_all(&sets, &mut Programs::default())?;
    let exams: Vec<_> = sets.iter().zip(&roles).map(|(set, roles)| Exam { set, roles }).collect();
    let packages = packages(&exams, options.format, &destination)?;
    let backups = Backups::under(&settings.config.state);
    if !options.dry_run {
        destination.write(&packages, &backups)?;
    }

    for (exam, package) in exams.iter().zip(&packages) {
        package.notes.iter().for_each(|note| warn!("{}: {note}", printable(exam.name())));
        if lies_among_tests(&destination, exam.set, settings) {
            warn!(
                "{shown} lies in {}, where it will be taken for more tests; move it away",
                printable(&exam.set.problem.dir)
            );
        }
    }
    let subjects = settings.subjects(&sets);
    let progress = Progress::start(&subjects);
    for (index, answer) in packages.iter().flat_map(|package| &package.answers).enumerate() {
        progress.record(index, Outcome::new(Status::Created).about(destination.0.join(answer)));
    }
    let records = progress.finish();
    settings.summary(&subjects, &records, backups.folder()).show_as(String::new, || {
        let verb = if options.dry_run { "Would pack" } else { "Packed" };
        let (tests, problems) = (counted(records.len(), "test"), counted(sets.len(), "problem"));
        let old = backups.folder().map(|folder| format!("The old {shown} is in {}\n", printable(folder)));
        format!(
            "{}{}{verb} {tests} of {problems} into {shown}\n",
            answer_places(&sets),
            old.unwrap_or_default()
        )
    });
    Ok(Verdict::Fine)
}

fn packages<'a>(
    exams: &[Exam<'a>],
    format: &dyn Format,
    destination: &Destination,
) -> Result<Vec<Package<'a>>> {
    let mut owners = HashMap::new();
    let pack = |exam: &Exam<'a>| {
        let (name, folder) = (printable(exam.name()), format.folder(exam));
        if let Some(other) = owners.insert(folded(&folder), name.clone()) {
            bail!(
                "{other} and {name} would both be packed as {}; give one another `name`",
                printable(folder)
            );
        }
        let packed = require_sound(exam.set, &exam.roles.checker).and_then(|()| format.pack(exam));
        let mut package = packed.with_context(|| format!("cannot pack {name}"))?;
        if exams.len() > 1 || !format.may_fill(destination) {
            package.nest(&folder);
        }
        Ok(package)
    };
    exams.iter().map(pack).collect()
}

/// Every test has an answer, and a right one where that costs no run of the user's solution.
fn require_sound(set: &TestSet, checker: &Checker) -> Result<()> {
    let examine = |test: &Test| -> Result<(), Failure> {
        test.reader()?;
        let answer = set.stored_answer(test)?;
        answer.reader()?;
        if checker.needs_reference() { Ok(()) } else { checker.require_right(test.into(), answer, answer) }
    };
    stale::require_fresh_answers(set, checker)?;
    match set.tests.par_iter().find_map_first(|test| Some((test, examine(test).err()?))) {
        Some((test, failure)) => bail!("{}: {}: {}", printable(&test.input), failure.status, failure.message),
        None => Ok(()),
    }
}

fn lies_among_tests(destination: &Destination, set: &TestSet, settings: &Settings) -> bool {
    let place = real(destination.0);
    !destination.is_zip()
        && place.starts_with(&set.problem.real_dir)
        && !place.starts_with(real(&settings.config.out))
}
