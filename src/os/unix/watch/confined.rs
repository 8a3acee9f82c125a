//! Holds a confined program's calls on files to what it can see.
//!
//! Another thread may change a path once it has been read here. So a call goes on by itself only where Landlock has the
//! last word. Any other is made here, on the path as it was read, and changes nothing but the program's own files.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use super::calls::Kind;
use super::files::{FileCall, Made, Named};
use super::seccomp;
use crate::base::say;
use crate::os::unix::sandbox::{Destination, Guard, View};
use crate::os::{Access, Watcher};

impl FileCall<'_> {
    /// Fails if the call cannot be understood.
    pub fn show_confined(&self, guard: &mut Guard, watcher: &mut Watcher) -> io::Result<Made> {
        // `futimens` has no path. As with any other file, the date stays.
        if matches!(self.known.kind, Kind::SetTimes) && self.call.data.args[1] == 0 {
            return Ok(Some(Ok(0)));
        }
        let Some(named) = self.named(0)? else { return Ok(self.on_open_file()) };
        let made =
            self.make(&named, &mut |access: &Access| self.file_to_use(&guard.view, access, watcher))?;
        Ok(match self.known.kind {
            _ if made.is_some() => made,
            Kind::Open | Kind::Create | Kind::Probe | Kind::Run => None,
            _ => self.finish(&named, guard),
        })
    }

    /// `None` lets the program make the call. An empty path is a file that does not exist.
    fn file_to_use(&self, view: &View, access: &Access, watcher: &mut Watcher) -> Option<PathBuf> {
        let place = view.find(self.call.pid, access.path, self.follows_link());
        // What the program keeps among its temporary files is neither an input nor an output.
        let is_kept =
            |file: &Path| file.exists() || file.parent().is_some_and(|up| view.owns(up) && up.exists());
        let is_private = match &place {
            Destination::Shown(file) => file.starts_with(&view.temporary),
            Destination::Temporary(file) => is_kept(file),
            Destination::Hidden => false,
        };
        let is_hidden = !matches!(place, Destination::Shown(_));
        if !is_private && let Some(other) = watcher(&Access { is_hidden, ..*access }) {
            return Some(other);
        }
        let changes_unopened = matches!(
            self.known.kind,
            Kind::Move | Kind::Link | Kind::Truncate | Kind::SetMode | Kind::SetTimes
        );
        match place {
            Destination::Shown(file) | Destination::Temporary(file) if changes_unopened => {
                Some(if view.owns(&file) { file } else { PathBuf::new() })
            }
            Destination::Shown(file) => matches!(self.known.kind, Kind::Stat | Kind::Statx).then_some(file),
            Destination::Temporary(file) => Some(file),
            Destination::Hidden => Some(PathBuf::new()),
        }
    }

    /// Deals with the calls in which the watcher has no say.
    fn finish(&self, named: &Named, guard: &mut Guard) -> Made {
        let fail = |code| Some(Err(io::Error::from_raw_os_error(code)));
        let done = |result: io::Result<()>| Some(result.map(|()| 0));
        match (self.known.kind, guard.view.find(self.call.pid, &named.path, self.follows_link())) {
            (Kind::Symlink, Destination::Temporary(file)) if !file.exists() => fail(libc::EPERM),
            (Kind::Symlink, Destination::Shown(_) | Destination::Temporary(_)) => {
                guard.hindrance = Some(say!("the sandbox refused the program a symbolic link"));
                fail(libc::EPERM)
            }
            (Kind::Move | Kind::Link, _) | (_, Destination::Hidden) => fail(libc::ENOENT),
            (_, Destination::Shown(_)) => None,
            (Kind::MakeFolder, Destination::Temporary(folder)) => done(fs::create_dir(folder)),
            (_, Destination::Temporary(file)) if !file.exists() => fail(libc::ENOENT),
            (Kind::ReadLink, _) => fail(libc::EINVAL),
            (Kind::Visit, Destination::Temporary(folder)) if folder == guard.view.temporary => None,
            (Kind::Visit, _) => {
                guard.hindrance = Some(say!("the sandbox kept the program from entering a temporary folder"));
                fail(libc::EACCES)
            }
            (_, Destination::Temporary(folder)) if guard.view.owns(&folder) => done(fs::remove_dir(folder)),
            _ => fail(libc::EACCES),
        }
    }

    /// With an empty path, a call may ask about a file that is open already.
    fn on_open_file(&self) -> Made {
        let pid = self.call.pid;
        let arguments = self.call.data.args;
        let file = self.open_file(arguments[0] as i32);
        let allows_empty = |flags: u64| flags & libc::AT_EMPTY_PATH as u64 != 0;
        let result = match self.known.kind {
            Kind::Stat if self.known.has_folder && allows_empty(arguments[3]) => {
                seccomp::write_status(pid, arguments[2], &file, true)
            }
            Kind::Statx if allows_empty(arguments[2]) => {
                seccomp::write_long_status(pid, arguments[4], &file, true)
            }
            _ => return Some(Err(io::ErrorKind::NotFound.into())),
        };
        Some(result.map(|()| 0).map_err(|_| io::Error::from_raw_os_error(libc::EBADF)))
    }
}
