//! What a program's points are out of. The adapter can run it only once, so that is found while packing.

use std::io;

use anyhow::Result;

use crate::formats::write::{JuryProgram, PackageSpec};
use crate::model::{Points, Protocol, Scale, Test};
use crate::text::{self, Readable};

pub const UNKNOWN: &str = "    {0, 0, 0},\n";

/// The rows of `i2o_scales`.
pub fn table(spec: &PackageSpec, jury: JuryProgram) -> Result<String> {
    let problem = spec.problem;
    if !matches!(jury.protocol, Protocol::Testlib | Protocol::Kattis) {
        return Ok(UNKNOWN.into());
    }
    let scale = |test: &Test| match Scale::of_checker(problem, test) {
        Scale::OutOf(full) => (full, problem.full_marks(test)),
        Scale::Unknown { .. } if jury.is_interactor => (Points::ZERO, problem.full_marks(test)),
        Scale::Unknown { worth } => {
            let best = (spec.points_of_answer)(test).filter(|&best| Scale::is_full_marks(best, worth));
            (best.unwrap_or_default(), worth.unwrap_or_default())
        }
    };
    let scales: Vec<_> = problem.tests.iter().map(scale).collect();
    let row = |hash: u64, (best, worth): (Points, Points)| {
        format!("    {{{hash:#x}ULL, {:e}, {:e}}},\n", best.to_f64(), worth.to_f64())
    };
    if scales.iter().all(|scale| *scale == scales[0]) {
        return Ok(row(0, scales[0]));
    }
    let rows = problem.tests.iter().zip(scales).map(|(test, scale)| Ok(row(hash(test)?, scale)));
    Ok(UNKNOWN.to_owned() + &rows.collect::<io::Result<String>>()?)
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
