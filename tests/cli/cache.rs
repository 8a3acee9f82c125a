//! Only what changed is run again.

use crate::folder::Folder;
use crate::tools::has;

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
    let Some(folder) = solved() else { return };
    folder.write("p/1.inp", "1");
    assert_eq!(rerun(&folder, "", 0), [0; 0]);
    assert!(folder.read("out/p/timing.csv").ends_with(",,,true\n"));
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
    let Some(folder) = solved() else { return };
    folder.write("lib/inner.h", "#define FACTOR 5");
    assert_eq!(rerun(&folder, "", 0), [1, 2]);
    assert_eq!(folder.read("out/p/2.out"), "10\n");
    assert_eq!(rerun(&folder, "--no-cache", 0), [1, 2]);
    assert_eq!(rerun(&folder, "--memory-limit 99", 0), [1, 2]);
}

#[test]
fn failures_dry_runs_and_damage_leave_nothing_to_trust() {
    let Some(folder) = solved() else { return };
    folder.write("p/3.inp", "x");
    folder.write("p/4.inp", "4");
    assert_eq!(rerun(&folder, "--dry-run", 1), [3, 4]);
    assert_eq!(rerun(&folder, "", 1), [3, 4]);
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
    let Some(folder) = solved() else { return };
    let wrapper = format!(
        "#!/bin/sh\n[ $1 = --version ] || echo >> '{}'\nexec gcc \"$@\"",
        folder.path("builds").display()
    );
    folder.write("cc", wrapper);
    for cached in ["false", "true"] {
        let run = folder.shell("chmod +x cc; CC=./cc inp2out run p -s a.c --json").exits(0);
        assert_eq!(run.field("cached"), [cached; 2]);
    }
    assert_eq!(folder.read("builds").len(), if cfg!(target_os = "linux") { 1 } else { 2 });
}
