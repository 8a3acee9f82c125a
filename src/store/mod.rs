//! Files on disk: whole-or-nothing writes, backups and caches.

mod answers;
mod backup;
mod cache;
mod listing;
mod manifest;
mod pending;
mod readers;
mod temporary;

pub use answers::Store;
pub use backup::Backups;
pub use cache::Cache;
pub use listing::{ListedFile, Listing};
pub use manifest::Manifest;
pub use pending::PendingOutput;
pub use temporary::{create_folder_in, create_in, put_in_place, remove_leftovers, write_new, write_whole};
