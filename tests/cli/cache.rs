//! Only what changed is run again.

use crate::folder::Folder;
use crate::tools::has;
use crate::transcript;

const SOURCE: &str = "#include <stdio.h>\n#include \"lib/outer.h\"\n\
    int main() { int a; if (scanf(\"%d\", &a) != 1) return 1; printf(\"%d\\n\", a * FACTOR); }";

fn solved() -> Option<Folder> {
    let headers = [("lib/outer.h", "#include \"inner.h\""), ("lib/inner.h", "#define FACTOR 2")];
    let files = [("a.c", SOURCE), headers[0], headers[1], ("p/1.inp", "1"), ("p/2.inp", "2")];
    has("gcc").then(|| Folder::with(&files)).inspect(|folder| assert_eq!(rerun(folder, "", 0), [1, 2]))
}

/// The numbers of the tests that were not taken from the cache.
fn rerun(folder: &Folder, flags: &str, code: i32) -> Vec<usize> {
    let cached = folder.run(&format!("run p -s a.c --json {flags}")).exits(code).field("cached");
    (1..=cached.len()).filter(|number| cached[number - 1] == "false").collect()
}

#[test]
fn a_test_runs_again_when_its_own_files_change() {
    let _transcript = transcript::start();
    let Some(folder) = solved() else { return };
    folder.write("p/1.inp", "1");
    assert_eq!(rerun(&folder, "", 0), [0; 0]);
    assert!(folder.read("out/p/timing.csv").ends_with(",true\n"));
    folder.write("p/2.inp", "3");
    assert_eq!(rerun(&folder, "", 0), [2]);
    folder.write("out/p/1.out", "9\n");
    assert_eq!(rerun(&folder, "", 0), [1]);
    std::fs::remove_file(folder.path("out/p/2.out")).unwrap();
    assert_eq!(rerun(&folder, "", 0), [2]);
    assert_eq!([folder.read("out/p/1.out"), folder.read("out/p/2.out")], ["2\n", "6\n"]);
}

#[test]
fn every_test_runs_again_when_the_program_or_its_limits_change() {
    let _transcript = transcript::start();
    let Some(folder) = solved() else { return };
    folder.write("lib/inner.h", "#define FACTOR 5");
    assert_eq!(rerun(&folder, "", 0), [1, 2]);
    assert_eq!(folder.read("out/p/2.out"), "10\n");
    assert_eq!(rerun(&folder, "--no-cache", 0), [1, 2]);
    assert_eq!(rerun(&folder, "--memory-limit 99", 0), [1, 2]);
}

#[test]
fn failures_and_damage_leave_nothing_to_trust() {
    let _transcript = transcript::start();
    let Some(folder) = solved() else { return };
    folder.write("p/3.inp", "x");
    folder.write("p/4.inp", "4");
    assert_eq!(rerun(&folder, "--dry-run", 1), [3, 4]);
    assert_eq!(rerun(&folder, "", 1), [3]);
    assert_eq!(rerun(&folder, "", 1), [3]);
    for (name, bytes) in folder.snapshot(".inp2out/cache") {
        folder.write(format!(".inp2out/cache/{name}"), &bytes[1..]);
    }
    assert_eq!(rerun(&folder, "", 1), [1, 2, 3, 4]);
    assert_eq!(rerun(&folder, "", 1), [3]);
}

#[test]
#[cfg(unix)]
fn the_compiler_runs_once_and_counts_as_part_of_the_program() {
    let _transcript = transcript::start();
    let Some(folder) = solved() else { return };
    let wrapper = format!(
        "#!/bin/sh\ncase \"$*\" in *a.c*) echo >> '{}'; esac\nexec gcc \"$@\"",
        folder.path("builds").display()
    );
    folder.write("cc", wrapper);
    for cached in ["false", "true"] {
        let run = folder.shell("chmod +x cc; CC=./cc inp2out run p -s a.c --json").exits(0);
        assert_eq!(run.field("cached"), [cached; 2]);
    }
    assert_eq!(folder.read("builds").len(), if cfg!(target_os = "linux") { 1 } else { 2 });
}

/// The tool, the config entry and the source of a solution that prints a number; the file with that number as `@`, and a variable to set.
#[cfg(target_os = "linux")]
#[rustfmt::skip]
const HIDDEN_USES: [(&str, &str, &str, [&str; 2], &str); 9] = [
    ("gcc", "{ file = 's.c', flags = ['more.c'] }", "int k(); main() { printf(\"%d\", k()); }", ["lib/k.h", "#define K @"], "CPATH=$PWD/lib"),
    ("gcc", "'s.c'", "#include <k.h>\nmain() { printf(\"%d\", K); }", ["lib/k.h", "#define K @"], "C_INCLUDE_PATH=$PWD/lib"),
    ("gcc", "'s.c'", "#define NAME \"k.h\"\n#include NAME\nmain() { printf(\"%d\", K); }", ["k.h", "#define K @"], ""),
    ("gcc", "'s.c'", "char *getenv(); main() { printf(getenv(\"K\")); }", ["k", "@"], "K=$(cat k)"),
    ("gcc", "'s.c'", "main() { getchar(); system(\"cat $HERE/k\"); }", ["k", "@"], ""),
    ("fpc", "{ file = 's.pas', flags = ['-Fulib'] }", "uses ku; begin write(K) end.", ["lib/ku.pas", "unit ku; interface const K = @; implementation end."], ""),
    ("python3", "'s.py'", "import os, sys; sys.path.append(os.environ['HERE'] + '/lib'); import k; print(k.K)", ["lib/k.py", "K = @"], ""),
    ("python3", "'s.py'\ndata = 'lib/k.txt'", "input(); print(open('K.TXT').read())", ["lib/k.txt", "@"], ""),
    ("bash", "'s.sh'", "#!/bin/sh\nexec bash $HERE/lib/k", ["lib/k", "echo @"], ""),
];

#[test]
#[cfg(target_os = "linux")]
fn all_that_a_build_or_a_run_reads_counts() {
    let _transcript = transcript::start();
    for (_, solution, source, [file, text], variable) in HIDDEN_USES.into_iter().filter(|case| has(case.0)) {
        let (name, config) =
            (solution.split('\'').nth(1).unwrap(), format!("[[problem]]\ndir = 'p'\nsolution = {solution}"));
        let more = "#include <k.h>\nint k() { return K; }";
        let folder =
            Folder::with(&[(name, source), ("config.toml", &config), ("more.c", more), ("p/1.inp", "0")]);
        for (number, cached) in [("1", "false"), ("1", "true"), ("2", "false"), ("2", "true")] {
            folder.write(file, text.replace('@', number));
            let run = folder.shell(&format!("chmod +x {name}; HERE=$PWD {variable} inp2out --json")).exits(0);
            assert_eq!(
                (folder.read("out/p/1.out").trim(), &run.field("cached")[0][..]),
                (number, cached),
                "{source}"
            );
        }
    }
}

#[test]
fn a_cached_test_gives_the_warnings_of_a_fresh_one() {
    let _transcript = transcript::start();
    let source = "#include <stdio.h>\n#include <time.h>\nlong a; int main() { scanf(\"%d\", &a); while (a == 1 && clock() < CLOCKS_PER_SEC / 20); if (a > 1) puts(\"3\"); }";
    let files = [("a.c", source), ("p/1.inp", "1"), ("p/1.out", "2"), ("p/2.inp", "2")];
    let Some(folder) = has("gcc").then(|| Folder::with(&files)) else { return };
    let [fresh, cached] = [(); 2].map(|()| folder.run("run p -s a.c --time-limit 0.01 --json").exits(0));
    assert_eq!(cached.field("cached"), ["true"; 2]);
    assert_eq!(fresh.events("warning"), cached.events("warning"));
}
