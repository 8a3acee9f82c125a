//! Reads a source and the local files that it uses, and patches the copies.

use std::collections::{HashMap, HashSet};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex};

use super::testlib::{self, is_testlib};
use super::thinning::GAP;
use super::tokens::tokenize;
use super::{Edit, Fit, INCLUDED, SourceFile, Sources, Use, edited, grader, plain_stem};
use crate::base::paths::{self, folder_of};
use crate::base::sync::lock;
use crate::base::{explained, interrupt, say};
use crate::model::{Language, Platform};
use crate::program::languages::shows_windows;
use crate::program::{BuildSpec, sandbox};
use crate::{os, text};

const LARGEST: u64 = 64 << 20;

struct SourceReader<'a> {
    spec: &'a BuildSpec,
    sources: Sources,
    /// For each file whose uses have been followed, the edits that make it name the copies.
    renames: Vec<Vec<Edit>>,
    /// The folders that the flags name.
    searched: Vec<&'a Path>,
    /// Which of the files that may hide a library are used. `None` stands for all.
    needed: Option<&'a [String]>,
    names: HashSet<String>,
    /// Each file is read once under each name.
    asked: HashSet<(PathBuf, String)>,
    by_real_path: HashMap<PathBuf, usize>,
}

impl Sources {
    pub fn read(language: Language, spec: &BuildSpec) -> io::Result<Self> {
        Self::read_with(language, spec, None)
    }

    /// Of the files that may hide a library, only those in `needed` are used, if it is given.
    pub fn read_with(language: Language, spec: &BuildSpec, needed: Option<&[String]>) -> io::Result<Self> {
        let is_of_contestant = spec.home.is_some();
        let flags = spec.flags.iter().flatten().filter_map(|flag| flag.to_str());
        let mut reader = SourceReader {
            spec,
            sources: Self {
                language,
                files: Vec::new(),
                is_complete: true,
                units: Vec::new(),
                is_of_contestant,
                platform: spec.platform,
                may_hide_library: false,
                left_out: Vec::new(),
            },
            renames: Vec::new(),
            searched: flags
                .map(|flag| Path::new(flag.trim_start_matches("-I")))
                .filter(|path| path.is_dir())
                .collect(),
            needed,
            names: HashSet::new(),
            asked: HashSet::new(),
            by_real_path: HashMap::new(),
        };
        reader.read_all()?;
        let SourceReader { mut sources, renames, .. } = reader;
        sources.is_complete &= !sources.has_any(GAP);
        if spec.platform.is_none() && language.is_c_family() && shows_windows(&sources) {
            sources.platform = Some(Platform::Windows);
        }
        let mut patches = (sources.support().patches)(&sources);
        patches.resize(sources.files.len(), Vec::new());
        for (patch, file) in patches.iter_mut().zip(&sources.files) {
            if spec.is_seeded && !is_testlib(&file.original) {
                patch.extend((sources.support().seed_patch)(file, &sources));
            }
        }
        for ((file, renames), patch) in sources.files.iter_mut().zip(renames).zip(patches) {
            if !renames.is_empty() || !patch.is_empty() {
                file.text = edited(&file.text, [renames, patch].concat());
            }
        }
        Ok(sources)
    }
}

impl SourceReader<'_> {
    fn read_all(&mut self) -> io::Result<()> {
        let spec = self.spec;
        let language = self.sources.language;
        let mut main = self.read(&spec.file, String::new(), false)?;
        let name_for = |stem: &str| {
            format!("{}.{}", (self.sources.support().main_stem)(stem, &main.tokens), language.extension())
        };
        main.name = name_for(plain_stem(&spec.file).as_deref().unwrap_or("solution"));
        if grader::named(&main.name, &spec.grader.files).is_some() {
            main.name = name_for("solution_of_contestant");
        }
        self.push(main);
        self.follow_uses()?;
        for file in &spec.of_judge.sources {
            // The main source may include it.
            if !self.by_real_path.contains_key(&paths::real(file)) {
                let index = self.sources.files.len();
                self.sources.units.push(index);
                self.push(self.read(file, format!("{INCLUDED}{index}.{}", language.extension()), false)?);
                self.follow_uses()?;
            }
        }
        for file in grader::files_for(language, &spec.grader.files) {
            if self.by_real_path.contains_key(&paths::real(file)) {
                continue;
            }
            if !grader::is_header(file) {
                self.sources.units.push(self.sources.files.len());
            }
            self.push_of_grader(file, grader::name_of(file))?;
            self.follow_uses()?;
        }
        Ok(())
    }

    fn read(&self, file: &Path, name: String, is_of_grader: bool) -> io::Result<SourceFile> {
        interrupt::check()?;
        let text = if self.spec.home.is_some() { read_text(file)? } else { read_once(file)? };
        let tokens = tokenize(&text, &self.sources.support().syntax);
        Ok(SourceFile { original: file.to_owned(), name, text, tokens, is_of_grader })
    }

    fn push(&mut self, file: SourceFile) {
        self.names.insert(file.name.clone());
        self.by_real_path.entry(paths::real(&file.original)).or_insert(self.sources.files.len());
        self.sources.files.push(file);
    }

    /// Reads a file that has the name which a source asks for. `None` if the source is to do without it.
    fn read_neighbour(
        &mut self,
        file: &Path,
        name: &str,
        is_of_grader: bool,
    ) -> io::Result<Option<SourceFile>> {
        if !self.asked.insert((file.to_owned(), name.to_owned())) {
            return Ok(None);
        }
        let found = match self.read(file, name.to_owned(), is_of_grader) {
            // The compiler will miss it, if it is needed.
            Err(error) if error.kind() == io::ErrorKind::FileTooLarge => return Ok(None),
            found => found?,
        };
        // The flags name a folder in order to have its files used.
        if self.searched.iter().any(|folder| *folder == folder_of(file)) {
            return Ok(Some(found));
        }
        match (self.sources.support().fit)(&found, &self.sources) {
            Fit::Yes => Ok(Some(found)),
            Fit::No => Ok(None),
            Fit::IfNeeded if self.needed.is_none_or(|needed| needed.contains(&found.name)) => {
                self.sources.may_hide_library = true;
                Ok(Some(found))
            }
            Fit::IfNeeded => {
                self.sources.left_out.push(SourceFile { tokens: Vec::new(), ..found });
                Ok(None)
            }
        }
    }

    fn push_of_grader(&mut self, file: &Path, name: String) -> io::Result<()> {
        let explain = explained(|error| say!("cannot read the grader {file}: {error}", file, error));
        self.push(self.read(file, name, true).map_err(explain)?);
        Ok(())
    }

    fn follow_uses(&mut self) -> io::Result<()> {
        while let Some(file) = self.sources.files.get(self.renames.len()) {
            let mut edits = Vec::new();
            for used in (self.sources.support().uses)(file) {
                interrupt::check()?;
                edits.extend(self.add(used, self.renames.len())?);
            }
            self.renames.push(edits);
        }
        Ok(())
    }

    /// Adds a file that the file at `user` uses. Returns the edit that makes the user name the copy.
    fn add(&mut self, used: Use, user: usize) -> io::Result<Option<Edit>> {
        let spec = self.spec;
        let is_of_grader = self.sources.files[user].is_of_grader;
        let main_folder = folder_of(&spec.file);
        let find = |folder: &Path, path: &str| {
            let file = paths::find_at_start(folder, path.as_ref());
            let is_usable = file.is_file() && (is_of_grader && folder != main_folder || may_use(spec, &file));
            if is_usable { Some(file) } else { None }
        };
        match used {
            Use::Unknown => self.sources.is_complete = false,
            Use::Module(name) if self.names.contains(&name) => {}
            Use::Module(name) => {
                if let Some(file) = grader::named(&name, &spec.grader.files) {
                    self.push_of_grader(file, name)?;
                // A grader asks for the solution, and not for another solution that lies beside it.
                } else if !is_of_grader
                    && let Some(file) = find(main_folder, &name)
                    && file != spec.file
                    && let Some(module) = self.read_neighbour(&file, &name, false)?
                {
                    self.push(module);
                }
            }
            Use::Included { path, at } => {
                if let Some(file) = grader::named(&path, &spec.grader.files) {
                    let name = grader::name_of(file);
                    if !self.names.contains(&name) {
                        self.push_of_grader(file, name.clone())?;
                    }
                    return Ok(Some((at, name.into_bytes())));
                }
                let user_folder = folder_of(&self.sources.files[user].original);
                let found = [user_folder, main_folder]
                    .iter()
                    .chain(&self.searched)
                    .find_map(|folder| find(folder, &path));
                let found =
                    found.or_else(|| testlib::nearby(main_folder, &path).filter(|file| may_use(spec, file)));
                let Some(file) = found else { return Ok(None) };
                let next = self.sources.files.len();
                let index = self.by_real_path.get(&paths::real(&file)).copied().unwrap_or(next);
                if index == next {
                    let Some(header) = self.read_neighbour(&file, &path, is_of_grader)? else {
                        return Ok(None);
                    };
                    self.push(SourceFile { name: format!("{INCLUDED}{index}.inc"), ..header });
                }
                return Ok(Some((at, self.sources.files[index].name.clone().into_bytes())));
            }
        }
        Ok(None)
    }
}

/// A source that is built in several ways, as a checker is, has one text for the whole command.
fn read_once(file: &Path) -> io::Result<Vec<u8>> {
    static TEXTS: LazyLock<Mutex<HashMap<PathBuf, Vec<u8>>>> = LazyLock::new(Mutex::default);
    if let Some(text) = lock(&TEXTS).get(file) {
        return Ok(text.clone());
    }
    let text = read_text(file)?;
    Ok(lock(&TEXTS).entry(file.to_owned()).or_insert(text).clone())
}

pub(super) fn read_text(file: &Path) -> io::Result<Vec<u8>> {
    let source = os::open_regular(file)?;
    let mut text = Vec::with_capacity(source.metadata()?.len().min(LARGEST + 1) as usize);
    let mut source = source.take(LARGEST + 1);
    text::copy_as_plain_text(&mut source, &mut text)?;
    if source.limit() == 0 {
        let message = say!("{file} is too large to be a source", file);
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, message));
    }
    Ok(text)
}

/// The copies are made outside the sandbox, so a source must not get through a copy what it could not read itself.
fn may_use(spec: &BuildSpec, file: &Path) -> bool {
    match &spec.home {
        Some(home) => paths::real(file).starts_with(home),
        None if spec.is_confined => {
            let file = paths::real(file);
            let is_beside =
                Language::of(&file).is_some() && file.starts_with(paths::real(folder_of(&spec.file)));
            let is_library = spec.is_scored && (Language::of(&file).is_some() || !sandbox::is_closed(&file));
            is_beside || is_library || grader::is_header(&file)
        }
        None => true,
    }
}
