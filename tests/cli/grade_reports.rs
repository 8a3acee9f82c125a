//! What `grade` shows: the ranking, the sheets, the page and the contestants' reports.

use std::io::Read;

use unicode_width::UnicodeWidthStr;

use crate::class::{GRADE, contest, sum_with_files};
use crate::folder::{Folder, SUM_IN_C};
use crate::run::Finish;
use crate::tools::has;
use crate::transcript;

/// Right, a wrong name, a compile error, and nothing handed in.
fn class() -> Folder {
    contest(&[
        ("Thí sinh Ă/SUM.c", SUM_IN_C),
        ("=1+1/SUM.c", &sum_with_files("<b>.inp", "SUM.OUT")),
        ("007/SUM.c", "#error <img src=x>"),
        ("vắng/notes.txt", ""),
    ])
}

fn workbook_part(folder: &Folder, name: &str) -> String {
    let mut workbook = zip::ZipArchive::new(std::fs::File::open(folder.path("a.xlsx")).unwrap()).unwrap();
    std::io::read_to_string(workbook.by_name(name).unwrap().take(1 << 20)).unwrap()
}

#[track_caller]
fn assert_fits(text: &str) {
    assert!(text.lines().all(|line| line.width() <= 80), "{text}");
}

#[test]
fn the_sheets_keep_names_as_text_and_marks_as_numbers() {
    let _transcript = transcript::start();
    if !has("gcc") {
        return;
    }
    let folder = class();
    folder.run(&format!("{GRADE} --sheet a.csv")).exits(0);
    let rows = "rank,contestant,SUM,total\r\n1,Thí sinh Ă,2,2\r\n2,007,0,0\r\n2,'=1+1,0,0\r\n2,vắng,,0\r\n";
    assert_eq!(folder.read("a.csv"), format!("\u{FEFF}{rows}"));

    folder.run(&format!("{GRADE} --sheet a.xlsx --lang vi")).exits(0);
    let part = |name| workbook_part(&folder, name);
    assert!(
        part("xl/workbook.xml").contains("Tổng hợp điểm")
            && part("xl/sharedStrings.xml").contains("<t>=1+1</t>")
    );
    assert!(!part("xl/worksheets/sheet1.xml").contains("<f>"));
}

#[test]
fn a_mark_is_rounded_half_up_wherever_it_is_shown() {
    let _transcript = transcript::start();
    if !has("gcc") {
        return;
    }
    let folder = contest(&[("An/SUM.c", SUM_IN_C)]);
    // Seven tests of eight earn 6.125 of 7 points.
    for number in 3..=8 {
        folder.write(format!("Tasks/SUM/Test0{number}/SUM.INP"), format!("{number} 0\n"));
        folder.write(format!("Tasks/SUM/Test0{number}/SUM.OUT"), format!("{}\n", number % 8));
    }
    let grade = format!("{GRADE} --points 7");
    folder.run(&format!("{grade} --sheet a.csv --html a.html")).exits(0).prints("6.13");
    assert!(folder.read("a.csv").ends_with("1,An,6.13,6.13\r\n"));
    assert!(folder.read("a.html").contains("<b>6.13</b>"));
    assert!(folder.read("out/reports/An.txt").contains("Total: 6.13 / 7.00"));
    assert_eq!(folder.run(&format!("{grade} --sheet a.xlsx --json")).exits(0).marks(), ["An 6.125/7"]);
    assert_eq!(workbook_part(&folder, "xl/worksheets/sheet1.xml").matches("<v>6.13</v>").count(), 2);
    folder.run("judge Tasks/SUM -p Class/An/SUM.c --points 7").exits(1).prints("6.13 / 7");
}

#[test]
fn a_report_gives_the_reason_and_nothing_of_the_others() {
    let _transcript = transcript::start();
    if !has("gcc") {
        return;
    }
    let folder = class();
    folder.run(&format!("{GRADE} --html a.html")).exits(0);
    let report = folder.read("out/reports/=1+1.txt");
    assert!(report.contains("Total: 0.00 / 2.00") && !report.contains("007"), "{report}");
    assert_eq!(report.matches("opens <b>.inp, but this problem reads SUM.INP").count(), 1, "{report}");
    assert!(folder.read("out/reports/vắng.txt").contains("SUM: not handed in"));
    let page = folder.read("a.html");
    assert!(page.contains("&lt;img src=x&gt;") && !page.contains("<img") && !page.contains("<b>.inp"));

    folder.run(&format!("{GRADE} --lang vi --out vi")).exits(0);
    assert!(folder.read("vi/reports/=1+1.txt").contains("nhưng bài này phải đọc SUM.INP"));
}

#[test]
fn many_problems_and_many_programs_fit_80_columns() {
    let _transcript = transcript::start();
    if !has("gcc") {
        return;
    }
    let folder = contest(&[(&format!("{}/SUM.c", "Thí sinh ".repeat(12).trim()), SUM_IN_C)]);
    for number in 1..=12 {
        folder.write(format!("Tasks/PROBLEM{number}/Test01/PROBLEM{number}.INP"), "1 2\n");
        folder.write(format!("Tasks/PROBLEM{number}/Test01/PROBLEM{number}.OUT"), "3\n");
    }
    assert_fits(&folder.run(GRADE).exits(0).stdout);

    let names: Vec<_> = (0..20).map(|number| format!("-p {number}/a.c")).collect();
    names.iter().for_each(|name| folder.write(&name[3..], "int main() {}"));
    for count in [4, 20] {
        let run = folder.run(&format!("judge Tasks/SUM {} --sheet a.csv", names[..count].join(" "))).exits(1);
        assert_fits(&String::from_iter(
            run.stdout.split_inclusive('\n').take_while(|line| count > 4 || !line.contains("a.c: ")),
        ));
        assert_eq!(folder.read("a.csv").lines().count(), count + 1);
    }
}

#[test]
#[ignore = "needs LibreOffice; run by .ci/full"]
fn office_opens_the_workbook() {
    transcript::leave_out("the output that counts is that of other programs");
    if !has("soffice") || !has("gcc") {
        return;
    }
    let folder = class();
    folder.run(&format!("{GRADE} --sheet a.xlsx --lang vi")).exits(0);
    let mut office = folder.program("soffice");
    // Every sheet, as it is shown, with text in quotes.
    let filter = "csv:Text - txt - csv (StarCalc):44,34,76,1,,0,true,true,true,false,false,-1";
    office.env("HOME", folder.path("")).env("LC_ALL", "C.UTF-8").args([
        "--headless",
        "--convert-to",
        filter,
        "a.xlsx",
    ]);
    office.finish().exits(0);
    let summary = folder.read("a-Tổng hợp điểm.csv");
    let rows = [
        r#""Mã thí sinh","SUM","Tổng điểm""#,
        r#""Thí sinh Ă",2.00,2.00"#,
        r#""007",Lỗi dịch,0.00"#,
        r#""=1+1",0.00,0.00"#,
        r#""vắng",,0.00"#,
    ];
    assert_eq!(Vec::from_iter(summary.lines()), rows);
    assert!(folder.read("a-Chi tiết chấm.csv").contains("Test02/SUM.INP"));

    // The compiler's message has several lines, so its row is higher than the others.
    let mut office = folder.program("soffice");
    office.env("HOME", folder.path("")).args(["--headless", "--convert-to", "fods", "a.xlsx"]);
    office.finish().exits(0);
    assert!(folder.read("a.fods").matches("style:row-height=").count() > 1);
}

#[test]
#[ignore = "needs Chromium; run by .ci/full"]
fn a_browser_opens_the_scoreboard_of_500() {
    transcript::leave_out("the output that counts is that of other programs");
    if !has("chromium") || !has("gcc") {
        return;
    }
    let folder = class();
    (4..500).for_each(|number| folder.write(format!("Class/{number}/SUM.c"), SUM_IN_C));
    folder.run(&format!("{GRADE} --html a.html")).exits(0);
    let document = crate::pictures::in_browser(&folder, "a.html");
    assert_eq!(document.matches("<tr id=\"c").count(), 500);
    let targets: Vec<_> =
        document.split("href=\"#").skip(1).map(|rest| rest.split('"').next().unwrap()).collect();
    assert_eq!(targets.len(), 2 * 499);
    assert!(
        targets.iter().all(|target| document.contains(&format!("id=\"{target}\"")))
            && !document.contains("<img")
    );
}
