//! `stress`.

use crate::folder::{Folder, SUM_IN_C};
use crate::generate::GENERATOR;
use crate::reference::wrong_editorial;
use crate::tools::has;

/// The input that `stress` saves for a program with this mistake.
fn find(kind: &str, mistake: &str, source: &str) -> Option<String> {
    let folder = has("gcc").then(|| {
        Folder::with(&[("right.c", source), ("wrong.c", &format!("#define {mistake}\n{source}"))])
    })?;
    folder
        .run(&format!("stress right.c -t {kind} --count 200 --seconds 600"))
        .exits(0)
        .prints("200 inputs tried");
    let run = folder
        .run(&format!("stress wrong.c -t {kind} --seconds 600 --json"))
        .exits(1)
        .gives(&["wrong-answer"]);
    Some(folder.read(&run.field("input")[0]))
}

#[test]
fn a_find_is_shrunk_within_the_contest_limits() {
    let Some(input) = find("bishop", "STANDS_STILL", include_str!("../programs/bishop.c")) else { return };
    assert!(input.len() == 10 && input[2..5] == input[6..9], "{input}");
    let input = find("checkers", "IGNORES_KINGS", include_str!("../programs/checkers.c")).unwrap();
    assert!(input.lines().count() <= 6 && input.matches(['K', 'o']).count() <= 4, "{input}");
    let input = find("robot", "BISECTS", include_str!("../programs/robot.c")).unwrap();
    assert!(input.matches(['.', '#']).count() <= 12, "{input}");
}

#[test]
fn the_wrong_editorial_falls_to_a_tiny_grid() {
    let Some(source) = wrong_editorial() else { return };
    let folder = Folder::new();
    folder
        .run(&format!("stress '{}' --type robot", source.display()))
        .exits(1)
        .prints("The right answer")
        .prints("--type robot --seed 1");
    let input = folder.read(format!("out/{}", folder.files("out")[0]));
    assert!(input.matches(['.', '#']).count() <= 9, "{input}");
}

#[test]
fn the_users_generator_gives_its_smallest_failure_and_a_crash_counts() {
    let plan = "[[problem]]\ndir = 'p'\nsolution = 'sum.c'\ngenerator = 'g.c'\n\
        [[problem.tests]]\nargs = ['100000']\n[[problem.tests]]\nargs = ['1']\n[[problem.tests]]\nargs = ['100']";
    let wrong = SUM_IN_C.replace("printf", "if (a > 9) return 3; printf");
    let files = [
        ("config.toml", plan),
        ("sum.c", SUM_IN_C),
        ("g.c", GENERATOR),
        ("wrong.c", &wrong),
        ("broken.c", "x"),
    ];
    let Some(folder) = has("gcc").then(|| Folder::with(&files)) else { return };
    let run = folder.run("stress wrong.c --count 9 --json").exits(1).gives(&["crashed"]);
    assert!(folder.read(&run.field("input")[0]).starts_with("100 "));
    folder.run("stress broken.c --json").exits(1).gives(&["compile-error"]);
}
