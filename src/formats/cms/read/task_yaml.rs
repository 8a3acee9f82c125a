//! The keys of `task.yaml`.

use anyhow::Result;
use serde::Deserialize;

use crate::base::fail;
use crate::formats::read::root::Root;
use crate::formats::yaml::{Table, Text, Value, present};

pub const FILE: &str = "task.yaml";
/// task-maker writes `task.yaml` from this file, whose defaults differ.
pub const ORIGINAL_FILE: &str = "task.yaml.orig";

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct TaskKeys {
    pub task_type: Text,
    pub num_processes: Text,
    pub time_limit: Text,
    pub timeout: Text,
    pub memory_limit: Text,
    pub memlimit: Text,
    #[serde(deserialize_with = "present")]
    pub infile: Option<Text>,
    #[serde(deserialize_with = "present")]
    pub outfile: Option<Text>,
    pub user_io: Text,
    pub n_input: Text,
    pub total_value: Text,
    pub score_type: Text,
    /// Its form depends on the `score_type`.
    pub score_type_parameters: Value,
}

pub fn file(root: &Root) -> &'static str {
    if root.has(ORIGINAL_FILE) { ORIGINAL_FILE } else { FILE }
}

pub fn read(root: &Root) -> Result<Table<TaskKeys>> {
    let mut task = root.yaml(file(root))?;
    if task.is_null() {
        fail!("it is empty");
    }
    for (key, usual) in [("infile", ""), ("outfile", ""), ("user_io", "std_io")] {
        if file(root) == ORIGINAL_FILE && task.get(key).is_none_or(Value::is_null) {
            task[key] = usual.into();
        }
    }
    Ok(task.try_into()?)
}
