//! The `testset` of `problem.xml`, where every test is in one group.

use crate::base::say;
use crate::description::NamedGroup;
use crate::formats::settings::TestShare;
use crate::formats::write::groups::{self, Group};
use crate::formats::xml::escape;
use crate::formats::{Package, PackageSpec};
use crate::model::{InOut, Points, Problem, Subtask};

struct PolygonGroup<'a> {
    name: String,
    /// Otherwise each test earns its own points.
    is_complete: bool,
    tests: Vec<TestShare>,
    dependencies: Vec<String>,
    subtask: Option<&'a Subtask>,
}

/// Adds the tests, and returns the element, with the groups that have constraints of their own.
pub fn add_tests<'a>(package: &mut Package<'a>, spec: &PackageSpec<'a>) -> (String, Vec<NamedGroup<'a>>) {
    let problem = spec.problem;
    let subtasks = groups::groups(problem);
    let samples = groups::samples(problem);
    spec.lose_partial_needs(package, &subtasks);
    let mut groups = polygon_groups(&subtasks);
    if !samples.is_empty() {
        let name = free_name("samples".into(), &groups);
        let tests = samples.iter().map(|&test| TestShare { test, points: Points::ZERO }).collect();
        // VNOJ skips every case after a failed one of 0 points, and takes complete groups first.
        let place = if groups.iter().all(|group| group.is_complete) { 0 } else { groups.len() };
        groups.insert(
            place,
            PolygonGroup { name, is_complete: false, tests, dependencies: Vec::new(), subtask: None },
        );
    }
    if subtasks.iter().any(Group::is_worthless) {
        package.add_next_step(say!(
            "VNOJ skips all later tests when a test of 0 points fails\n\
             Tell its importer to ignore the tests of 0 points."
        ));
    }
    let has_validator = spec.validator.is_some_and(|validator| !validator.is_executable());
    if has_validator && !groups.iter().all(|group| keeps_validator_args(problem, group)) {
        package.advise(say!(
            "`validator_args` are lost\n\
             Polygon gives a validator only `--testset tests` and `--group NAME`.\n\
             NAME is the name of the test's group in problem.xml."
        ));
    }
    let order: Vec<_> = groups.iter().flat_map(|group| &group.tests).map(|share| share.test).collect();
    package.add_in_order(problem, &order, |place| InOut {
        input: format!("tests/{:02}", place + 1),
        output: format!("tests/{:02}.a", place + 1),
    });
    spec.lose_limits_per_test(package);
    spec.lose_output_limit(package);
    spec.lose_carriage_returns(package);

    let mut xml = format!(
        "    <testset name=\"tests\">\n      <time-limit>{}</time-limit>\n      <memory-limit>{}</memory-limit>\n      \
         <test-count>{}</test-count>\n      <input-path-pattern>tests/%02d</input-path-pattern>\n      \
         <answer-path-pattern>tests/%02d.a</answer-path-pattern>\n      <tests>\n",
        (spec.seconds() * 1000.0).round().max(1.0),
        spec.memory_limit(),
        order.len()
    );
    let has_groups = !problem.subtasks.is_empty();
    for group in &groups {
        let name = if has_groups { format!(" group=\"{}\"", escape(&group.name)) } else { String::new() };
        for &TestShare { test, points } in &group.tests {
            let sample = if problem.tests[test].membership.is_sample { " sample=\"true\"" } else { "" };
            xml += &format!("        <test method=\"manual\"{name} points=\"{points}\"{sample}/>\n");
        }
    }
    xml += "      </tests>\n";
    if has_groups {
        xml +=
            &format!("      <groups>\n{}      </groups>\n", groups.iter().map(element).collect::<String>());
    }
    let mut described = Vec::new();
    for PolygonGroup { name, subtask, .. } in groups {
        if let Some(description) = subtask.and_then(|subtask| subtask.description.as_deref()) {
            described.push(NamedGroup { name, description });
        }
    }
    (xml + "    </testset>\n", described)
}

/// Tells whether Polygon itself gives the validator every argument that the group's tests need.
fn keeps_validator_args(problem: &Problem, group: &PolygonGroup) -> bool {
    let own = group.subtask.map_or(&[][..], |subtask| &subtask.validator_args);
    let has_groups = !problem.subtasks.is_empty();
    let args = [&problem.validator_args[..], own].concat();
    args.chunks(2)
        .all(|pair| pair == ["--testset", "tests"] || has_groups && pair == ["--group", &group.name])
}

/// VNOJ refuses dependencies of an `each-test` group, so there each test becomes a complete group.
fn polygon_groups<'a>(subtasks: &[Group<'a>]) -> Vec<PolygonGroup<'a>> {
    let mut groups = Vec::new();
    let mut names_of = Vec::<Vec<String>>::new();
    for group in subtasks {
        let dependencies: Vec<_> = group.needs.iter().flat_map(|&needed| names_of[needed].clone()).collect();
        let is_complete = group.is_min() || !dependencies.is_empty();
        let first = groups.len();
        let mut add = |name, tests| {
            let name = free_name(name, &groups);
            groups.push(PolygonGroup {
                name,
                is_complete,
                tests,
                dependencies: dependencies.clone(),
                subtask: group.subtask,
            });
        };
        if is_complete && !group.is_min() && group.tests.len() > 1 {
            for (share, part) in group.shares().zip(1..) {
                add(format!("{}-{part}", group.name()), vec![share]);
            }
        } else {
            add(group.name().to_owned(), group.shares().collect());
        }
        names_of.push(groups[first..].iter().map(|group| group.name.clone()).collect());
    }
    groups
}

fn free_name(mut name: String, groups: &[PolygonGroup]) -> String {
    while groups.iter().any(|group| group.name == name) {
        name.push('_');
    }
    name
}

fn element(PolygonGroup { name, is_complete, tests, dependencies, .. }: &PolygonGroup) -> String {
    let points: Points = tests.iter().map(|share| share.points).sum();
    let policies = if *is_complete {
        format!("points=\"{points}\" points-policy=\"complete-group\" feedback-policy=\"icpc\"")
    } else {
        "points-policy=\"each-test\" feedback-policy=\"complete\"".into()
    };
    let start = format!("        <group name=\"{}\" {policies}", escape(name));
    let needed: String =
        dependencies.iter().map(|name| format!("<dependency group=\"{}\"/>", escape(name))).collect();
    if needed.is_empty() {
        return format!("{start}/>\n");
    }
    format!("{start}>\n          <dependencies>{needed}</dependencies>\n        </group>\n")
}
