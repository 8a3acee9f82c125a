//! Holds a contestant's run to the contest's rules for the input and the output.

use super::super::names;
use super::super::observation::{Content, InputKind, Observation, Written};
use super::RunContext;
use super::output::{Output, no_output};
use crate::base::names::is_plain;
use crate::base::wording::{printable, shortened};
use crate::model::{Failure, InOut, IoRule, Mismatch, Reason, is_same_on_windows};
use crate::program::{is_answer_like, is_input_like};

/// A message cuts a contestant's name for a file after this many characters.
pub const LONGEST_NAME: usize = 100;

pub fn by_rules(context: &RunContext, rules: &InOut<IoRule>, seen: &Observation) -> Result<Output, Failure> {
    match (&seen.failure, wrong_input(&rules.input, seen)) {
        (Some(failure), _) if failure.verdict.is_jury_fault() => Err(failure.clone()),
        (_, Some(mismatch)) => Err(seen.failure_for(Reason::WrongInput(mismatch))),
        (Some(failure), None) => Err(failure.clone()),
        (None, None) => {
            output(context, &rules.output, seen).map_err(|failure| failure.having_used(seen.usage))
        }
    }
}

/// Tells whether the run's only fault is in names that it may merely have tried, as a template does.
pub fn may_need_no_input(context: &RunContext, rules: &InOut<IoRule>, seen: &Observation) -> bool {
    seen.failure.is_none()
        && !seen.read_stdin
        && wrong_input(&rules.input, seen).is_some()
        && seen.missed.iter().all(|missed| is_plain(&missed.name))
        && output(context, &rules.output, seen).is_ok()
}

/// `None` if the program got its input, or never looked for one.
pub fn wrong_input(rule: &IoRule, seen: &Observation) -> Option<Mismatch> {
    if seen.given.iter().any(|file| file.content == Content::Input && file.was_opened) {
        return None;
    }
    if rule.allows_stream && (seen.read_stdin || seen.input == InputKind::Empty) {
        return None;
    }
    let missed = seen.missed.iter().map(|missed| &missed.name).min_by_key(|name| !is_input_like(name));
    if missed.is_none() && !seen.read_stdin {
        return None;
    }
    Some(mismatch(missed, rule))
}

fn output(context: &RunContext, rule: &IoRule, seen: &Observation) -> Result<Output, Failure> {
    let other_outputs = &context.files.other_outputs;
    let strays = seen.stray_writes.iter().filter(|name| {
        let is_output =
            rule.allows(name) || other_outputs.iter().any(|other| is_same_on_windows(other, name));
        !is_output && !names::is_log_like(&names::key(name))
    });
    let stray = strays.min_by_key(|name| !is_answer_like(name));
    let wrong_output = Reason::WrongOutput(mismatch(stray, rule));
    let mut output = match largest(seen, |name| rule.allows(name)) {
        Some(file) if !(rule.allows_stream && seen.has_printed && file.is_blank) => Output::in_file(file),
        _ if rule.allows_stream && (seen.has_printed || stray.is_none()) => {
            let wrote_answer = stray.is_some_and(|name| is_answer_like(name));
            Output {
                suspicion: if wrote_answer { Some(wrong_output) } else { None },
                ..Output::printed(seen)
            }
        }
        _ if stray.is_some() || seen.has_printed => return Err(no_output(wrong_output)),
        _ => return Err(no_output(Reason::NoFile(rule.names.first().map(printable).unwrap_or_default()))),
    };
    for other in other_outputs {
        let file = largest(seen, |name| is_same_on_windows(other, name));
        output.others.push(file.ok_or_else(|| no_output(Reason::NoFile(printable(other))))?.path.clone());
    }
    Ok(output)
}

/// Several spellings of a name are one file on Windows.
fn largest(seen: &Observation, is_named: impl Fn(&str) -> bool) -> Option<&Written> {
    seen.written.iter().filter(|file| is_named(&file.name)).max_by_key(|file| file.size)
}

fn mismatch(used: Option<&String>, rule: &IoRule) -> Mismatch {
    Mismatch {
        used: used.map(|name| printable(shortened(name, LONGEST_NAME))),
        wanted: rule.names.first().map(printable),
    }
}
