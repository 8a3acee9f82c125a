//! The legacy problem package of Kattis, which DOMjudge reads too.

use std::collections::BTreeSet;
use std::io::{BufReader, Read};

use anyhow::Result;

use super::exam::{Verdicts, cannot_carry};
use super::package::LineEnds;
use super::{Destination, Exam, Format, Package, cpp};
use crate::program::{Export, Program};
use crate::roles::Validator;
use crate::suite::Test;
use crate::text::names::{as_code, printable, sh_word};
use crate::text::{Comparer, Readable};

pub struct Kattis;

/// By extension: how a script builds `$main` with the flags in `$@`, and how it runs the result in `$here`.
const SCRIPTS: [(&str, &str, &str); 6] = [
    ("cpp", r#"g++ -O2 -w -I. -o program "$main" "$@""#, r#""$here/program""#),
    ("c", r#"gcc -O2 -w -I. -o program "$main" "$@" -lm"#, r#""$here/program""#),
    ("pas", r#"fpc -O2 -Sg -oprogram "$@" "$main""#, r#""$here/program""#),
    ("rs", r#"rustc -O --edition=2021 -o program "$main" "$@""#, r#""$here/program""#),
    ("java", r#"javac "$@" "$main""#, r#"java -cp "$here" "${main%.java}""#),
    ("py", "true", r#"python3 "$here/$main""#),
];

impl Format for Kattis {
    fn name(&self) -> &'static str {
        "kattis"
    }

    fn folder(&self, exam: &Exam) -> String {
        as_code(exam.name())
    }

    /// The folder's name is the problem's code.
    fn may_fill(&self, destination: &Destination) -> bool {
        destination.is_zip() || as_code(&destination.name()) == destination.name()
    }

    fn pack<'a>(&self, exam: &Exam<'a>) -> Result<Package<'a>> {
        let (mut package, (seconds, mebibytes)) = (Package::default(), exam.largest_limits());
        package.note(
            "it has no statement; write problem_statement/problem.en.tex, and put samples in data/sample",
        );
        // The name is the statement's to give.
        let mut yaml = add_tests(&mut package, exam).to_owned();
        yaml += &add_checker(&mut package, exam)?;
        package.add("problem.yaml", format!("{yaml}limits:\n  memory: {mebibytes}\n"));
        package.add("domjudge-problem.ini", format!("timelimit = {seconds}\n"));
        package.note(format!(
            "its limits are {}, but Kattis works the time out from the accepted solutions",
            exam.limits_in_words()
        ));
        add_validator(&mut package, exam);
        add_solution(&mut package, exam);
        Ok(package)
    }
}

/// Marks make a scoring problem, with a group for each run of equal ones. Returns what says so.
fn add_tests<'a>(package: &mut Package<'a>, exam: &Exam<'a>) -> &'static str {
    let (tests, is_scored): (Vec<_>, _) = (exam.numbered(1).collect(), exam.set.themis.is_some());
    let groups: Vec<_> = tests.chunk_by(|a, b| exam.set.mark(a.1) == exam.set.mark(b.1)).collect();
    for group in &groups {
        let folder =
            if groups.len() > 1 { format!("data/secret/from{}", group[0].0) } else { "data/secret".into() };
        for (number, test) in *group {
            let paths = ["in", "ans"].map(|extension| format!("{folder}/{number}.{extension}"));
            package.add_test(exam, test, paths, LineEnds::LfEverywhere);
        }
        if is_scored {
            let score = exam.set.mark(group[0].1);
            package.add(
                format!("{folder}/testdata.yaml"),
                format!("on_reject: continue\naccept_score: {score}\n"),
            );
        }
    }
    if is_scored {
        package.add("data/testdata.yaml", "on_reject: continue\ngrader_flags: accept_if_any_accepted\n");
    }
    if is_scored { "type: scoring\n" } else { "" }
}

/// Returns what `problem.yaml` says of it.
fn add_checker(package: &mut Package, exam: &Exam) -> Result<String> {
    let is_ascii = |test: &Test| {
        let answer = test.answer(exam.set.answers).reader();
        answer.is_ok_and(|answer| {
            BufReader::new(answer).bytes().all(|byte| byte.is_ok_and(|byte| byte.is_ascii()))
        })
    };
    let rules = match exam.verdicts()? {
        // The default validator knows the cases of ASCII alone.
        Verdicts::Comparer(comparer)
            if comparer == Comparer::Bytes
                || comparer.ignores_case() && !exam.set.tests.iter().all(is_ascii) =>
        {
            cpp::rules_of(comparer)
        }
        Verdicts::Comparer(comparer) => {
            if matches!(comparer, Comparer::Lines { .. }) && exam.set.problem.keys.kind.is_none() {
                package.note("Kattis compares words, so it also takes an answer whose line breaks differ");
            }
            return Ok(match comparer {
                Comparer::Float(error) => {
                    format!("validator_flags: case_sensitive float_tolerance {error:e}\n")
                }
                _ if comparer.ignores_case() => String::new(),
                _ => "validator_flags: case_sensitive\n".into(),
            });
        }
        Verdicts::Rules(rules) => rules.to_owned(),
        Verdicts::Program(checker, _) => {
            return Err(cannot_carry(checker, "Kattis has neither testlib's protocol nor that of Themis"));
        }
    };
    package.add("output_validators/checker/checker.cpp", cpp::program(&rules, cpp::KATTIS_MAIN));
    Ok("validation: custom\n".into())
}

fn add_validator(package: &mut Package, exam: &Exam) {
    const FOLDER: &str = "input_validators/validator/";
    let own = exam.roles.validator.as_ref().and_then(Validator::program).and_then(|program| program.export());
    match (own, exam.set.problem.keys.kind) {
        (Some(source), _) => {
            add_scripted(package, FOLDER, source, "", "\ncase $? in 0 | 42) exit 42 ;; *) exit 43 ;; esac")
        }
        (None, Some(kind)) => package.add(format!("{FOLDER}validator.cpp"), cpp::validator(kind)),
        (None, None) => {
            package.add(format!("{FOLDER}validator.cpp"), cpp::ANY_INPUT);
            package.note("it has no validator's source, so the one in input_validators takes every input");
        }
    }
}

fn add_solution(package: &mut Package, exam: &Exam) {
    const FOLDER: &str = "submissions/accepted/";
    let uses_streams = exam.solution_streams() == Some([true; 2]);
    match (exam.solution().and_then(Program::export), exam.set.problem.keys.kind) {
        (Some(source), _)
            if uses_streams
                && source.files.len() == 1
                && source.flags.is_empty()
                && source.extension != "pas" =>
        {
            package.add_all(FOLDER, source.files);
        }
        (Some(source), _) => {
            let (before, after) = through_files(exam);
            add_scripted(package, &format!("{FOLDER}solution/"), source, &before, &after);
        }
        (None, Some(kind)) => package.add(format!("{FOLDER}{kind}.cpp"), cpp::solution(kind)),
        (None, None) => package.note("it has no solution's source; put one in submissions/accepted"),
    }
    if exam.is_solved_with_files() {
        let names = printable(exam.file_names().join(" and "));
        package.note(format!("Kattis has only the standard streams, so contestants must not open {names}"));
    }
}

/// The lines that give a solution its input as a file too, and then print the file that it wrote.
fn through_files(exam: &Exam) -> (String, String) {
    let own = exam.solution().map(|solution| [&solution.file_names.inputs, &solution.file_names.outputs]);
    let [inputs, outputs] = [0, 1].map(|side| {
        let names =
            own.iter().flat_map(|own| own[side].iter().cloned()).chain([exam.file_names()[side].clone()]);
        names
            .map(|name| sh_word(&format!("./{name}")))
            .collect::<BTreeSet<_>>()
            .into_iter()
            .collect::<Vec<_>>()
            .join(" ")
    });
    let enter = "work=$(mktemp -d) && cd \"$work\" || exit\ntrap 'rm -r \"$work\"' EXIT";
    let show =
        format!("for file in {outputs}; do [ -e \"$file\" ] && cat \"$file\" && exit; done\ncat .stdout");
    (format!("{enter}\ntee {inputs} >.stdin\n"), format!(" <.stdin >.stdout || exit\n{show}"))
}

/// A program with scripts that build and run it. `before` and `after` surround the command that runs it.
fn add_scripted(package: &mut Package, folder: &str, source: Export, before: &str, after: &str) {
    let (_, build, run) =
        SCRIPTS.iter().find(|(extension, ..)| *extension == source.extension).unwrap_or(&SCRIPTS[0]);
    let start = format!("here=$(cd \"$(dirname \"$0\")\" && pwd) main={}\n", sh_word(&source.files[0].0));
    let flags: String = source.flags.iter().map(|flag| format!(" {}", sh_word(flag))).collect();
    package.add_script(format!("{folder}build"), &format!("{start}set --{flags}\ncd \"$here\" && {build}"));
    package.add_script(format!("{folder}run"), &format!("{start}{before}{run}{after}"));
    package.add_all(folder, source.files);
}
