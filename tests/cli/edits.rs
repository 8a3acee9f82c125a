//! Files change during a run. Each program waits at a gate, so that a test can edit them at that very moment.

use std::fs::{self, File};
use std::os::unix::fs::OpenOptionsExt;
use std::process::Child;

use crate::folder::Folder;
use crate::run::{Finished, Run, wait_until};
use crate::tools::has;
use crate::transcript;

const CHANGED: &str = "changed while it was in use";
const CONFIG: &str = "[[problem]]\ndir = 'p'\nsolution = 's.c'\ndata = 'd.txt'\n";

/// Prints its input times `K`, plus its data, plus `extra`.
fn source(extra: u32) -> String {
    format!(
        "#include <stdio.h>\n#include <stdlib.h>\n#include \"k.h\"\n\
         void pass(char *pipe) {{ char path[999]; sprintf(path, \"%s/%s\", getenv(\"GATE\"), pipe); \
         FILE *file = fopen(path, \"r\"); fgetc(file); fclose(file); }}\n\
         int main() {{ int a, d; scanf(\"%d\", &a); fscanf(fopen(\"d.txt\", \"r\"), \"%d\", &d); \
         pass(\"enter\"); pass(\"leave\"); printf(\"%d\\n\", a * K + d + {extra}); }}"
    )
}

/// Its answers are 12 and 14.
fn project() -> Option<Folder> {
    transcript::leave_out("files change during the runs");
    let files = [("config.toml", CONFIG), ("k.h", "#define K 2"), ("d.txt", "10"), ("s.c", &source(0))];
    let folder = has("gcc").then(|| Folder::with(&files))?;
    folder.write("p/1.inp", "1");
    folder.write("p/2.inp", "2");
    folder.shell("for gate in gate other; do mkdir $gate; mkfifo $gate/enter $gate/leave; done").exits(0);
    Some(folder)
}

/// Opens a named pipe once a program reads it. `None` if the command has ended.
fn meet(folder: &Folder, pipe: &str, child: &mut Child) -> Option<File> {
    let mut opened = None;
    wait_until("a program comes to the gate", || {
        opened = File::options().write(true).custom_flags(libc::O_NONBLOCK).open(folder.path(pipe)).ok();
        opened.is_some() || child.try_wait().unwrap().is_some()
    });
    opened
}

/// Calls `edit` while each program waits, with the number of that run from 0.
fn run_at(folder: &Folder, gate: &str, arguments: &str, mut edit: impl FnMut(usize)) -> Finished {
    let mut command = folder.command(&format!("{arguments} -j1 --json"));
    let mut child = command.env("GATE", folder.path(gate)).spawn().unwrap();
    for number in 0.. {
        let Some(held) = meet(folder, &format!("{gate}/enter"), &mut child) else { break };
        edit(number);
        drop(held);
        meet(folder, &format!("{gate}/leave"), &mut child);
    }
    Finished::outside_transcript(child)
}

fn run(folder: &Folder, arguments: &str) -> Finished {
    run_at(folder, "gate", arguments, |_| {})
}

/// Runs a shell line while the first program waits.
fn run_during(folder: &Folder, arguments: &str, line: &str) -> Finished {
    run_at(folder, "gate", arguments, |number| {
        if number == 0 {
            folder.shell(line).exits(0);
        }
    })
}

fn answers(folder: &Folder) -> String {
    folder.read("out/p/1.out") + &folder.read("out/p/2.out")
}

#[test]
fn an_input_that_is_saved_meanwhile_fails_its_test_unless_its_bytes_are_the_same() {
    let Some(folder) = project() else { return };
    let edits = [
        ("cat new > p/1.inp", 1),
        ("mv new p/1.inp", 1),
        ("touch -r p/1.inp new; cp -p new p/1.inp", 1),
        ("rm p/1.inp", 1),
        ("cp p/1.inp old; cp new p/1.inp; mv old p/1.inp", 0),
        ("touch p/1.inp", 0),
    ];
    for (blanks, flags) in [(0, ""), (100_000, ""), (0, "--no-cache")] {
        for (edit, code) in edits {
            folder.write("p/1.inp", format!("1{}", " ".repeat(blanks)));
            folder.write("new", format!("7{}", " ".repeat(blanks)));
            let _ = fs::remove_file(folder.path("out/p/1.out"));
            let ended = run_during(&folder, &format!("run p/1.inp {flags}"), edit).exits(code);
            assert_eq!(ended.stdout.contains(CHANGED), code == 1, "{edit}");
            let answer = fs::read_to_string(folder.path("out/p/1.out")).ok();
            assert_eq!(answer.as_deref(), (code == 0).then_some("12\n"), "{edit}");
        }
    }
}

#[test]
fn a_verdict_is_kept_only_for_the_answer_that_was_checked() {
    let Some(folder) = project() else { return };
    for command in ["check p/1.inp", "judge p/1.inp --program s.c --no-sandbox"] {
        for blanks in [0, 100_000] {
            let wrong = format!("99{}", " ".repeat(blanks));
            folder.write("p/1.out", &wrong);
            run_during(&folder, command, "echo 12 > p/1.out").ended().gives(&["io-error"]).prints(CHANGED);
            folder.write("p/1.out", &wrong);
            run(&folder, command).ended().gives(&["wrong-answer"]);
        }
    }
}

#[test]
fn the_answers_of_one_run_come_from_one_program_and_its_data() {
    let Some(folder) = project() else { return };
    folder.write("new.c", source(100));
    run_during(&folder, "run", "cp new.c s.c; echo '#define K 3' > k.h").exits(0);
    assert_eq!(answers(&folder), "12\n14\n");
    run_during(&folder, "run", "touch d.txt").exits(0);
    assert_eq!(answers(&folder), "113\n116\n");

    let wait = "#!/bin/sh\nread a; cat $GATE/enter $GATE/leave\n";
    folder.write("s.sh", format!("{wait}echo 1"));
    folder.write("outer.sh", format!("{wait}chmod +x $GATE/../inner; $GATE/../inner"));
    folder.write("inner", "#!/bin/sh\necho 1");
    folder.shell("chmod +x s.sh outer.sh").exits(0);
    let mut cases = vec![
        ("run --force", "echo 20 > d.txt"),
        ("run -s s.sh", "sed 's/echo 1/echo 2/' s.sh > new; chmod +x new; mv new s.sh"),
    ];
    let module = "import os, sys; gate = os.environ['GATE']; sys.path.append(gate + '/../lib'); import m\n\
        input(); open(gate + '/enter').read(); open(gate + '/leave').read(); print(m.K)";
    if cfg!(target_os = "linux") && has("python3") {
        folder.write("s.py", module);
        folder.write("lib/m.py", "K = 1");
        cases.push(("run -s s.py", "echo 'K = 2' > lib/m.py"));
    }
    for (command, edit) in cases {
        run_during(&folder, command, edit).exits(1).gives(&["io-error"; 2]).prints(CHANGED);
        assert_eq!(answers(&folder), "113\n116\n");
    }
    run(&folder, "run -s outer.sh").exits(0);
}

#[test]
fn commands_that_overlap_all_succeed_and_leave_true_records() {
    let Some(folder) = project() else { return };
    let overlap = |first: &str, second: &str| -> Run {
        let other = |number| {
            if number == 0 {
                run_at(&folder, "other", second, |_| {}).exits(0);
            }
        };
        run_at(&folder, "gate", first, other).exits(0)
    };
    folder.write("t.c", source(100));
    for (place, answer) in [("", "out/p/1.out"), ("--in-place", "p/1.out")] {
        overlap(&format!("run {place}"), &format!("run -s t.c {place}"));
        for (solution, expected) in [("t.c", "112\n"), ("s.c", "12\n")] {
            run(&folder, &format!("run -s {solution} {place}")).exits(0);
            assert_eq!(folder.read(answer), expected);
        }
    }

    let plan = |inputs: &[u32]| {
        let tests: String = inputs.iter().map(|a| format!("[[problem.tests]]\ninput = '{a}'\n")).collect();
        folder.write("config.toml", CONFIG.replace("'p'", "'g'") + &tests);
    };
    for inputs in [&[1, 2, 3][..], &[4, 5]] {
        plan(inputs);
        assert!(overlap("gen", "gen").events("warning").is_empty());
        assert_eq!(folder.files("g").len(), 2 * inputs.len());
    }
    // Git converts line ends, and that is no edit.
    for (name, bytes) in folder.snapshot("g") {
        folder.write(format!("g/{name}"), String::from_utf8(bytes).unwrap().replace('\n', "\r\n"));
    }
    plan(&[6]);
    run(&folder, "gen").exits(0).gives(&["updated"]);
    assert_eq!(folder.files("g"), ["Test01/g.INP", "Test01/g.OUT"]);
}

#[test]
fn a_copy_of_a_project_follows_its_own_files() {
    let Some(folder) = project() else { return };
    run(&folder, "run").exits(0);
    let copy = Folder::new();
    folder.shell(&format!("cp -R . '{}'", copy.path("").display())).exits(0);
    copy.write("d.txt", "20");
    copy.run("pack dmoj --to d").exits(2).complains("was made before a change to `data` (d.txt)");
    // The same gate keeps the environment the same.
    let gate = folder.path("gate");
    run_at(&copy, gate.to_str().unwrap(), "run", |_| {}).exits(0);
    assert_eq!(answers(&copy), "22\n24\n");
}

#[test]
fn after_any_edits_a_run_with_the_cache_equals_one_without() {
    let Some(folder) = project() else { return };
    let mut random = fastrand::Rng::with_seed(20);
    // Few values, so that files often return to bytes that the cache has seen.
    let mut edit = || {
        let value = random.u32(1..=2);
        let test = random.u32(1..=2);
        let (name, text) = match random.u32(..8) {
            0 | 1 => (format!("p/{test}.inp"), format!("{value}{}", " ".repeat(random.usize(..2) * 70_000))),
            2 | 3 => (format!("out/p/{test}.out"), format!("1{}\n", value * 2)),
            4 => ("s.c".into(), source(value)),
            5 => ("k.h".into(), format!("#define K {value}")),
            6 => ("d.txt".into(), format!("1{value}")),
            _ => return,
        };
        if random.bool() {
            folder.write(name, text);
        } else {
            folder.write("saved", text);
            fs::rename(folder.path("saved"), folder.path(name)).unwrap();
        }
    };
    run(&folder, "run").exits(0);
    for round in 0..20 {
        edit();
        drop(run_at(&folder, "gate", ["run", "check"][round % 2], |_| edit()));
        edit();
        let [cached, fresh] = ["", "--no-cache"].map(|flag| run(&folder, &format!("check {flag}")).ended());
        assert_eq!(cached.field("status"), fresh.field("status"), "round {round}");
        run(&folder, "run").exits(0);
        run(&folder, "run --no-cache --dry-run").exits(0).gives(&["unchanged"; 2]);
    }
}
