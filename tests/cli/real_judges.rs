//! Packages in the hands of the programs that they are for. `.ci/full judges` installs those.

use crate::pack::themis_folder;
use crate::sandbox::{Run, SUM_IN_C, Sandbox};

const WITH_FILES: &str = r#"#include <stdio.h>
    int main() { freopen("sum.inp", "r", stdin); freopen("sum.out", "w", stdout);
        int a, b; scanf("%d %d", &a, &b); printf("%d\n", a + b); }"#;

/// The verdict on each test of `problems/p`.
fn dmoj_verdicts(sandbox: &Sandbox, source: &str) -> Vec<String> {
    let runtime = "{gcc11: /usr/bin/gcc, g++17: /usr/bin/g++}";
    sandbox.write(
        "judge.yml",
        format!("problem_storage_globs: [{:?}]\nruntime: {runtime}", sandbox.path("problems/*")),
    );
    sandbox.write("submission.c", source);
    let run = sandbox.shell("env -u TMPDIR -u TMP dmoj-cli -c judge.yml --no-ansi --skip-self-test -- submit p C11 submission.c").exits(0);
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
    let (sandbox, bishop) = (Sandbox::new(), include_str!("../programs/bishop.c"));
    sandbox.run("gen p -t bishop --count 8").exits(0);
    sandbox.run("pack dmoj p -t bishop --to problems/p").exits(0);
    assert_eq!(dmoj_verdicts(&sandbox, bishop), ["AC"; 8]);
    assert!(dmoj_verdicts(&sandbox, &format!("#define STANDS_STILL\n{bishop}")).contains(&"WA".into()));
    sandbox.run("pack dmoj p --to problems/p --force").exits(0);
    assert!(dmoj_verdicts(&sandbox, bishop).contains(&"WA".into()), "its answers are not ours");
}

#[test]
#[ignore = "needs dmoj-cli"]
fn dmoj_applies_each_kind_of_checker() {
    let sandbox = themis_folder();
    let cases = [
        ("lines", "a + b + (a == 4)", ["AC", "WA", "AC"]),
        ("bytes", "a + b", ["AC", "AC", "WA"]),
        ("float:0.15", "a + b + 1", ["WA", "AC", "AC"]),
        ("testlib.c", "a + b + a", ["WA", "AC", "WA"]),
    ];
    for (checker, printed, verdicts) in cases {
        sandbox.run(&format!("pack dmoj SUM --checker {checker} --to problems/p --force")).exits(0);
        assert_eq!(dmoj_verdicts(&sandbox, &SUM_IN_C.replace("a + b", printed)), verdicts, "{checker}");
    }
}

#[track_caller]
fn verify(sandbox: &Sandbox, arguments: &str) -> Run {
    sandbox.run(&format!("pack kattis {arguments} --to k --force")).exits(0);
    sandbox.shell("verifyproblem k -p config data validators submissions").says("k tested: 0 errors")
}

#[test]
#[ignore = "needs verifyproblem"]
fn verifyproblem_finds_no_error_in_a_built_in_type() {
    for kind in ["bishop", "checkers", "robot"] {
        let sandbox = Sandbox::new();
        sandbox.run(&format!("gen p -t {kind}")).exits(0);
        verify(&sandbox, &format!("p -t {kind}"));
    }
}

#[test]
#[ignore = "needs verifyproblem"]
fn verifyproblem_finds_no_error_in_a_themis_folder() {
    let sandbox = themis_folder();
    sandbox.write("files.c", WITH_FILES);
    sandbox.write("valid.py", "import sys\na, b = map(int, sys.stdin.read().split())");
    verify(&sandbox, "SUM -s sum.c").says("AC (4)");
    verify(&sandbox, "SUM -s files.c --validator valid.py --checker float:1e-6");
    sandbox.write("SUM/test10/sum.out", "10\r\n");
    verify(&sandbox, "SUM -s sum.c --checker bytes");
}
