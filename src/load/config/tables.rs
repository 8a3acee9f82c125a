//! Makes problems of the `[[problem]]` tables: one for a plain `dir`, and one for each folder of a pattern.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::file::Config;
use super::folders;
use super::keys::Keys;
use super::problem::{ProblemConfig, TakenNames};
use super::template::{Placeholders, Template};
use crate::base::names::{folded, with_slashes};
use crate::base::{Message, interrupt, paths, say, unpacked};
use crate::load::discovery::is_part_of_problem;

/// Where in the config a problem comes from.
#[derive(Clone, Copy)]
pub struct Source {
    /// The position of its `[[problem]]`.
    pub table: usize,
    pub is_pattern: bool,
    /// Its files are named by a rule for many problems, so some may well be missing.
    pub follows_rule: bool,
}

/// A folder that a table may make a problem of.
struct Place {
    table: usize,
    is_pattern: bool,
    /// From the config's folder.
    written: String,
    path: PathBuf,
    real: PathBuf,
}

impl Config {
    /// `fault` makes an error of a message about the table at some position.
    pub(super) fn add_problems(
        &mut self,
        tables: &[Template],
        fault: impl Fn(usize, Message) -> Message,
    ) -> Result<()> {
        let mut places = Vec::new();
        for (table, template) in tables.iter().enumerate() {
            interrupt::check()?;
            let Some(dir) = &template.keys.dir else {
                return Err(fault(table, say!("this problem needs `dir`, the folder of its tests")).into());
            };
            let matched = folders::matching(dir.text(), self.base(), &self.excluded);
            let is_pattern = matched.is_some();
            if matched.as_ref().is_some_and(Vec::is_empty) {
                self.idle_patterns.push(dir.text().to_owned());
            }
            for written in matched.unwrap_or_else(|| vec![dir.text().to_owned()]) {
                let path = paths::find_at_start(self.base(), written.as_ref());
                places.push(Place { table, is_pattern, written, real: paths::real(&path), path });
            }
        }
        let places = without_rivals(places, tables);
        let real_dirs = places.iter().map(|place| place.real.clone()).collect();
        let mut names = TakenNames::default();
        for place in &places {
            interrupt::check()?;
            let problem = self.problem_at(place, &tables[place.table], &real_dirs);
            let Some(problem) = problem.map_err(|message| fault(place.table, message))? else { continue };
            names.take(&problem).map_err(|message| fault(place.table, message))?;
            self.problems.push(problem);
        }
        if self.problems.is_empty() {
            self.idle_patterns =
                tables.iter().filter_map(|table| Some(table.keys.dir.as_ref()?.text().into())).collect();
        }
        Ok(())
    }

    /// `None` if the folder matches a pattern, but is no problem.
    fn problem_at(
        &self,
        place: &Place,
        template: &Template,
        real_dirs: &BTreeSet<PathBuf>,
    ) -> Result<Option<ProblemConfig>, Message> {
        let Place { table, is_pattern, .. } = *place;
        let placeholders = Placeholders::new(self.base(), &place.written, &template.keys);
        let mut keys = template.filled(&placeholders)?.with_defaults(self.defaults.filled(&placeholders)?);
        if is_pattern
            && !self.has_plan_of_its_own(place, &keys)
            && !folders::holds_tests(&place.path, &keys, real_dirs)
        {
            return Ok(None);
        }
        let follows_rule = is_pattern || template.has_placeholders() || self.defaults.has_placeholders();
        keys.dir = Some(place.written.clone().try_into()?);
        keys.source = Some(Source { table, is_pattern, follows_rule });
        ProblemConfig::configured(keys, self.base()).map(Some)
    }

    /// In a fresh clone, the tests that `gen` makes may not be there yet.
    fn has_plan_of_its_own(&self, place: &Place, keys: &Keys) -> bool {
        let is_own = |file: &Path| {
            let file = paths::find_at_start(self.base(), file);
            let is_namesake = file.file_stem().map(folded) == place.path.file_name().map(folded);
            (file.starts_with(&place.path) || is_namesake) && file.is_file()
        };
        (!keys.tests.is_empty() || keys.generator.is_some() || keys.input_format.is_some())
            && keys.programs().any(|program| is_own(&program.file))
    }

    /// The keys that `[defaults]` gives to a folder with no `[[problem]]`. A folder outside the project gets none.
    pub(in crate::load) fn defaults_for(&self, dir: &Path, keys: &Keys) -> Result<Keys, Message> {
        let real = paths::real(&unpacked::shown(dir));
        let (Some(_), Ok(relative)) = (&self.file, real.strip_prefix(&self.excluded.real_base)) else {
            return Ok(Keys::default());
        };
        let written = with_slashes(&paths::tidy(relative));
        let mut defaults = self.defaults.filled(&Placeholders::new(self.base(), &written, keys))?;
        if defaults.input_format.is_none() {
            defaults.constraints = None;
        }
        defaults.resolve(self.base())?;
        Ok(defaults)
    }
}

/// A plain `dir` takes its folder out of every pattern. Of several patterns with the same `files`, the one that spells
/// out most takes the folder.
fn without_rivals(mut places: Vec<Place>, tables: &[Template]) -> Vec<Place> {
    let plain: BTreeSet<_> =
        places.iter().filter(|place| !place.is_pattern).map(|place| place.real.clone()).collect();
    let all: BTreeSet<_> = places.iter().map(|place| place.real.clone()).collect();
    // `*/*` also matches `SUM/Test01`.
    let is_part =
        |real: &Path| real.parent().is_some_and(|above| all.contains(above)) && is_part_of_problem(real);
    places.retain(|place| !place.is_pattern || !plain.contains(&place.real) && !is_part(&place.real));

    let rank = |position: usize| {
        let Place { table, path, .. } = &places[position];
        let pattern = tables[*table].keys.dir.as_ref().map_or("", |dir| dir.text());
        (Reverse(pattern.replace(['*', '?'], "").len()), path.is_symlink(), position)
    };
    let mut rivals = HashMap::<_, Vec<_>>::new();
    for (position, place) in places.iter().enumerate().filter(|(_, place)| place.is_pattern) {
        let files = tables[place.table].keys.files.as_ref().map(|glob| glob.text());
        rivals.entry((&place.real, files)).or_default().push(position);
    }
    let winners: BTreeSet<_> = rivals
        .into_values()
        .filter_map(|rivals| rivals.into_iter().min_by_key(|&position| rank(position)))
        .collect();
    let kept = places
        .into_iter()
        .enumerate()
        .filter(|(position, place)| !place.is_pattern || winners.contains(position));
    kept.map(|(_, place)| place).collect()
}
