//! Nothing is lost, whatever the files or the user do.

use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::os::unix::process::CommandExt;
use std::process::Child;

use crate::folder::{BINARY, Folder, MAZE};
use crate::run::{Finish, Finished, signal, wait_until};
use crate::transcript;

const IN_PLACE: &str = "run p -t robot --in-place --json";

#[test]
fn broken_links_and_pipes_fail_alone() {
    let _transcript = transcript::start();
    let folder = Folder::with(&[("p/good.INP", MAZE), ("p/dangling.OUT", "old"), ("p/to-pipe.INP", MAZE)]);
    symlink("nowhere", folder.path("p/dangling.INP")).unwrap();
    symlink("loop.INP", folder.path("p/loop.INP")).unwrap();
    symlink(".", folder.path("p/again")).unwrap();
    folder.shell("mkfifo p/pipe.INP p/to-pipe.OUT").exits(0);
    folder.run(IN_PLACE).exits(1).gives(&["io-error", "created", "io-error", "io-error", "io-error"]);
    assert_eq!(folder.read("p/dangling.OUT"), "old");
}

#[test]
fn an_unreadable_file_or_folder_fails_alone() {
    let _transcript = transcript::start();
    let folder =
        Folder::with(&[("p/a.inp", MAZE), ("p/a.out", "old"), ("p/b.inp", MAZE), ("p/sub/c.inp", MAZE)]);
    // Root can read anything, so it runs a copy of the binary as another user.
    folder.shell(&format!("cp '{BINARY}' inp2out && chmod -R a+rwX .. && chmod 0 p/a.inp p/sub")).exits(0);
    let mut command = folder.program(folder.path("inp2out"));
    if folder.path("p").metadata().unwrap().uid() == 0 {
        command.uid(65534).gid(65534);
    }
    let run = command.args(IN_PLACE.split(' ')).finish();
    folder.shell("chmod 755 p/sub").exits(0);
    run.exits(1).gives(&["io-error", "created", "io-error"]);
    assert_eq!(folder.read("p/a.out"), "old");
}

#[test]
fn a_write_that_runs_out_of_room_fails_alone() {
    let _transcript = transcript::start();
    let long = format!("50000\n{}", "A 1 B 2\n".repeat(50_000));
    let folder = Folder::with(&[("p/a.inp", &long), ("p/a.out", "old"), ("p/b.inp", "0\n")]);
    folder
        .shell("ulimit -f 20; inp2out run p -t bishop --in-place --json")
        .exits(1)
        .gives(&["io-error", "created"]);
    assert_eq!(folder.read("p/a.out"), "old");
    assert_eq!(folder.files("p"), ["a.inp", "a.out", "b.inp", "b.out"]);
}

#[test]
fn links_never_lead_a_write_to_an_input() {
    let _transcript = transcript::start();
    let folder = Folder::with_mazes(&["p/a.inp", "p/b.inp", "q/a.out"]);
    symlink("a.inp", folder.path("p/a.out")).unwrap();
    fs::hard_link(folder.path("p/b.inp"), folder.path("p/b.out")).unwrap();
    folder.run(IN_PLACE).exits(0);
    assert_eq!([folder.read("p/a.inp"), folder.read("p/b.inp")], [MAZE, MAZE]);

    symlink("a.out", folder.path("q/a.inp")).unwrap();
    folder.run("run q -t robot --in-place").exits(2);
    symlink("../p", folder.path("out/linked")).unwrap();
    folder.run("run p -t robot --name linked").exits(2);
}

#[test]
fn answers_get_ordinary_permissions_and_keep_their_own() {
    let _transcript = transcript::start();
    let folder = Folder::with(&[("p/a.inp", MAZE), ("p/b.inp", MAZE), ("p/b.out", "old")]);
    folder.shell("chmod 600 p/b.out; umask 022; inp2out run p -t robot --in-place").exits(0);
    let mode = |name| folder.path(name).metadata().unwrap().permissions().mode() & 0o777;
    assert_eq!([mode("p/a.out"), mode("p/b.out")], [0o644, 0o600]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_header_reserves_no_memory_for_what_it_claims() {
    let _transcript = transcript::start();
    for (kind, header) in [("robot", "20000 20000\n"), ("checkers", "5000\n"), ("bishop", "100000000\n")] {
        let folder = Folder::with(&[("a.inp", header)]);
        folder.shell(&format!("ulimit -d 6000; inp2out solve {kind} a.inp")).exits(1);
    }
}

const SLOW_CASES: usize = 200_000;

/// Tests with long answers, so that a run is nearly always in the middle of one.
fn slow_tests() -> Folder {
    let folder = Folder::with(&[("case", &format!("{SLOW_CASES}\n{}", "a1 b2\n".repeat(SLOW_CASES)))]);
    for test in 0..30 {
        folder.write(format!("p/{test}.out"), "old");
        fs::hard_link(folder.path("case"), folder.path(format!("p/{test}.inp"))).unwrap();
    }
    folder
}

fn start(folder: &Folder) -> Child {
    folder.command("run p -t bishop --in-place -j2").spawn().unwrap()
}

fn temporary_files(folder: &Folder) -> usize {
    folder.files("").iter().filter(|name| name.ends_with(".tmp")).count()
}

/// Counts the new answers, after seeing that every other one is the old.
fn new_answers(folder: &Folder) -> usize {
    let answers = (0..30).map(|test| folder.read(format!("p/{test}.out"))).filter(|answer| answer != "old");
    answers.inspect(|answer| assert!(*answer == "1 A 1 B 2\n".repeat(SLOW_CASES))).count()
}

/// Starts a run, and freezes it at a moment when it has one answer done and another half written.
fn frozen_midway(folder: &Folder) -> Child {
    let child = start(folder);
    wait_until("an answer is stored", || folder.read("p/0.out") != "old");
    wait_until("the run is caught writing", || {
        signal(&child, "CONT");
        signal(&child, "STOP");
        std::thread::sleep(std::time::Duration::from_millis(20));
        temporary_files(folder) > 0
    });
    child
}

#[test]
fn ctrl_c_leaves_whole_answers_a_log_and_nothing_else() {
    transcript::leave_out("a signal meets the run");
    let folder = slow_tests();
    let child = frozen_midway(&folder);
    signal(&child, "INT");
    signal(&child, "CONT");
    Finished::outside_transcript(child).exits(130).prints("Interrupted");
    assert_eq!(temporary_files(&folder), 0);
    assert_eq!(folder.read("out/p/timing.csv").lines().count(), 1 + new_answers(&folder));
}

#[test]
fn the_next_run_clears_what_a_killed_one_left() {
    transcript::leave_out("a signal meets the run");
    let folder = slow_tests();
    let mut child = frozen_midway(&folder);
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(new_answers(&folder) < 30 && temporary_files(&folder) > 0);
    assert!(start(&folder).wait().unwrap().success());
    assert_eq!((new_answers(&folder), temporary_files(&folder)), (30, 0));
}

#[test]
fn a_second_run_leaves_the_work_of_a_live_one_alone() {
    transcript::leave_out("two runs race");
    let folder = slow_tests();
    let first = frozen_midway(&folder);
    let second = Finished::outside_transcript(start(&folder));
    signal(&first, "CONT");
    second.exits(0);
    Finished::outside_transcript(first).exits(0);
    assert_eq!((new_answers(&folder), temporary_files(&folder)), (30, 0));
    assert_eq!(folder.read("out/p/timing.csv").lines().count(), 31);
}
