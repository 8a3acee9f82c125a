//! Kattis and DOMjudge: `problem.yaml`, in the legacy format and in that of 2025-09.

mod data;
mod programs;
mod scoring;
mod submissions;

use anyhow::{Context, Result, anyhow, bail, ensure};

use self::data::Folder;
use super::draft::Draft;
use super::root::{Root, file_name, shown};
use super::tolerance::Tolerance;
use super::yaml::{self, Value, mebibytes, number, number_in, seconds};
use crate::model::{CheckerSpec, InteractorSpec, Protocol};

pub const FILE: &str = "problem.yaml";
pub const DOMJUDGE_FILE: &str = "domjudge-problem.ini";
const GENERATORS: &str = "generators/generators.yaml";
const VERSIONS: [&str; 7] =
    ["", "legacy", "legacy-icpc", "2023-07-draft", "2023-07", "2025-09-draft", "2025-09"];
/// The folders under `include` that are for a known language.
const INCLUDED: [&str; 7] = ["default", "c", "cpp", "pascal", "python3", "java", "rust"];

pub fn is_package(root: &Root) -> bool {
    root.is_folder("data/secret") || root.is_folder("data/sample") || root.has(GENERATORS)
}

pub fn read(root: &Root, draft: &mut Draft) -> Result<()> {
    let problem = yaml::table(root, FILE)?;
    let version = yaml::text(&problem["problem_format_version"]);
    ensure!(
        VERSIONS.contains(&&version[..]),
        "the `problem_format_version` `{}` is not supported",
        shown(&version)
    );
    let (is_legacy, kinds) = (!version.starts_with("20"), kinds(&problem)?);
    let is = |kind: &str| kinds.iter().any(|own| own == kind);
    yaml::refuse_any(&problem, &["constants"])?;
    ensure!(
        ["grading", "scoring"].iter().all(|key| problem[key]["objective"] != "min"),
        "`objective: min` is not supported"
    );
    ensure!(!root.has("static_validator"), "a static_validator is not supported");
    if yaml::words(&problem["languages"]).iter().any(|language| language != "all") {
        draft.warn("`languages` is not enforced here".into());
    }
    limits(root, &problem, draft)?;
    draft.set_files("", "")?;

    let data = Folder::read(root, draft)?;
    let advice = if root.has(GENERATORS) { "; BAPCtools makes them with `bt generate`" } else { "" };
    ensure!(!data.folders.is_empty(), "it has no tests in data{advice}");
    if data.folders.iter().all(|folder| folder.path != "secret") {
        draft.warn(format!("it has only samples, and no tests in data/secret{advice}"));
    }
    let flags = [yaml::words(&problem["validator_flags"]), data.checker_args()?].concat();
    let custom = programs::output_validator(root, draft);
    let is_custom = is("custom") || is("interactive") || !is_legacy && !matches!(custom, Ok(None));
    match (custom.and_then(|custom| custom.context("an output validator that is not there")), is_custom) {
        (_, false) => match tolerance(&flags) {
            Some(tolerance) => draft.settings.checker = Some(tolerance.checker(&draft.settings.listed)?),
            None => draft.refuse_checker(&format!("the validator flags `{}`", shown(&flags.join(" ")))),
        },
        (program, _) if is("interactive") => {
            let program =
                program.map_err(|lack| anyhow!("its interactor is not supported: it asks for {lack:#}"))?;
            draft.settings.interactor =
                Some(InteractorSpec { program, protocol: Some(Protocol::Kattis), names_pipes: false });
        }
        (Ok(program), _) => {
            draft.settings.checker = Some(CheckerSpec::Program(program, Some(Protocol::Kattis)))
        }
        (Err(lack), _) => draft.refuse_checker(&lack.to_string()),
    }
    draft.settings.checker_args = if is_custom { flags } else { Vec::new() };
    for language in INCLUDED {
        for file in root.entries(&format!("include/{language}"))? {
            ensure!(!root.is_folder(&file), "a folder in include/{language} is not supported");
            draft.settings.grader.files.push(root.existing(&file)?);
        }
    }
    let validator = if data.all().iter().any(|folder| folder.has_validator_args_by_test) {
        draft.warn("no validator is run, since single tests have their own arguments for it".into());
        None
    } else {
        programs::input_validator(root, draft)?
    };
    let style = match is("scoring") {
        false => scoring::Style::PassFail,
        true if is_legacy || version.starts_with("2023") && data.is_legacy() => {
            scoring::Style::Legacy { has_scores: is("score") }
        }
        true => scoring::Style::Current,
    };
    scoring::score(&data, style, validator.as_deref().map(file_name), draft)?;
    submissions::read(root, is_legacy, draft)
}

/// The words of `type` and of `validation`.
fn kinds(problem: &Value) -> Result<Vec<String>> {
    let validation = match &problem["validation"] {
        Value::Object(table) => {
            table.iter().filter(|(_, is_on)| yaml::is_set(is_on)).map(|(kind, _)| kind.clone()).collect()
        }
        words => yaml::words(words),
    };
    let kinds = [yaml::words(&problem["type"]), validation].concat();
    let known = ["pass-fail", "scoring", "interactive", "default", "custom", "score"];
    match kinds.iter().find(|kind| !known.contains(&&kind[..])) {
        Some(kind) => bail!("`{}` problems are not supported", shown(kind)),
        None => Ok(kinds),
    }
}

fn limits(root: &Root, problem: &Value, draft: &mut Draft) -> Result<()> {
    let (limits, ini) = (&problem["limits"], root.text(DOMJUDGE_FILE)?);
    let in_ini =
        ini.lines().filter_map(|line| line.split_once('=')).find(|(key, _)| key.trim() == "timelimit");
    let in_ini =
        number_in(in_ini.map_or("", |(_, value)| value.trim().trim_matches(['\'', '"'])), "timelimit")?;
    let time =
        number(limits, "time_limit")?.or(in_ini).or(number_in(&root.text(".timelimit")?, ".timelimit")?);
    draft.settings.common.time_limit = seconds(time)?;
    draft.settings.common.memory_limit = mebibytes(number(limits, "memory")?)?;
    draft.settings.output_limit = mebibytes(number(limits, "output")?)?;
    Ok(())
}

/// What the default validator does with these flags. `None` if one is unknown.
fn tolerance(flags: &[String]) -> Option<Tolerance> {
    let (mut own, mut words) = (Tolerance { ignores_case: true, ..Tolerance::default() }, flags.iter());
    while let Some(flag) = words.next() {
        let mut error = || number_in(words.next()?, flag).ok()?;
        match &flag[..] {
            "case_sensitive" => own.ignores_case = false,
            "space_change_sensitive" => own.minds_blanks = true,
            "float_absolute_tolerance" => own.absolute = Some(error()?),
            "float_relative_tolerance" => own.relative = Some(error()?),
            "float_tolerance" => [own.absolute, own.relative] = [Some(error()?); 2],
            _ => return None,
        }
    }
    Some(own)
}
