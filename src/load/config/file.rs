//! Reads `config.toml`.

use std::io::Read;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Deserialize;
use toml::Spanned;

use super::description::marked_line;
use super::folders::Excluded;
use super::glob::Glob;
use super::keys::Keys;
use super::mistakes::explained;
use super::problem::ProblemConfig;
use super::template::{Template, has_placeholder};
use super::written_path::WrittenPath;

use crate::base::{Message, ToMessage, cannot_read, fail, paths, say};
use crate::store::STATE_FOLDER;
use crate::{os, text};

pub const DEFAULT_FILE: &str = "config.toml";
const LARGEST: u64 = 16 << 20;

/// A config with its paths made relative to the working folder. Empty if there is no file.
pub struct Config {
    pub file: Option<PathBuf>,
    pub out: PathBuf,
    pub jobs: Option<NonZeroUsize>,
    pub in_place: bool,
    pub(in crate::load) problems: Vec<ProblemConfig>,
    pub(super) defaults: Template,
    pub(in crate::load) excluded: Excluded,
    /// Each `dir` that is a pattern, and matches nothing.
    pub(in crate::load) idle_patterns: Vec<String>,
    /// Where the tool keeps its own files.
    pub state: PathBuf,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ConfigFile {
    out: Option<Spanned<WrittenPath>>,
    jobs: Option<NonZeroUsize>,
    #[serde(default)]
    in_place: bool,
    #[serde(default)]
    exclude: Vec<Spanned<String>>,
    defaults: Option<Spanned<Keys>>,
    #[serde(default)]
    problem: Vec<Spanned<Keys>>,
}

/// The same tables, in which placeholders can be filled whatever the key.
#[derive(Default, Deserialize)]
#[serde(default)]
struct UntypedFile {
    defaults: Option<toml::Table>,
    problem: Vec<toml::Table>,
}

impl Config {
    pub fn load(path: &Path) -> Result<Self> {
        parse(&read(path)?, path)
    }

    pub(super) fn empty_in(folder: &Path) -> Self {
        Self {
            file: None,
            out: folder.join("out"),
            jobs: None,
            in_place: false,
            problems: Vec::new(),
            defaults: Template::default(),
            excluded: Excluded::default(),
            idle_patterns: Vec::new(),
            state: folder.join(STATE_FOLDER),
        }
    }

    /// The folder that the config's paths start from. It is empty for the working folder.
    pub fn base(&self) -> &Path {
        self.file.as_deref().and_then(Path::parent).unwrap_or(Path::new(""))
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

/// With LF line ends, and no Ctrl-Z.
pub(super) fn plain_text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).trim_end_matches('\x1A').replace("\r\n", "\n").replace('\r', "\n")
}

pub fn parse(bytes: &[u8], path: &Path) -> Result<Config> {
    let text = &plain_text(bytes)[..];
    let at_line = |number: usize, message| say!("{path}: line {number}: {message}", path, number, message);
    let fault = |offset: usize, message: Message| {
        let line: String = line_at(text, offset).replace('\t', " ").chars().take(200).collect();
        let number = line_index(text, offset) + 1;
        Message::lines([at_line(number, message), format!("{number} | {line}").to_message()])
    };
    // A code page's letters do no harm in a comment.
    let lines =
        bytes.split(|byte| b"\r\n".contains(byte)).filter(|line| !line.trim_ascii().starts_with(b"#"));
    let mut garbled = lines.filter(|line| str::from_utf8(line).is_err()).map(String::from_utf8_lossy);
    if let Some(offset) = garbled.find_map(|line| text.find(line.trim_end_matches('\x1A'))) {
        return Err(
            fault(offset, say!("this line is not UTF-8\nSave the file with the encoding UTF-8.")).into()
        );
    }
    let file: ConfigFile = toml::from_str(text).map_err(|error| {
        let offset = error.span().map_or(0, |span| span.start);
        fault(offset, explained(error.message(), line_at(text, offset)))
    })?;

    let base = path.parent().unwrap_or(Path::new(""));
    let mut config = Config {
        file: Some(path.to_owned()),
        jobs: file.jobs,
        in_place: file.in_place,
        ..Config::empty_in(base)
    };
    if let Some(out) = file.out {
        config.out = out.get_ref().under(base).map_err(|message| fault(out.span().start, message))?;
    }
    config.excluded = Excluded {
        real_base: paths::real(&paths::tidy(base)),
        real_out: paths::real(&config.out),
        globs: Vec::new(),
    };
    for pattern in file.exclude {
        let glob = pattern.get_ref().trim_end_matches(['/', '\\']).parse::<Glob>();
        config.excluded.globs.push(glob.map_err(|message| fault(pattern.span().start, message))?);
    }
    // The place of a mistake is known only here. `keys` have their defaults.
    let check_description = |mut keys: Keys, problem: Option<usize>| {
        let Err(wrong) = keys.describe() else { return Ok(()) };
        let place = wrong.place(text, problem).unwrap_or(0..0);
        let number = line_index(text, place.start) + 1;
        Err(Message::lines([at_line(number, wrong.mistake.message), marked_line(text, place, number)]))
    };
    let defaults = file.defaults.as_ref().map(|keys| keys.get_ref().clone()).unwrap_or_default();
    check_description(Keys::default().with_defaults(defaults.clone()), None)?;
    for (position, keys) in file.problem.iter().enumerate() {
        check_description(keys.get_ref().clone().with_defaults(defaults.clone()), Some(position))?;
    }
    let untyped = if has_placeholder(text) { toml::from_str(text)? } else { UntypedFile::default() };
    if let Some(defaults) = file.defaults {
        if let Some(key) = defaults.get_ref().key_of_one_problem() {
            let message = say!("[defaults] cannot have `{key}`\nMove it under a line [[problem]].", key);
            return Err(fault(defaults.span().start, message).into());
        }
        config.defaults = Template::new(defaults.into_inner(), untyped.defaults);
    }
    let offsets: Vec<_> = file.problem.iter().map(|table| table.span().start).collect();
    let mut untyped = untyped.problem.into_iter();
    let tables: Vec<_> =
        file.problem.into_iter().map(|keys| Template::new(keys.into_inner(), untyped.next())).collect();
    config.add_problems(&tables, |table, message| fault(offsets[table], message))?;
    Ok(config)
}

fn line_at(text: &str, offset: usize) -> &str {
    text.split('\n').nth(line_index(text, offset)).unwrap_or_default()
}

fn line_index(text: &str, offset: usize) -> usize {
    text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}
