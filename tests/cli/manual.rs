//! The commands in the README and the guides print what those pages show.
#![cfg(unix)]

use std::path::{Path, PathBuf};

use regex::Regex;

use crate::folder::{Folder, PROJECT, files_below};
use crate::tools::has;
use crate::transcript;

fn page(name: &str) -> String {
    std::fs::read_to_string(Path::new(PROJECT).join(name)).unwrap()
}

/// Leaves out what differs from run to run. Times also set the widths of a table's columns.
fn stable(text: &str) -> String {
    let varying =
        Regex::new(r"\b([0-9.]+ ms|[0-9]+\.[0-9]{2} s|[0-9]+\.[0-9] MiB|[0-9-]{10}T[0-9-]{8}Z(-[0-9]+)?)")
            .unwrap();
    let mut lines = String::new();
    for line in text.lines() {
        let line = varying.replace_all(line, "[varies]");
        lines += &(line.split_whitespace().collect::<Vec<_>>().join(" ") + "\n");
    }
    lines
}

/// Runs each command of a `console` block. It must print exactly the lines under it, where `…` stands for any text.
fn replay(folder: &Folder, block: &str) {
    for step in format!("\n{block}").split("\n$ ").skip(1) {
        let (command, shown) = step.split_once('\n').unwrap_or((step, ""));
        let run = folder.shell(&format!("exec 2>&1; {command}")).exits(command.ends_with("# fails").into());
        let pattern = regex::escape(&stable(shown)).replace('…', ".*");
        let is_same = Regex::new(&format!("(?s)^{pattern}$")).unwrap().is_match(&stable(&run.stdout));
        assert!(is_same, "$ {command}\n{shown}\n{run}");
    }
}

/// Follows a page in a copy of an example, or in an empty folder. A block after "`NAME`:" is that file.
fn follow(name: &str, example: Option<&str>) {
    transcript::leave_out("the manual itself says what is printed");
    if !(has("g++") && has("python3") && has("git")) {
        return;
    }
    let folder = Folder::new();
    if let Some(example) = example {
        folder.shell(&format!("cp -r '{PROJECT}/examples/{example}/.' .")).exits(0);
    }
    let text = page(name);
    assert!(text.contains("```console\n$ "));
    let parts: Vec<_> = text.split("```").collect();
    for [prose, block] in parts.as_chunks().0 {
        let (language, body) = block.split_once('\n').unwrap();
        if language == "console" {
            replay(&folder, body);
        } else if body.starts_with("cargo run") {
            // This very test is a part of `cargo test`.
            let project = Folder::with(&[("config.toml", &page("config.toml"))]);
            project.copy_from_project("data");
            project.run("--json").exits(0).gives(&["created"; 9]);
        } else {
            let file = prose.trim_end().strip_suffix("`:").unwrap().rsplit('`').next().unwrap();
            let before = if prose.contains("Add to") { folder.read(file) } else { String::new() };
            folder.write(file, before + body);
        }
    }
}

#[test]
fn the_readme_is_true() {
    follow("README.md", Some("sum"));
}

#[test]
fn the_guides_to_answers_are_true() {
    follow("docs/guides/answers.md", Some("sum"));
    follow("docs/guides/answers.vi.md", Some("sum"));
}

#[test]
fn the_guide_to_a_repository_is_true() {
    follow("docs/guides/repository.md", None);
}

#[test]
fn the_guide_to_a_problem_is_true() {
    follow("docs/guides/problem.md", None);
}

#[cfg(target_os = "linux")]
#[test]
fn the_guide_to_an_archive_is_true() {
    follow("docs/guides/archive.md", Some("archive"));
}

#[cfg(target_os = "linux")]
#[test]
fn the_guides_to_a_class_are_true() {
    follow("docs/guides/class.md", Some("class"));
    follow("docs/guides/class.vi.md", Some("class"));
}

#[test]
fn every_link_leads_to_a_page_and_its_heading() {
    let docs = files_below(&Path::new(PROJECT).join("docs")).into_iter().map(|name| format!("docs/{name}"));
    let others = ["README.md", "CHANGELOG.md", "ARCHITECTURE.md", "CONTRIBUTING.md", "benches/README.md"];
    let link = Regex::new(r"\]\(([^):#]*)(?:#([^)]*))?\)").unwrap();
    for name in docs.filter(|name| name.ends_with(".md")).chain(others.map(String::from)) {
        let file = Path::new(PROJECT).join(&name);
        for found in link.captures_iter(&page(&name)) {
            let target: PathBuf =
                if found[1].is_empty() { file.clone() } else { file.with_file_name(&found[1]) };
            assert!(target.exists(), "{name}: {}", &found[0]);
            let Some(anchor) = found.get(2) else { continue };
            let text = std::fs::read_to_string(target).unwrap();
            let mut headings = text.lines().filter(|line| line.starts_with('#')).map(anchor_of);
            assert!(headings.any(|heading| heading == anchor.as_str()), "{name}: {}", &found[0]);
        }
    }
}

fn anchor_of(heading: &str) -> String {
    let words = heading.trim_start_matches(['#', ' ']).to_lowercase().replace(' ', "-");
    words.chars().filter(|&letter| letter.is_alphanumeric() || letter == '-').collect()
}

#[test]
fn the_shards_of_gnu_parallel_together_equal_one_run() {
    transcript::leave_out("the manual itself says what is printed");
    let line = page("docs/scripts.md").lines().find(|line| line.starts_with("parallel ")).unwrap().to_owned();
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
