//! CMS: `task.yaml` and `gen/GEN`, with what task-maker adds to them.

mod programs;
mod subtasks;

use anyhow::{Context, Result, ensure};

use self::programs::{jury, named, solutions};
use self::subtasks::{declared_parts, read_gen, score, scoring};
use super::draft::{Draft, MOST_TESTS};
use super::root::{Root, shown};
use super::yaml::{self, Value, mebibytes, number, seconds};
use crate::model::Scoring;

pub const FILE: &str = "task.yaml";
/// task-maker writes `task.yaml` from this one, whose defaults differ.
pub const ORIGINAL_FILE: &str = "task.yaml.orig";
const GEN: &str = "gen/GEN";
const CASES: &str = "gen/cases.gen";

pub fn is_package(root: &Root) -> bool {
    let has_keys =
        || root.may_mention(file(root), &["n_input", "time_limit", "timeout", "infile", "score_type"]);
    root.has(GEN) || (root.has("input/input0.txt") || root.has(CASES)) && has_keys()
}

fn file(root: &Root) -> &'static str {
    if root.has(ORIGINAL_FILE) { ORIGINAL_FILE } else { FILE }
}

fn keys(root: &Root) -> Result<Value> {
    let mut task = yaml::table(root, file(root))?;
    ensure!(task.is_object(), "it is empty");
    if file(root) == ORIGINAL_FILE {
        for (key, usual) in [("infile", ""), ("outfile", ""), ("user_io", "std_io")] {
            if task[key].is_null() {
                task[key] = usual.into();
            }
        }
    }
    Ok(task)
}

pub fn read(root: &Root, draft: &mut Draft) -> Result<()> {
    let task = keys(root)?;
    yaml::refuse_any(&task, &["output_only", "output_optional_testcases", "output_only_testcases"])?;
    let kind = yaml::text(&task["task_type"]);
    ensure!(
        ["", "Batch", "Communication"].contains(&&kind[..]),
        "the `task_type` `{}` is not supported",
        shown(&kind)
    );
    ensure!(
        number(&task, "num_processes")?.is_none_or(|count| count == 1.0),
        "`num_processes` other than 1 is not supported"
    );
    ensure!(named(root, &["check"], &["controller"])?.is_none(), "check/controller is not supported");
    draft.settings.common.time_limit = seconds(number(&task, "time_limit")?.or(number(&task, "timeout")?))?;
    draft.settings.common.memory_limit =
        mebibytes(number(&task, "memory_limit")?.or(number(&task, "memlimit")?))?;
    jury(root, &task, draft)?;

    let mut parts = read_gen(root, draft).context(GEN)?;
    let is_declared =
        ["score_type", "score_type_parameters", "n_input"].iter().all(|key| !task[key].is_null());
    ensure!(
        is_declared || root.has(GEN) || !root.has(CASES),
        "{CASES} is not supported; let task-maker write {GEN}"
    );
    ensure!(is_declared || !root.has(GEN) || !draft.settings.plan.is_empty(), "{GEN} lists no test");
    let on_disk = || (0..).take_while(|test| root.has(&format!("input/input{test}.txt"))).count();
    let count = match (number(&task, "n_input")?, draft.settings.plan.len()) {
        (Some(count), planned) if is_declared || planned == 0 => count as usize,
        (_, 0) => on_disk(),
        (_, planned) => planned,
    };
    ensure!(count <= MOST_TESTS, "it has more than {MOST_TESTS} tests");
    if draft.settings.plan.len() != count {
        draft.settings.plan.clear();
    }
    let mut total = number(&task, "total_value")?.unwrap_or(100.0);
    if is_declared && task["score_type"] == "Sum" {
        (parts, total) = (Vec::new(), number(&task, "score_type_parameters")?.unwrap_or(0.0) * count as f64);
    } else if is_declared {
        let written = std::mem::replace(&mut parts, declared_parts(&task, count, draft)?);
        parts.iter_mut().zip(written).for_each(|(part, written)| part.name = written.name);
    }
    let scoring = match is_declared {
        true if parts.is_empty() => Scoring::Sum,
        true => Scoring::Min,
        false => scoring(root, &task, &parts, draft)?,
    };
    score(root, &parts, scoring, (count, total), draft)?;
    solutions(root, draft)
}
