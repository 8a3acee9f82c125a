//! Generators as teachers write them.

use std::collections::BTreeSet;

use crate::folder::{Folder, SUM_IN_C};
use crate::run::Finish;
use crate::tools::{has, watches_files};
use crate::transcript;

const C: &str = "#include <stdio.h>\n#include <stdlib.h>\n#include <time.h>\n";

/// Each word of the input must come from its own way of seeding.
fn assert_is_seeded(name: &str, source: &str, tool: &str) {
    let files =
        [(name, source), ("sum.c", "#include <stdio.h>\nint main() { printf(\"%d\\n\", getchar()); }")];
    let Some(folder) = (has("gcc") && has(tool)).then(|| Folder::with(&files)) else { return };
    let generate = format!("gen p -s sum.c --generator {name} --count 3 --json --strict");
    folder.run(&generate).exits(0).gives(&["created"; 3]);
    let texts = [1, 2, 3].map(|test| folder.read(format!("p/Test0{test}/p.INP")));
    for word in 0..texts[0].split_whitespace().count() {
        let values: BTreeSet<_> = texts.iter().map(|text| text.split_whitespace().nth(word)).collect();
        assert_eq!(values.len(), 3, "{texts:?}");
    }
    folder.run(&format!("{generate} --force")).exits(0).gives(&["unchanged"; 3]);
}

#[test]
fn c_and_cpp_seed_from_the_run() {
    let _transcript = transcript::start();
    let main = "int main() { time_t t; time(&t); srand(t); freopen(\"p.INP\", \"w\", stdout); printf(\"%d\", rand()); }";
    assert_is_seeded("g.c", &format!("{C}{main}"), "gcc");
    let source = "#include <chrono>\n#include <cstdio>\n#include <ctime>\n#include <random>\n\
        #define int long long\nusing namespace std;\n\
        struct Event { int time; Event() : time(0) {} };\n\
        mt19937 a(chrono::steady_clock::now().time_since_epoch().count()), b(std::time(nullptr));\n\
        mt19937 c{random_device{}()};\n\
        signed main() { srand(time(NULL) ^ clock()); std::random_device d;\n\
        printf(\"%u %u %u %d %lld\", (unsigned)a(), (unsigned)b(), (unsigned)c(), rand(), \
        uniform_int_distribution<int>(1, 1e15)(d)); }";
    assert_is_seeded("g.cpp", source, "g++");
}

#[test]
fn pascal_python_and_java_seed_from_the_run() {
    let _transcript = transcript::start();
    assert_is_seeded("g.pas", "uses math; begin Randomize; writeln(random(1000000000)) end.", "fpc");
    let source = "import random, time, os\nfrom datetime import datetime\n\
        print(random.random(), random.Random().random(), random.SystemRandom().random())\n\
        random.seed(int(time.time()))\nprint(random.random())\n\
        random.seed(datetime.now().timestamp())\nprint(random.random())\nrandom.seed()\nprint(random.random())";
    assert_is_seeded("g.py", source, "python3");
    let source = "import java.util.*; import java.util.concurrent.ThreadLocalRandom;\n\
        public class G { public static void main(String[] a) {\n\
        List<Integer> all = new ArrayList<>(); for (int i = 0; i < 99999; i++) all.add(i); Collections.shuffle(all);\n\
        System.out.println(new Random().nextInt() + \" \" + Math.random() + \" \" + all.get(0) + \" \"\n\
        + new Random(System.nanoTime()).nextInt() + \" \" + ThreadLocalRandom.current().nextInt(1, 1000000)); } }";
    assert_is_seeded("G.java", source, "javac");
}

#[test]
fn a_run_that_writes_many_inputs_is_enough_for_gen_and_serves_stress() {
    let _transcript = transcript::start();
    let source = "import random\nfor test in range(1, 12):\n    \
        open(f'input{test}.txt', 'w').write(f'{test} {random.randint(1, 999)}\\n')\n    \
        open(f'output{test}.txt', 'w').write('?')\n    print('made', test)";
    let wrong = SUM_IN_C.replace("a + b", "a == 10 ? 0 : a + b");
    let files = [("g.py", source), ("sum.c", SUM_IN_C), ("wrong.c", &wrong)];
    let Some(folder) = (has("gcc") && has("python3")).then(|| Folder::with(&files)) else { return };
    folder.run("gen p -s sum.c --generator g.py --json --strict").exits(0).gives(&["created"; 11]);
    assert!(folder.read("p/Test10/p.INP").starts_with("10 "));
    let run = folder.run("stress wrong.c -s sum.c --generator g.py --count 1 --seconds 600 --json").exits(1);
    assert!(folder.read(&run.field("input")[0]).starts_with("10 "));
}

#[test]
fn one_that_cannot_be_made_repeatable_is_named_after_one_further_run() {
    let _transcript = transcript::start();
    let Some(folder) = has("gcc").then(|| Folder::with(&[("sum.c", SUM_IN_C)])) else { return };
    // A new folder is the only trace that a run can leave.
    let runs = folder.path("runs").display().to_string().replace('\\', "/");
    std::fs::create_dir(&runs).unwrap();
    let main = format!(
        "#include <sys/stat.h>\n#ifdef _WIN32\n#include <io.h>\n#define mkdir(name, mode) mkdir(name)\n#endif\n\
        int main() {{ char name[999]; int run = 0; do sprintf(name, \"{runs}/%d\", ++run); while (mkdir(name, 0777)); \
        printf(\"%d 1\", run); }}"
    );
    folder.write("g.c", format!("{C}{main}"));
    folder.run("gen p -s sum.c --generator g.c --count 4 -j1").exits(0);
    assert_eq!(folder.path("runs").read_dir().unwrap().count(), 5);

    // An executable cannot be patched, and its two runs must not fall in one second.
    folder.write("g.c", format!("{C}int main() {{ printf(\"%d 1\", (int)(time(0) % 1000)); }}"));
    assert!(folder.program("gcc").args(["g.c", "-o", "g.exe"]).status().unwrap().success());
    folder.run("gen q -s sum.c --generator g.exe --count 1").exits(0);
}

#[test]
fn one_that_starts_other_programs_is_told_which_part_to_keep() {
    let _transcript = transcript::start();
    let source = |main: &str| {
        format!(
            "{C}void make() {{ FILE *f = fopen(\"p.INP\", \"w\"); fprintf(f, \"%d 1\", rand()); fclose(f); }}\n\
             int compare() {{ return system(\"no-such-solution.exe\"); }}\n\
             int main() {{ srand(time(0)); {main} }}"
        )
    };
    let driver = source("for (int i = 0; i < 9; i++) { make(); if (compare()) { puts(\"WRONG\"); break; } }");
    let pausing = format!("{C}int main() {{ puts(\"1 2\"); system(\"pause\"); }}");
    let files =
        [("sum.c", SUM_IN_C), ("driver.c", &driver), ("kept.c", &source("make();")), ("pause.c", &pausing)];
    let Some(folder) = has("gcc").then(|| Folder::with(&files)) else { return };
    let generate = |name| folder.run(&format!("gen p -s sum.c --generator {name} --count 1 --strict --json"));
    generate("driver.c").exits(1);
    if watches_files() {
        assert!(!folder.path("p").exists());
        generate("kept.c").exits(0);
        generate("pause.c").exits(0);
    }
}

#[test]
fn a_range_built_from_the_rand_max_of_windows_is_kept() {
    let _transcript = transcript::start();
    let main = "int main() { srand(time(0)); for (int i = 0; i < 99; i++) printf(\"%lld \", \
        ((long long)rand() * (RAND_MAX + 1) * (RAND_MAX + 1) * (RAND_MAX + 1) + 1LL * rand() * (RAND_MAX + 1)) % 1000); }";
    let Some(folder) =
        has("gcc").then(|| Folder::with(&[("g.c", &format!("{C}{main}")), ("sum.c", SUM_IN_C)]))
    else {
        return;
    };
    folder.run("gen p -s sum.c --generator g.c --count 1").exits(0);
    assert!(!folder.read("p/Test01/p.INP").contains('-'));
}

#[test]
fn a_generator_gets_the_file_that_it_reads_or_fails() {
    transcript::leave_out("only the inputs matter");
    let reading = |name: &str| format!("try: print(open('{name}').read())\nexcept OSError: print('0 0')");
    let template = "import os, sys\n\
        if os.path.exists('input.txt'): sys.stdin = open('input.txt'); sys.stdout = open('output.txt', 'w')\n\
        try: open('q.inp')\nexcept OSError: pass\nprint('1 2')";
    if !has("gcc") || !has("python3") {
        return;
    }
    for no_watch in ["", "1"] {
        let folder = Folder::with(&[("sum.c", SUM_IN_C), ("src/input.txt", "9 9")]);
        let generate = |source: &str| {
            folder.write("src/g.py", source);
            let mut command = folder.command("gen p -s sum.c --generator src/g.py --count 1");
            command.env("INP2OUT_NO_WATCH", no_watch).finish()
        };
        for name in ["words.txt", "base.inp", "../words"] {
            generate(&reading(name)).exits(1);
        }
        // The file beside the source comes first, and the cache notices it.
        for (file, text) in [("p/words.txt", "3 4"), ("src/WORDS.TXT", "5 6"), ("src/WORDS.TXT", "7 8")] {
            folder.write(file, text);
            generate(&reading("words.txt")).exits(0);
            assert_eq!(folder.read("p/Test01/p.INP").trim(), text);
        }
        generate(template).exits(0);
        assert_eq!(folder.read("p/Test01/p.INP"), "1 2\n");
    }
}
