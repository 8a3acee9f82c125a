//! The programs under `submissions`, and what their folders and `submissions.yaml` expect of them.

use std::collections::BTreeSet;

use anyhow::{Result, anyhow, bail, ensure};
use globset::{GlobBuilder, GlobMatcher};
use serde_json::json;

use super::programs::program;
use super::scoring::name_of;
use crate::base::wording::listed;
use crate::formats::read::draft::Draft;
use crate::formats::read::expected::{CRASH, SLOW, WRONG};
use crate::formats::read::root::{Root, file_name, shown, stem};
use crate::formats::read::yaml::{self, Value};
use crate::model::{Expectation, ProgramSpec, Rule, Verdict};
use crate::program::is_source;

const FILE: &str = "submissions/submissions.yaml";
const MOST_PATTERNS: usize = 1000;
const ANY: &str = "AC WA TLE RTE";
/// Any other key under a pattern names tests.
const KEYS: [&str; 9] = [
    "permitted",
    "required",
    "score",
    "message",
    "language",
    "entrypoint",
    "authors",
    "model_solution",
    "use_for_time_limit",
];

/// What a folder permits, and what it requires once.
fn usual(folder: &str, is_legacy: bool) -> Option<Value> {
    let (permitted, required) = match folder {
        "accepted" => ("AC", ""),
        "wrong_answer" => ("AC WA", "WA"),
        "time_limit_exceeded" => (if is_legacy { "AC WA TLE" } else { "AC TLE" }, "TLE"),
        "run_time_error" => (if is_legacy { ANY } else { "AC RTE" }, "RTE"),
        "rejected" | "partially_accepted" => (ANY, "WA TLE RTE"),
        "brute_force" => ("AC TLE RTE", "TLE RTE"),
        _ => return None,
    };
    Some(json!({ "permitted": permitted, "required": required }))
}

pub fn read(root: &Root, is_legacy: bool, draft: &mut Draft) -> Result<()> {
    let table = yaml::table(root, FILE)?.as_object().cloned().unwrap_or_default();
    ensure!(table.len() <= MOST_PATTERNS, "{FILE} has more than {MOST_PATTERNS} patterns");
    let patterns = table
        .iter()
        .map(|(pattern, keys)| Ok((pattern, glob(pattern)?, keys)))
        .collect::<Result<Vec<_>>>()?;
    let mut unchecked = BTreeSet::new();
    for folder in root.entries("submissions")? {
        let kind = file_name(&folder);
        let mut own = usual(kind, is_legacy);
        if let (Some(Value::Object(own)), Some(Value::Object(changes))) = (&mut own, table.get(kind)) {
            own.extend(changes.clone());
        }
        for path in root.entries(&folder)?.into_iter().filter(|path| !is_left_out(path)) {
            let name = format!("{kind}/{}", file_name(&path));
            let matching = patterns.iter().filter(|(pattern, glob, _)| {
                (own.is_none() || *pattern != kind) && (glob.is_match(&name) || glob.is_match(kind))
            });
            let tables: Vec<_> = own.iter().chain(matching.map(|(.., keys)| *keys)).collect();
            if tables.is_empty() {
                draft.warn(format!("passed over {}, of which nothing is expected", shown(&path)));
                continue;
            }
            let entry = tables.iter().rev().find_map(|keys| keys["entrypoint"].as_str());
            let Some(program) = entered(root, &path, entry)?
                .map_or_else(|| program(root, &path, draft), |own| Ok(Some(own)))?
            else {
                draft.pass_over(path.as_ref());
                continue;
            };
            let mut rules = Vec::new();
            for keys in tables {
                rules.extend(rules_of(keys, draft, &mut unchecked)?);
                if keys["model_solution"] == true {
                    draft.settings.solution = Some(program.clone());
                }
            }
            if rules.is_empty() {
                rules.extend(rule(&json!({ "permitted": ANY }), None)?);
            }
            draft.add_submission(program, Expectation(rules));
        }
    }
    if !unchecked.is_empty() {
        draft.warn(format!("these expectations in {FILE} are not checked: {}", listed(unchecked)));
    }
    Ok(())
}

/// As BAPCtools does.
fn is_left_out(path: &str) -> bool {
    path.ends_with(".disabled") || path.ends_with(".template")
}

/// The source in a submission's folder that `entry` names, as a file or as a class.
fn entered(root: &Root, folder: &str, entry: Option<&str>) -> Result<Option<ProgramSpec>> {
    let Some(entry) = entry else { return Ok(None) };
    let is_named = |file: &String| [file_name(file), stem(file)].contains(&entry) && is_source(file.as_ref());
    root.entries(folder)?.into_iter().find(is_named).map(|file| root.program(&file)).transpose()
}

fn glob(pattern: &str) -> Result<GlobMatcher> {
    let glob = (pattern.len() <= 500)
        .then(|| GlobBuilder::new(pattern).literal_separator(true).build().ok())
        .flatten();
    glob.map(|glob| glob.compile_matcher())
        .ok_or_else(|| anyhow!("`{}` in {FILE} is no pattern", shown(pattern)))
}

fn rules_of(keys: &Value, draft: &Draft, unchecked: &mut BTreeSet<String>) -> Result<Vec<Rule>> {
    let mut rules = Vec::from_iter(rule(keys, None)?);
    let mut note = |keys: &Value| {
        unchecked
            .extend(["score", "message"].into_iter().filter(|key| !keys[key].is_null()).map(String::from));
        // A rule can ask for failures, and can neither forbid nor ask for a passed test.
        let [permitted, required] = ["permitted", "required"].map(|key| yaml::words(&keys[key]));
        let has_ac = |words: &[String]| words.iter().any(|word| word == "AC");
        if !permitted.is_empty() && !has_ac(&permitted) {
            unchecked.insert("`permitted` without AC".into());
        }
        if has_ac(&required) && permitted != ["AC"] {
            unchecked.insert("`required` with AC".into());
        }
    };
    note(keys);
    let mut strays = Vec::new();
    for (tests, keys) in keys.as_object().into_iter().flatten().filter(|(key, _)| !KEYS.contains(&&key[..])) {
        note(keys);
        let (glob, known) = (glob(name_of(tests))?, rules.len());
        for group in draft.groups.iter().filter(|group| !group.is_loose && glob.is_match(&group.name)) {
            rules.extend(rule(keys, Some(group.name.clone()))?);
        }
        strays.extend((rules.len() == known && rule(keys, None)?.is_some()).then(|| shown(tests)));
    }
    unchecked.extend(strays);
    Ok(rules)
}

fn rule(keys: &Value, subtask: Option<String>) -> Result<Option<Rule>> {
    let [permitted, required] = ["permitted", "required"].map(|key| verdicts(&keys[key]));
    let (permitted, mut required) = (permitted?, required?);
    if required.contains(&Verdict::Ok) {
        required.clear();
    } else if required.is_empty() && !permitted.contains(&Verdict::Ok) {
        required = permitted.clone();
    }
    Ok(match (permitted.is_empty(), required.is_empty()) {
        (true, true) => None,
        (false, true) if permitted == [Verdict::Ok] => Some(Rule::new(subtask, permitted)),
        (false, true) => Some(Rule { subtask, verdicts: permitted, also_allowed: Some(Vec::new()) }),
        (true, false) => {
            Some(Rule { subtask, verdicts: required, also_allowed: Some(verdicts(&json!(ANY))?) })
        }
        (false, false) => Some(Rule { subtask, verdicts: required, also_allowed: Some(permitted) }),
    })
}

fn verdicts(names: &Value) -> Result<Vec<Verdict>> {
    let ours = |name: &String| match &name[..] {
        "AC" => Ok(&[Verdict::Ok][..]),
        "WA" => Ok(WRONG),
        "TLE" => Ok(SLOW),
        "RTE" => Ok(CRASH),
        _ => bail!("expected one of {ANY} in {FILE}, found `{}`", shown(name)),
    };
    Ok(yaml::words(names).iter().map(ours).collect::<Result<Vec<_>>>()?.concat())
}
