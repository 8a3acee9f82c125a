//! The programs under `submissions`, and what their folders and `submissions.yaml` expect of them.

use std::collections::BTreeSet;

use anyhow::Result;
use globset::{GlobBuilder, GlobMatcher};
use serde::Deserialize;
use serde_json::json;

use super::problem_yaml::is_name_of;
use super::programs::program;
use super::scoring::name_of;
use crate::base::wording::listed;
use crate::base::{Message, ToMessage, fail, say};
use crate::formats::read::draft::Draft;
use crate::formats::read::expected::{self, CRASH, FAILURE, SLOW, WRONG};
use crate::formats::read::root::{Root, file_name, in_file, shown, stem};
use crate::formats::yaml::{self, Table, Text, Value, Words, switch};
use crate::model::{Expectation, Language, ProgramSpec, Rule, Verdict};
use crate::program::is_source;

const FILE: &str = "submissions/submissions.yaml";
const MOST_PATTERNS: usize = 1000;
const ANY: &str = "AC WA TLE RTE";

/// The keys under a pattern of submissions. Any other key is a pattern of tests, and has these keys in turn.
#[derive(Default, Deserialize)]
#[serde(default)]
struct SubmissionKeys {
    permitted: Words,
    required: Words,
    score: Option<Text>,
    message: Option<Text>,
    entrypoint: Option<Text>,
    #[serde(deserialize_with = "switch")]
    model_solution: bool,
    language: Option<Text>,
    #[serde(rename = "authors")]
    _authors: Text,
    #[serde(rename = "use_for_time_limit")]
    _use_for_time_limit: Text,
}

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
    let table = root.yaml(FILE)?.as_object().cloned().unwrap_or_default();
    if table.len() > MOST_PATTERNS {
        fail!("{file} has more than {most} patterns", file = FILE, most = MOST_PATTERNS);
    }
    let globs = table.keys().map(|pattern| glob(pattern)).collect::<Result<Vec<_>>>()?;
    for (pattern, keys) in &table {
        if !keys.is_object() && !keys.is_null() {
            fail!(
                "expected keys with values for `{pattern}` in {file}",
                pattern = shown(pattern),
                file = FILE
            );
        }
        require_known(keys, true)?;
    }
    for folder in root.entries("submissions")? {
        let kind = file_name(&folder);
        let mut usual = usual(kind, is_legacy);
        if let (Some(Value::Object(usual)), Some(Value::Object(changes))) = (&mut usual, table.get(kind)) {
            usual.extend(changes.clone());
        }
        for path in root.entries(&folder)?.into_iter().filter(|path| !is_left_out(path)) {
            let name = format!("{kind}/{}", file_name(&path));
            let mut tables = Vec::from_iter(usual.clone());
            for ((pattern, keys), glob) in table.iter().zip(&globs) {
                if (usual.is_none() || pattern != kind) && (glob.is_match(&name) || glob.is_match(kind)) {
                    tables.push(keys.clone());
                }
            }
            let tables: Vec<_> = tables.into_iter().map(Table::try_from).collect::<Result<_, _>>()?;
            add(root, &path, &tables, draft)?;
        }
    }
    Ok(())
}

/// Adds the submission at `path`, of which all the `tables` speak.
fn add(root: &Root, path: &str, tables: &[Table<SubmissionKeys>], draft: &mut Draft) -> Result<()> {
    if tables.is_empty() {
        draft.warn(say!("skipped {path}, because the package expects no verdict of it", path = shown(path)));
        return Ok(());
    }
    let program = match entered(root, path, tables.iter().rev().find_map(|keys| keys.entrypoint.as_deref()))?
    {
        Some(program) => Some(program),
        None => program(root, path, draft)?,
    };
    let language = tables.iter().rev().find_map(|keys| keys.language.as_deref());
    let is_in_language = |program: &ProgramSpec| {
        language.zip(Language::of(&program.file)).is_none_or(|(name, language)| is_name_of(language, name))
    };
    let Some(program) = program.filter(is_in_language) else {
        draft.pass_over(path.as_ref());
        return Ok(());
    };
    let mut rules = Vec::new();
    let mut unchecked = BTreeSet::new();
    for keys in tables {
        rules.extend(rules_of(keys, draft, &mut unchecked)?);
        if keys.model_solution {
            draft.settings.solution = Some(program.clone());
        }
    }
    if !unchecked.is_empty() {
        draft.settings.rules.unchecked.push((program.file.clone(), listed(unchecked)));
    }
    draft.add_submission(
        program,
        if rules.is_empty() { expected::at_worst(FAILURE) } else { Expectation(rules) },
    );
    Ok(())
}

/// Only the table of a pattern of submissions `may_nest` tables for patterns of tests.
fn require_known(keys: &Value, may_nest: bool) -> Result<()> {
    let table = Table::<SubmissionKeys>::try_from(keys.clone())?;
    for (key, value) in &table.unused {
        if may_nest && value.is_object() {
            require_known(value, false)?;
        } else {
            yaml::require_known(key, &[]).map_err(|error| in_file(FILE, error))?;
        }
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
    if pattern.len() <= 500
        && let Ok(glob) = GlobBuilder::new(pattern).literal_separator(true).build()
    {
        return Ok(glob.compile_matcher());
    }
    fail!("`{pattern}` in {file} is not a valid pattern", pattern = shown(pattern), file = FILE)
}

fn rules_of(
    keys: &Table<SubmissionKeys>,
    draft: &Draft,
    unchecked: &mut BTreeSet<Message>,
) -> Result<Vec<Rule>> {
    let mut rules = Vec::from_iter(keys.rule(unchecked)?);
    for (tests, keys) in &keys.unused {
        let glob = glob(name_of(tests))?;
        let Some(rule) = Table::<SubmissionKeys>::try_from(keys.clone())?.rule(unchecked)? else { continue };
        let count = rules.len();
        if tests == "secret" && draft.settings.listed.iter().all(|test| !test.is_sample) {
            rules.push(rule.clone());
        }
        for group in draft.groups.iter().filter(|group| !group.is_loose && glob.is_match(&group.name)) {
            rules.push(Rule { subtask: Some(group.name.clone()), ..rule.clone() });
        }
        if rules.len() == count {
            unchecked.insert(shown(tests).to_message());
        }
    }
    Ok(rules)
}

impl SubmissionKeys {
    /// A rule can ask for failures, and can neither forbid nor ask for a passed test. The rest is `unchecked`.
    fn rule(&self, unchecked: &mut BTreeSet<Message>) -> Result<Option<Rule>> {
        if self.score.is_some() {
            unchecked.insert(Message::verbatim("score"));
        }
        if self.message.is_some() {
            unchecked.insert(Message::verbatim("message"));
        }
        let permitted = verdicts(&self.permitted)?;
        let mut required = verdicts(&self.required)?;
        let must_fail = !permitted.is_empty() && !permitted.contains(&Verdict::Ok);
        if must_fail {
            unchecked.insert(say!("`permitted` without AC"));
        }
        if required.contains(&Verdict::Ok) {
            if permitted != [Verdict::Ok] {
                unchecked.insert(say!("`required` with AC"));
            }
            required.clear();
        } else if required.is_empty() && must_fail {
            required = permitted.clone();
        }
        let allowing =
            |verdicts, allowed| Some(Rule { subtask: None, verdicts, also_allowed: Some(allowed) });
        Ok(match (permitted.is_empty(), required.is_empty()) {
            (true, true) => None,
            (false, true) if permitted == [Verdict::Ok] => Some(Rule::new(None, permitted)),
            (false, true) => allowing(permitted, Vec::new()),
            (true, false) => allowing(required, [&[Verdict::Ok], FAILURE].concat()),
            (false, false) => allowing(required, permitted),
        })
    }
}

fn verdicts(Words(names): &Words) -> Result<Vec<Verdict>> {
    let mut verdicts = Vec::new();
    for name in names {
        verdicts.extend(match &name[..] {
            "AC" => &[Verdict::Ok],
            "WA" => WRONG,
            "TLE" => SLOW,
            "RTE" => CRASH,
            _ => fail!(
                "expected one of {all} in {file}, found `{name}`",
                all = ANY,
                file = FILE,
                name = shown(name)
            ),
        });
    }
    Ok(verdicts)
}
