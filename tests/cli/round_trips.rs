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
        folder.run(&format!("pack {format} --io streams --to {format}.zip")).exits(0);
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
