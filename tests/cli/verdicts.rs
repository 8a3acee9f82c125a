//! `check`, `judge` and `gen` do again only what a change has touched.

use crate::folder::{Folder, SUM_IN_C};
use crate::tools::{has, measures_programs};
use crate::transcript;

fn answered() -> Option<Folder> {
    let tests = [("p/1.inp", "1 2"), ("p/1.out", "3"), ("p/2.inp", "2 2"), ("p/2.out", "5")];
    has("gcc").then(|| Folder::with(&[&tests[..], &[("a.c", SUM_IN_C), ("b.c", SUM_IN_C)]].concat()))
}

/// `c` for each test that was cached, and `-` for each other.
#[track_caller]
fn cached(folder: &Folder, command: &str, code: i32) -> String {
    let cached = folder.run(&format!("{command} --json")).exits(code).field("cached");
    cached.iter().map(|cached| if cached == "true" { 'c' } else { '-' }).collect()
}

#[test]
fn a_kept_verdict_is_the_one_that_was_given_with_its_figures() {
    let _transcript = transcript::start();
    let Some(folder) = answered() else { return };
    let before = folder.snapshot("");
    for command in ["check p -s a.c --json", "judge p -p a.c --json"] {
        let [fresh, kept] = [(); 2].map(|()| folder.run(command).exits(1).gives(&["ok", "wrong-answer"]));
        assert_eq!([fresh.field("cached"), kept.field("cached")], [["false"; 2], ["true"; 2]]);
        for field in ["message", "output", "score", "cpu_ms", "memory_kib"] {
            assert_eq!(fresh.field(field), kept.field(field), "{field}");
        }
    }
    assert_eq!(folder.snapshot(""), before);
}

#[test]
fn a_change_touches_only_its_own_verdicts() {
    let _transcript = transcript::start();
    const JUDGE: &str = "judge p -p a.c -p b.c";
    let Some(folder) = answered() else { return };
    assert_eq!(cached(&folder, JUDGE, 1), "----");
    folder.write("p/2.out", "4");
    assert_eq!(cached(&folder, JUDGE, 0), "c-c-");
    folder.write("p/1.inp", "2 1");
    assert_eq!(cached(&folder, JUDGE, 0), "-c-c");
    folder.write("b.c", SUM_IN_C.replace("a + b", "a * b"));
    assert_eq!(cached(&folder, JUDGE, 1), "cc--");
    for flags in ["--no-cache", "--checker words", "--time-limit 2", "--memory-limit 99"] {
        assert_eq!(cached(&folder, JUDGE, 1).len(), 4);
        assert_eq!(cached(&folder, &format!("{JUDGE} {flags}"), 1), "----", "{flags}");
    }
}

#[test]
fn a_new_validator_is_heard_and_lints_are_repeated() {
    let _transcript = transcript::start();
    const CHECK: &str = "check p -s a.c --validator v.c --json";
    let Some(folder) = answered() else { return };
    folder.write("p/2.inp", "1 2");
    folder.write("v.c", "int main() { return 0; }");
    for _ in 0..2 {
        folder.run(CHECK).exits(1).gives(&["ok", "wrong-answer"]);
    }
    folder.write("v.c", "int main() { return 1; }");
    folder.run(CHECK).exits(1).gives(&["invalid-input"; 2]);
}

#[test]
fn shards_leave_a_last_run_nothing_to_do() {
    let _transcript = transcript::start();
    let Some(folder) = answered() else { return };
    let shards =
        [1, 2].map(|part| folder.command(&format!("judge p -p a.c --shard {part}/2")).spawn().unwrap());
    assert_eq!(shards.map(|shard| shard.wait_with_output().unwrap().status.code()), [Some(0), Some(1)]);
    assert_eq!(cached(&folder, "judge p -p a.c", 1), "cc");
}

#[test]
fn a_time_near_its_limit_is_measured_again() {
    let _transcript = transcript::start();
    let source = "#include <stdio.h>\n#include <time.h>\n\
        int main() { int ms; scanf(\"%d\", &ms); while (clock() < CLOCKS_PER_SEC / 1000 * ms); puts(\"0\"); }";
    let Some(folder) = (has("gcc") && measures_programs()).then(|| Folder::with(&[("a.c", source)])) else {
        return;
    };
    for (number, milliseconds) in [0, 340, 440, 9000].into_iter().enumerate() {
        folder.write(format!("p/{number}.inp"), milliseconds.to_string());
        folder.write(format!("p/{number}.out"), "0");
    }
    let [_, again] = [(); 2].map(|()| cached(&folder, "judge p -p a.c --time-limit 0.4", 1));
    assert_eq!(again, "c--c");
}

#[test]
fn gen_skips_a_test_whose_generator_arguments_and_seed_are_unchanged() {
    let _transcript = transcript::start();
    let generator =
        "#include <stdio.h>\nint main(int n, char **words) { printf(\"%s %.4s\\n\", words[1], words[2]); }";
    let plan = |last| {
        format!(
            "[[problem]]\ndir = 'q'\nsolution = 'a.c'\ngenerator = 'g.c'\ntests = [{{ args = [1] }}, {{ args = [{last}] }}]"
        )
    };
    let Some(folder) = answered() else { return };
    folder.write("g.c", generator);
    folder.write("config.toml", plan(2));
    assert_eq!([(); 2].map(|()| cached(&folder, "gen", 0)), ["--", "cc"]);
    folder.write("config.toml", plan(3));
    assert_eq!(cached(&folder, "gen", 0), "c-");
    std::fs::remove_file(folder.path("q/Test01/q.OUT")).unwrap();
    assert_eq!(cached(&folder, "gen", 0), "-c");
    assert_eq!(cached(&folder, "gen --seed 2", 0), "--");
    folder.write("g.c", generator.replace(".4", ".3"));
    assert_eq!(cached(&folder, "gen --seed 2", 0), "--");
}

#[test]
#[cfg(target_os = "linux")]
fn the_progress_line_names_what_is_being_compiled() {
    transcript::leave_out("the progress line is drawn by the clock");
    let Some(folder) = answered().filter(|_| has("script")) else { return };
    folder
        .shell("TERM=xterm script -qec 'stty cols 100; inp2out run p -s a.c' /dev/null")
        .exits(0)
        .prints("compiling a.c");
}
