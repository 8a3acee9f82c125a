//! `config.toml` and the flags that mirror it, as they are written.

mod checker;
mod description;
mod edit;
mod expect;
mod file;
mod folders;
mod glob;
mod index;
mod keys;
mod mistakes;
mod own_folder;
mod plan;
mod problem;
mod program;
mod search;
mod subtask;
mod tables;
mod template;
mod values;
mod written_path;

pub use checker::CheckerKey;
pub use edit::ConfigEdit;
#[cfg(any(fuzzing, test))]
pub use file::parse;
pub use file::{Config, DEFAULT_FILE};
pub use glob::Glob;
pub use index::{FolderIndex, ProblemsInFolder};
pub use keys::{Keys, ProblemTypeParser};
pub use own_folder::OwnFolder;
pub use plan::{MOST_TESTS, group_of_each_test, test_count};
pub use problem::{NamedPaths, ProblemConfig, TakenNames, default_name};
pub use program::ProgramKey;
pub use subtask::{SubtaskTable, TestRange};
pub use values::{Extension, Seconds};
