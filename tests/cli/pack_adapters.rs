//! `pack`: checkers and interactors of every protocol, built and called as each judge does it.

use crate::folder::Folder;
use crate::pack_subtasks::{SUBTASKS, contest};
use crate::tools::has;
use crate::transcript;

/// The answer earns 2, and one more than it earns 1.
const GRADE: &str = r#"#include <stdio.h>
#include <stdlib.h>
#include <string.h>
char test[999], work[999];
FILE *in(const char *folder, const char *name, const char *mode) {
    char path[999];
    return fopen(strcat(strcpy(path, folder), name), mode);
}
int grade(FILE *output, FILE *answer) {
    int got, want;
    if (fscanf(answer, "%d", &want) != 1) exit(3);
    return fscanf(output, "%d", &got) != 1 ? 0 : got == want ? 2 : got == want + 1;
}
#define ARG(n) fopen(words[n], "r")
int main(int count, char **words) {
"#;

/// Several end without `return`. The first has a scale that differs from test to test.
pub const CHECKERS: [(&str, &str); 5] = [
    (
        "testlib",
        r#"int n, g = grade(ARG(2), ARG(3)); fscanf(ARG(1), "%d", &n);
        if (g) fprintf(stderr, "points %d\n", g * n); exit(g ? 7 : 1);"#,
    ),
    ("cms", r#"printf("%g\n", grade(ARG(3), ARG(2)) / 2.0); fputs("points 9", stderr);"#),
    ("cms-swapped", r#"printf("%g\n", grade(ARG(2), ARG(3)) / 2.0);"#),
    (
        "kattis",
        r#"int g = grade(stdin, ARG(2)); if (g) fprintf(in(words[3], "/score.txt", "w"), "%d", 5 * g); return g ? 42 : 43;"#,
    ),
    (
        "themis",
        r#"scanf("%s %s", test, work); printf("ok\n%g\n", grade(in(work, "p.out", "r"), in(test, "P.OUT", "r")) / 2.0);"#,
    ),
];

/// Each says the test's number, and grades the reply.
#[cfg(target_os = "linux")]
pub const INTERACTORS: [(&str, &str); 3] = [
    (
        "testlib",
        r#"int n; fscanf(ARG(1), "%d", &n); printf("%d\n", n); fflush(stdout); n = grade(stdin, ARG(1));
        if (n == 1) fputs("points 0.5\n", stderr); return n == 2 ? 0 : n ? 7 : 1;"#,
    ),
    (
        "kattis",
        r#"int n; if (count < 4 || !strchr(words[3], '/')) return 3;
        fscanf(ARG(1), "%d", &n); printf("%d\n", n); fflush(stdout); n = grade(stdin, ARG(1));
        if (n == 1) fputs("0.5", in(words[3], "/score_multiplier.txt", "w")); return n ? 42 : 43;"#,
    ),
    (
        "cms",
        r#"int n, got = 0; FILE *to = fopen(words[2], "w"), *from = ARG(1); scanf("%d", &n);
        fprintf(to, "%d\n", n); fflush(to); fscanf(from, "%d", &got); puts(got == n ? "1" : got == n + 1 ? "0.5" : "0");"#,
    ),
];

/// Prints its input plus `MORE`.
pub const ADDING: &str =
    "#include <stdio.h>\nint main() { int n; scanf(\"%d\", &n); printf(\"%d\\n\", n + (MORE)); }";

/// Three tests of 4 points each, with a C++ program in the `role` of checker or interactor.
pub fn problem(role: &str, (protocol, main): (&str, &str), keys: &str) -> Folder {
    let keys =
        format!("solution = 'right.c'\n{role} = {{ file = 'jury.cpp', protocol = '{protocol}' }}\n{keys}");
    let folder = contest(3, &keys);
    folder.write("jury.cpp", format!("{GRADE}{main}\n}}\n"));
    folder.write("right.c", ADDING.replace("MORE", "0"));
    if role == "interactor" {
        (1..=3).for_each(|test| std::fs::remove_file(folder.path(format!("p/{test}.out"))).unwrap());
    }
    folder
}

/// For each judge: what builds `./jury`, how it is asked about the file `got` on test 2, and what it must say of 2, 3 and 9.
#[cfg(target_os = "linux")]
const CALLS: [(&str, &str, &str, [&str; 3]); 5] = [
    (
        "dmoj",
        "g++ -O2 x/jury.cpp -o jury",
        "./jury x/2.in got x/2.out 2>said; echo $? $(grep ^partial said)",
        ["0", "7 partial 500000000/1000000000", "1"],
    ),
    (
        "polygon",
        "g++ -O2 x/files/check.cpp -o jury",
        "./jury x/tests/02 got x/tests/02.a 2>said; echo $? $(grep ^points said)",
        ["7 points 100.000000000", "7 points 50.000000000", "1"],
    ),
    (
        "cms",
        "cp x/check/checker jury && test -f x/check/checker.cpp",
        "printf %.1f $(./jury x/input/input1.txt x/output/output1.txt got)",
        ["1.0", "0.5", "0.0"],
    ),
    (
        "kattis",
        "g++ -O2 -static x/output_validators/checker/*.cpp -o jury",
        "rm -rf f; mkdir f; ./jury x/data/secret/2.in x/data/secret/2.ans f \
         $(sed -n 's/^output_validator_flags://p' x/data/secret/testdata.yaml) <got; echo $? $(cat f/score.txt)",
        ["42 4.000000000", "42 2.000000000", "43"],
    ),
    (
        "themis",
        "g++ -O2 x/p/Checkp.cpp -o jury",
        "mkdir -p w; cp got w/p.OUT; cp got w/p.out; cp x/p/Test02/p.OUT x/p/Test02/P.OUT; \
         printf %.1f $(printf 'x/p/Test02/\\r\\nw/\\r\\n' | ./jury | tail -1)",
        ["1.0", "0.5", "0.0"],
    ),
];

#[test]
#[cfg(target_os = "linux")]
fn every_checker_serves_every_judge() {
    let _transcript = transcript::start();
    for checker in CHECKERS.into_iter().filter(|_| has("g++")) {
        let folder = problem("checker", checker, "points = 12");
        for (judge, build, call, verdicts) in CALLS {
            folder.run(&format!("pack {judge} --to x --force")).exits(0);
            folder.shell(build).exits(0);
            for (output, verdict) in [2, 3, 9].into_iter().zip(verdicts) {
                let run = folder.shell(&format!("echo {output} >got; {call}")).exits(0);
                assert_eq!(run.stdout.trim(), verdict, "{} for {judge}: {run}", checker.0);
            }
        }
        assert_eq!(folder.temporary().read_dir().unwrap().count(), 0);
    }
}

#[test]
fn an_adapted_checker_scores_as_before_and_can_be_packed_again() {
    let _transcript = transcript::start();
    let Some(folder) = has("g++").then(|| problem("checker", CHECKERS[0], "")) else { return };
    folder.write("some.c", ADDING.replace("MORE", "n - 1"));
    folder.run("pack themis --to t").exits(0);
    std::fs::remove_file(folder.path("config.toml")).unwrap();
    let scores = ["1.0", "0.5", "0.0"];
    assert_eq!(folder.run("judge t/p -p some.c --json").exits(1).field("score"), scores);
    folder.run("pack polygon t/p --to g").exits(0);
    let run = folder.run("judge t/p --checker g/files/check.cpp -p some.c --json");
    assert_eq!(run.exits(1).field("score"), scores);
}

#[test]
#[cfg(target_os = "linux")]
fn every_interactor_serves_every_judge_that_has_them() {
    let _transcript = transcript::start();
    let places = [
        ("dmoj", "x/jury.cpp", "testlib"),
        ("polygon", "x/files/interactor.cpp", "testlib"),
        ("cms", "x/check/manager", "cms"),
        ("kattis", "x/output_validators/interactor/jury.cpp", "kattis"),
    ];
    for interactor in INTERACTORS.into_iter().filter(|_| has("g++")) {
        let folder = problem("interactor", interactor, "");
        folder.write("some.c", ADDING.replace("MORE", "n - 1"));
        folder.run("pack themis --to x").exits(2);
        for (judge, file, protocol) in places {
            let lossy = if judge == "polygon" { "--lossy" } else { "" };
            folder.run(format!("pack {judge} --to x --force {lossy}").trim_end()).exits(0);
            let keys = format!(
                "[[problem]]\ndir = 'p'\ninteractor = {{ file = '{file}', protocol = '{protocol}' }}"
            );
            folder.write("packed.toml", keys);
            let run = folder.run("judge --config packed.toml -p some.c --json").exits(1);
            assert_eq!(run.field("score"), ["1.0", "0.5", "0.0"], "{} for {judge}: {run}", interactor.0);
        }
    }
}

pub const FUNCTION: &str = "#include \"task.h\"\nint echo(int n) { return n + (MORE); }";

pub fn with_grader() -> Folder {
    let folder = contest(3, "points = 12\nsolution = 'right.c'\ngrader = ['main.c', 'task.h']");
    folder.write("task.h", "int echo(int n);\n");
    let main = "int main() { int n; scanf(\"%d\", &n); printf(\"%d\\n\", echo(n)); }";
    folder.write("main.c", format!("#include <stdio.h>\n#include \"task.h\"\n{main}"));
    folder.write("right.c", FUNCTION.replace("MORE", "0"));
    folder
}

#[test]
fn a_grader_goes_where_each_judge_looks_for_it() {
    let _transcript = transcript::start();
    let Some(folder) = has("gcc").then(with_grader) else { return };
    folder.run("pack themis --to x").exits(2);
    let places = [
        ("cms", ["sol/grader.c", "sol/task.h", "sol/solution.c"]),
        ("polygon", ["files/main.c", "files/task.h", "solutions/right.c"]),
        ("kattis", ["include/c/main.c", "include/c/task.h", "submissions/accepted/right.c"]),
    ];
    for (judge, [grader, header, solution]) in places {
        folder.run(&format!("pack {judge} --to {judge}")).exits(0);
        let (headers, _) = header.rsplit_once('/').unwrap();
        let mut gcc = folder.program("gcc");
        gcc.current_dir(folder.path(judge)).args([grader, solution, "-I", headers]);
        assert!(gcc.status().unwrap().success(), "{judge}");
    }
}

#[test]
fn cms_and_polygon_get_subtasks_samples_limits_and_solutions() {
    let _transcript = transcript::start();
    let keys = format!(
        "time_limit = 1.5\nsolution = 'right.c'\n{SUBTASKS}\n[[problem.program]]\nfile = 'b/right.c'\nexpect = 'wrong-answer'"
    );
    let Some(folder) = has("gcc").then(|| contest(11, &keys)) else { return };
    folder.write("right.c", ADDING.replace("MORE", "0"));
    folder.write("b/right.c", ADDING.replace("MORE", "1"));

    folder.run("pack cms --to c --json").exits(0).gives(&["created"; 11]);
    let task = folder.read("c/task.yaml");
    for line in [
        "time_limit: 1.5",
        "infile: \"\"",
        "n_input: 26",
        "public_testcases: \"0\"",
        "[0, 1]",
        "[40, 5]",
        "[12.5, 2]",
    ] {
        assert!(task.contains(line), "{line}: {task}");
    }
    let inputs: String = (0..26).map(|test| folder.read(format!("c/input/input{test}.txt"))).collect();
    assert_eq!(inputs.replace('\n', " "), "1 2 3 4 2 3 4 5 6 2 3 4 5 6 7 2 3 4 5 6 8 9 7 9 10 11 ");
    assert_eq!(folder.files("c/att"), ["input0.txt", "output0.txt"]);

    folder.run("pack polygon --to g").exits(0);
    let xml = folder.read("g/problem.xml");
    let parts = [
        "<time-limit>1500<",
        r#"name="mid" points="40" points-policy="complete-group""#,
        r#"name="big-2" points="15""#,
        r#"<dependency group="free"/>"#,
        r#"points="0" sample="true""#,
        r#"<solution tag="wrong-answer"><source path="solutions/right2.c""#,
    ];
    parts.iter().for_each(|part| assert!(xml.contains(part), "{part}: {xml}"));
    assert_eq!(folder.files("g/tests").len(), 24);
}

#[test]
fn what_cannot_be_adapted_is_refused_by_name() {
    let _transcript = transcript::start();
    let sudden = ("cms", r#"printf("%g\n", grade(ARG(3), ARG(2)) / 2.0); fflush(stdout); _Exit(0);"#);
    let Some(folder) = (has("g++") && has("python3")).then(|| problem("checker", sudden, "")) else { return };
    folder.run("pack dmoj --to d").exits(2);
    folder.write("check.py", "import sys\nsys.exit(open(sys.argv[2]).read() != open(sys.argv[3]).read())");
    folder.run("pack themis --checker check.py --to d").exits(2);
    assert!(!folder.path("d").exists());
}

/// Themis is a Windows program.
#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs MinGW and Wine"]
fn real_judges_on_windows_can_run_an_adapter() {
    transcript::leave_out("the output that counts is that of other programs");
    for checker in &CHECKERS[..4] {
        let folder = problem("checker", *checker, "");
        folder.run("pack themis --to x").exits(0);
        folder.shell("x86_64-w64-mingw32-g++ -O2 -static x/p/Checkp.cpp -o jury.exe").exits(0);
        for (output, score) in [(2, 1.0), (3, 0.5), (9, 0.0)] {
            folder.write("Bài làm/p.OUT", format!("{output}\r\n"));
            let run = folder
                .shell(
                    "printf 'x/p/Test02/\\r\\nBài làm/\\r\\n' | LC_ALL=C.UTF-8 env -u TMPDIR wine jury.exe",
                )
                .exits(0);
            assert_eq!(run.stdout.lines().last().unwrap().trim().parse(), Ok(score), "{run}");
        }
    }
}
