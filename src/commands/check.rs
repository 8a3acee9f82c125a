//! `check`: is this test set sound? Changes nothing in it.

use anyhow::Result;

use super::findings::Findings;
use super::{Settings, Verdict, answer_places};
use crate::outcome::{Failure, Outcome, Status};
use crate::report::{Subject, terminal};
use crate::roles::{self, Input, Programs, Roles};
use crate::suite::Draft;
use crate::text::Readable;

pub fn check(settings: &Settings) -> Result<Verdict> {
    let sets = settings.test_sets()?;
    let roles = Roles::of_all(&sets, &mut Programs::default())?;
    roles::build_all(roles.iter().flat_map(Roles::programs_for_checking));

    let (subjects, findings) = (settings.subjects(&sets), Findings::default());
    let records = settings.each(&subjects, |subject| examine(subject, &roles[subject.set_index], &findings));
    findings.warn(&sets);
    let summary = settings.summary(&subjects, &records, None);
    summary.show(|| terminal::results(&records, &[Status::Ok, Status::Unverified]) + &answer_places(&sets));
    Ok(Verdict::fine_if(settings.write_page("check", &summary) && summary.failed() == 0))
}

fn examine(subject: Subject, roles: &Roles, findings: &Findings) -> Result<Outcome, Failure> {
    let Subject { set, test, .. } = subject;
    let input = Input::from(test);
    findings.note_content(subject)?;
    if let Some(validator) = &roles.validator {
        validator.require_legal(input)?;
    }
    findings.note_form(subject)?;

    let stored = set.stored_answer(test)?;
    stored.reader()?;
    let mut reference = Draft::temporary();
    let usage = match &roles.solver {
        None => return Ok(Outcome::new(Status::Unverified).about(stored)),
        Some(_) if !roles.checker.needs_reference() => None,
        Some(solver) => solver.solve(input, &mut reference, set.limits(Some(test)))?,
    };
    let verdict = roles.checker.require_right(input, stored, &reference);
    Ok(Outcome { usage, ..verdict.map_or_else(Outcome::from, |()| Outcome::new(Status::Ok)) }.about(stored))
}
