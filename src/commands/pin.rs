//! `check --pin`: writes each confirmed candidate into the config as its problem's `solution`.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::Result;

use super::Context;
use crate::base::{interrupt, say};
use crate::load::config::ConfigEdit;
use crate::model::{Event, Evidence, Problem};

pub fn pin(context: &Context, problems: &[Arc<Problem>]) -> Result<()> {
    interrupt::check()?;
    let mut confirmed = HashMap::new();
    for problem in problems.iter().filter(|problem| !problem.folder.is_read_in_part) {
        let (Some(Evidence::For { reproduced, stored, .. }), Some(solution)) =
            (&problem.evidence, &problem.solution)
        else {
            continue;
        };
        // Once it is the `solution`, `run` would replace the answers that it differs on.
        if reproduced == stored {
            confirmed.insert(&problem.name[..], solution);
            continue;
        }
        context.events.advise(say!(
            "{name}: {file} is not written into the config\n\
             It gives only {reproduced} of the {stored} stored answers.\n\
             If it is right, name it as the `solution` yourself.",
            name = problem.name,
            file = solution.file,
            reproduced,
            stored
        ));
    }
    let mut note = say!("--pin found no confirmed candidate to write into the config");
    if let Some(file) = &context.request.config.file {
        // The file is read again, since the user may have edited it during the check.
        let mut edit = ConfigEdit::open(file)?;
        let count = edit.pin(&confirmed)?;
        if count > 0 {
            edit.save(&context.writer)?;
            note = say!("wrote the `solution` of {count} {count|problem|problems} into {file}", count, file);
        }
    }
    context.events.emit(Event::Note(note));
    Ok(())
}
