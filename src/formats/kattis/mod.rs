//! The legacy problem package of Kattis, which DOMjudge reads too.

mod scripts;

use std::io::{BufReader, Read};

use anyhow::Result;
use serde::Serialize;

use self::scripts::{add_scripted, through_files};
use super::names::as_code;
use super::package::LineEnds;
use super::spec::{PackedChecker, cannot_call, cannot_carry};
use super::yaml::{self, Number};
use super::{Destination, Format, Package, PackageSpec, cpp};
use crate::base::wording::printable;
use crate::model::{Problem, Protocol, Streams, Test};
use crate::program::Program;
use crate::text::{Comparer, Readable};

pub struct Kattis;

/// It has no name, which is the statement's to give.
#[derive(Default, Serialize)]
struct ProblemYaml {
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    kind: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    validation: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    validator_flags: Option<String>,
    limits: KattisLimits,
}

#[derive(Default, Serialize)]
struct KattisLimits {
    memory: u64,
}

#[derive(Serialize)]
struct TestdataYaml {
    on_reject: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    accept_score: Option<Number>,
    #[serde(skip_serializing_if = "Option::is_none")]
    grader_flags: Option<&'static str>,
}

impl Format for Kattis {
    fn name(&self) -> &'static str {
        "kattis"
    }

    fn folder(&self, problem: &Problem) -> String {
        as_code(&problem.name)
    }

    /// The folder's name is the problem's code.
    fn may_fill(&self, destination: &Destination) -> bool {
        destination.is_zip() || as_code(&destination.name()) == destination.name()
    }

    fn protocols(&self) -> &'static [Protocol] {
        &[Protocol::Kattis]
    }

    fn pack<'a>(&self, spec: &PackageSpec<'a>) -> Result<Package<'a>> {
        spec.require_one_file_each("Kattis")?;
        let (mut package, (seconds, mebibytes)) = (Package::default(), spec.largest_limits());
        package.note(
            "it has no statement; write problem_statement/problem.en.tex, and put samples in data/sample",
        );
        let mut settings = ProblemYaml { limits: KattisLimits { memory: mebibytes }, ..Default::default() };
        add_tests(&mut package, &mut settings, spec)?;
        add_checker(&mut package, &mut settings, spec)?;
        package.add("problem.yaml", yaml::to_string(&settings)?);
        package.add("domjudge-problem.ini", format!("timelimit = {seconds}\n"));
        package.note(format!(
            "its limits are {}, but Kattis works the time out from the accepted solutions",
            spec.limits_in_words()
        ));
        add_validator(&mut package, spec);
        add_solution(&mut package, spec);
        Ok(package)
    }
}

/// Declared points make a scoring problem, with a group for each run of equal ones.
fn add_tests<'a>(
    package: &mut Package<'a>,
    settings: &mut ProblemYaml,
    spec: &PackageSpec<'a>,
) -> Result<()> {
    let tests: Vec<_> = spec.numbered(1).collect();
    let groups: Vec<_> = tests.chunk_by(|a, b| a.1.points == b.1.points).collect();
    let points = spec.problem.points;
    let is_scored = points.declared().is_some() || tests.iter().any(|(_, test)| test.points != *points);
    let testdata = |accept_score, grader_flags| {
        yaml::to_string(&TestdataYaml { on_reject: "continue", accept_score, grader_flags })
    };
    for group in &groups {
        let folder =
            if groups.len() > 1 { format!("data/secret/from{}", group[0].0) } else { "data/secret".into() };
        for (number, test) in *group {
            let paths = ["in", "ans"].map(|extension| format!("{folder}/{number}.{extension}"));
            package.add_test(spec.problem, test, paths, LineEnds::LfEverywhere);
        }
        if is_scored {
            package.add(format!("{folder}/testdata.yaml"), testdata(Some(Number(group[0].1.points)), None)?);
        }
    }
    if is_scored {
        package.add("data/testdata.yaml", testdata(None, Some("accept_if_any_accepted"))?);
        settings.kind = Some("scoring");
    }
    Ok(())
}

fn add_checker(package: &mut Package, settings: &mut ProblemYaml, spec: &PackageSpec) -> Result<()> {
    let is_ascii = |test: &Test| {
        let answer = test.answer(spec.problem.answers).reader();
        answer.is_ok_and(|answer| {
            BufReader::new(answer).bytes().all(|byte| byte.is_ok_and(|byte| byte.is_ascii()))
        })
    };
    let rules = match spec.packed_checker()? {
        // The default validator knows the cases of ASCII alone.
        PackedChecker::Comparer(comparer)
            if comparer == Comparer::Bytes
                || comparer.ignores_case() && !spec.problem.tests.iter().all(is_ascii) =>
        {
            cpp::rules_of(comparer)
        }
        PackedChecker::Comparer(comparer) => {
            if matches!(comparer, Comparer::Lines { .. }) && spec.problem.builtin.is_none() {
                package.note("Kattis compares words, so it also takes an answer whose line breaks differ");
            }
            settings.validator_flags = match comparer {
                Comparer::Float(error) => Some(format!("case_sensitive float_tolerance {error:e}")),
                _ => (!comparer.ignores_case()).then(|| "case_sensitive".into()),
            };
            return Ok(());
        }
        PackedChecker::Builtin(rules) => rules.to_owned(),
        PackedChecker::Program(checker, Protocol::Kattis) => {
            let source =
                checker.export().ok_or_else(|| cannot_carry(checker, "the judge needs its source"))?;
            add_scripted(package, "output_validators/checker/", source, "", " \"$@\"");
            if settings.kind.is_some() {
                package.note(
                    "an output that the checker takes earns the test's whole mark, whatever score it gives",
                );
            }
            settings.validation = Some("custom");
            return Ok(());
        }
        PackedChecker::Program(checker, protocol) => return Err(cannot_call(checker, protocol, "Kattis")),
    };
    package.add("output_validators/checker/checker.cpp", cpp::program(&rules, cpp::KATTIS_MAIN));
    settings.validation = Some("custom");
    Ok(())
}

fn add_validator(package: &mut Package, spec: &PackageSpec) {
    const FOLDER: &str = "input_validators/validator/";
    match (spec.validator.and_then(Program::export), spec.problem.builtin) {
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

fn add_solution(package: &mut Package, spec: &PackageSpec) {
    const FOLDER: &str = "submissions/accepted/";
    let uses_streams = spec.solution_streams() == Some(Streams::BOTH);
    match (spec.solution.and_then(Program::export), spec.problem.builtin) {
        (Some(source), _)
            if uses_streams
                && source.files.len() == 1
                && source.flags.is_empty()
                && source.extension != "pas" =>
        {
            package.add_all(FOLDER, source.files);
        }
        (Some(source), _) => {
            let (before, after) = through_files(spec);
            add_scripted(package, &format!("{FOLDER}solution/"), source, &before, &after);
        }
        (None, Some(kind)) => package.add(format!("{FOLDER}{kind}.cpp"), cpp::solution(kind)),
        (None, None) => package.note("it has no solution's source; put one in submissions/accepted"),
    }
    if spec.is_solved_with_files() {
        let names = printable(spec.file_names().join(" and "));
        package.note(format!("Kattis has only the standard streams, so contestants must not open {names}"));
    }
}
