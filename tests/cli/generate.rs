//! `gen`.

use crate::folder::{Folder, MAZE, SUM_IN_C};
use crate::tools::has;
use crate::transcript;

/// Prints its first argument and then its seed's last digit.
pub const GENERATOR: &str = "#include <stdio.h>\n#include <stdlib.h>\n\
    int main(int count, char **words) { printf(\"%s %d\\n\", words[1], atoi(words[count - 1]) % 10); }";

#[test]
fn the_default_sets_are_legal_varied_and_pinned() {
    let _transcript = transcript::start();
    let mut hashes = Vec::new();
    for kind in ["checkers", "bishop", "robot"] {
        let folder = Folder::new();
        folder.run(&format!("gen new/{kind} -t {kind} --count 20 --json")).exits(0).gives(&["created"; 20]);
        folder.run(&format!("check new/{kind} -t {kind} --json")).exits(0);
        let files = folder.snapshot("new");
        let answers: std::collections::BTreeSet<_> =
            files.iter().filter(|(name, _)| name.ends_with("OUT")).map(|(_, bytes)| bytes).collect();
        assert!(
            answers.len() >= 10 && answers.iter().any(|answer| answer.ends_with(b"mpossible\n")),
            "{kind}: {}",
            answers.len()
        );
        hashes.push(twox_hash::XxHash3_64::oneshot(&files.into_values().flatten().collect::<Vec<_>>()));
    }
    assert_eq!(hashes, [10419643742133136203, 15458132520395516534, 15311812436803602455]);
}

#[test]
fn a_plan_grows_without_changing_earlier_tests() {
    let _transcript = transcript::start();
    let plan = "[[problem]]\ndir = 'p'\ntype = 'robot'\n[[problem.tests]]\ncount = 2\nargs = ['--size', 9, '--shape', 'noise']\n";
    let folder = Folder::with(&[("config.toml", plan)]);
    folder.run("gen --dry-run --json").exits(0).gives(&["created"; 2]);
    assert_eq!(folder.files(""), ["config.toml"]);
    folder.run("gen -j1").exits(0);
    assert!(folder.read("p/Test02/p.INP").starts_with("9 9\n"));
    folder.write("config.toml", format!("{plan}[[problem.tests]]\nargs = ['--shape=spiral']"));
    folder.run("gen --json").exits(0).gives(&["unchanged", "unchanged", "created"]);
    folder.run("gen p/Test01 --seed 2 --json").exits(0).gives(&["updated"]);
    folder.write("config.toml", plan.replace("noise", "nois"));
    folder.run("gen").exits(2);
}

#[test]
fn the_layout_is_followed_and_the_users_files_need_force() {
    let _transcript = transcript::start();
    for (own, next) in
        [("p/test0.in", "p/test1.in"), ("p/T001/bai1.Inp", "p/T002/bai1.Inp"), ("p/A.IN1", "p/A.IN2")]
    {
        let folder = Folder::with(&[(own, MAZE)]);
        let generate = |flag| folder.run(&format!("gen p -t robot --count 2 --size 5 --json {flag}"));
        assert_eq!(generate("").exits(1).gives(&["io-error", "created"]).field("input"), [own, next]);
        assert_eq!(folder.read(own), MAZE);
        generate("--force").exits(0).gives(&["created", "unchanged"]);
        assert_eq!(folder.snapshot(".inp2out/replaced").into_values().collect::<Vec<_>>(), [MAZE.as_bytes()]);
        folder.write(next, MAZE);
        generate("").exits(1).gives(&["unchanged", "io-error"]);
    }
}

#[test]
fn the_users_generator_gets_arguments_and_a_seed_and_is_validated() {
    let _transcript = transcript::start();
    let plan = "[[problem]]\ndir = 'p'\nsolution = 'sum.c'\ngenerator = 'g.c'\nvalidator = 'v.c'\n\
        [[problem.tests]]\ncount = 5\nargs = ['100']\n[[problem.tests]]\nargs = ['-1']";
    let validator = "#include <stdio.h>\nint main() { return getchar() == '-'; }";
    let files = [("config.toml", plan), ("sum.c", SUM_IN_C), ("g.c", GENERATOR), ("v.c", validator)];
    let Some(folder) = has("gcc").then(|| Folder::with(&files)) else { return };
    folder.run("gen --json").exits(1).gives(&[
        "created",
        "created",
        "created",
        "created",
        "created",
        "invalid-input",
    ]);
    let texts: Vec<_> = folder.files("p").iter().map(|name| folder.read(format!("p/{name}"))).collect();
    assert!(
        texts.len() == 10 && texts.chunks(2).all(|test| test[0].replace("0 ", "") == test[1]),
        "{texts:?}"
    );
    assert!(texts.chunks(2).any(|test| test[0] != texts[0]));
}

const ROBOTS: &str = "gen p -t robot --size 9 --shape noise";

#[test]
fn a_hand_made_test_is_no_part_of_the_numbering() {
    let _transcript = transcript::start();
    let folder = Folder::with_mazes(&["p/sample/bai1.INP"]);
    folder.run(&format!("{ROBOTS} --count 2 --json")).exits(0).gives(&["created"; 2]);
    for name in ["p/Test00/p.INP", "p/1.INP", "p/2.INP", "p/3.INP", "p/4.INP"] {
        folder.write(name, MAZE);
    }
    let before = folder.snapshot("p");
    folder.run(&format!("{ROBOTS} --count 2 --json")).exits(0).gives(&["unchanged"; 2]);
    assert_eq!(folder.snapshot("p"), before);
}

#[test]
fn only_its_own_unchanged_tests_leave_with_the_plan() {
    let _transcript = transcript::start();
    let folder = Folder::new();
    folder.run(&format!("{ROBOTS} --count 5")).exits(0);
    folder.write("p/Test03/p.INP", MAZE);
    folder.write("p/Test04/p.OUT", "mine");
    let mut before = folder.snapshot("p");
    for flags in ["--shard 1/2", "--dry-run"] {
        folder.run(&format!("{ROBOTS} --count 1 {flags}")).exits(0);
    }
    folder.write("config.toml", "[[problem]]\ndir = 'p'");
    folder.run("gen p/Test01 -t robot --size 9 --shape noise --count 1").exits(0);
    assert_eq!(folder.snapshot("p"), before);

    folder.run(&format!("{ROBOTS} --count 1")).exits(0);
    let kept = folder.snapshot(".inp2out/replaced");
    assert_eq!(kept.len(), 4);
    for (name, bytes) in kept {
        assert_eq!(before.remove(name.split_once("/p/").unwrap().1), Some(bytes));
    }
    assert_eq!(folder.snapshot("p"), before);
    assert!(!folder.path("p/Test05").exists());
}

#[test]
fn a_generator_that_ignores_its_seed_is_told_of() {
    let _transcript = transcript::start();
    let files = [("sum.c", SUM_IN_C), ("g.c", "#include <stdio.h>\nint main() { puts(\"4 5\"); }")];
    let Some(folder) = has("gcc").then(|| Folder::with(&files)) else { return };
    folder.run("gen p -s sum.c --generator g.c --count 2").exits(0);
    folder.run("stress sum.c p -s sum.c --generator g.c --count 6 --seconds 600").exits(0);
}

/// The answer is far longer than the input, so it alone meets the limit on the size of files.
#[test]
#[cfg(unix)]
fn a_write_that_fails_changes_neither_file() {
    let _transcript = transcript::start();
    let folder = Folder::new();
    let generate = "inp2out gen p -t bishop --size 1000 --shape random --count 1";
    folder.shell(generate).exits(0);
    let before = folder.snapshot("p");
    let blocks = before["Test01/p.INP"].len() / 512 + 1;
    assert!(before["Test01/p.OUT"].len() > blocks * 512);
    folder.shell(&format!("ulimit -f {blocks}; {generate} --seed 2")).exits(1);
    assert_eq!(folder.snapshot("p"), before);
    folder.shell(&format!("{generate} --seed 2")).exits(0);
}

/// Kills `gen` just before its first change to a name in a folder, then before its second, and so on.
#[test]
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn a_kill_at_any_step_leaves_whole_tests() {
    transcript::leave_out("the number of steps depends on the C library");
    const KILLER: &str = "#define _GNU_SOURCE\n#include <dlfcn.h>\n#include <stdlib.h>\n\
        static int steps;\n\
        #define STEP(name) int name(const char *a, const char *b) { \
            if (++steps == atoi(getenv(\"STEP\"))) raise(9); \
            return ((int (*)(const char *, const char *))dlsym(RTLD_NEXT, #name))(a, b); }\n\
        STEP(rename) STEP(unlink)";
    let Some(folder) = has("gcc").then(|| Folder::with(&[("killer.c", KILLER)])) else { return };
    folder.shell("gcc -w -shared -fPIC killer.c -o killer.so -ldl").exits(0);
    let generate = "gen p -t bishop --size 9 --shape random -j1";
    let is_killed_at = |step: &usize| {
        folder.run(&format!("{generate} --count 2")).exits(0);
        let mut command = folder.command(&format!("{generate} --count 1 --seed 2"));
        command.env("LD_PRELOAD", folder.path("killer.so")).env("STEP", step.to_string());
        let is_killed = command.output().unwrap().status.code().is_none();
        folder.run("check p -t bishop").exits(0);
        is_killed
    };
    assert!((1..).take_while(is_killed_at).count() >= 8);
    assert_eq!(folder.files("p"), ["Test01/p.INP", "Test01/p.OUT"]);
}
