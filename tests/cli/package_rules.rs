//! A package is read whole: each key counts or is refused, and the judge's own rules give the score.

use std::io::Write;

use crate::folder::Folder;
use crate::tools::has;
use crate::{themis, transcript};

type Files<'a> = &'a [(&'a str, &'a str)];

/// Each format finds the tests 1, 2 and 3 under its own names. An answer is its input.
fn package(files: Files) -> Folder {
    let folder = Folder::with(&[("not2.py", "print(input().replace('2', '0'))")]);
    for n in 1..=3 {
        let kattis = format!("data/secret/g{n}/t");
        let names = [
            [format!("tests/0{n}"), format!("tests/0{n}.a")],
            [format!("input/input{}.txt", n - 1), format!("output/output{}.txt", n - 1)],
            [format!("{kattis}.in"), format!("{kattis}.ans")],
            [format!("{n}.in"), format!("{n}.out")],
        ];
        for name in names.concat() {
            folder.write(format!("p/{name}"), format!("{n}\n"));
        }
    }
    for (name, text) in files {
        folder.write(format!("p/{name}"), text);
    }
    folder
}

#[track_caller]
fn score(folder: &Folder, arguments: &str, code: i32) -> f64 {
    let run = folder.run(&format!("judge {arguments} --time-limit 9 --json")).exits(code);
    run.events("summary")[0]["scores"][0]["score"].as_f64().unwrap()
}

#[track_caller]
fn assert_says(folder: &Folder, arguments: &str, code: i32, words: &str) {
    let output = folder.command(arguments).output().unwrap();
    let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(output.status.code() == Some(code) && said.contains(words), "{arguments}: {words}: {said}");
}

const POLYGON: &str = "<problem><judging><testset name='tests'><tests><test group='a' points='10'/>\
    <test group='b' points='20'/><test group='b' points='20'/></tests><groups><group name='b'><dependencies>\
    <dependency group='a'/></dependencies></group></groups></testset></judging><files><resources><file path='c.py'><stages>\
    <stage/></stages><assets><asset/></assets></file></resources><executables><executable></executable></executables></files>\
    <assets><checker><source path='c.py'/></checker><validators><validator><source path='v.py'/></validator>\
    <validator><source path='w.py'/></validator></validators><solutions><solution tag='do-not-run'><extra-tags>\
    <extra-tag/></extra-tags></solution></solutions></assets></problem>";
const CMS: &str = "time_limit: 9\ninfile: ''\noutfile: ''\n";
const CASE: &str = "test_cases: [{in: 1.in, out: 1.out}]\n";

#[test]
fn an_unknown_key_is_refused_at_every_level() {
    transcript::leave_out("every refusal has the same words");
    let yaml = [
        ("task.yaml", "{time_limit: 1, @}"),
        ("problem.yaml", "{@}"),
        ("problem.yaml", "limits: {@}"),
        ("problem.yaml", "limits: {time_multipliers: {@}}"),
        ("problem.yaml", "grading: {@}"),
        ("problem.yaml", "scoring: {@}"),
        ("problem.yaml", "validation: {@}"),
        ("data/testdata.yaml", "{@}"),
        ("data/secret/g2/test_group.yaml", "{@}"),
        ("data/secret/testdata.yaml", "input_validator_flags: {@}"),
        ("data/secret/g1/t.yaml", "{@}"),
        ("submissions/submissions.yaml", "{@}"),
        ("submissions/submissions.yaml", "accepted: {@}"),
        ("submissions/submissions.yaml", "accepted: {secret/g1: {@}}"),
        ("domjudge-problem.ini", "oddity = 1"),
        ("init.yml", "{test_cases: [{in: 1.in}], @}"),
        ("init.yml", "test_cases: [{in: 1.in, @}]"),
        ("init.yml", "test_cases: [{batched: [{in: 1.in}], @}]"),
        ("init.yml", "test_cases: [{batched: [{in: 1.in, @}]}]"),
        ("init.yml", "test_cases: [{generator: {source: 1.in, @}}]"),
        ("init.yml", "test_cases: {@}"),
    ];
    let mut cases: Vec<_> = yaml.iter().map(|(file, text)| (*file, text.replace('@', "oddity: 1"))).collect();
    let beside_cases = ["file_io: {@}", "checker: {@}", "checker: {args: {@}}", "signature_grader: {@}"];
    for text in beside_cases
        .into_iter()
        .chain(["interactive: {type: testlib, @}", "pretest_test_cases: [{in: 1.in, @}]"])
    {
        cases.push(("init.yml", CASE.to_owned() + &text.replace('@', "oddity: 1")));
    }
    for (end, _) in POLYGON.match_indices('>') {
        let start = POLYGON[..end].trim_end_matches('/');
        let (inserted, place) = match POLYGON[..end].rfind('<') {
            Some(open) if POLYGON[open..].starts_with("</") => ("<oddity/>", open),
            _ => (" oddity='1'", start.len()),
        };
        cases.push(("problem.xml", [&POLYGON[..place], inserted, &POLYGON[place..]].concat()));
    }
    for (file, text) in cases {
        let folder = package(&[(file, &text)]);
        if file.contains('/') {
            folder.write("p/problem.yaml", "name: P");
        }
        assert_says(&folder, "check p", 2, "`oddity`");
    }
    for (attributes, tests) in [("oddity='1'", ""), ("", "<oddity/>"), ("", "<TestCase oddity='1'/>")] {
        let folder = Folder::with_mazes(&["p/1.inp"]);
        folder.write("p/Settings.cfg", themis::settings(attributes, tests));
        assert_says(&folder, "run p --type robot", 1, "`oddity`");
    }
}

#[test]
fn yaml_means_what_pyyaml_takes_it_for() {
    transcript::leave_out("the arguments are all that counts");
    if !has("python3") {
        return;
    }
    let written = "1e5, 1.0e+3, 2.50e-7, Y, no, 010, 019, 0x1f, 1_000, 1:30, 0o7, -.5, +4, ~, '01', !!str 07, 99999999999999999999";
    let given = "1e5 1000.0 2.5e-07 Y False 8 019 31 1000 90 0o7 -.5 4 None 01 07 99999999999999999999\n";
    let init = format!(
        "usual: &u {{generator: no.py, generator: g.py}}\ntest_cases: [{{<<: *u, generator_args: [{written}]}}]"
    );
    let folder = package(&[("init.yml", &init), ("g.py", "import sys\nprint(*sys.argv[1:])")]);
    folder.run("gen p --solution not2.py").exits(0);
    assert_eq!(folder.read("p/generated/1.in"), given);
}

#[test]
fn each_judge_scores_by_its_own_rules() {
    transcript::leave_out("only the scores count");
    if !has("python3") {
        return;
    }
    let halves = format!(
        "{CMS}n_input: 3\nscore_type: GroupMin\nscore_type_parameters: [[1.5, 1], [7, 1], [1.5, ['002']]]\n"
    );
    let secret = "data/secret/testdata.yaml";
    let scoring = ("problem.yaml", "type: scoring");
    let half = "import sys\nsaid, answer = [open(name).read() for name in sys.argv[2:4]]\n\
        code = 0 if said == answer else 7 if said == '0\\n' else 1\n\
        print({0: 'ok', 7: 'points 0.5', 1: 'wrong answer'}[code], file=sys.stderr)\nsys.exit(code)";
    let batches = "checker: {name: bridged, args: {files: c.py, type: testlib}}\ntest_cases:\n\
        - {points: 4, batched: [{in: 2.in, out: 2.out}]}\n- {points: 6, dependencies: [1], batched: [{in: 1.in, out: 1.out}]}";
    let by_group = "import sys\nassert sys.argv[4:7] == ['--testset', 'tests', '--group']\n\
        words = [open(name).read() for name in sys.argv[2:4]]\nsys.exit(words[0] not in (words[1], '0\\n' if sys.argv[7] == 'b' else 0))";
    let cases: [(Files, f64); 10] = [
        (&[("task.yaml", CMS)], 67.0),
        (&[("task.yaml", &format!("{CMS}score_precision: 1"))], 66.7),
        (&[("task.yaml", &halves)], 3.0),
        (&[("task.yaml", &format!("{halves}score_mode: max_subtask"))], 4.0),
        (&[scoring, (secret, "on_reject: continue")], 0.0),
        (&[scoring, (secret, "on_reject: continue\ngrader_flags: always_accept")], 2.0),
        (
            &[
                ("problem.yaml", "type: scoring\ngrading: {on_reject: grade, accept_score: 5}"),
                (secret, "grader_flags: accept_if_any_accepted"),
            ],
            10.0,
        ),
        (&[("init.yml", batches), ("c.py", half)], 6.5),
        (&[("problem.xml", POLYGON), ("c.py", half)], 30.5),
        (&[("problem.xml", POLYGON), ("c.py", by_group)], 50.0),
    ];
    for (files, expected) in cases {
        assert_eq!(
            score(&package(files), "p -p not2.py", i32::from(expected != 50.0)),
            expected,
            "{files:?}"
        );
    }
    let scaled = package(&[("problem.xml", POLYGON), ("c.py", half)]);
    assert_eq!(score(&scaled, "p -p not2.py --points 100", 1), 61.0);
    assert_says(&package(&[("task.yaml", CMS)]), "pack themis p --to t", 2, "`score_precision`");
    let other_language = package(&[("problem.yaml", "languages: [c, cpp]")]);
    assert_says(&other_language, "judge p -p not2.py --time-limit 9", 1, "does not allow this language");
}

#[test]
fn a_verdict_that_depends_on_the_judge_is_not_given() {
    transcript::leave_out("only the remedies count");
    if !has("python3") {
        return;
    }
    for (checker, answer, settled) in [("standard", "1 1", "words"), ("linecount", "1\n9", "filled-lines")] {
        let folder = package(&[("init.yml", &format!("{CASE}checker: {checker}")), ("1.out", answer)]);
        folder.write("a.py", "print(1)\nprint(1)");
        assert_says(&folder, "judge p -p a.py --time-limit 9", 1, &format!("--checker {settled}"));
        let is_right = checker == "standard";
        assert_eq!(
            score(&folder, &format!("p -p a.py --checker {settled}"), i32::from(!is_right)),
            f64::from(is_right)
        );
    }
    let both = format!("{CASE}checker: floats\ninteractive: {{files: i.py, type: testlib}}");
    assert_says(&package(&[("init.yml", &both), ("i.py", "")]), "judge p -p not2.py", 2, "interactor's log");
}

#[test]
fn every_validator_runs_on_every_test_or_check_fails() {
    transcript::leave_out("only the verdicts count");
    if !has("python3") {
        return;
    }
    let at_most = "import sys\nsys.exit(42 if int(input()) <= int(sys.argv[1]) else 43)";
    let folder = package(&[
        ("problem.yaml", "problem_format_version: 2025-09"),
        ("input_validators/a.py", "exit(42)"),
        ("input_validators/b/main.py", at_most),
        ("data/secret/test_group.yaml", "input_validator_args: {b: ['1']}"),
        ("data/secret/g3/t.yaml", "input_validator_args: {b: ['3']}"),
    ]);
    folder.run("check p --json").exits(1).gives(&["unverified", "invalid-input", "unverified"]);
    folder.write("p/data/secret/test_group.yaml", "input_validator_args: ['3']");
    folder.run("check p").exits(0);
    for format in ["kattis", "polygon"] {
        assert_says(&folder, &format!("pack {format} p --to {format}.zip --lossy"), 0, "main.py");
    }
    folder.write("p/input_validators/c.ctd", "EOF");
    assert_says(&folder, "check p", 1, "c.ctd");
    folder.run("check p --validator p/input_validators/a.py").exits(0);

    let not_in_b = "import sys\nassert sys.argv[-1] != 'b'";
    let folder = package(&[("problem.xml", POLYGON), ("c.py", ""), ("v.py", ""), ("w.py", not_in_b)]);
    folder.run("check p --checker words --json").exits(1).gives(&[
        "unverified",
        "invalid-input",
        "invalid-input",
    ]);
}

#[test]
fn another_testset_is_taken_in_or_refused() {
    transcript::leave_out("only the counts of tests matter");
    let xml = |test| {
        let main = format!("<testset name='tests'><tests>{test}</tests></testset>");
        format!(
            "<problem><judging>{main}<testset name='more'><test-count>2</test-count></testset></judging></problem>"
        )
    };
    let folder = package(&[("problem.xml", &xml("<test/>"))]);
    for (name, text) in [("01", "1\n"), ("01.a", "1\n"), ("02", "7\n"), ("02.a", "7\n")] {
        folder.write(format!("p/more/{name}"), text);
    }
    folder.run("check p --json").exits(0).gives(&["unverified"; 2]);
    folder.write("p/problem.xml", xml("<test points='5'/>"));
    assert_says(&folder, "check p", 2, "`more`");
}

#[test]
fn programs_are_built_as_their_judge_builds_them() {
    transcript::leave_out("only the verdicts count");
    if !has("g++") || !has("gcc") || !has("python3") {
        return;
    }
    let echo = |condition| {
        format!(
            "#include <stdio.h>\nint same(int);\nint main(void) {{\n#if {condition}\nint n; scanf(\"%d\", &n); printf(\"%d\\n\", n);\n#endif\nreturn 0; }}"
        )
    };
    for (file, text, name) in [("task.yaml", CMS, "EVAL"), ("init.yml", CASE, "ONLINE_JUDGE")] {
        let folder = package(&[(file, text)]);
        folder.write("a.c", echo(name));
        score(&folder, "p -p a.c", 0);
    }
    // GCC has C++20 from version 8. An older one must at least get its own newest standard.
    let main = echo("BUILT && __cplusplus > (__GNUC__ < 8 && !defined __clang__ ? 201103L : 201703L)")
        .replace(", n);", ", same(n));");
    let folder = package(&[
        ("problem.yaml", "name: P"),
        ("submissions/accepted/two/main.cpp", &main),
        ("submissions/accepted/two/lib/same.cpp", "int same(int n) { return n; }"),
        (
            "submissions/accepted/two/build",
            "#!/bin/sh\ncd \"$(dirname \"$0\")\"\ng++ -DBUILT -o run *.cpp lib/*.cpp",
        ),
    ]);
    assert_eq!(score(&folder, "p", 0), 3.0);

    let asks = "import sys\nprint(1)\nsaid = sys.stdin.readline()\nprint(0)\nsys.exit(said != '1\\n')";
    let init = format!("{CASE}unbuffered: true\ninteractive: {{files: i.py, type: testlib}}");
    let folder = package(&[("init.yml", &init), ("i.py", asks)]);
    folder.write("a.c", echo("1").replace("return 0", "scanf(\"%d\", &n); return 0"));
    assert_eq!(score(&folder, "p -p a.c", 0), 1.0);
}

#[test]
fn an_archive_gives_the_tests_behind_its_links_and_its_hidden_settings() {
    transcript::leave_out("only the tests count");
    let folder = Folder::new();
    let write = |last_link: &str| {
        let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
        let options = zip::write::SimpleFileOptions::default();
        for (name, text) in [
            ("problem.yaml", "name: P"),
            (".timelimit", "7"),
            ("all/1.in", "1\n"),
            ("all/1.ans", "1\n"),
            ("two", "2\n"),
        ] {
            zip.start_file(name, options).unwrap();
            zip.write_all(text.as_bytes()).unwrap();
        }
        for (name, target) in [
            ("data/secret", "../all"),
            ("all/2.ans", "2.in"),
            ("all/2.in", "../two"),
            ("all/3.txt", last_link),
        ] {
            zip.add_symlink(name, target, options).unwrap();
        }
        folder.write("p.zip", zip.finish().unwrap().into_inner());
    };
    write("1.in");
    folder.run("pack kattis p.zip --to k").exits(0);
    assert_eq!(folder.read("k/domjudge-problem.ini"), "timelimit = 7\n");
    folder.run("check p.zip --json").exits(0).gives(&["unverified"; 2]);
    write("../../outside");
    folder.run("check p.zip").exits(2);
}
