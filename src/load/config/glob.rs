//! The patterns of `files`, alone and by the thousand.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;
use std::str::FromStr;
use std::sync::Arc;

use globset::{ErrorKind, GlobBuilder, GlobMatcher};

use crate::base::names::{folded, with_slashes};
use crate::base::{Message, say};

/// A pattern for file names, blind to case.
#[derive(Clone, Debug)]
pub struct Glob {
    matcher: Arc<GlobMatcher>,
    /// It was written with `./` in front, and only a whole path matches.
    is_path: bool,
}

impl Glob {
    pub fn text(&self) -> &str {
        self.matcher.glob().glob()
    }

    pub fn is_star(&self) -> bool {
        self.text() == "*"
    }

    /// Tries the file's name, then its path below the problem's folder.
    pub fn matches(&self, relative: &Path) -> bool {
        !self.is_path && relative.file_name().is_some_and(|name| self.matcher.is_match(folded(name)))
            || self.matcher.is_match(folded(with_slashes(relative)))
    }

    /// The files that it names one by one, as `{1,2}.in` does. Empty if it has a wildcard.
    pub fn names(&self) -> Vec<Self> {
        let text = self.text();
        let parts = text.split_once('{').and_then(|(start, rest)| Some((start, rest.split_once('}')?)));
        let Some((start, (list, end))) = parts else { return Vec::new() };
        if text.contains(['*', '?', '[']) || text.matches('{').count() > 1 {
            return Vec::new();
        }
        let root = if self.is_path { "./" } else { "" };
        list.split(',').filter_map(|item| format!("{root}{start}{item}{end}").parse().ok()).collect()
    }

    /// How every name that it matches starts, once folded.
    pub fn prefix(&self) -> &str {
        self.text().split(['*', '?', '[', '{']).next().unwrap_or_default()
    }

    /// Lists of plain pieces. A path that matches holds all the pieces of some list.
    fn pieces(&self) -> Vec<Vec<&str>> {
        let text = self.text();
        let list = text.strip_prefix('{').and_then(|rest| rest.strip_suffix('}'));
        match list.filter(|list| !list.contains(['[', '{', '}'])) {
            Some(list) => list.split(',').map(plain_pieces).collect(),
            None => vec![plain_pieces(text)],
        }
    }
}

/// The plain pieces before and after all brackets. A `/` is not plain, since `**/` may match nothing.
fn plain_pieces(pattern: &str) -> Vec<&str> {
    let ends = [pattern.split(['[', '{']).next(), pattern.rsplit_once([']', '}']).map(|(_, end)| end)];
    let pieces = ends.into_iter().flatten().flat_map(|end| end.split(['*', '?', '/']));
    pieces.filter(|piece| !piece.is_empty()).collect()
}

impl FromStr for Glob {
    type Err = Message;

    fn from_str(written: &str) -> Result<Self, Message> {
        let pattern = folded(written).replace('\\', "/");
        let path = pattern.strip_prefix("./");
        let error = match GlobBuilder::new(path.unwrap_or(&pattern)).build() {
            Ok(glob) => return Ok(Self { matcher: glob.compile_matcher().into(), is_path: path.is_some() }),
            Err(error) => error,
        };
        Err(match error.kind() {
            ErrorKind::UnclosedClass | ErrorKind::UnclosedAlternates | ErrorKind::UnopenedAlternates => say!(
                "the brackets in the pattern `{pattern}` do not match\nClose each `[` with `]`, and each `{{` with `}}`.",
                pattern = written
            ),
            other => say!(
                "the pattern `{pattern}` is not valid: {reason}",
                pattern = written,
                reason = other.to_string()
            ),
        })
    }
}

/// Finds the patterns that match a file, and tries only the patterns whose rarest piece is in its path.
///
/// A `GlobSet` would try in turn all the patterns that end in one extension.
pub struct GlobIndex {
    globs: Vec<Option<Glob>>,
    /// A pattern with no piece is kept under the empty piece.
    by_piece: HashMap<Vec<u8>, Vec<usize>>,
    lengths: BTreeSet<usize>,
}

impl GlobIndex {
    /// `None` matches every file.
    pub fn new(globs: Vec<Option<Glob>>) -> Self {
        let lists: Vec<_> =
            globs.iter().map(|glob| glob.as_ref().map_or(vec![vec![]], Glob::pieces)).collect();
        let mut counts = HashMap::<_, usize>::new();
        for piece in lists.iter().flatten().flatten() {
            *counts.entry(piece).or_default() += 1;
        }
        let mut by_piece = HashMap::<Vec<u8>, Vec<_>>::new();
        for (index, alternatives) in lists.iter().enumerate() {
            for pieces in alternatives {
                let rarest = pieces.iter().min_by_key(|piece| (counts[piece], usize::MAX - piece.len()));
                by_piece.entry(rarest.copied().unwrap_or_default().into()).or_default().push(index);
            }
        }
        let lengths = by_piece.keys().map(Vec::len).filter(|&length| length > 0).collect();
        Self { globs, by_piece, lengths }
    }

    /// The indices of the patterns that match, in order.
    pub fn matching(&self, relative: &Path) -> Vec<usize> {
        let path = folded(with_slashes(relative));
        let pieces = self.lengths.iter().flat_map(|&length| path.as_bytes().windows(length)).chain([&[][..]]);
        let tried: BTreeSet<_> =
            pieces.filter_map(|piece| self.by_piece.get(piece)).flatten().copied().collect();
        let matches = |&index: &usize| self.globs[index].as_ref().is_none_or(|glob| glob.matches(relative));
        tried.into_iter().filter(matches).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_index_finds_what_trying_every_pattern_finds() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut text = |parts: &str| -> String {
            let parts: Vec<_> = parts.split(' ').collect();
            (0..random.usize(1..5)).map(|_| parts[random.usize(..parts.len())]).collect()
        };
        let patterns =
            (0..400).map(|_| text("a B ề . , * ? / **/ /** [ab] [!a] []] ] {a,b.} {*a,/b,} {a,{b,.}}"));
        let globs: Vec<_> = patterns.map(|pattern| pattern.parse::<Glob>().ok()).collect();
        let index = GlobIndex::new(globs.clone());
        for _ in 0..300 {
            let path = text("A b Ề . , ] a/ b/b");
            let matches = |&at: &usize| globs[at].as_ref().is_none_or(|glob| glob.matches(path.as_ref()));
            assert_eq!(index.matching(path.as_ref()), Vec::from_iter((0..400).filter(matches)), "{path}");
        }
    }
}
