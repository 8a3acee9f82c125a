//! The machine's trouble is nobody's verdict: limits of the shell, signals from outside, and pauses.

use std::os::unix::fs::PermissionsExt;
use std::process::Child;
use std::time::Duration;

use crate::folder::Folder;
use crate::run::{Finished, signal, wait_until};
use crate::tools::{has, watches_files};
use crate::transcript;

const JUDGE: &str = "judge p -p troubled.c --json";
const CHECK: &str = "check p -s troubled.c --json";

/// A test for each of `orders`, named by its place.
fn ordering(orders: &[&str]) -> Option<Folder> {
    if !has("gcc") || !watches_files() {
        return None;
    }
    let folder = Folder::with(&[("troubled.c", include_str!("../programs/troubled.c"))]);
    for (index, order) in orders.iter().enumerate() {
        folder.write(format!("p/{index}.inp"), order);
        folder.write(format!("p/{index}.out"), "1");
    }
    Some(folder)
}

/// The ids of the folder's programs that wait for a signal.
fn waiting(folder: &Folder) -> Vec<String> {
    let mut ids = Vec::new();
    for entry in std::fs::read_dir("/proc").unwrap().flatten() {
        let is_ours =
            entry.path().join("cwd").read_link().is_ok_and(|cwd| cwd.starts_with(folder.temporary()));
        if is_ours && std::fs::read(entry.path().join("comm")).is_ok_and(|name| name == b"waiting\n") {
            ids.push(entry.file_name().into_string().unwrap());
        }
    }
    ids.sort_by_key(|id| id.parse::<u32>().unwrap());
    ids
}

/// Returns the command, and the id of its program.
fn start(folder: &Folder, arguments: &str, processes: usize) -> (Child, String) {
    let child = folder.command(arguments).spawn().unwrap();
    wait_until("the program waits", || waiting(folder).len() == processes);
    (child, waiting(folder).remove(0))
}

fn send(folder: &Folder, name: &str, id: &str) {
    folder.shell(&format!("kill -{name} {id}")).exits(0);
}

#[test]
fn only_a_hard_limit_that_may_explain_a_failure_is_blamed() {
    transcript::leave_out("the statuses are the point");
    let Some(folder) = ordering(&["recurse", "reserve", "write", "threads", "exit"]) else { return };
    let cases = [
        (
            "ulimit -Ss 4000; ulimit -Sv 1500000; ulimit -Sf 999; ulimit -Sn 20",
            ["ok", "ok", "ok", "ok", "crashed"],
        ),
        ("ulimit -s 4000; ulimit -n 64", ["io-error", "ok", "ok", "ok", "crashed"]),
        ("ulimit -v 1500000", ["ok", "io-error", "ok", "ok", "io-error"]),
        ("ulimit -d 1500000", ["ok", "io-error", "ok", "ok", "io-error"]),
        ("true", ["ok", "ok", "ok", "ok", "crashed"]),
    ];
    for (limits, statuses) in cases {
        folder.shell(&format!("{limits}; inp2out {CHECK} -j2")).exits(1).gives(&statuses);
    }
    let run = folder.shell(&format!("ulimit -f 1999; inp2out {CHECK}")).exits(1);
    run.gives(&["ok", "ok", "io-error", "ok", "crashed"]).prints("`ulimit -f`");
}

#[test]
fn no_more_jobs_run_than_the_open_files_allow() {
    transcript::leave_out("the statuses are the point");
    let Some(folder) = ordering(&["pass"; 60]) else { return };
    folder.shell(&format!("ulimit -n 48; inp2out {CHECK} -j60")).exits(0);
}

#[test]
fn threads_start_under_any_memory_limit() {
    transcript::leave_out("the statuses are the point");
    let Some(folder) = ordering(&["threads", "recurse"]) else { return };
    folder.run(&format!("{CHECK} --memory-limit 1000000")).exits(0).gives(&["ok", "ok"]);
}

#[test]
fn a_signal_is_a_crash_only_if_the_program_sent_it() {
    transcript::leave_out("a signal meets the run");
    let Some(folder) = ordering(&["kill", "raise", "abort", "stop"]) else { return };
    for mode in ["inp2out", "INP2OUT_NO_WATCH=1 inp2out"] {
        let run = folder.shell(&format!("{mode} {CHECK} --timeout 0.5")).exits(1);
        run.gives(&["crashed", "crashed", "crashed", "time-limit"]);
    }
    let Some(folder) = ordering(&["wait"]) else { return };
    let cases = [
        (CHECK, "KILL", "io-error"),
        (CHECK, "ABRT", "io-error"),
        (JUDGE, "TERM", "io-error"),
        ("check p --validator troubled.c --json", "KILL", "checker-error"),
    ];
    for (arguments, name, status) in cases {
        let (child, program) = start(&folder, arguments, 1);
        send(&folder, name, &program);
        let output = child.wait_with_output().unwrap();
        let said = String::from_utf8(output.stdout).unwrap();
        assert!(said.contains(status) && said.contains("from outside"), "{arguments}: {said}");
    }
}

#[test]
fn a_contestant_who_is_killed_from_outside_has_no_mark_yet() {
    transcript::leave_out("a signal meets the run");
    let folder = Folder::with(&[("Tasks/A/T1/A.INP", "wait"), ("Tasks/A/T1/A.OUT", "1")]);
    if !has("gcc") || !watches_files() {
        return;
    }
    folder.write("Class/an/A.c", include_str!("../programs/troubled.c"));
    for (name, code, status) in [("KILL", 1, "io-error"), ("USR1", 0, "ok")] {
        let (child, program) = start(&folder, "grade Class Tasks --json --time-limit 20", 1);
        send(&folder, name, &program);
        Finished::outside_transcript(child).exits(code).gives(&[status]);
    }
}

#[test]
fn a_pause_counts_towards_no_timeout() {
    transcript::leave_out("a signal meets the run");
    let Some(folder) = ordering(&["wait"]) else { return };
    for stops_command in [true, false] {
        let (child, program) = start(&folder, &format!("{CHECK} --timeout 1 --no-cache"), 1);
        let stopped = if stops_command { child.id().to_string() } else { program.clone() };
        send(&folder, "STOP", &stopped);
        std::thread::sleep(Duration::from_millis(1200));
        folder.shell(&format!("kill -USR1 {program}; kill -CONT {stopped}")).exits(0);
        Finished::outside_transcript(child).exits(0).gives(&["ok"]);
    }
}

#[test]
fn nothing_outlives_a_killed_helper_and_any_command_clears_up() {
    transcript::leave_out("a signal meets the run");
    let Some(folder) = ordering(&["daemon"]) else { return };
    let helper_of = |program: &str| {
        let stat = std::fs::read_to_string(format!("/proc/{program}/stat")).unwrap();
        stat.split(' ').nth(3).unwrap().to_owned()
    };
    let (child, program) = start(&folder, CHECK, 2);
    send(&folder, "KILL", &helper_of(&program));
    Finished::outside_transcript(child).exits(1).gives(&["io-error"]);
    assert_eq!(waiting(&folder), [""; 0]);

    folder.write("p/0.inp", "fork");
    let (mut child, program) = start(&folder, CHECK, 2);
    signal(&child, "STOP");
    send(&folder, "KILL", &helper_of(&program));
    wait_until("the programs end", || waiting(&folder).is_empty());
    child.kill().and_then(|()| child.wait()).unwrap();
    for entry in folder.temporary().read_dir().unwrap() {
        assert_eq!(entry.unwrap().metadata().unwrap().permissions().mode() & 0o077, 0);
    }
    folder.run("--version").exits(0);
    assert_eq!(folder.temporary().read_dir().unwrap().count(), 0);
}

#[test]
fn a_flood_on_standard_error_is_over_the_output_limit() {
    transcript::leave_out("the flood is shown");
    let folder = Folder::with(&[("s", "#!/bin/sh\nread n; yes >&2"), ("1.inp", "1\n")]);
    folder.shell("chmod +x s; inp2out solve ./s 1.inp --output-limit 1").exits(1).complains("output-limit");
}
