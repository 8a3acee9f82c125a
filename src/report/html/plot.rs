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

pub struct Bar {
    pub time: Duration,
    pub limit: Duration,
    /// A time past the limit is shown as bad in any case.
    pub is_bad: bool,
    /// A mark across the bar shows an earlier time.
    pub earlier: Option<Duration>,
}

pub fn times(results: &[TestResult]) -> Markup {
    let bar = |result: &TestResult| Bar {
        time: result.outcome.cpu().unwrap_or(result.outcome.wall),
        limit: result.test().time_limit,
        is_bad: result.outcome.verdict.is_failure(),
        earlier: None,
    };
    bars(&results.iter().map(bar).collect::<Vec<_>>())
}

/// A bar per test, on a logarithmic scale. All bars of a colour are one path, however many there are.
pub fn bars(bars: &[Bar]) -> Markup {
    let height = |bar: &Bar| bar.time.max(bar.limit).max(bar.earlier.unwrap_or_default());
    let ceiling = bars.iter().map(height).fold(10 * FLOOR, Duration::max);
    let decades = |time: Duration| time.max(FLOOR).div_duration_f64(FLOOR).log10();
    let level = |time: Duration| BOTTOM - (BOTTOM - TOP) * decades(time) / decades(ceiling);
    let pitch = (RIGHT - LEFT) / bars.len() as f64;
    let mut good = String::new();
    let mut bad = String::new();
    let mut marks = String::new();
    let mut limit = bars[0].limit;
    let mut limit_line = format!("M{LEFT:.1} {:.1}", level(limit));
    for (index, bar) in bars.iter().enumerate() {
        let left = LEFT + pitch * index as f64;
        let middle = left + pitch / 2.0;
        if bar.limit != limit {
            limit = bar.limit;
            limit_line += &format!("H{left:.1}V{:.1}", level(limit));
        }
        let path = if bar.is_bad || bar.time > limit { &mut bad } else { &mut good };
        *path += &format!("M{middle:.1} {BOTTOM}V{:.1}", level(bar.time).min(BOTTOM - 2.0));
        if let Some(earlier) = bar.earlier {
            marks += &format!("M{middle:.1} {:.1}v2", level(earlier) - 1.0);
        }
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
            @if !marks.is_empty() { path d=(marks) stroke-width=(thickness) { title { (say!("before")) } } }
            path d=(format!("{limit_line}H{RIGHT}")) fill="none" stroke-dasharray="6 4" {}
            text x=(RIGHT.to_string()) y=(format!("{:.1}", level(limit) - 4.0)) text-anchor="end" {
                (say!("time limit, {time}", time = duration(limit)))
            }
        } "\n"
    }
}
