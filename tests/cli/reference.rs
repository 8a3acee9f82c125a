//! Against published samples and programs, which are not ours to ship.
//!
//! `INP2OUT_REFERENCE` names a folder that holds `public/<type>/` and `baselines/<type>.cpp`.

use std::path::{Path, PathBuf};

use crate::folder::{Folder, PROJECT};
use crate::tools::{skip, skip_for_missing};

pub fn reference(name: &str) -> Option<PathBuf> {
    let folder = std::env::var_os("INP2OUT_REFERENCE")
        .map_or_else(|| Path::new(PROJECT).join("../shared"), PathBuf::from);
    let path = std::path::absolute(folder.join(name)).ok().filter(|path| path.exists());
    if path.is_none() {
        skip(&format!("INP2OUT_REFERENCE names no folder with {name}"));
    }
    path
}

/// It needs C++17.
pub fn wrong_editorial() -> Option<PathBuf> {
    let source = reference("baselines/robot_wrong.cpp")?;
    let mut compiler = std::process::Command::new("g++");
    let is_legal = compiler
        .args(["-std=gnu++17", "-fsyntax-only"])
        .arg(&source)
        .output()
        .is_ok_and(|run| run.status.success());
    if !is_legal {
        skip_for_missing("a g++ that knows C++17");
    }
    is_legal.then_some(source)
}

#[test]
fn published_samples_come_out_byte_for_byte() {
    for kind in ["checkers", "bishop", "robot"] {
        let Some(samples) = reference(&format!("public/{kind}")) else { return };
        let folder = Folder::new();
        let run = folder.run(&format!("run '{}' -t {kind} --json", samples.display())).exits(0);
        for (input, output) in run.field("input").iter().zip(run.field("output")) {
            assert_eq!(folder.read(output), folder.read(Path::new(input).with_extension("OUT")), "{input}");
        }
    }
}

/// Noise of some density, crossed by long walls that each leave a gap.
#[cfg(unix)]
fn large_maze(random: &mut fastrand::Rng, largest: usize) -> Vec<u8> {
    let (width, height) = (random.usize(largest * 2 / 3..=largest), random.usize(largest * 2 / 3..=largest));
    let density = [0.0, 0.0001, 0.001, 0.01, 0.1, 0.3][random.usize(..6)];
    let mut rows = vec![vec![b'.'; width]; height];
    for _ in 0..(density * (width * height) as f64) as usize {
        rows[random.usize(..height)][random.usize(..width)] = b'#';
    }
    let upright = random.bool();
    for _ in 0..random.usize(..4) {
        let (across, along) = if upright { (width, height) } else { (height, width) };
        let (line, gap_start) = (random.usize(1..across - 1), random.usize(..along));
        let gap = gap_start..gap_start + 2 + (random.f64().powi(2) * along as f64 / 2.0) as usize;
        for cell in (0..along).filter(|cell| !gap.contains(cell)) {
            *if upright { &mut rows[cell][line] } else { &mut rows[line][cell] } = b'#';
        }
    }
    (rows[0][0], rows[height - 1][width - 1]) = (b'.', b'.');
    [format!("{width} {height}\n").into_bytes(), rows.join(&b'\n')].concat()
}

#[test]
#[cfg(unix)]
fn robot_agrees_with_the_editorial_on_large_grids() {
    let Some(source) = reference("baselines/robot.cpp").filter(|_| crate::tools::has("g++")) else {
        return;
    };
    let folder = Folder::new();
    folder.shell(&format!("g++ -O2 -o editorial '{}'", source.display())).exits(0);
    let mut random = fastrand::Rng::with_seed(8);
    for largest in [[1500; 20], [400; 20], [200; 20]].concat() {
        folder.write("a.inp", large_maze(&mut random, largest));
        let expected = folder.shell("./editorial < a.inp").exits(0).stdout + "\n";
        assert_eq!(folder.run("solve robot a.inp").exits(0).stdout, expected);
    }
}

#[test]
fn the_answers_of_the_wrong_editorial_are_rejected() {
    let Some(source) = wrong_editorial() else {
        return;
    };
    let folder = Folder::new();
    for walls in 0..64 {
        let cell = |bit: i32| if walls >> bit & 1 == 1 { '#' } else { '.' };
        let [a, b, c, d, e, f] = [0, 1, 2, 3, 4, 5].map(cell);
        folder.write(format!("p/{walls}.inp"), format!("4 3\n..{a}{b}\n.{c}{d}.\n{e}{f}..\n"));
    }
    folder.run(&format!("run p -s '{}' --in-place", source.display())).exits(0);
    folder.run("check p --type robot").exits(1).prints("wrong-answer");
}
