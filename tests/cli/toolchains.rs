//! What a build adds changes no answer, loses no output, and blames no source for the machine's trouble.

use crate::folder::{Folder, SUM_IN_C};
use crate::run::Finish;
use crate::tools::{has, watches_files};
use crate::transcript;

const ONLY_RESULTS: &str = "only the results matter, and compilers differ in their words";

/// Runs `source` on each input, and expects the one answer from all.
#[track_caller]
fn answers(files: &[(&str, &str)], flags: &str, inputs: &[&str], expected: &str) {
    let folder = Folder::with(files);
    folder.write(
        "config.toml",
        format!("[[problem]]\ndir = 'p'\nsolution = {{ file = '{}'{flags} }}", files[0].0),
    );
    for input in inputs {
        folder.write(format!("p/{input}/P.INP"), input);
    }
    folder.run("run").exits(0);
    for input in inputs {
        assert_eq!(folder.read(format!("out/p/{input}/P.OUT")), expected, "{} on {input}", files[0].0);
    }
}

const CPP: &str = r#"#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <sys/wait.h>
#include <unistd.h>
#define int long long
using namespace std;
signed main() {
    ios::sync_with_stdio(false);
    int habit; cin >> habit;
    if (habit < 6) { FILE *file = freopen("P.OUT", "w", stdout);
        if (habit == 0) { cout << 42; fclose(file); }
        if (habit == 1) { wcout << 42; fclose(stdout); }
        if (habit == 2) { cout << 4; printf("2"); _Exit(0); }
        if (habit == 3) { cout << 42; quick_exit(0); }
        if (habit == 4) { cout << 42; freopen("/dev/null", "w", stdout); }
        if (habit == 5) { printf("42"); if (!fork()) _exit(0); wait(0); close(1); }
    }
    if (habit == 6) { ofstream file("P.OUT"); file << 42; if (!fork()) exit(0); wait(0); exit(0); }
    if (habit == 7) *new fstream("P.OUT", ios::out) << 42;
    if (habit == 8) { wofstream file; file.open("P.OUT"); wofstream other(move(file)); other << 42; _exit(0); }
    if (habit == 9) { ofstream draft("P.OUT"); draft << "draft"; ofstream("P.OUT") << 42; exit(0); }
}"#;

const PASCAL: &str = "uses part; var habit: longint; g: text;
procedure local; var f: text; begin assign(f, 'P.OUT'); rewrite(f); write(f, 4) end;
begin
  read(habit); assign(g, 'P.OUT');
  case habit of
    0: begin rewrite(g); write(g, 42); halt end;
    1: begin local; append(g); write(g, 2) end;
    2: begin rewrite(g); write(g, 'draft'); assign(g, 'P.OUT'); rewrite(g); write(g, 42); close(g) end;
    3: finish
  end
end.";

const UNIT: &str = "unit part; interface procedure finish; implementation
procedure finish; var f: text; begin assign(f, 'P.OUT'); rewrite(f); write(f, 42) end; end.";

const RUST: &str = r#"use std::io::{self, BufWriter, Write};
fn main() {
    let habit = io::read_to_string(io::stdin()).unwrap();
    let mut out = BufWriter::new(io::stdout().lock());
    write!(out, "42").unwrap();
    match habit.trim() { "0" => std::process::exit(0), "1" => std::mem::forget(out), _ => {} }
}"#;

#[test]
fn output_left_in_a_buffer_is_written_out() {
    transcript::leave_out(ONLY_RESULTS);
    if has("g++") && watches_files() {
        answers(&[("a.cpp", CPP)], "", &["0", "1", "2", "3", "4", "5", "6", "7", "8", "9"], "42");
    }
    if has("fpc") {
        answers(&[("a.pas", PASCAL), ("part.pas", UNIT)], "", &["0", "1", "2", "3"], "42");
    }
    if has("rustc") {
        answers(&[("a.rs", RUST)], "", &["0", "1", "2"], "42");
        if cfg!(unix) {
            let source = RUST.replace("let mut out", "println!(\"NO\"); let mut out");
            let folder = Folder::with(&[("a.rs", &source), ("p/1.inp", "0")]);
            folder.run("run p -s a.rs").exits(1).prints("left more in a buffer");
        }
    }
}

#[test]
fn a_judged_program_loses_its_output_as_it_would_alone() {
    transcript::leave_out(ONLY_RESULTS);
    if has("fpc") {
        let files =
            [("T/P/1/P.INP", "0"), ("T/P/1/P.OUT", "42"), ("C/A/P.pas", PASCAL), ("C/A/part.pas", UNIT)];
        let folder = Folder::with(&files);
        folder.run("check T/P -s C/A/P.pas --json").exits(0).gives(&["ok"]);
        folder.run("grade C T --no-sandbox --json").exits(0).gives(&["wrong-answer"]);
        // The compiler names no file for an empty source.
        folder.write("C/A/P.pas", "");
        folder.run("grade C T --no-sandbox --json").exits(0).gives(&["compile-error"]);
    }
}

#[test]
fn the_way_of_linking_changes_no_answer() {
    transcript::leave_out(ONLY_RESULTS);
    let cases = [
        ("", ", flags = ['-fsanitize=leak']", "42"),
        ("#include <dlfcn.h>", "", "dlsym(dlopen(0, RTLD_NOW), \"puts\") ? 42 : 0"),
        // The shared library counts with its own function.
        ("size_t strlen(const char *text) { return 1; }", "", "fputs(FOUR, stdout) < 0 ? 0 : 2"),
    ];
    if !has("gcc") || !watches_files() {
        return;
    }
    for (top, flags, value) in cases {
        let source = format!(
            "#include <stdio.h>\n{top}\nchar FOUR[] = \"4\\n\";\nint main() {{ printf(\"%d\", {value}); }}"
        );
        answers(&[("a.c", &source)], flags, &["0"], if value.contains("FOUR") { "4\n2" } else { "42" });
    }
    let folder = Folder::with(&[
        ("1.inp", "1 2"),
        ("a.c", SUM_IN_C),
        ("cc", "#!/bin/sh\nexec gcc -fsanitize=leak \"$@\""),
    ]);
    folder.shell("chmod +x cc; CC=./cc inp2out solve a.c 1.inp").exits(0).prints("3");
}

#[test]
fn rust_is_built_in_the_edition_that_takes_it() {
    transcript::leave_out(ONLY_RESULTS);
    if has("rustc") {
        answers(
            &[("a.rs", "fn main() { let (async, dyn) = (4, 2); print!(\"{}{}\", async, dyn) }")],
            "",
            &["0"],
            "42",
        );
        let chain = "fn main() { if let Some(n) = Some(42) && n > 0 { print!(\"{n}\") } }";
        answers(&[("a.rs", chain)], "", &["0"], "42");
    }
}

#[test]
fn a_validators_assertions_are_on() {
    transcript::leave_out(ONLY_RESULTS);
    let rust = "fn main() { let n: u8 = std::io::read_to_string(std::io::stdin()).unwrap()[..1].parse().unwrap(); \
        debug_assert!(n + 255 < 5); }";
    let cases =
        [("fpc", "v.pas", "var n: longint; begin read(n); assert(n < 5) end."), ("rustc", "v.rs", rust)];
    for (tool, name, source) in cases {
        if has(tool) && has("gcc") {
            let folder =
                Folder::with(&[("p/1.inp", "1 2"), ("p/2.inp", "7 2"), ("a.c", SUM_IN_C), (name, source)]);
            let run = folder.run(&format!("run p -s a.c --validator {name} --json -j1"));
            run.exits(1).gives(&["created", "invalid-input"]);
        }
    }
}

#[test]
fn a_starved_compiler_is_no_verdict_and_is_not_kept() {
    transcript::leave_out(ONLY_RESULTS);
    if !has("gcc") {
        return;
    }
    let folder = Folder::with(&[("T/P/1/P.INP", "1 2"), ("T/P/1/P.OUT", "3"), ("C/A/P.c", SUM_IN_C)]);
    // No cache key has a variable of this name in it.
    let script = "#!/bin/sh\ncase \"$*\" in *' -o inp2out-program '*) eval \"$INP2OUT_MISHAP\";; esac\nexec gcc \"$@\"";
    folder.write("cc", script);
    folder.shell("chmod +x cc").exits(0);
    let grade = |mishap: &str| {
        let mut command = folder.command("grade C T --no-sandbox --json");
        command.env("CC", folder.path("cc")).env("INP2OUT_MISHAP", mishap).finish()
    };
    let mishaps = [
        "ulimit -f 1",
        "ulimit -n 5",
        "kill -9 $$",
        "echo 'P.c:1:1: fatal error: error writing to x.s: No space left on device'; exit 1",
        "echo 'P.c(1,7) Error: Error while linking'; exit 1",
        "echo 'words that nobody has seen before'; exit 1",
    ];
    for mishap in mishaps {
        grade(mishap).exits(1).gives(&["io-error"]);
    }
    grade("").exits(0).gives(&["ok"]);
    for source in [
        "#error out of memory",
        "int main() { puts(\"Too many open files\") }",
        "int f(); int main() { f(); }",
    ] {
        folder.write("C/A/P.c", source);
        grade("").exits(0).gives(&["compile-error"]);
    }
}
