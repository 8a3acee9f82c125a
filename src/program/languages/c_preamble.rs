//! The lines of a source up to `#include <bits/stdc++.h>`, which decide whether a precompiled header can serve it.

use std::ffi::OsStr;

use crate::program::source::Sources;
use crate::program::source::tokens::{Kind, Token, follows};

const INCLUDE: [&str; 11] = ["#", "include", "<", "bits", "/", "stdc", "+", "+", ".", "h", ">"];

/// The pragmas that the header is to be compiled under, often none. `None` if no header is sure to serve.
///
/// Macros may come first instead: GCC itself passes over a header that has any of their names in it.
pub fn pragmas(sources: &Sources) -> Option<String> {
    let main = &sources.files[0];
    let (mut pragmas, mut has_macros) = (String::new(), false);
    // The tokens are older than the patches, so they still name a local `bits/stdc++.h`.
    let is_local = sources
        .files
        .iter()
        .any(|file| file.original.file_name().is_some_and(|name| name.eq_ignore_ascii_case("stdc++.h")));
    for line in main.tokens.chunk_by(|a, b| a.line == b.line).take_while(|_| !is_local) {
        if is_include(line) {
            // A comment may go on further than it seems to, and hide a pragma.
            let before = String::from_utf8_lossy(main.text.get(..line[0].place.start)?);
            let is_clear = !has_macros && !before.contains('\\') && !before.contains("/*/");
            let is_sure = pragmas.is_empty() || is_clear && is_blind_to_pragmas(sources);
            return is_sure.then_some(pragmas);
        } else if follows(line, 0, &["#", "define"]) {
            // These are there to change the library.
            line.get(2)
                .filter(|name| !name.is_any(&["int", "NDEBUG"]) && !name.text.starts_with("_GLIBCXX"))?;
            has_macros = true;
        } else {
            pragmas += &pragma(line, &main.text)?;
        }
    }
    None
}

fn is_include(line: &[Token]) -> bool {
    line.len() == INCLUDE.len() && follows(line, 0, &INCLUDE)
}

/// The text of a `#pragma GCC optimize` or `target` that holds only strings.
fn pragma(line: &[Token], text: &[u8]) -> Option<String> {
    let is_known = ["optimize", "target"].iter().any(|name| follows(line, 0, &["#", "pragma", "GCC", name]));
    let is_plain = |token: &Token| token.is_string() || token.is_any(&["(", ",", ")"]);
    let last = line.last().filter(|_| is_known && line[4..].iter().all(is_plain))?;
    let written = text.get(line[0].place.start..last.place.end + usize::from(last.is_string()))?;
    Some(format!("{}\n", str::from_utf8(written).ok()?))
}

/// After a precompiled header, GCC has defined macros for its pragmas, such as `__AVX2__`. Without one it may not have.
fn is_blind_to_pragmas(sources: &Sources) -> bool {
    const HARMLESS: [&str; 9] =
        ["__builtin_", "__gcd", "__lg", "__int", "__typeof", "__VA_", "__LINE__", "__FILE__", "__FUNCTION__"];
    let may_see = |token: &Token| {
        token.kind == Kind::Word
            && token.text.starts_with("__")
            && !HARMLESS.iter().any(|start| token.text.starts_with(start))
    };
    let tokens = &sources.files[0].tokens;
    let includes = (0..tokens.len()).filter(|&index| follows(tokens, index, &INCLUDE[..2]));
    includes.count() == 1 && !tokens.iter().any(may_see)
}

/// Tells whether a flag names no file, and leaves the steps of a build as they are.
pub fn is_plain_flag(flag: &OsStr) -> bool {
    const STARTS: [&str; 13] = [
        "-O",
        "-std=",
        "-D",
        "-U",
        "-W",
        "-m",
        "-pedantic",
        "-fsanitize=",
        "-fno-sanitize",
        "-fno-omit",
        "-fstack-",
        "-fwrapv",
        "-ftrapv",
    ];
    let flag = flag.to_string_lossy();
    let is_passed_on = flag.starts_with("-W") && flag.contains(',');
    ["-w", "-g", "-s", "-lm", "-static", "-pipe", "-pthread"].contains(&&*flag)
        || STARTS.iter().any(|start| flag.starts_with(start)) && !is_passed_on
}

#[cfg(test)]
mod tests {
    use crate::model::Language;
    use crate::program::BuildSpec;
    use crate::program::source::Sources;

    #[test]
    fn a_header_serves_only_after_lines_that_are_understood() {
        const FAST: &str = "#pragma GCC optimize(\"O3\", \"unroll-loops\")\n#pragma GCC target \"avx2\"\n";
        let cases = [
            ("// a\n/* b */", "", Some("")),
            ("#define ll long long\n", "#include <vector>", Some("")),
            (FAST, "int a = __gcd(1, 2);", Some(FAST)),
            (FAST, "#ifdef __AVX2__\n#endif", None),
            (FAST, "#include <immintrin.h>", None),
            (&format!("#define A\n{FAST}"), "", None),
            ("#define _GLIBCXX_DEBUG\n", "", None),
            ("#pragma pack(1)\n", "", None),
            (&format!("// \\\n{FAST}"), "", None),
            ("#if 0\n", "#endif", None),
            ("#include <vector>\n", "", None),
            ("int a;\n", "", None),
        ];
        let folder = tempfile::tempdir().unwrap();
        for (before, after, expected) in cases {
            let file = folder.path().join("a.cpp");
            std::fs::write(&file, format!("{before}#include<bits/stdc++.h>\n{after}")).unwrap();
            let spec = BuildSpec { file, ..BuildSpec::default() };
            assert_eq!(
                super::pragmas(&Sources::read(Language::Cpp, &spec).unwrap()).as_deref(),
                expected,
                "{before}"
            );
        }
    }
}
