//! Which language is chosen, and that help, mistakes, results and files all follow it.

use crate::folder::{Folder, MAZE, SUM_IN_C};
use crate::run::Finish;
use crate::tools::has;
use crate::transcript;

const ONLY_THE_LANGUAGE: &str = "only the language matters";

#[test]
fn the_flag_may_stand_anywhere_and_beats_the_variable() {
    transcript::leave_out(ONLY_THE_LANGUAGE);
    let folder = Folder::with(&[("p/1.inp", MAZE)]);
    let table = [
        ("run p -t robot", "", "The answers"),
        ("run p -t robot", "vi", "Đáp án"),
        ("run p -t robot --lang en", "vi", "The answers"),
        ("--lang vi run p -t robot", "", "Đáp án"),
        ("p -t robot --lang=vi -v", "en", "không có lệnh `p`"),
        ("--lang vi --help", "", "Chấm bài cho lớp:"),
        ("grade -h --lang vi", "", "Ví dụ:"),
        ("help gen", "VI ", "--no-cache"),
        ("undo --list x --lang vi", "", "không thể dùng"),
        ("run --lang fr", "", "The choices are en, vi."),
        ("run", "fr", "INP2OUT_LANG is `fr`"),
    ];
    for (arguments, variable, words) in table {
        let mut command = folder.command(arguments);
        let run = command.env("INP2OUT_LANG", variable).env("LC_ALL", "vi_VN.UTF-8").finish().ended();
        assert!(run.stdout.contains(words) || run.stderr.contains(words), "{arguments}\n{run}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_terminal_gets_the_systems_language_and_files_stay_english() {
    transcript::leave_out(ONLY_THE_LANGUAGE);
    let Some(folder) = has("python3").then(|| Folder::with(&[("p/1.inp", MAZE)])) else { return };
    for (system, words) in [("vi_VN.UTF-8", "Đáp án"), ("fr_FR.UTF-8", "The answers")] {
        let mut command = folder.program("python3");
        command.args(["-c", crate::consent::TERMINAL, "", crate::folder::BINARY]);
        command.args("run p -t robot --html a.html".split(' ')).env_remove("LANGUAGE").env("LC_ALL", system);
        command.finish().exits(0).prints(words);
        assert!(folder.read("a.html").contains("<html lang=\"en\">"));
    }
}

#[test]
fn a_cached_result_is_translated_and_its_status_is_not() {
    transcript::leave_out(ONLY_THE_LANGUAGE);
    let files = [("p/1.inp", "1 2"), ("p/1.out", "4"), ("a.c", SUM_IN_C)];
    let Some(folder) = has("gcc").then(|| Folder::with(&files)) else { return };
    let english = folder.run("check p -s a.c --json").exits(1);
    let run = folder.run("check p -s a.c --json --lang vi --html a.html").exits(1).gives(&["wrong-answer"]);
    assert_eq!(run.field("cached"), ["true"]);
    assert!(
        english.field("message")[0].starts_with("line 1") && run.field("message")[0].starts_with("dòng 1")
    );
    let page = folder.read("a.html");
    assert!(page.contains("sai kết quả") && page.contains("dòng 1") && !page.contains("Failures"));
}

#[test]
fn every_help_fits_80_columns_and_the_short_one_fits_a_screen() {
    transcript::leave_out("a rule for every command");
    let folder = Folder::new();
    let commands =
        "run solve init times check describe tidy gen judge stress pack grade undo clean show completions";
    for command in commands.split(' ').chain([""]) {
        for flags in ["-h", "--help", "-h --lang vi", "--help --lang vi"] {
            let run = folder.run(&format!("{command} {flags}")).exits(0);
            assert!(run.stdout.lines().all(|line| line.chars().count() <= 80), "{run}");
            assert!(flags.starts_with("--help") || run.stdout.lines().count() <= 42, "{run}");
        }
    }
}

#[cfg(unix)]
#[test]
fn mistakes_in_flags_are_told_in_both_languages() {
    let _transcript = transcript::start();
    let folder = Folder::with(&[("p/1.inp", MAZE)]);
    let mistakes = "run --soluton a|p|pack vnj|pack vnoj|run -j x|run --diff --json|run --json=1|run -t robto|\
        show robot a b|clean --backups 3|run --timeout x|run --out";
    for mistake in mistakes.split('|') {
        for language in ["en", "vi"] {
            folder.run(&format!("--lang {language} {mistake}")).exits(2);
        }
    }
    folder.run("run -h").exits(0);
    folder.run("--lang vi -h").exits(0);
}
