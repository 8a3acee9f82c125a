//! `stress`: finds a small input on which a program is wrong.

use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};

use super::hunt::{Find, Hunt};
use super::{Settings, Verdict};
use crate::config::{Problem, ProgramKey};
use crate::outcome::Outcome;
use crate::report::terminal::{self, HEADING, duration, style_of};
use crate::report::{Verbosity, console, json};
use crate::roles::{self, Generator, Programs, Roles, Solution};
use crate::suite::{self, TestSet};
use crate::text::names::{counted, printable, shortened};
use crate::{interrupt, text};

const DEFAULT_SECONDS: Duration = Duration::from_secs(10);

pub struct Options {
    pub program: ProgramKey,
    pub count: Option<usize>,
    pub seconds: Option<Duration>,
    pub seed: u64,
    /// The command as it was typed, with its seed.
    pub command_line: String,
}

pub fn stress(settings: &Settings, options: &Options) -> Result<Verdict> {
    let set = one_problem(settings)?;
    ensure!(
        set.problem.has_solver(),
        "there is no solver to compare with; name a trusted --solution, or a --type"
    );
    let mut programs = Programs::default();
    let roles = Roles::of(&set, &mut programs)?;
    let generator = Generator::of(&set, set.problem.keys.tests.clone(), options.seed, &mut programs)?;
    let program = Solution::on_trial(programs.load(&options.program, true, set.limits(None))?, &set);
    let others = generator.program().into_iter().chain(roles.checker.program());
    roles::build_all(roles.programs_for_answering().chain(others).chain([&program.program]));

    let own_name = PathBuf::from(format!("{}.INP", set.problem.name));
    let input_name = set.tests.first().map_or(&own_name, |test| &test.below).file_name().unwrap_or_default();
    let hunt = Hunt {
        set: &set,
        roles: &roles,
        generator: &generator,
        program: &program,
        input_name,
        tried: 0.into(),
    };
    let (started, count) = (Instant::now(), options.count.unwrap_or(usize::MAX));
    console().start_bar(options.count);
    let find = match program.program.build() {
        Err(failure) => Some(Find::of_others(Vec::new(), failure)),
        Ok(()) => {
            let first = hunt.first_find(count, started + options.seconds.unwrap_or(DEFAULT_SECONDS));
            first.filter(|_| !interrupt::requested()).map(|(index, find)| hunt.smallest(find, index, count))
        }
    };
    console().clear_bar();

    let tried = hunt.tried.load(Relaxed);
    if let Some(find) = &find {
        report(&set, find, options)?;
    }
    if console().json {
        json::totals(tried, find.is_some().into(), settings.started.elapsed(), None);
    } else if console().verbosity != Verbosity::Quiet {
        let verdict = if find.is_some() { "" } else { ", and no failure found" };
        console().print(&format!(
            "{} tried in {}{verdict}\n",
            counted(tried, "input"),
            duration(started.elapsed())
        ));
    }
    Ok(Verdict::fine_if(find.is_none()))
}

fn one_problem(settings: &Settings) -> Result<TestSet> {
    let Settings { config, paths, flags, .. } = settings;
    let stands_alone = flags.kind.is_some() || config.problems.is_empty();
    if paths.is_empty() && stands_alone {
        return Ok(TestSet::without_tests(Problem::of_flags(flags), &config.out));
    }
    match <[_; 1]>::try_from(config.select(paths, flags)?) {
        Ok([problem]) if problem.dir.is_dir() => TestSet::find(problem, &config.out),
        Ok([problem]) => Ok(TestSet::without_tests(problem, &config.out)),
        Err(several) => {
            bail!("`stress` takes one problem, and there are {}; name the folder of one", several.len())
        }
    }
}

/// The name comes from the content, so that no other find, and no test, is replaced.
fn save(set: &TestSet, find: &Find) -> Result<PathBuf> {
    let path =
        set.out.join("stress").join(format!("{:08x}.INP", text::content_hash(&&find.input[..])? as u32));
    suite::write_whole(&path, &find.input)?;
    if find.is_programs_fault {
        suite::write_whole(&path.with_extension("OUT"), &find.expected)?;
    }
    Ok(path)
}

fn report(set: &TestSet, find: &Find, options: &Options) -> Result<()> {
    let saved = (!find.input.is_empty()).then(|| save(set, find)).transpose()?;
    let (program, outcome): (&Path, _) = (&options.program.file, Outcome::from(find.failure.clone()));
    if console().json {
        json::outcome(&set.problem.name, saved.as_deref().unwrap_or(program), None, &outcome);
        return Ok(());
    }
    let (status, style) = (outcome.status, style_of(outcome.status));
    let mut text = format!("{style}{status}{style:#} {}\n", terminal::indented(&find.failure.message));
    if let Some(saved) = saved {
        text += &section(&format!("Input, saved as {}", printable(saved)), &find.input);
    }
    if find.is_programs_fault {
        text += &section("The right answer", &find.expected);
        text += &section(&format!("The answer of {}", printable(program)), &find.answer);
    }
    console().print(&format!("{text}\nTo repeat: {}\n", options.command_line));
    Ok(())
}

fn section(heading: &str, bytes: &[u8]) -> String {
    const LINES: usize = 30;
    let start = String::from_utf8_lossy(&bytes[..bytes.len().min(1 << 16)]);
    let lines: String =
        start.lines().take(LINES).map(|line| format!("  {}\n", printable(shortened(line, 120)))).collect();
    let end = if bytes.is_empty() {
        "  (nothing)\n"
    } else if start.lines().count() > LINES {
        "  …\n"
    } else {
        ""
    };
    format!("\n{HEADING}{heading}:{HEADING:#}\n{lines}{end}")
}
