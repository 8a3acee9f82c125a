//! The commands that need no config, or no path.

use crate::folder::{Folder, MAZE, SUM_IN_C};
use crate::run::Finish;
use crate::tools::has;
use crate::transcript;

#[test]
fn solve_prints_a_programs_answer_and_passes_its_errors_on() {
    let _transcript = transcript::start();
    let source = "import sys\nsys.stderr.write('x' * 50000 + '!')\nprint(1 // int(open('A.INP').read()), file=open('A.OUT', 'w'))";
    let Some(folder) =
        has("python3").then(|| Folder::with(&[("a.py", source), ("1.inp", "1\r\n"), ("0.inp", "0")]))
    else {
        return;
    };
    let before = folder.snapshot("");
    let piped =
        folder.command("solve a.py").stdin(std::fs::File::open(folder.path("1.inp")).unwrap()).finish();
    for run in [folder.run("solve a.py 1.inp"), piped] {
        let run = run.varies("x{100,}").exits(0);
        assert_eq!((&run.stdout[..], run.stderr.matches('x').count()), ("1\n", 50_000));
    }
    folder.run("solve a.py 0.inp").varies("x{100,}").exits(1);
    assert_eq!(folder.snapshot(""), before);
    assert_eq!(folder.temporary().read_dir().unwrap().count(), 0);
}

#[test]
fn a_solver_with_no_path_works_in_the_folder_itself() {
    let _transcript = transcript::start();
    let Some(folder) = has("gcc").then(|| Folder::with(&[("SUM.c", SUM_IN_C), ("T1/SUM.INP", "1 2")])) else {
        return;
    };
    for status in ["created", "unchanged"] {
        folder.run("run -s SUM.c --json").exits(0).gives(&[status]);
    }
    assert_eq!(folder.read("out/work/T1/SUM.OUT"), "3\n");
}

#[test]
fn the_config_is_found_from_a_subfolder() {
    let _transcript = transcript::start();
    let folder =
        Folder::with(&[("config.toml", "[[problem]]\ndir = 'a/p'\ntype = 'robot'"), ("a/p/1.inp", MAZE)]);
    folder.command("").current_dir(folder.path("a/p")).finish().exits(0);
    assert_eq!(folder.read("out/p/1.out"), "2\n");
}

#[test]
fn strict_fails_on_a_warning_or_an_unverified_test() {
    let _transcript = transcript::start();
    let folder = Folder::with(&[("p/1.inp", MAZE), ("p/1.out", "2")]);
    folder.run("check p -t robot --strict").exits(0);
    folder.run("check p --strict --json").exits(1).gives(&["unverified"]);
    folder.write("p/2.out", "2");
    folder.run("check p -t robot --strict").exits(1);
}
