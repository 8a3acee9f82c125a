//! Polygon: `problem.xml`.

use std::collections::{BTreeSet, HashMap};

use anyhow::{Context, Result, bail, ensure};

use super::draft::{Draft, Group, MOST_GROUPS, MOST_TESTS, arguments, copied, generated};
use super::expected::{self, CRASH, FAILURE, SLOW, WRONG};
use super::root::{Root, shown, stem};
use super::xml::Element;
use super::yaml::{MEBIBYTE, mebibytes, number_in, seconds};
use crate::model::{
    CheckerSpec, Expectation, InteractorSpec, PointScale, ProgramSpec, Protocol, Scoring, Verdict,
};
use crate::text::Comparer;

pub const FILE: &str = "problem.xml";

pub fn is_package(root: &Root) -> bool {
    root.may_mention(FILE, &["<judging", "<testset"])
}

pub fn read(root: &Root, draft: &mut Draft) -> Result<()> {
    let problem = Element::parse(&root.text(FILE)?)?;
    let judging = problem.first("judging").context("it has no `judging`")?;
    let is_once =
        ["", "1"].contains(&judging.get("run-count")) && problem.all("assets/interactor/runs/run").len() < 2;
    ensure!(is_once, "several runs of a solution on one test (`run-count`) are not supported");
    let stream = |key, standard| Some(judging.get(key)).filter(|name| *name != standard).unwrap_or_default();
    draft.set_files(stream("input-file", "stdin"), stream("output-file", "stdout"))?;
    if judging.get("treat-points-from-checker-as-percent") == "true" {
        draft.settings.point_scale = PointScale::Percent;
    }

    let testset = judging.all("testset").into_iter().find(|testset| testset.get("name") == "tests");
    let testset = testset.context("it has no `testset` named `tests`")?;
    let limit = |key, unit: f64| {
        Ok::<_, anyhow::Error>(number_in(testset.text_of(key), key)?.map(|limit| limit / unit))
    };
    draft.settings.common.time_limit = seconds(limit("time-limit", 1000.0)?)?;
    draft.settings.common.memory_limit = mebibytes(limit("memory-limit", MEBIBYTE)?)?;
    programs(root, &problem, draft)?;
    tests(root, &problem, testset, draft)?;
    groups(testset, draft)
}

fn tests(root: &Root, problem: &Element, testset: &Element, draft: &mut Draft) -> Result<()> {
    let (listed, unlisted) = (testset.all("tests/test"), Element::default());
    let count =
        number_in(testset.text_of("test-count"), "test-count")?.map_or(listed.len(), |count| count as usize);
    ensure!(
        listed.is_empty() || listed.len() == count,
        "`test-count` is {count}, but it lists {}",
        listed.len()
    );
    ensure!(count <= MOST_TESTS, "it has more than {MOST_TESTS} tests");
    let sources = problem.all("files/executables/executable/source");
    let generators: HashMap<_, _> =
        sources.iter().map(|source| (stem(source.get("path")), source.get("path"))).collect();
    let patterns = [("input-path-pattern", "tests/%02d"), ("answer-path-pattern", "tests/%02d.a")].map(
        |(key, usual)| Some(testset.text_of(key)).filter(|pattern| !pattern.is_empty()).unwrap_or(usual),
    );
    for index in 0..count {
        let test = listed.get(index).copied().unwrap_or(&unlisted);
        let [input, answer] = patterns.map(|pattern| root.path(&numbered(pattern, index + 1)?));
        let input = input?;
        draft.add_test(input.clone(), answer?, test.get("sample") == "true")?;

        let (command, plan) = (arguments(test.get("cmd"))?, &mut draft.settings.plan);
        let generator = command.first().and_then(|name| root.program(generators.get(stem(name))?).ok());
        let is_same_run =
            |earlier: &Element| !earlier.get("from-file").is_empty() && earlier.get("cmd") == test.get("cmd");
        match (generator, plan.last_mut()) {
            (Some(_), Some(run)) if is_same_run(listed[index - 1]) => {
                run.tests_per_run = vec![run.tests() + 1]
            }
            (Some(generator), _) => plan.push(generated(generator, command[1..].to_vec())),
            (None, _) => plan.push(copied(input)),
        }
    }
    Ok(())
}

/// `tests/07` for `tests/%02d`.
fn numbered(pattern: &str, number: usize) -> Result<String> {
    let filled = pattern.split_once('%').and_then(|(start, rest)| {
        let (width, end) = rest.split_once('d')?;
        let width =
            if width.is_empty() { 0 } else { width.parse().ok().filter(|&width: &usize| width < 20)? };
        Some(format!("{start}{number:0width$}{end}"))
    });
    filled.with_context(|| format!("expected a path such as `tests/%02d`, found `{}`", shown(pattern)))
}

fn groups(testset: &Element, draft: &mut Draft) -> Result<()> {
    let (tests, declared) = (testset.all("tests/test"), testset.all("groups/group"));
    let points =
        |element: &Element| number_in(element.get("points"), "points").map(|points| points.unwrap_or(0.0));
    let is_scored =
        tests.iter().chain(&declared).any(|element| !points(element).is_ok_and(|points| points == 0.0));
    let (mut waiting, mut members) = (Vec::new(), HashMap::<_, Vec<_>>::new());
    for (index, test) in tests.iter().enumerate() {
        let own = members.entry(test.get("group")).or_default();
        waiting.extend(own.is_empty().then_some(test.get("group")));
        own.push((index, if is_scored { points(test)? } else { f64::from(test.get("sample") != "true") }));
    }
    if !is_scored && waiting.iter().all(|name| name.is_empty()) {
        return Ok(());
    }
    ensure!(waiting.len() <= MOST_GROUPS, "it has more than {MOST_GROUPS} groups");
    let (plain, mut places) = (Element::default(), HashMap::new());
    let declared: HashMap<_, _> = declared.into_iter().map(|group| (group.get("name"), group)).collect();
    let element = |name: &str| declared.get(name).copied().unwrap_or(&plain);
    let needs_of = |name: &str| {
        let named =
            element(name).all("dependencies/dependency").into_iter().map(|needed| needed.get("group"));
        named.filter(|needed| members.contains_key(needed)).collect::<BTreeSet<_>>()
    };
    let needs: HashMap<_, _> = waiting.iter().map(|&name| (name, needs_of(name))).collect();
    while !waiting.is_empty() {
        let ready =
            waiting.iter().position(|name| needs[name].iter().all(|needed| places.contains_key(needed)));
        let name = waiting.remove(ready.context("its groups depend on each other in a circle")?);
        let scoring = match element(name).get("points-policy") {
            "complete-group" => Scoring::Min,
            "each-test" | "" => Scoring::Sum,
            other => bail!("the `points-policy` `{}` is not supported", shown(other)),
        };
        let title = if name.is_empty() { "ungrouped" } else { name };
        let mut group =
            Group { name: title.into(), scoring, tests: members[name].clone(), ..Group::default() };
        let worth = points(element(name))?;
        if worth > 0.0 && (scoring == Scoring::Min || group.points() == 0.0) {
            group =
                Group::sharing(title, scoring, &Vec::from_iter(group.tests.iter().map(|test| test.0)), worth);
        }
        let only_samples =
            group.points() == 0.0 && group.tests.iter().all(|test| draft.settings.listed[test.0].is_sample);
        if !name.is_empty() && !only_samples && draft.settings.validator.is_some() {
            group.validator_args = vec!["--group".into(), name.into()];
        }
        let needs = needs[name].iter().map(|needed| places[needed]).collect();
        places.insert(name, draft.add_group(Group { needs, is_loose: name.is_empty(), ..group })?);
    }
    Ok(())
}

fn programs(root: &Root, problem: &Element, draft: &mut Draft) -> Result<()> {
    let source =
        |element: &Element| element.first("source").map_or("", |source| source.get("path")).to_owned();
    // A package may come without some of its sources.
    let present = |element: &Element, draft: &mut Draft| -> Result<Option<ProgramSpec>> {
        let file = root.path(&source(element))?;
        if !file.is_file() {
            draft.warn(format!("it lacks {}", shown(&source(element))));
            return Ok(None);
        }
        Ok(draft.runnable(ProgramSpec { file, flags: None }))
    };
    if let Some(checker) = problem.first("assets/checker") {
        let program = checker.first("source").map(|_| present(checker, draft)).transpose()?.flatten();
        match (checker.get("type"), program, checker.get("name")) {
            ("testlib" | "", Some(program), _) => {
                draft.settings.checker = Some(CheckerSpec::Program(program, Some(Protocol::Testlib)))
            }
            (_, None, "std::wcmp.cpp") => {
                draft.settings.checker = Some(CheckerSpec::Comparer(Comparer::Words { ignore_case: false }))
            }
            (_, None, name) => {
                draft.refuse_checker(&format!("the checker `{}` with no usable source", shown(name)))
            }
            (kind, ..) => draft.refuse_checker(&format!("a checker of the type `{}`", shown(kind))),
        }
    }
    ensure!(problem.first("assets/scorer").is_none(), "a `scorer` is not supported");
    if let Some(interactor) = problem.first("assets/interactor") {
        let (program, protocol) = (root.program(&source(interactor))?, Some(Protocol::Testlib));
        draft.settings.interactor = Some(InteractorSpec { program, protocol, names_pipes: false });
    }
    for (place, validator) in problem.all("assets/validators/validator").into_iter().enumerate() {
        match place {
            0 => draft.settings.validator = present(validator, draft)?,
            _ => {
                draft.warn(format!("only its first validator is run, and not {}", shown(&source(validator))))
            }
        }
    }
    if draft.settings.validator.is_some() {
        draft.settings.validator_args = vec!["--testset".into(), "tests".into()];
    }
    for file in problem.all("files/resources/file") {
        if file.all("assets/asset").iter().any(|asset| asset.get("name") == "solution") {
            draft.settings.grader.files.push(root.existing(file.get("path"))?);
        }
    }
    for solution in problem.all("assets/solutions/solution") {
        let expected = match solution.get("tag") {
            "main" | "accepted" => Expectation::passing(),
            "wrong-answer" | "presentation-error" => expected::some(WRONG),
            "time-limit-exceeded" => expected::some(SLOW),
            "time-limit-exceeded-or-accepted" => expected::at_worst(SLOW),
            "time-limit-exceeded-or-memory-limit-exceeded" => {
                expected::some(&[Verdict::TimeLimit, Verdict::MemoryLimit])
            }
            "memory-limit-exceeded" => expected::some(&[Verdict::MemoryLimit]),
            "runtime-error" => expected::some(CRASH),
            "rejected" | "failed" => expected::some(FAILURE),
            "do-not-run" => continue,
            tag => {
                draft.warn(format!(
                    "passed over {}, whose tag `{}` is unknown",
                    shown(&source(solution)),
                    shown(tag)
                ));
                continue;
            }
        };
        let Some(program) = present(solution, draft)? else { continue };
        if solution.get("tag") == "main" {
            draft.settings.solution = Some(program.clone());
        }
        draft.add_submission(program, expected);
    }
    Ok(())
}
