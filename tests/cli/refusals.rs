//! Only a real input is answered, only by the right program, and only with an answer.

use crate::folder::{Folder, MAZE};
use crate::run::Finish;
use crate::tools::has;
use crate::transcript;

const TABLE: &str = "each row of the table is asserted";
const POINTER: &str = "version https://git-lfs.github.com/spec/v1\r\noid sha256:ab\r\nsize 9\r\n";
const ECHO: &str = "#include <stdio.h>\nint main() { for (int c; (c = getchar()) >= 0;) putchar(c); }";

/// The problem `p`, whose solution prints its input. A test is an input and maybe an answer.
fn echoed(keys: &str, tests: &[(&str, Option<&str>)]) -> Option<Folder> {
    let config = format!("[[problem]]\ndir = 'p'\nsolution = 'echo.c'\n{keys}");
    let folder = has("gcc").then(|| Folder::with(&[("echo.c", ECHO), ("config.toml", &config)]))?;
    for (number, (input, answer)) in (1..).zip(tests) {
        folder.write(format!("p/{number}.inp"), input);
        if let Some(answer) = answer {
            folder.write(format!("p/{number}.out"), answer);
        }
    }
    Some(folder)
}

#[test]
fn a_pointer_or_a_conflict_is_no_input_and_no_answer() {
    transcript::leave_out(TABLE);
    let late = "7\n".repeat(100_000) + "<<<<<<< ours\n1\n||||||| base\n=======\n2\n>>>>>>> theirs";
    let signs = "<<<<<<<\n=======\n>>>>>>>\n<<<<<<< =\n=======\n>>>>>>> <\n";
    let marked = format!("\u{FEFF}{POINTER}");
    let inputs = [POINTER, &marked, "/annex/objects/SHA256E-s9--ab.inp\n", &late, signs];
    let Some(folder) = echoed("", &inputs.map(|input| (input, Some(signs)))) else { return };
    for (command, last) in [("run --in-place", "unchanged"), ("check", "ok"), ("judge", "ok")] {
        let invalid = "invalid-input";
        folder.run(&format!("{command} --json")).exits(1).gives(&[invalid, invalid, invalid, invalid, last]);
    }
    folder.run("pack cms --to c").exits(2).complains("git lfs pull");
    for solver in ["echo.c", "robot"] {
        assert_eq!(
            folder.run(&format!("solve {solver} p/1.inp")).exits(1).complains("git lfs pull").stdout,
            ""
        );
    }

    for number in 1..5 {
        folder.write(format!("p/{number}.inp"), signs);
    }
    folder.write("p/1.out", POINTER);
    folder.write("p/2.out", &late);
    for command in ["check", "judge"] {
        let missing = "missing-answer";
        folder.run(&format!("{command} --json")).exits(1).gives(&[missing, missing, "ok", "ok", "ok"]);
    }
    folder.run("run --in-place").exits(0);
    folder.run("check").exits(0);
    folder.write("table.txt", POINTER);
    folder.run("run --data table.txt").exits(1).prints("table.txt to the program: it is a Git LFS pointer");
}

#[test]
fn nothing_on_every_test_is_stored_only_on_the_users_word() {
    transcript::leave_out(TABLE);
    let Some(folder) = echoed("", &[("", Some("")), (" \n", Some("5")), ("\n", None)]) else { return };
    let before = folder.snapshot("p");
    for flags in ["-j1", "-j3", "--in-place"] {
        folder.run(&format!("run --json {flags}")).exits(1).gives(&["no-output"; 3]).prints("--force");
    }
    folder.run("run p/3.inp --json").exits(1).gives(&["no-output"]);
    assert_eq!((folder.snapshot("p"), folder.files("out/p")), (before, vec!["timing.csv".into()]));
    folder.run("run --force").exits(0);
    folder.run("run --json").exits(1).gives(&["no-output"; 3]);
    folder.write("p/2.out", "\r\n");
    folder.run("run").exits(0);
}

#[test]
fn one_empty_answer_among_others_is_ordinary() {
    transcript::leave_out(TABLE);
    let Some(folder) = echoed("", &[("", Some("old")), ("", None), ("1", None)]) else { return };
    folder.run("run p/2.inp --json").exits(0).gives(&["created"]);
    folder.run("run --in-place -j1 --json").exits(0).gives(&["updated", "created", "created"]);
    folder.write("p/0.inp", "");
    let run = folder.run("run --in-place -j1 --json").exits(0);
    assert_eq!(run.field("cached"), ["false", "true", "true", "true"]);
}

#[test]
fn gen_stores_no_answers_that_are_all_empty() {
    transcript::leave_out(TABLE);
    let plan = "generator = 'gen.c'\n[[problem.tests]]\nargs = ['a']\n[[problem.tests]]\nargs = ['b']";
    let Some(folder) = echoed(plan, &[]) else { return };
    folder.write("gen.c", "#include <stdio.h>\nint main(int n, char **words) { puts(words[1]); }");
    folder.write("echo.c", ECHO.replace("putchar", "if (c == 'c') putchar"));
    folder.run("gen --json").exits(1).gives(&["no-output"; 2]);
    folder.run("gen --json -n --force").exits(0).gives(&["created"; 2]);
    folder.write("echo.c", ECHO.replace("putchar", "if (c == 'b') putchar"));
    folder.run("gen --json -j1").exits(0).gives(&["created"; 2]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_result_that_cannot_be_printed_is_a_failure() {
    transcript::leave_out(TABLE);
    let Some(folder) = echoed("", &[(MAZE.trim_end(), None), ("no line end", None)]) else { return };
    for command in ["solve robot p/1.inp", "solve echo.c p/2.inp", "show robot p/1.inp", "init p -n"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let full = std::fs::OpenOptions::new().write(true).open("/dev/full").unwrap();
        for run in
            [folder.command(command).stdout(writer).finish(), folder.command(command).stdout(full).finish()]
        {
            run.exits(1).complains("error: cannot write to standard output");
        }
    }
}

#[test]
fn the_config_holds_from_any_folder() {
    transcript::leave_out(TABLE);
    let config =
        "out = 'made'\n[[problem]]\ndir = 'y/p'\ntype = 'robot'\n[[problem]]\ndir = 'y/q'\ntype = 'robot'";
    let folder = Folder::with_mazes(&["set/y/p/1.inp", "set/y/q/1.inp", "far/r/1.inp"]);
    folder.write("set/config.toml", config);
    folder.write("config.toml", "title = 'the config of another tool'");
    let run = |place, command: &str| folder.command(command).current_dir(folder.path(place)).finish();
    let absolute = format!("'{}'", folder.path("set/y/p/1.inp").display());
    for (place, path) in [("set/y", "p"), ("set/y/p", "1.inp"), ("far", "../set/y/p"), ("far", &absolute)] {
        run(place, &format!("run {path}")).exits(0);
        run(place, &format!("check {path} --json")).exits(0).gives(&["ok"]);
        assert_eq!(folder.read("set/made/p/1.out"), "2\n");
        std::fs::remove_dir_all(folder.path("set/made")).unwrap();
    }
    for (place, command) in
        [("set/y", "run -t bishop"), ("set/y", "gen . -t bishop"), ("far", "run ../set -t bishop")]
    {
        run(place, command).exits(2).complains("several configured problems");
    }
    assert_eq!(folder.files("far"), ["r/1.inp"]);
    run("far", "run r -t robot").exits(0);
    assert_eq!(folder.read("far/out/r/1.out"), "2\n");
    folder.write("far/config.toml", "[[problem]]\ndir = 'r'\ntype = 'robot'");
    run("far", "run r ../set/y").exits(2).complains("--config");
}

#[test]
fn an_old_copy_does_not_beat_a_mended_solution() {
    transcript::leave_out(TABLE);
    let tests = [("x", Some("x")), ("aa", Some("aa")), ("bb", Some("bb")), ("xx", None)];
    let Some(folder) = echoed("", &tests) else { return };
    folder.write("mended.c", ECHO.replace("putchar(c)", "putchar(c == 'x' ? 'y' : c)"));
    folder.write("q/1.inp", MAZE);
    let config = |candidates| {
        format!("[[problem]]\ndir = 'p'\ncandidates = [{candidates}]\n[[problem]]\ndir = 'q'\ntype = 'robot'")
    };
    folder.write("config.toml", config("'mended.c', 'echo.c'"));
    for (command, code) in [("run p --in-place", 2), ("run --in-place", 1), ("check p/2.inp", 1)] {
        folder.run(command).exits(code).complains("mended.c reproduces 2 of 3").complains("`solution`");
    }
    assert!(!folder.path("p/4.out").exists());
    folder.write("config.toml", config("'echo.c', 'mended.c'"));
    folder.run("run --in-place").exits(0);
}

#[test]
fn a_tolerance_is_kept_to_the_digit_or_refused() {
    transcript::leave_out(TABLE);
    let long = "1".repeat(400);
    let rows = [
        ("18014398509481985", "18014398509481984", "wrong-answer"),
        ("0.10000000000000000001", "0.1", "wrong-answer"),
        ("1e-400", "0", "wrong-answer"),
        (&long[..], &format!("+0{long}.0")[..], "ok"),
        ("-0.0 1200", "0 1.2E3", "ok"),
    ];
    let Some(folder) = echoed("", &rows.map(|(output, answer, _)| (output, Some(answer)))) else { return };
    let statuses = rows.map(|row| row.2);
    folder.run("check --checker float:0 --json").exits(1).gives(&statuses);
    if has("g++") {
        folder.write("config.toml", "[[problem]]\ndir = 'p'");
        folder.run("pack kattis --checker float:0 --to k").exits(0);
        folder.run("check k -s echo.c --json").exits(1).gives(&statuses);
    }
    for tolerance in ["1", "1e9", "inf", "1e-16", "1e-400"] {
        folder.run(&format!("check --checker float:{tolerance}")).exits(2).complains("Give ");
    }
}

#[test]
fn a_package_keeps_the_tolerance_of_its_judge() {
    transcript::leave_out(TABLE);
    let Some(folder) = has("g++").then(|| Folder::with(&[("echo.c", ECHO)])) else { return };
    folder.write("k/data/secret/1.in", "18014398509481985 0.25");
    for (tolerance, answer) in [("0", "18014398509481984 0.25"), ("2", "18014398509481985 1.5")] {
        folder.write("k/problem.yaml", format!("name: k\nvalidator_flags: float_tolerance {tolerance}"));
        folder.write("k/data/secret/1.ans", answer);
        folder.run("check k -s echo.c --json").exits(0).gives(&["ok"]);
        folder.run("run k -s echo.c --in-place --json").exits(0).gives(&["updated"]);
    }
}
