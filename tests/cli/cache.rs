//! Only what changed is run again.

use crate::sandbox::{Sandbox, has};

const SOURCE: &str = "#include <stdio.h>\n#include \"lib/outer.h\"\n\
    int main() { int a; if (scanf(\"%d\", &a) != 1) return 1; printf(\"%d\\n\", a * FACTOR); }";

fn solved() -> Option<Sandbox> {
    let headers = [("lib/outer.h", "#include \"inner.h\""), ("lib/inner.h", "#define FACTOR 2")];
    let files = [("a.c", SOURCE), headers[0], headers[1], ("p/1.inp", "1"), ("p/2.inp", "2")];
    has("gcc").then(|| Sandbox::with(&files)).inspect(|sandbox| assert_eq!(rerun(sandbox, ""), [1, 2]))
}

/// The numbers of the tests that were not taken from the cache.
fn rerun(sandbox: &Sandbox, flags: &str) -> Vec<usize> {
    let cached = sandbox.run(&format!("run p -s a.c --json {flags}")).field("cached");
    (1..=cached.len()).filter(|number| cached[number - 1] == "false").collect()
}

#[test]
fn a_test_runs_again_when_its_own_files_change() {
    let Some(sandbox) = solved() else { return };
    sandbox.write("p/1.inp", "1");
    assert_eq!(rerun(&sandbox, ""), [0; 0]);
    assert!(sandbox.read("out/p/timing.csv").ends_with(",,,true\n"));
    sandbox.write("p/2.inp", "3");
    assert_eq!(rerun(&sandbox, ""), [2]);
    sandbox.write("out/p/1.out", "9\n");
    assert_eq!(rerun(&sandbox, ""), [1]);
    std::fs::remove_file(sandbox.path("out/p/2.out")).unwrap();
    assert_eq!(rerun(&sandbox, ""), [2]);
    assert_eq!([sandbox.read("out/p/1.out"), sandbox.read("out/p/2.out")], ["2\n", "6\n"]);
}

#[test]
fn every_test_runs_again_when_the_program_or_its_limits_change() {
    let Some(sandbox) = solved() else { return };
    sandbox.write("lib/inner.h", "#define FACTOR 5");
    assert_eq!(rerun(&sandbox, ""), [1, 2]);
    assert_eq!(sandbox.read("out/p/2.out"), "10\n");
    assert_eq!(rerun(&sandbox, "--no-cache"), [1, 2]);
    assert_eq!(rerun(&sandbox, "--memory-limit 99"), [1, 2]);
}

#[test]
fn failures_dry_runs_and_damage_leave_nothing_to_trust() {
    let Some(sandbox) = solved() else { return };
    sandbox.write("p/3.inp", "x");
    sandbox.write("p/4.inp", "4");
    assert_eq!(rerun(&sandbox, "--dry-run"), [3, 4]);
    assert_eq!(rerun(&sandbox, ""), [3, 4]);
    assert_eq!(rerun(&sandbox, ""), [3]);
    for (name, bytes) in sandbox.snapshot(".inp2out/cache") {
        sandbox.write(format!(".inp2out/cache/{name}"), &bytes[1..]);
    }
    assert_eq!(rerun(&sandbox, ""), [1, 2, 3, 4]);
    assert_eq!(rerun(&sandbox, ""), [3]);
}

#[test]
#[cfg(unix)]
fn the_compiler_runs_once_and_counts_as_part_of_the_program() {
    let Some(sandbox) = solved() else { return };
    let wrapper = format!(
        "#!/bin/sh\n[ $1 = --version ] || echo >> '{}'\nexec gcc \"$@\"",
        sandbox.path("builds").display()
    );
    sandbox.write("cc", wrapper);
    for cached in ["false", "true"] {
        let run = sandbox.shell("chmod +x cc; CC=./cc inp2out run p -s a.c --json").exits(0);
        assert_eq!(run.field("cached"), [cached; 2]);
    }
    assert_eq!(sandbox.read("builds").len(), if cfg!(target_os = "linux") { 1 } else { 2 });
}
