//! The time of each test, against the limit.

use std::iter::successors;
use std::time::Duration;

use maud::{Markup, html};

use crate::base::say;
use crate::base::wording::duration;
use crate::model::TestResult;

const LEFT: f64 = 70.0;
const RIGHT: f64 = 890.0;
const TOP: f64 = 14.0;
const BOTTOM: f64 = 154.0;
const FLOOR: Duration = Duration::from_micros(10);

/// A bar per test, on a logarithmic scale. All bars of a colour are one path, however many there are.
pub fn times(results: &[TestResult]) -> Markup {
    let time = |result: &TestResult| result.outcome.usage.map_or(result.outcome.wall, |usage| usage.cpu);
    let ceiling = results
        .iter()
        .map(|result| time(result).max(result.test().time_limit))
        .fold(10 * FLOOR, Duration::max);
    let decades = |time: Duration| time.max(FLOOR).div_duration_f64(FLOOR).log10();
    let level = |time: Duration| BOTTOM - (BOTTOM - TOP) * decades(time) / decades(ceiling);
    let pitch = (RIGHT - LEFT) / results.len() as f64;
    let mut good = String::new();
    let mut bad = String::new();
    let mut limit = results[0].test().time_limit;
    let mut limit_line = format!("M{LEFT:.1} {:.1}", level(limit));
    for (index, result) in results.iter().enumerate() {
        let left = LEFT + pitch * index as f64;
        if result.test().time_limit != limit {
            limit = result.test().time_limit;
            limit_line += &format!("H{left:.1}V{:.1}", level(limit));
        }
        let bars =
            if result.outcome.verdict.is_failure() || time(result) > limit { &mut bad } else { &mut good };
        *bars += &format!("M{:.1} {BOTTOM}V{:.1}", left + pitch / 2.0, level(time(result)).min(BOTTOM - 2.0));
    }
    let ticks = successors(Some(FLOOR), |tick| Some(*tick * 10)).take_while(|tick| *tick <= ceiling);
    let thickness = format!("{:.1}", (pitch * 0.8).clamp(1.0, 28.0));
    html! {
        svg.plot viewBox="0 0 900 164" role="img" aria-label=(say!("The time of each test")) {
            @for tick in ticks {
                text x="62" y=(format!("{:.1}", level(tick))) dy=".35em" text-anchor="end" { (duration(tick)) }
            }
            path.good d=(good) stroke-width=(thickness) {}
            path.bad d=(bad) stroke-width=(thickness) {}
            path d=(format!("{limit_line}H{RIGHT}")) fill="none" stroke-dasharray="6 4" {}
            text x=(RIGHT.to_string()) y=(format!("{:.1}", level(limit) - 4.0)) text-anchor="end" {
                (say!("time limit, {time}", time = duration(limit)))
            }
        } "\n"
    }
}
