//! `grade` holds a program to the contest's file names, and to the contest's compiler.

use crate::class::{GRADE, contest, sum_after, sum_with_files};
use crate::run::Finish;
use crate::themis::settings;
use crate::tools::has;
use crate::transcript;

/// On the test `0 0`, a program that never gets its input is right by chance.
#[test]
fn only_the_names_and_streams_that_the_problem_allows_score() {
    let _transcript = transcript::start();
    if !has("gcc") {
        return;
    }
    let either = sum_after(
        r#"if (fopen("SUM.INP", "r")) freopen("SUM.INP", "r", stdin), freopen("SUM.OUT", "w", stdout)"#,
    );
    let folder = contest(&[
        ("1/SUM.c", &sum_after("")),
        ("2/SUM.c", &sum_with_files("sum.inp", "Sum.Out")),
        ("3/SUM.c", &either),
        ("4/SUM.c", &sum_with_files("input.txt", "SUM.OUT")),
        ("5/SUM.c", &sum_with_files("SUM.INP", "output.txt")),
        ("6/SUM.c", &sum_with_files("D:\\bai\\SUM.INP", "SUM.OUT")),
        ("7/SUM.c", &sum_with_files("input.txt", "output.txt")),
    ]);
    let cases = [
        ("", "123"),
        ("--io files", "23"),
        ("--io streams", "13"),
        ("--io files --input-file INPUT.TXT --output-file OUTPUT.TXT", "7"),
    ];
    // The second is as on a system that cannot watch a program.
    for (no_watch, sandbox) in [("", ""), ("1", "--no-sandbox")] {
        for (flags, scoring) in cases {
            let run = folder
                .command(&format!("{GRADE} --json {sandbox} {flags}"))
                .env("INP2OUT_NO_WATCH", no_watch)
                .finish()
                .exits(0);
            let marks = run.marks().into_iter().filter(|mark| !mark.ends_with(" 0/2"));
            assert_eq!(
                marks.map(|mark| mark.replace(" 2/2", "")).collect::<String>(),
                scoring,
                "{flags}\n{run}"
            );
        }
    }
}

#[test]
fn settings_of_themis_give_the_names_and_the_marks() {
    let _transcript = transcript::start();
    if !has("gcc") {
        return;
    }
    let folder =
        contest(&[("A/SUM.c", &sum_with_files(".\\sum.inp", "SUM.OUT")), ("B/SUM.c", &sum_after(""))]);
    let attributes = r#"OutputFile="SUM.OUT" UseStdIn="false" UseStdOut="false" Mark="2.5""#;
    folder.write("Tasks/SUM/Settings.cfg", settings(attributes, ""));
    assert_eq!(folder.run(&format!("{GRADE} --json")).exits(0).marks(), ["A 5/5", "B 0/5"]);
}

#[test]
fn only_what_the_contests_compiler_takes_is_patched() {
    let _transcript = transcript::start();
    if !has("g++") {
        return;
    }
    let body = r#"{ int a, b; scanf("%d%d", &a, &b); printf("%I64d", (__int64)a + b); }"#;
    let source = |start: &str| format!("#include <cstdio>\n{start} {body}");
    let folder = contest(&[
        ("typeless/SUM.cpp", &source("main()")),
        ("headers/SUM.cpp", &source("#include <Math.h>\n#include <conio.h>\nint y1;\nint main()")),
        ("mingw/SUM.cpp", &source("#include <cstdlib>\nchar text[9], *end = itoa(1, text, 2);\nint main()")),
        ("void/SUM.cpp", &source("void main()")),
        ("permissive/SUM.cpp", &source("int *lost = 1;\nint main()")),
    ]);
    let run = folder.run(&format!("{GRADE} --json")).exits(0);
    assert_eq!(run.marks(), ["headers 2/2", "mingw 2/2", "typeless 2/2", "permissive 0/2", "void 0/2"]);
    assert_eq!(run.field("status").iter().filter(|status| *status == "compile-error").count(), 4);
}

#[test]
fn a_file_beside_the_tests_is_given_only_if_it_is_declared() {
    let _transcript = transcript::start();
    if !has("gcc") {
        return;
    }
    let folder = contest(&[("A/SUM.c", &sum_after(r#"if (!fopen("hint.txt", "r")) return 1"#))]);
    folder.write("Tasks/SUM/Test01/hint.txt", "1");
    assert_eq!(folder.run(&format!("{GRADE} --json")).exits(0).marks(), ["A 0/2"]);
    assert_eq!(
        folder.run(&format!("{GRADE} --json --data Tasks/SUM/Test01/hint.txt")).exits(0).marks(),
        ["A 2/2"]
    );
}

#[test]
fn a_program_that_only_tries_a_wrong_name_and_needs_no_input_keeps_its_points() {
    let _transcript = transcript::start();
    if !has("gcc") {
        return;
    }
    let start = "#include <stdio.h>\nint a;\nint main() { FILE *input = fopen(\"input.txt\", \"r\");";
    let folder = contest(&[
        ("reads/SUM.c", &format!("{start} if (input) fscanf(input, \"%d\", &a); printf(\"%d\", a); }}")),
        ("tries/SUM.c", &format!("{start} puts(\"0\"); }}")),
    ]);
    assert_eq!(folder.run(&format!("{GRADE} --json")).exits(0).marks(), ["tries 1/2", "reads 0/2"]);
}

#[test]
fn a_large_input_file_is_no_output() {
    let _transcript = transcript::start();
    if !has("gcc") {
        return;
    }
    let folder = contest(&[("A/SUM.c", &sum_with_files("SUM.INP", "SUM.OUT"))]);
    folder.write("Tasks/SUM/Test01/SUM.INP", "1 2".to_owned() + &" 0".repeat(1 << 20));
    for command in [GRADE, "judge Tasks/SUM -p Class/A/SUM.c", "check Tasks/SUM -s Class/A/SUM.c"] {
        folder.run(&format!("{command} --output-limit 1 --json")).exits(0).gives(&["ok"; 2]);
    }
}

/// `io_uring_enter` can open files unseen, so the program runs again as on a system that cannot watch it.
#[test]
fn the_rules_hold_for_a_program_that_cannot_be_watched() {
    let _transcript = transcript::start();
    if !has("gcc") || !crate::tools::watches_files() {
        return;
    }
    let reading = |name: &str| {
        let start = format!("syscall(426, -1, 0, 0, 0, 0, 0); freopen({name:?}, \"r\", stdin)");
        format!("#include <unistd.h>\n{}", sum_after(&start))
    };
    let folder = contest(&[("A/SUM.c", &reading("sum.inp")), ("B/SUM.c", &reading("input.txt"))]);
    assert_eq!(folder.run(&format!("{GRADE} --json --no-sandbox")).exits(0).marks(), ["A 2/2", "B 0/2"]);
}
