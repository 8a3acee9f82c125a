//! Finds the contestants in a folder, and each one's source for each problem.

mod choice;
mod folders;
mod left_out;
mod names;
mod rooms;
mod tree;
mod warnings;
mod words;

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;

use self::choice::Choice;
use self::folders::{HandedIn, Work};
use self::left_out::LeftOutProblems;
use self::names::ProblemNames;
use super::{Loaded, Request, archives};
use crate::base::{fail, interrupt, paths, say};
use crate::model::{
    Author, CheckerSpec, Contestant, Event, EventSink, Expectation, Problem, ProgramSpec, Remark, Submission,
};

/// The problems with the contestants' sources as their submissions, and the contestants in natural order.
///
/// `may_run` can refuse the problems before any contestant's file is read.
pub fn load(
    folder: &Path,
    request: &Request,
    may_run: impl FnOnce(&[Problem]) -> Result<()>,
    events: &dyn EventSink,
) -> Result<(Loaded, Vec<Arc<Contestant>>)> {
    let mut loaded = request.problems_for_marks(events)?;
    may_run(&loaded.problems)?;
    let problems = &mut loaded.problems;
    let folder = paths::find_at_start(Path::new(""), folder);
    drop_contestants_tests(problems, &folder, events);
    let tests = problems.iter().map(|problem| problem.folder.real_dir.clone());
    let jury_folders: Vec<_> = tests.chain([paths::real(&request.config.out)]).collect();
    let names = ProblemNames::of(problems);
    let tree = tree::Reader { jury_folders: &jury_folders, problems: &names, events }.read(&folder, &[])?;
    let works = folders::works_in(&tree, &names, events);
    refuse_contestants_programs(problems, &works)?;
    archives::report_warnings(events);
    interrupt::check()?;
    for problem in problems.iter_mut() {
        problem.submissions.clear();
    }
    let left_out = LeftOutProblems::beside(problems, &request.config);
    let mut class = Vec::new();
    for work in works {
        let name = work.name.clone();
        let Choice { sources, unsettled, doubts, mut advice } = choice::choose(work, &names);
        advice.retain(|remark| !matches!(remark, Remark::Unmatched(file) if left_out.include(file)));
        for remark in &doubts {
            events.emit(Event::Unreadable(say!("{name}: {remark}", name, remark)));
        }
        for remark in &advice {
            events.advise(say!("{name}: {remark}", name, remark));
        }
        let unsettled = unsettled.into_iter().map(|problem| problems[problem].name.clone()).collect();
        let contestant = Arc::new(Contestant { name, remarks: [doubts, advice].concat(), unsettled });
        for (problem, HandedIn { file, home }) in sources {
            problems[problem].submissions.push(Submission {
                program: ProgramSpec::of(file.path),
                expected: Expectation(Vec::new()),
                author: Some(Author { contestant: Arc::clone(&contestant), home }),
            });
        }
        class.push(contestant);
    }
    let is_settled = class.iter().all(|contestant| contestant.unsettled.is_empty());
    if is_settled && problems.iter().all(|problem| problem.submissions.is_empty()) {
        fail!(
            "{folder} holds no source for any of these problems\n\
             Give each contestant a folder with files such as {example}.cpp.\n\
             Or name the files like [contestant][{example}].cpp.",
            folder,
            example = problems[0].name
        );
    }
    for problem in problems {
        for warning in warnings::of(problem, &class) {
            events.advise(say!("{name}: {warning}", name = problem.name, warning));
        }
    }
    Ok((loaded, class))
}

/// `init` takes the sample that a contestant has left in their folder for a problem.
fn drop_contestants_tests(problems: &mut Vec<Problem>, class: &Path, events: &dyn EventSink) {
    let class = archives::real(class);
    let is_theirs = |problem: &Problem| problem.folder.real_dir.starts_with(&class);
    if !problems.iter().all(is_theirs) {
        for problem in problems.extract_if(.., |problem| is_theirs(problem)) {
            events.advise(say!(
                "{dir} is not used as a problem: it is in the contestants' folder",
                dir = problem.dir
            ));
        }
    }
}

/// The jury's programs run outside the sandbox, and decide everyone's marks.
fn refuse_contestants_programs(problems: &[Problem], works: &[Work]) -> Result<()> {
    let theirs: HashSet<_> = works
        .iter()
        .flat_map(|work| &work.files)
        .map(|handed_in| paths::real_entry(&handed_in.file.path))
        .collect();
    for problem in problems {
        let checker =
            if let CheckerSpec::Program(checker, _) = &*problem.checker { Some(&checker.file) } else { None };
        let programs =
            checker.into_iter().chain(problem.interactor.iter().map(|interactor| &interactor.program.file));
        if let Some(file) =
            programs.chain(&problem.grader.files).find(|file| theirs.contains(&paths::real_entry(file)))
        {
            fail!(
                "{file} is a contestant's file, and must not judge {name}\n\
                 Take this file out of the config.",
                file,
                name = problem.name
            );
        }
    }
    Ok(())
}
