//! What is particular to building and placing programs here.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::calls;

pub const STACK_IS_LINKED: bool = true;
pub const RUNS_WINDOWS_PROGRAMS: bool = true;

/// Each is below one of [`INSTALL_ROOTS`]. `*` is any folder, the last in order first.
const COMPILER_FOLDERS: &[&str] = &[
    r"Themis\GCC\bin",
    r"Themis\FPC\bin\*",
    r"Themis\JDK\bin",
    r"Themis\PYTHON",
    r"CodeBlocks\MinGW\bin",
    r"Embarcadero\Dev-Cpp\*\bin",
    r"Dev-Cpp\*\bin",
    r"Dev-Cpp\bin",
    r"msys64\ucrt64\bin",
    r"mingw64\bin",
    r"MinGW\bin",
    r"FPC\*\bin\*",
    r"Programs\Python\*",
];
const INSTALL_ROOTS: [&str; 4] = ["ProgramFiles", "ProgramFiles(x86)", "SystemDrive", "LOCALAPPDATA"];

/// The usual folder has the user's name in it, which older compilers cannot take if it has diacritics.
pub fn temporary_folder() -> PathBuf {
    let usual = env::var_os("TMPDIR").map_or_else(env::temp_dir, PathBuf::from);
    let shared = ["PUBLIC", "ProgramData"].into_iter().filter_map(env::var_os).map(PathBuf::from);
    let mut writable = shared.filter(|folder| tempfile::tempfile_in(folder).is_ok());
    for_any_program(&usual).or_else(|| writable.find_map(|folder| for_any_program(&folder))).unwrap_or(usual)
}

/// A temporary folder gets the rights of the folder above it, which is usually the user's own.
pub fn private_builder() -> tempfile::Builder<'static, 'static> {
    tempfile::Builder::new()
}

/// The same place in ASCII, if it has such a name. Better also with no space: some builds of MinGW
/// cannot link from `Program Files`.
pub fn for_any_program(path: &Path) -> Option<PathBuf> {
    let names = [Some(path.to_owned()), calls::short_path(path)].into_iter().flatten();
    let in_ascii = names.filter(|name| name.as_os_str().is_ascii());
    in_ascii.min_by_key(|name| name.as_os_str().as_encoded_bytes().contains(&b' '))
}

/// The file that `fopen` really looks for when a source in UTF-8 names this one.
pub fn name_as_opened(name: &str) -> Option<String> {
    calls::from_code_page(name.as_bytes())
}

pub fn memory_folder() -> Option<PathBuf> {
    None
}

/// Where compilers may be, besides `PATH`.
pub fn compiler_folders() -> Vec<PathBuf> {
    let roots = INSTALL_ROOTS.into_iter().filter_map(env::var_os);
    // `C:` alone means the working folder on that drive.
    let roots: Vec<_> = roots.map(|root| PathBuf::from(OsString::from_iter([root, r"\".into()]))).collect();
    COMPILER_FOLDERS.iter().flat_map(|pattern| pattern.split('\\').fold(roots.clone(), step)).collect()
}

fn step(folders: Vec<PathBuf>, part: &str) -> Vec<PathBuf> {
    let below = |folder: PathBuf| -> Vec<_> {
        match part {
            "*" => folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).collect(),
            name => vec![folder.join(name)],
        }
    };
    folders
        .into_iter()
        .flat_map(|folder| below(folder).into_iter().rev())
        .filter(|path| path.is_dir())
        .collect()
}

/// Quotes a word for the shell, if it needs that.
pub fn shell_word(word: &str) -> String {
    let is_plain = !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || r"_-./\:".contains(c));
    if is_plain {
        word.to_owned()
    } else {
        format!("\"{}\"", word.trim_end_matches('\\').replace('"', "\"\""))
    }
}
