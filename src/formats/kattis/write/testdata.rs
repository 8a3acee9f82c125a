//! The folders under `data`, and the `testdata.yaml` that says how each is scored and validated.

use anyhow::Result;
use serde::Serialize;

use super::scripts::{is_strict, validator_flags};
use crate::base::fail;
use crate::formats::package::LineEnds;
use crate::formats::write::groups::{self, Group};
use crate::formats::write::names::as_code;
use crate::formats::yaml::{self, Number};
use crate::formats::{Package, PackageSpec};
use crate::model::{InOut, Points, Problem};

const SUM: &str = "sum accept_if_any_accepted";
/// The grader keeps no more.
const DECIMALS: u32 = 6;

/// A key that is left out is inherited from the folder above.
#[derive(Default, Serialize)]
struct TestdataYaml {
    #[serde(skip_serializing_if = "Option::is_none")]
    on_reject: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    grader_flags: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    accept_score: Option<Number>,
    #[serde(skip_serializing_if = "Option::is_none")]
    range: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    input_validator_flags: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    output_validator_flags: Option<String>,
    /// A partial score counts as none, since another group needs this one.
    #[serde(skip)]
    is_needed: bool,
}

impl TestdataYaml {
    fn graded(on_reject: &'static str, grader_flags: &'static str) -> Self {
        Self { on_reject: Some(on_reject), grader_flags: Some(grader_flags), ..Self::default() }
    }

    fn worth(self, points: Points) -> Self {
        Self { range: Some(format!("0 {points}")), ..self }
    }

    fn accepting(self, score: Points) -> Self {
        Self { accept_score: Some(score.into()), ..self }
    }

    fn all_or_nothing(points: Points) -> Self {
        Self::graded("break", "min").accepting(points).worth(points)
    }

    fn of(group: &Group) -> Self {
        let points = group.points.rounded(DECIMALS);
        let share = points / group.tests.len().into();
        if group.is_min() {
            Self::all_or_nothing(points)
        } else if share == share.rounded(DECIMALS) {
            Self::graded("continue", SUM).accepting(share).worth(points)
        } else {
            // No decimal is a third of 10, but the mean of 10, 0 and 0 is.
            Self::graded("continue", "avg accept_if_any_accepted").accepting(points).worth(points)
        }
    }
}

struct Folder<'a> {
    path: String,
    settings: Option<TestdataYaml>,
    tests: &'a [usize],
}

impl<'a> Folder<'a> {
    fn new(path: impl Into<String>, settings: TestdataYaml, tests: &'a [usize]) -> Self {
        Self { path: path.into(), settings: Some(settings), tests }
    }
}

/// An adapter that `gives_scores` is told what a right answer earns in each folder.
pub fn add_tests<'a>(package: &mut Package<'a>, spec: &PackageSpec<'a>, gives_scores: bool) -> Result<()> {
    let problem = spec.problem;
    let groups = groups::groups(problem);
    let samples = groups::samples(problem);
    if groups.is_empty() {
        fail!("every test is a sample, and Kattis needs a secret one");
    }
    let mut folders = if gives_scores || groups::is_scored(problem) {
        scored_folders(problem, &groups, &samples)
    } else {
        pass_fail_folders(&groups[0].tests, &samples)
    };
    if !problem.validator_args.is_empty() {
        folders[0].settings.get_or_insert_default().input_validator_flags =
            Some(validator_flags(problem, None));
    }
    let mut places = vec![Vec::new(); problem.tests.len()];
    for folder in &folders {
        for &test in folder.tests {
            places[test].push(&folder.path);
        }
    }
    for ((number, test), places) in spec.numbered(1).zip(places) {
        for (copy, folder) in places.into_iter().enumerate() {
            let paths =
                InOut { input: format!("{folder}/{number}.in"), output: format!("{folder}/{number}.ans") };
            let add = if copy == 0 { Package::add_test } else { Package::add_copy };
            add(package, problem, test, paths, LineEnds::LfEverywhere);
        }
    }
    for Folder { path, settings, .. } in folders {
        let Some(mut settings) = settings else { continue };
        if gives_scores && let Some(Number(score)) = &settings.accept_score {
            let rule = if settings.is_needed { " inp2out_all_or_nothing" } else { "" };
            settings.output_validator_flags = Some(format!("inp2out_score={score}{rule}"));
        }
        package.add(format!("{path}/testdata.yaml"), yaml::to_string(&settings)?);
    }
    Ok(())
}

/// `data` is the first.
fn pass_fail_folders<'a>(tests: &'a [usize], samples: &'a [usize]) -> Vec<Folder<'a>> {
    let folder = |path: &str, on_reject, flags, tests| Folder {
        path: path.into(),
        settings: (!samples.is_empty()).then(|| TestdataYaml::graded(on_reject, flags)),
        tests,
    };
    vec![
        folder("data", "continue", "ignore_sample", &[][..]),
        folder("data/sample", "continue", "first_error", samples),
        folder("data/secret", "break", "first_error", tests),
    ]
}

/// `data` is the first. `data/sample` has its settings even when it is empty, for samples that are added by hand.
fn scored_folders<'a>(problem: &Problem, groups: &'a [Group], samples: &'a [usize]) -> Vec<Folder<'a>> {
    let total = groups.iter().map(|group| group.points.rounded(DECIMALS)).sum();
    let of_samples =
        TestdataYaml::graded("continue", "first_error").accepting(Points::ZERO).worth(Points::ZERO);
    let mut folders = vec![
        Folder::new("data", TestdataYaml::graded("continue", "ignore_sample").worth(total), &[]),
        Folder::new("data/sample", of_samples, samples),
    ];
    if let [only @ Group { subtask: None, .. }] = groups {
        folders.push(Folder::new("data/secret", TestdataYaml::of(only), &only.tests));
        return folders;
    }
    folders.push(Folder::new("data/secret", TestdataYaml::graded("continue", SUM).worth(total), &[]));
    let group_digits = groups.len().to_string().len();
    let test_digits = problem.tests.len().to_string().len();
    let name = |index: usize| match groups[index].subtask {
        Some(subtask) => format!("{:0group_digits$}-{:.40}", index + 1, as_code(&subtask.name)),
        None => format!("from{:0test_digits$}", groups[index].tests[0] + 1),
    };
    let holding = |path: String, group: &'a Group, settings: TestdataYaml| {
        let strict = group.subtask.filter(|subtask| is_strict(subtask));
        let input_validator_flags = strict.map(|subtask| validator_flags(problem, Some(subtask)));
        Folder::new(path, TestdataYaml { input_validator_flags, ..settings }, &group.tests)
    };
    for (index, group) in groups.iter().enumerate() {
        let mut path = format!("data/secret/{}", name(index));
        let points = group.points.rounded(DECIMALS);
        if !group.needs.is_empty() {
            // There are no dependencies. A copy of each needed group earns all or nothing, and the least score counts.
            folders.push(Folder::new(&path, TestdataYaml::graded("break", "min").worth(points), &[]));
            for &needed in &group.needs {
                let settings = TestdataYaml { is_needed: true, ..TestdataYaml::all_or_nothing(points) };
                folders.push(holding(format!("{path}/{}", name(needed)), &groups[needed], settings));
            }
            path = format!("{path}/{}", name(index));
        }
        folders.push(holding(path, group, TestdataYaml::of(group)));
    }
    folders
}
