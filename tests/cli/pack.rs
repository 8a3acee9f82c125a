//! `pack`: layouts, settings and refusals.

use std::io::Read;

use crate::folder::{Folder, MAZE, SUM_IN_C};
use crate::reference::reference;
use crate::themis::settings;
use crate::tools::has;
use crate::transcript;

pub const TESTLIB_CHECKER: &str = "#include <stdio.h>\n#include \"lib/parity.inc\"\n\
    int main(int count, char **argv) { return parity(argv[2]) != parity(argv[3]); }";
pub const PARITY: &str =
    "int parity(char *path) { int n = 0; fscanf(fopen(path, \"r\"), \"%d\", &n); return n % 2; }";
pub const THEMIS_CHECKER: &str = r#"#include <stdio.h>
    #include <string.h>
    int parity(char *path) { int n = 0; fscanf(fopen(strcat(path, "Sum.Out"), "r"), "%d", &n); return n % 2; }
    char test[999], work[999];
    int main() { scanf("%s %s", test, work); puts(parity(test) == parity(work) ? "1" : "0"); }"#;

/// Tests 2, 9 and 10, saved in different ways. The last has its own mark and time limit.
pub fn themis_folder() -> Folder {
    let folder = Folder::with(&[
        ("SUM/test2/sum.inp", "\u{FEFF}1 1\r\n\x1A"),
        ("SUM/test2/SUM.out", "2\r\n"),
        ("SUM/test9/sum.inp", "4 5"),
        ("SUM/test9/sum.out", "9\n"),
        ("SUM/test10/sum.inp", "5\n5\n"),
        ("SUM/test10/sum.out", "10"),
        ("sum.c", SUM_IN_C),
        ("testlib.c", TESTLIB_CHECKER),
        ("lib/parity.inc", PARITY),
        ("themis.c", THEMIS_CHECKER),
    ]);
    let terms = r#"EvaluatorName="C3WordsIgnoreCase.dll" Mark="0,5" TimeLimit="2" MemoryLimit="64""#;
    folder
        .write("SUM/Settings.cfg", settings(terms, r#"<TestCase Name="Test10" Mark="3" Timelimit="4.5"/>"#));
    folder
}

pub fn unpacked(settings: &[u8]) -> String {
    std::io::read_to_string(flate2::read::ZlibDecoder::new(settings)).unwrap()
}

#[test]
fn a_themis_package_has_crlf_and_every_setting_and_reads_back() {
    let _transcript = transcript::start();
    let folder = themis_folder();
    folder.run("pack themis SUM --to p").exits(0);
    let mut files = folder.snapshot("p/SUM");
    assert_eq!(
        unpacked(&files.remove("Settings.cfg").unwrap()),
        "<ExamInformation Name=\"SUM\" InputFile=\"SUM.INP\" UseStdIn=\"false\" OutputFile=\"SUM.OUT\" \
         UseStdOut=\"false\" EvaluatorName=\"C3WordsIgnoreCase.dll\" Mark=\"0.5\" TimeLimit=\"2\" MemoryLimit=\"64\">\
         <TestCase Name=\"Test01\" Mark=\"-1\" TimeLimit=\"-1\" MemoryLimit=\"-1\"/>\
         <TestCase Name=\"Test02\" Mark=\"-1\" TimeLimit=\"-1\" MemoryLimit=\"-1\"/>\
         <TestCase Name=\"Test03\" Mark=\"3\" TimeLimit=\"4.5\" MemoryLimit=\"-1\"/></ExamInformation>\r\n"
    );
    assert_eq!(files.keys().next_back().unwrap(), "Test03/SUM.OUT");
    assert_eq!(files.into_values().collect::<Vec<_>>().join(&b'|'), b"1 1\r\n|2\r\n|4 5|9\r\n|5\r\n5\r\n|10");
    folder.run("check p/SUM --json").exits(0).gives(&["unverified"; 3]);
    folder.run("pack themis p/SUM --to again").exits(0);
    assert_eq!(folder.snapshot("again"), folder.snapshot("p"));
}

#[test]
#[ignore = "needs the published files that INP2OUT_REFERENCE names"]
fn written_settings_have_the_shape_of_published_ones() {
    transcript::leave_out("it reads files from outside the project");
    let samples = reference("public/themis");
    let folder = themis_folder();
    folder.run("pack themis SUM --to p").exits(0);
    let shape = |path: std::path::PathBuf| {
        let xml = unpacked(&std::fs::read(path).unwrap()).to_lowercase();
        xml.split('"').step_by(2).take(13).collect::<String>()
    };
    let ours = shape(folder.path("p/SUM/Settings.cfg"));
    let published: Vec<_> = samples.read_dir().unwrap().map(|file| shape(file.unwrap().path())).collect();
    assert!(published.contains(&ours), "{ours} {published:#?}");
}

#[test]
fn online_judges_get_natural_order_lf_and_marks() {
    let _transcript = transcript::start();
    let folder = themis_folder();
    folder.run("pack vnoj SUM --checker lines --to v --lossy").exits(0);
    let settings = folder.read("v/init.yml");
    assert!(
        settings.contains("file_io:\n  input: \"SUM.INP\"\n  output: \"SUM.OUT\"\nchecker:\n  name: bridged")
    );
    assert!(settings.ends_with(
        "- {in: 1.in, out: 1.out, points: 0.5}\n- {in: 2.in, out: 2.out, points: 0.5}\n- {in: 3.in, out: 3.out, points: 3}\n"
    ));
    assert_eq!(["v/1.in", "v/1.out", "v/3.in"].map(|name| folder.read(name)), ["1 1\n", "2\n", "5\n5\n"]);
    folder.run("pack dmoj SUM --to d --lossy").exits(0);
    assert!(!folder.read("d/init.yml").contains("file_io"));

    folder.run("pack kattis SUM --name 'Tổng 2' --to My-Box --lossy").exits(0);
    assert_eq!(folder.read("My-Box/tong2/data/secret/from3/3.ans"), "10\n");
    assert!(folder.read("My-Box/tong2/data/secret/from3/testdata.yaml").contains("accept_score: 3"));
}

#[test]
fn a_checker_goes_as_it_is_where_it_can_be_called() {
    let _transcript = transcript::start();
    let Some(folder) = has("gcc").then(themis_folder) else { return };
    let carried = [
        ("dmoj", "testlib.c", "parity.h"),
        ("vnoj", "testlib.c", "testlib.c"),
        ("vnoj", "themis.c", "themis.c"),
        ("themis", "themis.c", "SUM/CheckSUM.c"),
    ];
    for (format, checker, file) in carried {
        folder
            .run(&format!("pack {format} SUM --checker {checker} --to p{format}{checker} --lossy"))
            .exits(0);
        assert!(!folder.read(format!("p{format}{checker}/{file}")).contains("adapter"));
    }
    assert!(folder.read("pvnojthemis.c/init.yml").contains(r#"{in: "2/SUM.INP", out: "2/Sum.Out","#));
    assert_eq!(folder.read("pvnojthemis.c/2/Sum.Out"), "9\n");
    folder.write("SUM/Settings.cfg", settings(r#"EvaluatorName="C7External.dll""#, ""));
    folder.run("pack vnoj SUM --to p").exits(2);
    folder.write("SUM/checksum.EXE", "MZ");
    folder.run("pack vnoj SUM --to p").exits(2);
    folder.run("pack themis SUM --to p").exits(0);
    assert_eq!(folder.read("p/SUM/CheckSUM.exe"), "MZ");
}

#[test]
fn a_zip_is_the_folder_and_is_reproducible() {
    let _transcript = transcript::start();
    let folder = themis_folder();
    folder.run("pack themis SUM --to p").exits(0);
    folder.run("pack themis SUM --to zips/p.ZIP --json").exits(0).gives(&["created"; 3]);
    let bytes = std::fs::read(folder.path("zips/p.ZIP")).unwrap();
    let mut zip = zip::ZipArchive::new(std::io::Cursor::new(&bytes)).unwrap();
    assert_eq!(zip.len(), 7);
    for (name, expected) in folder.snapshot("p") {
        let (mut entry, mut found) = (zip.by_name(&name).unwrap(), Vec::new());
        entry.read_to_end(&mut found).unwrap();
        assert_eq!((found, entry.last_modified().unwrap().year()), (expected, 1980));
    }
    folder.run("pack themis p/SUM --to again.zip -j1").exits(0);
    assert!(std::fs::read(folder.path("again.zip")).unwrap() == bytes);
}

#[test]
fn missing_wrong_and_outdated_answers_are_refused() {
    let _transcript = transcript::start();
    let folder = Folder::with_mazes(&["p/1.inp", "p/2.inp"]);
    folder.write("p/1.out", "2");
    folder.run("pack dmoj p --to d").exits(2);
    folder.write("p/2.out", "3");
    folder.run("pack dmoj p -t robot --to d").exits(2);
    folder.run("run p -t robot").exits(0);
    folder.run("pack dmoj p --to d").exits(2);
    assert!(!folder.path("d").exists());
    ["p/1.out", "p/2.out"].iter().for_each(|name| std::fs::remove_file(folder.path(name)).unwrap());
    folder.run("pack dmoj p --to d --dry-run").exits(0);
    assert!(!folder.path("d").exists());
}

#[test]
fn only_force_replaces_a_destination_and_never_one_with_a_source() {
    let _transcript = transcript::start();
    let config = "[[problem]]\ndir = 'all/a'\n[[problem]]\ndir = 'b'\nsolution = 'code/b.c'";
    let folder = Folder::with(&[("config.toml", config), ("code/b.c", SUM_IN_C), ("old/notes.txt", "mine")]);
    for test in ["all/a/T1/x", "b/T1/x"] {
        folder.write(format!("{test}.inp"), MAZE);
        folder.write(format!("{test}.out"), "6");
    }
    let before = folder.snapshot("");
    folder.run("pack dmoj --to old").exits(2);
    for place in
        [".", "..", "all", "all/a/T1", "all/a/T1/x.out", "old/../all", "b", "b/T1", "code", "config.toml"]
    {
        folder.run(&format!("pack dmoj all/a --force --to {place}")).exits(2);
    }
    assert_eq!(folder.snapshot(""), before);
    folder.run("pack dmoj --to old --force").exits(0);
    assert_eq!(folder.files("old"), ["a/1.in", "a/1.out", "a/init.yml", "b/1.in", "b/1.out", "b/init.yml"]);
    assert_eq!(folder.snapshot(".inp2out/replaced").into_values().collect::<Vec<_>>(), [b"mine"]);
}

#[test]
fn files_are_named_after_the_program_the_tests_or_the_problem() {
    let _transcript = transcript::start();
    let folder = Folder::with(&[("a/T1/Sum.inp", ""), ("a/T1/Sum.out", ""), ("b/1.in", ""), ("b/1.ans", "")]);
    folder.write("s.py", "open('kq.out', 'w').write(open('dl.inp').read())");
    let cases = [
        ("a", "a/Test01/Sum.inp"),
        ("a --name X", "X/Test01/X.INP"),
        ("b", "b/Test01/b.OUT"),
        ("b -s s.py", "b/Test01/kq.out"),
    ];
    for (arguments, file) in cases {
        folder.run(&format!("pack themis {arguments} --to p --force")).exits(0);
        assert!(folder.files("p").contains(&file.into()), "{:?}", folder.files("p"));
    }
}
