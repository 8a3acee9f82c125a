//! What changed files mean for the tests: `--affected` asks that of some files, and `--watch` of all.

mod needs;

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use self::needs::{Effect, Needs, Project, keys_of};
use super::config::NamedPaths;
use super::folder::explain_no_input;
use super::{Request, Scope};
use crate::base::names::unicode;
use crate::base::paths::{self, folder_of};
use crate::base::{say, unpacked};
use crate::model::{EventSink, Silent};
use crate::program::{is_answer_like, is_input_like};
use crate::store::{Listing, archive};

/// Ends a command under `--affected` that has nothing to do. That is no fault.
#[derive(Debug, thiserror::Error)]
#[error("no test is affected")]
pub struct NothingAffected;

/// What the affected tests are wanted for.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum AffectedFor {
    /// A test that no problem takes has a result too.
    Check,
    /// A problem may have no tests yet.
    Gen,
    #[default]
    Other,
}

/// The files that a command depends on. They need not exist.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Watched {
    /// Programs, their data and settings.
    pub sources: BTreeSet<OsString>,
    pub inputs: BTreeSet<OsString>,
    pub answers: BTreeSet<OsString>,
    /// A new file in one of these folders may become one of the above.
    pub folders: BTreeSet<OsString>,
    pub out: OsString,
}

impl Request {
    pub fn is_for_changes(&self) -> bool {
        matches!(self.scope, Scope::Changes(_))
    }

    /// Call before a command fails since none of the selected problems has work for it.
    pub fn end_if_for_changes(&self) -> Result<(), NothingAffected> {
        if self.is_for_changes() { Err(NothingAffected) } else { Ok(()) }
    }

    /// Takes the paths for changed files, and selects the tests that they affect in their place.
    pub fn narrow_to_affected(&mut self, purpose: AffectedFor, events: &dyn EventSink) -> Result<()> {
        let changed = std::mem::take(&mut self.paths);
        if changed.is_empty() {
            return Err(NothingAffected.into());
        }
        if self.flags.has_solver() && !self.config.covers(Path::new(".")) {
            self.config.add_working_folder();
        }
        let project = Project::read(self, self.config.each_whole(&self.flags))?;
        let mut selected = vec![NamedPaths::default(); project.problems.len()];
        let config_keys: Vec<_> = self.config.file.iter().flat_map(|file| keys_of(file)).collect();
        let mut real_paths: Vec<_> = changed.iter().map(|path| paths::real_entry(path)).collect();
        for path in &changed {
            for change in project.changes_of(path) {
                let is_config = config_keys.contains(&change.key);
                if is_config {
                    real_paths.push(paths::real(folder_of(path)));
                }
                for (needs, selected) in project.problems.iter().zip(&mut selected) {
                    match if is_config { Effect::All } else { needs.effect_of(&change) } {
                        Effect::None => {}
                        Effect::Tests(positions) => {
                            let tests = positions.into_iter().map(|position| &needs.problem.tests[position]);
                            selected.0.extend(tests.map(|test| test.relative.clone()));
                        }
                        Effect::All | Effect::LostTest => {
                            selected.0.insert(PathBuf::new());
                        }
                    }
                }
            }
        }
        for (needs, selected) in project.problems.iter().zip(&mut selected) {
            if !selected.0.is_empty()
                && needs.problem.tests.is_empty()
                && !needs.is_unread
                && purpose != AffectedFor::Gen
            {
                events.advise(if needs.problem.dir.exists() {
                    explain_no_input(&needs.config)
                } else {
                    say!(
                        "there is no folder {dir} for the problem {name}\n\
                         Put the folder back, or take the problem out of the config.",
                        dir = needs.problem.dir,
                        name = needs.problem.name
                    )
                });
                selected.0.clear();
            }
        }
        for (problem, selected) in self.config.problems.iter_mut().zip(selected) {
            problem.selected = selected;
        }
        self.scope = Scope::Changes(real_paths);
        // `check` by itself names and counts the tests that no problem takes.
        let untaken =
            if purpose == AffectedFor::Check { self.untaken(&Silent) } else { self.untaken(events) };
        let counts_untaken = purpose == AffectedFor::Check && !untaken.is_empty();
        if !self.config.has_selection() && !counts_untaken {
            return Err(NothingAffected.into());
        }
        Ok(())
    }

    /// Each file whose change would affect a selected test.
    pub fn watched(&self) -> Result<Watched> {
        let project = Project::read(self, self.config.select_even_missing(&self.paths, &self.flags)?)?;
        let mut watched = Watched { out: paths::real(&self.config.out).into(), ..Watched::default() };
        watched.sources.extend(self.config.file.as_deref().map(on_disk));
        // A pattern in the config may take a new folder.
        if self.names_nothing() {
            watched.folders.insert(on_disk(Path::new(".")));
        }
        for needs in &project.problems {
            watched.add(needs, &project);
        }
        Ok(watched)
    }
}

impl Watched {
    fn add(&mut self, needs: &Needs, project: &Project) {
        let problem = &needs.problem;
        self.sources.extend(needs.named.values().map(|file| on_disk(file)));
        for file in needs.read.values() {
            // `gen` may be about to write a file that its generator names.
            let name = unicode(file);
            let may_be_test = (is_input_like(&name) || is_answer_like(&name))
                && paths::real_entry(file).starts_with(&problem.folder.real_dir);
            if !may_be_test && !project.changes_of(file).iter().any(|change| change.is_test) {
                self.sources.insert(on_disk(file));
            }
        }
        for test in problem.tests.iter().flat_map(|test| test.each_output()) {
            self.inputs.insert(on_disk(&test.input));
            self.answers.insert(on_disk(&test.answer(problem.answers).path));
        }
        if archive::holds(&problem.dir) {
            self.sources.insert(on_disk(&problem.dir));
            return;
        }
        let mut folders = vec![&*problem.dir];
        folders.extend(needs.folders.values().map(PathBuf::as_path));
        if !needs.reach.unknown.is_empty() {
            folders.extend(problem.programs().map(|program| folder_of(&program.file)));
        }
        for folder in folders.into_iter().map(paths::real) {
            let listing = Listing::of(&folder, |inner| folder.join(inner) != Path::new(&self.out));
            for file in listing.files.iter().map(|file| folder.join(&file.relative)) {
                for change in project.changes_of(&file).iter().filter(|change| !change.is_test) {
                    match needs.effect_of(change) {
                        Effect::LostTest if needs.config.selects_all() => self.answers.insert(on_disk(&file)),
                        Effect::None | Effect::LostTest => false,
                        Effect::Tests(_) | Effect::All => self.sources.insert(on_disk(&file)),
                    };
                }
            }
            self.folders.insert(folder.into());
        }
    }
}

/// The real path of a file, or of the archive that holds it. A link at its end stays, since it may be replaced.
fn on_disk(path: &Path) -> OsString {
    let shown = unpacked::shown(path);
    paths::real_entry(archive::outermost(&shown).unwrap_or(&shown)).into()
}
