//! Where the system shows nothing, an observer inside the program tells of each file that the program asks for.
//!
//! The observers are in `program/languages/hooks/`. Each call is one connection:
//!
//! 1. The observer sends a letter for the kind of call, the working folder, a zero, the name, and a zero.
//! 2. The reply is `0` or `1`, the path to use if it is another, and a zero.
//! 3. After a `1`, the observer opens the file and shares it, for [`Reads`](super::Reads).

use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Component, Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::thread;

use bstr::ByteSlice;

use super::access::Change;
use super::imp::channel::{self, Listener};
use super::{Access, Finished, Intent, Launch, Watcher, run};
use crate::base::names::{folded, matches_any};
use crate::base::paths::{folder_of, real};

/// The variable that tells an observer where to call.
const OBSERVER: &str = "INP2OUT_OBSERVER";
/// Turns watching off. Watching gets in the way of some programs, as when they must change their user.
pub(super) const NO_WATCH: &str = "INP2OUT_NO_WATCH";

const LONGEST_REQUEST: u64 = 1 << 16;

pub fn declines_watching() -> bool {
    std::env::var_os(NO_WATCH).is_some_and(|value| !value.is_empty())
}

/// Like [`run`], for a program that has an observer. Also tells whether that observer was heard from.
pub fn run_observed(launch: &mut Launch, watcher: &mut Watcher) -> io::Result<(Finished, bool)> {
    let address = channel::address(launch.folder.as_ref());
    launch.command.environment.push((OBSERVER.into(), address.clone().into()));
    let launch = &*launch;
    let mut listener = Listener::new(&address)?;
    let has_ended = AtomicBool::new(false);
    thread::scope(|scope| {
        let running = thread::Builder::new().spawn_scoped(scope, || {
            let finished = run(launch, &mut |_| None);
            has_ended.store(true, SeqCst);
            channel::knock(&address);
            finished
        })?;
        let mut was_heard = Ok(false);
        while !has_ended.load(SeqCst) {
            match listener.accept() {
                Ok(caller) => {
                    // A program may end in the middle of a call.
                    if serve(caller, launch, watcher).is_ok() {
                        was_heard = Ok(true);
                    }
                }
                Err(error) => {
                    was_heard = Err(error);
                    break;
                }
            }
        }
        drop(listener);
        let finished = running.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
        Ok((finished, was_heard?))
    })
}

fn serve(mut caller: channel::Caller, launch: &Launch, watcher: &mut Watcher) -> io::Result<()> {
    let mut request = BufReader::new((&mut caller).take(LONGEST_REQUEST));
    let mut verb = [0];
    request.read_exact(&mut verb)?;
    let folder = read_path(&mut request)?;
    let name = read_path(&mut request)?;
    let other = show(verb[0], &folder, &name, launch, watcher).unwrap_or_default();
    let followed = launch.reads.take_next();
    let flag = if followed.is_some() { b"1" } else { b"0" };
    caller.write_all(&[flag, other.as_os_str().as_encoded_bytes(), b"\0"].concat())?;
    if let Some(file) = followed
        && let Some(copy) = channel::receive_file(&caller)
    {
        launch.reads.keep(file, copy);
    }
    Ok(())
}

fn read_path(request: &mut impl BufRead) -> io::Result<PathBuf> {
    let mut bytes = Vec::new();
    request.read_until(0, &mut bytes)?;
    let bytes = bytes.strip_suffix(b"\0").ok_or(io::ErrorKind::UnexpectedEof)?;
    Ok(bytes.to_path_lossy().into_owned())
}

fn show(verb: u8, folder: &Path, name: &Path, launch: &Launch, watcher: &mut Watcher) -> Option<PathBuf> {
    let (intent, change, creates) = match verb {
        b'p' | b's' => (Intent::Probe, Change::None, false),
        b'r' => (Intent::Read, Change::None, false),
        b'u' => (Intent::Read, Change::Edit, false),
        b'w' => (Intent::Write, Change::Replace, true),
        b'o' => (Intent::Write, Change::Replace, false),
        b'c' => (Intent::Write, Change::Edit, true),
        b'x' => (Intent::Write, Change::Claim, true),
        b'd' => (Intent::Manage, Change::Replace, false),
        // A file is moved from one name, and to another.
        b'm' | b'e' => (Intent::Manage, Change::Edit, false),
        b't' => (Intent::Manage, Change::Replace, true),
        b'k' => (Intent::Manage, Change::None, false),
        // An observer first says that it is there.
        _ => return None,
    };
    if cfg!(windows) && is_device(name) {
        return None;
    }
    let mut path = folder.join(name);
    // On Windows a folder may have a short name and a long one.
    if !path.starts_with(&launch.folder)
        && let Ok(rest) = path.strip_prefix(real(launch.folder.as_ref()))
    {
        path = Path::new(&launch.folder).join(rest);
    }
    // Windows lists a folder by searching for a pattern.
    let is_search = verb == b's' && folded(name).contains(['*', '?']);
    let possible = if cfg!(windows) { possible_on_windows(&path) } else { path.clone() };
    let access = Access {
        path: &possible,
        is_relative: name.is_relative(),
        is_hidden: false,
        intent,
        change,
        creates,
    };
    if is_search {
        watcher(&Access { path: folder_of(&possible), intent: Intent::Read, ..access });
        return None;
    }
    let is_mended = possible != path && possible.starts_with(&launch.folder);
    watcher(&access).or_else(|| is_mended.then(|| possible.clone()))
}

/// `"D:\thi\SUM.INP"` has a tab in it. Linux takes such a name as it is, and so it must work here too.
fn possible_on_windows(path: &Path) -> PathBuf {
    let mut possible = PathBuf::new();
    for part in path.components() {
        if let Component::Normal(name) = part {
            let is_forbidden = |letter: char| letter.is_ascii_control() || letter == ':';
            possible.push(name.to_string_lossy().replace(is_forbidden, "_"));
        } else {
            possible.push(part);
        }
    }
    // `D:SUM.INP` starts from the working folder on that drive.
    if possible.is_absolute() { possible } else { std::path::absolute(&possible).unwrap_or(possible) }
}

fn is_device(name: &Path) -> bool {
    let name = folded(name);
    name.starts_with(r"\\.\") || matches_any(name.trim_end_matches(':'), "con nul conin$ conout$")
}
