//! A problem as the config and the flags give it, before its folder is read.

use std::collections::{BTreeSet, HashMap};
use std::ops::Bound;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::index::{FolderIndex, ProblemsInFolder};
use super::keys::Keys;
use crate::base::names::{folded, unicode};
use crate::base::{Message, fail, paths, unpacked};
use crate::formats::PackageSettings;
use crate::store::archive;

#[derive(Clone, Default)]
pub struct ProblemConfig {
    pub name: String,
    /// From the working folder. Once an archive is opened, the place of its unpacked copy.
    pub dir: PathBuf,
    /// This path goes through an archive, and never through the cache.
    pub real_dir: PathBuf,
    pub keys: Keys,
    pub selected: NamedPaths,
    /// The package that the folder is, if the package lists its own tests. `None` until the folder is opened.
    pub package: Option<Arc<PackageSettings>>,
    /// Its tests are wanted for marks. Then copies and strays are left out, and missing tests are looked for.
    pub is_for_marks: bool,
    /// The configured problems by their real folders. A problem below `dir` keeps its own tests.
    configured: Arc<FolderIndex>,
}

/// The files and folders below a problem's folder that were asked for. An empty path is all of it.
#[derive(Clone, Default)]
pub struct NamedPaths(pub BTreeSet<PathBuf>);

impl NamedPaths {
    pub fn includes(&self, relative: &Path) -> bool {
        self.0.contains(Path::new("")) || relative.ancestors().any(|path| self.0.contains(path))
    }

    /// Tells whether `folder`, or something in it, was named.
    pub fn leads_into(&self, folder: &Path) -> bool {
        let mut later = self.0.range::<Path, _>((Bound::Included(folder), Bound::Unbounded));
        later.next().is_some_and(|path| path.starts_with(folder))
    }
}

impl ProblemConfig {
    pub fn configured(mut keys: Keys, base: &Path) -> Result<Self, Message> {
        keys.resolve(base)?;
        let Some(dir) = &keys.dir else { fail!("this problem needs `dir`, the folder of its tests") };
        Ok(Self::new(dir.under(base)?, keys))
    }

    pub fn new(dir: PathBuf, keys: Keys) -> Self {
        let real_dir = paths::real(&unpacked::shown(&dir));
        let name = keys.name.as_ref().map_or_else(|| default_name(&dir, &real_dir), |name| name.0.clone());
        Self { name, dir, real_dir, keys, ..Self::default() }
    }

    /// A problem with no folder of its own, named after its type.
    pub fn of_flags(flags: &Keys) -> Self {
        let mut problem = Self::new(".".into(), flags.clone());
        if let (Some(builtin), None) = (flags.builtin, &flags.name) {
            problem.name = builtin.to_string();
        }
        problem
    }

    pub fn moved_to(&self, dir: PathBuf) -> Self {
        if dir == self.dir { self.clone() } else { Self::new(dir, self.keys.clone()) }
    }

    pub fn with_flags(&self, flags: &Keys, configured: &Arc<FolderIndex>) -> Self {
        let keys = self.keys.clone().overridden_by(flags.clone());
        Self { configured: Arc::clone(configured), ..Self::new(self.dir.clone(), keys) }
    }

    pub fn with_every_test(&self) -> Self {
        Self { selected: NamedPaths([PathBuf::new()].into()), ..self.clone() }
    }

    /// Tells whether the problems of some folder on the way to `relative` pass `test`, given the rest of the way.
    fn has_nested(&self, relative: &Path, test: impl Fn(&ProblemsInFolder, &Path) -> bool) -> bool {
        let is_deeper = |rest: &Path| rest.iter().count() < relative.iter().count();
        self.configured.below(&self.real_dir).next().is_some()
            && (self.configured.above(&self.real_dir.join(relative)))
                .any(|(problems, rest)| is_deeper(rest) && test(problems, rest))
    }

    /// Tells whether the config has other problems in the same folder.
    pub fn shares_folder(&self) -> bool {
        self.configured.0.get(&self.real_dir).is_some_and(|problems| problems.all.len() > 1)
    }

    /// Tells whether a deeper problem takes all that is in the folder `relative`.
    pub fn is_nested_problem(&self, relative: &Path) -> bool {
        self.has_nested(relative, |problems, _| problems.take_everything)
    }

    /// Tells whether the file `relative` would be this problem's, if it were an input.
    pub fn claims(&self, relative: &Path) -> bool {
        self.keys.files.as_ref().is_none_or(|glob| glob.matches(relative))
            && !self.has_nested(relative, |problems, rest| !problems.of_file(rest).is_empty())
    }

    /// The package whose list gives the tests, unless the keys say which the tests are.
    pub fn listing(&self) -> Option<&PackageSettings> {
        let keys_give_tests =
            self.keys.names_inputs() || self.keys.output_ext.is_some() || !self.keys.tests.is_empty();
        if keys_give_tests { None } else { self.package.as_deref() }
    }

    /// Tells whether no path and no pattern leaves any test out.
    pub fn is_whole(&self) -> bool {
        self.selects_all() && self.keys.files.is_none() && !self.keys.names_inputs()
    }

    pub fn selects_all(&self) -> bool {
        self.selects(Path::new(""))
    }

    pub fn selects(&self, relative: &Path) -> bool {
        self.selected.includes(relative)
    }
}

/// The folder of each problem so far, by its folded name.
#[derive(Default)]
pub struct TakenNames(HashMap<String, PathBuf>);

impl TakenNames {
    pub fn take(&mut self, ProblemConfig { name, dir, keys, .. }: &ProblemConfig) -> Result<(), Message> {
        if let Some(other) = self.0.insert(folded(name), dir.clone()) {
            if keys.source.is_some_and(|source| source.is_pattern) {
                fail!(
                    "the problems in {other} and {dir} are both named `{name}`\n\
                     Give the pattern `name = \"{{dir}}\"` in the config.",
                    other,
                    dir,
                    name
                );
            }
            fail!(
                "the problems in {other} and {dir} are both named `{name}`\n\
                 Give each its own `name` in the config.",
                other,
                dir,
                name
            );
        }
        Ok(())
    }
}

/// The last part of the folder, or the part before a mere `tests`. `Tests.zip` gives `Tests`.
pub fn default_name(dir: &Path, real_dir: &Path) -> String {
    let name_of = |dir: &Path| {
        let is_plain = matches!(folded(dir.file_name()?).as_str(), "test" | "tests");
        let named = if is_plain { dir.parent()? } else { dir };
        let is_archive = archive::is_named_so(named) && archive::holds(real_dir);
        if is_archive { Some(archive::stem(named)) } else { named.file_name() }.map(unicode)
    };
    name_of(&unpacked::shown(dir)).or_else(|| name_of(real_dir)).unwrap_or_else(|| "tests".into())
}
