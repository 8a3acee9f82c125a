//! A config that follows its repository, and what a command on many problems prints.

use std::collections::BTreeSet;

use crate::folder::{Folder, MAZE};
use crate::tools::has;
use crate::transcript;

const SUM: &str = "print(sum(map(int, input().split())))\n";

fn add_sum(folder: &Folder, dir: &str, source: &str) {
    for (number, input, answer) in [(1, "1 2\n", "3\n"), (2, "4 5\n", "9\n")] {
        folder.write(format!("{dir}/Test0{number}/a.inp"), input);
        folder.write(format!("{dir}/Test0{number}/a.out"), answer);
    }
    folder.write(format!("{dir}/{source}"), SUM);
}

fn add_maze(folder: &Folder, input: &str) {
    folder.write(input, MAZE);
    folder.write(input.replace(".inp", ".out").replace("input", "output"), "2\n");
}

#[test]
fn a_pattern_gives_a_problem_for_each_folder_with_tests() {
    transcript::leave_out("only the names of the problems matter");
    let folder = Folder::new();
    for input in ["a/Đề 1/Test01/x.inp", "a/B/tests/1.inp", "a/c[1]/1.inp", "a/c1/1.inp", "[x]/D/input1.txt"]
    {
        add_maze(&folder, input);
    }
    for other in ["a/docs/Makefile.in", "a/.hidden/1.inp", "out/p/stress/1.INP"] {
        folder.write(other, MAZE);
    }
    let cases = [
        ("dir = 'a/*'", "B c1 c[1] Đề 1"),
        ("dir = 'A\\C?'", "c1"),
        ("dir = 'a/c[1]'", "c[1]"),
        ("dir = 'a/c[0-9]'", "c1"),
        ("dir = '[x]/*'", "D"),
        ("dir = '*/*'\nname = '{dir}'", "[x]-D a-B a-c1 a-c[1] a-Đề 1"),
        ("dir = '**/tests'", "B"),
        ("dir = 'a/**'", "B c1 c[1] Đề 1"),
        ("dir = 'a/[bc]*'\n[[problem]]\ndir = 'a/c1'\nname = 'plain'", "B c[1] plain"),
        ("dir = 'a/[bc]*'\n[[problem]]\ndir = 'a/B/tests'\nname = 'plain'", "c1 c[1] plain"),
        ("dir = 'a/c*'\n[[problem]]\ndir = 'a/c*1'\nname = 'near-{name}'", "c[1] near-c1"),
    ];
    for (tables, names) in cases {
        folder.write("config.toml", format!("[defaults]\ntype = 'robot'\n[[problem]]\n{tables}\n"));
        let found = BTreeSet::from_iter(folder.run("run -n --json").exits(0).field("problem"));
        assert_eq!(Vec::from_iter(found).join(" "), names, "{tables}");
    }
}

#[test]
fn defaults_give_way_to_keys_and_a_missing_file_stops_only_its_problem() {
    let _transcript = transcript::start();
    let Some(folder) = has("python3").then(Folder::new) else { return };
    add_sum(&folder, "p/Tổng 2", "Tổng 2.py");
    add_sum(&folder, "p/lost", "other.py");
    add_maze(&folder, "p/maze/1.inp");
    let config = "in_place = true\n[defaults]\nsolution = '{dir}/{name}.py'\n[[problem]]\ndir = 'p/*'\n\
                  [[problem]]\ndir = 'p/maze'\ntype = 'robot'\n";
    folder.write("config.toml", config);
    folder.run("check").exits(0);
    folder.write("p/maze/1.out", "7\n");
    folder.run("run p/maze --no-in-place -q").exits(0);
    assert_eq!(folder.read("p/maze/1.out"), "7\n");
    folder.run("run p/maze -q").exits(0);
    assert_eq!(folder.read("p/maze/1.out"), "2\n");
    folder.run("run -q").exits(1);
    folder.write("config.toml", config.replace("'p/*'", "'p/*'\nchecker = '{dir}/check.py'"));
    folder.run("check -q").exits(1);
    for wrong in ["[defaults]\nname = 'x'", "[defaults]\nin_place = true", "[[problem]]\ndir = 'q/*'"] {
        folder.write("config.toml", wrong);
        folder.run("check").exits(2);
    }
}

#[test]
fn a_pattern_hides_no_lost_solution_and_no_lost_tests() {
    transcript::leave_out("each refusal is looked for by its words");
    let Some(folder) = has("python3").then(Folder::new) else { return };
    add_sum(&folder, "p/A", "A.py");
    add_sum(&folder, "p/B", "renamed.py");
    folder.write("p/B/Test01/a.inp", "1 2 \n");
    folder.write("p/logs/slurm-12.out", "");
    folder.write("class/An/A.py", SUM);
    let config = "[[problem]]\ndir = 'p/*'\nsolution = '{dir}/{name}.py'\n";
    folder.write("config.toml", config);
    folder.run("tidy").exits(1).complains("B is left out");
    assert_eq!(folder.read("p/B/Test01/a.inp"), "1 2 \n");
    folder.run("pack dmoj p/B --to packed").exits(2).complains("B is left out");

    folder.write("p/B/B.py", SUM);
    folder.run("grade class --no-sandbox").exits(0);
    for trace in ["Test01/C.OUT", "tests/1.ans", "C.OUT"] {
        folder.write(format!("p/C/{trace}"), "3\n");
        folder.run("grade class --no-sandbox").exits(1).complains("C is stopped");
        folder.run("check --strict --affected p/C/Test01/C.INP").exits(1);
        std::fs::remove_dir_all(folder.path("p/C")).unwrap();
    }
    folder.write("config.toml", format!("{config}[[problem]]\ndir = 'day2/*'\n"));
    folder.run("grade class --no-sandbox").exits(2).complains("day2/*");
}

#[test]
fn a_copy_of_a_problem_is_passed_over_only_if_it_is_the_same() {
    transcript::leave_out("the refusal is looked for by its words");
    let Some(folder) = has("python3").then(Folder::new) else { return };
    for dir in ["p/A", "p/A - Copy", "p/backup/A"] {
        add_sum(&folder, dir, "A.py");
    }
    folder.write("class/An/A.py", SUM);
    folder.write("p/backup/A/Test01/a.out", "4\n");
    folder.run("grade class p --no-sandbox").exits(0).complains("is skipped, because it is a copy");
    folder.write("p/A - Copy/Test01/a.out", "4\n");
    folder.run("grade class p --no-sandbox").exits(2).complains("its tests differ");
    folder.run("grade class p/A --no-sandbox").exits(0);
}

#[test]
fn tests_that_no_problem_takes_are_unverified_until_the_config_is_updated() {
    let _transcript = transcript::start();
    let folder = Folder::new();
    for input in ["2023/maze/1.inp", "2024/maze/1.inp", "2024/old/1.inp", "drafts/x/1.inp", "other/p/1.inp"] {
        add_maze(&folder, input);
    }
    folder.write("other/config.toml", "[[problem]]\ndir = 'p'\n");
    let config = "exclude = ['drafts']\n[[problem]]\ndir = '2024/old'\nname = '2024-maze'\ntype = 'robot'";
    folder.write("config.toml", config);
    folder.run("check 2024 --json").exits(0).gives(&["ok", "unverified"]);
    folder.run("check -q --strict").exits(1);
    folder.run("run 2024/old -q --strict").exits(0);
    folder.run("init --update 2024").exits(0);
    folder.run("init --update").exits(0);
    folder.run("init --update").exits(0);
    assert!(folder.read("config.toml").starts_with(config));
    folder.run("pack themis 2024/old --to package -q").exits(0);
    folder.run("check --strict --json").exits(0).gives(&["ok"; 3]);
}

#[test]
fn an_edit_keeps_every_other_byte_of_the_config() {
    transcript::leave_out("the files are compared");
    let Some(folder) = has("python3").then(Folder::new) else { return };
    add_sum(&folder, "A", "a.py");
    add_sum(&folder, "p/B", "B.py");
    add_sum(&folder, "p/C", "C.py");
    folder.write("p/C/Test02/a.out", "8\n");
    folder.write("p/C/Test03/a.inp", "1 1\n");
    folder.write("p/C/Test03/a.out", "2\n");
    let start = "# é\n[[problem]]\ndir = 'A'  # one\ncandidates = [\n  'A/a.py', # two\n]\n";
    let subtask = "\n[[problem.subtask]]\nname = 'all'\npoints = 5\nfiles = '*'\n";
    let keys = "candidates = ['{dir}/{name}.c', '{dir}/{name}.py']\n";
    let rest = format!("\n# three\n[[problem]]\ndir = 'p/*'\n{keys}{subtask}# four\n");
    let pinned = format!(
        "{start}solution = 'A/a.py'\n{rest}\n[[problem]]\ndir = \"p/B\"\n{keys}solution = \"p/B/B.py\"\n{subtask}"
    );
    let forms: [fn(&str) -> Vec<u8>; 4] = [
        |text| text.into(),
        |text| format!("\u{FEFF}{}", text.replace('\n', "\r\n")).into(),
        |text| format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| text.chars().map(|letter| letter as u8).chain([0x1A]).collect(),
    ];
    for form in forms {
        folder.write("config.toml", form(&format!("{start}{rest}")));
        for _ in 0..2 {
            folder
                .run("check --pin --no-sandbox")
                .exits(1)
                .complains("p/C/C.py is not written into the config");
            let written = std::fs::read(folder.path("config.toml")).unwrap();
            assert!(written == form(&pinned), "{}", String::from_utf8_lossy(&written));
        }
    }
}

#[test]
fn many_problems_show_only_their_findings() {
    let _transcript = transcript::start();
    let folder = Folder::with(&[("config.toml", "[[problem]]\ndir = 'p/*'\ntype = 'robot'\n")]);
    for number in 1..=57 {
        add_maze(&folder, &format!("p/m{number}/1.inp"));
    }
    folder.run("check").exits(0);
    for number in [3, 20, 41] {
        folder.write(format!("p/m{number}/1.out"), "9\n");
    }
    folder.run("check").exits(1);
    folder.run("run --in-place").exits(0);
}

#[test]
fn what_fails_a_quiet_command_is_printed_and_a_next_step_fails_none() {
    let _transcript = transcript::start();
    let folder = Folder::new();
    add_maze(&folder, "p/1.inp");
    folder.run("pack dmoj p --to p.zip --strict").exits(0);
    folder.run("check p -q --strict").exits(1);
    add_maze(&folder, "p/2.inp");
    folder.run("check p -t robot -q").exits(0);
    folder.run("check p -t robot -q --strict").exits(1);
}

#[cfg(unix)]
#[test]
fn two_branches_that_add_tests_merge_with_no_conflict() {
    transcript::leave_out("git's exit code says it all");
    let Some(folder) = has("git").then(Folder::new) else { return };
    let plan = |name| format!("[[problem]]\ndir = '{name}'\ntype = 'robot'\n");
    folder.write("config.toml", plan("a") + &plan("b") + &plan("c"));
    let script = "set -e; git init -q -b main; echo out > .gitignore; mkdir c
        add() { inp2out gen $1 --count $2 --size 4; cp $1/Test01/*.INP c/$1$2.INP; inp2out run c --in-place; git add .; git commit -qm $1; }
        add a 1; git switch -qc other; add b 3; git switch -q main; add a 3
        git merge -q --no-edit other; inp2out check; inp2out gen a b --count 3 --size 4 --seed 2";
    folder.shell(script).exits(0);
}
