//! Writes the legacy problem package of Kattis, which DOMjudge reads too.

mod scripts;
mod testdata;

use std::io::{BufReader, Read};

use anyhow::Result;
use serde::Serialize;

use self::scripts::{Script, add_scripted, described_groups};
use crate::base::shell::sh_word;
use crate::base::wording::memory;
use crate::base::{fail, say};
use crate::description::ExitCodes;
use crate::formats::write::solutions::main_solution;
use crate::formats::write::sources::{self, GraderFile};
use crate::formats::write::{JuryProgram, PackageSpec, PackedChecker, adapter, cpp, groups};
use crate::formats::{Difference, Package, yaml};
use crate::model::{InOut, Language, Protocol, Streams, Test};
use crate::program::Program;
use crate::text::{Comparer, Readable};

/// It has no name, which is the statement's to give.
#[derive(Default, Serialize)]
struct ProblemYaml {
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    kind: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    validation: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    validator_flags: Option<&'static str>,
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

pub fn package<'a>(spec: &PackageSpec<'a>) -> Result<Package<'a>> {
    spec.require_one_file_each()?;
    let mut package = Package::default();
    package.add_next_step(if groups::samples(spec.problem).is_empty() {
        say!(
            "the package has no statement and no samples\n\
             Write problem_statement/problem.en.tex, and put samples in data/sample."
        )
    } else {
        say!("the package has no statement\nWrite problem_statement/problem.en.tex.")
    });
    let checker = spec.packed_checker()?;
    let jury = spec.jury();
    let gives_scores = jury.is_some_and(|jury| jury.is_adaptable() && jury.may_give_part());
    let mut settings = ProblemYaml {
        kind: (gives_scores || groups::is_scored(spec.problem)).then_some("scoring"),
        limits: KattisLimits { memory: spec.mebibytes(), output: output_limit(&mut package, spec) },
        grading: (!spec.problem.subtasks.is_empty()).then_some(Grading { show_test_data_groups: true }),
        ..Default::default()
    };
    testdata::add_tests(&mut package, spec, gives_scores)?;
    match jury {
        Some(jury) => settings.validation = Some(add_jury(&mut package, spec, jury, gives_scores)?),
        None => add_comparer(&mut package, &mut settings, spec, checker),
    }
    add_grader(&mut package, spec)?;
    package.add("problem.yaml", yaml::to_string(&settings)?);
    package.add("domjudge-problem.ini", format!("timelimit = {}\n", spec.seconds()));
    package.add_next_step(say!(
        "the limits are {limits}\nKattis works out its own time limit from the accepted solutions.",
        limits = spec.limits()
    ));
    spec.lose_limits_per_test(&mut package);
    spec.lose_carriage_returns(&mut package);
    add_validator(&mut package, spec);
    add_solution(&mut package, spec)?;
    Ok(package)
}

/// In MiB.
fn output_limit(package: &mut Package, spec: &PackageSpec) -> Option<u64> {
    let bytes = spec.output_limit(USUAL_OUTPUT_LIMIT)?;
    if !bytes.is_multiple_of(1 << 20) {
        package.lose(Difference(say!(
            "Kattis has its output limit in whole MiB\nAn output of more than {limit} can pass there.",
            limit = memory(bytes)
        )));
    }
    Some(bytes.div_ceil(1 << 20))
}

/// Returns the `validation` that the program needs.
fn add_jury(
    package: &mut Package,
    spec: &PackageSpec,
    jury: JuryProgram,
    gives_scores: bool,
) -> Result<&'static str> {
    spec.require_lone_interactor()?;
    spec.require_streams_to_interactor()?;
    let folder =
        if jury.is_interactor { "output_validators/interactor/" } else { "output_validators/checker/" };
    let mut script = Script { before: String::new(), after: " \"$@\"".into() };
    if jury.protocol == Protocol::Kattis
        && !gives_scores
        && (!jury.is_adaptable() || jury.speaks(&[Protocol::Kattis], spec.problem))
    {
        script.after.extend(spec.problem.checker_args.iter().map(|flag| format!(" {}", sh_word(flag))));
        add_scripted(package, folder, jury.source()?, script);
        if jury.may_give_part() {
            package.lose(Difference(say!(
                "Kattis ignores a partial score of {file}\n\
                 Every accepted output earns the test's whole mark there.\n\
                 Only a program in C or C++ can be adapted.",
                file = jury.program.file()
            )));
        }
    } else {
        match adapter::adapted(package, spec, jury)? {
            source if source.flags.is_empty() => package.add_all(folder, source.files),
            source => add_scripted(package, folder, source, script),
        }
    }
    Ok(match (jury.is_interactor, gives_scores) {
        (false, false) => "custom",
        (false, true) => "custom score",
        (true, false) => "custom interactive",
        (true, true) => "custom interactive score",
    })
}

fn add_grader(package: &mut Package, spec: &PackageSpec) -> Result<()> {
    let files = sources::grader_files(spec.problem)?;
    let has = |language| files.iter().any(|file| file.language == Some(language));
    for GraderFile { name, text, language, is_header } in &files {
        let languages = match *language {
            None if *is_header && has(Language::C) && has(Language::Cpp) => vec![Language::C, Language::Cpp],
            None if *is_header && has(Language::C) => vec![Language::C],
            None if *is_header => vec![Language::Cpp],
            Some(Language::Rust) | None => fail!("Kattis has no language for the grader's file {name}", name),
            Some(language) => vec![language],
        };
        for language in languages {
            package.add(format!("include/{}/{name}", super::include_folder(language)), &text[..]);
        }
    }
    for language in [Language::Python, Language::Java, Language::Pascal] {
        let own: Vec<_> = files.iter().filter(|file| file.language == Some(language)).collect();
        if !own.is_empty() && !own.iter().any(|file| file.name.to_lowercase().starts_with("main.")) {
            package.lose(Difference(say!(
                "Kattis would not start the grader {name}\n\
                 It starts a submission of several files from the file named `main`.",
                name = own[0].name
            )));
        }
    }
    spec.lose_preamble(package);
    Ok(())
}

fn add_comparer(
    package: &mut Package,
    settings: &mut ProblemYaml,
    spec: &PackageSpec,
    checker: PackedChecker,
) {
    let is_ascii = |test: &Test| {
        let answer = test.answer(spec.problem.answers).reader();
        answer.is_ok_and(|answer| {
            BufReader::new(answer).bytes().all(|byte| byte.is_ok_and(|byte| byte.is_ascii()))
        })
    };
    // The default validator sees no line break, knows the cases of ASCII alone, and rounds numbers in its own way.
    let rules = match checker {
        PackedChecker::Usual | PackedChecker::Comparer(Comparer::Words { ignore_case: false }) => {
            settings.validator_flags = Some("case_sensitive");
            return;
        }
        PackedChecker::Comparer(Comparer::Words { .. }) if spec.problem.tests.iter().all(is_ascii) => return,
        PackedChecker::Comparer(comparer) => cpp::rules_of(comparer),
        PackedChecker::Builtin(rules) => rules.to_owned(),
        PackedChecker::Program(_) => return,
    };
    package.add("output_validators/checker/checker.cpp", cpp::program(&rules, cpp::KATTIS_MAIN));
    settings.validation = Some("custom");
}

fn add_validator(package: &mut Package, spec: &PackageSpec) {
    const FOLDER: &str = "input_validators/validator/";
    let codes = ExitCodes { legal: 42, illegal: 43 };
    if let Some(source) = spec.described_validator(package, &described_groups(spec.problem), codes) {
        package.add("input_validators/description/validator.cpp", source);
    }
    spec.note_left_out_validators(package);
    match (spec.validator.and_then(Program::export), spec.problem.builtin) {
        (Some(source), _) => add_scripted(package, FOLDER, source, Script::of_validator(spec.problem)),
        (None, Some(kind)) => package.add(format!("{FOLDER}validator.cpp"), cpp::validator(kind)),
        (None, None) if spec.problem.description.is_some() => {}
        (None, None) => {
            package.add(format!("{FOLDER}validator.cpp"), cpp::ANY_INPUT);
            package.add_next_step(say!(
                "the problem has no validator's source\n\
                 The validator in input_validators/ accepts every input."
            ));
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
                && source.language != Language::Pascal =>
        {
            package.add_all(FOLDER, source.files);
        }
        Some(mut source) => {
            // A script gets nothing from `include`.
            for GraderFile { name, text, language, .. } in sources::grader_files(spec.problem)? {
                if source.language.is_c_family() && language == Some(source.language) {
                    source.flags.push(name.clone());
                }
                if source.files.iter().all(|(other, _)| *other != name) {
                    source.files.push((name, text));
                }
            }
            let script =
                if spec.interactor.is_some() { Script::default() } else { Script::through_files(spec) };
            add_scripted(package, &format!("{FOLDER}solution/"), source, script);
        }
        None => package.add_next_step(say!(
            "the package has no solution's source\nPut a solution in submissions/accepted."
        )),
    }
    if spec.is_solved_with_files() {
        let InOut { input, output } = spec.file_names();
        package.advise(say!(
            "Kattis has only the standard streams\nContestants must not open {input} and {output}.",
            input,
            output
        ));
    }
    Ok(())
}
