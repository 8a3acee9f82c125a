//! Finds the protocol under which a checker takes right answers and rejects garbage.

use super::scorecard::Scorecard;
use super::{CheckerProgram, ProtocolBuild, garbage};
use crate::base::{Message, interrupt, say};
use crate::eval::roles::jury_failure;
use crate::eval::roles::protocols::{self, jury_error};
use crate::model::Failure;

/// A protocol that leaves a doubt is believed after this many samples.
const ENOUGH: usize = 3;
/// A protocol that ties with its mirror needs more samples, since the order may matter on few tests.
const ENOUGH_FOR_A_TIE: usize = 12;

pub struct Confirmation {
    /// One protocol; or a protocol and its mirror, if nothing tells them apart.
    pub fitting: Vec<ProtocolBuild>,
    /// The checker gives full marks to an empty output on every sample, so it may only compare as far as that goes.
    pub passes_nothing: bool,
}

pub fn confirm(checker: &CheckerProgram) -> Result<Confirmation, Failure> {
    if checker.declared.is_none() {
        return Ok(Confirmation { fitting: find(checker, &checker.builds)?, passes_nothing: false });
    }
    let (declared, others) = checker.builds.split_at(1);
    let believed = |passes_nothing| Ok(Confirmation { fitting: declared.to_vec(), passes_nothing });
    // After an interactor, whose own trial includes the checker, a checker often has nothing left to reject.
    if checker.follows_interactor {
        return believed(false);
    }
    let Some(card) = suspect_card(checker, &declared[0])? else { return believed(false) };
    let finding = say!(
        "the checker {file} gives full marks to garbage\nIts `protocol` is {protocol}.",
        file = checker.program.file(),
        protocol = declared[0].protocol.to_string()
    );
    let fitting = find(checker, others).unwrap_or_default();
    let names: Vec<_> = fitting.iter().map(|build| build.protocol.to_string()).collect();
    let remedy = match &names[..] {
        [] if card.may_be_lenient() => return believed(card.passes_nothing()),
        [] => say!("Its verdicts cannot be trusted. Fix the checker."),
        [other] => say!("It works under {other}, so set `protocol` to that.", other),
        [other, mirror, ..] => {
            say!("It works under {other} or {mirror}, so set `protocol` to one of them.", other, mirror)
        }
    };
    Err(told_once(Message::lines([finding, remedy])))
}

/// A declared protocol need not take a stored answer for an output, so only garbage counts against it. `None` unless
/// some garbage passes on every sample.
fn suspect_card<'a>(
    checker: &CheckerProgram,
    build: &'a ProtocolBuild,
) -> Result<Option<Scorecard<'a>>, Failure> {
    let mut card = Scorecard::new(build);
    for sample in checker.samples.iter() {
        card.examine(checker, &sample, &garbage::from_answer(&*sample.answer)?);
        interrupt::check()?;
        if card.fits() || card.has_refused_answer {
            return Ok(None);
        }
    }
    Ok(card.flaw.is_some().then_some(card))
}

pub fn find(checker: &CheckerProgram, builds: &[ProtocolBuild]) -> Result<Vec<ProtocolBuild>, Failure> {
    let mut cards: Vec<_> = builds.iter().map(Scorecard::new).collect();
    let mut certain = None;
    for sample in checker.samples.iter() {
        let garbage = garbage::from_answer(&*sample.answer)?;
        for index in 0..cards.len() {
            cards[index].examine(checker, &sample, &garbage);
            let examined = &cards[..=index];
            certain = examined.iter().position(|card| is_certain(card, examined));
            if certain.is_some() {
                break;
            }
        }
        interrupt::check()?;
        if certain.is_some() || cards.iter().any(|card| has_had_enough(card, &cards)) {
            break;
        }
    }
    let strictest = cards.iter().rev().filter(|card| card.fits()).max_by_key(|card| card.rejections());
    let Some(best) = certain.map(|index| &cards[index]).or(strictest) else {
        return Err(nothing_fits(checker, &cards));
    };
    Ok(match mirror_of(best, &cards) {
        Some(mirror) if mirror.beats(best) => vec![mirror.build.clone()],
        Some(mirror) if !best.beats(mirror) => vec![best.build.clone(), mirror.build.clone()],
        _ => vec![best.build.clone()],
    })
}

fn is_certain(card: &Scorecard, cards: &[Scorecard]) -> bool {
    let has_mirror = protocols::mirror(card.build.protocol).is_some();
    card.is_flawless() && (!has_mirror || mirror_of(card, cards).is_some_and(|mirror| card.beats(mirror)))
}

fn has_had_enough(card: &Scorecard, cards: &[Scorecard]) -> bool {
    let is_tied = mirror_of(card, cards).is_some_and(|mirror| !card.beats(mirror) && !mirror.beats(card));
    card.sound_samples >= if is_tied { ENOUGH_FOR_A_TIE } else { ENOUGH }
}

fn mirror_of<'a, 'b>(card: &Scorecard, cards: &'a [Scorecard<'b>]) -> Option<&'a Scorecard<'b>> {
    let mirror = protocols::mirror(card.build.protocol)?;
    cards.iter().find(|other| other.build.protocol == mirror)
}

fn nothing_fits(checker: &CheckerProgram, cards: &[Scorecard]) -> Failure {
    if let Err(failure) = checker.program.build() {
        return jury_failure(say!("the checker"), failure);
    }
    let mut findings = Vec::new();
    for card in cards {
        if let Some(flaw) = &card.flaw {
            findings.push(say!("{protocol}: {flaw}", protocol = card.build.protocol.to_string(), flaw));
        }
    }
    if findings.is_empty() {
        findings.push(say!("There is no right answer to try it with."));
    }
    told_once(say!(
        "the checker {file} fits no protocol\n\
         A checker must accept a right answer and reject garbage.\n\
         {findings}\n\
         Fix the checker, or give its `protocol` in the config:\n\
         checker = {{ file = \"…\", protocol = \"…\" }}",
        file = checker.program.file(),
        findings = Message::lines(findings)
    ))
}

/// The error is told once, however many tests it fails.
fn told_once(message: Message) -> Failure {
    jury_error(message.clone()).caused_by(message)
}
