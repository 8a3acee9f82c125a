//! The folders that archives were unpacked into. Files are read there, but are always named by their archive.

use std::borrow::Cow;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, PoisonError, RwLock};

use super::names::unicode;

/// An unpacked folder lies in a folder that is named by a key in hexadecimal, with this extension.
pub const KIND: &str = "archive";
const KEY_LENGTH: usize = 32;

#[derive(Clone)]
struct Unpacked {
    root: PathBuf,
    archive: PathBuf,
}

static BY_KEY: LazyLock<RwLock<HashMap<String, Unpacked>>> = LazyLock::new(RwLock::default);

/// From now on, the folder `root` is shown as `archive`.
pub fn add(key: u128, root: &Path, archive: &Path) {
    let unpacked = Unpacked { root: root.to_owned(), archive: shown(archive).into_owned() };
    BY_KEY.write().unwrap_or_else(PoisonError::into_inner).insert(format!("{key:032x}"), unpacked);
}

fn named_in(text: &str) -> impl Iterator<Item = Unpacked> {
    text.match_indices(KIND).filter_map(|(start, _)| {
        let key = text.get(start.checked_sub(KEY_LENGTH + 1)?..start - 1)?;
        BY_KEY.read().unwrap_or_else(PoisonError::into_inner).get(key).cloned()
    })
}

fn holding(path: &Path) -> Option<Unpacked> {
    named_in(&path.to_string_lossy()).find(|unpacked| path.starts_with(&unpacked.root))
}

/// The unpacked folder that `path` is, or is in.
pub fn root_of(path: &Path) -> Option<PathBuf> {
    holding(path).map(|unpacked| unpacked.root)
}

/// The path as the user knows it: `Tests.zip/SUM`.
pub fn shown(path: &Path) -> Cow<'_, Path> {
    let Some(Unpacked { root, mut archive }) = holding(path) else { return path.into() };
    archive.extend(path.iter().skip(root.iter().count()));
    archive.into()
}

/// Applies [`shown`] to each path in a text, such as a compiler's message.
pub fn shown_in(mut text: String) -> String {
    for Unpacked { root, archive } in Vec::from_iter(named_in(&text)) {
        let root = unicode(root);
        let archive = unicode(archive);
        text = text.replace(&root, &archive);
        if cfg!(windows) {
            text = text.replace(&root.replace('\\', "/"), &archive);
        }
    }
    text
}
