//! In the legacy format, a submission has a score only if the grader of `data` accepts it.

use anyhow::Result;

use super::data::DataFolder;
use super::scoring::{Grading, Verdicts};
use crate::formats::read::numbers::number;
use crate::model::Acceptance;

/// `None` if every submission that earns points is accepted anyway.
pub fn of_problem(data: &DataFolder) -> Result<Option<Acceptance>> {
    if follows_from_points(data)? { Ok(None) } else { of_folder(data).map(Some) }
}

/// The folders below whose verdicts the grader is given. A failed sample that ends the judging is not ignored.
fn counted<'a>(folder: &'a DataFolder, grading: &Grading) -> Vec<&'a DataFolder> {
    let is_ignored = |below: &DataFolder| grading.ignores_sample && !grading.stops && below.path == "sample";
    folder.folders.iter().filter(|below| !is_ignored(below)).collect()
}

fn of_folder(folder: &DataFolder) -> Result<Acceptance> {
    let grading = Grading::of(folder)?;
    let mut parts: Vec<_> = folder.tests.iter().map(|&test| Acceptance::Test(test)).collect();
    for below in counted(folder, &grading) {
        parts.push(of_folder(below)?);
    }
    Ok(match grading.verdicts {
        Verdicts::Always => Acceptance::All(Vec::new()),
        Verdicts::Any if !grading.stops => Acceptance::Any(parts),
        // The judging ends with the first failure, so only the first part can be the accepted one.
        Verdicts::Any if !grading.ignores_sample => Acceptance::All(parts.into_iter().take(1).collect()),
        Verdicts::Any | Verdicts::All => Acceptance::All(parts),
    })
}

fn follows_from_points(folder: &DataFolder) -> Result<bool> {
    let grading = Grading::of(folder)?;
    let mut parts = counted(folder, &grading);
    // Whatever follows a failure that ends the judging earns nothing.
    if grading.stops && parts.first().is_some_and(|first| first.path == "sample") && parts.len() > 1 {
        let is_worthless = number(&parts[0].settings.accept_score, "accept_score")? == Some(0.0);
        if is_worthless || grading.ignores_sample {
            parts.remove(0);
        }
    }
    let needs_one =
        grading.verdicts == Verdicts::Any || grading.mode == "min" || parts.len() + folder.tests.len() == 1;
    let mut follows = needs_one;
    for below in parts {
        follows &= follows_from_points(below)?;
    }
    Ok(follows || grading.verdicts == Verdicts::Always)
}
