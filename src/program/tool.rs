//! Finds a compiler or an interpreter.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::Read;
use std::path::PathBuf;
use std::sync::OnceLock;

use super::probe::said_by;
use crate::base::wording::listed;
use crate::base::{Message, say};
use crate::os::{self, CommandLine};

pub struct Tool {
    /// The environment variable that overrides the search.
    pub variable: &'static str,
    /// Commands, the preferred one first.
    pub names: &'static [&'static str],
    /// The arguments that make it print its version.
    pub version: &'static [&'static str],
    /// Arguments that only a whole tool can answer, where the version proves too little.
    pub self_test: Option<&'static [&'static str]>,
    /// Tells the user what to install.
    pub install: fn() -> Message,
    pub found: OnceLock<Result<InstalledTool, Message>>,
}

#[derive(Hash)]
pub struct InstalledTool {
    pub command: CommandLine,
    pub version: String,
}

impl Tool {
    pub fn find(&self, use_cache: bool) -> Result<&InstalledTool, &Message> {
        self.found.get_or_init(|| self.search(use_cache)).as_ref()
    }

    /// Tells whether the command is there, whether it works or not.
    pub fn is_installed(&self) -> bool {
        match self.chosen() {
            Some(chosen) => commands_of(&chosen).next().is_some(),
            None => self.names.iter().any(|name| commands_of(name.as_ref()).next().is_some()),
        }
    }

    fn chosen(&self) -> Option<OsString> {
        std::env::var_os(self.variable).filter(|value| !value.is_empty())
    }

    fn search(&self, use_cache: bool) -> Result<InstalledTool, Message> {
        let variable = self.variable;
        let with_advice = |lack| {
            let remedy = say!("If it is installed already, set {variable} to its path.", variable);
            Message::lines([lack, (self.install)(), remedy])
        };
        let ask =
            |command: &CommandLine, arguments: &[&str]| said_by(command.clone().with(arguments), use_cache);
        if let Some(chosen) = self.chosen() {
            let Some(command) = commands_of(&chosen).next() else {
                let lack = say!("{variable} names `{chosen}`, which was not found", variable, chosen);
                return Err(with_advice(lack));
            };
            return Ok(InstalledTool { version: ask(&command, self.version).unwrap_or_default(), command });
        }
        // A command may be there and not work, as the `python` that opens the Windows store.
        let mut broken = Vec::new();
        for command in self.names.iter().flat_map(|name| commands_of(name.as_ref())) {
            if let Some(version) = ask(&command, self.version)
                && self.self_test.is_none_or(|arguments| ask(&command, arguments).is_some())
            {
                return Ok(InstalledTool { command, version });
            }
            broken.push(command.program);
        }
        let name = self.names[0];
        let lack = if broken.is_empty() {
            say!("`{name}` was not found", name)
        } else {
            say!("no `{name}` that works was found (tried {broken})", name, broken = listed(broken))
        };
        Err(with_advice(lack))
    }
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
        // A compiler looks for its parts and libraries on `PATH`.
        let known = std::env::var_os("PATH").unwrap_or_default();
        let search = path.parent().map(PathBuf::from).into_iter().chain(std::env::split_paths(&known));
        Some(CommandLine::new(&path).with_variable("PATH", std::env::join_paths(search).ok()?))
    })
}

/// The file keeps its name, by which a compiler knows its language.
fn in_plain_folder(tool: PathBuf) -> PathBuf {
    match (tool.parent().and_then(os::for_any_program), tool.file_name()) {
        (Some(folder), Some(name)) => folder.join(name),
        _ => tool,
    }
}

impl InstalledTool {
    pub fn is_clang(&self) -> bool {
        self.version.contains("clang")
    }

    /// The major number. `None` for Clang.
    pub fn gcc_version(&self) -> Option<u32> {
        if self.is_clang() {
            return None;
        }
        self.version.lines().next()?.rsplit(") ").next()?.split('.').next()?.parse().ok()
    }

    /// Tells whether a script stands in front of the tool, which may do anything.
    pub fn is_wrapped(&self) -> bool {
        let mut start = [0; 2];
        let read = File::open(&self.command.program).and_then(|mut file| file.read_exact(&mut start));
        read.is_err() || start == *b"#!" || cfg!(windows) && start != *b"MZ"
    }
}
