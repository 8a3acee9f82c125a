//! Which programs run in the sandbox, and which files they and their compilers get there.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::Result;

use super::environment;
use crate::base::fail;
use crate::base::paths::{folder_of, real};
use crate::os::{self, Confinement};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Sandbox {
    Off,
    /// For the programs that nobody vouches for: candidates, where the system has a sandbox, and contestants' work.
    #[default]
    Strangers,
    All,
}

/// Where a prefix such as `/usr` keeps programs and libraries. The rest of it may be anyone's files.
const INSTALLED: [&str; 10] =
    ["bin", "sbin", "lib", "lib32", "lib64", "libexec", "include", "conf", "jre", "pyvenv.cfg"];
#[rustfmt::skip]
const SYSTEM: [&str; 9] = [
    "/usr/share", "/nix/store", "/gnu/store", "/snap", "/sys/devices/system/cpu", "/dev/zero", "/dev/full",
    "/dev/random", "/dev/urandom",
];
/// How the names in `/etc` start that loaders and toolchains read.
const SETTINGS: [&str; 7] = ["ld.so", "localtime", "fpc", "java", "python", "clang", "crypto-policies"];

/// What every program may read.
static SYSTEM_FILES: LazyLock<Vec<PathBuf>> = LazyLock::new(|| {
    let is_setting = |name: &str| SETTINGS.iter().any(|start| name.starts_with(start));
    let installed = ["/", "/usr", "/usr/local"].into_iter().flat_map(|prefix| installed_in(prefix.as_ref()));
    let files = installed.chain(entries_of("/etc".as_ref(), is_setting)).chain(SYSTEM.map(PathBuf::from));
    let mut files: Vec<_> = files.filter(|path| path.exists()).map(|path| real(&path)).collect();
    files.sort();
    files.dedup_by(|later, earlier| later.starts_with(earlier));
    files
});

fn entries_of(folder: &Path, is_wanted: impl Fn(&str) -> bool) -> impl Iterator<Item = PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    entries.filter(move |entry| is_wanted(&entry.file_name().to_string_lossy())).map(|entry| entry.path())
}

/// A compiler's own headers and libraries may be in a folder named after its target.
fn installed_in(prefix: &Path) -> impl Iterator<Item = PathBuf> {
    entries_of(prefix, |name| INSTALLED.contains(&name) || name.contains("-linux-"))
}

/// A compiler or an interpreter, with what was installed together with it.
pub fn installation(program: &Path) -> Vec<PathBuf> {
    let places = [program.to_owned(), real(program)];
    let prefixes = places.iter().map(|file| folder_of(file)).filter(|folder| folder.ends_with("bin"));
    let files = prefixes.flat_map(|folder| installed_in(folder_of(folder))).chain(places.clone());
    files.filter(|path| system_file_holding(path).is_none()).collect()
}

fn system_file_holding(path: &Path) -> Option<&'static PathBuf> {
    let path = real(path);
    SYSTEM_FILES.iter().find(|known| path.starts_with(known))
}

pub fn confinement(files: impl IntoIterator<Item = PathBuf>) -> Confinement {
    let readable = SYSTEM_FILES.iter().cloned().chain(files).map(OsString::from).collect();
    // The user's other variables may hold secrets. `ccache` could not reach its folder.
    let environment = environment::of_toolchains().chain([("CCACHE_DISABLE".into(), "1".into())]).collect();
    Confinement { readable, environment, ..Confinement::default() }
}

/// Fails unless programs can be confined, and then cannot read what is in `folders`.
pub fn require_sandbox<'a>(folders: impl IntoIterator<Item = &'a Path>) -> Result<()> {
    if !os::can_confine() {
        fail!(
            "this system has no sandbox, which needs Linux with Landlock and seccomp; if you trust the programs with \
             all your files, add --no-sandbox"
        );
    }
    for folder in folders {
        if let Some(open) = system_file_holding(folder) {
            fail!(
                "{folder} is in {open}, which programs in the sandbox can read; move it, or add --no-sandbox",
                folder,
                open
            );
        }
    }
    Ok(())
}
