//! Against published samples and programs, which are not ours to ship.
//!
//! `INP2OUT_REFERENCE` names a folder that holds `public/<type>/` and `baselines/<type>.cpp`.
//! `.ci/full reference` runs the ignored tests that have `published` or `editorial` in their names.

use std::path::{Path, PathBuf};

use crate::folder::Folder;
use crate::transcript;

#[track_caller]
pub fn reference(name: &str) -> PathBuf {
    let folder = std::env::var_os("INP2OUT_REFERENCE").expect("INP2OUT_REFERENCE is not set");
    let path = std::path::absolute(Path::new(&folder).join(name)).unwrap();
    assert!(path.exists(), "INP2OUT_REFERENCE names no folder with {name}");
    path
}

#[test]
#[ignore = "needs the published files that INP2OUT_REFERENCE names"]
fn published_samples_come_out_byte_for_byte() {
    transcript::leave_out("it reads files from outside the project");
    for kind in ["checkers", "bishop", "robot"] {
        let samples = reference(&format!("public/{kind}"));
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
#[ignore = "needs the published files that INP2OUT_REFERENCE names"]
fn robot_agrees_with_the_editorial_on_large_grids() {
    transcript::leave_out("it reads files from outside the project");
    let source = reference("baselines/robot.cpp");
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
#[ignore = "needs the published files that INP2OUT_REFERENCE names"]
fn the_answers_of_the_wrong_editorial_are_rejected() {
    transcript::leave_out("it reads files from outside the project");
    let source = reference("baselines/robot_wrong.cpp");
    let folder = Folder::new();
    for walls in 0..64 {
        let cell = |bit: i32| if walls >> bit & 1 == 1 { '#' } else { '.' };
        let [a, b, c, d, e, f] = [0, 1, 2, 3, 4, 5].map(cell);
        folder.write(format!("p/{walls}.inp"), format!("4 3\n..{a}{b}\n.{c}{d}.\n{e}{f}..\n"));
    }
    folder.run(&format!("run p -s '{}' --in-place", source.display())).exits(0);
    folder.run("check p --type robot").exits(1).prints("wrong-answer");
}

#[test]
#[ignore = "needs the published files that INP2OUT_REFERENCE names"]
fn the_default_sets_pass_the_published_programs() {
    transcript::leave_out("it reads files from outside the project");
    for kind in ["checkers", "bishop", "robot"] {
        let source = reference(&format!("baselines/{kind}.cpp"));
        let folder = Folder::new();
        folder.run(&format!("gen p -t {kind} --count 20")).exits(0);
        let judge = format!("judge p -t {kind} -p '{}' --time-limit 2 --json", source.display());
        folder.run(&judge).exits(0).gives(&["ok"; 20]);
    }
}
