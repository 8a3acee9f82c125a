//! Reads `problem.yaml`, in the legacy format and in the format of 2025-09.

mod acceptance;
mod data;
mod problem_yaml;
mod programs;
mod scoring;
mod scripts;
mod submissions;
mod timing;
mod validators;

use anyhow::Result;

use self::data::DataFolder;
use self::scoring::Style;
use crate::base::{Message, ToMessage, fail, say};
use crate::formats::read::Reader;
use crate::formats::read::draft::Draft;
use crate::formats::read::numbers::number;
use crate::formats::read::root::{Root, shown, unsupported};
use crate::formats::read::tolerance::Tolerance;
use crate::formats::settings::unavailable_checker;
use crate::model::{CheckerSpec, Doubt, InteractorSpec, Language, Protocol};

pub static READER: Reader = Reader { files: &[FILE, DOMJUDGE_FILE], is_package, read };
const FILE: &str = "problem.yaml";
const DOMJUDGE_FILE: &str = "domjudge-problem.ini";
const GENERATORS: &str = "generators/generators.yaml";
const VERSIONS: [&str; 7] =
    ["", "legacy", "legacy-icpc", "2023-07-draft", "2023-07", "2025-09-draft", "2025-09"];

fn is_package(root: &Root) -> bool {
    let has_tests = root.is_folder("data/secret") || root.is_folder("data/sample");
    // An archive may have its tests behind a link that leads nowhere.
    has_tests || root.has(GENERATORS) || root.require_unpacked("data").is_err()
}

fn read(root: &Root, draft: &mut Draft) -> Result<()> {
    let problem = problem_yaml::read(root)?;
    let version = &*problem.problem_format_version;
    if !VERSIONS.contains(&version) {
        return Err(unsupported("problem_format_version", version));
    }
    let is_legacy = !version.starts_with("20");
    let kinds = problem.kinds()?;
    let is = |kind: &str| kinds.iter().any(|other| other == kind);
    if root.has("static_validator") {
        fail!("a static_validator is not supported");
    }
    problem.set_limits(root, draft)?;
    draft.set_files("", "")?;

    root.require_unpacked("data")?;
    let data = DataFolder::read(root, &problem.forced_grading()?, draft)?;
    require_tests(root, &data, draft)?;
    let flags = [problem.validator_flags.0.clone(), data.checker_args()?].concat();
    let found = programs::output_validator(root, draft).transpose();
    let has_custom = found.is_some();
    let custom = found.unwrap_or_else(|| Err(say!("the output validator is missing").into()));
    if is("interactive") {
        let program = custom.map_err(|error| say!("cannot use the interactor: {error}", error))?;
        draft.settings.interactor =
            Some(InteractorSpec { program, protocol: Some(Protocol::Kattis), names_pipes: false });
        draft.settings.checker_args = flags;
    } else if is("custom") || !is_legacy && has_custom {
        draft.settings.checker = Some(match custom {
            Ok(program) => CheckerSpec::Program(program, Some(Protocol::Kattis)),
            Err(error) => unavailable_checker(&draft.dir, error.to_message()),
        });
        draft.settings.checker_args = flags;
    } else if let Some(tolerance) = tolerance(&flags) {
        draft.settings.checker = Some(tolerance.checker(&draft.settings.listed)?);
    } else {
        let why = say!("the validator flags `{flags}` are not supported", flags = shown(&flags.join(" ")));
        draft.settings.checker = Some(unavailable_checker(&draft.dir, why));
    }
    grader(root, draft)?;
    let validator = validators::read(root, &data, draft)?;
    let style = if !is("scoring") {
        Style::PassFail
    } else if is_legacy || version.starts_with("2023") && data.legacy_key().is_some() {
        Style::Legacy { has_scores: is("score") }
    } else {
        Style::Current
    };
    scoring::score(&data, style, validator.as_ref(), draft)?;
    submissions::read(root, is_legacy, draft)?;
    draft.settings.timing = Some(timing::read(root, is_legacy, &draft.settings.submissions)?);
    Ok(())
}

fn require_tests(root: &Root, data: &DataFolder, draft: &mut Draft) -> Result<()> {
    let remedy = || say!("Run `bt generate` of BAPCtools to make the tests.");
    let with_advice = |lack| {
        if root.has(GENERATORS) { Message::lines([lack, remedy()]) } else { lack }
    };
    if data.folders.is_empty() {
        return Err(with_advice(say!("the package has no tests in data/")).into());
    }
    if data.folders.iter().all(|folder| folder.path != "secret") {
        draft.warn(with_advice(say!("the package has only samples, and no tests in data/secret")));
        if root.text(GENERATORS)?.contains("secret") {
            draft.settings.rules.score_doubt = Some(Doubt {
                finding: say!("the package's secret tests have not been generated"),
                remedy: remedy(),
            });
        }
    }
    Ok(())
}

fn grader(root: &Root, draft: &mut Draft) -> Result<()> {
    let languages = Language::ALL.iter().map(|&language| super::include_folder(language));
    for language in ["default"].into_iter().chain(languages) {
        for file in root.entries(&format!("include/{language}"))? {
            if root.is_folder(&file) {
                fail!("a folder in include/{language} is not supported", language);
            }
            draft.settings.grader.files.push(root.existing(&file)?);
        }
    }
    Ok(())
}

/// What the default validator does with these flags. `None` if a flag is unknown.
fn tolerance(flags: &[String]) -> Option<Tolerance> {
    let mut tolerance = Tolerance { ignores_case: true, ..Tolerance::default() };
    let mut words = flags.iter();
    while let Some(flag) = words.next() {
        let mut error = || number(words.next()?, flag).ok()?;
        match &flag[..] {
            "case_sensitive" => tolerance.ignores_case = false,
            "space_change_sensitive" => tolerance.minds_blanks = true,
            "float_absolute_tolerance" => tolerance.absolute = Some(error()?),
            "float_relative_tolerance" => tolerance.relative = Some(error()?),
            "float_tolerance" => {
                tolerance.absolute = Some(error()?);
                tolerance.relative = tolerance.absolute;
            }
            _ => return None,
        }
    }
    Some(tolerance)
}
