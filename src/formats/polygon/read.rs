//! Reads `problem.xml`.

use std::collections::{BTreeSet, HashMap};

use anyhow::{Context, Result};
use roxmltree::Node;

use crate::base::{fail, say};
use crate::formats::read::Reader;
use crate::formats::read::commands::{arguments, copied, generated};
use crate::formats::read::draft::{Draft, Group, check_group_count, check_test_count};
use crate::formats::read::expected::{self, CRASH, FAILURE, SLOW, WRONG};
use crate::formats::read::numbers::{self, MEBIBYTE, mebibytes, number, seconds};
use crate::formats::read::root::{Root, shown, stem};
use crate::formats::settings::{TestShare, unavailable_checker};
use crate::formats::xml;
use crate::model::{CheckerSpec, Expectation, InteractorSpec, PointScale, Points, ProgramSpec, Protocol};
use crate::model::{Scoring, Verdict};
use crate::text::Comparer;

pub static READER: Reader = Reader { files: &[FILE], is_package, read };
const FILE: &str = "problem.xml";

fn is_package(root: &Root) -> bool {
    root.may_mention(FILE, &["<judging", "<testset"])
}

/// The elements at the end of a path such as `tests/test`.
fn all<'a>(element: Node<'a, 'a>, path: &str) -> Vec<Node<'a, 'a>> {
    let mut found = vec![element];
    for name in path.split('/') {
        found = found.iter().flat_map(Node::children).filter(|child| child.has_tag_name(name)).collect();
    }
    found
}

fn first<'a>(element: Node<'a, 'a>, path: &str) -> Option<Node<'a, 'a>> {
    all(element, path).first().copied()
}

/// Empty if there is no such attribute.
fn get<'a>(element: Node<'a, 'a>, name: &str) -> &'a str {
    element.attribute(name).unwrap_or_default()
}

fn text_of<'a>(element: Node<'a, 'a>, path: &str) -> Option<&'a str> {
    Some(first(element, path)?.text()?.trim()).filter(|text| !text.is_empty())
}

fn number_of(element: Node, path: &str) -> Result<Option<f64>> {
    number(text_of(element, path).unwrap_or_default(), path)
}

fn points_of(element: Node) -> Result<Points> {
    Ok(numbers::points(get(element, "points"), "points")?.unwrap_or_default())
}

fn source_of<'a>(program: Node<'a, 'a>) -> &'a str {
    first(program, "source").map_or("", |source| get(source, "path"))
}

fn read(root: &Root, draft: &mut Draft) -> Result<()> {
    let text = root.text(FILE)?;
    let document = xml::parse(&text)?;
    let problem = document.root_element();
    let judging = first(problem, "judging").with_context(|| say!("it has no `judging`"))?;
    if !["", "1"].contains(&get(judging, "run-count")) || all(problem, "assets/interactor/runs/run").len() > 1
    {
        fail!("several runs of a solution on one test (`run-count`) are not supported");
    }
    let file = |key, stream| if get(judging, key) == stream { "" } else { get(judging, key) };
    draft.set_files(file("input-file", "stdin"), file("output-file", "stdout"))?;
    if get(judging, "treat-points-from-checker-as-percent") == "true" {
        draft.settings.point_scale = PointScale::Percent;
    }

    let testset = all(judging, "testset").into_iter().find(|&testset| get(testset, "name") == "tests");
    let testset = testset.with_context(|| say!("it has no `testset` named `tests`"))?;
    let limits = &mut draft.settings.common;
    limits.time_limit = seconds(number_of(testset, "time-limit")?.map(|limit| limit / 1000.0))?;
    limits.memory_limit = mebibytes(number_of(testset, "memory-limit")?.map(|limit| limit / MEBIBYTE))?;
    if let Some(element) = first(problem, "assets/checker") {
        draft.settings.checker = Some(checker(root, element, draft)?);
    }
    programs(root, problem, draft)?;
    solutions(root, problem, draft)?;
    tests(root, problem, testset, draft)?;
    groups(testset, draft)
}

fn tests(root: &Root, problem: Node, testset: Node, draft: &mut Draft) -> Result<()> {
    let listed = all(testset, "tests/test");
    let count = number_of(testset, "test-count")?.map_or(listed.len(), |count| count as usize);
    if !listed.is_empty() && listed.len() != count {
        fail!("`test-count` is {count}, but it lists {listed}", count, listed = listed.len());
    }
    check_test_count(count)?;
    let sources =
        all(problem, "files/executables/executable/source").into_iter().map(|source| get(source, "path"));
    let generators: HashMap<_, _> = sources.map(|path| (stem(path), path)).collect();
    let inputs = text_of(testset, "input-path-pattern").unwrap_or("tests/%02d");
    let answers = text_of(testset, "answer-path-pattern").unwrap_or("tests/%02d.a");
    let of_test = |index: usize, key| listed.get(index).map_or("", |&test| get(test, key));
    for index in 0..count {
        let files = root.test_files(&numbered(inputs, index + 1)?, &numbered(answers, index + 1)?)?;
        let input = files.input.clone();
        draft.add_test(files, of_test(index, "sample") == "true")?;

        let command = arguments(of_test(index, "cmd"))?;
        let generator = command.first().and_then(|name| root.program(generators.get(stem(name))?).ok());
        let is_same_run = |earlier| {
            !of_test(earlier, "from-file").is_empty() && of_test(earlier, "cmd") == of_test(index, "cmd")
        };
        let plan = &mut draft.settings.plan;
        match (generator, plan.last_mut()) {
            (Some(_), Some(run)) if is_same_run(index - 1) => run.tests_per_run = vec![run.tests() + 1],
            (Some(generator), _) => plan.push(generated(generator, command[1..].to_vec())),
            (None, _) => plan.push(copied(input)),
        }
    }
    Ok(())
}

/// `tests/07` for `tests/%02d`.
fn numbered(pattern: &str, number: usize) -> Result<String> {
    if let Some((start, rest)) = pattern.split_once('%')
        && let Some((width, end)) = rest.split_once('d')
        && let Ok(width @ ..20) = format!("0{width}").parse::<usize>()
    {
        return Ok(format!("{start}{number:0width$}{end}"));
    }
    fail!("expected a path such as `tests/%02d`, found `{pattern}`", pattern = shown(pattern))
}

fn groups(testset: Node, draft: &mut Draft) -> Result<()> {
    let tests = all(testset, "tests/test");
    let declared = all(testset, "groups/group");
    let is_worthless = |&element: &Node| points_of(element).is_ok_and(|points| points == Points::ZERO);
    let is_scored = !tests.iter().chain(&declared).all(is_worthless);
    let mut waiting = Vec::new();
    let mut members = HashMap::<_, Vec<_>>::new();
    for (test, &element) in tests.iter().enumerate() {
        let name = get(element, "group");
        if !members.contains_key(name) {
            waiting.push(name);
        }
        let usual = if get(element, "sample") == "true" { Points::ZERO } else { Points::ONE };
        let points = if is_scored { points_of(element)? } else { usual };
        members.entry(name).or_default().push(TestShare { test, points });
    }
    if !is_scored && waiting.iter().all(|name| name.is_empty()) {
        return Ok(());
    }
    check_group_count(waiting.len())?;
    let declared: HashMap<_, _> = declared.into_iter().map(|group| (get(group, "name"), group)).collect();
    let needs_of = |name: &str| {
        let elements = declared.get(name).map(|&group| all(group, "dependencies/dependency"));
        let named = elements.into_iter().flatten().map(|needed| get(needed, "group"));
        named.filter(|needed| members.contains_key(needed)).collect::<BTreeSet<_>>()
    };
    let needs: HashMap<_, _> = waiting.iter().map(|&name| (name, needs_of(name))).collect();
    let mut places = HashMap::new();
    while !waiting.is_empty() {
        let ready =
            waiting.iter().position(|name| needs[name].iter().all(|needed| places.contains_key(needed)));
        let name =
            waiting.remove(ready.with_context(|| say!("its groups depend on each other in a circle"))?);
        let element = declared.get(name).copied();
        let scoring = match element.map_or("", |group| get(group, "points-policy")) {
            "complete-group" => Scoring::Min,
            "each-test" | "" => Scoring::Sum,
            other => fail!("the `points-policy` `{policy}` is not supported", policy = shown(other)),
        };
        let title = if name.is_empty() { "ungrouped" } else { name };
        let mut group =
            Group { name: title.into(), scoring, shares: members[name].clone(), ..Group::default() };
        let points = element.map_or(Ok(Points::ZERO), points_of)?;
        if points > Points::ZERO && (scoring == Scoring::Min || group.points() == Points::ZERO) {
            group = Group::sharing(title, scoring, &Vec::from_iter(group.tests()), points);
        }
        if !name.is_empty()
            && !group.has_only_samples(&draft.settings.listed)
            && draft.settings.validator.is_some()
        {
            group.validator_args = vec!["--group".into(), name.into()];
        }
        let needs = needs[name].iter().map(|needed| places[needed]).collect();
        places.insert(name, draft.add_group(Group { needs, is_loose: name.is_empty(), ..group })?);
    }
    Ok(())
}

/// A package may come without some of its sources.
fn present(root: &Root, program: Node, draft: &mut Draft) -> Result<Option<ProgramSpec>> {
    let file = root.path(source_of(program))?;
    if !file.is_file() {
        draft.warn(say!("it lacks {source}", source = shown(source_of(program))));
        return Ok(None);
    }
    Ok(draft.runnable(ProgramSpec { file, flags: None }))
}

fn checker(root: &Root, element: Node, draft: &mut Draft) -> Result<CheckerSpec> {
    let program = if first(element, "source").is_some() { present(root, element, draft)? } else { None };
    let dir = &draft.dir;
    Ok(match (program, get(element, "type"), get(element, "name")) {
        (Some(program), "testlib" | "", _) => CheckerSpec::Program(program, Some(Protocol::Testlib)),
        (Some(_), kind, _) => unavailable_checker(say!(
            "{dir} asks for a checker of the type `{kind}`, which is not supported",
            dir,
            kind = shown(kind)
        )),
        (None, _, "std::wcmp.cpp") => CheckerSpec::Comparer(Comparer::Words { ignore_case: false }),
        (None, _, name) => unavailable_checker(say!(
            "{dir} asks for the checker `{name}` with no usable source, which is not supported",
            dir,
            name = shown(name)
        )),
    })
}

/// Reads the interactor, the validator and the grader.
fn programs(root: &Root, problem: Node, draft: &mut Draft) -> Result<()> {
    if first(problem, "assets/scorer").is_some() {
        fail!("a `scorer` is not supported");
    }
    if let Some(interactor) = first(problem, "assets/interactor") {
        let program = root.program(source_of(interactor))?;
        draft.settings.interactor =
            Some(InteractorSpec { program, protocol: Some(Protocol::Testlib), names_pipes: false });
    }
    if let [validator, others @ ..] = &all(problem, "assets/validators/validator")[..] {
        draft.settings.validator = present(root, *validator, draft)?;
        for &other in others {
            draft.warn(say!(
                "only its first validator is run, and not {source}",
                source = shown(source_of(other))
            ));
        }
    }
    if draft.settings.validator.is_some() {
        draft.settings.validator_args = vec!["--testset".into(), "tests".into()];
    }
    for file in all(problem, "files/resources/file") {
        if all(file, "assets/asset").iter().any(|&asset| get(asset, "name") == "solution") {
            draft.settings.grader.files.push(root.existing(get(file, "path"))?);
        }
    }
    Ok(())
}

fn solutions(root: &Root, problem: Node, draft: &mut Draft) -> Result<()> {
    for solution in all(problem, "assets/solutions/solution") {
        let tag = get(solution, "tag");
        let expected = match tag {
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
            _ => {
                let source = shown(source_of(solution));
                draft.warn(say!(
                    "passed over {source}, whose tag `{tag}` is unknown",
                    source,
                    tag = shown(tag)
                ));
                continue;
            }
        };
        let Some(program) = present(root, solution, draft)? else { continue };
        if tag == "main" {
            draft.settings.solution = Some(program.clone());
        }
        draft.add_submission(program, expected);
    }
    Ok(())
}
