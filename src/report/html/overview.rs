//! The start of the page of `check`: what became of each problem, with links to its failures.

use super::{MOST_FAILURES, anchor, open_table, text};
use crate::model::{Audit, Conclusion, Summary, by_problem};
use crate::report::audit;

/// For one problem. Its own table has the rest.
const MOST_LINKS: usize = 30;

pub fn of(summary: &Summary) -> String {
    let Conclusion::Check { audits } = &summary.conclusion else { return String::new() };
    let (mut rows, mut failures) = (Vec::new(), 0);
    for ((problem, results), &audit) in by_problem(&summary.results).zip(audits) {
        let mut links = Vec::new();
        for result in results.iter().filter(|result| result.outcome.verdict.is_failure()) {
            // Only the first ones are shown in full.
            let place = if failures < MOST_FAILURES { 'f' } else { 't' };
            links.push(format!("<a href='#{place}{}'>{}</a>", anchor(result), text(&result.test().relative)));
            failures += 1;
        }
        if links.len() > MOST_LINKS {
            links.splice(MOST_LINKS.., [format!("and {} more", links.len() - MOST_LINKS)]);
        }
        let solution =
            audit::evidence(problem).map(text).or(problem.solution.as_ref().map(|own| text(&own.file)));
        let name = format!("<a href='#p{}'>{}</a>", results[0].job.problem, text(&problem.name));
        rows.push((
            audit,
            vec![
                name,
                labelled(audit),
                results.len().to_string(),
                solution.unwrap_or_default(),
                links.join(", "),
            ],
        ));
    }
    rows.sort_by_key(|(audit, _)| *audit);
    let counts: Vec<_> = audit::counts(audits)
        .into_iter()
        .map(|(audit, count)| vec![count.to_string(), labelled(audit)])
        .collect();
    let rows: Vec<_> = rows.into_iter().map(|(_, cells)| cells).collect();
    open_table(&["Problems", "Result"].map(String::from), &counts)
        + &open_table(&["Problem", "Result", "Tests", "Solution", "Failures"].map(String::from), &rows)
}

fn labelled(audit: Audit) -> String {
    let class = match audit {
        Audit::Verified => "good",
        Audit::WrongAnswers | Audit::Failed => "bad",
        Audit::NoCandidateFits | Audit::NoSolution => "",
    };
    format!("<span class='{class}'>{}</span>", audit::name(audit))
}
