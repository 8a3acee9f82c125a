//! Finds a compiler or an interpreter.

use std::ffi::OsStr;
use std::fs::File;
use std::io::Read;
use std::path::PathBuf;

use std::sync::OnceLock;

use super::probe::said_by;
use crate::base::wording::{listed, printable};
use crate::os::{self, CommandLine};

pub struct Tool {
    /// The environment variable that overrides the search.
    pub variable: &'static str,
    /// Commands, the preferred one first.
    pub names: &'static [&'static str],
    /// The arguments that make it print its version.
    pub version: &'static [&'static str],
    /// What to install if it is missing.
    pub install: &'static str,
    pub found: OnceLock<Result<InstalledTool, String>>,
}

pub struct InstalledTool {
    pub command: CommandLine,
    pub version: String,
}

impl Tool {
    pub fn find(&self, use_cache: bool) -> Result<&InstalledTool, &str> {
        self.found.get_or_init(|| self.search(use_cache)).as_ref().map_err(String::as_str)
    }

    fn search(&self, use_cache: bool) -> Result<InstalledTool, String> {
        let Self { variable, install, .. } = self;
        if let Some(chosen) = std::env::var_os(variable).filter(|value| !value.is_empty()) {
            let command = commands_of(&chosen).next().ok_or_else(|| {
                format!(
                    "{variable} names `{}`, which was not found; change it, or install {install}",
                    printable(&chosen)
                )
            })?;
            return Ok(InstalledTool {
                version: self.version_of(&command, use_cache).unwrap_or_default(),
                command,
            });
        }
        // A command may be there and not work, as the `python` that opens the Windows store.
        let mut broken = Vec::new();
        for command in self.names.iter().flat_map(|name| commands_of(name.as_ref())) {
            match self.version_of(&command, use_cache).filter(|_| self.compiles(&command, use_cache)) {
                Some(version) => return Ok(InstalledTool { command, version }),
                None => broken.push(printable(&command.program)),
            }
        }
        let lack = match broken.is_empty() {
            true => format!("`{}` was not found", self.names[0]),
            false => format!("no `{}` that works was found (tried {})", self.names[0], listed(broken)),
        };
        Err(format!("{lack}; install {install}, or set {variable} to its path"))
    }

    fn version_of(&self, command: &CommandLine, use_cache: bool) -> Option<String> {
        said_by(command.clone().with(self.version), use_cache)
    }

    /// Free Pascal comes with a `gcc` that tells its version and preprocesses, but has no compiler behind it.
    fn compiles(&self, command: &CommandLine, use_cache: bool) -> bool {
        let language = match self.variable {
            "CC" => "c",
            "CXX" => "c++",
            _ => return true,
        };
        said_by(command.clone().with(["-S", "-x", language, "-o", "-", "-"]), use_cache).is_some()
    }
}

/// What compilers print is read, so it must not be translated.
pub fn in_fixed_locale(command: CommandLine) -> CommandLine {
    command.with_variable("LC_ALL", "C.UTF-8").with_variable("LANGUAGE", "en")
}

/// A path, or a name and its first arguments: `ccache g++`.
fn commands_of(line: &OsStr) -> impl Iterator<Item = CommandLine> {
    let words: Vec<_> = line.to_str().unwrap_or_default().split_whitespace().collect();
    let name = words.first().copied().filter(|name| *name != line);
    let split = name.into_iter().flat_map(|name| locate(name.as_ref()));
    locate(line).chain(split.map(move |command| command.with(&words[1..])))
}

/// Every program of this name: on `PATH`, and then in the usual folders.
fn locate(name: &OsStr) -> impl Iterator<Item = CommandLine> {
    let on_path = which::which_all(name).into_iter().flatten().enumerate();
    let elsewhere = std::iter::once_with(move || {
        let folders =
            std::env::join_paths(os::compiler_folders()).ok().filter(|folders| !folders.is_empty())?;
        Some(which::which_in_all(name, Some(folders), ".").ok()?.collect::<Vec<_>>())
    });
    let all = on_path.map(|(rank, path)| (rank == 0, path));
    all.chain(elsewhere.flatten().flatten().map(|path| (false, path))).filter_map(|(is_first, path)| {
        let path = in_plain_folder(std::path::absolute(path).ok()?);
        if is_first {
            return Some(CommandLine::new(path));
        }
        // Its own parts and libraries are looked for on `PATH`.
        let known = std::env::var_os("PATH").unwrap_or_default();
        let search = path.parent().map(PathBuf::from).into_iter().chain(std::env::split_paths(&known));
        Some(CommandLine::new(&path).with_variable("PATH", std::env::join_paths(search).ok()?))
    })
}

/// The file keeps its name, by which a compiler knows its language.
fn in_plain_folder(tool: PathBuf) -> PathBuf {
    let plain = tool.parent().and_then(os::for_any_program).zip(tool.file_name());
    plain.map(|(folder, name)| folder.join(name)).unwrap_or(tool)
}

impl InstalledTool {
    /// Tells whether a script stands in front of it, which may do anything.
    pub fn is_wrapped(&self) -> bool {
        let mut start = [0; 2];
        let read = File::open(&self.command.program).and_then(|mut file| file.read_exact(&mut start));
        read.is_err() || start == *b"#!" || cfg!(windows) && start != *b"MZ"
    }
}
