//! Writes numbered tests and `init.yml`. VNOJ adds input and output through files, and the checkers of CMS and Themis.

mod cases;
mod init_yml;
mod programs;
mod vnoj_form;

use anyhow::Result;
use serde_saphyr::DoubleQuoted;

use self::init_yml::{FileIo, InitYml};
use crate::base::say;
use crate::formats::package::LineEnds;
use crate::formats::write::{PackageSpec, PackedChecker, groups};
use crate::formats::{Format, Package, yaml};
use crate::model::{InOut, Points, Protocol, Streams};
use crate::program::{is_answer_like, is_input_like};

/// In MiB.
const USUAL_OUTPUT_LIMIT: u64 = 24;

pub fn package<'a>(spec: &PackageSpec<'a>) -> Result<Package<'a>> {
    spec.require_one_file_each()?;
    let mut package = Package::default();
    let limits = spec.limits();
    package.add_next_step(say!(
        "the judge keeps the limits on the problem's page\nEnter {limits} there.",
        limits
    ));
    let file_io = file_io(&mut package, spec);
    let checker = programs::checker(&mut package, spec)?;
    let paths = add_tests(&mut package, spec)?;
    let groups = groups::groups(spec.problem);
    let samples = groups::samples(spec.problem);
    let settings = InitYml {
        file_io,
        checker,
        interactive: programs::interactor(&mut package, spec)?,
        signature_grader: programs::grader(&mut package, spec)?,
        binary_data: spec.problem.is_bytewise(),
        output_limit_length: spec.output_limit(USUAL_OUTPUT_LIMIT),
        test_cases: cases::test_cases(&groups, &samples, &paths),
    };
    if groups::is_scored(spec.problem) {
        package.add_next_step(say!(
            "the site scales each score to the points on the problem's page\n\
             Enter {total} there, and allow partial points.",
            total = groups.iter().map(|group| group.points).sum::<Points>()
        ));
    }
    spec.lose_partial_needs(&mut package, &groups);
    spec.lose_limits_per_test(&mut package);
    spec.lose_carriage_returns(&mut package);
    if spec.format == Format::Vnoj {
        vnoj_form::describe(&mut package, spec, &settings, &groups, &samples);
    }
    package.add("init.yml", format!("# Limits: {limits}\n{}", yaml::to_string(&settings)?));
    Ok(package)
}

fn file_io(package: &mut Package, spec: &PackageSpec) -> Option<FileIo> {
    let is_graded = !spec.problem.grader.files.is_empty() && !spec.is_solved_with_files();
    let streams = spec.problem.io.streams.unwrap_or_default();
    if spec.interactor.is_some() || is_graded || streams == Streams::BOTH {
        return None;
    }
    let InOut { input, output } = spec.file_names();
    if spec.format != Format::Vnoj {
        if spec.is_solved_with_files() {
            package.advise(say!(
                "DMOJ has only the standard streams\n\
                 A program that opens {input} and {output} fails there.\n\
                 To keep the files, use `pack vnoj`.",
                input,
                output
            ));
        }
        return None;
    }
    if spec.solution_streams() == Some(Streams::BOTH) {
        package.advise(say!(
            "contestants must use {input} and {output}, but the solution does not\n\
             To keep the standard streams, add `--io streams`.",
            input,
            output
        ));
    }
    Some(FileIo {
        input: if streams.stdin { None } else { Some(DoubleQuoted(input)) },
        output: if streams.stdout { None } else { Some(DoubleQuoted(output)) },
    })
}

/// Returns the paths of each test.
fn add_tests<'a>(package: &mut Package<'a>, spec: &PackageSpec<'a>) -> Result<Vec<InOut<String>>> {
    let mut ends = InOut { input: ".in".to_owned(), output: ".out".to_owned() };
    // VNOJ hands a Themis checker the files under their names in the package, so they need the names that it opens.
    if let PackedChecker::Program(checker) = spec.packed_checker()?
        && checker.protocol == Protocol::Themis
        && programs::needs_no_adapter(spec, checker)
    {
        let names = spec.file_names();
        ends.input = format!("/{}", checker.named_file(is_input_like).unwrap_or(names.input));
        ends.output = format!("/{}", checker.named_file(is_answer_like).unwrap_or(names.output));
    }
    let mut all = Vec::new();
    for (number, test) in spec.numbered(1) {
        let paths = InOut { input: number.clone() + &ends.input, output: number + &ends.output };
        package.add_test(spec.problem, test, paths.clone(), LineEnds::Lf);
        all.push(paths);
    }
    Ok(all)
}
