//! `judge`: which programs pass which tests?

use anyhow::{Result, bail};
use log::warn;

use super::{Settings, Verdict, answer_places, stale};
use crate::config::paths::real;
use crate::config::{Contestant, ProgramKey};
use crate::outcome::{Failure, Outcome, Status};
use crate::report::scores::{self, Entry};
use crate::report::{Record, Subject, by_problem};
use crate::roles::{self, Checker, Programs, Solution};
use crate::suite::{Draft, TestSet};
use crate::text::names::{counted, printable, with_slashes};

/// The programs that are judged on one problem.
struct Field {
    entries: Vec<Entry>,
    solutions: Vec<Solution>,
}

pub fn judge(settings: &Settings, named: &[ProgramKey]) -> Result<Verdict> {
    let mut sets = settings.test_sets()?;
    sets.retain(|set| !contestants(set, named).is_empty());
    if sets.is_empty() {
        bail!("there is no program to judge; name each with --program, or in a [[problem.program]]");
    }
    let mut programs = Programs::default();
    let fields = sets.iter().map(|set| Field::of(set, named, &mut programs)).collect::<Result<Vec<_>>>()?;
    let checkers = sets.iter().map(|set| Checker::of(set, &mut programs)).collect::<Result<Vec<_>>>()?;
    let solutions = fields.iter().flat_map(|field| &field.solutions).map(|solution| &solution.program);
    roles::build_all(solutions.chain(checkers.iter().filter_map(Checker::program)));
    sets.iter().zip(&checkers).try_for_each(|(set, checker)| stale::require_fresh_answers(set, checker))?;

    let tests = settings.subjects(&sets);
    let mut subjects = Vec::new();
    for tests in tests.chunk_by(|a, b| a.set_index == b.set_index) {
        for entry in &fields[tests[0].set_index].entries {
            subjects.extend(tests.iter().map(|&test| Subject { entry: Some(entry), ..test }));
        }
    }
    let records = settings.each(&subjects, |subject| {
        let tried =
            try_one(subject, fields[subject.set_index].solution(subject), &checkers[subject.set_index]);
        Ok(tried.unwrap_or_else(|failure| Outcome { score: Some(0.0), ..failure.into() }))
    });

    let unmet = unmet_expectations(&records, settings.shard.is_none() && records.len() == subjects.len());
    let summary = settings.summary(&subjects, &records, None);
    let closing = match unmet {
        0 => "Every program did as expected\n".into(),
        count => format!("{} did not do as expected\n", counted(count, "program")),
    };
    summary.show_as(
        || scores::surprises(&records),
        || scores::tables(&records) + &answer_places(&sets) + &closing,
    );
    Ok(Verdict::fine_if(settings.write_page("judge", &summary) && unmet == 0))
}

/// Those on the command line, else those in the config, else the solution.
fn contestants(set: &TestSet, named: &[ProgramKey]) -> Vec<Contestant> {
    let keys = &set.problem.keys;
    let configured = |key: &ProgramKey| {
        keys.program.iter().find(|known| real(&known.file.file) == real(&key.file)).cloned()
    };
    match (named, &keys.program[..]) {
        ([], []) => keys.solution.iter().cloned().map(Contestant::expected_to_pass).collect(),
        ([], all) => all.to_vec(),
        _ => named
            .iter()
            .map(|key| configured(key).unwrap_or_else(|| Contestant::expected_to_pass(key.clone())))
            .collect(),
    }
}

impl Field {
    fn of(set: &TestSet, named: &[ProgramKey], programs: &mut Programs) -> Result<Self> {
        let mut field = Self { entries: Vec::new(), solutions: Vec::new() };
        for Contestant { file, expect, .. } in contestants(set, named) {
            field.solutions.push(Solution::on_trial(programs.load(&file, true, set.limits(None))?, set));
            field
                .entries
                .push(Entry { name: with_slashes(&file.file), expected: expect.unwrap_or(Status::Ok) });
        }
        Ok(field)
    }

    fn solution(&self, subject: Subject) -> &Solution {
        let is_it = |entry: &Entry| subject.entry.is_some_and(|wanted| std::ptr::eq(entry, wanted));
        &self.solutions[self.entries.iter().position(is_it).expect("every subject has one of the entries")]
    }
}

fn try_one(
    Subject { set, test, .. }: Subject,
    solution: &Solution,
    checker: &Checker,
) -> Result<Outcome, Failure> {
    let (reference, mut answer) = (set.stored_answer(test)?, Draft::temporary());
    let usage = solution.solve(test.into(), &mut answer, set.contest_limits(Some(test)))?;
    let rejection =
        checker.rejection(test.into(), &answer, reference).map_err(|failure| failure.having_used(usage))?;
    let score = set.mark(test) * rejection.as_ref().map_or(1.0, |rejection| rejection.score);
    let outcome = rejection.map_or(Outcome::new(Status::Ok), |rejection| Failure::from(rejection).into());
    Ok(Outcome { usage: Some(usage), score: Some(score), ..outcome })
}

/// A part of the tests cannot show that a program never fails.
fn unmet_expectations(records: &[Record], saw_every_test: bool) -> usize {
    let mut unmet = 0;
    for (set, records) in by_problem(records) {
        for column in scores::columns(records) {
            let is_missed = saw_every_test && !column.gets_expected() && column.entry.expected != Status::Ok;
            if is_missed {
                let (problem, Entry { name, expected }) = (printable(&set.problem.name), column.entry);
                warn!(
                    "{problem}: {} should get {expected} on some test, and never does; the tests may be too weak",
                    printable(name)
                );
            }
            unmet += usize::from(is_missed || column.surprise().is_some());
        }
    }
    unmet
}
