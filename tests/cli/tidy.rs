//! `tidy`: the form of tests, and their numbers.

use std::fs;

use crate::folder::{Folder, MAZE};
use crate::tools::has;
use crate::transcript;

#[test]
fn any_text_becomes_what_trimming_each_line_gives() {
    transcript::leave_out("the files are random");
    let mut random = fastrand::Rng::with_seed(5);
    let folder = Folder::new();
    let mut expected = Vec::new();
    let mut untidy = 0;
    for length in (0..150).map(|round| round % 9).chain([65_535, 65_537, 200_000]) {
        let text: String = (0..length).map(|_| ['é', ' ', '\t', '\r', '\n'][random.usize(..5)]).collect();
        let plain = text.replace("\r\r\n", "\r\n").replace("\r\n", "\n").replace('\r', "\n");
        let mut tidy = plain.split('\n').map(|line| line.trim_end()).collect::<Vec<_>>().join("\n");
        if tidy.ends_with('é') {
            tidy += "\n";
        }
        let bytes = match random.usize(..6) {
            0 => format!("\u{FEFF}{text}\x1A").into_bytes(),
            1 => format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
            _ => text.clone().into_bytes(),
        };
        // UTF-16 with no ASCII at all passes for binary.
        let bytes = if text.replace('é', "").is_empty() { text.into_bytes() } else { bytes };
        untidy += usize::from(bytes != tidy.as_bytes());
        for extension in ["inp", "out"] {
            let name = format!("p/{}.{extension}", expected.len() / 2);
            folder.write(&name, &bytes);
            expected.push((name, tidy.clone()));
        }
    }
    folder.run("check p").exits(0).prints(&format!("{untidy} tests need tidying"));
    for (flag, end) in [("--crlf", "\r\n"), ("", "\n")] {
        folder.run(&format!("tidy p {flag}")).exits(0);
        for (name, tidy) in &expected {
            assert!(folder.read(name) == tidy.replace('\n', end), "{name}");
        }
    }
    assert!(!folder.run("check p").exits(0).stdout.contains("tidy"));
}

#[test]
fn what_is_no_plain_text_stays() {
    let _transcript = transcript::start();
    let folder = Folder::new();
    let files: [&[u8]; 5] = [
        b"a \r\n\0",
        b"1\0 \0\r\0\n\0",
        b"\xFF\xFE1\0\0\xD8\n\0",
        b"a \n\x1Ab",
        b"version https://git-lfs.github.com/spec/v1\n",
    ];
    for (number, bytes) in files.iter().enumerate() {
        folder.write(format!("p/{number}.inp"), bytes);
    }
    let before = folder.snapshot("p");
    folder.run("tidy p --crlf").exits(1);
    assert_eq!(folder.snapshot("p"), before);
}

#[test]
fn a_test_whose_answer_would_change_keeps_its_blanks() {
    let _transcript = transcript::start();
    if !has("python3") {
        return;
    }
    let source =
        "import sys\nword = input()\nprint(len(sys.stdin.read()) if word == 'all' else len(word), '')";
    let inputs = ["ab\r\n1 \r\n", "ab \r\n1", "all\r\n1"];
    let folder = Folder::with(&[
        ("a.py", source),
        ("p/1.inp", inputs[0]),
        ("p/2.inp", inputs[1]),
        ("p/3.inp", inputs[2]),
    ]);
    folder.run("run p -s a.py").exits(0);
    folder.run("tidy p -s a.py").exits(0);
    let read = |name: &str| [1, 2, 3].map(|test| folder.read(name.replace('#', &test.to_string())));
    assert_eq!(read("p/#.inp"), ["ab\n1\n", "ab \n1\n", "all\n1"]);
    assert_eq!(read("out/p/#.out"), ["2\n", "3 \n", "1 \n"]);
    folder.run("check p --json").exits(0).gives(&["unverified"; 3]);
}

#[test]
fn gaps_close_in_every_layout() {
    transcript::leave_out("the files say it all");
    let cases = [
        ("T02/a.inp T02/a.out T02/x.png T10/a.inp", "T01/a.inp T01/a.out T01/x.png T02/a.inp"),
        ("0.in 3_b.in 3_b.out 3_b.png 10.in 10.out", "0.in 1_b.in 1_b.out 1_b.png 2.in 2.out"),
        ("Test1/đề 1.inp Test3/đề 3.inp Test3/đề 3.out", "Test1/đề 1.inp Test2/đề 2.inp Test2/đề 2.out"),
        ("Test01/B3.INP Test03/B3.INP Test03/B3.OUT", "Test01/B3.INP Test02/B3.INP Test02/B3.OUT"),
        ("sub1/1.in sub1/3.in sub3/1.in sub3/4.in", "sub1/1.in sub1/2.in sub3/1.in sub3/2.in"),
        ("sub1/1.in sub1/2.in sub2/4.in", "sub1/1.in sub1/2.in sub2/3.in"),
        ("in/1.txt in/5.txt out/1.txt out/5.txt", "in/1.txt in/2.txt out/1.txt out/2.txt"),
        ("1a.in 1b.in 3a.in n100.in n5000.in", "1a.in 1b.in 2a.in n100.in n5000.in"),
    ];
    for (before, after) in cases {
        let names = |list: &str| -> Vec<_> {
            list.replace("đề ", "đề_").split(' ').map(|name| name.replace("đề_", "đề ")).collect()
        };
        let folder = Folder::new();
        for name in names(before) {
            folder.write(format!("p/{name}"), format!("{name}\n"));
        }
        let first = folder.snapshot("p");
        folder.run("tidy p --renumber").exits(0);
        let texts = names(before).into_iter().map(|name| format!("{name}\n").into_bytes());
        assert_eq!(folder.snapshot("p"), names(after).into_iter().zip(texts).collect());
        folder.run("undo").exits(0);
        assert_eq!(folder.snapshot("p"), first);
    }
}

#[test]
fn moved_tests_stay_known_and_take_their_answers_in_out_along() {
    let _transcript = transcript::start();
    let folder = Folder::with(&[("config.toml", "[[problem]]\ndir = 'p'\ntype = 'robot'")]);
    folder.run("gen --count 4 --size 5").exits(0);
    folder.run("run").exits(0);
    fs::remove_dir_all(folder.path("p/Test02")).unwrap();
    let last = folder.read("out/p/Test04/p.OUT");
    folder.run("tidy --renumber --crlf --dry-run").exits(0);
    folder.run("tidy --renumber --crlf").exits(0);
    assert_eq!(folder.files("out/p"), ["Test01/p.OUT", "Test02/p.OUT", "Test03/p.OUT", "timing.csv"]);
    assert_eq!(folder.read("out/p/Test03/p.OUT"), last);
    assert!(!folder.read("out/p/timing.csv").contains("Test04"));
    // With no solver, only the manifest speaks of the answers.
    folder.write("bare.toml", "[[problem]]\ndir = 'p'");
    folder.run("check -c bare.toml --json").exits(0);
    folder.run("gen --count 3 --size 6").exits(0);
}

#[test]
fn a_number_that_means_something_is_not_changed() {
    let _transcript = transcript::start();
    let cases = [
        (
            "subtask = [{ name = 'a', points = 1, files = '[12].*' }, { name = 'b', points = 1, files = '3*' }]",
            "",
        ),
        ("type = 'robot'\ntests = [{ count = 3 }]", ""),
        ("data = ['p/3.txt']", "p/3.txt"),
        ("", "p/2.OUT"),
    ];
    for (keys, file) in cases {
        let folder = Folder::with(&[("p/1.inp", MAZE.trim_end()), ("p/3.inp", MAZE)]);
        folder.write("config.toml", format!("[[problem]]\ndir = 'p'\n{keys}"));
        if !file.is_empty() {
            folder.write(file, "");
        }
        let before = folder.snapshot("p");
        folder.run("tidy --renumber").exits(2);
        assert_eq!(folder.snapshot("p"), before);
    }
    let folder = Folder::with_mazes(&["p/1.inp", "p/2.inp", "p/3.inp"]);
    folder.run("run p -t robot --in-place -q").exits(0);
    folder.run("pack themis p -t robot --to t -q").exits(0);
    fs::remove_dir_all(folder.path("t/p/Test02")).unwrap();
    folder.run("tidy t/p --renumber").exits(2);
}
