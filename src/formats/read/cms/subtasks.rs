//! The tests and the subtasks, from `gen/GEN` or from the keys.

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};

use super::programs::named;
use super::{CASES, FILE, GEN, file};
use crate::formats::read::draft::{Draft, Group, MOST_TESTS, arguments, copied, generated};
use crate::formats::read::root::{Root, shown};
use crate::formats::read::yaml::{self, Value, number_in};
use crate::model::{CheckerSpec, Scoring};

const MOST_PARTS: usize = 1000;
/// A test counts once for each subtask that holds it.
const MOST_PLACES: usize = 10 * MOST_TESTS;

/// A subtask as it is written.
#[derive(Default)]
pub struct Part {
    pub name: String,
    points: f64,
    tests: Vec<usize>,
    needs: Vec<String>,
}

/// How the subtasks of `gen/GEN` are scored. CMS passes over a lone `score_type`, and task-maker does not.
pub fn scoring(root: &Root, task: &Value, parts: &[Part], draft: &mut Draft) -> Result<Scoring> {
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

/// Plans the tests, and returns the subtasks.
pub fn read_gen(root: &Root, draft: &mut Draft) -> Result<Vec<Part>> {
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
pub fn declared_parts(task: &Value, count: usize, draft: &Draft) -> Result<Vec<Part>> {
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

pub fn score(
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
