//! Files on disk: whole-or-nothing writes, backups, caches and archives.

mod answers;
pub mod archive;
mod backup;
mod cache;
mod dependencies;
mod listing;
mod logged_runs;
mod manifest;
mod origins;
mod pair;
mod pending;
mod planned;
mod readers;
pub mod record;
mod run_folder;
mod temporary;
pub mod user_cache;

pub use answers::Store;
pub use backup::Backups;
pub use cache::Cache;
pub use dependencies::{Dependencies, Lookup, Observed};
pub use listing::{ListedFile, Listing};
pub use logged_runs::LoggedRuns;
pub use manifest::Manifest;
pub use origins::{Origin, Origins};
pub use pair::{PairLock, restore_answers};
pub use pending::PendingOutput;
pub use planned::{PlanRecord, Provenance};
pub use run_folder::RunFolder;
pub use temporary::{create_folder_in, create_in, remove_leftovers, write_new, write_whole};
