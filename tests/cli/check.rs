//! `check`, and how `run` respects a checker.

use crate::folder::{Folder, MAZE, SUM_IN_C};
use crate::tools::has;
use crate::transcript;

#[test]
fn every_kind_of_fault_is_found_and_nothing_changes() {
    let _transcript = transcript::start();
    let folder = Folder::with(&[
        ("p/1.inp", MAZE),
        ("p/1.out", "\u{FEFF}2 \r\n\r\n"),
        ("p/2.inp", "4 2\r\n....\r\n....\r\n"),
        ("p/2.out", "3\n"),
        ("p/3.inp", "\n 2 2\n. .\n.."),
        ("p/4.inp", "1 1\n.\n"),
        ("p/5.out", "1\n"),
    ]);
    let before = folder.snapshot("");
    folder.run("check p -t robot --json").exits(1).gives(&[
        "ok",
        "wrong-answer",
        "missing-answer",
        "invalid-input",
    ]);
    folder.run("check p --json").exits(1).gives(&[
        "unverified",
        "unverified",
        "missing-answer",
        "missing-answer",
    ]);
    assert_eq!(folder.snapshot(""), before);
}

#[test]
fn answers_come_from_out_only_if_none_is_beside_the_inputs() {
    let _transcript = transcript::start();
    let folder = Folder::with_mazes(&["p/1.inp", "p/2.inp"]);
    folder.run("run p -t robot").exits(0);
    folder.run("check p -t robot").exits(0);
    folder.write("p/1.out", "2");
    folder.run("check p -t robot").exits(1);
}

#[test]
fn another_right_answer_is_kept_unless_forced() {
    let _transcript = transcript::start();
    let folder = Folder::with(&[
        ("p/1.inp", "1\nA 1 C 3\n"),
        ("p/1.out", "2 A 1 B 2 C 3\n"),
        ("p/2.inp", "1\nA 1 C 3\n"),
        ("p/2.out", "Impossible\n"),
    ]);
    folder.run("run p -t bishop --in-place --json").exits(0).gives(&["unchanged", "updated"]);
    assert_eq!(folder.read("p/1.out"), "2 A 1 B 2 C 3\n");
    folder.run("run p -t bishop --in-place --json --force").exits(0).gives(&["updated", "unchanged"]);
}

#[test]
fn a_type_holds_the_users_solution_to_its_rules() {
    let _transcript = transcript::start();
    let always_2 = "#include <stdio.h>\nint main() { puts(\"2\"); }";
    let files = [("a.c", always_2), ("p/1.inp", MAZE), ("p/2.inp", "2 2\n..\n..\n"), ("p/3.inp", "x")];
    let Some(folder) = has("gcc").then(|| Folder::with(&files)) else { return };
    folder.run("run p -s a.c -t robot --json").exits(1).gives(&["created", "wrong-answer", "invalid-input"]);
    assert_eq!(folder.files("out/p"), ["1.out", "timing.csv"]);
    folder.run("run p -s a.c").exits(0);
    folder.run("check p -s a.c -t robot --json").exits(1).gives(&["ok", "wrong-answer", "invalid-input"]);
}

/// Each test is `1 2`, with one of `answers` stored.
pub fn sums_answered(answers: &[&str]) -> Option<Folder> {
    let folder = has("gcc").then(|| Folder::with(&[("sum.c", SUM_IN_C)]))?;
    for (index, answer) in answers.iter().enumerate() {
        folder.write(format!("p/Test{index}/Sum.inp"), "1 2\r\n");
        folder.write(format!("p/Test{index}/Sum.out"), answer);
    }
    Some(folder)
}

#[test]
fn comparers_decide_what_is_right_and_what_is_replaced() {
    let _transcript = transcript::start();
    let Some(folder) = sums_answered(&["3\r\n", "3.0001\n", "\n3\n"]) else { return };
    let check = |comparer| folder.run(&format!("check p -s sum.c --json --checker {comparer}"));
    check("lines").exits(1).gives(&["ok", "wrong-answer", "wrong-answer"]);
    check("words").exits(1).gives(&["ok", "wrong-answer", "ok"]);
    check("float:1e-4").exits(0).gives(&["ok"; 3]);
    check("wrods").exits(2);
    let run = |comparer| folder.run(&format!("run p -s sum.c --in-place --json -n --checker {comparer}"));
    run("words").exits(0).gives(&["unchanged", "updated", "unchanged"]);
    run("float:1e-4").exits(0).gives(&["unchanged", "updated", "updated"]);
    // Only `bytes` keeps the line ends that a program prints.
    let (first, printed) = if cfg!(windows) { ("unchanged", "3\r\n") } else { ("updated", "3\n") };
    folder
        .run("run p -s sum.c --in-place --json --checker bytes")
        .exits(0)
        .gives(&[first, "updated", "updated"]);
    assert_eq!(folder.read("p/Test0/Sum.out"), printed);
}

#[test]
#[cfg(target_os = "linux")]
fn long_answers_compare_in_flat_memory() {
    let _transcript = transcript::start();
    let folder = Folder::with(&[("s", "#!/bin/sh\ncat"), ("p/1.inp", &"7".repeat(100 << 20))]);
    folder.write("p/1.out", "7".repeat((100 << 20) - 1) + "8");
    folder.shell("chmod +x s; ulimit -d 40000; inp2out check p -s s -j1").exits(1);
}

#[test]
fn a_validator_gets_clean_text_and_guards_run_too() {
    let _transcript = transcript::start();
    let validator = r#"#include <stdio.h>
        int main() { int a, b; scanf("%d %d", &a, &b); if (getchar() != '\n' || getchar() != EOF) return 3;
            if (a > 5) return fputs("a is too large", stderr), 43; return a == 1 ? 0 : 42; }"#;
    let files = [
        ("sum.c", SUM_IN_C),
        ("v.c", validator),
        ("p/1.inp", "1 2\r\n"),
        ("p/2.inp", "2 2"),
        ("p/3.inp", "9 2\n"),
    ];
    let Some(folder) = has("gcc").then(|| Folder::with(&files)) else { return };
    folder.run("run p -s sum.c --validator v.c --json").exits(1).gives(&[
        "created",
        "created",
        "invalid-input",
    ]);
    folder.run("check p --validator v.c --json").exits(1).gives(&[
        "unverified",
        "unverified",
        "invalid-input",
    ]);
}
