//! Finds the protocol under which a checker takes right answers and rejects garbage.

use std::ops::ControlFlow::{self, Break, Continue};

use super::garbage::{self, Garbage};
use super::record::Record;
use super::{Candidate, CheckerProgram};
use crate::base::interrupt;
use crate::base::wording::printable;
use crate::eval::roles::protocols::convention;
use crate::eval::roles::{Input, jury_failure};
use crate::model::{Failure, Protocol, Verdict};
use crate::text::Readable;

/// A protocol that leaves a doubt is believed after this many samples.
const ENOUGH: usize = 3;
/// The same while it ties with its mirror: the order may matter on few tests.
const ENOUGH_FOR_A_TIE: usize = 12;

pub struct Confirmation {
    /// One; or a protocol and its mirror, if nothing tells them apart.
    pub fitting: Vec<Candidate>,
    pub warning: Option<String>,
}

pub fn confirm(checker: &CheckerProgram) -> Result<Confirmation, Failure> {
    match checker.declared {
        Some(protocol) => confirm_declared(checker, protocol),
        None => Ok(Confirmation { fitting: find(checker, checker.candidates.iter())?, warning: None }),
    }
}

/// A declared protocol need not take a stored answer for an output, so only garbage counts against it.
fn confirm_declared(checker: &CheckerProgram, protocol: Protocol) -> Result<Confirmation, Failure> {
    let (mut record, fitting) = (Record::new(&checker.candidates[0]), checker.candidates[..1].to_vec());
    let mut is_strict = false;
    let count = each_sample(checker, |input, answer, garbage| {
        record.examine(checker, input, answer, garbage);
        is_strict = record.fits() || record.has_refused_answer;
        if is_strict { Break(()) } else { Continue(()) }
    })?;
    // After an interactor, which has had its own trial, a checker often has nothing left to reject.
    if is_strict || count == 0 || checker.problem.interactor.is_some() {
        return Ok(Confirmation { fitting, warning: None });
    }
    let file = printable(checker.program().file());
    let finding = format!("the checker {file} gives full marks to garbage under its `protocol`, {protocol}");
    match find(checker, checker.candidates[1..].iter()) {
        Ok(others) => {
            let names: Vec<_> = others.iter().map(|other| other.protocol.to_string()).collect();
            Err(checker_error(format!("{finding}, but not under {}; correct that key", names.join(" or "))))
        }
        Err(_) => {
            Ok(Confirmation { fitting, warning: Some(format!("{finding}, so wrong answers may pass")) })
        }
    }
}

pub fn find<'a>(
    checker: &CheckerProgram,
    candidates: impl Iterator<Item = &'a Candidate>,
) -> Result<Vec<Candidate>, Failure> {
    let (mut records, mut certain) = (Vec::from_iter(candidates.map(Record::new)), None);
    let count = each_sample(checker, |input, answer, garbage| {
        for index in 0..records.len() {
            records[index].examine(checker, input, answer, garbage);
            let examined = &records[..=index];
            certain = examined.iter().position(|record| is_certain(record, examined));
            if certain.is_some() {
                return Break(());
            }
        }
        if records.iter().any(|record| has_had_enough(record, &records)) { Break(()) } else { Continue(()) }
    })?;

    let strictest =
        || records.iter().rev().filter(|record| record.fits()).max_by_key(|record| record.rejections());
    let Some(best) = certain.map(|index| &records[index]).or_else(strictest) else {
        return Err(nothing_fits(checker, &records, count));
    };
    let fitting = match mirror_of(best, &records) {
        Some(mirror) if mirror.beats(best) => vec![mirror],
        Some(mirror) if !best.beats(mirror) => vec![best, mirror],
        _ => vec![best],
    };
    Ok(fitting.into_iter().map(|record| record.candidate.clone()).collect())
}

fn is_certain(record: &Record, records: &[Record]) -> bool {
    let has_mirror = convention(record.candidate.protocol).mirror().is_some();
    let beats_mirror = || mirror_of(record, records).is_some_and(|mirror| record.beats(mirror));
    record.is_flawless() && (!has_mirror || beats_mirror())
}

fn has_had_enough(record: &Record, records: &[Record]) -> bool {
    let is_tied =
        mirror_of(record, records).is_some_and(|mirror| !record.beats(mirror) && !mirror.beats(record));
    record.sound_samples >= if is_tied { ENOUGH_FOR_A_TIE } else { ENOUGH }
}

fn mirror_of<'a, 'b>(record: &Record, records: &'a [Record<'b>]) -> Option<&'a Record<'b>> {
    let mirror = convention(record.candidate.protocol).mirror()?;
    records.iter().find(|other| other.candidate.protocol == mirror)
}

/// Returns how many samples `visit` saw.
fn each_sample(
    checker: &CheckerProgram,
    mut visit: impl FnMut(Input, &dyn Readable, &[Garbage]) -> ControlFlow<()>,
) -> Result<usize, Failure> {
    let mut count = 0;
    for sample in checker.samples.of(&checker.problem) {
        let garbage = garbage::from_answer(sample.answer())?;
        let flow = sample.with_input(&checker.problem, |input| visit(input, sample.answer(), &garbage));
        interrupt::check()?;
        count += 1;
        if flow.is_break() {
            break;
        }
    }
    Ok(count)
}

fn nothing_fits(checker: &CheckerProgram, records: &[Record], samples: usize) -> Failure {
    if let Err(failure) = checker.program().build() {
        return jury_failure("checker", failure);
    }
    let tried = |record: &Record| format!("\n{}: it {}", record.candidate.protocol, record.flaw);
    let findings = match samples {
        0 => "\nthere is no right answer to try it with".into(),
        _ => records.iter().map(tried).collect::<String>(),
    };
    checker_error(format!(
        "the checker {} fits no protocol: under none does it take a right answer and reject garbage{findings}\n\
         mend it, or declare its `protocol` in the config: checker = {{ file = \"…\", protocol = \"…\" }}",
        printable(checker.program().file())
    ))
}

/// It is told once, however many tests it fails.
fn checker_error(message: String) -> Failure {
    Failure::new(Verdict::CheckerError, &message).caused_by(message)
}
