//! `stress`.

use crate::folder::{Folder, SUM_IN_C};
use crate::generate::GENERATOR;
use crate::reference::reference;
use crate::tools::has;
use crate::transcript;

/// The input that `stress` saves for a program with this mistake.
fn find(kind: &str, mistake: &str, source: &str) -> Option<String> {
    let folder = has("gcc").then(|| {
        Folder::with(&[("right.c", source), ("wrong.c", &format!("#define {mistake}\n{source}"))])
    })?;
    folder.run(&format!("stress right.c -t {kind} --count 200 --seconds 600")).exits(0);
    let run = folder
        .run(&format!("stress wrong.c -t {kind} --seconds 600 --json"))
        .exits(1)
        .gives(&["wrong-answer"]);
    Some(folder.read(&run.field("input")[0]))
}

#[test]
fn a_find_is_shrunk_within_the_contest_limits() {
    let _transcript = transcript::start();
    let Some(input) = find("bishop", "STANDS_STILL", include_str!("../programs/bishop.c")) else { return };
    assert!(input.len() == 10 && input[2..5] == input[6..9], "{input}");
    let input = find("checkers", "IGNORES_KINGS", include_str!("../programs/checkers.c")).unwrap();
    assert!(input.lines().count() <= 6 && input.matches(['K', 'o']).count() <= 4, "{input}");
    let input = find("robot", "BISECTS", include_str!("../programs/robot.c")).unwrap();
    assert!(input.matches(['.', '#']).count() <= 12, "{input}");
}

#[test]
#[ignore = "needs the published files that INP2OUT_REFERENCE names"]
fn the_wrong_editorial_falls_to_a_tiny_grid() {
    transcript::leave_out("it reads files from outside the project");
    let source = reference("baselines/robot_wrong.cpp");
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
    let _transcript = transcript::start();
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
    assert!(folder.read(&run.field("input")[0]).starts_with("10 "));
    folder.run("stress broken.c --json").exits(1).gives(&["compile-error"]);
}

/// Prints as many numbers as its first argument says, up to its second.
const LIST: &str = "#include <stdio.h>\n#include <stdlib.h>\nint main(int count, char **words) { \
    int n = atoi(words[1]); srand(atoi(words[3])); printf(\"%d\\n\", n); \
    while (n--) printf(\"%d \", 1 + rand() % atoi(words[2])); }";
/// Prints the first number. With a mistake, it does something else from a length on.
fn counter(mistake: &str) -> String {
    format!(
        "#include <stdio.h>\nint main() {{ volatile int n; scanf(\"%d\", &n); {mistake}; printf(\"%d\\n\", n); }}"
    )
}

#[test]
fn the_users_generator_shrinks_within_what_the_subtasks_validator_accepts() {
    let _transcript = transcript::start();
    let config = "[[problem]]\ndir = 'p'\nsolution = 'right.c'\ngenerator = 'g.c'\nvalidator = 'v.c'\n\
        validator_args = [1]\nsubtask = [{ name = 'any', points = 1 }, { name = 'long', points = 1, validator_args = [7] }]\n\
        tests = [{ input = '1 1', sample = true }, { subtask = 'any', args = [2, 9] }, { subtask = 'long', args = [500, 99] }]";
    let validator = "#include <stdio.h>\n#include <stdlib.h>\n\
        int main(int count, char **words) { int n; scanf(\"%d\", &n); return n < atoi(words[count - 1]); }";
    let wrong = counter("if (n >= 5) fprintf(stderr, \"debug: n = %d\\n\", n++)");
    let files = [
        ("config.toml", config),
        ("g.c", LIST),
        ("v.c", validator),
        ("right.c", &counter("")),
        ("wrong.c", &wrong),
    ];
    let Some(folder) = has("gcc").then(|| Folder::with(&files)) else { return };
    let stress = |flags| folder.run(&format!("stress wrong.c --count 4 --seconds 600 {flags}"));
    stress("--subtask any").exits(0);
    stress("--subtask long -v").exits(1);
    let run = stress("--args '1000 1000' --json").exits(1);
    assert_eq!(folder.read(&run.field("input")[0]), "5\n1 1 1 1 1 ");
    stress("--subtask lng").exits(2);

    folder.run("gen").exits(0);
    for _cached in [false, true] {
        folder.run("judge -p wrong.c -v").exits(1);
    }
}

#[test]
fn an_input_too_large_for_the_brute_force_is_passed_over_and_counted() {
    let _transcript = transcript::start();
    let config = "[[problem]]\ndir = 'p'\nsolution = 'brute.c'\ngenerator = 'g.c'\n\
        tests = [{ args = [100, 9] }, { args = [5, 1000] }]";
    let files = [
        ("config.toml", config),
        ("g.c", LIST),
        ("brute.c", &counter("while (n > 9)")),
        ("right.c", &counter("")),
    ];
    let Some(folder) = has("gcc").then(|| Folder::with(&files)) else { return };
    folder.run("stress right.c --count 12 --seconds 600 -j2").exits(0);
    folder.run("stress right.c --args '100 9' --count 1 --timeout 1").exits(1);
}
