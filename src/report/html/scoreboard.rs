//! The page of `grade`: the scoreboard, in which a cell leads to that submission's tests.

use maud::{Markup, html};

use super::parts::{class_of, document, lines, table};
use crate::base::wording::printable;
use crate::base::{ToMessage, say};
use crate::model::{Points, Standing};
use crate::report::marks::{
    Entry, Mark, Marks, Tally, explanation, out_of, subtask_line, test_points, verdict,
};
use crate::report::scores::{Work, all_pass, cost};

pub fn page(marks: Marks) -> Markup {
    let standings = &marks.ranking.standings;
    let tallies = marks.tallies();
    let body = html! {
        main {
            div { (board(marks, &tallies)) "\n" p { small { (lines(&[marks.legend(), marks.compilers()].concat())) } } }
            aside { (tally_table(&tallies)) }
        } "\n"
        @if standings.iter().any(|standing| !standing.contestant.remarks.is_empty()) { (remarks(marks)) }
        @for (row, standing) in standings.iter().enumerate() { (sections(marks, row, standing)) }
    };
    document(say!("Ranking"), body)
}

fn board(marks: Marks, tallies: &[Tally]) -> Markup {
    html! {
        table.board {
            thead { tr {
                th { (say!("Rank")) }
                th { (say!("Contestant")) }
                @for problem in &marks.ranking.problems { th { (printable(&problem.name)) } }
                th { (say!("Total")) }
            } } "\n"
            tbody { "\n"
                @for (row, standing) in marks.ranking.standings.iter().enumerate() {
                    tr id={ "c" (row) } {
                        td { (standing.rank) }
                        td { (printable(&standing.contestant.name)) }
                        @for (column, entry) in marks.entries(standing).enumerate() {
                            @let sign = entry.mark.sign();
                            @if let Some(work) = entry.work {
                                td class=(cell_class(entry.mark, work)) { a href={ "#s" (row) "-" (column) } { (sign) } }
                            } @else {
                                td.none { (sign) }
                            }
                        }
                        td { b { (marks.total(standing).sign()) } }
                    } "\n"
                }
            }
            tfoot { tr {
                td {}
                td { (say!("Solved")) }
                @for tally in tallies { @if tally.handed_in.is_some() { td { (tally.solved) } } }
                td {}
            } }
        }
    }
}

fn cell_class(mark: Mark, work: Work) -> &'static str {
    match mark {
        Mark::Ungraded | Mark::PartlyUngraded(_) => "doubt",
        _ if all_pass(work.results) => "full",
        Mark::Points(points) if points > Points::ZERO => "part",
        _ => "zero",
    }
}

fn tally_table(tallies: &[Tally]) -> Markup {
    let headings = [say!("Problem"), say!("Out of"), say!("Handed in"), say!("Solved")];
    let rows = html! {
        @for tally in tallies {
            tr {
                td { @if tally.handed_in.is_some() { b { (tally.name) } } @else { "\u{2003}" (tally.name) } }
                td { (format!("{:.2}", tally.max_points)) }
                td { @if let Some(count) = tally.handed_in { (count) } }
                td { (tally.solved) }
            } "\n"
        }
    };
    table(headings, rows)
}

fn remarks(marks: Marks) -> Markup {
    let rows = html! {
        @for Standing { contestant, .. } in &marks.ranking.standings {
            @for remark in &contestant.remarks {
                tr { td { (printable(&contestant.name)) } td { (remark.to_message()) } } "\n"
            }
        }
    };
    table([say!("Contestant"), say!("Note")], rows)
}

/// The style shows only the section that was clicked, so that a large class opens at once.
fn sections(marks: Marks, row: usize, standing: &Standing) -> Markup {
    html! {
        @for (column, Entry { problem, work, .. }) in marks.entries(standing).enumerate() {
            @if let Some(work) = work {
                @let points = out_of(work.score.points, work.score.max_points);
                section.work id={ "s" (row) "-" (column) } {
                    a href={ "#c" (row) } { "← " (say!("Ranking")) }
                    h2 { (printable(&standing.contestant.name)) ", " (printable(&problem.name)) ": " (points) }
                    p { (work.name()) } "\n"
                    @if let Some(result) = work.compile_error() {
                        p.bad { (say!("does not compile")) }
                        pre { (explanation(result).join("\n")) }
                    } @else {
                        @for score in &work.score.subtasks { (subtask_line(problem, score)) br; }
                        (tests(work))
                    }
                } "\n"
            }
        }
    }
}

fn tests(work: Work) -> Markup {
    let headings = [say!("Test"), say!("Verdict"), say!("Points"), say!("Time, memory"), say!("Note")];
    let rows = html! {
        @for result in work.results {
            tr {
                td { (printable(&result.test().relative)) }
                td { span class=(class_of(result.outcome.verdict)) { (verdict(result)) } }
                td { @if let Some(points) = test_points(result) { (out_of(points, result.test().points)) } }
                td { (cost(&result.outcome)) }
                td { (lines(&explanation(result))) }
            } "\n"
        }
    };
    table(headings, rows)
}
