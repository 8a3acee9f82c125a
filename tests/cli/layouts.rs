//! Folders as people keep them.

use crate::folder::{Folder, MAZE};
use crate::transcript;

/// Solves `files` in place, and expects exactly the `new` ones to appear.
#[track_caller]
fn answers_for(files: &[&str], flags: &str, new: &[&str]) -> crate::run::Run {
    let folder = Folder::new();
    files.iter().for_each(|name| folder.write(format!("p/{name}"), MAZE));
    let run = folder.run(&format!("run p -t robot --in-place --json {flags}")).exits(0);
    let mut expected = [files, new].concat();
    expected.sort_unstable();
    assert_eq!(folder.files("p"), expected);
    for output in run.field("output") {
        assert_eq!(folder.read(output), "2\n");
    }
    run
}

#[test]
fn the_bundled_data_is_solved_by_the_bare_command() {
    let _transcript = transcript::start();
    let folder = Folder::with(&[("config.toml", include_str!("../../config.toml"))]);
    folder.copy_from_project("data");
    folder.run("").exits(0);
    assert_eq!(folder.read("out/robot/Test01/ROBOT.OUT"), "3\n");
    assert_eq!(folder.read("out/robot/Test02/ROBOT.OUT"), "Impossible\n");
    assert_eq!(folder.read("out/checkers/zigzag.OUT"), "1 2\n3 4\n5 2\n");
    assert_eq!(folder.read("out/checkers/blocked.OUT"), "impossible\n");
    assert_eq!(folder.read("out/bishop/other-colour.OUT"), "Impossible\nImpossible\n");
}

#[test]
fn a_folder_per_test_among_clutter() {
    let _transcript = transcript::start();
    let files = [
        "Test01/P.INP",
        "test2/p.inp",
        "$P03/P.Inp",
        "Đề thi/bài 1.inp",
        "desktop.ini",
        "~$de.docx",
        "p.cpp",
    ];
    answers_for(&files, "", &["Test01/P.OUT", "test2/p.out", "$P03/P.Out", "Đề thi/bài 1.out"]);
}

#[test]
fn an_existing_answer_keeps_its_name() {
    let _transcript = transcript::start();
    answers_for(&["query.inp", "QUERY.out", "b.INP", "b.ans", "Đ.INP", "đ.out"], "", &[])
        .gives(&["updated"; 3]);
}

#[test]
fn an_ans_and_an_out_that_differ_fail_their_test() {
    let _transcript = transcript::start();
    let folder = Folder::with(&[("p/a.in", MAZE), ("p/a.ans", "2"), ("p/a.out", "2\r\n")]);
    folder.run("check p -t robot --checker lines --json").exits(0).gives(&["ok"]);
    folder.write("p/a.out", "3");
    folder.run("check p -t robot --json").exits(1).gives(&["missing-answer"]);
    folder.run("run p -t robot --in-place").exits(1);
    folder.run("run p -t robot").exits(0);
}

#[test]
fn other_extensions_are_a_fallback() {
    let _transcript = transcript::start();
    answers_for(&["test1.in", "T2.IN"], "", &["test1.out", "T2.OUT"]);
    answers_for(&["P.IN0", "P.IN1", "p.in10"], "", &["P.OU0", "P.OU1", "p.ou10"]);
    answers_for(&["P.IN0", "P.AN0", "P.IN1"], "", &["P.AN1"]);
    answers_for(&["a.inp", "b.in", "c.in"], "", &["a.out"]);
    answers_for(&["a.TXT", "b.inp"], "--input-ext .txt --output-ext sol", &["a.sol"]);
}

#[test]
fn hidden_files_and_out_are_skipped() {
    let _transcript = transcript::start();
    answers_for(&["a.inp", "._a.inp", ".git/b.inp"], "", &["a.out"]);
    let folder = Folder::with_mazes(&["a.inp", "out/old/b.inp"]);
    assert_eq!(folder.run("run . -t robot --json").exits(0).field("input"), ["a.inp"]);
}

#[test]
fn a_pattern_picks_one_problem_of_several() {
    let _transcript = transcript::start();
    answers_for(&["BÀI1.INP", "bài1b.inp", "BÀI2.INP"], "--files Bài1*", &["BÀI1.OUT", "bài1b.out"]);
}

#[test]
fn tests_come_in_natural_order() {
    let _transcript = transcript::start();
    let run = answers_for(&["10.inp", "2.inp", "1.inp"], "", &["1.out", "2.out", "10.out"]);
    assert_eq!(run.field("input"), ["p/1.inp", "p/2.inp", "p/10.inp"]);
}

#[test]
#[cfg(target_os = "linux")]
fn inputs_that_would_share_an_answer_both_fail() {
    let _transcript = transcript::start();
    let folder = Folder::with_mazes(&["p/A.INP", "p/a.inp", "p/b.inp"]);
    folder.run("run p -t robot --json").exits(1).gives(&["io-error", "io-error", "created"]);
    assert_eq!(folder.files("out/p"), ["b.out", "timing.csv"]);
}

/// The input and the answer of test `#`.
const LAYOUTS: [(&str, &str); 8] = [
    ("tc#/input.txt", "tc#/output.txt"),
    ("t#/INPUT.INP", "t#/OUTPUT.OUT"),
    ("test/x.in.#", "test/x.out.#"),
    ("input.00#", "output.00#"),
    ("tests/0#", "tests/0#.a"),
    ("I.#", "O.#"),
    ("input/input#.txt", "output/output#.txt"),
    ("in/#.in", "out/#.out"),
];

#[test]
fn every_command_follows_each_layout() {
    let _transcript = transcript::start();
    for (input, answer) in LAYOUTS {
        let (folder, name) =
            (Folder::new(), |name: &str, test: &str| format!("p/{}", name.replace('#', test)));
        ["1", "2", "3"].iter().for_each(|test| folder.write(name(input, test), MAZE));
        folder.write(name(answer, "1"), "2\n");
        folder.write(name(answer, "2"), "2\n");
        folder.run("init").exits(0);
        folder.run("check --json").exits(1).gives(&["ok", "ok", "missing-answer"]);
        folder.run(&format!("check --json {}", name(input, "2"))).exits(0).gives(&["ok"]);
        std::fs::remove_file(folder.path("config.toml")).unwrap();

        folder.run("run p -t robot").exits(0);
        assert_eq!(folder.read(format!("out/{}", name(answer, "3"))), "2\n");
        folder.write(name(answer, "2"), "7\n");
        folder.run("run p -t robot --in-place --json").exits(0).gives(&["unchanged", "updated", "created"]);
        let backups = folder.files(".inp2out/replaced");
        assert!(matches!(&backups[..], [only] if only.ends_with(&name(answer, "2"))), "{backups:?}");

        folder.run("gen p -t robot --count 4 --size 5 --force").exits(0);
        assert!([input, answer].iter().all(|file| folder.path(name(file, "4")).is_file()), "{input}");
        folder.run("check p -t robot --json").exits(0).gives(&["ok"; 4]);
        folder.run("pack themis p -t robot --to packed").exits(0);
        let is_named_well =
            |file: &String| [".INP", ".OUT", ".cfg", ".cpp"].iter().any(|end| file.ends_with(end));
        assert!(folder.files("packed").iter().all(is_named_well), "{:?}", folder.files("packed"));
    }
}

#[test]
fn an_out_beside_an_in_holds_its_answers() {
    let _transcript = transcript::start();
    let folder = Folder::with(&[("in/1.in", MAZE), ("out/1.out", "2\n")]);
    folder.run("run . -t robot").exits(0);
    folder.run("check . -t robot --json --strict").exits(0).gives(&["ok"]);
}

#[test]
fn a_stray_is_no_test_unless_it_is_named() {
    let _transcript = transcript::start();
    let folder = Folder::with_mazes(&["p/input.txt"]);
    folder.run("run p -t robot").exits(2);
    folder.run("run p/input.txt -t robot").exits(0);
    assert_eq!(folder.read("out/p/output.txt"), "2\n");
}

#[test]
fn patterns_give_any_other_layout_and_never_lead_onto_an_input() {
    let _transcript = transcript::start();
    answers_for(
        &["de/a.dat", "b.dat"],
        "--input-pattern DE/*.dat --output-pattern giai/*/kq",
        &["giai/a/kq"],
    );
    let folder = Folder::with_mazes(&["p/a1", "p/a2"]);
    for flags in [
        "--input-pattern a* --output-pattern A*",
        "--input-pattern a* --output-pattern ../*",
        "--input-pattern a1",
        "--output-pattern b*",
    ] {
        folder.run(&format!("run p -t robot --in-place {flags}")).exits(2);
    }
    assert_eq!(folder.files("p"), ["a1", "a2"]);
}
