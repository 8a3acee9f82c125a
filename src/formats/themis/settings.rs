//! `Settings.cfg`, in which the Themis grader keeps a problem's settings: one XML element, in zlib.

use std::collections::HashMap;
use std::io::{self, Read, Write};
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use flate2::read::ZlibDecoder;
use flate2::write::ZlibEncoder;
use quick_xml::escape::escape;
use quick_xml::events::{BytesStart, Event};

use crate::base::names::is_plain;
use crate::base::wording::{printable, shortened};
use crate::formats::TestSettings;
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
        let mut xml = Vec::new();
        let unpacked =
            text::decoded(ZlibDecoder::new(file.take(LARGEST))).take(LARGEST + 1).read_to_end(&mut xml);
        ensure!(
            unpacked.context("it is not the zlib stream that Themis writes")? as u64 <= LARGEST,
            "it is too large"
        );
        let xml = String::from_utf8_lossy(&xml);
        let mut reader = quick_xml::Reader::from_str(&xml);
        let mut settings = None;
        loop {
            let event = reader.read_event().context("its XML is broken")?;
            match (&event, &mut settings) {
                (Event::Start(element) | Event::Empty(element), None) => {
                    ensure!(is_named(element, "ExamInformation"), "it holds no ExamInformation");
                    let read = Self::from_attributes(&Attributes::of(element)?)?;
                    if matches!(event, Event::Empty(_)) {
                        return Ok(read);
                    }
                    settings = Some(read);
                }
                (Event::Start(element) | Event::Empty(element), Some(read))
                    if is_named(element, "TestCase") =>
                {
                    let attributes = Attributes::of(element)?;
                    read.tests.push((attributes.text("name").to_owned(), attributes.test_settings()?));
                }
                (Event::End(end), Some(read)) if end.name().as_ref() == "ExamInformation" => {
                    return Ok(std::mem::take(read));
                }
                (Event::Eof, _) => bail!("it ends too soon"),
                _ => {}
            }
        }
    }

    /// With the attributes in the order that Themis gives them.
    pub fn to_bytes(&self) -> io::Result<Vec<u8>> {
        let mut xml = ZlibEncoder::new(Vec::new(), flate2::Compression::default());
        let [name, inputs, outputs, evaluator] = [
            self.name.clone(),
            self.input_files.join("|"),
            self.output_files.join("|"),
            self.evaluator.clone(),
        ]
        .map(escape);
        let Self { streams: Streams { stdin, stdout }, common, .. } = self;
        write!(xml, r#"<ExamInformation Name="{name}" InputFile="{inputs}" UseStdIn="{stdin}" "#)?;
        write!(xml, r#"OutputFile="{outputs}" UseStdOut="{stdout}" EvaluatorName="{evaluator}" "#)?;
        write!(xml, "{}>", limit_attributes(*common))?;
        for (name, own) in &self.tests {
            write!(xml, r#"<TestCase Name="{}" {}/>"#, escape(name), limit_attributes(*own))?;
        }
        write!(xml, "</ExamInformation>\r\n")?;
        xml.finish()
    }

    fn from_attributes(attributes: &Attributes) -> Result<Self> {
        let names = |key| {
            let names = attributes.text(key).split('|').map(str::trim);
            names.filter(|name| is_plain(name)).map(String::from).collect()
        };
        let is_set = |key| attributes.text(key).eq_ignore_ascii_case("true");
        Ok(Self {
            name: attributes.text("name").to_owned(),
            input_files: names("inputfile"),
            output_files: names("outputfile"),
            streams: Streams { stdin: is_set("usestdin"), stdout: is_set("usestdout") },
            evaluator: attributes.text("evaluatorname").to_owned(),
            common: attributes.test_settings()?,
            tests: Vec::new(),
        })
    }

    /// `None` if the settings name none.
    pub fn evaluator(&self) -> Option<Evaluator> {
        let is =
            |name: &str| self.evaluator.get(..2).is_some_and(|code| code.eq_ignore_ascii_case(&name[..2]));
        match COMPARERS.iter().find(|(name, _)| is(name)) {
            Some(&(_, comparer)) => Some(Evaluator::Comparer(comparer)),
            None if is(EXTERNAL) => Some(Evaluator::External),
            None => (!self.evaluator.is_empty()).then_some(Evaluator::Unknown),
        }
    }
}

fn is_named(element: &BytesStart, name: &str) -> bool {
    element.name().as_ref() == name
}

/// By their names in lower case: half the files write `Timelimit`.
struct Attributes(HashMap<String, String>);

impl Attributes {
    fn of(element: &BytesStart) -> Result<Self> {
        let mut all = HashMap::new();
        for attribute in element.attributes().with_checks(false) {
            let attribute = attribute.context("its XML is broken")?;
            let value = quick_xml::escape::unescape(&attribute.value).context("its XML is broken")?;
            all.insert(attribute.key.as_ref().to_ascii_lowercase(), value.into_owned());
        }
        Ok(Self(all))
    }

    fn text(&self, key: &str) -> &str {
        self.0.get(key).map_or("", |value| value.trim())
    }

    /// A Vietnamese Windows writes a decimal comma.
    fn number(&self, key: &str) -> Result<Option<f64>> {
        let text = self.text(&key.to_ascii_lowercase());
        match text.replace(',', ".").parse::<f64>() {
            _ if text.is_empty() => Ok(None),
            Ok(number) if number <= 1e9 => Ok((number >= 0.0).then_some(number.abs())),
            _ => Err(anyhow!("expected a number for {key}, found `{}`", printable(shortened(text, 40)))),
        }
    }

    fn test_settings(&self) -> Result<TestSettings> {
        let limit = |key| Ok::<_, anyhow::Error>(self.number(key)?.filter(|&limit| limit > 0.0));
        Ok(TestSettings {
            points: self.number("Mark")?.map(Points::from_f64),
            time_limit: limit("TimeLimit")?.map(Duration::from_secs_f64),
            memory_limit: limit("MemoryLimit")?.map(|mebibytes| (mebibytes * f64::from(1 << 20)) as u64),
        })
    }
}

fn limit_attributes(settings: TestSettings) -> String {
    let seconds = settings.time_limit.map(|limit| limit.as_secs_f64());
    let mebibytes = settings.memory_limit.map(|bytes| bytes.div_ceil(1 << 20) as f64);
    let [mark, seconds, mebibytes] =
        [settings.points.map(Points::to_f64), seconds, mebibytes].map(|number| number.unwrap_or(-1.0));
    format!(r#"Mark="{mark}" TimeLimit="{seconds}" MemoryLimit="{mebibytes}""#)
}
