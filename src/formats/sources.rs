//! The sources that go into a package: searched, made into one file, and built.

use std::collections::HashSet;
use std::fs;

use anyhow::{Context, Result, anyhow};

use super::Package;
use crate::base::ToMessage;
use crate::base::names::unicode;
use crate::base::wording::printable;
use crate::model::{Problem, ProgramSpec};
use crate::program::{ExportedSource, Programs};

pub const TESTLIB: &str = "testlib.h";

pub fn of_cpp(name: &str, text: impl Into<Vec<u8>>) -> ExportedSource {
    ExportedSource {
        language: crate::model::Language::Cpp,
        extension: "cpp",
        files: vec![(name.into(), text.into())],
        flags: Vec::new(),
    }
}

pub fn is_c_family(source: &ExportedSource) -> bool {
    matches!(source.extension, "c" | "cpp")
}

pub fn has(source: &ExportedSource, text: &str) -> bool {
    memchr::memmem::find(&source.files[0].1, text.as_bytes()).is_some()
}

/// The names in its code, strings and comments, but for those of testlib.
pub fn own_words(source: &ExportedSource) -> impl Iterator<Item = String> {
    let own = source.files.iter().filter(|(name, _)| !name.starts_with("testlib") || !name.ends_with(".h"));
    let words = own.flat_map(|(_, text)| text.split(|&byte| !byte.is_ascii_alphanumeric() && byte != b'_'));
    words.map(|word| String::from_utf8_lossy(word).into_owned())
}

/// For a judge that takes no flags. Only macros can be carried without them.
pub fn move_flags_into_source(package: &mut Package, source: &mut ExportedSource, judge: &str) {
    let (mut flags, mut defines, mut lost) =
        (std::mem::take(&mut source.flags).into_iter(), String::new(), Vec::new());
    while let Some(flag) = flags.next() {
        let definition = match flag.strip_prefix("-D").filter(|_| is_c_family(source)) {
            Some("") => flags.next(),
            attached => attached.map(String::from),
        };
        match definition.as_deref().map(|text| text.split_once('=').unwrap_or((text, "1"))) {
            Some((name, value)) => defines += &format!("#define {name} {value}\n"),
            None => lost.push(flag),
        }
    }
    source.files[0].1.splice(..0, defines.into_bytes());
    if !lost.is_empty() {
        let (name, lost) = (printable(&source.files[0].0), printable(lost.join(" ")));
        package.note(format!("{judge} takes no flags, so it builds {name} without {lost}"));
    }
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
            match files.iter().find(|(own, _)| own != TESTLIB && Some(own.as_bytes()) == name) {
                Some((name, header)) if seen.insert(name) => {
                    expand(header, files, seen, whole);
                    whole.push(b'\n');
                }
                Some(_) => {}
                None => whole.extend(line),
            }
        }
    }
    if is_c_family(source) {
        let mut whole = Vec::new();
        expand(&source.files[0].1, &source.files[1..], &mut HashSet::new(), &mut whole);
        let main = (source.files.remove(0).0, whole);
        source.files.retain(|(name, _)| name == TESTLIB);
        source.files.insert(0, main);
    }
}

/// The executable of a source in a compiled language.
pub fn build(source: &ExportedSource, problem: &Problem, is_static: bool) -> Result<Vec<u8>> {
    let folder = tempfile::tempdir()?;
    for (name, text) in &source.files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap_or(folder.path()))?;
        fs::write(path, text)?;
    }
    let linking = ["-O2", "-static"].into_iter().filter(|_| is_static && is_c_family(source));
    let flags: Vec<_> = linking.chain(source.flags.iter().map(String::as_str)).map(Into::into).collect();
    let spec = ProgramSpec {
        file: folder.path().join(&source.files[0].0),
        flags: Some(flags).filter(|flags| !flags.is_empty()),
    };
    let program = Programs::new(false).load(&spec, is_static, problem.jury_limits())?;
    let executable = program.executable().map_err(|failure| anyhow!("{}", failure.to_message()))?;
    Ok(fs::read(executable)?)
}

/// The names and texts of the grader's files.
pub fn grader_files(problem: &Problem) -> Result<Vec<(String, Vec<u8>)>> {
    let read = |file: &std::path::PathBuf| {
        let text = fs::read(file).with_context(|| format!("cannot read the grader {}", printable(file)))?;
        Ok((unicode(file.file_name().unwrap_or_default()), text))
    };
    problem.grader.files.iter().map(read).collect()
}

/// The usual extension of a file's language, or `h` for a header.
pub fn kind_of(name: &str) -> String {
    match &name.rsplit('.').next().unwrap_or_default().to_lowercase()[..] {
        "cc" | "cxx" | "c++" => "cpp".into(),
        "hpp" | "hh" | "hxx" => "h".into(),
        "pp" | "dpr" => "pas".into(),
        other => other.into(),
    }
}
