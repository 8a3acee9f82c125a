//! Which source of a setting wins.

use std::io::Write;

use clap::Parser;

use crate::load::Request;
use crate::load::config::{self, Keys};
use crate::model::{Origin, Problem, Recorder};
use crate::store::write_whole;

#[derive(Parser)]
struct Flags {
    #[command(flatten)]
    keys: Keys,
}

/// The problem of two tests. `package` holds the attributes of its `Settings.cfg`, and then of the second test.
fn resolved(flags: &str, keys: &str, package: &str) -> Problem {
    let root = tempfile::tempdir().unwrap();
    for test in ["p/T1/Sum.inp", "p/T2/Sum.inp"] {
        write_whole(&root.path().join(test), b"").unwrap();
    }
    if let Some((common, second)) = package.split_once(';') {
        let mut packer = flate2::write::ZlibEncoder::new(Vec::new(), Default::default());
        write!(packer, "<ExamInformation {common}><TestCase Name='T2' {second}/></ExamInformation>").unwrap();
        write_whole(&root.path().join("p/Settings.cfg"), &packer.finish().unwrap()).unwrap();
    }
    let text = format!("[[problem]]\ndir = 'p'\n{keys}");
    let request = Request {
        needs_solutions: false,
        config: config::parse(text.as_bytes(), &root.path().join("config.toml")).unwrap(),
        paths: Vec::new(),
        flags: Flags::parse_from(["inp2out"].into_iter().chain(flags.split_whitespace())).keys,
        submissions: Vec::new(),
        subtask: None,
        scope: crate::load::Scope::Paths,
    };
    request.problems(&Recorder::default()).unwrap().problems.remove(0)
}

#[test]
fn a_memory_limit_means_the_same_wherever_it_is_written() {
    // The limits of the two tests, and of the jury's programs, in MiB.
    let cases = [
        ("", "", "", Origin::Default, [1024, 1024, 1024]),
        ("--memory-limit 64", "", "", Origin::Declared, [64, 64, 1024]),
        ("", "memory_limit = 64", "", Origin::Declared, [64, 64, 1024]),
        ("", "", "MemoryLimit='64';", Origin::Declared, [64, 64, 1024]),
        ("", "", "MemoryLimit='2048'; MemoryLimit='8'", Origin::Declared, [2048, 8, 2048]),
        ("", "memory_limit = 2048", "MemoryLimit='1'; MemoryLimit='8'", Origin::Declared, [2048; 3]),
        ("--memory-limit 5", "memory_limit = 6", "MemoryLimit='7';", Origin::Declared, [5, 5, 1024]),
    ];
    for (flags, keys, package, origin, expected) in cases {
        let problem = resolved(flags, keys, package);
        let [first, second] = [0, 1].map(|test| problem.contest_limits(Some(&problem.tests[test])));
        let found = [first, second, problem.jury_limits()].map(|limits| limits.memory >> 20);
        assert_eq!((problem.memory_limit.origin, found), (origin, expected), "{flags} {keys} {package}");
    }
}

#[test]
fn the_wall_clock_follows_a_long_time_limit_unless_it_is_declared() {
    let cases =
        [("", "", [1, 30]), ("", "; Timelimit='5'", [5, 50]), ("--time-limit 9 --timeout 2", "", [9, 2])];
    for (flags, package, expected) in cases {
        let problem = resolved(flags, "", package);
        let limits = problem.contest_limits(problem.tests.last());
        assert_eq!([limits.cpu.unwrap().as_secs(), limits.wall.as_secs()], expected, "{flags} {package}");
    }
}

#[test]
fn a_checker_comes_from_its_key_the_type_or_the_package() {
    let words = "EvaluatorName='C4WordsCase.dll';";
    let cases = [
        ("", "", Origin::Default, "Lines"),
        ("", words, Origin::Declared, "Words"),
        ("-t robot", words, Origin::Declared, "robot"),
        ("-t robot --checker bytes", words, Origin::Declared, "Bytes"),
        ("", "EvaluatorName='C7External.dll';", Origin::Declared, "Unavailable"),
    ];
    for (flags, package, origin, expected) in cases {
        let checker = resolved(flags, "", package).checker;
        assert!(checker.origin == origin && format!("{checker:?}").contains(expected), "{checker:?}");
    }
}

#[test]
fn file_names_are_declared_or_guessed_from_the_tests() {
    let cases = [
        ("", "", Origin::Guessed, "Sum.inp", "Sum.out"),
        ("--name X", "", Origin::Default, "X.INP", "X.OUT"),
        ("", "InputFile='A.IN|B.IN' OutputFile='T.ANS';", Origin::Declared, "A.IN B.IN", "T.ANS"),
        ("--input-file in.txt", "InputFile='A.IN';", Origin::Declared, "in.txt", "in.out"),
    ];
    for (flags, package, origin, inputs, outputs) in cases {
        let io = resolved(flags, "", package).io;
        let found = (io.input_files.origin, io.input_files.join(" "), io.output_files.join(" "));
        assert_eq!(found, (origin, inputs.into(), outputs.into()));
    }
}
