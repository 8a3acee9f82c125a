//! The page of `times`: a plot and a table for each problem.

use maud::{Markup, html};

use super::parts::{document, table};
use super::plot::{self, Bar};
use crate::base::say;
use crate::model::{ProblemTimes, TestTime};
use crate::report::times::{cells, conclusion, headings, slowdown, title};

pub fn page(problems: &[ProblemTimes]) -> Markup {
    let body = html! {
        p { (conclusion(problems)) } "\n"
        @for problem in problems {
            h2 { (title(problem)) } "\n"
            @for test in problem.slower() { p.bad { (slowdown(problem, test)) } "\n" }
            @if !problem.tests.is_empty() {
                (plot::bars(&problem.tests.iter().map(bar).collect::<Vec<_>>()))
                (table(headings(), html! {
                    @for test in problem.slowest_first() { tr { @for cell in cells(test) { td { (cell) } } } "\n" }
                }))
            }
        }
    };
    document(say!("The times of the tests"), body)
}

fn bar(test: &TestTime) -> Bar {
    let is_bad = test.failure.is_some() || test.is_slower();
    Bar { time: test.cpu, limit: test.limit, is_bad, earlier: test.earlier }
}
