//! What the answers of inputs are called.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::base::names::{folded, unicode};
use crate::load::config::Extension;
use crate::model::number_after;
use crate::store::ListedFile;

/// The names that the answers of one problem may have.
pub struct Naming<'a> {
    pub output_ext: Option<&'a Extension>,
    /// The numbered answers here are `NAME.AN0`, not `NAME.OU0`.
    pub prefers_an: bool,
    /// What a package calls a test's input, and its answers.
    pub input_file: Option<&'a String>,
    pub output_files: &'a [String],
}

impl Naming<'_> {
    pub fn uses_an(files: &[ListedFile]) -> bool {
        files.iter().any(|file| number_after("an", &file.relative).is_some())
    }

    /// The name for a new answer, and the other one that an existing answer may have.
    pub fn names(&self, input: &Path) -> (PathBuf, Option<PathBuf>) {
        if let Some(extension) = self.output_ext {
            return (input.with_extension(&extension.0), None);
        }
        let model = input.extension().map(unicode).unwrap_or_default();
        let named = |extension: &str| input.with_extension(in_case_of(&model, extension));
        if let Some(declared) = self.declared(input) {
            return (declared, Some(named("out")));
        }
        match number_after("in", input) {
            Some(number) => {
                let (ou, an) = (named(&format!("ou{number}")), named(&format!("an{number}")));
                if self.prefers_an { (an, Some(ou)) } else { (ou, Some(an)) }
            }
            None => (named("out"), Some(named("ans"))),
        }
    }

    /// The package's name for the answer of `input`, where that is not the usual one.
    fn declared(&self, input: &Path) -> Option<PathBuf> {
        let (name, own) = (self.output_files.first()?, folded(input.file_name()?));
        let is_usual = folded(name) == folded(Path::new(&own).with_extension("out"));
        (own == folded(self.input_file?) && own != folded(name) && !is_usual)
            .then(|| input.with_file_name(name))
    }

    /// The answers for a package's other output files. Tests that share a folder each have their own.
    pub fn further(&self, input: &Path) -> impl Iterator<Item = PathBuf> {
        let is_alone =
            || self.input_file.is_some_and(|name| input.file_name().map(folded) == Some(folded(name)));
        let names = self.output_files.iter().skip(1);
        names
            .map(move |name| if is_alone() { input.with_file_name(name) } else { input.with_extension(name) })
    }

    pub fn could_be_answer(&self, path: &Path) -> bool {
        let is = |name: &str| path.extension().is_some_and(|extension| folded(extension) == folded(name));
        let is_declared = |name: &String| {
            let (own, name) = (path.file_name().map(folded).unwrap_or_default(), folded(name));
            own == name || own.ends_with(&format!(".{name}"))
        };
        match self.output_ext {
            _ if self.output_files.iter().any(is_declared) => true,
            Some(extension) => is(&extension.0),
            None => is("out") || is("ans") || number_after("ou", path).or(number_after("an", path)).is_some(),
        }
    }
}

/// `Inp` and `out` give `Out`; the model's last letter rules the rest.
fn in_case_of(model: &str, lower_case: &str) -> String {
    let mut capitals = model.chars().filter(|letter| letter.is_alphabetic()).map(char::is_uppercase);
    let mut is_capital = false;
    let follow = |letter: char| {
        is_capital = capitals.next().unwrap_or(is_capital);
        if is_capital { letter.to_ascii_uppercase() } else { letter }
    };
    lower_case.chars().map(follow).collect()
}

/// Equal for two paths in one folder whose names differ only in case.
pub fn twin_key(path: &Path) -> String {
    let mut key = path.parent().map(unicode).unwrap_or_default();
    key.push('/');
    key + &path.file_name().map(folded).unwrap_or_default()
}

/// The answers that exist below one folder.
pub struct ExistingAnswers<'a>(HashMap<String, Vec<&'a Path>>);

impl<'a> ExistingAnswers<'a> {
    pub fn among(files: &'a [ListedFile], naming: &Naming) -> Self {
        let mut twins = HashMap::<_, Vec<_>>::new();
        for file in files.iter().filter(|file| naming.could_be_answer(&file.relative)) {
            twins
                .entry(twin_key(&file.relative))
                .or_insert_with(|| Vec::with_capacity(1))
                .push(file.relative.as_path());
        }
        Self(twins)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The file called `name`, or else one whose name differs only in case.
    pub fn find(&self, name: &Path) -> Option<&'a Path> {
        self.0.get(&twin_key(name))?.iter().copied().min_by_key(|&twin| (twin != name, twin))
    }
}
