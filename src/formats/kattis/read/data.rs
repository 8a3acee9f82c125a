//! The folders under `data`, with their tests and the settings that each has or inherits.

use std::collections::BTreeSet;

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::Map;

use crate::base::{fail, say};
use crate::formats::read::draft::Draft;
use crate::formats::read::root::{Root, shown, stem};
use crate::formats::yaml::{List, Table, Text, Value, Words, present};

/// Links may lead in a circle.
const DEEPEST: usize = 12;
const MOST_FOLDERS: usize = 10_000;
/// Each folder below gets a copy of the settings.
const LARGEST: usize = 16 << 10;
const UNSUPPORTED: [&str; 3] = ["args", "static_validation_score", "scoring"];

/// The keys of `test_group.yaml`, or of the legacy `testdata.yaml`.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct GroupKeys {
    #[serde(deserialize_with = "present")]
    output_validator_args: Option<Words>,
    output_validator_flags: Words,
    /// Words, or a table by the names of the validators.
    #[serde(deserialize_with = "present")]
    input_validator_args: Option<Value>,
    input_validator_flags: Value,
    pub max_score: Text,
    pub score_aggregation: Text,
    pub require_pass: List,
    pub grading: Text,
    pub grader_flags: Option<Words>,
    pub on_reject: Text,
    pub accept_score: Text,
    pub reject_score: Text,
    pub range: Words,
}

pub struct DataFolder {
    /// From `data`, whose own path is empty.
    pub path: String,
    /// The keys in the folder's own file.
    pub written: Table<GroupKeys>,
    /// With the keys of the folders above.
    pub settings: Table<GroupKeys>,
    pub tests: Vec<usize>,
    pub has_validator_args_by_test: bool,
    /// A folder with no test is left out.
    pub folders: Vec<DataFolder>,
}

impl DataFolder {
    pub fn read(root: &Root, draft: &mut Draft) -> Result<Self> {
        Self::at("data", Map::new(), root, draft, &mut 0)
    }

    fn at(
        path: &str,
        mut settings: Map<String, Value>,
        root: &Root,
        draft: &mut Draft,
        count: &mut usize,
    ) -> Result<Self> {
        *count += 1;
        if path.split('/').count() > DEEPEST || *count > MOST_FOLDERS {
            fail!("the folders in data are nested too deeply, or too many");
        }
        let current = format!("{path}/test_group.yaml");
        let file = if root.has(&current) { current } else { format!("{path}/testdata.yaml") };
        let table = root.yaml(&file)?;
        if table.to_string().len() > LARGEST {
            fail!("{file} has more than {most} KiB of settings", file = shown(&file), most = LARGEST >> 10);
        }
        settings.extend(table.as_object().cloned().unwrap_or_default());
        let mut folder = Self {
            path: path.strip_prefix("data/").unwrap_or_default().to_owned(),
            written: table.try_into()?,
            settings: Value::from(settings.clone()).try_into()?,
            tests: Vec::new(),
            has_validator_args_by_test: false,
            folders: Vec::new(),
        };
        folder.written.refuse(&UNSUPPORTED).with_context(|| say!("in {file}", file = shown(&file)))?;

        let entries = if path == "data" {
            vec!["data/sample".into(), "data/secret".into()]
        } else {
            root.entries(path)?
        };
        let (below, files): (Vec<_>, Vec<_>) = entries.into_iter().partition(|entry| root.is_folder(entry));
        if let Some(path) = below.iter().find(|path| path.ends_with(".files")) {
            fail!("further files for a test, as in {path}, are not supported", path = shown(path));
        }
        let mut tests = Vec::new();
        for name in BTreeSet::from_iter(files.iter().filter_map(|file| file.strip_suffix(".in"))) {
            folder.has_validator_args_by_test |=
                has_validator_args(root, &format!("{name}.yaml"), &settings)?;
            tests.push(root.test_files(&format!("{name}.in"), &format!("{name}.ans"))?);
        }
        folder.tests = if folder.is_sample() {
            tests.into_iter().map(|files| draft.add_test(files, true)).collect::<Result<_>>()?
        } else {
            draft.add_tests_once(tests)?
        };
        for path in below {
            folder.folders.push(Self::at(&path, settings.clone(), root, draft, count)?);
        }
        folder.folders.retain(|below| !below.tests.is_empty() || !below.folders.is_empty());
        Ok(folder)
    }

    pub fn is_sample(&self) -> bool {
        self.path.starts_with("sample")
    }

    /// The folder and every folder below it.
    pub fn all(&self) -> Vec<&Self> {
        std::iter::once(self).chain(self.folders.iter().flat_map(Self::all)).collect()
    }

    /// The tests in the folder and below it, each once.
    pub fn all_tests(&self) -> Vec<usize> {
        let tests: BTreeSet<_> = self.all().into_iter().flat_map(|folder| &folder.tests).collect();
        tests.into_iter().copied().collect()
    }

    pub fn is_legacy(&self) -> bool {
        self.all().iter().map(|folder| &folder.written).any(|keys| {
            keys.grader_flags.is_some()
                || !keys.accept_score.is_empty()
                || !keys.on_reject.is_empty()
                || !keys.range.0.is_empty()
        })
    }

    pub fn checker_args(&self) -> Result<Vec<String>> {
        let mut lists = Vec::new();
        for Self { settings, .. } in self.all().into_iter().filter(|folder| !folder.tests.is_empty()) {
            let mut words =
                settings.output_validator_args.as_ref().unwrap_or(&settings.output_validator_flags).0.clone();
            // Our adapter needs these words only for `score.txt`, and gives a multiplier too.
            words.retain(|word| !word.starts_with("inp2out_"));
            lists.push(words);
        }
        lists.dedup();
        if lists.len() > 1 {
            fail!(
                "`output_validator_args` or `output_validator_flags` that differ between groups are not supported"
            );
        }
        Ok(lists.pop().unwrap_or_default())
    }

    /// For the validator of this name.
    pub fn validator_args(&self, name: Option<&str>) -> Vec<String> {
        let Some(name) = name else { return Vec::new() };
        let args =
            self.settings.input_validator_args.as_ref().unwrap_or(&self.settings.input_validator_flags);
        let args = match args {
            Value::Object(_) if args["name"].is_string() => &args["flags"],
            Value::Object(_) => args.get(name).unwrap_or(&args[stem(name)]),
            _ => args,
        };
        Words::from(args.clone()).0
    }
}

/// A test's own `file` may differ from its folder only in the validator's arguments. Tells whether it does.
fn has_validator_args(root: &Root, file: &str, of_folder: &Map<String, Value>) -> Result<bool> {
    if !root.has(file) {
        return Ok(false);
    }
    let of_test = root.yaml(file)?;
    let words = |value: Option<&Value>| Words::from(value.cloned().unwrap_or_default());
    let differs =
        |key: &&str| of_test.get(key).is_some() && words(of_test.get(key)) != words(of_folder.get(*key));
    let mut refused = ["output_validator_args", "output_validator_flags"].into_iter().chain(UNSUPPORTED);
    if let Some(key) = refused.find(differs) {
        fail!("`{key}` for the one test of {file} is not supported", key, file = shown(file));
    }
    Ok(["input_validator_args", "input_validator_flags"].iter().any(differs))
}
