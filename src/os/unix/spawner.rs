//! Inside a helper: the thread that starts programs. They inherit its filter, which the rest of the helper is free of.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::io;
use std::os::fd::OwnedFd;
use std::sync::LazyLock;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Duration;

use super::sandbox::Rules;
use crate::os::CommandLine;

/// What a process is started with.
pub struct Start {
    pub command: CommandLine,
    /// Otherwise it gets only its command's own variables.
    pub inherits_environment: bool,
    /// Standard input, output and error.
    pub streams: [OwnedFd; 3],
}

impl Start {
    pub fn environment(&self) -> BTreeMap<&OsStr, &OsStr> {
        static OWN: LazyLock<Vec<(OsString, OsString)>> = LazyLock::new(|| std::env::vars_os().collect());
        let inherited = if self.inherits_environment { &OWN[..] } else { &[] };
        let mut variables = BTreeMap::new();
        for (name, value) in inherited.iter().chain(&self.command.environment) {
            variables.insert(name.as_os_str(), value.as_os_str());
        }
        variables
    }
}

pub struct Spawner {
    commands: Sender<(Start, Option<Rules>)>,
    /// Each command comes back, since it holds the program's streams open.
    started: Receiver<(Start, io::Result<i32>)>,
}

impl Spawner {
    /// Also returns what `filter` does on its thread: the listener, if its programs are watched.
    /// Nobody answers that thread yet, so after installing its filter it must make no call that waits for a reply.
    pub fn start(filter: fn() -> Option<OwnedFd>) -> io::Result<(Self, Option<OwnedFd>)> {
        let (commands, requests) = channel();
        let (replies, started) = channel();
        let (filtered, listener) = channel();
        std::thread::Builder::new().spawn(move || {
            let _ = filtered.send(filter());
            for (command, rules) in requests {
                let pid = match rules {
                    Some(rules) => Rules::apply(rules, || spawn(&command)),
                    None => spawn(&command),
                };
                let _ = replies.send((command, pid));
            }
        })?;
        Ok((Self { commands, started }, listener.recv().map_err(io::Error::other)?))
    }

    /// Returns the command, and the process's id.
    pub fn spawn(&self, command: Start, rules: Option<Rules>) -> io::Result<(Start, i32)> {
        self.commands.send((command, rules)).map_err(|_| io::ErrorKind::BrokenPipe)?;
        let (command, pid) = self.started.recv().map_err(io::Error::other)?;
        Ok((command, pid?))
    }
}

fn spawn(command: &Start) -> io::Result<i32> {
    let mut tries = 0;
    loop {
        match super::spawn::spawn(command) {
            // A process that started while the executable was written holds it open for a moment.
            Err(error) if error.kind() == io::ErrorKind::ExecutableFileBusy && tries < 100 => tries += 1,
            started => return started,
        }
        std::thread::sleep(Duration::from_millis(5));
    }
}
