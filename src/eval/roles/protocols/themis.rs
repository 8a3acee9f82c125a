//! Themis: two folders on standard input, and a score on the last line of standard output.

use std::collections::BTreeSet;
use std::io;
use std::path::{MAIN_SEPARATOR, Path};

use super::{Call, Ended, Ruling, fraction, jury_error, provide};
use crate::base::names::{folded, unicode};
use crate::base::{Message, say};
use crate::model::Failure;
use crate::program::{Program, Scratch, is_answer_like, is_input_like};
use crate::text;

pub fn check(call: &Call) -> Result<Ruling, Failure> {
    let mut test = call.scratch()?;
    let mut work = call.scratch()?;
    lay_out(call, &mut test, &mut work)?;
    let line = |scratch: &Scratch| format!("{}{MAIN_SEPARATOR}\n", scratch.folder().display());
    let folders = line(&test) + &line(&work);
    work.set_stdin(|file| file.write_all(folders.as_bytes()))?;
    work.neighbour = Some(test.folder().to_owned());
    let Ended { execution, printed } = call.run(&mut work, &[""; 0])?;
    execution.require_success()?;
    let printed = printed.tail();
    let (comment, last) = printed.trim().rsplit_once('\n').unwrap_or(("", &printed));
    // testlib, built for Themis, gives a score of 0 for the jury's own fault.
    if !call.program.defines().is_empty() && comment.lines().any(|line| line.starts_with("FAIL ")) {
        let failure = jury_error(say!("{program} failed", program = call.name));
        return Err(failure.noting(Message::verbatim(comment.trim())));
    }
    Ok(Ruling { score: fraction(last, &call.name)?, comment: comment.trim().to_owned() })
}

fn lay_out(call: &Call, test: &mut Scratch, work: &mut Scratch) -> io::Result<()> {
    let name_of = |file: &Path| unicode(file.file_name().unwrap_or_default());
    let taken: Vec<_> = call.extra_files.iter().map(|file| folded(name_of(file))).collect();
    let free = |names: &[String]| -> Vec<_> {
        names.iter().filter(|name| !taken.contains(&folded(name))).cloned().collect()
    };
    let input_name = Path::new(call.input.name);
    let inputs = names(call.program, input_name, &call.declared_names.input, is_input_like);
    let answer_name = input_name.with_extension("out");
    let answers = names(call.program, &answer_name, &call.declared_names.output, is_answer_like);
    provide(test, &free(&inputs), call.input.text)?;
    provide(test, &free(&answers), call.answer)?;
    provide(work, &free(&inputs), call.input.text)?;
    provide(work, &answers, call.output)?;
    for other in call.input.other_outputs {
        let names = Vec::from_iter(spellings(other.name, call.program));
        provide(test, &names, other.answer)?;
        provide(work, &names, other.output)?;
    }
    for file in call.extra_files {
        let name = name_of(file);
        if call.input.other_outputs.iter().any(|other| folded(other.name) == folded(&name)) {
            continue;
        }
        let names = Vec::from_iter(spellings(&name, call.program));
        let original = call.program.original(file, work);
        test.provide(&names, |copy| text::copy_as_data(original, copy))?;
        if is_input_like(&name)
            || call.declared_names.input.iter().any(|input| folded(input) == folded(&name))
        {
            work.provide(&names, |copy| text::copy_as_data(original, copy))?;
        }
    }
    Ok(())
}

/// Every name under which the checker may open the input, or the answer. `declared` starts with the main file.
fn names(checker: &Program, usual: &Path, declared: &[String], is_like: fn(&str) -> bool) -> Vec<String> {
    let mut names = spellings(&unicode(usual), checker);
    if let Some(main) = declared.first() {
        names.extend(spellings(main, checker));
    }
    for name in &checker.file_names.mentioned {
        if is_like(name) && declared.iter().skip(1).all(|other| folded(other) != folded(name)) {
            names.insert(name.clone());
        }
    }
    names.into_iter().collect()
}

/// `name` in the usual letter cases, and as the checker's strings spell the name or its parts.
fn spellings(name: &str, checker: &Program) -> BTreeSet<String> {
    let mut names = BTreeSet::from([name.to_owned(), name.to_lowercase(), name.to_uppercase()]);
    names.extend(checker.spellings_of(name));
    if let Some((stem, extension)) = name.rsplit_once('.') {
        let extensions = checker.spellings_of(extension);
        for stem in checker.spellings_of(stem) {
            names.extend(extensions.iter().map(|extension| format!("{stem}.{extension}")));
        }
    }
    names
}
