//! Archives are folders.

use std::fs;
use std::path::{Path, PathBuf};

use crate::archive_files::*;
use crate::folder::{Folder, MAZE, SUM_IN_C};
use crate::run::Finished;
use crate::tools::has;
use crate::transcript;

const MAZES: &[(&str, &str)] =
    &[("Maze/1.inp", MAZE), ("Maze/1.out", "2\n"), ("Maze/2.inp", MAZE), ("Maze/2.out", "2\n")];

fn with(name: &str, archive: Vec<u8>) -> Folder {
    let folder = Folder::new();
    folder.write(name, archive);
    folder
}

fn unpacked(folder: &Folder, name: &str) -> Vec<PathBuf> {
    let files = walkdir::WalkDir::new(folder.path("").parent().unwrap()).into_iter().flatten();
    files.map(|file| file.into_path()).filter(|path| path.ends_with(name)).collect()
}

fn dirs(config: &str) -> Vec<&str> {
    config.lines().filter_map(|line| line.strip_prefix("dir = \"")?.strip_suffix('"')).collect()
}

#[test]
fn every_format_is_a_path_and_is_named_in_place_of_the_cache() {
    let _transcript = transcript::start();
    for (name, archive) in [("T.zip", zip(MAZES)), ("T.RAR", rar(0, MAZES)), ("T.7z", seven_zip(MAZES))] {
        if let Some(corpus) = std::env::var_os("INP2OUT_ARCHIVE_SAMPLES") {
            fs::write(Path::new(&corpus).join(name), &archive).unwrap();
        }
        let folder = with(name, archive.clone());
        let run = folder.run(&format!("check {name} --type robot --json")).exits(0).gives(&["ok", "ok"]);
        assert_eq!(run.field("input"), [1, 2].map(|test| format!("{name}/Maze/{test}.inp")));
        assert_eq!(run.field("problem"), ["T", "T"]);
        let lower = name.to_lowercase();
        folder.run(&format!("check {lower}\\maze/../MAZE/2.INP --type robot --json")).exits(0).gives(&["ok"]);
        folder.run(&format!("solve robot {name}/Maze/1.inp")).exits(0);
        folder.run(&format!("check {name}/None --type robot")).exits(2);
        folder.run(&format!("run {name}/Maze --type robot")).exits(0);
        assert_eq!(folder.read("out/Maze/1.out"), "2\n");
        let written = String::from_utf8(folder.snapshot("out").into_values().flatten().collect()).unwrap();
        assert!(written.contains(&format!("../{name}/Maze\n")) && !written.contains(".archive"), "{written}");
        assert_eq!((unpacked(&folder, "1.inp").len(), fs::read(folder.path(name)).unwrap()), (1, archive));
    }
}

#[test]
fn a_program_in_an_archive_follows_its_changes_and_is_named_by_it() {
    let _transcript = transcript::start();
    let Some(folder) = has("gcc").then(|| Folder::with(&[("a/1.inp", "1 2\n"), ("a/1.out", "3\n")])) else {
        return;
    };
    let check = |header: &str, code| {
        folder.write("s.zip", zip(&[("S/sum.c", "#include \"sum.h\"\n"), ("S/sum.h", header)]));
        folder.run("check a -s s.zip/s/SUM.c --json").exits(code)
    };
    assert_eq!(check(SUM_IN_C, 0).field("solution"), ["s.zip/S/sum.c"]);
    check(&SUM_IN_C.replace("a + b", "a - b"), 1);
    let shown = check("nonsense nonsense;", 1).to_string();
    assert!(shown.contains("sum.h:1") && !shown.contains(".archive"), "{shown}");
}

#[test]
fn an_archive_is_never_changed_and_a_folder_does_not_reach_into_it() {
    let _transcript = transcript::start();
    let folder = with("a/T.zip", zip(MAZES));
    folder.run("run a/T.zip --type robot --in-place").exits(2);
    folder.run("gen a/T.zip/New --type robot").exits(2);
    folder.run("pack themis a/T.zip --type robot --to a/T.zip --force").exits(2);
    folder.run("check a --type robot").exits(2);
    folder.write("a/3.inp", MAZE);
    folder.write("config.toml", "[[problem]]\ndir = 'a'\ntype = 'robot'\n");
    assert_eq!(folder.run("run --json").exits(0).field("input"), ["a/3.inp"]);
    folder.run("check a/T.zip --type robot --json").exits(0).gives(&["ok", "ok"]);
    assert_eq!(fs::read(folder.path("a/T.zip")).unwrap(), zip(MAZES));
}

#[test]
fn only_the_archives_of_the_problems_asked_for_are_opened() {
    let _transcript = transcript::start();
    let folder = with("a/T.zip", zip(MAZES));
    folder.write("b.zip", "damaged");
    let problem = |dir| format!("[[problem]]\ndir = '{dir}'\ntype = 'robot'\n");
    folder.write("config.toml", problem("A\\t.zip\\maze") + &problem("b.zip"));
    for path in ["a", "a/T.zip", "a/T.zip/Maze"] {
        folder.run(&format!("check {path} --json")).exits(0).gives(&["ok", "ok"]);
    }
    folder.run("check a/T.zip/Maze/1.inp --json").exits(0).gives(&["ok"]);
    folder.run("run --json").exits(1).gives(&["created"; 2]);
}

/// A number in a 7z header, in its longest form.
fn seven_zip_number(number: usize) -> Vec<u8> {
    [&[0xFF][..], &(number as u64).to_le_bytes()].concat()
}

/// The header has the count, a bit for each entry that marks it as empty, and a byte of padding for each.
fn seven_zip_of_folders(count: usize) -> Vec<u8> {
    let property = |id: u8, bytes: Vec<u8>| [vec![id], seven_zip_number(bytes.len()), bytes].concat();
    let empty = property(14, vec![0xFF; count.div_ceil(8)]);
    let padding = property(25, vec![0; count]);
    seven_zip_of_header(&[vec![1, 5], seven_zip_number(count), empty, padding, vec![0, 0]].concat())
}

#[test]
fn a_7z_header_is_not_taken_at_its_word() {
    let _transcript = transcript::start();
    let unfinished = [&b"7z\xBC\xAF\x27\x1C\0\x04"[..], &[0; 24], &[1, 0].repeat(1 << 19)].concat();
    // A packed header, whose one coder is AES.
    let encrypted = [23, 6, 0, 1, 9, 1, 0, 7, 11, 1, 0, 1, 4, 6, 0xF1, 7, 1, 12, 1, 0, 0];
    let bad = [
        ("files.7z", seven_zip_of_header(&[vec![1, 5], seven_zip_number(1 << 31)].concat())),
        ("blocks.7z", seven_zip_of_header(&[vec![1, 4, 7, 11], seven_zip_number(1 << 31)].concat())),
        ("long.7z", seven_zip_of_folders(20_000_000)),
        ("unfinished.7z", unfinished),
        ("secret.7z", seven_zip_of_header(&encrypted)),
    ];
    for (name, archive) in bad {
        with(name, archive).run(&format!("check {name} --type robot")).exits(2);
    }
}

#[test]
fn a_bad_archive_gets_its_reason_and_the_others_go_on() {
    let _transcript = transcript::start();
    let whole = zip(MAZES);
    let mut flipped = rar(0, MAZES);
    *flipped.iter_mut().rev().nth(8).unwrap() ^= 1;
    let bad = [
        ("cut.zip", whole[..whole.len() / 2].to_vec()),
        ("cut.7z", seven_zip(MAZES)[..60].to_vec()),
        ("flipped.rar", flipped),
        ("empty.rar", Vec::new()),
        ("bomb.zip", with_zip_field(zip(&[("1.inp", vec![b'1'; 1 << 20])]), 24, &[9, 0, 0, 0])),
        ("huge.zip", with_zip_field(whole.clone(), 24, &[0xFE, 0xFF, 0xFF, 0xFF])),
        ("many.7z", seven_zip_of_folders(200_001)),
        ("bzip2.zip", with_zip_field(whole.clone(), 10, &[12])),
        ("secret.zip", with_zip_field(whole.clone(), 8, &[1])),
        ("secret.rar", rar(RAR_PASSWORD, MAZES)),
        ("t.part1.rar", rar(RAR_VOLUME, MAZES)),
        ("t.7z.001", seven_zip(MAZES)),
    ];
    let folder = with("good.zip", whole);
    for (name, archive) in bad {
        folder.write(name, archive);
        folder.run(&format!("check {name} good.zip --type robot --json")).exits(1).gives(&["ok", "ok"]);
    }
    folder.run("check cut.zip/Maze --type robot").exits(2);
    assert_eq!(dirs(&folder.run("init --dry-run").exits(0).stdout), ["good.zip/Maze"]);
    assert_eq!(unpacked(&folder, "1.inp").len(), 1);
}

#[test]
fn nothing_is_written_outside_and_what_is_left_out_is_told() {
    let _transcript = transcript::start();
    let folder = Folder::new();
    let absolute = folder.path("evil").to_str().unwrap().to_owned();
    let odd = ["../evil", "../../../../evil", "a\\..\\..\\evil", "C:/evil", &absolute, "3.inp", "3.INP"];
    let files = [&odd.map(|name| (name, MAZE)), MAZES, &[("maze/4.inp", MAZE), ("maze/4.out", "2")]].concat();
    folder.write("a.rar", rar(0, &files));
    folder.run("check a.rar --type robot --json").exits(0).gives(&["ok"; 3]);
    folder
        .write("b.zip", zip(&[MAZES, &[("up", "-> ../../../.."), ("up/x", ""), ("5.inp", "-> /")]].concat()));
    folder.run("check b.zip --type robot --json").exits(0).gives(&["ok"; 2]);
    assert!(unpacked(&folder, "evil").is_empty() && unpacked(&folder, "b/up/x").len() == 1);
}

#[test]
fn names_from_windows_and_macos_are_read() {
    let _transcript = transcript::start();
    let names: [&[u8]; 4] =
        [b"\xD0\xEA\xCC\\1.inp", b"B\x85i\\1.inp", "Ca\u{302}u/1.inp".as_bytes(), b"__MACOSX/x/._1.inp"];
    let folder = with("a.rar", rar(0, &names.map(|name| (name, MAZE))));
    let inputs = folder.run("run a.rar --type robot --json").exits(0).field("input");
    assert_eq!(inputs, ["a.rar/Bài/1.inp", "a.rar/Câu/1.inp", "a.rar/Đề/1.inp"]);
}

#[test]
fn a_cache_in_any_state_does_no_harm() {
    let _transcript = transcript::start();
    let folder = with("T.zip", zip(MAZES));
    let command = || folder.command("check T.zip --type robot --json");
    let check = || drop(folder.run("check T.zip --type robot --json").exits(0).gives(&["ok", "ok"]));
    for run in Vec::from_iter((0..4).map(|_| command().spawn().unwrap())) {
        Finished::outside_transcript(run).exits(0).gives(&["ok", "ok"]);
    }
    let answer = unpacked(&folder, "1.out").remove(0);
    let marked = std::time::UNIX_EPOCH + std::time::Duration::from_secs(1 << 30);
    fs::File::options().write(true).open(&answer).unwrap().set_modified(marked).unwrap();
    check();
    assert_eq!(answer.metadata().unwrap().modified().unwrap(), marked, "it was unpacked again");
    fs::write(&answer, "7\n").map(|()| check()).unwrap();
    fs::remove_file(answer.with_extension("inp")).map(|()| check()).unwrap();
    fs::write(answer.with_file_name("9.inp"), "").map(|()| check()).unwrap();
    fs::remove_dir_all(folder.cache()).unwrap();
    fs::write(folder.cache(), "not a folder").map(|()| check()).unwrap();
    assert_eq!(folder.temporary().read_dir().unwrap().count(), 0);
}

#[test]
fn init_finds_the_solution_beside_an_archive() {
    let _transcript = transcript::start();
    let folder =
        with("add/packed.zip", zip(&[("1.inp", "1 2"), ("1.out", "3"), ("2.inp", "2 2"), ("2.out", "4")]));
    folder.write("add/add.c", SUM_IN_C);
    folder.run("init --dry-run").exits(0);
}

#[test]
fn init_looks_into_archives_and_counts_each_set_once() {
    let _transcript = transcript::start();
    let folder = with("a/Both.zip", zip(&[MAZES, &[("Other/1.inp", MAZE), ("Other/1.out", "2")]].concat()));
    for (name, text) in MAZES {
        folder.write(format!("a/Both/{name}"), text.replace('\n', "\r\n"));
    }
    let nested = |inner| zip(&[("in.zip", inner)]);
    folder.write(
        "b/deep.zip",
        nested(zip(&[("In.7z", seven_zip(&[("Far/1.inp", MAZE), ("Far/1.out", "2")]))])),
    );
    folder.write("b/deeper.zip", nested(nested(nested(zip(MAZES)))));
    folder.write("c/Sub1.zip", zip(&[("1.inp", MAZE), ("1.out", "2")]));
    folder.write("photos.zip", zip(&[("me.jpg", "")]));
    folder.run("init").exits(0);
    let expected = ["a/Both/Maze", "a/Both.zip/Other", "b/deep.zip/in.zip/In.7z/Far", "c/Sub1.zip"];
    assert_eq!(dirs(&folder.read("config.toml")), expected);
    folder.run("check --json").exits(0).gives(&["ok"; 5]);
    assert!(unpacked(&folder, "me.jpg").is_empty());
    folder.run("init a/Both.zip/other").exits(0);
    assert_eq!(dirs(&folder.read("a/config.toml")), ["Both.zip/Other"]);
}

#[test]
fn a_named_archive_keeps_the_problems_that_are_also_unpacked_beside_it() {
    transcript::leave_out("only the marks matter");
    if !has("gcc") {
        return;
    }
    let tasks = [("T/A/1.inp", "1 2"), ("T/A/1.out", "3"), ("T/B/1.inp", "2 2"), ("T/B/1.out", "4")];
    for unpacked in [0, 2, 4] {
        let folder = Folder::with(&[("C/An/A.c", SUM_IN_C), ("C/An/B.c", SUM_IN_C)]);
        folder.write("T.zip", zip(&tasks));
        for (name, text) in &tasks[..unpacked] {
            folder.write(name, text);
        }
        for path in ["T.zip", "T.zip/T"] {
            folder.run(&format!("grade C {path} --json --no-sandbox")).exits(0).gives(&["ok", "ok"]);
        }
    }
}
