//! CMS's `italy_yaml`: `task.yaml`, numbered tests, and executables in `check`.

use anyhow::{Result, bail, ensure};
use serde::Serialize;
use serde_saphyr::{DoubleQuoted, FlowSeq};

use super::adapter::{self, Judge, JuryProgram};
use super::groups::{self, Group};
use super::names::as_code;
use super::package::{Content, LineEnds};
use super::solutions::{PackedSolution, solutions};
use super::spec::PackedChecker;
use super::yaml::{self, Number};
use super::{Destination, Format, Package, PackageSpec, cpp, sources};
use crate::base::wording::printable;
use crate::model::{Problem, Protocol, Verdict};
use crate::program::ExportedSource;
use crate::text::Comparer;

pub struct Cms;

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
    GroupMin(Vec<FlowSeq<[Number; 2]>>),
}

impl Format for Cms {
    fn name(&self) -> &'static str {
        "cms"
    }

    fn folder(&self, problem: &Problem) -> String {
        as_code(&problem.name)
    }

    fn may_fill(&self, _: &Destination) -> bool {
        true
    }

    fn protocols(&self) -> &'static [Protocol] {
        &[Protocol::Cms]
    }

    fn pack<'a>(&self, spec: &PackageSpec<'a>) -> Result<Package<'a>> {
        spec.require_one_file_each("CMS")?;
        let (mut package, problem) = (Package::default(), spec.problem);
        package.note("it has no statement, which CMS's importer wants as statement/statement.pdf");
        let (groups, samples) = (groups::groups(problem), groups::samples(problem));
        let subtasks = subtasks(&mut package, spec, &groups, &samples);
        let order: Vec<_> = subtasks.iter().flat_map(|(_, tests)| tests).copied().collect();
        let paths = |place| [format!("input/input{place}.txt"), format!("output/output{place}.txt")];
        package.add_in_order(problem, &order, paths);
        for (place, &test) in samples.iter().enumerate() {
            let paths = ["input", "output"].map(|side| format!("att/{side}{place}.txt"));
            package.add_copy(problem, &problem.tests[test], paths, LineEnds::Lf);
        }
        match spec.jury_interactor() {
            Some(interactor) => add_manager(&mut package, spec, interactor)?,
            None => add_checker(&mut package, spec)?,
        }
        add_grader(&mut package, spec)?;
        add_solutions(&mut package, spec)?;

        let (score_type, score_type_parameters) = match &groups[..] {
            [only] if !only.is_min() && samples.is_empty() => {
                ("Sum", ScoreParameters::Sum(Number(only.points / only.tests.len() as f64)))
            }
            _ => {
                let row =
                    |(points, tests): &(f64, Vec<_>)| FlowSeq([*points, tests.len() as f64].map(Number));
                ("GroupMin", ScoreParameters::GroupMin(subtasks.iter().map(row).collect()))
            }
        };
        let ((seconds, mebibytes), [infile, outfile]) =
            (spec.common_limits(&mut package), spec.contest_files());
        let public: Vec<_> = (0..samples.len()).map(|place| place.to_string()).collect();
        let settings = TaskYaml {
            name: DoubleQuoted(self.folder(problem)),
            title: DoubleQuoted(problem.name.clone()),
            time_limit: Number(seconds),
            memory_limit: mebibytes,
            infile: DoubleQuoted(infile),
            outfile: DoubleQuoted(outfile),
            n_input: order.len(),
            public_testcases: DoubleQuoted(public.join(",")),
            score_type,
            score_type_parameters,
            score_precision: 2,
            token_mode: "disabled",
            user_io: problem
                .interactor
                .as_ref()
                .map(|own| if own.names_pipes { "fifo_io" } else { "std_io" }),
        };
        package.add("task.yaml", yaml::to_string(&settings)?);
        Ok(package)
    }
}

/// The points and the tests of each, the samples first. The worst test decides, so a share is a subtask of its own.
fn subtasks(
    package: &mut Package,
    spec: &PackageSpec,
    groups: &[Group],
    samples: &[usize],
) -> Vec<(f64, Vec<usize>)> {
    let mut subtasks = Vec::from_iter((!samples.is_empty()).then(|| (0.0, samples.to_vec())));
    for group in groups {
        if group.is_min() || group.tests.len() == 1 {
            subtasks.push((group.points, group.with_needed(groups)));
            continue;
        }
        subtasks.extend(group.shares().map(|(test, share)| (share, vec![test])));
        if !group.needs.is_empty() && group.points > 0.0 {
            let name = group.name();
            package.note(format!(
                "CMS has no `needs` for a `sum` subtask, so {name} earns points even when what it needs fails"
            ));
        }
    }
    spec.note_partial_needs(package, groups);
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
    add_executable(package, spec, adapter::generated(&rules, Judge::Cms), "checker")
}

fn add_manager(package: &mut Package, spec: &PackageSpec, interactor: JuryProgram) -> Result<()> {
    spec.require_lone_interactor("CMS")?;
    let has_answers = spec
        .problem
        .tests
        .iter()
        .any(|test| test.answer(spec.problem.answers).path.metadata().is_ok_and(|file| file.len() > 0));
    if has_answers && interactor.protocol != Protocol::Cms {
        if sources::own_words(&interactor.source()?).any(|word| ["ans", "judge_ans"].contains(&&word[..])) {
            return Err(interactor.refusal("it reads the test's answer, which CMS does not give a manager"));
        }
        package.note("CMS gives a manager only the input, so the interactor finds every answer empty there");
    }
    add_jury_program(package, spec, interactor, "manager")
}

fn add_jury_program(package: &mut Package, spec: &PackageSpec, jury: JuryProgram, name: &str) -> Result<()> {
    let source = match (jury.speaks(&[Protocol::Cms], spec.problem), jury.program.is_executable()) {
        (true, true) if !jury.program.is_foreign() && cfg!(target_os = "linux") => {
            let bytes = std::fs::read(jury.program.file())?;
            package.files.push((format!("check/{name}"), Content::Executable(bytes)));
            return Ok(());
        }
        (true, _) => jury.source()?,
        (false, _) => jury.wrapped(package, spec, Judge::Cms)?,
    };
    if source.extension == "java" || source.extension == "py" && source.files.len() > 1 {
        return Err(jury.refusal("CMS takes one executable file"));
    }
    add_executable(package, spec, source, name).map_err(|error| jury.unbuilt(&error))
}

/// With its source beside it. CMS builds nothing, and runs on Linux.
fn add_executable(
    package: &mut Package,
    spec: &PackageSpec,
    mut source: ExportedSource,
    name: &str,
) -> Result<()> {
    sources::inline_headers(&mut source);
    source.files[0].0 = format!("{name}.{}", source.extension);
    let path = format!("check/{name}");
    if source.extension == "py" {
        let script = [b"#!/usr/bin/env python3\n", &source.files[0].1[..]].concat();
        package.files.push((path, Content::Executable(script)));
    } else if cfg!(target_os = "linux") {
        package.files.push((path, Content::Executable(sources::build(&source, spec.problem, true)?)));
    } else {
        package.note(format!(
            "CMS needs {path}; build it on Linux from {path}.{}, linked statically",
            source.extension
        ));
    }
    // The executable has had every flag, so none is lost.
    sources::move_flags_into_source(&mut Package::default(), &mut source, "CMS");
    package.add_all("check/", source.files);
    Ok(())
}

/// CMS knows one source for each language by its name, and takes headers and Pascal's `*lib.pas` as they are.
fn add_grader(package: &mut Package, spec: &PackageSpec) -> Result<()> {
    let stem = if spec.interactor.is_some() { "stub" } else { "grader" };
    for (name, text) in sources::grader_files(spec.problem)? {
        let path = match &sources::kind_of(&name)[..] {
            _ if name.ends_with(".h") || name.ends_with("lib.pas") => format!("sol/{name}"),
            kind @ ("c" | "cpp" | "pas" | "py") => format!("sol/{stem}.{kind}"),
            "java" if name == format!("{stem}.java") => format!("sol/{name}"),
            _ => bail!("CMS has no place for the grader's {}: it takes {stem}.EXT and *.h", printable(name)),
        };
        ensure!(
            package.files.iter().all(|(other, _)| *other != path),
            "CMS takes one source of a grader for each language, and {} is a second",
            printable(name)
        );
        package.add(path, text);
    }
    spec.note_preamble(package);
    Ok(())
}

/// task-maker's comments name subtasks, which have no names here. So only `accepted` can be said.
fn add_solutions(package: &mut Package, spec: &PackageSpec) -> Result<()> {
    for PackedSolution { mut source, verdicts } in solutions(package, spec, "CMS")? {
        let (name, text) = &mut source.files[0];
        if verdicts.is_none() && source.extension != "java" {
            *name = format!("solution.{}", source.extension);
        } else if name.starts_with("solution.") {
            name.insert_str(0, "other_");
        }
        if verdicts.as_deref() == Some(&[Verdict::Ok]) {
            let comment = if source.extension == "py" { "#" } else { "//" };
            text.extend(format!("\n{comment} @check-accepted: *\n").bytes());
        }
        package.add_all("sol/", source.files);
    }
    Ok(())
}
