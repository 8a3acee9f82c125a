//! Deals the sources that are named after a problem out to the nearest problems of that name.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::tree::Tree;
use crate::base::names::natural_order;

/// By a name, then by the nearest folder above the source that holds a problem of that name, at any depth.
pub struct Namesakes<'a>(HashMap<String, HashMap<&'a Path, Vec<&'a Path>>>);

impl<'a> Namesakes<'a> {
    /// `homes` has, for each name, the folders of the problems that go by it.
    pub fn new(
        tree: &'a Tree,
        homes: &HashMap<String, Vec<&Path>>,
        spellings: fn(&str) -> Vec<String>,
    ) -> Self {
        let mut namesakes = HashMap::<_, HashMap<_, Vec<_>>>::new();
        for (name, homes) in homes {
            let holders: HashSet<_> = homes.iter().flat_map(|home| home.ancestors()).collect();
            let mut sources: Vec<_> =
                spellings(name).iter().filter_map(|stem| tree.sources.get(stem)).flatten().collect();
            sources.sort_by(|a, b| natural_order(a, b));
            sources.dedup();
            for source in sources {
                let place =
                    source.ancestors().find(|folder| holders.contains(folder)).unwrap_or(Path::new(""));
                namesakes.entry(name.clone()).or_default().entry(place).or_default().push(source.as_path());
            }
        }
        Self(namesakes)
    }

    /// The sources whose way to the nearest problem of the name turns at `folder`.
    pub fn met_at(&self, name: &str, folder: &Path) -> &[&'a Path] {
        self.0.get(name).and_then(|folders| folders.get(folder)).map_or(&[], Vec::as_slice)
    }
}
