//! A program gets its input however it names it, and nothing else passes for its input or its answer.

use crate::folder::Folder;
use crate::run::Finish;
use crate::themis::packed;
use crate::tools::{has, watches_files};
use crate::transcript;

const TEST: (&str, &str) = ("p/Test01/SUM.INP", "20 22\r\n");
const ANSWER: &str = "out/p/Test01/SUM.OUT";
const ADD: &str = "def add(text): return sum(map(int, text.split()))\n";

/// A folder with one test and `s.py`, which may call `add`.
fn with_python(source: &str, others: &[(&str, &str)]) -> Folder {
    Folder::with(&[&[TEST, ("s.py", &format!("import glob, os, sys\n{ADD}{source}"))], others].concat())
}

fn can_watch_python() -> bool {
    watches_files() && has("python3")
}

#[test]
fn the_input_comes_under_any_name() {
    let _transcript = transcript::start();
    let sources = [
        "print(add(open(bytes.fromhex('6261692e646174').decode()).read()))",
        "print(add(open('D:\\\\thi\\\\' + 'x.inp'[::1]).read()))",
        "print(add(open('/no/such/folder/bai.txt').read()))",
        "print(add(open('../tests/bai').read()), file=open('../tests/bai.out', 'w'))",
        "print(add(open('a/b/c.in').read()), file=open('/no/such/folder/c.out', 'w'))",
        "print(add(open(glob.glob('*.INP')[0]).read()))",
        "print(add(open('q.in').read()) if os.path.exists('Q.IN') else 0)",
        "print(add(open(os.environ['SAMPLE']).read()))",
        "print(add(open('input.txt').read()))",
        "print(add(open('/dev/stdin').read()))",
        "if os.path.exists('local.txt'): sys.stdin = open('local.txt'); print('debug')\nprint(add(input()))",
        "for n in 'input.txt', 'SUM.INP':\n if os.path.exists(n): sys.stdin, sys.stdout = open(n), open(n[0] + '.out', 'w')\nprint(add(input()))",
        "try: text = open('b.in').read()\nexcept OSError: text = '0'; input()\nprint(add(text))",
        "os.system('clear'); print(add(input()), file=open(os.environ['SAMPLE'][:-3] + 'out', 'w'))",
        "print(add(open('x.inp').read())); input()",
        "print('debug' if os.path.exists('LOCAL') else add(input()))",
        "print(input(), file=open('copy.txt', 'w'), flush=True); print(add(open('COPY.TXT').read()))",
    ];
    for source in sources.iter().filter(|_| can_watch_python()) {
        let folder = with_python(source, &[("old/sum.inp", "1 1"), ("p/Test01/input.txt", "1 1")]);
        let run = folder.command("run p -s s.py --json").env("SAMPLE", folder.path("old/sum.inp")).finish();
        assert!(run.exits(0).events("warning").is_empty(), "{source}");
        assert_eq!((folder.read(ANSWER), folder.files("old").len()), ("42\n".into(), 1), "{source}");
    }
}

#[test]
#[cfg(unix)]
fn every_language_and_any_executable_is_watched() {
    let _transcript = transcript::start();
    let programs = [
        (
            "gcc",
            "a.c",
            "#include <stdio.h>\nint main() { char n[] = \"a.dat\"; n[0]++; int a = 0, b = 0; FILE *f = fopen(n, \"r\"); if (f) fscanf(f, \"%d%d\", &a, &b); printf(\"%d\\n\", a + b); }",
        ),
        (
            "fpc",
            "a.pas",
            "var a, b: longint; f: text; begin assign(f, chr(65) + '.IN'); reset(f); read(f, a, b); writeln(a + b); readln end.",
        ),
        (
            "javac",
            "A.java",
            "class A { public static void main(String[] x) throws Exception { var s = new java.util.Scanner(java.nio.file.Path.of(\"tad.a\".replace('t', 'b'))); System.out.println(s.nextInt() + s.nextInt()); } }",
        ),
        (
            "bash",
            "a",
            "#!/bin/bash\ncd \"$(dirname \"$0\")\"; n=x; read a b < \"$n.in\"; echo $((a + b)) > \"$n.out\"",
        ),
    ];
    for (_, name, source) in programs.iter().filter(|(tool, ..)| watches_files() && has(tool)) {
        let folder = Folder::with(&[TEST, (name, source)]);
        folder.shell(&format!("chmod +x {name}; inp2out run p -s {name}")).exits(0);
        assert_eq!(folder.read(ANSWER), "42\n", "{name}");
        assert!(!folder.path("x.out").exists());
    }
}

#[test]
fn whether_a_file_is_needed_does_not_depend_on_the_other_tests() {
    transcript::leave_out("only the answers matter");
    let source = "local = os.path.exists('input.txt')\n\
        total = add((open('input.txt') if local else sys.stdin).read())\n\
        if total == 7 and not local: sys.exit(1)\n\
        print('debug' if local else total)";
    // On 7 the program needs its file. The answer 0 is also the answer to blank lines.
    let tests = [("3 4", "debug\n"), ("0 0", "0\n"), ("20 22", "42\n")];
    if !can_watch_python() {
        return;
    }
    for first in 0..tests.len() {
        let folder = with_python(source, &[]);
        let ordered = tests.iter().cycle().skip(first).take(tests.len()).enumerate();
        for (number, (input, _)) in ordered.clone() {
            folder.write(format!("q/{number}.inp"), format!("{input:5}\n"));
        }
        folder.run("run q -s s.py -j1 --in-place").exits(0);
        for (number, (input, answer)) in ordered {
            assert_eq!(folder.read(format!("q/{number}.out")), *answer, "{input} as test {number}");
        }
    }
}

#[test]
fn a_program_that_needs_its_file_runs_without_it_only_once() {
    transcript::leave_out("only the number of runs matters");
    if !can_watch_python() {
        return;
    }
    // A new folder is the only trace that a run can leave.
    let source = "os.makedirs(os.environ['RUNS'] + f'/{os.getpid()}')\nprint(add(open('bai.inp').read()))";
    let folder = with_python(source, &[("p/Test02/SUM.INP", "1 2"), ("p/Test03/SUM.INP", "3 4")]);
    folder.command("run p -s s.py -j1").env("RUNS", folder.path("runs")).finish().exits(0);
    assert_eq!(folder.path("runs").read_dir().unwrap().count(), 4);
}

#[test]
fn a_program_may_need_no_input() {
    let _transcript = transcript::start();
    let Some(folder) = has("python3").then(|| with_python("print(7)", &[])) else { return };
    let run = folder.run("run p -s s.py --json").exits(0);
    assert_eq!((run.events("warning").len(), folder.read(ANSWER)), (0, "7\n".into()));
}

#[test]
fn a_second_file_comes_from_the_tests_folder_or_from_data() {
    let _transcript = transcript::start();
    let readings = [
        ("input()", "K.dat"),
        ("open('SUM.INP').read()", "k.txt"),
        ("input()", "K.IN"),
        ("open('a.inp').read()", "k.in"),
    ];
    for (main, name) in readings.iter().filter(|_| can_watch_python()) {
        let folder =
            with_python(&format!("k = open('{name}').read()\nprint(add({main}) * add(k))"), &[(name, "5")]);
        folder.run("run p -s s.py --json").exits(1).gives(&["no-output"]);
        folder.run(&format!("run p -s s.py --data {name}")).exits(0);
        assert_eq!(folder.read(ANSWER), "210\n");
        for (text, expected) in [("\u{FEFF}2\r\n", "84\n"), ("3", "126\n")] {
            folder.write(format!("p/Test01/{}", name.to_uppercase()), text);
            folder.run("run p -s s.py").exits(0);
            assert_eq!(folder.read(ANSWER), expected, "{name}");
        }
    }
}

#[test]
fn a_file_that_is_not_the_test_never_stands_in_for_it() {
    let _transcript = transcript::start();
    let sources = [
        "print(add(open('bai.txt').read()))",
        "print(add(open('SUM.OUT').read()))",
        "print(sum(add(open(n).read()) for n in glob.glob('*.in')))",
    ];
    for source in sources.iter().filter(|_| can_watch_python()) {
        let folder = with_python(source, &[("p/Test01/bai.txt", "1 1"), ("p/Test01/SUM.OUT", "42")]);
        folder.run("run p -s s.py --json").exits(1).gives(&["no-output"]);
    }
}

#[test]
fn a_program_that_overwrites_its_input_is_not_believed() {
    let _transcript = transcript::start();
    let starts =
        ["print(7, 8, file=open('SUM.INP', 'w'), flush=True)", "open('SUM.INP'); open('SUM.INP', 'w')"];
    for start in starts.iter().filter(|_| can_watch_python()) {
        let folder = with_python(&format!("{start}\nprint(add(open('SUM.INP').read()))"), &[]);
        folder.run("run p -s s.py --json").exits(1).gives(&["no-output"]);
    }
}

#[test]
fn a_sign_of_half_an_answer_is_told() {
    let _transcript = transcript::start();
    let source = "import traceback\ntry: print(input()); 1 / 0\nexcept Exception: traceback.print_exc()";
    if has("python3") {
        Folder::with(&[TEST, ("p/Test02/SUM.INP", "1 1"), ("a.py", source)]).run("run p -s a.py").exits(1);
    }
}

#[test]
fn a_package_has_the_files_that_its_answers_were_made_from() {
    let _transcript = transcript::start();
    let source = "print(add(input()) % add(open('MOD.TXT').read()))";
    let Some(folder) = has("python3").then(|| with_python(source, &[("p/Test01/mod.txt", "5")])) else {
        return;
    };
    if watches_files() {
        folder.run("run p -s s.py").exits(0);
        folder.run("pack dmoj p -s s.py --to d").exits(2);
        folder.run("pack themis p -s s.py --to t").exits(0);
        assert_eq!(folder.read("t/p/Test01/MOD.TXT"), "5");
    }
    folder.write("p/Settings.cfg", settings("SUM.INP|MOD.TXT", "SUM.OUT"));
    folder.run("run p -s s.py").exits(0);
    folder.write("s.py", "1 / 0");
    folder.run("run p -s s.py").exits(1);
    folder.run("pack themis p --to u").exits(2);
    folder.write("p/Test01/mod.txt", "6");
    folder.run("pack themis p --to v").exits(2);
}

#[test]
fn a_side_file_is_never_the_answer() {
    let _transcript = transcript::start();
    let cases = [("trace.txt", true), ("run.log", true), ("x.txt", false), ("steps.out", false)];
    for (name, is_known) in cases.into_iter().filter(|_| has("python3")) {
        let folder = with_python(&format!("print(add(input())); print('a', file=open('{name}', 'w'))"), &[]);
        if !is_known {
            folder.run("run p -s s.py --json").exits(1).gives(&["no-output"]);
        }
        folder.run(if is_known { "run p -s s.py" } else { "run p -s s.py --io streams" }).exits(0);
        assert_eq!(folder.read(ANSWER), "42\n");
    }
}

/// Runs each Python source as the solution of a problem of its own, and returns the answers that were stored.
/// In a source, `n` is the answer, and `KEPT` is a file of the user's, which must stay as it is.
fn answers_of(sources: &[&str]) -> Vec<Option<String>> {
    let folder = Folder::with(&[("mine/kept.txt", "mine\n")]);
    let mut config = String::new();
    for (index, source) in sources.iter().enumerate() {
        let start = "import os, shutil, sys, tempfile\nn = sum(map(int, input().split()))\n\
            KEPT = os.path.expanduser('~/kept.txt')\n";
        folder.write(format!("{index}.py"), [start, source].concat());
        folder.write(format!("p{index}/1.inp"), "20 22\n");
        config += &format!("[[problem]]\ndir = 'p{index}'\nsolution = '{index}.py'\n");
    }
    folder.write("config.toml", config);
    let mut python = folder.program("python3");
    let python = python.args(["-c", "import sys; print(sys.executable, end='')"]).finish().exits(0).stdout;
    let _ = folder.command("run").env("HOME", folder.path("mine")).env("PYTHON", python).finish();
    assert_eq!((folder.files("mine").len(), folder.read("mine/kept.txt")), (1, "mine\n".into()));
    (0..sources.len())
        .map(|index| std::fs::read_to_string(folder.path(format!("out/p{index}/1.out"))).ok())
        .collect()
}

#[test]
fn a_write_outside_its_folder_leaves_the_real_file_alone() {
    transcript::leave_out("only the files matter");
    let sources = [
        "print(n, file=open(KEPT, 'w'))",
        "print(n, file=open(KEPT, 'a'))",
        "print(n, file=open(os.path.relpath(KEPT), 'w'))",
        "f = open(KEPT, 'r+'); assert f.read() == 'mine\\n'; f.seek(0); print(n, file=f); f.truncate()",
        "open(KEPT, 'w').write('x' * n); print(os.path.getsize(KEPT) * len(open(KEPT).read(1)))",
        "f = tempfile.NamedTemporaryFile(suffix='.txt'); print(f.write(b'x' * n))",
        "os.truncate(KEPT, 2); print(n + os.path.getsize(KEPT) - 2)",
        "os.remove(KEPT); print(n + os.path.exists(KEPT))",
        "os.rename(KEPT, KEPT + '.old'); print(n + os.path.exists(KEPT))",
        "print(n, file=open('t', 'w'), flush=True); os.replace('t', KEPT)",
        "print(n, file=open('t', 'w'), flush=True); shutil.copy2('t', KEPT); os.remove('t')",
        "os.symlink(KEPT, 'link'); print(n, file=open('link', 'w'))",
        "os.system(f'echo {n} > ~/new.txt; mv ~/new.txt ~/kept.txt; cat ~/kept.txt > /dev/stdout 2> /dev/null')",
        "os.system('mv ~ ~/../moved; rm -rf ~'); print(n)",
        "f, name = tempfile.mkstemp(); os.write(f, b'x' * n); print(os.path.getsize(name)); os.remove(name)",
        "with tempfile.TemporaryDirectory() as d: os.system(f'cd {d}; cp /bin/echo e; ./e {n}')",
    ];
    if can_watch_python() {
        for (source, answer) in sources.iter().zip(answers_of(&sources)) {
            assert_eq!(answer.as_deref(), Some("42\n"), "{source}");
        }
    }
}

#[test]
fn progress_text_is_not_stored_for_an_answer_that_went_elsewhere() {
    transcript::leave_out("only the files matter");
    let cases = [
        ("print(n, file=open(KEPT, 'w')); print('bye')", None),
        ("print(n, file=open('/no/such/folder/kq', 'w')); print('bye')", None),
        ("f = open(KEPT + '.new', 'w+'); f.write('x' * n); f.seek(0); print(len(f.read()))", None),
        ("os.mkdir('kq')\ntry: print(n, file=open('kq', 'w'))\nexcept OSError: print('bye')", None),
        ("print(n, file=sys.stderr); print('Finished.')", None),
        ("print(n, file=open('debug.txt', 'w')); print('Xong!')", None),
        ("if n < 0: sys.stdout = open('kq.out', 'w')\nprint('NO')", Some("NO\n")),
        ("print(n, file=sys.stderr); print(n, file=open('debug.txt', 'w')); print('YES')", Some("YES\n")),
        ("if n < 0: sys.stdin = open('a.in'); sys.stdout = open('a.out', 'w')\nprint('OK')", Some("OK\n")),
        ("print('done')", Some("done\n")),
    ];
    if can_watch_python() {
        for ((source, expected), answer) in cases.iter().zip(answers_of(&cases.map(|case| case.0))) {
            assert_eq!(answer.as_deref(), *expected, "{source}");
        }
    }
}

#[test]
fn ok_is_an_answer_once_another_test_or_the_stored_answer_shows_it() {
    transcript::leave_out("only the statuses matter");
    if !can_watch_python() {
        return;
    }
    let source = "import sys; print('OK' if int(input()) else 'NO'); print('0.01 s', file=sys.stderr)";
    let folder = Folder::with(&[("s.py", source), ("q/1.inp", "1"), ("r/1.inp", "1"), ("r/2.inp", "0")]);
    folder.run("run r -s s.py -j1 --json").exits(0).gives(&["created"; 2]);
    folder.run("run q -s s.py --json").exits(1).gives(&["no-output"]);
    folder.write("q/1.out", "OK");
    folder.run("run q -s s.py --json").exits(0).gives(&["created"]);
}

#[test]
fn a_file_that_a_program_can_do_without_is_not_passed_over() {
    transcript::leave_out("only the results matter");
    if !can_watch_python() {
        return;
    }
    let solution =
        "import os\nk = int(open('k.txt').read()) if os.path.exists('k.txt') else 0\nprint(k, input())";
    let generator = "import glob, datetime\nnames = sorted(glob.glob('parts/**/*.txt', recursive=True))\n\
        print(*[open(name).read() for name in names + glob.glob('k*')], datetime.datetime.now().microsecond > 0)";
    let files = [("parts/a.txt", "1"), ("parts/b/c.txt", "2"), ("k.txt", "3"), ("echo.py", "print(input())")];
    let folder = Folder::with(&files);
    folder.write("s.py", solution);
    folder.write("g.py", generator);
    folder.run("gen p --generator g.py -s echo.py --count 1").exits(0);
    assert_eq!(folder.read("p/Test01/p.INP"), "1 2 3 True\n");
    folder.run("run p -s s.py").exits(1).prints("k.txt");
}

#[test]
fn a_stored_input_that_is_read_by_its_path_stands_for_each_test() {
    transcript::leave_out("only the answers matter");
    let source = "path = os.environ['FIRST']\nprint(add(open(path).read(os.path.getsize(path))))";
    for (first, second) in [("1.inp", "2.inp"), ("x.in.1", "x.in.2")] {
        if !can_watch_python() {
            return;
        }
        let folder =
            with_python(source, &[(&format!("q/{first}"), "1 2"), (&format!("q/{second}"), "20 22")]);
        folder
            .command("run q -s s.py --in-place")
            .env("FIRST", folder.path("q").join(first))
            .finish()
            .exits(0);
        assert_eq!(folder.read(format!("q/{}", second.replace("inp", "out").replace("in", "out"))), "42\n");
    }
}

#[test]
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
fn a_signal_interrupts_only_the_calls_that_it_interrupts_alone() {
    transcript::leave_out("only the answer matters");
    let source = r#"#include <fcntl.h>
        #include <signal.h>
        #include <stdio.h>
        #include <sys/time.h>
        #include <sys/wait.h>
        #include <unistd.h>
        void tick(int signal) {}
        int main() {
            int a, b, ends[2];
            scanf("%d %d", &a, &b);
            struct sigaction action = { .sa_handler = tick };
            sigaction(SIGALRM, &action, 0);
            int child = fork(), lost = 0;
            struct itimerval often = { { 0, 300 }, { 0, 300 } };
            setitimer(ITIMER_REAL, &often, 0);
            for (int i = 0; i < 2000; i++) lost |= close(open("/dev/null", O_RDONLY)) || access("/dev/null", F_OK);
            pipe(ends);
            lost |= read(ends[0], &a, 1) != -1;
            if (!child) return lost;
            int status;
            while (wait(&status) < 0) {}
            alarm(0);
            printf("%d\n", a + b + lost + status);
        }"#;
    if watches_files() && has("gcc") {
        let folder = Folder::with(&[TEST, ("s.c", source)]);
        folder.run("run p -s s.c").exits(0);
        assert_eq!(folder.read(ANSWER), "42\n");
    }
}

#[test]
fn a_generator_and_a_validator_may_use_files() {
    let _transcript = transcript::start();
    let generator = "import sys\nprint('done'); print(1, sys.argv[-1][:3], file=open('Any.inp', 'w'))";
    let validator = "assert open('v.in').read().startswith('1 ')";
    let others = [("g.py", generator), ("v.py", validator)];
    let Some(folder) = has("python3").then(|| with_python("print(add(input()))", &others)) else { return };
    folder.run("gen q -s s.py --generator g.py --validator v.py --count 1").exits(0);
    assert!(folder.read("q/Test01/q.INP").starts_with("1 "));
    folder.run("run p -s s.py --validator v.py --json").exits(1).gives(&["invalid-input"]);
}

fn settings(inputs: &str, outputs: &str) -> Vec<u8> {
    packed(&format!(
        r#"<ExamInformation Name="P" InputFile="{inputs}" OutputFile="{outputs}" EvaluatorName="C1"/>"#
    ))
}

#[test]
fn settings_may_name_several_files_of_any_name() {
    let _transcript = transcript::start();
    let source = "a, k = (add(open(n).read()) for n in ['input.txt', 'K.INP'])\n\
        print(a * k, file=open('table.ans', 'w')); print(a + k, file=open('more.txt', 'w'))";
    let files = [("q/T1/Input.txt", "1 2"), ("q/T1/k.inp", "5")];
    let Some(folder) = has("python3").then(|| with_python(source, &files)) else { return };
    folder.write("q/Settings.cfg", settings("input.txt|K.INP", "TABLE.ANS|MORE.TXT"));
    folder.run("run q -s s.py --in-place --json").exits(0).gives(&["created"]);
    assert_eq!([folder.read("q/T1/TABLE.ANS"), folder.read("q/T1/MORE.TXT")], ["15\n", "8\n"]);
    folder.run("judge q -p s.py --json").exits(0);

    folder.run("pack kattis q --to k").exits(2);
    folder.run("pack themis q --to t").exits(0);
    assert_eq!(folder.files("t/q/Test01"), ["K.INP", "MORE.TXT", "TABLE.ANS", "input.txt"]);
    folder.run("check t/q -s s.py --json").exits(0).gives(&["ok"]);

    folder.write("q/T1/MORE.TXT", "9");
    folder.run("check q -s s.py --json").exits(1).gives(&["wrong-answer"]);
    folder.run("run q -s s.py --in-place --json").exits(0).gives(&["updated"]);
    std::fs::remove_file(folder.path("q/T1/k.inp")).unwrap();
    folder.run("check q -s s.py --json").exits(1).gives(&["invalid-input"]);
}

#[test]
fn judge_holds_a_program_to_the_declared_names() {
    let _transcript = transcript::start();
    let cases = [
        ("print(add(open('sum.inp').read()), file=open('Sum.Out', 'w'))", "ok"),
        ("print(add(open('SUM.INP').read()), file=open('KQ.TXT', 'w'))", "no-output"),
        ("print(add(input()))", "no-output"),
    ];
    for (source, status) in cases.into_iter().filter(|_| has("python3")) {
        let folder = with_python(source, &[("p/Test01/SUM.OUT", "42")]);
        folder.write("p/Settings.cfg", settings("SUM.INP", "SUM.OUT"));
        folder.run("judge p -p s.py --json").exits((status != "ok").into()).gives(&[status]);
    }
}

#[test]
fn a_package_never_takes_names_from_a_branch_that_does_not_run() {
    let _transcript = transcript::start();
    let cases = [
        (
            "if 0: sys.stdin = open('local.in')\nprint(add(open('b.in').read()), file=open('b.out', 'w'))",
            "b.in",
        ),
        ("if os.path.exists('input.txt'): sys.stdin = open('input.txt')\nprint(add(input()))", "q.INP"),
    ];
    for (source, name) in cases.into_iter().filter(|_| can_watch_python()) {
        let folder = with_python(source, &[("q/1.inp", "1 2"), ("q/1.out", "3")]);
        folder.run("pack themis q -s s.py --to t").exits(0);
        assert!(folder.files("t/q/Test01").contains(&name.to_owned()), "{:?}", folder.files("t"));
    }
}

/// Ways to name a file in C. `@` is its extension.
const NAMES: [&str; 9] = [
    r#""SUM.@""#,
    r#""sum.@""#,
    r#"TASK ".@""#,
    r#"join("ba", "i.@")"#,
    r#"join("dir/", "x.@")"#,
    r#""../up.@""#,
    r#""C:\\t\\a.@""#,
    r#"join("/no/where/", "a.@")"#,
    r#"join("plain", "@")"#,
];
const READINGS: [&str; 6] = [
    "",
    r#"freopen(NAME, "r", stdin);"#,
    r#"if (fopen(NAME, "r")) freopen(NAME, "r", stdin);"#,
    r#"in = fopen(NAME, "r");"#,
    r#"if (!access(NAME, F_OK)) in = fdopen(open(NAME, O_RDONLY), "r");"#,
    r#"if (never) freopen(NAME, "r", stdin);"#,
];
const WRITINGS: [&str; 5] = [
    "",
    r#"freopen(NAME, "w", stdout);"#,
    r#"out = fopen(NAME, "w");"#,
    r#"out = fopen(NAME, "w"); puts("done");"#,
    r#"if (never) freopen(NAME, "w", stdout);"#,
];
const EXTRAS: [&str; 7] = [
    "",
    "",
    "getchar();",
    r#"fputs("junk", fopen("notes.txt", "w"));"#,
    r#"fputs("junk", fopen("debug.out", "w"));"#,
    r#"if (!access("VERBOSE", F_OK)) a = 0;"#,
    r#"FILE *table = fopen("table.txt", "r"); b = 0; if (table) fscanf(table, "%d", &b);"#,
];

#[test]
fn any_mix_of_naming_opening_and_writing_gives_the_answer_or_a_failure() {
    transcript::leave_out("120 random programs");
    const PROGRAMS: usize = 120;
    let Some(mut random) = has("gcc").then(|| fastrand::Rng::with_seed(11)) else { return };
    let (folder, mut config) = (Folder::new(), String::new());
    for number in 0..PROGRAMS {
        let mut pick = |ways: &[&'static str]| random.choice(ways).copied().unwrap();
        let reading =
            pick(&READINGS).replace("NAME", &pick(&NAMES).replace('@', pick(&["INP", "in", "txt"])));
        let writing =
            pick(&WRITINGS).replace("NAME", &pick(&NAMES).replace('@', pick(&["OUT", "ans", "res"])));
        let extra = pick(&EXTRAS);
        let body = format!(r#"{reading} {writing} if (in) fscanf(in, "%d %d", &a, &b); {extra}"#);
        folder.write(format!("p{number}/Test01/SUM.INP"), "20 22\n");
        if random.bool() {
            folder.write(format!("p{number}/Test01/TABLE.TXT"), "22\n");
        }
        config += &format!("[[problem]]\ndir = 'p{number}'\nsolution = '{number}.c'\n");
        let start = "#include <stdio.h>\n#include <string.h>\n#include <unistd.h>\n#include <fcntl.h>\n#define TASK \"other\"\n\
            char *join(char *a, char *b) { static char s[99]; return strcat(strcpy(s, a), b); }\n\
            int never, a, b; int main() { FILE *in = stdin, *out = stdout;\n";
        folder.write(
            format!("{number}.c"),
            [start, &body, "if (out) fprintf(out, \"%d\\n\", a + b); }"].concat(),
        );
    }
    folder.write("config.toml", config);
    let run = folder.run("run --json").exits(1);
    let mut right = 0;
    for test in run.events("test").iter().filter(|test| test["status"] == "created") {
        let name = format!("{}.c", &test["problem"].as_str().unwrap()[1..]);
        let answer = folder.read(test["output"].as_str().unwrap());
        assert!(answer == "42\n", "{answer:?} from\n{}", folder.read(name));
        right += 1;
    }
    assert!(right > PROGRAMS * 2 / 3, "only {right} got an answer\n{run}");
}
