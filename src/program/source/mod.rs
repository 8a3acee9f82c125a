//! A program's source with the local files that it uses, as they are to be compiled.
//!
//! The compiler sees a copy, so the user's folder gets no litter, and the copy can patch what only
//! works on Windows: UTF-16, a name in the wrong case, a path that the compiler cannot take.

mod file_names;
mod grader;
pub mod outline;
mod testlib;
pub mod tokens;
pub mod values;

use std::collections::{HashMap, HashSet};
use std::io::{self, Read};
use std::ops::Range;
use std::path::{Path, PathBuf};

pub use file_names::{FileNames, Mode, Open, is_answer_like, is_input_like};

use self::tokens::{Kind, Token, calls, tokenize};
use super::BuildSpec;
use super::languages::{Support, support};
use crate::base::names::unicode;
use crate::base::paths::{self, folder_of};
use crate::base::wording::printable;
use crate::base::{cannot, hash_of, interrupt};
use crate::model::Language;
use crate::{os, text};

const LARGEST: u64 = 64 << 20;
/// How the name of an included file's copy starts. Its own name could hide a header of the system.
const INCLUDED: &str = "inp2out-";

/// The words by which a source starts another program.
const STARTERS: [&str; 12] = [
    "system",
    "popen",
    "_popen",
    "execl",
    "execv",
    "execvp",
    "exec",
    "subprocess",
    "ProcessBuilder",
    "Command",
    "executeprocess",
    "fpsystem",
];

/// The main file comes first.
pub struct Sources {
    pub language: Language,
    pub files: Vec<SourceFile>,
    /// False if the source uses files that cannot be told from reading it.
    pub complete: bool,
    /// The grader's sources that nothing else uses, as indices into `files`. The first is the likeliest to start the program.
    pub units: Vec<usize>,
    /// Only what the contest's compiler would take is patched.
    pub is_contestants: bool,
}

pub struct SourceFile {
    pub original: PathBuf,
    /// Of the copy.
    pub name: String,
    pub text: Vec<u8>,
    /// Of the text before it was patched.
    pub tokens: Vec<Token>,
    /// It is the grader's, or only the grader uses it.
    pub is_of_grader: bool,
}

/// A file that a source may need. One that does not exist is the system's.
pub enum Use {
    /// Named by a path at this place in the text, which is changed to name the copy.
    Included {
        path: String,
        at: Range<usize>,
    },
    /// Found by its name below the main file's folder, which the copy keeps.
    Module(String),
    Unknown,
}

/// The files that have been read, and where to look for others.
struct Known<'a> {
    spec: &'a BuildSpec,
    grader: &'a [PathBuf],
    searched: Vec<&'a Path>,
    names: HashSet<String>,
    by_real_path: HashMap<PathBuf, usize>,
}

/// New text for a part of a source.
pub type Edit = (Range<usize>, Vec<u8>);

impl Sources {
    pub fn support(&self) -> &'static dyn Support {
        support(self.language)
    }

    pub fn read(of: Language, spec: &BuildSpec) -> io::Result<Self> {
        let language = support(of);
        let mut main = SourceFile::read(language, spec.file.clone(), String::new())?;
        let stem = spec.file.file_stem().map(unicode).filter(|stem| is_identifier(stem));
        let name_for = |stem: &str| format!("{}.{}", language.main_stem(stem, &main.tokens), of.extension());
        main.name = name_for(stem.as_deref().unwrap_or("solution"));
        let mut sources = Self {
            language: of,
            files: Vec::new(),
            complete: true,
            units: Vec::new(),
            is_contestants: spec.home.is_some(),
        };
        let flags = spec.flags.iter().flatten().filter_map(|flag| flag.to_str());
        let searched =
            flags.map(|flag| Path::new(flag.trim_start_matches("-I"))).filter(|path| path.is_dir()).collect();
        let mut known = Known {
            spec,
            grader: &spec.grader.files,
            searched,
            names: HashSet::new(),
            by_real_path: HashMap::new(),
        };
        if grader::is_taken(&main.name, known.grader) {
            main.name = name_for("solution_of_contestant");
        }
        sources.push(main, &mut known);
        let (mut renames, mut rest) = (Vec::new(), grader::files_for(of, known.grader).into_iter());
        loop {
            while let Some(file) = sources.files.get(renames.len()) {
                let mut edits = Vec::new();
                for used in language.uses(file) {
                    interrupt::check()?;
                    edits.extend(sources.add(language, used, renames.len(), &mut known)?);
                }
                renames.push(edits);
            }
            let Some((file, is_source)) =
                rest.find(|(file, _)| !known.by_real_path.contains_key(&paths::real(file)))
            else {
                break;
            };
            sources.units.extend(is_source.then_some(sources.files.len()));
            sources.push_of_grader(language, file, grader::name_of(file), &mut known)?;
        }
        let mut patches = language.patches(&sources);
        for (patch, file) in patches.iter_mut().zip(&sources.files) {
            if spec.is_seeded && !file_names::is_library(&file.original) {
                patch.extend(language.seed_patch(file, &sources));
            }
        }
        for ((file, renames), patch) in sources.files.iter_mut().zip(renames).zip(patches) {
            file.text = edited(&file.text, [renames, patch].concat());
        }
        Ok(sources)
    }

    fn push(&mut self, file: SourceFile, known: &mut Known) {
        known.names.insert(file.name.clone());
        known.by_real_path.entry(paths::real(&file.original)).or_insert(self.files.len());
        self.files.push(file);
    }

    fn push_of_grader(
        &mut self,
        language: &dyn Support,
        file: &Path,
        name: String,
        known: &mut Known,
    ) -> io::Result<()> {
        let file =
            SourceFile::read(language, file.to_owned(), name).map_err(cannot("read the grader", file))?;
        self.push(SourceFile { is_of_grader: true, ..file }, known);
        Ok(())
    }

    /// The file in which the program starts: the grader's, if that `is_start`.
    pub fn start(&self, is_start: impl Fn(&SourceFile) -> bool) -> &SourceFile {
        self.units
            .iter()
            .map(|&index| &self.files[index])
            .find(|file| is_start(file))
            .unwrap_or(&self.files[0])
    }

    fn add(
        &mut self,
        language: &dyn Support,
        used: Use,
        user: usize,
        known: &mut Known,
    ) -> io::Result<Option<Edit>> {
        let is_of_grader = self.files[user].is_of_grader;
        let read = |path, name| {
            SourceFile::read(language, path, name).map(|file| SourceFile { is_of_grader, ..file })
        };
        let [main, user] = [0, user].map(|index| folder_of(&self.files[index].original).to_owned());
        let spec = known.spec;
        let find = |folder: &Path, path: &str| {
            let file = paths::find_at_start(folder, path.as_ref());
            (file.is_file() && (is_of_grader && folder != main || may_use(spec, &file))).then_some(file)
        };
        match used {
            Use::Unknown => self.complete = false,
            Use::Module(name) if known.names.contains(&name) => {}
            Use::Module(name) => {
                if let Some(file) = grader::named(&name, known.grader) {
                    self.push_of_grader(language, file, name, known)?;
                // What a grader asks for is the solution, and not another one that lies beside it.
                } else if let Some(path) =
                    find(&main, &name).filter(|path| !is_of_grader && *path != self.files[0].original)
                {
                    self.push(read(path, name)?, known);
                }
            }
            Use::Included { path, at } => {
                if let Some(file) = grader::named(&path, known.grader) {
                    let name = grader::name_of(file);
                    if !known.names.contains(&name) {
                        self.push_of_grader(language, file, name.clone(), known)?;
                    }
                    return Ok(Some((at, name.into_bytes())));
                }
                let mut folders = [user.as_path(), &main].into_iter().chain(known.searched.iter().copied());
                let found = folders.find_map(|folder| find(folder, &path));
                let Some(path) =
                    found.or_else(|| testlib::nearby(&main, &path).filter(|file| may_use(spec, file)))
                else {
                    return Ok(None);
                };
                let index = known.by_real_path.get(&paths::real(&path)).copied().unwrap_or(self.files.len());
                if index == self.files.len() {
                    self.push(read(path, format!("{INCLUDED}{index}.inc"))?, known);
                }
                return Ok(Some((at, self.files[index].name.clone().into_bytes())));
            }
        }
        Ok(None)
    }

    pub fn fingerprint(&self) -> u128 {
        let contents: Vec<_> = self.files.iter().map(|file| (&file.name, &file.text)).collect();
        // The extension may choose a dialect, and the copy's name does not keep it.
        hash_of((contents, &self.units, self.files[0].original.extension()))
    }

    pub fn is_complete(&self) -> bool {
        self.complete
    }

    pub fn may_read_environment(&self) -> bool {
        let is_sign = |word: &str| word.to_ascii_lowercase().contains("env") || STARTERS.contains(&word);
        // The third parameter of `main` is the environment.
        let is_given = calls(&self.files[0].tokens, &["main"]).any(|(_, parameters)| parameters.len() > 2);
        !self.complete || is_given || self.own_words().any(is_sign)
    }

    pub fn may_start_programs(&self) -> bool {
        self.own_words().any(|word| STARTERS.contains(&word))
    }

    /// All but testlib, whose doings say nothing of the program that includes it.
    pub fn own_files(&self) -> impl Iterator<Item = &SourceFile> {
        self.files.iter().filter(|file| !file_names::is_library(&file.original))
    }

    fn own_words(&self) -> impl Iterator<Item = &str> {
        let tokens = self.own_files().flat_map(|file| &file.tokens);
        tokens.filter(|token| token.kind == Kind::Word).map(|token| &token.text[..])
    }

    pub fn reads_arguments(&self) -> bool {
        let tokens = &self.files[0].tokens;
        let count = |word| tokens.iter().filter(|token| token.is(word)).count();
        // In C and Java, `main` names its arguments whether it uses them or not.
        let declared = calls(tokens, &["main"]).filter_map(|(_, parameters)| parameters.last().copied());
        let name = declared.flatten().filter(|token| token.kind == Kind::Word).last();
        let is_used = |word| count(word) > usize::from(name.is_some_and(|name| name.is(word)));
        let mut signs = ["argv", "args", "args_os", "argparse", "paramstr", "testlib"]
            .into_iter()
            .chain(name.map(|name| &name.text[..]));
        signs.any(|word| word != "void" && is_used(word)) && count("registerTestlibThemis") == 0
    }

    /// The copies by name, for use elsewhere: a header has its own name again where that is safe.
    pub fn exported(&self) -> Vec<(String, Vec<u8>)> {
        let language = self.support();
        let is_included = |file: &SourceFile| file.name.starts_with(INCLUDED);
        let mut taken: HashSet<_> = self.files.iter().map(|file| file.name.clone()).collect();
        let mut new_names = HashMap::new();
        for (index, file) in self.files.iter().enumerate().filter(|(_, file)| is_included(file)) {
            let stem = file.original.file_stem().map(unicode).filter(|stem| is_identifier(stem));
            // A judge may hand every file to the compiler, which passes over only headers.
            let own = stem.map(|stem| stem + ".h").filter(|own| taken.insert(own.clone()));
            new_names.insert(file.name.as_bytes(), own.unwrap_or_else(|| format!("{INCLUDED}{index}.h")));
        }
        let export = |SourceFile { original, name, text, .. }: &SourceFile| {
            let tokens = tokenize(text, language.syntax());
            let copy = SourceFile {
                original: original.clone(),
                name: name.clone(),
                text: text.clone(),
                tokens,
                is_of_grader: false,
            };
            let renames = memchr::memmem::find_iter(text, INCLUDED).filter_map(|start| {
                let digits = text[start + INCLUDED.len()..].iter().take_while(|byte| byte.is_ascii_digit());
                let place = start..start + INCLUDED.len() + digits.count() + ".inc".len();
                Some((place.clone(), new_names.get(text.get(place)?)?.clone().into_bytes()))
            });
            let edits = language.patch_for_export(&copy).into_iter().chain(renames).collect();
            (new_names.get(name.as_bytes()).unwrap_or(name).clone(), edited(text, edits))
        };
        self.files.iter().filter(|file| !file.is_of_grader).map(export).collect()
    }

    /// Makes a compiler's messages speak of the user's files.
    pub fn with_real_names(&self, messages: &str) -> String {
        let rename = |text: String, file: &SourceFile| text.replace(&file.name, &printable(&file.original));
        self.files.iter().fold(messages.to_owned(), rename)
    }
}

impl SourceFile {
    fn read(language: &dyn Support, original: PathBuf, name: String) -> io::Result<Self> {
        interrupt::check()?;
        let mut text = Vec::new();
        text::copy_as_plain_text(os::open_regular(&original)?.take(LARGEST + 1), &mut text)?;
        if original.metadata()?.len() > LARGEST {
            let message = format!("{} is too large to be a source", printable(&original));
            return Err(io::Error::new(io::ErrorKind::FileTooLarge, message));
        }
        Ok(Self { original, name, tokens: tokenize(&text, language.syntax()), text, is_of_grader: false })
    }
}

/// The copies are made outside the sandbox, so a source must not get by them what it could not read itself.
fn may_use(spec: &BuildSpec, file: &Path) -> bool {
    match &spec.home {
        Some(home) => paths::real(file).starts_with(home),
        None if spec.is_confined => {
            let file = paths::real(file);
            let is_beside = super::is_source(&file) && file.starts_with(paths::real(folder_of(&spec.file)));
            is_beside || grader::is_header(&file)
        }
        None => true,
    }
}

/// Of edits that overlap, the first counts.
fn edited(text: &[u8], mut edits: Vec<Edit>) -> Vec<u8> {
    edits.sort_by_key(|(place, _)| place.start);
    let (mut result, mut done) = (Vec::new(), 0);
    for (place, new) in edits {
        if place.start >= done {
            result.extend(text[done..place.start].iter().chain(&new));
            done = place.end;
        }
    }
    result.extend(&text[done..]);
    result
}

/// A name that every compiler can take.
fn is_identifier(stem: &str) -> bool {
    !stem.is_empty() && stem.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}
