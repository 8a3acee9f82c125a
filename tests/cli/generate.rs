//! `gen`.

use crate::folder::{Folder, MAZE, SUM_IN_C};
use crate::tools::has;

/// Prints its first argument and then its seed's last digit.
pub const GENERATOR: &str = "#include <stdio.h>\n#include <stdlib.h>\n\
    int main(int count, char **words) { printf(\"%s %d\\n\", words[1], atoi(words[count - 1]) % 10); }";

#[test]
fn the_default_sets_are_legal_varied_and_pinned() {
    let mut hashes = Vec::new();
    for kind in ["checkers", "bishop", "robot"] {
        let folder = Folder::new();
        folder.run(&format!("gen new/{kind} -t {kind} --count 20 --json")).exits(0).gives(&["created"; 20]);
        let run = folder.run(&format!("check new/{kind} -t {kind} --json")).exits(0);
        assert_eq!(
            (run.events("warning"), &run.field("input")[19]),
            (vec![], &format!("new/{kind}/Test20/{kind}.INP"))
        );
        let files = folder.snapshot("new");
        let answers: std::collections::BTreeSet<_> =
            files.iter().filter(|(name, _)| name.ends_with("OUT")).map(|(_, bytes)| bytes).collect();
        assert!(
            answers.len() >= 10 && answers.iter().any(|answer| answer.ends_with(b"mpossible\n")),
            "{kind}: {}",
            answers.len()
        );
        hashes.push(xxhash_rust::xxh3::xxh3_64(&files.into_values().flatten().collect::<Vec<_>>()));
    }
    assert_eq!(hashes, [10419643742133136203, 15458132520395516534, 15311812436803602455]);
}

#[test]
fn a_plan_grows_without_changing_earlier_tests() {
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
    folder.run("gen").exits(2).complains("did you mean `noise`");
}

#[test]
fn the_layout_is_followed_and_the_users_files_need_force() {
    for (own, next) in
        [("p/test0.in", "p/test1.in"), ("p/T001/bai1.Inp", "p/T002/bai1.Inp"), ("p/A.IN1", "p/A.IN2")]
    {
        let folder = Folder::with(&[(own, MAZE)]);
        let generate = |flag| folder.run(&format!("gen p -t robot --count 2 --size 5 --json {flag}"));
        assert_eq!(
            generate("").exits(1).gives(&["io-error", "created"]).prints("--force").field("input"),
            [own, next]
        );
        assert_eq!(folder.read(own), MAZE);
        generate("--force").exits(0).gives(&["created", "unchanged"]);
        assert_eq!(folder.snapshot(".inp2out/replaced").into_values().collect::<Vec<_>>(), [MAZE.as_bytes()]);
        folder.write(next, MAZE);
        generate("").exits(1).gives(&["unchanged", "io-error"]);
    }
}

#[test]
fn the_users_generator_gets_arguments_and_a_seed_and_is_validated() {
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
