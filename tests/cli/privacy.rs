//! Nothing that is made from a test is more readable than the test.

use std::os::unix::fs::MetadataExt;

use crate::folder::{Folder, MAZE};
use crate::transcript;

const PINS_FILES: &str = "it checks the files, not what is printed";
const EVERY_WRITER: &str = "inp2out run p -t robot --html a.html && inp2out run p -t robot --in-place && \
    inp2out pack dmoj p --to a.zip && inp2out pack dmoj p --to packed && inp2out show robot p/t/1.inp --svg a.svg";
const MADE: [&str; 5] = ["a.html", "a.svg", "a.zip", "out/p/t/1.out", "packed/1.in"];

fn mode(folder: &Folder, name: &str) -> u32 {
    folder.path(name).metadata().unwrap().mode() & 0o777
}

#[test]
fn what_is_made_from_a_test_is_as_closed_as_the_test() {
    transcript::leave_out(PINS_FILES);
    for (closing, made, backups) in [
        ("umask 022", 0o644, 0o755),
        ("umask 002", 0o664, 0o775),
        ("chmod 600 p/t/1.inp", 0o600, 0o700),
        ("chmod 640 p/t/1.inp", 0o640, 0o750),
        ("chmod 700 p", 0o600, 0o700),
        ("chmod 750 p/t", 0o640, 0o750),
        ("mkdir -m 700 safe; mv p safe; ln -s safe/p p", 0o600, 0o700),
    ] {
        let folder = Folder::with(&[("p/t/1.inp", MAZE), ("p/t/1.out", "old")]);
        folder.shell(&format!("umask 022; chmod -R go=rX p; {closing}; {EVERY_WRITER}")).exits(0);
        assert_eq!(MADE.map(|name| mode(&folder, name)), [made; 5], "{closing}");
        let [backup] = &folder.files(".inp2out/replaced")[..] else { panic!("{closing}") };
        let stamp = backup.split('/').next().unwrap();
        assert_eq!(mode(&folder, &format!(".inp2out/replaced/{stamp}")), backups, "{closing}");
    }
}

#[test]
fn a_replaced_file_and_its_backup_keep_their_mode_group_and_owner() {
    transcript::leave_out(PINS_FILES);
    for (command, file) in [
        ("run p -t robot", "out/p/1.out"),
        ("run p -t robot --in-place", "p/1.out"),
        ("check p -t robot --html a.html", "a.html"),
        ("pack dmoj p --to a.zip --force", "a.zip"),
        ("gen p -t robot --count 1 --size 5 --force", "p/1.inp"),
    ] {
        let folder = Folder::with(&[("p/1.inp", MAZE), ("p/1.out", "2\n"), (file, "mine")]);
        let rights = |name: &str| {
            let found = folder.path(name).metadata().unwrap();
            (found.mode(), found.gid(), found.uid())
        };
        // Only root can give the file away.
        folder.shell(&format!("chown 4001:4002 {file}; chmod 660 {file}")).exits(0);
        let before = rights(file);
        folder.run(command).exits(0);
        let kept = folder.snapshot(".inp2out/replaced");
        let (backup, _) = kept.iter().find(|(_, bytes)| *bytes == b"mine").unwrap();
        assert_eq!([rights(file), rights(&format!(".inp2out/replaced/{backup}"))], [before; 2], "{file}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_group_shares_a_folder_and_a_guest_can_work_beside_it() {
    transcript::leave_out(PINS_FILES);
    let folder = Folder::with(&[("p/1.inp", MAZE)]);
    if folder.path("p").metadata().unwrap().uid() != 0 {
        return; // Only root can be two users.
    }
    let run = |user, groups, flags| {
        let ids = format!("--reuid {user} --regid {user} --groups {groups}");
        folder.shell(&format!("umask 002; setpriv {ids} ./inp2out run p -t robot {flags}")).exits(0);
    };
    let share =
        "chmod 755 ..; chgrp -R 4000 .; chmod 2775 .; chmod 2770 p; chmod 660 p/*; mkdir -m 777 guest";
    folder.shell(&format!("cp '{}' inp2out; {share}", crate::folder::BINARY)).exits(0);
    run(4001, 4000, "");
    folder.write("p/1.inp", "2 2\n..\n..\n");
    run(4002, 4000, "");
    assert_eq!([mode(&folder, "out/p"), mode(&folder, "out/p/1.out")], [0o770, 0o660]);
    assert!(folder.files(".inp2out/replaced").is_empty());

    folder.shell("chmod -R o+rX p").exits(0);
    run(4003, 4003, "--out guest");
    folder.write("guest/p/1.out", "mine");
    run(4003, 4003, "--out guest");
    assert_eq!(folder.snapshot("guest/.inp2out/replaced").into_values().collect::<Vec<_>>(), [b"mine"]);
}
