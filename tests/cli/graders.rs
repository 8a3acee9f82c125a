//! The jury's code that is built with a solution, in each language.

use crate::folder::Folder;
use crate::tools::has;
use crate::transcript;

/// `files` are the grader's, and then a solution whose `twice` is right where `OP` is `*`.
#[track_caller]
fn is_graded(tool: &str, files: &[(&str, &str)]) {
    let Some(folder) = has(tool).then(Folder::new) else { return };
    folder.write("p/1.inp", "21\n");
    folder.write("p/1.out", "42\n");
    let ((name, solution), grader) = files.split_last().unwrap();
    grader.iter().for_each(|(name, text)| folder.write(format!("jury/{name}"), text));
    folder.write("jury/other.rs", "not of this language");
    let listed: String = grader.iter().map(|(name, _)| format!("'jury/{name}', ")).collect();
    folder.write(
        "config.toml",
        format!("[[problem]]\ndir = 'p'\ntime_limit = 9\ngrader = [{listed}'jury/other.rs']"),
    );
    // The right one has the name that the grader asks for, and lies beside the wrong one.
    let wrong = name.replace('.', "2.");
    folder.write(name, solution.replace("OP", "*"));
    folder.write(&wrong, solution.replace("OP", "+"));
    let run = folder.run(&format!("judge --program {name} --program {wrong} --json")).exits(1);
    assert_eq!(run.field("status"), ["ok", "wrong-answer"], "{run:?}");

    folder.write(format!("jury/{}", grader[0].0), grader[0].1.replace("0 + ", "1 + "));
    assert_eq!(folder.run(&format!("check -s {name} --json")).exits(1).field("status"), ["wrong-answer"]);
}

#[test]
fn c_and_cpp_are_linked_with_the_grader() {
    let _transcript = transcript::start();
    let grader = "#include <stdio.h>\n#include \"task.h\"\nint main() { int n; scanf(\"%d\", &n); printf(\"%d\\n\", 0 + twice(n)); }";
    let (header, solution) =
        (("task.h", "int twice(int);"), "#include \"task.h\"\nint twice(int n) { return n OP 2; }");
    is_graded("gcc", &[("grader.c", grader), header, ("task.c", solution)]);
    is_graded("g++", &[("grader.cpp", grader), ("grader.c", "not this one"), header, ("task.cpp", solution)]);
}

#[test]
fn a_pascal_solution_is_a_unit() {
    let _transcript = transcript::start();
    let grader = "uses Task; var n: longint; begin read(n); writeln(0 + twice(n)) end.";
    let unit = "unit Task; interface function twice(n: longint): longint;
        implementation function twice(n: longint): longint; begin twice := n OP 2 end; end.";
    is_graded("fpc", &[("grader.pas", grader), ("task.pas", unit)]);
}

#[test]
fn a_python_grader_imports_the_solution_or_is_imported() {
    let _transcript = transcript::start();
    let grader = "import sys\nfrom task import twice\nprint(0 + twice(int(input())))";
    is_graded("python3", &[("grader.py", grader), ("task.py", "def twice(n): return n OP 2")]);
    let library = "def ask(): return 0 + int(input())";
    is_graded("python3", &[("lib.py", library), ("task.py", "import lib\nprint(lib.ask() OP 2)")]);
}

#[test]
fn java_starts_in_the_grader() {
    let _transcript = transcript::start();
    let grader = "public class Grader { public static void main(String[] words) {
        System.out.println(0 + Task.twice(new java.util.Scanner(System.in).nextInt())); } }";
    let solution = "public class Task { static int twice(int n) { return n OP 2; } }";
    is_graded("javac", &[("Grader.java", grader), ("Task.java", solution)]);
}

#[test]
fn init_finds_a_grader_beside_the_tests() {
    transcript::leave_out("the statuses say it all");
    let Some(folder) = has("gcc").then(Folder::new) else { return };
    let grader = "#include <stdio.h>\n#include \"twice.h\"\nint main() { int a; scanf(\"%d\", &a); printf(\"%d\", twice(a)); }";
    folder.write("twice/graders/grader.c", grader);
    folder.write("twice/graders/grader-old.c", grader);
    folder.write("twice/graders/twice.h", "int twice(int);");
    folder.write(
        "twice/solutions/correct/twice-ann.c",
        "#include \"twice.h\"\nint twice(int a) { return 2 * a; }",
    );
    for number in 1..=2 {
        folder.write(format!("twice/tests/{number}.in"), format!("{number}\n"));
        folder.write(format!("twice/tests/{number}.out"), format!("{}\n", 2 * number));
    }
    folder.run("init").exits(0);
    folder.run("check --json").exits(0).gives(&["ok", "ok"]);
}
