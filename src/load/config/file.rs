//! Reads `config.toml`.

use std::io::Read;
use std::num::NonZeroUsize;
use std::path::Path;

use anyhow::{Result, anyhow, bail};
use serde::Deserialize;
use toml::Spanned;

use super::written_path::{BACKSLASH_ADVICE, WrittenPath};
use super::{Config, Keys};
use crate::base::wording::{printable, suggestion};
use crate::base::{cannot, interrupt};
use crate::load::ProblemConfig;
use crate::load::index::TakenNames;
use crate::{os, text};

const LARGEST: u64 = 16 << 20;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ConfigFile {
    out: Option<Spanned<WrittenPath>>,
    jobs: Option<NonZeroUsize>,
    #[serde(default)]
    problem: Vec<Spanned<Keys>>,
}

pub fn load(path: &Path) -> Result<Config> {
    let mut bytes = Vec::new();
    let read =
        os::open_regular(path).and_then(|file| text::decoded(file).take(LARGEST + 1).read_to_end(&mut bytes));
    if read.map_err(cannot("read", path))? as u64 > LARGEST {
        bail!("{} is too large to be a config", printable(path));
    }
    parse(&bytes, path)
}

pub fn parse(bytes: &[u8], path: &Path) -> Result<Config> {
    let text = String::from_utf8_lossy(bytes).replace("\r\n", "\n").replace('\r', "\n");
    let text = text.trim_end_matches('\x1A');
    let fault = |offset: usize, message: &str| located(path, text, offset, message);
    // A code page's letters do no harm in a comment.
    let lines =
        bytes.split(|byte| b"\r\n".contains(byte)).filter(|line| !line.trim_ascii().starts_with(b"#"));
    let mut garbled = lines.filter(|line| str::from_utf8(line).is_err()).map(String::from_utf8_lossy);
    if let Some(offset) = garbled.find_map(|line| text.find(line.trim_end_matches('\x1A'))) {
        return Err(fault(offset, "this line is not UTF-8; save the file with the encoding UTF-8"));
    }
    let file: ConfigFile = toml::from_str(text).map_err(|error| {
        let offset = error.span().map_or(0, |span| span.start);
        fault(offset, &explained(error.message(), line_at(text, offset)))
    })?;

    let base = path.parent().unwrap_or(Path::new(""));
    let mut config = Config { file: Some(path.to_owned()), jobs: file.jobs, ..Config::empty_in(base) };
    if let Some(out) = file.out {
        config.out = out.get_ref().under(base).map_err(|message| fault(out.span().start, &message))?;
    }
    let mut names = TakenNames::default();
    for table in file.problem {
        interrupt::check()?;
        let offset = table.span().start;
        let problem =
            ProblemConfig::configured(table.into_inner(), base).map_err(|message| fault(offset, &message))?;
        names.take(&problem).map_err(|message| fault(offset, &message))?;
        config.problems.push(problem);
    }
    Ok(config)
}

/// Puts the TOML reader's message in a teacher's words.
fn explained(message: &str, line: &str) -> String {
    if let Some((key, known)) =
        message.strip_prefix("unknown field `").and_then(|rest| rest.rsplit_once("`, expected"))
    {
        let known: Vec<_> = known.split('`').skip(1).step_by(2).collect();
        let advice = match key {
            "out" | "jobs" => "it belongs above the first [[problem]]".into(),
            "dir" | "type" | "solution" => "it belongs under a line [[problem]]".into(),
            _ => suggestion(key, &known),
        };
        return format!("unknown key `{key}`; {advice}");
    }
    let advice = match line.trim() {
        "[problem]" => "write [[problem]], with double brackets",
        line if line.contains('\\') && line.contains('"') => BACKSLASH_ADVICE,
        line if line.contains(['“', '”', '‘', '’']) => "write straight quotes, \"…\"",
        line if line.contains('\u{A0}') => "the line holds a no-break space; type it again",
        _ => return message.replace("nonzero usize", "whole number from 1").replace("f64", "a number"),
    };
    format!("{message}; {advice}")
}

fn line_at(text: &str, offset: usize) -> &str {
    text.split('\n').nth(line_index(text, offset)).unwrap_or_default()
}

fn line_index(text: &str, offset: usize) -> usize {
    text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}

fn located(path: &Path, text: &str, offset: usize, message: &str) -> anyhow::Error {
    let line: String = line_at(text, offset).replace('\t', " ").chars().take(200).collect();
    let number = line_index(text, offset) + 1;
    anyhow!("{}: line {number}: {}\n  {number} | {}", printable(path), printable(message), printable(line))
}
