//! The testsets and their groups.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::Path;

use anyhow::Result;
use roxmltree::Node;

use super::elements::{all, get, is_true, number_of, points_of, source_of, text_of};
use super::programs::{Asked, program};
use crate::base::{fail, hash_of, say};
use crate::formats::read::commands::{arguments, copied, generated};
use crate::formats::read::draft::{Draft, Group, check_group_count, check_test_count};
use crate::formats::read::root::{Root, shown, stem};
use crate::formats::settings::TestShare;
use crate::model::{Points, Scoring, ValidatorRun};
use crate::text;

/// Tells whether a test or a group has points.
pub fn is_scored(testset: Node) -> bool {
    let elements = [all(testset, "tests/test"), all(testset, "groups/group")].concat();
    !elements.into_iter().all(|element| points_of(element).is_ok_and(|points| points == Points::ZERO))
}

/// Adds the tests of `main`, and then the tests that only other testsets have.
pub fn read(root: &Root, problem: Node, main: Node, asked: Asked, draft: &mut Draft) -> Result<()> {
    let mut others = all(problem, "judging/testset");
    others.retain(|&testset| testset != main);
    let mut known = if others.is_empty() { None } else { Some(HashSet::new()) };
    add(root, problem, main, asked, &mut known, draft)?;
    groups(main, draft)?;
    for testset in others {
        let count = draft.settings.listed.len();
        add(root, problem, testset, asked, &mut known, draft)?;
        let differs = |key| text_of(testset, key).is_some() && text_of(testset, key) != text_of(main, key);
        let has_rules = !draft.groups.is_empty()
            || is_scored(testset)
            || differs("time-limit")
            || differs("memory-limit");
        if has_rules && draft.settings.listed.len() > count {
            fail!(
                "the testset `{name}` has tests that `tests` lacks\n\
                 That is not supported with points, groups or other limits.\n\
                 Move those tests to `tests`, or remove the testset.",
                name = shown(get(testset, "name"))
            );
        }
    }
    Ok(())
}

/// `known` has the identity of each test so far, if there are several testsets.
fn add(
    root: &Root,
    problem: Node,
    testset: Node,
    asked: Asked,
    known: &mut Option<HashSet<u128>>,
    draft: &mut Draft,
) -> Result<()> {
    let name = get(testset, "name");
    let is_main = draft.settings.listed.is_empty();
    let listed = all(testset, "tests/test");
    let count = number_of(testset, "test-count")?.map_or(listed.len(), |count| count as usize);
    if !listed.is_empty() && listed.len() != count {
        fail!("`test-count` is {count}, but the testset lists {listed}", count, listed = listed.len());
    }
    check_test_count(count)?;
    let mut generators = HashMap::new();
    for element in all(problem, "files/executables/executable") {
        if let Ok(Some(generator)) = program(root, problem, element) {
            generators.insert(stem(source_of(element)), generator);
        }
    }
    let inputs = text_of(testset, "input-path-pattern").map_or(format!("{name}/%02d"), String::from);
    let answers = text_of(testset, "answer-path-pattern").map_or(format!("{name}/%02d.a"), String::from);
    let of_test = |index: usize, key| listed.get(index).map_or("", |&test| get(test, key));
    let validators = draft.settings.validator.iter().count() + draft.settings.rules.further_validators.len();
    for index in 0..count {
        let files = root.test_files(&numbered(&inputs, index + 1)?, &numbered(&answers, index + 1)?)?;
        let input = files.input.clone();
        if let Some(known) = known
            && !known.insert(identity(&input, of_test(index, "cmd"), of_test(index, "from-file")))
            && !is_main
        {
            continue;
        }
        let is_sample = listed.get(index).map_or(Ok(false), |&test| is_true(test, "sample"))?;
        let test = draft.add_test(files, is_sample)?;

        let mut args = vec!["--testset".to_owned(), name.to_owned()];
        if !of_test(index, "group").is_empty() {
            args.extend(["--group".into(), of_test(index, "group").into()]);
        }
        let rules = &mut draft.settings.listed[test].rules;
        rules
            .validator_runs
            .extend((0..validators).map(|validator| ValidatorRun { validator, args: args.clone() }));
        if asked == Asked::Group {
            rules.checker_args = args;
        }

        let command = arguments(of_test(index, "cmd"))?;
        let generator = command.first().and_then(|name| generators.get(stem(name)));
        let is_same_run = |earlier| {
            !of_test(earlier, "from-file").is_empty() && of_test(earlier, "cmd") == of_test(index, "cmd")
        };
        let plan = &mut draft.settings.plan;
        match (generator, plan.last_mut()) {
            (Some(_), Some(run)) if index > 0 && is_same_run(index - 1) => {
                run.tests_per_run = vec![run.tests() + 1]
            }
            (Some(generator), _) => plan.push(generated(generator.clone(), command[1..].to_vec())),
            (None, _) => plan.push(copied(input)),
        }
    }
    Ok(())
}

/// It is the same for a test and its copy in another testset, even before they are generated.
fn identity(input: &Path, command: &str, from_file: &str) -> u128 {
    if command.is_empty() {
        text::content_hash(&input).unwrap_or_else(|_| hash_of(input))
    } else {
        hash_of((command, from_file))
    }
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
    let is_scored = is_scored(testset);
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
    for element in all(testset, "groups/group") {
        let name = get(element, "name");
        if declared[name] != element {
            fail!("two groups are named `{name}`", name = shown(name));
        }
        if !members.contains_key(name) && points_of(element)? > Points::ZERO {
            fail!("the group `{name}` has no test", name = shown(name));
        }
    }
    for needed in all(testset, "groups/group/dependencies/dependency") {
        let name = get(needed, "group");
        if !declared.contains_key(name) && !members.contains_key(name) {
            fail!("the `dependency` `{name}` names no group", name = shown(name));
        }
    }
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
        let name = waiting.remove(ready.ok_or_else(|| say!("the groups depend on each other in a circle"))?);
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
