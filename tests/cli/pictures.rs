//! `show`, and the pages that `--html` writes.

use crate::folder::{Folder, MAZE};
use crate::run::Finish;
use crate::tools::{has, skip};
use crate::transcript;

#[test]
fn each_type_is_drawn_with_its_answer() {
    let _transcript = transcript::start();
    let cases = [
        ("robot", "5 3\n..#..\n.....\n.....\n"),
        ("checkers", "4\n-K-+\n+-o-\n-+-+\n+-+-\n"),
        ("bishop", "1\nA 8 C 6\n"),
    ];
    for (kind, input) in cases {
        let folder = Folder::with(&[("a.inp", input), ("bad.inp", "x")]);
        folder.run(&format!("show {kind} a.inp")).exits(0);
        folder.run(&format!("show {kind} a.inp --svg a.svg")).exits(0);
        assert!(folder.read("a.svg").contains("<polyline"));
        folder.run(&format!("show {kind} a.inp --svg a.inp")).exits(2);
        folder.run(&format!("show {kind} bad.inp")).exits(1);
    }
}

const HOSTILE: &str = "<img src=x onerror=alert(1)>";

/// Writes `run.html`, `check.html` and `large.svg`.
fn with_reports(tests: usize) -> Folder {
    let folder = Folder::with(&[("p/a&b'.inp", MAZE), ("p/a&b'.out", HOSTILE)]);
    for test in 1..tests {
        folder.write(format!("p/{test}.inp"), MAZE);
        folder.write(format!("p/{test}.out"), "2");
    }
    folder.run("run p -t robot --dry-run --html run.html").exits(0);
    folder.run("check p -t robot --html check.html").exits(1);
    folder.run("gen large -t robot --count 1 --size 1500 --shape maze").exits(0);
    folder.run("show robot large/Test01/large.INP --svg large.svg").exits(0);
    folder
}

#[test]
fn a_page_has_failures_first_and_no_foreign_markup() {
    let _transcript = transcript::start();
    let folder = with_reports(3);
    let page = folder.read("check.html");
    assert!(page.find("found `&lt;img src=x") < page.rfind("<table") && page.contains("a&amp;b'.inp"));
    assert!(!page.contains("<img") && !page.contains("http:") && page.contains("<polyline"));
    assert!(folder.read("large.svg").len() < 4 << 20);
    folder.run("run p -t robot --html p/1.out").exits(2);
}

#[test]
#[ignore = "starts a browser; .ci/full runs it"]
fn a_browser_opens_the_pages() {
    transcript::leave_out("the output that counts is that of other programs");
    if !has("chromium") || !has("gcc") {
        return skip("no page was opened");
    }
    let folder = with_reports(10_000);
    folder.write("a.c", format!("#include <stdio.h>\nint main() {{ puts(\"{HOSTILE}\"); }}"));
    folder.run("judge p -t robot -p a.c --shard 1/1000 --html judge.html").exits(1);
    for (page, rows) in [("run.html", 10_001), ("check.html", 10_006), ("judge.html", 13), ("large.svg", 0)] {
        let document = in_browser(&folder, page);
        assert_eq!(document.matches("<tr>").count(), rows, "{page}");
        assert!(
            document.contains("<svg") && !document.contains("<img") && !document.contains("parsererror"),
            "{page}"
        );
    }
}

/// The document that Chromium makes of a page.
pub fn in_browser(folder: &Folder, page: &str) -> String {
    #[cfg(unix)]
    let is_root = std::os::unix::fs::MetadataExt::uid(&folder.path("").metadata().unwrap()) == 0;
    #[cfg(not(unix))]
    let is_root = false;
    let mut browser = folder.program("chromium");
    browser.args(
        "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking".split(' '),
    );
    browser
        .args(["--disable-component-update", "--disable-sync", "--dump-dom"])
        .args(is_root.then_some("--no-sandbox"));
    browser.arg(format!("--user-data-dir={}", folder.path("profile").display())).arg(folder.path(page));
    browser.finish().exits(0).stdout
}
