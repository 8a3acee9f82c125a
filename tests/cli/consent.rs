//! Where there is no sandbox, code that the user did not choose runs only after a yes, or with `--no-sandbox`.
#![cfg(target_os = "linux")]

use crate::folder::Folder;
use crate::run::{Finish, Run};
use crate::tools::has;
use crate::transcript;

/// Runs a command on a pseudo-terminal, and types the keys once it asks. It stops a `--watch` after its first round.
pub const TERMINAL: &str = r#"
import os, pty, signal, sys
signal.alarm(120)
child, terminal = pty.fork()
if child == 0:
    os.execv(sys.argv[2], sys.argv[2:])
replies = {b"[y/N]": sys.argv[1].encode(), b"watching for changes": b"\x03"}
if "-" in sys.argv:
    os.write(terminal, b"P\n\x04")
shown = b""
try:
    while piece := os.read(terminal, 4096):
        shown += piece
        for sign in [sign for sign in replies if sign in shown]:
            assert not os.path.exists("built") or sign != b"[y/N]"
            os.write(terminal, replies.pop(sign))
except OSError:
    pass
sys.stdout.buffer.write(shown)
sys.exit(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
"#;

fn class() -> Folder {
    let source = "#include <stdio.h>\nint main() { puts(\"3\"); return 0; }";
    let folder = Folder::with(&[
        ("P/1.inp", "1\n"),
        ("P/1.out", "3\n"),
        ("C/A/P.c", source),
        ("config.toml", "[[problem]]\ndir = 'P'\ncandidates = ['C/A/P.c']"),
        ("K/problem.yaml", "name: K\nproblem_format_version: legacy\n"),
        ("K/data/secret/1.in", "1\n"),
        ("K/data/secret/1.ans", "3\n"),
        ("K/submissions/accepted/a.c", source),
    ]);
    folder.write("cc", format!("#!/bin/sh\n: > '{}'\nexec gcc \"$@\"\n", folder.path("built").display()));
    folder.program("chmod").args(["+x", "cc"]).finish().exits(0);
    folder
}

#[track_caller]
fn on_terminal(folder: &Folder, arguments: &str, keys: &str, code: i32) -> Run {
    let mut command = folder.program("python3");
    command.args(["-c", TERMINAL, keys, crate::folder::BINARY]).args(arguments.split(' '));
    command.env("INP2OUT_NO_WATCH", "1").env("CC", folder.path("cc")).finish().exits(code)
}

#[test]
fn a_terminal_is_asked_once_and_before_anything_is_built() {
    transcript::leave_out("a terminal's output has progress bars");
    // Each row has the keys, the exit code, how often it asks, and whether it builds.
    let table = [
        ("grade C P", "y\n", 0, 1, true),
        ("grade C P", "\n", 2, 1, false),
        ("grade C P", "\x04", 2, 1, false),
        ("grade C P", "\x03", 130, 1, false),
        ("grade C P --no-sandbox", "", 0, 0, true),
        ("grade C P --sandbox", "", 2, 0, false),
        ("grade C P --json", "", 2, 0, false),
        ("check", "Yes\n", 0, 1, true),
        ("run -q", "n\n", 2, 1, false),
        ("check -", "", 2, 0, false),
        ("check --watch", "y\n", 130, 1, true),
        ("check --watch", "n\n", 2, 1, false),
        ("judge", "y\n", 0, 1, true),
        ("judge K", "n\n", 2, 1, false),
        ("judge P -p C/A/P.c", "", 0, 0, true),
        ("run P -s C/A/P.c", "", 0, 0, true),
    ];
    if !has("gcc") || !has("python3") {
        return;
    }
    for (arguments, keys, code, questions, builds) in table {
        let folder = class();
        let run = on_terminal(&folder, arguments, keys, code);
        assert_eq!(run.stdout.matches("[y/N]").count(), questions, "{arguments}\n{run}");
        assert_eq!(folder.path("built").exists(), builds, "{arguments}\n{run}");
        assert!(builds || run.stdout.contains("INP2OUT_NO_WATCH is set"), "{arguments}\n{run}");
    }
}

#[test]
fn a_script_is_refused_with_the_cause() {
    transcript::leave_out("each command gives the same error");
    let folder = class();
    for arguments in ["run", "check --watch", "pack kattis --to packed", "judge K"] {
        folder
            .command(arguments)
            .env("INP2OUT_NO_WATCH", "1")
            .finish()
            .exits(2)
            .complains("no sandbox here: INP2OUT_NO_WATCH is set");
    }
}
