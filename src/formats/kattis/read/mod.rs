//! Reads `problem.yaml`, in the legacy format and in the format of 2025-09.

mod data;
mod programs;
mod scoring;
mod submissions;
mod timing;

use anyhow::Result;
use serde::Deserialize;

use self::data::DataFolder;
use self::programs::Unusable;
use self::scoring::Style;
use crate::base::{fail, say};
use crate::formats::read::Reader;
use crate::formats::read::draft::Draft;
use crate::formats::read::numbers::{mebibytes, number, seconds};
use crate::formats::read::root::{Root, file_name, shown};
use crate::formats::read::tolerance::Tolerance;
use crate::formats::settings::unavailable_checker;
use crate::formats::yaml::{Table, Text, Value, Words, is_set};
use crate::model::{CheckerSpec, InteractorSpec, Language, Protocol};

pub static READER: Reader = Reader { files: &[FILE, DOMJUDGE_FILE], is_package, read };
const FILE: &str = "problem.yaml";
const DOMJUDGE_FILE: &str = "domjudge-problem.ini";
const GENERATORS: &str = "generators/generators.yaml";
const VERSIONS: [&str; 7] =
    ["", "legacy", "legacy-icpc", "2023-07-draft", "2023-07", "2025-09-draft", "2025-09"];

#[derive(Default, Deserialize)]
#[serde(default)]
struct ProblemKeys {
    problem_format_version: Text,
    #[serde(rename = "type")]
    kind: Words,
    /// Words, or a table with a switch for each word.
    validation: Value,
    validator_flags: Words,
    languages: Words,
    limits: Table<LimitKeys>,
    grading: Table<GradingKeys>,
    scoring: Table<GradingKeys>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct LimitKeys {
    time_limit: Text,
    memory: Text,
    output: Text,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct GradingKeys {
    objective: Text,
}

fn is_package(root: &Root) -> bool {
    root.is_folder("data/secret") || root.is_folder("data/sample") || root.has(GENERATORS)
}

fn read(root: &Root, draft: &mut Draft) -> Result<()> {
    let problem = Table::<ProblemKeys>::try_from(root.yaml(FILE)?)?;
    let version = &*problem.problem_format_version;
    if !VERSIONS.contains(&version) {
        fail!("the `problem_format_version` `{version}` is not supported", version = shown(version));
    }
    let is_legacy = !version.starts_with("20");
    let kinds = kinds(&problem)?;
    let is = |kind: &str| kinds.iter().any(|other| other == kind);
    problem.refuse(&["constants"])?;
    if problem.grading.objective == "min" || problem.scoring.objective == "min" {
        fail!("`objective: min` is not supported");
    }
    if root.has("static_validator") {
        fail!("a static_validator is not supported");
    }
    if problem.languages.0.iter().any(|language| language != "all") {
        draft.warn(say!("`languages` is not enforced here"));
    }
    limits(root, &problem.limits, draft)?;
    draft.set_files("", "")?;

    let data = DataFolder::read(root, draft)?;
    require_tests(root, &data, draft)?;
    let flags = [problem.validator_flags.0.clone(), data.checker_args()?].concat();
    let custom = programs::output_validator(root, draft);
    if is("interactive") {
        let program = custom.map_err(|unusable| unusable.as_interactor())?;
        draft.settings.interactor =
            Some(InteractorSpec { program, protocol: Some(Protocol::Kattis), names_pipes: false });
        draft.settings.checker_args = flags;
    } else if is("custom") || !is_legacy && !matches!(custom, Err(Unusable::Missing)) {
        draft.settings.checker = Some(match custom {
            Ok(program) => CheckerSpec::Program(program, Some(Protocol::Kattis)),
            Err(unusable) => unavailable_checker(unusable.as_checker(&draft.dir)),
        });
        draft.settings.checker_args = flags;
    } else if let Some(tolerance) = tolerance(&flags) {
        draft.settings.checker = Some(tolerance.checker(&draft.settings.listed)?);
    } else {
        draft.settings.checker = Some(unavailable_checker(say!(
            "{dir} asks for the validator flags `{flags}`, which is not supported",
            dir = draft.dir,
            flags = shown(&flags.join(" "))
        )));
    }
    grader(root, draft)?;
    let validator = if data.all().iter().any(|folder| folder.has_validator_args_by_test) {
        draft.warn(say!("no validator is run, since single tests have their own arguments for it"));
        None
    } else {
        programs::input_validator(root, draft)?
    };
    let style = if !is("scoring") {
        Style::PassFail
    } else if is_legacy || version.starts_with("2023") && data.is_legacy() {
        Style::Legacy { has_scores: is("score") }
    } else {
        Style::Current
    };
    scoring::score(&data, style, validator.as_deref().map(file_name), draft)?;
    submissions::read(root, is_legacy, draft)
}

fn require_tests(root: &Root, data: &DataFolder, draft: &mut Draft) -> Result<()> {
    let with_advice = |lack| {
        if root.has(GENERATORS) {
            say!("{lack}; BAPCtools makes them with `bt generate`", lack)
        } else {
            lack
        }
    };
    if data.folders.is_empty() {
        return Err(with_advice(say!("it has no tests in data")).into());
    }
    if data.folders.iter().all(|folder| folder.path != "secret") {
        draft.warn(with_advice(say!("it has only samples, and no tests in data/secret")));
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

/// The words of `type` and of `validation`.
fn kinds(problem: &ProblemKeys) -> Result<Vec<String>> {
    let mut kinds = problem.kind.0.clone();
    match &problem.validation {
        Value::Object(table) => kinds.extend(table.keys().filter(|&kind| is_set(&table[kind])).cloned()),
        words => kinds.extend(Words::from(words.clone()).0),
    }
    let known = ["pass-fail", "scoring", "interactive", "default", "custom", "score"];
    match kinds.iter().find(|kind| !known.contains(&&kind[..])) {
        Some(kind) => fail!("`{kind}` problems are not supported", kind = shown(kind)),
        None => Ok(kinds),
    }
}

fn limits(root: &Root, limits: &LimitKeys, draft: &mut Draft) -> Result<()> {
    let ini = root.text(DOMJUDGE_FILE)?;
    let in_ini =
        ini.lines().filter_map(|line| line.split_once('=')).find(|(key, _)| key.trim() == "timelimit");
    let in_ini = number(in_ini.map_or("", |(_, value)| value.trim().trim_matches(['\'', '"'])), "timelimit")?;
    let in_file = number(&root.text(".timelimit")?, ".timelimit")?;
    draft.settings.common.time_limit =
        seconds(number(&limits.time_limit, "time_limit")?.or(in_ini).or(in_file))?;
    draft.settings.common.memory_limit = mebibytes(number(&limits.memory, "memory")?)?;
    draft.settings.output_limit = mebibytes(number(&limits.output, "output")?)?;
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
