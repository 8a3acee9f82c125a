//! What to enter on the VNOJ site, which takes only the tests from a zip and writes its own `init.yml`.

use super::init_yml::{DmojChecker, FileIo, InitYml, SignatureGrader};
use crate::base::{Message, say};
use crate::formats::write::groups::{Group, distinct};
use crate::formats::write::sources::TESTLIB;
use crate::formats::{Package, PackageSpec};

/// The site's admin may allow more.
const MOST_CASES: usize = 100;
const CHECKER_LANGUAGES: [&str; 4] = ["CPP17", "PAS", "JAVA", "PY3"];

pub fn describe(
    package: &mut Package,
    spec: &PackageSpec,
    settings: &InitYml,
    groups: &[Group],
    samples: &[usize],
) {
    let mut entries =
        vec![say!("the VNOJ site ignores init.yml\nEnter the following in its form for test data.")];
    entries.extend(settings_entries(settings));
    let (worthless, scored): (Vec<_>, Vec<_>) = groups.iter().partition(|group| group.is_worthless());
    let scale = scale(&scored);
    let mut count = 0;
    for group in &scored {
        let points = (row_points(group) * scale).round().max(1.0);
        if !group.is_min() && group.needs.is_empty() {
            count += group.tests.len();
            entries.push(say!(
                "Single tests, each worth {points}: {tests}",
                tests = numbers(&group.tests),
                points
            ));
            continue;
        }
        // The form has no dependencies.
        for batch in group.as_min_groups(groups) {
            count += batch.tests.len();
            entries.push(say!(
                "A batch of tests, worth {points}: {tests}",
                tests = numbers(&batch.tests),
                points
            ));
        }
    }
    let last = distinct(worthless.iter().flat_map(|group| &group.tests).chain(samples));
    count += last.len();
    if !last.is_empty() {
        entries.push(say!("At the end, single tests worth 0: {tests}", tests = numbers(&last)));
    }

    entries.push(say!("Or use `pack polygon`, whose package the site imports whole."));
    package.add_next_step(Message::lines(entries));
    if let DmojChecker::Program { args, .. } = &settings.checker
        && (args.files.0[1..].iter().any(|file| file.0 != TESTLIB) || !CHECKER_LANGUAGES.contains(&args.lang))
    {
        package.advise(say!(
            "VNOJ's form for test data does not take this checker\n\
             It takes only one file of C++, Pascal, Java or Python."
        ));
    }
    if settings.interactive.as_ref().is_some_and(|interactor| interactor.kind != "testlib")
        && spec.interactor.is_some_and(|interactor| interactor.may_give_part())
    {
        package.advise(say!(
            "VNOJ's form for test data takes a partial score as points\n\
             It calls every interactor as testlib's.\n\
             Ask the site's admin to put init.yml in place."
        ));
    }
    if count > MOST_CASES {
        package.advise(say!(
            "VNOJ's form for test data takes {most} cases by default\nThis problem has {count}.",
            most = MOST_CASES,
            count
        ));
    }
}

/// The fields of the form that come before the tests.
fn settings_entries(settings: &InitYml) -> Vec<Message> {
    let mut entries = vec![match (&settings.interactive, &settings.checker) {
        (Some(interactor), _) => say!("Interactor: {file}", file = interactor.files.0[0].0),
        (None, DmojChecker::Named(name)) => say!("Checker: `{name}`", name),
        (None, DmojChecker::Program { args, .. }) => {
            let files = Message::joined(", ", args.files.0.iter().map(|file| &file.0));
            say!("Custom checker of the type `{kind}`: {files}", files, kind = args.kind)
        }
    }];
    if let Some(SignatureGrader { entry, header }) = &settings.signature_grader {
        entries.push(say!(
            "Function signature grader: {entry}, with the header {header}",
            entry = entry.0,
            header = header.0
        ));
    }
    if let Some(FileIo { input: Some(name), .. }) = &settings.file_io {
        entries.push(say!("Input file: {name}", name = name.0));
    }
    if let Some(FileIo { output: Some(name), .. }) = &settings.file_io {
        entries.push(say!("Output file: {name}", name = name.0));
    }
    if let Some(bytes) = settings.output_limit_length {
        entries.push(say!("Output limit: {bytes} bytes", bytes));
    }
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

/// As in `1-3, 7`.
fn numbers(tests: &[usize]) -> Message {
    let runs = tests.chunk_by(|a, b| a + 1 == *b).map(|run| match run.len() {
        1 => (run[0] + 1).to_string(),
        length => format!("{}-{}", run[0] + 1, run[0] + length),
    });
    Message::joined(", ", runs)
}
