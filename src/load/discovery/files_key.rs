//! Writes the `files` that keeps a problem's inputs from the others below its folder.

use std::path::Path;

use super::stems;
use super::tree::Input;
use crate::base::names::{folded, path_key, with_slashes};
use crate::load::config::Glob;

/// The files below one folder that a problem there could take.
pub struct Rivals<'a> {
    dir: &'a Path,
    /// Each file is here by its folded name and by its folded path, since a pattern tries both. Sorted.
    all: Vec<(String, &'a Path)>,
}

impl<'a> Rivals<'a> {
    pub fn new(dir: &'a Path, inputs: impl Iterator<Item = &'a Input>) -> Self {
        let paths = inputs.filter_map(|input| input.path.strip_prefix(dir).ok());
        let mut all: Vec<_> =
            paths.flat_map(|path| [(folded(file_name(path)), path), (path_key(path), path)]).collect();
        all.sort_unstable();
        all.dedup();
        Self { dir, all }
    }

    /// The shortest pattern that takes the `inputs` of the problem `name`, and no others.
    pub fn pattern(&self, name: &str, inputs: &[&Input]) -> String {
        let paths: Vec<_> =
            inputs.iter().filter_map(|input| input.path.strip_prefix(self.dir).ok()).collect();
        let wanted: std::collections::HashSet<_> = paths.iter().collect();
        let is_exact = |pattern: &String| {
            pattern.parse::<Glob>().is_ok_and(|glob| {
                let later = &self.all[self.all.partition_point(|(text, _)| text.as_str() < glob.prefix())..];
                let mut near = later.iter().take_while(|(text, _)| text.starts_with(glob.prefix()));
                paths.iter().all(|path| glob.matches(path))
                    && !near.any(|(_, path)| !wanted.contains(path) && glob.matches(path))
            })
        };
        let mut names: Vec<_> = paths.iter().map(|path| escaped(&file_name(path))).collect();
        names.dedup_by_key(|name| folded(name));
        let any = inputs[0].names.inputs.to_string().replace(".in[0-9]*", ".in*");
        let name = escaped(name);
        let end = any.trim_start_matches('*');
        let start = stems::before_number(&inputs[0].stem).map_or(name.clone(), escaped);
        let guesses = [
            names[0].clone(),
            format!("{name}{any}"),
            format!("{start}[0-9]*{end}"),
            format!("{name}{end}"),
            format!("*/{}", names[0]),
            format!("*/{name}{any}"),
            one_of(&names),
        ];
        let by_path = || Vec::from_iter(paths.iter().map(|path| escaped(&with_slashes(path))));
        guesses.into_iter().find(is_exact).unwrap_or_else(|| format!("./{}", one_of(&by_path())))
    }
}

fn file_name(input: &Path) -> String {
    input.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

pub fn escaped(name: &str) -> String {
    globset::escape(name).replace(',', "[,]").replace('\\', "?")
}

fn one_of(patterns: &[String]) -> String {
    if let [only] = patterns { only.clone() } else { format!("{{{}}}", patterns.join(",")) }
}
