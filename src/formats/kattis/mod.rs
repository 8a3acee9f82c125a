//! The legacy problem package of Kattis, which DOMjudge reads too.

mod scripts;
mod testdata;

use std::io::{BufReader, Read};

use anyhow::{Result, bail};
use serde::Serialize;

use self::scripts::{add_scripted, through_files, validator_arguments};
use super::adapter::{Judge, JuryProgram};
use super::names::as_code;
use super::solutions::main_solution;
use super::spec::PackedChecker;
use super::{Destination, Format, Package, PackageSpec, cpp, groups, sources, yaml};
use crate::base::shell::sh_word;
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
    #[serde(skip_serializing_if = "Option::is_none")]
    grading: Option<Grading>,
}

#[derive(Serialize)]
struct Grading {
    show_test_data_groups: bool,
}

#[derive(Default, Serialize)]
struct KattisLimits {
    memory: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    output: Option<u64>,
}

/// In MiB.
const USUAL_OUTPUT_LIMIT: u64 = 8;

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
        package.note(format!(
            "it has no statement; write problem_statement/problem.en.tex{}",
            if groups::samples(spec.problem).is_empty() { ", and put samples in data/sample" } else { "" }
        ));
        let jury = match spec.packed_checker()? {
            PackedChecker::Program(checker) => spec.jury_interactor().or(Some(checker)),
            _ => spec.jury_interactor(),
        };
        let gives_scores = jury.is_some_and(|jury| jury.is_adaptable() && jury.may_give_part());
        let mut settings = ProblemYaml {
            kind: (gives_scores || groups::is_scored(spec.problem)).then_some("scoring"),
            limits: KattisLimits { memory: mebibytes, output: spec.output_limit(USUAL_OUTPUT_LIMIT) },
            grading: (!spec.problem.subtasks.is_empty()).then_some(Grading { show_test_data_groups: true }),
            ..Default::default()
        };
        testdata::add_tests(&mut package, spec, gives_scores)?;
        match jury {
            Some(jury) => {
                settings.validation = Some(add_jury_program(&mut package, spec, jury, gives_scores)?)
            }
            None => add_comparer(&mut package, &mut settings, spec)?,
        }
        add_grader(&mut package, spec)?;
        package.add("problem.yaml", yaml::to_string(&settings)?);
        package.add("domjudge-problem.ini", format!("timelimit = {seconds}\n"));
        package.note(format!(
            "its limits are {}, but Kattis works the time out from the accepted solutions",
            spec.limits_in_words()
        ));
        add_validator(&mut package, spec);
        add_solution(&mut package, spec)?;
        Ok(package)
    }
}

/// Returns the `validation` that it needs.
fn add_jury_program(
    package: &mut Package,
    spec: &PackageSpec,
    jury: JuryProgram,
    gives_scores: bool,
) -> Result<&'static str> {
    spec.require_lone_interactor("Kattis")?;
    spec.require_streams_to_interactor("Kattis")?;
    let folder =
        if jury.is_interactor { "output_validators/interactor/" } else { "output_validators/checker/" };
    if jury.protocol == Protocol::Kattis
        && !gives_scores
        && (!jury.is_adaptable() || jury.speaks(&[Protocol::Kattis], spec.problem))
    {
        let flags: String =
            spec.problem.checker_args.iter().map(|flag| format!(" {}", sh_word(flag))).collect();
        add_scripted(package, folder, jury.source()?, "", &format!(" \"$@\"{flags}"));
        if jury.may_give_part() {
            package.note(
                "an output that the checker takes earns the test's whole mark, whatever score it gives",
            );
        }
    } else {
        match jury.adapted(package, spec, Judge::Kattis)? {
            source if source.flags.is_empty() => package.add_all(folder, source.files),
            source => add_scripted(package, folder, source, "", " \"$@\""),
        }
    }
    Ok(match (jury.is_interactor, gives_scores) {
        (false, false) => "custom",
        (false, true) => "custom score",
        (true, false) => "custom interactive",
        (true, true) => "custom interactive score",
    })
}

/// Kattis copies the folder of a submission's language over it.
fn add_grader(package: &mut Package, spec: &PackageSpec) -> Result<()> {
    let files = sources::grader_files(spec.problem)?;
    let has = |kind: &&str| files.iter().any(|(name, _)| sources::kind_of(name) == *kind);
    for (name, text) in &files {
        let languages = match &sources::kind_of(name)[..] {
            "h" if has(&"c") => ["c", "cpp"].into_iter().filter(has).collect(),
            "h" | "cpp" => vec!["cpp"],
            "c" => vec!["c"],
            "java" => vec!["java"],
            "pas" => vec!["pascal"],
            "py" => vec!["python3"],
            _ => bail!("Kattis has no language for the grader's {}", printable(name)),
        };
        languages.iter().for_each(|language| package.add(format!("include/{language}/{name}"), &text[..]));
    }
    if ["py", "java", "pas"].iter().any(has) {
        package.note("Kattis starts a submission in Python, Java or Pascal from the file named `main`; see that the grader in include/ is that one");
    }
    spec.note_preamble(package);
    Ok(())
}

fn add_comparer(package: &mut Package, settings: &mut ProblemYaml, spec: &PackageSpec) -> Result<()> {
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
            if matches!(comparer, Comparer::Lines { .. } | Comparer::FilledLines)
                && spec.problem.builtin.is_none()
            {
                package.note("Kattis compares words, so it also takes an answer whose line breaks differ");
            }
            settings.validator_flags = match comparer {
                Comparer::Float(error) => Some(format!("case_sensitive float_tolerance {error:e}")),
                _ => (!comparer.ignores_case()).then(|| "case_sensitive".into()),
            };
            return Ok(());
        }
        PackedChecker::Builtin(rules) => rules.to_owned(),
        PackedChecker::Program(_) => return Ok(()),
    };
    package.add("output_validators/checker/checker.cpp", cpp::program(&rules, cpp::KATTIS_MAIN));
    settings.validation = Some("custom");
    Ok(())
}

fn add_validator(package: &mut Package, spec: &PackageSpec) {
    const FOLDER: &str = "input_validators/validator/";
    match (spec.validator.and_then(Program::export), spec.problem.builtin) {
        (Some(source), _) => {
            let (before, arguments) = validator_arguments(spec.problem);
            let after = format!("{arguments}\ncase $? in 0 | 42) exit 42 ;; *) exit 43 ;; esac");
            add_scripted(package, FOLDER, source, &before, &after);
        }
        (None, Some(kind)) => package.add(format!("{FOLDER}validator.cpp"), cpp::validator(kind)),
        (None, None) => {
            package.add(format!("{FOLDER}validator.cpp"), cpp::ANY_INPUT);
            package.note("it has no validator's source, so the one in input_validators takes every input");
        }
    }
}

fn add_solution(package: &mut Package, spec: &PackageSpec) -> Result<()> {
    const FOLDER: &str = "submissions/accepted/";
    let uses_streams = spec.solution_streams() == Some(Streams::BOTH) || spec.solution.is_none();
    match main_solution(spec) {
        Some(source)
            if uses_streams
                && source.files.len() == 1
                && source.flags.is_empty()
                && source.extension != "pas" =>
        {
            package.add_all(FOLDER, source.files);
        }
        Some(mut source) => {
            // A script gets nothing from `include`.
            for (name, text) in sources::grader_files(spec.problem)? {
                source.flags.extend(
                    (sources::is_c_family(&source) && sources::kind_of(&name) == source.extension)
                        .then(|| name.clone()),
                );
                if source.files.iter().all(|(own, _)| *own != name) {
                    source.files.push((name, text));
                }
            }
            let (before, after) =
                if spec.interactor.is_some() { Default::default() } else { through_files(spec) };
            add_scripted(package, &format!("{FOLDER}solution/"), source, &before, &after);
        }
        None => package.note("it has no solution's source; put one in submissions/accepted"),
    }
    if spec.is_solved_with_files() {
        let names = printable(spec.file_names().join(" and "));
        package.note(format!("Kattis has only the standard streams, so contestants must not open {names}"));
    }
    Ok(())
}
