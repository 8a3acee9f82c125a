//! Today's build carries on from a folder that a release left, and loses nothing.

use std::collections::BTreeMap;
use std::fs;

use crate::folder::{Folder, MAZE};
use crate::tools::has;

const RELEASED: &str = "tests/releases/1";
const BACKUPS: &str = ".inp2out/replaced";

fn released() -> Folder {
    let folder = Folder::new();
    folder.copy_from_project(RELEASED);
    for entry in folder.path(RELEASED).read_dir().unwrap().collect::<Vec<_>>() {
        let entry = entry.unwrap();
        fs::rename(entry.path(), folder.path(entry.file_name())).unwrap();
    }
    fs::remove_dir_all(folder.path("tests")).unwrap();
    fs::rename(folder.path("state"), folder.path(".inp2out")).unwrap();
    folder
}

/// The inputs and answers that `gen` wrote.
fn generated(folder: &Folder) -> BTreeMap<String, Vec<u8>> {
    let mut files = folder.snapshot("");
    files.retain(|name, _| name.starts_with("maze/") || name.starts_with("SUM/"));
    assert_eq!(files.len(), 10);
    files
}

/// The backups made since, by the path of their file, after seeing that the release's own are whole.
fn new_backups(folder: &Folder) -> BTreeMap<String, Vec<u8>> {
    let (mut kept, old) = (folder.snapshot(BACKUPS), released().snapshot(BACKUPS));
    assert!(!old.is_empty());
    for (name, bytes) in old {
        assert_eq!(kept.remove(&name), Some(bytes), "{name}");
    }
    kept.into_iter().map(|(name, bytes)| (name.split_once('/').unwrap().1.to_owned(), bytes)).collect()
}

fn rows(folder: &Folder, log: &str) -> Vec<BTreeMap<String, String>> {
    csv::Reader::from_path(folder.path(log)).unwrap().into_deserialize().map(Result::unwrap).collect()
}

#[test]
fn the_config_selects_the_same_tests_and_they_are_right() {
    let Some(folder) = has("gcc").then(released) else { return };
    let run = folder.run("check --json").exits(0).gives(&["ok"; 8]);
    assert_eq!(run.field("problem"), ["maze", "maze", "maze", "SUM", "SUM", "old", "old", "old"]);
    assert_eq!(run.field("output")[5..], ["out/old/bai1.sol", "out/old/bai2.sol", "out/old/bai3.sol"]);
}

#[test]
fn the_same_seed_changes_no_test() {
    let Some(folder) = has("gcc").then(released) else { return };
    let before = generated(&folder);
    folder.run("gen --json").exits(0).gives(&["unchanged"; 5]);
    assert_eq!(generated(&folder), before);
    assert_eq!(new_backups(&folder), BTreeMap::new());
}

#[test]
fn another_seed_replaces_the_generated_files_unforced_and_backs_them_up() {
    let Some(folder) = has("gcc").then(released) else { return };
    let mut replaced = generated(&folder);
    folder.run("gen --seed 2 --json").exits(0).gives(&["updated"; 5]);
    let after = generated(&folder);
    replaced.retain(|name, bytes| after[name] != *bytes);
    assert_eq!(replaced.keys().filter(|name| name.ends_with(".INP")).count(), 5);
    assert!(replaced.contains_key("SUM/Test01/SUM.OUT"));
    assert_eq!(new_backups(&folder), replaced);
}

#[test]
fn hand_made_files_are_still_protected() {
    let folder = released();
    let (input, answer) = ("maze/Test01/maze.INP", "maze/Test02/maze.OUT");
    folder.write(input, MAZE);
    folder.write(answer, "mine");
    folder
        .run("gen maze --seed 2 --json")
        .exits(1)
        .gives(&["io-error", "io-error", "updated"])
        .prints("--force");
    assert_eq!([folder.read(input), folder.read(answer)], [MAZE, "mine"]);
}

#[test]
fn a_run_on_some_tests_keeps_the_old_rows_of_the_others() {
    for (flags, log, tests) in
        [("", "out/old/timing.csv", 3), ("--shard 1/2", "out/old/timing.1-of-2.csv", 2)]
    {
        let Some(folder) = has("gcc").then(released) else { return };
        let old = rows(&folder, log);
        folder.write("archive/tests/bai1.txt", "8 9\n");
        folder.run(&format!("run archive/tests/bai1.txt --json {flags}")).exits(0).gives(&["updated"]);
        let new = rows(&folder, log);
        assert_eq!((old.len(), new.len()), (tests, tests));
        assert_eq!([&new[0]["input"], &new[0]["status"]], ["bai1.txt", "updated"]);
        // A log may gain columns, but loses no cell.
        for (old, new) in old.iter().zip(&new).skip(1) {
            assert!(old.iter().all(|(column, cell)| new.get(column) == Some(cell)), "{old:?} {new:?}");
        }
        assert_eq!(new_backups(&folder), BTreeMap::new());
    }
}

/// Its entries hold only for the compiler that made them, so a test may or may not come from it.
#[test]
fn the_old_cache_hides_no_change_and_is_carried_on() {
    let Some(folder) = has("gcc").then(released) else { return };
    assert_eq!(folder.files(".inp2out/cache").len(), 1);
    folder.write("archive/tests/bai2.txt", "8 9\n");
    folder.write("out/old/bai3.sol", "0\n");
    folder.run("run archive --json").exits(0).gives(&["unchanged", "updated", "updated"]);
    assert_eq!([1, 2, 3].map(|test| folder.read(format!("out/old/bai{test}.sol"))), ["3\n", "17\n", "506\n"]);
    assert_eq!(folder.run("run archive --json").exits(0).field("cached"), ["true"; 3]);
}

#[test]
fn check_and_judge_use_the_answers_in_out() {
    let Some(folder) = has("gcc").then(released) else { return };
    let before = folder.snapshot("out");
    folder.run("check archive").exits(0).prints("read from out/old");
    let verdicts = [["ok"; 3], ["wrong-answer"; 3]].concat();
    folder.run("judge archive --json").exits(0).gives(&verdicts);
    assert_eq!(folder.snapshot("out"), before);
}

#[test]
fn pack_uses_the_answers_in_out_and_the_configured_limits() {
    let folder = released();
    folder.run("pack dmoj archive --to d").exits(0).complains("7.5 s and 256 MiB");
    assert_eq!([1, 2, 3].map(|test| folder.read(format!("d/{test}.out"))), ["3\n", "34\n", "506\n"]);
}
