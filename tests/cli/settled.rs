//! All the tests, or no marks.

use crate::folder::{Folder, MAZE};
use crate::run::Finish;
use crate::tools::has;
use crate::transcript;

const CHECKER: &str = "import sys\nsys.exit(open(sys.argv[2]).read() != open(sys.argv[3]).read())";
const THEMIS: &str = "T1/p.inp T1/p.out T2/p.inp T2/p.out";
const FLAT: &str = "1.in 1.out 2.in 2.out";

/// Makes the `files` in `p`. `name=text` gives a text, `~` is a blank, and a name that ends in `/` is a folder.
fn with(files: &str) -> Folder {
    let folder = Folder::new();
    for file in files.split(' ').filter(|file| !file.is_empty()).map(|file| file.replace('~', " ")) {
        let (name, text) = file.split_once('=').unwrap_or((&file, "7"));
        let text = match text {
            "CHECKER" => CHECKER,
            "STRESS" => "import os\nos.system('./gen && ./sol && diff a b')",
            text => text,
        };
        if name.ends_with('/') {
            std::fs::create_dir_all(folder.path(format!("p/{name}"))).unwrap();
        } else {
            folder.write(format!("p/{name}"), text);
        }
    }
    folder
}

/// The tests, what is added to them, words of the refusal, and the flags that settle it.
#[rustfmt::skip]
const REFUSED: &[(&str, &str, &str, &str)] = &[
    (THEMIS, "T3/P.OUT", "answer has no input", "--files T[12]/*"),
    (FLAT, "3.ans", "answer has no input", ""),
    (FLAT, "3_max.out", "answer has no input", ""),
    ("x.in.1a x.out.1a", "x.out.1b", "answer has no input", ""),
    ("in/1.in out/1.out", "out/2.out", "answer has no input", ""),
    ("a/input.txt a/output.txt b/input.txt b/output.txt", "c/output.txt", "answer has no input", ""),
    (THEMIS, "T3/", "folder has no input", ""),
    (THEMIS, "T3/desktop.ini", "folder has no input", ""),
    (FLAT, "2.ans=8", "either may be the answer", "--output-ext out"),
    (FLAT, "../out/p/2.out=8", "either may be the answer", "--out elsewhere"),
    (FLAT, "3.inp 3.out", "but 2 tests are not", "--input-ext in"),
    (THEMIS, "T3/input.txt T3/output.txt", "but 1 test is not", "--input-ext inp"),
    (THEMIS, "T2~-~Copy/p.inp=8 T2~-~Copy/p.out", "named like a copy", ""),
    (THEMIS, "p_checker.py=CHECKER", "is not used", "--checker lines"),
    (THEMIS, "checker/main.py=CHECKER", "is not used", "--checker lines"),
    (THEMIS, "spj.py=CHECKER", "is not used", "--checker lines"),
    (THEMIS, "../checkers/P.py=CHECKER", "is not used", "--checker lines"),
    (THEMIS, "T3.zip", "in archives of their own", ""),
    ("A/T1/A.inp A/T1/A.out", "B/T1/B.inp B/T1/B.out", "several problems", ""),
    (THEMIS, "CheckP.exe", "is not used", "--checker words"),
    (FLAT, "k/problem.yaml=name:~k k/data/secret/1.in=8 k/data/secret/1.ans", "would not be used", ""),
    ("problem.yaml=name:~k data/secret/1.in data/secret/1.ans", "data/secret/2.ans", "answer has no input", ""),
    (FLAT, "../config.toml=problem=[{dir='p',files='{1,2,3}.in'}]", "`files` names 1 test", ""),
    (FLAT, "../config.toml=problem=[{dir='p',tests=[{count=3}]}]", "1 test of the plan", ""),
];

#[test]
fn a_doubt_stops_the_problem_until_it_is_settled() {
    transcript::leave_out("the table has the words");
    for (tests, added, words, flags) in REFUSED {
        let folder = with(&format!("{tests} {added}"));
        folder.run("pack dmoj p --to d").exits(2).complains(words);
        if !flags.is_empty() {
            folder.run(&format!("pack dmoj p --to d {flags}")).exits(0);
        }
    }
}

#[test]
fn clutter_and_copies_leave_the_two_tests() {
    transcript::leave_out("only the number of tests matters");
    let cases = [
        (THEMIS, "p.out an/p.out T1/brute.out desktop.ini check.py=STRESS T1/K.IN"),
        (THEMIS, "p.inp=1 p.out=2 input.txt output.txt code/p.inp code/p.py sample.inp"),
        (THEMIS, "T1~-~Bản~sao/p.inp T1~copy~2/p.inp T2~(2)/p.inp Copy~of~T2/p.inp T2/p~-~Copy~(3).inp"),
        (THEMIS, "T1~-~копия/p.inp T2~-~Kopie/p.inp Ví~dụ/p.inp TestMau/p.inp"),
        (THEMIS, "backup/T1/p.inp=8 backup/T9/p.out T2_old/p.inp=8 __MACOSX/T1/p.inp"),
        (FLAT, "a.out 1.ans=7~ 1_brute.out mine/3.out 2~-~Copy.in 2~-~Copy.out p.inp p.out"),
        (FLAT, "k/problem.yaml=name:~k k/data/secret/1.in k/data/secret/1.ans"),
        ("1.in 1.out 5.in 5.out", "../out/p/1.out=7~"),
        ("test.in test.out test~(2).in=8 test~(2).out", ""),
    ];
    for (tests, added) in cases {
        with(&format!("{tests} {added}")).run("pack dmoj p --to d").exits(0).prints("Packed 2 tests");
    }
}

#[test]
fn an_answer_beside_its_input_is_known_to_be_outdated() {
    transcript::leave_out("two commands write the same answers");
    for writer in ["gen p -t robot --count 1 --size 5", "run p -t robot --in-place"] {
        let folder = Folder::new();
        let input = "p/Test01/p.INP";
        if writer.starts_with("run") {
            folder.write(input, MAZE);
        }
        folder.run(writer).exits(0);
        folder.write(input, "4 2\n.#..\n....\n");
        folder.run("pack dmoj p --to d").exits(2).complains("was made for another input");
        let mut inside = folder.command("pack dmoj . --to ../d");
        inside.current_dir(folder.path("p")).finish().exits(2).complains("was made for another input");
        folder.run("run p -t robot --in-place").exits(0);
        folder.run("pack dmoj p --to p/d").exits(2).complains("would be taken for more tests");
        folder.run("pack dmoj p --to d").exits(0);
    }
}

#[test]
fn odd_names_take_no_test_and_no_problem_away() {
    transcript::leave_out("the marks say it all");
    if !has("python3") {
        return;
    }
    let tests = "A/T1/A A/T2/A A/T3/S COPY/T1/COPY COPY/T2/COPY SAMPLE/T1/SAMPLE SAMPLE/T2/SAMPLE".split(' ');
    let folder = with(&tests.map(|test| format!("{test}.inp {test}.out ")).collect::<String>());
    for problem in ["A", "COPY", "SAMPLE"] {
        folder.write(format!("class/an/{problem}.py"), "print(7)");
    }
    folder.run("grade class p --time-limit 9 --no-sandbox --sheet s.csv").exits(0);
    assert!(folder.read("s.csv").contains("1,an,3,2,2,7"), "{}", folder.read("s.csv"));
    folder.write("no.py", "exit(1)");
    folder.run("pack kattis p/A --validator no.py --to k").exits(2).complains("invalid-input");
}

#[test]
fn the_other_problems_go_on() {
    let _transcript = transcript::start();
    if !has("python3") {
        return;
    }
    let folder = with(concat!(
        "A/T1/A.inp A/T1/A.out A/T2/A.inp=8 A/T2/A.out=8 A/sample/A.inp A/sample/A.out A/old/T1/A.inp ",
        "B/1.inp B/1.out B/2.in B/2.out C/Test1/C.out"
    ));
    folder.run("pack themis p/A --to d").exits(0);
    std::fs::rename(folder.path("d"), folder.path("p/A/d")).unwrap();
    for problem in ["A", "B"] {
        folder.write(format!("class/an/{problem}.py"), "print(7)");
    }
    folder.run("grade class p --no-sandbox --time-limit 9 --sheet s.csv").exits(1);
    assert!(folder.read("s.csv").contains("1,an,1,?,?,"));
    folder.run("grade class p/B --no-sandbox --sheet s.xlsx --html s.html").exits(1);
    folder.write("config.toml", "problem = [{ dir = 'p/A' }, { dir = 'p/B' }, { dir = 'gone' }]");
    folder.run("pack dmoj --to e").exits(1).prints("of 1 problem");
}

#[test]
fn a_numbered_test_with_the_name_of_its_problem_is_no_stray() {
    transcript::leave_out("the count says it all");
    for (problem, tests, counted) in
        [("2", "1 2 3", 3), ("10", "8 9 10", 3), ("bai1", "bai1 bai2 bai3", 3), ("bai1", "bai1 1 2", 2)]
    {
        let folder = Folder::new();
        for test in tests.split(' ') {
            folder.write(format!("{problem}/{test}.inp"), MAZE);
        }
        folder.run(&format!("run {problem} -t robot --in-place")).exits(0);
        folder.run(&format!("pack dmoj {problem} --to d")).exits(0);
        assert_eq!(folder.files("d").iter().filter(|name| name.ends_with(".in")).count(), counted, "{tests}");
    }
}
