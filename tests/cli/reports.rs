//! What is printed and logged.

use crate::folder::{Folder, MAZE};
use crate::run::Finish;
use crate::transcript;

fn mixed() -> Folder {
    Folder::with(&[("p/a.inp", MAZE), ("p/b.inp", "4 2\n"), ("p/c.inp", MAZE), ("out/p/c.out", "old")])
}

fn log_column(folder: &Folder, column: usize) -> Vec<String> {
    let log = csv::Reader::from_path(folder.path("out/p/timing.csv")).unwrap();
    log.into_records().map(|row| row.unwrap()[column].to_owned()).collect()
}

#[test]
fn a_person_sees_a_table_and_each_change_by_name() {
    let _transcript = transcript::start();
    mixed().run("run p -t robot").exits(1);
}

#[test]
fn quiet_prints_only_failures_and_verbose_every_test() {
    let _transcript = transcript::start();
    mixed().run("run p -t robot -q").exits(1);
    mixed().run("run p -t robot -v").exits(1);
}

#[test]
fn json_has_an_object_per_test_and_a_summary() {
    let _transcript = transcript::start();
    let run = mixed().run("run p -t robot --json").exits(1);
    // The snapshot hides the times, and so their type.
    assert!(run.events("test")[0]["wall_ms"].is_f64());
    assert!(run.events("summary")[0]["wall_ms"].is_f64());
}

#[test]
fn a_run_on_some_tests_keeps_the_rows_of_the_others() {
    let _transcript = transcript::start();
    let folder = mixed();
    folder.run("run p -t robot").exits(1);
    let log = folder.read("out/p/timing.csv");
    assert!(
        log.starts_with("input,status,input_bytes,wall_ms,cpu_ms,memory_kib,cached\na.inp,created,14,"),
        "{log}"
    );
    // As a spreadsheet saves it in Vietnam.
    folder.write("out/p/timing.csv", format!("\u{FEFF}{}", log.replace(',', ";").replace('\n', "\r\n")));
    folder.run("run p/a.inp -t robot").exits(0);
    assert_eq!(log_column(&folder, 1), ["unchanged", "invalid-input", "updated"]);

    std::fs::remove_file(folder.path("p/b.inp")).unwrap();
    folder.run("run p -t robot").exits(0);
    assert_eq!(log_column(&folder, 0), ["a.inp", "c.inp"]);
}

#[test]
fn a_log_that_cannot_be_merged_is_kept_as_a_backup() {
    let _transcript = transcript::start();
    let folder = mixed();
    folder.write("out/p/timing.csv", "my notes");
    folder.run("run p/a.inp -t robot").exits(0);
    assert_eq!(folder.snapshot(".inp2out/replaced").into_values().collect::<Vec<_>>(), [b"my notes"]);
}

#[test]
#[cfg(target_os = "linux")]
fn odd_names_work_and_stay_text() {
    let _transcript = transcript::start();
    use std::os::unix::ffi::OsStrExt;
    let folder = Folder::new();
    let names: [&[u8]; 5] = [b"\x1B[2J", b"=1+1", b"a, \"b\"\nc", "bài 1".as_bytes(), b"z\xFF"];
    let path = |dir: &str, name, extension: &str| {
        std::ffi::OsStr::from_bytes(&[dir.as_bytes(), name, extension.as_bytes()].concat()).to_owned()
    };
    names.iter().for_each(|name| folder.write(path("p/", name, ".inp"), MAZE));

    let run = folder.run("run p -t robot -v").exits(0);
    assert!(!run.stdout.contains('\x1B'));
    names.iter().for_each(|name| assert_eq!(folder.read(path("out/p/", name, ".out")), "2\n"));
    let inputs = folder.run("run p -t robot --json").exits(0).field("input");
    assert_eq!(inputs, ["p/\x1B[2J.inp", "p/=1+1.inp", "p/a, \"b\"\nc.inp", "p/bài 1.inp", "p/z\\xFF.inp"]);
    folder.run("run p/=1+1.inp -t robot").exits(0);
    assert_eq!(
        log_column(&folder, 0),
        ["\x1B[2J.inp", "./=1+1.inp", "a, \"b\"\nc.inp", "bài 1.inp", "z\\xFF.inp"]
    );
}

#[test]
fn solve_reads_a_file_or_standard_input() {
    let _transcript = transcript::start();
    let folder = mixed();
    assert_eq!(folder.run("solve robot p/a.inp").exits(0).stdout, "2\n");
    let input = std::fs::File::open(folder.path("p/a.inp")).unwrap();
    assert_eq!(folder.command("solve robot").stdin(input).finish().exits(0).stdout, "2\n");
    assert_eq!(folder.run("solve robot p/b.inp").exits(1).stdout, "");
    folder.run("solve robot missing.inp").exits(2);
    folder.run("solve robbot").exits(2);
}

#[test]
fn completions_know_the_flags_and_the_types() {
    let _transcript = transcript::start();
    for shell in ["bash", "zsh", "fish"] {
        let run = Folder::new().run(&format!("completions {shell}"));
        run.leave_out_output("clap writes it from the flags, which the help shows")
            .exits(0)
            .prints("in-place")
            .prints("checkers");
    }
}

#[test]
#[cfg(unix)]
fn a_closed_pipe_is_no_error_for_a_report() {
    let _transcript = transcript::start();
    let folder = Folder::with(&[("p/a.inp", &format!("99999\n{}", "A 1 B 2\n".repeat(99_999)))]);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    assert_eq!(folder.command("run p -t bishop --json").stdout(writer).finish().exits(0).stderr, "");
}
