//! The tests and the subtasks, from `gen/GEN` or from the keys.

use std::collections::{BTreeSet, HashSet};

use anyhow::Result;

use super::programs::named;
use super::task_yaml::{self, FILE, TaskKeys};
use crate::base::{fail, interrupt, say};
use crate::formats::read::commands::{arguments, copied, generated, regex};
use crate::formats::read::draft::{Draft, Group, MOST_TESTS, check_group_count, check_test_count};
use crate::formats::read::numbers::points;
use crate::formats::read::root::{Root, shown, unsupported};
use crate::formats::yaml::{Text, Value};
use crate::model::{CheckerSpec, Points, Scoring};

pub const GEN: &str = "gen/GEN";
pub const CASES: &str = "gen/cases.gen";
/// A test counts once for each subtask that holds it.
const MOST_PLACES: usize = 40 * MOST_TESTS;

#[derive(Default)]
pub struct WrittenSubtask {
    pub name: String,
    points: Points,
    tests: Vec<usize>,
    needs: Vec<String>,
}

/// How the `count` subtasks of `gen/GEN` are scored. CMS passes over a lone `score_type`, and task-maker does not.
pub fn scoring(root: &Root, task: &TaskKeys, count: usize, draft: &mut Draft) -> Result<Scoring> {
    let kind = &*task.score_type;
    let named = match kind {
        "sum" | "Sum" => Some(Scoring::Sum),
        "min" | "GroupMin" => Some(Scoring::Min),
        _ => None,
    };
    if task_yaml::file(root) == FILE {
        let usual = if count == 0 { Scoring::Sum } else { Scoring::Min };
        if !kind.is_empty() && named != Some(usual) || !task.score_type_parameters.is_null() {
            draft.warn(say!(
                "`score_type` and `score_type_parameters` are ignored\n\
                 CMS uses them only if both are given, together with `n_input`."
            ));
        }
        return Ok(usual);
    }
    if named.is_none() && !kind.is_empty() {
        return Err(unsupported("score_type", kind));
    }
    Ok(named.unwrap_or(if count > 1 { Scoring::Min } else { Scoring::Sum }))
}

/// Plans the tests, and returns the subtasks.
pub fn read_gen(root: &Root, draft: &mut Draft) -> Result<Vec<WrittenSubtask>> {
    let generator = named(root, &["gen"], &["generator", "generatore"])?;
    let is_from_cases = root.has(CASES);
    let plan = &mut draft.settings.plan;
    let mut subtasks = Vec::<WrittenSubtask>::new();
    for line in root.text(GEN)?.lines() {
        let (command, comment) = line.split_once('#').unwrap_or((line, ""));
        let (word, rest) = comment.trim().split_once(':').unwrap_or_default();
        let rest = rest.split('#').next().unwrap_or_default();
        let test = match (command.trim(), word, subtasks.last_mut()) {
            ("", "COPY", _) => copied(root.path(rest.trim())?),
            ("", "ST", _) => {
                let points = points(rest, "#ST")?.ok_or_else(|| say!("`#ST:` needs points"))?;
                subtasks.push(WrittenSubtask { points, ..WrittenSubtask::default() });
                continue;
            }
            ("", "STNAME", Some(subtask)) => {
                subtask.name = rest.trim().into();
                continue;
            }
            ("", "STDEP", Some(subtask)) => {
                subtask.needs.extend(rest.split_whitespace().map(String::from));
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
        check_test_count(plan.len() + 1)?;
        if let Some(subtask) = subtasks.last_mut() {
            subtask.tests.push(plan.len());
        }
        plan.push(test);
    }
    if subtasks.first().and_then(|subtask| subtask.tests.first()).is_some_and(|&test| test > 0) {
        fail!("there are tests before the first `#ST:`");
    }
    add_needed_tests(&mut subtasks)?;
    Ok(subtasks)
}

/// A subtask also holds the tests of every subtask that it needs, earlier or later, directly or not.
fn add_needed_tests(subtasks: &mut [WrittenSubtask]) -> Result<()> {
    check_group_count(subtasks.len())?;
    let mut direct = Vec::new();
    for subtask in subtasks.iter() {
        let mut needed = BTreeSet::new();
        for name in BTreeSet::from_iter(&subtask.needs) {
            let named: Vec<_> =
                (0..subtasks.len()).filter(|&other| name == "*" || subtasks[other].name == *name).collect();
            if named.is_empty() {
                fail!("`#STDEP: {name}` names no subtask", name = shown(name));
            }
            needed.extend(named);
        }
        direct.push(needed);
    }
    let tests: Vec<_> = subtasks.iter().map(|subtask| subtask.tests.clone()).collect();
    let mut places = 0;
    for (index, subtask) in subtasks.iter_mut().enumerate() {
        let mut reached = BTreeSet::from([index]);
        let mut waiting = vec![index];
        while reached.len() < tests.len()
            && let Some(next) = waiting.pop()
        {
            waiting.extend(direct[next].iter().filter(|&&other| reached.insert(other)));
        }
        subtask.tests = reached.iter().flat_map(|&other| &tests[other]).copied().collect();
        places += subtask.tests.len();
        check_places(places)?;
    }
    Ok(())
}

fn check_places(places: usize) -> Result<()> {
    if places > MOST_PLACES {
        fail!("the subtasks have more than {most} tests together", most = MOST_PLACES);
    }
    Ok(())
}

/// The tests with the names that CMS gives them, sorted as text: 100, 1000, 1001, 101.
fn by_names(count: usize) -> Vec<(String, usize)> {
    let mut tests: Vec<_> = (0..count).map(|test| (format!("{test:03}"), test)).collect();
    tests.sort();
    tests
}

/// CMS takes only the sizes of the subtasks from `gen/GEN`. Where they need each other, task-maker names their tests.
pub fn deal_by_names(subtasks: &mut [WrittenSubtask], count: usize) {
    if subtasks.iter().all(|subtask| subtask.needs.is_empty()) {
        let named = by_names(count);
        for test in subtasks.iter_mut().flat_map(|subtask| &mut subtask.tests) {
            *test = named[*test].1;
        }
    }
}

/// In `score_type_parameters`, a subtask has a number of tests, their names, or a regular expression for the names.
pub fn declared(task: &TaskKeys, count: usize, draft: &Draft) -> Result<Vec<WrittenSubtask>> {
    let kind = &*task.score_type;
    let has_comparer = matches!(draft.settings.checker, Some(CheckerSpec::Comparer(_)));
    // With no partial scores, their product is their minimum.
    if !(kind == "GroupMin" || kind == "GroupMul" && has_comparer) {
        return Err(unsupported("score_type", kind));
    }
    let expected = || {
        say!(
            "expected `score_type_parameters` such as [[30, 5], [70, 10]]\n\
             The subtasks must use only the tests that `n_input` counts."
        )
    };
    let pairs = task.score_type_parameters.as_array().ok_or_else(expected)?;
    check_group_count(pairs.len())?;
    let named = by_names(count);
    let mut subtasks = Vec::new();
    let mut next = 0_usize;
    let mut places = 0;
    for pair in pairs {
        interrupt::check()?;
        let tests: Vec<_> = match &pair[1] {
            Value::String(names) => {
                let names = regex(names)?;
                named.iter().filter(|(name, _)| names.is_match(name)).map(|&(_, test)| test).collect()
            }
            Value::Array(names) => {
                let test = |name: &Value| name.as_str()?.parse().ok().filter(|&test: &usize| test < count);
                names
                    .iter()
                    .map(test)
                    .collect::<Option<BTreeSet<_>>>()
                    .ok_or_else(expected)?
                    .into_iter()
                    .collect()
            }
            size => {
                let start = next;
                let end = size.as_u64().map(|size| start.saturating_add(size as usize));
                next = end.filter(|&end| end <= count).ok_or_else(expected)?;
                named[start..next].iter().map(|&(_, test)| test).collect()
            }
        };
        places += tests.len();
        check_places(places)?;
        let points = points(&Text::from(pair[0].clone()), "score_type_parameters")?.ok_or_else(expected)?;
        subtasks.push(WrittenSubtask { points, tests, ..WrittenSubtask::default() });
    }
    Ok(subtasks)
}

/// Adds `count` tests and their groups. With no subtasks, the tests share `total` points.
pub fn add_tests(
    root: &Root,
    subtasks: &[WrittenSubtask],
    scoring: Scoring,
    count: usize,
    total: Points,
    draft: &mut Draft,
) -> Result<()> {
    let files =
        |test| root.test_files(&format!("input/input{test}.txt"), &format!("output/output{test}.txt"));
    let placed = || subtasks.iter().flat_map(|subtask| subtask.tests.iter().copied());
    // `gen` must write every copy of a test, so only a package that has no plan can count them once.
    let merges = !subtasks.is_empty()
        && placed().eq(0..count)
        && !draft.settings.plan.iter().any(|test| test.is_generated())
        && (0..count)
            .all(|test| files(test).is_ok_and(|files| files.input.exists() && files.output.exists()));
    if merges {
        draft.settings.plan.clear();
    } else {
        for test in 0..count {
            draft.add_test(files(test)?, false)?;
        }
    }
    let has_validator = draft.settings.validator.is_some();
    if has_validator {
        let settings = &mut draft.settings;
        settings.validator_args.push(settings.input_files.first().cloned().unwrap_or("input.txt".into()));
        // With no subtasks, task-maker calls all the tests the first subtask.
        if subtasks.is_empty() {
            settings.validator_args.push("1".into());
        }
    }
    let has_samples = subtasks.first().is_some_and(|first| first.points == Points::ZERO);
    for (index, subtask) in subtasks.iter().enumerate() {
        let mut tests = subtask.tests.clone();
        if merges {
            tests = draft.add_tests_once(tests.into_iter().map(files).collect::<Result<_>>()?)?;
        }
        if index == 0 && has_samples {
            for &test in &tests {
                draft.settings.listed[test].is_sample = true;
            }
        }
        let number = (1 + index - usize::from(has_samples)).to_string();
        let name = if subtask.name.is_empty() { &number } else { &subtask.name };
        let validator_args = if has_validator { vec![(index + 1).to_string()] } else { Vec::new() };
        draft.add_group(Group { validator_args, ..Group::sharing(name, scoring, &tests, subtask.points) })?;
    }
    let placed: HashSet<_> = placed().collect();
    let loose: Vec<_> = (0..count).filter(|test| !placed.contains(test)).collect();
    let group = if subtasks.is_empty() {
        Group::sharing("ungrouped", scoring, &loose, total)
    } else {
        Group::sharing("ungrouped", Scoring::Sum, &loose, Points::ZERO)
    };
    if loose.is_empty() {
        return Ok(());
    }
    draft.add_group(Group { is_loose: true, ..group }).map(drop)
}
