//! `undo` gives back the tree that was there, whatever happened in between.

use std::collections::BTreeMap;
use std::fs;

use crate::folder::{Folder, MAZE, SUM_IN_C};
use crate::tools::has;
use crate::transcript;

const PINS_FILES: &str = "it checks the files, not what is printed";
const OTHER_MAZE: &str = "2 2\n..\n..\n";
const CONFIG: &str = "[[problem]]\ndir = 'p'\ntype = 'robot'\n";

type Tree = BTreeMap<String, (fs::Permissions, Vec<u8>)>;

/// The user's files, links and folders, and the manifests. The folders in `out` stay for their logs.
fn tree(folder: &Folder, dir: &str) -> Tree {
    let mut tree = Tree::new();
    for entry in walkdir::WalkDir::new(folder.path(dir)).min_depth(1) {
        let entry = entry.unwrap();
        let name = entry.path().strip_prefix(folder.path(dir)).unwrap().to_string_lossy().replace('\\', "/");
        let is_manifest = name.contains(".inp2out/manifest/") || name.contains(".inp2out/answers/");
        let is_own = name.split('/').any(|part| part == ".inp2out");
        if is_own && !is_manifest || name.ends_with("timing.csv") || name == "out" || name == "out/p" {
            continue;
        }
        let content = match entry.path().read_link() {
            Ok(target) => target.into_os_string().into_encoded_bytes(),
            Err(_) => fs::read(entry.path()).unwrap_or_default(),
        };
        tree.insert(name, (entry.metadata().unwrap().permissions(), content));
    }
    tree
}

#[track_caller]
fn assert_same(now: &Tree, wanted: &Tree, story: &str) {
    let differing: Vec<_> =
        now.keys().chain(wanted.keys()).filter(|name| now.get(*name) != wanted.get(*name)).collect();
    assert!(differing.is_empty(), "{differing:?} after {story}");
}

fn users_part(mut tree: Tree) -> Tree {
    tree.retain(|name, _| !name.contains(".inp2out/"));
    tree
}

fn runs(folder: &Folder) -> usize {
    folder.run("undo --list").exits(0).stdout.lines().count()
}

#[test]
fn any_series_of_commands_and_as_many_undos_give_back_the_first_tree() {
    transcript::leave_out(PINS_FILES);
    for seed in 0..8 {
        let mut random = fastrand::Rng::with_seed(seed);
        let folder = Folder::with(&[
            ("config.toml", CONFIG),
            ("p/Test01/p.INP", "4 2  \r\n....\r\n...."),
            ("p/Test01/p.OUT", "mine\r\n"),
            ("p/Test03/p.INP", OTHER_MAZE),
            ("p/Test04/p.INP", MAZE),
            ("p/Test04/ghi chú.txt", "a note"),
            ("linked", "7\n"),
            ("page.html", "my page"),
        ]);
        #[cfg(unix)]
        folder
            .shell("chmod 750 p/Test03; chmod 440 p/Test01/p.OUT; ln -s ../../linked p/Test04/p.OUT")
            .exits(0);
        let mut trees = Vec::new();
        let mut story = format!("seed {seed}");
        for _ in 0..7 {
            let command = match random.usize(..8) {
                0 => "run".to_owned(),
                1 => "run --in-place --force".to_owned(),
                2 => format!("run --html {}", ["page.html", "new/pages/a.html"][random.usize(..2)]),
                3 => "tidy --renumber".to_owned(),
                4 => ["tidy --crlf --renumber", "tidy"][random.usize(..2)].to_owned(),
                _ => format!(
                    "gen --force --size 6 --count {} --seed {}",
                    random.usize(1..7),
                    random.usize(..3)
                ),
            };
            let before = tree(&folder, "");
            folder.command(&command).output().unwrap();
            story += &format!("; {command}");
            if users_part(tree(&folder, "")) != users_part(before.clone()) {
                trees.push(before);
            }
        }
        while let Some(before) = trees.pop() {
            folder.run("undo").exits(0);
            story += "; undo";
            assert_same(&users_part(tree(&folder, "")), &users_part(before), &story);
        }
        folder.run("undo").exits(1);
    }
}

#[test]
fn a_file_that_has_changed_since_needs_force_and_is_backed_up() {
    let _transcript = transcript::start();
    let folder = Folder::with(&[("p/1.inp", MAZE), ("p/1.out", "old"), ("p/2.inp", MAZE)]);
    let first = tree(&folder, "p");
    folder.run("undo").exits(1);
    folder.run("run p -t robot --in-place -q").exits(0);
    folder.run("undo --list").varies(r"\d{4}-\S+Z").exits(0);
    folder.write("p/2.out", "2\r\n");
    let edited = tree(&folder, "p");
    folder.run("undo").exits(1);
    folder.run("undo 7").exits(2);
    assert_same(&tree(&folder, "p"), &edited, "a refusal");
    folder.run("undo 1 --force").exits(0);
    assert_same(&tree(&folder, "p"), &first, "--force");
    assert!(folder.snapshot(".inp2out/replaced").values().any(|kept| kept == b"2\r\n"));
}

#[test]
fn the_records_follow_the_files() {
    transcript::leave_out(PINS_FILES);
    let folder = Folder::with(&[("config.toml", CONFIG)]);
    folder.run("gen --count 3 --size 6").exits(0);
    folder.run("run").exits(0);
    folder.write("p/Test01/p.INP", OTHER_MAZE);
    fs::remove_dir_all(folder.path("p/Test02")).unwrap();
    let before = tree(&folder, "");
    for command in ["run", "run --in-place", "tidy --crlf --renumber", "gen --count 4 --size 7 --force"] {
        folder.run(command).exits(0);
        folder.run("undo").exits(0);
        assert_same(&tree(&folder, ""), &before, command);
    }
    folder.run("run").exits(0);
    assert_eq!(folder.files("out/p"), ["Test01/p.OUT", "Test03/p.OUT", "timing.csv"]);
    assert!(!folder.path("out/p/Test02").exists());
}

#[test]
fn only_the_unedited_answer_of_a_removed_test_leaves_out() {
    transcript::leave_out(PINS_FILES);
    let folder = Folder::with_mazes(&["p/1.inp", "p/2.inp", "p/3.inp", "p/4.inp"]);
    folder.run("run p -t robot").exits(0);
    folder.write("out/p/3.out", "mine");
    folder.write("out/p/5.out", "2\n");
    for input in ["p/3.inp", "p/4.inp"] {
        fs::remove_file(folder.path(input)).unwrap();
    }
    assert!(folder.run("run p -t robot --diff").exits(1).stdout.contains("out/p/4.out"));
    folder.run("run p -t robot --files 1.* --strict").exits(0);
    assert_eq!(folder.files("out/p"), ["1.out", "2.out", "3.out", "5.out", "timing.csv"]);
}

#[test]
fn a_copy_of_a_project_undoes_its_own_files_from_a_subfolder() {
    transcript::leave_out(PINS_FILES);
    let folder = Folder::with(&[("a/config.toml", CONFIG), ("a/p/1.inp", MAZE), ("a/p/1.out", "old")]);
    let whole_path = folder.path("a/p");
    folder.run(&format!("run '{}' --in-place --html outside/a.html", whole_path.display())).exits(0);
    for (name, bytes) in folder.snapshot("a") {
        folder.write(format!("far/b/{name}"), bytes);
    }
    folder.write("far/b/config.toml", "[[problem]] is broken");
    assert!(folder.command("undo").current_dir(folder.path("far/b/p")).output().unwrap().status.success());
    assert_eq!([folder.read("a/p/1.out"), folder.read("far/b/p/1.out")], ["2\n", "old"]);
    assert!(!folder.path("outside").exists());
}

#[test]
fn sheets_and_reports_come_back() {
    transcript::leave_out(PINS_FILES);
    let files = [("p/1.inp", "3 4\n"), ("p/1.out", "7\n"), ("class/an/p.c", SUM_IN_C)];
    let Some(folder) = has("gcc").then(|| Folder::with(&files)) else { return };
    let mut trees = Vec::new();
    for pupil in ["binh", "chi"] {
        folder.write(format!("class/{pupil}/p.c"), SUM_IN_C);
        trees.push(tree(&folder, ""));
        folder.run("grade class p --sheet marks/a.csv --html a.html --no-sandbox").exits(0);
    }
    folder.run("undo").exits(0);
    assert_same(&tree(&folder, ""), &trees[1], "the first undo");
    fs::remove_dir_all(folder.path("class/chi")).unwrap();
    folder.run("undo").exits(0);
    assert_same(&tree(&folder, ""), &trees[0], "the second undo");
}

#[test]
fn clean_removes_caches_and_old_backups_but_no_record() {
    transcript::leave_out(PINS_FILES);
    let Some(folder) =
        has("gcc").then(|| Folder::with(&[("p/1.inp", "3 4\n"), ("p/1.out", "old"), ("s.c", SUM_IN_C)]))
    else {
        return;
    };
    folder.write(".inp2out/replaced/2020-01-01T00-00-00Z/p/1.out", "ancient");
    folder.write(".inp2out/replaced/mine/notes", "not a backup");
    let commands = ["run p -s s.c --in-place --json", "check p -s s.c --json"];
    for command in commands {
        folder.run(command).exits(0);
    }
    let before = tree(&folder, "");
    folder.run("clean").exits(0);
    for command in commands {
        assert_eq!(folder.run(command).exits(0).field("cached"), ["false"]);
    }
    for (age, left) in [("100y", 2), ("30d", 1), ("0s", 0)] {
        folder.run(&format!("clean --backups {age}")).exits(0);
        assert_eq!((runs(&folder), folder.files(".inp2out/replaced").len()), (left, left + 1));
    }
    assert_same(&tree(&folder, ""), &before, "clean");
}

#[test]
#[cfg(unix)]
fn a_clone_can_run_gen_after_run_has_replaced_its_answers() {
    transcript::leave_out(PINS_FILES);
    if !has("git") || !has("python3") {
        return;
    }
    let config = "[[problem]]\ndir = 'p'\nsolution = 's.py'\ngenerator = 'g.py'\ntests = [{ count = 2 }]\n";
    let generator = "import sys\nprint(sys.argv[-1])";
    let folder =
        Folder::with(&[("a/config.toml", config), ("a/s.py", "print(input())\n"), ("a/g.py", generator)]);
    let commit = "git add . && git -c user.name=a -c user.email=a@a commit -qm a";
    let script = format!(
        "set -e; cd a; git init -q; inp2out gen; echo 'print(1)' >>s.py; inp2out run --in-place; rm -r out; {commit}
         git clone -q . ../b; cd ../b; inp2out gen --seed 2; inp2out undo; test -z \"$(git status --porcelain)\"
         cd ../a; mv .inp2out ../own; inp2out gen --no-cache; inp2out gen --seed 2"
    );
    folder.shell(&script).exits(0);
    let cloned = folder.shell("git -C b ls-files '.inp*' | cut -d/ -f2").exits(0).stdout;
    assert_eq!(cloned, ".gitattributes\nanswers\nmanifest\n");
}

/// Kills a command once `is_far_enough`, or lets it end.
#[cfg(unix)]
fn kill(folder: &Folder, command: &str, mut is_far_enough: impl FnMut() -> bool) {
    let mut child = folder.command(command).spawn().unwrap();
    while child.try_wait().unwrap().is_none() && !is_far_enough() {
        std::thread::yield_now();
    }
    child.kill().unwrap();
    child.wait().unwrap();
}

#[test]
#[cfg(unix)]
fn a_killed_command_is_undone_and_a_killed_undo_is_finished() {
    transcript::leave_out(PINS_FILES);
    for (round, test) in ["01", "07", "19", "30"].into_iter().enumerate() {
        let folder = Folder::with(&[("config.toml", CONFIG)]);
        folder.run("gen --count 30 --size 8").exits(0);
        let first = tree(&folder, "");
        let input = || fs::read(folder.path(format!("p/Test{test}/p.INP"))).unwrap();
        let old = input();
        let command = format!("gen --count {} --size 9 -j2", [40, 35][round % 2]);
        kill(&folder, &command, || input() != old);
        kill(&folder, "undo", || input() == old);
        let check = folder.run("check --json").ended();
        assert!(!check.field("status").contains(&"wrong-answer".to_owned()), "{check}");
        if runs(&folder) == 2 {
            folder.run("undo").exits(0);
        }
        assert_same(&users_part(tree(&folder, "")), &users_part(first), test);
        folder.run("gen --count 30 --size 7").exits(0);
    }
}

#[test]
fn undo_and_clean_leave_a_live_command_alone() {
    transcript::leave_out(PINS_FILES);
    let folder = Folder::with_mazes(&["p/1.inp"]);
    folder.run("run p -t robot").exits(0);
    let live = fs::File::open(folder.path(".inp2out/lock")).unwrap();
    live.lock_shared().unwrap();
    let clean = folder.command("clean --backups 0s").spawn().unwrap();
    folder.run("undo").exits(2).complains("another inp2out");
    assert!(!clean.wait_with_output().unwrap().status.success());
    drop(live);
    folder.run("undo").exits(0);
}
