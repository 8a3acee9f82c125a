//! Code that was written on Windows keeps its meaning, and so does valid code that looks like it.

use crate::folder::{Folder, SUM_IN_C};
use crate::run::{Finish, Run};
use crate::tools::has;
use crate::transcript;

/// Runs `files[0]` on the input `3 -5000000000`, built with `flags` if there are any.
#[track_caller]
fn answers(expected: &str, flags: &[&str], files: &[(&str, &str)]) -> Run {
    let folder = Folder::with(files);
    folder.write("p/1.inp", "3 -5000000000\n");
    let flags = if flags.is_empty() { String::new() } else { format!(", flags = {flags:?}") };
    folder.write(
        "config.toml",
        format!("[[problem]]\ndir = 'p'\nsolution = {{ file = '{}'{flags} }}", files[0].0),
    );
    let run = folder.run("run").exits(0);
    assert_eq!(folder.read("out/p/1.out").trim_end(), expected, "{}", files[0].1);
    run
}

#[test]
fn a_format_with_i64_works_however_it_reaches_the_library() {
    let _transcript = transcript::start();
    let source = r#"
        #include <stdarg.h>
        #include <stdio.h>
        #include <wchar.h>
        #define WIDE "I64"
        #define LL "%" WIDE "d"
        void say(const char *format, ...) { va_list l; va_start(l, format); vprintf(format, l); va_end(l); }
        int main() {
            __int32 a; _int64 b, c; unsigned __int64 u; char text[99], word[9]; wchar_t wide[] = L"7000000000";
            const char *both = "%I32d %" "I" "64i";
            scanf(both, &a, &b);
            printf(LL " %+015" WIDE "d|%-*.*" WIDE "u|", b, -b, 13, 11, -b);
            say("%#I64x %I64X %I64o %I32d|", -b, -b, -b, a);
            a = sprintf(text, LL, b);
            sscanf(text, LL, &c);
            sscanf("1 ffffffffff %I6", "%*" WIDE "d %" WIDE "x %[%I64d]", &u, word);
            fprintf(stdout, "%d " LL " %" WIDE "u %s|", a, c, u, word);
            swscanf(wide, L"%I64d", &c);
            printf("%012I64d %I32d", c, a);
            return 0;
        }"#;
    let expected = "-5000000000 +00005000000000|05000000000  |0x12a05f200 12A05F200 45201371000 3|\
        11 -5000000000 1099511627775 %I6|007000000000 11";
    if has("gcc") && has("g++") {
        answers(expected, &[], &[("a.c", source)]);
        answers(expected, &["-O2", "-D_FORTIFY_SOURCE=2"], &[("a.cpp", source)]);
    }
}

#[test]
fn text_that_only_looks_like_a_format_stays() {
    let _transcript = transcript::start();
    let source = r#"
        #include <cstdio>
        typedef long long _int64;
        int main() {
            const char *format = "%I64d";
            printf(format, (_int64)1 << 32);
            printf(" %s %d %%I64d %" "%I64d %%%I64d ", "%I64d", (int)sizeof "%I64d", 7LL);
            fputs(format, stdout);
            puts(R"x(
printf("%I64d"); } void main() {)x");
        }"#;
    let expected = "4294967296 %I64d 6 %I64d %I64d %7 %I64d\nprintf(\"%I64d\"); } void main() {";
    if has("g++") {
        answers(expected, &[], &[("a.cpp", source)]);
    }
}

#[test]
fn a_packed_source_needs_no_options_of_ours() {
    let _transcript = transcript::start();
    let source =
        "#include <stdio.h>\n#define LL \"%9I64d\"\nvoid main() { puts(\"%I64d\"); printf(LL, 1LL << 32); }";
    let folder = Folder::with(&[("a.c", source), ("p/1.inp", "1\n"), ("p/1.out", "%I64d\n4294967296\n")]);
    folder.write("config.toml", "[[problem]]\ndir = 'p'\nsolution = 'a.c'");
    if has("gcc") {
        folder.run("pack kattis --to packed").exits(0);
        let packed = folder.files("packed").into_iter().find(|name| name.ends_with(".c")).unwrap();
        folder.program("gcc").args([&format!("packed/{packed}"), "-o", "a.exe"]).finish().exits(0);
        let built = folder.program(folder.path("a.exe")).finish();
        built.exits(0).prints("%I64d").prints("4294967296");
    }
}

#[test]
fn only_the_programs_own_main_is_patched() {
    let _transcript = transcript::start();
    let count = r#"() { for (int i = 0; i < 3; i++) printf("%d", i); if (stdin) return; puts("?"); }"#;
    let sources = [
        format!("namespace a {{ void main{count} }}\nint main() {{ a::main(); }}"),
        format!("struct A {{ void main(); }};\nvoid A::main{count}\nmain() {{ A().main(); }}"),
        format!("namespace a {{ void main{count} }}\nvoid main() {{ a::main(); }}"),
        format!(
            "#define OPEN namespace a {{\n#define SHUT }}\nOPEN void main{count} SHUT\nint main() {{ a::main(); }}"
        ),
        format!("#define main solve\nvoid main{count}\n#undef main\nint\n#define N 1\nmain() {{ solve(); }}"),
        "namespace a {\n#include \"part.h\"\n}\nmain() { a::main(); }".to_owned(),
        "#include \"part.h\"".to_owned(),
    ];
    let part = format!("void main{count}");
    for source in sources.iter().filter(|_| has("g++")) {
        answers("012", &[], &[("a.cpp", &format!("#include <cstdio>\n{source}")), ("part.h", &part)]);
    }
}

#[test]
fn void_main_ends_well_in_c() {
    let _transcript = transcript::start();
    let sources = [
        r#"void main() { printf("%d", 12345); }"#,
        "#define STOP return\nvoid\nmain(int n, const char *words[]) { if (printf(\"%d2345\", n)) STOP; puts(*words); } // end",
        "#define AGAIN main()\nvoid main(void); int n;\nvoid main(void) { printf(\"%d\", ++n); if (n < 5) AGAIN; }",
    ];
    for source in sources.iter().filter(|_| has("gcc")) {
        answers("12345", &[], &[("a.c", &format!("#include <stdio.h>\n{source}"))]);
    }
}

#[test]
fn a_function_without_its_return_returns_under_any_flags() {
    let _transcript = transcript::start();
    let source = "#include <cstdio>\nint count(int n) { for (int i = 0; i < n; i++) printf(\"%d\", i); }\n\
        int main() { int n; scanf(\"%d\", &n); count(n); puts(\"!\"); }";
    for flags in [&["-O2"][..], &["-O3", "-std=c++11", "-Wall"]].into_iter().filter(|_| has("g++")) {
        answers("012!", flags, &[("a.cpp", source)]);
    }
}

#[test]
fn a_delphi_project_has_delphis_types() {
    let _transcript = transcript::start();
    let source =
        "program a; {$APPTYPE CONSOLE} {$R *.res} uses Sizes; begin writeln(sizeof(integer), size) end.";
    let unit = "unit sizes; interface function size: integer;\n\
        implementation function size: integer; begin size := sizeof(integer) end; end.";
    if has("fpc") {
        answers("44", &[], &[("a.DPR", source), ("sizes.pas", unit)]);
        answers("44", &["-O1"], &[("a.dpr", source), ("sizes.pas", unit)]);
        answers("22", &[], &[("a.pas", source), ("sizes.pas", unit)]);
    }
}

#[test]
fn testlib_is_told_of_lf_only_on_windows() {
    let _transcript = transcript::start();
    let header = "#ifdef FOR_LINUX\n#define TOLD \"true\"\n#else\n#define TOLD \"false\"\n#endif";
    let source = "#include <stdio.h>\n#include \"testlib.h\"\nint main() { puts(TOLD); }";
    if has("gcc") {
        answers(&cfg!(windows).to_string(), &[], &[("a.c", source), ("testlib.h", header)]);
    }
}

#[test]
fn the_stand_in_for_bits_stdcxx_compiles() {
    let _transcript = transcript::start();
    let source =
        "#include \"compat/bits/stdc++.h\"\nint main() { std::cout << std::set<int>{4, 2, 4}.size(); }";
    if has("g++") {
        answers("2", &["-O0"], &[("a.cpp", source)]);
    }
}

#[test]
fn check_warns_of_doubled_line_ends() {
    let _transcript = transcript::start();
    let files =
        [("p/1.inp", "1\n2\r\r\n"), ("p/1.out", "3\r\n"), ("p/2.inp", "2 2\r\n"), ("p/2.out", "4\r\r\n")];
    let folder = Folder::with(&files);
    folder.write("a.c", SUM_IN_C);
    if has("gcc") {
        folder.run("check p -s a.c").exits(0);
    }
}
