//! `--watch`.
#![cfg(unix)]

use std::fs::{self, File};
use std::process::Child;
use std::time::Duration;

use crate::folder::{Folder, MAZE};
use crate::run::{signal, wait_until};
use crate::{tools, transcript};

struct Watcher<'a> {
    folder: &'a Folder,
    child: Child,
}

impl<'a> Watcher<'a> {
    fn start(folder: &'a Folder, arguments: &str) -> Self {
        transcript::leave_out("it never ends by itself");
        let log = File::create(folder.path("watch.log")).unwrap();
        let mut command = folder.command(&format!("{arguments} --watch"));
        Self { folder, child: command.stdout(log.try_clone().unwrap()).stderr(log).spawn().unwrap() }
    }

    fn count(&self, text: &str) -> usize {
        self.folder.read("watch.log").matches(text).count()
    }

    /// Saves as an editor does, by a rename.
    fn save(&self, name: &str, text: &str) {
        self.folder.write(".saving", text);
        fs::rename(self.folder.path(".saving"), self.folder.path(name)).unwrap();
    }

    fn wait_for(&self, rounds: usize) {
        wait_until("the round is over", || self.count("watching for changes") >= rounds);
    }

    fn assert_stays_after(&self, changes: usize) {
        std::thread::sleep(Duration::from_millis(600));
        assert_eq!(self.count("has changed"), changes, "{}", self.folder.read("watch.log"));
    }
}

impl Drop for Watcher<'_> {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[test]
fn it_outlives_faults_and_wakes_only_for_what_it_needs() {
    let config = "[[problem]]\ndir = 'p'\nsolution = 'p/sol.py'";
    let source = "import step\nprint(int(input()) + step.N)";
    let folder = Folder::with(&[
        ("config.toml", config),
        ("p/sol.py", source),
        ("p/step.py", "N = 1"),
        ("p/1.inp", "1"),
    ]);
    if !tools::has("python3") {
        return;
    }
    let mut watcher = Watcher::start(&folder, "run --in-place --html p/page.html");
    watcher.wait_for(1);
    let saves = [
        ("p/sol.py", "print(", "p/1.out", "2\n"),
        ("p/sol.py", source, "p/1.out", "2\n"),
        ("config.toml", "[[", "p/1.out", "2\n"),
        ("config.toml", config, "p/1.out", "2\n"),
        ("p/step.py", "N = 2", "p/1.out", "3\n"),
        ("p/2.inp", "5", "p/2.out", "7\n"),
    ];
    for (done, (file, text, answer, expected)) in saves.into_iter().enumerate() {
        watcher.save(file, text);
        watcher.wait_for(done + 2);
        assert_eq!(folder.read(answer), expected, "{file}");
    }
    watcher.save("p/README.md", "");
    watcher.assert_stays_after(saves.len());
    signal(&watcher.child, "INT");
    assert_eq!(watcher.child.wait().unwrap().code(), Some(130));
}

#[test]
fn gen_is_not_woken_by_the_tests_that_it_writes() {
    let folder =
        Folder::with(&[("config.toml", "[[problem]]\ndir = 'p'\ntype = 'robot'"), ("p/own.inp", MAZE)]);
    let watcher = Watcher::start(&folder, "gen --count 3 --size 4");
    watcher.wait_for(1);
    watcher.assert_stays_after(0);
}

#[cfg(target_os = "linux")]
#[test]
fn a_round_ends_when_it_is_out_of_date_or_its_watcher_is_killed() {
    let folder = Folder::with(&[("p/1.inp", "1")]);
    if !tools::has("python3") {
        return;
    }
    // The name marks the process.
    let name = format!("slow{}.py", std::process::id());
    let is_running = || {
        let lines =
            fs::read_dir("/proc").unwrap().flatten().flat_map(|task| fs::read(task.path().join("cmdline")));
        lines
            .map(|line| String::from_utf8_lossy(&line).into_owned())
            .any(|line| line.contains(&name) && !line.contains("--watch") && !line.contains("\0-c\0"))
    };
    let slow = "import time\ntime.sleep(500)";
    folder.write(&name, slow);
    let watcher = Watcher::start(&folder, &format!("run p --timeout 500 -s {name}"));
    wait_until("the solution runs", is_running);
    watcher.save(&name, "print(input())");
    watcher.wait_for(1);
    assert_eq!(folder.read("out/p/1.out"), "1\n");
    watcher.save(&name, slow);
    wait_until("the solution runs again", is_running);
    drop(watcher);
    wait_until("the solution is gone", || !is_running());
}
