//! The time of each test, against the limit.

use std::time::Duration;

use crate::base::wording::duration;
use crate::model::TestResult;

const LEFT: f64 = 70.0;
const WIDTH: f64 = 820.0;
const TOP: f64 = 14.0;
const HEIGHT: f64 = 140.0;

/// A bar per test, on a logarithmic scale. All bars of a colour are one path, however many there are.
pub fn times(results: &[TestResult]) -> String {
    let time = |result: &TestResult| result.outcome.usage.map_or(result.outcome.wall, |usage| usage.cpu);
    let limit = |result: &TestResult| result.test().time_limit;
    let floor = Duration::from_micros(10);
    let ceiling =
        results.iter().map(|result| time(result).max(limit(result))).max().unwrap_or(floor).max(10 * floor);
    let level = |time: Duration| {
        TOP + HEIGHT
            * (1.0 - time.max(floor).div_duration_f64(floor).ln() / ceiling.div_duration_f64(floor).ln())
    };
    let pitch = WIDTH / results.len() as f64;
    let [mut good, mut bad, mut limits] = [const { String::new() }; 3];
    for (index, result) in results.iter().enumerate() {
        let (left, bottom) = (LEFT + pitch * index as f64, TOP + HEIGHT);
        let bars = if result.outcome.verdict.is_failure() || time(result) > limit(result) {
            &mut bad
        } else {
            &mut good
        };
        *bars += &format!("M{:.1} {bottom}V{:.1}", left + pitch / 2.0, level(time(result)).min(bottom - 2.0));
        if index == 0 || limit(result) != limit(&results[index - 1]) {
            limits += &format!(
                "{}{left:.1}{}{:.1}",
                if index == 0 { "M" } else { "H" },
                if index == 0 { " " } else { "V" },
                level(limit(result))
            );
        }
    }
    let ticks =
        std::iter::successors(Some(floor), |tick| Some(*tick * 10)).take_while(|tick| *tick <= ceiling);
    let ticks: String = ticks
        .map(|tick| {
            format!(
                "<text x='62' y='{:.1}' dy='.35em' text-anchor='end'>{}</text>",
                level(tick),
                duration(tick)
            )
        })
        .collect();
    let (thickness, right) = ((pitch * 0.8).clamp(1.0, 28.0), LEFT + WIDTH);
    let (last_limit, label_level) =
        results.last().map(|last| (duration(limit(last)), level(limit(last)) - 4.0)).unwrap_or_default();
    format!(
        "<svg class='plot' viewBox='0 0 900 164' role='img' aria-label='The time of each test'>{ticks}\
         <path class='good' d='{good}' stroke-width='{thickness:.1}'/><path class='bad' d='{bad}' stroke-width='{thickness:.1}'/>\
         <path d='{limits}H{right}' fill='none' stroke-dasharray='6 4'/>\
         <text x='{right}' y='{label_level:.1}' text-anchor='end'>time limit, {last_limit}</text></svg>\n"
    )
}
