//! The keys of `problem.yaml`, and the limits in the files beside it.

use anyhow::Result;
use serde::Deserialize;
use serde_json::Map;

use super::{DOMJUDGE_FILE, FILE};
use crate::base::fail;
use crate::formats::kattis::include_folder;
use crate::formats::read::draft::Draft;
use crate::formats::read::numbers::{mebibytes, number, seconds};
use crate::formats::read::root::{Root, in_file, shown, unsupported};
use crate::formats::yaml::{Table, Text, Value, Words, is_set, require_known};
use crate::model::Language;

/// These keys are about the problem's name, its origin and its rights. A program here may always write in its folder.
const HARMLESS: &str = "name uuid version author credits source source_url license rights_owner embargo_until \
    keywords allow_file_writing constants";
/// These keys limit the jury's programs, or say how a time limit was chosen.
const HARMLESS_LIMITS: &str = "time_multiplier time_safety_margin time_resolution compilation_time compilation_memory \
    validation_time validation_memory validation_output validation_passes generator_time visualizer_time";
const HARMLESS_IN_INI: &str = "name short-name probid externalid color points allow_submit allow_judge";
const KINDS: &str = "pass-fail scoring interactive default custom score";

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct ProblemKeys {
    pub problem_format_version: Text,
    #[serde(rename = "type")]
    kind: Words,
    /// Words, or a table with a switch for each word.
    validation: Value,
    pub validator_flags: Words,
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
    code: Text,
    time_multipliers: Table<NoKeys>,
}

#[derive(Default, Deserialize)]
struct NoKeys {}

#[derive(Default, Deserialize)]
#[serde(default)]
struct GradingKeys {
    objective: Text,
    accept_score: Value,
    reject_score: Value,
    range: Value,
    on_reject: Text,
}

pub fn read(root: &Root) -> Result<Table<ProblemKeys>> {
    let problem = Table::<ProblemKeys>::try_from(root.yaml(FILE)?)?;
    problem.refuse(&["constants"])?;
    problem.allow(&[HARMLESS])?;
    problem.limits.allow_in("limits", &[HARMLESS_LIMITS])?;
    problem.limits.time_multipliers.allow_in("time_multipliers", &["ac_to_time_limit time_limit_to_tle"])?;
    for (key, grading) in [("grading", &problem.grading), ("scoring", &problem.scoring)] {
        grading.allow_in(key, &["show_test_data_groups"])?;
        if !["", "max"].contains(&&*grading.objective) {
            return Err(unsupported("objective", &grading.objective));
        }
    }
    Ok(problem)
}

impl ProblemKeys {
    /// The words of `type` and of `validation`.
    pub fn kinds(&self) -> Result<Vec<String>> {
        let mut kinds = self.kind.0.clone();
        match &self.validation {
            Value::Object(table) => kinds.extend(table.keys().filter(|&kind| is_set(&table[kind])).cloned()),
            words => kinds.extend(Words::from(words.clone()).0),
        }
        match kinds.iter().find(|kind| KINDS.split(' ').all(|known| known != *kind)) {
            Some(kind) => fail!("`{kind}` problems are not supported", kind = shown(kind)),
            None => Ok(kinds),
        }
    }

    /// The deprecated keys that overrule every `testdata.yaml`.
    pub fn forced_grading(&self) -> Result<Map<String, Value>> {
        let mut forced = Map::new();
        for keys in [&self.grading, &self.scoring] {
            let on_reject = match &*keys.on_reject {
                "" | "worst_error" => Value::Null,
                "first_error" => "break".into(),
                "grade" => "continue".into(),
                way => return Err(unsupported("on_reject", way)),
            };
            let values = [&keys.accept_score, &keys.reject_score, &keys.range, &on_reject];
            for (key, value) in ["accept_score", "reject_score", "range", "on_reject"].into_iter().zip(values)
            {
                if !value.is_null() {
                    forced.insert(key.into(), value.clone());
                }
            }
        }
        Ok(forced)
    }

    pub fn set_limits(&self, root: &Root, draft: &mut Draft) -> Result<()> {
        let in_ini = time_in_ini(root).map_err(|error| in_file(DOMJUDGE_FILE, error))?;
        let in_file = number(&root.text(".timelimit")?, ".timelimit")?;
        let settings = &mut draft.settings;
        settings.common.time_limit =
            seconds(number(&self.limits.time_limit, "time_limit")?.or(in_ini).or(in_file))?;
        settings.common.memory_limit = mebibytes(number(&self.limits.memory, "memory")?)?;
        settings.output_limit = mebibytes(number(&self.limits.output, "output")?)?;
        settings.rules.largest_source =
            number(&self.limits.code, "code")?.map(|kibibytes| (kibibytes * 1024.0) as u64);
        if self.languages.0.iter().any(|name| name != "all") {
            let mut allowed = Language::ALL.to_vec();
            allowed.retain(|&language| self.languages.0.iter().any(|name| is_name_of(language, name)));
            settings.rules.languages = Some(allowed);
        }
        Ok(())
    }
}

/// A name may also stand for a variant, as `cppgmp` and `python3numpy` do.
pub fn is_name_of(language: Language, name: &str) -> bool {
    name.strip_prefix(include_folder(language))
        .is_some_and(|rest| ["", "gmp", "numpy", "algs4"].contains(&rest))
}

fn time_in_ini(root: &Root) -> Result<Option<f64>> {
    let mut limit = None;
    let text = root.text(DOMJUDGE_FILE)?;
    for line in text.lines().filter(|line| !line.trim_start().starts_with([';', '#'])) {
        let Some((key, value)) = line.split_once('=') else { continue };
        let value = value.split(';').next().unwrap_or_default().trim().trim_matches(['\'', '"']);
        match key.trim() {
            "timelimit" => limit = number(value, "timelimit")?,
            key => require_known(key, &[HARMLESS_IN_INI])?,
        }
    }
    Ok(limit)
}
