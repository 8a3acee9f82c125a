//! Finds a compiler or an interpreter.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::OnceLock;

use crate::base::hash_of;
use crate::base::wording::printable;
use crate::os::{self, CommandLine};
use crate::text;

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
    pub fn find(&self) -> Result<&InstalledTool, &str> {
        self.found.get_or_init(|| self.search()).as_ref().map_err(String::as_str)
    }

    fn search(&self) -> Result<InstalledTool, String> {
        let Self { variable, install, .. } = self;
        if let Some(chosen) = std::env::var_os(variable).filter(|value| !value.is_empty()) {
            let command = command_of(&chosen).ok_or_else(|| {
                format!(
                    "{variable} names `{}`, which was not found; change it, or install {install}",
                    printable(&chosen)
                )
            })?;
            return Ok(InstalledTool { version: self.version_of(&command).unwrap_or_default(), command });
        }
        // A command may be there and not work, as the `python` that opens the Windows store.
        let working = |command| Some(InstalledTool { version: self.version_of(&command)?, command });
        let mut commands = self.names.iter().filter_map(|name| command_of(name.as_ref()));
        commands.find_map(working).ok_or_else(|| {
            format!("`{}` was not found; install {install}, or set {variable} to its path", self.names[0])
        })
    }

    fn version_of(&self, command: &CommandLine) -> Option<String> {
        let output = in_fixed_locale(command.clone())
            .to_std()
            .args(self.version)
            .stdin(Stdio::null())
            .output()
            .ok()?;
        let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        output.status.success().then_some(text)
    }
}

/// What compilers print is read, so it must not be translated.
pub fn in_fixed_locale(command: CommandLine) -> CommandLine {
    command.with_variable("LC_ALL", "C.UTF-8").with_variable("LANGUAGE", "en")
}

/// A path, or a name and its first arguments: `ccache g++`.
fn command_of(line: &OsStr) -> Option<CommandLine> {
    let mut words = line.to_str().unwrap_or_default().split_whitespace();
    locate(line).or_else(|| Some(locate(words.next()?.as_ref())?.with(words)))
}

fn locate(name: &OsStr) -> Option<CommandLine> {
    if let Ok(path) = which::which(name) {
        return Some(CommandLine::new(in_plain_folder(std::path::absolute(path).ok()?)));
    }
    let folders = std::env::join_paths(os::compiler_folders()).ok().filter(|folders| !folders.is_empty())?;
    let path = in_plain_folder(which::which_in(name, Some(folders), ".").ok()?);
    // Its own parts and libraries are looked for on `PATH`.
    let known = std::env::var_os("PATH").unwrap_or_default();
    let search = path.parent().map(PathBuf::from).into_iter().chain(std::env::split_paths(&known));
    Some(CommandLine::new(&path).with_variable("PATH", std::env::join_paths(search).ok()?))
}

/// The file keeps its name, by which a compiler knows its language.
fn in_plain_folder(tool: PathBuf) -> PathBuf {
    let plain = tool.parent().and_then(os::for_any_program).zip(tool.file_name());
    plain.map(|(folder, name)| folder.join(name)).unwrap_or(tool)
}

impl InstalledTool {
    /// A shim keeps its content when the version changes, and a wrapper its version when edited.
    pub fn fingerprint(&self) -> u128 {
        let CommandLine { program, arguments, .. } = &self.command;
        let content = text::content_hash(&Path::new(program)).ok();
        hash_of((program, arguments, &self.version, content))
    }
}
