//! Programs that are put together at random give what they give alone, or their whole answer, or fail.
//!
//! Each reads `n`, and means to print the numbers from 1 to `n`. `INP2OUT_TEST_SEED` chooses other programs.

use std::fs;

use crate::folder::Folder;
use crate::tools::has;
use crate::transcript;

/// Each place in the template is filled with one of its habits.
struct Language {
    tool: &'static str,
    file: &'static str,
    /// Builds the program plainly.
    build: &'static str,
    start: &'static str,
    template: &'static str,
    places: &'static [(&'static str, &'static [&'static str])],
    count: usize,
}

/// A habit with this word leaves half an answer and exits with 0, so no answer may be stored.
const DIES: &str = "dies";
const SIZES: [usize; 2] = [3, 3000];

#[rustfmt::skip]
const C: Language = Language {
    tool: "gcc", file: "a.c", build: "gcc -O2 -w -pthread a.c -ldl -o plain", start: "./plain", count: 6,
    template: "#include <stdio.h>\n#include <stdlib.h>\n#include <unistd.h>\n#include <dlfcn.h>\n#include <iconv.h>\n\
        #include <locale.h>\n#include <pthread.h>\n#include <pwd.h>\n#include <signal.h>\n#include <sys/time.h>\n\
        int n; FILE *out; void tick(int number) {}
        void *work(void *unused) { for (int i = 1; i <= n; i++) fprintf(out, \"%d\\n\", i); return 0; }
        int main() { scanf(\"%d\", &n); @USE @OPEN @WORK @END return 0; }",
    places: &[
        ("@USE", &["", "if (!dlsym(dlopen(0, RTLD_NOW), \"puts\")) n = 1;", "if (!getpwuid(0)) n = 1;",
            "if (iconv_open(\"UTF-16\", \"UTF-8\") == (iconv_t)-1) n = 1;", "setlocale(LC_ALL, \"\");",
            "struct itimerval often = {{0, 500}, {0, 500}}; signal(SIGALRM, tick); setitimer(ITIMER_REAL, &often, 0);"]),
        ("@OPEN", &["out = stdout;", "out = fopen(\"P.OUT\", \"w\");", "out = freopen(\"P.OUT\", \"w\", stdout);"]),
        ("@WORK", &["work(0);", "pthread_t other; pthread_create(&other, 0, work, 0); pthread_join(other, 0);"]),
        ("@END", &["", "fclose(out);", "exit(0);", "_exit(0);", "_Exit(0);"]),
    ],
};

#[rustfmt::skip]
const CPP: Language = Language {
    tool: "g++", file: "a.cpp", build: "g++ -O2 -w -pthread a.cpp -o plain", start: "./plain", count: 4,
    template: "#include <cstdio>\n#include <cstdlib>\n#include <fstream>\n#include <iostream>\n#include <thread>\n\
        using namespace std;
        int main() { @SYNC int n; cin >> n; @OPEN
            auto work = [&] { for (int i = 1; i <= n; i++) out << i << '\\n'; }; @WORK @END }",
    places: &[
        ("@SYNC", &["", "ios::sync_with_stdio(false);", "cin.tie(0)->sync_with_stdio(0);"]),
        ("@OPEN", &["auto &out = cout;", "auto &out = wcout;", "freopen(\"P.OUT\", \"w\", stdout); auto &out = cout;",
            "ofstream out(\"P.OUT\");", "auto &out = *new ofstream(\"P.OUT\");"]),
        ("@WORK", &["work();", "thread(work).join();"]),
        ("@END", &["", "fclose(stdout);", "exit(0);", "_Exit(0);"]),
    ],
};

#[rustfmt::skip]
const PASCAL: Language = Language {
    tool: "fpc", file: "a.pas", build: "fpc -O2 -oplain a.pas", start: "./plain", count: 6,
    template: "@MODE var n: longint; f: text;
        procedure work; var i: longint; @LOCAL: text;
        begin assign(f, @NAME); rewrite(f); for i := 1 to n do writeln(f, i); @END end;
        begin read(n); work end.",
    places: &[
        ("@MODE", &["", "{$mode delphi}", "{$mode objfpc} uses sysutils;"]),
        ("@LOCAL", &["f", "unused"]),
        ("@NAME", &["''", "'P.OUT'"]),
        ("@END", &["", "close(f)", "halt", "flush(f)"]),
    ],
};

#[rustfmt::skip]
const RUST: Language = Language {
    tool: "rustc", file: "a.rs", build: "rustc -O --edition 2021 a.rs -o plain", start: "./plain", count: 4,
    template: "use std::io::*;
        fn main() { let n: usize = read_to_string(stdin()).unwrap().trim().parse().unwrap();
            let work = move || { let mut out = @OPEN; for i in 1..=n { writeln!(out, \"{i}\").unwrap(); } @END }; @WORK }",
    places: &[
        ("@OPEN", &["stdout()", "BufWriter::new(stdout().lock())", "BufWriter::new(std::fs::File::create(\"P.OUT\").unwrap())"]),
        ("@WORK", &["work();", "let _ = std::thread::spawn(work).join();"]),
        ("@END", &["", "if n > 0 { std::process::exit(0) }", "std::mem::forget(out);", "if n > 9 { panic!(\"dies\") }"]),
    ],
};

#[rustfmt::skip]
const PYTHON: Language = Language {
    tool: "python3", file: "a.py", build: "true", start: "python3 a.py", count: 8,
    template: "import concurrent.futures, os, sys, threading, traceback\nn = int(input())\nout = @OPEN\n\
        def work():\n  for i in range(1, n + 1):\n    print(i, file=out)\n    @STEP\n@WORK\n@END\n",
    places: &[
        ("@OPEN", &["sys.stdout", "open('P.OUT', 'w')", "open(1, 'w', closefd=False)"]),
        ("@STEP", &["pass", "pass", "out.flush()", "assert i < 10, 'dies'"]),
        ("@WORK", &["work()", "t = threading.Thread(target=work); t.start(); t.join()",
            "with concurrent.futures.ThreadPoolExecutor() as pool: pool.submit(work)",
            "try: work()\nexcept Exception: traceback.print_exc()"]),
        ("@END", &["", "out.close()", "sys.exit()", "os._exit(0)"]),
    ],
};

#[rustfmt::skip]
const JAVA: Language = Language {
    tool: "javac", file: "A.java", build: "javac A.java", start: "java A", count: 3,
    template: "import java.io.*; import java.util.concurrent.*;
        public class A { public static void main(String[] words) throws Exception {
            int n = new java.util.Scanner(System.in).nextInt(); PrintWriter out = @OPEN;
            Runnable work = () -> { for (int i = 1; i <= n; i++) { out.println(i); @STEP } }; @WORK @END } }",
    places: &[
        ("@OPEN", &["new PrintWriter(System.out)", "new PrintWriter(System.out, true)", "new PrintWriter(\"P.OUT\")"]),
        ("@STEP", &["", "assert i < 0;", "if (i == 1) System.gc();",
            "if (i > 9) throw new IllegalStateException(\"dies\");"]),
        ("@WORK", &["work.run();", "Thread other = new Thread(null, work, \"\", 1 << 26); other.start(); other.join();",
            "try { work.run(); } catch (Exception error) { error.printStackTrace(); }",
            "ExecutorService pool = Executors.newFixedThreadPool(1); pool.submit(work); pool.shutdown(); \
             pool.awaitTermination(1, TimeUnit.HOURS);"]),
        ("@END", &["", "out.close();", "out.close();", "out.flush(); System.exit(0);"]),
    ],
};

/// Returns how many of the answers that were due the program got, and how many were due.
fn try_program(language: &Language, source: &str) -> (usize, usize) {
    let folder = Folder::with(&[(language.file, source), (&format!("alone/{}", language.file), source)]);
    for size in SIZES {
        folder.write(format!("P/{size}/P.INP"), format!("{size}\n"));
    }
    folder.shell(&format!("cd alone; {}", language.build)).exits(0);
    let run = folder.command(&format!("run P -s {}", language.file)).output().unwrap();
    let said = String::from_utf8_lossy(&[run.stdout, run.stderr].concat()).into_owned();
    let mut answered = 0;
    let mut due = 0;
    for size in SIZES {
        let line =
            format!("cd alone; rm -f P.OUT; echo {size} | {} >printed; cat P.OUT printed", language.start);
        let alone = folder.program("sh").args(["-c", &line]).output().unwrap().stdout;
        let whole: String = (1..=size).map(|number| format!("{number}\n")).collect();
        assert!(whole.as_bytes().starts_with(&alone), "alone, this prints something else:\n{source}");
        let dies = source.contains(DIES) && size > 9;
        due += usize::from(!dies);
        match fs::read_to_string(folder.path(format!("out/P/{size}/P.OUT"))) {
            Ok(answer) => {
                assert!(
                    !dies && answer == whole,
                    "{} bytes are stored for {size}:\n{source}\n{said}",
                    answer.len()
                );
                answered += 1;
            }
            Err(_) => assert_eq!(run.status.code(), Some(1), "{source}\n{said}"),
        }
    }
    (answered, due)
}

fn try_language(language: &Language) {
    transcript::leave_out("the programs depend on the seed");
    if !has(language.tool) {
        return;
    }
    let seed = std::env::var("INP2OUT_TEST_SEED").map_or(1, |seed| seed.parse().unwrap());
    let mut random = fastrand::Rng::with_seed(seed);
    let mut answered = 0;
    let mut due = 0;
    for _ in 0..language.count {
        let mut source = language.template.to_owned();
        for (place, habits) in language.places {
            source = source.replace(place, habits[random.usize(..habits.len())]);
        }
        let (its_answered, its_due) = try_program(language, &source);
        answered += its_answered;
        due += its_due;
    }
    assert!(answered * 2 > due, "only {answered} of {due} tests of {} got an answer", language.file);
}

#[test]
fn c() {
    try_language(&C);
}

#[test]
fn cpp() {
    try_language(&CPP);
}

#[test]
fn pascal() {
    try_language(&PASCAL);
}

#[test]
fn rust() {
    try_language(&RUST);
}

#[test]
fn python() {
    try_language(&PYTHON);
}

#[test]
fn java() {
    try_language(&JAVA);
}
