//! Starts a process on a system that cannot watch it.

use std::io;
use std::os::unix::process::CommandExt;

use super::spawner::Start;

/// The process leads a group of its own.
pub fn spawn(start: &Start) -> io::Result<i32> {
    let [stdin, stdout, stderr] = &start.streams;
    let mut command = start.command.to_std();
    command.env_clear().envs(start.environment()).process_group(0);
    command.stdin(stdin.try_clone()?).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?);
    command.spawn().map(|child| child.id().cast_signed())
}
