//! The names of inputs and answers, with the parts that vary left open. Blind to case.

use std::fmt;
use std::path::{Path, PathBuf, is_separator};
use std::str::FromStr;

use bstr::{ByteSlice, ByteVec};

use crate::base::names::{folded, is_plain};
use crate::base::{Message, say};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pattern {
    pieces: Vec<Piece>,
    /// It is a whole path below a problem's folder. Otherwise it is a file's name, at any depth.
    pub is_path: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Piece {
    Plain(String),
    /// `*`
    Anything,
    /// `#`
    Number,
    /// `?`: any letters and digits.
    Word,
}

impl Pattern {
    pub fn of_name(text: &str) -> Self {
        let piece = |run: &[u8]| match run {
            b"*" => Piece::Anything,
            b"#" => Piece::Number,
            b"?" => Piece::Word,
            _ => Piece::Plain(run.to_str_lossy().into()),
        };
        let runs = text.as_bytes().chunk_by(|a, b| !b"*#?".contains(a) && !b"*#?".contains(b));
        Self { pieces: runs.map(piece).collect(), is_path: false }
    }

    pub fn exactly(name: &str) -> Self {
        Self { pieces: vec![Piece::Plain(name.into())], is_path: false }
    }

    /// The one name that it matches, if nothing is left open.
    pub fn only_name(&self) -> Option<&str> {
        if let [Piece::Plain(name)] = &self.pieces[..] { Some(name) } else { None }
    }

    pub fn has_number(&self) -> bool {
        self.pieces.contains(&Piece::Number)
    }

    /// How much of a file's name, and of its whole path, is spelled out.
    pub fn strictness(&self) -> (usize, usize) {
        let plain: String = self.pieces.iter().filter_map(Piece::plain).collect();
        (plain.rsplit('/').next().unwrap_or_default().len(), plain.len())
    }

    pub fn matches(&self, relative: &Path) -> bool {
        split(&self.pieces, self.subject(relative), &mut |_| {})
    }

    /// Tells whether `path` would match from some folder on its way.
    pub fn matches_end(&self, path: &Path) -> bool {
        let mut folders = path.ancestors().skip(1);
        folders.any(|folder| path.strip_prefix(folder).is_ok_and(|rest| self.matches(rest)))
    }

    /// What a `*` at its start stands for.
    pub fn start_of(&self, relative: &Path) -> Option<String> {
        if self.pieces.first() != Some(&Piece::Anything) {
            return None;
        }
        let parts = self.parts(relative)?;
        Some(parts[0].to_str_lossy().into())
    }

    /// The path whose `*` is `text`.
    pub fn filled(&self, text: &str) -> PathBuf {
        let path: String = self.pieces.iter().map(|piece| piece.plain().unwrap_or(text)).collect();
        Path::new(&path).iter().collect()
    }

    /// Renames `relative` from this pattern to the pattern `other`. A name follows its model's case; a path is as spelled.
    pub fn translate(&self, relative: &Path, other: &Self) -> Option<PathBuf> {
        let parts = self.parts(relative)?;
        let of_kind = |is_plain| {
            let pairs = self.pieces.iter().zip(&parts);
            pairs.filter(move |(piece, _)| piece.plain().is_some() == is_plain).map(|(_, part)| *part)
        };
        let mut models = of_kind(true);
        let mut open = of_kind(false);
        let mut text = Vec::new();
        for piece in &other.pieces {
            match piece.plain() {
                Some(plain) if other.is_path => text.push_str(plain),
                Some(plain) => {
                    text.push_str(in_case_of(&models.next().unwrap_or_default().to_str_lossy(), plain))
                }
                None => text.push_str(open.next()?),
            }
        }
        // What `*` stands for must not lead out of the folder.
        let mut names = text.split(|&byte| is_separator(byte.into()));
        if names.any(|name| matches!(name, b"" | b"." | b"..")) {
            return None;
        }
        let path = text.into_path_buf_lossy();
        Some(if other.is_path { path.iter().collect() } else { relative.with_file_name(path) })
    }

    fn subject<'a>(&self, relative: &'a Path) -> &'a [u8] {
        if self.is_path { relative.as_os_str() } else { relative.file_name().unwrap_or_default() }
            .as_encoded_bytes()
    }

    fn parts<'a>(&self, relative: &'a Path) -> Option<Vec<&'a [u8]>> {
        let mut parts = Vec::new();
        split(&self.pieces, self.subject(relative), &mut |part| parts.push(part)).then_some(parts)
    }
}

impl Piece {
    fn plain(&self) -> Option<&str> {
        if let Self::Plain(text) = self { Some(text) } else { None }
    }
}

/// Tells whether `text` is made of `pieces`, and only then hands over its parts. Works from the end, where names differ.
fn split<'a>(pieces: &[Piece], text: &'a [u8], found: &mut impl FnMut(&'a [u8])) -> bool {
    let Some((last, earlier)) = pieces.split_last() else { return text.is_empty() };
    let run = |is_fit: fn(&u8) -> bool| text.iter().rev().take_while(|byte| is_fit(byte)).count();
    let mut lengths = match last {
        Piece::Plain(plain) if plain.is_ascii() => plain.len()..=plain.len(),
        // Diacritics may be spelled in more bytes, or in fewer.
        Piece::Plain(plain) => 1..=3 * plain.len(),
        Piece::Anything if earlier.is_empty() => text.len()..=text.len(),
        Piece::Anything => 0..=text.len(),
        Piece::Number => 1..=run(u8::is_ascii_digit),
        Piece::Word => 0..=run(u8::is_ascii_alphanumeric),
    };
    lengths.any(|length| {
        let Some(start) = text.len().checked_sub(length) else { return false };
        let (before, part) = text.split_at(start);
        let fits = last.plain().is_none_or(|plain| is_same(part, plain)) && split(earlier, before, found);
        if fits {
            found(part);
        }
        fits
    })
}

fn is_same(part: &[u8], plain: &str) -> bool {
    if !plain.is_ascii() {
        return part.to_str().is_ok_and(|part| folded(part.replace(is_separator, "/")) == folded(plain));
    }
    let mut pairs = part.iter().zip(plain.as_bytes());
    pairs.all(|(found, wanted)| {
        found.eq_ignore_ascii_case(wanted) || *wanted == b'/' && is_separator((*found).into())
    })
}

/// `Inp` and `out` give `Out`; the model's last letter rules the rest.
pub fn in_case_of(model: &str, lower_case: &str) -> String {
    let mut capitals = model.chars().filter(|letter| letter.is_alphabetic()).map(char::is_uppercase);
    let mut is_capital = false;
    let follow = |letter: char| {
        if letter.is_alphabetic() {
            is_capital = capitals.next().unwrap_or(is_capital);
        }
        if is_capital { letter.to_ascii_uppercase() } else { letter }
    };
    lower_case.chars().map(follow).collect()
}

/// A path with one `*`, as `input_pattern` is.
impl FromStr for Pattern {
    type Err = Message;

    fn from_str(written: &str) -> Result<Self, Message> {
        let text = written.replace('\\', "/");
        let text = text.trim_start_matches("./");
        match text.split_once('*') {
            Some((start, end)) if !end.contains('*') && text.split('/').all(is_plain) => {
                let pieces = vec![Piece::Plain(start.into()), Piece::Anything, Piece::Plain(end.into())];
                Ok(Self { pieces, is_path: true })
            }
            _ => Err(say!(
                "expected a path with one `*`, found `{written}`\n\
                 It starts in the problem's folder, as in `input/input*.txt`.",
                written
            )),
        }
    }
}

/// As a pattern for `files`.
impl fmt::Display for Pattern {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.pieces.iter().try_for_each(|piece| match piece {
            Piece::Plain(plain) => formatter.write_str(plain),
            Piece::Anything => formatter.write_str("*"),
            Piece::Number => formatter.write_str("[0-9]*"),
            Piece::Word => Ok(()),
        })
    }
}
