//! `grade`: whose work a file is, in rooms, days and archives, and when that cannot be told.

use crate::archive_files::{compressed, rar, seven_zip, tar, zip};
use crate::class::GRADE;
use crate::folder::Folder;
use crate::tools::has;
use crate::transcript;

const SUM: &str = "print(sum(map(int, input().split())))";
const MAX: &str = "print(max(map(int, input().split())))";
const ONE_DAY: [&str; 2] = ["Tasks/P", "Tasks/Q"];
const TWO_DAYS: [&str; 2] = ["Tasks/Ngay1/P", "Tasks/Ngay2/P"];

/// The first problem asks for the sum, and the second for the maximum.
fn with_problems(dirs: [&str; 2]) -> Folder {
    let folder = Folder::new();
    for (dir, answer) in dirs.into_iter().zip(["3", "2"]) {
        let name = &dir[dir.len() - 1..];
        folder.write(format!("{dir}/Test01/{name}.INP"), "1 2");
        folder.write(format!("{dir}/Test01/{name}.OUT"), answer);
    }
    folder
}

/// `+` after a path gives it the source for the sum, and `>` the one for the maximum.
fn sources(files: &str) -> Vec<(&str, &str)> {
    let source = |file: &str| if file.ends_with('+') { SUM } else { MAX };
    files.split(", ").map(|file| (&file[..file.len() - 1], source(file))).collect()
}

/// The sheet without ranks and totals, sorted by name. The command must fail just if there is a `?`.
fn sheet(folder: &Folder, command: &str) -> String {
    let run = folder.run(&format!("{command} --time-limit 20 --sheet a.csv"));
    let text = folder.read("a.csv");
    run.exits(if text.contains('?') { 1 } else { 0 });
    let cells = |line: &str| line.split_once(',').unwrap().1.rsplit_once(',').unwrap().0.to_owned();
    let mut rows: Vec<_> = text.lines().skip(1).map(cells).collect();
    rows.sort();
    rows.join(" ")
}

#[test]
fn contestants_are_never_merged_and_never_split() {
    transcript::leave_out("the sheets say it all");
    if !has("python3") {
        return;
    }
    let classes = [
        (
            ONE_DAY,
            "Phòng 1/an/P.py+, Phòng 1/vy/Q.py>, Phòng 2/an/P.py>",
            "Phòng 1/an,1, Phòng 2/an,0, vy,,1",
        ),
        (ONE_DAY, "X/Y/HS01/P.py+, X/Y/HS02/Q.py>, X/Z/HS03/src/P.py+", "HS01,1, HS02,,1 HS03,1,"),
        (ONE_DAY, "X/an/P.py+, X/vy/P.py>, Y/ha/Q.py>", "an,1, ha,,1 vy,0,"),
        (
            ONE_DAY,
            "Room A/V1/P.py+, Room A/V2/Q.py>, an/2024-03-01/P.py+, an/2024-03-02/Q.py>",
            "V1,1, V2,,1 an,1,1",
        ),
        (ONE_DAY, "001/P.py+, 001/002/Q.py>", "001,1, 002,,1"),
        (ONE_DAY, "X/1[an][P].py+, X/2[vy][Q].py>, ha/[an][P].py+, ha/Q.py>", "an,1, ha,?,1 vy,,1"),
        (ONE_DAY, "Day 1/an/P.py+, Day 2/AN/Q.py>, Day 1/vy/P.py+, Day 2/vy/P.py>", "an,1,1 vy,?,"),
        (ONE_DAY, "X/HS01/P.py+, X/HS02/P.py+, Y/HS01/Q.py>, Y/HS02/Q.py>", "HS01,1,1 HS02,1,1"),
        (ONE_DAY, "Day 1/Hà/P.py+, Day 2/Ha/Q.py>, Day 2/vy/Q.py>", "Ha,?,? Hà,?,? vy,,1"),
        (ONE_DAY, "P/an/P.py+, Q/an/Q.py>", "an,1,1"),
        (
            ONE_DAY,
            "an/P/P.py+, an/Câu 2/Q.py>, an/backup/P.py>, vy/P.py+, vy/x/P.py>, vy/y/Q.py>",
            "an,1,1 vy,1,1",
        ),
        (ONE_DAY, "an/P.py+, X/ha/P.py+, X/vy/Q.py>", "X,?,? an,1,"),
        (ONE_DAY, "an/v1/P.py>, an/v2/P.py+, an/v1/Q.py>, an/v2/Q.py>, vy/P.exe+", "an,?,1 vy,?,"),
        (TWO_DAYS, "an/N1/P.py+, an/Ngày 02/P.py>, vy/P.py+, vy/day2/P.py>", "an,1,1 vy,?,1"),
        (TWO_DAYS, "Ngay1/an/P.py+, Ngay2/an/P.py>, Ngay2/vy/P.py>", "an,1,1 vy,,1"),
    ];
    for (dirs, files, expected) in classes {
        let folder = with_problems(dirs);
        for (name, text) in sources(files) {
            folder.write(format!("Class/{name}"), text);
        }
        assert_eq!(sheet(&folder, GRADE), expected, "{files}");
        if files.starts_with("Phòng") || files.starts_with("Day") {
            folder.write("Class.zip", zip(&sources(files)));
            assert_eq!(sheet(&folder, &GRADE.replace("Class", "Class.zip")), expected, "{files}");
        }
        if dirs == TWO_DAYS && files.starts_with("Ngay1") {
            assert_eq!(sheet(&folder, &GRADE.replace("Tasks", "Tasks/Ngay1")), "an,1 vy,");
            let one_test = GRADE.replace("Tasks", "Tasks/Ngay2/P/Test01/P.INP --time-limit 20 --json");
            assert_eq!(folder.run(&one_test).exits(0).marks(), ["an 1/1", "vy 1/1"]);
        }
    }
}

#[test]
fn work_in_any_archive_is_graded_or_gets_a_question_mark() {
    transcript::leave_out("the sheets say it all");
    if !has("python3") {
        return;
    }
    let work = [("w/P.py", SUM)];
    let plain = tar(&work);
    let packed = |extension| compressed(extension, &plain);
    let mut flipped = packed("gz");
    *flipped.iter_mut().rev().nth(5).unwrap() ^= 1;
    let archives = [
        ("a.tar", plain.clone(), "1,"),
        ("b.tar.gz", packed("gz"), "1,"),
        ("c/x.tbz2", packed("bz2"), "1,"),
        ("d.TAR.XZ", packed("xz"), "1,"),
        ("e.tar.zst", packed("zst"), "1,"),
        ("f.zip", zip(&[("P.tgz", packed("gz")), ("Q.7z", seven_zip(&[("Q.py", MAX)]))]), "1,1"),
        ("g.tar", tar(&sources("1[g][P].py+, 2[g][P].py>")), "1,"),
        ("h.rar", rar(0, &sources("1[h][P].py+, 2[h][P].py>")), "?,"),
        ("i.tar", plain[..1024].to_vec(), "?,?"),
        ("j.tgz", flipped, "?,?"),
        ("k.arj", b"x".to_vec(), "?,?"),
        ("l/work", zip(&work), "?,?"),
        ("m.zip", zip(&sources("P.py+, p.py>, Q.py>")), "?,1"),
        ("n.zip", zip(&sources("../P.py+")), "?,"),
    ];
    let folder = with_problems(ONE_DAY);
    let mut expected = Vec::new();
    for (name, archive, marks) in archives {
        folder.write(format!("Class/{name}"), archive);
        expected.push(format!("{},{marks}", &name[..1]));
    }
    assert_eq!(sheet(&folder, GRADE), expected.join(" "));
    let odd = [("a/P.py", SUM), ("A/Q.py", MAX), ("b/P.py", SUM), ("c/P.py", "-> ../b/P.py")];
    folder.write("Odd.zip", zip(&odd));
    assert_eq!(sheet(&folder, &GRADE.replace("Class", "Odd.zip")), "a,?,? b,1, c,?,");
    folder.write("Lost.zip", zip(&[("a.zip", "damaged")]));
    assert_eq!(sheet(&folder, &GRADE.replace("Class", "Lost.zip")), "a,?,?");
    let tests = [("P/1.inp", "1 2"), ("P/1.out", "3"), ("P/2.inp", "-> /a"), ("P/2.out", "-> /b")];
    folder.write("Part.zip", zip(&tests));
    assert!(
        folder
            .run(&GRADE.replace("Tasks", "Part.zip"))
            .exits(2)
            .stderr
            .contains("2.inp could not be taken out")
    );
}

#[test]
fn a_saved_contest_is_graded_by_its_own_settings() {
    transcript::leave_out("the sheets say it all");
    if !has("python3") {
        return;
    }
    let exam = |mark| {
        format!(
            r#"Name="P" InputFile="P.INP" UseStdIn="true" OutputFile="P.OUT" UseStdOut="true" Mark="{mark}"
               EvaluatorName="C1LinesWordsIgnoreCase.dll" TimeLimit="20" MemoryLimit="512""#
        )
    };
    let tests = r#"<TestCase Name="t1" Mark="-1"/><TestCase Name="t2" Mark="0.5"/>"#;
    let zlib = |text: String| compressed("zlib", text.as_bytes());
    let contest = zip(&[
        ("Tasks/P/settings.cfg", zlib(format!("<ExamInformation {}/>", exam(9)))),
        ("Tasks/P/t1/P.inp", "1".into()),
        ("Tasks/P/t1/P.out", "YES".into()),
        ("Tasks/P/t2/P.inp", "2".into()),
        ("Tasks/P/t2/P.out", "yes".into()),
        ("Contestants/an/P.py", "input(); print('Yes')".into()),
        ("ContestantDirectories.txt", "\u{FEFF}an\r\nvy\r\n".into()),
        ("Tasks.config", zlib(format!("<Tasks><Exam {}>{tests}</Exam></Tasks>", exam(2)))),
    ]);
    let folder = Folder::new();
    folder.write("k.contest", contest);
    for paths in ["k.contest", "k.contest/Contestants k.contest/Tasks"] {
        assert_eq!(sheet(&folder, &GRADE.replace("Class Tasks", paths)), "an,2.5 vy,");
    }
    folder.run("init k.contest").exits(0);
    folder.run("check -s k.contest/Contestants/an/P.py --json").exits(0).gives(&["ok"; 2]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_problem_whose_path_is_not_utf8_does_not_vanish_from_the_marks() {
    use std::os::unix::ffi::OsStrExt;
    transcript::leave_out("the refusal is looked for by its words");
    let Some(folder) = has("python3").then(Folder::new) else { return };
    for dir in [&b"T/A/Test01"[..], b"T/day/B\xE0/Test01"] {
        let dir = std::path::Path::new(std::ffi::OsStr::from_bytes(dir));
        folder.write(dir.join("x.inp"), "1");
        folder.write(dir.join("x.out"), "1");
    }
    folder.write("C/An/A.py", "print(1)");
    folder.run("grade C T --no-sandbox").exits(1).complains("the path is not UTF-8");
}
