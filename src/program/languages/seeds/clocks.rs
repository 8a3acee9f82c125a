//! Tells a generator's readings of a clock that seed from its readings that measure time.

use std::collections::BTreeSet;

use crate::program::source::tokens::{Kind, Token, follows, is_after};
use crate::program::source::{Edit, Sources};

/// Parts of the words in a statement that seeds.
const SEEDING: [&str; 6] = ["rand", "seed", "mt19937", "engine", "rng", "ranlux"];
const COMPARING: [&str; 7] = ["-", "<", ">", "<=", ">=", "!=", "difftime"];
/// These wait until a time that the system's own clock must show.
const WAITING: &str =
    "sleep_until wait_until try_lock_until pthread_cond_timedwait sem_timedwait clock_nanosleep";
/// In tokens, on each side of a reading.
const LONGEST_STATEMENT: usize = 64;

pub struct Reading {
    /// Its first token.
    pub index: usize,
    /// Makes it give the seed, and one more each time.
    pub ticking: Edit,
    /// Makes it start at the seed, and keep pace with the real clock. `None` for a reading that has no such form.
    pub running: Option<Edit>,
}

/// Patches the readings that plainly seed. If none does, and no seed can come from the arguments, any reading may seed.
pub fn patches(tokens: &[Token], readings: Vec<Reading>, sources: &Sources) -> Vec<Edit> {
    let variable = |reading: &Reading| assigned_variable(tokens, reading.index);
    let variables: BTreeSet<_> = readings.iter().filter_map(variable).collect();
    let places: BTreeSet<_> = readings.iter().map(|reading| reading.index).collect();
    // The tokens of the statements that compare a stored reading with another reading.
    let mut measuring = BTreeSet::new();
    let mut timers = BTreeSet::new();
    let mut seeds = BTreeSet::new();
    for (index, token) in tokens.iter().enumerate() {
        if token.kind != Kind::Word || !variables.contains(&token.text[..]) || is_assigned(tokens, index) {
            continue;
        }
        let around = statement(tokens, index);
        let is_other_time = |at: usize| {
            places.contains(&at) || tokens[at].text != token.text && variables.contains(&tokens[at].text[..])
        };
        if around.clone().any(is_other_time)
            && tokens[around.clone()].iter().any(|token| token.is_any(&COMPARING))
        {
            timers.insert(&token.text[..]);
            measuring.extend(around);
        } else if is_seeding(tokens, index) {
            seeds.insert(&token.text[..]);
        }
    }
    let measures = |reading: &Reading| {
        measuring.contains(&reading.index) || variable(reading).is_some_and(|name| timers.contains(name))
    };
    let (plain, mut others): (Vec<_>, Vec<_>) =
        readings.into_iter().partition(|reading| is_seeding(tokens, reading.index) && !measures(reading));
    if !plain.is_empty() || sources.reads_arguments() || sources.has_any(WAITING) {
        return plain.into_iter().map(|reading| reading.ticking).collect();
    }
    others.retain(|reading| reading.running.is_some());
    let only_seeds =
        |reading: &Reading| !measures(reading) && variable(reading).is_some_and(|name| seeds.contains(name));
    if others.iter().all(only_seeds) {
        return others.into_iter().map(|reading| reading.ticking).collect();
    }
    others.into_iter().filter_map(|reading| reading.running).collect()
}

/// The statement around `index`, as far as it is on that line.
fn statement(tokens: &[Token], index: usize) -> std::ops::Range<usize> {
    let belongs = |token: &&Token| token.line == tokens[index].line && !token.is(";");
    let before = tokens[..index].iter().rev().take(LONGEST_STATEMENT).take_while(belongs).count();
    let after = tokens[index..].iter().take(LONGEST_STATEMENT).take_while(belongs).count();
    index - before..index + after
}

/// Looks at the statement up to `index`. The other parts of a condition do not count.
fn is_seeding(tokens: &[Token], index: usize) -> bool {
    let start = statement(tokens, index).start;
    let joins = |at: usize| {
        tokens[at].is_any(&["and", "or"])
            || follows(tokens, at, &["&", "&"])
            || follows(tokens, at, &["|", "|"])
    };
    let is_condition = tokens[start..index].iter().any(|token| token.is_any(&["while", "if", "elif"]));
    let words = (start..index).rev().take_while(|&at| !(is_condition && joins(at)));
    words
        .map(|at| tokens[at].text.to_ascii_lowercase())
        .any(|word| SEEDING.iter().any(|part| word.contains(part)))
}

/// The `t` of `t = time(0)`, or of `time(&t)`.
fn assigned_variable(tokens: &[Token], index: usize) -> Option<&str> {
    let around = statement(tokens, index);
    let left = (around.start..index).rev().find(|&at| follows(tokens, at + 1, &["="]));
    let given = (index..around.end).find(|&at| is_given(tokens, at));
    Some(&tokens[given.or(left)?].text[..])
}

fn is_assigned(tokens: &[Token], index: usize) -> bool {
    follows(tokens, index + 1, &["="]) || is_given(tokens, index)
}

fn is_given(tokens: &[Token], index: usize) -> bool {
    is_after(tokens, index, 1, &["&"]) && is_after(tokens, index, 2, &["(", ","])
}
