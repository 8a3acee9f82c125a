//! Crashes that the exit code does not show, or that the last lines of standard error do not explain.

use crate::folder::Folder;
use crate::run::Finish;
use crate::tools::{has, measures_programs};
use crate::transcript;

/// Runs `source` on one test for each case: its input and its status.
#[track_caller]
fn ends(name: &str, source: &str, settings: &str, cases: &[(&str, &str)]) {
    let config = format!("[[problem]]\ndir = 'p'\n{settings}");
    let folder = Folder::with(&[(name, source), ("config.toml", &config)]);
    for (index, (input, _)) in cases.iter().enumerate() {
        folder.write(format!("p/{index}.inp"), input);
    }
    let statuses: Vec<_> = cases.iter().map(|case| case.1).collect();
    folder.run("run --json -j1").exits(1).gives(&statuses);
    for (index, status) in statuses.iter().enumerate() {
        assert_eq!(folder.path(format!("out/p/{index}.out")).exists(), *status == "created");
    }
}

const PYTHON: &str = "import _thread, os, sys, threading, time, traceback
def caught():
    try: 1 / 0
    except Exception: print('Exception in thread x:', file=sys.stderr); traceback.print_exc()
def start(code): thread = threading.Thread(target=lambda: exec(code)); thread.start(); thread.join()
def pool():
    import concurrent.futures
    return concurrent.futures.ThreadPoolExecutor()
def noise(): print('noise\\n' * 9000, file=sys.stderr)
print(1)
exec(input())";

#[test]
fn a_python_thread_that_fails_is_a_crash() {
    let _transcript = transcript::start();
    let cases = [
        ("start('1 / 0')", "crashed"),
        ("noise(); start('1 / 0'); noise()", "crashed"),
        ("sys.stderr = None; os.close(2); start('1 / 0')", "crashed"),
        ("_thread.start_new_thread(int, ('x',)); time.sleep(20)", "crashed"),
        ("start('sys.exit(3)')", "crashed"),
        ("start('raise MemoryError')", "memory-limit"),
        ("start('sys.exit()'); start('exit(0)')", "created"),
        ("caught(); start('caught()')", "crashed"),
        ("pool().submit(int, 'x')", "crashed"),
        ("pool().submit(int, 'x').exception(); pool().submit(sys.exit)", "created"),
    ];
    if has("python3") {
        ends("s.py", PYTHON, "solution = 's.py'", &cases);
        // Isolated, Python loads no hook, as when a script starts it.
        let isolated = "solution = { file = 's.py', flags = ['-I'] }";
        ends("s.py", PYTHON, isolated, &[cases[0], cases[5], cases[6], cases[7]]);
    }
}

#[test]
fn the_systems_own_sitecustomize_still_runs() {
    let _transcript = transcript::start();
    let folder = Folder::with(&[
        ("p/1.inp", "1"),
        ("site/sitecustomize.py", "import builtins; builtins.mark = 7"),
        ("s.py", "print(mark)"),
    ]);
    if has("python3") {
        folder.command("run p -s s.py").env("PYTHONPATH", folder.path("site")).finish().exits(0);
        assert_eq!(folder.read("out/p/1.out"), "7\n");
    }
}

#[test]
fn a_checker_whose_thread_raises_gives_no_verdict() {
    let _transcript = transcript::start();
    let checker = "import sys, threading\nsys.argv\nthreading.Thread(target=lambda: 1 / 0).start()";
    let folder = Folder::with(&[("p/1.inp", "1"), ("p/1.out", "1"), ("s.py", "print(1)"), ("c.py", checker)]);
    if has("python3") {
        folder.run("judge p -p s.py --checker c.py --json").exits(1).gives(&["checker-error"]);
    }
}

const JAVA: &str = r#"import java.util.*;
class Main {
    static List<long[]> kept = new LinkedList<>();
    static int deep(int n) { return deep(n + 1) + 1; }
    static void work(String task) {
        if (task.equals("deep")) deep(0);
        if (task.equals("closed")) { System.err.close(); Integer.parseInt("x"); }
        if (task.equals("caught")) try { Integer.parseInt("x"); } catch (Exception e) { e.printStackTrace(); }
        if (task.equals("full")) while (true) kept.add(new long[1000]);
        if (task.equals("array")) Arrays.fill(new int[176 << 18], 1);
        if (task.equals("small")) for (int i = 0; i < 190_000; i++) kept.add(new long[122]);
        if (task.equals("pool")) java.util.concurrent.Executors.newCachedThreadPool().execute(() -> work("closed"));
    }
    public static void main(String[] arguments) {
        String task = new Scanner(System.in).next();
        System.out.println(arguments.length);
        new Thread(null, () -> work(task), "x", 1 << 20).start();
    }
}"#;

#[test]
fn a_java_thread_that_fails_is_a_crash_and_the_heap_is_nearly_the_limit() {
    let _transcript = transcript::start();
    let cases = [
        ("deep", "crashed"),
        ("closed", "crashed"),
        ("pool", "crashed"),
        ("caught", "crashed"),
        ("full", "memory-limit"),
        ("array", "created"),
        ("small", "created"),
    ];
    if has("javac") && measures_programs() {
        ends("Main.java", JAVA, "solution = 'Main.java'\nmemory_limit = 256", &cases);
    }
}

#[test]
fn a_rust_thread_that_panics_is_a_crash() {
    let _transcript = transcript::start();
    let source = r#"fn main() {
        match std::io::read_to_string(std::io::stdin()).unwrap().trim() {
            "thread" => drop(std::thread::spawn(|| panic!("too deep")).join()),
            _ => drop(std::panic::catch_unwind(|| panic!("caught"))),
        }
        println!("1");
    }"#;
    if has("rustc") {
        ends("s.rs", source, "solution = 's.rs'", &[("thread", "crashed"), ("main", "crashed")]);
        let namesake = r#"fn main() { drop(std::thread::Builder::new().name("main".into()).spawn(|| panic!("too deep")).unwrap().join()) }"#;
        ends("s.rs", namesake, "solution = 's.rs'", &[("1", "crashed")]);
        ends("v.rs", namesake, "solution = 'v.rs'\nvalidator = 'v.rs'", &[("1", "invalid-input")]);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_sanitizers_finding_is_named_with_its_line() {
    let _transcript = transcript::start();
    let source =
        "#include <cstdio>\n#include <vector>\nint main() { int i; scanf(\"%d\", &i); int *v = new int[3];
        if (i == 3) v[i] = 1;
        if (i == 4) printf(\"%d\", 2147483645 + i);
        if (i == 5) std::vector<int>(2)[i] = 1;
        if (i != 6) delete[] v; v = 0; puts(\"1\"); }";
    let flags = "['-g', '-fsanitize=address,undefined', '-D_GLIBCXX_DEBUG']";
    let cases = [
        ("3", "crashed"),
        ("4", "crashed"),
        ("5", "crashed"),
        // A leak changes no answer.
        ("6", "created"),
        ("7", "created"),
    ];
    if has("g++") {
        ends("s.cpp", source, &format!("solution = {{ file = 's.cpp', flags = {flags} }}"), &cases);
    }
}
