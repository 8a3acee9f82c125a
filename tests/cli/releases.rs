//! Today's build carries on from a folder that a release left, and loses nothing.

use std::collections::BTreeMap;
use std::fs;

use crate::folder::{Folder, MAZE};
use crate::tools::has;

const BACKUPS: &str = ".inp2out/replaced";

#[derive(Clone, Copy)]
struct Release {
    dir: &'static str,
    /// How many tests `gen` wrote in `maze` and `SUM`.
    generated: usize,
}

const FIRST: Release = Release { dir: "tests/releases/1", generated: 5 };
const SECOND: Release = Release { dir: "tests/releases/2", generated: 7 };
const THIRD: Release = Release { dir: "tests/releases/3", generated: 7 };

impl Release {
    fn folder(self) -> Folder {
        let folder = Folder::new();
        folder.copy_from_project(self.dir);
        for entry in folder.path(self.dir).read_dir().unwrap().collect::<Vec<_>>() {
            let entry = entry.unwrap();
            fs::rename(entry.path(), folder.path(entry.file_name())).unwrap();
        }
        fs::remove_dir_all(folder.path("tests")).unwrap();
        fs::rename(folder.path("state"), folder.path(".inp2out")).unwrap();
        if folder.path("out/state").exists() {
            fs::rename(folder.path("out/state"), folder.path("out/.inp2out")).unwrap();
        }
        folder
    }

    /// The inputs and answers that `gen` wrote.
    fn generated_files(self, folder: &Folder) -> BTreeMap<String, Vec<u8>> {
        let mut files = folder.snapshot("");
        files.retain(|name, _| name.starts_with("maze/") || name.starts_with("SUM/"));
        assert_eq!(files.len(), 2 * self.generated);
        files
    }

    /// The backups made since, by the path of their file, after seeing that the release's own are whole.
    fn new_backups(self, folder: &Folder) -> BTreeMap<String, Vec<u8>> {
        let mut kept = folder.snapshot(BACKUPS);
        let old = self.folder().snapshot(BACKUPS);
        assert!(!old.is_empty());
        for (name, bytes) in old {
            assert_eq!(kept.remove(&name), Some(bytes), "{name}");
        }
        kept.into_iter().map(|(name, bytes)| (name.split_once('/').unwrap().1.to_owned(), bytes)).collect()
    }
}

/// Gives `test` a fresh copy of each release's folder, if their C sources can be built.
fn on_each_release(test: impl Fn(Release, Folder)) {
    if has("gcc") {
        for release in [FIRST, SECOND, THIRD] {
            test(release, release.folder());
        }
    }
}

fn rows(folder: &Folder, log: &str) -> Vec<BTreeMap<String, String>> {
    csv::Reader::from_path(folder.path(log)).unwrap().into_deserialize().map(Result::unwrap).collect()
}

#[test]
fn the_config_selects_the_same_tests_and_they_are_right() {
    on_each_release(|release, folder| {
        let run = folder.run("check --json").exits(0).gives(&vec!["ok"; release.generated + 3]);
        let problems = [vec!["maze"; 3], vec!["SUM"; release.generated - 3], vec!["old"; 3]].concat();
        assert_eq!(run.field("problem"), problems);
        let answers = ["out/old/bai1.sol", "out/old/bai2.sol", "out/old/bai3.sol"];
        assert_eq!(run.field("output")[release.generated..], answers);
    });
}

#[test]
fn the_same_seed_changes_no_test() {
    on_each_release(|release, folder| {
        let before = release.generated_files(&folder);
        folder.run("gen --json").exits(0).gives(&vec!["unchanged"; release.generated]);
        assert_eq!(release.generated_files(&folder), before);
        assert_eq!(release.new_backups(&folder), BTreeMap::new());
    });
}

#[test]
fn another_seed_replaces_the_generated_files_unforced_and_backs_them_up() {
    on_each_release(|release, folder| {
        let mut replaced = release.generated_files(&folder);
        // The generator that writes a series takes no seed.
        let verdicts = [vec!["updated"; 5], vec!["unchanged"; release.generated - 5]].concat();
        folder.run("gen --seed 2 --json").exits(0).gives(&verdicts);
        let after = release.generated_files(&folder);
        replaced.retain(|name, bytes| after[name] != *bytes);
        assert_eq!(replaced.keys().filter(|name| name.ends_with(".INP")).count(), 5);
        assert!(replaced.contains_key("SUM/Test01/SUM.OUT"));
        assert_eq!(release.new_backups(&folder), replaced);
    });
}

#[test]
fn hand_made_files_are_still_protected() {
    let input = "maze/Test01/maze.INP";
    let answer = "maze/Test02/maze.OUT";
    for release in [FIRST, SECOND, THIRD] {
        let folder = release.folder();
        folder.write(input, MAZE);
        folder.write(answer, "mine");
        folder
            .run("gen maze --seed 2 --json")
            .exits(1)
            .gives(&["io-error", "io-error", "updated"])
            .prints("--force");
        assert_eq!([folder.read(input), folder.read(answer)], [MAZE, "mine"]);
    }
}

#[test]
fn a_run_on_some_tests_keeps_the_old_rows_of_the_others() {
    for (flags, log, tests) in
        [("", "out/old/timing.csv", 3), ("--shard 1/2", "out/old/timing.1-of-2.csv", 2)]
    {
        on_each_release(|release, folder| {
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
            // No release recorded the exact bytes of its answers and logs.
            assert_eq!(Vec::from_iter(release.new_backups(&folder).keys()), ["out/old/bai1.sol", log]);
        });
    }
}

/// Its entries hold only for the compiler that made them, so a test may or may not come from it.
#[test]
fn the_old_cache_hides_no_change_and_is_carried_on() {
    on_each_release(|_, folder| {
        assert_eq!(folder.files(".inp2out/cache").len(), 1);
        folder.write("archive/tests/bai2.txt", "8 9\n");
        folder.write("out/old/bai3.sol", "0\n");
        folder.run("run archive --json").exits(0).gives(&["unchanged", "updated", "updated"]);
        let answers = [1, 2, 3].map(|test| folder.read(format!("out/old/bai{test}.sol")));
        assert_eq!(answers, ["3\n", "17\n", "506\n"]);
        assert_eq!(folder.run("run archive --json").exits(0).field("cached"), ["true"; 3]);
    });
}

#[test]
fn check_and_judge_use_the_answers_in_out() {
    on_each_release(|_, folder| {
        let before = folder.snapshot("out");
        folder.run("check archive").exits(0).prints("read from out/old");
        let verdicts = [["ok"; 3], ["wrong-answer"; 3]].concat();
        folder.run("judge archive --json").exits(0).gives(&verdicts);
        assert_eq!(folder.snapshot("out"), before);
    });
}

#[test]
fn pack_uses_the_answers_in_out_and_the_configured_limits() {
    for release in [FIRST, SECOND, THIRD] {
        let folder = release.folder();
        folder.run("pack dmoj archive --to d").exits(0).complains("7.5 s and 256 MiB");
        assert_eq!([1, 2, 3].map(|test| folder.read(format!("d/{test}.out"))), ["3\n", "34\n", "506\n"]);
    }
}

/// Only the record tells that one run of the second group gave two tests.
#[test]
fn each_test_keeps_its_subtask_and_each_contestant_the_same_marks() {
    let Some(folder) = has("gcc").then(|| SECOND.folder()) else { return };
    let sheet = folder.read("marks.csv");
    for _ in 0..2 {
        let large = folder.run("check SUM --subtask large --json").exits(0).field("input");
        assert_eq!(large, ["SUM/Test03/SUM.INP", "SUM/Test04/SUM.INP"]);
        folder.run("grade class SUM --sheet marks.csv --no-sandbox").exits(0);
        assert_eq!(folder.read("marks.csv"), sheet);
        // The records of today's build join those of the release.
        folder.run("gen SUM/Test01 --seed 2").exits(0);
    }
}

/// The new input has the size of the old, so only the record of origins tells them apart.
#[test]
fn an_answer_in_out_still_belongs_to_its_input() {
    let Some(folder) = has("gcc").then(|| SECOND.folder()) else { return };
    folder.write("archive/tests/bai1.txt", "8 9\r\n");
    folder.write("archive/tests/bai2.txt", "8 9\r\n");
    let pack = "pack dmoj archive --to d";
    folder.run(pack).exits(2).complains("bai1.sol was made for another input");
    folder.run("run archive/tests/bai1.txt").exits(0);
    folder.run(pack).exits(2).complains("bai2.sol was made for another input");
    folder.run("run archive").exits(0);
    folder.run(pack).exits(0);
}

#[test]
fn a_replaced_package_joins_the_old_backups() {
    let folder = SECOND.folder();
    let old = fs::read(folder.path("old.zip")).unwrap();
    folder.run("pack dmoj archive --to old.zip --force").exits(0);
    assert_eq!(SECOND.new_backups(&folder), BTreeMap::from([("old.zip".to_owned(), old)]));
}

#[test]
fn the_old_records_move_into_the_manifest_whole() {
    if !has("gcc") {
        return;
    }
    for release in [FIRST, SECOND] {
        let folder = release.folder();
        let mut old = Vec::new();
        let mut records = folder.snapshot(".inp2out");
        records.retain(|name, _| name == "generated" || name == "planned");
        for (kind, bytes) in records {
            old.extend(String::from_utf8(bytes).unwrap().lines().map(|line| format!("{kind} {line}")));
        }
        for bytes in folder.snapshot("out/.inp2out").into_values() {
            old.extend(String::from_utf8(bytes).unwrap().lines().map(|line| format!("answer {line}")));
        }
        assert!(old.len() >= 10);
        let before = folder.snapshot("");
        folder.run("gen -n").exits(0);
        assert_eq!(folder.snapshot(""), before);

        // Each command takes one test, and must carry over the entries of the others.
        folder.run("gen maze/Test01").exits(0);
        folder.run("run archive/tests/bai1.txt").exits(0);
        let mut new = String::new();
        for home in [".inp2out/manifest", "out/.inp2out/manifest/old"] {
            let [file] = &folder.files(home)[..] else { panic!("{home} is not merged") };
            new += &folder.read(format!("{home}/{file}"));
        }
        for line in old {
            assert!(new.lines().any(|kept| kept == line), "{line}");
        }
        for record in [".inp2out/generated", ".inp2out/planned", "out/.inp2out/origins"] {
            assert!(!folder.path(record).exists(), "{record}");
        }
    }
}

#[test]
fn an_old_record_with_a_stump_or_with_crlf_still_counts() {
    let folder = SECOND.folder();
    for record in [".inp2out/generated", ".inp2out/planned"] {
        let lines: String = folder.read(record).lines().map(|line| format!("0f3{line}\r\n")).collect();
        folder.write(record, lines + "0f3");
    }
    folder.run("pack dmoj SUM --to d -n").exits(0);
    folder.run("gen maze --seed 2 --json").exits(0).gives(&["updated"; 3]);
}

#[test]
fn the_last_line_of_an_old_record_needs_no_line_end() {
    let folder = SECOND.folder();
    let record = folder.read(".inp2out/generated");
    folder.write(".inp2out/generated", record.trim_end());
    folder.run("gen maze/Test01").exits(0);
    let [file] = &folder.files(".inp2out/manifest")[..] else { panic!("the manifest is not merged") };
    assert!(folder.read(format!(".inp2out/manifest/{file}")).contains(record.lines().last().unwrap()));
}

#[test]
fn old_origins_that_cannot_be_moved_stay_with_no_warning() {
    let Some(folder) = has("gcc").then(|| SECOND.folder()) else { return };
    folder.write("out/.inp2out/manifest", "in the way");
    let before = folder.snapshot("out/.inp2out");
    folder.run("run archive --strict").exits(0);
    let mut after = folder.snapshot("out/.inp2out");
    after.retain(|name, _| !name.starts_with("earlier/"));
    assert_eq!(after, before);
}

#[test]
fn old_backups_are_listed_and_restored_by_force() {
    for (release, backups) in
        [(FIRST, "2026-12-25T18-49-18Z"), (SECOND, "2026-12-29T21-44-00Z"), (THIRD, "2026-12-29T23-24-47Z")]
    {
        let folder = release.folder();
        let before = release.generated_files(&folder);
        folder.run("undo --list").exits(0).prints(backups);
        folder.run("undo").exits(1).complains("--force");
        assert_eq!(release.generated_files(&folder), before);
        folder.run(&format!("undo {backups} --force")).exits(0);
        assert_eq!(
            folder.snapshot("maze/Test01"),
            folder.snapshot(&format!("{BACKUPS}/{backups}/maze/Test01"))
        );
        let input = "maze/Test01/maze.INP";
        assert_eq!(release.new_backups(&folder)[input], before[input]);
        assert!(!folder.run("undo --list").exits(0).stdout.contains(backups));
    }
    let folder = SECOND.folder();
    folder.run("undo 2026-12-29T21-44-02Z --force").exits(0);
    assert_eq!(folder.snapshot("")["old.zip"], folder.snapshot(BACKUPS)["2026-12-29T21-44-02Z/old.zip"]);
}

/// The folder has had two runs, each with another solution, and then `tidy --renumber`.
#[test]
fn the_journals_of_a_release_are_undone_unforced() {
    let folder = Release { dir: "tests/releases/4", generated: 0 }.folder();
    folder.run("times").exits(0).prints("0 of 2 compared tests became slower");
    folder.run("undo").exits(0);
    assert_eq!([folder.read("SUM/3.inp"), folder.read("SUM/3.out")], ["3 4\r\n", "7\n"]);
    folder.run("undo").exits(0);
    assert_eq!([folder.read("SUM/1.out"), folder.read("SUM/3.out")], ["0\n", "0\n"]);
    folder.run("undo").exits(0);
    assert_eq!(folder.files("SUM"), ["1.inp", "1.out", "3.inp"]);
    assert_eq!(folder.read("SUM/1.out"), "mine\n");
}
