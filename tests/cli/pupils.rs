//! Each contestant's work is graded as it would be alone on the contest's machine, or gets no mark.

use crate::class::GRADE;
use crate::folder::Folder;
use crate::tools::has;
use crate::transcript;

const ONLY_RESULTS: &str = "only the results matter, and compilers differ in their words";

/// The status that a contestant should get, and their files. The problem is SUM, and its answer is 3.
type Work<'a> = (&'a str, &'a [(&'a str, &'a str)]);

/// Grades the works as one class. Returns the JSON.
#[track_caller]
fn grades(tool: &str, works: &[Work]) -> String {
    transcript::leave_out(ONLY_RESULTS);
    if !has(tool) {
        return String::new();
    }
    let folder = Folder::with(&[("Tasks/SUM/1/SUM.INP", "1 2\n"), ("Tasks/SUM/1/SUM.OUT", "3\n")]);
    for (number, (_, files)) in works.iter().enumerate() {
        for (name, text) in *files {
            folder.write(format!("Class/{number}/{name}"), text);
        }
    }
    let has_doubt = works.iter().any(|(status, _)| *status == "io-error");
    let run = folder.run(&format!("{GRADE} --json --time-limit 10")).exits(i32::from(has_doubt));
    let tests = run.events("test");
    for (number, (status, files)) in works.iter().enumerate() {
        let name = number.to_string();
        let test = tests.iter().find(|test| test["contestant"] == name[..]).unwrap();
        assert_eq!(test["status"], *status, "{:.300}\n{test}", files[0].1);
    }
    tests.iter().map(ToString::to_string).collect()
}

#[test]
fn other_work_hides_no_class_of_java() {
    let source = "import java.util.*; class SUM { public static void main(String[] words) {
        Queue<Integer> all = new ArrayDeque<>(); all.add(Tools.three()); System.out.println(all.poll()); } }";
    let files = [
        ("SUM.java", source),
        ("tools.java", "class Tools { static int three() { return 3; } }"),
        ("Queue.java", "public class Queue { public static void main(String[] words) { broken } }"),
        ("SYSTEM.java", "public class SYSTEM {}"),
    ];
    grades("javac", &[("ok", &files)]);
}

#[test]
fn other_work_hides_no_module_of_python() {
    let stray = "print(input())\ngcd = None";
    let own = "def three(): return 3";
    let mixed = "from math import *\nimport heapq, tools\nprint(gcd(tools.three(), 6))";
    let works: &[Work] = &[
        ("ok", &[("SUM.py", mixed), ("math.py", stray), ("HEAPQ.py", "def ("), ("Tools.py", own)]),
        ("ok", &[("SUM.py", "import string\nstring = '3'\nprint(string.strip())"), ("string.py", stray)]),
        ("ok", &[("SUM.py", "import queue as q\nprint(q.three())"), ("queue.py", own)]),
        ("ok", &[("SUM.py", "from bisect import *\nprint(three())"), ("bisect.py", own)]),
        ("crashed", &[("SUM.py", "import mathh")]),
        (if cfg!(windows) { "ok" } else { "io-error" }, &[("SUM.py", "import msvcrt\nprint(3)")]),
    ];
    grades("python3", works);
    if has("python3") {
        let source = "import queue, bisect\nprint(bisect.bisect([1, 2, 3], 4) + queue.Queue().qsize())";
        let folder = Folder::with(&[("queue.py", source), ("BISECT.py", stray), ("1.inp", "1 2")]);
        folder.run("solve queue.py 1.inp").exits(0).prints("3");
    }
}

#[test]
fn other_work_hides_no_header_or_module() {
    let source = "#include <vector>\n#include \"stdio.h\"\n#include <Three.h>\n\
        int main() { printf(\"%d\", (int)std::vector<int>(THREE).size()); }";
    let own = "#include <cstdio>\n#include \"math.h\"\nint main() { printf(\"%d\", three()); }";
    let works: &[Work] = &[
        (
            "ok",
            &[("SUM.cpp", source), ("VECTOR", "?"), ("stdio.h", "#error"), ("three.h", "#define THREE 3")],
        ),
        ("ok", &[("SUM.cpp", own), ("math.h", "int three() { return 3; }"), ("cstdio", "?")]),
    ];
    grades("g++", works);
    let source = "mod math; fn main() { print!(\"{}\", math::THREE) }";
    let files = [("SUM.rs", source), ("MATH.rs", "fn main("), ("math/mod.rs", "pub const THREE: u8 = 3;")];
    grades("rustc", &[("ok", &files)]);
}

#[test]
fn pascal_has_its_units_and_its_stack() {
    let unit = |name: &str, function: &str| {
        format!(
            "unit {name}; interface function {function}(a, b: longint): longint;
            implementation function {function}(a, b: longint): longint; begin {function} := a + b end; end."
        )
    };
    let uses = "uses Crt, Math, Dos, Graph; begin clrscr; write(max(1, add(1, 2))) end.";
    let timed = "{$mode objfpc} uses Windows, MMSystem, WinCrt; var t: DWORD; c: TLargeInteger;
        begin t := GetTickCount; SetConsoleOutputCP(CP_UTF8); textbackground(Blue); gotoxy(1, 1); Sleep(50);
        QueryPerformanceCounter(c); if (timeGetTime > 0) and (GetTickCount - t > 20) then write(3) end.";
    let deep = "{$S+}{$M 16384,0,655360} function f(n: longint): longint; var x: array[0..99] of longint;
        begin x[n mod 99] := 0; if n = 0 then exit(3); f := f(n - 1) + x[n mod 99] end; begin write(f(99999)) end.";
    let library = unit("math", "max");
    let helper = unit("graph", "add");
    let own = unit("math", "add");
    let works: &[Work] = &[
        ("ok", &[("SUM.pas", uses), ("CRT.PAS", "begin"), ("math.pas", &library), ("Graph.pp", &helper)]),
        ("ok", &[("SUM.pas", "uses math; begin write(add(1, 2)) end."), ("math.pas", &own)]),
        ("ok", &[("SUM.pas", timed)]),
        ("ok", &[("SUM.pas", deep)]),
        ("compile-error", &[("SUM.pas", "uses mathh; begin end.")]),
        ("compile-error", &[("SUM.pas", "uses windows; begin writln(3) end.")]),
    ];
    grades("fpc", works);
    if cfg!(unix) {
        let works: &[Work] = &[
            ("io-error", &[("SUM.pas", "uses ShellApi; begin write(3) end.")]),
            ("io-error", &[("SUM.pas", "uses windows; begin MessageBox(0, '', '', 0); write(3) end.")]),
        ];
        grades("fpc", works);
    }
}

/// Set `CC` and `CXX` to try this with other compilers.
#[cfg(unix)]
#[test]
fn old_c_and_cpp_build_as_with_mingw() {
    let loose = "#include <stdio.h>\ntypedef enum { false, true } bool; int one(); static nullptr;
        down(a, b) int *a, *b; { if (!a) return; return *b - *a; } void none() { return 1; }
        main() { int v[2], *p = 0, n = p; scanf(\"%d%d\", v, v + 1); qsort(v, 2, 4, down); printf(\"%d\", v[0] + one(1)); }
        int one(int a) { return a; }";
    let names = "#include <stdio.h>\n#include <string.h>\nint index; int getline(char *s) { return strlen(gets(s)); }
        inline int same(int n) { return n; } int (*volatile call)(int) = same;
        int main() { char s[9]; puts(strrev(itoa(call(getline(s)) + stricmp(\"a\", \"A\") + INT_MAX * 0, s, 10))); }";
    let headers = "#include <iostream>\n#include <cmath>\nusing namespace std; int y1; struct P { int a, b; };
        say(uint64_t n) { cout << n; return 0; }
        main() { long long wide = 1; auto [a, b] = P{1, 2}; int v[] = {b, a, wide}; register int n = 2; sort(v, v + n);
        char s[9]; gets(s); say(max({v[1], 0}) + (INT_MAX == numeric_limits<int>::max()) + y1); }";
    let timed = "#include <Windows.h>\n#include <stdio.h>\n\
        int main() { DWORD t = GetTickCount(); LARGE_INTEGER c; QueryPerformanceCounter(&c); Sleep(50);
        SetConsoleTextAttribute(GetStdHandle(STD_OUTPUT_HANDLE), 7); if (GetTickCount() - t > 20) puts(\"3\"); }";
    let slip = "#include <iterator>\nusing namespace std; int size; uint64_t n = size + INT_MAX;\nint main() { slipp; }";
    let works: &[Work] = &[
        ("ok", &[("SUM.c", loose)]),
        ("ok", &[("SUM.c", names)]),
        ("ok", &[("SUM.cpp", headers)]),
        ("ok", &[("SUM.c", timed)]),
        ("ok", &[("SUM.cpp", timed)]),
        ("compile-error", &[("SUM.cpp", slip)]),
        ("compile-error", &[("SUM.cpp", "#include <iostrem>")]),
        ("io-error", &[("SUM.cpp", "#include <direct.h>")]),
        ("io-error", &[("SUM.c", "#include <windows.h>\nint main() { MessageBoxA(0, 0, 0, 0); }")]),
    ];
    let said = grades("g++", works);
    assert!(said.is_empty() || said.contains("slipp") && !said.contains("ambiguous"), "{said}");
}

#[cfg(target_os = "linux")]
#[test]
fn a_huge_source_is_read_in_little_memory() {
    transcript::leave_out(ONLY_RESULTS);
    if !has("gcc") {
        return;
    }
    let folder = Folder::with(&[("Tasks/SUM/1/SUM.INP", "1 2\n"), ("Tasks/SUM/1/SUM.OUT", "3\n")]);
    for (number, piece) in ["{1,-2},", "f(x);", "a+", "("].into_iter().enumerate() {
        let filler = piece.repeat(1_000_000 / piece.len());
        let source = format!("#include <stdio.h>\n#if 0\n{{{filler}}}\n#endif\nmain() {{ puts(\"3\"); }}");
        folder.write(format!("Class/{number}/SUM.c"), source);
    }
    folder.shell("ulimit -d 300000; inp2out grade Class Tasks -j1 --json").exits(0).gives(&["ok"; 4]);
}
