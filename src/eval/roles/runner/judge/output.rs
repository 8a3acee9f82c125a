//! Finds the result of a program that may use any name, among what it printed and the files that it wrote.

use std::path::PathBuf;

use super::super::names;
use super::super::observation::{Observation, Written};
use super::{ProblemFiles, RunContext};
use crate::base::names::{folded, unicode};
use crate::base::wording::{listed, shortened};
use crate::base::{Message, ToMessage, say};
use crate::model::{Advice, Doubt, Failure, Reason, Verdict};
use crate::program::{is_answer_like, is_input_like};

/// What a program's result is to be.
#[derive(Hash, PartialEq, Eq)]
pub enum Wanted {
    /// The jury's answer, with the file that the user has named for it. A doubt fails the test.
    Answer(Option<String>),
    /// A submission's output. In doubt, what the program printed is judged.
    Submitted,
    /// A generator's test.
    Input,
}

#[derive(Default)]
pub struct Output {
    pub path: PathBuf,
    /// `None` for standard output.
    pub name: Option<String>,
    /// The problem's other output files, in their order.
    pub others: Vec<PathBuf>,
    /// The likely cause, should the output be wrong.
    pub suspicion: Option<Reason>,
    pub advice: Option<Advice>,
    /// It may be progress text. That is settled if the solution gives a plain answer on another test.
    pub doubt: Option<Doubt>,
}

impl Output {
    pub(super) fn printed(seen: &Observation) -> Self {
        Self { path: seen.stdout.clone(), ..Self::default() }
    }

    pub(super) fn in_file(file: &Written) -> Self {
        Self { path: file.path.clone(), name: Some(file.name.clone()), ..Self::default() }
    }
}

/// How well a file's name suits the result.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fitness {
    None,
    Likely,
    /// `SUM.OUT`, from a program that reads `SUM.INP`.
    Namesake,
    Declared,
}

pub fn no_output(reason: impl Into<Reason>) -> Failure {
    Failure::new(Verdict::NoOutput, reason)
}

pub fn output(
    context: &RunContext,
    seen: &Observation,
    input_name: Option<&str>,
    wanted: &Wanted,
) -> Result<Output, Failure> {
    if let Wanted::Answer(Some(name)) = wanted {
        let lack = || no_output(say!("the program wrote no {name}, the file that --output-file names", name));
        let path = seen.written_as(name).ok_or_else(lack)?.to_owned();
        return Ok(Output { path, name: Some(name.clone()), ..Output::default() });
    }
    let fitness_of = |file: &Written| fitness(context, file, input_name, wanted);
    let best = seen.written.iter().filter_map(fitness_of).max();
    let files: Vec<_> =
        seen.written.iter().filter(|file| best.is_some() && fitness_of(file) == best).collect();
    let best = best.unwrap_or(Fitness::None);

    let are_scraps = best == Fitness::None && files.iter().all(|file| file.is_blank || file.is_read_back);
    let uses_stdout = *wanted != Wanted::Input && context.files.streams.is_some_and(|streams| streams.stdout);
    if seen.has_printed && (uses_stdout || are_scraps && *wanted == Wanted::Submitted) {
        return Ok(Output::printed(seen));
    }
    if seen.has_printed && are_scraps || files.is_empty() {
        let doubt = |finding| Doubt { finding, remedy: remedy(wanted) };
        if let Some(finding) = sign_of_result_elsewhere(context, seen) {
            return Err(no_output(doubt(finding)));
        }
        return match sign_of_progress_text(seen).map(doubt) {
            Some(doubt) if *wanted == Wanted::Input => Err(no_output(doubt)),
            doubt => Ok(Output { doubt, ..Output::printed(seen) }),
        };
    }
    if let [only] = files[..] {
        let is_well_named = best == Fitness::Declared || best > Fitness::None && !only.is_blank;
        if !seen.has_printed || is_well_named || only.is_also_printed {
            return Ok(Output::in_file(only));
        }
    }
    let names = listed(files.iter().map(|file| &file.name));
    if seen.has_printed && *wanted == Wanted::Submitted {
        let advice = say!(
            "{program} also writes {names}\nOnly what it prints is judged.",
            program = context.program,
            names
        );
        return Ok(Output { advice: Some(advice.into()), ..Output::printed(seen) });
    }
    let finding = match wanted {
        _ if files.len() > 1 => say!("the program wrote several files ({names})", names),
        Wanted::Input => {
            say!("the program printed text and also wrote {names}\nEither could be the input.", names)
        }
        _ => say!("the program printed text and also wrote {names}\nEither could be the answer.", names),
    };
    Err(no_output(Doubt { finding, remedy: remedy(wanted) }))
}

fn remedy(wanted: &Wanted) -> Message {
    match wanted {
        Wanted::Input => say!("Name the input with --input-file, or write nothing but the input."),
        _ => say!(
            "If the answer is in a file, name that file with --output-file.\n\
             If the program prints the answer, add `--io streams`."
        ),
    }
}

/// Why standard output may not be the result, though no file suits better.
fn sign_of_result_elsewhere(context: &RunContext, seen: &Observation) -> Option<Message> {
    let hints = context.hints;
    let is_no_log = |name: &&String| !names::is_log_like(&names::key(name));
    if let Some(name) = seen.stray_writes.iter().find(is_no_log) {
        return Some(say!("the program writes to {name}, which cannot be opened", name));
    }
    // A run that was seen shows every file that it writes, so the names in its source add nothing.
    let may_hide_a_write =
        !seen.is_watched && (hints.has_unknown_output || !hints.elsewhere.output.is_empty());
    let has_written = !seen.written.is_empty() || !seen.stray_writes.is_empty();
    if (has_written || may_hide_a_write) && names::is_progress_like(&seen.printed) {
        return Some(say!(
            "the program printed `{text}`, which looks like progress text\nIt also writes a file.",
            text = first_line(seen)
        ));
    }
    // A template that reads standard input has not taken its branch for files. Numbers alone are no remark.
    if may_hide_a_write && !seen.read_stdin && seen.printed.contains(char::is_alphabetic) {
        return Some(say!(
            "the program printed `{text}`\nIt may have written its answer to another folder.",
            text = first_line(seen)
        ));
    }
    None
}

/// `OK` may be an answer, and what goes to standard error may be only the time that the program took.
fn sign_of_progress_text(seen: &Observation) -> Option<Message> {
    if !seen.has_errors || !names::is_progress_like(&seen.printed) {
        return None;
    }
    Some(say!(
        "the program printed `{text}`, which looks like progress text\n\
         It also writes to standard error.",
        text = first_line(seen)
    ))
}

fn first_line(seen: &Observation) -> Message {
    shortened(seen.printed.trim().lines().next().unwrap_or_default(), 40).to_message()
}

pub fn other_outputs(files: &ProblemFiles, seen: &Observation) -> Result<Vec<PathBuf>, Failure> {
    let mut paths = Vec::new();
    for name in &files.other_outputs {
        let lack = || no_output(say!("the program wrote no {name}, one of the problem's output files", name));
        paths.push(seen.written_as(name).ok_or_else(lack)?.to_owned());
    }
    Ok(paths)
}

/// `None` if the file is surely not the result.
pub fn fitness(
    context: &RunContext,
    file: &Written,
    input_name: Option<&str>,
    wanted: &Wanted,
) -> Option<Fitness> {
    let declared = &context.files.declared;
    let is_generator = *wanted == Wanted::Input;
    let same_side = if is_generator { &declared.input } else { &declared.output };
    match same_side.iter().position(|name| folded(name) == file.key) {
        Some(0) => return Some(Fitness::Declared),
        Some(_) => return None,
        None => {}
    }
    let is_declared = declared.input.iter().chain(&declared.output).any(|name| folded(name) == file.key);
    let suits = if is_generator { is_input_like(&file.key) } else { is_answer_like(&file.key) };
    let suits_other_side = if is_generator { is_answer_like(&file.key) } else { is_input_like(&file.key) };
    if is_declared || suits_other_side || context.hints.logs.contains(&file.name) {
        return None;
    }
    let program = unicode(context.program.file_name().unwrap_or_default());
    let mut models = [&*context.files.usual_input, &program, "output", "out"].into_iter().chain(input_name);
    // A problem may well be called LOG or TRACE, so a namesake is never taken for a log.
    if suits && models.any(|model| names::stem(&names::key(model)) == names::stem(&file.key)) {
        Some(Fitness::Namesake)
    } else if names::is_log_like(&file.key) {
        None
    } else if suits && (is_generator || input_name.is_some()) {
        Some(Fitness::Likely)
    } else {
        Some(Fitness::None)
    }
}
