//! What to enter on the VNOJ site, which takes only the tests from a zip and writes its own `init.yml`.

use serde_saphyr::DoubleQuoted;

use super::init_yml::{DmojChecker, InitYml, SignatureGrader};
use crate::base::wording::printable;
use crate::formats::groups::{Group, distinct};

/// By default.
const MOST_CASES: usize = 100;
const CHECKER_LANGUAGES: [&str; 4] = ["CPP17", "PAS", "JAVA", "PY3"];

pub fn notes(settings: &InitYml, groups: &[Group], samples: &[usize]) -> Vec<String> {
    let mut entries = vec![match &settings.checker {
        DmojChecker::Named(name) => format!("the checker `{name}`"),
        DmojChecker::Program { args, .. } => {
            let files: Vec<_> = args.files.0.iter().map(|file| printable(&file.0)).collect();
            format!("the custom checker {}, of the type `{}`", files.join(" with "), args.kind)
        }
    }];
    if let Some(interactor) = &settings.interactive {
        entries[0] = format!("the interactor {}", printable(&interactor.files.0[0].0));
    }
    if let Some(SignatureGrader { entry, header }) = &settings.signature_grader {
        entries.push(format!(
            "the function signature grader {} with {}",
            printable(&entry.0),
            printable(&header.0)
        ));
    }
    if let Some(files) = &settings.file_io {
        for (side, name) in [("input", &files.input), ("output", &files.output)] {
            entries
                .extend(name.iter().map(|DoubleQuoted(name)| format!("the {side} file {}", printable(name))));
        }
    }
    entries.extend(settings.output_limit_length.map(|bytes| format!("an output limit of {bytes} bytes")));

    let (scored, worthless): (Vec<_>, Vec<_>) = groups.iter().partition(|group| group.points > 0.0);
    let (scale, mut count) = (scale(&scored), 0);
    for group in &scored {
        let tests = if group.is_min() { group.with_needed(groups) } else { group.tests.clone() };
        let (points, numbers) = ((row_points(group) * scale).round().max(1.0), numbers(&tests));
        entries.push(match group.is_min() {
            true => format!("a batch of {numbers} worth {points}"),
            false => format!("{numbers} worth {points} each"),
        });
        count += tests.len();
    }
    let last = distinct(worthless.iter().flat_map(|group| &group.tests).chain(samples));
    entries.extend((!last.is_empty()).then(|| format!("last, {} worth 0", numbers(&last))));

    let mut notes = vec![format!(
        "the VNOJ site ignores init.yml, so enter in its form for test data: {}. Or use `pack polygon`, which the site imports whole",
        entries.join("; ")
    )];
    if let DmojChecker::Program { args, .. } = &settings.checker {
        let is_own = |file: &DoubleQuoted<String>| file.0 != "testlib.h";
        if args.files.0[1..].iter().any(is_own) || !CHECKER_LANGUAGES.contains(&args.lang) {
            notes.push("that form takes a checker only as one file of C++, Pascal, Java or Python".into());
        }
    }
    if settings.interactive.as_ref().is_some_and(|interactor| interactor.kind != "testlib") {
        notes.push(
            "that form calls every interactor as testlib's, so there a partial score counts as points".into(),
        );
    }
    if count + last.len() > MOST_CASES {
        notes.push(format!(
            "that form takes {MOST_CASES} cases by default, and these are {}",
            count + last.len()
        ));
    }
    for group in scored.iter().filter(|group| !group.is_min() && !group.needs.is_empty()) {
        notes.push(format!(
            "that form has no `needs` for a `sum` subtask, so there {} earns points even when what it needs fails",
            group.name()
        ));
    }
    notes
}

/// Of a batch, or of one case.
fn row_points(group: &Group) -> f64 {
    if group.is_min() { group.points } else { group.points / group.tests.len() as f64 }
}

/// The form takes whole points, and only their ratios count.
fn scale(groups: &[&Group]) -> f64 {
    const LARGEST: u32 = 1_000_000;
    let is_whole = |points: f64| points >= 0.5 && (points - points.round()).abs() < 1e-6;
    let fits = |scale: &f64| groups.iter().all(|group| is_whole(row_points(group) * scale));
    (1..LARGEST).map(f64::from).find(fits).unwrap_or(LARGEST.into())
}

/// As in `tests 1-3, 7`.
fn numbers(tests: &[usize]) -> String {
    let runs = tests.chunk_by(|a, b| a + 1 == *b).map(|run| match run.len() {
        1 => (run[0] + 1).to_string(),
        length => format!("{}-{}", run[0] + 1, run[0] + length),
    });
    format!("{} {}", if tests.len() == 1 { "test" } else { "tests" }, runs.collect::<Vec<_>>().join(", "))
}
