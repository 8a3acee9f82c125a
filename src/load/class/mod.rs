//! Finds the contestants in a folder, and each one's source for each problem.

mod choice;
mod folders;

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, ensure};

use self::choice::Titles;
use crate::base::wording::printable;
use crate::base::{interrupt, paths};
use crate::model::{Author, Contestant, EventSink, Expectation, Problem, ProgramSpec, Submission};
use crate::store::archive;

/// Makes their sources the problems' submissions. `out` is no contestant's folder. They come in natural order.
pub fn hand_in(
    folder: &Path,
    problems: &mut [Problem],
    out: &Path,
    events: &dyn EventSink,
) -> Result<Vec<Arc<Contestant>>> {
    let folder = paths::find_at_start(Path::new(""), folder);
    let ours =
        problems.iter().map(|problem| problem.folder.real_dir.clone()).chain([paths::real(out)]).collect();
    let titles = Titles::of(problems);
    let works = folders::works_in(&folder, ours, &titles, events)?;
    archive::take_warnings().into_iter().for_each(|warning| events.warn(warning));
    interrupt::check()?;
    problems.iter_mut().for_each(|problem| problem.submissions.clear());
    let mut class = Vec::new();
    for (name, files) in works {
        let (chosen, remarks) = choice::choose(files, &titles);
        let contestant = Arc::new(Contestant { name, remarks });
        for remark in &contestant.remarks {
            events.warn(format!("{}: {}", printable(&contestant.name), remark.message()));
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
    Ok(class)
}
