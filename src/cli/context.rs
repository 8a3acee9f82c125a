//! Puts together what a command on tests is given.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context as _, Result};

use super::args::{BatchArgs, PartArgs, TestArgs};
use super::{listed_paths, watch};
use crate::base::{paths, say};
use crate::commands::Context;
use crate::commands::run::log_name;
use crate::eval::Session;
use crate::load::config::{Config, DEFAULT_FILE, ProgramKey};
use crate::load::{AffectedFor, Request, Scope, overwrites};
use crate::os;
use crate::report::{ContestantReports, ReportFile, ReportFormat, Reporters, TimesPage, TimingLog};
use crate::store::Writer;

/// More threads than this only wait for each other.
const MOST_JOBS: usize = 1024;

/// What only some of the commands on tests take.
#[derive(Default)]
pub struct Extras {
    pub batch: BatchArgs,
    pub page: Option<PathBuf>,
    pub times_page: Option<PathBuf>,
    pub sheet: Option<PathBuf>,
    pub dry_run: bool,
    pub changes_tests: bool,
    pub needs_solutions: bool,
    pub heeds_in_place_key: bool,
    pub affected_for: AffectedFor,
    pub logs_times: bool,
    pub reports_to_contestants: bool,
    pub needs_no_tests: bool,
    pub submissions: Vec<ProgramKey>,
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
    if tests.affected {
        // A shared header lies in no problem, and neither does the config.
        let has_config = |folder: &&Path| folder.join(DEFAULT_FILE).is_file();
        let projects = tests.paths.iter().filter_map(|path| path.ancestors().find(has_config));
        return if config.file.is_some() {
            Ok(config)
        } else {
            Config::find(&Vec::from_iter(projects.map(PathBuf::from)))
        };
    }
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
pub fn context(mut tests: TestArgs, extras: Extras, reporters: &mut Reporters) -> Result<Context<'_>> {
    let started = Instant::now();
    let BatchArgs { fail_fast, part: PartArgs { shard, no_cache } } = extras.batch;
    os::keep_freed_memory();
    reporters.is_strict = tests.strict;
    listed_paths::expand(&mut tests)?;
    let mut config = config(&mut tests, &extras)?;
    if let Some(out) = &tests.out {
        config.out = paths::tidy(out);
    }
    config.in_place &= extras.heeds_in_place_key;
    // The backups of tests are not to go into `out`, which users delete freely.
    let writer = Arc::new(if extras.changes_tests || config.in_place {
        Writer::new(&config.state)
    } else {
        Writer::with_fallback(&config.state, &config.out)
    });
    if !extras.dry_run {
        writer.remove_litter();
    }
    reporters.writer = Some(Arc::clone(&writer));
    reporters.review(&writer, extras.page.is_some());
    if extras.reports_to_contestants {
        reporters.add(ContestantReports { writer: Arc::clone(&writer) });
    }
    if let Some(path) = extras.page {
        overwrites::check_report_path(&path, "html")?;
        reporters.add(ReportFile { path, format: ReportFormat::Html, writer: Arc::clone(&writer) });
    }
    if let Some(path) = extras.times_page {
        overwrites::check_report_path(&path, "html")?;
        reporters.add(TimesPage { path, writer: Arc::clone(&writer) });
    }
    if let Some(path) = extras.sheet {
        let format = ReportFormat::of_sheet(&path)?;
        reporters.add(ReportFile { path, format, writer: Arc::clone(&writer) });
    }
    if extras.logs_times {
        reporters.add(TimingLog { file_name: log_name(shard), writer: Arc::clone(&writer) });
    }
    let jobs =
        tests.jobs.or(config.jobs).or(std::thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get);
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(jobs.min(MOST_JOBS).min(os::most_jobs()))
        .use_current_thread();
    pool.build_global()
        .with_context(|| say!("cannot start {jobs} threads\nGive --jobs a smaller number.", jobs))?;
    let session = Session::new(config.state.clone(), !no_cache, tests.sandbox.into(), reporters);
    let given = tests.paths.len();
    if !tests.affected {
        if tests.paths.is_empty() && tests.config.is_none() {
            config.select_around_here();
        }
        config.select_by_names(&mut tests.paths, &tests.keys);
    }
    let scope = if tests.paths.len() < given { Scope::Names } else { Scope::Paths };
    let mut request = Request {
        config,
        paths: tests.paths,
        flags: tests.keys,
        submissions: extras.submissions,
        subtask: tests.subtask,
        scope,
        needs_solutions: extras.needs_solutions,
    };
    if tests.affected {
        request.narrow_to_affected(extras.affected_for, reporters)?;
    }
    watch::answer_survey(&request)?;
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
