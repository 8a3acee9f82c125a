//! The folders under `data`, with their tests and the settings that each has or inherits.

use anyhow::{Context, Result, bail, ensure};
use serde_json::Map;

use crate::formats::read::draft::Draft;
use crate::formats::read::root::{Root, shown};
use crate::formats::read::yaml::{self, Value};

/// Links may lead in a circle.
const DEEPEST: usize = 12;
const MOST_FOLDERS: usize = 10_000;
/// Each folder below gets a copy of the settings.
const LARGEST: usize = 16 << 10;
const CHECKER_KEYS: [&str; 2] = ["output_validator_args", "output_validator_flags"];
const VALIDATOR_KEYS: [&str; 2] = ["input_validator_args", "input_validator_flags"];
const UNSUPPORTED: [&str; 3] = ["args", "static_validation_score", "scoring"];

pub struct Folder {
    /// From `data`, which itself has an empty one.
    pub path: String,
    pub own: Value,
    /// With the keys of the folders above.
    pub settings: Value,
    pub tests: Vec<usize>,
    pub has_validator_args_by_test: bool,
    /// Those with no test are left out.
    pub folders: Vec<Folder>,
}

impl Folder {
    pub fn read(root: &Root, draft: &mut Draft) -> Result<Self> {
        Self::at("data", &Map::new(), root, draft, &mut 0)
    }

    fn at(
        path: &str,
        above: &Map<String, Value>,
        root: &Root,
        draft: &mut Draft,
        count: &mut usize,
    ) -> Result<Self> {
        *count += 1;
        ensure!(
            path.split('/').count() <= DEEPEST && *count <= MOST_FOLDERS,
            "the folders in data are nested too deeply, or too many"
        );
        let current = format!("{path}/test_group.yaml");
        let file = if root.has(&current) { current } else { format!("{path}/testdata.yaml") };
        let (own, mut settings) = (yaml::table(root, &file)?, above.clone());
        ensure!(
            own.to_string().len() <= LARGEST,
            "{} has more than {} KiB of settings",
            shown(&file),
            LARGEST >> 10
        );
        yaml::refuse_any(&own, &UNSUPPORTED).with_context(|| format!("in {}", shown(&file)))?;
        settings.extend(own.as_object().cloned().unwrap_or_default());

        let (mut files, mut below, mut has_validator_args_by_test) = (Vec::new(), Vec::new(), false);
        let entries = if path == "data" {
            vec!["data/sample".into(), "data/secret".into()]
        } else {
            root.entries(path)?
        };
        for entry in entries {
            if root.is_folder(&entry) {
                ensure!(
                    !entry.ends_with(".files"),
                    "further files for a test, as in {}, are not supported",
                    shown(&entry)
                );
                below.push(entry);
            } else if let Some(name) = entry.strip_suffix(".in") {
                let own = own_keys(root, &format!("{name}.yaml"), &settings)?;
                has_validator_args_by_test |= !own.is_empty();
                files.push(name.to_owned());
            }
        }
        files.sort();
        let files = files
            .iter()
            .map(|name| Ok([root.path(&format!("{name}.in"))?, root.path(&format!("{name}.ans"))?]));
        let files = files.collect::<Result<Vec<_>>>()?;
        let tests = match path.starts_with("data/sample") {
            true => files.into_iter().map(|[input, answer]| draft.add_test(input, answer, true)).collect(),
            false => draft.add_tests_once(files),
        }?;
        let mut folders = below
            .iter()
            .map(|path| Self::at(path, &settings, root, draft, count))
            .collect::<Result<Vec<_>>>()?;
        folders.retain(|folder| !folder.tests.is_empty() || !folder.folders.is_empty());
        let path = path.strip_prefix("data/").unwrap_or_default().to_owned();
        Ok(Self { path, own, settings: settings.into(), tests, has_validator_args_by_test, folders })
    }

    /// It and all below it.
    pub fn all(&self) -> Vec<&Self> {
        std::iter::once(self).chain(self.folders.iter().flat_map(Self::all)).collect()
    }

    /// Those of it and of all below it, each once.
    pub fn all_tests(&self) -> Vec<usize> {
        let tests: std::collections::BTreeSet<_> =
            self.all().into_iter().flat_map(|folder| &folder.tests).collect();
        tests.into_iter().copied().collect()
    }

    pub fn is_legacy(&self) -> bool {
        let keys = ["grader_flags", "accept_score", "on_reject", "range"];
        self.all().iter().any(|folder| keys.iter().any(|key| !folder.own[key].is_null()))
    }

    fn either(&self, keys: [&str; 2]) -> &Value {
        self.settings.get(keys[0]).unwrap_or(&self.settings[keys[1]])
    }

    pub fn checker_args(&self) -> Result<Vec<String>> {
        let holders = self.all().into_iter().filter(|folder| !folder.tests.is_empty());
        let mut lists: Vec<_> = holders.map(|folder| yaml::words(folder.either(CHECKER_KEYS))).collect();
        // Our adapter needs these only for `score.txt`, and gives a multiplier too.
        lists.iter_mut().for_each(|words| words.retain(|word| !word.starts_with("inp2out_")));
        lists.dedup();
        ensure!(
            lists.len() < 2,
            "`{}` that differ between groups are not supported",
            CHECKER_KEYS.join("` or `")
        );
        Ok(lists.pop().unwrap_or_default())
    }

    /// For the validator of this name.
    pub fn validator_args(&self, name: Option<&str>) -> Vec<String> {
        let (Some(name), args) = (name, self.either(VALIDATOR_KEYS)) else { return Vec::new() };
        yaml::words(match args {
            Value::Object(_) if args["name"].is_string() => &args["flags"],
            Value::Object(_) => args.get(name).unwrap_or(&args[crate::formats::read::root::stem(name)]),
            _ => args,
        })
    }
}

/// The keys in which a test's own file differs from its folder. Only those for the validator may.
fn own_keys(root: &Root, file: &str, of_folder: &Map<String, Value>) -> Result<Vec<&'static str>> {
    if !root.has(file) {
        return Ok(Vec::new());
    }
    let (own, mut keys) =
        (yaml::table(root, file)?, [&CHECKER_KEYS[..], &UNSUPPORTED, &VALIDATOR_KEYS].concat());
    let usual = |key: &str| of_folder.get(key).map(yaml::words).unwrap_or_default();
    keys.retain(|key| own.get(key).is_some_and(|own| yaml::words(own) != usual(key)));
    match keys.iter().find(|key| !VALIDATOR_KEYS.contains(key)) {
        Some(key) => bail!("`{key}` for the one test of {} is not supported", shown(file)),
        None => Ok(keys),
    }
}
