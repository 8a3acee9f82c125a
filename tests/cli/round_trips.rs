//! A problem that is packed and read back gives each program the score that it gave before.

use crate::folder::Folder;
use crate::pack_adapters::{ADDING, CHECKERS, FUNCTION, problem, with_grader};
use crate::tools::has;
use crate::transcript;

const SUBTASKS: &str = "subtask = [{ name = 'a', points = 4, range = [1, 1] }, { name = 'b', points = 8, range = [2, 3], scoring = 'min' }]";

/// `expected` are the scores of a right, a partly right and a wrong program.
#[track_caller]
fn keeps_scores(folder: &Folder, template: &str, expected: [f64; 3]) {
    for (index, fault) in ["0", "n == 2", "5"].iter().enumerate() {
        folder.write(format!("{index}.c"), template.replace("MORE", fault));
    }
    let scores = |path: &str| -> Vec<_> {
        let run = folder.run(&format!("judge {path} -p 0.c -p 1.c -p 2.c --time-limit 10 --json")).exits(1);
        let scores = run.events("summary")[0]["scores"].as_array().unwrap().clone();
        scores.iter().map(|score| score["score"].as_f64().unwrap()).collect()
    };
    assert_eq!(scores("p"), expected);
    for format in ["dmoj", "vnoj", "kattis", "cms", "polygon"] {
        let mut pack = format!("pack {format} --io streams --to {format}.zip");
        if format == "polygon" && folder.read("config.toml").contains("interactor") {
            folder.run(&pack).exits(2);
            pack += " --lossy";
        }
        folder.run(&pack).exits(0);
        assert_eq!(scores(&format!("{format}.zip")), expected, "{format}");
    }
}

#[test]
fn a_partial_checker_keeps_its_scores() {
    let _transcript = transcript::start();
    if has("g++") {
        keeps_scores(&problem("checker", CHECKERS[0], SUBTASKS), ADDING, [12.0, 8.0, 0.0]);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn an_interactor_keeps_its_scores() {
    let _transcript = transcript::start();
    if has("g++") {
        keeps_scores(
            &problem("interactor", crate::pack_adapters::INTERACTORS[0], SUBTASKS),
            ADDING,
            [12.0, 8.0, 0.0],
        );
    }
}

#[test]
fn a_grader_keeps_its_scores() {
    let _transcript = transcript::start();
    if has("g++") {
        keeps_scores(&with_grader(), FUNCTION, [12.0, 8.0, 0.0]);
    }
}

#[test]
fn a_checker_keeps_its_arguments() {
    let _transcript = transcript::start();
    if !has("g++") {
        return;
    }
    let checker = r#"#include <stdio.h>
#include <stdlib.h>
#include <string.h>
int main(int count, char **words) {
    int got, want;
    if (count != 6 || strcmp(words[4], "up \"to\"") || fscanf(fopen(words[2], "r"), "%d", &want) != 1) return 3;
    return scanf("%d", &got) == 1 && got >= want && got <= want + atoi(words[5]) ? 42 : 43;
}"#;
    let folder = Folder::with(&[
        ("k/problem.yaml", "problem_format_version: 2025-09\nlimits: {time_limit: 9}\n"),
        ("k/data/secret/test_group.yaml", "output_validator_args: ['up \"to\"', '2']\n"),
        ("k/data/secret/1.in", "4\n"),
        ("k/data/secret/1.ans", "4\n"),
        ("k/output_validator/check.cpp", checker),
        ("k/submissions/accepted/near.c", &ADDING.replace("MORE", "2")),
        ("far.c", &ADDING.replace("MORE", "3")),
    ]);
    let keeps_verdicts = |path: &str| {
        let run = folder
            .run(&format!("judge {path} -p k/submissions/accepted/near.c -p far.c --io streams --json"));
        run.exits(1).gives(&["ok", "wrong-answer"]);
    };
    keeps_verdicts("k");
    for format in ["dmoj", "vnoj", "kattis", "cms", "polygon", "themis"] {
        folder.run(&format!("pack {format} k --to {format}")).exits(0);
        keeps_verdicts(if format == "themis" { "themis/k" } else { format });
    }
    // An adapter that is packed again still has them.
    folder.run("pack kattis polygon --to again").exits(0);
    keeps_verdicts("again");
}

/// An input is a number and a fault. `FAULT` is the fault that the program makes on it.
const FAULTY: &str = r#"#include <stdio.h>
#include <stdlib.h>
int main() {
    int n, fault;
    scanf("%d %d", &n, &fault), fault = FAULT;
    volatile char *block = malloc(48 << 20);
    for (int at = 0; fault == 2 && at < 48 << 20; at += 4096) block[at] = 1;
    for (int count = 0; fault == 3 && count < 2 << 20; count++) putchar(' ');
    const char *gap = fault == 4 ? " " : fault == 5 ? "\n\n" : fault == 6 ? " \n" : "\n";
    printf("%d%s%s%s\n", n + (fault == 1) * 9 + (fault == 9), fault == 7 ? ".001" : "", gap, fault == 8 ? "ДА" : "да");
}"#;

/// Gives half marks for one more than the answer.
const HALVING: &str = r#"#include <stdio.h>
int main(int count, char **words) {
    int got = -9, want;
    fscanf(fopen(words[2], "r"), "%d", &want), fscanf(fopen(words[3], "r"), "%d", &got);
    puts(got == want ? "1" : got == want + 1 ? "0.5" : "0");
}"#;

/// Each `checker` key, with the faults on which it differs from another checker.
const COMPARISONS: [(&str, &[u8]); 6] = [
    ("", &[]),
    ("checker = 'lines'", &[4, 5, 6]),
    ("checker = 'words-ignore-case'", &[4, 8]),
    ("checker = 'float:0.01'", &[7, 8]),
    ("checker = 'bytes'", &[6]),
    ("checker = { file = 'halving.c', protocol = 'cms' }", &[9, 9]),
];

/// Writes the tests of `p`, and returns its keys.
fn random_problem(folder: &Folder, random: &mut fastrand::Rng, (checker, faults): (&str, &[u8])) -> String {
    let _ = std::fs::remove_dir_all(folder.path("p"));
    let mut faults = [faults, &[0, 0, 1, 2]].concat();
    let mut keys = format!("{checker}\nio = 'streams'\ntime_limit = 10\n");
    keys += &format!("memory_limit = {}\n", if random.bool() { 32 } else { 256 });
    if random.usize(..6) == 0 {
        keys += "output_limit = 1\n";
        faults.push(3);
    }
    faults.resize(7.max(faults.len()), 0);
    random.shuffle(&mut faults);
    for (fault, number) in faults.iter().zip(1..) {
        folder.write(format!("p/{number}.inp"), format!("{number} {fault}\n"));
        folder.write(format!("p/{number}.out"), format!("{number}\nда\n"));
    }
    let samples = random.usize(..2);
    if samples > 0 {
        keys += "tests = [{ sample = true }]\n";
    }
    if random.usize(..5) == 0 {
        return keys + &format!("points = {}\n", random.usize(1..100));
    }
    let mut first = samples + 1;
    for name in 0.. {
        let last = faults.len().min(first + random.usize(..4));
        // Some subtasks share a test, and some are worth nothing.
        let start = first - usize::from(name > 0 && random.usize(..4) == 0);
        let points = if name > 0 && random.usize(..6) == 0 { 0 } else { random.usize(1..50) };
        let scoring = if random.usize(..3) == 0 { "min" } else { "sum" };
        keys += &format!(
            "[[problem.subtask]]\nname = 's{name}'\npoints = {points}\nrange = [{start}, {last}]\nscoring = '{scoring}'\n"
        );
        if name > 0 && random.usize(..3) == 0 {
            keys += &format!("needs = ['s{}']\n", random.usize(..name));
        }
        first = last + 1;
        if first > faults.len() {
            break;
        }
    }
    keys
}

#[test]
fn random_problems_keep_their_scores_or_are_refused() {
    transcript::leave_out("its problems are random");
    let Some(folder) = has("g++").then(|| Folder::with(&[("halving.c", HALVING)])) else { return };
    for (name, fault) in [("right", "0"), ("partial", "fault"), ("wrong", "1")] {
        folder.write(format!("{name}.c"), FAULTY.replace("FAULT", fault));
    }
    let scores = |path: &str| -> Vec<_> {
        let run = folder.run(&format!("judge {path} -p right.c -p partial.c -p wrong.c --json")).exits(1);
        let scores = run.events("summary")[0]["scores"].as_array().unwrap().clone();
        scores.iter().map(|score| score["score"].as_f64().unwrap()).collect()
    };
    let seed: u64 = std::env::var("INP2OUT_TEST_SEED").map_or(21, |seed| seed.parse().unwrap());
    let mut random = fastrand::Rng::with_seed(seed);
    let mut packed = 0;
    let mut refused = 0;
    // The usual comparer needs few builds, so it gets more rounds.
    for (round, comparison) in COMPARISONS.into_iter().chain([COMPARISONS[0]; 3]).enumerate() {
        let keys = random_problem(&folder, &mut random, comparison);
        folder.write("config.toml", format!("[[problem]]\ndir = 'p'\n{keys}"));
        let before = scores("p");
        assert!(before[0] > 0.0 && before[2] == 0.0, "{before:?}\n{keys}");
        for (index, format) in ["themis", "dmoj", "vnoj", "kattis", "cms", "polygon"].into_iter().enumerate()
        {
            // A declared comparer costs a build of C++ for each judge, so the judges take turns.
            if (1..5).contains(&round) && !(round + index + seed as usize).is_multiple_of(3) {
                continue;
            }
            let place = format.to_owned();
            let _ = std::fs::remove_dir_all(folder.path(&place));
            let output = folder.command(&format!("pack {format} --to {place}")).output().unwrap();
            if !output.status.success() {
                let error = String::from_utf8_lossy(&output.stderr);
                assert!(error.contains("--lossy") && !folder.path(place).exists(), "{error}\n{keys}");
                refused += 1;
                continue;
            }
            packed += 1;
            let after = scores(&if format == "themis" { place + "/p" } else { place });
            let is_same = before.iter().zip(&after).all(|(before, after)| (before - after).abs() < 1e-4);
            assert!(is_same, "{format}: {before:?}, then {after:?}\n{keys}");
        }
    }
    assert!(packed > 2 * refused, "{packed} packed, {refused} refused");
}
