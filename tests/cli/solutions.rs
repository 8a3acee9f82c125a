//! Solutions as people really write them, built by the real compilers.

use crate::folder::{Folder, SUM_IN_C};
use crate::run::Finish;
use crate::tools::has;
use crate::transcript;

/// Runs `files[0]` as the solution of one test, and sees that it adds up and leaves no litter.
#[track_caller]
fn adds(files: &[(&str, &str)]) {
    let folder = Folder::with(files);
    folder.write("p/Test01/Sum.Inp", "20 22\r\n");
    let before = folder.snapshot("");
    folder.run(&format!("run p --solution '{}'", files[0].0)).exits(0);
    assert_eq!(folder.read("out/p/Test01/Sum.Out"), "42\n", "{}", files[0].1);
    let mut after = folder.snapshot("");
    after.retain(|name, _| !name.starts_with("out/") && !name.starts_with(".inp2out/"));
    assert_eq!(after, before);
}

/// A C program that adds what it reads, between `start` and `end`.
fn in_c(start: &str, end: &str) -> String {
    let add = r#"int a = 0, b = 0; scanf("%d %d", &a, &b); printf("%d\n", a + b);"#;
    format!("#include <stdio.h>\nint main() {{ {start} {add} {end} return 0; }}\n")
}

#[test]
fn the_input_is_wherever_a_program_looks() {
    let _transcript = transcript::start();
    let openings = [
        "",
        r#"freopen("SUM.INP", "r", stdin); freopen("SUM.OUT", "w", stdout);"#,
        r#"if (fopen("input.txt", "r")) { freopen("input.txt", "r", stdin); freopen("ketqua", "w", stdout); }"#,
        r#"freopen("data/bai 1.inp", "r", stdin); freopen("data/b.out", "w", stdout); freopen("e.txt", "w", stderr);"#,
        "\n#define TASK \"other\"\nfreopen(TASK\".inp\", \"r\", stdin); puts(\"noise\"); fflush(stdout); freopen(TASK\".out\", \"w\", stdout);",
    ];
    openings.iter().filter(|_| has("gcc")).for_each(|opening| adds(&[("sum.C", &in_c(opening, ""))]));
}

#[test]
fn a_program_that_writes_to_its_input_changes_only_a_copy() {
    let _transcript = transcript::start();
    if has("gcc") {
        adds(&[(
            "a.c",
            &in_c(r#"freopen("Sum.Inp", "r", stdin);"#, r#"fputs("junk", fopen("Sum.Inp", "w"));"#),
        )]);
    }
}

#[test]
fn old_windows_code_builds_unedited() {
    let _transcript = transcript::start();
    let source = r#"
        #include <cstdio>
        #include <cmath>
        #include <conio.h>
        #include "Lib\Add.H"
        char line[99]; int y1;
        int show(__int64 sum) { printf("%I64d\n", sum); }
        main() { int a, b; gets(line); sscanf(line, "%d %d", &a, &b); show(add(a, b) >> 32); }"#;
    let source = if cfg!(windows) { source.replace("int y1;", "") } else { source.to_owned() };
    let header =
        "\u{FEFF}#pragma once\r\nlong long add(long long a, long long b) { return (a + b) << 32; }\x1A";
    if has("g++") {
        adds(&[("-bài tập/-tổng 1.CPP", &source), ("-bài tập/lib/add.h", header)]);
    }
}

#[test]
fn pascal_works_with_units_includes_and_crt() {
    let _transcript = transcript::start();
    let source = "uses crt, math, Adder; {$I Names.inc}\nvar f: text; a, b: longint;\nbegin clrscr;\n\
        assign(f, fi); reset(f); read(f, a, b); close(f); assign(f, fo); rewrite(f); writeln(f, add(a, b)); close(f) end.";
    let unit = "unit adder; interface function add(a, b: longint): longint;\n\
        implementation function add(a, b: longint): longint; begin add := a + b end; end.";
    if has("fpc") {
        adds(&[("math.PAS", source), ("ADDER.PAS", unit), ("names.INC", "const fi = 'TONG.INP'; fo = '';")]);
    }
}

#[test]
fn python_works_with_modules_and_paths_beside_itself() {
    let _transcript = transcript::start();
    let with_module =
        "from lib.maths import add\nN = 'x'\nprint(add(open(N + '.inp').read()), file=open(N + '.out', 'w'))";
    let beside_itself = "import os\nprint(sum(map(int, open(os.path.join(os.path.dirname(__file__), 'S.INP')).read().split())))";
    if has("python3") {
        adds(&[
            ("tổng.py", with_module),
            ("lib/maths.py", "def add(text): return sum(map(int, text.split()))"),
        ]);
        adds(&[("a.py", beside_itself), ("S.INP", "1 1")]);
    }
}

#[test]
fn java_works_whatever_its_file_is_called() {
    let _transcript = transcript::start();
    let source = r#"package contest; import java.io.*; import java.util.*;
        public class Tong { public static void main(String[] arguments) throws IOException {
            Scanner in = new Scanner(new File("T.INP")); System.out.println(in.nextInt() + in.nextInt()); } }"#;
    if has("javac") {
        adds(&[("bài 1.java", source)]);
    }
}

#[test]
fn rust_works_with_modules() {
    let _transcript = transcript::start();
    let source =
        r#"mod add; fn main() { println!("{}", add::all(&std::fs::read_to_string("r.in").unwrap())); }"#;
    let module =
        "pub fn all(text: &str) -> i32 { text.split_whitespace().flat_map(str::parse::<i32>).sum() }";
    if has("rustc") {
        adds(&[("a b.rs", source), ("add.rs", module)]);
    }
}

#[test]
#[cfg(unix)]
fn any_executable_works() {
    let _transcript = transcript::start();
    let folder =
        Folder::with(&[("sum", "#!/bin/sh\nread a b < A.INP; echo $((a + b)) > A.OUT"), ("p/1.inp", "1 2")]);
    folder.run("run p -s sum").exits(1);
    folder.shell("chmod +x sum; inp2out run p -s sum").exits(0);
    assert_eq!(folder.read("out/p/1.out"), "3\n");
    folder.write("sum.exe", "MZ");
    folder.run("run p -s sum.exe").exits(1);
    folder.run("run p -s missing.cpp").exits(2);
}

#[test]
fn every_form_of_an_input_reaches_the_program_clean() {
    let _transcript = transcript::start();
    let dump = "#include <stdio.h>\nint main() { for (int c; (c = getchar()) != EOF;) printf(\"%x \", c); }";
    let Some(folder) = has("gcc").then(|| Folder::with(&[("dump.c", dump)])) else { return };
    let forms: [&[u8]; 5] =
        [b"a\nb", b"a\r\nb", b"\xEF\xBB\xBFa\rb", b"\xFF\xFEa\0\r\0\n\0b\0", b"a\r\nb\x1A"];
    forms.iter().enumerate().for_each(|(index, form)| folder.write(format!("p/{index}.inp"), form));
    for output in folder.run("run p -s dump.c --json").exits(0).field("output") {
        assert_eq!(folder.read(output), "61 a 62 ");
    }
}

#[test]
fn a_guess_is_never_stored() {
    let _transcript = transcript::start();
    let Some(folder) = has("gcc").then(|| Folder::with(&[("p/1.inp", "1 2")])) else { return };
    folder.write("a.c", in_c(r#"char name[] = "a.dat"; name[0] += 1; freopen(name, "r", stdin);"#, ""));
    folder.run("run p -s a.c --input-file b.dat").exits(0);
    assert_eq!(folder.read("out/p/1.out"), "3\n");

    folder.write("a.c", in_c("", r#"fputs("x", fopen("x.txt", "w")); fopen("y.txt", "w");"#));
    folder.run("run p -s a.c --json").exits(1).gives(&["no-output"]);
    folder.run("run p -s a.c --output-file z.txt").exits(1);
    folder.run("run p -s a.c --output-file Y.TXT --force").exits(0);
    assert_eq!(folder.read("out/p/1.out"), "");
}

#[test]
fn other_problems_in_the_folder_are_not_answered() {
    let _transcript = transcript::start();
    let source = in_c(r#"freopen("CAU01.INP", "r", stdin);"#, "");
    let folder = Folder::with(&[("p/a.c", &source), ("p/cau01.inp", "1 2"), ("p/CAU02.INP", "x")]);
    folder.run("run p -s p/a.c").exits(2);
    if has("gcc") {
        folder.run("run p -s p/a.c --files CAU01* --json").exits(0).gives(&["created"]);
    }
}

#[test]
fn a_folder_of_several_problems_stops_no_other() {
    transcript::leave_out("the statuses say it all");
    let source = in_c(r#"freopen("input.in", "r", stdin);"#, "");
    let config = "[[problem]]\ndir = 'p'\nsolution = 'a.c'\n[[problem]]\ndir = 'q'\nsolution = 'a.c'";
    let folder = Folder::with(&[("a.c", &source), ("config.toml", config)]);
    for input in ["p/input.in", "p/maze.in", "q/input.in", "q/input2.in"] {
        folder.write(input, "1 2");
    }
    if has("gcc") {
        folder.run("run --in-place --json").exits(1).gives(&["created", "created"]).complains("maze.in");
        folder.run("check --json").exits(1).gives(&["ok", "ok"]);
    }
}

#[test]
fn a_compile_error_is_told_once_and_a_missing_compiler_by_name() {
    let _transcript = transcript::start();
    let folder =
        Folder::with(&[("src/bài.c", "int main() { return oops; }"), ("p/1.inp", ""), ("p/2.inp", "")]);
    let run = folder.command("run p -s src/bài.c").env("CC", "no-cc").finish();
    run.exits(1);
    for flag in ["", "-v", "-q", "--json"].iter().filter(|_| has("gcc")) {
        let run = folder.run(&format!("run p -s src/bài.c {flag}")).exits(1);
        assert_eq!((run.stdout.clone() + &run.stderr).matches("bài.c:1:21: error").count(), 1, "{run:?}");
    }
}

#[test]
fn flags_replace_the_defaults_and_start_from_the_config() {
    let _transcript = transcript::start();
    let config =
        "[[problem]]\ndir = 'p'\nsolution = { file = 'a.c', flags = ['-DTWO=2', '-Ilib'] }\ntimeout = 20";
    let source = "#include <stdio.h>\n#include <three.h>\nint main() { printf(\"%d\", TWO * THREE); }";
    let files = [
        ("c/config.toml", config),
        ("c/a.c", source),
        ("c/lib/three.h", "#define THREE 3"),
        ("c/p/1.inp", ""),
    ];
    let Some(folder) = has("gcc").then(|| Folder::with(&files)) else { return };
    folder.run("-c c/config.toml").exits(0);
    assert_eq!(folder.read("c/out/p/1.out"), "6");
    folder.write("c/a.c", SUM_IN_C);
    folder.run("-c c/config.toml --timeout 0").exits(2);
}

#[test]
fn the_example_contest_reproduces_its_answers() {
    let _transcript = transcript::start();
    if ["g++", "fpc", "python3"].into_iter().all(has) {
        let folder = Folder::new();
        folder.copy_from_project("examples/contest");
        folder.run("-c examples/contest/config.toml --in-place --json").exits(0).gives(&["unchanged"; 9]);
    }
}

#[test]
#[cfg(unix)]
fn a_compiler_runs_in_a_fixed_locale() {
    let _transcript = transcript::start();
    let folder = Folder::with(&[
        ("cc", "#!/bin/sh\necho \"[$LC_ALL $LANGUAGE]\"; exit 1"),
        ("a.c", ""),
        ("p/1.inp", ""),
    ]);
    folder
        .shell("chmod +x cc; LC_ALL=vi_VN LANGUAGE=vi CC=./cc inp2out run p -s a.c")
        .exits(1)
        .prints("[C.UTF-8 en]");
}

#[test]
fn a_java_class_in_lower_case_is_found_beside_the_source() {
    let _transcript = transcript::start();
    let Some(folder) = has("javac").then(Folder::new) else { return };
    folder.write("a.java", "class a { public static void main(String[] words) { System.out.println(tools.one() + new box().two); } }");
    folder.write("tools.java", "class tools { static int one() { return 1; } }");
    folder.write("box.java", "class box { int two = 2; }");
    assert_eq!(folder.run("solve a.java").exits(0).stdout.trim(), "3");
}

#[test]
fn a_program_finds_what_it_shares_with_others() {
    transcript::leave_out("the answers say it all");
    let programs = [
        ("python3", "a.py", "from pkg.sub.m import K\nprint(K)"),
        (
            "python3",
            "b.py",
            "import os, sys\nsys.path.append(os.path.dirname(__file__) + '/../lib')\nimport h\nprint(h.K)",
        ),
        (
            "python3",
            "c.py",
            "from pathlib import Path\nf = Path(__file__).parent.parent / 'lib/h.py'\nprint(f.read_text()[2] if f.exists() else 0)",
        ),
        ("fpc", "d.pas", "const {$I Consts} begin writeln(K) end."),
    ];
    for (_, name, source) in programs.into_iter().filter(|(tool, ..)| has(tool)) {
        let folder = Folder::with(&[("Tổng/1.inp", "1"), ("Tổng/pkg/sub/m.py", "from ..c import K")]);
        folder.write(format!("Tổng/{name}"), source);
        for value in [5, 6] {
            for shared in ["Tổng/pkg/c.py", "lib/h.py", "Tổng/consts.inc"] {
                folder.write(shared, format!("K={value};"));
            }
            folder.run(&format!("run Tổng -s Tổng/{name} --in-place")).exits(0);
            assert_eq!(folder.read("Tổng/1.out").trim(), value.to_string(), "{name}");
        }
    }
}
