//! Reads `task.yaml` and `gen/GEN`.

mod programs;
mod subtasks;
mod task_yaml;

use anyhow::Result;

use self::subtasks::{CASES, GEN};
use self::task_yaml::{FILE, ORIGINAL_FILE};
use crate::base::fail;
use crate::formats::read::Reader;
use crate::formats::read::draft::{Draft, check_test_count};
use crate::formats::read::numbers::{mebibytes, number, points, seconds};
use crate::formats::read::root::{Root, in_file, unsupported};
use crate::formats::yaml::Text;
use crate::model::{JudgeMacro, Language, Points, Scoring};

pub static READER: Reader = Reader { files: &[ORIGINAL_FILE, FILE], is_package, read };

const MACRO: JudgeMacro =
    JudgeMacro { name: "EVAL", languages: &[Language::Cpp, Language::C, Language::Pascal] };

fn is_package(root: &Root) -> bool {
    let keys = ["n_input", "time_limit", "timeout", "infile", "score_type"];
    root.has(GEN)
        || (root.has("input/input0.txt") || root.has(CASES)) && root.may_mention(task_yaml::file(root), &keys)
}

fn read(root: &Root, draft: &mut Draft) -> Result<()> {
    let task = task_yaml::read(root)?;
    if !["", "Batch", "Communication"].contains(&&*task.task_type) {
        return Err(unsupported("task_type", &task.task_type));
    }
    if number(&task.num_processes, "num_processes")?.is_some_and(|count| count != 1.0) {
        fail!("`num_processes` other than 1 is not supported");
    }
    if programs::named(root, &["check"], &["controller"])?.is_some() {
        fail!("check/controller is not supported");
    }
    let limits = &mut draft.settings.common;
    limits.time_limit =
        seconds(number(&task.time_limit, "time_limit")?.or(number(&task.timeout, "timeout")?))?;
    limits.memory_limit =
        mebibytes(number(&task.memory_limit, "memory_limit")?.or(number(&task.memlimit, "memlimit")?))?;
    let rules = &mut draft.settings.rules;
    rules.solution_build.defined = Some(MACRO);
    rules.marking.decimals =
        Some(number(&task.score_precision, "score_precision")?.unwrap_or(0.0).min(12.0) as usize);
    rules.marking.rounds_subtasks = task.score_mode == "max_subtask";
    programs::jury(root, &task, draft)?;

    let mut subtasks = subtasks::read_gen(root, draft).map_err(|error| in_file(GEN, error))?;
    let is_declared =
        !task.score_type.is_empty() && !task.score_type_parameters.is_null() && !task.n_input.is_empty();
    let planned = draft.settings.plan.len();
    if !is_declared && !root.has(GEN) && root.has(CASES) {
        fail!("gen/cases.gen is not supported\nRun task-maker first, so that it writes gen/GEN.");
    }
    if !is_declared && root.has(GEN) && planned == 0 {
        fail!("gen/GEN lists no test");
    }
    let count = match number(&task.n_input, "n_input")? {
        Some(count) if is_declared || planned == 0 => count as usize,
        _ if planned == 0 => (0..).take_while(|test| root.has(&format!("input/input{test}.txt"))).count(),
        _ => planned,
    };
    check_test_count(count)?;
    if planned != count {
        draft.settings.plan.clear();
    }
    let mut total = points(&task.total_value, "total_value")?.unwrap_or(Points::whole(100));
    let scoring = if !is_declared {
        if task_yaml::file(root) == FILE && planned == count {
            subtasks::deal_by_names(&mut subtasks, count);
        }
        subtasks::scoring(root, &task, subtasks.len(), draft)?
    } else if task.score_type == "Sum" {
        let each = points(&Text::from(task.score_type_parameters.clone()), "score_type_parameters")?;
        total = (each.unwrap_or_default() * count.into()).rounded(9);
        subtasks.clear();
        Scoring::Sum
    } else {
        let of_gen = std::mem::replace(&mut subtasks, subtasks::declared(&task, count, draft)?);
        for (subtask, of_gen) in subtasks.iter_mut().zip(of_gen) {
            subtask.name = of_gen.name;
        }
        if subtasks.is_empty() { Scoring::Sum } else { Scoring::Min }
    };
    subtasks::add_tests(root, &subtasks, scoring, count, total, draft)?;
    programs::solutions(root, draft)
}
