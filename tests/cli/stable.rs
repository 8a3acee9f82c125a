//! Replaces what differs from run to run or from machine to machine, and no more.

use std::sync::LazyLock;

use regex::Regex;

use crate::folder::BINARY;

/// Each pattern with its replacement, in the order in which they apply.
const RULES: &[(&str, &str)] = &[
    (r"\[folder\]/tmp/inp2out-run-[0-9A-Za-z]{6}/[0-9]+", "[scratch]"),
    // Where a list of paths is broken depends on the length of the temporary folder's path.
    (r",\n  \[folder\]", ", [folder]"),
    (r#""(wall_ms|cpu_ms)":[0-9.]+"#, r#""$1":"[time]""#),
    (r#""memory_kib":[0-9]+"#, r#""memory_kib":"[memory]""#),
    // A measured time is in ms below a second, so a limit such as `0.05 s` stays.
    (r"\b([0-9]+(\.[0-9]{2})? ms|[1-9][0-9]*\.[0-9]{2} s)\b", "[time]"),
    (r"(\[time\]( of CPU)?), [0-9]+\.[0-9] MiB", "$1, [memory]"),
    // A second backup within one second gets a number.
    (r"[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2}-[0-9]{2}-[0-9]{2}Z(-[0-9]+)?", "[stamp]"),
    // The last two columns of the table of problems are as wide as their times.
    (r"(?m) +time +slowest$", "  time  slowest"),
    (r"(?m) +\[time\] +\[time\]$", "  [time]  [time]"),
    // A cell of the table of `judge` is padded to a fixed width.
    (r"([a-z]) +\[time\], \[memory\]", "$1   [time], [memory]"),
    (r"\b(ok|[a-z]+-[a-z]+|crashed|/ [0-9.]+) +\[time\]([ \n])", "$1  [time]$2"),
    // Other threads try more inputs while `stress` meets its failure.
    (r"(?m)^[0-9]+ inputs? tried in \[time\]$", "[count] tried in [time]"),
    (r#""total":[0-9]+(,"failed":1,"wall_ms":"\[time\]","passed_over")"#, r#""total":"[count]"$1"#),
    // Among quick programs and tests, chance decides which is the slowest.
    (r"right program: \S+ takes", "right program: [program] takes"),
    (r"a time limit of [0-9.]+ s is safe", "a time limit of [limit] is safe"),
    (r"(takes (at least )?\[time\] on )[^\s,;\x22\\]*[^\s.,;\x22\\]", "${1}[test]"),
    // What a compiler says changes with its version. The first of each pair is for text, the second for JSON.
    (r"does not compile(\n  .*)+", "does not compile\n  [the compiler's words]"),
    (r#"does not compile\\n([^"\\]|\\.)+"#, r"does not compile\n[the compiler's words]"),
    // So does all of Python's traceback but the name of the exception.
    (r"Traceback \(most recent call last\):\n( .*\n)+? *(\w+Error).*", "[traceback] $2"),
    (
        r#"Traceback \(most recent call last\):\\n([^"\\]|\\.)*?\\n(\w+Error)([^"\\]|\\[^n])*"#,
        "[traceback] $2",
    ),
    // A message may hold only the last lines of a traceback.
    (r"(?m)^(  .*\n)+(\w+Error).*", "[traceback] $2"),
    (r#"(\\n  ([^"\\]|\\[^n])*)+\\n(\w+Error)([^"\\]|\\[^n])*"#, r"\n[traceback] $3"),
    // Rust, Python and Java name threads and lambdas by numbers that the system chooses.
    (r" \([0-9]+\) panicked at", " panicked at"),
    (r"Exception in thread [0-9]+", "Exception in thread [id]"),
    (r"\$\$Lambda[$/0-9a-fx]+", "[lambda]"),
];

static PATTERNS: LazyLock<Vec<Regex>> =
    LazyLock::new(|| RULES.iter().map(|(pattern, _)| Regex::new(pattern).unwrap()).collect());

static TEST_FOLDER: LazyLock<Regex> = LazyLock::new(|| {
    let start = std::env::temp_dir().join("inp2out-test");
    Regex::new(&format!("{}[0-9A-Za-z]{{6}}", regex::escape(start.to_str().unwrap()))).unwrap()
});

pub fn paths(text: &str) -> String {
    TEST_FOLDER.replace_all(text, "[folder]").replace(BINARY, "[binary]")
}

pub fn output(text: &str) -> String {
    let mut text = paths(text);
    for (pattern, (_, replacement)) in PATTERNS.iter().zip(RULES) {
        text = pattern.replace_all(&text, *replacement).into_owned();
    }
    text
}
