//! `Settings.cfg`, and the checkers that Themis runs.

use std::io::Write;

use crate::check::sums_answered;
use crate::folder::Folder;
use crate::reference::reference;
use crate::tools::{has, measures_programs};
use crate::transcript;

pub fn packed(xml: &str) -> Vec<u8> {
    let mut packer = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::default());
    packer.write_all(xml.as_bytes()).unwrap();
    packer.finish().unwrap()
}

pub fn settings(attributes: &str, tests: &str) -> Vec<u8> {
    packed(&format!(
        r#"<ExamInformation Name="SUM" InputFile="SUM.INP" {attributes}>{tests}</ExamInformation>"#
    ))
}

const CHECK: &str = "check p -s sum.c --json";

#[test]
fn settings_give_the_defaults_and_keys_overrule_them() {
    let _transcript = transcript::start();
    let Some(folder) = sums_answered(&["\n3", "3"]).filter(|_| measures_programs()) else { return };
    let tests = r#"<TestCase Name="test1" Timelimit="-1" MemoryLimit="0,1"/><TestCase Name="Test7"/>"#;
    folder.write("p/settings.CFG", settings(r#"EvaluatorName="C4WordsCase.dll" MemoryLimit="64""#, tests));
    folder.run(CHECK).exits(1).gives(&["ok", "memory-limit"]);
    folder.run(&format!("{CHECK} --checker lines --memory-limit 64")).exits(1).gives(&["wrong-answer", "ok"]);
}

#[test]
fn an_external_checker_runs_from_its_source_and_is_never_replaced() {
    let _transcript = transcript::start();
    let checker = r#"#include <cstdio>
        #include <cstring>
        char test[999], work[999], path[2000];
        int number(char *folder, const char *name) { int n = 0; fscanf(fopen(strcat(strcpy(path, folder), name), "r"), "%d", &n); return n; }
        int say(const char *text) { puts(text); }
        int main() { gets(test); gets(work); say("\xEF\xBB\xBF" "a comment");
            int off = number(work, "sum.out") - number(test, "SUM.out") + number(test, "sUM.INP") - 1;
            say(off == 0 ? "1.00" : off == 1 ? "0.50" : "no score"); }"#;
    let Some(folder) = sums_answered(&["003", "4", "5"]).filter(|_| has("g++")) else { return };
    folder.write("p/Settings.cfg", settings(r#"EvaluatorName="C7External.dll""#, ""));
    folder.run(CHECK).exits(1).gives(&["checker-error"; 3]);
    folder.run("run p -s sum.c --in-place --json").exits(1).gives(&["checker-error"; 3]);
    folder.write("p/CheckSum.exe", "MZ");
    folder.run(CHECK).exits(1).gives(&["checker-error"; 3]);
    folder.write("p/CheckSum.cpp", checker);
    folder.run(CHECK).exits(1).gives(&["ok", "wrong-answer", "checker-error"]);
}

#[test]
fn damaged_settings_fail_their_own_problem_clearly() {
    let _transcript = transcript::start();
    let whole = settings("", "");
    let damaged = [
        b"plain text".to_vec(),
        whole[..whole.len() / 2].to_vec(),
        packed(&" ".repeat(50 << 20)),
        packed("<ExamInformation><TestCase"),
        packed("<Other/>"),
        settings(r#"TimeLimit="soon""#, ""),
    ];
    let folder = Folder::with(&[("p/1.inp", ""), ("p/1.out", ""), ("q/1.inp", ""), ("q/1.out", "")]);
    for bytes in damaged {
        folder.write("p/Settings.cfg", bytes);
        folder.run("check p q --json").exits(1).gives(&["io-error", "unverified"]);
    }
}

#[test]
#[ignore = "needs the published files that INP2OUT_REFERENCE names"]
fn published_settings_are_read() {
    transcript::leave_out("it reads files from outside the project");
    let samples = reference("public/themis");
    for file in samples.read_dir().unwrap() {
        let folder = Folder::with(&[("p/1.inp", ""), ("p/1.out", "")]);
        folder.write("p/Settings.cfg", std::fs::read(file.unwrap().path()).unwrap());
        folder.run("check p --json").exits(0).gives(&["unverified"]);
    }
}
