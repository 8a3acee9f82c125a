//! `check --deep` puts the jury's own programs to the test.

use crate::folder::{Folder, SUM_IN_C};
use crate::tools::has;
use crate::transcript;

const DEEP: &str = "check p -s a.c --deep --json";

fn with_solution(source: &str) -> Option<Folder> {
    let tests = [("p/1.inp", "1 2"), ("p/1.out", "3"), ("p/2.inp", "4 5"), ("p/2.out", "9")];
    has("gcc").then(|| Folder::with(&[&tests[..], &[("a.c", source)]].concat()))
}

#[test]
fn a_sound_solution_passes_even_if_it_leaks() {
    let _transcript = transcript::start();
    let Some(folder) = with_solution(&SUM_IN_C.replace("int a,", "void *malloc(); malloc(9); int a,")) else {
        return;
    };
    folder.run(DEEP).exits(0).gives(&["ok"; 2]);
}

#[test]
#[cfg(target_os = "linux")]
fn undefined_behaviour_is_reported_with_its_test_and_line() {
    let _transcript = transcript::start();
    let faults =
        ["static int t[4], room[9]; t[a] = 1; room[1] = t[1];", "volatile int big = 2147483644; big += a;"];
    for fault in faults {
        let Some(folder) = with_solution(&SUM_IN_C.replace("printf", &format!("\n{fault}\nprintf"))) else {
            return;
        };
        folder.run("check p -s a.c").exits(0);
        folder.run(DEEP).exits(1).gives(&["ok", "crashed"]);
    }
}

#[test]
fn an_answer_that_changes_is_reported() {
    let _transcript = transcript::start();
    let cases = [
        "(gettimeofday(&now, 0), 1000000 + (int)now.tv_usec)",
        "\n#if __OPTIMIZE__ && !__SANITIZE_ADDRESS__\na + b\n#else\n0\n#endif\n",
    ];
    for answer in cases {
        let source =
            format!("#include <sys/time.h>\nstruct timeval now;\n{}", SUM_IN_C.replace("a + b", answer));
        let Some(folder) = with_solution(&source) else { return };
        folder.run(DEEP).varies("`[0-9]{7}`").exits(1).gives(&["wrong-answer"; 2]);
    }
}

#[test]
fn a_checker_must_survive_broken_answers_and_what_it_accepts_is_shown() {
    let _transcript = transcript::start();
    let checker = "#include <stdio.h>\nint number(char *file) { int n = 0; return fscanf(fopen(file, \"r\"), \"%d\", &n) == 1 ? n : -1; }\n\
        int main(int count, char **files) { int got = count > 3 ? number(files[2]) : 0; FAULT return count < 4 || got != number(files[3]); }";
    let Some(folder) = with_solution(SUM_IN_C) else { return };
    folder.write("c.c", checker.replace("FAULT", ""));
    folder.run(&format!("{DEEP} --checker c.c")).exits(0);
    folder.write("c.c", checker.replace("FAULT", "if (got > 2000000000) return 99;"));
    folder.run(&format!("{DEEP} --checker c.c")).exits(1).gives(&["checker-error"; 2]);
}

#[test]
fn bounds_that_no_test_of_a_subtask_reaches_are_listed() {
    let _transcript = transcript::start();
    // It writes what testlib's `registerValidation` makes a validator write.
    let validator = r#"#include <stdio.h>
        int main(int count, char **words) { int a, registerValidation; scanf("%d", &a);
            if (count > 2) fprintf(fopen(words[count - 1], "w"), "\"a\":%s%s\nconstant-bounds \"a\": 1 4\n", a == 1 ? " min-value-hit" : "", a == 4 ? " max-value-hit" : ""); }"#;
    let config = "[[problem]]\ndir = 'p'\nvalidator = 'v.c'\nsubtask = [{ name = 'one', points = 1, range = [1, 1] }, { name = 'all', points = 1, range = [1, 2] }]";
    let Some(folder) = with_solution("") else { return };
    folder.write("v.c", validator);
    folder.write("config.toml", config);
    folder.run("check --deep --json").exits(0);
}
