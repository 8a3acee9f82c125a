//! Which files are tests, and which are their answers.

use std::path::Path;

use super::{Folder, Listings, Plan};
use crate::base::names::with_slashes;
use crate::load::config;
use crate::model::{Recorder, Test};

/// The tests among `files` as `input>answer`, with `?` after an answer that does not exist.
fn tests_among(files: &str, keys: &str, planned: Option<usize>) -> (String, Vec<String>) {
    let root = tempfile::tempdir().unwrap();
    for name in files.split_whitespace() {
        crate::store::write_whole(&root.path().join("p").join(name), b"").unwrap();
    }
    let text = format!("[[problem]]\ndir = 'p'\n{keys}");
    let config = config::parse(text.as_bytes(), &root.path().join("config.toml")).unwrap();
    let problem = config.select(&[], &Default::default()).unwrap().remove(0);
    let warnings = Recorder::default();
    let manifest = crate::store::Manifest::load(&config.state);
    let listings = Listings::new(&[], &config.out, planned.is_some());
    let plan = planned.map(|count| Plan { count, manifest: &manifest });
    let folder = Folder::assemble(&problem, &listings, plan, &warnings);
    let name = |path: &Path| with_slashes(path.strip_prefix(&problem.dir).unwrap());
    let show = |test: &Test| {
        let mark = if test.beside.exists { "" } else { "?" };
        format!("{}>{}{mark}", name(&test.input), name(&test.beside.path))
    };
    (folder.tests.iter().map(show).collect::<Vec<_>>().join(" "), warnings.0.into_inner().unwrap())
}

#[rustfmt::skip]
const FOUND: &[(&str, &str, &str, usize)] = &[
    ("T1/A.INP T1/a.out t2/a.Inp", "", "T1/A.INP>T1/a.out t2/a.Inp>t2/a.Out?", 0),
    ("10.inp 2.inp notes.txt .3.inp", "", "2.inp>2.out? 10.inp>10.out?", 0),
    ("a.inp b.in", "", "a.inp>a.out?", 1),
    ("a.in a.ans", "", "a.in>a.ans", 0),
    ("a.in a.ans a.out", "", "a.in>a.ans", 0),
    ("P.IN0 P.IN1", "", "P.IN0>P.OU0? P.IN1>P.OU1?", 0),
    ("P.IN0 P.AN0 P.IN1", "", "P.IN0>P.AN0 P.IN1>P.AN1?", 0),
    ("a.txt b.inp", "input_ext = 'txt'\noutput_ext = 'Sol'", "a.txt>a.Sol?", 0),
    ("BAI1.INP BAI2.INP", "files = 'bai1*'", "BAI1.INP>BAI1.OUT?", 0),
    ("a.in a.ans b.in", "", "a.in>a.ans b.in>b.ans?", 0),
    ("x.in.1 x.out.1 X.IN.2a x.in.1.bak", "", "x.in.1>x.out.1 X.IN.2a>X.OUT.2a?", 0),
    ("1/input.INP 1/output.out 2/Input.inp", "", "1/input.INP>1/output.out 2/Input.inp>2/Output.out?", 0),
    ("big/input.txt small/INPUT.TXT", "", "big/input.txt>big/output.txt? small/INPUT.TXT>small/OUTPUT.TXT?", 0),
    ("input.txt t1/input.txt t1/output.txt", "", "t1/input.txt>t1/output.txt", 1),
    ("input.txt 01 02 notes.txt", "", "", 2),
    ("a.inp input.txt 01", "", "a.inp>a.out?", 0),
    ("a.inp input.txt output.txt", "", "a.inp>a.out?", 1),
    ("tests/01 tests/01.a tests/02", "", "tests/01>tests/01.a tests/02>tests/02.a?", 0),
    ("input.000 output.000", "", "input.000>output.000", 0),
    ("I.1 I.2", "", "I.1>O.1? I.2>O.2?", 0),
    ("input/input0.txt", "", "input/input0.txt>output/output0.txt?", 0),
    ("In/1.in In/2.in OUT/1.out", "", "In/1.in>OUT/1.out In/2.in>OUT/2.out?", 0),
    ("in/1.in", "", "in/1.in>in/1.out?", 0),
    ("input/a.txt output/a.txt", "", "input/a.txt>output/a.txt", 0),
    ("t/a t/a.a t/b/c", "input_pattern = 't/*'\noutput_pattern = 't/*.a'", "t/a>t/a.a t/b/c>t/b/c.a?", 0),
    ("t/01 t/02", "input_pattern = 't/*'", "t/01>t/01.a? t/02>t/02.a?", 0),
    ("ĐE\u{302}\u{300}/1", "input_pattern = 'Đề\\*'\noutput_pattern = 'Giải/*'", "ĐE\u{302}\u{300}/1>Giải/1?", 0),
    ("ab a1b", "input_pattern = 'a*b'\noutput_pattern = '*/x'", "a1b>1/x?", 0),
    ("1.in 1.ok 1.out 2.in 2.ok 3.in", "", "1.in>1.ok 2.in>2.ok 3.in>3.ok?", 0),
    ("1.in 1.xyz 2.in 2.xyz 3.in 3.xyz", "", "1.in>1.xyz 2.in>2.xyz 3.in>3.xyz", 0),
    ("1.in 1.x 1.y 2.in 2.x 2.y 3.in 3.x 3.y", "", "1.in>1.out? 2.in>2.out? 3.in>3.out?", 0),
    ("1.in 1.txt 1.my 2.in 2.txt 2.my 3.in 3.txt 3.my", "", "1.in>1.out? 2.in>2.out? 3.in>3.out?", 0),
    ("1.kap 1.par 2.kap 2.par 3.kap 3.par", "", "", 0),
    ("in_1.txt out_1.txt in_2a.txt index.txt", "", "in_1.txt>out_1.txt in_2a.txt>out_2a.txt?", 0),
    ("ent/1.txt ent/2.txt Salida/1.txt Salida/2.txt", "", "ent/1.txt>Salida/1.txt ent/2.txt>Salida/2.txt", 0),
    ("1.inp deep/2.inp", "[[problem]]\ndir = 'p/deep'", "1.inp>1.out?", 0),
];

#[test]
fn inputs_are_found_and_paired_with_their_answers() {
    for &(files, keys, expected, warnings) in FOUND {
        let (found, warned) = tests_among(files, keys, None);
        assert_eq!((&found[..], warned.len()), (expected, warnings), "{files}");
    }
}

#[rustfmt::skip]
const PLANNED: &[(&str, &str)] = &[
    ("notes.txt", "Test01/p.INP>Test01/p.OUT? Test02/p.INP>Test02/p.OUT?"),
    ("test0.in test0.out", "test0.in>test0.out test1.in>test1.out?"),
    ("T001/bai1.Inp", "T001/bai1.Inp>T001/bai1.Out? T002/bai1.Inp>T002/bai1.Out?"),
    ("x.in.1 x.dummy.in.1 x.dummy.in.2", "x.in.1>x.out.1? x.in.2>x.out.2?"),
    ("01 01.a", "01>01.a 02>02.a?"),
    ("in/1.in out/1.out", "in/1.in>out/1.out in/2.in>out/2.out?"),
    ("input.txt output.txt", "Test01/input.txt>Test01/output.txt? Test02/input.txt>Test02/output.txt?"),
    ("1/a1.inp 2/a2.inp 3/a3.inp", "1/a1.inp>1/a1.out? 2/a2.inp>2/a2.out?"),
];

#[test]
fn planned_tests_follow_the_folders_numbering() {
    for &(files, expected) in PLANNED {
        assert_eq!(tests_among(files, "", Some(2)).0, expected, "{files}");
    }
}

#[test]
fn a_number_that_counts_no_tests_is_not_carried_on() {
    let cases = [
        ("sample/BAI1.INP", "Test01/BAI1.INP"),
        ("BAI1.INP", "Test01/BAI1.INP"),
        ("mine/bai1.inp", "Test01/BAI1.inp"),
        ("sample1.in sample2.in", "Test01/BAI1.in"),
        ("VD/Test01/BAI1.INP VD/Test02/BAI1.INP", "Test01/BAI1.INP"),
        ("n1.in n1000.in", "Test01/BAI1.in"),
        ("2024/a.in", "Test01/BAI1.in"),
        ("01_small.in 02_big.in", "Test01/BAI1.in"),
        ("a1.in test2.in test3.in", "test1.in"),
        ("examples/1.in examples/2.in tests/3.in", "tests/1.in"),
        ("BAI1_2.in", "BAI1_1.in"),
        ("Test02/BAI1.INP sample/BAI1.INP", "Test01/BAI1.INP"),
    ];
    for (files, first) in cases {
        assert_eq!(tests_among(files, "name = 'BAI1'", Some(1)).0.split('>').next(), Some(first), "{files}");
    }
}

#[test]
fn a_shared_listing_gives_each_problem_what_its_own_would() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..40 {
        let root = tempfile::tempdir().unwrap();
        let mut pick = |words: &'static str| random.choice(words.split(' ').collect::<Vec<_>>()).unwrap();
        for _ in 0..25 {
            let name = [
                pick("p p p/Test01 p/Test02 p/deep"),
                "/",
                pick("a A b a1 a2 a.b"),
                pick(".inp .INP .out .Ans .in0 .an0"),
            ];
            crate::store::write_whole(&root.path().join(name.concat()), b"").unwrap();
        }
        let table =
            |(dir, name, files)| format!("[[problem]]\ndir = '{dir}'\nname = '{name}'\nfiles = '{files}'\n");
        let tables = [("p", "a", "a.inp"), ("p", "b", "b*"), ("p", "c", "a[0-9].*"), ("p/deep", "d", "a*")];
        let config =
            config::parse(tables.map(table).concat().as_bytes(), &root.path().join("c.toml")).unwrap();
        let paths =
            [pick("p p/Test01 p/a.inp"), pick("p/Test02 p/Test02/b.inp")].map(|path| root.path().join(path));
        let problems = config.select_even_missing(&paths, &Default::default()).unwrap();
        let manifest = crate::store::Manifest::load(&config.state);
        for plan in [None, Some(Plan { count: 2, manifest: &manifest })] {
            for problem in &problems {
                let found = |known| {
                    let listings = Listings::new(known, &config.out, plan.is_some());
                    let folder = Folder::assemble(problem, &listings, plan, &Recorder::default());
                    let pair = |test: Test| (test.input, test.beside.path, test.beside.exists);
                    let tests: Vec<_> = folder.tests.into_iter().map(pair).collect();
                    (tests, folder.orphans, folder.has_answers_beside)
                };
                assert_eq!(found(&problems), found(&[]), "{}", problem.name);
            }
        }
    }
}
