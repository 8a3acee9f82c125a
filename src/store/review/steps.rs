//! Which lines of two windows correspond. Each line is given by its hash.

use similar::algorithms::{Capture, Replace, diff_slices};
use similar::{Algorithm, DiffTag};

/// In lines.
pub const WINDOW: usize = 4096;
/// The search for the shortest patch is quick enough for so many lines.
const SHORT: usize = 256;
/// So many lines in a row seldom recur by chance, even if each is `YES` or `NO`.
const RUN: usize = 24;
const SAMPLES: usize = 4;

/// The next lines of both windows are the same, or the new ones replace the old ones.
pub struct Step {
    pub is_same: bool,
    pub old_lines: usize,
    pub new_lines: usize,
}

/// The steps take at least half a window, unless they take all that is left.
pub fn steps(old: &[u128], new: &[u128]) -> Vec<Step> {
    let is_aligned = old.len() == new.len() && old.len() > SHORT && !has_shifted(old, new);
    let mut steps = if is_aligned { line_by_line(old, new) } else { searched(old, new) };
    if old.len() < WINDOW && new.len() < WINDOW {
        return steps;
    }
    // The lines at the end of a window may have their like in the next window, so they are compared again.
    let mut old_taken = 0;
    let mut new_taken = 0;
    let mut count = 0;
    for step in &steps {
        let is_half_taken = old_taken.max(new_taken) >= WINDOW / 2;
        old_taken += step.old_lines;
        new_taken += step.new_lines;
        if is_half_taken && !step.is_same && old_taken.max(new_taken) > WINDOW * 3 / 4 {
            break;
        }
        count += 1;
    }
    steps.truncate(count);
    steps
}

/// Tells whether old lines that differ from their counterparts stand elsewhere among the new lines.
fn has_shifted(old: &[u128], new: &[u128]) -> bool {
    let differing: Vec<_> = (0..old.len() - RUN).filter(|&line| old[line] != new[line]).collect();
    let mut samples = differing.iter().step_by(differing.len().div_ceil(SAMPLES).max(1));
    samples.any(|&line| new.windows(RUN).any(|run| run[0] == old[line] && *run == old[line..line + RUN]))
}

/// Most long answers have a line for each query. This way is far quicker than a search, and pairs the right lines.
fn line_by_line(old: &[u128], new: &[u128]) -> Vec<Step> {
    let are_same: Vec<_> = old.iter().zip(new).map(|(old, new)| old == new).collect();
    let step = |run: &[bool]| Step { is_same: run[0], old_lines: run.len(), new_lines: run.len() };
    are_same.chunk_by(|a, b| a == b).map(step).collect()
}

fn searched(old: &[u128], new: &[u128]) -> Vec<Step> {
    let mut captured = Replace::new(Capture::new());
    let Ok(()) = diff_slices(Algorithm::Myers, &mut captured, old, new);
    let mut steps = Vec::new();
    for found in captured.into_inner().into_ops() {
        let (tag, old, new) = found.as_tag_tuple();
        steps.push(Step { is_same: tag == DiffTag::Equal, old_lines: old.len(), new_lines: new.len() });
    }
    steps
}
