//! With the platform `windows`, a program gives what it gives on Windows, or is refused.
//!
//! The expected answers are those of MinGW, so under Wine these tests compare the table with the real compiler.

use crate::folder::Folder;
#[cfg(unix)]
use crate::run::Finish;
use crate::tools::has;
use crate::transcript;

const ONLY_RESULTS: &str = "only the results matter, and compilers differ in their words";
const INPUT: &str = "-2000000000 2000000000\n";

const TYPES: &str = r#"
    #include <limits.h>
    #include <stdio.h>
    #include <stdlib.h>
    #include "number.h"
    #define L long
    #define UL unsigned L
    #define D double
    int main() {
        long a; number b; long
        long c = 1; long /* wide */ double d; L L e; long D f; L int g; UL h = 0; long unsigned int i = 0;
        scanf("%ld %11li", &a, &b);
        printf("%d%d%d%d%d%d%d ", (int)sizeof a, (int)sizeof b, (int)sizeof c, sizeof d > 8, (int)sizeof e, sizeof f > 8, (int)sizeof g);
        printf("%d%d%d%d%d ", (int)sizeof 1L, (int)sizeof 0xFFFFFFFFl, (int)sizeof 3000000000L, (int)sizeof 1LL, sizeof 1.5e-9L + sizeof 1.0L > 16);
        printf("%ld %lu %lx %%ld %s ", a, b + 0UL + b + b, --h, "%ld");
        printf("%ld %ld %lu %ld ", LONG_MAX, LONG_MIN, ULONG_MAX + i, labs(a));
        printf("%ld %lu %ld %d ", strtol("5000000000", 0, 10), strtoul("-1", 0, 10), atol("-7"), __builtin_clzl(b));
        a = rand(), b = rand(), srand(7);
        printf("%ld %ld %d %d", a, b, rand(), RAND_MAX);
        return 0;
    }"#;

const HIDDEN_FORMATS: &str = r#"
    #define __STDC_FORMAT_MACROS
    #include <cinttypes>
    #include <cstdio>
    #include <string>
    #define say std::printf
    #define SIZE "l"
    int main() {
        const char *format = "%ld"; long a[2] = {0, 7};
        scanf(format, a);
        say("%" SIZE "d %ld %" PRId64 " %s ", a[0], a[1], INT64_MAX, format);
        say((std::string("%") + 'l' + "u %lu").c_str(), a[0], std::stoul("-1"));
    }"#;

const HABITS: &str = r#"
    #include <algorithm>
    #include <cstdlib>
    #include <iostream>
    #include <limits>
    using namespace std;
    void show(int x) { cout << x << ' '; }
    void show(long x) { cout << x << ' '; }
    void show(long long x) { cout << x << ' '; }
    #define int long long
    signed main() {
        long a; int b, order[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9};
        cin >> a >> b;
        show(long(b + b)), show(max(a, 1L)), show(max(b, 10000000000)), show(numeric_limits<long>::max());
        srand(7), random_shuffle(order, order + 10);
        for (int item : order) cout << item;
    }"#;

const LONG_AS_MACRO: &str = "#include <stdio.h>\nlong a;\n#define long long long\nunsigned long b;\n#undef long\nlong c;\n\
    int main() { printf(\"%d%d%d\", (int)sizeof a, (int)sizeof b, (int)sizeof c); return 0; }";

fn folder_with(name: &str, source: &str) -> Folder {
    Folder::with(&[(name, source), ("p/1.inp", INPUT), ("number.h", "typedef long number;\n")])
}

#[test]
fn programs_give_the_answers_of_mingw_also_from_a_package() {
    transcript::leave_out(ONLY_RESULTS);
    let of_types = "4481814 44881 -2000000000 1705032704 ffffffff %ld %ld 2147483647 -2147483648 4294967295 2000000000 \
        2147483647 4294967295 -7 1 41 18467 61 32767";
    let table = [
        ("a.c", TYPES, of_types),
        ("a.cpp", TYPES, of_types),
        ("a.cpp", HIDDEN_FORMATS, "-2000000000 7 9223372036854775807 %ld 2294967296 4294967295"),
        ("a.cpp", HABITS, "-294967296 1 10000000000 2147483647 7213856904"),
        ("a.c", LONG_AS_MACRO, "484"),
    ];
    if !has("gcc") || !has("g++") {
        return;
    }
    for (name, source, expected) in table {
        let folder = folder_with(name, source);
        folder.write(
            "config.toml",
            format!("[defaults]\nplatform = 'windows'\n[[problem]]\ndir = 'p'\nsolution = '{name}'"),
        );
        folder.run("run").exits(0);
        assert_eq!(folder.read("out/p/1.out").trim_end(), expected, "{source}");
        if name == "a.c" {
            folder.run("pack kattis --to packed").exits(0);
            let packed = folder.files("packed").into_iter().find(|name| name.ends_with("a.c")).unwrap();
            folder.run(&format!("check p -s packed/{packed} --platform native")).exits(0);
        }
    }
}

#[cfg(unix)]
#[test]
fn the_default_follows_the_signs_outside_any_if_and_is_in_the_cache_key() {
    transcript::leave_out(ONLY_RESULTS);
    let table = [
        ("", "", "8"),
        ("", "--platform windows", "4"),
        ("#include <Windows.h>", "", "4"),
        ("#include <Windows.h>", "--platform native", "8"),
        ("#ifdef _WIN32\n#include <windows.h>\n#define F \"%I64d\"\n#endif", "", "8"),
        ("#include \"windows_only.h\"", "", "4"),
        ("#if 1\n#include \"windows_only.h\"\n#endif", "", "8"),
        ("void f() { printf(\"%lld\", 1LL); }", "", "8"),
        ("void f() { printf(\"%I64d\", 1LL); }", "", "4"),
        ("void f() { puts(\"%I64d\"); }", "", "8"),
        ("struct { long x[2]; } s; void f() { scanf(\"%d\", s.x + 1); }", "", "4"),
        ("long n; void f() { int n; scanf(\"%d\", &n); }", "", "8"),
    ];
    let folder = folder_with("windows_only.h", "#ifndef H\n#define H\n#include <windows.h>\n#endif\n");
    if !has("gcc") {
        return;
    }
    for (start, flags, expected) in table {
        let main = "int main() { printf(\"%d\", (int)sizeof(long)); return 0; }";
        folder.write("a.c", format!("#include <stdio.h>\n{start}\n{main}"));
        folder.run(&format!("run p -s a.c --strict {flags}")).exits(0);
        assert_eq!(folder.read("out/p/1.out").trim_end(), expected, "{start} {flags}");
    }
}

#[cfg(unix)]
#[test]
fn a_meaning_that_cannot_be_kept_is_refused_and_a_pupils_error_is_his_own() {
    transcript::leave_out(ONLY_RESULTS);
    let table = [
        ("int f(int) { return 1; } int f(long) { return 2; }", "io-error"),
        ("#define WIDE(type) long type\nWIDE(long) a;", "io-error"),
        ("#ifdef _WIN32\ntypedef long long wide;\n#else\ntypedef long wide;\n#endif", "io-error"),
        ("#define TEXT(x) #x\nconst char *text = TEXT(long);", "io-error"),
        ("#define BIG(x) x##L", "io-error"),
        ("long a = b;", "compile-error"),
        ("template <class T> T max(T a, T b); long a; long f() { return max(a, 0); }", "compile-error"),
        ("template <class T> T max(T a, T) { return a; } long a = max(a, 0L);", "ok"),
    ];
    let folder = Folder::with(&[("T/P/1.inp", "1"), ("T/P/1.out", "4")]);
    for (index, (start, _)) in table.iter().enumerate() {
        let main = "int main() { printf(\"%d\", (int)sizeof(long)); }";
        folder.write(format!("C/{index}/P.cpp"), format!("#include <cstdio>\n{start}\n{main}"));
    }
    if has("g++") {
        let run = folder.run("grade C T --platform windows --no-sandbox --json").exits(1);
        run.gives(&table.map(|(_, status)| status));
        assert!(folder.read("out/reports/5.txt").contains("long a = b;"));
        assert!(folder.read("out/reports/7.txt").contains("64-bit, with `long` and `rand()` as on Windows"));
    }
}

/// Puts a script in the folder `bin`, and returns a `PATH` that starts there.
#[cfg(unix)]
fn with_script(folder: &Folder, name: &str, script: &str) -> String {
    folder.write(format!("bin/{name}"), format!("#!/bin/sh\n{script}\n"));
    folder.program("chmod").args(["+x", &format!("bin/{name}")]).finish().exits(0);
    format!("{}:{}", folder.path("bin").display(), std::env::var("PATH").unwrap())
}

#[cfg(unix)]
#[test]
fn a_pascal_of_32_bits_is_used_only_if_it_works_and_the_reports_say_so() {
    transcript::leave_out(ONLY_RESULTS);
    let source = "begin {$ifdef narrow} write(32) {$else} write(64) {$endif} end.";
    let folder = Folder::with(&[("T/P/1.inp", "1"), ("T/P/1.out", "32"), ("C/A/P.pas", source)]);
    if !has("fpc") {
        return;
    }
    let table = [
        ("exec fpc -dnarrow \"$@\"", "windows", "ok", "ppc386 3.0.4, 32-bit"),
        ("exec fpc -dnarrow \"$@\"", "native", "wrong-answer", "64-bit"),
        ("echo 'Fatal: no unit system'; exit 1", "windows", "wrong-answer", "64-bit"),
    ];
    for (compiles, platform, status, named) in table {
        let script = format!("case $1 in -iW) echo 3.0.4;; -iTP) echo i386;; *) {compiles};; esac");
        let mut command =
            folder.command(&format!("grade C T --no-sandbox --json --html a.html --platform {platform}"));
        command.env("PATH", with_script(&folder, "ppc386", &script)).finish().exits(0).gives(&[status]);
        assert!(folder.read("out/reports/A.txt").contains(named) && folder.read("a.html").contains(named));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_pascal_of_32_bits_that_only_the_sandbox_stops_leaves_the_source_ungraded() {
    transcript::leave_out(ONLY_RESULTS);
    let source = "begin {$ifdef narrow} write(32) {$else} write(64) {$endif} end.";
    let folder = Folder::with(&[("T/P/1.inp", "1"), ("T/P/1.out", "32"), ("C/A/P.pas", source)]);
    if !has("fpc") {
        return;
    }
    // The sandbox hides the answer.
    let compiles = format!("test -r '{}' && exec fpc -dnarrow \"$@\"", folder.path("T/P/1.out").display());
    let script = format!("case $1 in -iW) echo 3.0.4;; -iTP) echo i386;; *) {compiles};; esac");
    let path = with_script(&folder, "ppc386", &script);
    let grade = |flags| folder.command(&format!("grade C T --json --platform windows {flags}"));
    grade("").env("PATH", &path).finish().exits(1).gives(&["io-error"]);
    grade("--no-sandbox").env("PATH", &path).finish().exits(0).gives(&["ok"]);
    grade("").env("PATH", &path).env("FPC", "fpc").finish().exits(0).gives(&["wrong-answer"]);
}

#[cfg(unix)]
#[test]
fn the_standard_of_an_old_compiler_is_found_once() {
    transcript::leave_out(ONLY_RESULTS);
    let table = [
        ("4.9.2", "g++: error: unrecognized command line option -std=gnu++17"),
        ("8.1.0", "bits/fs_path.h:237:47: error: no match for operator!="),
    ];
    if !has("g++") {
        return;
    }
    for (version, error) in table {
        let folder = Folder::with(&[("T/P/1.inp", "1"), ("T/P/1.out", "3")]);
        // This header is small, and comes before the real one.
        folder.write("include/bits/stdc++.h", "#include <cmath>\n#include <cstdio>\n");
        for (name, value) in [("A", "(int)M_PI"), ("B", "3"), ("C", "slip")] {
            let source = format!("#include <bits/stdc++.h>\nint main() {{ printf(\"%d\", {value}); }}");
            folder.write(format!("C/{name}/P.cpp"), source);
        }
        let script = format!(
            "case \"$*\" in --version) echo 'g++ (old) {version}';; *++17*) echo >> '{log}'; echo '{error}'; exit 1;;\n\
             *) exec g++ -I'{include}' \"$@\";; esac",
            log = folder.path("tries").display(),
            include = folder.path("include").display()
        );
        with_script(&folder, "old", &script);
        let mut command = folder.command("grade C T --no-sandbox --json");
        command.env("CXX", folder.path("bin/old")).finish().exits(0).gives(&["ok", "ok", "compile-error"]);
        assert!(folder.read("out/reports/C.txt").contains("slip"));
        assert_eq!(folder.read("tries"), "\n");
    }
}

#[test]
fn bytes_are_compared_alike_whichever_system_ended_the_lines() {
    transcript::leave_out(ONLY_RESULTS);
    let Some(folder) = has("gcc").then(Folder::new) else { return };
    for (number, answer) in ["3\r\n4\r\n", "3\n4\n", "3 \r\n4\r\n", "3\r\n4"].into_iter().enumerate() {
        folder.write(format!("T/P/Test{number}/P.INP"), "1");
        folder.write(format!("T/P/Test{number}/P.OUT"), answer);
    }
    folder.write("C/A/P.c", "#include <stdio.h>\nint main() { puts(\"3\\n4\"); }");
    let run = folder.run("grade C T --no-sandbox --json --checker bytes --platform windows");
    run.exits(0).gives(&["ok", "ok", "wrong-answer", "wrong-answer"]);
}
