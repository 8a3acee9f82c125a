//! Paths as people write them, which is often for Windows.

use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::path::{Component, Path, PathBuf};
use std::sync::{LazyLock, Mutex};

use super::names::folded;
use super::sync::lock;

/// Finds `path` under `base` as Windows would: `\` separates too, and letter case does not count.
pub fn find(base: &Path, path: &Path) -> PathBuf {
    find_with(base, path, false, |folder, name| spellings_in(folder).remove(&folded(name)))
}

/// Like [`find`], but lists each folder only once. Use it only before a command writes or runs anything.
pub fn find_at_start(base: &Path, path: &Path) -> PathBuf {
    static LISTED: LazyLock<Mutex<HashMap<PathBuf, Spellings>>> = LazyLock::new(Mutex::default);
    // Windows finds any spelling, but paths are compared too.
    find_with(base, path, cfg!(windows), |folder, name| {
        let mut listed = lock(&LISTED);
        listed.entry(folder.to_owned()).or_insert_with(|| spellings_in(folder)).get(&folded(name)).cloned()
    })
}

/// The names in a folder by their folded forms. Where several names fold alike, the least name is kept.
type Spellings = HashMap<String, OsString>;

fn spellings_in(folder: &Path) -> Spellings {
    let mut spellings = Spellings::new();
    for name in folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.file_name()) {
        let key = folded(&name);
        if spellings.get(&key).is_none_or(|known| name < *known) {
            spellings.insert(key, name);
        }
    }
    spellings
}

fn find_with(
    base: &Path,
    path: &Path,
    respells: bool,
    twin: impl Fn(&Path, &OsStr) -> Option<OsString>,
) -> PathBuf {
    let exact = tidy(&base.join(path));
    if !respells && exact.symlink_metadata().is_ok() {
        return exact;
    }
    let Some(text) = path.to_str() else { return exact };
    let mut found = base.to_owned();
    // On Windows, `\\server\share` keeps its spelling.
    let text = if cfg!(windows) { text.to_owned() } else { text.replace('\\', "/") };
    for part in Path::new(&text).components() {
        if (respells || !found.join(part).exists())
            && let Some(name) = twin(&tidy(&found), part.as_os_str())
        {
            found.push(name);
        } else {
            found.push(part);
        }
    }
    tidy(&found)
}

/// Without needless dots and slashes, and never empty.
pub fn tidy(path: &Path) -> PathBuf {
    let tidy: PathBuf = path.components().filter(|part| *part != Component::CurDir).collect();
    if tidy.as_os_str().is_empty() { ".".into() } else { tidy }
}

/// Like `Path::join`, but with no `./` in front and no spare capacity, since every test keeps three paths.
pub fn join(folder: &Path, relative: impl AsRef<Path>) -> PathBuf {
    let folder = if folder.as_os_str() == "." { Path::new("") } else { folder };
    let relative = relative.as_ref();
    let mut path = PathBuf::with_capacity(folder.as_os_str().len() + 1 + relative.as_os_str().len());
    path.extend([folder, relative]);
    path
}

/// A path that still leads from `start` to `goal` when a folder that holds both is moved. Both are real paths.
pub fn way_from(start: &Path, goal: &Path) -> PathBuf {
    let shared = start.components().zip(goal.components()).take_while(|(a, b)| a == b).count();
    if shared == 0 {
        return goal.to_owned();
    }
    let up = start.components().skip(shared).map(|_| Component::ParentDir);
    up.chain(goal.components().skip(shared)).collect()
}

/// The folder that holds `path`.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Where `path` really is, or will be once it is made. It has no `\\?\` in front, which compilers refuse.
pub fn real(path: &Path) -> PathBuf {
    canonical(path).unwrap_or_else(|_| real_entry(path))
}

/// Windows gives a share, and so a network drive, as `\\?\UNC\server\share`, which `dunce` leaves as it is.
fn canonical(path: &Path) -> std::io::Result<PathBuf> {
    let found = dunce::canonicalize(path)?;
    match found.to_str().and_then(|text| text.strip_prefix(r"\\?\UNC\")) {
        Some(share) => Ok(format!(r"\\{share}").into()),
        None => Ok(found),
    }
}

/// Where the name `path` really is: a link at the end is not followed.
pub fn real_entry(path: &Path) -> PathBuf {
    match path.components().next_back() {
        Some(Component::Normal(name)) => real(folder_of(path)).join(name),
        Some(Component::ParentDir) => folder_of(&real(folder_of(path))).to_owned(),
        _ => canonical(path).unwrap_or_else(|_| path.to_owned()),
    }
}

/// The top of the git checkout that holds the real path `folder`.
pub fn top_of_checkout(folder: &Path) -> Option<&Path> {
    folder.ancestors().find(|folder| folder.join(".git").is_file() || folder.join(".git/HEAD").is_file())
}
