//! The commands in the manual do what it says.
#![cfg(unix)]

use std::path::Path;

use crate::folder::{Folder, PROJECT};
use crate::tools::has;
use crate::transcript;

fn page(name: &str) -> String {
    std::fs::read_to_string(Path::new(PROJECT).join("docs").join(name)).unwrap()
}

/// Each command of a `console` block must print the lines under it, warnings and errors on standard error, and
/// succeed unless it is marked. Returns their number.
fn replay(folder: &Folder, body: &str) -> usize {
    for step in format!("\n{body}").split("\n$ ").skip(1) {
        let mut lines = step.lines();
        let command = lines.next().unwrap();
        let run = folder.shell(command).exits(command.ends_with("# fails").into());
        for line in lines {
            let is_complaint = line.starts_with("warning:") || line.starts_with("error:");
            // Times set the widths of a table's columns.
            let words = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
            let said = words(if is_complaint { &run.stderr } else { &run.stdout });
            assert!(line.split('…').all(|piece| said.contains(&words(piece))), "no {line:?}\n{run}");
        }
    }
    body.lines().filter(|line| line.starts_with("$ ")).count()
}

/// Follows a guide from an empty folder. A block after a line that ends in "`NAME`:" is that file.
fn follow(guide: &str) {
    let (folder, text) = (Folder::new(), page(guide));
    let parts: Vec<_> = text.split("```").collect();
    let mut commands = 0;
    for [prose, block] in parts.as_chunks().0 {
        let (language, body) = block.split_once('\n').unwrap();
        if language != "console" {
            let name = prose.trim_end().strip_suffix("`:").unwrap().rsplit('`').next().unwrap();
            let before = if prose.contains("Add to") { folder.read(name) } else { String::new() };
            folder.write(name, before + body);
            continue;
        }
        commands += replay(&folder, body);
    }
    assert!(commands >= 5);
}

#[test]
fn the_walk_through_is_true() {
    transcript::leave_out("the manual itself says what is printed");
    if has("g++") && has("python3") {
        follow("walk-through.md");
    }
}

#[test]
fn the_guide_to_a_repository_is_true() {
    transcript::leave_out("the manual itself says what is printed");
    if has("g++") && has("git") && has("make") {
        follow("repository.md");
    }
}

#[test]
fn the_shards_of_gnu_parallel_together_equal_one_run() {
    transcript::leave_out("the manual itself says what is printed");
    let line = page("commands.md").lines().find(|line| line.starts_with("parallel ")).unwrap().to_owned();
    let Some(folder) = has("parallel").then(Folder::new) else { return };
    folder.copy_from_project("data");
    folder.write("config.toml", include_str!("../../config.toml"));
    folder.run("--out whole").exits(0);
    folder.shell(&format!("HOME=$PWD {line}")).exits(0);
    let answers = |out| {
        folder.snapshot(out).into_iter().filter(|(name, _)| !name.ends_with(".csv")).collect::<Vec<_>>()
    };
    // Nine answers, and the record of each of the three problems.
    assert_eq!((answers("out"), answers("out").len()), (answers("whole"), 9 + 3));
}

#[cfg(target_os = "linux")]
#[test]
fn the_example_class_is_graded_as_shown() {
    transcript::leave_out("the manual itself says what is printed");
    let Some(folder) = (has("g++") && has("python3")).then(Folder::new) else { return };
    folder.copy_from_project("examples/class");
    folder.shell("mv examples/class/* .").exits(0);
    let text = page("grading.md");
    assert_eq!(replay(&folder, text.split("```console\n").nth(1).unwrap().split("```").next().unwrap()), 2);
}
