//! Plans of typed text, files and several generators, and how later commands know the group of each test.

use std::fs;

use crate::folder::{Folder, SUM_IN_C};
use crate::tools::has;
use crate::transcript;

/// Prints its arguments.
const ECHO: &str = "#include <stdio.h>\n\
    int main(int count, char **words) { for (int i = 1; i < count; i++) printf(\"%s \", words[i]); puts(\"0\"); }";
/// Writes as many inputs as its first argument says.
const MANY: &str = "#include <stdio.h>\n#include <stdlib.h>\nint main(int count, char **words) { char name[20]; \
    for (int i = 1; i <= atoi(words[1]); i++) { sprintf(name, \"%d.inp\", i); FILE *file = fopen(name, \"w\"); \
    fprintf(file, \"%d 50\\n\", i); fclose(file); puts(\"done\"); } }";
const PROBLEM: &str = "[[problem]]\ndir = 'p'\nsolution = 'sum.c'\ngenerator = 'echo.c'\n";

fn folder(plan: &str) -> Option<Folder> {
    let config = format!("{PROBLEM}{plan}");
    let files = [("config.toml", &config[..]), ("sum.c", SUM_IN_C), ("echo.c", ECHO), ("many.c", MANY)];
    has("gcc").then(|| Folder::with(&files))
}

fn inputs(folder: &Folder) -> Vec<String> {
    let names = folder.files("p").into_iter().filter(|name| name.ends_with(".INP"));
    names.map(|name| folder.read(format!("p/{name}"))).collect()
}

#[test]
fn a_group_is_text_a_file_or_runs_and_only_what_changed_is_made_again() {
    let _transcript = transcript::start();
    let plan = "tests = [{ input = '1 2' }, { file = 'hand.txt' }, { count = 2, args = ['{n}0', '{seed}', 7] }, \
        { generator = 'own.c', args = [5], seed = false }, { args = [6] }]";
    let Some(folder) = folder(plan) else { return };
    folder.write("own.c", ECHO);
    folder.run("gen").exits(2);
    folder.write("hand.txt", "\u{FEFF}3 4\r\n");
    folder.run("gen --json").exits(0).gives(&["created"; 6]);
    let texts = inputs(&folder);
    let words = |test: usize| texts[test].split_whitespace().collect::<Vec<_>>();
    assert_eq!([&texts[0], &texts[1], &texts[4]], ["1 2\n", "3 4\n", "5 0\n"]);
    assert!(matches!((&words(2)[..], &words(3)[..]), (["10", a, "7", "0"], ["20", b, "7", "0"]) if a != b));
    assert!(matches!(words(5)[..], ["6", _, "0"]));

    folder.write("hand.txt", "3 5\n");
    folder.write("own.c", ECHO.replace("\"0\"", "\"1\""));
    let run = folder.run("gen --json").exits(0);
    assert_eq!(run.field("cached"), ["true", "false", "true", "true", "false", "true"]);
    folder.write("config.toml", PROBLEM.to_owned() + &plan.replace("'1 2' }", "'1 3' }, { input = '9 9' }"));
    folder.run("gen").exits(0);
    assert_eq!(inputs(&folder)[..5], ["1 3\n", "9 9\n", "3 5\n", &texts[2], &texts[3]]);

    folder.run("gen --args '-8 {n}' --count 1").exits(0);
    assert!(inputs(&folder)[0].starts_with("-8 1 "));
    folder.write("config.toml", format!("{PROBLEM}[[problem.tests]]\ninput = '1'\ncount = 2"));
    folder.run("gen").exits(2);
}

#[test]
fn a_failure_shows_the_command_line() {
    let _transcript = transcript::start();
    let plan = "validator = 'v.c'\ntests = [{ args = ['-1', 'a{n}'], seed = false }, \
        { generator = 'bad.c', args = [4], seed = false }]";
    let Some(folder) = folder(plan) else { return };
    folder.write("v.c", "#include <stdio.h>\nint main() { return getchar() == '-'; }");
    folder.write("bad.c", "int main() { return 3; }");
    folder.run("gen --json").exits(1).gives(&["invalid-input", "crashed"]);
}

const CONTEST: &str = "subtask = [{ name = 'a', points = 30, files = 'by-hand*' }, { name = 'b', points = 70 }]\n\
    tests = [{ input = '1 1', sample = true }, { subtask = 'a', generator = 'many.c', args = [11] }, \
    { subtask = 'b', count = 2, args = [100] }]";

fn subtasks(folder: &Folder) -> String {
    let run = folder.run("judge --json").exits(0);
    run.events("test").iter().map(|test| test["subtask"].as_str().unwrap_or("-")).collect()
}

#[test]
fn later_commands_know_the_groups_of_a_run_of_many_tests_among_hand_made_ones() {
    let _transcript = transcript::start();
    let Some(folder) = folder(CONTEST) else { return };
    folder.write("p/by-hand.INP", "2 2\n");
    folder.write("p/by-hand.OUT", "4\n");
    folder.run("gen --subtask b --json").exits(0).gives(&["created"; 2]);
    assert!(folder.path("p/Test14/p.INP").exists());
    folder.run("gen").exits(0);
    assert_eq!(inputs(&folder)[1..12], (1..=11).map(|test| format!("{test} 50\n")).collect::<Vec<_>>());
    assert_eq!(subtasks(&folder), "a-aaaaaaaaaaabb");
    assert_eq!(folder.run("judge p/Test13 --json").exits(0).field("subtask"), ["b"]);

    // A count that is not known renumbers nothing.
    let before = folder.snapshot("p");
    folder.write("many.c", "int main() { return 1; }");
    folder.run("gen").exits(2);
    assert_eq!(folder.snapshot("p"), before);
    folder.write("many.c", MANY);

    fs::remove_dir_all(folder.path(".inp2out")).unwrap();
    folder.run("judge").exits(2);
    folder.run("gen --json").exits(0).gives(&["unchanged"; 14]);
    assert_eq!(subtasks(&folder), "a-aaaaaaaaaaabb");
    folder.write("config.toml", PROBLEM.to_owned() + &CONTEST.replace("[11]", "[10]"));
    folder.run("judge").exits(2);
    folder.run("gen --args 5").exits(2);
}

#[test]
fn with_no_record_the_numbers_must_fit_the_plan() {
    let _transcript = transcript::start();
    let Some(folder) = folder(&CONTEST.replace("generator = 'many.c', ", "")) else { return };
    folder.run("gen").exits(0);
    fs::remove_dir_all(folder.path(".inp2out")).unwrap();
    folder.write("p/by-hand.INP", "2 2\n");
    folder.write("p/by-hand.OUT", "4\n");
    assert_eq!(subtasks(&folder), "a-abb");
    fs::remove_dir_all(folder.path("p/Test02")).unwrap();
    folder.run("judge").exits(2);
}

#[test]
fn a_range_counts_hand_made_tests_in_gen_too() {
    let _transcript = transcript::start();
    let plan = "subtask = [{ name = 'a', points = 1, range = [1, 2] }, { name = 'b', points = 1, range = [3, 3] }]\n\
        tests = [{ count = 2, args = [1] }]";
    let Some(folder) = folder(plan) else { return };
    folder.write("p/by-hand.INP", "2 2\n");
    assert_eq!(folder.run("gen --json").exits(0).field("subtask"), ["a", "b"]);
}

#[test]
fn tests_that_no_longer_fit_the_plan_or_their_answers_are_noticed() {
    let _transcript = transcript::start();
    let plan = |count: usize| {
        format!(
            "subtask = [{{ name = 'a', points = 1 }}, {{ name = 'b', points = 1, needs = ['a'] }}]
            tests = [{{ subtask = 'a', count = {count}, args = [1] }}, {{ subtask = 'b', count = 2, args = [2] }}]"
        )
    };
    let Some(folder) = folder(&plan(2)) else { return };
    folder.run("gen").exits(0);
    folder.run("judge --subtask b").exits(0);
    let before = inputs(&folder);
    folder.write("config.toml", format!("{PROBLEM}{}", plan(3)));
    folder.run("gen --subtask a").exits(2);
    assert_eq!(inputs(&folder), before);
    folder.write("config.toml", format!("{PROBLEM}{}", plan(1)));
    folder.run("judge").exits(2);

    folder.run("gen").exits(0);
    folder.write("p/Test01/p.INP", "100 100\n");
    folder.run("pack dmoj --to d").exits(2);
}
