//! Files on disk: the writer with its journal and backups, the manifest, caches and archives.

mod answers;
pub mod archive;
mod backup;
mod cache;
mod dependencies;
pub mod history;
pub mod journal;
mod kept;
mod listing;
mod litter;
mod manifest;
pub mod packed;
mod pair;
mod pending;
mod pinned;
pub mod privacy;
mod readers;
pub mod record;
mod review;
mod rewriter;
mod run_folder;
pub mod state;
mod temporary;
pub mod timings;
pub mod used_files;
pub mod user_cache;
mod whereabouts;
mod writer;

use std::io;
use std::path::Path;

pub use answers::Store;
pub use cache::Cache;
pub use dependencies::{Dependencies, Lookup, Observed};
pub use kept::KeptText;
pub use listing::{ListedFile, Listing};
pub use manifest::{Manifest, Origin, Origins, PlanGroup, group_keys};
pub use pair::{PairLock, restore_answers};
pub use pending::PendingOutput;
pub use pinned::{Pinned, Stamp, changed_in_use};
pub use review::{Change, Review};
pub use rewriter::{NewTexts, Rewriter};
pub use run_folder::RunFolder;
pub use state::STATE_FOLDER;
pub use temporary::{
    TemporaryFolder, clear_folder, create_folder_in, create_in, remove_leftovers, remove_litter, write_new,
    write_whole,
};
pub use whereabouts::Whereabouts;
pub use writer::{NO_SUBJECT, Staged, Writer};

use crate::base::{explained, say};

fn cannot_replace(path: &Path) -> impl FnOnce(io::Error) -> io::Error {
    explained(move |error| say!("cannot replace {path}: {error}", path, error))
}

fn cannot_remove(path: &Path) -> impl FnOnce(io::Error) -> io::Error {
    explained(move |error| say!("cannot remove {path}: {error}", path, error))
}

fn cannot_write_in(folder: &Path) -> impl FnOnce(io::Error) -> io::Error {
    explained(move |error| say!("cannot write in {folder}: {error}", folder, error))
}
