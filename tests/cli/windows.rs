//! What only Windows has: locks, jobs, code pages, and compilers that are not on `PATH`.

use std::fs::{self, File};
use std::os::windows::fs::OpenOptionsExt;

use crate::sandbox::{MAZE, Run, SUM_IN_C, Sandbox, has, wait_until};

const SHARE_READ: u32 = 1;

#[test]
fn a_locked_answer_stays_and_gets_a_clear_error() {
    let sandbox = Sandbox::with(&[("p/1.inp", MAZE), ("p/1.out", "old"), ("p/2.inp", MAZE)]);
    for sharing in [0, SHARE_READ] {
        let lock = File::options().read(true).share_mode(sharing).open(sandbox.path("p/1.out")).unwrap();
        let run =
            sandbox.run("run p -t robot --in-place --json").exits(1).says("another program has it open");
        assert_eq!(run.field("status")[0], "io-error");
        drop(lock);
        assert_eq!((sandbox.read("p/1.out"), sandbox.files("p").len()), ("old".into(), 4));
    }
}

#[test]
fn an_answer_that_is_soon_let_go_is_replaced() {
    let sandbox = Sandbox::with(&[("p/1.inp", MAZE), ("p/1.out", "old")]);
    let lock = File::options().read(true).share_mode(SHARE_READ).open(sandbox.path("p/1.out")).unwrap();
    let child = sandbox.command("run p -t robot --in-place --json").spawn().unwrap();
    wait_until("the new answer is written", || sandbox.files("p").len() > 2);
    drop(lock);
    Run::from(child.wait_with_output().unwrap()).exits(0).gives(&["updated"]);
}

#[test]
fn vietnamese_names_work_for_tests_sources_and_the_temporary_folder() {
    let source = r#"#include <cstdio>
        #include "thư viện.h"
        int main() { freopen("TỔNG.INP", "r", stdin); freopen("TỔNG.OUT", "w", stdout);
            int a = 0, b = 0; scanf("%d %d", &a, &b); printf("%d\n", sum(a, b)); }"#;
    let Some(sandbox) = has("g++").then(Sandbox::new) else { return };
    sandbox.write("Đề thi/lời giải.cpp", source);
    sandbox.write("Đề thi/thư viện.h", "int sum(int a, int b) { return a + b; }");
    sandbox.write("Đề thi/Test01/TỔNG.INP", "1 2\r\n");
    fs::create_dir(sandbox.path("Nguyễn Văn")).unwrap();
    let mut command = sandbox.command("run 'Đề thi' -s 'Đề thi/lời giải.cpp' --in-place");
    Run::from(command.env_remove("TMPDIR").env("TMP", sandbox.path("Nguyễn Văn")).output().unwrap()).exits(0);
    assert_eq!(sandbox.read("Đề thi/Test01/TỔNG.OUT"), "3\n");
}

#[test]
fn children_end_with_their_test() {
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
    let Some(sandbox) = has("gcc").then(|| Sandbox::with(&[("parent.c", source)])) else { return };
    for (order, status) in [("leave", "created"), ("wait", "time-limit")] {
        sandbox.write("p/1.inp", order);
        let mut command = sandbox.command("run p -s parent.c --timeout 5 --json");
        Run::from(command.env("HELD", sandbox.path("held")).output().unwrap()).gives(&[status]);
        assert!(sandbox.path("held").exists());
        wait_until("the child lets its file go", || fs::remove_file(sandbox.path("held")).is_ok());
    }
}

#[test]
fn a_bad_memory_access_is_explained_and_opens_no_dialog() {
    let files = [("bad.c", "int main() { *(volatile int *)8 = 1; }"), ("p/1.inp", "")];
    let Some(sandbox) = has("gcc").then(|| Sandbox::with(&files)) else { return };
    sandbox.run("run p -s bad.c --json").gives(&["crashed"]).says("0xC0000005: a bad memory access");
}

#[test]
fn a_compiler_is_found_where_an_editor_installs_it() {
    let Some(sandbox) = has("gcc").then(|| Sandbox::with(&[("sum.c", SUM_IN_C), ("p/1.inp", "1 2")])) else {
        return;
    };
    let real = which::which("gcc").unwrap();
    let (bin, log) = (real.parent().unwrap().display(), sandbox.path("called-as"));
    let forward =
        format!("@echo %0>\"{}\"\r\n@set PATH={bin}\r\n@\"{}\" %*\r\n", log.display(), real.display());
    sandbox.write("my apps/Dev-Cpp/MinGW64/bin/own-gcc.bat", forward);
    let run = |root| {
        let mut command = sandbox.command("run p -s sum.c --json");
        Run::from(command.env("CC", "own-gcc").env("LOCALAPPDATA", sandbox.path(root)).output().unwrap())
    };
    run("elsewhere").gives(&["compile-error"]);
    run("my apps").gives(&["created"]);
    let keeps_short_names = sandbox.path("MYAPPS~1").exists() || std::env::var_os("WINELOADER").is_some();
    assert_eq!(sandbox.read("called-as").contains("my apps"), !keeps_short_names);
}
