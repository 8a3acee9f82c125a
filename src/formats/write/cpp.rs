//! Puts C++ programs together for a judge: one reader, a type's rules or a comparer, and a `main`.

use crate::builtin::ProblemType;
use crate::description::cpp_literal;
use crate::text::Comparer;

pub const TESTLIB_MAIN: &str = include_str!("cpp/testlib.cpp");
pub const KATTIS_MAIN: &str = include_str!("cpp/kattis.cpp");
pub const ANY_INPUT: &str = include_str!("cpp/any_input.cpp");
/// Polygon wants a checker even where the interactor has the last word.
pub const ANY_OUTPUT: &str = "std::string fault(Text &, Text &, Text &) { return \"\"; }";

pub fn program(rules: &str, main: &str) -> String {
    [include_str!("cpp/text.cpp"), rules, main].join("\n")
}

pub fn validator(kind: ProblemType) -> String {
    program(kind.cpp_source().text, include_str!("cpp/validator.cpp"))
}

pub fn solution(kind: ProblemType) -> String {
    program(kind.cpp_source().text, include_str!("cpp/solution.cpp"))
}

pub fn themis_main(input: &str, outputs: &[String]) -> String {
    let outputs: Vec<_> = outputs.iter().map(cpp_literal).collect();
    let main = include_str!("cpp/themis.cpp");
    format!(
        "const char *INPUT_FILE = {}, *OUTPUT_FILES[] = {{{}}};\n\n{main}",
        cpp_literal(input),
        outputs.join(", ")
    )
}

pub fn rules_of(comparer: Comparer) -> String {
    let by_lines = matches!(comparer, Comparer::Lines { .. });
    let by_filled_lines = comparer == Comparer::FilledLines;
    let by_bytes = comparer == Comparer::Bytes;
    let tolerance = if let Comparer::Float(error) = comparer { error } else { -1.0 };
    format!(
        "// The comparer `{comparer}`.\n\
         const bool BY_LINES = {by_lines}, BY_FILLED_LINES = {by_filled_lines}, BY_BYTES = {by_bytes}, IGNORES_CASE = {};\n\
         const double TOLERANCE = {tolerance:e};\n\
         // Each capital letter, and its small letter, in order.\n\
         const unsigned SMALL_LETTERS[][2] = {{{{0,0}},{}}};\n\n{}",
        comparer.ignores_case(),
        if comparer.ignores_case() { small_letters() } else { String::new() },
        include_str!("cpp/compare.cpp")
    )
}

/// The table that the comparer itself goes by, for every script.
fn small_letters() -> String {
    let mut pairs = Vec::new();
    for capital in '\0'..=char::MAX {
        if let Some(small) = capital.to_lowercase().next().filter(|&small| small != capital) {
            pairs.push(format!("{{{},{}}},", u32::from(capital), u32::from(small)));
        }
    }
    pairs.chunks(8).map(|row| format!("\n    {}", row.concat())).collect()
}
