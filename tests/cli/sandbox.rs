//! A folder to run the binary in, and what a run left.

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;

pub const BINARY: &str = env!("CARGO_BIN_EXE_inp2out");
pub const PROJECT: &str = env!("CARGO_MANIFEST_DIR");
/// A `robot` input whose answer is 2.
pub const MAZE: &str = "4 2\n....\n....\n";

pub const SUM_IN_C: &str =
    "#include <stdio.h>\nint main() { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", a + b); }";

pub struct Sandbox(tempfile::TempDir);

impl Sandbox {
    pub fn new() -> Self {
        let sandbox = Self(tempfile::Builder::new().prefix("inp2out-test").tempdir().unwrap());
        fs::create_dir(sandbox.path("")).unwrap();
        fs::create_dir(sandbox.temporary()).unwrap();
        sandbox
    }

    pub fn with(files: &[(&str, &str)]) -> Self {
        let sandbox = Self::new();
        files.iter().for_each(|(name, text)| sandbox.write(name, text));
        sandbox
    }

    pub fn with_mazes(names: &[&str]) -> Self {
        Self::with(&names.iter().map(|&name| (name, MAZE)).collect::<Vec<_>>())
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join("work").join(name)
    }

    /// The temporary folder that runs are given.
    pub fn temporary(&self) -> PathBuf {
        self.0.path().join("tmp")
    }

    pub fn write(&self, name: impl AsRef<Path>, bytes: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    /// Copies a folder of the project to the same place here.
    pub fn copy_from_project(&self, folder: &str) {
        for name in files_below(&Path::new(PROJECT).join(folder)) {
            let name = Path::new(folder).join(name);
            self.write(&name, fs::read(Path::new(PROJECT).join(&name)).unwrap());
        }
    }

    #[track_caller]
    pub fn read(&self, name: impl AsRef<Path>) -> String {
        String::from_utf8(fs::read(self.path(name)).unwrap()).unwrap()
    }

    /// The files below `folder`, hidden ones too, sorted.
    pub fn files(&self, folder: &str) -> Vec<String> {
        files_below(&self.path(folder))
    }

    pub fn snapshot(&self, folder: &str) -> BTreeMap<String, Vec<u8>> {
        let read = |name: String| (name.clone(), fs::read(self.path(folder).join(name)).unwrap());
        self.files(folder).into_iter().map(read).collect()
    }

    /// Any program, set up to run here.
    pub fn program(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.path("")).env("TMPDIR", self.temporary()).env("TMP", self.temporary());
        command.env_remove("RUST_LOG").env_remove("CLICOLOR_FORCE");
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    /// `arguments` are split at spaces, but for those inside '…'.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.program(BINARY);
        for (index, piece) in arguments.split('\'').enumerate() {
            match index % 2 {
                0 => command.args(piece.split_whitespace()),
                _ => command.arg(piece),
            };
        }
        command
    }

    pub fn run(&self, arguments: &str) -> Run {
        self.command(arguments).output().unwrap().into()
    }

    /// Runs a shell line in which `inp2out` is the binary under test.
    #[cfg(unix)]
    pub fn shell(&self, line: &str) -> Run {
        let path =
            format!("{}:{}", Path::new(BINARY).parent().unwrap().display(), std::env::var("PATH").unwrap());
        self.program("sh").args(["-c", line]).env("PATH", path).output().unwrap().into()
    }
}

fn files_below(root: &Path) -> Vec<String> {
    let entries =
        walkdir::WalkDir::new(root).into_iter().flatten().filter(|entry| !entry.file_type().is_dir());
    let name = |entry: walkdir::DirEntry| {
        entry.path().strip_prefix(root).unwrap().to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
    };
    let mut names: Vec<_> = entries.map(name).collect();
    names.sort();
    names
}

#[derive(Debug)]
pub struct Run {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).expect("output is always UTF-8");
        Self { code: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }
}

impl Run {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "\n{}{}", self.stdout, self.stderr);
        self
    }

    /// On either stream. Paths match with either slash.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        let said = format!("{}{}", self.stdout, self.stderr);
        assert!(said.contains(text) || said.replace('\\', "/").contains(text), "no {text:?} in:\n{said}");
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
        assert_eq!(self.field("status"), statuses, "\n{}{}", self.stdout, self.stderr);
        self
    }
}

/// Goes past the test runner's capture, so that a skip is seen.
pub fn skip(reason: &str) {
    let test = std::thread::current().name().unwrap_or_default().to_owned();
    std::io::stderr().write_all(format!("SKIPPED {test}: {reason}\n").as_bytes()).unwrap();
}

/// Tells whether `tool` can be started, and reports a skip if not.
pub fn has(tool: &str) -> bool {
    let tool = if cfg!(windows) && tool == "python3" { "python" } else { tool };
    let found = Command::new(tool).arg("--version").stdin(Stdio::null()).output().is_ok();
    if !found {
        skip(&format!("{tool} is not installed"));
    }
    found
}

/// Wine reports neither the CPU time nor the peak memory of a program.
pub fn measures_programs() -> bool {
    let is_wine = cfg!(windows) && std::env::var_os("WINELOADER").is_some();
    if is_wine {
        skip("Wine measures no program");
    }
    !is_wine
}

/// Tells whether reading a file in the temporary folder leaves a trace.
pub fn keeps_access_times() -> bool {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, "text").unwrap();
    let long_ago = std::time::UNIX_EPOCH + Duration::from_secs(1 << 30);
    file.as_file().set_times(fs::FileTimes::new().set_accessed(long_ago)).unwrap();
    fs::read(&file).unwrap();
    let is_kept = file.path().metadata().unwrap().accessed().unwrap() > long_ago;
    if !is_kept {
        skip("this file system keeps no access times");
    }
    is_kept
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
    let status = Command::new("sh").args(["-c", &format!("kill -{name} {}", child.id())]).status();
    assert!(status.unwrap().success());
}
