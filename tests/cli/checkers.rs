//! The user's checker: its protocols, and the trial that confirms one.

use crate::check::sums_answered;
use crate::folder::Folder;
use crate::themis::settings;
use crate::tools::has;
use crate::transcript;

/// Exits with the number in the answer on trial, less the reference; 99 makes it hang.
const TESTLIB_CHECKER: &str = r#"#include <stdio.h>
    int main(int count, char **files) {
        int trial, reference;
        fscanf(fopen(files[2], "r"), "%d", &trial); fscanf(fopen(files[3], "r"), "%d", &reference);
        while (*(volatile int *)&trial == 99) {}
        fprintf(stderr, "%s %d against %d", trial == 10 ? "points 0.5" : "saw", trial, reference);
        return trial - reference;
    }"#;

#[test]
fn a_testlib_checker_gives_verdicts_but_not_when_it_fails() {
    let _transcript = transcript::start();
    let Some(folder) = sums_answered(&["03", "4", "5", "6", "10", "99"]) else { return };
    folder.write("check.c", TESTLIB_CHECKER);
    let run = folder.run("check p -s sum.c --checker check.c --timeout 2 --json").exits(1);
    run.gives(&["ok", "wrong-answer", "wrong-answer", "checker-error", "wrong-answer", "checker-error"]);

    let regenerate = || folder.run("run p/Test0 -s sum.c --checker check.c --in-place --json");
    regenerate().exits(0).gives(&["unchanged"]);
    folder.write(
        "check.c",
        TESTLIB_CHECKER.replace(
            "return trial - reference",
            "return trial != reference || fgetc(fopen(files[2], \"r\")) == '0'",
        ),
    );
    regenerate().exits(0).gives(&["updated"]);
    folder.write("check.c", "broken");
    folder.run("check p/Test0 -s sum.c --checker check.c --json").exits(1).gives(&["checker-error"]);
}

#[test]
fn a_python_checker_that_raises_is_no_verdict() {
    let _transcript = transcript::start();
    let Some(folder) = sums_answered(&["x"]).filter(|_| has("python3")) else { return };
    folder.write("check.py", "import sys\nsys.exit(int(open(sys.argv[2]).read()) != 3)");
    folder.run("check p -s sum.c --checker check.py --json").exits(1).gives(&["checker-error"]);
}

/// Prints the second line of its input, so that each test says what is to be judged.
const ECHO: &str = "#include <stdio.h>\nint main() { char line[99] = \"\"; fgets(line, 99, stdin); fgets(line, 99, stdin); puts(line); }";
const JUDGE: &str = "judge p -p echo.c --json";

/// The task: print a number at least as good as the answer's first, and then the input's number as proof.
/// `main` is the checker's body. `grade` gives 2 for right, 1 for a worse number, and 0 for wrong.
fn checker(main: &str) -> String {
    let start = r#"#include <stdio.h>
        #include <string.h>
        FILE *in(const char *folder, const char *name) { char path[999]; return fopen(strcat(strcpy(path, folder), name), "r"); }
        int grade(FILE *input, FILE *output, FILE *answer) {
            int secret, value, proof, best = 0;
            fscanf(input, "%d", &secret); fscanf(answer, "%d", &best);
            if (secret == 0) return 2;
            if (fscanf(output, "%d %d", &value, &proof) != 2 || proof != secret) return 0;
            return value >= best ? 2 : 1;
        }
        #define ARG(n) in("", argv[n])
        char test[999], work[999];
        int main(int argc, char **argv) {
    "#;
    format!("{start}\n{main}\n}}")
}

const TESTLIB: &str =
    r#"int g = grade(ARG(1), ARG(2), ARG(3)); fprintf(stderr, "a note\npoints %d", 10 * g); return 7;"#;
const CMS: &str = r#"printf("%g\nmessage\n", grade(ARG(1), ARG(3), ARG(2)) / 2.0);"#;
const SWAPPED: &str = r#"printf("%g\n", grade(ARG(1), ARG(2), ARG(3)) / 2.0);"#;
const KATTIS: &str = r#"int g = grade(ARG(1), stdin, ARG(2));
    fprintf(fopen(strcat(strcpy(work, argv[3]), "score.txt"), "w"), "%d", 3 * g); return g ? 42 : 43;"#;
const THEMIS: &str = r#"scanf("%s %s", test, work);
    printf("note\n%g\n", grade(in(test, "SUM.INP"), in(work, "SUM.OUT"), in(test, "SUM.OUT")) / 2.0);"#;

/// Each test is its input's number, the output on trial, and the stored answer.
fn problem(main: &str, tests: &[[&str; 3]]) -> Option<Folder> {
    let folder = has("gcc").then(|| Folder::with(&[("echo.c", ECHO), ("check.c", &checker(main))]))?;
    for (index, [secret, output, answer]) in tests.iter().enumerate() {
        folder.write(format!("p/Test{index}/SUM.INP"), format!("{secret}\n{output}\n"));
        folder.write(format!("p/Test{index}/SUM.OUT"), answer);
    }
    configure(&folder, "");
    Some(folder)
}

fn configure(folder: &Folder, more: &str) {
    folder.write("config.toml", format!("[[problem]]\ndir = 'p'\nchecker = {{ file = 'check.c'{more} }}"));
}

/// The smallest tests tell nothing: one takes any output, one has no answer, and one a wrong one.
const TESTS: [[&str; 3]; 6] = [
    ["0", "x", "5 0"],
    ["1", "x", ""],
    ["2", "x", "5 9"],
    ["33", "5 33", "5 33"],
    ["44", "4 44", "5 44"],
    ["55", "5 56", "5 55"],
];
const SCORES: [&str; 6] = ["1.0", "0.0", "0.0", "1.0", "0.5", "0.0"];

#[test]
fn every_protocol_is_found_and_gives_the_same_scores() {
    let _transcript = transcript::start();
    let protocols = [
        ("testlib", TESTLIB),
        ("cms", CMS),
        ("cms-swapped", SWAPPED),
        ("kattis", KATTIS),
        ("themis", THEMIS),
    ];
    for (name, main) in protocols {
        let Some(folder) = problem(main, &TESTS) else { return };
        assert_eq!(folder.run(&format!("{JUDGE} -j4")).exits(1).field("score"), SCORES, "{name}");
        configure(&folder, &format!(", protocol = '{name}'"));
        assert_eq!(folder.run(&format!("{JUDGE} -j1")).exits(1).field("score"), SCORES, "{name}");
    }
}

#[test]
fn a_score_checker_that_exits_with_1_on_junk_is_not_testlib() {
    let _transcript = transcript::start();
    let main = format!("int n; if (fscanf(ARG(2), \"%d\", &n) != 1) return 1; {SWAPPED}");
    let Some(folder) = problem(&main, &TESTS[3..]) else { return };
    assert_eq!(folder.run(JUDGE).exits(1).field("score"), SCORES[3..]);
}

#[test]
fn a_checker_that_fits_nothing_gives_no_verdict() {
    let _transcript = transcript::start();
    let answer_first =
        "int n; return fscanf(ARG(2), \"%d\", &n) != 1 || n != 5 || grade(ARG(1), ARG(3), ARG(2)) != 2;";
    let faults = ["return 0;", "return 1;", answer_first];
    for main in faults {
        let Some(folder) = problem(main, &TESTS[3..]) else { return };
        folder.run(JUDGE).exits(1).gives(&["checker-error"; 3]);
        folder.run("pack dmoj --to d").exits(2);
    }
}

#[test]
fn a_verdict_that_depends_on_an_unknown_order_is_an_error() {
    let _transcript = transcript::start();
    let main = r#"int a, b; printf("%d", fscanf(ARG(2), "%d", &a) + fscanf(ARG(3), "%d", &b) == 2 && (a == b || a == b + 1));"#;
    let Some(folder) = problem(main, &[["1", "5", "5"], ["1", "9", "5"], ["1", "6", "5"]]) else { return };
    folder.run(JUDGE).exits(1).gives(&["ok", "wrong-answer", "checker-error"]);
    folder.run("pack vnoj --to d").exits(2);
}

#[test]
fn the_order_is_found_where_only_the_last_word_of_one_test_shows_it() {
    let _transcript = transcript::start();
    let main = r#"int secret, want[3] = {0}, got[3] = {0}; fscanf(ARG(1), "%d", &secret);
        int words = fscanf(ARG(3), "%d %d %d", want, want + 1, want + 2); fscanf(ARG(2), "%d %d %d", got, got + 1, got + 2);
        if (want[1] == 1) want[2] = secret;
        printf("%d", (words == 1 || words == 3) && !memcmp(want, got, sizeof got));"#;
    let mut tests = vec![["1", "5", "5"]; 4];
    tests.push(["77", "5 1 78", "5 1 77"]);
    let Some(folder) = problem(main, &tests) else { return };
    folder.run(JUDGE).exits(1).gives(&["ok", "ok", "ok", "ok", "wrong-answer"]);
}

#[test]
fn garbage_never_passes_in_silence_under_a_declared_protocol() {
    let _transcript = transcript::start();
    let Some(folder) = problem(CMS, &TESTS[3..]) else { return };
    configure(&folder, ", protocol = 'testlib'");
    folder.run(JUDGE).exits(1).gives(&["checker-error"; 3]);
    folder.write("check.c", checker("return 0;"));
    folder.run(JUDGE).exits(1).gives(&["checker-error"; 3]);
}

#[test]
fn the_solution_gives_the_trial_its_answer_where_no_stored_one_is_right() {
    let _transcript = transcript::start();
    let Some(folder) = problem(CMS, &[["7", "5 7", "5 8"]]) else { return };
    folder.run("check -s echo.c --json").exits(1).gives(&["wrong-answer"]);
    folder.write("gen.c", "#include <stdio.h>\nint main() { puts(\"7\\n5 7\"); }");
    folder.write("wrong.c", "#include <stdio.h>\nint main() { puts(\"5 8\"); }");
    std::fs::remove_file(folder.path("config.toml")).unwrap();
    let stress = "stress -s echo.c --generator gen.c --checker check.c wrong.c --count 2";
    folder.run(stress).exits(1);
}

#[test]
fn a_checker_with_two_protocols_is_packed_in_the_one_that_the_judge_has() {
    let _transcript = transcript::start();
    let Some(folder) = problem(&format!("#ifdef THEMIS\n{THEMIS}\n#else\n{TESTLIB}\n#endif"), &TESTS) else {
        return;
    };
    folder.run("pack dmoj --to d").exits(0);
    assert!(folder.read("d/init.yml").contains("type: coci"));
    assert!(folder.read("d/check.c").contains("which speaks `testlib`"));
    folder.run("pack themis --to t").exits(0);
    assert!(folder.read("t/p/Checkp.c").contains("#define THEMIS"));
    assert_eq!(folder.run("judge t/p -p echo.c --io streams --json").exits(1).field("score"), SCORES);
    configure(&folder, ", protocol = 'themis', flags = ['-w']");
    assert_eq!(folder.run(JUDGE).exits(1).field("score"), SCORES);
}

#[test]
fn a_package_takes_only_the_confirmed_protocol() {
    let _transcript = transcript::start();
    let Some(folder) = problem(CMS, &TESTS) else { return };
    folder.run("pack dmoj --to d").exits(0);
    assert!(folder.read("d/check.c").contains("which speaks `cms`"));
    folder.run("pack vnoj --to v").exits(0);
    assert!(folder.read("v/init.yml").contains("type: cms"));
    folder.write("check.c", checker(SWAPPED));
    folder.run("pack vnoj --to w").exits(0);
    assert!(folder.read("w/check.c").contains("which speaks `cms-swapped`"));
    folder.write("check.c", checker(KATTIS));
    folder.run("pack kattis --to k").exits(0);
    assert!(folder.read("k/output_validators/checker/check.c").contains("which speaks `kattis`"));
}

#[test]
fn a_themis_checker_keeps_its_protocol_and_its_extra_files() {
    let _transcript = transcript::start();
    let main = r#"scanf("%s %s", test, work); fgetc(in(test, "Notes.Txt"));
        printf("%g\n", grade(in(test, "key.dat"), in(work, "SUM.OUT"), in(test, "Table.Ans")) / 2.0);"#;
    let Some(folder) = problem("", &[["1", "5 7", "hint"], ["1", "5 7", "hint"]]) else { return };
    std::fs::remove_file(folder.path("config.toml")).unwrap();
    folder.write("p/CheckSUM.c", checker(main));
    folder.write(
        "p/Settings.cfg",
        settings(r#"EvaluatorName="C7External.dll" UseStdIn="true" UseStdOut="true""#, ""),
    );
    for (test, best) in [("Test0", "5"), ("Test1", "6")] {
        folder.write(format!("p/{test}/TABLE.ANS"), best);
        folder.write(format!("p/{test}/NOTES.txt"), "");
        folder.write(format!("p/{test}/KEY.DAT"), "7");
    }

    folder.run("init").exits(0);
    assert!(
        folder.read("config.toml").contains(r#"checker = { file = "p/CheckSUM.c", protocol = "themis" }"#)
    );
    assert_eq!(folder.run(JUDGE).exits(1).field("score"), ["1.0", "0.5"]);
    assert_eq!(
        folder.run(&format!("{JUDGE} --checker p/CheckSUM.c")).exits(1).field("score"),
        ["1.0", "0.5"]
    );
    folder.run("pack vnoj --to v").exits(2);
    folder.run("pack themis --to t").exits(0);
    assert_eq!(folder.run("judge t/p -p echo.c --io streams --json").exits(1).field("score"), ["1.0", "0.5"]);
}
