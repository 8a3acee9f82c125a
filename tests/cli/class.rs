//! A contest to grade: the problem SUM with two tests, and contestants' sources.

use crate::folder::Folder;
use crate::run::Run;

/// Only Linux has a sandbox.
pub const GRADE: &str =
    if cfg!(target_os = "linux") { "grade Class Tasks" } else { "grade Class Tasks --no-sandbox" };

/// The paths of `sources` start from the class's folder.
pub fn contest(sources: &[(&str, &str)]) -> Folder {
    let folder = Folder::with(&[
        ("Tasks/SUM/Test01/SUM.INP", "1 2\n"),
        ("Tasks/SUM/Test01/SUM.OUT", "3\n"),
        ("Tasks/SUM/Test02/SUM.INP", "0 0\r\n"),
        ("Tasks/SUM/Test02/SUM.OUT", "0\r\n"),
    ]);
    sources.iter().for_each(|(name, text)| folder.write(format!("Class/{name}"), text));
    folder
}

/// A right solution in C, which first does `start`.
pub fn sum_after(start: &str) -> String {
    format!(
        "#include <stdio.h>\nint a, b;\nint main() {{ {start}; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", a + b); }}"
    )
}

pub fn sum_with_files(input: &str, output: &str) -> String {
    sum_after(&format!("freopen({input:?}, \"r\", stdin); freopen({output:?}, \"w\", stdout)"))
}

impl Run {
    /// `An 2/2` for each score in the JSON, or `An -` where nothing was handed in.
    pub fn marks(&self) -> Vec<String> {
        let mark = |score: &serde_json::Value| match score["contestant"].as_str().unwrap() {
            name if score["program"].is_null() => format!("{name} -"),
            name => format!("{name} {}/{}", score["score"], score["max"]),
        };
        self.events("summary")[0]["scores"].as_array().unwrap().iter().map(mark).collect()
    }

    /// The contestant of each test that was run, and not taken from the cache.
    pub fn rerun(&self) -> Vec<String> {
        let tests = self.field("contestant").into_iter().zip(self.field("cached"));
        tests.filter(|(_, cached)| cached == "false").map(|(name, _)| name).collect()
    }
}
