//! Reads `config.toml`.

use std::io::Read;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Deserialize;
use toml::Spanned;

use super::keys::Keys;
use super::problem::{ProblemConfig, TakenNames};
use super::written_path::{WrittenPath, backslash_advice};
use crate::base::wording::suggestion;
use crate::base::{Message, ToMessage, cannot_read, fail, interrupt, say};
use crate::store::STATE_FOLDER;
use crate::{os, text};

pub const DEFAULT_FILE: &str = "config.toml";
const LARGEST: u64 = 16 << 20;

/// A config with its paths made relative to the working folder. Empty if there is no file.
pub struct Config {
    pub file: Option<PathBuf>,
    pub out: PathBuf,
    pub jobs: Option<NonZeroUsize>,
    pub(in crate::load) problems: Vec<ProblemConfig>,
    /// Where the tool keeps its own files.
    pub state: PathBuf,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ConfigFile {
    out: Option<Spanned<WrittenPath>>,
    jobs: Option<NonZeroUsize>,
    #[serde(default)]
    problem: Vec<Spanned<Keys>>,
}

impl Config {
    pub fn load(path: &Path) -> Result<Self> {
        parse(&read(path)?, path)
    }

    pub(super) fn empty_in(folder: &Path) -> Self {
        let state = folder.join(STATE_FOLDER);
        Self { file: None, out: folder.join("out"), jobs: None, problems: Vec::new(), state }
    }
}

pub(super) fn read(path: &Path) -> Result<Vec<u8>> {
    let file = os::open_regular(path).map_err(cannot_read(path))?;
    let mut bytes = Vec::new();
    text::decoded(file).take(LARGEST + 1).read_to_end(&mut bytes).map_err(cannot_read(path))?;
    if bytes.len() as u64 > LARGEST {
        fail!("{path} is too large to be a config", path);
    }
    Ok(bytes)
}

pub fn parse(bytes: &[u8], path: &Path) -> Result<Config> {
    let text = String::from_utf8_lossy(bytes).replace("\r\n", "\n").replace('\r', "\n");
    let text = text.trim_end_matches('\x1A');
    let fault = |offset: usize, message: Message| {
        let line: String = line_at(text, offset).replace('\t', " ").chars().take(200).collect();
        let number = line_index(text, offset) + 1;
        say!("{path}: line {number}: {message}\n  {number} | {line}", path, number, message, line)
    };
    // A code page's letters do no harm in a comment.
    let lines =
        bytes.split(|byte| b"\r\n".contains(byte)).filter(|line| !line.trim_ascii().starts_with(b"#"));
    let mut garbled = lines.filter(|line| str::from_utf8(line).is_err()).map(String::from_utf8_lossy);
    if let Some(offset) = garbled.find_map(|line| text.find(line.trim_end_matches('\x1A'))) {
        return Err(
            fault(offset, say!("this line is not UTF-8; save the file with the encoding UTF-8")).into()
        );
    }
    let file: ConfigFile = toml::from_str(text).map_err(|error| {
        let offset = error.span().map_or(0, |span| span.start);
        fault(offset, explained(error.message(), line_at(text, offset)))
    })?;

    let base = path.parent().unwrap_or(Path::new(""));
    let mut config = Config { file: Some(path.to_owned()), jobs: file.jobs, ..Config::empty_in(base) };
    if let Some(out) = file.out {
        config.out = out.get_ref().under(base).map_err(|message| fault(out.span().start, message))?;
    }
    let mut names = TakenNames::default();
    for table in file.problem {
        interrupt::check()?;
        let offset = table.span().start;
        let problem =
            ProblemConfig::configured(table.into_inner(), base).map_err(|message| fault(offset, message))?;
        names.take(&problem).map_err(|message| fault(offset, message))?;
        config.problems.push(problem);
    }
    Ok(config)
}

/// Puts the TOML reader's message in a teacher's words.
fn explained(message: &str, line: &str) -> Message {
    if let Some(rest) = message.strip_prefix("unknown field `")
        && let Some((key, known)) = rest.rsplit_once("`, expected")
    {
        let known: Vec<_> = known.split('`').skip(1).step_by(2).collect();
        let advice = match key {
            "out" | "jobs" => say!("it belongs above the first [[problem]]"),
            "dir" | "type" | "solution" => say!("it belongs under a line [[problem]]"),
            _ => suggestion(key, &known),
        };
        return say!("unknown key `{key}`; {advice}", key, advice);
    }
    let advice = match line.trim() {
        "[problem]" => say!("write [[problem]], with double brackets"),
        line if line.contains('\\') && line.contains('"') => backslash_advice(),
        line if line.contains(['“', '”', '‘', '’']) => say!("write straight quotes, \"…\""),
        line if line.contains('\u{A0}') => say!("the line holds a no-break space; type it again"),
        _ => {
            return message
                .replace("nonzero usize", "whole number from 1")
                .replace("f64", "a number")
                .to_message();
        }
    };
    say!("{message}; {advice}", message, advice)
}

fn line_at(text: &str, offset: usize) -> &str {
    text.split('\n').nth(line_index(text, offset)).unwrap_or_default()
}

fn line_index(text: &str, offset: usize) -> usize {
    text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}
