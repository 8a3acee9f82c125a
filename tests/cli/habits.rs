//! One table of programs, each with a habit of olympiad sources, runs through every command in every mode.
//!
//! The expected verdicts come from the manual. A mode may change a verdict only where the manual says so.

use std::fs;

use serde_json::Value;

use self::Source::{C, Cpp, Python};
use crate::class::{GRADE, contest, sum_after};
use crate::folder::{Folder, SUM_IN_C};
use crate::run::{Finish, Finished, Run};
use crate::tools::{has, watches_files};
use crate::transcript;

/// One status for each test of `Sum::tests`.
type Verdicts = [&'static str; 3];

const OK: Verdicts = ["ok"; 3];
const WRONG: Verdicts = ["wrong-answer"; 3];
const CRASHED: Verdicts = ["crashed"; 3];
const NO_OUTPUT: Verdicts = ["no-output"; 3];
const WRONG_ON_ONE: Verdicts = ["ok", "wrong-answer", "ok"];
const CRASHED_ON_ONE: Verdicts = ["ok", "crashed", "ok"];
/// The program never gets its input and prints 0, which is the last test's answer.
const RIGHT_BY_CHANCE: Verdicts = ["wrong-answer", "wrong-answer", "ok"];

#[derive(Clone, Copy)]
enum Source {
    /// The body of `main`. `READ` and `PRINT` use the standard streams.
    C(&'static str),
    /// What follows the headers.
    Cpp(&'static str),
    Python(&'static str),
}

struct Habit {
    name: &'static str,
    source: Source,
    /// From `run`, `check`, `judge` and `stress`, which accept any file names.
    verdicts: Verdicts,
    /// From `grade`, which holds a program to the contest's file names.
    graded: Verdicts,
    /// With an interactor, which leaves the test in no file.
    interactive: Verdicts,
    /// What `run` stores for a test that the program gets wrong.
    wrong_answer: &'static str,
}

impl Habit {
    const fn new(name: &'static str, verdicts: Verdicts, source: Source) -> Self {
        Self { name, source, verdicts, graded: verdicts, interactive: verdicts, wrong_answer: "" }
    }

    const fn graded(self, graded: Verdicts) -> Self {
        Self { graded, ..self }
    }

    const fn interactive(self, interactive: Verdicts) -> Self {
        Self { interactive, ..self }
    }

    const fn stores(self, wrong_answer: &'static str) -> Self {
        Self { wrong_answer, ..self }
    }

    fn file(&self) -> String {
        match self.source {
            C(_) => format!("Class/{}/SUM.c", self.name),
            Cpp(_) => format!("Class/{}/SUM.cpp", self.name),
            Python(_) => format!("Class/{}/SUM.py", self.name),
        }
    }

    fn text(&self) -> String {
        match self.source {
            C(body) => {
                let body = body.replace("READ", r#"scanf("%d %d", &a, &b)"#);
                let body = body.replace("PRINT", r#"printf("%d\n", a + b)"#);
                let headers =
                    ["fcntl", "stdio", "sys/stat", "unistd"].map(|name| format!("#include <{name}.h>\n"));
                format!("{}int a, b;\nint main() {{\n{body}\n}}\n", headers.concat())
            }
            Cpp(text) => format!("#include <fstream>\nint a, b;\n{text}\n"),
            Python(text) => text.to_owned(),
        }
    }
}

#[rustfmt::skip]
const HABITS: &[Habit] = &[
    Habit::new("streams", OK, C("READ; PRINT;")),
    Habit::new("freopen", OK, C(r#"freopen("SUM.INP", "r", stdin); freopen("SUM.OUT", "w", stdout); READ; PRINT;"#))
        .interactive(WRONG),
    Habit::new("other-case", OK, C(r#"freopen("sum.inp", "r", stdin); freopen("Sum.Out", "w", stdout); READ; PRINT;"#))
        .interactive(WRONG),
    Habit::new("file-if-it-exists", OK, C(r#"
        if (fopen("SUM.INP", "r")) { freopen("SUM.INP", "r", stdin); freopen("SUM.OUT", "w", stdout); }
        READ; PRINT;"#)),
    Habit::new("file-to-screen", OK, C(r#"freopen("SUM.INP", "r", stdin); READ; PRINT;"#))
        .interactive(RIGHT_BY_CHANCE),
    Habit::new("keyboard-to-file", OK, C(r#"freopen("SUM.OUT", "w", stdout); READ; PRINT;"#))
        .interactive(WRONG),
    // No command defines the macro.
    Habit::new("online-judge", OK, C(r#"
        #ifndef ONLINE_JUDGE
        freopen("input.txt", "r", stdin); freopen("output.txt", "w", stdout);
        #endif
        READ; PRINT;"#))
        .graded(NO_OUTPUT).interactive(WRONG),
    Habit::new("ifdef-local", OK, C(r#"
        #ifdef LOCAL
        freopen("input.txt", "r", stdin); puts("local");
        #endif
        READ; PRINT;"#)),
    Habit::new("misspelt-input", OK, C(r#"freopen("SUMM.INP", "r", stdin); READ; PRINT;"#))
        .graded(NO_OUTPUT).interactive(RIGHT_BY_CHANCE),
    Habit::new("path-from-home", OK, C(r#"freopen("D:\\bai\\SUM.INP", "r", stdin); READ; PRINT;"#))
        .graded(NO_OUTPUT).interactive(RIGHT_BY_CHANCE),
    Habit::new("data-file", OK, C(r#"
        int hundred; fscanf(fopen("TABLE.TXT", "r"), "%d", &hundred);
        READ; a += hundred - 100; PRINT;"#)),
    Habit::new("debug-on-stderr", OK, C(r#"READ; fprintf(stderr, "a = %d\n", a); PRINT;"#)),
    Habit::new("debug-in-a-log", OK, C(r#"READ; fprintf(fopen("debug.txt", "w"), "a = %d\n", a); PRINT;"#)),
    Habit::new("says-done", OK, C(r#"READ; fprintf(fopen("SUM.OUT", "w"), "%d\n", a + b); puts("Done");"#))
        .interactive(WRONG),
    Habit::new("prompts", WRONG, C(r#"printf("a, b = "); READ; PRINT;"#))
        .stores("a, b = {sum}\n"),
    Habit::new("wrong-on-one", WRONG_ON_ONE, C(r#"READ; if (b == 7) puts("-1"); else PRINT;"#))
        .stores("-1\n"),
    Habit::new("returns-one", CRASHED, C("READ; PRINT; return 1;")),
    Habit::new("crashes-on-one", CRASHED_ON_ONE, C("READ; if (b == 7) *(volatile int *)0 = 1; PRINT;")),
    // An empty standard output is judged, but `run` does not store it for every test.
    Habit::new("writes-nothing", WRONG, C("READ;"))
        .stores(""),
    Habit::new("does-not-compile", ["compile-error"; 3], C("READ PRINT")),
    Habit::new("python-streams", OK, Python("print(sum(map(int, input().split())))")),
    Habit::new("python-files", OK, Python(
        "import sys\nsys.stdin = open('sum.inp')\nsys.stdout = open('sum.out', 'w')\nprint(sum(map(int, input().split())))"))
        .interactive(CRASHED),
    Habit::new("python-raises-on-one", CRASHED_ON_ONE, Python(
        "a, b = map(int, input().split())\nprint((a + b) * (b - 7) // (b - 7))")),
    Habit::new("python-computed-name", OK, Python(
        "print(sum(map(int, open('txt.tupni'[::-1]).read().split())))"))
        .graded(CRASHED).interactive(CRASHED),
    Habit::new("python-pathlib", OK, Python(
        "from pathlib import Path\na, b = Path('D:/thi/SUM.INP').read_text().split()\nPath('D:/thi/SUM.OUT').write_text(str(int(a) + int(b)) + '\\n')"))
        .graded(CRASHED).interactive(CRASHED),
    Habit::new("python-switch", OK, Python(
        "import os, sys\nif os.path.exists('input.txt'): sys.stdin = open('input.txt'); print('local')\nprint(sum(map(int, input().split())))")),
    Habit::new("switch", OK, C(r#"if (fopen("input.txt", "r")) puts("local"); READ; PRINT;"#)),
    Habit::new("descriptors", OK, C(r#"
        struct stat found; char name[] = "tum.inp"; name[0]--;
        if (!access(name, F_OK) && !stat(name, &found) && found.st_size) dup2(open(name, O_RDONLY), 0); else return 1;
        READ; PRINT;"#))
        .interactive(CRASHED),
    Habit::new("both-paths-from-home", OK, C(r#"
        freopen("D:/thi/SUM.INP", "r", stdin); freopen("D:\\thi\\SUM.OUT", "w", stdout); READ; PRINT;"#))
        .graded(NO_OUTPUT).interactive(WRONG),
    Habit::new("single-backslashes", OK, C(r#"
        freopen("D:\thi\SUM.INP", "r", stdin); freopen("D:\thi\SUM.OUT", "w", stdout); READ; PRINT;"#))
        .graded(NO_OUTPUT).interactive(WRONG),
    Habit::new("global-streams", OK, Cpp(r#"
        std::ifstream in("Sum.inp"); std::ofstream out("sum.OUT");
        int main() { in >> a >> b; out << a + b << "\n"; }"#))
        .interactive(WRONG),
];

/// Says the test to the solution, and expects the sum. It speaks testlib's protocol.
const INTERACTOR: &str = r#"#include <signal.h>
#include <stdio.h>
int main(int count, char **words) {
    int a, b, sum;
#ifdef SIGPIPE
    signal(SIGPIPE, SIG_IGN);
#endif
    fscanf(fopen(words[1], "r"), "%d %d", &a, &b);
    printf("%d %d\n", a, b);
    fflush(stdout);
    int is_right = scanf("%d", &sum) == 1 && sum == a + b;
    fputs(is_right ? "ok" : "wrong answer", stderr);
    return !is_right;
}"#;

const INTERACTIVE: &str = "judge -c interactive.toml";

/// Prints its first argument. A pair such as `5,7` is no number, so `stress` has nothing to shrink.
const GENERATOR: &str = r#"#include <stdio.h>
int main(int count, char **words) { int a, b; sscanf(words[1], "%d,%d", &a, &b); printf("%d %d\n", a, b); }"#;

/// A test of the problem SUM.
#[derive(Clone, Copy)]
struct Sum {
    a: i32,
    b: i32,
}

impl Sum {
    /// Programs that fail on one test do so where `b` is 7.
    fn tests(a: i32) -> [Self; 3] {
        [Self { a, b: 2 }, Self { a, b: 7 }, Self { a, b: -a }]
    }
}

/// The index of the test that a command in part is given.
const ONE_TEST: usize = 1;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Cache {
    /// The cache has the builds, but no result for these inputs.
    Cold,
    Warm,
    Off,
}

#[derive(Clone, Copy, Debug)]
struct Mode {
    is_watched: bool,
    is_whole: bool,
    jobs: u32,
    cache: Cache,
}

impl Mode {
    /// The indexes of the tests that a command takes.
    fn tests(self) -> Vec<usize> {
        if self.is_whole { vec![0, 1, 2] } else { vec![ONE_TEST] }
    }

    /// Selects those tests of the problem in `dir`.
    fn path(self, dir: &str) -> String {
        if self.is_whole { dir.to_owned() } else { format!("{dir}/Test{ONE_TEST}/SUM.INP") }
    }

    fn select(self, verdicts: Verdicts) -> Vec<&'static str> {
        self.tests().into_iter().map(|test| verdicts[test]).collect()
    }
}

/// The table on disk. `Tasks/SUM` is the problem for commands that take many programs. For `run` and `check`, each
/// habit is the solution of a copy of that problem in `Copies`.
struct Table {
    folder: Folder,
    tests: [Sum; 3],
    /// The interpreter itself, since a launcher such as pyenv's would add much to each of many commands.
    python: String,
    /// Gathered, so that one failure shows every cell that is off.
    disagreements: Vec<String>,
}

impl Table {
    fn new() -> Self {
        let folder = Folder::with(&[
            ("table.txt", "100\r\n"),
            ("right.c", SUM_IN_C),
            ("interactor.c", INTERACTOR),
            ("generator.c", GENERATOR),
        ]);
        let problem = |dir: &str| format!("[[problem]]\ndir = '{dir}'\ndata = ['table.txt']\n");
        let mut copies = String::new();
        for habit in HABITS {
            folder.write(habit.file(), habit.text());
            copies += &problem(&format!("Copies/{}", habit.name));
            copies += &format!("solution = '{}'\n", habit.file());
        }
        folder.write("copies.toml", copies);
        folder.write("config.toml", problem("Tasks/SUM"));
        folder.write("interactive.toml", problem("Tasks/SUM") + "interactor = 'interactor.c'\n");
        let mut python = folder.program(if cfg!(windows) { "python" } else { "python3" });
        python.args(["-c", "import sys; print(sys.executable, end='')"]);
        let python = python.finish().exits(0).stdout;
        Self { folder, tests: Sum::tests(0), python, disagreements: Vec::new() }
    }

    /// New inputs make the cache cold, and leave the builds in it.
    fn write_tests(&mut self, a: i32) {
        self.tests = Sum::tests(a);
        let mut dirs = vec!["Tasks/SUM".to_owned()];
        dirs.extend(HABITS.iter().map(|habit| format!("Copies/{}", habit.name)));
        let mut plan = self.folder.read("config.toml") + "solution = 'right.c'\ngenerator = 'generator.c'\n";
        for (index, Sum { a, b }) in self.tests.into_iter().enumerate() {
            for dir in &dirs {
                self.folder.write(format!("{dir}/Test{index}/SUM.INP"), format!("{a} {b}\r\n"));
                self.folder.write(format!("{dir}/Test{index}/SUM.OUT"), format!("{}\r\n", a + b));
            }
            plan += &format!("[[problem.tests]]\nargs = ['{a},{b}']\n");
        }
        self.folder.write("stress.toml", plan);
        let _ = fs::remove_dir_all(self.folder.path("out"));
    }

    fn start(&self, arguments: &str, mode: Mode) -> Finished {
        let mut command = self.folder.command(&format!("{arguments} --json -j{}", mode.jobs));
        command.env("PYTHON", &self.python);
        if mode.cache == Cache::Off {
            command.arg("--no-cache");
        }
        command.env("INP2OUT_NO_WATCH", if mode.is_watched { "" } else { "1" }).finish()
    }

    /// Compares the results of one habit. Its tests are those whose field `key` is `value`.
    fn compare(&mut self, cell: &Cell, run: &Run, key: &str, value: &str, expected: &[&str]) {
        let mut tests = run.events("test");
        tests.retain(|test| test[key] == value);
        let statuses: Vec<_> = tests.iter().map(|test| test["status"].as_str().unwrap()).collect();
        if statuses != expected {
            let messages: Vec<_> = tests.iter().filter_map(|test| test["message"].as_str()).collect();
            self.disagree(cell, format!("{statuses:?}, not {expected:?}: {messages:?}"));
        }
        for test in &tests {
            if cell.is_cached(test).is_some_and(|is_cached| test["cached"] != is_cached) {
                self.disagree(cell, format!("`cached` is {} for {}", test["cached"], test["input"]));
            }
        }
    }

    /// Each test is worth one point.
    fn compare_score(&mut self, cell: &Cell, run: &Run, expected: &[&str]) {
        let summary = &run.events("summary")[0];
        let scores = summary["scores"].as_array().unwrap();
        let score = scores.iter().find(|score| score["program"] == cell.habit.file()).unwrap();
        let passed = expected.iter().filter(|&&verdict| verdict == "ok").count();
        if score["score"] != passed || score["max"] != expected.len() {
            self.disagree(cell, format!("{score}, not {passed} of {}", expected.len()));
        }
    }

    fn disagree(&mut self, cell: &Cell, what: String) {
        self.disagreements.push(format!("{}, {}, {:?}: {what}", cell.habit.name, cell.command, cell.mode));
    }

    fn on_copies(&self, command: &str, mode: Mode) -> Run {
        let paths: Vec<_> = HABITS.iter().map(|habit| mode.path(&format!("Copies/{}", habit.name))).collect();
        self.start(&format!("{command} -c copies.toml {}", paths.join(" ")), mode).exits(1)
    }

    fn run(&mut self, mode: Mode) {
        let run = self.on_copies("run", mode);
        let stored = if mode.cache == Cache::Cold { "created" } else { "unchanged" };
        for habit in HABITS {
            let cell = Cell { habit, command: "run", mode };
            let mut statuses = Vec::new();
            for (index, Sum { a, b }) in self.tests.into_iter().enumerate() {
                let is_silent = habit.name == "writes-nothing";
                let verdict = if is_silent { "no-output" } else { habit.verdicts[index] };
                let is_taken = mode.tests().contains(&index);
                let expected = match verdict {
                    "ok" if is_taken => Some(format!("{}\n", a + b)),
                    "wrong-answer" if is_taken => {
                        Some(habit.wrong_answer.replace("{sum}", &(a + b).to_string()))
                    }
                    _ => None,
                };
                if is_taken {
                    statuses.push(if expected.is_some() { stored } else { verdict });
                }
                let file = self.folder.path(format!("out/{}/Test{index}/SUM.OUT", habit.name));
                let answer = fs::read_to_string(file).ok();
                if answer != expected {
                    self.disagree(
                        &cell,
                        format!("the answer of Test{index} is {answer:?}, not {expected:?}"),
                    );
                }
            }
            self.compare(&cell, &run, "problem", habit.name, &statuses);
        }
    }

    fn check(&mut self, mode: Mode) {
        let run = self.on_copies("check", mode);
        for habit in HABITS {
            let cell = Cell { habit, command: "check", mode };
            self.compare(&cell, &run, "problem", habit.name, &mode.select(habit.verdicts));
        }
    }

    fn judge(&mut self, command: &'static str, mode: Mode, verdicts: impl Fn(&Habit) -> Verdicts) {
        let programs: String = HABITS.iter().map(|habit| format!(" -p {}", habit.file())).collect();
        let run = self.start(&format!("{command} {}{programs}", mode.path("Tasks/SUM")), mode).exits(1);
        for habit in HABITS {
            let cell = Cell { habit, command, mode };
            let expected = mode.select(verdicts(habit));
            self.compare(&cell, &run, "program", &habit.file(), &expected);
            self.compare_score(&cell, &run, &expected);
        }
    }

    fn grade(&mut self, mode: Mode) {
        // The sandbox needs the watcher.
        let command = if mode.is_watched { "grade Class" } else { "grade Class --no-sandbox" };
        let run = self.start(&format!("{command} {}", mode.path("Tasks/SUM")), mode).exits(0);
        for habit in HABITS {
            let cell = Cell { habit, command, mode };
            let expected = mode.select(habit.graded);
            self.compare(&cell, &run, "contestant", habit.name, &expected);
            self.compare_score(&cell, &run, &expected);
        }
    }

    /// `stress` gets the tests from the generator, and reports only the first failure.
    fn stress(&mut self, mode: Mode) {
        let Sum { a, b } = self.tests[ONE_TEST];
        let inputs = if mode.is_whole { "--count 3".to_owned() } else { format!("--count 1 --args {a},{b}") };
        for habit in HABITS {
            let mut failures = mode.select(habit.verdicts);
            failures.retain(|&verdict| verdict != "ok");
            failures.truncate(1);
            let arguments = format!("stress {} -c stress.toml --seconds 600 {inputs}", habit.file());
            let run = self.start(&arguments, mode).exits(if failures.is_empty() { 0 } else { 1 });
            self.compare(&Cell { habit, command: "stress", mode }, &run, "problem", "SUM", &failures);
        }
    }

    fn every_cached_command(&mut self, mode: Mode) {
        self.run(mode);
        self.check(mode);
        self.judge("judge", mode, |habit| habit.verdicts);
        self.grade(mode);
        self.judge(INTERACTIVE, mode, |habit| habit.interactive);
    }
}

/// One habit under one command in one mode.
struct Cell {
    habit: &'static Habit,
    command: &'static str,
    mode: Mode,
}

impl Cell {
    /// Whether the result of `test` must come from the cache, where docs/cache.md settles that.
    fn is_cached(&self, test: &Value) -> Option<bool> {
        let status = test["status"].as_str().unwrap();
        if status == "compile-error" {
            return None;
        }
        let is_failed_run = self.command == "run" && status != "unchanged";
        // Unwatched, nothing tells which modules Python has loaded.
        let is_unseen = matches!(self.habit.source, Python(_)) && !self.mode.is_watched;
        Some(self.mode.cache == Cache::Warm && !is_failed_run && !is_unseen)
    }
}

/// All modes share one folder, so a result that one mode or command left in the cache could mislead the next.
fn run_the_table(is_watched: bool) {
    if !has("gcc") || !has("g++") || !has("python3") {
        return;
    }
    let mut table = Table::new();
    let mut a = 10;
    for jobs in [2, 1] {
        for is_whole in [true, false] {
            let mode = Mode { is_watched, is_whole, jobs, cache: Cache::Cold };
            a += 1;
            table.write_tests(a);
            table.every_cached_command(mode);
            table.every_cached_command(Mode { cache: Cache::Warm, ..mode });
            table.stress(mode);
        }
    }
    // This compiles every program again, so only one command is given it.
    let mode = Mode { is_watched, is_whole: false, jobs: 2, cache: Cache::Off };
    table.judge("judge", mode, |habit| habit.verdicts);
    assert!(table.disagreements.is_empty(), "\n{}", table.disagreements.join("\n"));
}

#[test]
fn every_command_gives_the_tables_results_when_programs_are_watched() {
    transcript::leave_out("the table says what each of hundreds of runs must give");
    if watches_files() {
        run_the_table(true);
    }
}

#[test]
fn every_command_gives_the_tables_results_when_programs_are_not_watched() {
    transcript::leave_out("the table says what each of hundreds of runs must give");
    run_the_table(false);
}

#[test]
fn grading_one_test_again_keeps_the_results_of_the_whole_class() {
    transcript::leave_out("it compares files");
    if !has("gcc") {
        return;
    }
    for has_config in [true, false] {
        let folder =
            contest(&[("An/SUM.c", &sum_after("")), ("Binh/SUM.c", &sum_after("puts(\"0\"); return 0"))]);
        if has_config {
            folder.write("config.toml", "[[problem]]\ndir = 'Tasks/SUM'");
        }
        let grade = |path: &str| {
            let command = GRADE.replace("Tasks", path);
            folder.run(&format!("{command} --json --sheet out/scores.csv --html out/scores.html")).exits(0)
        };
        assert_eq!(grade("Tasks").marks(), ["An 2/2", "Binh 1/2"]);
        assert!(folder.read("out/scores.csv").contains("1,An,2,2"));
        let results = folder.snapshot("out");
        assert!(results.contains_key("scores.html") && results.contains_key("reports/An.txt"));
        // With no config, a test's folder would be a problem of its own.
        let mut parts = vec!["Tasks --files Test01/*"];
        if has_config {
            parts.extend(["Tasks/SUM/Test01", "Tasks/SUM/Test01/SUM.INP"]);
        }
        for part in parts {
            assert_eq!(grade(part).marks(), ["An 1/1", "Binh 0/1"]);
            assert!(folder.snapshot("out") == results, "{part} changed `out`; config: {has_config}");
        }
    }
}

#[test]
fn only_all_the_tests_can_be_called_weak() {
    transcript::leave_out("it asserts on the warnings");
    if !has("gcc") {
        return;
    }
    let calls_weak = |run: Run| {
        run.events("warning").iter().any(|warning| warning["message"].as_str().unwrap().contains("too weak"))
    };
    // `sum` is a Kattis package. It needs no config, since a program's folder says what is expected of it.
    let folder = Folder::with(&[
        ("sum/problem.yaml", "name: Sum\n"),
        ("sum/data/secret/1.in", "1 2\n"),
        ("sum/data/secret/1.ans", "3\n"),
        ("sum/data/secret/2.in", "2 2\n"),
        ("sum/data/secret/2.ans", "4\n"),
        ("sum/submissions/wrong_answer/sum.c", SUM_IN_C),
        ("p/1.inp", "1 2\n"),
        ("p/1.out", "3\n"),
        ("p/2.inp", "2 2\n"),
        ("p/2.out", "4\n"),
        ("sum.c", SUM_IN_C),
        ("p.toml", "[[problem]]\ndir = 'p'\nprogram = [{ file = 'sum.c', expect = 'wrong-answer' }]"),
    ]);
    let parts = [
        "-c p.toml p/1.inp",
        "-c p.toml --shard 1/2",
        "-c p.toml --files 1.inp",
        "sum --shard 1/2",
        "sum --files 1.in",
        "sum/data/secret/1.in --program sum/submissions/wrong_answer/sum.c",
    ];
    // The second round finds the verdicts of all the tests in the cache.
    for _ in 0..2 {
        for part in parts {
            let run = folder.run(&format!("judge {part} --json")).exits(0).gives(&["ok"]);
            assert!(!calls_weak(run), "{part}");
        }
        for whole in ["-c p.toml", "-c p.toml p", "-c p.toml p/1.inp p/2.inp", "sum"] {
            let run = folder.run(&format!("judge {whole} --json")).exits(1).gives(&["ok", "ok"]);
            assert!(calls_weak(run), "{whole}");
        }
    }
}

/// Reads the test, removes the folder `started`, and answers once the folder `go` is there.
/// It opens neither, so the cache does not take them for files that the result depends on.
#[cfg(unix)]
const WAITS: &str = r#"#include <stdio.h>
#include <unistd.h>
int main() {
    int a, b;
    scanf("%d %d", &a, &b);
    rmdir("{gate}/started");
    while (chdir("{gate}/go")) usleep(2000);
    printf("%d\n", a + b);
}"#;

#[test]
#[cfg(unix)]
fn an_input_that_is_rewritten_during_its_run_leaves_nothing_stale_in_the_cache() {
    transcript::leave_out("a run races with an edit");
    if !has("gcc") {
        return;
    }
    for no_watch in ["", "1"] {
        let folder = Folder::new();
        folder.write("sum.c", WAITS.replace("{gate}", folder.path("gate").to_str().unwrap()));
        fs::create_dir(folder.path("gate")).unwrap();
        let mut old = 0;
        for arguments in ["run p -s sum.c", "check p -s sum.c", "judge p -p sum.c --no-sandbox"] {
            // The steps are added to the input's number. The first case changes nothing, and so shows that a result
            // is kept at all. The second keeps the new input, and the third goes back to the old input.
            for (step_during, step_after) in [(0, 0), (1, 1), (1, 0)] {
                old += 10;
                folder.write("p/1.inp", format!("{old} 0\n"));
                folder.write("p/1.out", format!("{old}\n"));
                let _ = fs::remove_dir(folder.path("gate/go"));
                fs::create_dir(folder.path("gate/started")).unwrap();
                let mut command = folder.command(&format!("{arguments} --json"));
                command.env("INP2OUT_NO_WATCH", no_watch);

                let child = command.spawn().unwrap();
                crate::run::wait_until("the solution has read its input", || {
                    !folder.path("gate/started").exists()
                });
                if step_during != 0 {
                    folder.write("p/1.inp", format!("{} 0\n", old + step_during));
                }
                fs::create_dir(folder.path("gate/go")).unwrap();
                child.wait_with_output().unwrap();

                let new = old + step_after;
                folder.write("p/1.inp", format!("{new} 0\n"));
                let run = if arguments.starts_with("run") {
                    let run = command.finish().exits(0);
                    assert_eq!(folder.read("out/p/1.out"), format!("{new}\n"));
                    fs::remove_dir_all(folder.path("out")).unwrap();
                    run
                } else if new == old {
                    command.finish().exits(0).gives(&["ok"])
                } else {
                    command.finish().exits(1).gives(&["wrong-answer"])
                };
                if step_during == 0 {
                    assert_eq!(run.field("cached"), ["true"], "{arguments}, INP2OUT_NO_WATCH={no_watch}");
                }
            }
        }
    }
}
