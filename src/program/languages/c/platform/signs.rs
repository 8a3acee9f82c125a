//! What shows that a source was written for Windows.

use super::library::has_long_format;
use super::long::has_bare_long;
use super::parts::parts;
use crate::base::names::folded;
use crate::os::CommandLine;
use crate::program::build::{Build, BuildError};
use crate::program::languages::c::formats;
use crate::program::source::tokens::Token;
use crate::program::source::{Sources, is_testlib};

/// Tells whether `windows.h` or `%I64d` is outside any `#if`. Call this before the text is patched.
pub fn shows_windows(sources: &Sources) -> bool {
    let mut reached = [&[0], &sources.units[..]].concat();
    let mut next = 0;
    while let Some(&index) = reached.get(next) {
        next += 1;
        let file = &sources.files[index];
        for part in parts(&file.tokens, index > 0) {
            if part.is_conditional {
                continue;
            }
            if formats::has_i64(part.body(), &file.text) {
                return true;
            }
            if !part.is_directive("include") {
                continue;
            }
            let path: String = part.tokens[2..].iter().map(|token| &token.text[..]).collect();
            let name = folded(path.trim_matches(['<', '>']).rsplit(['/', '\\']).next().unwrap_or_default());
            if name == "windows.h" {
                return true;
            }
            for (index, header) in sources.files.iter().enumerate() {
                let is_named = header.original.file_name().is_some_and(|own| folded(own) == name);
                if is_named && !is_testlib(&header.original) && !reached.contains(&index) {
                    reached.push(index);
                }
            }
        }
    }
    false
}

/// Tells whether the source has the type `long`, and does not make it a `long long`.
pub fn uses_long(sources: &Sources) -> bool {
    let has_long = |tokens: &[Token]| parts(tokens, false).iter().any(|part| has_bare_long(part.body()));
    sources.without_testlib().any(|file| has_long(&file.tokens)) && !sources.has_code(&["define", "long"])
}

/// False if nothing is left to decide, or [`mixes_long_and_int`] can have nothing to find.
pub fn may_mix_long_and_int(sources: &Sources) -> bool {
    let calls = |end: &str| sources.tokens().any(|token| token.text.ends_with(end));
    sources.platform.is_none()
        && (calls("scanf") && uses_long(sources)
            || (calls("scanf") || calls("printf")) && sources.tokens().any(has_long_format))
}

/// Asks `compiler`, which builds the source with its warnings off. Only it knows the type of each argument.
pub fn mixes_long_and_int(build: &Build, compiler: CommandLine) -> Result<bool, BuildError> {
    // Only the start of what a compiler says is kept, so it must say little else.
    let quiet = if build.tool.is_clang() {
        "-Wno-everything -fno-caret-diagnostics -fno-color-diagnostics"
    } else {
        "-fno-diagnostics-show-caret -fdiagnostics-color=never -Wno-all -Wno-extra -Wno-return-type \
         -Wno-narrowing -Wno-write-strings -Wno-overflow -Wno-deprecated -Wno-format-extra-args"
    };
    let mut command = compiler.with(quiet.split(' ')).with(["-Wformat", "-fsyntax-only"]);
    command.arguments.retain(|argument| argument != "-w");
    match build.compile(command) {
        Ok(said) | Err(BuildError::Rejected(said)) => {
            Ok(said.lines().any(|line| is_sign(line, build.sources) == Some(true)))
        }
        Err(error) => Err(error),
    }
}

/// Reads a line of GCC or Clang:
///
/// ```text
/// a.c:2:9: warning: format '%d' expects argument of type 'int *', but argument 2 has type 'long int *'
/// a.c:2:9: warning: format specifies type 'int *' but the argument has type 'll *' (aka 'long *')
/// ```
fn is_sign(line: &str, sources: &Sources) -> Option<bool> {
    let (_, complaint) = line.split_once(": format ")?;
    let (expected, given) = complaint.split_once(" type ")?.1.split_once(" has type ")?;
    let wanted = integer(expected.split(" (aka").next()?)?;
    let real = integer(given.rsplit("aka ").next()?)?;
    let is_read = expected.contains('*');
    Some(match (wanted, real) {
        // Types such as `int64_t` are `long` only on some systems.
        ("int", "long") => {
            is_read
                && uses_long(sources)
                && !["size_t", "64_t", "ptr_t", "time_t"].iter().any(|name| given.contains(name))
        }
        // A sloppy `printf` is no reason to narrow a `long` elsewhere.
        ("long", "int") => is_read || !sources.has_any("long int64_t uint64_t"),
        _ => false,
    })
}

/// Which of the integer types a compiler speaks of, whatever its sign.
fn integer(name: &str) -> Option<&'static str> {
    let words = name.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    let count = |word| words.clone().filter(|other| *other == word).count();
    match count("long") {
        _ if count("double") > 0 => None,
        0 => (count("int") > 0).then_some("int"),
        1 => Some("long"),
        _ => Some("long long"),
    }
}

#[cfg(test)]
mod tests {
    use crate::program::{BuildSpec, Program};

    #[test]
    fn features_are_named_only_where_the_code_has_them() {
        let cases = [
            ("a.c", "unsigned long a; int b = rand() % 2;", "`rand()` `long`"),
            ("a.c", "#define ll long long\nlong int a;", "`long`"),
            ("a.cpp", "long long a; long double b; long unsigned long c; // long rand()", ""),
            ("a.cpp", "#define long long long\nlong a = rand(1, 5) + mine.rand();", ""),
            ("a.cpp", "#include \"testlib.h\"\nauto s = R\"x(\n\")\" long rand()\n)x\";", ""),
            ("a.cpp", "void f() { std::random_shuffle(a, a + n); }", "`random_shuffle`"),
            ("a.pas", "var a: longint; b: Extended; begin a := RANDOM(5) end.", "`random` `extended`"),
            ("a.pas", "begin writeln('random') { extended } end.", ""),
        ];
        for (name, source, expected) in cases {
            let folder = tempfile::tempdir().unwrap();
            std::fs::write(folder.path().join("testlib.h"), "long a = rand();").unwrap();
            let file = folder.path().join(name);
            std::fs::write(&file, source).unwrap();
            let program = Program::load(BuildSpec { file, ..BuildSpec::default() }, false).unwrap();
            assert_eq!(program.unportable_features().join(" "), expected, "{source}");
        }
    }
}
