//! The problems and programs that are found in a tree.

use super::{config_text, search};
use crate::load::config;
use crate::model::Recorder;
use crate::store::write_whole;

/// A source reads its input and is like no other, unless a `kind` follows its name.
fn content(name: &str, kind: &str) -> String {
    match kind {
        _ if !crate::program::is_source(name.as_ref()) => String::new(),
        "" => format!("read(\"{name}\");"),
        "copy" => "read();".into(),
        "idle" => "puts();".into(),
        "checker" => format!("puts(argv[1], \"{name}\");"),
        "driver" => "read(); system(argv[1]);".into(),
        "batch" => "for (;;) fopen(next(), \"r\");".into(),
        input => format!("fopen(\"{input}\", \"r\"); puts(\"{name}\");"),
    }
}

/// The keys of each problem, with `;` between problems. `files` are as [`content`] makes them.
fn discovered(files: &str) -> String {
    let root = tempfile::tempdir().unwrap();
    let root = root.path().join("root");
    for name in files.split_whitespace() {
        let (name, kind) = name.split_once(':').unwrap_or((name, ""));
        write_whole(&root.join(name), content(name, kind).as_bytes()).unwrap();
    }
    let text = config_text(&search(&root, None, &Recorder::default()));
    config::parse(text.as_bytes(), &root.join("config.toml")).unwrap();
    let keys = |table: &str| {
        let lines = table.lines().filter(|line| line.contains(" = "));
        lines.map(|line| line.replace(" = ", "=").replace('"', "")).collect::<Vec<_>>().join(" ")
    };
    text.split("[[problem]]").skip(1).map(keys).collect::<Vec<_>>().join("; ")
}

#[rustfmt::skip]
const LAYOUTS: &[(&str, &str)] = &[
    ("A/Test01/A.INP A/test2/a.inp", "dir=A"),
    ("B/$B01/B.Inp B/$B02/B.Inp", "dir=B"),
    ("D/tests/1.inp D/tests/2.inp", "dir=D/tests"),
    ("J/Sub1/1.inp J/Sub2/1.inp", "dir=J name=Sub1 points=1 files=Sub1/* name=Sub2 points=1 files=Sub2/*"),
    ("J/Sub1/1.inp J/Sub2/1.inp J/3.inp", "dir=J"),
    ("K/sub1_1.inp K/sub1_2.inp K/sub10_1.inp", "dir=K name=sub1 points=2 files=sub1[!0-9]* name=sub10 points=1 files=sub10[!0-9]*"),
    ("L/x.in.1 L/x.in.2a L/x.in.2b L/x.dummy.in.1 L/x.dummy.out.1", "dir=L name=1 points=1 files={x.in.1,x.in.1[a-z]*} name=2 points=2 files={x.in.2,x.in.2[a-z]*}"),
    ("H/Cau1/CAU01.INP H/Cau2/CAU02.INP", "dir=H/Cau1; dir=H/Cau2"),
    ("I/Bài1.inp I/Bài2.inp", "dir=I files=Bài1.inp name=Bài1; dir=I files=Bài2.inp name=Bài2"),
    ("2023/S/1.inp 2024/S/1.inp", "dir=2023/S name=2023-S; dir=2024/S name=2024-S"),
    ("A/test/A.in.1 A/test/A.in.2a A/test/A.dummy.in.1 A/test/A.dummy.out.1 A/test/A.out.2a", "dir=A/test name=1 points=1 files={A.in.1,A.in.1[a-z]*} name=2 points=1 files={A.in.2,A.in.2[a-z]*}"),
    ("C/test/C_1.in C/test/C_2.in C/test/C_dummy_1.in", "dir=C/test"),
    ("S/sum1.in S/sum2.in S/sample.in", "dir=S"),
    ("S/samples/1.in S/tests/1.in S/tests/2.in", "dir=S"),
    ("S/testcase/tc1/input.txt S/testcase/tc2/input.txt", "dir=S/testcase name=S"),
    ("S/in/1.in S/out/1.out T/input/input0.txt T/input/input1.txt", "dir=S; dir=T"),
    ("in/1.in out/1.out out/old/2.in", "dir=."),
    ("bai1/input.txt bai2/input.txt bai3/input.txt bai3/output.txt notes/01 notes/02", "dir=bai3"),
    ("S/01 S/01.a S/Makefile.in", "dir=S files=01"),
    ("S/01.inp S/02.inp S/01/A.inp S/02/A.inp", "dir=S files=A.inp name=A; dir=S files={01.inp,02.inp}"),
    ("Makefile.in E/1.in", "dir=E"),
    ("out/p/1.inp .git/1.inp it's\u{FFFD}/1.inp", "dir=it's\u{FFFD}"),
];

#[rustfmt::skip]
const PROGRAMS: &[(&str, &str)] = &[
    ("SUM/T1/SUM.INP sum.cpp", "dir=SUM solution=sum.cpp"),
    ("SUM/T1/SUM.INP SUM/Sum.pas far/sum.c", "dir=SUM solution=SUM/Sum.pas"),
    ("SUM/tests/1.inp SUM/tests/2.inp SUM/main.py SUM/check.cpp:checker", "dir=SUM/tests solution=SUM/main.py checker=SUM/check.cpp"),
    ("SUM/T1/SUM.INP code/sum.c code/sum_checker.c:checker", "dir=SUM solution=code/sum.c checker=code/sum_checker.c"),
    ("SUM/T1/SUM.INP a/sum.c b/sum.c", "dir=SUM candidates=[a/sum.c, b/sum.c]"),
    ("a/b/c/d/BAI1/1.inp x/bai1.c", "dir=a/b/c/d/BAI1"),
];

/// Each input gets an answer.
#[rustfmt::skip]
const ANSWERED: &[(&str, &str)] = &[
    ("SUM/1.inp SUM/sum.c SUM/sum_trau.c far/sum.c", "dir=SUM solution=SUM/sum.c"),
    ("p/x.inp p/main.c:X.INP", "dir=p solution=p/main.c"),
    ("SUM/1.inp SUM/sum.c:copy SUM/sum2.c:copy", "dir=SUM solution=SUM/sum.c"),
    ("SUM/1.inp SUM/sum.c SUM/sum_ac.c SUM/brute.c", "dir=SUM candidates=[SUM/sum_ac.c, SUM/sum.c, SUM/brute.c]"),
    ("SUM/1.inp a/b/c/sum.c", "dir=SUM candidates=[a/b/c/sum.c]"),
    ("SUM/1.inp a/sum.c:copy b/sum.c:copy", "dir=SUM candidates=[a/sum.c]"),
    ("SUM/1.inp c/slow/sum.c c/an/sum.c c/AC/sum.c", "dir=SUM candidates=[c/AC/sum.c, c/an/sum.c, c/slow/sum.c]"),
    ("A/tests/1.inp A/solution/an.c B/tests/1.inp B/code/main.c", "dir=A/tests candidates=[A/solution/an.c]; dir=B/tests candidates=[B/code/main.c]"),
    ("w/t/u/v/Dãy_Số/1.inp x/DAY-SO.c", "dir=w/t/u/v/Dãy_Số candidates=[x/DAY-SO.c]"),
    ("w/t/u/v/SUM/1.inp x/b1.c:sum.inp y/SUM/an.c z/SumFull.c z/mul.c", "dir=w/t/u/v/SUM candidates=[x/b1.c, z/SumFull.c, y/SUM/an.c]"),
    ("tests/x/2023/B1/1.inp tests/x/2024/B1/1.inp code/2023/b1.c code/2024/b01.c", "dir=tests/x/2023/B1 name=2023-B1 candidates=[code/2023/b1.c]; dir=tests/x/2024/B1 name=2024-B1 candidates=[code/2024/b01.c]"),
    ("code/sum.inp code/sum.c tests/SUM/1.inp", "dir=code solution=code/sum.c; dir=tests/SUM candidates=[code/sum.c]"),
    ("p/1.inp p/p.c:driver p/solve.c:batch p/gen.c p/validator.c p/notes.c:idle p/check.c:driver", "dir=p"),
    ("p/1.inp p/p.c p/check.c", "dir=p solution=p/p.c"),
    ("p/1.inp p/p.c p/check.c:checker", "dir=p candidates=[p/p.c] checker=p/check.c"),
    ("p/1.inp p/p.c p/files/check.c:checker", "dir=p candidates=[p/p.c] checker=p/files/check.c"),
    ("t/SUM/1.inp c/sum.c c/mul.c", "dir=t/SUM candidates=[c/sum.c]"),
    ("t/SUM/1.inp c/an.c", "dir=t/SUM candidates=[c/an.c]"),
    ("d/problem1.in d/problem2.in d/problem.c", "dir=d solution=d/problem.c"),
    ("GEN/1.inp GEN/gen.c", "dir=GEN solution=GEN/gen.c"),
];

#[test]
fn with_answers_only_a_sure_solution_is_chosen() {
    for (files, expected) in ANSWERED {
        let inputs = files.split(' ').filter(|name| !name.contains(':'));
        let answers = inputs.filter_map(|name| Some(format!(" {}.out", name.strip_suffix(".inp")?)));
        assert_eq!(discovered(&format!("{files}{}", String::from_iter(answers))), *expected, "{files}");
    }
}

#[test]
fn each_tree_gives_its_problems_and_their_programs() {
    for (files, expected) in LAYOUTS.iter().chain(PROGRAMS) {
        assert_eq!(discovered(files), *expected, "{files}");
    }
}
