//! `Settings.cfg`, in which the Themis grader keeps a problem's settings: one XML element, in zlib.

use std::io::{self, Read, Write};
use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use flate2::read::ZlibDecoder;
use flate2::write::ZlibEncoder;
use roxmltree::Node;

use crate::base::names::is_plain;
use crate::base::wording::shortened;
use crate::base::{fail, say};
use crate::formats::TestSettings;
use crate::formats::xml::{self, escape};
use crate::model::{Points, Streams};
use crate::text::{self, Comparer};

pub const FILE_NAME: &str = "Settings.cfg";
/// Room for tens of thousands of tests.
const LARGEST: u64 = 4 << 20;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ThemisSettings {
    pub name: String,
    pub input_files: Vec<String>,
    pub output_files: Vec<String>,
    pub streams: Streams,
    pub evaluator: String,
    pub common: TestSettings,
    /// By the name of each test's folder.
    pub tests: Vec<(String, TestSettings)>,
}

pub enum Evaluator {
    Comparer(Comparer),
    /// `Check<PROBLEM>.exe`.
    External,
    Unknown,
}

const COMPARERS: [(&str, Comparer); 5] = [
    ("C1LinesWordsIgnoreCase.dll", Comparer::Lines { ignore_case: true }),
    ("C2LinesWordsCase.dll", Comparer::Lines { ignore_case: false }),
    ("C3WordsIgnoreCase.dll", Comparer::Words { ignore_case: true }),
    ("C4WordsCase.dll", Comparer::Words { ignore_case: false }),
    ("C5Binary.dll", Comparer::Bytes),
];
pub const EXTERNAL: &str = "C7External.dll";

/// The evaluator that compares in this way, if Themis has one.
pub fn evaluator_for(comparer: Comparer) -> Option<&'static str> {
    COMPARERS.iter().find(|(_, known)| *known == comparer).map(|&(name, _)| name)
}

pub fn is_settings_file(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.eq_ignore_ascii_case(FILE_NAME))
}

impl ThemisSettings {
    pub fn read(file: impl Read) -> Result<Self> {
        let mut bytes = Vec::new();
        let mut unpacked = text::decoded(ZlibDecoder::new(file.take(LARGEST))).take(LARGEST + 1);
        unpacked
            .read_to_end(&mut bytes)
            .map_err(|error| say!("the file is damaged, or Themis did not write it: {error}", error))?;
        if bytes.len() as u64 > LARGEST {
            fail!("the file is too large");
        }
        let text = String::from_utf8_lossy(&bytes);
        let document = xml::parse(&text)?;
        let exam = document.root_element();
        if !exam.has_tag_name("ExamInformation") {
            fail!("the file has no ExamInformation");
        }
        let common = test_settings(exam)?;
        let mut tests = Vec::new();
        require_known(exam, "InputFile UseStdIn OutputFile UseStdOut EvaluatorName")?;
        for test in exam.descendants().skip(1).filter(Node::is_element) {
            if !test.has_tag_name("TestCase") {
                xml::unknown_element(test)?;
            }
            require_known(test, "")?;
            tests.push((attribute(test, "Name").to_owned(), test_settings(test)?));
        }
        Ok(Self {
            name: attribute(exam, "Name").to_owned(),
            input_files: file_names(exam, "InputFile")?,
            output_files: file_names(exam, "OutputFile")?,
            streams: Streams { stdin: switch(exam, "UseStdIn")?, stdout: switch(exam, "UseStdOut")? },
            evaluator: attribute(exam, "EvaluatorName").to_owned(),
            common,
            tests,
        })
    }

    /// With the attributes in the order that Themis gives them.
    pub fn to_bytes(&self) -> io::Result<Vec<u8>> {
        let mut xml = ZlibEncoder::new(Vec::new(), flate2::Compression::default());
        let Streams { stdin, stdout } = self.streams;
        write!(xml, r#"<ExamInformation Name="{}" "#, escape(&self.name))?;
        write!(xml, r#"InputFile="{}" UseStdIn="{stdin}" "#, escape(&self.input_files.join("|")))?;
        write!(xml, r#"OutputFile="{}" UseStdOut="{stdout}" "#, escape(&self.output_files.join("|")))?;
        write!(xml, r#"EvaluatorName="{}" {}>"#, escape(&self.evaluator), limit_attributes(self.common))?;
        for (name, settings) in &self.tests {
            write!(xml, r#"<TestCase Name="{}" {}/>"#, escape(name), limit_attributes(*settings))?;
        }
        write!(xml, "</ExamInformation>\r\n")?;
        xml.finish()
    }

    /// `None` if the settings name no evaluator.
    pub fn evaluator(&self) -> Option<Evaluator> {
        let is =
            |name: &str| self.evaluator.get(..2).is_some_and(|code| code.eq_ignore_ascii_case(&name[..2]));
        match COMPARERS.iter().find(|(name, _)| is(name)) {
            Some(&(_, comparer)) => Some(Evaluator::Comparer(comparer)),
            None if is(EXTERNAL) => Some(Evaluator::External),
            None if self.evaluator.is_empty() => None,
            None => Some(Evaluator::Unknown),
        }
    }
}

/// Letter case does not count, since half the files write `Timelimit`.
fn attribute<'a>(element: Node<'a, '_>, key: &str) -> &'a str {
    let found = element.attributes().rfind(|attribute| attribute.name().eq_ignore_ascii_case(key));
    found.map_or("", |attribute| attribute.value().trim())
}

/// `further` are the attributes that only this kind of element has.
fn require_known(element: Node, further: &str) -> Result<()> {
    let known = || ["Name", "Mark", "TimeLimit", "MemoryLimit"].into_iter().chain(further.split(' '));
    xml::require_known_attributes(element, |name| known().any(|known| known.eq_ignore_ascii_case(name)))
}

fn file_names(element: Node, key: &str) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for name in attribute(element, key).split('|').map(str::trim).filter(|name| !name.is_empty()) {
        if !is_plain(name) {
            fail!("expected a file's name for {key}, found `{name}`", key, name = shortened(name, 40));
        }
        names.push(name.to_owned());
    }
    Ok(names)
}

fn switch(element: Node, key: &str) -> Result<bool> {
    match &*attribute(element, key).to_ascii_lowercase() {
        "true" | "1" | "-1" => Ok(true),
        "false" | "0" | "" => Ok(false),
        text => fail!("expected true or false for {key}, found `{text}`", key, text = shortened(text, 40)),
    }
}

/// A Vietnamese Windows writes a decimal comma.
fn number(element: Node, key: &str) -> Result<Option<f64>> {
    let text = attribute(element, key);
    match text.replace(',', ".").parse::<f64>() {
        _ if text.is_empty() => Ok(None),
        Ok(number) if number <= 1e9 => Ok((number >= 0.0).then_some(number.abs())),
        _ => fail!("expected a number for {key}, found `{text}`", key, text = shortened(text, 40)),
    }
}

fn test_settings(element: Node) -> Result<TestSettings> {
    let limit = |key| anyhow::Ok(number(element, key)?.filter(|&limit| limit > 0.0));
    Ok(TestSettings {
        points: number(element, "Mark")?.map(Points::from_f64),
        time_limit: limit("TimeLimit")?.map(Duration::from_secs_f64),
        memory_limit: limit("MemoryLimit")?.map(|mebibytes| (mebibytes * f64::from(1 << 20)) as u64),
    })
}

/// -1 inherits.
fn limit_attributes(settings: TestSettings) -> String {
    let mark = settings.points.unwrap_or(Points::whole(-1));
    let seconds = settings.time_limit.map_or(-1.0, |limit| limit.as_secs_f64());
    let mebibytes = settings.memory_limit.map_or(-1, |bytes| bytes.div_ceil(1 << 20) as i64);
    format!(r#"Mark="{mark}" TimeLimit="{seconds}" MemoryLimit="{mebibytes}""#)
}
