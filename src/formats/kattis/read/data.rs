//! The folders under `data`, with their tests and the settings that each has or inherits.

use std::collections::BTreeSet;

use anyhow::Result;
use serde::Deserialize;
use serde_json::Map;

use crate::base::fail;
use crate::formats::read::draft::Draft;
use crate::formats::read::root::{Root, in_file, shown, unsupported};
use crate::formats::yaml::{List, Table, Text, Value, Words, present, require_known};

/// Links may lead in a circle.
const DEEPEST: usize = 12;
const MOST_FOLDERS: usize = 10_000;
/// Each folder below gets a copy of the settings.
const LARGEST: usize = 16 << 10;
const UNSUPPORTED: [&str; 3] = ["args", "static_validation_score", "scoring"];
/// These keys only say what a team or a judge is shown.
const HARMLESS: &str = "hint description full_feedback input_visualizer_args output_visualizer_args";
const ARGUMENTS: &str =
    "input_validator_args input_validator_flags output_validator_args output_validator_flags";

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

impl GroupKeys {
    pub fn validator_setting(&self) -> &Value {
        self.input_validator_args.as_ref().unwrap_or(&self.input_validator_flags)
    }
}

pub struct DataFolder {
    /// From `data`, whose own path is empty.
    pub path: String,
    /// The keys in the folder's own file.
    pub written: Table<GroupKeys>,
    /// With the keys of the folders above.
    pub settings: Table<GroupKeys>,
    pub tests: Vec<usize>,
    /// For each of `tests`, its own arguments for the validators.
    pub validator_settings: Vec<Option<Value>>,
    /// A folder with no test is left out.
    pub folders: Vec<DataFolder>,
}

impl DataFolder {
    /// `forced` are the keys that `problem.yaml` sets for every folder.
    pub fn read(root: &Root, forced: &Map<String, Value>, draft: &mut Draft) -> Result<Self> {
        Self::at("data", Map::new(), forced, root, draft, &mut 0)
    }

    fn at(
        path: &str,
        mut settings: Map<String, Value>,
        forced: &Map<String, Value>,
        root: &Root,
        draft: &mut Draft,
        count: &mut usize,
    ) -> Result<Self> {
        *count += 1;
        if path.split('/').count() > DEEPEST || *count > MOST_FOLDERS {
            fail!("the folders in data/ are too many, or nested too deeply");
        }
        let current = format!("{path}/test_group.yaml");
        let legacy = format!("{path}/testdata.yaml");
        if root.has(&current) && root.has(&legacy) {
            fail!(
                "{path} has both test_group.yaml and testdata.yaml\nRemove one of them.",
                path = shown(path)
            );
        }
        let file = if root.has(&current) { current } else { legacy };
        let mut table = root.yaml(&file)?;
        if table.to_string().len() > LARGEST {
            fail!("{file} has more than {most} KiB of settings", file = shown(&file), most = LARGEST >> 10);
        }
        for (key, value) in forced {
            table[key] = value.clone();
        }
        if let Some(key) =
            ["output_validator_args", "output_validator_flags"].iter().find(|&&key| table[key].is_object())
        {
            fail!("a table in `{key}` of {file} is not supported", key, file = shown(&file));
        }
        settings.extend(table.as_object().cloned().unwrap_or_default());
        let mut folder = Self {
            path: path.strip_prefix("data/").unwrap_or_default().to_owned(),
            written: table.try_into()?,
            settings: Value::from(settings.clone()).try_into()?,
            tests: Vec::new(),
            validator_settings: Vec::new(),
            folders: Vec::new(),
        };
        require_supported(&folder.written).map_err(|error| in_file(&file, error))?;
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
            folder.validator_settings.push(validator_setting(root, &format!("{name}.yaml"), &settings)?);
            tests.push(root.test_files(&format!("{name}.in"), &format!("{name}.ans"))?);
        }
        folder.tests = if folder.is_sample() {
            tests.into_iter().map(|files| draft.add_test(files, true)).collect::<Result<_>>()?
        } else {
            draft.add_tests_once(tests)?
        };
        for path in below {
            folder.folders.push(Self::at(&path, settings.clone(), forced, root, draft, count)?);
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

    /// A key of some folder that only the legacy format scores by.
    pub fn legacy_key(&self) -> Option<&'static str> {
        self.all().iter().map(|folder| &folder.written).find_map(|keys| {
            first_set(&[
                ("grader_flags", keys.grader_flags.is_some()),
                ("accept_score", !keys.accept_score.is_empty()),
                ("reject_score", !keys.reject_score.is_empty()),
                ("on_reject", !keys.on_reject.is_empty()),
                ("range", !keys.range.0.is_empty()),
            ])
        })
    }

    /// A key of some folder that only the later formats score by.
    pub fn current_key(&self) -> Option<&'static str> {
        self.all().iter().map(|folder| &folder.written).find_map(|keys| {
            first_set(&[
                ("max_score", !keys.max_score.is_empty()),
                ("score_aggregation", !keys.score_aggregation.is_empty()),
                ("require_pass", !keys.require_pass.0.is_empty()),
            ])
        })
    }

    /// Tells whether `pack` wrote the package, with an adapter that gives the scores.
    pub fn has_adapter(&self) -> bool {
        let mut flags = self.all().into_iter().flat_map(|folder| &folder.settings.output_validator_flags.0);
        flags.any(|word| word.starts_with("inp2out_"))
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
                "different checker arguments for different groups are not supported\n\
                 Make `output_validator_args` or `output_validator_flags` the same for all."
            );
        }
        Ok(lists.pop().unwrap_or_default())
    }
}

fn require_supported(keys: &Table<GroupKeys>) -> Result<()> {
    if !["", "default"].contains(&&*keys.grading) {
        return Err(unsupported("grading", &keys.grading));
    }
    keys.refuse(&UNSUPPORTED)?;
    keys.allow(&[HARMLESS, "static_validator_args", &UNSUPPORTED.join(" ")])
}

fn first_set(keys: &[(&'static str, bool)]) -> Option<&'static str> {
    keys.iter().find(|(_, is_set)| *is_set).map(|&(key, _)| key)
}

/// A test's own `file` may differ from its folder only in the arguments for the validators, which this returns.
fn validator_setting(root: &Root, file: &str, of_folder: &Map<String, Value>) -> Result<Option<Value>> {
    let of_test = root.yaml(file)?;
    let words = |value: Option<&Value>| Words::from(value.cloned().unwrap_or_default());
    let differs =
        |key: &&str| of_test.get(key).is_some() && words(of_test.get(key)) != words(of_folder.get(*key));
    let mut refused = ["output_validator_args", "output_validator_flags"].into_iter().chain(UNSUPPORTED);
    if let Some(key) = refused.find(differs) {
        fail!("`{key}` for a single test, as in {file}, is not supported", key, file = shown(file));
    }
    for key in of_test.as_object().into_iter().flat_map(Map::keys) {
        require_known(key, &[HARMLESS, ARGUMENTS, "args"]).map_err(|error| in_file(file, error))?;
    }
    Ok(of_test.get("input_validator_args").or(of_test.get("input_validator_flags")).cloned())
}
