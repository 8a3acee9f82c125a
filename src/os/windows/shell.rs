//! Stands in for `cmd` in a program's `system(…)`, so that `pause` prints no prompt and eats no input.
//!
//! Every language finds its shell by `COMSPEC`, so that names this very program. It leaves out the commands that only
//! tend the console, and hands the others to the real shell.

use std::ffi::OsString;
use std::os::windows::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;
use std::{env, fs, io};

use super::{calls, for_any_program};
use crate::os::CONSOLE_COMMANDS;

const REAL_SHELL: &str = "INP2OUT_REAL_SHELL";
/// It prints nothing, and succeeds.
const IDLE_COMMAND: &str = "cd .";

static STAND_IN: OnceLock<PathBuf> = OnceLock::new();

/// Call before any program runs. `system` needs a path in ASCII, so `folder` may get a copy of this program.
pub fn prepare_shell(folder: &Path) -> io::Result<()> {
    let own = env::current_exe()?;
    let path = match for_any_program(&own) {
        Some(path) => path,
        None => {
            let copy = folder.join("inp2out.exe");
            fs::copy(own, &copy)?;
            copy
        }
    };
    STAND_IN.get_or_init(|| path);
    Ok(())
}

pub fn give_to(command: &mut Command) {
    if let Some(stand_in) = STAND_IN.get() {
        command.env("COMSPEC", stand_in).env(REAL_SHELL, real_shell());
    }
}

fn real_shell() -> OsString {
    env::var_os(REAL_SHELL).or_else(|| env::var_os("COMSPEC")).unwrap_or("cmd.exe".into())
}

/// Does not return if this process was started as a shell.
pub fn serve() {
    if env::var_os(REAL_SHELL).is_none() {
        return;
    }
    let line = String::from_utf16_lossy(&calls::command_line());
    // The shell's own path may have blanks and no quotes.
    let Some(start) = line.find(" /") else { return };
    let (program, switches) = line.split_at(start);
    let program = program.trim().trim_matches('"').to_ascii_lowercase();
    if !program.ends_with("cmd.exe")
        && env::var_os("COMSPEC").is_none_or(|shell| !shell.eq_ignore_ascii_case(program))
    {
        return;
    }
    let Some(switches) = without_console_commands(switches.trim()) else { std::process::exit(0) };
    let status = Command::new(real_shell()).raw_arg(switches).status();
    std::process::exit(status.ok().and_then(|status| status.code()).unwrap_or(1))
}

/// `None` if nothing is left to do.
fn without_console_commands(switches: &str) -> Option<String> {
    let Some(place) = switches.to_ascii_lowercase().find("/c") else { return Some(switches.to_owned()) };
    let (start, line) = switches.split_at(place + 2);
    // Python puts quotes around the whole line.
    let inner = line.trim().strip_prefix('"').and_then(|line| line.strip_suffix('"'));
    let mut parts = commands_and_separators(inner.unwrap_or(line));
    if !parts.iter().any(|part| tends_console(part)) {
        return Some(switches.to_owned());
    }
    if parts.iter().all(|part| tends_console(part) || part.trim_matches([' ', '&', '|']).is_empty()) {
        return None;
    }
    for part in &mut parts {
        if tends_console(part) {
            *part = IDLE_COMMAND;
        }
    }
    let quote = if inner.is_some() { "\"" } else { "" };
    Some(format!("{start} {quote}{}{quote}", parts.concat()))
}

fn commands_and_separators(line: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    let mut start = 0;
    let mut is_quoted = false;
    for (place, letter) in line.char_indices() {
        is_quoted ^= letter == '"';
        // The `&` of `2>&1` or of `^&` separates nothing.
        if matches!(letter, '&' | '|') && !is_quoted && !line[..place].ends_with(['>', '<', '^']) {
            parts.extend([&line[start..place], &line[place..=place]]);
            start = place + 1;
        }
    }
    parts.push(&line[start..]);
    parts
}

fn tends_console(command: &str) -> bool {
    let name = command.trim_start_matches([' ', '\t', '@']).split([' ', '\t', '\n', '>', '<', ';']).next();
    name.is_some_and(|name| CONSOLE_COMMANDS.contains(&name.to_ascii_lowercase().as_str()))
}
