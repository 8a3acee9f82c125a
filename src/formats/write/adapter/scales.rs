//! What a program's points are out of. The adapter can run the program only once, so the scale is found while packing.

use std::collections::HashMap;
use std::io;

use anyhow::Result;

use crate::base::say;
use crate::formats::write::{JuryProgram, PackageSpec};
use crate::formats::{Difference, Package};
use crate::model::{Points, Protocol, Scale, Test};
use crate::text::{self, Readable};

pub const UNKNOWN: &str = "    {0, 0, 0},\n";

/// The rows of `i2o_scales`.
pub fn table(package: &mut Package, spec: &PackageSpec, jury: JuryProgram) -> Result<String> {
    let problem = spec.problem;
    if !matches!(jury.protocol, Protocol::Testlib | Protocol::Kattis) {
        return Ok(UNKNOWN.into());
    }
    let mut rows = Vec::new();
    for test in &problem.tests {
        let (best, worth) = match Scale::of_checker(problem, test) {
            Scale::OutOf(full) => (full, problem.full_marks(test)),
            Scale::Unknown { .. } if jury.is_interactor => (Points::ZERO, problem.full_marks(test)),
            Scale::Unknown { worth } => {
                let best = (spec.points_of_answer)(test).filter(|&best| Scale::is_full_marks(best, worth));
                (best.unwrap_or_default(), worth.unwrap_or_default())
            }
        };
        // The adapter looks at the mark only where it knows no best score.
        let worth = if best > Points::ZERO { best } else { worth };
        rows.push(format!("{:e}, {:e}", best.to_f64(), worth.to_f64()));
    }
    if rows.iter().all(|row| *row == rows[0]) {
        return Ok(format!("    {{0x0ULL, {}}},\n", rows[0]));
    }
    let mut table = UNKNOWN.to_owned();
    let mut known = HashMap::new();
    let mut twins = None;
    // Of several rows for one input the first counts, so the samples come last.
    let mut tests: Vec<_> = problem.tests.iter().zip(&rows).collect();
    tests.sort_by_key(|(test, _)| test.membership.is_sample);
    for (test, row) in tests {
        let hash = hash(test)?;
        let (first, first_row) = *known.entry(hash).or_insert((test, row));
        if first_row != row && !test.membership.is_sample {
            twins.get_or_insert((first, test));
        }
        table += &format!("    {{{hash:#x}ULL, {row}}},\n");
    }
    if let Some((first, second)) = twins {
        package.lose(Difference(say!(
            "{first} and {second} have the same input but different marks\n\
             The adapter of {file} cannot tell them apart.",
            first = first.input,
            second = second.input,
            file = jury.program.file()
        )));
    }
    Ok(table)
}

/// As `i2o_find_scale` has it: FNV-1a of the printable ASCII, with the start of each word marked.
fn hash(test: &Test) -> io::Result<u64> {
    let mut plain = Vec::new();
    text::copy_as_plain_text(test.reader()?, &mut plain)?;
    let mut hash = 0xcbf2_9ce4_8422_2325_u64;
    let mut is_first = true;
    for byte in plain {
        if byte.is_ascii_graphic() {
            hash = (hash ^ u64::from(byte + 128 * u8::from(is_first))).wrapping_mul(0x100_0000_01b3);
        }
        is_first = !byte.is_ascii_graphic();
    }
    Ok(hash)
}
