//! What a checker has done under one protocol, with right answers and with garbage.

use std::time::{Duration, Instant};

use super::garbage::{Damage, Garbage};
use super::{Candidate, CheckerProgram};
use crate::base::ToMessage;
use crate::base::resources::Limits;
use crate::base::wording::shortened;
use crate::eval::roles::Input;
use crate::model::{Protocol, Verdict};
use crate::text::Readable;

/// Garbage may send a checker into an endless loop. It gets this long, and ten times a right answer's time.
const PATIENCE: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Reaction {
    Passed,
    Failed,
    Rejected,
}

/// The reactions to the garbage of one sample or more.
#[derive(Default)]
struct Reactions(Vec<(Damage, Reaction)>);

pub struct Record<'a> {
    pub candidate: &'a Candidate,
    reactions: Reactions,
    /// Counts the samples on which the right answer got full marks and garbage did not.
    pub sound_samples: usize,
    /// On some sample, the right answer did not get full marks.
    pub has_refused_answer: bool,
    /// The most telling reason not to trust it.
    pub flaw: String,
    /// No further sample can make it fit.
    is_out: bool,
}

impl<'a> Record<'a> {
    pub fn new(candidate: &'a Candidate) -> Self {
        let (reactions, sound_samples, has_refused_answer, flaw, is_out) = Default::default();
        Self { candidate, reactions, sound_samples, has_refused_answer, flaw, is_out }
    }

    pub fn examine(
        &mut self,
        checker: &CheckerProgram,
        input: Input,
        answer: &dyn Readable,
        garbage: &[Garbage],
    ) {
        let (candidate, limits) = (self.candidate, checker.problem.jury_limits());
        if self.is_out {
            return;
        }
        if candidate.program.build().is_err() {
            return self.refuse("cannot be built".into(), true);
        }
        let start = Instant::now();
        match checker.grade(candidate, input, [answer, answer], limits) {
            Ok((1.0, _)) => {}
            Ok((score, comment)) => {
                return self.refuse(format!("gives {score} to a right answer{}", aside(&comment)), false);
            }
            Err(failure) => {
                return self.refuse(
                    format!("fails on a right answer{}", aside(&failure.to_message().to_string())),
                    failure.verdict == Verdict::TimeLimit,
                );
            }
        }
        let limits = Limits { wall: limits.wall.min(PATIENCE + 10 * start.elapsed()), ..limits };
        let react = |is_mirrored: bool| {
            let reaction = |garbage: &Garbage| {
                let wrong: &dyn Readable = &&garbage.text[..];
                let files = if is_mirrored { [answer, wrong] } else { [wrong, answer] };
                match checker.grade(candidate, input, files, limits) {
                    Ok((1.0, _)) => Reaction::Passed,
                    Ok(_) => Reaction::Rejected,
                    Err(_) => Reaction::Failed,
                }
            };
            Reactions(garbage.iter().map(|garbage| (garbage.damage, reaction(garbage))).collect())
        };
        let seen = react(false);
        if !seen.stop_garbage() {
            self.flaw = "gives full marks to garbage".into();
        } else if seen.count(Reaction::Rejected) == 0 {
            self.has_refused_answer = true;
            self.flaw = "fails on all garbage, and rejects none".into();
        } else if checker.declared.is_none()
            && candidate.protocol == Protocol::Testlib
            && seen.has(Damage::Tail, Reaction::Passed)
            && react(true).reject_tails_passed_by(&seen)
        {
            self.flaw = "seems to take the answer before the output".into();
            self.is_out = true;
        } else {
            self.sound_samples += 1;
        }
        self.reactions.0.extend(seen.0);
    }

    fn refuse(&mut self, flaw: String, is_final: bool) {
        self.has_refused_answer = true;
        self.is_out = is_final && self.sound_samples == 0;
        if self.flaw.is_empty() {
            self.flaw = flaw;
        }
    }

    pub fn fits(&self) -> bool {
        self.sound_samples > 0 && !self.is_out
    }

    /// It fits, and no garbage at all has passed.
    pub fn is_flawless(&self) -> bool {
        self.fits() && self.reactions.count(Reaction::Passed) == 0
    }

    pub fn rejections(&self) -> usize {
        self.reactions.count(Reaction::Rejected)
    }

    /// Tells whether the checker treats the file that is the output here as the one on trial, and the
    /// mirror's as the one to trust: it lets damage to that pass, or else it fails on it.
    pub fn beats(&self, mirror: &Self) -> bool {
        let pairs = || {
            let both = self.reactions.0.iter().zip(&mirror.reactions.0);
            both.filter(|((damage, _), _)| *damage != Damage::Shifted)
                .map(|(ours, theirs)| (ours.1, theirs.1))
        };
        let lead = |reaction| {
            let only_theirs = pairs().any(|(ours, theirs)| theirs == reaction && ours != reaction);
            let only_ours = pairs().any(|(ours, theirs)| ours == reaction && theirs != reaction);
            (only_theirs || only_ours).then_some(!only_ours)
        };
        self.fits() && (!mirror.fits() || lead(Reaction::Passed).or(lead(Reaction::Failed)) == Some(true))
    }
}

impl Reactions {
    fn count(&self, reaction: Reaction) -> usize {
        self.0.iter().filter(|seen| seen.1 == reaction).count()
    }

    fn has(&self, damage: Damage, reaction: Reaction) -> bool {
        self.0.contains(&(damage, reaction))
    }

    /// No junk passes, and not every output of the right form does.
    fn stop_garbage(&self) -> bool {
        let stops_some =
            self.0.iter().any(|&(damage, reaction)| damage != Damage::Junk && reaction != Reaction::Passed);
        stops_some && !self.has(Damage::Junk, Reaction::Passed)
    }

    fn reject_tails_passed_by(&self, other: &Self) -> bool {
        let mut pairs = self.0.iter().zip(&other.0);
        self.count(Reaction::Passed) == 0
            && pairs.any(|(ours, theirs)| {
                *ours == (Damage::Tail, Reaction::Rejected) && theirs.1 == Reaction::Passed
            })
    }
}

/// The first and the last line of what was said, to follow a sentence.
fn aside(said: &str) -> String {
    let mut lines = said.lines().map(|line| shortened(line.trim(), 120));
    match (lines.next(), lines.next_back()) {
        (Some(first), Some(last)) => format!(" ({first} … {last})"),
        (Some(only), None) => format!(" ({only})"),
        _ => String::new(),
    }
}
