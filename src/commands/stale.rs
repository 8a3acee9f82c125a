//! Catches the user who regenerated into `out`, and is about to use the old answers all the same.

use anyhow::{Result, bail};
use rayon::prelude::*;

use crate::roles::Checker;
use crate::suite::{Answer, Place, Test, TestSet};
use crate::text::names::printable;
use crate::text::{self, Readable};

pub fn require_fresh_answers(set: &TestSet, checker: &Checker) -> Result<()> {
    let modified = |answer: &Answer| answer.path.metadata().and_then(|file| file.modified()).ok();
    let is_stale = |test: &&Test| {
        let (old, new) = (test.answer(Place::Beside), test.answer(Place::Out));
        let is_same = || text::same_bytes(old.reader()?, new.reader()?);
        old.exists
            && new.exists
            && modified(new) >= modified(old)
            && !is_same().unwrap_or(true)
            && matches!(checker.rejection((*test).into(), old, new), Ok(Some(_)))
    };
    if let Some(test) = set.tests.par_iter().find_first(is_stale) {
        let [old, new] = [Place::Beside, Place::Out].map(|place| printable(&test.answer(place).path));
        bail!(
            "the checker rejects {old} against the newer {new}; store the new answers with `inp2out run --in-place`, or delete them"
        );
    }
    Ok(())
}
