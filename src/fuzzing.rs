//! What `cargo fuzz` calls. It exists in no other build.

use std::cell::Cell;
use std::io::Write;

use flate2::{Compression, write::ZlibEncoder};

use crate::builtin::ProblemType;
use crate::description::{Description, ExitCodes, Mistake, Source};
use crate::formats::read::fuzz as package;
use crate::formats::themis::settings::ThemisSettings;
use crate::load::config;
use crate::text::{self, Comparer};

const KATTIS_FILES: [&str; 4] =
    ["problem.yaml", "domjudge-problem.ini", "data/secret/a/testdata.yaml", "submissions/submissions.yaml"];

/// Feeds `bytes` to the reader of that name.
pub fn read(reader: &str, bytes: &[u8]) {
    match reader {
        "config" => drop(config::parse(bytes, "config.toml".as_ref())),
        "description" => description(bytes),
        "archives" => _ = crate::store::archive::fuzz(bytes),
        "settings" => {
            let mut packed = ZlibEncoder::new(Vec::new(), Compression::none());
            packed.write_all(bytes).unwrap();
            for file in [bytes, &packed.finish().unwrap()] {
                let _ = ThemisSettings::read(file).map(|settings| settings.evaluator());
            }
        }
        "polygon" => _ = package("problem.xml", bytes),
        "cms" => packages(&["task.yaml", "gen/GEN"], bytes),
        "kattis" => packages(&KATTIS_FILES, bytes),
        "dmoj" => _ = package("init.yml", bytes),
        "answers" => {
            let (input, answer) = bytes.split_at(memchr::memchr(b'|', bytes).map_or(0, |bar| bar + 1));
            let input = input.strip_suffix(b"|").unwrap_or(input);
            for kind in ProblemType::all() {
                let _ = kind.verify(input, answer);
            }
            for name in Comparer::names() {
                Comparer::named(name).unwrap().difference(&answer, &input).unwrap();
            }
        }
        kind => {
            let kind: ProblemType = kind.parse().unwrap();
            let mut answer = Vec::new();
            let is_legal = kind.validate(bytes).is_ok();
            match kind.solve(bytes, &mut answer) {
                Ok(()) => assert_eq!(kind.verify(bytes, &answer[..]).unwrap(), None),
                Err(error) => assert!(!is_legal, "{error}"),
            }
            text::format_lints(&bytes, kind.line_format()).unwrap();
        }
    }
}

/// The bytes are a format, then constraints, then an input, with `;` between the three. A constraint is one line.
fn description(bytes: &[u8]) {
    let mut parts = bytes.splitn(3, |&byte| byte == b';');
    let format = String::from_utf8_lossy(parts.next().unwrap_or_default());
    let constraints = String::from_utf8_lossy(parts.next().unwrap_or_default());
    let constraints: Vec<_> = constraints.lines().collect();
    let input = parts.next().unwrap_or_default();
    match Description::parse(&format, &constraints) {
        Ok(description) => {
            let _ = description.validate(input);
            let steps = Cell::new(0);
            description
                .shrink(input, &|| steps.replace(steps.get() + 1) < 30, &mut |text| text.len() % 3 != 0);
            description.cpp_validator(&[], ExitCodes { legal: 0, illegal: 1 });
        }
        Err(Mistake { source: Source::Format, span, .. }) => assert!(format.get(span).is_some()),
        Err(Mistake { source: Source::Constraint(index), span, .. }) => {
            assert!(constraints[index].get(span).is_some())
        }
    }
}

fn packages(files: &[&str], bytes: &[u8]) {
    for file in files {
        let _ = package(file, bytes);
    }
}
