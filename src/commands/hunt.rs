//! Looks for an input on which a program fails, and then for a smaller one.

use std::ffi::OsStr;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use rayon::prelude::*;

use crate::interrupt;
use crate::outcome::Failure;
use crate::problems::ProblemType;
use crate::report::console;
use crate::roles::{Generator, Input, Roles, Solution};
use crate::suite::TestSet;

/// How long shrinking may take, which matters when each attempt runs into a time limit.
const SHRINKING: Duration = Duration::from_secs(10);
/// With no way to shrink, this many more inputs are tried for a smaller failure, for this long.
const FURTHER: (usize, Duration) = (400, Duration::from_secs(3));

pub struct Hunt<'a> {
    pub set: &'a TestSet,
    pub roles: &'a Roles,
    pub generator: &'a Generator,
    pub program: &'a Solution,
    pub input_name: &'a OsStr,
    pub tried: AtomicUsize,
}

pub struct Find {
    pub input: Vec<u8>,
    pub expected: Vec<u8>,
    pub answer: Vec<u8>,
    pub failure: Failure,
    /// False if the generator, the validator, the trusted solver or the checker failed.
    pub is_programs_fault: bool,
}

impl Hunt<'_> {
    /// The failure with the lowest index, whichever thread meets it, and that index.
    pub fn first_find(&self, count: usize, deadline: Instant) -> Option<(usize, Find)> {
        let (next, end, first) = (AtomicUsize::new(0), AtomicUsize::new(count), Mutex::new(None));
        rayon::broadcast(|_| {
            while Instant::now() < deadline && !interrupt::requested() {
                let index = next.fetch_add(1, Relaxed);
                if index >= end.load(Relaxed) {
                    break;
                }
                let find = match self.generator.probe(index) {
                    Ok(input) => self.attempt(input),
                    Err(failure) => Some(Find::of_others(Vec::new(), failure)),
                };
                self.tried.fetch_add(1, Relaxed);
                console().advance_bar();
                if let (Some(find), Ok(mut first)) = (find, first.lock())
                    && end.fetch_min(index, Relaxed) > index
                {
                    *first = Some((index, find));
                }
            }
        });
        first.into_inner().ok().flatten()
    }

    fn attempt(&self, text: Vec<u8>) -> Option<Find> {
        let (Self { set, roles, .. }, bytes) = (self, &text[..]);
        let input = Input { text: &bytes, name: self.input_name, size: text.len() as u64 };
        let (mut expected, mut answer) = (Vec::new(), Vec::new());
        let legal = roles.validator.as_ref().map_or(Ok(()), |validator| validator.require_legal(input));
        let solver = roles.solver.as_ref()?;
        let solved = legal.and_then(|()| {
            let blamed = |failure: Failure| Failure {
                message: format!("the trusted solution: {}", failure.message),
                ..failure
            };
            solver.solve(input, &mut expected, set.limits(None)).map_err(blamed)
        });
        if let Err(failure) = solved {
            return Some(Find::of_others(text, failure));
        }
        let failure = self.program.solve(input, &mut answer, set.contest_limits(None)).and_then(|usage| {
            roles
                .checker
                .require_right(input, &&answer[..], &&expected[..])
                .map_err(|failure| failure.having_used(usage))
        });
        let failure = failure.err()?;
        Some(Find {
            input: text,
            expected,
            answer,
            is_programs_fault: !failure.status.is_no_verdict(),
            failure,
        })
    }

    /// `index` is that of `find`, and `count` bounds the inputs that may be generated.
    pub fn smallest(&self, find: Find, index: usize, count: usize) -> Find {
        if !find.is_programs_fault {
            return find;
        }
        let find = match self.generator.program() {
            Some(_) => self.smallest_generated(find, index + 1..count.min(index + FURTHER.0)),
            None => find,
        };
        match self.set.problem.keys.kind {
            Some(kind) => self.shrunk(kind, find),
            None => find,
        }
    }

    fn smallest_generated(&self, find: Find, indices: std::ops::Range<usize>) -> Find {
        let (deadline, shortest) = (Instant::now() + FURTHER.1, AtomicUsize::new(find.input.len()));
        let smaller = |index: usize| {
            let has_time = Instant::now() < deadline && !interrupt::requested();
            let input = has_time
                .then(|| self.generator.probe(index).ok())?
                .filter(|input| input.len() <= shortest.load(Relaxed))?;
            let found = self.attempt(input).filter(|found| found.is_programs_fault)?;
            shortest.fetch_min(found.input.len(), Relaxed);
            Some((index, found))
        };
        let best =
            indices.par_bridge().filter_map(smaller).min_by_key(|(index, found)| (found.input.len(), *index));
        best.map(|(_, found)| found).filter(|found| found.input.len() < find.input.len()).unwrap_or(find)
    }

    fn shrunk(&self, kind: ProblemType, mut find: Find) -> Find {
        let deadline = Instant::now() + SHRINKING;
        while let Some(simpler) = self.simpler(kind, &find, deadline) {
            find = simpler;
        }
        find
    }

    /// The first simpler input on which the program fails in the same way.
    fn simpler(&self, kind: ProblemType, find: &Find, deadline: Instant) -> Option<Find> {
        let fails_alike = |input| {
            self.attempt(input)
                .filter(|found| found.is_programs_fault && found.failure.status == find.failure.status)
        };
        let mut candidates = kind.simpler(&find.input).filter(|input| kind.validate(&input[..]).is_ok());
        std::iter::repeat_with(|| candidates.by_ref().take(rayon::current_num_threads()).collect::<Vec<_>>())
            .take_while(|batch| !batch.is_empty() && Instant::now() < deadline && !interrupt::requested())
            .find_map(|batch| batch.into_par_iter().find_map_first(fails_alike))
    }
}

impl Find {
    pub fn of_others(input: Vec<u8>, failure: Failure) -> Self {
        Self { input, expected: Vec::new(), answer: Vec::new(), failure, is_programs_fault: false }
    }
}
