//! Programs that crash, hang, or take too much.

use crate::folder::Folder;
use crate::tools::{has, measures_programs, skip};
use crate::transcript;

const RUN: &str = "run p -s obedient.c --json";

/// A test for each of `orders`, named by its place.
fn ordering(orders: &[&str]) -> Option<Folder> {
    let folder =
        has("gcc").then(|| Folder::with(&[("obedient.c", include_str!("../programs/obedient.c"))]))?;
    orders.iter().enumerate().for_each(|(index, order)| folder.write(format!("p/{index}.inp"), order));
    Some(folder)
}

#[test]
fn a_crash_stores_nothing_and_is_explained() {
    let _transcript = transcript::start();
    let Some(folder) = ordering(&["abort", "exit 3", "say 7"]) else { return };
    folder.write("p/0.out", "old");
    folder.run(&format!("{RUN} --in-place")).exits(1).gives(&["crashed", "crashed", "created"]);
    assert_eq!(folder.files("p"), ["0.inp", "0.out", "1.inp", "2.inp", "2.out"]);
    assert_eq!([folder.read("p/0.out"), folder.read("p/2.out")], ["old", "7\n"]);
    assert_eq!(folder.files("../tmp"), [""; 0]);
}

#[test]
#[cfg(target_os = "linux")]
fn the_memory_of_the_starting_process_fails_no_program() {
    let _transcript = transcript::start();
    let Some(folder) = ordering(&["say 7"]) else { return };
    folder.run(&format!("{RUN} --memory-limit 3")).exits(0).gives(&["created"]);
}

#[test]
fn a_sleeper_is_stopped() {
    let _transcript = transcript::start();
    let Some(folder) = ordering(&["sleep"]) else { return };
    folder.run(&format!("{RUN} --timeout 0.2")).exits(1).gives(&["time-limit"]);
}

#[test]
fn a_slow_solution_gets_a_warning_and_its_answer() {
    let _transcript = transcript::start();
    let Some(folder) = ordering(&["compute 300"]).filter(|_| measures_programs()) else {
        return;
    };
    folder.run(&format!("{RUN} --time-limit 0.05")).exits(0);
}

#[test]
fn endless_output_is_stopped_wherever_it_goes() {
    let _transcript = transcript::start();
    let Some(folder) = ordering(&["print 0", "write 0", "complain 0", "print 3", "print 2"]) else { return };
    let run = folder.run(&format!("{RUN} --output-limit 2")).exits(1);
    run.gives(&["output-limit", "output-limit", "output-limit", "output-limit", "created"]);
}

#[test]
fn large_and_binary_streams_pass_whole() {
    let _transcript = transcript::start();
    let unread = format!("say 1{}", " ".repeat(100 << 20));
    let Some(folder) = ordering(&["byte 255", "print 100", "complain 100", &unread]) else { return };
    #[cfg(target_os = "linux")] // Less room than any of those streams would take.
    folder.shell(&format!("ulimit -d 90000; inp2out {RUN} -j1")).exits(0);
    folder.run(RUN).exits(0);
    let answers = folder.snapshot("out/p");
    assert_eq!(
        [&answers["0.out"][..], &answers["2.out"], &answers["3.out"]],
        [&b"\xFF"[..], b"100\n", b"1\n"]
    );
    assert!(answers["1.out"] == vec![b'x'; 100 << 20]);
}

#[test]
fn recursion_has_the_whole_memory_limit() {
    let _transcript = transcript::start();
    let Some(folder) = ordering(&["recurse 1000000"]) else { return };
    #[cfg(target_os = "linux")]
    folder.shell(&format!("ulimit -s 8192; inp2out {RUN}")).exits(1).gives(&["io-error"]);
    if cfg!(target_vendor = "apple") {
        return skip("macOS holds the stack to its hard limit");
    }
    folder.run(RUN).exits(0);
    assert_eq!(folder.read("out/p/0.out"), "1000000\n");
}

#[test]
fn a_short_spike_of_memory_counts() {
    let _transcript = transcript::start();
    let Some(folder) = ordering(&["spike 70", "spike 30"]).filter(|_| measures_programs()) else { return };
    let run = folder.run(&format!("{RUN} --memory-limit 64")).exits(1).gives(&["memory-limit", "created"]);
    assert!((30 << 10..50 << 10).contains(&run.events("test")[1]["memory_kib"].as_u64().unwrap()), "{run:?}");
}

#[test]
#[cfg(target_os = "linux")]
fn a_tiny_program_is_tiny_while_the_tool_is_large() {
    let _transcript = transcript::start();
    let Some(folder) = ordering(&["say 1"]) else { return };
    // Reading a source of many short words is what makes the tool hold over 300 MiB.
    folder.write("large.c", format!("#if 0\n{}\n#endif\n", "a ".repeat(3_000_000)));
    folder.write("obedient.c", folder.read("obedient.c") + "#if 0\n#include \"large.c\"\n#endif\n");
    let run = folder.run(RUN).exits(0);
    assert!(run.events("test")[0]["memory_kib"].as_u64().unwrap() < 32 << 10, "{run:?}");
}

#[cfg(target_os = "linux")]
mod process_trees {
    use super::*;
    use crate::run::{Finished, signal, wait_until};

    /// How many processes run a program that was built for this folder.
    fn running(folder: &Folder) -> usize {
        let programs = std::fs::read_dir("/proc")
            .unwrap()
            .flatten()
            .flat_map(|entry| entry.path().join("exe").read_link());
        programs.filter(|program| program.starts_with(folder.temporary())).count()
    }

    #[test]
    fn children_end_with_their_test() {
        let _transcript = transcript::start();
        let Some(folder) = ordering(&["wait-for-child", "leave-child", "leave-daemon"]) else { return };
        folder.run(&format!("{RUN} --timeout 2")).exits(1).gives(&["time-limit", "created", "created"]);
        assert_eq!(running(&folder), 0);
    }

    #[test]
    fn ctrl_c_ends_every_program_and_starts_no_more() {
        transcript::leave_out("a signal meets the run");
        let Some(folder) = ordering(&["wait-for-child"; 100]) else { return };
        let child = folder.command(&format!("{RUN} -j2")).spawn().unwrap();
        wait_until("both tests and their children run", || running(&folder) == 4);
        signal(&child, "INT");
        Finished::outside_transcript(child).exits(130).gives(&[]);
        assert_eq!((running(&folder), folder.files("../tmp").len()), (0, 0));
    }

    #[test]
    fn a_killed_run_leaves_no_program_and_the_next_clears_its_folders() {
        let _transcript = transcript::start();
        let Some(folder) = ordering(&["wait-for-child"]) else { return };
        let mut child = folder.command(RUN).spawn().unwrap();
        wait_until("the test and its child run", || running(&folder) == 2);
        child.kill().unwrap();
        child.wait().unwrap();
        wait_until("they end", || running(&folder) == 0);
        folder.write("p/0.inp", "say 1");
        folder.run(RUN).exits(0);
        assert_eq!(folder.files("../tmp"), [""; 0]);
    }
}

#[test]
fn the_contests_memory_limit_does_not_stop_a_validator() {
    let _transcript = transcript::start();
    let Some(folder) = ordering(&["spike 100"]).filter(|_| measures_programs()) else { return };
    folder.write("p/0.out", "100");
    folder.run("check p --validator obedient.c --memory-limit 64 --json").exits(0).gives(&["unverified"]);
}

#[test]
#[cfg(target_os = "linux")]
fn every_test_sees_the_same_cores() {
    let _transcript = transcript::start();
    let folder = Folder::with(&[("cores", "#!/bin/sh\nread n; grep Cpus_allowed_list /proc/self/status")]);
    (0..60).for_each(|number| folder.write(format!("p/{number}.inp"), "1\n"));
    let own = folder.shell("chmod +x cores; ./cores").exits(0).stdout;
    for answer in folder.run("run p -s cores --json").exits(0).field("output") {
        assert_eq!(folder.read(answer), own);
    }
}
