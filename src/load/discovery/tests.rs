//! The problems and programs that are found in a tree.

use super::{config_text, problems_under};
use crate::load::config;
use crate::model::Recorder;
use crate::store::write_whole;

/// The keys of each problem, with `;` between problems. `files` are empty.
fn discovered(files: &str) -> String {
    let root = tempfile::tempdir().unwrap();
    let root = root.path().join("root");
    files.split_whitespace().for_each(|name| write_whole(&root.join(name), b"").unwrap());
    let text = config_text(&problems_under(&root, &Recorder::default()));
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
    ("J/Sub1/1.inp J/Sub2/1.inp", "dir=J"),
    ("H/Cau1/CAU01.INP H/Cau2/CAU02.INP", "dir=H/Cau1; dir=H/Cau2"),
    ("I/Bài1.inp I/Bài2.inp", "dir=I files=Bài1.inp name=Bài1; dir=I files=Bài2.inp name=Bài2"),
    ("2023/S/1.inp 2024/S/1.inp", "dir=2023/S name=2023-S; dir=2024/S name=2024-S"),
    ("Makefile.in E/1.in", "dir=E"),
    ("out/p/1.inp .git/1.inp it's\u{FFFD}/1.inp", "dir=it's\u{FFFD}"),
];

#[rustfmt::skip]
const PROGRAMS: &[(&str, &str)] = &[
    ("SUM/T1/SUM.INP sum.cpp", "dir=SUM solution=sum.cpp"),
    ("SUM/T1/SUM.INP SUM/Sum.pas far/sum.c", "dir=SUM solution=SUM/Sum.pas"),
    ("SUM/tests/1.inp SUM/tests/2.inp SUM/main.py SUM/check.cpp", "dir=SUM/tests solution=SUM/main.py checker=SUM/check.cpp"),
    ("SUM/T1/SUM.INP code/sum.c code/sum_checker.c", "dir=SUM solution=code/sum.c checker=code/sum_checker.c"),
    ("SUM/T1/SUM.INP a/sum.c b/sum.c", "dir=SUM # solution=a/sum.c # solution=b/sum.c"),
    ("a/b/c/d/BAI1/1.inp x/bai1.c", "dir=a/b/c/d/BAI1"),
];

#[test]
fn each_tree_gives_its_problems_and_their_programs() {
    for (files, expected) in LAYOUTS.iter().chain(PROGRAMS) {
        assert_eq!(discovered(files), *expected, "{files}");
    }
}
