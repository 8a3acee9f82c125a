//! A folder to run the binary in.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::run::{Finish, Finished};

pub const BINARY: &str = env!("CARGO_BIN_EXE_inp2out");
pub const PROJECT: &str = env!("CARGO_MANIFEST_DIR");
/// A `robot` input whose answer is 2.
pub const MAZE: &str = "4 2\n....\n....\n";

pub const SUM_IN_C: &str =
    "#include <stdio.h>\nint main() { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", a + b); }";

pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        let folder = Self(tempfile::Builder::new().prefix("inp2out-test").tempdir().unwrap());
        fs::create_dir(folder.path("")).unwrap();
        fs::create_dir(folder.temporary()).unwrap();
        folder
    }

    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self::new();
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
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

    /// The user's cache folder that runs are given.
    pub fn cache(&self) -> PathBuf {
        self.0.path().join("cache")
    }

    pub fn write(&self, name: impl AsRef<Path>, bytes: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    /// Copies a folder of the project to the same place here.
    pub fn copy_from_project(&self, dir: &str) {
        for name in files_below(&Path::new(PROJECT).join(dir)) {
            let name = Path::new(dir).join(name);
            self.write(&name, fs::read(Path::new(PROJECT).join(&name)).unwrap());
        }
    }

    #[track_caller]
    pub fn read(&self, name: impl AsRef<Path>) -> String {
        String::from_utf8(fs::read(self.path(name)).unwrap()).unwrap()
    }

    /// The files below `dir`, hidden ones too, sorted.
    pub fn files(&self, dir: &str) -> Vec<String> {
        files_below(&self.path(dir))
    }

    pub fn snapshot(&self, dir: &str) -> BTreeMap<String, Vec<u8>> {
        let read = |name: String| (name.clone(), fs::read(self.path(dir).join(name)).unwrap());
        self.files(dir).into_iter().map(read).collect()
    }

    /// Any program, set up to run here.
    pub fn program(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.path("")).env("TMPDIR", self.temporary()).env("TMP", self.temporary());
        command.env("INP2OUT_CACHE_DIR", self.cache());
        for name in ["RUST_LOG", "RUST_BACKTRACE", "CLICOLOR_FORCE", "COLUMNS", "INP2OUT_LANG"] {
            command.env_remove(name);
        }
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
        // Candidates and a package's solutions need this flag where there is no sandbox.
        let may_run_strangers = ["run", "check", "judge", "gen", "tidy", "stress", "pack"]
            .contains(&arguments.split(' ').next().unwrap_or_default());
        if !cfg!(target_os = "linux")
            && may_run_strangers
            && !arguments.contains("sandbox")
            && !arguments.contains(" -- ")
        {
            command.arg("--no-sandbox");
        }
        command
    }

    pub fn run(&self, arguments: &str) -> Finished {
        self.command(arguments).finish()
    }

    /// Runs a shell line in which `inp2out` is the binary under test.
    #[cfg(unix)]
    pub fn shell(&self, line: &str) -> Finished {
        let path =
            format!("{}:{}", Path::new(BINARY).parent().unwrap().display(), std::env::var("PATH").unwrap());
        let mut shell = self.program("sh");
        shell.env("GIT_CONFIG_GLOBAL", Path::new(PROJECT).join("tests/cli/gitconfig"));
        let output = shell.args(["-c", line]).env("PATH", path).output().unwrap();
        // What other programs print is not ours to pin.
        let typed = line.contains("inp2out").then(|| line.to_owned());
        Finished::new(typed, output)
    }
}

pub fn files_below(root: &Path) -> Vec<String> {
    let entries =
        walkdir::WalkDir::new(root).into_iter().flatten().filter(|entry| !entry.file_type().is_dir());
    let name = |entry: walkdir::DirEntry| {
        entry.path().strip_prefix(root).unwrap().to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
    };
    let mut names: Vec<_> = entries.map(name).collect();
    names.sort();
    names
}
