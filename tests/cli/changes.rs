//! `--affected`, the other ways to name tests, and a checkout that has moved.

use std::fs;

use crate::folder::{Folder, MAZE};
use crate::run::{Finish, Run};
use crate::{tools, transcript};

const CONFIG: &str = "
[[problem]]
dir = 'c'
files = '*'
solution = { file = 'c/sol.cpp', flags = ['-Iinclude'] }
data = ['shared/primes.txt']
[[problem]]
dir = 'py'
solution = 'py/sol.py'
checker = 'shared/check.py'
[[problem]]
dir = 'java'
solution = 'java/Main.java'
validator = 'java/valid.rs'
[[problem]]
name = 'pas'
dir = 'old/tests'
candidates = ['old/sol.pas']
[[problem]]
dir = 'kattis'
";

#[rustfmt::skip]
const FILES: &[(&str, &str)] = &[
    ("config.toml", CONFIG),
    ("README.md", ""),
    ("include/outer.h", "#include \"deep/inner.h\""),
    ("include/deep/inner.h", "#include <../last.h>"),
    ("include/last.h", ""),
    ("include/unused.h", ""),
    ("shared/primes.txt", "2 3"),
    ("shared/check.py", "import compare"),
    ("shared/compare.py", ""),
    ("c/sol.cpp", "#include <outer.h>\n#include \"deleted.h\"\nint main() { freopen(\"1.inp\", \"r\", stdin); }"),
    ("c/table.txt", ""),
    ("c/1.inp", "1"), ("c/1.out", "1"), ("c/bài 2.inp", "2"), ("c/bài 2.out", "2"),
    ("py/sol.py", "from lib.a import f\nopen('table' + '.txt')"),
    ("py/lib/a.py", "from . import b"),
    ("py/Test1/P.INP", "1"), ("py/Test1/P.OUT", "1"), ("py/Test2/P.INP", "2"), ("py/Test2/P.OUT", "2"),
    ("java/Main.java", "class Main { Helper helper; }"),
    ("java/Helper.java", "class Helper { Deep deep; }"),
    ("java/valid.rs", "mod rules;"),
    ("java/rules.rs", "mod inner;"),
    ("java/1.in", "1"), ("java/1.ans", "1"),
    ("old/sol.pas", "uses Sums; begin end."),
    ("old/sums.pas", "unit sums; {$I more.inc}"),
    ("old/tests/1.inp", "1"), ("old/tests/1.out", "1"),
    ("kattis/problem.yaml", "name: K"),
    ("kattis/data/secret/1.in", "1"), ("kattis/data/secret/1.ans", "1"),
];

/// The problems that were taken, each with its number of tests.
fn taken(run: &Run) -> String {
    let problems = run.field("problem");
    let counts = problems.chunk_by(|a, b| a == b).map(|tests| format!("{}:{}", tests[0], tests.len()));
    counts.collect::<Vec<_>>().join(" ")
}

#[test]
fn a_change_takes_the_tests_that_it_affects() {
    transcript::leave_out("only the choice of tests counts");
    let folder = Folder::with(FILES);
    let cases = [
        ("", ""),
        ("README.md c/README.md c/notes.txt c/other.cpp include/unused.h kattis/README.md gone/1.inp", ""),
        ("c/table.txt", ""),
        ("config.toml", "c:2 py:2 java:1 pas:1 kattis:1"),
        ("c/1.inp", "c:1"),
        ("c/1.out py/Test2/P.OUT", "c:1 py:1"),
        (r"c/b\303\240i\0402.inp", "c:1"),
        ("c/deleted.inp", "c:2"),
        ("c/deleted.h", "c:2"),
        ("include/last.h", "c:2"),
        ("include", "c:2"),
        ("shared/primes.txt", "c:2"),
        ("shared/compare.py", "py:2"),
        ("py/lib/b.py", "py:2"),
        ("py/table.txt", "py:2"),
        ("py/Test1/HINT.TXT", "py:1"),
        ("java/Deep.java", "java:1"),
        ("java/rules/inner.rs", "java:1"),
        ("old/more.inc", "pas:1"),
        ("kattis/data/secret/testdata.yaml", "kattis:1"),
    ];
    for (changed, expected) in cases {
        // The choice of tests needs no compiler that works.
        let mut command = folder.command(&format!("check --json --affected {changed}"));
        let finished = command.env("PATH", "").env("PYTHON", "none").finish();
        let run = if expected.is_empty() { finished.exits(0) } else { finished.ended() };
        assert_eq!(taken(&run), expected, "{changed}\n{run}");
        assert_eq!(run.events("summary").len(), 1);
    }
}

fn mazes() -> Folder {
    let config = "[[problem]]\ndir = 'x/a'\ntype = 'robot'\n[[problem]]\ndir = 'x/b'\ntype = 'robot'\n\
                  [[problem]]\nname = 'last'\ndir = 'y'\ntype = 'robot'";
    let folder = Folder::with_mazes(&["x/a/1.inp", "x/a/sub/bài 2.inp", "x/b/1.inp", "y/1.inp"]);
    folder.write("config.toml", config);
    folder.write("docs/README.md", "");
    folder
}

#[test]
fn tests_may_be_named_in_many_ways() {
    transcript::leave_out("only the choice of tests counts");
    let folder = mazes();
    folder.run("run").exits(0);
    folder.run("run x --in-place").exits(0);
    // The working folder, the paths, standard input and the tests.
    let cases = [
        ("", "-", "y/1.inp\r\n\r\n\"x/a/sub/b\\303\\240i 2.inp\"\r\n", "a:1 last:1"),
        ("", "y -", "x/a/sub/bài 2.inp\0x/b\0", "a:1 b:1 last:1"),
        ("", "--affected -", "", ""),
        ("", "x/a/1.out out/last/1.out", "", "a:1 last:1"),
        ("", "last a", "", "a:2 last:1"),
        ("x", "", "", "a:2 b:1"),
        ("x/a/sub", "", "", "a:2"),
        ("x/a", "last", "", "last:1"),
        ("x/a", "--affected ../b/1.inp", "", "b:1"),
        ("docs", "", "", "a:2 b:1 last:1"),
    ];
    for (here, paths, listed, expected) in cases {
        folder.write("list", listed);
        let mut command = folder.command(&format!("check --json {paths}"));
        command.current_dir(folder.path(here)).stdin(fs::File::open(folder.path("list")).unwrap());
        assert_eq!(taken(&command.finish().exits(0)), expected, "{here}: {paths}");
    }
}

#[test]
fn what_cannot_be_run_is_named() {
    let _transcript = transcript::start();
    let folder = mazes();
    fs::remove_dir_all(folder.path("y")).unwrap();
    folder.write("new/1.inp", MAZE);
    folder.run("check --affected y/1.inp").exits(0);
    folder.run("check --affected new/1.inp --strict").exits(1);
    folder.run("gen --affected x/a/1.inp").exits(0);
    folder.run("judge --affected docs/README.md").exits(0);
    folder.run("check -").exits(2);
}

#[test]
fn a_copy_keeps_the_cache_and_follows_its_own_files() {
    transcript::leave_out("the compilers may differ");
    if !tools::has("gcc") || !tools::has("python3") || !tools::watches_files() {
        return;
    }
    let config = "[[problem]]\ndir = 'c'\nsolution = { file = 'c/sol.c', flags = ['-Iinclude'] }\n\
                  data = ['table.txt']\n[[problem]]\ndir = 'py'\nsolution = 'py/sol.py'\n\
                  [[problem]]\ndir = 'sh'\nsolution = 'sh/sol'";
    let source = "#include <stdio.h>\n#include <step.h>\n\
                  int main() { printf(\"%d\\n\", fgetc(fopen(\"table.txt\", \"r\")) - '0' + STEP); }";
    let files = [
        ("config.toml", config),
        ("table.txt", "1"),
        ("include/step.h", "#define STEP 1"),
        ("c/sol.c", source),
        ("c/1.inp", ""),
        ("py/sol.py", "print(int(input()) + int(open(chr(120) + '.dat').read()))"),
        ("py/x.dat", "1"),
        ("py/1.inp", "1"),
        ("sh/sol", "#!/bin/sh\ncat"),
        ("sh/1.inp", "1"),
    ];
    let folder = Folder::new();
    for (name, text) in files {
        folder.write(format!("first/{name}"), text);
    }
    folder.program("chmod").args(["+x", "first/sh/sol"]).finish().exits(0);
    let cached = |here: &str, command: &str| {
        let mut command = folder.command(&format!("{command} --json"));
        command.current_dir(folder.path(here)).finish().exits(0).field("cached").join(" ")
    };
    for command in ["run --in-place", "check"] {
        assert_eq!(cached("first", command), "false false false");
    }
    folder.program("cp").args(["-r", "first", "second"]).finish().exits(0);
    fs::rename(folder.path("first"), folder.path("third")).unwrap();
    for here in ["second", "third"] {
        for command in ["run --in-place", "check"] {
            assert_eq!(cached(here, command), "true true true", "{here}: {command}");
        }
    }
    folder.write("second/table.txt", "5");
    folder.write("second/py/x.dat", "6");
    // Only a run has shown that the solution reads this file.
    assert_eq!(cached("second", "run --in-place --affected py/x.dat table.txt"), "false false");
    assert_eq!([folder.read("second/c/1.out"), folder.read("second/py/1.out")], ["6\n", "7\n"]);
    assert_eq!(cached("third", "run --in-place"), "true true true");
}
