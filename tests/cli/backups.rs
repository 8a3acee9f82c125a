//! Whatever inp2out did not write itself, or was edited since, is backed up before it is replaced.

use std::fs;

use crate::folder::{Folder, MAZE, SUM_IN_C};
use crate::tools::has;
use crate::transcript;

const PINS_FILES: &str = "it checks the files, not what is printed";
const OTHER_MAZE: &str = "2 2\n..\n..\n";
const THIRD_MAZE: &str = "4 2\n.#..\n....\n";

/// Runs a command, and takes away the backups that it made.
#[track_caller]
fn backups_of(folder: &Folder, command: &str) -> Vec<Vec<u8>> {
    let run = folder.run(command).exits(0);
    let kept: Vec<_> = folder.snapshot(".inp2out/replaced").into_values().collect();
    assert_eq!(run.stdout.replace('\\', "/").contains(".inp2out/replaced/"), !kept.is_empty(), "{command}");
    let _ = fs::remove_dir_all(folder.path(".inp2out/replaced"));
    kept
}

#[test]
fn only_a_file_that_is_as_it_was_written_is_replaced_without_a_backup() {
    transcript::leave_out(PINS_FILES);
    for (command, file) in [
        ("run p -t robot", "out/p/1.out"),
        ("run p -t robot", "out/p/timing.csv"),
        ("run p -t robot --html pages/a.html", "pages/a.html"),
        ("show robot p/1.inp --svg a.svg", "a.svg"),
    ] {
        let folder = Folder::with(&[("p/1.inp", MAZE), (file, "mine")]);
        assert_eq!(backups_of(&folder, command), [b"mine"], "{file}");
        folder.write("p/1.inp", OTHER_MAZE);
        assert!(backups_of(&folder, command).is_empty(), "{file}");

        let edited = format!("\u{FEFF}{}", folder.read(file));
        folder.write(file, &edited);
        folder.write("p/1.inp", THIRD_MAZE);
        assert_eq!(backups_of(&folder, command), [edited.as_bytes()], "{file}");

        let unknown = folder.read(file).into_bytes();
        fs::remove_dir_all(folder.path(".inp2out")).unwrap();
        folder.write("p/1.inp", MAZE);
        assert!(backups_of(&folder, command).contains(&unknown), "{file}");

        folder.write(file, "mine");
        folder.write(".inp2out/replaced", "in the way");
        folder.run(command).exits(1);
        assert_eq!(folder.read(file), "mine");
    }
}

#[test]
fn other_marks_are_kept_and_the_same_marks_are_not() {
    transcript::leave_out(PINS_FILES);
    if !has("gcc") {
        return;
    }
    let folder = Folder::new();
    for name in ["ADD", "SUM"] {
        folder.write(format!("Tasks/{name}/Test01/{name}.INP"), "3 4\n");
        folder.write(format!("Tasks/{name}/Test01/{name}.OUT"), "7\n");
        folder.write(format!("Class/An/{name}.c"), SUM_IN_C);
    }
    let grade = |tasks| format!("grade Class {tasks} --sheet a.xlsx --html a.html --no-sandbox --strict");
    for _ in 0..2 {
        assert!(backups_of(&folder, &grade("Tasks")).is_empty());
    }
    let whole = ["a.html", "a.xlsx", "out/reports/An.txt"].map(|file| fs::read(folder.path(file)).unwrap());
    // With --strict, a warning of the other problem's source would fail the command.
    assert_eq!(backups_of(&folder, &grade("Tasks/SUM")), whole);
}

#[test]
fn any_command_removes_what_a_killed_command_left() {
    transcript::leave_out(PINS_FILES);
    let folder = Folder::with(&[("p/1.inp", MAZE), ("p/1.out", "2\n")]);
    for litter in [
        "p/.inp2out-a.tmp",
        ".inp2out/replaced/.inp2out-b.tmp",
        "far/.inp2out-c.tmp",
        "far/.inp2out-c-folder.tmp/1.in",
    ] {
        folder.write(litter, "half");
    }
    folder.write(".inp2out/.inp2out-d.tmp", format!("{}\n", folder.path("far").display()));
    folder.write("far/.inp2out-live-folder.tmp/1.in", "half");
    let live = fs::File::create(folder.path("far/.inp2out-live.tmp")).unwrap();
    live.lock().unwrap();
    let before = folder.files("");
    folder.run("run p -t robot -n").exits(0);
    assert_eq!(folder.files(""), before);
    folder.run("check p -t robot").exits(0);
    let left = ["far/.inp2out-live-folder.tmp/1.in", "far/.inp2out-live.tmp", "p/1.inp", "p/1.out"];
    assert_eq!(folder.files(""), left);
}

#[test]
#[cfg(unix)]
fn more_problems_than_open_files_work() {
    transcript::leave_out(PINS_FILES);
    let folder = Folder::new();
    let problem = |number| format!("[[problem]]\ndir = 'p{number}'\ntype = 'robot'\n");
    folder.write("config.toml", (0..80).map(problem).collect::<String>());
    for command in ["gen --count 1 --size 5", "run", "check", "pack dmoj --to all.zip"] {
        folder.shell(&format!("ulimit -n 48; inp2out {command} -j2")).exits(0);
    }
    assert_eq!(folder.files("out/.inp2out/manifest").len(), 80);
}
