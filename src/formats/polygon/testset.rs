//! The `testset` of `problem.xml`, where every test is in one group.

use quick_xml::escape::escape;

use crate::formats::groups::{self, Group};
use crate::formats::{Package, PackageSpec};

struct PolygonGroup {
    name: String,
    /// Otherwise each test earns its own points.
    is_complete: bool,
    /// Each with its points.
    tests: Vec<(usize, f64)>,
    dependencies: Vec<String>,
}

/// Adds the tests, and returns the element.
pub fn add_tests<'a>(package: &mut Package<'a>, spec: &PackageSpec<'a>) -> String {
    let problem = spec.problem;
    let (own, samples) = (groups::groups(problem), groups::samples(problem));
    spec.note_partial_needs(package, &own);
    let mut groups = polygon_groups(&own);
    if !samples.is_empty() {
        let name = free_name("samples".into(), &groups);
        let tests = samples.iter().map(|&test| (test, 0.0)).collect();
        // VNOJ skips every case after a failed one of 0 points, and takes complete groups first.
        let place = if groups.iter().all(|group| group.is_complete) { 0 } else { groups.len() };
        groups.insert(place, PolygonGroup { name, is_complete: false, tests, dependencies: Vec::new() });
    }
    if own.iter().any(|group| group.points == 0.0) {
        package.note("VNOJ skips every test after a failed one of 0 points; let its importer ignore those");
    }
    let order: Vec<_> = groups.iter().flat_map(|group| &group.tests).map(|(test, _)| *test).collect();
    package
        .add_in_order(problem, &order, |place| ["", ".a"].map(|end| format!("tests/{:02}{end}", place + 1)));

    let (seconds, mebibytes) = spec.common_limits(package);
    let mut xml = format!(
        "    <testset name=\"tests\">\n      <time-limit>{}</time-limit>\n      <memory-limit>{}</memory-limit>\n      \
         <test-count>{}</test-count>\n      <input-path-pattern>tests/%02d</input-path-pattern>\n      \
         <answer-path-pattern>tests/%02d.a</answer-path-pattern>\n      <tests>\n",
        (seconds * 1000.0).round().max(1.0),
        mebibytes << 20,
        order.len()
    );
    let has_groups = !problem.subtasks.is_empty();
    for group in &groups {
        let name = if has_groups { format!(" group=\"{}\"", escape(&group.name)) } else { String::new() };
        for &(test, points) in &group.tests {
            let sample = if problem.tests[test].membership.is_sample { " sample=\"true\"" } else { "" };
            xml += &format!("        <test method=\"manual\"{name} points=\"{points}\"{sample}/>\n");
        }
    }
    xml += "      </tests>\n";
    if has_groups {
        xml +=
            &format!("      <groups>\n{}      </groups>\n", groups.iter().map(element).collect::<String>());
    }
    xml + "    </testset>\n"
}

/// VNOJ refuses dependencies of an `each-test` group, so there each test becomes a complete group.
fn polygon_groups(own: &[Group]) -> Vec<PolygonGroup> {
    let (mut groups, mut names_of) = (Vec::new(), Vec::<Vec<String>>::new());
    for group in own {
        let name = group.subtask.map(|subtask| subtask.name.clone()).unwrap_or_default();
        let dependencies: Vec<_> = group.needs.iter().flat_map(|&needed| names_of[needed].clone()).collect();
        let is_complete = group.is_min() || !dependencies.is_empty();
        let parts: Vec<_> = match is_complete && !group.is_min() && group.tests.len() > 1 {
            true => {
                group.shares().zip(1..).map(|(test, part)| (format!("{name}-{part}"), vec![test])).collect()
            }
            false => vec![(name, group.shares().collect())],
        };
        let first = groups.len();
        for (name, tests) in parts {
            let name = free_name(name, &groups);
            groups.push(PolygonGroup { name, is_complete, tests, dependencies: dependencies.clone() });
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

fn element(PolygonGroup { name, is_complete, tests, dependencies }: &PolygonGroup) -> String {
    let points = groups::exact(tests.iter().map(|(_, points)| points).sum());
    let policies = match is_complete {
        true => format!("points=\"{points}\" points-policy=\"complete-group\" feedback-policy=\"icpc\""),
        false => "points-policy=\"each-test\" feedback-policy=\"complete\"".into(),
    };
    let start = format!("        <group name=\"{}\" {policies}", escape(name));
    let needed: String =
        dependencies.iter().map(|name| format!("<dependency group=\"{}\"/>", escape(name))).collect();
    match needed.is_empty() {
        true => format!("{start}/>\n"),
        false => format!("{start}>\n          <dependencies>{needed}</dependencies>\n        </group>\n"),
    }
}
