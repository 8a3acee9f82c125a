//! What the answers of inputs are called.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use crate::base::names::{folded, path_key, unicode};
use crate::formats::PackageSettings;
use crate::load::config::{Extension, Keys};
use crate::model::Layout;
use crate::store::ListedFile;

/// The names that the answers of one problem may have.
pub struct Naming<'a> {
    pub layout: &'a Layout,
    output_ext: Option<&'a Extension>,
    /// How many answers here follow each of the layout's rules.
    followers: HashMap<usize, usize>,
    /// What a package calls a test's input, and its answers.
    input_file: Option<&'a String>,
    output_files: &'a [String],
}

impl<'a> Naming<'a> {
    /// A pattern beats an extension, and a key beats the package.
    pub fn new(layout: &'a Layout, keys: &'a Keys, package: &'a PackageSettings) -> Self {
        let has_pattern = keys.output_pattern.is_some();
        Self {
            layout,
            output_ext: if has_pattern { None } else { keys.output_ext.as_ref() },
            followers: HashMap::new(),
            input_file: if has_pattern { None } else { package.input_files.first() },
            output_files: if keys.output_file.is_some() { &[] } else { &package.output_files },
        }
    }

    /// Makes new answers be named like the answers in the first of `places` that has any.
    pub fn follow(&mut self, inputs: &[&ListedFile], places: &[&ExistingAnswers]) {
        for existing in places.iter().filter(|existing| !existing.is_empty()) {
            let followed = inputs.par_iter().flat_map_iter(|ListedFile { relative, .. }| {
                self.layout.answers(relative).filter(|(_, name)| existing.find(relative, name).is_some())
            });
            for rule in followed.map(|(rule, _)| rule).collect::<Vec<_>>() {
                *self.followers.entry(rule).or_default() += 1;
            }
            if !self.followers.is_empty() {
                return;
            }
        }
    }

    /// The names that the answer of `input` may have, at least one. The first is for a new answer.
    pub fn names(&self, input: &Path) -> Vec<PathBuf> {
        if let Some(extension) = self.output_ext {
            return vec![input.with_extension(&extension.0)];
        }
        let mut names: Vec<_> = self.layout.answers(input).collect();
        if let Some(declared) = self.declared(input) {
            return [declared].into_iter().chain(names.into_iter().map(|(_, name)| name).take(1)).collect();
        }
        if names.is_empty() {
            return vec![input.with_extension("out")];
        }
        names.sort_by_key(|(rule, _)| Reverse(self.followers.get(rule)));
        names.into_iter().map(|(_, name)| name).collect()
    }

    /// The names of which no rule says which is the answer of `input`.
    pub fn rival_names(&self, input: &Path) -> Vec<PathBuf> {
        let mut names = self.declared(input).map_or_else(|| self.names(input), |name| vec![name]);
        names.retain(|name| self.other_outputs(input).all(|other| path_key(&other) != path_key(name)));
        names
    }

    /// The package's name for the answer of `input`, unless it is the usual name.
    fn declared(&self, input: &Path) -> Option<PathBuf> {
        let answer = self.output_files.first()?;
        let name = folded(input.file_name()?);
        let is_usual = folded(answer) == folded(Path::new(&name).with_extension("out"));
        let is_declared = name == folded(self.input_file?) && name != folded(answer);
        if is_declared && !is_usual { Some(input.with_file_name(answer)) } else { None }
    }

    /// The answers for a package's other output files. Tests that share a folder each have their own.
    pub fn other_outputs(&self, input: &Path) -> impl Iterator<Item = PathBuf> {
        let is_alone =
            || self.input_file.is_some_and(|name| input.file_name().map(folded) == Some(folded(name)));
        let names = self.output_files.iter().skip(1);
        names
            .map(move |name| if is_alone() { input.with_file_name(name) } else { input.with_extension(name) })
    }

    pub fn could_be_answer(&self, path: &Path) -> bool {
        let is = |name: &str| path.extension().is_some_and(|extension| folded(extension) == folded(name));
        let is_declared = |name: &String| {
            let file = path.file_name().map(folded).unwrap_or_default();
            file == folded(name) || file.ends_with(&format!(".{}", folded(name)))
        };
        match self.output_ext {
            _ if self.output_files.iter().any(is_declared) => true,
            Some(extension) => is(&extension.0),
            None => self.layout.could_be_answer(path) || is("out") || is("ans"),
        }
    }
}

/// Equal for two paths in one folder whose names differ only in case.
pub fn twin_key(path: &Path) -> String {
    let mut key = path.parent().map(unicode).unwrap_or_default();
    key.push('/');
    key + &path.file_name().map(folded).unwrap_or_default()
}

/// The answers that exist below one folder, and the folders that hold them, by their folded paths.
#[derive(Default)]
pub struct ExistingAnswers<'a> {
    files: HashMap<String, Vec<&'a Path>>,
    folders: HashMap<String, &'a Path>,
}

impl<'a> ExistingAnswers<'a> {
    pub fn among(files: &'a [ListedFile], naming: &Naming) -> Self {
        let mut existing = Self::default();
        for path in files.iter().map(|file| &*file.relative).filter(|path| naming.could_be_answer(path)) {
            existing.files.entry(path_key(path)).or_insert_with(|| Vec::with_capacity(1)).push(path);
            existing.folders.extend(path.parent().map(|folder| (path_key(folder), folder)));
        }
        existing
    }

    pub fn is_empty(&self) -> bool {
        self.files.is_empty()
    }

    /// The file called `name`, or else a file that differs only in case, below the folders that it shares with `input`.
    pub fn find(&self, input: &Path, name: &Path) -> Option<&'a Path> {
        self.twins(input, name).into_iter().min_by_key(|&twin| (twin != name, twin))
    }

    /// All the files that [`Self::find`] chooses from.
    pub fn twins(&self, input: &Path, name: &Path) -> Vec<&'a Path> {
        let Some(twins) = self.files.get(&path_key(name)) else { return Vec::new() };
        let shared = shared_folder(input, name);
        twins.iter().copied().filter(|twin| twin.starts_with(shared)).collect()
    }

    /// A new answer goes into `Output` if that is there, and makes no `output` beside it.
    pub fn respelled(&self, input: &Path, name: PathBuf) -> PathBuf {
        if name.parent() != input.parent()
            && let Some(folder) = name.parent().and_then(|folder| self.folders.get(&path_key(folder)))
            && folder.starts_with(shared_folder(input, &name))
        {
            return folder.join(name.file_name().unwrap_or_default());
        }
        name
    }
}

fn shared_folder<'a>(input: &'a Path, answer: &Path) -> &'a Path {
    input.ancestors().skip(1).find(|folder| answer.starts_with(folder)).unwrap_or(Path::new(""))
}
