//! What only Windows has: locks, jobs, code pages, the console, the command line, shares, and compilers that are not on `PATH`.

use std::fs::{self, File};
use std::os::windows::fs::OpenOptionsExt;
use std::os::windows::process::CommandExt;

use crate::folder::{BINARY, Folder, MAZE, SUM_IN_C};
use crate::run::{Finish, Finished, wait_until};
use crate::tools::{has, skip};
use crate::transcript;

const SHARE_READ: u32 = 1;

#[test]
fn a_locked_answer_stays_and_gets_a_clear_error() {
    transcript::leave_out("it runs only on Windows");
    let folder = Folder::with(&[("p/1.inp", MAZE), ("p/1.out", "old"), ("p/2.inp", MAZE)]);
    for sharing in [0, SHARE_READ] {
        let lock = File::options().read(true).share_mode(sharing).open(folder.path("p/1.out")).unwrap();
        let run = folder
            .run("run p -t robot --in-place --json")
            .exits(1)
            .prints("another program has the file open");
        assert_eq!(run.field("status")[0], "io-error");
        drop(lock);
        assert_eq!((folder.read("p/1.out"), folder.files("p").len()), ("old".into(), 4));
    }
}

#[test]
fn an_answer_that_is_soon_let_go_is_replaced() {
    transcript::leave_out("it runs only on Windows");
    let folder = Folder::with(&[("p/1.inp", MAZE), ("p/1.out", "old")]);
    let lock = File::options().read(true).share_mode(SHARE_READ).open(folder.path("p/1.out")).unwrap();
    let child = folder.command("run p -t robot --in-place --json").spawn().unwrap();
    wait_until("the new answer is written", || folder.files("p").len() > 2);
    drop(lock);
    Finished::outside_transcript(child).exits(0).gives(&["updated"]);
}

#[test]
fn vietnamese_names_work_for_tests_sources_and_the_temporary_folder() {
    transcript::leave_out("it runs only on Windows");
    let source = r#"#include <cstdio>
        #include "thư viện.h"
        int main() { freopen("TỔNG.INP", "r", stdin); freopen("TỔNG.OUT", "w", stdout);
            int a = 0, b = 0; scanf("%d %d", &a, &b); printf("%d\n", sum(a, b)); }"#;
    let Some(folder) = has("g++").then(Folder::new) else { return };
    folder.write("Đề thi/lời giải.cpp", source);
    folder.write("Đề thi/thư viện.h", "int sum(int a, int b) { return a + b; }");
    folder.write("Đề thi/Test01/TỔNG.INP", "1 2\r\n");
    fs::create_dir(folder.path("Nguyễn Văn")).unwrap();
    let mut command = folder.command("run 'Đề thi' -s 'Đề thi/lời giải.cpp' --in-place");
    command.env_remove("TMPDIR").env("TMP", folder.path("Nguyễn Văn")).finish().exits(0);
    assert_eq!(folder.read("Đề thi/Test01/TỔNG.OUT"), "3\n");
}

#[test]
fn children_end_with_their_test() {
    transcript::leave_out("it runs only on Windows");
    let source = r#"#include <stdio.h>
        #include <stdlib.h>
        #include <process.h>
        #include <windows.h>
        int main(int count, char **words) {
            if (count > 1) _lcreat(getenv("HELD"), 0), Sleep(1000000);
            _spawnl(_P_NOWAIT, words[0], "child", "hold", NULL);
            while (GetFileAttributesA(getenv("HELD")) == INVALID_FILE_ATTRIBUTES) Sleep(5);
            if (getchar() == 'w') Sleep(1000000);
            puts("1234"); }"#;
    let Some(folder) = has("gcc").then(|| Folder::with(&[("parent.c", source)])) else { return };
    for (order, code, status) in [("leave", 0, "created"), ("wait", 1, "time-limit")] {
        folder.write("p/1.inp", order);
        let mut command = folder.command("run p -s parent.c --timeout 5 --json");
        command.env("HELD", folder.path("held")).finish().exits(code).gives(&[status]);
        assert!(folder.path("held").exists());
        wait_until("the child lets its file go", || fs::remove_file(folder.path("held")).is_ok());
    }
}

#[test]
fn a_bad_memory_access_is_explained_and_opens_no_dialog() {
    transcript::leave_out("it runs only on Windows");
    let files = [("bad.c", "int main() { *(volatile int *)8 = 1; }"), ("p/1.inp", "")];
    let Some(folder) = has("gcc").then(|| Folder::with(&files)) else { return };
    folder
        .run("run p -s bad.c --json")
        .exits(1)
        .gives(&["crashed"])
        .prints("0xC0000005: a bad memory access");
}

#[test]
fn a_compiler_is_found_where_an_editor_installs_it() {
    transcript::leave_out("it runs only on Windows");
    let Some(folder) = has("gcc").then(|| Folder::with(&[("sum.c", SUM_IN_C), ("p/1.inp", "1 2")])) else {
        return;
    };
    let real = which::which("gcc").unwrap();
    let (bin, log) = (real.parent().unwrap().display(), folder.path("called-as"));
    let forward =
        format!("@echo %0>\"{}\"\r\n@set PATH={bin}\r\n@\"{}\" %*\r\n", log.display(), real.display());
    folder.write("my apps/Dev-Cpp/MinGW64/bin/own-gcc.bat", forward);
    let run = |root| {
        let mut command = folder.command("run p -s sum.c --json");
        command.env("CC", "own-gcc").env("LOCALAPPDATA", folder.path(root)).finish()
    };
    run("elsewhere").exits(1).gives(&["compile-error"]);
    run("my apps").exits(0).gives(&["created"]);
    let keeps_short_names = folder.path("MYAPPS~1").exists() || std::env::var_os("WINELOADER").is_some();
    assert_eq!(folder.read("called-as").contains("my apps"), !keeps_short_names);
}

/// `.ci/wine` runs this once more on a terminal, since only there would a program wait for a key.
#[test]
fn pauses_and_keys_change_no_answer_and_need_no_user() {
    transcript::leave_out("it runs only on Windows");
    let in_c = |middle: &str| {
        format!(
            r#"#include <stdio.h>
            #include <stdlib.h>
            #include <conio.h>
            int main() {{ int a = 0, b = 0; {middle}; scanf("%d %d", &a, &b); printf("%d\n", a + b); {middle}; }}"#
        )
    };
    let in_python = r#"
import msvcrt, os, subprocess
os.system("cls"); os.system("pause"); subprocess.run("pause", shell=True); msvcrt.getch()
print(sum(map(int, input().split())), flush=True)
while not msvcrt.kbhit(): pass
os.system("pause")"#;
    let echoes = r#"#include <stdlib.h>
        #include <stdio.h>
        int main() { getchar(); return system("cls & echo 3&& pause >nul 2>&1") || system("exit 7") != 7; }"#;
    let programs = [
        (
            "pause.c",
            in_c(r#"system("pause"); system("PAUSE>nul"); system("cls && color 0A"); system("chcp 65001")"#),
        ),
        (
            "keys.cpp",
            in_c("if (!a && getch() != 10) return 1; while (_getch() != 13); while (!kbhit()); getche()"),
        ),
        ("both.py", in_python.to_owned()),
        ("echoes.c", echoes.to_owned()),
    ];
    let Some(folder) = (has("g++") && has("python3")).then(Folder::new) else { return };
    folder.write("p/1.inp", "1 2\n");
    // `system` cannot take this path.
    folder.write("Đề thi/inp2out.exe", fs::read(BINARY).unwrap());
    for (index, (name, source)) in programs.iter().enumerate() {
        folder.write(name, source);
        let binary = if index == 0 { folder.path("Đề thi/inp2out.exe") } else { BINARY.into() };
        folder
            .program(binary)
            .args(["run", "p", "-s", name, "--out", &format!("out{index}")])
            .finish()
            .exits(0);
        assert_eq!(folder.read(format!("out{index}/p/1.out")), "3\n", "{name}");
    }
}

#[test]
fn wildcards_and_quoted_folders_work_as_typed() {
    transcript::leave_out("it runs only on Windows");
    let folder =
        Folder::with_mazes(&["Bo test/a1.INP", "Bo test/a2.inp", "Bo test/b[1].INP", "Đề/c.inp", "a.INP"]);
    for (typed, count) in [
        (r#"".\Bo test\" -t robot"#, 3),
        (r#"".\Bo test\" ".\Đề\" --out ".\Ket qua\" -t "robot""#, 4),
        (r#"-t robot ".\Bo test\\""#, 3),
        (r#"-t robot "Bo test\*.INP""#, 3),
        (r"-t robot bo*\a?.inp đ*\", 3),
        (r"-t robot Bo*\*[1].inp", 1),
        (r"-t robot *.INP", 1),
        (r#"-t robot "Bo test" --files a*"#, 2),
        (r#"-t robot "Bo test" --files 'a*'"#, 2),
    ] {
        let run = folder.command("run --json").raw_arg(typed).finish().exits(0);
        assert_eq!(run.field("status").len(), count, "{typed}");
    }
    assert_eq!(folder.read("Ket qua/Đề/c.out"), "2\n");
    folder.run("run -t robot none*.INP").exits(2).complains("no file matches none*.INP");

    // A quote that is meant as a letter stays one.
    for word in [r#"a" b"#, r#"a" b" c"#, r#"-DX="a b" -DY="c""#, r"a b\", r#"a" "#, "*"] {
        let mut command = folder.command("run");
        command
            .arg(format!("--jobs={word}"))
            .arg("Bo test")
            .finish()
            .exits(2)
            .complains(&format!("`{word}`"));
    }
}

/// `INP2OUT_SHARE` names a folder such as `\\server\share`.
#[test]
fn a_share_serves_as_the_working_folder_and_as_a_path() {
    transcript::leave_out("it runs only on Windows");
    let Some(share) = std::env::var_os("INP2OUT_SHARE") else { return skip("INP2OUT_SHARE names no share") };
    let Some(folder) = has("gcc").then(Folder::new) else { return };
    let remote = tempfile::tempdir_in(share).unwrap();
    let remote = remote.path().join("Bộ đề");
    folder.write(remote.join("p/1.inp"), "1 2\n");
    folder.write(remote.join("sum.h"), SUM_IN_C);
    folder.write(remote.join("sum.c"), "#include \"sum.h\"");
    folder.write(remote.join("config.toml"), "[[problem]]\ndir = 'p'\nsolution = 'sum.c'");
    let there = |arguments: &str| {
        let mut command = folder.command(arguments);
        // Wine cannot start a program in a share, but the config leads there too.
        if std::env::var_os("WINELOADER").is_some() {
            command.arg("--config").arg(remote.join("config.toml")).finish()
        } else {
            command.current_dir(&remote).finish()
        }
    };
    there("run --in-place").exits(0);
    assert_eq!(folder.read(remote.join("p/1.out")), "3\n");
    there("check --json").exits(0).gives(&["ok"]);
    there("undo").exits(0);
    assert!(!remote.join("p/1.out").exists());
    fs::remove_file(remote.join("config.toml")).unwrap();

    let mut command = folder.command("run --in-place");
    command.arg(remote.join("p")).arg("-s").arg(remote.join("sum.c")).finish().exits(0);
    assert_eq!(folder.read(remote.join("p/1.out")), "3\n");
    folder.run("undo").exits(0);
    assert_eq!(folder.files(remote.join("p").to_str().unwrap()), ["1.inp"]);
}
