//! A run of a program: waiting for it, its exit code, and what it printed.

use std::path::Path;
use std::process::{Child, Command, Output};
use std::time::{Duration, Instant};

use regex::Regex;
use serde_json::Value;

use crate::folder::BINARY;
use crate::transcript;

/// Shows nothing until its exit code is checked, so that no test can forget to.
#[must_use = "check the exit code with `.exits(code)`"]
pub struct Finished {
    /// The command as the transcript shows it. `None` keeps the run out of the transcript.
    typed: Option<String>,
    shows_output: bool,
    /// Matches what chance decides in this run alone.
    varying: Option<Regex>,
    code: Option<i32>,
    run: Run,
}

impl Finished {
    pub fn new(typed: Option<String>, output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).expect("output is always UTF-8");
        let run = Run { stdout: text(output.stdout), stderr: text(output.stderr) };
        Self { typed, shows_output: true, varying: None, code: output.status.code(), run }
    }

    /// Waits for a run that raced with another or met a signal, so that what it printed is a matter of chance.
    pub fn outside_transcript(child: Child) -> Self {
        Self::new(None, child.wait_with_output().unwrap())
    }

    /// The transcript gets only the command and its exit code, so the test must assert the rest.
    pub fn leave_out_output(self, _reason: &str) -> Self {
        Self { shows_output: false, ..self }
    }

    /// The transcript gets `[varies]` in place of each match of `pattern`.
    pub fn varies(self, pattern: &str) -> Self {
        Self { varying: Some(Regex::new(pattern).unwrap()), ..self }
    }

    /// For a run whose exit code is a matter of chance.
    pub fn ended(self) -> Run {
        self.run
    }

    /// Also adds the run to the test's transcript.
    #[track_caller]
    pub fn exits(self, code: i32) -> Run {
        assert_eq!(self.code, Some(code), "\n{}", self.run);
        if let Some(typed) = &self.typed {
            let mask = |text: &str| match &self.varying {
                Some(pattern) => pattern.replace_all(text, "[varies]").into_owned(),
                None => text.to_owned(),
            };
            let shown = Run { stdout: mask(&self.run.stdout), stderr: mask(&self.run.stderr) };
            transcript::add(typed, code, self.shows_output.then_some(&shown));
        }
        self.run
    }
}

pub trait Finish {
    /// Runs the command to its end. What other programs than ours print stays out of the transcript.
    fn finish(&mut self) -> Finished;
}

impl Finish for Command {
    fn finish(&mut self) -> Finished {
        let is_ours = Path::new(self.get_program()).file_name() == Path::new(BINARY).file_name();
        Finished::new(is_ours.then(|| typed(self)), self.output().unwrap())
    }
}

/// The command as a shell would take it, without the variables that every run gets.
fn typed(command: &Command) -> String {
    let mut words = Vec::new();
    for (name, value) in command.get_envs() {
        let is_common = name == "TMPDIR" || name == "TMP" || name == "INP2OUT_CACHE_DIR";
        if let Some(value) = value
            && !is_common
        {
            words.push(format!("{}={}", name.display(), value.display()));
        }
    }
    words.push("inp2out".to_owned());
    for argument in command.get_args() {
        let word = argument.to_string_lossy();
        if word.is_empty() || word.contains([' ', '*', '\\']) {
            words.push(format!("'{word}'"));
        } else {
            words.push(word.into_owned());
        }
    }
    words.join(" ")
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
    /// On standard output. Only for what the snapshot leaves out.
    #[track_caller]
    pub fn prints(self, text: &str) -> Self {
        assert!(holds(&self.stdout, text), "no {text:?} on standard output\n{self}");
        self
    }

    /// On standard error. Only for what the snapshot leaves out.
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
pub fn signal(child: &Child, name: &str) {
    let status = Command::new("sh").args(["-c", &format!("kill -{name} {}", child.id())]).status();
    assert!(status.unwrap().success());
}
