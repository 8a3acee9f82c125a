//! `init` on the trees that people keep.

use crate::folder::{Folder, MAZE};
use crate::tools;
use crate::transcript;

/// Each problem of the config for these files, as its lines joined, after seeing that every input has one.
fn problems(folder: &Folder) -> Vec<String> {
    folder.run("init").exits(0);
    let is_input = |name: &&String| {
        name.rsplit('.').next().unwrap().to_lowercase().starts_with("in")
            && !name.starts_with("Make")
            && !name.starts_with(".inp2out")
    };
    let mut inputs = folder.run("check --json --timeout 0.001").exits(1).field("input");
    inputs.sort();
    assert_eq!(
        inputs.iter().collect::<Vec<_>>(),
        folder.files("").iter().filter(is_input).collect::<Vec<_>>()
    );
    let lines = |table: &str| {
        let keys = table.lines().filter(|line| line.contains(" = "));
        keys.map(|line| line.replace(" = ", "=").replace('"', "")).collect::<Vec<_>>().join(" ")
    };
    folder.read("config.toml").split("[[problem]]").skip(1).map(lines).collect()
}

fn empty_files(names: &str) -> Folder {
    Folder::with(&names.split_whitespace().map(|name| (name, "")).collect::<Vec<_>>())
}

#[test]
fn every_layout_gives_its_problems() {
    let _transcript = transcript::start();
    let folder = empty_files(
        "A/Test01/A.INP A/test2/a.inp B/$B01/B.Inp B/$B02/B.Inp C/01/x.inp C/02/x.inp D/tests/1.inp D/tests/2.inp \
         E/test1.in E/test2.in F/F.IN0 F/F.IN1 F/G.IN0 H/Cau1/CAU01.INP H/Cau2/CAU02.INP I/Bài1.inp I/Bài2.inp \
         I/sum1.inp I/sum2.inp J/Sub1/1.inp J/Sub2/1.inp Makefile.in",
    );
    let expected = [
        "dir=A",
        "dir=B",
        "dir=C",
        "dir=D/tests",
        "dir=E",
        "dir=F files=f*.in*",
        "dir=F files=G.IN0 name=G",
        "dir=H/Cau1",
        "dir=H/Cau2",
        "dir=I files=Bài1.inp name=Bài1",
        "dir=I files=Bài2.inp name=Bài2",
        "dir=I files=sum*.inp name=sum",
        "dir=J name=Sub1 points=1 files=Sub1/* name=Sub2 points=1 files=Sub2/*",
    ];
    assert_eq!(problems(&folder), expected);
}

#[test]
fn programs_are_matched_by_name_and_never_guessed() {
    let _transcript = transcript::start();
    let folder = empty_files(
        "2023/BAI1/1.inp 2023/code/bai1.c 2024/BAI1/1.inp 2024/code/Bai1.C \
         t/SUM/Test1/SUM.INP far/away/sum.c far/CheckSum.c t/TWO/Test1/TWO.INP an/two.c binh/TWO.pas",
    );
    folder.write("far/CheckSum.c", "int main(int count, char **names) { return !names[1]; }");
    let expected = [
        "dir=2023/BAI1 name=2023-BAI1 solution=2023/code/bai1.c",
        "dir=2024/BAI1 name=2024-BAI1 solution=2024/code/Bai1.C",
        "dir=t/SUM solution=far/away/sum.c checker=far/CheckSum.c",
        "dir=t/TWO candidates=[an/two.c, binh/TWO.pas]",
    ];
    assert_eq!(problems(&folder), expected);
}

#[test]
fn a_type_is_recognised_only_if_its_answers_are() {
    let _transcript = transcript::start();
    let folder = Folder::with_mazes(&["a/open.inp", "a/wide.inp", "a/wrong.inp", "b/1.inp", "c/1.inp"]);
    for (name, answer) in [("a/open.out", "2"), ("a/wide.out", "2"), ("a/wrong.out", "1"), ("b/1.out", "8")] {
        folder.write(name, answer);
    }
    assert_eq!(problems(&folder), ["dir=a type=robot", "dir=b # type=robot", "dir=c type=robot"]);
    folder.run("check").exits(1);
}

#[test]
fn a_config_is_never_overwritten() {
    let _transcript = transcript::start();
    let folder = Folder::with(&[("tree/p/1.inp", MAZE), ("empty/x", "")]);
    let printed = folder.run("init tree --dry-run").exits(0).stdout;
    assert_eq!(folder.files("tree"), ["p/1.inp"]);
    folder.run("init tree").exits(0);
    assert_eq!(folder.read("tree/config.toml"), printed);
    folder.write("tree/config.toml", "mine");
    folder.run("init tree").exits(2);
    assert_eq!(folder.read("tree/config.toml"), "mine");
    folder.run("init empty").exits(2);
}

const ADD: &str =
    "#include <stdio.h>\nint main() { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\", a + b); }";

fn sums(files: &[(&str, &str)]) -> Folder {
    let tests = [("ADD/1.inp", "3 4"), ("ADD/1.out", "7"), ("ADD/2.inp", "1 5"), ("ADD/2.out", "6")];
    let folder = Folder::with(&[&tests, files].concat());
    folder.run("init").exits(0);
    folder
}

#[test]
fn a_wrong_guess_raises_no_alarm() {
    let _transcript = transcript::start();
    if !tools::has("gcc") {
        return;
    }
    let verdicts = |files: &[(&str, &str)]| sums(files).run("check --json").exits(0).field("status");
    let product = ADD.replace('+', "*");
    assert_eq!(verdicts(&[("far/add.c", &product)]), ["unverified"; 2]);
    assert_eq!(verdicts(&[("far/add.c", &product), ("ADD/code/an.c", ADD)]), ["ok"; 2]);
    let no_checker = "int main(int count, char **names) { return names[1] != 0; }";
    assert_eq!(verdicts(&[("ADD/add.c", ADD), ("ADD/checker/check.c", no_checker)]), ["ok"; 2]);
}

#[test]
fn the_nearest_testlib_is_found() {
    let _transcript = transcript::start();
    if !tools::has("gcc") {
        return;
    }
    let source = "#include <stdio.h>\n#include \"testlib.h\"\nint main() { puts(PLACE); }";
    let folder = Folder::with(&[("a/b/c/src/p.c", source), ("1.inp", "")]);
    for place in ["Include", "a", "a/b/c/any", "a/b/c/files"] {
        folder.write(format!("{place}/testlib.h"), format!("#define PLACE \"{place}\""));
        assert_eq!(folder.run("solve a/b/c/src/p.c 1.inp").exits(0).stdout.trim(), place);
    }
}

#[test]
fn problems_that_share_a_folder_each_keep_their_own_test() {
    let _transcript = transcript::start();
    let folder = Folder::new();
    for number in [1, 2, 10, 11, 100] {
        folder.write(format!("BAI{number}.INP"), format!("{number}\n"));
        folder.write(format!("BAI{number}.OUT"), "3\n");
    }
    folder.run("init").exits(0);
    let run = folder.run("check --json").exits(0);
    assert_eq!(run.field("problem"), ["BAI1", "BAI2", "BAI10", "BAI11", "BAI100"]);
    assert_eq!(run.field("output"), ["BAI1.OUT", "BAI2.OUT", "BAI10.OUT", "BAI11.OUT", "BAI100.OUT"]);
}

#[test]
fn problems_that_share_a_name_each_get_the_nearest_source() {
    let _transcript = transcript::start();
    let folder = Folder::new();
    for number in [1, 2, 10, 11, 100] {
        folder.write(format!("c{number}/SUM/1.inp"), "1 2\n");
        folder.write(format!("c{number}/sum.py"), "print(3)\n");
    }
    folder.run("init --dry-run").exits(0);
}

#[test]
fn only_the_first_of_many_candidates_are_offered() {
    let _transcript = transcript::start();
    let folder = Folder::with(&[("SUM/1.inp", "1 2\n")]);
    for number in 0..30 {
        folder.write(format!("pupil{number}/sum.py"), format!("print({number})\n"));
    }
    folder.write("pupils/AC/sum.py", "print(1 + 2)\n");
    folder.run("init --dry-run").exits(0);
}
