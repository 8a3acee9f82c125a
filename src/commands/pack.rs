//! `pack`: the tests as a judge wants them.

use std::collections::HashMap;
use std::path::PathBuf;

use anyhow::{Context as _, Result, anyhow, bail};

use super::{Context, Exit, shared};
use crate::base::ToMessage;
use crate::base::names::folded;
use crate::base::paths::real;
use crate::base::wording::printable;
use crate::eval::Entrants;
use crate::eval::{
    self, AnswerSource, Inspection, OrderedResults, OutputSource, Pipeline, Steps, Validation,
};
use crate::formats::{Destination, Format, Package, PackageSpec};
use crate::load::Loaded;
use crate::load::overwrites;
use crate::model::Selection;
use crate::model::{Conclusion, Failure, Outcome, Verdict};

pub struct PackOptions {
    pub format: &'static dyn Format,
    pub destination: PathBuf,
    pub force: bool,
    pub dry_run: bool,
}

pub fn pack(
    context: &Context,
    PackOptions { format, destination: path, force, dry_run }: PackOptions,
) -> Result<Exit> {
    let Loaded { problems, selection } = context.request.problems(context.events)?;
    let config = &context.request.config;
    let (destination, shown) = (Destination(&path), printable(&path));
    if destination.exists() {
        overwrites::check_holds_no_source(&path, &problems, config)?;
        if !force {
            bail!("{shown} exists; choose another --to, or replace it with --force");
        }
    }
    // Every test must have an answer, and a right one where that costs no run of the user's solution.
    let steps = Steps {
        seed: None,
        validation: Validation::None,
        inspection: Inspection::None,
        answer: AnswerSource::Stored,
        output: Some(OutputSource::Stored),
        storage: None,
    };
    let problems = context.with_solutions(problems)?;
    let problems = shared(selection.cut_out(&problems).into_owned());
    let (pipeline, jobs) = (
        context.pipeline(&problems, &steps)?,
        eval::jobs(&problems, &Selection::default(), None, Entrants::Solution),
    );
    pipeline.require_current_answers(&jobs)?;
    if let Some(failed) = pipeline.first_failure(&jobs) {
        let (name, input) = (printable(&failed.problem.name), printable(&failed.test().input));
        bail!(
            "cannot pack {name}: {input}: {}: {}",
            failed.outcome.verdict,
            failed.outcome.message().map(|message| message.to_string()).unwrap_or_default()
        );
    }
    let packages = packages(&pipeline, format, &destination)?;
    pipeline.warn_of_programs(&[]);
    if !dry_run {
        destination.write(&packages, &context.writer)?;
    }

    let place = real(&path);
    let is_visible = !destination.is_zip() && !place.starts_with(real(&config.out));
    for (problem, package) in problems.iter().zip(&packages) {
        package
            .notes
            .iter()
            .for_each(|note| context.events.advise(format!("{}: {note}", printable(&problem.name))));
        if is_visible && place.starts_with(&problem.folder.real_dir) {
            let dir = printable(&problem.dir);
            context.events.advise(format!(
                "{shown} lies in {dir}, where it will be taken for more tests; move it away"
            ));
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
    format: &dyn Format,
    destination: &Destination,
) -> Result<Vec<Package<'a>>> {
    let (mut owners, mut packages) = (HashMap::new(), Vec::new());
    for (problem, roles) in pipeline.problems.iter().zip(&pipeline.roles) {
        let (name, folder) = (printable(&problem.name), format.folder(problem));
        if let Some(other) = owners.insert(folded(&folder), name.clone()) {
            bail!(
                "{other} and {name} would both be packed as {}; give one another `name`",
                printable(folder)
            );
        }
        let (files_used, failure) =
            roles.files_used(problem).map_or((None, None), |run| (run.clone().ok(), run.err()));
        let checker = roles
            .checker_program(format.protocols())
            .map_err(|failure| anyhow!("cannot pack {name}: {}", failure.to_message()))?;
        let spec = PackageSpec {
            points_of_answer: Box::new(move |test| {
                Some(roles.points_of_answer(problem, checker?.1, test)?.to_f64())
            }),
            files_used,
            interactor: roles
                .interactor_program(problem)
                .map_err(|failure| anyhow!("cannot pack {name}: {}", failure.to_message()))?,
            problem,
            solution: roles.solution_program(),
            validator: roles.validator_program(),
            checker,
        };
        let mut package = format.pack(&spec).with_context(|| format!("cannot pack {name}"))?;
        package.notes.extend(spec.other_names().or(failure.map(|failure: Failure| {
 let verdict = failure.verdict;
            format!("the solution could not show which files it uses ({verdict}); name them with --input-file and --output-file, or --io")
        })).filter(|_| problem.io.streams.is_none() || spec.files_used.is_some()));
        if pipeline.problems.len() > 1 || !format.may_fill(destination) {
            package.nest(&folder);
        }
        packages.push(package);
    }
    Ok(packages)
}
