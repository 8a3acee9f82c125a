//! Every file that a program may use, as far as its text tells. Nothing is built.
//!
//! A build takes only the files that fit. This takes each one that is named, and also each place where one could
//! appear or has been deleted.

use std::collections::{HashMap, HashSet};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::read::read_text;
use super::testlib::{self, is_testlib};
use super::thinning::GAP;
use super::tokens::{Token, tokenize};
use super::{SourceFile, Use};
use crate::base::names::{folded, unicode};
use crate::base::paths::{self, folder_of};
use crate::model::{Language, ProgramSpec};
use crate::os;
use crate::program::languages::support;
use crate::program::purpose::LISTERS;

/// A longer string is no path.
const LONGEST_PATH: usize = 300;
const LONGEST_SCRIPT: u64 = 1 << 20;
/// The options that name a folder to search.
pub const SEARCH_OPTIONS: [&str; 4] = ["-I", "-L", "-Fu", "-Fi"];
const SEARCH_VARIABLES: [&str; 5] =
    ["CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "PYTHONPATH", "CLASSPATH"];

/// What the programs of one problem may use. No path need exist.
#[derive(Default)]
pub struct Reach {
    /// Sources, headers and modules.
    pub code: HashSet<PathBuf>,
    /// Whatever else a string or an argument may mean.
    pub mentioned: HashSet<PathBuf>,
    /// The folders that a program may list.
    pub folders: HashSet<PathBuf>,
    /// The folded last part of each mentioned path.
    pub names: HashSet<String>,
    /// The `names` that no file was found for.
    pub unfound: HashSet<String>,
    /// Some program in each of these languages loads code that its text does not name.
    pub unknown: HashSet<Language>,
}

/// What one file says.
#[derive(Default)]
struct Scan {
    uses: Vec<Use>,
    strings: HashSet<String>,
    lists_folders: bool,
}

/// Reads each file once, however many problems use it.
#[derive(Default)]
pub struct Scanner(HashMap<Visit, Rc<Scan>>);

#[derive(Clone, PartialEq, Eq, Hash)]
struct Visit {
    file: PathBuf,
    /// The name under which it was asked for, if it is a module.
    name: String,
    /// `None` for an executable.
    language: Option<Language>,
}

impl Visit {
    fn of_program(file: &Path) -> Self {
        let name = unicode(file.file_name().unwrap_or_default());
        Self { file: file.to_owned(), name, language: Language::of(file) }
    }
}

impl Reach {
    /// Notes a word that may be a path from one of `folders`. Returns the files that it does name.
    pub fn mention(&mut self, word: &str, folders: &[&Path]) -> Vec<PathBuf> {
        if word.len() > LONGEST_PATH || ["/dev/", "/proc/", "/sys/"].iter().any(|view| word.starts_with(view))
        {
            return Vec::new();
        }
        let mut found = Vec::new();
        if word.contains(['.', '/', '\\']) {
            for folder in folders {
                let path = paths::find_at_start(folder, word.as_ref());
                if path.is_file() {
                    found.push(path.clone());
                }
                self.mentioned.insert(path);
            }
        }
        let name = folded(word.rsplit(['/', '\\']).next().unwrap_or(word));
        if found.is_empty() {
            self.unfound.insert(name.clone());
        }
        self.names.insert(name);
        found
    }

    /// Returns the folders in which the compiler and the runtime search.
    fn add_flags(&mut self, program: &ProgramSpec) -> Vec<PathBuf> {
        let mut searched = Vec::new();
        for flag in program.flags.iter().flatten().map(unicode) {
            let path = SEARCH_OPTIONS.iter().find_map(|option| flag.strip_prefix(option)).unwrap_or(&flag);
            if Path::new(path).is_dir() {
                searched.push(PathBuf::from(path));
            } else if let Some(library) = flag.strip_prefix("-l") {
                self.unfound.extend(["a", "so"].map(|end| folded(format!("lib{library}.{end}"))));
            } else if !flag.starts_with('-') {
                self.mention(path, &[Path::new("")]);
            }
        }
        for list in SEARCH_VARIABLES.into_iter().filter_map(std::env::var_os) {
            searched.extend(std::env::split_paths(&list).filter(|folder| folder.is_absolute()));
        }
        searched
    }
}

impl Scanner {
    /// Adds a program of the problem in `dir`.
    pub fn add(&mut self, program: &ProgramSpec, dir: &Path, reach: &mut Reach) {
        let searched = reach.add_flags(program);
        let home = folder_of(&program.file);
        let files = [&program.file].into_iter().chain(&program.build.sources);
        let mut waiting: Vec<_> = files.map(|file| Visit::of_program(file)).collect();
        // A flag may name a further source, or a header to include first.
        for flag in program.flags.iter().flatten().map(Path::new).filter(|flag| flag.is_file()) {
            waiting.push(Visit { language: Language::of(&program.file), ..Visit::of_program(flag) });
        }
        let mut seen = HashSet::new();
        while let Some(visit) = waiting.pop() {
            reach.code.insert(visit.file.clone());
            let real = paths::real(&visit.file);
            if !seen.insert(real.clone()) {
                continue;
            }
            let scan =
                self.0.entry(Visit { file: real, ..visit.clone() }).or_insert_with(|| scan(&visit).into());
            let mut folders = vec![home, folder_of(&visit.file)];
            folders.extend(searched.iter().map(PathBuf::as_path));
            folders.dedup();
            for used in &scan.uses {
                match used {
                    Use::Unknown => reach.unknown.extend(visit.language),
                    Use::Module(name) => {
                        for file in folders.iter().map(|folder| paths::find_at_start(folder, name.as_ref())) {
                            if file.is_file() {
                                waiting.push(Visit { file: file.clone(), name: name.clone(), ..visit });
                            }
                            reach.code.insert(file);
                        }
                    }
                    Use::Included { path, .. } => {
                        let mut found = reach.mention(path, &folders);
                        if found.is_empty() {
                            found.extend(testlib::nearby(home, path));
                            // Pascal adds an extension where there is none.
                            for name in [path.clone(), format!("{path}.inc")] {
                                let places = folders.iter().map(|folder| folder.join(&name));
                                found.extend(places.filter(|file| file.is_file()));
                            }
                        }
                        for file in found {
                            waiting.push(Visit { language: visit.language, ..Visit::of_program(&file) });
                        }
                    }
                }
            }
            folders.push(dir);
            for word in &scan.strings {
                for file in reach.mention(word, &folders) {
                    if Language::of(&file).is_some() || visit.language.is_none() {
                        waiting.push(Visit::of_program(&file));
                    }
                }
                if scan.lists_folders {
                    reach.folders.extend(folders.iter().filter_map(|folder| listed_folder(folder, word)));
                }
            }
        }
    }
}

/// The folder that `word`, or a pattern such as `parts/*.txt`, names. The folders around the program hold anything.
fn listed_folder(from: &Path, word: &str) -> Option<PathBuf> {
    let before_pattern = Path::new(word).ancestors().find(|path| !unicode(path).contains(['*', '?']))?;
    let folder = from.join(before_pattern);
    (folder.is_dir() && !paths::real(from).starts_with(paths::real(&folder))).then_some(folder)
}

/// A file that cannot be read says nothing. Its own tests will tell of that.
fn scan(Visit { file, name, language }: &Visit) -> Scan {
    let Some(language) = *language else { return scan_script(file) };
    if is_testlib(file) {
        return Scan::default();
    }
    let Ok(text) = read_text(file) else { return Scan::default() };
    let support = support(language);
    let tokens = tokenize(&text, &support.syntax);
    let source = SourceFile { original: file.clone(), name: name.clone(), text, tokens, is_of_grader: false };
    let mut scan = Scan { uses: (support.uses)(&source), ..Scan::default() };
    let is_own_package =
        |pair: &[Token]| pair[0].is("import") && !pair[1].is_any(&["java", "javax", "static"]);
    let has_package = language == Language::Java && source.tokens.windows(2).any(is_own_package);
    if has_package || source.tokens.iter().any(|token| token.is(GAP)) {
        scan.uses.push(Use::Unknown);
    }
    let listers: Vec<_> = LISTERS.split(' ').collect();
    for token in &source.tokens {
        scan.lists_folders |= token.is_any(&listers);
        if token.is_string() && token.text.len() <= LONGEST_PATH {
            // The string may be a command line.
            scan.strings.extend(token.text.split_whitespace().chain([&token.text[..]]).map(String::from));
        }
    }
    scan
}

/// Any word of a script may be a file beside it, as in `"$(dirname "$0")/table.txt"`.
fn scan_script(file: &Path) -> Scan {
    let mut bytes = Vec::new();
    let _ = os::open_regular(file).and_then(|file| file.take(LONGEST_SCRIPT).read_to_end(&mut bytes));
    let extension = folded(file.extension().unwrap_or_default());
    let mut scan = Scan::default();
    if bytes.starts_with(b"#!") || ["sh", "bat", "cmd"].contains(&&extension[..]) {
        let text = String::from_utf8_lossy(&bytes);
        let code = text.lines().filter(|line| !line.trim_start().starts_with('#'));
        for word in
            code.flat_map(|line| line.split(|c: char| c.is_whitespace() || "\"'`(){}<>|&;=".contains(c)))
        {
            scan.strings.insert(word.trim_start_matches('/').to_owned());
        }
    }
    scan
}
