//! Packages in the hands of the programs that they are for. `.ci/full judges` installs those.

use crate::folder::{Folder, SUM_IN_C};
use crate::pack::themis_folder;
use crate::pack_adapters::{ADDING, CHECKERS, FUNCTION, INTERACTORS, problem, with_grader};
use crate::pack_subtasks::{SUBTASKS, contest};
use crate::run::Run;
use crate::transcript;

/// Prints its input, but `0` for the numbers in the macro `WRONG`.
const ECHO: &str =
    "#include <stdio.h>\nint main() { int n; scanf(\"%d\", &n); printf(\"%d\\n\", (WRONG) ? 0 : n); }";

const WITH_FILES: &str = r#"#include <stdio.h>
    int main() { freopen("sum.inp", "r", stdin); freopen("sum.out", "w", stdout);
        int a, b; scanf("%d %d", &a, &b); printf("%d\n", a + b); }"#;

/// Runs the shell's `command`, which takes the arguments of `dmoj-cli`, on `problems/p`.
fn dmoj(folder: &Folder, command: &str, source: &str) -> Run {
    let runtime = "{gcc11: /usr/bin/gcc, g++17: /usr/bin/g++}";
    folder.write(
        "judge.yml",
        format!("problem_storage_globs: [{:?}]\nruntime: {runtime}", folder.path("problems/*")),
    );
    folder.write("submission.c", source);
    let arguments = "-c judge.yml --no-ansi --skip-self-test -- submit p C11 submission.c";
    folder.shell(&format!("env -u TMPDIR -u TMP {command} {arguments}")).exits(0)
}

/// The verdict on each test.
fn dmoj_verdicts(folder: &Folder, source: &str) -> Vec<String> {
    let run = dmoj(folder, "dmoj-cli", source);
    let cases = run
        .stdout
        .lines()
        .filter_map(|line| line.trim().strip_prefix("Test case")?.split_whitespace().nth(1));
    let verdicts: Vec<_> = cases.map(String::from).collect();
    assert!(!verdicts.is_empty(), "{}{}", run.stdout, run.stderr);
    verdicts
}

#[test]
#[ignore = "needs dmoj-cli"]
fn dmoj_takes_other_right_answers_and_no_wrong_one() {
    transcript::leave_out("the output that counts is that of other programs");
    let (folder, bishop) = (Folder::new(), include_str!("../programs/bishop.c"));
    folder.run("gen p -t bishop --count 8").exits(0);
    folder.run("pack dmoj p -t bishop --to problems/p").exits(0);
    assert_eq!(dmoj_verdicts(&folder, bishop), ["AC"; 8]);
    assert!(dmoj_verdicts(&folder, &format!("#define STANDS_STILL\n{bishop}")).contains(&"WA".into()));
    folder.run("pack dmoj p --to problems/p --force").exits(0);
    assert!(dmoj_verdicts(&folder, bishop).contains(&"WA".into()), "its answers are not ours");
}

#[test]
#[ignore = "needs dmoj-cli"]
fn dmoj_applies_each_kind_of_checker() {
    transcript::leave_out("the output that counts is that of other programs");
    let folder = themis_folder();
    let cases = [
        ("lines", "a + b + (a == 4)", ["AC", "WA", "AC"]),
        ("bytes", "a + b", ["AC", "AC", "WA"]),
        ("float:0.15", "a + b + 1", ["WA", "AC", "AC"]),
        ("testlib.c", "a + b + a", ["WA", "AC", "WA"]),
    ];
    for (checker, printed, verdicts) in cases {
        folder.run(&format!("pack dmoj SUM --checker {checker} --to problems/p --force --lossy")).exits(0);
        assert_eq!(dmoj_verdicts(&folder, &SUM_IN_C.replace("a + b", printed)), verdicts, "{checker}");
    }
}

#[track_caller]
fn verify(folder: &Folder, arguments: &str) -> Run {
    folder.run(&format!("pack kattis {arguments} --to k --force --lossy")).exits(0);
    folder
        .shell("verifyproblem k -p config data validators submissions")
        .exits(0)
        .prints("k tested: 0 errors")
}

#[test]
#[ignore = "needs verifyproblem"]
fn verifyproblem_finds_no_error_in_a_built_in_type() {
    transcript::leave_out("the output that counts is that of other programs");
    for kind in ["bishop", "checkers", "robot"] {
        let folder = Folder::new();
        folder.run(&format!("gen p -t {kind}")).exits(0);
        verify(&folder, &format!("p -t {kind}"));
    }
}

#[test]
#[ignore = "needs verifyproblem"]
fn verifyproblem_finds_no_error_in_a_themis_folder() {
    transcript::leave_out("the output that counts is that of other programs");
    let folder = themis_folder();
    folder.write("files.c", WITH_FILES);
    folder.write("valid.py", "import sys\na, b = map(int, sys.stdin.read().split())");
    verify(&folder, "SUM -s sum.c").prints("AC (4)");
    verify(&folder, "SUM -s files.c --validator valid.py --checker float:1e-6");
    folder.write("SUM/test2/SUM.out", "2\n");
    folder.write("SUM/test10/sum.out", "10\n");
    verify(&folder, "SUM -s sum.c --checker bytes");
}

/// The tests that programs fail, for each way to give points.
const PARTIAL: [(&str, &[&str]); 2] = [
    (SUBTASKS, &["n == 1", "n == 3", "n == 6", "n == 8 || n == 10", "n == 9", "n == 1 || n > 3"]),
    ("points = 7\ntests = [{ sample = true, count = 2 }]", &["n < 4", "n % 2"]),
];

fn our_score(folder: &Folder, source: &str) -> f64 {
    folder.write("partial.c", source);
    let run = folder.shell("inp2out judge -p partial.c --json --time-limit 10 || true").exits(0);
    run.events("summary")[0]["scores"][0]["score"].as_f64().unwrap()
}

/// `dmoj-cli`, which also prints the batch and the points that it would send to the site for each case.
const DMOJ_WITH_POINTS: &str = "
from dmoj import cli
def report(self, number, result):
    print('POINTS', result.case.batch, result.points)
cli.LocalPacketManager.test_case_status_packet = report
cli.main()";

/// As the site adds them up: a batch earns the least of its cases' points.
fn dmoj_score(folder: &Folder, source: &str, tests: usize) -> f64 {
    folder.write("points.py", DMOJ_WITH_POINTS);
    let run = dmoj(folder, r#""$(dirname "$(command -v dmoj-cli)")/python" points.py"#, source);
    let cases = run.stdout.lines().filter_map(|line| line.strip_prefix("POINTS ")?.split_once(' '));
    let cases: Vec<(_, f64)> = cases.map(|(batch, points)| (batch, points.parse().unwrap())).collect();
    assert!(cases.len() >= tests, "{run}");
    let batches = cases.chunk_by(|a, b| a.0 == b.0 && a.0 != "0");
    batches.map(|batch| batch.iter().map(|case| case.1).fold(f64::MAX, f64::min)).sum()
}

#[test]
#[ignore = "needs dmoj-cli"]
fn dmoj_gives_partial_solutions_our_scores() {
    transcript::leave_out("the output that counts is that of other programs");
    for (keys, faults) in PARTIAL {
        let folder = contest(11, keys);
        folder.run("pack dmoj --to problems/p").exits(0);
        for source in faults.iter().map(|fault| ECHO.replace("WRONG", fault)) {
            let (ours, theirs) = (our_score(&folder, &source), dmoj_score(&folder, &source, 11));
            assert!((ours - theirs).abs() < 1e-5, "{ours} {theirs} {source}");
        }
    }
}

#[test]
#[ignore = "needs dmoj-cli"]
fn dmoj_builds_a_checker_with_its_flags() {
    transcript::leave_out("the output that counts is that of other programs");
    let folder = themis_folder();
    folder.write("testlib.c", folder.read("testlib.c").replace("!=", "DIFFERS"));
    folder.write(
        "config.toml",
        "[[problem]]\ndir = 'SUM'\nchecker = { file = 'testlib.c', flags = ['-DDIFFERS=!='] }",
    );
    for format in ["dmoj", "vnoj"] {
        folder.run(&format!("pack {format} --io streams --to problems/p --force --lossy")).exits(0);
        assert_eq!(dmoj_verdicts(&folder, &SUM_IN_C.replace("a + b", "b")), ["WA", "AC", "WA"]);
    }
}

#[test]
#[ignore = "needs verifyproblem"]
fn verifyproblem_gives_partial_solutions_our_scores() {
    transcript::leave_out("the output that counts is that of other programs");
    for (keys, faults) in PARTIAL {
        let folder = contest(11, keys);
        folder.write("right.c", ECHO.replace("WRONG", "0"));
        folder.run("pack kattis -s right.c --to k").exits(0);
        let sources: Vec<_> = faults.iter().map(|fault| ECHO.replace("WRONG", fault)).collect();
        for (index, source) in sources.iter().enumerate() {
            folder.write(format!("k/submissions/partially_accepted/p{index}.c"), source);
        }
        let run = folder.shell("verifyproblem k -p config data submissions").exits(0);
        for (index, source) in sources.iter().enumerate() {
            // Its total is rounded to a whole number, but its table has two decimals for each group.
            let name = format!("p{index}.c");
            let row = run.stdout.lines().find(|line| line.trim().starts_with(&name)).unwrap();
            let groups = row.split("AC(").skip(1).map(|cell| cell.split_once(')').unwrap().0);
            let theirs: f64 = groups.map(|score| score.parse::<f64>().unwrap()).sum();
            let total: f64 = row.split_whitespace().nth_back(1).unwrap().parse().unwrap();
            let ours = our_score(&folder, source);
            assert!((ours - theirs).abs() < 0.006 && (ours - total).abs() <= 0.5, "{ours} {row}");
        }
    }
}

#[test]
#[ignore = "needs verifyproblem"]
fn verifyproblem_gives_the_validator_its_arguments() {
    transcript::leave_out("the output that counts is that of other programs");
    // `pack` refuses illegal inputs, so the validator takes its limit seriously only under the judge.
    let validator = "import os, sys\nassert sys.argv[1] == sys.argv[2].strip()
assert int(input()) <= int((sys.argv + [9])[3]) or 'AT_JUDGE' not in os.environ";
    let subtasks = |most| {
        format!(
            "subtask = [{{ name = 'a', points = 1, range = [2, 3], validator_args = [{most}] }},
        {{ name = 'b', points = 2, range = [4, 4], needs = ['a'], validator_args = [4] }}]"
        )
    };
    for arguments in ["['on', 'on']", "['a $b', ' a $b']"] {
        for (rest, errors) in [(String::new(), 0), (subtasks(3), 0), (subtasks(2), 2)] {
            let folder =
                contest(4, &format!("validator_args = {arguments}\ntests = [{{ sample = true }}]\n{rest}"));
            folder.write("valid.py", validator);
            folder.run("pack kattis --validator valid.py --to k").exits(0);
            let run = folder.shell("AT_JUDGE=1 verifyproblem k -p config data").exits(errors.min(1));
            run.prints(&format!("k tested: {errors} errors"));
        }
    }
}

/// Each problem with the template of its programs. `MORE` makes one right, partly right or wrong.
fn adapted_problems() -> Vec<(Folder, &'static str)> {
    let subtasks = "subtask = [{ name = 'a', points = 4, range = [1, 1] }, { name = 'b', points = 8, range = [2, 3], scoring = 'min' }]";
    let checkers =
        [CHECKERS[0], CHECKERS[3], CHECKERS[4]].map(|checker| problem("checker", checker, subtasks));
    let interactors = INTERACTORS.map(|interactor| problem("interactor", interactor, subtasks));
    checkers
        .into_iter()
        .chain(interactors)
        .map(|folder| (folder, ADDING))
        .chain([(with_grader(), FUNCTION)])
        .collect()
}

const FAULTS: [&str; 3] = ["0", "n == 2", "5"];

#[test]
#[ignore = "needs dmoj-cli"]
fn dmoj_scores_adapted_checkers_interactors_and_graders_as_we_do() {
    transcript::leave_out("the output that counts is that of other programs");
    for (folder, template) in adapted_problems() {
        folder.run("pack dmoj --to problems/p").exits(0);
        for source in FAULTS.map(|fault| template.replace("MORE", fault)) {
            let (ours, theirs) = (our_score(&folder, &source), dmoj_score(&folder, &source, 3));
            assert!((ours - theirs).abs() < 1e-5, "{ours} {theirs} {source} {}", folder.read("config.toml"));
        }
    }
}

#[test]
#[ignore = "needs verifyproblem"]
fn verifyproblem_scores_adapted_checkers_interactors_and_graders_as_we_do() {
    transcript::leave_out("the output that counts is that of other programs");
    for (folder, template) in adapted_problems() {
        folder.run("pack kattis --to k").exits(0);
        let [right, partial, wrong] = FAULTS.map(|fault| template.replace("MORE", fault));
        folder.write("k/submissions/partially_accepted/partial.c", &partial);
        folder.write("k/submissions/wrong_answer/wrong.c", &wrong);
        let run = folder.shell("verifyproblem k -p config data validators submissions").exits(0);
        let verdict = |name: &str| {
            let line = run.stdout.lines().find(|line| line.contains(name) && line.contains(" OK: "));
            line.unwrap_or_else(|| panic!("{run}")).split(" OK: ").nth(1).unwrap().to_owned()
        };
        for (name, source) in [("right.c", right), ("partial.c", partial)] {
            assert!(verdict(name).starts_with(&format!("AC ({})", our_score(&folder, &source))), "{run}");
        }
        assert!(verdict("wrong.c").starts_with("WA") && our_score(&folder, &wrong) == 0.0, "{run}");
    }
}

#[test]
#[ignore = "needs p2d"]
fn p2d_converts_a_polygon_package_whose_checker_then_works() {
    transcript::leave_out("the output that counts is that of other programs");
    for (folder, _) in adapted_problems() {
        folder.run("pack polygon --to g --lossy").exits(0);
        folder.shell("p2d --code A -y -o d.zip g && python3 -m zipfile -e d.zip d").exits(0);
        assert_eq!(folder.read("d/data/secret/02.in"), "2\n");
        let call = "for n in 2 9; do echo $n | ./jury d/data/secret/02.in d/data/secret/02.ans . >/dev/null; echo $?; done";
        let run = folder.shell(&format!("g++ d/output_validators/*/*.cpp -o jury && {call}"));
        assert_eq!(run.exits(0).stdout, "42\n43\n", "{}", folder.read("config.toml"));
    }
}

/// A sum of numbers, and a sum of the weights of a tree, with subtasks.
fn described_problems() -> [Folder; 2] {
    let array = "input_format = \"n\\na[n]\"\nconstraints = ['1 <= n <= 500', '|a| <= 1e9']";
    let tree = "input_format = \"n\\nn-1 lines: u v w\"
        constraints = ['2 <= n <= 500', '1 <= w <= 1e9', 'tree(n, u, v)']
        subtask = [{ name = 'small', points = 30, constraints = ['n <= 20'] },
            { name = 'path', points = 30, constraints = ['path(n, u, v)'] }, { name = 'all', points = 40 }]";
    let sum = "#include <stdio.h>\n\
        int main() { long long a, sum = 0; while (scanf(\"%lld\", &a) == 1) sum += a; printf(\"%lld\\n\", sum); }";
    [array, tree].map(|keys| {
        let config = format!("[[problem]]\ndir = 'p'\nsolution = 'sum.c'\n{keys}");
        let folder = Folder::with(&[("config.toml", &config), ("sum.c", sum)]);
        folder.run("gen --count 9").exits(0);
        folder
    })
}

#[test]
#[ignore = "needs verifyproblem"]
fn verifyproblem_holds_each_subtask_to_its_description() {
    transcript::leave_out("the output that counts is that of other programs");
    let [array, tree] = described_problems();
    verify(&array, "p");
    verify(&tree, "p").prints("AC (100)");
    let spoil = "printf '4\\n1 2 1\\n1 3 1\\n1 4 1\\n' >\"$(ls k/data/secret/*path/*.in | head -1)\"";
    let run = tree.shell(&format!("{spoil} && verifyproblem k -p data")).exits(1);
    run.prints("`path(n, u, v)` does not hold").prints("k tested: 1 error,");
}

#[test]
#[ignore = "needs p2d"]
fn p2d_converts_a_package_with_a_description() {
    transcript::leave_out("the output that counts is that of other programs");
    for folder in described_problems() {
        folder.run("pack polygon --to g").exits(0);
        folder.shell("p2d --code A -y -o d.zip g && python3 -m zipfile -e d.zip d").exits(0);
        let all =
            "for input in d/data/secret/*.in; do ./valid <$input; echo $?; done; echo 0 | ./valid; echo $?";
        let run = folder.shell(&format!("g++ g/files/validator.cpp -o valid && {all}"));
        assert_eq!(run.exits(0).stdout, "0\n".repeat(9) + "3\n");
    }
}

/// Prints the answer `1\n2\n` in the way of `TEXT`, after `PADDING` blanks.
const PRINTER: &str = "#include <stdio.h>\nint main() { for (int n = 0; n < PADDING; n++) putchar(' '); fputs(\"TEXT\", stdout); }";

/// Each program, with the verdict that DMOJ is to give it.
fn lines_and_limit() -> (Folder, [(String, &'static str); 4]) {
    let folder = contest(1, "checker = 'lines'\noutput_limit = 1");
    folder.write("p/1.out", "1\n2\n");
    let rows =
        [("1 \\n2", "9", "AC"), ("1 2", "0", "WA"), ("1\\n\\n2", "0", "WA"), ("1\\n2", "3 << 20", "OLE")];
    (
        folder,
        rows.map(|(text, padding, verdict)| {
            (PRINTER.replace("TEXT", text).replace("PADDING", padding), verdict)
        }),
    )
}

#[test]
#[ignore = "needs dmoj-cli"]
fn dmoj_keeps_a_declared_comparer_and_output_limit() {
    transcript::leave_out("the output that counts is that of other programs");
    let (folder, programs) = lines_and_limit();
    folder.run("pack dmoj --to problems/p").exits(0);
    for (source, verdict) in programs {
        assert_eq!(dmoj_verdicts(&folder, &source), [verdict], "{source}");
    }
}

#[test]
#[ignore = "needs verifyproblem"]
fn verifyproblem_keeps_a_declared_comparer_and_output_limit() {
    transcript::leave_out("the output that counts is that of other programs");
    let (folder, programs) = lines_and_limit();
    folder.run("pack kattis --to k").exits(0);
    for (index, (source, verdict)) in programs.iter().enumerate() {
        let kind = if *verdict == "AC" { "accepted" } else { "wrong_answer" };
        folder.write(format!("k/submissions/{kind}/s{index}.c"), source);
    }
    // No folder of submissions expects too much output, so that is the one error.
    let run = folder.shell("verifyproblem k -p config submissions").exits(1);
    run.prints("s3.c (C) got OLE").prints("k tested: 1 error,");
}

/// Themis is a Windows program, and there a program's LF becomes CRLF.
#[test]
#[ignore = "needs MinGW and Wine"]
fn windows_takes_what_a_program_prints_for_bytes() {
    transcript::leave_out("the output that counts is that of other programs");
    let folder = contest(1, "checker = 'bytes'");
    folder.run("pack themis --to x").exits(0);
    folder.shell("x86_64-w64-mingw32-g++ -O2 -std=gnu++11 -static x/p/Checkp.cpp -o jury.exe").exits(0);
    for (output, score) in [("1\r\n", "1.00"), ("1\n", "1.00"), ("1 \r\n", "0.00"), ("1", "0.00")] {
        folder.write("w/p.OUT", output);
        let run = folder.shell("printf 'x/p/Test01/\\r\\nw/\\r\\n' | env -u TMPDIR wine jury.exe").exits(0);
        assert_eq!(run.stdout.lines().last().unwrap().trim(), score, "{run}");
    }
}
