//! Other processes, as Linux shows them in `/proc`. Elsewhere none are found, and limits on memory
//! and CPU time are applied when the program ends.

use std::time::Duration;

use rustix::param::{clock_ticks_per_second, page_size};
use rustix::process::{Pid, Signal, getpgrp, kill_process, kill_process_group};

use super::wait::wait;
use crate::base::resources::Usage;

struct Process {
    pid: i32,
    parent: i32,
    group: i32,
    usage: Usage,
    is_stopped: bool,
}

/// What a poll sees of a program and its children.
#[derive(Default)]
pub struct Group {
    pub members: Vec<i32>,
    pub usage: Usage,
    /// A signal has suspended one of them.
    pub is_stopped: bool,
}

fn processes_from(lowest_pid: i32) -> impl Iterator<Item = Process> {
    let entries = std::fs::read_dir("/proc").into_iter().flatten().flatten();
    let pids = entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok());
    pids.filter(move |&pid| pid >= lowest_pid).filter_map(process)
}

/// The fields of `proc_pid_stat(5)`, from the third on.
pub fn stat_fields(pid: i32) -> Option<Vec<String>> {
    let stat = std::fs::read(format!("/proc/{pid}/stat")).ok()?;
    Some(String::from_utf8_lossy(&stat).rsplit_once(") ")?.1.split(' ').map(Into::into).collect())
}

fn process(pid: i32) -> Option<Process> {
    let fields = stat_fields(pid)?;
    let field = |number: usize| fields.get(number - 3)?.parse::<u64>().ok();
    let ticks: u64 = (14..=17).map(field).sum::<Option<_>>()?;
    let usage = Usage {
        cpu: Duration::from_millis(ticks * 1000 / clock_ticks_per_second()),
        memory: field(24)? * page_size() as u64,
        ..Usage::default()
    };
    // A traced process stops with `t`. A program that waits for the terminal has stopped itself.
    let is_stopped = matches!(&*fields[0], "T" | "t")
        && !matches!(field(52).unwrap_or(0) as i32, libc::SIGTTIN | libc::SIGTTOU);
    Some(Process { pid, parent: field(4)? as i32, group: field(5)? as i32, usage, is_stopped })
}

/// The group's CPU time, and the memory of its largest member, since forks share theirs.
/// In the sandbox, a quarter of their sum counts if that is more.
pub fn group(leader: i32, is_confined: bool) -> Group {
    let members = processes_from(leader).filter(|process| process.pid == leader || process.group == leader);
    let mut all = Group::default();
    let mut sum = 0;
    for Process { pid, usage, is_stopped, .. } in members {
        all.members.push(pid);
        sum += if is_confined { usage.memory } else { 0 };
        all.usage.cpu += usage.cpu;
        all.usage.memory = all.usage.memory.max(usage.memory).max(sum / 4);
        all.is_stopped |= is_stopped;
    }
    all
}

/// The longest that one thread of the process has been ready to run, with no core free.
pub fn time_queued(pid: i32) -> Duration {
    let queued = |thread: std::fs::DirEntry| {
        std::fs::read_to_string(thread.path().join("schedstat")).ok()?.split(' ').nth(1)?.parse().ok()
    };
    let threads = std::fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten();
    Duration::from_nanos(threads.filter_map(queued).max().unwrap_or(0))
}

pub fn kill(pid: i32) {
    if let Some(pid) = Pid::from_raw(pid) {
        let _ = kill_process(pid, Signal::KILL); // It may have ended.
    }
}

pub fn kill_group(leader: i32) {
    if let Some(leader) = Pid::from_raw(leader) {
        let _ = kill_process_group(leader, Signal::KILL);
    }
}

/// Makes the descendants of this process its children when their parents die.
pub fn adopt_orphans() {
    #[cfg(target_os = "linux")]
    let _ = rustix::process::set_child_subreaper(Some(rustix::process::getpid()));
}

/// Kills the orphans that this process has adopted, and then theirs.
///
/// The main process spares its own group, which may hold a command of the user's pipeline.
pub fn end_adopted(is_helper: bool, spared: &[i32]) {
    while let Ok(ended) = wait(-1, false) {
        if ended.is_some() {
            continue;
        }
        if listed_children().is_some_and(|children| children.iter().all(|pid| spared.contains(pid))) {
            return;
        }
        let this = std::process::id().cast_signed();
        let own_group = getpgrp().as_raw_pid();
        let is_orphan = |process: &Process| {
            process.parent == this
                && !spared.contains(&process.pid)
                && (is_helper || process.group != own_group)
        };
        let children: Vec<_> = processes_from(1).filter(is_orphan).collect();
        if children.is_empty() {
            return;
        }
        for child in children {
            kill(child.pid);
        }
        let _ = wait(-1, true);
    }
}

/// This is far quicker than a look at every process, but not every kernel has the lists.
fn listed_children() -> Option<Vec<i32>> {
    let mut children = Vec::new();
    for thread in std::fs::read_dir("/proc/self/task").ok()? {
        let list = std::fs::read_to_string(thread.ok()?.path().join("children")).ok()?;
        children.extend(list.split_whitespace().flat_map(str::parse::<i32>));
    }
    Some(children)
}

/// In bytes. Unlike the figure of `getrusage`, it leaves out what this process inherited from its parent.
pub fn peak_memory_of_self() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    let kibibytes: u64 = line.split_whitespace().next()?.parse().ok()?;
    Some(kibibytes * 1024)
}
