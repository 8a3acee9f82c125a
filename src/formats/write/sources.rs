//! The sources that go into a package: searched, made into one file, and built.

use std::collections::HashSet;
use std::fs;

use anyhow::Result;

use super::PackageSpec;
use crate::base::names::unicode;
use crate::base::{Message, ToMessage, say};
use crate::formats::{Difference, Format, Package};
use crate::model::{Language, Problem, ProgramSpec};
use crate::program::{ExportedSource, Programs};

pub const TESTLIB: &str = "testlib.h";

pub fn of_cpp(name: &str, text: impl Into<Vec<u8>>) -> ExportedSource {
    ExportedSource { language: Language::Cpp, files: vec![(name.into(), text.into())], flags: Vec::new() }
}

pub fn has_testlib(source: &ExportedSource) -> bool {
    source.files.iter().any(|(name, _)| name == TESTLIB)
}

pub fn has(source: &ExportedSource, text: &str) -> bool {
    memchr::memmem::find(&source.files[0].1, text.as_bytes()).is_some()
}

/// The text of every file but testlib.
fn own_texts(source: &ExportedSource) -> impl Iterator<Item = &[u8]> {
    let files = source.files.iter().filter(|(name, _)| !name.starts_with("testlib") || !name.ends_with(".h"));
    files.map(|(_, text)| &text[..])
}

/// The words in the code, the strings and the comments of every file but testlib.
pub fn words(source: &ExportedSource) -> impl Iterator<Item = String> {
    let words =
        own_texts(source).flat_map(|text| text.split(|&byte| !byte.is_ascii_alphanumeric() && byte != b'_'));
    words.map(|word| String::from_utf8_lossy(word).into_owned())
}

/// Tells whether some line has `text` after a quotation mark.
pub fn may_quote(source: &ExportedSource, text: &str) -> bool {
    own_texts(source).flat_map(|file| file.split(|&byte| byte == b'\n')).any(|line| {
        let start = memchr::memchr2(b'"', b'\'', line).unwrap_or(line.len());
        memchr::memmem::find(&line[start..], text.as_bytes()).is_some()
    })
}

/// For a checker or an interactor, on a judge that takes no flags.
pub fn lose_flags(package: &mut Package, source: &mut ExportedSource, spec: &PackageSpec) {
    let mut lost = move_macros_into_source(source);
    // The judge builds C++17, so another standard matters only if the source needs it.
    let builds_without_standard = || {
        let flags = if source.language == Language::Cpp { vec!["-std=gnu++17".into()] } else { Vec::new() };
        let plain = ExportedSource { language: source.language, files: source.files.clone(), flags };
        build(&plain, spec.problem, false).is_ok()
    };
    lost.retain(|flag| {
        let is_harmless = ["-w", "-g", "-s", "-lm", "-pipe", "-static", "-pedantic"].contains(&&flag[..])
            || ["-O", "-W", "-I"].iter().any(|start| flag.starts_with(start)) && flag != "-Ofast"
            || flag.starts_with("-std=") && builds_without_standard();
        !is_harmless
    });
    if !lost.is_empty() {
        package.lose(Difference(without(&lost, source, spec.format)));
    }
}

/// For a solution or a validator, on a judge that takes no flags. Neither program gives anyone a score.
pub fn drop_flags(package: &mut Package, source: &mut ExportedSource, judge: Format) {
    let lost = move_macros_into_source(source);
    if !lost.is_empty() {
        package.advise(without(&lost, source, judge));
    }
}

fn without(flags: &[String], source: &ExportedSource, judge: Format) -> Message {
    let name = &source.files[0].0;
    say!(
        "{judge} takes no compiler flags\nIt builds {name} without {flags}.",
        judge,
        name,
        flags = flags.join(" ")
    )
}

/// Returns the other flags.
pub fn move_macros_into_source(source: &mut ExportedSource) -> Vec<String> {
    let mut flags = std::mem::take(&mut source.flags).into_iter();
    let mut defines = String::new();
    let mut lost = Vec::new();
    while let Some(flag) = flags.next() {
        let definition = match flag.strip_prefix("-D") {
            _ if !source.language.is_c_family() => None,
            Some("") => flags.next(),
            attached => attached.map(String::from),
        };
        match definition.as_deref().map(|text| text.split_once('=').unwrap_or((text, "1"))) {
            Some((name, value)) => defines += &format!("#define {name} {value}\n"),
            None => lost.push(flag),
        }
    }
    source.files[0].1.splice(..0, defines.into_bytes());
    lost
}

/// Puts each header of a source in C or C++ where it is first included. testlib.h, which judges have, stays apart.
pub fn inline_headers(source: &mut ExportedSource) {
    fn expand<'a>(
        text: &[u8],
        files: &'a [(String, Vec<u8>)],
        seen: &mut HashSet<&'a str>,
        whole: &mut Vec<u8>,
    ) {
        for line in text.split_inclusive(|&byte| byte == b'\n') {
            let directive = line.trim_ascii_start().strip_prefix(b"#").map(<[u8]>::trim_ascii_start);
            let name = directive
                .and_then(|rest| rest.strip_prefix(b"include"))
                .and_then(|rest| rest.split(|byte| b"\"<>".contains(byte)).nth(1));
            match files.iter().find(|(file, _)| file != TESTLIB && Some(file.as_bytes()) == name) {
                Some((name, header)) if seen.insert(name) => {
                    expand(header, files, seen, whole);
                    whole.push(b'\n');
                }
                Some(_) => {}
                None => whole.extend(line),
            }
        }
    }
    if source.language.is_c_family() {
        let mut whole = Vec::new();
        expand(&source.files[0].1, &source.files[1..], &mut HashSet::new(), &mut whole);
        let main = (source.files.remove(0).0, whole);
        source.files.retain(|(name, _)| name == TESTLIB);
        source.files.insert(0, main);
    }
}

/// The executable of a source in a compiled language.
pub fn build(source: &ExportedSource, problem: &Problem, is_static: bool) -> Result<Vec<u8>> {
    let folder = tempfile::tempdir_in(crate::store::RunFolder::for_files()?)?;
    for (name, text) in &source.files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap_or(folder.path()))?;
        fs::write(path, text)?;
    }
    let mut flags = Vec::new();
    if is_static && source.language.is_c_family() {
        flags = vec!["-O2".into(), "-static".into()];
    }
    flags.extend(source.flags.iter().map(Into::into));
    let file = folder.path().join(&source.files[0].0);
    let spec = ProgramSpec { flags: (!flags.is_empty()).then_some(flags), ..ProgramSpec::of(file) };
    let program = Programs::new(false).load(&spec, is_static, problem)?;
    let executable = program.executable().map_err(|failure| failure.to_message())?;
    Ok(fs::read(executable)?)
}

pub struct GraderFile {
    pub name: String,
    pub text: Vec<u8>,
    /// `None` for a header too.
    pub language: Option<Language>,
    pub is_header: bool,
}

pub fn grader_files(problem: &Problem) -> Result<Vec<GraderFile>> {
    let mut files = Vec::new();
    for file in &problem.grader.files {
        let extension = file.extension().unwrap_or_default();
        files.push(GraderFile {
            name: unicode(file.file_name().unwrap_or_default()),
            text: fs::read(file)
                .map_err(|error| say!("cannot read the grader {file}: {error}", file, error))?,
            language: Language::of(file),
            is_header: ["h", "hpp", "hh", "hxx"].iter().any(|header| extension.eq_ignore_ascii_case(header)),
        });
    }
    Ok(files)
}
