//! Inside a helper: the thread that starts programs. They inherit its filter, which the rest of the helper is free of.

use std::io;
use std::os::fd::OwnedFd;
use std::process::Command;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Duration;

use super::sandbox::Rules;

pub struct Spawner {
    commands: Sender<(Command, Option<Rules>)>,
    /// Each command comes back, since it holds the program's streams open.
    started: Receiver<(Command, io::Result<i32>)>,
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
            for (mut command, rules) in requests {
                let pid = match rules {
                    Some(rules) => Rules::apply(rules, || spawn(&mut command)),
                    None => spawn(&mut command),
                };
                let _ = replies.send((command, pid));
            }
        })?;
        Ok((Self { commands, started }, listener.recv().map_err(io::Error::other)?))
    }

    /// Returns the command, and the process's id.
    pub fn spawn(&self, command: Command, rules: Option<Rules>) -> io::Result<(Command, i32)> {
        self.commands.send((command, rules)).map_err(|_| io::ErrorKind::BrokenPipe)?;
        let (command, pid) = self.started.recv().map_err(io::Error::other)?;
        Ok((command, pid?))
    }
}

fn spawn(command: &mut Command) -> io::Result<i32> {
    let mut tries = 0;
    loop {
        match command.spawn() {
            // A process that started while the executable was written holds it open for a moment.
            Err(error) if error.kind() == io::ErrorKind::ExecutableFileBusy && tries < 100 => tries += 1,
            started => return started.map(|child| child.id().cast_signed()),
        }
        std::thread::sleep(Duration::from_millis(5));
    }
}
