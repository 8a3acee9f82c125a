//! Packages in the hands of the programs that they are for. `.ci/full judges` installs those.

use crate::folder::{Folder, SUM_IN_C};
use crate::pack::themis_folder;
use crate::run::Run;

const WITH_FILES: &str = r#"#include <stdio.h>
    int main() { freopen("sum.inp", "r", stdin); freopen("sum.out", "w", stdout);
        int a, b; scanf("%d %d", &a, &b); printf("%d\n", a + b); }"#;

/// The verdict on each test of `problems/p`.
fn dmoj_verdicts(folder: &Folder, source: &str) -> Vec<String> {
    let runtime = "{gcc11: /usr/bin/gcc, g++17: /usr/bin/g++}";
    folder.write(
        "judge.yml",
        format!("problem_storage_globs: [{:?}]\nruntime: {runtime}", folder.path("problems/*")),
    );
    folder.write("submission.c", source);
    let run = folder.shell("env -u TMPDIR -u TMP dmoj-cli -c judge.yml --no-ansi --skip-self-test -- submit p C11 submission.c").exits(0);
    let cases = run
        .stdout
        .lines()
        .filter_map(|line| line.trim().strip_prefix("Test case")?.split_whitespace().nth(1));
    let verdicts: Vec<_> = cases.map(String::from).collect();
    assert!(!verdicts.is_empty(), "{}{}", run.stdout, run.stderr);
    verdicts
}

#[test]
#[ignore = "needs dmoj-cli"]
fn dmoj_takes_other_right_answers_and_no_wrong_one() {
    let (folder, bishop) = (Folder::new(), include_str!("../programs/bishop.c"));
    folder.run("gen p -t bishop --count 8").exits(0);
    folder.run("pack dmoj p -t bishop --to problems/p").exits(0);
    assert_eq!(dmoj_verdicts(&folder, bishop), ["AC"; 8]);
    assert!(dmoj_verdicts(&folder, &format!("#define STANDS_STILL\n{bishop}")).contains(&"WA".into()));
    folder.run("pack dmoj p --to problems/p --force").exits(0);
    assert!(dmoj_verdicts(&folder, bishop).contains(&"WA".into()), "its answers are not ours");
}

#[test]
#[ignore = "needs dmoj-cli"]
fn dmoj_applies_each_kind_of_checker() {
    let folder = themis_folder();
    let cases = [
        ("lines", "a + b + (a == 4)", ["AC", "WA", "AC"]),
        ("bytes", "a + b", ["AC", "AC", "WA"]),
        ("float:0.15", "a + b + 1", ["WA", "AC", "AC"]),
        ("testlib.c", "a + b + a", ["WA", "AC", "WA"]),
    ];
    for (checker, printed, verdicts) in cases {
        folder.run(&format!("pack dmoj SUM --checker {checker} --to problems/p --force")).exits(0);
        assert_eq!(dmoj_verdicts(&folder, &SUM_IN_C.replace("a + b", printed)), verdicts, "{checker}");
    }
}

#[track_caller]
fn verify(folder: &Folder, arguments: &str) -> Run {
    folder.run(&format!("pack kattis {arguments} --to k --force")).exits(0);
    folder
        .shell("verifyproblem k -p config data validators submissions")
        .exits(0)
        .prints("k tested: 0 errors")
}

#[test]
#[ignore = "needs verifyproblem"]
fn verifyproblem_finds_no_error_in_a_built_in_type() {
    for kind in ["bishop", "checkers", "robot"] {
        let folder = Folder::new();
        folder.run(&format!("gen p -t {kind}")).exits(0);
        verify(&folder, &format!("p -t {kind}"));
    }
}

#[test]
#[ignore = "needs verifyproblem"]
fn verifyproblem_finds_no_error_in_a_themis_folder() {
    let folder = themis_folder();
    folder.write("files.c", WITH_FILES);
    folder.write("valid.py", "import sys\na, b = map(int, sys.stdin.read().split())");
    verify(&folder, "SUM -s sum.c").prints("AC (4)");
    verify(&folder, "SUM -s files.c --validator valid.py --checker float:1e-6");
    folder.write("SUM/test10/sum.out", "10\r\n");
    verify(&folder, "SUM -s sum.c --checker bytes");
}
