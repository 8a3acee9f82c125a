//! Where the system shows nothing, an observer in the program or an experiment finds the same answers.

use crate::folder::Folder;
use crate::run::{Finish, Finished};
use crate::tools::has;
use crate::transcript;

/// The first answer is also that of a program that never gets its input.
const TESTS: [(&str, &str); 2] = [("0 0\r\n", "0\n"), ("20 22\r\n", "42\n")];
const SAMPLE: &str = "100 200\n";

/// `OLD` in a source is the absolute path of a folder with an old sample.
fn with_tests(name: &str, source: &str) -> Folder {
    let folder = Folder::with(&[("old/SUM.INP", SAMPLE), ("old/SUM.OUT", SAMPLE)]);
    folder.write(name, source.replace("OLD", &folder.path("old").display().to_string().replace('\\', "/")));
    for (index, (input, answer)) in TESTS.iter().enumerate() {
        folder.write(format!("SUM/Test{index}/SUM.INP"), input);
        folder.write(format!("SUM/Test{index}/SUM.OUT"), answer);
    }
    folder
}

fn unwatched(folder: &Folder, arguments: &str) -> Finished {
    folder.command(&format!("{arguments} --json")).env("INP2OUT_NO_WATCH", "1").finish()
}

/// Checks that each answer is stored with no warning, or that none is.
fn expect(folder: &Folder, arguments: &str, is_right: bool, source: &str) {
    let run = unwatched(folder, &format!("run {arguments} --strict"));
    for (index, (_, answer)) in TESTS.iter().enumerate() {
        let stored = std::fs::read_to_string(folder.path(format!("out/SUM/Test{index}/SUM.OUT"))).ok();
        assert_eq!(stored.as_deref(), is_right.then_some(*answer), "{source}");
    }
    run.exits((!is_right).into());
    assert_eq!([folder.read("old/SUM.INP"), folder.read("old/SUM.OUT")], [SAMPLE; 2], "{source}");
}

fn in_c(start: &str) -> String {
    format!(
        "#include <stdio.h>\n#include <stdlib.h>\nint a, b, k;\n\
         int main() {{ {start}; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", a + b + k); }}"
    )
}

#[test]
fn the_plainest_solution_in_each_language_needs_no_flag() {
    transcript::leave_out("only the answers matter");
    let programs = [
        (
            "fpc",
            "a.pas",
            "var a, b: longint; begin assign(input, 'SUM.INP'); reset(input); assign(output, 'SUM.OUT'); \
            rewrite(output); read(a, b); writeln(a + b); close(output) end.",
        ),
        (
            "javac",
            "A.java",
            r#"import java.io.*; class A { public static void main(String[] x) throws Exception {
            java.util.Scanner in = new java.util.Scanner(new File("sum.inp"));
            try (PrintWriter out = new PrintWriter("sum.out")) { out.println(in.nextInt() + in.nextInt()); } } }"#,
        ),
        (
            "rustc",
            "a.rs",
            r#"fn main() { let text = std::fs::read_to_string("BAI1.INP").unwrap();
            let sum: i32 = text.split_whitespace().flat_map(str::parse::<i32>).sum();
            std::fs::write("BAI1.OUT", format!("{sum}\n")).unwrap(); }"#,
        ),
    ];
    for (_, name, source) in programs.iter().filter(|(tool, ..)| has(tool)) {
        expect(&with_tests(name, source), &format!("SUM -s {name}"), true, source);
    }
}

#[test]
fn an_observer_leads_a_program_to_the_test_and_away_from_the_users_files() {
    transcript::leave_out("only the answers matter");
    let streams = r#"#include <cstdio>
        #include <fstream>
        #include <iostream>
        int send, access[9], connect;
        std::ifstream in("OLD/SUM.INP");
        int main() { std::ios::sync_with_stdio(false); freopen("OLD/SUM.OUT", "w", stdout);
            in >> send >> connect; std::cout << send + connect << "\n"; }"#;
    let add = "import io, os\ndef add(file): return sum(map(int, file.read().split()))\n";
    let programs = [
        ("g++", "a.cpp", streams.to_owned(), ""),
        ("g++", "a.cpp", streams.to_owned() + "\nint thread;", ""),
        ("gcc", "a.c", in_c(r#"freopen("OLD/SUM.INP", "r", stdin); remove("OLD/SUM.OUT")"#), ""),
        ("gcc", "a.c", in_c(r#"freopen("OLD/SUM.INP", "r", stdin)"#), "gcc -static"),
        (
            "python3",
            "a.py",
            format!("{add}print(add(open('OLD/SUM.INP')), file=open('OLD/SUM.OUT', 'w'))"),
            "",
        ),
        (
            "python3",
            "a.py",
            format!(
                "{add}print(add(open('SUM.INP')), file=open('t', 'w'), flush=True)\nos.replace('t', 'OLD/SUM.OUT')"
            ),
            "",
        ),
        // No observer sees this, so an experiment takes over.
        ("python3", "a.py", format!("{add}print(add(io.FileIO('SUM.INP')))"), ""),
    ];
    for (_, name, source, compiler) in programs.iter().filter(|(tool, ..)| has(tool)) {
        let folder = with_tests(name, source);
        if compiler.is_empty() {
            expect(&folder, &format!("SUM -s {name}"), true, source);
        } else if cfg!(target_os = "linux") {
            let mut check = folder.command(&format!("check SUM -s {name}"));
            check.env("CC", compiler).env("INP2OUT_NO_WATCH", "1").finish().exits(0);
        }
    }
}

#[test]
fn an_executable_is_believed_only_if_its_result_follows_from_the_input() {
    transcript::leave_out("only the answers matter");
    let cases = [
        ("", true),
        (r#"freopen("SUM.INP", "r", stdin); freopen("SUM.OUT", "w", stdout)"#, true),
        (r#"freopen("bai1.inp", "r", stdin)"#, true),
        (r#"if (fopen("input.txt", "r")) freopen("input.txt", "r", stdin), puts("local")"#, true),
        (r#"if (fopen("input.txt", "r")) freopen("OLD/SUM.INP", "r", stdin)"#, true),
        (r#"getchar(); freopen("OLD/SUM.INP", "r", stdin)"#, false),
        (r#"freopen("bai1.dat", "r", stdin)"#, false),
        (r#"freopen("SUM.INP", "r", stdin); puts("Tong la:"); freopen("OLD/SUM.OUT", "w", stdout)"#, false),
        (r#"FILE *table = fopen("k.in", "r"); if (table) fscanf(table, "%d", &k)"#, false),
    ];
    for (start, is_right) in cases.into_iter().filter(|_| has("gcc")) {
        let folder = with_tests("a.c", &in_c(start));
        folder.program("gcc").args(["a.c", "-w", "-o", "a.exe"]).finish().exits(0);
        expect(&folder, "SUM -s a.exe", is_right, start);
        let one_test = unwatched(&folder, "check SUM -s a.exe --files Test0/* -j1 --no-cache");
        one_test.exits((!is_right).into());
    }
}

#[test]
fn a_program_that_cannot_be_seen_is_refused_if_it_works_in_another_folder() {
    transcript::leave_out("only the answers matter");
    let in_java = |body: &str| {
        format!(
            "import java.io.*; import java.util.*; class A {{ public static void main(String[] words) throws Exception {{ {body} }} }}"
        )
    };
    let programs = [
        (
            "fpc",
            "a.pas",
            "var a, b: longint; begin chdir('OLD'); assign(input, 'SUM.INP'); reset(input); \
             assign(output, 'SUM.OUT'); rewrite(output); read(a, b); writeln(a + b + 1) end."
                .to_owned(),
        ),
        (
            "javac",
            "A.java",
            in_java(
                r#"System.out.println(new Scanner(java.nio.file.Paths.get("OLD", "SUM.INP")).nextInt());"#,
            ),
        ),
        (
            "javac",
            "A.java",
            in_java(
                r#"int a = new Scanner(new File("SUM.INP")).nextInt(); System.out.println("Tong la: " + a);
                try (PrintWriter out = new PrintWriter(new File(new File("OLD"), "SUM.OUT"))) { out.println(a); }"#,
            ),
        ),
    ];
    for (_, name, source) in programs.iter().filter(|(tool, ..)| has(tool)) {
        expect(&with_tests(name, source), &format!("SUM -s {name}"), false, source);
    }
}

#[test]
fn a_contestant_that_cannot_be_seen_is_held_to_the_names_that_it_uses() {
    transcript::leave_out("only the marks matter");
    if !has("fpc") {
        return;
    }
    let reading = |start: &str| {
        format!(
            "var a, b: longint; f: text; begin {start}; reset(f); read(f, a, b); readln; \
                 assign(f, 'SUM.OUT'); rewrite(f); writeln(a + b); writeln(f, a + b); close(f) end."
        )
    };
    let right = reading("{$ifdef LOCAL} assign(f, 'input.txt'); reset(f); {$endif} assign(f, 'sum.inp')");
    let folder = with_tests("Class/right/SUM.pas", &right);
    folder.write(
        "Class/wrong/SUM.pas",
        reading("{$I-} assign(f, 'input.txt'); reset(f); if ioresult <> 0 then assign(f, '')"),
    );
    let run = unwatched(&folder, "grade Class SUM --no-sandbox --io files").exits(0);
    assert_eq!(run.marks(), ["right 2/2", "wrong 0/2"]);
}

#[cfg(target_os = "linux")]
#[test]
fn an_interactor_that_is_stopped_while_it_starts_keeps_verdicts_in_the_cache() {
    transcript::leave_out("only the cache matters");
    if !has("gcc") {
        return;
    }
    // The pause comes before the observer, as the slow start of a program on Windows does.
    let interactor = r#"#include <stdio.h>
        #include <unistd.h>
        static void wait_a_little(void) { usleep(500000); }
        __attribute__((section(".preinit_array"), used)) static void (*start)(void) = wait_a_little;
        int main(int count, char **words) {
            int a, b, sum;
            fscanf(fopen(words[1], "r"), "%d %d", &a, &b);
            printf("%d %d\n", a, b);
            fflush(stdout);
            int is_right = scanf("%d", &sum) == 1 && sum == a + b;
            fputs(is_right ? "ok" : "wrong answer", stderr);
            return !is_right;
        }"#;
    let folder = with_tests("interactor.c", interactor);
    folder.write("config.toml", "[[problem]]\ndir = 'SUM'\ninteractor = 'interactor.c'\n");
    folder.write("crash.c", "int main() { return 1; }");
    folder.write("right.c", in_c(""));
    for is_cached in ["false", "true"] {
        let run = unwatched(&folder, "judge --program crash.c --program right.c -j1").exits(1);
        assert_eq!(run.field("status"), ["crashed", "crashed", "ok", "ok"]);
        assert_eq!(run.field("cached"), [is_cached; 4]);
    }
}
