//! Messages that say what is really wrong.

use crate::folder::{Folder, MAZE};
use crate::run::Finish;
use crate::tools::has;
use crate::transcript;

#[test]
fn a_file_that_is_no_input_is_never_passed_over() {
    let _transcript = transcript::start();
    let folder = Folder::with(&[("p/1.inp", MAZE), ("p/notes.txt", ""), ("p/a.cpp", ""), ("b.py", "")]);
    for config in ["", "[[problem]]\ndir = 'p'\ntype = 'robot'"] {
        folder.write("config.toml", config);
        folder.run("run p p/a.cpp -t robot").exits(2);
        folder.run("judge p --program p/a.cpp b.py").exits(2);
        folder.run("run p/1.inp p/notes.txt -t robot").exits(2);
    }
    assert!(folder.files("out").is_empty());
}

#[test]
fn gen_does_not_take_a_file_for_its_folder() {
    let _transcript = transcript::start();
    let folder = Folder::with(&[("sum", "notes")]);
    folder.run("gen sum -t robot --count 1 --size 5").exits(2);
    if !folder.path("SUM").exists() {
        folder.run("gen SUM -t robot --count 1 --size 5").exits(0);
        assert_eq!(folder.files("SUM"), ["Test01/SUM.INP", "Test01/SUM.OUT"]);
    }
}

#[test]
fn tests_are_not_called_weak_when_a_program_could_not_be_judged() {
    let _transcript = transcript::start();
    let config = "[[problem]]\ndir = 'p'\nchecker = 'c.py'\n[[problem.program]]\nfile = 's.py'\nexpect = 'wrong-answer'";
    let files =
        [("p/1.inp", "1"), ("p/1.out", "1"), ("c.py", "import sys\nsys.argv[9]"), ("config.toml", config)];
    let Some(folder) = has("python3").then(|| Folder::with(&files)) else { return };
    for source in ["print(2)", "print("] {
        folder.write("s.py", source);
        folder.run("judge").exits(1);
    }
}

#[test]
fn different_words_look_different() {
    let _transcript = transcript::start();
    let Some(folder) = has("python3").then(|| Folder::with(&[("p/1.inp", "1")])) else { return };
    let cases: [(&[u8], &str); 4] = [
        (b"C\xF4", r"b'C\xf3'"),
        (&[0xF4; 41], r"b'\xf4' * 40 + b'\xf3'"),
        (b"\xF4", r"b'\\xF4'"),
        ("ềềềềềềềềềềềềa1".as_bytes(), r"('\u1ec1' * 12 + 'a2').encode()"),
    ];
    for (answer, output) in cases {
        folder.write("p/1.out", answer);
        folder.write("s.py", format!("import sys\nsys.stdout.buffer.write({output})"));
        folder.run("judge p -p s.py").exits(1);
    }
}

#[test]
fn a_folder_given_as_a_program_may_stay_where_it_is() {
    let _transcript = transcript::start();
    let folder = Folder::with(&[("p/1.inp", "1"), ("class/a.py", ""), ("b.py/a.py", "")]);
    for program in ["class", "b.py"] {
        folder.run(&format!("run p -s {program}")).exits(2);
    }
}

#[test]
fn standard_error_that_is_not_utf8_is_shown_as_escapes() {
    let _transcript = transcript::start();
    let source = r"import os; os.write(2, '\u1ec1'.encode() * 9000 + b'\nl\xf4i\n\n'); exit(1)";
    let folder = Folder::with(&[("p/1.inp", "1"), ("s.py", source)]);
    if has("python3") {
        folder.run("run p -s s.py").exits(1);
    }
}

#[test]
fn only_a_close_name_is_suggested() {
    let _transcript = transcript::start();
    for key in ["timelimit", "Soluton", "memory", "marks", "author", "title"] {
        let folder = Folder::with(&[("config.toml", &format!("[[problem]]\ndir = 'p'\n{key} = 1"))]);
        folder.run("run").exits(2);
    }
}

#[test]
fn help_fits_80_columns() {
    let _transcript = transcript::start();
    let folder = Folder::new();
    for command in ["", "run", "gen", "judge", "stress", "pack"] {
        let run = folder.command(&format!("{command} --help")).env("COLUMNS", "80").finish().exits(0);
        assert!(run.stdout.lines().all(|line| line.chars().count() <= 80), "{run}");
    }
}

#[test]
#[cfg(unix)]
fn a_tool_that_does_not_work_is_passed_over() {
    let _transcript = transcript::start();
    let folder = Folder::with(&[
        ("p/1.inp", "1 2"),
        ("s.c", crate::folder::SUM_IN_C),
        ("s.py", "print(3)"),
        ("stubs/python3", "#!/bin/sh\necho 'Python was not found' >&2; exit 49"),
        ("stubs/gcc", "#!/bin/sh\n[ $1 = --version ] && echo 2.95"),
    ]);
    if has("gcc") && has("python3") {
        folder.shell("cd stubs; chmod +x *; cp python3 python; cp gcc clang; cp gcc cc").exits(0);
        for source in ["s.c", "s.py"] {
            folder.shell(&format!("PATH=$PWD/stubs:$PATH inp2out run p -s {source}")).exits(0);
            assert_eq!(folder.read("out/p/1.out"), "3\n");
        }
        folder.shell("own=$(command -v inp2out); PATH=$PWD/stubs $own run p -s s.c").exits(1);
    }
}

#[test]
#[cfg(unix)]
fn a_32_bit_java_is_asked_for_no_more_than_it_can_reserve() {
    let _transcript = transcript::start();
    let folder = Folder::with(&[
        ("p/1.inp", "1"),
        ("A.java", "class A { public static void main(String[] a) {} }"),
        ("jdk/javac", "#!/bin/sh\necho javac 1.8"),
        ("jdk/java", "#!/bin/sh\necho 'Java HotSpot(TM) Client VM (build 25)' >&2; echo \"$@\""),
    ]);
    folder.shell("chmod +x jdk/*; JAVAC=jdk/javac inp2out run p -s A.java --memory-limit 2048").exits(0);
    let options = folder.read("out/p/1.out");
    assert!(options.contains("-Xmx768m") && options.contains("-Xss64m"), "{options}");
}
