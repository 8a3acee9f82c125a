//! Catches the user who wrote new answers into `out`, and is about to use the old ones all the same.

use anyhow::{Result, bail};
use rayon::prelude::*;

use super::Pipeline;
use crate::base::wording::printable;
use crate::model::{Answer, Test};
use crate::text::{self, Readable};

impl Pipeline<'_> {
    pub fn require_current_answers(&self) -> Result<()> {
        let modified = |answer: &Answer| answer.path.metadata().and_then(|file| file.modified()).ok();
        for (problem, roles) in self.problems.iter().zip(&self.roles) {
            let is_outdated = |test: &&Test| {
                let (old, new) = (&test.beside, &test.in_out);
                let is_same = || text::same_bytes(old.reader()?, new.reader()?);
                old.exists
                    && new.exists
                    && modified(new) >= modified(old)
                    && !is_same().unwrap_or(true)
                    && matches!(roles.checker.rejection((*test).into(), old, new), Ok(Some(_)))
            };
            if let Some(test) = problem.tests.par_iter().find_first(is_outdated) {
                let [old, new] = [&test.beside.path, &test.in_out.path].map(printable);
                bail!(
                    "the checker rejects {old} against the newer {new}; store the new answers with \
                     `inp2out run --in-place`, or delete them"
                );
            }
        }
        Ok(())
    }
}
