//! A fault of the jury's programs is never a mark.

use crate::folder::{Folder, SUM_IN_C};
use crate::tools::{has, measures_programs};
use crate::transcript;

fn sums(keys: &str) -> Option<Folder> {
    transcript::leave_out("each row asserts its own verdicts");
    let config = format!("[[problem]]\ndir = 'p'\n{keys}");
    let files = [("p/1.inp", "1 2\n"), ("p/1.out", "3\n"), ("sum.c", SUM_IN_C), ("config.toml", &config[..])];
    (has("gcc") && has("python3")).then(|| Folder::with(&files))
}

/// `body` has the numbers `got` and `want`, and `read` from `fscanf` of the output.
fn checker(body: &str) -> String {
    format!(
        "#include <stdio.h>\nint main(int count, char **files) {{ int got = 0, want = 0; \
         int read = fscanf(fopen(files[2], \"r\"), \"%d\", &got); fscanf(fopen(files[3], \"r\"), \"%d\", &want); {body} }}"
    )
}

#[test]
fn a_checker_must_reject_something_but_may_be_lenient() {
    let Some(folder) = sums("checker = { file = 'check.c', protocol = 'testlib' }") else { return };
    folder.write("mute.c", "int main() {}");
    let cases = [
        ("return read == 1 && got != want;", ["checker-error", "checker-error"]),
        ("return read == EOF;", ["ok", "wrong-answer"]),
        ("return read != 1;", ["ok", "wrong-answer"]),
        ("return read != EOF && got != want;", ["ok", "checker-error"]),
        ("return 0;", ["checker-error", "checker-error"]),
    ];
    for (body, statuses) in cases {
        folder.write("check.c", checker(body));
        folder.run("judge -p sum.c -p mute.c --json").exits(1).gives(&statuses);
    }
    folder.write("p/1.out", "4\n");
    folder.run("check -s sum.c --json").exits(1).gives(&["checker-error"]);
    folder.run("run -s sum.c --in-place --json").exits(1).gives(&["checker-error"]);
    folder.run("pack dmoj --to d").exits(2);
}

#[test]
fn an_interactor_must_reject_something_or_leave_that_to_the_checker() {
    let Some(folder) = sums("interactor = { file = 'talk.c', protocol = 'testlib' }") else { return };
    let talk = |end: &str| {
        format!(
            "#include <stdio.h>\nint main(int count, char **files) {{ char word[99] = \"\"; puts(\"1 2\"); fflush(stdout); \
             scanf(\"%98s\", word); fputs(word, fopen(files[2], \"w\")); return {end}; }}"
        )
    };
    folder.write("talk.c", talk("0"));
    folder.run("judge -p sum.c --json").exits(1).gives(&["checker-error"]);
    folder.run("judge -p sum.c --checker words --json").exits(0).gives(&["ok"]);
    folder.write("talk.c", talk("!*word"));
    folder.run("judge -p sum.c --json").exits(0).gives(&["ok"]);
}

#[test]
fn a_validator_is_blamed_only_for_its_own_mistakes() {
    let Some(folder) = sums("") else { return };
    let java =
        |body: &str| format!("public class V {{ public static void main(String[] words) {{ {body}; }} }}");
    let cases = [
        ("python3", "v.py", "import no_such_module".to_owned(), "checker-error"),
        ("python3", "v.py", "print(input() > 0)".to_owned(), "checker-error"),
        ("python3", "v.py", "import sys\nsys.argv[1]".to_owned(), "checker-error"),
        ("python3", "v.py", "int(input())".to_owned(), "invalid-input"),
        ("python3", "v.py", "input().split()[2]".to_owned(), "invalid-input"),
        ("python3", "v.py", "raise TypeError('no list')".to_owned(), "invalid-input"),
        ("python3", "v.py", "assert False, 'NameError'".to_owned(), "invalid-input"),
        ("javac", "V.java", java("String none = null; none.length()"), "checker-error"),
        ("javac", "V.java", java("Integer.parseInt(\"x\")"), "invalid-input"),
        ("g++", "v.cpp", "#include <string>\nint main() { std::stoi(\"x\"); }".to_owned(), "invalid-input"),
        ("fpc", "v.pas", "var p: ^longint; begin p := nil; p^ := 1 end.".to_owned(), "checker-error"),
        ("fpc", "v.pas", "begin halt(2) end.".to_owned(), "invalid-input"),
    ];
    for (tool, name, source, status) in cases {
        if has(tool) {
            folder.write(name, source);
            folder.run(&format!("check --validator {name} --json")).exits(1).gives(&[status]);
        }
    }
}

#[test]
fn a_checker_may_quote_a_traceback() {
    let Some(folder) = sums("checker = { file = 'check.py', protocol = 'testlib' }") else { return };
    folder.write("a.py", "import traceback\ntry: 1 / 0\nexcept Exception: print(traceback.format_exc())");
    let start = "import sys\ngot, want = (open(name).read() for name in sys.argv[2:])\n";
    folder.write("check.py", format!("{start}sys.exit(None if got == want else 'found:\\n' + got)"));
    folder.run("judge -p a.py --json").exits(1).gives(&["wrong-answer"]);
    folder.write("check.py", format!("{start}sys.exit(int(got) != int(want))"));
    folder.run("judge -p a.py --json").exits(1).gives(&["checker-error"]);
}

#[test]
fn a_subtask_is_judged_together_with_those_that_it_needs() {
    let keys = "subtask = [{ name = 'a', points = 1, range = [1, 1] }, { name = 'b', points = 2, range = [2, 2] }, \
        { name = 'c', points = 4, range = [3, 3], needs = ['a'] }]";
    let Some(folder) = sums(keys) else { return };
    for (test, answer) in [(1, "4"), (2, "3"), (3, "3")] {
        folder.write(format!("p/{test}.inp"), "1 2\n");
        folder.write(format!("p/{test}.out"), answer);
    }
    let run = folder.run("judge -p sum.c --subtask c --json").exits(1).gives(&["wrong-answer", "ok"]);
    assert_eq!(run.events("summary")[0]["scores"][0]["score"], 0.0);
}

#[test]
fn a_guessed_time_limit_fails_no_one() {
    let Some(folder) = sums("") else { return };
    if !measures_programs() {
        return;
    }
    folder.write("p/init.yml", "test_cases:\n- {in: 1.inp, out: 1.out, points: 1}\n");
    folder.write("loop.c", "int main() { for (volatile int i = 0;; i = !i) {} }");
    folder.run("judge -p sum.c -p loop.c --json").exits(1).gives(&["ok", "checker-error"]);
    folder.run("judge -p loop.c --time-limit 0.1 --json").exits(1).gives(&["time-limit"]);

    folder.write("k/problem.yaml", "name: k\n");
    folder.write("k/data/secret/1.in", "1 2\n");
    folder.write("k/data/secret/1.ans", "3\n");
    folder.write("k/submissions/accepted/sum.c", SUM_IN_C);
    folder.run("judge k -p loop.c --json").exits(1).gives(&["time-limit"]);
}
