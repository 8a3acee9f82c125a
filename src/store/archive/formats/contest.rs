//! A contest as Themis saves it: a zip of `Tasks`, `Contestants` and lists.
//!
//! `Tasks.config` has the settings that Themis graded by. Each problem's part of it becomes that problem's
//! `Settings.cfg`, in place of any older one, so that a contest is read as any folder of Themis is.

use std::collections::HashSet;
use std::io::{self, Read, Write};

use flate2::read::ZlibDecoder;
use flate2::write::ZlibEncoder;

use super::{Archive, Destination, Entry, Fault, Kind};
use crate::base::names::folded;
use crate::base::say;
use crate::text;

pub const SETTINGS: &str = "Tasks.config";
/// The zip has no entry for a contestant who handed nothing in.
pub const CONTESTANTS: &str = "ContestantDirectories.txt";
/// The most bytes in the settings, or in the list of contestants.
pub const LARGEST: u64 = 16 << 20;

pub fn completed(zip: Archive, settings: &[u8], contestants: &[u8]) -> Result<Archive, Fault> {
    let files = settings_files(settings)
        .ok_or_else(|| Fault::Damaged(say!("its {file} cannot be understood", file = SETTINGS)))?;
    let key = |name: &str| folded(name).replace('\\', "/");
    let replaced: HashSet<_> = files.iter().map(|(name, _)| key(name)).collect();
    let Archive { mut entries, extractor } = zip;
    entries.retain(|entry| !replaced.contains(&key(&entry.name)));
    let entry = |name, size, kind| Entry { name, size, kind, is_encrypted: false, target: None, date: None };
    for (name, content) in &files {
        entries.push(entry(name.clone(), content.len() as u64, Kind::File { is_executable: false }));
    }
    for name in String::from_utf8_lossy(contestants).trim_start_matches('\u{FEFF}').lines() {
        entries.push(entry(format!("Contestants/{name}"), 0, Kind::Folder));
    }
    let extract = move |destination: Destination| {
        extractor(&mut |name: &str| -> io::Result<Box<dyn Write>> {
            if replaced.contains(&key(name)) { Ok(Box::new(io::sink())) } else { destination(name) }
        })?;
        for (name, content) in files {
            destination(&name)?.write_all(&content)?;
        }
        Ok(())
    };
    Ok(Archive { entries, extractor: Box::new(extract) })
}

/// The path and the content of each problem's file. The reader of those files checks what they say.
fn settings_files(settings: &[u8]) -> Option<Vec<(String, Vec<u8>)>> {
    let mut xml = String::new();
    text::decoded(ZlibDecoder::new(settings)).take(LARGEST).read_to_string(&mut xml).ok()?;
    if !xml.contains("</Tasks>") && !xml.contains("<Tasks/>") {
        return None;
    }
    let mut files = Vec::new();
    for exam in xml.split("<Exam ").skip(1) {
        let (start, rest) = exam.split_once('>')?;
        let (attributes, tests) = match start.strip_suffix('/') {
            Some(attributes) => (attributes, ""),
            None => (start, rest.split_once("</Exam>")?.0),
        };
        let tag = format!("<Exam {attributes}/>");
        let document = roxmltree::Document::parse(&tag).ok()?;
        let name = document.root_element().attribute("Name")?;
        let mut file = ZlibEncoder::new(Vec::new(), flate2::Compression::default());
        write!(file, "<ExamInformation {attributes}>{tests}</ExamInformation>").ok()?;
        files.push((format!("Tasks/{name}/Settings.cfg"), file.finish().ok()?));
    }
    Some(files)
}
