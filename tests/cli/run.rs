//! A run of a program: waiting for it, its exit code, and what it printed.

use std::process::Output;
use std::time::{Duration, Instant};

use serde_json::Value;

/// Shows nothing until its exit code is checked, so that no test can forget to.
#[must_use = "check the exit code with `.exits(code)`"]
pub struct Finished {
    code: Option<i32>,
    run: Run,
}

impl From<Output> for Finished {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).expect("output is always UTF-8");
        Self {
            code: output.status.code(),
            run: Run { stdout: text(output.stdout), stderr: text(output.stderr) },
        }
    }
}

impl Finished {
    #[track_caller]
    pub fn exits(self, code: i32) -> Run {
        assert_eq!(self.code, Some(code), "\n{}", self.run);
        self.run
    }
}

#[derive(Debug)]
pub struct Run {
    pub stdout: String,
    pub stderr: String,
}

impl std::fmt::Display for Run {
    fn fmt(&self, to: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(to, "standard output:\n{}\nstandard error:\n{}", self.stdout, self.stderr)
    }
}

impl Run {
    /// On standard output.
    #[track_caller]
    pub fn prints(self, text: &str) -> Self {
        assert!(holds(&self.stdout, text), "no {text:?} on standard output\n{self}");
        self
    }

    /// On standard error.
    #[track_caller]
    pub fn complains(self, text: &str) -> Self {
        assert!(holds(&self.stderr, text), "no {text:?} on standard error\n{self}");
        self
    }

    pub fn events(&self, kind: &str) -> Vec<Value> {
        let events = self.stdout.lines().map(|line| serde_json::from_str::<Value>(line).expect(line));
        events.filter(|event| event["event"] == kind).collect()
    }

    /// One field of every test in the JSON.
    pub fn field(&self, name: &str) -> Vec<String> {
        let text = |test: &Value| test[name].as_str().map_or_else(|| test[name].to_string(), str::to_owned);
        self.events("test").iter().map(text).collect()
    }

    #[track_caller]
    pub fn gives(self, statuses: &[&str]) -> Self {
        assert_eq!(self.field("status"), statuses, "\n{self}");
        self
    }
}

/// Paths match with either slash.
#[track_caller]
fn holds(stream: &str, text: &str) -> bool {
    assert!(!text.is_empty(), "an empty text is in every output, so it checks nothing");
    stream.contains(text) || stream.replace('\\', "/").contains(text)
}

#[track_caller]
pub fn wait_until(what: &str, mut condition: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !condition() {
        assert!(Instant::now() < deadline, "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(2));
    }
}

#[cfg(unix)]
pub fn signal(child: &std::process::Child, name: &str) {
    let status =
        std::process::Command::new("sh").args(["-c", &format!("kill -{name} {}", child.id())]).status();
    assert!(status.unwrap().success());
}
