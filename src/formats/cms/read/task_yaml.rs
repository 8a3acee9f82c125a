//! The keys of `task.yaml`.

use anyhow::Result;
use serde::Deserialize;

use crate::base::fail;
use crate::formats::read::root::Root;
use crate::formats::yaml::{Table, Text, Value, present};

pub const FILE: &str = "task.yaml";
/// task-maker writes `task.yaml` from this file, whose defaults differ.
pub const ORIGINAL_FILE: &str = "task.yaml.orig";

/// These keys are about the statement, the feedback, tokens, or a controller, which is refused by itself.
const HARMLESS: &str = "name nome_breve title nome version primary_language difficulty syllabuslevel tags \
    public_testcases risultati feedback_level max_submission_number max_user_test_number min_submission_interval \
    min_user_test_interval token_mode token_max_number token_min_interval token_gen_initial token_gen_number \
    token_gen_interval token_gen_max token_initial token_total token_gen_time token_max controller_time_limit \
    controller_wall_time_limit controller_memory_limit controller_process_limit interactive_concurrent";
const UNSUPPORTED: [&str; 3] = ["output_only", "output_optional_testcases", "output_only_testcases"];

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
    pub score_precision: Text,
    pub score_mode: Text,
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
        fail!("the file is empty");
    }
    for (key, usual) in [("infile", ""), ("outfile", ""), ("user_io", "std_io")] {
        if file(root) == ORIGINAL_FILE && task.get(key).is_none_or(Value::is_null) {
            task[key] = usual.into();
        }
    }
    // task-maker has this switch in quotes too.
    if task["output_only"] == "False" || task["output_only"] == "false" {
        task["output_only"] = false.into();
    }
    let task = Table::<TaskKeys>::try_from(task)?;
    task.refuse(&UNSUPPORTED)?;
    task.allow(&[HARMLESS, &UNSUPPORTED.join(" ")])?;
    Ok(task)
}
