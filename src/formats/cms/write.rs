//! Writes `task.yaml`, numbered tests, and executables in `check`.

use anyhow::Result;
use serde::Serialize;
use serde_saphyr::{DoubleQuoted, FlowSeq};

use crate::base::{fail, say};
use crate::formats::Package;
use crate::formats::package::{Content, LineEnds};
use crate::formats::write::groups::{self, MinGroup};
use crate::formats::write::solutions::{PackedSolution, solutions};
use crate::formats::write::sources::{self, GraderFile};
use crate::formats::write::{JuryProgram, PackageSpec, PackedChecker, adapter, cpp};
use crate::formats::yaml::{self, Number};
use crate::model::{InOut, Language, Points, Protocol, Verdict};
use crate::program::ExportedSource;
use crate::text::Comparer;

#[derive(Serialize)]
struct TaskYaml {
    name: DoubleQuoted<String>,
    title: DoubleQuoted<String>,
    time_limit: Number,
    memory_limit: u64,
    infile: DoubleQuoted<String>,
    outfile: DoubleQuoted<String>,
    n_input: usize,
    public_testcases: DoubleQuoted<String>,
    score_type: &'static str,
    score_type_parameters: ScoreParameters,
    /// Without it, scores are rounded to whole points.
    score_precision: u8,
    token_mode: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    user_io: Option<&'static str>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum ScoreParameters {
    Sum(Number),
    GroupMin(Vec<FlowSeq<(Number, Members)>>),
}

/// The tests of a subtask.
#[derive(Serialize)]
#[serde(untagged)]
enum Members {
    /// The next tests, in the text order of their names.
    Count(usize),
    /// A regular expression for their names.
    Pattern(DoubleQuoted<String>),
}

/// Names have three digits or more. So past this many tests, their text order is not the order of their numbers.
const MOST_COUNTED: usize = 1000;

pub fn package<'a>(spec: &PackageSpec<'a>) -> Result<Package<'a>> {
    spec.require_one_file_each()?;
    let problem = spec.problem;
    let mut package = Package::default();
    package.add_next_step(say!(
        "the package has no statement, and CMS's importer needs one\n\
         Add it as statement/statement.pdf."
    ));
    let groups = groups::groups(problem);
    let samples = groups::samples(problem);
    let mut subtasks = Vec::new();
    if !samples.is_empty() {
        subtasks.push(MinGroup { points: Points::ZERO, tests: samples.clone() });
    }
    subtasks.extend(groups.iter().flat_map(|group| group.as_min_groups(&groups)));
    spec.lose_partial_needs(&mut package, &groups);
    // With counts, each subtask needs its own copy of a test.
    let is_counted = subtasks.iter().map(|subtask| subtask.tests.len()).sum::<usize>() <= MOST_COUNTED;
    let mut order: Vec<_> = (0..problem.tests.len()).collect();
    let mut public = samples.clone();
    if is_counted {
        order = subtasks.iter().flat_map(|subtask| &subtask.tests).copied().collect();
        public = (0..samples.len()).collect();
    }
    package.add_in_order(problem, &order, |place| InOut {
        input: format!("input/input{place}.txt"),
        output: format!("output/output{place}.txt"),
    });
    if spec.interactor.is_some_and(|interactor| interactor.protocol != Protocol::Cms)
        && spec.largest_answer() > 0
    {
        append_answers(&mut package, spec, &order)?;
    }
    for (place, &test) in samples.iter().enumerate() {
        let paths =
            InOut { input: format!("att/input{place}.txt"), output: format!("att/output{place}.txt") };
        package.add_copy(problem, &problem.tests[test], paths, LineEnds::Lf);
    }
    match spec.interactor {
        Some(interactor) => {
            spec.require_lone_interactor()?;
            add_jury_program(&mut package, spec, interactor, "manager")?;
        }
        None => add_checker(&mut package, spec)?,
    }
    add_grader(&mut package, spec)?;
    add_solutions(&mut package, spec)?;
    spec.lose_limits_per_test(&mut package);
    spec.lose_output_limit(&mut package);
    spec.lose_carriage_returns(&mut package);

    let (score_type, score_type_parameters) = match &groups[..] {
        [only] if !only.is_min() && samples.is_empty() => {
            ("Sum", ScoreParameters::Sum((only.points / only.tests.len().into()).into()))
        }
        _ => {
            let rows = subtasks
                .iter()
                .map(|subtask| FlowSeq((subtask.points.into(), members(&subtask.tests, is_counted))));
            ("GroupMin", ScoreParameters::GroupMin(rows.collect()))
        }
    };
    let files = spec.contest_files();
    let public: Vec<_> = public.iter().map(ToString::to_string).collect();
    let needs_decimals = subtasks.iter().any(|subtask| subtask.points != subtask.points.rounded(2))
        || spec.jury().is_some_and(|jury| jury.may_give_part());
    let interactor = problem.interactor.as_ref();
    let settings = TaskYaml {
        name: DoubleQuoted(spec.format.folder(problem)),
        title: DoubleQuoted(problem.name.clone()),
        time_limit: Number(spec.seconds()),
        memory_limit: spec.mebibytes(),
        infile: DoubleQuoted(files.input),
        outfile: DoubleQuoted(files.output),
        n_input: order.len(),
        public_testcases: DoubleQuoted(public.join(",")),
        score_type,
        score_type_parameters,
        score_precision: if needs_decimals { 6 } else { 2 },
        token_mode: "disabled",
        user_io: interactor.map(|interactor| if interactor.names_pipes { "fifo_io" } else { "std_io" }),
    };
    package.add("task.yaml", yaml::to_string(&settings)?);
    Ok(package)
}

fn members(tests: &[usize], is_counted: bool) -> Members {
    if is_counted {
        return Members::Count(tests.len());
    }
    let names: Vec<_> = tests.iter().map(|test| format!("{test:03}")).collect();
    Members::Pattern(DoubleQuoted(format!("({})$", names.join("|"))))
}

/// CMS gives a manager only the input, which no solution sees. The adapter takes the answer from its end.
fn append_answers<'a>(package: &mut Package<'a>, spec: &PackageSpec<'a>, order: &[usize]) -> Result<()> {
    if let Some(interactor) = spec.interactor
        && interactor.has_adapter()
        && !sources::has(&interactor.source()?, adapter::ANSWER_MARK.trim())
    {
        return Err(interactor.refusal(say!(
            "its adapter is too old to get the answer on CMS\n\
             Name the interactor's original source with --interactor."
        )));
    }
    let inputs = package.files.iter_mut().filter(|(path, _)| path.starts_with("input/"));
    for ((_, content), &test) in inputs.zip(order) {
        let test = &spec.problem.tests[test];
        *content = Content::Joined(vec![
            Content::of_input(test, LineEnds::Lf),
            Content::Bytes(adapter::ANSWER_MARK.into()),
            Content::of_answer(spec.problem, test, LineEnds::Lf),
        ]);
    }
    Ok(())
}

fn add_checker(package: &mut Package, spec: &PackageSpec) -> Result<()> {
    let rules = match spec.packed_checker()? {
        PackedChecker::Usual | PackedChecker::Comparer(Comparer::DEFAULT) => return Ok(()),
        PackedChecker::Comparer(comparer) => cpp::rules_of(comparer),
        PackedChecker::Builtin(rules) => rules.to_owned(),
        PackedChecker::Program(checker) => return add_jury_program(package, spec, checker, "checker"),
    };
    add_executable(package, spec, adapter::generated(&rules, spec.format), "checker")
}

fn add_jury_program(package: &mut Package, spec: &PackageSpec, jury: JuryProgram, name: &str) -> Result<()> {
    let speaks_cms = jury.speaks(&[Protocol::Cms], spec.problem);
    if speaks_cms && jury.program.is_executable() && !jury.program.is_foreign() && cfg!(target_os = "linux") {
        let bytes = std::fs::read(jury.program.file())?;
        package.files.push((format!("check/{name}"), Content::Executable(bytes)));
        return Ok(());
    }
    let source = if speaks_cms { jury.source()? } else { adapter::wrapped(package, spec, jury)? };
    let is_one_file = match source.language {
        Language::Cpp | Language::C | Language::Pascal | Language::Rust => true,
        Language::Python => source.files.len() == 1,
        Language::Java => false,
    };
    if !is_one_file {
        return Err(jury.refusal(say!("CMS needs it as one executable file")));
    }
    add_executable(package, spec, source, name).map_err(|error| jury.build_failure(error))
}

/// The source goes beside the executable. CMS builds nothing, and runs on Linux.
fn add_executable(
    package: &mut Package,
    spec: &PackageSpec,
    mut source: ExportedSource,
    name: &str,
) -> Result<()> {
    sources::inline_headers(&mut source);
    let extension = source.language.extension();
    source.files[0].0 = format!("{name}.{extension}");
    let path = format!("check/{name}");
    if source.language == Language::Python {
        let script = [b"#!/usr/bin/env python3\n", &source.files[0].1[..]].concat();
        package.files.push((path, Content::Executable(script)));
    } else if cfg!(target_os = "linux") {
        package.files.push((path, Content::Executable(sources::build(&source, spec.problem, true)?)));
    } else {
        let step = say!(
            "CMS needs the executable {path}\nBuild it on Linux from {path}.{extension}, linked statically.",
            path,
            extension
        );
        package.add_build_step(step, &source.flags);
    }
    // The executable has had every flag, so none is lost.
    sources::move_macros_into_source(&mut source);
    package.add_all("check/", source.files);
    Ok(())
}

/// CMS knows one source for each language by its name, and takes headers and Pascal's `*lib.pas` as they are.
fn add_grader(package: &mut Package, spec: &PackageSpec) -> Result<()> {
    let stem = if spec.interactor.is_some() { "stub" } else { "grader" };
    for GraderFile { name, text, language, .. } in sources::grader_files(spec.problem)? {
        let path = match language {
            _ if name.ends_with(".h") || name.ends_with("lib.pas") => format!("sol/{name}"),
            Some(language @ (Language::C | Language::Cpp | Language::Pascal | Language::Python)) => {
                format!("sol/{stem}.{}", language.extension())
            }
            Some(Language::Java) if name == format!("{stem}.java") => format!("sol/{name}"),
            Some(Language::Java | Language::Rust) | None => {
                fail!(
                    "CMS has no place for the grader's file {name}\n\
                     CMS takes only {stem}.EXT and *.h.",
                    name,
                    stem
                )
            }
        };
        if package.has(&path) {
            fail!(
                "{name} is the grader's second source in its language\n\
                 CMS takes only one source for each language.",
                name
            );
        }
        package.add(path, text);
    }
    spec.lose_preamble(package);
    Ok(())
}

/// task-maker's comments name subtasks, which have no names here. So only `accepted` can be said.
fn add_solutions(package: &mut Package, spec: &PackageSpec) -> Result<()> {
    for PackedSolution { mut source, verdicts } in solutions(package, spec)? {
        let (name, text) = &mut source.files[0];
        if verdicts.is_none() && source.language != Language::Java {
            *name = format!("solution.{}", source.language.extension());
        } else if name.starts_with("solution.") {
            name.insert_str(0, "other_");
        }
        if verdicts.as_deref() == Some(&[Verdict::Ok]) {
            let comment = match source.language {
                Language::Python => "#",
                Language::Cpp | Language::C | Language::Pascal | Language::Java | Language::Rust => "//",
            };
            text.extend(format!("\n{comment} @check-accepted: *\n").bytes());
        }
        package.add_all("sol/", source.files);
    }
    Ok(())
}
