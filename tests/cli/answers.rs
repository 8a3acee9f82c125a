//! When an answer is replaced, and what is kept.

use crate::folder::{Folder, MAZE};
use crate::transcript;

const IN_PLACE: &str = "run p -t robot --in-place --json";

#[test]
fn an_answer_is_replaced_only_if_it_differs() {
    let _transcript = transcript::start();
    let cases = [
        ("2\n", "", "unchanged", "2\n"),
        ("2", "", "unchanged", "2"),
        ("\u{FEFF}2 \t\r\n\r\n\x1A", "", "unchanged", "\u{FEFF}2 \t\r\n\r\n\x1A"),
        (" 2\n", "", "unchanged", " 2\n"),
        (" 2\n", "--checker bytes", "updated", "2\n"),
        ("", "", "updated", "2\n"),
        ("3\r\n", "", "updated", "2\r\n"),
        ("2 \n", "--force", "updated", "2\n"),
        ("2\r\n", "--force", "unchanged", "2\r\n"),
    ];
    for (old, flags, status, new) in cases {
        let folder = Folder::with(&[("p/a.inp", MAZE), ("p/a.out", old)]);
        folder.run(&format!("{IN_PLACE} {flags}")).exits(0).gives(&[status]);
        assert_eq!(folder.read("p/a.out"), new, "{old:?}");
    }
}

#[test]
fn a_long_answer_follows_the_same_rules() {
    let _transcript = transcript::start();
    let folder = Folder::with(&[
        ("p/a.inp", &format!("50000\n{}", "A 1 B 2\n".repeat(50_000))),
        ("p/a.out", "old\r\n"),
    ]);
    for status in ["updated", "unchanged"] {
        folder.run("run p -t bishop --in-place --json").exits(0).gives(&[status]);
        assert_eq!(folder.read("p/a.out"), "1 A 1 B 2\r\n".repeat(50_000));
        assert_eq!(folder.files("p"), ["a.inp", "a.out"]);
    }
}

#[test]
fn every_replaced_version_is_kept() {
    let _transcript = transcript::start();
    let folder = Folder::with_mazes(&["p/Test1/a.inp"]);
    for old in ["first", "second"] {
        folder.write("p/Test1/A.OUT", old);
        folder.run("run p -t robot --in-place").exits(0);
    }
    let kept = folder.snapshot(".inp2out/replaced");
    assert!(kept.keys().all(|name| name.ends_with("/p/Test1/A.OUT")), "{kept:?}");
    let mut versions: Vec<_> = kept.into_values().collect();
    versions.sort();
    assert_eq!(versions, [&b"first"[..], b"second"]);
}

#[test]
fn an_answer_that_cannot_be_backed_up_is_not_replaced() {
    let _transcript = transcript::start();
    let folder = Folder::with(&[("p/a.inp", MAZE), ("p/a.out", "old"), (".inp2out", "a file")]);
    folder.run(IN_PLACE).exits(1).gives(&["io-error"]);
    assert_eq!(folder.read("p/a.out"), "old");
}

#[test]
fn a_bad_input_keeps_its_old_answer_and_stops_nothing() {
    let _transcript = transcript::start();
    let folder = Folder::with(&[("p/a.inp", "4 2\n....\n..x.\n"), ("p/a.out", "old"), ("p/b.inp", MAZE)]);
    folder.run(IN_PLACE).exits(1).gives(&["invalid-input", "created"]);
    assert_eq!(folder.read("p/a.out"), "old");
}

#[test]
fn a_folder_in_an_answers_place_fails_that_test() {
    let _transcript = transcript::start();
    let folder = Folder::with(&[("p/a.inp", MAZE), ("p/a.out/keep", "me"), ("p/b.inp", MAZE)]);
    folder.run(IN_PLACE).exits(1).gives(&["io-error", "created"]);
    assert_eq!(folder.read("p/a.out/keep"), "me");
}

#[test]
fn a_dry_run_reports_the_truth_and_stores_nothing() {
    let _transcript = transcript::start();
    let folder = Folder::with(&[("p/a.inp", MAZE), ("p/b.inp", MAZE), ("p/b.out", "old"), ("p/c.inp", "")]);
    let before = folder.snapshot("");
    folder.run(&format!("{IN_PLACE} -n")).exits(1).gives(&["created", "updated", "invalid-input"]);
    assert_eq!(folder.snapshot(""), before);
    assert!(!folder.path("out").exists() && !folder.path(".inp2out").exists());
}

#[test]
fn a_run_into_out_counts_the_answers_that_disagree() {
    let _transcript = transcript::start();
    let folder =
        Folder::with(&[("p/a.inp", MAZE), ("p/a.out", "2\r\n"), ("p/b.inp", MAZE), ("p/b.out", "7")]);
    folder.run("run p -t robot").exits(0);
    assert_eq!(folder.read("p/b.out"), "7");
}

#[test]
fn no_setting_leads_to_a_write_over_an_input_or_outside_out() {
    let _transcript = transcript::start();
    let folder = Folder::with_mazes(&["p/a.inp", "p/a.txt", "q/timing.csv"]);
    let two = "[[problem]]\ndir='p'\ntype='robot'\noutput_ext='txt'\n[[problem]]\ndir='p'\nname='t'\ninput_ext='txt'\n";
    folder.write("two.toml", two);
    let before = folder.snapshot("");
    for arguments in [
        "run p -t robot -o .",
        "run p -t robot -o q/.. --name p",
        "run p -t robot --in-place --output-ext INP",
        "run p -t robot --in-place --input-ext txt --output-ext inp",
        "run p -t robot --output-ext ../../x",
        "run q -t robot --in-place --input-ext csv -o .",
        "run -c two.toml --in-place",
        "run p -t robot --name ..",
        "run p -t robot --name ../x",
        "run p -t robot --name /x",
        "run p -t robot --name ..\\x",
        "run p -t robot --name C:x",
        "run p -t robot --name ''",
    ] {
        folder.run(arguments).exits(2);
        assert_eq!(folder.snapshot(""), before, "{arguments}");
    }
}
