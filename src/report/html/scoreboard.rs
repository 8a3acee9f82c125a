//! The page of `grade`: the scoreboard, in which a cell leads to that submission's tests.

use super::{document, open_table, text};
use crate::model::Points;
use crate::model::{Standing, TestResult};
use crate::report::marks::{Mark, Marks, Tally, Work, out_of};
use crate::report::scores::cost;

pub fn page(marks: Marks) -> String {
    let (phrases, standings) = (marks.phrases, &marks.ranking.standings);
    let tallies = marks.tallies();
    let titles: String =
        marks.ranking.problems.iter().map(|problem| format!("<th>{}</th>", text(&problem.name))).collect();
    let solved: String = tallies
        .iter()
        .filter(|tally| !tally.is_subtask)
        .map(|tally| format!("<td>{}</td>", tally.solved))
        .collect();
    let rows: String =
        standings.iter().enumerate().map(|(place, standing)| row(marks, place, standing)).collect();
    let board = format!(
        "<table class='board'><thead><tr><th>{}</th><th>{}</th>{titles}<th>{}</th></tr></thead>\n<tbody>\n{rows}</tbody>\
         <tfoot><tr><td></td><td>{}</td>{solved}<td></td></tr></tfoot></table>\n",
        phrases.rank, phrases.contestant, phrases.total, phrases.solved
    );
    let legend = Vec::from_iter(marks.legend().into_iter().map(text)).join("<br>");
    let sections: String =
        standings.iter().enumerate().map(|(place, standing)| sections(marks, place, standing)).collect();
    let overview = format!(
        "<main><div>{board}<p><small>{legend}</small></p></div><aside>{}</aside></main>\n",
        tally_table(marks, &tallies)
    );
    document(phrases.code, phrases.ranking, &(overview + &remarks(marks) + &sections))
}

fn row(marks: Marks, place: usize, standing: &Standing) -> String {
    let cell = |(index, (_, work)): (usize, (_, Option<Work>))| {
        let mark = Mark::of(work, standing);
        let sign = mark.sign(marks.phrases);
        let class = match mark {
            _ if work.is_none() => return format!("<td class='none'>{sign}</td>"),
            Mark::Ungraded | Mark::PartlyUngraded(_) => "doubt",
            _ if work.is_some_and(Work::is_solved) => "full",
            Mark::Points(points) if points > Points::ZERO => "part",
            _ => "zero",
        };
        format!("<td class='{class}'><a href='#s{place}-{index}'>{sign}</a></td>")
    };
    let (name, cells) = (text(&standing.contestant.name), marks.works(standing).enumerate().map(cell));
    let (rank, total) = (standing.rank, marks.total(standing).sign(marks.phrases));
    format!(
        "<tr id='c{place}'><td>{rank}</td><td>{name}</td>{}<td><b>{total}</b></td></tr>\n",
        String::from_iter(cells)
    )
}

fn tally_table(marks: Marks, tallies: &[Tally]) -> String {
    let row = |Tally { name, is_subtask, max_points, handed_in, solved }: &Tally| {
        let (name, handed_in) = match is_subtask {
            true => (format!("&emsp;{}", text(name)), String::new()),
            false => (format!("<b>{}</b>", text(name)), handed_in.to_string()),
        };
        vec![name, format!("{max_points:.2}"), handed_in, solved.to_string()]
    };
    let phrases = marks.phrases;
    let headings = [phrases.problem, phrases.out_of, phrases.handed_in, phrases.solved].map(String::from);
    open_table(&headings, &Vec::from_iter(tallies.iter().map(row)))
}

fn remarks(marks: Marks) -> String {
    let contestants = marks.ranking.standings.iter().map(|standing| &standing.contestant);
    let rows = contestants.flat_map(|own| {
        own.remarks.iter().map(|remark| vec![text(&own.name), text((marks.phrases.remark)(remark))])
    });
    match Vec::from_iter(rows) {
        rows if rows.is_empty() => String::new(),
        rows => open_table(&[marks.phrases.contestant, marks.phrases.note].map(String::from), &rows),
    }
}

/// The style shows only the one that was clicked, so that a large class opens at once.
fn sections(marks: Marks, place: usize, standing: &Standing) -> String {
    let (phrases, mut html) = (marks.phrases, String::new());
    for (index, (problem, work)) in marks.works(standing).enumerate() {
        let Some(work) = work else { continue };
        let (name, title) = (text(&standing.contestant.name), text(&problem.name));
        html += &format!(
            "<section class='work' id='s{place}-{index}'><a href='#c{place}'>← {}</a><h2>{name}, {title}: {}</h2><p>{}</p>\n",
            phrases.ranking,
            out_of(work.score.points, work.score.max_points),
            text(work.source()),
        );
        html += &match work.compile_error() {
            Some(result) => format!(
                "<p class='bad'>{}</p><pre>{}</pre>",
                phrases.compile_error,
                explanation(marks, result, "\n")
            ),
            None => {
                let subtasks =
                    work.score.subtasks.iter().map(|score| text(marks.subtask_line(problem, score)) + "<br>");
                String::from_iter(subtasks) + &tests(marks, work)
            }
        };
        html += "</section>\n";
    }
    html
}

fn tests(marks: Marks, work: Work) -> String {
    let row = |result: &TestResult| {
        let class = if result.outcome.verdict.is_failure() { "bad" } else { "good" };
        let points = result
            .points()
            .filter(|_| !result.is_ungraded())
            .map(|points| out_of(points, result.test().points));
        let verdict = format!("<span class='{class}'>{}</span>", marks.verdict(result));
        vec![
            text(&result.test().relative),
            verdict,
            points.unwrap_or_default(),
            cost(&result.outcome),
            explanation(marks, result, "<br>"),
        ]
    };
    let phrases = marks.phrases;
    let cost = format!("{}, {}", phrases.time, phrases.memory.to_lowercase());
    let headings = [phrases.test, phrases.verdict, phrases.points, &cost, phrases.note].map(String::from);
    open_table(&headings, &Vec::from_iter(work.results.iter().map(row)))
}

fn explanation(marks: Marks, result: &TestResult, line_end: &str) -> String {
    Vec::from_iter(marks.explanation(result).into_iter().map(text)).join(line_end)
}
