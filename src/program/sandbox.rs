//! Which programs run in the sandbox, and which files they and their compilers get there.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex};

use anyhow::Result;

use super::{BuildSpec, environment, is_answer_like};
use crate::base::names::unicode;
use crate::base::paths::{folder_of, real};
use crate::base::sync::lock;
use crate::base::{Message, fail, say};
use crate::os::{self, Access, Confinement};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Sandbox {
    Off,
    /// For the programs that nobody vouches for: contestants' work, candidates, and where the system has a sandbox,
    /// what `judge` runs.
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

/// The real folders of the command's tests, answers and contestants.
static CLOSED: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

/// Keeps a folder from every confined program, even if it lies among a toolchain's files.
pub fn close(folder: &Path) {
    lock(&CLOSED).insert(real(folder));
}

pub fn is_closed(real_path: &Path) -> bool {
    lock(&CLOSED).iter().any(|folder| real_path.starts_with(folder))
}

/// The folders in which the environment tells compilers and runtimes to search.
fn search_paths() -> Vec<PathBuf> {
    let mut folders = Vec::new();
    for (name, list) in environment::of_toolchains() {
        if name != "PATH" && unicode(name).ends_with("PATH") {
            folders.extend(std::env::split_paths(&list).filter(|folder| folder.is_absolute()));
        }
    }
    folders
}

/// The setter's own libraries, which the programs that `judge` runs may use.
pub fn libraries(spec: &BuildSpec) -> Vec<PathBuf> {
    if !spec.is_scored {
        return Vec::new();
    }
    let mut folders = search_paths();
    for flag in spec.flags.iter().flatten().map(unicode) {
        let path = ["-I", "-L", "-Fu"].iter().find_map(|option| flag.strip_prefix(option)).unwrap_or(&flag);
        if path.starts_with('/') {
            folders.push(path.into());
        }
    }
    folders.retain(|folder| !is_closed(&real(folder)));
    folders
}

/// Adds a real path to `readable`, but for its branches that lead to a closed folder.
fn open_up(path: &Path, readable: &mut Vec<OsString>) {
    let closed = lock(&CLOSED);
    let holds_closed = |path: &Path| closed.iter().any(|folder| folder.starts_with(path));
    if !holds_closed(path) {
        readable.push(path.into());
    } else if !closed.contains(path) {
        let entries = entries_of(path, |name| !name.starts_with('.'))
            .filter(|entry| !entry.is_symlink() && !holds_closed(entry));
        readable.extend(entries.map(OsString::from));
    }
}

fn entries_of(folder: &Path, is_wanted: impl Fn(&str) -> bool) -> impl Iterator<Item = PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    entries.filter(move |entry| is_wanted(&entry.file_name().to_string_lossy())).map(|entry| entry.path())
}

/// A compiler's own headers and libraries may be in a folder named after its target.
fn installed_in(prefix: &Path) -> Vec<PathBuf> {
    let mut files: Vec<_> = entries_of(prefix, |name| INSTALLED.contains(&name)).collect();
    for target in entries_of(prefix, |name| name.contains("-linux-")) {
        files.extend(entries_of(&target, |name| INSTALLED.contains(&name) || name == "sysroot"));
    }
    files
}

/// The installation of the interpreter that a script names in its first line.
pub fn interpreter_of(script: &Path) -> Vec<PathBuf> {
    let mut start = Vec::new();
    let _ = os::open_regular(script).and_then(|file| file.take(256).read_to_end(&mut start));
    let start = String::from_utf8_lossy(&start);
    let line = start.lines().next().and_then(|line| line.strip_prefix("#!")).unwrap_or_default();
    let mut words = line.split_whitespace().filter(|word| !word.ends_with("/env") && !word.starts_with('-'));
    let Some(name) = words.next() else { return Vec::new() };
    let search_path = std::env::var_os("PATH").unwrap_or_default();
    let mut places = std::env::split_paths(&search_path).map(|folder| folder.join(name));
    places.find(|file| file.is_file()).map(|file| installation(&file)).unwrap_or_default()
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
    let mut readable = Vec::new();
    for path in SYSTEM_FILES.iter().cloned().chain(files.into_iter().map(|file| real(&file))) {
        open_up(&path, &mut readable);
    }
    // The user's other variables may hold secrets. `ccache` could not reach its folder.
    let environment = environment::of_toolchains().chain([("CCACHE_DISABLE".into(), "1".into())]).collect();
    Confinement { readable, environment, ..Confinement::default() }
}

/// Fails unless programs can be confined, and then cannot read what is in `folders`.
pub fn require_sandbox<'a>(folders: impl IntoIterator<Item = &'a Path>) -> Result<()> {
    if !os::can_confine() {
        let lack = say!("there is no sandbox here: {cause}", cause = os::lack_of_sandbox());
        let remedy = say!("If you trust the programs with all your files, leave out --sandbox.");
        return Err(Message::lines([lack, remedy]).into());
    }
    for folder in folders {
        close(folder);
        if let Some(open) = system_file_holding(folder) {
            fail!(
                "{folder} is in {open}, which programs in the sandbox can read\n\
                 Move the folder elsewhere, or add --no-sandbox.",
                folder,
                open
            );
        }
    }
    Ok(())
}

/// The hidden files that a program has asked for.
#[derive(Default)]
pub struct Missed(BTreeSet<PathBuf>);

impl Missed {
    const MOST: usize = 256;

    pub fn see(&mut self, access: &Access) {
        if access.is_hidden && self.0.len() < Self::MOST {
            self.0.insert(access.path.to_owned());
        }
    }

    /// Names a file that a failed program complains of, and would have had outside the sandbox. A contestant may only
    /// count on the folders in which the machine's runtimes search.
    pub fn named_in(&self, errors: &str, is_contestant: bool) -> Option<Message> {
        let searched = search_paths();
        let module =
            errors.rsplit_once("No module named '").and_then(|(_, rest)| rest.split(['\'', '.']).next());
        for path in &self.0 {
            let is_searched = searched.iter().any(|folder| path == folder || folder_of(path) == folder);
            let name = unicode(path.file_name().unwrap_or_default());
            let is_named = path.is_file() && errors.contains(&name) && !is_answer_like(&name);
            let has_module = module.is_some_and(|module| {
                path.join(module).is_dir() || path.join(format!("{module}.py")).is_file()
            });
            if (is_searched || !is_contestant) && (is_named || has_module) {
                return Some(say!("the sandbox hid {path} from the program", path));
            }
        }
        None
    }
}
