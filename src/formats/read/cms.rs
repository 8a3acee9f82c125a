//! CMS: `task.yaml` and `gen/GEN`, with what task-maker adds to them.

use std::collections::BTreeSet;

use anyhow::{Context, Result, bail, ensure};

use super::draft::{Draft, Group, MOST_TESTS, arguments, copied, generated};
use super::expected::{self, CRASH, FAILURE, SLOW, WRONG};
use super::root::{Root, file_name, shown, stem};
use super::yaml::{self, Value, mebibytes, number, number_in, seconds};
use crate::model::{CheckerSpec, Expectation, InteractorSpec, ProgramSpec, Protocol, Rule, Scoring, Verdict};
use crate::program::is_source;
use crate::text::Comparer;

pub const FILE: &str = "task.yaml";
/// task-maker writes `task.yaml` from this one, whose defaults differ.
pub const ORIGINAL_FILE: &str = "task.yaml.orig";
const GEN: &str = "gen/GEN";
const CASES: &str = "gen/cases.gen";
const MOST_PARTS: usize = 1000;
/// A test counts once for each subtask that holds it.
const MOST_PLACES: usize = 10 * MOST_TESTS;

/// A subtask as it is written.
#[derive(Default)]
struct Part {
    name: String,
    points: f64,
    tests: Vec<usize>,
    needs: Vec<String>,
}

pub fn is_package(root: &Root) -> bool {
    let has_keys =
        || root.may_mention(file(root), &["n_input", "time_limit", "timeout", "infile", "score_type"]);
    root.has(GEN) || (root.has("input/input0.txt") || root.has(CASES)) && has_keys()
}

fn file(root: &Root) -> &'static str {
    if root.has(ORIGINAL_FILE) { ORIGINAL_FILE } else { FILE }
}

fn keys(root: &Root) -> Result<Value> {
    let mut task = yaml::table(root, file(root))?;
    ensure!(task.is_object(), "it is empty");
    if file(root) == ORIGINAL_FILE {
        for (key, usual) in [("infile", ""), ("outfile", ""), ("user_io", "std_io")] {
            if task[key].is_null() {
                task[key] = usual.into();
            }
        }
    }
    Ok(task)
}

pub fn read(root: &Root, draft: &mut Draft) -> Result<()> {
    let task = keys(root)?;
    yaml::refuse_any(&task, &["output_only", "output_optional_testcases", "output_only_testcases"])?;
    let kind = yaml::text(&task["task_type"]);
    ensure!(
        ["", "Batch", "Communication"].contains(&&kind[..]),
        "the `task_type` `{}` is not supported",
        shown(&kind)
    );
    ensure!(
        number(&task, "num_processes")?.is_none_or(|count| count == 1.0),
        "`num_processes` other than 1 is not supported"
    );
    ensure!(named(root, &["check"], &["controller"])?.is_none(), "check/controller is not supported");
    draft.settings.common.time_limit = seconds(number(&task, "time_limit")?.or(number(&task, "timeout")?))?;
    draft.settings.common.memory_limit =
        mebibytes(number(&task, "memory_limit")?.or(number(&task, "memlimit")?))?;
    jury(root, &task, draft)?;

    let mut parts = read_gen(root, draft).context(GEN)?;
    let is_declared =
        ["score_type", "score_type_parameters", "n_input"].iter().all(|key| !task[key].is_null());
    ensure!(
        is_declared || root.has(GEN) || !root.has(CASES),
        "{CASES} is not supported; let task-maker write {GEN}"
    );
    ensure!(is_declared || !root.has(GEN) || !draft.settings.plan.is_empty(), "{GEN} lists no test");
    let on_disk = || (0..).take_while(|test| root.has(&format!("input/input{test}.txt"))).count();
    let count = match (number(&task, "n_input")?, draft.settings.plan.len()) {
        (Some(count), planned) if is_declared || planned == 0 => count as usize,
        (_, 0) => on_disk(),
        (_, planned) => planned,
    };
    ensure!(count <= MOST_TESTS, "it has more than {MOST_TESTS} tests");
    if draft.settings.plan.len() != count {
        draft.settings.plan.clear();
    }
    let mut total = number(&task, "total_value")?.unwrap_or(100.0);
    if is_declared && task["score_type"] == "Sum" {
        (parts, total) = (Vec::new(), number(&task, "score_type_parameters")?.unwrap_or(0.0) * count as f64);
    } else if is_declared {
        let written = std::mem::replace(&mut parts, declared_parts(&task, count, draft)?);
        parts.iter_mut().zip(written).for_each(|(part, written)| part.name = written.name);
    }
    let scoring = match is_declared {
        true if parts.is_empty() => Scoring::Sum,
        true => Scoring::Min,
        false => scoring(root, &task, &parts, draft)?,
    };
    score(root, &parts, scoring, (count, total), draft)?;
    solutions(root, draft)
}

/// How the subtasks of `gen/GEN` are scored. CMS passes over a lone `score_type`, and task-maker does not.
fn scoring(root: &Root, task: &Value, parts: &[Part], draft: &mut Draft) -> Result<Scoring> {
    let kind = yaml::text(&task["score_type"]);
    let (is_sum, is_min) = (["sum", "Sum"].contains(&&kind[..]), ["min", "GroupMin"].contains(&&kind[..]));
    if file(root) == FILE {
        let is_usual = kind.is_empty() || if parts.is_empty() { is_sum } else { is_min };
        if !is_usual || !task["score_type_parameters"].is_null() {
            draft.warn(
                "`score_type` and `score_type_parameters` are passed over; CMS takes them only together and with `n_input`"
                    .into(),
            );
        }
        return Ok(if parts.is_empty() { Scoring::Sum } else { Scoring::Min });
    }
    ensure!(is_sum || is_min || kind.is_empty(), "the `score_type` `{}` is not supported", shown(&kind));
    Ok(if is_min || !is_sum && parts.len() > 1 { Scoring::Min } else { Scoring::Sum })
}

/// The first file with one of `stems`: a source if possible, else an executable.
fn named(root: &Root, folders: &[&str], stems: &[&str]) -> Result<Option<ProgramSpec>> {
    let mut files = folders.iter().map(|folder| root.entries(folder)).collect::<Result<Vec<_>>>()?.concat();
    files.retain(|file| stems.contains(&stem(file)) && !file.ends_with(".h") && !root.is_folder(file));
    let best = files.iter().min_by_key(|file| (!is_source(file.as_ref()), file_name(file).contains('.')));
    best.map(|file| root.program(file)).transpose()
}

fn is_grader(file: &str) -> bool {
    ["grader", "stub"].contains(&stem(file))
        || [".h", ".hpp", "lib.pas"].iter().any(|end| file.ends_with(end))
}

fn jury(root: &Root, task: &Value, draft: &mut Draft) -> Result<()> {
    let manager = named(root, &["check", "cor"], &["manager"])?;
    let (own, other) = if manager.is_some() { ("stub", "grader") } else { ("grader", "stub") };
    let has_grader = named(root, &["sol"], &[own])?.is_some();
    for file in
        root.entries("sol")?.iter().filter(|file| has_grader && is_grader(file) && stem(file) != other)
    {
        draft.settings.grader.files.push(root.existing(file)?);
    }
    if let Some(program) = manager {
        let names_pipes = match &yaml::text(&task["user_io"])[..] {
            "" => has_grader,
            "fifo_io" => true,
            "std_io" => false,
            other => bail!("the `user_io` `{}` is not supported", shown(other)),
        };
        draft.settings.interactor =
            Some(InteractorSpec { program, protocol: Some(Protocol::Cms), names_pipes });
        draft.set_files("", "")?;
    } else {
        ensure!(task["task_type"] != "Communication", "it is a Communication task with no check/manager");
        let name = |key: &str, usual: &str| task.get(key).map_or(usual.into(), yaml::text);
        draft.set_files(&name("infile", "input.txt"), &name("outfile", "output.txt"))?;
        draft.settings.checker = Some(match named(root, &["check", "cor"], &["checker", "correttore"])? {
            Some(program) => CheckerSpec::Program(program, Some(Protocol::Cms)),
            None => CheckerSpec::Comparer(Comparer::DEFAULT),
        });
    }
    draft.settings.validator =
        named(root, &["gen"], &["validator", "valida"])?.and_then(|own| draft.runnable(own));
    Ok(())
}

/// Plans the tests, and returns the subtasks.
fn read_gen(root: &Root, draft: &mut Draft) -> Result<Vec<Part>> {
    let (generator, mut parts) = (named(root, &["gen"], &["generator", "generatore"])?, Vec::<Part>::new());
    let (plan, is_from_cases) = (&mut draft.settings.plan, root.has(CASES));
    for line in root.text(GEN)?.lines() {
        let (command, comment) = line.split_once('#').unwrap_or((line, ""));
        let (word, rest) = comment.trim().split_once(':').unwrap_or_default();
        let rest = rest.split('#').next().unwrap_or_default();
        let recipe = match (command.trim(), word, parts.last_mut()) {
            ("", "COPY", _) => copied(root.path(rest.trim())?),
            ("", "ST", _) => {
                parts.push(Part {
                    points: number_in(rest, "#ST")?.context("`#ST:` needs points")?,
                    ..Part::default()
                });
                continue;
            }
            ("", "STNAME", Some(part)) => {
                part.name = rest.trim().into();
                continue;
            }
            ("", "STDEP", Some(part)) => {
                part.needs.extend(rest.split_whitespace().map(String::from));
                continue;
            }
            ("", ..) => continue,
            // Where task-maker wrote the file, each line names its generator.
            (command, ..) if is_from_cases => {
                let (name, args) = command.split_once(' ').unwrap_or((command, ""));
                generated(root.program(&format!("gen/{name}"))?, arguments(args)?)
            }
            (command, ..) => match &generator {
                Some(generator) => generated(generator.clone(), arguments(command)?),
                None => copied(root.path(&format!("input/input{}.txt", plan.len()))?),
            },
        };
        ensure!(plan.len() < MOST_TESTS, "it has more than {MOST_TESTS} tests");
        parts.last_mut().into_iter().for_each(|part| part.tests.push(plan.len()));
        plan.push(recipe);
    }
    ensure!(
        parts.first().is_none_or(|part| part.tests.first().is_none_or(|&test| test == 0)),
        "it has tests before the first `#ST:`"
    );
    add_needed_tests(&mut parts)?;
    Ok(parts)
}

/// A subtask also holds the tests of those that it needs, earlier or later, and of those that they need.
fn add_needed_tests(parts: &mut [Part]) -> Result<()> {
    ensure!(parts.len() <= MOST_PARTS, "it has more than {MOST_PARTS} subtasks");
    let mut direct = Vec::new();
    for part in parts.iter() {
        let mut needed = BTreeSet::new();
        for name in BTreeSet::from_iter(&part.needs) {
            let named =
                Vec::from_iter((0..parts.len()).filter(|&other| name == "*" || parts[other].name == *name));
            ensure!(!named.is_empty(), "`#STDEP: {}` names no subtask", shown(name));
            needed.extend(named);
        }
        direct.push(needed);
    }
    let (own, mut places) = (Vec::from_iter(parts.iter().map(|part| part.tests.clone())), 0);
    for (index, part) in parts.iter_mut().enumerate() {
        let (mut reached, mut waiting) = (BTreeSet::from([index]), vec![index]);
        while let Some(next) = waiting.pop().filter(|_| reached.len() < own.len()) {
            waiting.extend(direct[next].iter().filter(|&&other| reached.insert(other)));
        }
        part.tests = reached.iter().flat_map(|&other| &own[other]).copied().collect();
        places += part.tests.len();
        ensure!(places <= MOST_PLACES, "its subtasks have more than {MOST_PLACES} tests together");
    }
    Ok(())
}

/// Each has a number of tests, or a regular expression for their names.
fn declared_parts(task: &Value, count: usize, draft: &Draft) -> Result<Vec<Part>> {
    let (kind, has_comparer) =
        (yaml::text(&task["score_type"]), matches!(draft.settings.checker, Some(CheckerSpec::Comparer(_))));
    // With no partial scores, their product is their minimum.
    ensure!(
        kind == "GroupMin" || kind == "GroupMul" && has_comparer,
        "the `score_type` `{}` is not supported",
        shown(&kind)
    );
    let expected = "expected `score_type_parameters` such as [[30, 5], [70, 10]], which fit `n_input`";
    let (mut parts, mut next, mut tries) = (Vec::new(), 0_usize, 0);
    for pair in task["score_type_parameters"]
        .as_array()
        .filter(|pairs| pairs.len() <= MOST_PARTS)
        .context(expected)?
    {
        let tests = match &pair[1] {
            Value::String(names) => {
                tries += count;
                ensure!(
                    tries <= MOST_PLACES,
                    "`score_type_parameters` has too many patterns for so many tests"
                );
                let names = yaml::regex(names)?;
                (0..count).filter(|test| names.is_match(&format!("{test:03}"))).collect()
            }
            size => {
                let start = next;
                next = size
                    .as_u64()
                    .map(|size| next.saturating_add(size as usize))
                    .filter(|&end| end <= count)
                    .context(expected)?;
                (start..next).collect()
            }
        };
        let points = number_in(&yaml::text(&pair[0]), "score_type_parameters")?.context(expected)?;
        parts.push(Part { points, tests, ..Part::default() });
    }
    Ok(parts)
}

fn score(
    root: &Root,
    parts: &[Part],
    scoring: Scoring,
    (count, total): (usize, f64),
    draft: &mut Draft,
) -> Result<()> {
    let files = |test: &usize| {
        Ok([root.path(&format!("input/input{test}.txt"))?, root.path(&format!("output/output{test}.txt"))?])
    };
    let (all, has_validator) = (Vec::from_iter(0..count), draft.settings.validator.is_some());
    // `gen` must write every copy of a test, so only a package that has no plan can count them once.
    let is_in_a_row = !parts.is_empty() && parts.iter().flat_map(|part| &part.tests).eq(&all);
    let merges = is_in_a_row && !draft.settings.plan.iter().any(|recipe| recipe.is_generated());
    let is_complete = || {
        all.iter().all(|test| {
            files(test).is_ok_and(|own: [std::path::PathBuf; 2]| own.iter().all(|file| file.exists()))
        })
    };
    let merges = merges && is_complete();
    if merges {
        draft.settings.plan.clear();
    }
    for test in all.iter().filter(|_| !merges) {
        let [input, answer] = files(test)?;
        draft.add_test(input, answer, false)?;
    }
    if has_validator {
        draft
            .settings
            .validator_args
            .push(draft.settings.input_files.first().cloned().unwrap_or("input.txt".into()));
        // With no subtasks, task-maker calls all the tests the first.
        draft.settings.validator_args.extend(parts.is_empty().then(|| "1".into()));
    }
    for (index, part) in parts.iter().enumerate() {
        let tests = match merges {
            true => draft.add_tests_once(part.tests.iter().map(files).collect::<Result<_>>()?)?,
            false => part.tests.clone(),
        };
        if index == 0 && part.points == 0.0 {
            tests.iter().for_each(|&test| draft.settings.listed[test].is_sample = true);
        }
        let number = (1 + index - usize::from(parts[0].points == 0.0)).to_string();
        let group = Group::sharing(
            if part.name.is_empty() { &number } else { &part.name },
            scoring,
            &tests,
            part.points,
        );
        let validator_args = Vec::from_iter(has_validator.then(|| (index + 1).to_string()));
        draft.add_group(Group { validator_args, ..group })?;
    }
    let scored: std::collections::HashSet<_> = parts.iter().flat_map(|part| &part.tests).collect();
    let loose: Vec<_> = all.iter().filter(|test| !scored.contains(test)).copied().collect();
    let (scoring, total) = if parts.is_empty() { (scoring, total) } else { (Scoring::Sum, 0.0) };
    let group = Group::sharing("ungrouped", scoring, &loose, total);
    draft.add_group(Group { is_loose: true, ..group }).map(drop)
}

fn solutions(root: &Root, draft: &mut Draft) -> Result<()> {
    let main = named(root, &["sol"], &["solution", "soluzione"])?;
    let is_solution = |file: &&String| {
        !is_grader(file)
            && !stem(file).starts_with("template")
            && file_name(file).contains('.')
            && !root.is_folder(file)
    };
    for file in root.entries("sol")?.iter().filter(is_solution) {
        let (program, checks) = (root.program(file)?, checks(&root.text(file).unwrap_or_default(), draft));
        let expected = match checks.is_empty() {
            false => Expectation(checks),
            true if Some(&program) == main.as_ref() => Expectation::passing(),
            true => expected::at_worst(&[FAILURE, &[Verdict::CompileError]].concat()),
        };
        draft.add_submission(program, expected);
    }
    draft.settings.solution = main.filter(|main| is_source(&main.file));
    Ok(())
}

/// What lines such as `// @check-accepted: small*` expect.
fn checks(source: &str, draft: &mut Draft) -> Vec<Rule> {
    let mut rules = Vec::new();
    for (kind, names) in source.lines().filter_map(|line| line.split_once("@check-")?.1.split_once(':')) {
        let verdicts = match kind {
            "accepted" => &[Verdict::Ok],
            "wrong-answer" | "partial-score" => WRONG,
            "time-limit-exceeded" | "wall-time-limit-exceeded" => SLOW,
            "memory-limit-exceeded" => &[Verdict::MemoryLimit],
            "runtime-error" => CRASH,
            "zero" => FAILURE,
            _ => continue,
        };
        let globs: Vec<_> = names
            .split_whitespace()
            .filter_map(|name| Some(globset::Glob::new(name).ok()?.compile_matcher()))
            .collect();
        let groups = draft.groups.iter().filter(|group| globs.iter().any(|glob| glob.is_match(&group.name)));
        let subtask = |group: &Group| Some(group.name.clone()).filter(|_| !group.is_loose);
        rules.extend(
            groups
                .filter(|group| !group.tests.is_empty())
                .map(|group| Rule::new(subtask(group), verdicts.to_vec())),
        );
    }
    rules
}
