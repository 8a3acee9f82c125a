//! The C++ that packages carry agrees with this program.

use std::fs::File;

use crate::folder::Folder;
use crate::run::Finish;
use crate::tools::has;
use crate::transcript;

fn build(folder: &Folder, source: &str) -> std::path::PathBuf {
    let program = folder.path(source).with_extension("exe");
    let flags = ["-std=c++11", "-O1", "-Wall", "-Werror", source, "-o"];
    folder.program("g++").args(flags).arg(&program).finish().exits(0);
    program
}

/// Small tests of one type, in `p`, packed into `k`.
fn packed(kind: &str) -> Option<Folder> {
    let folder = has("g++").then(Folder::new)?;
    let plan = [4, 6, 9].map(|size| format!("[[problem.tests]]\ncount = 12\nargs = ['--size', {size}]\n"));
    folder.write("config.toml", format!("[[problem]]\ndir = 'p'\ntype = '{kind}'\n{}", plan.concat()));
    folder.run("gen").exits(0);
    folder.run("pack kattis --to k").exits(0);
    Some(folder)
}

fn mutated(text: &str, random: &mut fastrand::Rng) -> String {
    let mut lines: Vec<_> = text.lines().map(String::from).collect();
    let (a, b) = (random.usize(..lines.len()), random.usize(..lines.len()));
    match random.u8(..7) {
        0 => drop(lines.remove(a)),
        1 => lines.swap(a, b),
        2 => lines.insert(a, lines[b].clone()),
        3 => lines.reverse(),
        4 => lines[a] = random.choice(["impossible", "Impossible", "0 0", "99999999999 1"]).unwrap().into(),
        5 => lines[a] = format!("\r\n {}\t\r", lines[a]),
        _ => {
            let at = random.usize(..lines[a].len());
            lines[a].replace_range(at..=at, random.choice(["0", "1", "2", "4", "C", "K", " "]).unwrap());
        }
    }
    lines.join("\n")
}

#[test]
fn solutions_and_validators_of_the_built_in_types_agree() {
    let _transcript = transcript::start();
    let mut random = fastrand::Rng::with_seed(21);
    for kind in ["robot", "checkers", "bishop"] {
        let Some(folder) = packed(kind) else { return };
        folder.run(&format!("judge -p k/submissions/accepted/{kind}.cpp --time-limit 20")).exits(0);
        folder.run(&format!("stress k/submissions/accepted/{kind}.cpp --count 100 --time-limit 20")).exits(0);
        for name in folder.files("p").iter().filter(|name| name.ends_with("INP")) {
            folder.write(format!("p/{name}"), mutated(&folder.read(format!("p/{name}")), &mut random));
        }
        let legal = |flags: &str| -> Vec<_> {
            let statuses = folder.run(&format!("check p --json {flags}")).exits(1).field("status");
            statuses.iter().map(|status| status != "invalid-input").collect()
        };
        let ours = legal("");
        folder.write("config.toml", "");
        assert_eq!(legal("--validator k/input_validators/validator/validator.cpp"), ours, "{kind}");
        assert!(ours.contains(&true) && ours.contains(&false));
    }
}

#[test]
fn checkers_of_the_built_in_types_agree_in_every_protocol() {
    let _transcript = transcript::start();
    let mut random = fastrand::Rng::with_seed(22);
    for (kind, other_solver) in [
        ("checkers", include_str!("../programs/checkers.c")),
        ("bishop", include_str!("../programs/bishop.c")),
    ] {
        let Some(folder) = packed(kind) else { return };
        folder.run("pack dmoj --to d").exits(0);
        folder.run("pack themis --to t").exits(0);
        folder.write("other.c", other_solver);
        folder.run("run -s other.c --in-place --force").exits(0);
        for name in folder.files("p").iter().filter(|name| name.ends_with("OUT")).skip(6) {
            let answer = mutated(&folder.read(format!("p/{name}")), &mut random);
            ["p", "t/p"].iter().for_each(|dir| folder.write(format!("{dir}/{name}"), &answer));
        }
        let ours = folder.run("check --json").exits(1).field("status");
        assert!(ours.contains(&"ok".into()) && ours.contains(&"wrong-answer".into()));
        assert_eq!(folder.run("check --json --checker d/checker.cpp").exits(1).field("status"), ours);
        assert_eq!(folder.run("check t/p --json -s other.c").exits(1).field("status"), ours);

        let kattis = build(&folder, "k/output_validators/checker/checker.cpp");
        for (status, number) in ours.iter().zip(1..) {
            let output = File::open(folder.path(format!("p/Test{number:02}/p.OUT"))).unwrap();
            let paths = ["in", "ans"].map(|extension| format!("k/data/secret/{number:02}.{extension}"));
            let code = folder.program(&kattis).args(paths).arg(".").stdin(output).status().unwrap().code();
            assert_eq!(code, Some(if status == "ok" { 42 } else { 43 }));
        }
    }
}

#[test]
fn comparers_agree() {
    let _transcript = transcript::start();
    let echo = "#include <stdio.h>\nint main() { for (int c; (c = getchar()) >= 0;) putchar(c); }";
    let Some(folder) = has("g++").then(|| Folder::with(&[("echo.c", echo)])) else { return };
    let alike: [&[&str]; 7] = [
        &["Đường", "đƯỜNG", "ĐƯỜNG", "duong"],
        &["yes", "YES", "ΟΔΟΣ", "οδος", "οδοσ"],
        &["0.1", "0.101", "0.1011", "1e-1"],
        &["1000", "1001", "1001.1", "0x3E8"],
        &["nan", "inf", "inf"],
        &["\n", "\r\n", " ", " ", "\n\n"],
        &[" ", "\t ", "\n"],
    ];
    let mut random = fastrand::Rng::with_seed(23);
    for number in 0..80 {
        let kinds = [random.usize(..5), 5 + random.usize(..2), random.usize(..3)];
        for extension in ["inp", "out"] {
            let text = kinds.map(|kind| *random.choice(alike[kind]).unwrap()).concat();
            folder.write(format!("p/{number}.{extension}"), text);
        }
    }
    for comparer in ["words", "lines-ignore-case", "words-ignore-case", "float:1e-3", "float:0"] {
        folder.run(&format!("pack dmoj p --checker {comparer} --to d --force")).exits(0);
        let verdicts = |checker| {
            let run = folder.run(&format!("check p -s echo.c --json --checker {checker}"));
            run.leave_out_output("80 random tests").exits(1).field("status")
        };
        let ours = verdicts(comparer);
        assert!(ours.contains(&"ok".into()) && ours.contains(&"wrong-answer".into()), "{comparer}");
        assert_eq!(verdicts("d/checker.cpp"), ours, "{comparer}");
    }
}
