//! `describe`: the description that a problem's tests fit, and the tests that do not. Changes nothing.

use anyhow::Result;
use rayon::prelude::*;

use super::{Context, Exit};
use crate::base::names::with_slashes;
use crate::base::wording::printable;
use crate::base::{Message, ToMessage, interrupt, say, unpacked};
use crate::description::{Inferred, SizedInput, infer};
use crate::load::Loaded;
use crate::model::{Event, Problem, Selection, Test};
use crate::text::Screened;

struct Findings {
    inferred: Result<Inferred, Message>,
    warnings: Vec<Message>,
}

pub fn describe(context: &Context) -> Result<Exit> {
    let Loaded { problems, selection } = context.request.problems(context.events)?;
    let all: Vec<_> = problems.par_iter().map(|problem| findings(problem, &selection)).collect();
    interrupt::check()?;
    for (problem, Findings { inferred, warnings }) in problems.iter().zip(all) {
        match inferred {
            Ok(inferred) => context.events.emit(Event::Described {
                toml: toml_of(problem, &inferred, problems.len() > 1),
                problem: problem.name.clone(),
                input_format: inferred.format,
                constraints: inferred.constraints,
            }),
            Err(why) => {
                context.events.emit(Event::Unreadable(say!("{name}: {why}", name = problem.name, why)))
            }
        }
        for warning in warnings {
            context.events.advise(warning);
        }
    }
    Ok(Exit::Success)
}

fn findings(problem: &Problem, selection: &Selection) -> Findings {
    let mut warnings = Vec::new();
    let mut tests = Vec::new();
    for test in selection.positions(problem).into_iter().map(|position| &problem.tests[position]) {
        match lack_of_input(test) {
            Some(lack) => warnings.push(say!("{input} is left out: {lack}", input = test.input, lack)),
            None => tests.push(test),
        }
    }
    let inputs: Vec<_> =
        tests.iter().map(|&test| SizedInput { text: test, size: test.size.unwrap_or(0) }).collect();
    let inferred = match infer(&inputs) {
        Ok(Some(inferred)) => inferred,
        Ok(None) => {
            let why = say!(
                "no description fits these tests\n\
                 Write `input_format` yourself, or write a validator."
            );
            return Findings { inferred: Err(why), warnings };
        }
        Err(error) => return Findings { inferred: Err(error.to_message()), warnings },
    };
    for (index, fault) in &inferred.misfits {
        warnings.push(say!(
            "{input} does not fit the other tests: {fault}",
            input = tests[*index].input,
            fault
        ));
    }
    Findings { inferred: Ok(inferred), warnings }
}

/// Why the file cannot be read, or only stands in for an input.
fn lack_of_input(test: &Test) -> Option<Message> {
    match Screened::new(test).stand_in() {
        Ok(stand_in) => stand_in.map(|stand_in| stand_in.to_message()),
        Err(error) => Some(error.to_message()),
    }
}

/// The keys of a lone problem stand with no table, so that they can be pasted into one.
fn toml_of(problem: &Problem, inferred: &Inferred, has_table: bool) -> String {
    let string = |text: &str| toml::Value::from(text).to_string();
    let mut toml = format!("# {}\n", printable(&problem.name));
    if has_table {
        toml += &format!("[[problem]]\ndir = {}\n", string(&with_slashes(&unpacked::shown(&problem.dir))));
    }
    for name in &inferred.mixed_lines {
        toml += &format!(
            "# {}\n",
            say!("The lines of `{name}` differ in form, so they are taken as text.", name)
        );
    }
    toml += &format!("input_format = \"\"\"\n{}\"\"\"\nconstraints = [\n", inferred.format);
    for constraint in &inferred.constraints {
        toml += &format!("    {},\n", string(constraint));
    }
    toml + if has_table { "]\n\n" } else { "]\n" }
}
