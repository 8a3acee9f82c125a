//! `gen`: writes the planned tests, and their answers.

use std::io;
use std::path::Path;

use anyhow::{Result, bail, ensure};
use log::warn;

use super::{Settings, Verdict};
use crate::config::{Group, MOST_TESTS, Problem};
use crate::outcome::{Failure, Outcome, Status};
use crate::report::{Subject, terminal};
use crate::roles::{self, Generator, Input, Programs, Roles};
use crate::suite::{self, Backups, Draft, Ledger, Place, Store, TestSet};
use crate::text::names::printable;
use crate::text::{self, Readable};

const DEFAULT_COUNT: usize = 20;

pub struct Options {
    /// These two make the plan of a problem that has none.
    pub count: Option<usize>,
    pub args: Vec<String>,
    pub seed: u64,
    pub dry_run: bool,
    pub force: bool,
}

pub fn generate(settings: &Settings, options: &Options) -> Result<Verdict> {
    let (mut sets, mut generators, mut programs) = (Vec::new(), Vec::new(), Programs::default());
    for problem in settings.config.select_even_missing(&settings.paths, &settings.flags)? {
        let Some(groups) = plan(&problem, settings, options) else { continue };
        ensure!(
            problem.has_solver(),
            "{} has no solver; give it a --solution or a --type",
            printable(&problem.dir)
        );
        let count = groups.iter().fold(0, |count: usize, group| count.saturating_add(group.count));
        ensure!(
            (1..=MOST_TESTS).contains(&count),
            "expected a plan of 1 to {MOST_TESTS} tests for {}",
            printable(&problem.name)
        );
        let set = TestSet::planned(problem, &settings.config.out, count)?;
        generators.push(Generator::of(&set, groups, options.seed, &mut programs)?);
        sets.push(set);
    }
    if sets.is_empty() {
        bail!("no tests are planned; add [[problem.tests]] to the config, or say how many with --count");
    }
    suite::check_writes(&sets, Place::Beside, &settings.config, "")?;
    let roles = Roles::of_all(&sets, &mut programs)?;
    roles::build_all(
        roles
            .iter()
            .flat_map(Roles::programs_for_answering)
            .chain(generators.iter().filter_map(Generator::program)),
    );
    if !options.dry_run {
        suite::remove_leftovers(&sets);
    }

    let store = Store::new(Place::Beside, Backups::under(&settings.config.state), false, options.dry_run);
    let writer = Writer { store, ledger: Ledger::load(&settings.config.state), options };
    let subjects = settings.subjects(&sets);
    let records = settings.each(&subjects, |subject| {
        writer.write(subject, &generators[subject.set_index], &roles[subject.set_index])
    });
    let summary = settings.summary(&subjects, &records, writer.store.backups.folder());
    summary.show(|| {
        let table = terminal::results(&records, &[Status::Created, Status::Updated, Status::Unchanged]);
        let dirs = text::names::listed(sets.iter().map(|set| printable(&set.problem.dir)));
        table
            + &if options.dry_run {
                "Dry run: nothing was stored\n".into()
            } else {
                format!("The tests are in {dirs}\n")
            }
    });
    Ok(Verdict::fine_if(summary.failed() == 0))
}

fn plan(problem: &Problem, settings: &Settings, options: &Options) -> Option<Vec<Group>> {
    let is_asked = options.count.is_some() || !options.args.is_empty();
    if !problem.keys.tests.is_empty() {
        if is_asked {
            warn!(
                "{} has a plan in the config, so --count, --size and --shape do not apply to it",
                printable(&problem.name)
            );
        }
        return Some(problem.keys.tests.clone());
    }
    let is_asked = is_asked || settings.flags.kind.is_some() || settings.flags.generator.is_some();
    is_asked
        .then(|| vec![Group { count: options.count.unwrap_or(DEFAULT_COUNT), args: options.args.clone() }])
}

struct Writer<'a> {
    store: Store,
    ledger: Ledger,
    options: &'a Options,
}

impl Writer<'_> {
    fn write(
        &self,
        Subject { set, test, .. }: Subject,
        generator: &Generator,
        roles: &Roles,
    ) -> Result<Outcome, Failure> {
        let (mut text, mut answer, stored) =
            (self.store.draft(test), self.store.draft(test), test.answer(Place::Beside));
        generator.test(test.place, &mut text)?;
        let input = Input { text: &text, size: text.len()?, ..test.into() };
        roles.validator.as_ref().map_or(Ok(()), |validator| validator.require_legal(input))?;
        let is_same = |old: &dyn Readable| {
            old.reader().and_then(|old| text::same_but_for_line_ends(old, text.reader()?))
        };
        let is_new = !is_same(test).unwrap_or(false);
        if is_new {
            self.require_replaceable(&test.input, &test.below)?;
        }

        let solved = roles.answer(set, input, &mut answer, set.limits(Some(test)));
        let answer_below = test.below.with_file_name(stored.path.file_name().unwrap_or_default());
        let keeps_answer = !is_new
            && !self.options.force
            && stored.exists
            && solved.is_ok()
            && !self.ledger.has(&answer_below, stored)
            && roles.checker.rejection(input, stored, &answer)?.is_none();
        if solved.is_ok() && !keeps_answer {
            self.require_replaceable(&stored.path, &answer_below)?;
        }
        // An input whose solver failed is stored to be looked at, unless an old answer would then pass for its own.
        if is_new && (solved.is_ok() || !stored.exists) {
            self.note(&test.below, &text)?;
            self.store.save_input(set, test, text)?;
        }
        let usage = solved?;
        let status = if keeps_answer {
            Status::Unchanged
        } else {
            self.save_answer(set, test, &answer_below, answer)?
        };
        let status = if is_new && status == Status::Unchanged { Status::Updated } else { status };
        Ok(Outcome { usage, ..Outcome::new(status).about(stored) })
    }

    fn save_answer(
        &self,
        set: &TestSet,
        test: &suite::Test,
        below: &Path,
        answer: Draft,
    ) -> io::Result<Status> {
        let status = self.store.save(set, test, answer)?;
        self.note(below, test.answer(Place::Beside)).map(|()| status)
    }

    fn note(&self, below: &Path, content: &dyn Readable) -> io::Result<()> {
        if self.options.dry_run { Ok(()) } else { self.ledger.add(below, content) }
    }

    fn require_replaceable(&self, path: &Path, below: &Path) -> Result<(), Failure> {
        if self.options.force || path.symlink_metadata().is_err() || self.ledger.has(below, &path) {
            return Ok(());
        }
        let message = format!(
            "{} is not as `gen` wrote it, so it stays; --force replaces it, with a backup",
            printable(path)
        );
        Err(Failure::new(Status::IoError, message))
    }
}
