//! Lists the folders of problems. A folder that many problems share is listed once, and dealt out.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use super::inference::layouts_among;
use super::inputs::stem_key;
use crate::base::names::folded;
use crate::base::paths;
use crate::formats;
use crate::load::config::{FolderIndex, NamedPaths, ProblemConfig, ProblemsInFolder};
use crate::model::{Layout, Proof, answer_folder, is_answer_folder};
use crate::store::{ListedFile, Listing};

pub struct Listings<'a> {
    pub out: &'a Path,
    real_out: PathBuf,
    /// What was not asked for is listed too, to see how tests are numbered.
    needs_all: bool,
    shared: HashMap<PathBuf, SharedFolder<'a>>,
}

/// Files are known by their indices in `listing`.
struct SharedFolder<'a> {
    listing: Listing,
    /// By the name of a problem, the files that its `files` match.
    matched: HashMap<&'a str, Vec<usize>>,
    by_stem: HashMap<String, Vec<usize>>,
    /// The files that bear on every problem, as settings do.
    common: Vec<usize>,
    layouts: Vec<Layout>,
}

impl<'a> Listings<'a> {
    pub fn new(problems: &'a [ProblemConfig], out: &'a Path, needs_all: bool) -> Self {
        let mut listings = Self { out, real_out: paths::real(out), needs_all, shared: HashMap::new() };
        let index = FolderIndex::new(problems.iter().map(|problem| (&problem.dir, &problem.keys.files)));
        for (dir, in_folder) in index.0 {
            // One listing serves all the problems, so no problem may need folders that the first would leave out.
            let has_patterns =
                in_folder.all.iter().any(|&place| problems[place].keys.output_pattern.is_some());
            if in_folder.all.len() > 1 && !has_patterns {
                let folder = listings.share(problems, &in_folder);
                listings.shared.insert(dir, folder);
            }
        }
        listings
    }

    fn share(&self, problems: &'a [ProblemConfig], in_folder: &ProblemsInFolder) -> SharedFolder<'a> {
        let selected = in_folder.all.iter().flat_map(|&place| &problems[place].selected.0);
        let selected = NamedPaths(selected.cloned().collect());
        let first = &problems[in_folder.all[0]];
        let listing = Listing::of(&first.dir, |folder| self.enters(first, &selected, folder));
        let mut matched = HashMap::<_, Vec<_>>::new();
        let mut by_stem = HashMap::<_, Vec<_>>::new();
        let mut common = Vec::new();
        for (index, ListedFile { relative, .. }) in listing.files.iter().enumerate() {
            for place in in_folder.of_file(relative) {
                matched.entry(&problems[place].name[..]).or_default().push(index);
            }
            by_stem.entry(stem_key(relative)).or_default().push(index);
            if formats::is_settings_file(relative) {
                common.push(index);
            }
        }
        let layouts = layouts_of(&listing.files);
        SharedFolder { listing, matched, by_stem, common, layouts }
    }

    /// The layouts that a problem's tests may have. `whole` has its files, unless they came from a shared listing.
    pub fn layouts(&self, config: &ProblemConfig, whole: Option<&[ListedFile]>) -> Vec<Layout> {
        let keys = &config.keys;
        if keys.names_inputs() || keys.output_ext.is_some() {
            return keys.layouts();
        }
        match (whole, self.shared.get(&config.dir)) {
            (None, Some(shared)) => shared.layouts.clone(),
            _ => layouts_of(whole.unwrap_or_default()),
        }
    }

    /// Leaves out `out`, deeper problems, and what was not asked for and holds no answers.
    fn enters(&self, config: &ProblemConfig, selected: &NamedPaths, folder: &Path) -> bool {
        let out = self.real_out.strip_prefix(&config.real_dir);
        selected.leads_into(folder)
            || !out.is_ok_and(|out| is_tools_own(&config.dir, out, folder))
                && !config.is_nested_problem(folder)
                && (self.needs_all
                    || selected.includes(folder)
                    || is_answer_folder(folder)
                    || config.keys.output_pattern.is_some())
    }

    pub fn with_unselected(&self, config: &ProblemConfig) -> Listing {
        let all = NamedPaths(config.selected.0.iter().cloned().chain([PathBuf::new()]).collect());
        Listing::of(&config.dir, |folder| self.enters(config, &all, folder))
    }

    pub fn is_shared(&self, config: &ProblemConfig) -> bool {
        self.shared.contains_key(&config.dir)
    }

    /// Includes the files of other problems in the same folder.
    pub fn whole(&self, config: &ProblemConfig) -> Listing {
        Listing::of(&config.dir, |folder| self.enters(config, &config.selected, folder))
    }

    /// Of a shared folder, only the files that bear on this problem, and on the inputs that are `planned` for it.
    pub fn of_problem(&self, config: &ProblemConfig, planned: &[ListedFile]) -> Listing {
        let Some(SharedFolder { listing, matched, by_stem, common, .. }) = self.shared.get(&config.dir)
        else {
            return self.whole(config);
        };
        let matched = matched.get(&config.name[..]).into_iter().flatten().map(|&index| &listing.files[index]);
        let layouts = self.layouts(config, None);
        let mut stems = BTreeSet::new();
        for ListedFile { relative, .. } in matched.chain(planned) {
            let answers = layouts.iter().flat_map(|layout| layout.answers(relative));
            stems.extend(answers.map(|(_, name)| stem_key(&name)).chain([stem_key(relative)]));
        }
        let places: BTreeSet<_> =
            stems.iter().filter_map(|stem| by_stem.get(stem)).flatten().chain(common).collect();
        let is_reached = |path: &Path| {
            let mut folders = path.ancestors().skip(1).filter(|folder| !folder.as_os_str().is_empty());
            folders.all(|folder| self.enters(config, &config.selected, folder))
        };
        let files = places.into_iter().map(|&index| &listing.files[index]);
        let is_listed = |path: &&PathBuf| path.strip_prefix(&config.dir).is_ok_and(is_reached);
        Listing {
            files: files.filter(|file| is_reached(&file.relative)).cloned().collect(),
            unreadable: listing.unreadable.iter().filter(|(path, _)| is_reached(path)).cloned().collect(),
            leftovers: listing.leftovers.iter().filter(is_listed).cloned().collect(),
        }
    }
}

pub fn layouts_of(files: &[ListedFile]) -> Vec<Layout> {
    layouts_among(&Vec::from_iter(files.iter().map(|file| &*file.relative)))
}

/// Tells whether the names around `file` show that it is an input.
pub fn is_inferred_input(file: &Path) -> bool {
    let file = paths::real_entry(file);
    let above = paths::folder_of(paths::folder_of(&file));
    let listing = Listing::of(above, |folder| folder.iter().count() < 2);
    layouts_of(&listing.files).iter().any(|layout| layout.proof == Proof::Name && layout.includes(&file))
}

/// Tells whether `folder` is where this tool writes: `out`, or only the folders in it if it has an `in` beside it,
/// whose answers it then holds. Both are below `root`.
pub fn is_tools_own(root: &Path, out: &Path, folder: &Path) -> bool {
    let holds_answers = || {
        let mut beside = paths::folder_of(&root.join(out)).read_dir().into_iter().flatten().flatten();
        is_answer_folder(out)
            && beside.any(|entry| {
                answer_folder(entry.file_name().as_ref()).map(folded) == out.file_name().map(folded)
            })
    };
    if folder == out { !holds_answers() } else { folder.parent() == Some(out) && holds_answers() }
}
