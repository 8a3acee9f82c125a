//! An answer belongs to its input.

use std::fs;
use std::time::{Duration, SystemTime};

use crate::folder::{Folder, MAZE, SUM_IN_C};
use crate::tools::has;
use crate::transcript;

/// A `robot` input of the size of [`MAZE`], with another answer.
const WALLED: &str = "4 2\n.#..\n....\n";

#[track_caller]
fn is_refused(folder: &Folder, dir: &str) {
    folder.run(&format!("check {dir} --json")).exits(1);
    folder.run(&format!("pack dmoj {dir} --to d -n")).exits(2);
}

#[track_caller]
fn is_trusted(folder: &Folder, dir: &str) {
    folder.run(&format!("check {dir} --json")).exits(0);
    folder.run(&format!("pack dmoj {dir} --to d -n")).exits(0);
}

fn set_modified(folder: &Folder, name: &str, time: SystemTime) {
    fs::File::options().write(true).open(folder.path(name)).unwrap().set_modified(time).unwrap();
}

#[test]
fn a_changed_input_is_noticed_by_its_content_alone() {
    let _transcript = transcript::start();
    let folder = Folder::with_mazes(&["p/1.inp"]);
    folder.run("run p -t robot").exits(0);
    let time = folder.path("p/1.inp").metadata().unwrap().modified().unwrap();
    folder.write("p/1.inp", format!("\u{FEFF}{}", MAZE.replace('\n', "\r\n").trim_end()));
    is_trusted(&folder, "p");

    folder.write("p/1.inp", WALLED);
    set_modified(&folder, "p/1.inp", time);
    folder.write("out/p/1.out", "2\r\n");
    is_refused(&folder, "p");
    folder.run("check p -t robot --json").exits(1).gives(&["wrong-answer"]);
    folder.run("run p -t robot").exits(0);
    is_trusted(&folder, "p");
    assert_eq!(folder.files("out/.inp2out/manifest").len(), 1);
}

#[test]
fn an_answer_that_stayed_or_failed_is_recorded_as_such() {
    let _transcript = transcript::start();
    let folder = Folder::with(&[("p/1.inp", MAZE), ("out/p/1.out", "2  \n\n")]);
    folder.run("run p -t robot --json").exits(0).gives(&["unchanged"]);
    folder.write("p/1.inp", "bad");
    folder.run("run p -t robot").exits(1);
    is_refused(&folder, "p");
}

#[test]
fn a_folder_of_the_same_name_is_noticed_even_with_the_same_input() {
    let _transcript = transcript::start();
    let product = SUM_IN_C.replace("a + b", "a * b");
    let files = [("a/p/1.inp", "3 4"), ("b/p/1.inp", "3 4"), ("sum.c", SUM_IN_C), ("product.c", &product)];
    let Some(folder) = has("gcc").then(|| Folder::with(&files)) else { return };
    folder.run("run a/p -s sum.c").exits(0);
    folder.run("run b/p -s product.c --no-cache").exits(0);
    is_refused(&folder, "a/p");
    folder.run("judge a/p --program sum.c").exits(2);
    is_trusted(&folder, "b/p");
    fs::rename(folder.path("b"), folder.path("c")).unwrap();
    folder.run("pack dmoj c/p --to d").exits(0);
}

#[test]
fn the_record_moves_with_the_project_and_holds_from_any_folder() {
    let _transcript = transcript::start();
    let folder = Folder::with_mazes(&["old/p/1.inp"]);
    folder.run("run old/p -t robot -o old/out").exits(0);
    fs::rename(folder.path("old"), folder.path("new")).unwrap();
    is_trusted(&folder, "new/p -o new/out");
    folder.write("new/p/1.inp", WALLED);
    is_refused(&folder, "new/p -o new/out");
}

#[test]
fn shards_at_once_lose_no_entry() {
    transcript::leave_out("four runs race");
    let folder = Folder::new();
    let write_all = |text| (0..60).for_each(|test| folder.write(format!("p/{test}.inp"), text));
    for (text, next) in [(MAZE, WALLED), (WALLED, MAZE), (MAZE, WALLED)] {
        write_all(text);
        let shard = |part| folder.command(&format!("run p -t robot --shard {part}/4")).spawn().unwrap();
        for child in [1, 2, 3, 4].map(shard) {
            assert!(child.wait_with_output().unwrap().status.success());
        }
        is_trusted(&folder, "p");
        write_all(next);
        folder.run("check p --json").exits(1).gives(&["missing-answer"; 60]);
    }
}

#[test]
fn an_edited_answer_is_the_users() {
    let _transcript = transcript::start();
    let folder = Folder::with_mazes(&["p/1.inp"]);
    folder.run("run p -t robot").exits(0);
    folder.write("out/p/1.out", "mine\n");
    is_trusted(&folder, "p");
    folder.write("p/1.inp", WALLED);
    folder.run("pack dmoj p --to d").exits(0);
    assert_eq!(folder.read("d/1.out"), "mine\n");
}

#[test]
fn with_no_record_dates_and_sizes_say_nothing() {
    let _transcript = transcript::start();
    let folder = Folder::with_mazes(&["p/1.inp"]);
    folder.run("run p -t robot").exits(0);
    fs::remove_dir_all(folder.path("out/.inp2out")).unwrap();
    is_trusted(&folder, "p");
    set_modified(&folder, "p/1.inp", SystemTime::now() + Duration::from_secs(60));
    folder.run("check p").exits(0);
    folder.write("p/1.inp", "2 2\n..\n..\n");
    set_modified(&folder, "p/1.inp", SystemTime::now() - Duration::from_secs(60));
    folder.run("pack dmoj p --to d").exits(0);
}

#[test]
fn an_input_is_no_answer() {
    let _transcript = transcript::start();
    let folder = Folder::with_mazes(&["p/a.inp", "q/a.out", "h/a.inp"]);
    fs::hard_link(folder.path("h/a.inp"), folder.path("h/a.out")).unwrap();
    let mut cases = vec!["p --output-ext inp", "p --output-ext INP -o .", "q --input-ext out", "h"];
    #[cfg(unix)]
    {
        folder
            .shell("mkdir l m; cp p/a.inp l; ln -s a.inp l/a.out; cp p/a.inp m; ln -s ../p/a.inp m/a.out")
            .exits(0);
        cases.extend(["l", "m"]);
    }
    cases.push("p --output-ext Inp");
    for case in cases {
        is_refused(&folder, case);
    }
    folder.run("run p -t robot --output-ext inp").exits(0);
    folder.run("pack dmoj p --output-ext inp --to d").exits(0);
    assert_eq!(folder.read("d/1.out"), "2\n");
}

#[test]
fn one_name_for_both_files_does_not_make_the_input_the_answer() {
    let _transcript = transcript::start();
    let files = [("p/1.inp", "3 4\n"), ("p/1.out", "7\n"), ("sum.c", SUM_IN_C)];
    let Some(folder) = has("gcc").then(|| Folder::with(&files)) else { return };
    let names = "--input-file io.txt --output-file IO.TXT";
    folder.run(&format!("run p -s sum.c {names} --json")).exits(1).gives(&["no-output"]);
    folder.run(&format!("pack themis p {names} --to t")).exits(2);
}
