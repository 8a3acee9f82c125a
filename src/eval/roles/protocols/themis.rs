//! Themis: two folders on standard input, and a score on the last line of standard output.

use std::collections::BTreeSet;
use std::io;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use super::{Call, Convention, Ruling, fraction, provide};
use crate::base::names::{folded, unicode};
use crate::model::{Failure, Verdict};
use crate::program::{Program, Scratch, is_answer_like, is_input_like};
use crate::store::Lookup;
use crate::text;

pub struct Themis;

impl Convention for Themis {
    fn call(&self, call: &Call) -> Result<Ruling, Failure> {
        let (mut test, mut work) = (call.scratch()?, call.scratch()?);
        lay_out(call, &mut test, &mut work)?;
        let folders =
            [&test, &work].map(|scratch| format!("{}{MAIN_SEPARATOR}\n", scratch.folder().display()));
        work.set_stdin(|file| file.write_all(folders.concat().as_bytes()))?;
        work.neighbour = Some(test.folder().to_owned());
        let (execution, printed) = call.run(&mut work, &[""; 0])?;
        execution.require_success()?;
        let printed = printed.tail();
        let (comment, last) = printed.trim().rsplit_once('\n').unwrap_or(("", &printed));
        // testlib, built for Themis, gives a score of 0 for the jury's own fault.
        if !call.program.defines().is_empty() && comment.lines().any(|line| line.starts_with("FAIL ")) {
            return Err(Failure::new(Verdict::Crashed, format!("failed\n{}", comment.trim())));
        }
        Ok(Ruling { score: fraction(last)?, comment: comment.trim().to_owned() })
    }

    fn switch(&self) -> Option<&'static str> {
        Some("THEMIS")
    }

    /// Some work only without.
    fn is_optimised(&self) -> bool {
        false
    }
}

fn lay_out(call: &Call, test: &mut Scratch, work: &mut Scratch) -> io::Result<()> {
    let extras = (call.extra_files)();
    for file in &extras {
        call.program.observed.note(&std::path::absolute(file)?, Lookup::Read);
    }
    let name_of = |file: &Path| unicode(file.file_name().unwrap_or_default());
    let taken: Vec<_> = extras.iter().map(|file| folded(name_of(file))).collect();
    let free = |names: &[String]| -> Vec<_> {
        names.iter().filter(|name| !taken.contains(&folded(name))).cloned().collect()
    };
    let [inputs, answers] = names(call);
    provide(test, &free(&inputs), call.input.text)?;
    provide(test, &free(&answers), call.answer)?;
    provide(work, &free(&inputs), call.input.text)?;
    provide(work, &answers, call.output)?;
    for further in call.input.further {
        let names = Vec::from_iter(spellings(further.name, call.program));
        provide(test, &names, further.answer)?;
        provide(work, &names, further.output)?;
    }
    let is_given = |file: &&PathBuf| {
        call.input.further.iter().any(|further| folded(further.name) == folded(name_of(file)))
    };
    for file in extras.iter().filter(|file| !is_given(file)) {
        let name = name_of(file);
        let names = Vec::from_iter(spellings(&name, call.program));
        provide_extra(test, &names, file)?;
        if is_input_like(&name) || call.declared_names[0].iter().any(|input| folded(input) == folded(&name)) {
            provide_extra(work, &names, file)?;
        }
    }
    Ok(())
}

fn provide_extra(scratch: &mut Scratch, names: &[String], file: &Path) -> io::Result<()> {
    scratch.provide(names, |copy| text::copy_as_data(&file, copy))
}

/// Every name under which the checker may open the input, and an answer.
fn names(call: &Call) -> [Vec<String>; 2] {
    let own = [unicode(call.input.name), unicode(Path::new(call.input.name).with_extension("out"))];
    let kinds = [is_input_like, is_answer_like];
    std::array::from_fn(|side| {
        let (first, further) = call.declared_names[side].split_at(call.declared_names[side].len().min(1));
        let known = first.iter().chain([&own[side]]);
        let mut names: BTreeSet<_> = known.flat_map(|name| spellings(name, call.program)).collect();
        let is_this =
            |name: &&String| kinds[side](name) && further.iter().all(|other| folded(other) != folded(name));
        names.extend(call.program.file_names.mentioned.iter().filter(is_this).cloned());
        names.into_iter().collect()
    })
}

/// `name` in the usual letter cases, and in those in which the checker's strings have it or its parts.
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
