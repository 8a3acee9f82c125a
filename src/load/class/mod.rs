//! Finds the contestants in a folder, and each one's source for each problem.

mod choice;
mod doubts;
mod folders;

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, bail, ensure};

use self::choice::{HandedIn, Titles};
use super::{Request, archives};
use crate::base::ToMessage;
use crate::base::wording::printable;
use crate::base::{interrupt, paths};
use crate::model::{
    Author, CheckerSpec, Contestant, Event, EventSink, Expectation, Problem, ProgramSpec, Remark, Submission,
};
use crate::store::archive;

/// Makes their sources the problems' submissions. They come in natural order.
pub fn hand_in(
    folder: &Path,
    problems: &mut Vec<Problem>,
    request: &Request,
    events: &dyn EventSink,
) -> Result<Vec<Arc<Contestant>>> {
    let folder = paths::find_at_start(Path::new(""), folder);
    drop_contestants_tests(problems, &folder, events);
    let tests = problems.iter().map(|problem| problem.folder.real_dir.clone());
    let ours = tests.chain([paths::real(&request.config.out)]).collect();
    let titles = Titles::of(problems);
    let works = folders::works_in(&folder, ours, &titles, events)?;
    refuse_their_programs(problems, &works)?;
    archive::take_warnings().into_iter().for_each(|warning| events.advise(warning));
    interrupt::check()?;
    problems.iter_mut().for_each(|problem| problem.submissions.clear());
    let mut class = Vec::new();
    for (name, files) in works {
        let (chosen, remarks) = choice::choose(&name, files, &titles);
        let contestant = Arc::new(Contestant { name, remarks });
        for remark in &contestant.remarks {
            let message = format!("{}: {}", printable(&contestant.name), remark.to_message());
            let may_hide_work = matches!(remark, Remark::Unreadable { .. }) && chosen.len() < problems.len();
            events.emit(if may_hide_work {
                Event::Unreadable(message.into())
            } else {
                Event::Advice(message.into())
            });
        }
        for (problem, file) in chosen {
            problems[problem].submissions.push(Submission {
                program: ProgramSpec { file: file.path, flags: None },
                expected: Expectation(Vec::new()),
                author: Some(Author { contestant: Arc::clone(&contestant), home: file.home }),
            });
        }
        class.push(contestant);
    }
    let example = printable(&problems[0].name);
    ensure!(
        problems.iter().any(|problem| !problem.submissions.is_empty()),
        "{} holds no source for any of these problems; expected a folder for each contestant with a file such as \
         {example}.cpp, or files named as [contestant][{example}].cpp",
        printable(&folder)
    );
    problems.iter().flat_map(doubts::of).for_each(|doubt| events.advise(doubt));
    Ok(class)
}

/// `init` takes the sample that a contestant has left in their folder for a problem.
fn drop_contestants_tests(problems: &mut Vec<Problem>, class: &Path, events: &dyn EventSink) {
    let class = archives::real(class);
    let is_theirs = |problem: &Problem| problem.folder.real_dir.starts_with(&class);
    if !problems.iter().all(is_theirs) {
        for problem in problems.extract_if(.., |problem| is_theirs(problem)) {
            events.advise(format!(
                "{} is among the contestants' work, and is no problem here",
                printable(&problem.dir)
            ));
        }
    }
}

/// The jury's programs run outside the sandbox, and decide everyone's marks.
fn refuse_their_programs(problems: &[Problem], works: &[(String, Vec<HandedIn>)]) -> Result<()> {
    let theirs: HashSet<_> =
        works.iter().flat_map(|(_, files)| files).map(|file| paths::real_entry(&file.path)).collect();
    for problem in problems {
        let checker =
            if let CheckerSpec::Program(checker, _) = &*problem.checker { Some(&checker.file) } else { None };
        let programs = checker.into_iter().chain(problem.interactor.iter().map(|own| &own.program.file));
        if let Some(file) =
            programs.chain(&problem.grader.files).find(|file| theirs.contains(&paths::real_entry(file)))
        {
            let (file, name) = (printable(file), printable(&problem.name));
            bail!("{file} is a contestant's file, and must not judge {name}; take it out of the config");
        }
    }
    Ok(())
}
