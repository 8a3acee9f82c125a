//! Gives `grade` the keys that `init` would write for a problem.

use std::path::Path;

use anyhow::Result;

use super::{DiscoveredProblem, Solution};
use crate::base::names::with_slashes;
use crate::base::paths::tidy;
use crate::load::config::{CheckerKey, Keys, ProgramKey, SubtaskTable};

impl DiscoveredProblem {
    /// The paths start from the root of the tree.
    pub(in crate::load) fn keys(&self) -> Result<Keys> {
        let program = |file: &Path| ProgramKey::of_file(with_slashes(file));
        let mut keys = Keys {
            dir: Some(with_slashes(&tidy(&self.group.dir)).try_into()?),
            files: self.group.files.as_deref().map(str::parse).transpose()?,
            builtin: self.recognition.filter(|found| found.answers_agree).map(|found| found.kind),
            candidates: self.candidates().iter().map(|file| program(file)).collect(),
            grader: self.grader.clone(),
            ..Keys::default()
        };
        if self.name != self.default_name {
            keys.name = Some(self.name.parse()?);
        }
        if let Solution::Sure(file) = &self.solution {
            keys.solution = Some(program(file));
        }
        if let [file] = &self.checkers[..] {
            keys.checker = Some(CheckerKey::Program(ProgramKey { protocol: self.protocol, ..program(file) }));
        }
        for subtask in &self.subtasks {
            keys.subtask.push(SubtaskTable {
                name: subtask.name.clone(),
                points: Some(subtask.points.into()),
                files: Some(subtask.files.parse()?),
                ..SubtaskTable::default()
            });
        }
        Ok(keys)
    }
}
