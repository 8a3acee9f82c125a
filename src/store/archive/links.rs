//! Follows the links in an archive. A link to what the archive holds becomes a further name for those files.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

use super::fault::{MOST_BYTES, MOST_ENTRIES};
use super::formats::Entry;
use super::plan::Plan;
use crate::base::paths::folder_of;

/// A link may lead to a link, this many times.
const LONGEST_CHAIN: usize = 16;

/// Adds the copies that `links` stand for, and returns the links that lead to nothing in the archive.
pub fn follow<'a>(plan: &mut Plan, mut links: Vec<(&'a Entry, PathBuf)>) -> Vec<(&'a Entry, PathBuf)> {
    if links.is_empty() {
        return links;
    }
    // For each name, the unpacked file that it stands for, with its size.
    let mut files: BTreeMap<_, _> =
        plan.files.values().map(|file| (file.relative.clone(), (file.relative.clone(), file.size))).collect();
    let mut bytes = plan.bytes;
    for _ in 0..LONGEST_CHAIN {
        let waiting: BTreeMap<_, _> = links.iter().map(|(_, link)| (link.clone(), ())).collect();
        links.retain(|(entry, link)| {
            let Some(target) = entry.target.as_ref().and_then(|target| resolved(link, target)) else {
                return true;
            };
            // A folder is copied only once the links in it have been followed.
            if below(&waiting, &target).next().is_some() || bytes > MOST_BYTES || files.len() > MOST_ENTRIES {
                return true;
            }
            let mut copies = Vec::new();
            for (name, original) in below(&files, &target) {
                let copy: PathBuf = link.iter().chain(name.iter().skip(target.iter().count())).collect();
                bytes = bytes.saturating_add(original.1);
                copies.push((copy, original.clone()));
            }
            if copies.is_empty() || bytes > MOST_BYTES || files.len() + copies.len() > MOST_ENTRIES {
                return true;
            }
            for (copy, original) in copies {
                let folders = folder_of(&copy).ancestors().filter(|folder| folder.starts_with(link));
                plan.folders.extend(folders.map(Path::to_owned));
                plan.copies.insert(copy.clone(), original.0.clone());
                files.insert(copy, original);
            }
            false
        });
    }
    links
}

/// `path` itself, and all that lies below it.
fn below<'a, T>(all: &'a BTreeMap<PathBuf, T>, path: &'a Path) -> impl Iterator<Item = (&'a PathBuf, &'a T)> {
    all.range(path.to_owned()..).take_while(move |(name, _)| name.starts_with(path))
}

/// `None` if the target lies outside the archive.
fn resolved(link: &Path, target: &str) -> Option<PathBuf> {
    if target.starts_with(['/', '\\']) {
        return None;
    }
    let mut path = link.parent()?.to_owned();
    for part in target.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." => path = path.parent()?.to_owned(),
            _ => path.push(part.nfc().collect::<String>()),
        }
    }
    Some(path)
}
