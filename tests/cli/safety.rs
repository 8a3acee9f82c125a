//! Nothing is lost, whatever the files or the user do.

use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::os::unix::process::CommandExt;
use std::process::Child;

use crate::sandbox::{BINARY, MAZE, Run, Sandbox, signal, wait_until};

const IN_PLACE: &str = "run p -t robot --in-place --json";

#[test]
fn broken_links_and_pipes_fail_alone() {
    let sandbox = Sandbox::with(&[("p/good.INP", MAZE), ("p/dangling.OUT", "old"), ("p/to-pipe.INP", MAZE)]);
    symlink("nowhere", sandbox.path("p/dangling.INP")).unwrap();
    symlink("loop.INP", sandbox.path("p/loop.INP")).unwrap();
    symlink(".", sandbox.path("p/again")).unwrap();
    sandbox.shell("mkfifo p/pipe.INP p/to-pipe.OUT").exits(0);
    sandbox.run(IN_PLACE).exits(1).gives(&["io-error", "created", "io-error", "io-error", "io-error"]);
    assert_eq!(sandbox.read("p/dangling.OUT"), "old");
}

#[test]
fn an_unreadable_file_or_folder_fails_alone() {
    let sandbox =
        Sandbox::with(&[("p/a.inp", MAZE), ("p/a.out", "old"), ("p/b.inp", MAZE), ("p/sub/c.inp", MAZE)]);
    // Root can read anything, so it runs a copy of the binary as another user.
    sandbox.shell(&format!("cp '{BINARY}' copy && chmod -R a+rwX .. && chmod 0 p/a.inp p/sub")).exits(0);
    let mut command = sandbox.program(sandbox.path("copy"));
    if sandbox.path("p").metadata().unwrap().uid() == 0 {
        command.uid(65534).gid(65534);
    }
    let run = Run::from(command.args(IN_PLACE.split(' ')).output().unwrap());
    sandbox.shell("chmod 755 p/sub").exits(0);
    run.exits(1).gives(&["io-error", "created", "io-error"]).says("Permission denied");
    assert_eq!(sandbox.read("p/a.out"), "old");
}

#[test]
fn a_write_that_runs_out_of_room_fails_alone() {
    let long = format!("50000\n{}", "A 1 B 2\n".repeat(50_000));
    let sandbox = Sandbox::with(&[("p/a.inp", &long), ("p/a.out", "old"), ("p/b.inp", "0\n")]);
    sandbox
        .shell("ulimit -f 20; inp2out run p -t bishop --in-place --json")
        .exits(1)
        .gives(&["io-error", "created"]);
    assert_eq!(sandbox.read("p/a.out"), "old");
    assert_eq!(sandbox.files("p"), ["a.inp", "a.out", "b.inp", "b.out"]);
}

#[test]
fn links_never_lead_a_write_to_an_input() {
    let sandbox = Sandbox::with_mazes(&["p/a.inp", "p/b.inp", "q/a.out"]);
    symlink("a.inp", sandbox.path("p/a.out")).unwrap();
    fs::hard_link(sandbox.path("p/b.inp"), sandbox.path("p/b.out")).unwrap();
    sandbox.run(IN_PLACE).exits(0);
    assert_eq!([sandbox.read("p/a.inp"), sandbox.read("p/b.inp")], [MAZE, MAZE]);

    symlink("a.out", sandbox.path("q/a.inp")).unwrap();
    sandbox.run("run q -t robot --in-place").exits(2);
    symlink("../p", sandbox.path("out/linked")).unwrap();
    sandbox.run("run p -t robot --name linked").exits(2).says("holds inputs");
}

#[test]
fn answers_get_ordinary_permissions_and_keep_their_own() {
    let sandbox = Sandbox::with(&[("p/a.inp", MAZE), ("p/b.inp", MAZE), ("p/b.out", "old")]);
    sandbox.shell("chmod 600 p/b.out; umask 022; inp2out run p -t robot --in-place").exits(0);
    let mode = |name| sandbox.path(name).metadata().unwrap().permissions().mode() & 0o777;
    assert_eq!([mode("p/a.out"), mode("p/b.out")], [0o644, 0o600]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_header_reserves_no_memory_for_what_it_claims() {
    for (kind, header) in [("robot", "20000 20000\n"), ("checkers", "5000\n"), ("bishop", "100000000\n")] {
        let sandbox = Sandbox::with(&[("a.inp", header)]);
        sandbox.shell(&format!("ulimit -d 6000; inp2out solve {kind} a.inp")).exits(1).says("line 2");
    }
}

const SLOW_CASES: usize = 200_000;

/// Tests with long answers, so that a run is nearly always in the middle of one.
fn slow_tests() -> Sandbox {
    let sandbox = Sandbox::with(&[("case", &format!("{SLOW_CASES}\n{}", "a1 b2\n".repeat(SLOW_CASES)))]);
    for test in 0..30 {
        sandbox.write(format!("p/{test}.out"), "old");
        fs::hard_link(sandbox.path("case"), sandbox.path(format!("p/{test}.inp"))).unwrap();
    }
    sandbox
}

fn start(sandbox: &Sandbox) -> Child {
    sandbox.command("run p -t bishop --in-place -j2").spawn().unwrap()
}

fn temporary_files(sandbox: &Sandbox) -> usize {
    sandbox.files("").iter().filter(|name| name.ends_with(".tmp")).count()
}

/// Counts the new answers, after seeing that every other one is the old.
fn new_answers(sandbox: &Sandbox) -> usize {
    let answers = (0..30).map(|test| sandbox.read(format!("p/{test}.out"))).filter(|answer| answer != "old");
    answers.inspect(|answer| assert!(*answer == "1 A 1 B 2\n".repeat(SLOW_CASES))).count()
}

/// Starts a run, and freezes it at a moment when it has one answer done and another half written.
fn frozen_midway(sandbox: &Sandbox) -> Child {
    let child = start(sandbox);
    wait_until("an answer is stored", || sandbox.read("p/0.out") != "old");
    wait_until("the run is caught writing", || {
        signal(&child, "CONT");
        signal(&child, "STOP");
        std::thread::sleep(std::time::Duration::from_millis(20));
        temporary_files(sandbox) > 0
    });
    child
}

#[test]
fn ctrl_c_leaves_whole_answers_a_log_and_nothing_else() {
    let sandbox = slow_tests();
    let child = frozen_midway(&sandbox);
    signal(&child, "INT");
    signal(&child, "CONT");
    Run::from(child.wait_with_output().unwrap()).exits(130).says("Interrupted");
    assert_eq!(temporary_files(&sandbox), 0);
    assert_eq!(sandbox.read("out/p/timing.csv").lines().count(), 1 + new_answers(&sandbox));
}

#[test]
fn the_next_run_clears_what_a_killed_one_left() {
    let sandbox = slow_tests();
    let mut child = frozen_midway(&sandbox);
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(new_answers(&sandbox) < 30 && temporary_files(&sandbox) > 0);
    assert!(start(&sandbox).wait().unwrap().success());
    assert_eq!((new_answers(&sandbox), temporary_files(&sandbox)), (30, 0));
}

#[test]
fn a_second_run_leaves_the_work_of_a_live_one_alone() {
    let sandbox = slow_tests();
    let first = frozen_midway(&sandbox);
    let second = start(&sandbox).wait_with_output().unwrap();
    signal(&first, "CONT");
    for output in [second, first.wait_with_output().unwrap()] {
        Run::from(output).exits(0);
    }
    assert_eq!((new_answers(&sandbox), temporary_files(&sandbox)), (30, 0));
    assert_eq!(sandbox.read("out/p/timing.csv").lines().count(), 31);
}
