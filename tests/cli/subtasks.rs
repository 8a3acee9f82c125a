//! Subtasks, points, and what is expected of programs.

use serde_json::{Value, json};

use crate::folder::Folder;
use crate::tools::{has, measures_programs};
use crate::transcript;

/// Prints its input, but `0` for the numbers in the macro `WRONG`, and loops on those above `SLOW`.
const ECHO: &str = "#include <stdio.h>\nint main() { volatile int n; scanf(\"%d\", &n); while (n > SLOW); printf(\"%d\\n\", (WRONG) ? 0 : n); }";

/// Six tests. Each program is its condition for a wrong answer, its last quick input, and its `expect`.
fn contest(keys: &str, programs: &[(&str, usize, &str)]) -> Option<Folder> {
    let folder = has("gcc").then(Folder::new)?;
    let mut config = format!("[[problem]]\ndir = 'p'\ntime_limit = 0.1\n{keys}\n");
    for number in 1..=6 {
        ["inp", "out"].iter().for_each(|end| {
            folder.write(format!("p/Sub{}/{number}.{end}", 1 + number / 4), number.to_string())
        });
    }
    for (index, (wrong, slow, expect)) in programs.iter().enumerate() {
        folder.write(format!("{index}.c"), ECHO.replace("WRONG", wrong).replace("SLOW", &slow.to_string()));
        config += &format!("[[problem.program]]\nfile = '{index}.c'\nexpect = {expect}\n");
    }
    folder.write("config.toml", config);
    Some(folder)
}

const SUBTASKS: &str = "subtask = [
    { name = 'small', points = 10, files = 'sub1/*' },
    { name = 'all', points = 60, range = [1, 6], scoring = 'min' },
    { name = 3, points = 30, range = [5, 6], needs = ['small'] }]";

#[track_caller]
fn scores(folder: &Folder, flags: &str, code: i32) -> Vec<Value> {
    folder.run(&format!("judge --json {flags}")).exits(code).events("summary")[0]["scores"]
        .as_array()
        .unwrap()
        .clone()
}

#[test]
fn subtasks_are_scored_by_their_rules() {
    let _transcript = transcript::start();
    let programs = [("0", 9, "'ok'"), ("n == 6", 9, "'wrong-answer'"), ("n == 1", 9, "'wrong-answer'")];
    let Some(folder) = contest(SUBTASKS, &programs) else { return };
    let found = scores(&folder, "", 0);
    let full = json!({"problem": "p", "program": "0.c", "score": 100, "max": 100, "subtasks": {"small": 10, "all": 60, "3": 30}});
    assert_eq!(found[0], full);
    assert_eq!(found[1]["subtasks"], json!({"small": 10, "all": 0, "3": 15}));
    assert_eq!((&found[2]["score"], &found[2]["subtasks"]["3"]), (&json!(6.6666667), &json!(0)));
    folder.run("judge --html r.html").exits(0);
    assert!(folder.read("r.html").contains("<td>15 / 30</td>"));

    let run = folder.run("check --subtask 3 --json").exits(0);
    assert_eq!(run.field("input"), ["p/Sub2/5.inp", "p/Sub2/6.inp"]);
    assert_eq!(folder.run("check p/Sub2/4.inp --json").exits(0).field("subtask"), ["all"]);
    folder.run("check --subtask smal").exits(2);
}

#[test]
fn the_subtasks_that_init_proposes_are_scored() {
    let _transcript = transcript::start();
    let Some(folder) = contest("", &[("n == 6", 9, "'ok'")]) else { return };
    std::fs::remove_file(folder.path("config.toml")).unwrap();
    folder.run("init").exits(0);
    assert_eq!(scores(&folder, "--program 0.c", 1)[0]["subtasks"], json!({"Sub1": 3, "Sub2": 2}));
}

#[test]
fn points_are_shared_by_the_tests_that_are_no_samples() {
    let _transcript = transcript::start();
    let Some(folder) = contest("points = 7\ntests = [{ sample = true }]", &[("n < 3", 9, "'wrong-answer'")])
    else {
        return;
    };
    assert_eq!(scores(&folder, "", 0)[0]["score"], json!(5.6));
    assert_eq!(scores(&folder, "p/Sub1/2.inp", 0)[0]["max"], json!(1.4));
}

#[test]
fn a_test_or_a_subtask_that_is_left_out_is_named() {
    let _transcript = transcript::start();
    let cases = [
        "{ name = 'a', points = 1, range = [1, 5] }",
        "{ name = 'a', points = 1, files = '*' }, { name = 'b', points = 1 }",
        "{ name = 'a', points = 1, range = [1, 8] }",
        "{ name = 'a', points = 1, files = '*', needs = ['a'] }",
        "{ name = 'a', files = '*' }",
        "{ name = 'a', points = -1 }",
    ];
    for subtasks in cases {
        let Some(folder) = contest(&format!("subtask = [{subtasks}]"), &[]) else { return };
        folder.write("p/vd/0.inp", "0");
        folder.run("check").exits(2);
    }
}

#[test]
fn each_subtask_gives_the_validator_its_own_arguments() {
    let _transcript = transcript::start();
    let keys = "validator = 'v.c'\nvalidator_args = [1]\nsubtask = [{ name = 'a', points = 1, range = [1, 3], validator_args = [2] }, { name = 'b', points = 1, files = '*', validator_args = [5] }]";
    let Some(folder) = contest(keys, &[]) else { return };
    folder.write("v.c", "#include <stdio.h>\nint main(int count, char **words) { int n = getchar(); return n < *words[1] || n > *words[2]; }");
    let run = folder.run("check --json").exits(1);
    run.gives(&["unverified", "unverified", "invalid-input", "unverified", "unverified", "invalid-input"]);
}

#[test]
fn what_is_expected_may_be_a_list_or_differ_by_subtask() {
    let _transcript = transcript::start();
    const BRUTE: &str = "{ small = 'ok', 3 = ['time-limit', 'memory-limit'] }";
    let cases = [
        (("0", 4, BRUTE), 0),
        (("0", 0, BRUTE), 1),
        (("n == 6", 9, BRUTE), 1),
        (("0", 9, "['ok', 'time-limit']"), 0),
        (("n == 2", 9, "['ok', 'time-limit']"), 1),
    ];
    for (program, code) in cases.into_iter().filter(|_| measures_programs()) {
        let Some(folder) = contest(SUBTASKS, &[program]) else { return };
        // Where the program never loops, chance decides which subtask it is slower on.
        let limits = r"(a|no) time limit [^:]*: time limits from .* to [0-9].* fit|no time limit fits: 0.c takes [0-9].*";
        folder.run("judge").varies(limits).exits(code);
    }
}

#[test]
fn judge_tells_which_time_limits_fit() {
    let _transcript = transcript::start();
    let cases = [
        ([("0", 9, "'ok'"), ("0", 5, "'time-limit'")], 0, "The fastest slow program: 1.c takes at least 1"),
        (
            [("0", 5, "'ok'"), ("0", 9, "'time-limit'")],
            1,
            "no time limit passes the right programs and stops the slow ones",
        ),
        ([("0", 5, "'ok'"), ("0", 5, "'time-limit'")], 1, "raise --time-limit"),
    ];
    for (programs, code, finding) in cases.into_iter().filter(|_| measures_programs()) {
        let Some(folder) = contest("", &programs) else { return };
        folder.run("judge").exits(code).prints(finding);
    }
}
