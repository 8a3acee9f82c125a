//! Decides, from an archive's list of entries alone, which files it becomes.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use unicode_normalization::UnicodeNormalization;

use super::fault::{Fault, MOST_BYTES, MOST_ENTRIES};
use super::formats::{Entry, Kind};
use super::links;
use crate::base::names::{folded, is_plain};
use crate::base::wording::listed;
use crate::base::{Message, say};

/// The bytes in one part of a path, and the parts. No real archive has more.
const LONGEST_PART: usize = 255;
const MOST_PARTS: usize = 40;

/// Why a file is not unpacked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum LeftOut {
    Link,
    Twin,
    Illegal,
    Outside,
}

impl LeftOut {
    pub fn warning(self, archive: &Path, names: &[String]) -> Message {
        let count = names.len();
        let skipped = say!(
            "{archive}: skipped {count} {count|file|files}: {names}",
            archive,
            count,
            names = listed(names)
        );
        let reason = match self {
            Self::Link => say!("A link is skipped if it leads to nothing in the archive."),
            Self::Twin => say!("Files are skipped if they have the same name, in any letter case."),
            Self::Illegal => say!("A file is skipped if this system does not allow its name."),
            Self::Outside => say!("A file is skipped if its path leads out of the archive."),
        };
        Message::lines([skipped, reason])
    }
}

#[derive(Clone, Copy, Default)]
pub struct Size {
    bytes: u64,
    entries: usize,
}

impl Size {
    /// Adds the size of `entries`, and fails if they may not be unpacked.
    pub fn admitting(self, entries: &[Entry]) -> Result<Self, Fault> {
        let bytes = entries.iter().fold(self.bytes, |sum, entry| sum.saturating_add(entry.size));
        let count = self.entries + entries.len();
        if entries.iter().any(|entry| entry.is_encrypted) {
            Err(Fault::Password)
        } else if bytes > MOST_BYTES {
            Err(Fault::TooLarge)
        } else if count > MOST_ENTRIES {
            Err(Fault::TooMany)
        } else {
            Ok(Self { bytes, entries: count })
        }
    }
}

pub struct PlannedFile {
    pub relative: PathBuf,
    pub size: u64,
    pub is_executable: bool,
    pub date: Option<SystemTime>,
}

#[derive(Default)]
pub struct Plan {
    pub folders: BTreeSet<PathBuf>,
    /// The key is the name in the archive.
    pub files: BTreeMap<String, PlannedFile>,
    /// For each name that a link gives, the unpacked file that it stands for.
    pub copies: BTreeMap<PathBuf, PathBuf>,
    pub left_out: BTreeMap<LeftOut, Vec<String>>,
    /// Where the files that are left out are missing: in the deepest folder of their path that is unpacked.
    pub gaps: Vec<PathBuf>,
    /// The folders that have several spellings.
    pub merged: BTreeSet<PathBuf>,
    /// The size of all entries, including any that are decoded only to get past them.
    pub bytes: u64,
}

impl Plan {
    /// Folders that differ only in letter case become one, as they would on Windows.
    pub fn of(entries: &[Entry]) -> Self {
        let mut plan = Self::default();
        let mut files = Vec::new();
        let mut folders = HashMap::<String, PathBuf>::new();
        let mut counts = HashMap::<_, usize>::new();
        for entry in entries {
            plan.bytes = plan.bytes.saturating_add(entry.size);
            let mut parts = match (parts(&entry.name, cfg!(windows)), entry.kind) {
                (Ok(parts), _) if parts.is_empty() || parts.iter().any(|part| is_litter(part)) => continue,
                (Err(_), Kind::Folder) => continue,
                (Ok(parts), _) => parts,
                (Err(reason), _) => {
                    plan.leave_out(entry, reason);
                    continue;
                }
            };
            let name = parts.pop_if(|_| entry.kind != Kind::Folder);
            let folder = parts.iter().fold(PathBuf::new(), |above, part| {
                let path = above.join(part);
                let known = folders.entry(folded(&path)).or_insert_with(|| path.clone());
                if *known != path {
                    plan.merged.insert(known.clone());
                }
                known.clone()
            });
            if let Some(relative) = name.map(|name| folder.join(name)) {
                *counts.entry(folded(&relative)).or_default() += 1;
                files.push((entry, relative));
            }
            if folders.len() > MOST_ENTRIES {
                break;
            }
        }
        let mut links = Vec::new();
        for (entry, relative) in files {
            let key = folded(&relative);
            // To choose among the files of one name would be a guess.
            if counts[&key] > 1 || folders.contains_key(&key) {
                plan.leave_out(entry, LeftOut::Twin);
                continue;
            }
            if entry.kind == Kind::Link {
                links.push((entry, relative));
                continue;
            }
            let is_executable = entry.kind == Kind::File { is_executable: true };
            plan.files.insert(
                entry.name.clone(),
                PlannedFile { relative, size: entry.size, is_executable, date: entry.date },
            );
        }
        plan.folders = folders.values().cloned().collect();
        for (entry, _) in links::follow(&mut plan, links) {
            plan.leave_out(entry, LeftOut::Link);
        }
        for name in plan.left_out.values().flatten() {
            let parts: Vec<_> = name.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")).collect();
            let Some((last, above)) = parts.split_last() else { continue };
            let mut folder = PathBuf::new();
            for part in above {
                let Some(known) = folders.get(&folded(folder.join(part))) else { break };
                folder.clone_from(known);
            }
            if is_plain(last) {
                plan.gaps.push(folder.join(last));
            }
        }
        plan
    }

    fn leave_out(&mut self, entry: &Entry, reason: LeftOut) {
        self.left_out.entry(reason).or_default().push(entry.name.clone());
    }
}

/// What tools leave in a folder. macOS adds a twin of each file. Other hidden files may be settings, as `.timelimit` is.
fn is_litter(part: &str) -> bool {
    ["__MACOSX", ".DS_Store", ".git"].contains(&part)
        || part.starts_with("._")
        || part.starts_with('.') && part.contains("inp2out")
}

fn parts(name: &str, is_windows: bool) -> Result<Vec<String>, LeftOut> {
    let parts = name.split(['/', '\\']).filter(|part| !matches!(*part, "" | "."));
    let parts: Vec<String> = parts.map(|part| part.nfc().collect()).collect();
    if name.starts_with(['/', '\\']) || !parts.iter().all(|part| is_plain(part)) {
        return Err(LeftOut::Outside);
    }
    let is_illegal = |part: &String| part.len() > LONGEST_PART || is_windows && !suits_windows(part);
    if parts.len() > MOST_PARTS || parts.iter().any(is_illegal) { Err(LeftOut::Illegal) } else { Ok(parts) }
}

/// Windows would open a device or a hidden stream for some names, and drops a last dot or space.
fn suits_windows(part: &str) -> bool {
    let stem = part.split('.').next().unwrap_or_default().trim_end().to_ascii_uppercase();
    let number = stem.strip_prefix("COM").or(stem.strip_prefix("LPT"));
    let is_device = ["CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$"].contains(&&*stem)
        || number.is_some_and(|number| number.chars().count() == 1 && number.starts_with(char::is_numeric));
    !(is_device || part.ends_with(['.', ' ']) || part.contains(|c| c < ' ' || "<>:\"|?*".contains(c)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_name_leads_out_or_to_a_device() {
        for name in ["../a", "a/../../b", "a\\..\\b", "/a", "\\\\host\\a", "C:/a", "C:a", "a/.. /b", "a/D:b"]
        {
            assert_eq!(parts(name, false), Err(LeftOut::Outside), "{name}");
        }
        for name in ["nul", "a/Con.inp", "COM1/a", "lpt².txt", "aux .in", "ab:stream", "a./b", "a?"] {
            assert_eq!(
                (parts(name, true), parts(name, false).is_ok()),
                (Err(LeftOut::Illegal), true),
                "{name}"
            );
        }
        assert_eq!(parts("./common\\com10//cone.inp", true).unwrap(), ["common", "com10", "cone.inp"]);
    }

    #[test]
    fn the_limits_count_what_was_admitted_before() {
        let entry = |size| Entry {
            name: String::new(),
            size,
            kind: Kind::Link,
            is_encrypted: false,
            target: None,
            date: None,
        };
        let full = Size::default().admitting(&[entry(MOST_BYTES)]).unwrap();
        assert!(matches!(full.admitting(&[entry(1)]), Err(Fault::TooLarge)));
        assert!(matches!(full.admitting(&[entry(u64::MAX)]), Err(Fault::TooLarge)));
        let many = Vec::from_iter((0..MOST_ENTRIES).map(|_| entry(0)));
        assert!(matches!(full.admitting(&many), Err(Fault::TooMany)));
    }
}
