//! Deals the sources that are named after a problem out to the nearest problems of that name.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::tree::{Tree, parent};
use crate::base::names::natural_order;

/// By a name, then by a folder.
type Sources<'a> = HashMap<String, HashMap<PathBuf, Vec<&'a PathBuf>>>;

#[derive(Default)]
pub struct Namesakes<'a> {
    by_folder: Sources<'a>,
    /// By the nearest folder above them that holds a problem of the name, at any depth.
    by_meeting_place: Sources<'a>,
}

impl<'a> Namesakes<'a> {
    /// `homes` has, for each name, the folders of the problems that go by it.
    pub fn new(
        tree: &'a Tree,
        homes: &HashMap<String, Vec<&Path>>,
        spellings: fn(&str) -> Vec<String>,
    ) -> Self {
        let mut namesakes = Self::default();
        for (name, homes) in homes {
            let holders: HashSet<_> = homes.iter().flat_map(|home| home.ancestors()).collect();
            let mut sources: Vec<_> =
                spellings(name).iter().filter_map(|stem| tree.sources.get(stem)).flatten().collect();
            sources.sort_by(|a, b| natural_order(a, b));
            sources.dedup();
            for source in sources {
                let place =
                    source.ancestors().find(|folder| holders.contains(folder)).unwrap_or(Path::new(""));
                add(&mut namesakes.by_folder, name, parent(source), source);
                add(&mut namesakes.by_meeting_place, name, place, source);
            }
        }
        namesakes
    }

    pub fn in_folder(&self, name: &str, folder: &Path) -> &[&'a PathBuf] {
        look_up(&self.by_folder, name, folder)
    }

    /// The sources whose way to the nearest problem of the name turns at `folder`.
    pub fn met_at(&self, name: &str, folder: &Path) -> &[&'a PathBuf] {
        look_up(&self.by_meeting_place, name, folder)
    }
}

fn add<'a>(sources: &mut Sources<'a>, name: &str, folder: &Path, source: &'a PathBuf) {
    sources.entry(name.to_owned()).or_default().entry(folder.to_owned()).or_default().push(source);
}

fn look_up<'s, 'a>(sources: &'s Sources<'a>, name: &str, folder: &Path) -> &'s [&'a PathBuf] {
    sources.get(name).and_then(|folders| folders.get(folder)).map_or(&[], Vec::as_slice)
}
