//! From the command line to a command, and from its result to an exit code.

mod args;
mod default_command;

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context as _, Result};
use clap::{CommandFactory, Parser};

use self::args::{
    AuditArgs, BatchArgs, Command, GenArgs, GradeArgs, PartArgs, RunArgs, Solver, StressArgs, TestArgs,
};
use crate::base::wording::printable;
use crate::base::{ToMessage, interrupt, paths, say};
use crate::commands::generate::{GenOptions, generate};
use crate::commands::pack::{PackOptions, pack};
use crate::commands::run::{RunOptions, log_name, run};
use crate::commands::stress::{StressOptions, stress};
use crate::commands::{Context, Exit, check, grade, init, judge, show, solve};
use crate::eval::Session;
use crate::load::config::{Config, DEFAULT_FILE, ProgramKey};
use crate::load::{PlanFlags, Request, overwrites};
use crate::model::{Event, EventSink, Place};
use crate::report::{ContestantReports, ReportFile, ReportFormat, Reporters, TimingLog};
use crate::store::Writer;
use crate::{os, program};

/// More threads than this only wait for each other.
const MOST_JOBS: usize = 1024;

/// The whole `inp2out` command. Not part of the library's interface.
pub fn main() -> ExitCode {
    os::serve_if_helper();
    let code = match Command::try_parse_from(default_command::command_first(std::env::args_os().collect())) {
        Ok(command) => {
            let mut reporters = Reporters::new(
                command.tests().is_some_and(|tests| tests.json),
                matches!(command, Command::Check { .. }),
                command.verbosity(),
                command.locale(),
            );
            let result = execute(command, &mut reporters);
            exit_code(result, &reporters)
        }
        Err(usage) => {
            let _ = usage.print(); // A closed pipe is no error.
            usage.exit_code() as u8
        }
    };
    program::clean_up();
    os::keep_window_open();
    code.into()
}

fn exit_code(result: Result<Exit>, reporters: &Reporters) -> u8 {
    match result {
        _ if interrupt::requested() => interrupt::EXIT_CODE,
        Err(error) => {
            reporters.emit(Event::Error(error.to_message()));
            2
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
    match command {
        Command::Run(RunArgs { in_place, dry_run, force, page, batch, tests }) => {
            let extras = Extras {
                batch,
                page: page.html,
                logs_times: !dry_run,
                dry_run,
                changes_tests: in_place,
                ..Extras::default()
            };
            let place = if in_place { Place::Beside } else { Place::Out };
            run(&context(tests, extras, reporters)?, RunOptions { place, dry_run, force })
        }
        Command::Check { deep, audit: AuditArgs { page, batch, tests } } => {
            let extras = Extras { batch, page: page.html, ..Extras::default() };
            check::check(&context(tests, extras, reporters)?, deep)
        }
        Command::Judge { programs, sheet, audit: AuditArgs { page, batch, tests } } => {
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
        Command::Gen(GenArgs { count, size, shape, args, seed, dry_run, force, batch, tests }) => {
            let mut plan = PlanFlags { count, builtin_args: Vec::new(), args: args.map(words) };
            if let Some(size) = size {
                plan.builtin_args.extend(["--size".into(), size]);
            }
            if let Some(shape) = shape {
                plan.builtin_args.extend(["--shape".into(), shape]);
            }
            let options = GenOptions { plan, seed, dry_run, force };
            let extras = Extras { batch, dry_run, changes_tests: true, ..Extras::default() };
            generate(&context(tests, extras, reporters)?, options)
        }
        Command::Stress(StressArgs { program, args, count, seconds, seed, tests }) => {
            let command_line = typed_line() + if seed.is_none() { " --seed 1" } else { "" };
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
            pack(&context(tests, Extras { dry_run, ..Extras::default() }, reporters)?, options)
        }
        Command::Init { dir, dry_run, .. } => init::init(&dir, dry_run, reporters),
        Command::Solve { solver: Solver::Builtin(kind), file, .. } => {
            solve::solve(kind, file.as_deref(), reporters)
        }
        Command::Solve { solver: Solver::Program(program), file, keys, sandbox, .. } => {
            solve::solve_with(&program.spec(), &keys, file.as_deref(), sandbox.into(), reporters)
        }
        Command::Show { kind, file, svg } => show::show(kind, &file, svg.as_deref(), reporters),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Command::command(), "inp2out", &mut script);
            reporters.emit(Event::Text(String::from_utf8_lossy(&script).into_owned()));
            Ok(Exit::Success)
        }
    }
}

fn words(line: String) -> Vec<String> {
    line.split_whitespace().map(String::from).collect()
}

/// This command, ready to be pasted into a shell.
fn typed_line() -> String {
    let words = std::env::args_os().skip(1).map(|word| os::shell_word(&printable(word)));
    format!("inp2out {}", words.collect::<Vec<_>>().join(" "))
}

/// What only some of the commands on tests take.
#[derive(Default)]
struct Extras {
    batch: BatchArgs,
    page: Option<PathBuf>,
    sheet: Option<PathBuf>,
    dry_run: bool,
    changes_tests: bool,
    logs_times: bool,
    reports_to_contestants: bool,
    needs_no_tests: bool,
    submissions: Vec<ProgramKey>,
}

/// Also makes the working folder the path, if a solver is given for it.
fn config(tests: &mut TestArgs, extras: &Extras) -> Result<Config> {
    if let Some(named) = &tests.config {
        return Config::load(named);
    }
    if extras.reports_to_contestants {
        // The reports on a class stay in the working folder, also if the problems in it have a config of their own.
        let here = paths::real(Path::new("."));
        let outside = tests.paths.iter().filter(|path| !paths::real(path).starts_with(&here));
        return Config::find(&outside.cloned().collect::<Vec<_>>());
    }
    let mut config = Config::find(&tests.paths)?;
    if tests.paths.is_empty() && tests.keys.has_solver() && config.file != Some(DEFAULT_FILE.into()) {
        let has_folder = !extras.needs_no_tests || !tests.keys.has_type() && config.covers(Path::new("."));
        if has_folder {
            tests.paths.push(".".into());
        } else {
            config.forget_problems();
        }
    }
    Ok(config)
}

/// Also starts the pool, and adds the reporters that write files.
fn context(mut tests: TestArgs, extras: Extras, reporters: &mut Reporters) -> Result<Context<'_>> {
    let started = Instant::now();
    let BatchArgs { fail_fast, part: PartArgs { shard, no_cache } } = extras.batch;
    os::keep_freed_memory();
    reporters.is_strict = tests.strict;
    let mut config = config(&mut tests, &extras)?;
    if let Some(out) = &tests.out {
        config.out = paths::tidy(out);
    }
    // The backups of tests are not to go into `out`, which users delete freely.
    let writer = Arc::new(if extras.changes_tests {
        Writer::new(&config.state)
    } else {
        Writer::with_fallback(&config.state, &config.out)
    });
    if !extras.dry_run {
        writer.remove_litter();
    }
    reporters.writer = Some(Arc::clone(&writer));
    let locale = reporters.locale;
    if extras.reports_to_contestants {
        reporters.add(ContestantReports { writer: Arc::clone(&writer), locale });
    }
    if let Some(path) = extras.page {
        overwrites::check_report_path(&path, "html")?;
        reporters.add(ReportFile { path, format: ReportFormat::Html, writer: Arc::clone(&writer), locale });
    }
    if let Some(path) = extras.sheet {
        let format = ReportFormat::of_sheet(&path)?;
        reporters.add(ReportFile { path, format, writer: Arc::clone(&writer), locale });
    }
    if extras.logs_times {
        reporters.add(TimingLog { file_name: log_name(shard), writer: Arc::clone(&writer) });
    }
    let jobs =
        tests.jobs.or(config.jobs).or(std::thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get);
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(jobs.min(MOST_JOBS).min(os::most_jobs()))
        .use_current_thread();
    pool.build_global().with_context(|| say!("cannot start {jobs} threads; lower --jobs", jobs))?;
    let session = Session::new(config.state.clone(), !no_cache, tests.sandbox.into(), reporters);
    let request = Request {
        config,
        paths: tests.paths,
        flags: tests.keys,
        submissions: extras.submissions,
        subtask: tests.subtask,
    };
    Ok(Context {
        request,
        shard,
        fail_fast,
        dry_run: extras.dry_run,
        session,
        writer,
        events: reporters,
        started,
    })
}
