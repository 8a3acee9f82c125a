//! `grade`: finding the work, the jury's faults, and grading again.

use std::time::{Duration, SystemTime};

use crate::archive_files::zip;
use crate::class::{GRADE, contest, sum_after};
use crate::folder::SUM_IN_C as RIGHT;
use crate::run::Finish;
use crate::tools::has;
use crate::transcript;

const WRONG: &str = "#include <stdio.h>\nint main() { puts(\"3\"); }";

#[test]
fn a_source_is_found_by_its_name_in_any_case_and_at_any_depth() {
    let _transcript = transcript::start();
    if !has("gcc") {
        return;
    }
    let folder = contest(&[
        ("A/sum.C", RIGHT),
        ("B/bài làm/ngày 1/Sum.c", RIGHT),
        ("C/TONG.c", RIGHT),
        ("D/TONG.exe", "MZ"),
        ("E/SUM.c.txt", RIGHT),
        ("$History/F/SUM.c", RIGHT),
        ("Logs/A.log", ""),
        ("loose.c", RIGHT),
    ]);
    let run = folder.run(&format!("{GRADE} --json")).exits(0);
    assert_eq!(run.marks(), ["A 2/2", "B 2/2", "C -", "D -", "E -"]);
}

#[test]
fn of_several_sources_the_language_decides_and_online_the_last() {
    let _transcript = transcript::start();
    if !has("g++") {
        return;
    }
    let folder = contest(&[
        ("A/SUM.c", WRONG),
        ("A/SUM.cpp", RIGHT),
        ("B/SUM.c", RIGHT),
        ("B/old/SUM.cpp", WRONG),
        ("1[Đào][sum].c", RIGHT),
        ("2[Đa\u{300}o][SUM].cpp", WRONG),
    ]);
    let older =
        std::fs::File::options().write(true).open(folder.path("Class/2[Đa\u{300}o][SUM].cpp")).unwrap();
    older.set_modified(SystemTime::now() - Duration::from_secs(600)).unwrap();
    let run = folder.run(&format!("{GRADE} --json")).exits(0);
    assert_eq!(run.marks(), ["A 2/2", "B 2/2", "Đào 2/2"]);
}

#[test]
fn a_class_and_a_contestant_may_each_be_an_archive() {
    let _transcript = transcript::start();
    if !has("gcc") {
        return;
    }
    let folder = contest(&[]);
    let inner = zip(&[("work/SUM.c", WRONG)]);
    folder.write("Class.zip", zip(&[("Lop 10/A/SUM.c", RIGHT.as_bytes()), ("Lop 10/B.zip", &inner)]));
    let run = folder.run(&format!("{} --json", GRADE.replace("Class", "Class.zip"))).exits(0);
    assert_eq!(run.marks(), ["A 2/2", "B 1/2"]);
}

#[test]
fn the_problems_own_config_counts_and_so_do_its_subtasks() {
    let _transcript = transcript::start();
    if !has("gcc") {
        return;
    }
    let folder = contest(&[("A/SUM.c", WRONG), ("B/SUM.c", RIGHT), ("C/SUM.c", WRONG), ("D/SUM.c", "int")]);
    let subtask = |name, points, test| {
        format!("[[problem.subtask]]\nname = '{name}'\npoints = {points}\nrange = [{test}, {test}]\n")
    };
    folder.write(
        "Tasks/config.toml",
        "[[problem]]\ndir = 'SUM'\n".to_owned() + &subtask("small", 30, 1) + &subtask("large", 70, 2),
    );
    folder.run(&format!("{GRADE} --sheet a.csv")).exits(0);
    let expected =
        "\u{FEFF}rank,contestant,SUM,total\r\n1,B,100,100\r\n2,A,30,30\r\n2,C,30,30\r\n4,D,0,0\r\n";
    assert_eq!(folder.read("a.csv"), expected);
}

#[test]
fn a_fault_of_the_jury_fails_the_command_and_no_contestant() {
    let _transcript = transcript::start();
    if !has("gcc") {
        return;
    }
    let folder = contest(&[("A/SUM.c", RIGHT), ("B/SUM.pas", "begin end.")]);
    std::fs::remove_file(folder.path("Tasks/SUM/Test02/SUM.OUT")).unwrap();
    let run = folder
        .command(&format!("{GRADE} --json --sheet a.csv"))
        .env("FPC", "no-such-compiler")
        .finish()
        .exits(1);
    assert_eq!(run.marks(), ["A 1/1", "B 0/0"]);
    run.gives(&["ok", "missing-answer", "io-error", "missing-answer"]);
    assert!(folder.read("a.csv").contains("2,B,?,0"));
    assert!(folder.read("out/reports/A.txt").contains("not graded (see the errors)"));
}

#[test]
fn what_cannot_be_graded_is_refused_with_advice() {
    let _transcript = transcript::start();
    let folder = contest(&[("A/TONG.c", RIGHT)]);
    folder.run(GRADE).exits(2);
    folder.run(&GRADE.replace("Tasks", "")).exits(2);
    folder.run(&format!("{GRADE} --sheet a.xls")).exits(2);
    folder.command("grade Class Tasks").env("INP2OUT_NO_WATCH", "1").finish().exits(2);
}

#[test]
fn grading_again_runs_only_what_has_changed() {
    let _transcript = transcript::start();
    if !has("gcc") {
        return;
    }
    let folder = contest(&[("A/SUM.c", RIGHT), ("B/SUM.c", WRONG)]);
    let grade = |flags| folder.run(&format!("{GRADE} --json {flags}")).exits(0);
    assert_eq!(grade("--shard 1/2 --sheet a.csv").rerun(), ["A", "B"]);
    assert!(!folder.path("a.csv").exists() && !folder.path("out/reports").exists());
    assert_eq!(grade("--shard 2/2").rerun(), ["A", "B"]);
    assert_eq!((grade("").rerun().len(), grade("").marks()), (0, vec!["A 2/2".into(), "B 1/2".into()]));
    folder.write("Class/B/SUM.c", sum_after(""));
    assert_eq!(grade("").rerun(), ["B", "B"]);
    folder.write("Tasks/SUM/Test02/SUM.OUT", "1\n");
    let run = grade("");
    assert_eq!(
        (run.rerun(), run.marks()),
        (vec!["A".into(), "B".into()], vec!["A 1/2".into(), "B 1/2".into()])
    );
    assert_eq!(grade("--no-cache").rerun().len(), 4);
}

#[cfg(unix)]
#[test]
fn a_run_that_is_killed_keeps_the_submissions_that_it_had_finished() {
    transcript::leave_out("a signal meets the run");
    use std::io::{BufRead, BufReader};
    if !has("gcc") {
        return;
    }
    let folder = contest(&[("A/SUM.c", RIGHT), ("B/SUM.c", WRONG), ("C/SUM.c", &sum_after("sleep(20)"))]);
    let mut child = folder.command(&format!("{GRADE} --json -j1")).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().contains(r#""contestant":"B""#)));
    child.kill().and_then(|()| child.wait()).unwrap();
    folder.write("Class/C/SUM.c", RIGHT);
    assert!(!folder.run(&format!("{GRADE} --json")).exits(0).rerun().contains(&"A".into()));
}

#[test]
fn nothing_in_a_contestants_folder_is_the_jurys() {
    let _transcript = transcript::start();
    if !has("gcc") {
        return;
    }
    let checker = "#include <stdio.h>\nint main(int count, char **names) { return fgetc(fopen(names[2], \"r\")) != '3'; }";
    let folder =
        contest(&[("A/SUM.c", WRONG), ("A/checkSUM.c", checker), ("A/SUM.INP", "1 2"), ("A/SUM.OUT", "3")]);
    assert_eq!(folder.run(&format!("{} --json", GRADE.replace("Tasks", "."))).exits(0).marks(), ["A 1/2"]);
    let config = "[[problem]]\ndir = 'Class/A'\n[[problem]]\ndir = 'Tasks/SUM'\n";
    folder.write("config.toml", config);
    let grade = || folder.run(&format!("{} --json", GRADE.replace("Tasks", "")));
    assert_eq!(grade().exits(0).marks(), ["A 1/2"]);
    folder.write("config.toml", config.to_owned() + "checker = 'Class/A/checkSUM.c'");
    grade().exits(2);
}

#[test]
fn what_is_doubtful_about_the_tests_is_said() {
    let _transcript = transcript::start();
    if !has("gcc") {
        return;
    }
    let folder = contest(&[("A/SUM.c", RIGHT)]);
    folder.write("Tasks/SUM/Test02/SUM.OUT", "");
    folder.write("Tasks/SUM/Test03/SUM.OUT", "1");
    folder.write("Tasks/SUM/CheckSUM.exe", "MZ");
    folder.run(GRADE).exits(1);
    std::fs::remove_dir_all(folder.path("Tasks/SUM/Test03")).unwrap();
    folder.run(&format!("{GRADE} --checker lines")).exits(0);
    std::fs::remove_file(folder.path("Tasks/SUM/CheckSUM.exe")).unwrap();
    folder.write("Tasks/MAX.zip", "damaged");
    folder.run(GRADE).exits(1);
}

#[test]
fn work_that_cannot_be_read_is_not_missing_and_a_part_is_not_the_whole() {
    let _transcript = transcript::start();
    if !has("gcc") {
        return;
    }
    let folder = contest(&[("A/SUM.c", RIGHT), ("B/work.zip", "damaged")]);
    folder.run(&format!("{GRADE} --sheet a.csv")).exits(1);
    assert!(folder.read("a.csv").contains("2,B,?,0"));
    folder.write("Tasks/config.toml", "[[problem]]\ndir = 'SUM'\npoints = 10");
    folder.run(&GRADE.replace("Tasks", "Tasks/SUM")).exits(1);
    folder
        .run(&format!("{GRADE} --sheet b.csv -c Tasks/config.toml").replace("Tasks ", "Tasks/SUM/Test01 "))
        .exits(1);
}
