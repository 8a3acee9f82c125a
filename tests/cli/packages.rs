//! Packages of Polygon, CMS, Kattis and DMOJ, read with no config.

use std::io::Write;

use crate::folder::Folder;
use crate::tools::has;
use crate::transcript;

const RIGHT: &str = "print(int(input()) * 2)";
/// Wrong on 3 alone.
const PARTIAL: &str = "n = int(input())\nprint(0 if n == 3 else n * 2)";
/// Wrong on 2 alone.
const WEAK: &str = "n = int(input())\nprint(0 if n == 2 else n * 2)";
const GENERATOR: &str = "import sys\nassert len(sys.argv) == 2\nprint(sys.argv[1])";

const POLYGON: &str = r#"<problem short-name="twice"><judging input-file="" output-file=""><testset name="tests">
<time-limit>9000</time-limit><memory-limit>536870912</memory-limit><test-count>4</test-count>
<input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
<tests><test method="manual" sample="true" group="0" points="0"/><test method="generated" cmd="gen 2" group="1" points="30"/>
<test method="generated" cmd="gen 3" group="2" points="50"/><test method="generated" cmd="gen 4" group="2" points="20"/></tests>
<groups><group name="1" points="30" points-policy="complete-group"/>
<group name="2" points-policy="each-test"><dependencies><dependency group="1"/></dependencies></group></groups></testset></judging>
<files><executables><executable><source path="files/gen.py" type="python.3"/></executable></executables></files>
<assets><checker name="std::wcmp.cpp" type="testlib"/><solutions><solution tag="main"><source path="s/right.py"/></solution>
<solution tag="wrong-answer"><source path="s/partial.py"/></solution><solution tag="rejected"><source path="s/weak.py"/></solution>
</solutions></assets></problem>"#;

fn with_programs(files: &[(&str, &str)]) -> Folder {
    Folder::with(&[files, &[("right.py", RIGHT), ("partial.py", PARTIAL), ("weak.py", WEAK)]].concat())
}

fn add_tests(folder: &Folder, numbers: &[u32], names: impl Fn(usize) -> [String; 2]) {
    for (place, number) in numbers.iter().enumerate() {
        let [input, answer] = names(place);
        folder.write(input, format!("{number}\n"));
        folder.write(answer, format!("{}\n", number * 2));
    }
}

fn zip(folder: &Folder, dir: &str, top: &str, name: &str) {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (file, bytes) in folder.snapshot(dir) {
        zip.start_file(format!("{top}{file}"), zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(&bytes).unwrap();
    }
    folder.write(name, zip.finish().unwrap().into_inner());
}

#[track_caller]
fn points(folder: &Folder, arguments: &str, code: i32) -> Vec<f64> {
    let run = folder.run(&format!("judge {arguments} --json")).exits(code);
    let summary = &run.events("summary")[0];
    summary["scores"].as_array().unwrap().iter().map(|score| score["score"].as_f64().unwrap()).collect()
}

/// Those of the right, the partial and the weak program.
#[track_caller]
fn scores(folder: &Folder, arguments: &str) -> Vec<f64> {
    points(folder, &format!("{arguments} --program right.py --program partial.py --program weak.py"), 1)
}

fn polygon() -> Folder {
    with_programs(&[
        ("p/problem.xml", POLYGON),
        ("p/tests/01", "1\n"),
        ("p/files/gen.py", GENERATOR),
        ("p/s/right.py", RIGHT),
        ("p/s/partial.py", PARTIAL),
        ("p/s/weak.py", WEAK),
    ])
}

#[test]
fn a_polygon_package_is_generated_judged_and_packed() {
    let _transcript = transcript::start();
    if !has("python3") {
        return;
    }
    let folder = polygon();
    folder.run("check p").exits(1);
    folder.run("gen p").exits(0);
    assert_eq!(
        [folder.read("p/tests/01.a"), folder.read("p/tests/04"), folder.read("p/tests/04.a")],
        ["2\n", "4\n", "8\n"]
    );
    assert_eq!(points(&folder, "p", 0), [100.0, 50.0, 0.0]);
    assert_eq!(points(&folder, "p --points 10", 0), [10.0, 5.0, 0.0]);
    zip(&folder, "p", "twice-3/", "polygon.zip");
    folder.run("check polygon.zip").exits(0);
    folder.run("pack themis polygon.zip --to contest --lossy").exits(0);
    assert_eq!(points(&folder, "contest/polygon --program right.py --io streams", 0), [100.0]);
    for format in ["kattis", "dmoj"] {
        folder.run(&format!("pack {format} polygon.zip --to {format}")).exits(0);
        assert_eq!(scores(&folder, format), [100.0, 50.0, 0.0], "{format}");
    }
    folder.run("init --dry-run").exits(0);
}

#[test]
fn a_cms_task_has_its_subtasks_from_gen_or_from_its_keys() {
    let _transcript = transcript::start();
    if !has("python3") {
        return;
    }
    let task = "name: twice\ntime_limit: 9\ninfile: ''\noutfile: ''\n";
    let folder = with_programs(&[
        ("c/task.yaml", task),
        (
            "c/gen/GEN",
            "#ST: 0\n#COPY: att/1.txt\n#ST: 30\n#STNAME: small\n2 # note\n#ST: 70\n#STDEP: small\n3\n4\n",
        ),
        ("c/att/1.txt", "1\n"),
        ("c/gen/generator.py", GENERATOR),
        (
            "c/gen/validator.py",
            "import sys\nassert int(open(sys.argv[1]).read()) <= [0, 1, 2, 4][int(sys.argv[2])]",
        ),
        ("c/sol/solution.py", RIGHT),
        ("c/sol/slip.py", &format!("# @check-accepted: small\n# @check-wrong-answer: 2\n{PARTIAL}")),
        (
            "d/task.yaml",
            &format!("{task}n_input: 3\nscore_type: GroupMin\nscore_type_parameters: [[40, 1], [60, 2]]\n"),
        ),
    ]);
    folder.run("gen c").exits(0);
    assert_eq!(points(&folder, "c", 0), [30.0, 100.0]);
    assert_eq!(scores(&folder, "c"), [100.0, 30.0, 0.0]);
    add_tests(&folder, &[2, 2, 3], |n| [format!("d/input/input{n}.txt"), format!("d/output/output{n}.txt")]);
    assert_eq!(scores(&folder, "d"), [100.0, 40.0, 0.0]);
    folder.run("check d --solution right.py --json").exits(0).gives(&["ok", "ok"]);
}

#[test]
fn a_kattis_package_of_2025_has_groups_and_expectations() {
    let _transcript = transcript::start();
    if !has("python3") {
        return;
    }
    let folder = with_programs(&[
        ("k/problem.yaml", "problem_format_version: 2025-09\ntype: scoring\nlimits: {time_limit: 9}\n"),
        ("k/data/secret/g1/test_group.yaml", "max_score: 30\n"),
        (
            "k/data/secret/g2/test_group.yaml",
            "max_score: 70\nscore_aggregation: sum\nrequire_pass: secret/g1\n",
        ),
        ("k/submissions/accepted/right.py", RIGHT),
        ("k/submissions/wrong_answer/partial.py", PARTIAL),
        ("k/submissions/submissions.yaml", "wrong_answer/p*:\n  secret/g1: {permitted: [AC]}\n"),
    ]);
    let names = ["sample/1", "secret/g1/1", "secret/g2/1", "secret/g2/2"];
    add_tests(&folder, &[1, 2, 3, 4], |n| ["in", "ans"].map(|end| format!("k/data/{}.{end}", names[n])));
    assert_eq!(points(&folder, "k", 0), [100.0, 65.0]);
    folder.write("k/submissions/wrong_answer/partial.py", WEAK);
    assert_eq!(points(&folder, "k", 1), [100.0, 0.0]);
}

#[test]
fn an_absolute_tolerance_is_not_a_relative_one() {
    let _transcript = transcript::start();
    if !has("python3") || !has("g++") {
        return;
    }
    let folder = Folder::with(&[
        ("k/problem.yaml", "validator_flags: float_absolute_tolerance 0.01\n"),
        ("k/.timelimit", "9"),
        ("k/data/secret/1.in", "1\n"),
        ("k/data/secret/1.ans", "Yes 1000\n"),
        ("k/submissions/accepted/near.py", "print('YES', 1000.005)"),
        ("k/submissions/wrong_answer/far.py", "print('Yes', 1001)"),
    ]);
    assert_eq!(points(&folder, "k", 0), [1.0, 0.0]);
}

#[test]
fn dmoj_cases_come_from_a_list_or_from_the_names_in_the_archive() {
    let _transcript = transcript::start();
    if !has("python3") {
        return;
    }
    let folder = with_programs(&[("d/init.yml", "archive: data.zip\ncase_points: [25, 75]\n")]);
    let names = ["t.1.1", "t.2.1", "t.2.2"];
    add_tests(&folder, &[2, 3, 4], |n| ["in", "out"].map(|end| format!("data/{}.{end}", names[n])));
    zip(&folder, "data", "", "d/data.zip");
    assert_eq!(scores(&folder, "d --time-limit 9"), [100.0, 25.0, 75.0]);
    // The judge stops at a failed case of 0 points.
    let cases = "- {in: t.1.1.in, out: t.1.1.out, points: 0}\n- {in: t.2.1.in, out: t.2.1.out, points: 4}\n- {in: t.2.2.in, out: t.2.2.out}\n";
    folder.write("d/init.yml", format!("archive: data.zip\ntest_cases:\n{cases}"));
    assert_eq!(scores(&folder, "d --time-limit 9"), [5.0, 1.0, 0.0]);
    folder.run("run d --solution right.py --in-place").exits(2);
}

#[test]
fn on_dmoj_points_are_out_of_the_cases_own_and_an_input_may_be_its_answer() {
    let _transcript = transcript::start();
    let Some(folder) = has("python3").then(Folder::new) else { return };
    let checker = "checker: {name: bridged, args: {files: check.py, type: testlib}}";
    folder.write("d/init.yml", format!("{checker}\ntest_cases: [{{in: 1.txt, out: 1.txt, points: 10}}]"));
    folder.write("d/1.txt", "7\n");
    let verdict = "is_right = open(sys.argv[2]).read() == '7\\n'\nprint('points 5' if is_right else 'wrong answer', file=sys.stderr)";
    folder.write("d/check.py", format!("import sys\n{verdict}\nsys.exit(7 if is_right else 1)"));
    folder.write("echo.py", "print(input())");
    assert_eq!(folder.run("judge d -p echo.py --json --time-limit 9").exits(1).field("score"), ["5.0"]);
}

#[test]
fn a_kattis_validators_score_is_out_of_the_groups_own() {
    let _transcript = transcript::start();
    let Some(folder) = has("python3").then(Folder::new) else { return };
    folder.write("k/problem.yaml", "problem_format_version: 2025-09\ntype: scoring\nlimits: {time_limit: 9}");
    folder.write("k/data/secret/a/test_group.yaml", "max_score: 20\nscore_aggregation: min");
    for name in ["1.in", "1.ans", "2.in", "2.ans"] {
        folder.write(format!("k/data/secret/a/{name}"), "16\n");
    }
    let grade = "said = sys.stdin.read().strip()\nprint(said, file=open(sys.argv[3] + 'score.txt', 'w'))";
    folder.write(
        "k/output_validator/check.py",
        format!("import sys\n{grade}\nsys.exit(42 if said in ('10', '16') else 43)"),
    );
    folder.write("a.py", "print(10)");
    folder.write("b.py", "print(16)");
    let scores = &folder.run("judge k -p a.py -p b.py --json").exits(1).events("summary")[0]["scores"];
    assert_eq!([&scores[0]["score"], &scores[1]["score"]], [10, 16]);
}

#[test]
fn what_is_not_supported_is_refused_by_name() {
    let _transcript = transcript::start();
    let laughs = (1..12).fold("a0: &a0 [x, x]\n".to_owned(), |text, n| {
        text + &format!("a{n}: &a{n} [{}]\n", vec![format!("*a{}", n - 1); 9].join(", "))
    });
    let groups: String = (0..2001).map(|group| format!("<test group='{group}'/>")).collect();
    let case = "test_cases: [{in: 1.in, out: 1.out}]";
    let cases = [
        ("problem.yaml", "type: multi-pass".into()),
        ("problem.yaml", laughs.clone()),
        ("task.yaml", format!("time_limit: 1\n{laughs}")),
        ("init.yml", format!("{case}\n{laughs}")),
        (
            "problem.xml",
            format!("<p><judging><testset name='tests'><tests>{groups}</tests></testset></judging></p>"),
        ),
        ("problem.yaml", format!("a: {}", "[".repeat(100_000))),
        ("problem.yaml", "#".repeat(5 << 20)),
        ("task.yaml", String::new()),
        ("problem.xml", String::new()),
        ("task.yaml", "time_limit: 1\nnum_processes: 2".into()),
        ("task.yaml", "time_limit: 1\noutput_only: true".into()),
        ("init.yml", format!("custom_judge: a.py\n{case}")),
        ("init.yml", format!("points+: '2 * 3'\n{case}")),
        ("init.yml", "generator: a.cpp\ntest_cases: [{generator_in: 1.in}]".into()),
        ("init.yml", "test_cases: [{points: 2, batched: [{in: a, points: 1}]}]".into()),
        ("init.yml", case.replace("1.in", "../secret.in")),
        ("problem.xml", POLYGON.replace("<judging", "<judging run-count=\"2\"")),
        ("problem.xml", POLYGON.replace("tests/%02d.a", "/tmp/%02d.a")),
        ("problem.xml", "<judging>".repeat(100_000)),
    ];
    for (file, text) in cases {
        let folder = Folder::with(&[
            ("p/data/secret/1.in", "1"),
            ("p/input/input0.txt", "1"),
            (&format!("p/{file}"), &text),
        ]);
        folder.run("check p").exits(2);
    }
    let folder = Folder::with(&[
        ("p/init.yml", &format!("checker: sorted\n{case}")),
        ("p/1.in", "1\n"),
        ("p/1.out", "2\n"),
    ]);
    folder.run("pack themis p --to a").exits(2);
    folder.run("pack themis p --to a --checker words").exits(0);
}

#[test]
fn the_files_of_other_tools_make_no_package() {
    let _transcript = transcript::start();
    let folder = Folder::with_mazes(&["t/1.inp"]);
    for file in ["task.yaml", "problem.yaml", "init.yml", "problem.xml"] {
        folder.write(format!("t/{file}"), "tasks: [build");
    }
    folder.run("run t --type robot --json").exits(0).gives(&["created"]);
}

/// Each case is an output, which `cat.py` repeats from the input, and an answer.
fn dmoj_cases(keys: &str, cases: &[[&str; 2]]) -> Folder {
    let folder = Folder::with(&[("cat.py", "import sys\nsys.stdout.write(sys.stdin.read())")]);
    let mut init = format!("---\n# Limits: 9 s\n{keys}\ntest_cases:\n");
    for (number, [output, answer]) in cases.iter().enumerate() {
        folder.write(format!("d/{number}.in"), output);
        folder.write(format!("d/{number}.out"), answer);
        init += &format!("- {{in: {number}.in, out: {number}.out}}\n");
    }
    folder.write("d/init.yml", init);
    folder
}

#[test]
fn the_checkers_of_dmoj_mind_line_breaks_but_no_blank_lines() {
    let _transcript = transcript::start();
    if !has("python3") || !has("g++") {
        return;
    }
    let cases =
        [["\n1  2\n\n3\n", "1 2\n3\n"], ["1\n2\n", "1\n\n2\n"], ["1 2\n", "1\n2\n"], ["1\n2\n", "1 2\n"]];
    for keys in ["checker: floats", ""] {
        let run = dmoj_cases(keys, &cases).run("judge d -p cat.py --json");
        run.exits(1).gives(&["ok", "ok", "wrong-answer", "wrong-answer"]);
    }
    // An output may have a blank line where no answer has, so another judge always needs the checker.
    for cases in [&cases[..1], &cases[..2]] {
        let folder = dmoj_cases("", cases);
        folder.run("pack themis d --to t").exits(0);
        assert!(folder.path("t/d/Checkd.cpp").exists());
        folder.run("pack dmoj d --to again").exits(0);
        assert!(folder.read("again/init.yml").contains("checker: standard"));
    }
    dmoj_cases("checker: identical", &[["1\n", "1\r\n"]]).run("judge d -p cat.py").exits(1);
}

#[test]
fn a_coci_checker_gives_its_part_here_and_through_an_adapter() {
    let _transcript = transcript::start();
    if !has("python3") || !has("g++") {
        return;
    }
    let folder = dmoj_cases("checker: {name: bridged, args: {files: c.cpp, type: coci}}", &[["2\n", "8\n"]]);
    let main = r#"int n = 0; fscanf(fopen(words[2], "r"), "%d", &n);
        fprintf(stderr, "partial %d/8\n", n); return n == 8 ? 0 : n > 0 && n < 8 ? 7 : 1;"#;
    folder.write("d/c.cpp", format!("#include <stdio.h>\nint main(int, char **words) {{ {main} }}"));
    assert_eq!(points(&folder, "d -p cat.py", 1), [0.25]);
    folder.run("pack polygon d --to g").exits(0);
    assert_eq!(points(&folder, "g -p cat.py", 1), [0.25]);
}

#[test]
fn dmoj_counts_and_orders_batches_as_its_judge_does() {
    let _transcript = transcript::start();
    if !has("python3") || !has("g++") {
        return;
    }
    let folder = with_programs(&[]);
    add_tests(&folder, &[1, 2, 3], |n| ["in", "out"].map(|end| format!("d/{n}.{end}")));
    let batch = |n, keys| format!("- {{{keys}batched: [{{in: {n}.in, out: {n}.out}}]}}\n");
    let [first, second, third] =
        [batch(0, ""), batch(1, "points: 3, "), batch(2, "points: 4, dependencies: [1], ")];
    folder.write("d/init.yml", format!("pretest-test-cases:\n{first}test_cases:\n{second}{third}"));
    assert_eq!(scores(&folder, "d --time-limit 9"), [8.0, 4.0, 5.0]);

    add_tests(&folder, &[2, 3], |n| ["in", "out"].map(|end| format!("data/{}.1.{end}", ["big", "1"][n])));
    zip(&folder, "data", "", "e/data.zip");
    let format = |end| format!(r"'(?P<batch>\w+)\.(?P<case>\d+)\.{end}'");
    let keys = format!("input_format: {}, output_format: {}", format("in"), format("out"));
    folder.write("e/init.yml", format!("archive: data.zip\ntest_cases: {{{keys}, case_points: [1, 9]}}"));
    assert_eq!(scores(&folder, "e --time-limit 9"), [10.0, 1.0, 9.0]);
    folder.run("check e --solution right.py").exits(0);
}

#[test]
fn a_task_of_task_maker_has_its_own_defaults_and_dependencies() {
    let _transcript = transcript::start();
    if !has("python3") {
        return;
    }
    let plan = "#ST: 30 # needs a later one\n#STDEP: last\n#COPY: gen/two.txt # note\n#ST: 70\n#STNAME: last\nmake.py 3\nmake.py 4\n";
    let folder = with_programs(&[
        ("c/task.yaml.orig", "time_limit: 9\n"),
        ("c/gen/cases.gen", ""),
        ("c/gen/GEN", plan),
        ("c/gen/two.txt", "2\n"),
        ("c/gen/make.py", GENERATOR),
        ("c/sol/solution.py", RIGHT),
    ]);
    folder.run("gen c").exits(0);
    assert_eq!(scores(&folder, "c"), [100.0, 0.0, 70.0]);
    folder.write("c/task.yaml.orig", "time_limit: 9\nscore_type: sum\n");
    assert_eq!(scores(&folder, "c"), [100.0, 55.0, 90.0]);
    folder.write("c/gen/GEN", "# old line ends\rmake.py 2\r");
    folder.write("c/gen/validator.py", "import sys\nassert sys.argv[2] == '1'");
    folder.run("check c").exits(0);
}

#[test]
fn a_kattis_package_says_what_it_lacks_and_where_a_submission_starts() {
    let _transcript = transcript::start();
    if !has("python3") {
        return;
    }
    let folder = Folder::with(&[
        ("k/problem.yaml", "problem_format_version: 2025-09\nlimits: {time_limit: 9}\n"),
        ("k/generators/generators.yaml", ""),
        ("k/data/sample/1.in", "3\n"),
        ("k/data/sample/1.ans", "6\n"),
        ("k/submissions/accepted/two/main.py", PARTIAL),
        ("k/submissions/accepted/two/start.py", RIGHT),
        (
            "k/submissions/submissions.yaml",
            "accepted/two: {entrypoint: start.py}\nother: {permitted: [WA]}\n",
        ),
    ]);
    folder.run("judge k").exits(0);
    folder.write("k/submissions/accepted/old.disabled/main.py", PARTIAL);
    folder.write("k/data/sample/1.yaml", "input_validator_args: [small]");
    folder.run("judge k").exits(0);
    folder.write("k/submissions/other/right.py", RIGHT);
    folder.run("judge k").exits(1);
    folder.write("k/output_validator/check.py", "exit(42)");
    folder.write("k/output_validator/run", "#!/bin/sh\npython3 check.py $2 0.5\n");
    folder.write("k/output_validator/build", "#!/bin/sh\n");
    folder.run("pack dmoj k --to d").exits(2);
    folder.write("k/data/test_group.yaml", "output_validator_args: [lenient]");
    folder.write("k/data/sample/1.yaml", "output_validator_args: []");
    folder.run("judge k").exits(2);
}
