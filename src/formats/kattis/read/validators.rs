//! The input validators, and the arguments that each gets on each test.

use anyhow::Result;

use super::data::DataFolder;
use super::programs::{jury_program, script};
use crate::base::fail;
use crate::formats::read::commands::arguments;
use crate::formats::read::draft::Draft;
use crate::formats::read::root::{Root, file_name, shown, stem};
use crate::formats::yaml::{Value, Words, require_known};
use crate::model::ValidatorRun;

/// These files may lie beside the validators, and are no programs.
const OTHER_FILES: [&str; 4] = [".h", ".hpp", ".md", ".txt"];

pub struct Validator {
    name: String,
    /// The `run` script that `pack` writes has a name for each list of arguments that is more than plain words.
    run: String,
}

impl Validator {
    /// `setting` is words, a table of them by the validators' names, or a table with `name` and `flags`.
    pub fn args(&self, setting: &Value) -> Vec<String> {
        let own = match setting {
            Value::Object(_) if setting["name"].is_string() => {
                if self.is_named(setting["name"].as_str().unwrap_or_default()) {
                    &setting["flags"]
                } else {
                    &Value::Null
                }
            }
            Value::Object(_) => setting.get(&self.name).unwrap_or(&setting[stem(&self.name)]),
            _ => setting,
        };
        let Words(words) = own.clone().into();
        let start = format!("[ \"$*\" = {} ] && set --", words.join(" "));
        let named = self.run.lines().find_map(|line| arguments(line.strip_prefix(&start)?).ok());
        named.unwrap_or(words)
    }

    fn is_named(&self, name: &str) -> bool {
        self.name == name || stem(&self.name) == name
    }
}

/// Adds every validator, and returns the first.
pub fn read(root: &Root, data: &DataFolder, draft: &mut Draft) -> Result<Option<Validator>> {
    let paths = [root.entries("input_validators")?, root.entries("input_format_validators")?].concat();
    let usual = data.folders.last().unwrap_or(data).settings.validator_setting();
    let mut validators = Vec::new();
    for path in paths.iter().filter(|path| !OTHER_FILES.iter().any(|end| path.ends_with(end))) {
        let Some(program) = jury_program(root, path, draft)? else {
            draft.cannot_run_validator(path);
            continue;
        };
        let validator = Validator { name: file_name(path).to_owned(), run: script(root, path, "run") };
        draft.add_validator(program, validator.args(usual));
        validators.push(validator);
    }
    for folder in data.all() {
        require_names(folder.settings.validator_setting(), &paths)?;
        for (&test, own) in folder.tests.iter().zip(&folder.validator_settings) {
            require_names(own.as_ref().unwrap_or(&Value::Null), &paths)?;
            let setting = own.as_ref().unwrap_or(folder.settings.validator_setting());
            let runs = &mut draft.settings.listed[test].rules.validator_runs;
            for (index, validator) in validators.iter().enumerate() {
                let run = ValidatorRun { validator: index, args: validator.args(setting) };
                if !runs.contains(&run) {
                    runs.push(run);
                }
            }
        }
    }
    Ok(validators.into_iter().next())
}

/// Arguments for a validator that is not there would be dropped.
fn require_names(setting: &Value, paths: &[String]) -> Result<()> {
    let Value::Object(table) = setting else { return Ok(()) };
    let mut names: Vec<_> = table.keys().map(String::as_str).collect();
    if let Some(name) = setting["name"].as_str() {
        for key in &names {
            require_known(key, &["name flags"])?;
        }
        names = vec![name];
    }
    match names.iter().find(|name| paths.iter().all(|path| ![file_name(path), stem(path)].contains(name))) {
        Some(name) => {
            fail!("the input validator `{name}` is missing, but has arguments", name = shown(name))
        }
        None => Ok(()),
    }
}
