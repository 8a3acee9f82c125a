//! What is compiled, and how often: kept builds, precompiled headers, dialects and linkers.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;

use crate::folder::{Folder, SUM_IN_C};
use crate::run::{Finish, Finished, Run};
use crate::tools::{has, watches_files};
use crate::transcript;

/// A small stand-in for the real header, which takes seconds to precompile.
const LIBRARY: &str = "#ifndef LIBRARY\n#define LIBRARY\n#include <stdio.h>\n#ifndef WIDTH\n#define WIDTH 1\n#endif\n\
    #if __has_include(<extra.h>)\n#include <extra.h>\n#endif\ninline int width() { return WIDTH; }\n#endif\n";

/// A source that joins words needs the whole of `bits/stdc++.h`.
const WHOLE: &str = "#define JOIN(a, b) a##b\n";

/// A folder with one test, in which `gcc` and `g++` log their arguments.
fn folder() -> Option<Folder> {
    let folder =
        Folder::with(&[("p/1.inp", "1 2\n"), ("a.c", SUM_IN_C), ("../system/bits/stdc++.h", LIBRARY)]);
    for name in ["gcc", "g++"] {
        let log = folder.path("../log");
        script(&folder, name, &format!("echo \"$*\" >> '{}'\nexec {name} \"$@\"", log.display()));
    }
    (has("gcc") && has("g++") && watches_files()).then_some(folder)
}

fn script(folder: &Folder, name: &str, text: &str) {
    let path = folder.path(format!("../tools/{name}"));
    folder.write(&path, format!("#!/bin/sh\n{text}\n"));
    fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
}

fn command(folder: &Folder, arguments: &str) -> std::process::Command {
    let mut command = folder.command(arguments);
    let root = folder.cache().with_file_name("");
    command.env("CC", root.join("tools/gcc")).env("CXX", root.join("tools/g++"));
    command.env("CPLUS_INCLUDE_PATH", root.join("system"));
    command
}

/// Also returns the compiler's calls.
#[track_caller]
fn run(folder: &Folder, arguments: &str, code: i32) -> (Run, String) {
    folder.write("../log", "");
    let run = command(folder, arguments).finish().exits(code);
    (run, folder.read("../log"))
}

fn compiles(calls: &str) -> usize {
    calls.lines().filter(|call| call.contains(" -c ") && !call.contains("c++-header")).count()
}

/// Builds a new source that prints `width()`. Returns the compiler's calls.
#[track_caller]
fn prints_width(folder: &Folder, file: &str, before: &str, expected: &str) -> String {
    let main = format!("int main() {{ printf(\"%d\", width()); }} // {}", fastrand::u64(..));
    folder.write(file, format!("{before}#include <bits/stdc++.h>\n{WHOLE}{main}"));
    let (_, calls) = run(folder, &format!("run p -s {file}"), 0);
    assert_eq!(folder.read("out/p/1.out"), expected, "{before}");
    calls
}

fn cached_files(folder: &Folder) -> Vec<PathBuf> {
    let entries = walkdir::WalkDir::new(folder.cache()).into_iter().flatten();
    entries.filter(|entry| entry.file_type().is_file()).map(|entry| entry.into_path()).collect()
}

fn headers(folder: &Folder) -> Vec<PathBuf> {
    cached_files(folder).into_iter().filter(|file| file.ends_with("stdc++.h.gch")).collect()
}

#[test]
fn a_source_is_compiled_once_wherever_it_lies() {
    let _transcript = transcript::start();
    let Some(folder) = folder() else { return };
    assert_eq!(compiles(&run(&folder, "run p -s a.c", 0).1), 1);
    folder.write("other/a.c", SUM_IN_C);
    folder.write("q/1.inp", "3 4\n");
    assert_eq!(run(&folder, "run q -s other/a.c", 0).1, "", "not even for its version");
    assert_eq!(folder.read("out/q/1.out"), "7\n");
    assert_eq!(compiles(&run(&folder, "run p -s a.c --no-cache", 0).1), 1);
    assert_eq!(folder.cache().join("entries").metadata().unwrap().permissions().mode() & 0o777, 0o700);

    script(&folder, "gcc", "echo 'another compiler'; exit 1");
    run(&folder, "run p -s a.c", 1).0.prints("another compiler");
}

#[test]
fn a_compile_error_costs_one_compile_and_is_kept() {
    let _transcript = transcript::start();
    let Some(folder) = folder() else { return };
    let mistakes = [
        "return oops;",
        "int a = 1 return a;",
        "std::vector<int> a; a.pushback(1);",
        "int f(); f(1);",
        "int f(); f();",
        "{",
    ];
    for mistake in mistakes {
        folder.write("a.cpp", format!("#include <vector>\nint main() {{ {mistake} }}"));
        for expected in [1, 0] {
            let (_, calls) = run(&folder, "run p -s a.cpp", 1);
            assert_eq!(compiles(&calls), expected, "{mistake}\n{calls}");
        }
    }
}

#[test]
fn errors_that_another_dialect_lifts_lead_to_it() {
    let _transcript = transcript::start();
    let Some(folder) = folder() else { return };
    let sources = [
        "#include <cstddef>\nusing namespace std; typedef char byte; byte a;",
        "#include <iterator>\nusing namespace std; int size, next; int f() { return size + next; }",
        "#include <cmath>\nint y1;",
        "void f() throw(int) { register bool a = 0; a++; }",
        "char a[] = {200}; int *b = 5;",
        "int f() { return strlen(\"\") + sqrt(4); }",
        "int nullptr, constexpr;",
        "#include <utility>\nvoid f(int a) { std::make_pair<int, int>(a, a); }",
        "#include <istream>\nbool f(std::istream &in) { return in; }",
        "#include <set>\nbool f(std::set<int> a) { return a.contains(1); }",
        "#include <vector>\nstruct P { int a, b; }; void f(std::vector<P> v) { v.emplace_back(1, 2); }",
        "struct P { bool operator==(P) const { return 1; } }; bool a = P() != P();",
        "template <class T> concept Any = true;",
    ];
    for source in sources {
        folder.write("a.cpp", format!("{source}\nint main() {{ __builtin_puts(\"1\"); }}"));
        assert!(compiles(&run(&folder, "run p -s a.cpp", 0).1) > 1, "{source}");
    }
}

#[test]
fn a_cache_in_any_state_does_no_harm() {
    let _transcript = transcript::start();
    let Some(folder) = folder() else { return };
    let entries = folder.cache().join("entries");
    let set_mode = |mode| fs::set_permissions(&entries, fs::Permissions::from_mode(mode)).unwrap();
    let mishaps: [&dyn Fn(); 6] = [
        &|| {},
        &|| cached_files(&folder).iter().for_each(|file| fs::write(file, "damaged").unwrap()),
        &|| fs::remove_dir_all(folder.cache()).unwrap(),
        &|| {
            cached_files(&folder).iter().for_each(|file| fs::remove_file(file).unwrap());
            set_mode(0o500);
        },
        // Others could have put anything in it.
        &|| set_mode(0o777),
        &|| fs::remove_dir_all(folder.cache()).and_then(|()| fs::write(folder.cache(), "")).unwrap(),
    ];
    for (number, mishap) in mishaps.iter().enumerate() {
        mishap();
        folder.write("p/1.inp", format!("{number} 0\n"));
        assert_eq!(compiles(&run(&folder, "run p -s a.c", 0).1), 1, "{number}");
        assert_eq!(folder.read("out/p/1.out"), format!("{number}\n"));
    }
}

#[test]
fn runs_at_once_share_a_cache() {
    let _transcript = transcript::start();
    let Some(folder) = folder() else { return };
    prints_width(&folder, "a.cpp", "", "1");
    folder.write("a.cpp", "#include <bits/stdc++.h>\nint main() { printf(\"%d\", width() + 1); }");
    let start = |name| {
        folder.write(format!("{name}/1.inp"), "1\n");
        command(&folder, &format!("run {name} -s a.cpp")).spawn().unwrap()
    };
    for (name, child) in ["q", "r", "s"].map(|name| (name, start(name))) {
        Finished::outside_transcript(child).exits(0);
        assert_eq!(folder.read(format!("out/{name}/1.out")), "2");
    }
}

#[test]
fn a_header_is_made_for_the_second_build_and_changes_nothing() {
    let _transcript = transcript::start();
    let Some(folder) = folder() else { return };
    assert!(!prints_width(&folder, "a.cpp", "", "1").contains("c++-header"));
    assert!(prints_width(&folder, "a.cpp", "", "1").contains("c++-header"));
    let calls = prints_width(&folder, "other/a.cpp", "#define ll long long\n", "1");
    assert!(calls.contains(".precompiled") && !calls.contains("c++-header"), "{calls}");

    prints_width(&folder, "a.cpp", "#define WIDTH 2\n", "2");
    prints_width(&folder, "a.cpp", "#if 1\n#define WIDTH 3\n#endif\n", "3");
    folder.write("local/bits/stdc++.h", LIBRARY.replace("WIDTH 1", "WIDTH 4"));
    prints_width(&folder, "local/a.cpp", "", "4");
    folder.write("beside/extra.h", "#undef WIDTH\n#define WIDTH 5\n");
    prints_width(&folder, "beside/a.cpp", "", "5");
    for _ in 0..2 {
        let calls = prints_width(&folder, "a.cpp", "#pragma GCC optimize(\"O3\")\n", "1");
        assert!(!calls.contains(".precompiled"), "{calls}");
    }
    assert_eq!(headers(&folder).len(), 1);

    // The build that used the header depends on what the header was made from.
    folder.write("../system/bits/stdc++.h", LIBRARY.replace("WIDTH 1", "WIDTH 6"));
    run(&folder, "run p -s a.cpp", 0);
    assert_eq!(folder.read("out/p/1.out"), "6");
}

#[test]
fn a_damaged_header_is_made_again() {
    let _transcript = transcript::start();
    let Some(folder) = folder() else { return };
    prints_width(&folder, "a.cpp", "", "1");
    prints_width(&folder, "a.cpp", "", "1");
    let mishaps: [fn(&PathBuf) -> std::io::Result<()>; 3] = [
        |file| fs::File::options().write(true).open(file)?.set_len(5000),
        |file| fs::write(file.with_extension(""), "#error"),
        |file| fs::remove_file(file),
    ];
    for mishap in mishaps {
        headers(&folder).iter().for_each(|file| mishap(file).unwrap());
        assert!(prints_width(&folder, "a.cpp", "", "1").contains("c++-header"));
    }
}

#[test]
fn a_header_or_a_linker_that_fails_is_done_without() {
    let _transcript = transcript::start();
    let Some(folder) = folder() else { return };
    let failing = "case \"$*\" in *.precompiled*) echo 'a.cpp:1: error: cannot read PCH file'; exit 1;;\n\
        *-fuse-ld*) echo 'no such linker'; exit 1;; esac\nexec g++ \"$@\"";
    script(&folder, "g++", failing);
    for _ in 0..3 {
        prints_width(&folder, "a.cpp", "", "1");
    }
    assert_eq!(headers(&folder).len(), 1);
}

#[test]
fn many_sources_get_a_header_at_once() {
    let _transcript = transcript::start();
    let Some(folder) = folder() else { return };
    let mut config = String::new();
    for number in 0..4 {
        folder.write(
            format!("{number}.cpp"),
            format!("#include <bits/stdc++.h>\n{WHOLE}int main() {{ puts(\"{number}\"); }}"),
        );
        folder.write(format!("p{number}/1.inp"), "1\n");
        config += &format!("[[problem]]\ndir = 'p{number}'\nsolution = '{number}.cpp'\n");
    }
    folder.write("config.toml", config);
    let (_, calls) = run(&folder, "run -j1", 0);
    assert_eq!([".precompiled", "c++-header"].map(|word| calls.matches(word).count()), [4, 1], "{calls}");
}

#[test]
fn a_shortened_library_has_all_that_the_source_names() {
    transcript::leave_out("only the answers and the calls of the compiler count");
    let Some(folder) = folder() else { return };
    fs::remove_file(folder.path("../system/bits/stdc++.h")).unwrap();
    // The lines before the `#include`, those after it, what `main` prints, and the answer.
    let cases = [
        ("", "", "mt19937()()", "3499211612"),
        ("", "#ifdef SIGINT\nint a = 1;\n#else\nint a = 2;\n#endif", "a << (2s + 1ms).count()", "12001"),
        ("#define ll int64_t\r\n", "void f(stringstream &s) { s << 1; }", "INT_MAX + ll(1)", "2147483648"),
        // The library's function is the better match.
        ("", "template <class T> T quoted(const T &a) { return a; }", "quoted(string(\"a\"))", "\"a\""),
        ("#pragma GCC optimize(\"O3\")\n", "#define int long long\n#include <bitset>", "sizeof(int)", "8"),
    ];
    for (before, after, printed, expected) in cases {
        let main = format!("signed main() {{ cout << {printed}; }}");
        folder.write(
            "a.cpp",
            format!("{before}#include <bits/stdc++.h>\nusing namespace std;\n{after}\n{main}"),
        );
        let (_, calls) = run(&folder, "run p -s a.cpp -j1", 0);
        assert_eq!(folder.read("out/p/1.out"), expected);
        assert!(compiles(&calls) == 1 && calls.contains("-I inp2out-library"), "{calls}");
        assert_eq!(calls.contains(" -include "), !after.is_empty() && !before.contains("pragma"), "{calls}");
    }
    assert_eq!(headers(&folder).len(), 1);
}
