//! Changes a config, and keeps the rest of it byte for byte: comments, order, line ends and the encoding.

use std::collections::{HashMap, HashSet, VecDeque};
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::Result;
use toml_edit::{ArrayOfTables, DocumentMut, Item, Value};

use super::file::{Config, parse, plain_text};
use super::problem::ProblemConfig;
use super::template::has_placeholder;
use crate::base::names::with_slashes;
use crate::base::{cannot_read, fail, paths};
use crate::model::ProgramSpec;
use crate::os::{self, Audience};
use crate::store::{NO_SUBJECT, Writer};
use crate::text;

pub struct ConfigEdit {
    pub config: Config,
    file: PathBuf,
    /// The first bytes of the file, which tell its encoding.
    start: Vec<u8>,
    /// The file with no BOM, and never in UTF-16.
    old: Vec<u8>,
    document: DocumentMut,
    /// Tables to come after all that the file has.
    added: String,
}

impl ConfigEdit {
    pub fn open(file: &Path) -> Result<Self> {
        let mut bytes = Vec::new();
        os::open_regular(file)
            .and_then(|mut file| file.read_to_end(&mut bytes))
            .map_err(cannot_read(file))?;
        let mut old = Vec::new();
        text::decoded(&bytes[..]).read_to_end(&mut old)?;
        let config = parse(&old, file)?;
        let document = plain_text(&old).parse()?;
        bytes.truncate(3);
        Ok(Self { config, file: file.to_owned(), start: bytes, old, document, added: String::new() })
    }

    /// `tables` is TOML with one `[[problem]]` or more.
    pub fn append(&mut self, tables: &str) -> Result<()> {
        // TOML lets no table join a list that is written as `problem = [{ … }]`.
        let Some(list) = self.document.get_mut("problem").and_then(Item::as_array_mut) else {
            self.added += tables;
            return Ok(());
        };
        let new: DocumentMut = tables.parse()?;
        for table in new.get("problem").and_then(Item::as_array_of_tables).into_iter().flatten() {
            list.push(table.clone().into_inline_table());
        }
        Ok(())
    }

    /// Writes each candidate as the `solution` of the problem of that name, and returns how many it has written.
    pub fn pin(&mut self, confirmed: &HashMap<&str, &ProgramSpec>) -> Result<usize> {
        let mut solutions = HashMap::new();
        let mut folders = HashSet::new();
        for problem in &self.config.problems {
            if let Some(solution) =
                confirmed.get(&problem.name[..]).and_then(|spec| self.as_written(problem, spec))
            {
                solutions.insert(&problem.name, solution);
                folders.insert(&problem.real_dir);
            }
        }
        let mut plain_tables = ArrayOfTables::new();
        // A plain `dir` takes its folder out of every pattern, so each problem of that folder needs a table.
        for problem in self.config.problems.iter().filter(|problem| folders.contains(&problem.real_dir)) {
            let (Some(source), Some(dir)) = (problem.keys.source, &problem.keys.dir) else { continue };
            let original = &mut self.document["problem"][source.table];
            let mut copy = original.clone();
            let table = if source.is_pattern { &mut copy } else { original };
            if let Some(solution) = solutions.get(&problem.name) {
                set(&mut table["solution"], solution.clone());
            }
            if source.is_pattern
                && let Ok(mut table) = copy.into_table()
            {
                table.insert("dir", toml_edit::value(dir.text()));
                table.decor_mut().clear();
                table.set_position(None);
                plain_tables.push(table);
            }
        }
        let count = solutions.len();
        // One at a time, since the tables inside each copy keep the positions of the originals.
        for table in plain_tables {
            let mut document = DocumentMut::new();
            document["problem"] = Item::ArrayOfTables([table].into_iter().collect());
            self.append(&format!("\n{}", document.to_string().trim_start()))?;
        }
        Ok(count)
    }

    /// The entry of `candidates` that `solution` was made from, with its flags.
    fn as_written(&self, problem: &ProblemConfig, solution: &ProgramSpec) -> Option<Value> {
        let candidates = &problem.keys.candidates;
        let position = candidates.iter().position(|key| key.spec() == *solution)?;
        let own = self.document.get("problem")?.get(problem.keys.source?.table)?.get("candidates");
        let entry = own.and_then(|list| list.get(position));
        let entry = entry.or_else(|| self.document.get("defaults")?.get("candidates")?.get(position))?;
        if entry.as_str().is_some_and(has_placeholder)
            && let Ok(file) = candidates[position].file.strip_prefix(self.config.base())
        {
            return Some(with_slashes(file).into());
        }
        entry.clone().into_value().ok()
    }

    pub fn text(&self) -> String {
        let mut text = self.document.to_string();
        if !text.is_empty() && !text.ends_with('\n') {
            text.push('\n');
        }
        text + &self.added
    }

    /// The old file is backed up.
    pub fn save(&self, writer: &Writer) -> Result<()> {
        let file = &self.file;
        let new = with_old_lines(&self.text(), &self.old);
        let edited = parse(&new, file)?;
        let names: HashSet<_> = edited.problems.iter().map(|problem| &problem.name).collect();
        if let Some(lost) = self.config.problems.iter().find(|problem| !names.contains(&problem.name)) {
            fail!(
                "{file} is not changed, because it would lose the problem {name}\n\
                 Edit the file by hand.",
                name = lost.name,
                file
            );
        }
        let utf16 = |bytes: fn(u16) -> [u8; 2]| -> Vec<u8> {
            format!("\u{FEFF}{}", String::from_utf8_lossy(&new)).encode_utf16().flat_map(bytes).collect()
        };
        let bytes = match self.start[..] {
            [0xFF, 0xFE, ..] => utf16(u16::to_le_bytes),
            [0xFE, 0xFF, ..] => utf16(u16::to_be_bytes),
            [0xEF, 0xBB, 0xBF] => [&self.start[..], &new].concat(),
            _ => new,
        };
        let target = if file.is_symlink() { paths::real(file) } else { file.clone() };
        Ok(writer.write(&target, &bytes, NO_SUBJECT, Audience::EVERYONE)?)
    }
}

/// The comment after an old value stays.
fn set(item: &mut Item, mut value: Value) {
    *value.decor_mut() = item.as_value().map(|old| old.decor().clone()).unwrap_or_default();
    *item = Item::Value(value);
}

/// Each line that `old` has too keeps its bytes, which in a comment may be of any code page. A new line ends as the
/// first old line does.
fn with_old_lines(text: &str, old: &[u8]) -> Vec<u8> {
    let length = old.iter().rposition(|&byte| byte != 0x1A).map_or(0, |last| last + 1);
    let (old, end_marks) = old.split_at(length);
    let separator = if old.contains(&b'\r') && !old.contains(&b'\n') { b'\r' } else { b'\n' };
    let lines = || old.split_inclusive(move |&byte| byte == separator);
    let is_crlf = lines().next().is_some_and(|line| line.ends_with(b"\r\n"));
    let line_end = if is_crlf { vec![b'\r', b'\n'] } else { vec![separator] };
    let mut by_text = HashMap::<_, VecDeque<_>>::new();
    for line in lines() {
        let text = String::from_utf8_lossy(line).trim_end_matches(['\r', '\n']).to_owned();
        by_text.entry(text).or_default().push_back(line);
    }
    let mut bytes = Vec::new();
    for line in text.lines() {
        let line = by_text.get_mut(line).and_then(VecDeque::pop_front).unwrap_or(line.as_bytes());
        bytes.extend(line);
        if !line.ends_with(&[separator]) {
            bytes.extend(&line_end);
        }
    }
    bytes.extend(end_marks);
    bytes
}
