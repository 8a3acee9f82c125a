//! `pack`: what it carries to keep the scores, and what it refuses.

use crate::folder::Folder;
use crate::pack::themis_folder;
use crate::pack_adapters::{ADDING, CHECKERS, problem};
use crate::pack_subtasks::contest;
use crate::themis::settings;
use crate::tools::has;
use crate::transcript;

const TABLE: &str = "it is a table of cases";

#[test]
fn each_difference_stops_the_judges_that_have_it_and_lossy_lists_it() {
    transcript::leave_out(TABLE);
    if !has("g++") || !has("python3") {
        return;
    }
    let needs = "subtask = [{ name = 'a', points = 1, range = [1, 1] }, { name = 'b', points = 2, range = [2, 3], needs = ['a'] }]";
    let with = |folder: Folder, name: &str, text: &str| {
        folder.write(name, text);
        folder
    };
    let python = "import sys\nif open(sys.argv[2]).read() != open(sys.argv[3]).read():\n  print('points 0.5', file=sys.stderr)\n  sys.exit(7)";
    let per_test = with(themis_folder(), "config.toml", "[[problem]]\ndir = 'SUM'");
    let mut rows = vec![
        (per_test, "limits per test", "dmoj vnoj kattis cms polygon"),
        (contest(1, "output_limit = 2"), "no output limit", "themis cms polygon"),
        (problem("checker", CHECKERS[1], needs), "partial score", "vnoj"),
        (with(contest(2, "checker = 'c.py'"), "c.py", python), "as points", "dmoj polygon"),
    ];
    if cfg!(unix) {
        rows.push((with(contest(1, "checker = 'bytes'"), "p/1.out", "1\r\n"), "the CR", "dmoj kattis"));
    }
    for (folder, words, judges) in rows {
        for judge in judges.split(' ') {
            let pack = format!("pack {judge} --to {judge}");
            folder.run(&pack).exits(2).complains(words).complains("--lossy");
            assert!(!folder.path(judge).exists());
            folder.run(&format!("{pack} --lossy --dry-run")).exits(0).complains(words);
        }
    }
}

#[test]
fn only_answers_that_the_solution_gives_are_packed() {
    transcript::leave_out(TABLE);
    let Some(folder) = has("gcc").then(|| contest(3, "")) else { return };
    folder.write("right.c", ADDING.replace("MORE", "0"));
    folder.write("wrong.c", ADDING.replace("MORE", "n == 3"));
    folder.write("crash.c", ADDING.replace("MORE", "n == 2 ? *(volatile int *)0 : 0"));
    folder.write("broken.c", "int main() { return }");
    let pack = |flags: &str| folder.run(&format!("pack dmoj --to d --dry-run {flags}"));
    pack("-s wrong.c --lossy").exits(2).complains("3.inp: wrong-answer");
    pack("-s crash.c --lossy").exits(2).complains("2.inp: crashed");
    pack("-s broken.c").exits(2).complains("--lossy");
    pack("-s broken.c --lossy").exits(0).complains("compile-error");

    // A run into `out` that fails says nothing of the answers beside the inputs.
    folder.run("run -s crash.c").exits(1);
    pack("").exits(0);
    std::fs::remove_dir_all(folder.path("out")).unwrap();
    folder.run("run -s crash.c --in-place").exits(1);
    pack("").exits(2).complains("the last run failed");
    pack("-s right.c").exits(0);

    (1..=3).for_each(|test| std::fs::remove_file(folder.path(format!("p/{test}.out"))).unwrap());
    folder.run("run -s wrong.c").exits(0);
    pack("-s right.c").exits(2).complains("3.inp: wrong-answer");
    folder.run("run -s crash.c").exits(1);
    pack("").exits(2).complains("the last run failed");
}

#[test]
fn answers_that_run_has_just_made_are_not_solved_again() {
    transcript::leave_out(TABLE);
    let Some(folder) = has("gcc").then(|| contest(3, "solution = 'pid.c'")) else { return };
    // No second run could confirm these answers.
    folder.write(
        "pid.c",
        ADDING.replace("MORE", "getpid()").replace("int main", "int getpid(void);\nint main"),
    );
    for place in ["--in-place", ""] {
        (1..=3).for_each(|test| std::fs::remove_file(folder.path(format!("p/{test}.out"))).unwrap());
        folder.run(&format!("run {place}")).exits(0);
        folder.run("pack dmoj --to d --dry-run").exits(0);
        folder.run("pack dmoj --to d --dry-run --no-cache").exits(2);
    }
}

#[test]
fn cms_gets_patterns_for_more_tests_than_it_can_count() {
    transcript::leave_out(TABLE);
    let keys = "subtask = [{ name = 'a', points = 1, range = [1, 600], scoring = 'min' },
        { name = 'b', points = 2, range = [601, 601], needs = ['a'] }]";
    let folder = contest(601, keys);
    folder.run("pack cms --to c").exits(0);
    let task = folder.read("c/task.yaml");
    assert!(task.contains("n_input: 601") && task.contains("[1, \"(000|001|"), "{task}");
    assert!(task.contains("|599)$\"]") && task.contains("|599|600)$\"]"), "{task}");
}

#[test]
#[cfg(target_os = "linux")]
fn a_cms_manager_gets_the_answer() {
    transcript::leave_out(TABLE);
    let main = r#"int n; char rest[9]; FILE *input = ARG(1); fscanf(input, "%d", &n); if (fscanf(input, "%8s", rest) == 1) return 3;
        printf("%d\n", n); fflush(stdout); return grade(stdin, ARG(3)) == 2 ? 0 : 1;"#;
    let Some(folder) = has("g++").then(|| problem("interactor", ("testlib", main), "")) else { return };
    (1..=3).for_each(|test| folder.write(format!("p/{test}.out"), format!("{}\n", test + 5)));
    folder.write("echo.c", ADDING.replace("MORE", "0"));
    folder.write("right.c", ADDING.replace("MORE", "5"));
    folder.run("pack cms --to c").exits(0);
    folder.run("judge c -p right.c -p echo.c --json").exits(1).gives(&[
        "ok",
        "ok",
        "ok",
        "wrong-answer",
        "wrong-answer",
        "wrong-answer",
    ]);
    folder.run("pack dmoj c --to d").exits(2).complains("hold their answers");
}

#[test]
fn a_checker_of_ours_compares_every_output_on_themis() {
    transcript::leave_out(TABLE);
    let files = [("p/T1/SUM.INP", "1"), ("p/T1/p.out", "1"), ("p/T1/q.out", "2")];
    let Some(folder) = has("g++").then(|| Folder::with(&files)) else { return };
    folder.write("p/Settings.cfg", settings(r#"OutputFile="p.out|q.out""#, ""));
    let source = r#"#include <stdio.h>
        int main() { fputs("1", fopen("p.out", "w")); fputs("SECOND", fopen("q.out", "w")); }"#;
    folder.write("near.c", source.replace("SECOND", "2.01"));
    folder.write("far.c", source.replace("SECOND", "3"));
    folder.run("pack themis p --checker float:0.1 --to t").exits(0);
    folder.run("judge t/p -p near.c -p far.c --json").exits(1).gives(&["ok", "wrong-answer"]);
}
