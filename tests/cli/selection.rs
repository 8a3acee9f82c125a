//! Which tests a command line means.

use crate::folder::{Folder, MAZE};
use crate::run::Finished;
use crate::transcript;

fn contest() -> Folder {
    let config = "[[problem]]\ndir = 'c/maze/tests'\ntype = 'robot'\n\
                  [[problem]]\ndir = 'c/maze/tests/chess'\ntype = 'bishop'\n";
    Folder::with(&[
        ("config.toml", config),
        ("c/maze/tests/1.inp", MAZE),
        ("c/maze/tests/more/2.inp", MAZE),
        ("c/maze/tests/chess/1.inp", "1\nA 1 A 1\n"),
        ("loose/3.inp", MAZE),
        ("loose/4.inp", MAZE),
    ])
}

#[test]
fn paths_select_configured_tests_or_make_a_problem() {
    let _transcript = transcript::start();
    let cases: [(&str, &[&str]); 7] = [
        ("", &["out/maze/1.out", "out/maze/more/2.out", "out/chess/1.out"]),
        (".", &["out/maze/1.out", "out/maze/more/2.out", "out/chess/1.out"]),
        ("c/maze/tests/chess", &["out/chess/1.out"]),
        ("./c/maze/tests/more/ c/maze/tests/more/2.inp", &["out/maze/more/2.out"]),
        ("loose/../c/maze/tests/1.inp --name other", &["out/other/1.out"]),
        ("loose -t robot", &["out/loose/3.out", "out/loose/4.out"]),
        ("loose/4.inp -t robot -o elsewhere", &["elsewhere/loose/4.out"]),
    ];
    for (arguments, outputs) in cases {
        assert_eq!(contest().run(&format!("run --json {arguments}")).exits(0).field("output"), outputs);
    }
}

#[test]
fn a_type_overrides_one_problem_but_not_several() {
    let _transcript = transcript::start();
    contest().run("run c/maze/tests/chess -t robot").exits(1);
    contest().run("-t robot").exits(2);
}

#[test]
fn nothing_to_run_is_an_error() {
    let _transcript = transcript::start();
    contest().run("run missing").exits(2);
    contest().run("run loose -t robot --files z*").exits(2);
    contest().run("run loose").exits(2);
    contest().run("--shard 3/2").exits(2);
}

#[test]
fn fail_fast_stops_at_the_first_failure() {
    let _transcript = transcript::start();
    let folder = Folder::with(&[("p/1.inp", MAZE), ("p/2.inp", "bad"), ("p/3.inp", MAZE)]);
    folder.run("run p -t robot -j1 --fail-fast").exits(1);
    assert_eq!(folder.files("out/p"), ["1.out", "timing.csv"]);
}

#[test]
fn shards_run_at_once_add_up_to_one_run() {
    let _transcript = transcript::start();
    let folder = contest();
    let shards = (1..=4).map(|part| folder.command(&format!("--json --shard {part}/4")).spawn().unwrap());
    let shards: Vec<_> = shards.collect();
    let finish = |shard: std::process::Child| Finished::outside_transcript(shard).exits(0);
    let counts: Vec<_> = shards.into_iter().map(|shard| finish(shard).events("test").len()).collect();
    assert_eq!(counts, [1, 1, 1, 0]);
    assert_eq!(folder.files("out/maze"), ["1.out", "more/2.out", "timing.1-of-4.csv", "timing.2-of-4.csv"]);
    folder.run("--json").exits(0).gives(&["unchanged"; 3]);
}
