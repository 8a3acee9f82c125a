//! `pack`: subtasks, samples and points, and the limits of each judge.

use crate::folder::Folder;
use crate::pack::{themis_folder, unpacked};
use crate::tools::has;
use crate::transcript;

/// Every kind of subtask needs one of another kind. Test 1 is the sample, and test 7 is in two subtasks.
pub const SUBTASKS: &str = "tests = [{ sample = true }]\nsubtask = [
    { name = 'Nhỏ', points = 10, range = [2, 4] },
    { name = 'mid', points = 40, range = [5, 6], scoring = 'min', needs = ['Nhỏ'] },
    { name = 'big', points = 30, range = [7, 8], needs = ['mid'] },
    { name = 'free', points = 0, range = [9, 9] },
    { name = 'odd', points = 12.5, range = [7, 7], scoring = 'min', needs = ['free'] },
    { name = 'rest', points = 7.5, range = [10, 11] }]";

/// Each of its tests has its own number as the input and the answer.
pub fn contest(count: usize, keys: &str) -> Folder {
    let folder = Folder::with(&[("config.toml", &format!("[[problem]]\ndir = 'p'\n{keys}\n"))]);
    for number in 1..=count {
        ["inp", "out"]
            .iter()
            .for_each(|end| folder.write(format!("p/{number}.{end}"), format!("{number}\n")));
    }
    folder
}

/// The problem's, then each test's.
fn themis_marks(folder: &Folder) -> String {
    let xml = unpacked(&std::fs::read(folder.path("t/p/Settings.cfg")).unwrap());
    xml.split("Mark=\"").skip(1).map(|rest| rest.split('"').next().unwrap()).collect::<Vec<_>>().join(" ")
}

#[test]
fn themis_gets_marks_that_add_up_and_a_warning_for_each_lost_rule() {
    let _transcript = transcript::start();
    let folder = contest(11, SUBTASKS);
    folder.run("pack themis --to t").exits(2);
    folder.run("pack themis --to t --lossy").exits(0);
    assert_eq!(themis_marks(&folder), "1 0 3.333333 3.333333 3.333334 20 20 27.5 15 0 3.75 3.75");

    let folder = contest(4, "points = 100\ntests = [{ sample = true }]");
    folder.run("pack themis --to t --json").exits(0);
    assert_eq!(themis_marks(&folder), "33.333333 0 -1 -1 33.333334");
}

#[test]
fn dmoj_gets_batches_and_what_is_worth_nothing_comes_last() {
    let _transcript = transcript::start();
    let folder = contest(11, SUBTASKS);
    folder.run("pack dmoj --to d").exits(0);
    let case = |number: u8| format!("{{in: {number:02}.in, out: {number:02}.out");
    let batch = |head: &str, tests: &[u8]| {
        format!(
            "- points: {head} batched:{}",
            tests.iter().map(|&test| format!(" - {}}}", case(test))).collect::<String>()
        )
    };
    let plain = |number, points| format!("- {}, points: {points}}}", case(number));
    let expected = [
        batch("3.333333", &[2]),
        batch("3.333333", &[3]),
        batch("3.333334", &[4]),
        batch("40 dependencies: [1, 2, 3]", &[5, 6]),
        batch("15 dependencies: [1, 2, 3, 4]", &[7]),
        batch("15 dependencies: [1, 2, 3, 4]", &[8]),
        batch("12.5", &[7, 9]),
        plain(10, 3.75),
        plain(11, 3.75),
        plain(1, 0.0),
        plain(9, 0.0),
    ];
    let written = folder.read("d/init.yml");
    let cases: Vec<_> = written.split_once("test_cases:").unwrap().1.split_whitespace().collect();
    assert_eq!(cases.join(" "), expected.join(" "));
}

#[test]
fn vnoj_says_what_to_enter_in_whole_points() {
    let _transcript = transcript::start();
    contest(11, SUBTASKS).run("pack vnoj --to v").exits(0);
    contest(101, "").run("pack vnoj --to v").exits(0);
}

#[test]
fn vnoj_gets_the_macros_of_a_checker_and_no_flags() {
    let _transcript = transcript::start();
    let Some(folder) = has("gcc").then(themis_folder) else { return };
    let checker = "{ file = 'testlib.c', flags = ['-DA=2', '-D', 'B', '-O1', '-fwrapv'] }";
    folder.write("config.toml", format!("[[problem]]\ndir = 'SUM'\nchecker = {checker}"));
    folder.run("pack vnoj --to v").exits(2);
    folder.run("pack vnoj --to v --lossy").exits(0);
    assert!(folder.read("v/testlib.c").starts_with("#define A 2\n#define B 1\n"));
    assert!(!folder.read("v/init.yml").contains("flags"));
}

#[test]
fn kattis_gets_groups_with_copies_of_what_they_need() {
    let _transcript = transcript::start();
    let folder = contest(11, SUBTASKS);
    let run = folder.run("pack kattis --to k --json").exits(0).gives(&["created"; 11]);
    assert!(run.field("output")[4].replace('\\', "/").ends_with("2-mid/2-mid/05.ans"));
    let inputs: Vec<_> = folder.files("k/data").into_iter().filter(|name| name.ends_with(".in")).collect();
    assert_eq!(inputs[..3], ["sample/01.in", "secret/1-nho/02.in", "secret/1-nho/03.in"]);
    assert_eq!(inputs.iter().filter(|name| name.starts_with("secret/3-big/")).count(), 7);
    let settings = |path: &str| folder.read(format!("k/data/{path}testdata.yaml"));
    assert!(settings("").contains("ignore_sample") && settings("").contains("0 100"));
    assert!(settings("secret/3-big/1-nho/").contains("grader_flags: min\naccept_score: 30\n"));
    assert!(settings("secret/6-rest/").contains("accept_score: 3.75\n"));

    let folder = contest(2, "tests = [{ sample = true }]");
    folder.run("pack kattis --to k").exits(0);
    assert!(!folder.read("k/problem.yaml").contains("scoring"));
    assert_eq!(folder.read("k/data/sample/1.in"), "1\n");
    contest(1, "tests = [{ sample = true }]").run("pack kattis --to k").exits(2);
}

#[test]
fn one_subtask_is_packed_without_those_that_it_needs() {
    let _transcript = transcript::start();
    let folder = contest(11, SUBTASKS);
    folder.run("pack dmoj p/5.inp p/6.inp --to d").exits(0);
    assert!(!folder.read("d/init.yml").contains("dependencies"));
}

#[test]
fn large_answers_raise_the_output_limit() {
    let _transcript = transcript::start();
    let folder = contest(1, "");
    folder.write("p/1.out", "1234567\n".repeat(13 << 17));
    folder.run("pack vnoj --to v").exits(0);
    assert!(folder.read("v/init.yml").contains("output_limit_length: 28311552\n"));
    folder.run("pack kattis --to k").exits(0);
    assert!(folder.read("k/problem.yaml").contains("output: 27\n"));
}

#[test]
fn a_failed_force_leaves_the_old_package_in_place() {
    let _transcript = transcript::start();
    let folder = contest(1, "");
    folder.write("old.zip/notes.txt", "mine");
    folder.write(".inp2out/replaced", "in the way");
    let before = folder.snapshot("");
    folder.run("pack dmoj --to old.zip --force").exits(2);
    let mut after = folder.snapshot("");
    // The journal is begun before the change that fails.
    after.retain(|name, _| !name.starts_with(".inp2out/") || name == ".inp2out/replaced");
    assert_eq!(after, before);
}

#[test]
fn polygon_loses_only_the_validator_args_that_it_does_not_give() {
    transcript::leave_out("only one warning matters");
    if !has("gcc") {
        return;
    }
    let cases = [
        ("[]", "['--group', 'b']", "min", false),
        ("['--testset', 'tests']", "['--group', 'b']", "min", false),
        ("[]", "['--group', 'a']", "min", true),
        ("[]", "['--group', 'b', '5']", "min", true),
        ("['--group', 'b']", "[]", "min", true),
        // Each test becomes a group of its own, `b-1` and `b-2`.
        ("[]", "['--group', 'b']", "sum", true),
    ];
    for (of_problem, of_subtask, scoring, are_lost) in cases {
        let keys = format!(
            "validator = 'v.c'\nvalidator_args = {of_problem}\nsubtask = [{{ name = 'a', points = 1, range = [1, 1] }},
            {{ name = 'b', points = 2, range = [2, 3], needs = ['a'], scoring = '{scoring}', validator_args = {of_subtask} }}]"
        );
        let folder = contest(3, &keys);
        folder.write("v.c", "int main(void) { return 0; }");
        let warnings = folder.run("pack polygon --to g --json").exits(0).events("warning");
        let warns = warnings.iter().any(|warning| warning.to_string().contains("`validator_args` are lost"));
        assert_eq!(warns, are_lost, "{keys}");
    }
}
