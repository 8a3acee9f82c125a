//! The keys by which Kattis works out a time limit.

use anyhow::Result;

use crate::formats::read::root::Root;
use crate::model::{Submission, Timing, Verdict};

pub fn read(root: &Root, is_legacy: bool, submissions: &[Submission]) -> Result<Timing> {
    let problem = root.yaml(super::FILE)?;
    let limit = |key: &str| {
        let value = problem.pointer(&format!("/limits/{key}"))?;
        value.as_f64().or_else(|| value.as_str()?.parse().ok()).filter(|number| (1e-3..1e3).contains(number))
    };
    let multiplier = if is_legacy {
        limit("time_multiplier").unwrap_or(5.0)
    } else {
        limit("time_multipliers/ac_to_time_limit").unwrap_or(2.0)
    };
    let mut accepted = Vec::new();
    for Submission { program, expected, .. } in submissions {
        if expected.0.iter().any(|rule| rule.subtask.is_none() && rule.verdicts == [Verdict::Ok]) {
            accepted.push(program.clone());
        }
    }
    Ok(Timing { accepted, multiplier, step: limit("time_resolution").unwrap_or(1.0) })
}
