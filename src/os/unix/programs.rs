//! What is particular to building and placing programs here.

use std::path::PathBuf;

/// The stack is a limit of the process here, not a property of the executable.
pub const STACK_IS_LINKED: bool = false;
pub const RUNS_WINDOWS_PROGRAMS: bool = false;

pub fn temporary_folder() -> PathBuf {
    std::env::temp_dir()
}

/// A folder that lives in memory, unless the user has chosen where temporary files go.
pub fn memory_folder() -> Option<PathBuf> {
    Some(PathBuf::from("/dev/shm")).filter(|folder| std::env::var_os("TMPDIR").is_none() && folder.is_dir())
}

/// Where compilers may be, besides `PATH`.
pub fn compiler_folders() -> Vec<PathBuf> {
    Vec::new()
}

/// Quotes a word for the shell, if it needs that.
pub fn shell_word(word: &str) -> String {
    let is_plain = !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "_-./:=,".contains(c));
    if is_plain { word.to_owned() } else { format!("'{}'", word.replace('\'', r"'\''")) }
}
