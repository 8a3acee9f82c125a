//! From the command line to validated settings, and from the result to an exit code.

mod args;

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;

use anyhow::{Context, Result};
use clap::{CommandFactory, Parser};

use self::args::{Batch, Command, Gen, Loudness, Stress, Tests};
use crate::commands::{self, Settings, Verdict};
use crate::config::{Config, paths};
use crate::report::{Console, Verbosity, console};
use crate::suite::{self, Place};
use crate::text::names::printable;
use crate::{interrupt, os, program};

/// More threads than this only wait for each other.
const MOST_JOBS: usize = 1024;

/// The whole `inp2out` command. Not part of the library's interface.
pub fn main() -> ExitCode {
    os::serve_if_helper();
    let arguments: Vec<_> = std::env::args_os().collect();
    let code =
        match plain_solve(&arguments).map_or_else(|| Command::try_parse_from(command_first(arguments)), Ok) {
            Ok(command) => exit_code(execute(command)),
            Err(usage) => {
                let _ = usage.print(); // A closed pipe is no error.
                usage.exit_code() as u8
            }
        };
    program::clean_up();
    os::keep_window_open();
    code.into()
}

fn exit_code(result: Result<Verdict>) -> u8 {
    match (result, console().lost_output()) {
        _ if interrupt::requested() => interrupt::EXIT_CODE,
        (Err(error), _) => {
            console().error(&format!("{error:#}"));
            2
        }
        (Ok(_), Some(error)) => {
            console().error(&format!("cannot write to standard output: {error}"));
            1
        }
        (Ok(Verdict::Failed), None) => 1,
        (Ok(Verdict::Fine), None) => 0,
    }
}

/// `solve` is what a shell loop calls, and setting up the full parser would be a fifth of its time.
fn plain_solve(arguments: &[OsString]) -> Option<Command> {
    let [_, command, kind, file @ ..] = arguments else { return None };
    let has_flag = file.iter().any(|file| file.as_encoded_bytes().starts_with(b"-"));
    let kind = kind.to_str()?.parse().ok().filter(|_| command == "solve" && file.len() <= 1 && !has_flag)?;
    Some(Command::Solve { kind, file: file.first().map(Into::into), loudness: Loudness::default() })
}

/// Lets flags come before the command, and makes `run` the command where none is named.
fn command_first(mut arguments: Vec<OsString>) -> Vec<OsString> {
    let starts_with_flag = |first: &OsString| {
        first.as_encoded_bytes().starts_with(b"-")
            && !["-h", "--help", "-V", "--version"].contains(&first.to_str().unwrap_or_default())
    };
    if arguments.is_empty() || !arguments.get(1).is_none_or(starts_with_flag) {
        return arguments;
    }
    let definition = Command::command();
    let takes_value = |word: &OsString| {
        let flags = definition.get_subcommands().flat_map(clap::Command::get_arguments);
        flags.filter(|flag| flag.get_action().takes_values()).any(|flag| {
            flag.get_long().is_some_and(|long| *word == *format!("--{long}"))
                || flag.get_short().is_some_and(|short| *word == *format!("-{short}"))
        })
    };
    let is_command = |&index: &usize| {
        definition.find_subcommand(&arguments[index]).is_some() && !takes_value(&arguments[index - 1])
    };
    let named = (2..arguments.len()).find(is_command);
    let command = named.map_or_else(|| "run".into(), |index| arguments.remove(index));
    arguments.insert(1, command);
    arguments
}

fn execute(command: Command) -> Result<Verdict> {
    match command {
        Command::Run(run) => {
            let place = if run.in_place { Place::Beside } else { Place::Out };
            let options = commands::run::Options {
                place,
                dry_run: run.dry_run,
                force: run.force,
                use_cache: !run.no_cache,
            };
            commands::run::run(&settings(run.tests, run.batch, run.page.html)?, &options)
        }
        Command::Solve { kind, file, loudness: _ } => {
            os::exit_on_interrupt();
            commands::solve::solve(kind, file.as_deref())
        }
        Command::Check(audit) => {
            commands::check::check(&settings(audit.tests, audit.batch, audit.page.html)?)
        }
        Command::Init { dir, dry_run, loudness } => {
            Console::set_up(false, verbosity(loudness));
            os::catch_interrupts();
            commands::init::init(&dir, dry_run)
        }
        Command::Gen(Gen { count, size, shape, seed, dry_run, force, batch, tests }) => {
            let wishes = [("--size", size), ("--shape", shape)].into_iter();
            let args = wishes.filter_map(|(flag, value)| Some([flag.to_owned(), value?])).flatten().collect();
            let options = commands::generate::Options { count, args, seed, dry_run, force };
            commands::generate::generate(&settings(tests, batch, None)?, &options)
        }
        Command::Stress(Stress { program, count, seconds, seed, tests }) => {
            let command_line = typed_line() + if seed.is_none() { " --seed 1" } else { "" };
            let (seconds, seed) = (seconds.map(|seconds| seconds.0), seed.unwrap_or(1));
            let options = commands::stress::Options { program, count, seconds, seed, command_line };
            commands::stress::stress(&settings(tests, Batch::default(), None)?, &options)
        }
        Command::Judge { programs, audit } => {
            commands::judge::judge(&settings(audit.tests, audit.batch, audit.page.html)?, &programs)
        }
        Command::Show { kind, file, svg } => {
            os::exit_on_interrupt();
            commands::show::show(kind, &file, svg.as_deref())
        }
        Command::Pack { format, to, force, dry_run, tests } => {
            let options = commands::pack::Options { format, destination: paths::tidy(&to), force, dry_run };
            commands::pack::pack(&settings(tests, Batch::default(), None)?, &options)
        }
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Command::command(), "inp2out", &mut script);
            console().print(&String::from_utf8_lossy(&script));
            Ok(Verdict::Fine)
        }
    }
}

/// This command, ready to be pasted into a shell.
fn typed_line() -> String {
    let words = std::env::args_os().skip(1).map(|word| os::shell_word(&printable(word)));
    words.fold("inp2out".into(), |line, word| line + " " + &word)
}

/// Also starts what a command on tests needs: the console, the handling of Ctrl-C, and the pool.
fn settings(tests: Tests, batch: Batch, html: Option<PathBuf>) -> Result<Settings> {
    let started = Instant::now();
    Console::set_up(tests.json, verbosity(tests.loudness));
    os::catch_interrupts();
    os::keep_freed_memory();
    html.as_deref().map(|path| suite::check_report_path(path, "html")).transpose()?;
    let mut config = Config::load(tests.config.as_deref())?;
    if let Some(out) = tests.out {
        config.out = paths::tidy(&out);
    }
    let jobs =
        tests.jobs.or(config.jobs).or(std::thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(jobs.min(MOST_JOBS)).use_current_thread();
    pool.build_global().with_context(|| format!("cannot start {jobs} threads; lower --jobs"))?;
    Ok(Settings {
        config,
        paths: tests.paths,
        flags: tests.keys,
        shard: batch.shard,
        fail_fast: batch.fail_fast,
        html,
        started,
    })
}

fn verbosity(loudness: Loudness) -> Verbosity {
    match loudness {
        Loudness { quiet: true, .. } => Verbosity::Quiet,
        Loudness { verbose: true, .. } => Verbosity::Verbose,
        _ => Verbosity::Normal,
    }
}
