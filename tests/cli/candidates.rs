//! A solution is taken from among candidates only on the evidence of the stored answers.

use crate::folder::{Folder, SUM_IN_C};
use crate::tools::has;
use crate::transcript;

/// Test N has the input `N 2`. An answer of `-` is missing.
fn with_candidates(answers: &str, candidates: &str) -> Option<Folder> {
    let config = format!("[[problem]]\ndir = 'p'\ncandidates = [{candidates}]");
    let product = SUM_IN_C.replace("a + b", "a * b");
    let files =
        [("config.toml", &config[..]), ("sum.c", SUM_IN_C), ("product.c", &product), ("broken.c", "oops")];
    let folder = has("gcc").then(|| Folder::with(&files))?;
    for (number, answer) in (1..).zip(answers.split(' ')) {
        folder.write(format!("p/{number}.inp"), format!("{number} 2"));
        (answer != "-").then(|| folder.write(format!("p/{number}.out"), answer));
    }
    Some(folder)
}

const ALL: &str = "'broken.c', 'product.c', 'sum.c'";

#[test]
fn check_takes_the_candidate_that_reproduces_most() {
    let _transcript = transcript::start();
    let Some(folder) = with_candidates("3 4 5 0 7", ALL) else { return };
    let run = folder.run("check --json").exits(1).gives(&["ok", "ok", "ok", "wrong-answer", "ok"]);
    assert_eq!(
        (run.field("solution"), run.field("cached")),
        (vec!["sum.c".into(); 5], vec!["false".into(); 5])
    );
    folder.run("check").exits(1);
    folder.run("check p/4.inp --json").exits(1).gives(&["wrong-answer"]);
}

#[test]
fn a_likelier_candidate_that_disagrees_is_named() {
    let _transcript = transcript::start();
    let Some(folder) = with_candidates("- 4 5", "'product.c', 'sum.c'") else { return };
    folder.run("check p/2.inp").exits(0);
}

#[test]
fn empty_answers_confirm_nothing() {
    let _transcript = transcript::start();
    let Some(folder) = with_candidates(" ", "'silent.c'") else { return };
    folder.write("silent.c", "int main() {}");
    folder.run("check --json").exits(0).gives(&["unverified"; 2]);
}

#[test]
fn half_of_the_answers_confirm_nothing() {
    let _transcript = transcript::start();
    let Some(folder) = with_candidates("3 4 0 0", ALL) else { return };
    folder.run("check --json").exits(0).gives(&["unverified"; 4]);
    folder.run("check --strict").exits(1);
}

#[test]
fn run_uses_a_candidate_only_if_it_reproduces_every_answer() {
    let _transcript = transcript::start();
    let Some(folder) = with_candidates("3 4 5 -", ALL) else { return };
    folder.run("run p/4.inp --in-place").exits(0);
    assert_eq!(folder.read("p/4.out"), "6\n");
    folder.run("judge --json").exits(0).gives(&["ok"; 4]);
    folder.write("p/1.out", "9");
    folder.run("run p/4.inp").exits(2);
    folder.run("run -s product.c").exits(0);
    let Some(folder) = with_candidates("- -", "'sum.c'") else { return };
    folder.run("run").exits(2);
}

#[test]
fn an_audit_sums_up_and_its_page_leads_to_each_failure() {
    let _transcript = transcript::start();
    let Some(folder) = with_candidates("3 4", ALL) else { return };
    let mut config = folder.read("config.toml");
    for (name, key) in [("q", "solution = 'product.c'"), ("r", "candidates = ['broken.c']"), ("s", "")] {
        (1..3).for_each(|number| {
            ["inp", "out"].iter().for_each(|end| folder.write(format!("{name}/{number}.{end}"), "7 1"))
        });
        config += &format!("\n[[problem]]\ndir = '{name}'\n{key}");
    }
    folder.write("config.toml", config);
    folder.run("check --html r.html").exits(1);
    let page = folder.read("r.html");
    let targets: Vec<_> = page.split("href=\"#").skip(1).filter_map(|rest| rest.split('"').next()).collect();
    assert!(
        targets.len() == 6 && targets.iter().all(|target| page.contains(&format!("id=\"{target}\""))),
        "{targets:?}"
    );
}

#[test]
#[cfg(unix)]
fn an_identical_answer_needs_no_checker_that_cannot_run() {
    let _transcript = transcript::start();
    let Some(folder) = with_candidates("3 04", "") else { return };
    folder.write("p/Settings.cfg", crate::themis::settings(r#"EvaluatorName="C7External.dll""#, ""));
    folder.write("p/CheckSUM.exe", "MZ");
    for _ in 0..2 {
        folder.run("check -s sum.c --json").exits(1).gives(&["ok", "checker-error"]);
    }
}
