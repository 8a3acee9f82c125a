//! A Python program that is forked from a started interpreter behaves as it does alone.

use crate::folder::Folder;
use crate::tools::has;
use crate::transcript;

const PROGRAM: &str = "import sys
sys.seen = getattr(sys, 'seen', 0) + 1
exec(input())";

/// Each line is run by two tests, of which at least the second is forked.
fn folder_of(lines: &[&str]) -> Folder {
    let folder = Folder::with(&[("s.py", PROGRAM)]);
    for (index, line) in lines.iter().enumerate() {
        folder.write(format!("p/{index}a.inp"), format!("{line}\n"));
        folder.write(format!("p/{index}b.inp"), format!("{line}\n"));
    }
    folder
}

#[test]
fn a_forked_run_sees_what_plain_python_sees() {
    transcript::leave_out("plain Python is the reference");
    let lines = [
        "print(sys.seen, __name__, sys.argv, sys._getframe(1).f_back, hash('a'))",
        "import os; print(os.path.abspath(__file__) == os.getcwd() + '/s.py', sys.path[0] == os.getcwd())",
        "import os; print([name for name in os.environ if 'FORK' in name])",
        "import pathlib; print([f.name for f in pathlib.Path('/proc/self/fd').iterdir() if f.is_socket() or f.is_dir()])",
        "import os; exec('try: os.wait()\\nexcept ChildProcessError: print(0)')",
        "import atexit; atexit.register(print, 'last'); print(repr(sys.stdin.read()), sys.stdout.tell())",
        "import multiprocessing as m; p = m.Pool(2); print(p.map(abs, [-1, -2])); p.close()",
        "import socket, threading; print(threading.main_thread() is threading.current_thread(), socket.AF_UNIX + 0)",
    ];
    if !has("python3") {
        return;
    }
    let folder = folder_of(&lines);
    folder.run("run p -s s.py -j1").exits(0);
    folder.shell("for test in p/*a.inp; do PYTHONHASHSEED=0 python3 s.py <$test >$test.alone; done").exits(0);
    for (index, line) in lines.iter().enumerate() {
        for twin in ["a", "b"] {
            let alone = folder.read(format!("p/{index}a.inp.alone"));
            assert_eq!(folder.read(format!("out/p/{index}{twin}.out")), alone, "{line}");
        }
    }
}

#[test]
fn a_forked_run_that_ends_badly_harms_no_other() {
    transcript::leave_out("the statuses say all");
    let cases = [
        ("print(1)", "created"),
        ("exec('while True: pass')", "time-limit"),
        ("print(len(b'1' * (200 << 20)))", "memory-limit"),
        ("import os; print(1); os.abort()", "crashed"),
        ("import os, time; os.fork() or (os.setsid(), time.sleep(60)); print(1)", "created"),
        ("print(len(b'1' * (60 << 20)))", "created"),
        ("import random; print(random.random())", "created"),
        ("print(id(sys))", "created"),
    ];
    if !has("python3") {
        return;
    }
    let folder = folder_of(&cases.map(|case| case.0));
    folder.write("config.toml", "[[problem]]\ndir = 'p'\nsolution = 's.py'\ntimeout = 1\nmemory_limit = 84");
    let statuses: Vec<_> = cases.iter().flat_map(|case| [case.1; 2]).collect();
    folder.run("run --json -j1").exits(1).gives(&statuses);
    assert_ne!(folder.read("out/p/6a.out"), folder.read("out/p/6b.out"));
    // Only copies of one process have the same addresses.
    assert_eq!(folder.read("out/p/7a.out"), folder.read("out/p/7b.out"));
}
