//! `pack`: the tests as a judge wants them.

use std::collections::HashMap;
use std::path::PathBuf;

use anyhow::{Context as _, Result};

use super::{Context, Exit, shared};
use crate::base::names::folded;
use crate::base::{Message, ToMessage, fail, interrupt, say};
use crate::eval::{self, AnswerSource, Entrants, Inspection, OrderedResults, OutputSource};
use crate::eval::{Pipeline, Steps, Validation};
use crate::formats::{self, Destination, Difference, Format, JuryProgram, Package, PackageSpec};
use crate::load::{Loaded, overwrites};
use crate::model::{Advice, Conclusion, Event, Outcome, Problem, Selection, Verdict};
use crate::store::{packed, privacy};

pub struct PackOptions {
    pub format: Format,
    pub destination: PathBuf,
    pub force: bool,
    pub lossy: bool,
    pub dry_run: bool,
}

pub fn pack(context: &Context, options: PackOptions) -> Result<Exit> {
    let PackOptions { format, destination: path, force, lossy, dry_run } = options;
    let Loaded { problems, selection } = context.settled_problems(Problem::can_try_candidates)?;
    let config = &context.request.config;
    context.request.untaken(context.events);
    let destination = Destination(&path);
    if destination.exists() {
        overwrites::check_holds_no_source(&path, &problems, config)?;
        if !force {
            fail!("{path} already exists\nGive --to another name, or add --force to replace it.", path);
        }
    }
    if !destination.is_zip() {
        overwrites::check_outside_tests(&path, &problems, config)?;
    }
    // Every test must pass the validator and have an answer, and a built-in checker must take that.
    let steps = Steps {
        seed: None,
        validation: Validation::Program,
        inspection: Inspection::None,
        answer: AnswerSource::Stored,
        output: Some(OutputSource::Stored),
        storage: None,
    };
    let problems = context.with_solutions(problems)?;
    let problems = shared(selection.cut_out(&problems).into_owned());
    let pipeline = context.pipeline(&problems, &steps)?;
    let jobs = eval::jobs(&problems, &Selection::default(), None, Entrants::Solution);
    let failure = pipeline.first_failure(&jobs);
    // After Ctrl-C some tests are unchecked, so no failure does not mean that all are right.
    interrupt::check()?;
    if let Some(failed) = failure {
        fail!(
            "cannot pack {name}, because a test fails\n{verdict} {input}: {reason}",
            name = failed.problem.name,
            input = failed.test().input,
            verdict = failed.outcome.verdict,
            reason = failed.outcome.message().unwrap_or(Message::verbatim(""))
        );
    }
    let unconfirmed = eval::confirm_answers(&problems, &jobs, &context.session, &context.writer)?;
    let mut packages = packages(&pipeline, format, &destination)?;
    for (index, why) in unconfirmed {
        packages[index].lose(Difference(why));
    }
    let mut differences = Vec::new();
    for (problem, package) in problems.iter().zip(&packages) {
        for Difference(difference) in &package.differences {
            differences.push(say!("{name}: {difference}", name = problem.name, difference));
        }
    }
    if !lossy && !differences.is_empty() {
        let head = say!("nothing is packed, because {format} may give other scores than `judge`", format);
        let advice = say!("Add --lossy if you accept these differences.");
        return Err(Message::lines([head].into_iter().chain(differences).chain([advice])).into());
    }
    pipeline.warn_of_programs(&[]);
    if !dry_run {
        let audience = privacy::of_problems(problems.iter().map(|problem| &**problem), &path);
        destination.write(&packages, &context.writer, audience)?;
        if config.file.is_some() && !destination.is_zip() {
            packed::add(&config.state, &path);
        }
    }

    // The user has accepted the differences.
    for difference in differences {
        context.events.advise(difference);
    }
    for (problem, package) in problems.iter().zip(&packages) {
        for note in &package.advice {
            context.events.advise(say!("{name}: {note}", name = problem.name, note));
        }
        for step in &package.next_steps {
            context.events.emit(Event::Note(say!("{name}: {step}", name = problem.name, step)));
        }
    }
    let results = OrderedResults::start(&problems, &jobs, context.events);
    for (index, answer) in packages.iter().flat_map(|package| &package.answers).enumerate() {
        results.record(index, Outcome::new(Verdict::Created).about(path.join(answer)));
    }
    context.finish(&jobs, results.finish(), Conclusion::Pack { destination: path.clone(), dry_run });
    Ok(Exit::Success)
}

fn packages<'a>(
    pipeline: &'a Pipeline,
    format: Format,
    destination: &Destination,
) -> Result<Vec<Package<'a>>> {
    let mut owners = HashMap::new();
    let mut packages = Vec::new();
    for (index, problem) in pipeline.problems.iter().enumerate() {
        let name = &problem.name;
        let folder = format.folder(problem);
        if let Some(other) = owners.insert(folded(&folder), name) {
            fail!(
                "{other} and {name} would both be packed as {folder}\n\
                 Give one of them another `name` in the config.",
                other,
                name,
                folder
            );
        }
        let mut package =
            package(pipeline, index, format).with_context(|| say!("cannot pack {name}", name))?;
        if pipeline.problems.len() > 1 || !format.may_fill(destination) {
            package.nest(&folder);
        }
        packages.push(package);
    }
    Ok(packages)
}

fn package<'a>(pipeline: &'a Pipeline, index: usize, format: Format) -> Result<Package<'a>> {
    let problem = &pipeline.problems[index];
    let roles = &pipeline.roles[index];
    let files_used = roles.files_used(problem).transpose();
    let checker = roles.checker_program(format.protocols()).map_err(|failure| failure.to_message())?;
    let interactor = roles.interactor_program(problem).map_err(|failure| failure.to_message())?;
    let spec = PackageSpec {
        format,
        problem,
        solution: roles.solution_program(),
        files_used: files_used.clone().unwrap_or_default(),
        validator: roles.validator_program(),
        checker: checker.map(|(program, protocol)| JuryProgram { program, protocol, is_interactor: false }),
        points_of_answer: Box::new(move |test| roles.points_of_answer(problem, checker?.1, test)),
        accepts_answer_alone: Box::new(move |test| roles.accepts_answer_alone(problem, test)),
        interactor: interactor.map(|(program, protocol)| JuryProgram {
            program,
            protocol,
            is_interactor: true,
        }),
    };
    let mut package = formats::pack(&spec)?;
    package.advice.extend(spec.other_names().map(Advice::from));
    if let Err(failure) = files_used
        && problem.io.streams.is_none()
    {
        package.advise(say!(
            "the solution failed ({verdict}), so its file names are not known\n\
             Name them with --input-file and --output-file, or give --io.",
            verdict = failure.verdict
        ));
    }
    Ok(package)
}
