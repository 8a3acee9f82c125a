//! What is particular to building and placing programs here.

use std::fs::Permissions;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

pub use crate::base::shell::sh_word as shell_word;

/// The stack is a limit of the process here, not a property of the executable.
pub const STACK_IS_LINKED: bool = false;
pub const RUNS_WINDOWS_PROGRAMS: bool = false;

pub fn temporary_folder() -> PathBuf {
    std::env::temp_dir()
}

/// Makes temporary folders that are closed to other users.
pub fn private_builder() -> tempfile::Builder<'static, 'static> {
    let mut builder = tempfile::Builder::new();
    builder.permissions(Permissions::from_mode(0o700));
    builder
}

/// Any program can take any path here.
pub fn for_any_program(path: &Path) -> Option<PathBuf> {
    Some(path.to_owned())
}

/// `None`: `fopen` takes a name as it is written.
pub fn name_as_opened(_: &str) -> Option<String> {
    None
}

/// A folder that lives in memory, unless the user has chosen where temporary files go.
pub fn memory_folder() -> Option<PathBuf> {
    let folder = PathBuf::from("/dev/shm");
    if std::env::var_os("TMPDIR").is_none() && folder.is_dir() { Some(folder) } else { None }
}

/// Where compilers may be, besides `PATH`.
pub fn compiler_folders() -> Vec<PathBuf> {
    Vec::new()
}
