//! Names new tests the way that a folder already does.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::base::names::with_slashes;
use crate::load::ProblemConfig;

/// Runs of digits and of other characters, in turn.
fn pieces(path: &Path) -> Vec<String> {
    let text = with_slashes(path);
    let runs = text.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    runs.map(|run| String::from_utf8_lossy(run).into_owned()).collect()
}

/// The paths of `count` tests, given the inputs that exist, in natural order.
pub fn paths(config: &ProblemConfig, existing: &[&Path], count: usize) -> Vec<PathBuf> {
    let number = |piece: &String| piece.parse::<usize>().ok().filter(|_| piece.len() < 9);
    let mut all: Vec<_> = existing.iter().map(|&path| (path, pieces(path))).collect();
    all.retain(|(_, pieces)| pieces.iter().any(|piece| number(piece).is_some()));
    let Some((_, model)) = all.first().cloned() else {
        let extension = config.keys.input_ext.as_ref().map(|extension| extension.0.as_ref());
        let extension =
            extension.or(existing.first().and_then(|path| path.extension())).unwrap_or("INP".as_ref());
        let name = |number| {
            Path::new(&format!("Test{number:02}")).join(format!("{}.{}", config.name, extension.display()))
        };
        return (1..=count).map(name).collect();
    };
    all.retain(|(_, pieces)| pieces.len() == model.len());

    // The number that counts the tests is the one that varies; with one test, that of its folder or the last.
    let numbers: Vec<_> = (0..model.len()).filter(|&at| number(&model[at]).is_some()).collect();
    let varying: Vec<_> =
        numbers.iter().copied().filter(|&at| all.iter().any(|(_, other)| other[at] != model[at])).collect();
    let in_folder = numbers.iter().rfind(|&&at| model[at..].iter().any(|piece| piece.contains('/')));
    let counter = *varying.last().or(in_folder).unwrap_or(&numbers[numbers.len() - 1]);
    let follows = |at: usize| {
        at == counter
            || varying.contains(&at)
                && all.iter().all(|(_, other)| number(&other[at]) == number(&other[counter]))
    };

    let taken: HashMap<_, _> =
        all.iter().rev().filter_map(|(path, pieces)| Some((number(&pieces[counter])?, *path))).collect();
    let first = usize::from(!taken.contains_key(&0));
    let slots: Vec<_> = numbers.iter().copied().filter(|&at| follows(at)).collect();
    let path = |test: usize| {
        let mut pieces = model.clone();
        slots.iter().for_each(|&at| pieces[at] = format!("{test:0width$}", width = model[at].len()));
        taken
            .get(&test)
            .map_or_else(|| Path::new(&pieces.concat()).iter().collect(), |path| path.to_path_buf())
    };
    (first..first + count).map(path).collect()
}
