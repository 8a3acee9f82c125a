//! Tables of what a program did, and of what must come of it. The problem is called SUM.

use super::super::names;
use super::super::observation::{Content, Given, InputKind, Missed, Observation, Reading, Written};
use super::*;
use crate::base::ToMessage;
use crate::model::{Ending, Failure, IoRule, Verdict};

/// Builds an observation from steps such as `stdin read:a.in print`.
fn observed(steps: &str) -> Observation {
    let mut seen = Observation { is_watched: true, input: InputKind::Text, ..Observation::default() };
    for step in steps.split_whitespace() {
        let (verb, name) = step.split_once(':').unwrap_or((step, ""));
        let content = if name == "SUM.INP" { Content::Input } else { Content::Guess };
        let given = Given::new(name, name.into(), content);
        let written = Written { name: name.into(), key: names::key(name), ..Written::default() };
        match verb {
            "empty" => seen.input = InputKind::Empty,
            "stdin" => seen.read_stdin = true,
            "print" => seen.has_printed = true,
            "crash" => seen.failure = Some(Failure::new(Verdict::Crashed, Ending::ExitCode(1))),
            "read" => seen.given.push(Given { was_opened: true, reading: Reading::Yes, ..given }),
            "open" => seen.given.push(Given { was_opened: true, reading: Reading::No, ..given }),
            "probe" => seen.given.push(Given { reading: Reading::No, ..given }),
            "miss" => seen.missed.push(Missed { name: name.into(), was_opened: true }),
            "write" => seen.written.push(written),
            "copy" => seen.written.push(Written { hash: Some(1), ..written }),
            "touch" => seen.written.push(Written { is_blank: true, ..written }),
            "stray" => seen.stray_writes.push(name.into()),
            _ => panic!("no such step: {step}"),
        }
    }
    seen
}

fn check(table: &[(&str, &str)], judge: impl Fn(&RunContext, &Observation) -> String) {
    let files = ProblemFiles { usual_input: "SUM.INP".into(), ..ProblemFiles::default() };
    let hints = FileNames { inputs: ["SUM.INP".into()].into(), ..FileNames::default() };
    let context =
        RunContext { tests: &BTreeSet::new(), files: &files, program: "a.py".as_ref(), hints: &hints };
    for (steps, expected) in table {
        let judged = judge(&context, &observed(steps));
        assert!(judged.starts_with(expected), "{steps}: {judged}");
    }
}

fn shown(output: Result<Output, Failure>) -> String {
    match output {
        Ok(output) => output.name.unwrap_or("stdout".into()),
        Err(failure) => format!("{}: {}", failure.verdict, failure.to_message()),
    }
}

#[test]
fn the_input_is_believed_only_if_nothing_else_was_taken_for_it() {
    let table = [
        ("stdin", "NoFile"),
        ("print", "NoFile"),
        ("empty", "NoFile"),
        ("stdin read:SUM.INP", r#"File("SUM.INP")"#),
        ("read:input.txt", r#"GuessedFile("input.txt")"#),
        ("stdin probe:DEBUG", r#"Switches(["debug"])"#),
        ("read:a.in read:SUM.INP", r#"SecondFile { name: "a.in", first: Some("SUM.INP")"#),
        ("open:a.in read:SUM.INP", r#"Switches(["a.in"])"#),
        ("stdin read:a.in", r#"SecondFile { name: "a.in", first: None"#),
        (
            "stdin read:primes",
            r#"Unsound(Doubt(Doubt { finding: "the program reads primes besides standard input"#,
        ),
        (
            "read:SUM.OUT",
            r#"Unsound(Doubt(Doubt { finding: "the program reads SUM.OUT, which is named as an answer"#,
        ),
        ("miss:a.in", r#"Unsound(Doubt(Doubt { finding: "the program looks for a.in"#),
    ];
    check(&table, |context, seen| format!("{:?}", input(context, seen)));
}

#[test]
fn an_answer_in_doubt_fails_the_jury_but_not_a_submission() {
    let table = [
        ("print", "stdout"),
        ("write:result", "result"),
        ("print write:debug.txt touch:scrap", "stdout"),
        ("print write:sum.out write:x.out", "sum.out"),
        ("print write:result", "no-output: the program printed text and also wrote result"),
        ("write:x write:y", "no-output: the program wrote several files (x, y)"),
        ("print stray:a.txt", "no-output: the program writes to a.txt"),
        ("stray:/home/a.txt", "no-output: the program writes to /home/a.txt"),
    ];
    check(&table, |context, seen| shown(output(context, seen, None, &Wanted::Answer(None))));
    let table = [("print write:result", "stdout"), ("write:x write:y", "no-output")];
    check(&table, |context, seen| shown(output(context, seen, None, &Wanted::Submitted)));
}

#[test]
fn a_generators_working_copy_is_no_input() {
    let table = [("copy:SUM.INP write:1.inp copy:2.inp", "2"), ("copy:SUM.INP write:1.inp write:2.inp", "3")];
    check(&table, |context, seen| inputs(context, seen).map_or(0, |inputs| inputs.len()).to_string());
}

#[test]
fn a_contestant_scores_only_with_the_contests_names() {
    let rules = |allows_stream| InOut {
        input: IoRule { names: vec!["SUM.INP".into()], allows_stream },
        output: IoRule { names: vec!["SUM.OUT".into()], allows_stream },
    };
    let either = [
        ("stdin print", "stdout"),
        ("read:SUM.INP print write:sum.out", "sum.out"),
        ("stdin print touch:SUM.OUT", "stdout"),
        ("miss:input.txt stdin print", "stdout"),
        ("miss:input.txt empty print", "stdout"),
        ("open:SUM.INP miss:input.txt print", "stdout"),
        (
            "miss:x miss:input.txt print",
            "no-output: the program opens input.txt, but this problem reads SUM.INP",
        ),
        ("miss:input.txt crash", "crashed: the program opens input.txt"),
        (
            "stdin stray:output.txt",
            "no-output: the program writes output.txt, but this problem writes SUM.OUT",
        ),
    ];
    check(&either, |context, seen| shown(by_rules(context, &rules(true), seen)));
    let files_only = [
        (
            "stdin write:SUM.OUT",
            "no-output: the program reads standard input, but this problem reads SUM.INP",
        ),
        (
            "read:SUM.INP print",
            "no-output: the program writes standard output, but this problem writes SUM.OUT",
        ),
        ("read:SUM.INP stray:debug.log", "no-output: the program writes no SUM.OUT"),
    ];
    check(&files_only, |context, seen| shown(by_rules(context, &rules(false), seen)));
}
