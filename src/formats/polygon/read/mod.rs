//! Reads `problem.xml`.

mod elements;
mod programs;
mod testsets;

use anyhow::Result;

use self::elements::{all, first, get, is_true, number_of, source_of};
use crate::base::{fail, say};
use crate::formats::read::Reader;
use crate::formats::read::draft::Draft;
use crate::formats::read::numbers::{MEBIBYTE, mebibytes, seconds};
use crate::formats::read::root::Root;
use crate::formats::xml;
use crate::model::{JudgeMacro, Language, PointScale};

pub static READER: Reader = Reader { files: &[FILE], is_package, read };
const FILE: &str = "problem.xml";
const MACRO: JudgeMacro = JudgeMacro {
    name: "ONLINE_JUDGE",
    languages: &[Language::Cpp, Language::C, Language::Pascal, Language::Java],
};

fn is_package(root: &Root) -> bool {
    root.may_mention(FILE, &["<judging", "<testset"])
}

fn read(root: &Root, draft: &mut Draft) -> Result<()> {
    let text = root.text(FILE)?;
    let document = xml::parse(&text)?;
    let problem = document.root_element();
    let judging = first(problem, "judging").ok_or_else(|| say!("the file has no element `judging`"))?;
    if !["", "1"].contains(&get(judging, "run-count")) || all(problem, "assets/interactor/runs/run").len() > 1
    {
        fail!("several runs of a solution on one test (`run-count`) are not supported");
    }
    if first(problem, "assets/scorer").is_some() {
        fail!("a `scorer` is not supported");
    }
    elements::require_known(problem, "problem")?;
    let file = |key, stream| if get(judging, key) == stream { "" } else { get(judging, key) };
    draft.set_files(file("input-file", "stdin"), file("output-file", "stdout"))?;
    draft.settings.rules.solution_build.defined = Some(MACRO);

    let testset = all(judging, "testset").into_iter().find(|&testset| get(testset, "name") == "tests");
    let testset = testset.ok_or_else(|| say!("the file has no `testset` named `tests`"))?;
    let limits = &mut draft.settings.common;
    limits.time_limit = seconds(number_of(testset, "time-limit")?.map(|limit| limit / 1000.0))?;
    limits.memory_limit = mebibytes(number_of(testset, "memory-limit")?.map(|limit| limit / MEBIBYTE))?;
    // Without the attribute, the adapter that `pack` writes gives fractions.
    let mut jury =
        ["assets/checker", "assets/interactor"].into_iter().filter_map(|path| first(problem, path));
    let has_adapter =
        jury.any(|program| root.text(source_of(program)).is_ok_and(|text| text.contains("i2o_to = ")));
    if is_true(judging, "treat-points-from-checker-as-percent")? {
        draft.settings.point_scale = PointScale::Percent;
    } else if testsets::is_scored(testset) && !has_adapter {
        draft.settings.point_scale = PointScale::OfTest;
    }
    programs::jury(root, problem, draft)?;
    testsets::read(root, problem, testset, programs::asked_by_checker(root, problem), draft)?;
    programs::solutions(root, problem, draft)
}
