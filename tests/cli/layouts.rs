//! Folders as people keep them.

use crate::folder::{Folder, MAZE};

/// Solves `files` in place, and expects exactly the `new` ones to appear.
#[track_caller]
fn answers_for(files: &[&str], flags: &str, new: &[&str]) -> crate::run::Run {
    let folder = Folder::new();
    files.iter().for_each(|name| folder.write(format!("p/{name}"), MAZE));
    let run = folder.run(&format!("run p -t robot --in-place --json {flags}")).exits(0);
    let mut expected = [files, new].concat();
    expected.sort_unstable();
    assert_eq!(folder.files("p"), expected);
    for output in run.field("output") {
        assert_eq!(folder.read(output), "2\n");
    }
    run
}

#[test]
fn the_bundled_data_is_solved_by_the_bare_command() {
    let folder = Folder::with(&[("config.toml", include_str!("../../config.toml"))]);
    folder.copy_from_project("data");
    folder.run("").exits(0).prints("9 tests").prints("out/<problem>/timing.csv");
    assert_eq!(folder.read("out/robot/Test01/ROBOT.OUT"), "3\n");
    assert_eq!(folder.read("out/robot/Test02/ROBOT.OUT"), "Impossible\n");
    assert_eq!(folder.read("out/checkers/zigzag.OUT"), "1 2\n3 4\n5 2\n");
    assert_eq!(folder.read("out/checkers/blocked.OUT"), "impossible\n");
    assert_eq!(folder.read("out/bishop/other-colour.OUT"), "Impossible\nImpossible\n");
}

#[test]
fn a_folder_per_test_among_clutter() {
    let files = [
        "Test01/P.INP",
        "test2/p.inp",
        "$P03/P.Inp",
        "Đề thi/bài 1.inp",
        "desktop.ini",
        "~$de.docx",
        "p.cpp",
    ];
    answers_for(&files, "", &["Test01/P.OUT", "test2/p.out", "$P03/P.Out", "Đề thi/bài 1.out"]);
}

#[test]
fn an_existing_answer_keeps_its_name() {
    answers_for(&["query.inp", "QUERY.out", "b.INP", "b.ans", "Đ.INP", "đ.out"], "", &[])
        .gives(&["updated"; 3]);
}

#[test]
fn ans_wins_over_out_with_a_warning() {
    let run = answers_for(&["a.in", "a.ans", "a.out"], "", &[]);
    assert_eq!(run.field("output"), ["p/a.ans"]);
    assert_eq!(run.events("warning").len(), 1);
}

#[test]
fn other_extensions_are_a_fallback() {
    answers_for(&["test1.in", "T2.IN"], "", &["test1.out", "T2.OUT"]);
    answers_for(&["P.IN0", "P.IN1", "p.in10"], "", &["P.OU0", "P.OU1", "p.ou10"]);
    answers_for(&["P.IN0", "P.AN0", "P.IN1"], "", &["P.AN1"]);
    answers_for(&["a.inp", "b.in", "c.in"], "", &["a.out"]).complains("passed over 2 files");
    answers_for(&["a.TXT", "b.inp"], "--input-ext .txt --output-ext sol", &["a.sol"]);
}

#[test]
fn hidden_files_and_out_are_skipped() {
    answers_for(&["a.inp", "._a.inp", ".git/b.inp"], "", &["a.out"]);
    let folder = Folder::with_mazes(&["a.inp", "out/old/b.inp"]);
    assert_eq!(folder.run("run . -t robot --json").exits(0).field("input"), ["a.inp"]);
}

#[test]
fn a_pattern_picks_one_problem_of_several() {
    answers_for(&["BÀI1.INP", "bài1b.inp", "BÀI2.INP"], "--files Bài1*", &["BÀI1.OUT", "bài1b.out"]);
}

#[test]
fn tests_come_in_natural_order() {
    let run = answers_for(&["10.inp", "2.inp", "1.inp"], "", &["1.out", "2.out", "10.out"]);
    assert_eq!(run.field("input"), ["p/1.inp", "p/2.inp", "p/10.inp"]);
}

#[test]
#[cfg(target_os = "linux")]
fn inputs_that_would_share_an_answer_both_fail() {
    let folder = Folder::with_mazes(&["p/A.INP", "p/a.inp", "p/b.inp"]);
    folder
        .run("run p -t robot --json")
        .exits(1)
        .gives(&["io-error", "io-error", "created"])
        .prints("share its answer");
    assert_eq!(folder.files("out/p"), ["b.out", "timing.csv"]);
}
