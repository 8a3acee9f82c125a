//! What only Windows has: locks, jobs, code pages, and compilers that are not on `PATH`.

use std::fs::{self, File};
use std::os::windows::fs::OpenOptionsExt;

use crate::folder::{Folder, MAZE, SUM_IN_C};
use crate::run::{Finish, Finished, wait_until};
use crate::tools::has;
use crate::transcript;

const SHARE_READ: u32 = 1;

#[test]
fn a_locked_answer_stays_and_gets_a_clear_error() {
    transcript::leave_out("it runs only on Windows");
    let folder = Folder::with(&[("p/1.inp", MAZE), ("p/1.out", "old"), ("p/2.inp", MAZE)]);
    for sharing in [0, SHARE_READ] {
        let lock = File::options().read(true).share_mode(sharing).open(folder.path("p/1.out")).unwrap();
        let run =
            folder.run("run p -t robot --in-place --json").exits(1).prints("another program has it open");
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
            if (count > 1) fopen(getenv("HELD"), "w"), Sleep(1000000);
            _spawnl(_P_NOWAIT, words[0], "child", "hold", NULL);
            while (GetFileAttributesA(getenv("HELD")) == INVALID_FILE_ATTRIBUTES) Sleep(5);
            if (getchar() == 'w') Sleep(1000000);
            puts("done"); }"#;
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
