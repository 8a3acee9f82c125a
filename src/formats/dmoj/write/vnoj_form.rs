//! What to enter on the VNOJ site, which takes only the tests from a zip and writes its own `init.yml`.

use super::init_yml::{DmojChecker, InitYml, SignatureGrader};
use crate::base::{Message, ToMessage, say};
use crate::formats::write::groups::{Group, distinct};
use crate::formats::write::sources::TESTLIB;
use crate::formats::{Package, PackageSpec};

/// By default.
const MOST_CASES: usize = 100;
const CHECKER_LANGUAGES: [&str; 4] = ["CPP17", "PAS", "JAVA", "PY3"];

pub fn describe(
    package: &mut Package,
    spec: &PackageSpec,
    settings: &InitYml,
    groups: &[Group],
    samples: &[usize],
) {
    let mut entries = settings_entries(settings);
    let (worthless, scored): (Vec<_>, Vec<_>) = groups.iter().partition(|group| group.is_worthless());
    let scale = scale(&scored);
    let mut count = 0;
    for group in &scored {
        let points = (row_points(group) * scale).round().max(1.0);
        if !group.is_min() && group.needs.is_empty() {
            count += group.tests.len();
            entries.push(say!("{tests} worth {points} each", tests = numbers(&group.tests), points));
            continue;
        }
        // The form has no dependencies.
        for batch in group.as_min_groups(groups) {
            count += batch.tests.len();
            entries.push(say!("a batch of {tests} worth {points}", tests = numbers(&batch.tests), points));
        }
    }
    let last = distinct(worthless.iter().flat_map(|group| &group.tests).chain(samples));
    count += last.len();
    if !last.is_empty() {
        entries.push(say!("last, {tests} worth 0", tests = numbers(&last)));
    }

    package.add_next_step(say!(
        "the VNOJ site ignores init.yml, so enter in its form for test data: {entries}. Or use `pack polygon`, which the site imports whole",
        entries = Message::joined("; ", entries)
    ));
    if let DmojChecker::Program { args, .. } = &settings.checker
        && (args.files.0[1..].iter().any(|file| file.0 != TESTLIB) || !CHECKER_LANGUAGES.contains(&args.lang))
    {
        package.advise(say!("that form takes a checker only as one file of C++, Pascal, Java or Python"));
    }
    if settings.interactive.as_ref().is_some_and(|interactor| interactor.kind != "testlib")
        && spec.interactor.is_some_and(|interactor| interactor.may_give_part())
    {
        package.advise(say!(
            "that form calls every interactor as testlib's, and takes a partial score as points; let the site's admin put init.yml in place"
        ));
    }
    if count > MOST_CASES {
        package.advise(say!(
            "that form takes {most} cases by default, and these are {count}",
            most = MOST_CASES,
            count
        ));
    }
}

/// The fields of the form that come before the tests.
fn settings_entries(settings: &InitYml) -> Vec<Message> {
    let mut entries = vec![match (&settings.interactive, &settings.checker) {
        (Some(interactor), _) => say!("the interactor {file}", file = interactor.files.0[0].0),
        (None, DmojChecker::Named(name)) => say!("the checker `{name}`", name),
        (None, DmojChecker::Program { args, .. }) => {
            let mut files = args.files.0[0].0.to_message();
            for file in &args.files.0[1..] {
                files = say!("{files} with {file}", files, file = file.0);
            }
            say!("the custom checker {files}, of the type `{kind}`", files, kind = args.kind)
        }
    }];
    if let Some(SignatureGrader { entry, header }) = &settings.signature_grader {
        entries.push(say!(
            "the function signature grader {entry} with {header}",
            entry = entry.0,
            header = header.0
        ));
    }
    if let Some(files) = &settings.file_io {
        entries.extend(files.input.iter().map(|name| say!("the input file {name}", name = name.0)));
        entries.extend(files.output.iter().map(|name| say!("the output file {name}", name = name.0)));
    }
    entries.extend(settings.output_limit_length.map(|bytes| say!("an output limit of {bytes} bytes", bytes)));
    entries
}

/// The points of a batch, or of one case.
fn row_points(group: &Group) -> f64 {
    group.points.to_f64() / if group.is_min() { 1.0 } else { group.tests.len() as f64 }
}

/// The form takes whole points, and only their ratios count.
fn scale(groups: &[&Group]) -> f64 {
    const LARGEST: u32 = 1_000_000;
    let is_whole = |points: f64| points >= 0.5 && (points - points.round()).abs() < 1e-6;
    let fits = |scale: &f64| groups.iter().all(|group| is_whole(row_points(group) * scale));
    (1..LARGEST).map(f64::from).find(fits).unwrap_or(LARGEST.into())
}

/// As in `tests 1-3, 7`.
fn numbers(tests: &[usize]) -> Message {
    let runs = tests.chunk_by(|a, b| a + 1 == *b).map(|run| match run.len() {
        1 => (run[0] + 1).to_string(),
        length => format!("{}-{}", run[0] + 1, run[0] + length),
    });
    say!("{count|test|tests} {numbers}", count = tests.len(), numbers = Message::joined(", ", runs))
}
