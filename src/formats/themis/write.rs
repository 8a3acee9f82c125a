//! Writes a problem's folder for Themis.

use std::collections::HashSet;

use anyhow::Result;

use super::settings::{self, ThemisSettings};
use crate::base::names::{folded, unicode};
use crate::base::{fail, paths, say};
use crate::eval::ExtraFiles;
use crate::formats::package::{Content, LineEnds};
use crate::formats::write::groups::{self, Group};
use crate::formats::write::{JuryProgram, PackageSpec, PackedChecker, adapter, cpp};
use crate::formats::{Difference, Package, TestSettings};
use crate::model::{InOut, Language, Points, Protocol};
use crate::program::Program;
use crate::text::Comparer;

pub fn package<'a>(spec: &PackageSpec<'a>) -> Result<Package<'a>> {
    let problem = spec.problem;
    if let Some(interactor) = &problem.interactor {
        fail!("Themis has no interactive problems, so it cannot run {file}", file = interactor.program.file);
    }
    if let Some(file) = problem.grader.files.first() {
        fail!("Themis has no place for the grader {file}\nThemis builds each solution alone.", file);
    }
    let InOut { input, output } = spec.themis_file_names();
    if folded(&input) == folded(&output) {
        fail!(
            "the input and the answer would both be named {input}\n\
             Give the answer another name with --output-file.",
            input
        );
    }
    let mut package = Package::default();
    let mut marks = vec![Points::ZERO; problem.tests.len()];
    for group in groups::groups(problem) {
        lose_scoring(&mut package, &group);
        for share in group.shares() {
            marks[share.test] += share.points;
        }
    }
    // The marks are decimals, so they may only come near the usual points of a test.
    let usual = marks.iter().copied().find(|&mark| (mark - *problem.points).to_f64().abs() < 1e-6);
    let usual = usual.unwrap_or(problem.points.rounded(groups::DECIMALS));
    let mut tests = Vec::new();
    for ((number, test), mark) in spec.numbered(2).zip(marks) {
        let folder = format!("Test{number}");
        let paths = InOut { input: format!("{folder}/{input}"), output: format!("{folder}/{output}") };
        package.add_test(problem, test, paths, LineEnds::Crlf);
        let settings = TestSettings {
            points: unless_usual(mark, usual),
            time_limit: unless_usual(test.time_limit, *problem.time_limit),
            memory_limit: unless_usual(test.memory_limit, *problem.memory_limit),
        };
        tests.push((folder, settings));
    }
    add_other_files(&mut package, spec)?;
    spec.lose_output_limit(&mut package);
    let name = spec.format.folder(problem);
    let settings = ThemisSettings {
        evaluator: add_evaluator(&mut package, spec, &format!("Check{name}"))?.to_owned(),
        name,
        input_files: [vec![input], spec.other_inputs()].concat(),
        output_files: [&[output], problem.io.other_outputs()].concat(),
        streams: spec.streams().unwrap_or_default(),
        common: TestSettings {
            points: Some(usual),
            time_limit: Some(*problem.time_limit),
            memory_limit: Some(*problem.memory_limit),
        },
        tests,
    };
    package.add(settings::FILE_NAME, settings.to_bytes()?);
    Ok(package)
}

/// A test inherits what is usual in its problem.
fn unless_usual<T: PartialEq>(value: T, usual: T) -> Option<T> {
    if value == usual { None } else { Some(value) }
}

/// Themis only adds marks up.
fn lose_scoring(package: &mut Package, group: &Group) {
    let name = group.name();
    if !group.is_worthless() && group.is_min() && group.tests.len() > 1 {
        package.lose(Difference(say!(
            "Themis has no `min` scoring\n\
             Each test of the subtask {name} earns its share even when another fails.",
            name
        )));
    }
    if !group.is_worthless() && !group.needs.is_empty() {
        package.lose(Difference(say!(
            "Themis has no `needs`\n\
             The subtask {name} earns points even when a subtask that it needs fails.",
            name
        )));
    }
}

/// Each test gets its other input and output files, and the files of `data`.
fn add_other_files<'a>(package: &mut Package<'a>, spec: &PackageSpec<'a>) -> Result<()> {
    let problem = spec.problem;
    let inputs = spec.other_inputs();
    for (number, test) in spec.numbered(2) {
        for name in &inputs {
            let file =
                match problem.data.iter().find(|file| file.file_name().map(folded) == Some(folded(name))) {
                    Some(common) => common.clone(),
                    None => paths::find_at_start(paths::folder_of(&test.input), name.as_ref()),
                };
            if !file.is_file() {
                fail!("the input file {file} is missing", file);
            }
            package.files.push((format!("Test{number}/{name}"), Content::File(file)));
        }
        for (name, output) in problem.io.other_outputs().iter().zip(&test.other_outputs) {
            let content = Content::of_answer(problem, output, LineEnds::Crlf);
            package.files.push((format!("Test{number}/{name}"), content));
        }
    }
    Ok(())
}

/// Returns the evaluator's name. A checker's files are called `stem`.
fn add_evaluator(package: &mut Package, spec: &PackageSpec, stem: &str) -> Result<&'static str> {
    let rules = match spec.packed_checker()? {
        // Themis's own evaluator would reject the CRLF that programs write on Windows.
        _ if spec.bytewise_answer_with(|before, byte| byte == b'\n' && before != b'\r').is_some() => {
            cpp::rules_of(Comparer::Bytes)
        }
        PackedChecker::Usual => return Ok(settings::evaluator_for(Comparer::DEFAULT).unwrap_or_default()),
        PackedChecker::Comparer(comparer) => match settings::evaluator_for(comparer) {
            Some(evaluator) => return Ok(evaluator),
            None => cpp::rules_of(comparer),
        },
        PackedChecker::Builtin(rules) => rules.to_owned(),
        PackedChecker::Program(checker) if checker.speaks(&[Protocol::Themis], spec.problem) => {
            add_extra_files(package, spec, checker.program);
            add_checker(package, checker, stem)?;
            return Ok(settings::EXTERNAL);
        }
        PackedChecker::Program(checker) => {
            if !spec.problem.io.other_outputs().is_empty() {
                return Err(checker.refusal(say!("it takes one output, and the tests have several")));
            }
            let mut source = adapter::adapted(package, spec, checker)?;
            let main = format!("{stem}.{}", source.language.extension());
            let compiler = if source.language == Language::C { "gcc" } else { "g++" };
            let flags: String = source.flags.iter().map(|flag| format!(" {flag}")).collect();
            advise_build(package, stem, &format!("{compiler} -O2 -static{flags} {main}"));
            source.files[0].0 = main;
            package.add_all("", source.files);
            return Ok(settings::EXTERNAL);
        }
    };
    let InOut { input, output } = spec.themis_file_names();
    let outputs = [&[output], spec.problem.io.other_outputs()].concat();
    package.add(format!("{stem}.cpp"), cpp::program(&rules, &cpp::themis_main(&input, &outputs)));
    advise_build(package, stem, &format!("g++ -O2 -std=gnu++11 -static {stem}.cpp"));
    Ok(settings::EXTERNAL)
}

fn advise_build(package: &mut Package, stem: &str, command: &str) {
    let command = format!("{command} -o {stem}.exe");
    package.add_next_step(say!(
        "Themis needs {stem}.exe\nBuild it in the package with `{command}`.",
        stem,
        command
    ));
}

/// A checker may read any file in a test's folder.
fn add_extra_files(package: &mut Package, spec: &PackageSpec, checker: &Program) {
    let extras = ExtraFiles::find(spec.problem, checker);
    let taken: HashSet<_> = package.files.iter().map(|(path, _)| folded(path)).collect();
    for (number, test) in spec.numbered(2) {
        for file in extras.of(Some(paths::folder_of(&test.input))) {
            let path = format!("Test{number}/{}", unicode(file.file_name().unwrap_or_default()));
            if !taken.contains(&folded(&path)) {
                package.files.push((path, Content::File(file.clone())));
            }
        }
    }
}

fn add_checker(package: &mut Package, checker: JuryProgram, stem: &str) -> Result<()> {
    let beside = paths::find_at_start("".as_ref(), &checker.program.file().with_extension("exe"));
    let executable = std::fs::read(beside).ok().filter(|bytes| bytes.starts_with(b"MZ"));
    if let Some(mut source) = checker.program.export() {
        let main = format!("{stem}.{}", source.language.extension());
        if executable.is_none() {
            let mut flags: Vec<_> =
                checker.program.defines().iter().map(|name| format!("-D{name}")).collect();
            flags.extend_from_slice(&source.flags);
            let step = say!("Themis needs {stem}.exe\nBuild it in the package from {main}.", stem, main);
            package.add_build_step(step, &flags);
        }
        source.files[0].0 = main;
        package.add_all("", source.files);
    } else if executable.is_none() {
        return Err(checker.refusal(say!("it is neither a Windows program nor a source")));
    }
    if let Some(bytes) = executable {
        package.add(format!("{stem}.exe"), bytes);
    }
    Ok(())
}
