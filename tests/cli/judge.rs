//! `judge`, and the strength of the built-in test sets.

use crate::check::sums_answered;
use crate::folder::Folder;
use crate::themis::settings;
use crate::tools::{has, measures_programs};
use crate::transcript;

/// The default set passes our right program, and catches each of `mistakes`.
fn default_set_tells_apart(kind: &str, source: &str, mistakes: &[(&str, &str)]) {
    let Some(folder) = has("gcc").then(|| Folder::with(&[("a.c", source)])) else { return };
    let program =
        |file: &str, expect: &str| format!("[[problem.program]]\nfile = {file}\nexpect = '{expect}'\n");
    let mut config =
        format!("[[problem]]\ndir = 'p'\ntype = '{kind}'\ntime_limit = 2\n") + &program("'a.c'", "ok");
    for (mistake, verdict) in
        mistakes.iter().filter(|(_, verdict)| *verdict != "time-limit" || measures_programs())
    {
        config += &program(&format!("{{ file = 'a.c', flags = ['-O1', '-D{mistake}'] }}"), verdict);
    }
    folder.write("config.toml", config);
    folder.run("gen --count 20").exits(0);
    folder.run("judge").exits(0);
}

#[test]
fn the_robot_set_is_strong() {
    let _transcript = transcript::start();
    let mistakes = ["SWAPS_SIDES", "FOUR_DIRECTIONS", "BISECTS"].map(|mistake| (mistake, "wrong-answer"));
    default_set_tells_apart("robot", include_str!("../programs/robot.c"), &mistakes);
}

#[test]
fn the_checkers_set_is_strong() {
    let _transcript = transcript::start();
    let mistakes = [
        ("IGNORES_KINGS", "wrong-answer"),
        ("NEVER_RETURNS", "wrong-answer"),
        ("SEARCHES_FROM_EACH", "time-limit"),
    ];
    default_set_tells_apart("checkers", include_str!("../programs/checkers.c"), &mistakes);
}

#[test]
fn the_bishop_set_is_strong() {
    let _transcript = transcript::start();
    default_set_tells_apart(
        "bishop",
        include_str!("../programs/bishop.c"),
        &[("STANDS_STILL", "wrong-answer")],
    );
}

#[test]
fn marks_and_partial_scores_count_and_a_broken_program_stops_nothing() {
    let _transcript = transcript::start();
    let Some(folder) = sums_answered(&["3", "3", "4"]) else { return };
    folder.write(
        "p/Settings.cfg",
        settings(r#"Mark="2" UseStdIn="true" UseStdOut="true""#, r#"<TestCase Name="Test1" Mark="5"/>"#),
    );
    folder.write("broken.c", "broken");
    let run = folder.run("judge p --program broken.c --program sum.c --json").exits(1);
    assert_eq!(run.field("score"), ["0.0", "0.0", "0.0", "2.0", "5.0", "0.0"]);
    assert_eq!(run.field("program")[2..4], ["broken.c", "sum.c"]);
    run.gives(&["compile-error", "compile-error", "compile-error", "ok", "ok", "wrong-answer"]);
    folder.write("half.c", "#include <stdio.h>\nint main() { puts(\"0.5\"); }");
    folder.run("judge p -p sum.c --checker half.c --json").exits(1).gives(&["checker-error"; 3]);
    folder.write("config.toml", "[[problem]]\ndir = 'p'\nchecker = { file = 'half.c', protocol = 'themis' }");
    folder.run("judge p -p sum.c").exits(1);
}

#[test]
fn weak_tests_fail_the_run() {
    let _transcript = transcript::start();
    let Some(folder) = sums_answered(&["3"]) else { return };
    folder.write(
        "config.toml",
        "[[problem]]\ndir = 'p'\n[[problem.program]]\nfile = 'sum.c'\nexpect = 'wrong-answer'",
    );
    folder.run("judge").exits(1);
    folder.write("p/Test0/Sum.out", "4");
    folder.run("judge").exits(0);
    folder.run("run -s sum.c").exits(0);
    folder.run("judge").exits(2);
}

#[test]
#[cfg(unix)]
fn the_time_limit_is_on_cpu_time() {
    let _transcript = transcript::start();
    let script =
        "#!/bin/sh\nread what\nif [ $what = sleep ]; then sleep 0.6; else while :; do :; done; fi; echo 1";
    let folder = Folder::with(&[
        ("s", script),
        ("p/1.inp", "sleep\n"),
        ("p/1.out", "1"),
        ("p/2.inp", "spin\n"),
        ("p/2.out", "1"),
    ]);
    folder
        .shell("chmod +x s; inp2out judge p -p s --time-limit 0.3 --timeout 9 --json")
        .exits(1)
        .gives(&["ok", "time-limit"]);
}
