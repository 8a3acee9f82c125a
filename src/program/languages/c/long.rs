//! `long`, which has 32 bits on Windows and 64 elsewhere, and the formats that do not fit it.

use crate::base::say;
use crate::model::Advice;
use crate::os::CommandLine;
use crate::program::build::{Build, BuildError};
use crate::program::source::Sources;
use crate::program::source::tokens::Token;

const MOST_WARNINGS: usize = 5;

/// Tells whether `word` is part of a type with one `long`, as against `long long` or `long double`.
pub fn is_used_with(word: &str, sources: &Sources) -> bool {
    let is_part = |token: &Token| token.is_any(&["long", "int", "unsigned", "signed", "double", "const"]);
    let is_bare = |words: &[Token]| {
        let count = |wanted| words.iter().filter(|word| word.is(wanted)).count();
        count("long") == 1 && count("double") == 0 && count(word) > 0
    };
    let types = |tokens| <[Token]>::chunk_by(tokens, |a, b| is_part(a) && is_part(b) && a.line == b.line);
    sources.without_testlib().any(|file| types(&file.tokens).any(is_bare))
        && !sources.has_code(&["define", "long", "long", "long"])
}

/// False if [`warnings`] can have nothing to find.
pub fn may_warn(sources: &Sources) -> bool {
    let has_formats =
        sources.tokens().any(|token| token.text.ends_with("printf") || token.text.ends_with("scanf"));
    has_formats && (is_used_with("long", sources) || sources.tokens().any(has_long_format))
}

/// Asks `compiler`, which builds the source with its warnings off.
pub fn warnings(build: &Build, compiler: CommandLine) -> Result<Vec<Advice>, BuildError> {
    // Only the start of what a compiler says is kept, so it must say little else.
    let quiet = if build.tool.is_clang() {
        "-Wno-everything -fno-caret-diagnostics -fno-color-diagnostics"
    } else {
        "-fno-diagnostics-show-caret -fdiagnostics-color=never -Wno-all -Wno-extra -Wno-return-type \
         -Wno-narrowing -Wno-write-strings -Wno-overflow -Wno-deprecated -Wno-format-extra-args"
    };
    let mut command = compiler.with(quiet.split(' ')).with(["-Wformat", "-fsyntax-only"]);
    command.arguments.retain(|argument| argument != "-w");
    let said = match build.compile(command) {
        Ok(said) | Err(BuildError::Rejected(said)) => said,
        Err(error) => return Err(error),
    };
    let mut warnings = Vec::new();
    for warning in said.lines().filter_map(|line| warning(line, build.sources)) {
        if !warnings.contains(&warning) && warnings.len() < MOST_WARNINGS {
            warnings.push(warning);
        }
    }
    Ok(warnings)
}

/// `%ld`, `%5lu`, or a string that may be the end of one.
fn has_long_format(token: &Token) -> bool {
    let is_long = |piece: &str| {
        let rest = piece.trim_start_matches(|c| "-+ #'.*0123456789".contains(c)).strip_prefix('l');
        rest.is_some_and(|rest| rest.starts_with(['d', 'i', 'o', 'u', 'x', 'X']))
    };
    token.is_string()
        && (token.text.split('%').skip(1).any(is_long) || token.text.len() == 2 && is_long(&token.text))
}

/// Reads a line of GCC or Clang:
///
/// ```text
/// a.c:2:9: warning: format '%d' expects argument of type 'int *', but argument 2 has type 'long int *'
/// a.c:2:9: warning: format specifies type 'int *' but the argument has type 'll *' (aka 'long *')
/// ```
fn warning(line: &str, sources: &Sources) -> Option<Advice> {
    let (place, complaint) = line.split_once(": format ")?;
    let (expected, given) = complaint.split_once(" type ")?.1.split_once(" has type ")?;
    let wanted = integer(expected.split(" (aka").next()?)?;
    let real = integer(given.rsplit("aka ").next()?)?;
    // `sizeof` and types such as `int64_t` are `long` only on some systems.
    let is_written = is_used_with(if given.contains("unsigned") { "unsigned" } else { "long" }, sources)
        && !["size_t", "64_t", "ptr_t", "diff", "time_t", "clock_t"].iter().any(|name| given.contains(name));
    let matters = match (wanted, real) {
        ("long", real) => real != "long",
        ("int", "long") => is_written || given.contains('*'),
        (_, "long") => is_written,
        _ => false,
    };
    if !matters {
        return None;
    }
    let mut place = place.trim_start_matches("./").split(':');
    let name = place.next()?;
    let line = place.next()?;
    let file = &sources.without_testlib().find(|file| file.name == name)?.original;
    let message = if expected.contains('*') {
        say!(
            "{file}:{line}: `{real}` is read with the format of `{wanted}`; `long` has 32 bits on Windows and 64 \
             elsewhere, so the answers may differ. Use `int` with %d, or `long long` with %lld",
            file,
            line,
            real,
            wanted
        )
    } else {
        say!(
            "{file}:{line}: `{real}` is printed with the format of `{wanted}`; `long` has 32 bits on Windows and 64 \
             elsewhere, so the answers may differ. Use `int` with %d, or `long long` with %lld",
            file,
            line,
            real,
            wanted
        )
    };
    Some(message.into())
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
