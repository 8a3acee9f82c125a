//! Programs that crash, hang, or take too much.

use crate::sandbox::{Sandbox, has, measures_programs};

const RUN: &str = "run p -s obedient.c --json";

/// A test for each of `orders`, named by its place.
fn ordering(orders: &[&str]) -> Option<Sandbox> {
    let sandbox =
        has("gcc").then(|| Sandbox::with(&[("obedient.c", include_str!("../programs/obedient.c"))]))?;
    orders.iter().enumerate().for_each(|(index, order)| sandbox.write(format!("p/{index}.inp"), order));
    Some(sandbox)
}

#[test]
fn a_crash_stores_nothing_and_is_explained() {
    let Some(sandbox) = ordering(&["abort", "exit 3", "say 7"]) else { return };
    sandbox.write("p/0.out", "old");
    let run = sandbox.run(&format!("{RUN} --in-place")).exits(1).gives(&["crashed", "crashed", "created"]);
    run.says("my last words").says("exit code 3").says(if cfg!(unix) { "SIGABRT" } else { "" });
    assert_eq!(sandbox.files("p"), ["0.inp", "0.out", "1.inp", "2.inp", "2.out"]);
    assert_eq!([sandbox.read("p/0.out"), sandbox.read("p/2.out")], ["old", "7\n"]);
    assert_eq!(sandbox.files("../tmp"), [""; 0]);
}

#[test]
fn a_sleeper_is_stopped() {
    let Some(sandbox) = ordering(&["sleep"]) else { return };
    sandbox.run(&format!("{RUN} --timeout 0.2")).exits(1).gives(&["time-limit"]).says("--timeout");
}

#[test]
fn a_slow_solution_gets_a_warning_and_its_answer() {
    let Some(sandbox) = ordering(&["compute 300"]).filter(|_| measures_programs()) else {
        return;
    };
    sandbox
        .run(&format!("{RUN} --time-limit 0.05"))
        .exits(0)
        .says("passes the time limit of 0.05 s on 1 test");
}

#[test]
fn endless_output_is_stopped_wherever_it_goes() {
    let Some(sandbox) = ordering(&["print 0", "write 0", "complain 0", "print 3", "print 2"]) else { return };
    let run = sandbox.run(&format!("{RUN} --output-limit 2")).exits(1);
    run.gives(&["output-limit", "output-limit", "output-limit", "output-limit", "created"]);
}

#[test]
fn large_and_binary_streams_pass_whole() {
    let unread = format!("say 1{}", " ".repeat(100 << 20));
    let Some(sandbox) = ordering(&["byte 255", "print 100", "complain 100", &unread]) else { return };
    #[cfg(target_os = "linux")] // Less room than any of those streams would take.
    sandbox.shell(&format!("ulimit -d 90000; inp2out {RUN} -j1")).exits(0);
    sandbox.run(RUN).exits(0);
    let answers = sandbox.snapshot("out/p");
    assert_eq!(
        [&answers["0.out"][..], &answers["2.out"], &answers["3.out"]],
        [&b"\xFF"[..], b"100\n", b"1\n"]
    );
    assert!(answers["1.out"] == vec![b'x'; 100 << 20]);
}

#[test]
fn recursion_has_the_whole_memory_limit() {
    let Some(sandbox) = ordering(&["recurse 1000000"]) else { return };
    #[cfg(target_os = "linux")]
    sandbox.shell(&format!("ulimit -s 8192; inp2out {RUN}")).gives(&["crashed"]).says("stack to 8192 KiB");
    if !cfg!(target_vendor = "apple") {
        sandbox.run(RUN).exits(0);
        assert_eq!(sandbox.read("out/p/0.out"), "1000000\n");
    }
}

#[test]
fn a_short_spike_of_memory_counts() {
    let Some(sandbox) = ordering(&["spike 70", "spike 30"]).filter(|_| measures_programs()) else { return };
    let run = sandbox.run(&format!("{RUN} --memory-limit 64")).exits(1).gives(&["memory-limit", "created"]);
    assert!((30 << 10..50 << 10).contains(&run.events("test")[1]["memory_kib"].as_u64().unwrap()), "{run:?}");
}

#[test]
#[cfg(target_os = "linux")]
fn a_tiny_program_is_tiny_while_the_tool_is_large() {
    let Some(sandbox) = ordering(&["say 1"]) else { return };
    // Reading a source of many short words is what makes the tool hold over 300 MiB.
    sandbox.write("large.c", format!("#if 0\n{}\n#endif\n", "a ".repeat(3_000_000)));
    sandbox.write("obedient.c", sandbox.read("obedient.c") + "#if 0\n#include \"large.c\"\n#endif\n");
    let run = sandbox.run(RUN).exits(0);
    assert!(run.events("test")[0]["memory_kib"].as_u64().unwrap() < 16 << 10, "{run:?}");
}

#[cfg(target_os = "linux")]
mod process_trees {
    use super::*;
    use crate::sandbox::{Run, signal, wait_until};

    /// How many processes run a program that was built in this sandbox.
    fn running(sandbox: &Sandbox) -> usize {
        let programs = std::fs::read_dir("/proc")
            .unwrap()
            .flatten()
            .flat_map(|entry| entry.path().join("exe").read_link());
        programs.filter(|program| program.starts_with(sandbox.temporary())).count()
    }

    #[test]
    fn children_end_with_their_test() {
        let Some(sandbox) = ordering(&["wait-for-child", "leave-child", "leave-daemon"]) else { return };
        sandbox.run(&format!("{RUN} --timeout 2")).gives(&["time-limit", "created", "created"]);
        assert_eq!(running(&sandbox), 0);
    }

    #[test]
    fn ctrl_c_ends_every_program_and_starts_no_more() {
        let Some(sandbox) = ordering(&["wait-for-child"; 100]) else { return };
        let child = sandbox.command(&format!("{RUN} -j2")).spawn().unwrap();
        wait_until("both tests and their children run", || running(&sandbox) == 4);
        signal(&child, "INT");
        Run::from(child.wait_with_output().unwrap()).exits(130).gives(&[]);
        assert_eq!((running(&sandbox), sandbox.files("../tmp").len()), (0, 0));
    }

    #[test]
    fn a_killed_run_leaves_no_program_and_the_next_clears_its_folders() {
        let Some(sandbox) = ordering(&["wait-for-child"]) else { return };
        let mut child = sandbox.command(RUN).spawn().unwrap();
        wait_until("the test and its child run", || running(&sandbox) == 2);
        child.kill().unwrap();
        child.wait().unwrap();
        wait_until("they end", || running(&sandbox) == 0);
        sandbox.write("p/0.inp", "say 1");
        sandbox.run(RUN).exits(0);
        assert_eq!(sandbox.files("../tmp"), [""; 0]);
    }
}
