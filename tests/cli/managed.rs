//! Java and Python behave as they do alone, and give a whole answer or none.

use crate::folder::Folder;
use crate::run::Finish;
use crate::tools::has;
use crate::transcript;

const VARIES: &str = "each version of Java and Python has its own words";

/// Each case is an input, and the answer that `run` stores for it. With no answer, the program has crashed.
#[track_caller]
fn answers(name: &str, source: &str, variables: &[(&str, &str)], cases: &[(&str, Option<&str>)]) {
    let folder = Folder::with(&[(name, source)]);
    for (index, (input, _)) in cases.iter().enumerate() {
        folder.write(format!("p/{index}.inp"), input);
    }
    let statuses: Vec<_> = cases.iter().map(|case| case.1.map_or("crashed", |_| "created")).collect();
    let run = folder.command(&format!("run p -s {name} --json")).envs(variables.iter().copied()).finish();
    run.exits(1).gives(&statuses);
    for (index, (input, answer)) in cases.iter().enumerate() {
        let stored = std::fs::read_to_string(folder.path(format!("out/p/{index}.out"))).ok();
        assert_eq!(stored.as_deref().map(str::trim), *answer, "{input}");
    }
}

const PYTHON: &str = "import multiprocessing.dummy, os, sys, threading, traceback
def own(): raise ValueError('no solution')
def caught(show, work=lambda: [][int('1')]):
    try: work()
    except Exception as error: show(error)
def noise(): print('noise\\n' * 9000, file=sys.stderr)
def child(code):
    process = multiprocessing.Process(target=sys.exit, args=(code,)); process.start(); process.join(); return process
def pooled(text):
    pool = multiprocessing.dummy.Pool(1); task = pool.apply_async(int, (text,)); pool.close(); pool.join(); return task
if __name__ == '__main__': exec(input())";

#[test]
fn python_gives_a_whole_answer_or_none() {
    transcript::leave_out(VARIES);
    let cases = [
        ("caught(print)", None),
        ("print(1); noise(); caught(lambda _: traceback.print_exc()); noise()", None),
        ("sys.stdout = open('p.out', 'w'); caught(lambda error: print(repr(error)))", None),
        ("print(1); child(3)", None),
        ("print(1); pooled('x'); os._exit(0)", None),
        ("caught(lambda error: print(f'Oops: {error}'), lambda: max([]))", None),
        ("print(child(3).exitcode, pooled('4').get())", Some("3 4")),
        ("caught(print, own)", Some("no solution")),
        ("print('Exception'); print('Error: ValueError at 3', file=sys.stderr)", Some("Exception")),
        ("print('java.lang.Error: / by zero')", Some("java.lang.Error: / by zero")),
        ("print('có', sys.argv); os._exit(0)", Some("có ['s.py']")),
        ("file = open('p.out', 'w'); file.write('7'); os._exit(0)", Some("7")),
    ];
    if has("python3") {
        answers("s.py", PYTHON, &[("PYTHONIOENCODING", "latin-1")], &cases);
    }
}

const JAVA: &str = r#"package a.b; import java.io.*; import java.util.*; import java.util.concurrent.*;
// public class Comment { public static void main(String[] words) {} }
class Tool { static int read(String text) { return Integer.parseInt(text); } public static void main(String[] words) {} }
class Sum {
    static class Inner { public static void main(String[] words) {} }
    static public void main(String... words) throws Exception {
        String task = new Scanner(System.in).next();
        ExecutorService pool = Executors.newFixedThreadPool(1);
        new java.io.PrintWriter(System.out).print("có");
        if (task.equals("dropped")) pool.submit(() -> Tool.read("x"));
        if (task.equals("chained")) CompletableFuture.completedFuture("x").thenApply(Tool::read);
        if (task.equals("printed")) try { new Scanner("").next(); } catch (Exception e) { System.out.println(e); }
        if (task.equals("asked")) try { pool.submit(() -> Tool.read("x")).get(); } catch (ExecutionException e) {}
        if (task.equals("replaced")) System.out.println("NO");
        assert false;
        pool.shutdown();
    }
}"#;

#[test]
fn java_gives_a_whole_answer_or_none_whatever_its_options() {
    transcript::leave_out(VARIES);
    let variables = [
        ("_JAVA_OPTIONS", "-Xmx64m -Dfile.encoding=ISO-8859-1 -verbose:gc"),
        ("JAVA_TOOL_OPTIONS", "-XX:+UseParallelGC -XX:+PrintCommandLineFlags"),
        ("LC_ALL", "C"),
    ];
    let cases = [
        ("plain", Some("có")),
        ("asked", Some("có")),
        ("dropped", None),
        ("chained", None),
        ("printed", None),
        ("replaced", None),
    ];
    if has("javac") {
        answers("s.java", JAVA, &variables, &cases);
    }
}

#[test]
fn in_judge_the_output_decides() {
    transcript::leave_out(VARIES);
    let source = "import threading\nprint(input())\nthreading.Thread(target=lambda: 1 / 0).start()";
    let tests = [("p/1.inp", "1"), ("p/1.out", "1"), ("p/2.inp", "2"), ("p/2.out", "2 2"), ("s.py", source)];
    if has("python3") {
        Folder::with(&tests).run("judge p -p s.py --json").exits(1).gives(&["ok", "wrong-answer"]);
    }
}

#[test]
fn a_validators_assert_is_on() {
    transcript::leave_out(VARIES);
    let java = "class V { public static void main(String[] words) throws Exception { assert System.in.read() == '1'; } }";
    for (tool, name, source) in [("javac", "V.java", java), ("python3", "v.py", "assert input() == '1'")] {
        if has(tool) && has("python3") {
            let folder = Folder::with(&[
                ("p/1.inp", "1"),
                ("p/2.inp", "2"),
                ("s.py", "print(input())"),
                (name, source),
            ]);
            let mut command = folder.command(&format!("run p -s s.py --validator {name} --json"));
            let run = command.env("PYTHONOPTIMIZE", "1").env("_JAVA_OPTIONS", "-da").finish();
            run.exits(1).gives(&["created", "invalid-input"]);
        }
    }
}

/// Each generator prints eight numbers that must differ, and then `timed` if it has seen time pass as it should.
#[test]
#[cfg(unix)]
fn a_generators_workers_differ_and_its_time_passes() {
    transcript::leave_out(VARIES);
    let python = "import multiprocessing, random, time
def draw(): random.seed(); print(random.getrandbits(40), flush=True)
if __name__ == '__main__':
    for way in ['fork'] * 5 + ['spawn'] * 2:
        worker = multiprocessing.get_context(way).Process(target=draw); worker.start(); worker.join()
    draw()
    seed = time.time(); random.seed(seed); time.sleep(0.01)
    if 0.005 < time.time() - seed < 600 and time.time() - seed != 1: print('timed')";
    let cpp = "#include <chrono>\n#include <cstdio>\n#include <random>\n#include <sys/wait.h>\n#include <unistd.h>
        using namespace std::chrono;
        int main() { auto start = steady_clock::now(); start.time_since_epoch();
        for (int i = 0; i < 8; i++) { if (!fork()) { printf(\"%u\\n\", std::random_device()()); return 0; } wait(0); }
        long turns = 0;
        while (steady_clock::now() - start < milliseconds(200)) turns++;
        if (turns) puts(\"timed\"); }";
    let java = "class G { public static void main(String[] words) throws Exception {
        long start = System.currentTimeMillis();
        for (int i = 0; i < 8; i++) System.out.println(new java.util.Random().nextInt() >> 20);
        Thread.sleep(50);
        if (System.currentTimeMillis() - start >= 40) System.out.println(\"timed\"); } }";
    for (tool, name, source) in
        [("python3", "g.py", python), ("g++", "g.cpp", cpp), ("javac", "G.java", java)]
    {
        if has(tool) && has("python3") {
            let folder = Folder::with(&[(name, source), ("s.py", "print(input())")]);
            folder.run(&format!("gen p -s s.py --generator {name} --count 1 --strict")).exits(0);
            let input = folder.read("p/Test01/p.INP");
            assert_eq!(std::collections::BTreeSet::from_iter(input.lines()).len(), 9, "{name}: {input}");
        }
    }
}
