//! Writes a problem's folder for Themis.

use std::collections::HashSet;

use anyhow::{Result, bail, ensure};

use super::settings::{self, ThemisSettings};
use crate::base::names::{folded, unicode};
use crate::base::paths;
use crate::base::wording::printable;
use crate::eval::ExtraFiles;
use crate::formats::adapter::Judge;
use crate::formats::package::{Content, LineEnds};
use crate::formats::spec::{PackedChecker, cannot_carry};
use crate::formats::{Package, PackageSpec, TestSettings, cpp, groups};
use crate::model::{Points, Problem, Protocol};
use crate::program::Program;

pub fn package<'a>(spec: &PackageSpec<'a>, name: String) -> Result<Package<'a>> {
    let (mut package, problem, files) = (Package::default(), spec.problem, spec.themis_file_names());
    if let Some(interactor) = &problem.interactor {
        bail!(
            "Themis has no interactive problems, and so no place for {}",
            printable(&interactor.program.file)
        );
    }
    if let Some(file) = problem.grader.files.first() {
        bail!("Themis builds a solution alone, and has no place for the grader {}", printable(file));
    }
    ensure!(
        folded(&files[0]) != folded(&files[1]),
        "its input and its answer would both be {}; name another --output-file",
        printable(&files[0])
    );
    let (marks, usual) = (groups::marks(problem), problem.points.to_f64());
    let usual =
        marks.iter().copied().find(|mark| (mark - usual).abs() < 1e-6).unwrap_or(groups::exact(usual));
    note_lost_scoring(&mut package, problem);
    let common = TestSettings {
        points: Some(Points::from_f64(usual)),
        time_limit: Some(*problem.time_limit),
        memory_limit: Some(*problem.memory_limit),
    };
    let mut tests = Vec::new();
    for ((number, test), mark) in spec.numbered(2).zip(marks) {
        let folder = format!("Test{number}");
        package.add_test(
            problem,
            test,
            files.each_ref().map(|file| format!("{folder}/{file}")),
            LineEnds::Crlf,
        );
        let own = TestSettings {
            points: Some(mark).filter(|own| *own != usual).map(Points::from_f64),
            time_limit: Some(test.time_limit).filter(|own| *own != *problem.time_limit),
            memory_limit: Some(test.memory_limit).filter(|own| *own != *problem.memory_limit),
        };
        tests.push((folder, own));
    }
    let further_inputs = add_further_files(&mut package, spec)?;
    let evaluator = add_evaluator(&mut package, spec, &format!("Check{name}"), &files)?.to_owned();
    let streams = spec.streams().unwrap_or_default();
    let [input, output] = files;
    let (input_files, output_files) =
        ([&[input], &further_inputs[..]].concat(), [&[output], problem.io.other_outputs()].concat());
    let settings = ThemisSettings { name, input_files, output_files, streams, evaluator, common, tests };
    package.add(settings::FILE_NAME, settings.to_bytes()?);
    Ok(package)
}

/// Themis only adds marks up.
fn note_lost_scoring(package: &mut Package, problem: &Problem) {
    for group in groups::groups(problem).iter().filter(|group| group.points > 0.0) {
        let name = group.name();
        if group.is_min() && group.tests.len() > 1 {
            package.note(format!(
                "Themis has no `min` scoring, so each test of the subtask {name} earns its share even when another fails"
            ));
        }
        if !group.needs.is_empty() {
            package.note(format!(
                "Themis has no `needs`, so the subtask {name} earns points even when what it needs fails"
            ));
        }
    }
}

/// Each test gets its other input and output files, and those of `data`. Returns the names of the inputs among them.
fn add_further_files<'a>(package: &mut Package<'a>, spec: &PackageSpec<'a>) -> Result<Vec<String>> {
    let (problem, inputs) = (spec.problem, spec.further_inputs());
    for (number, test) in spec.numbered(2) {
        for name in &inputs {
            let common = problem.data.iter().find(|file| file.file_name().map(folded) == Some(folded(name)));
            let file = common
                .cloned()
                .unwrap_or_else(|| paths::find_at_start(paths::folder_of(&test.input), name.as_ref()));
            ensure!(file.is_file(), "there is no {}, one of its input files", printable(&file));
            package.files.push((format!("Test{number}/{name}"), Content::File(file)));
        }
        for (name, further) in problem.io.other_outputs().iter().zip(&test.other_outputs) {
            package
                .files
                .push((format!("Test{number}/{name}"), Content::of_answer(problem, further, LineEnds::Crlf)));
        }
    }
    Ok(inputs)
}

/// Returns the evaluator's name. A checker's files are called `stem`.
fn add_evaluator(
    package: &mut Package,
    spec: &PackageSpec,
    stem: &str,
    files: &[String; 2],
) -> Result<&'static str> {
    spec.note_blank_lines(package);
    let rules = match spec.packed_checker()? {
        PackedChecker::Comparer(comparer) => match settings::evaluator_for(comparer) {
            Some(evaluator) => return Ok(evaluator),
            None => cpp::rules_of(comparer),
        },
        PackedChecker::Builtin(rules) => rules.to_owned(),
        PackedChecker::Program(checker) if checker.speaks(&[Protocol::Themis], spec.problem) => {
            add_extra_files(package, spec, checker.program);
            return add_checker(package, checker.program, stem).map(|()| settings::EXTERNAL);
        }
        PackedChecker::Program(checker) => {
            let further = spec.problem.io.other_outputs();
            ensure!(further.is_empty(), checker.refusal("it takes one output, and the tests have several"));
            let mut source = checker.adapted(package, spec, Judge::Themis)?;
            source.files[0].0 = format!("{stem}.{}", source.extension);
            let compiler = if source.extension == "c" { "gcc" } else { "g++" };
            let flags: String = source.flags.iter().map(|flag| format!(" {}", printable(flag))).collect();
            let (stem, main) = (printable(stem), printable(&source.files[0].0));
            package.note(format!("Themis needs {stem}.exe; build it in the package with `{compiler} -O2 -static{flags} {main} -o {stem}.exe`"));
            package.add_all("", source.files);
            return Ok(settings::EXTERNAL);
        }
    };
    package.add(format!("{stem}.cpp"), cpp::program(&rules, &cpp::themis_main(files)));
    let stem = printable(stem);
    package.note(format!("Themis needs {stem}.exe; build it in the package with `g++ -O2 -std=gnu++11 -static {stem}.cpp -o {stem}.exe`"));
    Ok(settings::EXTERNAL)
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

fn add_checker(package: &mut Package, checker: &Program, stem: &str) -> Result<()> {
    let beside = paths::find_at_start("".as_ref(), &checker.file().with_extension("exe"));
    let executable = std::fs::read(beside).ok().filter(|bytes| bytes.starts_with(b"MZ"));
    match (checker.export(), &executable) {
        (None, None) => return Err(cannot_carry(checker, "it is no Windows program, and no source")),
        (None, Some(_)) => {}
        (Some(mut source), _) => {
            source.files[0].0 = format!("{stem}.{}", source.extension);
            if executable.is_none() {
                let (stem, main) = (printable(stem), printable(&source.files[0].0));
                let defines: String =
                    checker.defines().iter().map(|name| format!(", with -D{name}")).collect();
                package
                    .note(format!("Themis needs {stem}.exe; build it in the package from {main}{defines}"));
            }
            package.add_all("", source.files);
        }
    }
    executable.into_iter().for_each(|bytes| package.add(format!("{stem}.exe"), bytes));
    Ok(())
}
