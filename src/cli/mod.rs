//! From the command line to a command, and from its result to an exit code.

mod args;
mod context;
mod default_command;
mod help;
mod language;
mod listed_paths;
mod mistakes;
mod tidy;
mod times;
mod undo;
mod watch;
mod wildcards;

use std::process::ExitCode;

use anyhow::Result;
use clap::{FromArgMatches, Subcommand};

use self::args::{
    AuditArgs, BatchArgs, Command, GenArgs, GradeArgs, RunArgs, Solver, StressArgs, definition,
};
use self::context::{Extras, context};
use self::help::{Length, definition_with_help};
use self::watch::Watch;
use crate::base::{Message, ToMessage, interrupt, paths, say};
use crate::commands::generate::{GenOptions, generate};
use crate::commands::pack::{PackOptions, pack};
use crate::commands::run::{RunOptions, run};
use crate::commands::stress::{StressOptions, stress};
use crate::commands::{Exit, check, describe, grade, init, judge, show, solve};
use crate::load::{AffectedFor, NothingAffected, PlanFlags};
use crate::model::{Event, EventSink, Place};
use crate::program::consent;
use crate::report::{Locales, Reporters, Verbosity};
use crate::{os, program};

/// The exit code of a command that could not start.
const CANNOT_START: u8 = 2;

/// The whole `inp2out` command. Not part of the library's interface.
pub fn main() -> ExitCode {
    os::serve_if_helper();
    let mut words = if cfg!(windows) { wildcards::expand(os::arguments()) } else { os::arguments() };
    let locales = match language::choose(&mut words) {
        Ok(locales) => locales,
        Err(mistake) => return refuse(mistake, Locales::default()).into(),
    };
    let words = default_command::command_first(words);
    let code =
        match definition().try_get_matches_from(&words).and_then(|found| Command::from_arg_matches(&found)) {
            Ok(command) => carry_out(command, locales),
            Err(mistake) if mistake.use_stderr() => {
                let first = words.get(1).and_then(|word| word.to_str());
                let command = first.filter(|&name| name != "help" && Command::has_subcommand(name));
                refuse(mistakes::explain(&mistake, command), locales)
            }
            Err(_) => {
                // clap hands over the help, or the version, as an error.
                let length =
                    if words.iter().any(|word| word == "-h") { Length::Short } else { Length::Whole };
                if let Err(help) =
                    locales.output.apply(|| definition_with_help(length)).try_get_matches_from(&words)
                {
                    let _ = help.print(); // A closed pipe is no error.
                }
                0
            }
        };
    program::clean_up();
    locales.errors.apply(os::keep_window_open);
    code.into()
}

fn refuse(mistake: Message, locales: Locales) -> u8 {
    Reporters::new(false, false, Verbosity::Normal, locales).emit(Event::Error(mistake));
    CANNOT_START
}

fn carry_out(command: Command, locales: Locales) -> u8 {
    let is_json = command.tests().is_some_and(|tests| tests.json);
    let is_check = matches!(command, Command::Check { .. });
    let mut reporters = Reporters::new(is_json, is_check, command.verbosity(), locales);
    if command.prints_patch() {
        reporters.expect_patch();
    }
    if !is_json && !command.tests().is_some_and(listed_paths::are_on_standard_input) {
        consent::allow_asking();
    }
    let mut result = match Watch::of(&command, &mut reporters) {
        Some(watch) => watch.run(&reporters),
        None => execute(command, &mut reporters),
    };
    if result.as_ref().is_err_and(|error| error.is::<NothingAffected>()) {
        reporters.emit(Event::Note(say!("no test is affected")));
        if is_json {
            reporters.print_empty_summary();
        }
        result = Ok(Exit::Success);
    }
    exit_code(result, &reporters)
}

fn exit_code(result: Result<Exit>, reporters: &Reporters) -> u8 {
    match result {
        _ if interrupt::requested() => interrupt::EXIT_CODE,
        Err(_) if reporters.is_round && consent::is_lacking() => watch::LACKS_CONSENT,
        Err(error) => {
            reporters.emit(Event::Error(error.to_message()));
            CANNOT_START
        }
        Ok(exit) => (exit == Exit::Failure || reporters.has_failed()).into(),
    }
}

fn execute(command: Command, reporters: &mut Reporters) -> Result<Exit> {
    match command {
        Command::Solve { solver: Solver::Program(_), .. } => {}
        Command::Solve { .. } | Command::Show { .. } | Command::Completions { .. } => os::exit_on_interrupt(),
        _ => os::catch_interrupts(),
    }
    if matches!(command, Command::Run(_) | Command::Gen(_) | Command::Tidy(_) | Command::Grade(_)) {
        crate::store::journal::make_undoable();
    }
    match command {
        Command::Run(RunArgs { in_place, no_in_place, review, force, page, batch, tests, .. }) => {
            let dry_run = review.stores_nothing();
            let extras = Extras {
                batch,
                page: page.html,
                logs_times: !dry_run,
                dry_run,
                changes_tests: in_place,
                needs_solutions: true,
                heeds_in_place_key: !no_in_place,
                ..Extras::default()
            };
            let context = context(tests, extras, reporters)?;
            let place = if in_place || context.request.config.in_place { Place::Beside } else { Place::Out };
            run(&context, RunOptions { place, dry_run, force })
        }
        Command::Check { deep, pin, audit: AuditArgs { page, batch, tests, .. } } => {
            let extras =
                Extras { batch, page: page.html, affected_for: AffectedFor::Check, ..Extras::default() };
            check::check(&context(tests, extras, reporters)?, deep, pin)
        }
        Command::Judge { programs, sheet, audit: AuditArgs { page, batch, tests, .. } } => {
            let extras = Extras {
                batch,
                page: page.html,
                sheet: sheet.sheet,
                submissions: programs,
                ..Extras::default()
            };
            judge::judge(&context(tests, extras, reporters)?)
        }
        Command::Grade(GradeArgs { contestants, sheet, page, part, tests, .. }) => {
            let batch = BatchArgs { fail_fast: false, part };
            let extras = Extras {
                batch,
                page: page.html,
                sheet: sheet.sheet,
                reports_to_contestants: true,
                ..Extras::default()
            };
            grade::grade(context(tests, extras, reporters)?, &contestants)
        }
        Command::Gen(GenArgs {
            count, size, shape, args, seed, review, force, page, batch, tests, ..
        }) => {
            let dry_run = review.stores_nothing();
            let mut plan = PlanFlags { count, builtin_args: Vec::new(), args: args.map(words) };
            if let Some(size) = size {
                plan.builtin_args.extend(["--size".into(), size]);
            }
            if let Some(shape) = shape {
                plan.builtin_args.extend(["--shape".into(), shape]);
            }
            let options = GenOptions { plan, seed, dry_run, force };
            let extras = Extras {
                batch,
                page: page.html,
                dry_run,
                changes_tests: true,
                needs_solutions: true,
                affected_for: AffectedFor::Gen,
                ..Extras::default()
            };
            generate(&context(tests, extras, reporters)?, options)
        }
        Command::Describe(tests) => {
            describe::describe(&context(tests, Extras { dry_run: true, ..Extras::default() }, reporters)?)
        }
        Command::Tidy(arguments) => tidy::tidy(arguments, reporters),
        Command::Undo(arguments) => undo::undo(arguments, reporters),
        Command::Clean(arguments) => undo::clean(arguments, reporters),
        Command::Times(arguments) => times::times(arguments, reporters),
        Command::Stress(StressArgs { program, args, count, seconds, seed, tests }) => {
            let command_line = os::typed_line(os::arguments().into_iter().skip(1))
                + if seed.is_none() { " --seed 1" } else { "" };
            let options = StressOptions {
                count,
                seconds: seconds.map(|seconds| seconds.0),
                seed: seed.unwrap_or(1),
                args: args.map(words),
                command_line,
            };
            let extras = Extras { submissions: vec![program], needs_no_tests: true, ..Extras::default() };
            stress(&context(tests, extras, reporters)?, options)
        }
        Command::Pack { format, to, force, lossy, dry_run, tests } => {
            let options = PackOptions { format, destination: paths::tidy(&to), force, lossy, dry_run };
            let extras = Extras { dry_run, needs_solutions: true, ..Extras::default() };
            pack(&context(tests, extras, reporters)?, options)
        }
        Command::Init { dir, update, dry_run, .. } => init::init(&dir, update, dry_run, reporters),
        Command::Solve { solver: Solver::Builtin(kind), file, .. } => {
            solve::solve(kind, file.as_deref(), reporters)
        }
        Command::Solve { solver: Solver::Program(program), file, keys, sandbox, .. } => {
            solve::solve_with(&program.spec(), &keys, file.as_deref(), sandbox.into(), reporters)
        }
        Command::Show { kind, file, svg } => {
            let locale = if svg.is_some() { reporters.locales.files } else { reporters.locales.output };
            locale.apply(|| show::show(kind, &file, svg.as_deref(), reporters))
        }
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut definition(), "inp2out", &mut script);
            reporters.emit(Event::Text(String::from_utf8_lossy(&script).into_owned()));
            Ok(Exit::Success)
        }
    }
}

fn words(line: String) -> Vec<String> {
    line.split_whitespace().map(String::from).collect()
}
