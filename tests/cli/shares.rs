//! Folders on network shares, whose locks `tests/programs/share.c` imitates.

use std::process::Command;

use crate::folder::{Folder, PROJECT};
use crate::run::{Finish, Finished};
use crate::tools::has;
use crate::transcript;

fn on_share(folder: &Folder, kind: &str, arguments: &str) -> Command {
    let mock = folder.temporary().join("share.so");
    if !mock.exists() {
        folder
            .shell(&format!("gcc -shared -fPIC '{PROJECT}/tests/programs/share.c' -o '{}'", mock.display()))
            .exits(0);
    }
    let mut command = folder.command(arguments);
    command.env("LD_PRELOAD", mock).env("SHARE", kind);
    command
}

#[test]
fn commands_at_once_leave_whole_tests_and_nothing_else() {
    transcript::leave_out("the commands race");
    for kind in ["smb", "nfs", "no-locks"] {
        let Some(folder) = has("gcc").then(Folder::new) else { return };
        folder.write(".git/HEAD", "");
        let generate = |seed| {
            on_share(
                &folder,
                kind,
                &format!("gen p -t bishop --size 9 --shape random --count 12 --force --seed {seed}"),
            )
        };
        generate(1).finish().exits(0);
        let files = folder.files("p");
        let rivals = Vec::from_iter((2..5).map(|seed| generate(seed).spawn().unwrap()));
        for rival in rivals {
            Finished::outside_transcript(rival).exits(0);
        }
        assert_eq!(folder.files("p"), files, "{kind}");
        assert!(!folder.files("").iter().any(|name| name.ends_with(".tmp")), "{kind}");
        on_share(&folder, kind, "check p -t bishop --strict").finish().exits(0);
        // Without --force, this needs every test to be on record.
        on_share(&folder, kind, "gen p -t bishop --size 9 --count 12 --seed 9").finish().exits(0);
        assert_eq!(folder.files(".inp2out/manifest"), ["records"], "{kind}");
    }
}

#[test]
fn long_answers_are_stored_and_taken_back() {
    transcript::leave_out("only the files count");
    let source =
        "#include <stdio.h>\nint main() { getchar(); for (int i = 0; i < 99999; i++) puts(\"1234\"); }";
    for kind in ["smb", "nfs", "no-locks"] {
        let files = [("long.c", source), ("p/1.inp", "1\n"), ("p/1.out", "old\n")];
        let Some(folder) = has("gcc").then(|| Folder::with(&files)) else { return };
        let before = folder.snapshot("p");
        on_share(&folder, kind, "run p -s long.c --in-place").finish().exits(0);
        assert_eq!(folder.read("p/1.out"), "1234\n".repeat(99999));
        on_share(&folder, kind, "undo").finish().exits(0);
        assert_eq!(folder.snapshot("p"), before, "{kind}");
    }
}

#[test]
fn the_lock_of_a_killed_command_holds_nobody_up_and_goes() {
    transcript::leave_out("only the files count");
    for command in ["gen p -t bishop --size 9 --count 1 --seed 2", "check p -t bishop"] {
        let Some(folder) = has("gcc").then(Folder::new) else { return };
        folder.run("gen p -t bishop --size 9 --count 1").exits(0);
        folder.write("p/Test01/.inp2out-lock.tmp", "");
        on_share(&folder, "smb", command).finish().exits(0);
        assert_eq!(folder.files("p"), ["Test01/p.INP", "Test01/p.OUT"]);
    }
}
