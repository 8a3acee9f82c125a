//! The journal lists all that a command changed, and nothing else.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use crate::folder::{Folder, MAZE, SUM_IN_C};
use crate::tools::has;
use crate::transcript;

const PINS_FILES: &str = "it checks the journal, not what is printed";

fn users_files(folder: &Folder) -> BTreeMap<String, Vec<u8>> {
    let mut files = folder.snapshot("");
    files.retain(|name, _| !name.contains(".inp2out/") && !name.ends_with("timing.csv"));
    files
}

fn journal(folder: &Folder, number: usize) -> Vec<Value> {
    let text = folder.read(format!(".inp2out/journal/{number}.jsonl"));
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// Runs a command, and holds its journal against the files before and after. Returns the actions that it used.
#[track_caller]
fn actions_of(folder: &Folder, command: &str, code: i32) -> Vec<String> {
    let before = users_files(folder);
    let number = folder.files(".inp2out/journal").len() + 1;
    folder.run(command).exits(code);
    let after = users_files(folder);
    let lines = journal(folder, number);
    assert_eq!(
        lines[0]["arguments"],
        Value::from_iter(folder.command(command).get_args().map(|word| word.to_str().unwrap()))
    );
    let mut actions = BTreeSet::new();
    let mut listed = BTreeSet::new();
    for line in &lines[1..] {
        let action = line["action"].as_str().unwrap();
        let path = line["path"].as_str().unwrap().replace('\\', "/");
        // The tests of `undo` hold these lines to account.
        if ["kept", "paired", "made-folder", "removed-folder", "recorded", "superseded", "ended"]
            .contains(&action)
        {
            continue;
        }
        actions.insert(action.to_owned());
        match action {
            "made" | "replaced" | "removed" => {
                assert_eq!(after.contains_key(&path), action != "removed", "{line}");
                assert_eq!(
                    line["digest"].is_string(),
                    action != "removed" && !path.ends_with(".zip"),
                    "{line}"
                );
                listed.insert(path);
            }
            "backed-up" => assert_eq!(folder.read(line["to"].as_str().unwrap()).as_bytes(), before[&path]),
            _ => {}
        }
    }
    let changed = before.keys().chain(after.keys()).filter(|name| before.get(*name) != after.get(*name));
    assert_eq!(listed, changed.cloned().collect(), "{command}");
    actions.into_iter().collect()
}

#[test]
fn tests_and_answers_are_listed() {
    transcript::leave_out(PINS_FILES);
    let folder = Folder::new();
    let generate = |flags| actions_of(&folder, &format!("gen p -t robot --size 9 {flags}"), 0);
    assert_eq!(generate("--count 3"), ["made"]);
    assert_eq!(generate("--count 2 --seed 2"), ["backed-up", "removed", "replaced"]);
    assert_eq!(actions_of(&folder, "run p -t robot", 0), ["logged", "made"]);
    folder.write("out/p/Test01/p.OUT", "mine");
    assert_eq!(actions_of(&folder, "run p -t robot", 0), ["backed-up", "logged", "replaced"]);
    folder.write("p/Test01/p.OUT", "mine");
    assert_eq!(actions_of(&folder, "run p -t robot --in-place", 0), ["backed-up", "logged", "replaced"]);
}

#[test]
fn configs_pages_pictures_and_packages_are_listed() {
    transcript::leave_out(PINS_FILES);
    let folder = Folder::with(&[("p/1.inp", MAZE), ("p/1.out", "2\n"), ("page.html", "old")]);
    assert_eq!(actions_of(&folder, "init", 0), ["made"]);
    assert_eq!(actions_of(&folder, "check p --html page.html", 0), ["backed-up", "replaced"]);
    assert_eq!(actions_of(&folder, "show robot p/1.inp --svg maze.svg", 0), ["made"]);
    assert_eq!(actions_of(&folder, "pack dmoj p --to p.zip", 0), ["made"]);
    folder.write("p.zip", "mine");
    assert_eq!(actions_of(&folder, "pack dmoj p --to p.zip --force", 0), ["made", "moved"]);
    assert_eq!(folder.read(journal(&folder, 5)[1]["to"].as_str().unwrap()), "mine");
    assert_eq!(journal(&folder, 5)[1]["path"], "p.zip");
}

#[test]
fn sheets_reports_and_counterexamples_are_listed() {
    transcript::leave_out(PINS_FILES);
    let files =
        [("p/1.inp", "3 4\n"), ("p/1.out", "7\n"), ("class/an/p.c", SUM_IN_C), ("bad.c", "int main() {}")];
    let Some(folder) = has("gcc").then(|| Folder::with(&files)) else { return };
    assert_eq!(actions_of(&folder, "grade class p --sheet marks.xlsx --no-sandbox", 0), ["made"]);
    assert_eq!(actions_of(&folder, "stress bad.c -t robot", 1), ["made"]);
}

#[test]
fn a_command_that_changes_nothing_leaves_no_journal() {
    transcript::leave_out(PINS_FILES);
    let folder = Folder::with_mazes(&["p/1.inp"]);
    for command in ["run p -t robot -n", "run p -t robot", "run p -t robot", "check p -t robot"] {
        folder.run(command).exits(0);
    }
    assert_eq!(folder.files(".inp2out/journal"), ["1.jsonl"]);
}

#[test]
fn a_journal_that_cannot_be_written_stops_nothing() {
    transcript::leave_out(PINS_FILES);
    let folder = Folder::with(&[("p/1.inp", MAZE), (".inp2out/journal", "in the way")]);
    folder
        .run("run p -t robot --json")
        .exits(0)
        .gives(&["created"])
        .complains("will not be able to take this command back");
}

#[test]
fn paths_start_at_the_project() {
    transcript::leave_out(PINS_FILES);
    let folder =
        Folder::with(&[("p/1.inp", MAZE), ("config.toml", "[[problem]]\ndir = 'p'\ntype = 'robot'\n")]);
    assert!(
        folder.command("run --in-place").current_dir(folder.path("p")).output().unwrap().status.success()
    );
    let lines = journal(&folder, 1);
    assert_eq!(lines[0]["folder"], "");
    let made = lines.iter().find(|line| line["action"] == "made").unwrap();
    assert_eq!(folder.read(made["path"].as_str().unwrap()), "2\n");
}
