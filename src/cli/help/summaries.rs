//! What most people need of each command.

use crate::base::{Message, say};

pub struct Summary {
    /// The long names of the flags that `-h` shows, with blanks between them.
    pub flags: &'static str,
    /// Each is what follows `inp2out`, and what that does.
    pub examples: Vec<(&'static str, Message)>,
}

/// Each job, with the names of its commands.
pub fn groups() -> [(Message, &'static str); 5] {
    [
        (say!("Get answers:"), "run solve init times"),
        (say!("Check old tests:"), "check describe tidy"),
        (say!("Set a problem:"), "gen judge stress pack"),
        (say!("Grade a class:"), "grade"),
        (say!("Other commands:"), "undo clean show completions"),
    ]
}

/// `inp2out` is the name of the program with no command.
pub fn summary_of(command: &str) -> Summary {
    let (flags, examples) = match command {
        "inp2out" => (
            "",
            vec![
                ("run SUM -s sum.cpp", say!("Write the answers of the folder SUM into out/SUM")),
                ("run -h", say!("Show the common flags of `run`")),
            ],
        ),
        "run" => (
            "solution type in-place dry-run config out verbose",
            vec![
                ("run SUM -s sum.cpp", say!("Write the answers of the folder SUM into out/SUM")),
                (
                    "run --in-place",
                    say!("Write each answer beside its input, for all problems of config.toml"),
                ),
            ],
        ),
        "solve" => (
            "timeout",
            vec![
                ("solve sum.cpp SUM.INP", say!("Print the answer that sum.cpp gives")),
                ("solve robot ROBOT.INP", say!("Print the answer that a built-in solver gives")),
            ],
        ),
        "init" => (
            "update dry-run",
            vec![
                ("init", say!("Write config.toml for the problems in this folder")),
                ("init --update", say!("Add the new problems to config.toml")),
            ],
        ),
        "times" => (
            "against html",
            vec![
                ("times", say!("Show the slowest tests of the last run")),
                (
                    "times --against old-out",
                    say!("Fail if a test is slower than in an earlier copy of `out`"),
                ),
            ],
        ),
        "check" => (
            "solution checker validator html deep verbose",
            vec![
                ("check SUM -s sum.cpp", say!("Compare the answers in SUM with those of sum.cpp")),
                ("check --html report.html", say!("Check all problems of config.toml, and write a page")),
            ],
        ),
        "describe" => (
            "",
            vec![
                ("describe SUM", say!("Print the format and the bounds of the inputs in SUM")),
                ("describe", say!("Do the same for all problems of config.toml")),
            ],
        ),
        "tidy" => (
            "diff crlf renumber",
            vec![
                ("tidy SUM --diff", say!("Show what would change")),
                ("tidy SUM --renumber", say!("Tidy the tests, and close the gaps between their numbers")),
            ],
        ),
        "gen" => (
            "solution generator count seed dry-run force",
            vec![
                ("gen", say!("Write the tests that config.toml plans")),
                (
                    "gen SUM -s sum.cpp --generator gen.py --count 10",
                    say!("Write ten tests into the folder SUM"),
                ),
            ],
        ),
        "judge" => (
            "program time-limit memory-limit checker html verbose",
            vec![
                ("judge SUM -p slow.cpp -p wrong.py", say!("Score two programs on the tests in SUM")),
                ("judge", say!("Tell whether each program of config.toml does as expected")),
            ],
        ),
        "stress" => (
            "solution generator seconds seed",
            vec![
                ("stress fast.cpp SUM", say!("Compare fast.cpp with the solution of the problem SUM")),
                (
                    "stress fast.cpp -s slow.cpp --generator gen.py",
                    say!("Compare two programs, with no config"),
                ),
            ],
        ),
        "pack" => (
            "to force lossy dry-run",
            vec![
                ("pack vnoj SUM --to sum.zip", say!("Pack the problem SUM for VNOJ")),
                ("pack themis --to Tasks", say!("Pack all problems of config.toml for Themis")),
            ],
        ),
        "grade" => (
            "sheet html time-limit memory-limit points no-sandbox",
            vec![
                ("grade Contestants Tasks", say!("Grade the work in Contestants on the tests in Tasks")),
                (
                    "grade Contestants Tasks --sheet marks.xlsx",
                    say!("Also write the marks as an Excel sheet"),
                ),
            ],
        ),
        "undo" => (
            "list force",
            vec![
                ("undo", say!("Take back the last command that changed files")),
                ("undo --list", say!("Show what can be taken back")),
            ],
        ),
        "clean" => (
            "backups",
            vec![
                ("clean", say!("Remove the caches")),
                ("clean --backups 30d", say!("Also remove the backups that are older than 30 days")),
            ],
        ),
        "show" => (
            "svg",
            vec![
                ("show robot ROBOT.INP", say!("Draw the input and its answer in the terminal")),
                ("show robot ROBOT.INP --svg robot.svg", say!("Draw them into a file")),
            ],
        ),
        "completions" => (
            "",
            vec![(
                "completions bash > inp2out.bash",
                say!("Write a script that lets Tab complete commands and flags"),
            )],
        ),
        _ => ("", Vec::new()),
    };
    Summary { flags, examples }
}
