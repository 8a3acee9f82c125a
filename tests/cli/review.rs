//! `--diff` against the real `git apply`, and the run that follows a dry run.

use std::collections::BTreeMap;
use std::fs;

use fastrand::Rng;

use crate::folder::{Folder, MAZE};
use crate::run::Finish;
use crate::themis::settings;
use crate::tools::has;
use crate::transcript;

const AGAINST_GIT: &str = "git judges the patch";

/// Its input spells its output: `r` is CR, `z` is NUL, `x` is no UTF-8, and `p` is new in every run. `.` ends it.
#[cfg(unix)]
const SPELL: &str = r#"#include <stdio.h>
#include <time.h>
int main() {
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    for (int c; (c = getchar()) != EOF && c != '.';)
        if (c == 'p') printf("%ld", now.tv_nsec);
        else putchar(c == 'r' ? '\r' : c == 'z' ? 0 : c == 'x' ? 0xE9 : c);
}"#;

fn tests_and_answers(folder: &Folder) -> BTreeMap<String, Vec<u8>> {
    let mut files = folder.snapshot("");
    files.retain(|name, _| !name.contains(".inp2out") && !name.contains(".git/") && !name.ends_with(".csv"));
    files
}

fn git(folder: &Folder, dir: &str, arguments: &[&str]) {
    let mut git = folder.program("git");
    git.current_dir(folder.path(dir)).args(["-c", "core.autocrlf=false"]).args(arguments).finish().exits(0);
}

/// Runs `command` in `dir`: with `--diff`, and then for real. The patch must lead to the same files, and back.
#[track_caller]
fn compare_with_git(folder: &Folder, dir: &str, command: &str) {
    let run = |flags: &str| {
        folder.command(&format!("{command} {flags}")).current_dir(folder.path(dir)).output().unwrap()
    };
    let before = tests_and_answers(folder);
    let review = run("--diff");
    assert_eq!(review.status.code(), Some(1), "{}", String::from_utf8_lossy(&review.stderr));
    assert!(tests_and_answers(folder) == before);
    assert!(run("--diff -j1").stdout == review.stdout);
    let patch = folder.temporary().join("patch");
    let patch = patch.to_str().unwrap();
    fs::write(patch, &review.stdout).unwrap();
    git(folder, dir, &["apply", patch]);
    let patched = tests_and_answers(folder);
    git(folder, dir, &["apply", "--reverse", patch]);
    assert!(tests_and_answers(folder) == before);
    assert_eq!(run("").status.code(), Some(0));
    assert!(tests_and_answers(folder) == patched, "{command}");
    // With --force the solution would be asked again, and it may answer otherwise.
    let again = format!("{} --diff", command.replace("--force", ""));
    assert_eq!(folder.command(&again).current_dir(folder.path(dir)).finish().exits(0).stdout, "");
}

/// An input for [`SPELL`], and an old answer that is its output with some edits.
#[cfg(unix)]
fn edited_pair(random: &mut Rng, count: usize) -> (String, Vec<u8>) {
    let words = ["1", "2", "", "a b ", "-- c", "\\", "z", "x", "p", "1r"];
    let mut input = String::new();
    let mut old = Vec::new();
    let rarity = [2, 9, 900][random.usize(..3)];
    let line_end = ["\n", "\n", "\r\n"][random.usize(..3)];
    for number in 0..count {
        let line = match random.usize(..2) {
            0 => number.to_string(),
            _ => words[random.usize(..words.len())].to_owned(),
        };
        input += &format!("{line}\n");
        let copies = if random.usize(..rarity) == 0 { random.usize(..4) } else { 1 };
        old.extend(format!("{line}{line_end}").repeat(copies).bytes());
    }
    if random.bool() {
        input += &"7".repeat([1, 200_000][random.usize(..2)]);
    }
    old.truncate(old.len().saturating_sub(random.usize(..2)));
    (input + ".", old)
}

#[test]
#[cfg(unix)]
fn git_apply_gives_the_answers_that_run_gives() {
    transcript::leave_out(AGAINST_GIT);
    if !has("git") || !has("gcc") {
        return;
    }
    let folder = Folder::with(&[("r/spell.c", SPELL)]);
    // In a repository, git reads the paths from its top.
    git(&folder, "", &["init", "-q"]);
    for (seed, flags) in
        ["--in-place", "--in-place --checker bytes", "--force", "--checker bytes"].iter().enumerate()
    {
        let mut random = Rng::with_seed(seed as u64);
        let dir = format!("r/p{seed}");
        let answers = if flags.contains("--in-place") { dir.clone() } else { format!("r/out/p{seed}") };
        let names = ["a b", "Bài 1", "q\"t", "t\tb", "s/ x", "s/y\\z"].iter().cycle();
        for (number, (name, count)) in names.zip([0, 0, 0, 1, 2, 5, 9, 9, 30, 30, 99, 9000]).enumerate() {
            let (input, old) = edited_pair(&mut random, count);
            folder.write(format!("{dir}/{name}{number}.inp"), input);
            if number % 5 != 0 {
                folder.write(format!("{answers}/{name}{number}.out"), old);
            }
        }
        folder.write(format!("{dir}/empty.inp"), ".");
        compare_with_git(&folder, "r", &format!("run p{seed} -s spell.c {flags}"));
    }
}

#[test]
#[cfg(unix)]
fn a_patch_replaces_a_link_and_leaves_its_target() {
    transcript::leave_out(AGAINST_GIT);
    let Some(folder) = has("git").then(|| Folder::with(&[("p/1.inp", MAZE), ("target", "old")])) else {
        return;
    };
    std::os::unix::fs::symlink("../target", folder.path("p/1.out")).unwrap();
    folder.shell("inp2out run p -t robot --in-place --diff | git apply").exits(0);
    assert_eq!([folder.read("p/1.out"), folder.read("target")], ["2\n", "old"]);
}

#[test]
fn git_apply_gives_the_tests_that_gen_gives() {
    transcript::leave_out(AGAINST_GIT);
    if !has("git") {
        return;
    }
    let folder = Folder::new();
    for flags in ["--count 3", "--count 4 --seed 2", "--count 2 --seed 3"] {
        compare_with_git(&folder, "", &format!("gen 'đề 1' -t robot --size 30 {flags}"));
    }
}

#[test]
fn git_apply_moves_the_tests_that_tidy_moves() {
    transcript::leave_out(AGAINST_GIT);
    let Some(folder) = has("git").then(Folder::new) else { return };
    // Each test takes the place of the one before it.
    for number in [1, 3, 4, 5] {
        folder.write(format!("Bài 1/Test0{number}/A.INP"), format!("{number} \r\n"));
        folder.write(format!("Bài 1/Test0{number}/A.OUT"), format!("{number}\n"));
        folder.write(format!("Bài 1/Test0{number}/a note"), "");
    }
    compare_with_git(&folder, "", "tidy 'Bài 1' --renumber");
}

#[test]
fn each_of_several_output_files_is_in_the_patch() {
    transcript::leave_out(AGAINST_GIT);
    if !has("git") || !has("gcc") {
        return;
    }
    let source = r#"#include <stdio.h>
        int main() { int a; fscanf(fopen("SUM.INP", "r"), "%d", &a);
        fprintf(fopen("SUM.OUT", "w"), "%d\n", a); fprintf(fopen("MORE.TXT", "w"), "%0300d\n", 2 * a); }"#;
    let folder = Folder::new();
    folder.write("SUM/Settings.cfg", settings(r#"OutputFile="SUM.OUT|MORE.TXT""#, ""));
    folder.write("a.c", source);
    for text in ["1", "2"] {
        let plan = format!("[[problem]]\ndir = 'SUM'\nsolution = 'a.c'\n[[problem.tests]]\ninput = '{text}'");
        folder.write("config.toml", plan);
        compare_with_git(&folder, "", "gen --force");
        folder.write("SUM/Test01/MORE.TXT", "old\r\n");
        compare_with_git(&folder, "", "run --in-place");
    }
}

#[test]
fn a_patch_is_alone_on_standard_output_and_on_the_page_too() {
    let _transcript = transcript::start();
    let folder = Folder::with(&[("p/1.inp", MAZE), ("p/1.out", "<3>"), ("p/2.inp", MAZE), ("p/3.inp", "")]);
    folder.run("run p -t robot --in-place --diff --html a.html").exits(1);
    assert!(folder.read("a.html").contains("<del>-&lt;3&gt;</del>"));
    folder.run("run p/1.inp -t robot --out ../far --diff -q").exits(1);
    folder.run("run p -t robot --diff --json").exits(2);
    folder.run("run p -t robot --in-place -q --html b.html").exits(1);
    assert!(folder.read("b.html").contains("<ins>+2</ins>"));
}

#[test]
fn an_insertion_in_a_long_answer_is_one_short_hunk() {
    transcript::leave_out("it counts the lines");
    let mut random = Rng::with_seed(1);
    let input: String =
        (0..20_000).map(|_| format!("A {} B {}\n", random.u8(1..9), random.u8(1..9))).collect();
    let folder = Folder::with(&[("p/1.inp", &format!("20000\n{input}"))]);
    folder.run("run p -t bishop --in-place").exits(0);
    folder.write("p/1.out", "extra\n".repeat(100) + &folder.read("p/1.out"));
    let patch = folder.run("run p -t bishop --in-place --diff").exits(1).stdout;
    assert_eq!(patch.lines().count(), 4 + 100 + 3);
}

#[test]
fn the_run_after_a_dry_run_solves_only_what_has_changed_since() {
    transcript::leave_out("it asserts which tests were solved");
    if !has("gcc") {
        return;
    }
    let folder = Folder::with(&[("p/1.inp", "1"), ("p/2.inp", "2"), ("factor", "2")]);
    let factor = folder.path("factor").display().to_string();
    let source = format!(
        "#include <stdio.h>\nint main() {{ int a, b; scanf(\"%d\", &a); fscanf(fopen({factor:?}, \"r\"), \"%d\", &b);\n\
         for (int i = 0; i < 300; i++) printf(\"%d\\n\", a * b); }}"
    );
    folder.write("a.c", source);
    let review = || folder.run("run p -s a.c --in-place -n").exits(0);
    let run = |flags: &str, cached: [&str; 2], answer: &str| {
        let done = folder.run(&format!("run p -s a.c --in-place --json {flags}")).exits(0);
        // Elsewhere a program's files may be unknown, and then nothing is kept.
        if cfg!(target_os = "linux") {
            assert_eq!(done.field("cached"), cached);
        }
        assert_eq!(folder.read("p/2.out"), format!("{answer}\n").repeat(300));
    };
    review();
    run("", ["true", "true"], "4");
    // The program did not run, yet the cache knows what it reads.
    folder.write("factor", "3");
    run("", ["false", "false"], "6");
    folder.write("factor", "4");
    review();
    folder.write("factor", "5");
    run("", ["false", "false"], "10");
    folder.write("factor", "6");
    review();
    folder.write("p/2.inp", "3");
    run("", ["true", "false"], "18");
    folder.write("factor", "7");
    review();
    run("--no-cache", ["false", "false"], "21");
    folder.write("factor", "8");
    review();
    for name in crate::folder::files_below(&folder.cache()) {
        if name.contains(".dry-run/") && !name.ends_with("/results") {
            fs::write(folder.cache().join(name), "damaged").unwrap();
        }
    }
    run("", ["false", "false"], "24");
}

#[test]
fn built_in_solvers_and_gen_are_not_asked_twice_either() {
    transcript::leave_out("it asserts which tests were solved");
    let folder = Folder::new();
    for command in ["gen p -t robot --size 30 --count 2", "run p -t robot"] {
        folder.run(&format!("{command} -n")).exits(0);
        for cached in ["true", "false"] {
            assert_eq!(folder.run(&format!("{command} --json")).exits(0).field("cached"), [cached; 2]);
        }
    }
}
