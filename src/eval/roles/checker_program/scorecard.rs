//! What a checker has done under one protocol, with right answers and with garbage.

use std::time::{Duration, Instant};

use super::garbage::{self, Damage, Garbage};
use super::samples::Sample;
use super::{CheckerProgram, ProtocolBuild};
use crate::base::wording::shortened;
use crate::base::{Message, ToMessage, say};
use crate::eval::roles::protocols::Call;
use crate::model::{Failure, Points, Protocol, Reason, Verdict};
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

pub struct Scorecard<'a> {
    pub build: &'a ProtocolBuild,
    reactions: Reactions,
    /// Counts the samples on which the right answer got full marks and garbage did not.
    pub sound_samples: usize,
    /// On some sample, the right answer did not get full marks.
    pub has_refused_answer: bool,
    /// The most telling reason not to trust the protocol.
    pub flaw: Option<Message>,
    /// No later sample can make the protocol fit.
    is_out: bool,
    /// An output of some unusual kind has been stopped.
    has_stopped_oddity: bool,
    has_stopped_nothing: bool,
}

impl<'a> Scorecard<'a> {
    pub fn new(build: &'a ProtocolBuild) -> Self {
        Self {
            build,
            reactions: Reactions::default(),
            sound_samples: 0,
            has_refused_answer: false,
            flaw: None,
            is_out: false,
            has_stopped_oddity: false,
            has_stopped_nothing: false,
        }
    }

    pub fn examine(&mut self, checker: &CheckerProgram, sample: &Sample, garbage: &[Garbage]) {
        if self.is_out {
            return;
        }
        if self.build.program.build().is_err() {
            return self.refuse(say!("it does not compile"), true);
        }
        let protocol = self.build.protocol;
        let mut right = checker.call(self.build, sample.input(), &*sample.answer, &*sample.answer);

        let start = Instant::now();
        match checker.grade(protocol, right.clone()) {
            Ok(grade) if grade.score == Points::ONE => {}
            Ok(grade) => {
                let flaw = say!("it gives {score} to a right answer", score = grade.score);
                return self.refuse(with_quote(flaw, &grade.comment), false);
            }
            Err(failure) => {
                return self.refuse(flaw_of(&failure), failure.verdict == Verdict::TimeLimit);
            }
        }
        right.limits.wall = right.limits.wall.min(PATIENCE + 10 * start.elapsed());
        let react = |garbage: &[Garbage], is_mirrored: bool| {
            let mut reactions = Vec::new();
            for garbage in garbage {
                let wrong: &dyn Readable = &&garbage.text[..];
                let call = if is_mirrored {
                    Call { answer: wrong, ..right.clone() }
                } else {
                    Call { output: wrong, ..right.clone() }
                };
                let reaction = match checker.grade(protocol, call) {
                    Ok(grade) if grade.score == Points::ONE => Reaction::Passed,
                    Ok(_) => Reaction::Rejected,
                    Err(_) => Reaction::Failed,
                };
                reactions.push((garbage.damage, reaction));
            }
            Reactions(reactions)
        };
        let seen = react(garbage, false);
        if !seen.stop_garbage() {
            self.flaw = Some(say!("it gives full marks to garbage"));
            let mut results = garbage.iter().zip(&seen.0);
            self.has_stopped_nothing |=
                results.any(|(tried, seen)| tried.text.is_empty() && seen.1 != Reaction::Passed);
            if checker.declared == Some(protocol) && !self.has_stopped_oddity {
                let oddities = garbage::oddities(sample.input().text).unwrap_or_default();
                self.has_stopped_oddity = react(&oddities, false).count(Reaction::Rejected) > 0;
            }
        } else if seen.count(Reaction::Rejected) == 0 {
            self.has_refused_answer = true;
            self.flaw = Some(say!("it fails on all garbage, and rejects none"));
        } else if checker.declared.is_none()
            && protocol == Protocol::Testlib
            && seen.0.contains(&(Damage::Tail, Reaction::Passed))
            && react(garbage, true).reject_tails_passed_by(&seen)
        {
            self.flaw = Some(say!("it seems to take the answer before the output"));
            self.is_out = true;
        } else {
            self.sound_samples += 1;
        }
        self.reactions.0.extend(seen.0);
    }

    fn refuse(&mut self, flaw: Message, is_final: bool) {
        self.has_refused_answer = true;
        self.is_out = is_final && self.sound_samples == 0;
        self.flaw.get_or_insert(flaw);
    }

    pub fn fits(&self) -> bool {
        self.sound_samples > 0 && !self.is_out
    }

    /// Tells whether a checker that passes garbage may be right, in a problem where almost any output is.
    ///
    /// It must reject something. But a checker that minds the values, and passes all junk, has only failed to read the junk.
    pub fn may_be_lenient(&self) -> bool {
        let rejects = |kind| self.reactions.0.contains(&(kind, Reaction::Rejected));
        let stops_junk =
            rejects(Damage::Junk) || self.reactions.0.contains(&(Damage::Junk, Reaction::Failed));
        stops_junk && self.rejections() > 0
            || !rejects(Damage::Shifted) && (self.has_stopped_oddity || rejects(Damage::Tail))
    }

    pub fn passes_nothing(&self) -> bool {
        !self.has_stopped_nothing
    }

    pub fn is_flawless(&self) -> bool {
        self.fits() && self.reactions.count(Reaction::Passed) == 0
    }

    pub fn rejections(&self) -> usize {
        self.reactions.count(Reaction::Rejected)
    }

    /// A checker trusts the answer: it lets damage to the answer pass, or else fails on it. So the right order of
    /// the files is the order in which only the mirror passes garbage, or else only the mirror fails.
    pub fn beats(&self, mirror: &Self) -> bool {
        if !self.fits() || !mirror.fits() {
            return self.fits();
        }
        for reaction in [Reaction::Passed, Reaction::Failed] {
            if self.reactions.alone_show(reaction, &mirror.reactions) {
                return false;
            }
            if mirror.reactions.alone_show(reaction, &self.reactions) {
                return true;
            }
        }
        false
    }
}

impl Reactions {
    fn count(&self, reaction: Reaction) -> usize {
        self.0.iter().filter(|seen| seen.1 == reaction).count()
    }

    /// No junk passes, and not every output of the right form does.
    fn stop_garbage(&self) -> bool {
        let stops_some =
            self.0.iter().any(|&(damage, reaction)| damage != Damage::Junk && reaction != Reaction::Passed);
        stops_some && !self.0.contains(&(Damage::Junk, Reaction::Passed))
    }

    /// Tells whether some surely wrong output has this reaction here, and another reaction in `other`.
    fn alone_show(&self, reaction: Reaction, other: &Self) -> bool {
        let mut pairs = self.0.iter().zip(&other.0);
        pairs.any(|(&(damage, ours), &(_, theirs))| {
            damage != Damage::Shifted && ours == reaction && theirs != reaction
        })
    }

    fn reject_tails_passed_by(&self, other: &Self) -> bool {
        let mut pairs = self.0.iter().zip(&other.0);
        self.count(Reaction::Passed) == 0
            && pairs.any(|(ours, theirs)| {
                *ours == (Damage::Tail, Reaction::Rejected) && theirs.1 == Reaction::Passed
            })
    }
}

/// Says how the checker failed on a right answer.
fn flaw_of(failure: &Failure) -> Message {
    let (cause, said) = match failure.reason.as_deref() {
        Some(Reason::Ended { ending, last_errors, .. }) => {
            (ending.of_program(&say!("the checker")), last_errors.clone())
        }
        // The notes hold only the checker's own words.
        Some(reason) => (reason.to_message(), Message::lines(failure.notes.clone()).to_string()),
        None => (failure.to_message(), String::new()),
    };
    with_quote(say!("it fails on a right answer: {cause}", cause), &said)
}

/// Adds the last line of what the checker said.
fn with_quote(flaw: Message, said: &str) -> Message {
    let Some(line) = said.trim().lines().next_back() else { return flaw };
    say!("{flaw} ({line})", flaw, line = Message::verbatim(shortened(line.trim(), 120)))
}
