//! Writes `task.yaml`, numbered tests, and executables in `check`.

use anyhow::Result;
use serde::Serialize;
use serde_saphyr::{DoubleQuoted, FlowSeq};

use crate::base::{fail, say};
use crate::formats::Package;
use crate::formats::package::{Content, LineEnds};
use crate::formats::write::groups::{self, Group};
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
    /// Points, and a count of tests.
    GroupMin(Vec<FlowSeq<(Number, usize)>>),
}

struct CmsSubtask {
    points: Points,
    tests: Vec<usize>,
}

pub fn package<'a>(spec: &PackageSpec<'a>) -> Result<Package<'a>> {
    spec.require_one_file_each()?;
    let problem = spec.problem;
    let mut package = Package::default();
    package.note(say!("it has no statement, which CMS's importer wants as statement/statement.pdf"));
    let groups = groups::groups(problem);
    let samples = groups::samples(problem);
    let subtasks = subtasks(&mut package, &groups, &samples);
    spec.note_partial_needs(&mut package, &groups);
    let order: Vec<_> = subtasks.iter().flat_map(|subtask| &subtask.tests).copied().collect();
    package.add_in_order(problem, &order, |place| InOut {
        input: format!("input/input{place}.txt"),
        output: format!("output/output{place}.txt"),
    });
    for (place, &test) in samples.iter().enumerate() {
        let paths =
            InOut { input: format!("att/input{place}.txt"), output: format!("att/output{place}.txt") };
        package.add_copy(problem, &problem.tests[test], paths, LineEnds::Lf);
    }
    match spec.interactor {
        Some(interactor) => add_manager(&mut package, spec, interactor)?,
        None => add_checker(&mut package, spec)?,
    }
    add_grader(&mut package, spec)?;
    add_solutions(&mut package, spec)?;
    spec.note_differing_limits(&mut package);

    let (score_type, score_type_parameters) = match &groups[..] {
        [only] if !only.is_min() && samples.is_empty() => {
            ("Sum", ScoreParameters::Sum((only.points / only.tests.len().into()).into()))
        }
        _ => {
            let rows = subtasks.iter().map(|subtask| FlowSeq((subtask.points.into(), subtask.tests.len())));
            ("GroupMin", ScoreParameters::GroupMin(rows.collect()))
        }
    };
    let files = spec.contest_files();
    let public: Vec<_> = (0..samples.len()).map(|place| place.to_string()).collect();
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
        score_precision: 2,
        token_mode: "disabled",
        user_io: interactor.map(|interactor| if interactor.names_pipes { "fifo_io" } else { "std_io" }),
    };
    package.add("task.yaml", yaml::to_string(&settings)?);
    Ok(package)
}

/// The samples come first. The worst test decides, so a test that earns a share is a subtask by itself.
fn subtasks(package: &mut Package, groups: &[Group], samples: &[usize]) -> Vec<CmsSubtask> {
    let mut subtasks = Vec::new();
    if !samples.is_empty() {
        subtasks.push(CmsSubtask { points: Points::ZERO, tests: samples.to_vec() });
    }
    for group in groups {
        if group.is_min() || group.tests.len() == 1 {
            subtasks.push(CmsSubtask { points: group.points, tests: group.with_needed(groups) });
            continue;
        }
        subtasks
            .extend(group.shares().map(|share| CmsSubtask { points: share.points, tests: vec![share.test] }));
        if !group.needs.is_empty() && !group.is_worthless() {
            package.note(say!(
                "CMS has no `needs` for a `sum` subtask, so {name} earns points even when what it needs fails",
                name = group.name()
            ));
        }
    }
    subtasks
}

fn add_checker(package: &mut Package, spec: &PackageSpec) -> Result<()> {
    spec.note_blank_lines(package);
    let rules = match spec.packed_checker()? {
        PackedChecker::Comparer(Comparer::DEFAULT) => return Ok(()),
        PackedChecker::Comparer(comparer) => cpp::rules_of(comparer),
        PackedChecker::Builtin(rules) => rules.to_owned(),
        PackedChecker::Program(checker) => return add_jury_program(package, spec, checker, "checker"),
    };
    add_executable(package, spec, adapter::generated(&rules, spec.format), "checker")
}

fn add_manager(package: &mut Package, spec: &PackageSpec, interactor: JuryProgram) -> Result<()> {
    spec.require_lone_interactor()?;
    if spec.largest_answer() > 0 && interactor.protocol != Protocol::Cms {
        if sources::words(&interactor.source()?).any(|word| ["ans", "judge_ans"].contains(&&word[..])) {
            return Err(
                interactor.refusal(say!("it reads the test's answer, which CMS does not give a manager"))
            );
        }
        package.note(say!(
            "CMS gives a manager only the input, so the interactor finds every answer empty there"
        ));
    }
    add_jury_program(package, spec, interactor, "manager")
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
        return Err(jury.refusal(say!("CMS takes one executable file")));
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
        package.note(say!(
            "CMS needs {path}; build it on Linux from {path}.{extension}, linked statically",
            path,
            extension
        ));
    }
    // The executable has had every flag, so none is lost.
    sources::move_flags_into_source(&mut Package::default(), &mut source, spec.format);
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
                fail!("CMS has no place for the grader's {name}: it takes {stem}.EXT and *.h", name, stem)
            }
        };
        if package.has(&path) {
            fail!("CMS takes one source of a grader for each language, and {name} is a second", name);
        }
        package.add(path, text);
    }
    spec.note_preamble(package);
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
