//! Gets the build of a source: from the cache, or else from the compiler.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use super::build::{Build, BuildError};
use super::build_cache::{CachedBuild, CompileError};
use super::languages::lacking;
use super::probe::COMPILER_LIMITS;
use super::runnable::Runnable;
use super::source::Sources;
use super::tool::InstalledTool;
use super::{BuildSpec, Scratch, blame, environment, sandbox, soundness, workspace};
use crate::base::paths::{folder_of, real, way_from};
use crate::base::sync::{into_inner, lock};
use crate::base::wording::shortened;
use crate::base::{Message, ToMessage, hash_of, say};
use crate::model::{Failure, Reason, Verdict};
use crate::os::{self, Confinement};
use crate::store::{Dependencies, Observed, changed_in_use};

/// A build that has come to an end, now or in an earlier command.
pub struct Built {
    record: CachedBuild,
    /// Its place in the cache. `None` if what it depends on is unknown.
    key: Option<u128>,
    is_fresh: bool,
}

#[derive(Clone, Copy)]
pub struct Builder<'a> {
    pub sources: &'a Sources,
    pub spec: &'a BuildSpec,
}

impl Builder<'_> {
    pub fn build(self, use_cache: bool) -> Result<Built, Failure> {
        let wanted = self.sources.tool(self.spec);
        let tool = wanted.find(use_cache).map_err(|lack| {
            // A contestant is not to blame for a missing compiler, and nobody for one that cannot start.
            let is_trouble = self.spec.home.is_some() || wanted.is_installed();
            let verdict = if is_trouble { Verdict::IoError } else { Verdict::CompileError };
            Failure::new(verdict, say!("{file} cannot be built: {lack}", file = self.spec.file, lack))
        })?;
        let shared_key = self.shared_key(tool);
        let folder = self.folder();
        let find =
            |key| Some(Built { record: CachedBuild::find(key, &folder)?, key: Some(key), is_fresh: false });
        let built =
            if use_cache && let Some(built) = find(shared_key).or_else(|| find(self.file_key(shared_key))) {
                built
            } else {
                self.compile(tool, shared_key, use_cache)?
            };
        if let Err(error) = &built.record.result {
            let mut failure = self.failure(error);
            failure.cached = !built.is_fresh;
            return Err(failure);
        }
        Ok(built)
    }

    /// Builds again if the cache has lost the files.
    pub fn runnable(self, built: &Built) -> Result<Runnable, Failure> {
        if built.is_fresh {
            return built.record.result.clone().map_err(|error| self.failure(&error));
        }
        match built.key.and_then(|key| built.record.restore(key)) {
            Some(runnable) => Ok(runnable),
            None => {
                let again = self.build(false)?;
                // The results are filed under the build that was lost.
                if again.key.is_none() || !built.record.dependencies_from(&self.folder()).are_current() {
                    return Err(changed_in_use(&self.spec.file).into());
                }
                self.runnable(&again)
            }
        }
    }

    fn folder(self) -> PathBuf {
        real(folder_of(&self.spec.file))
    }

    /// The option and the folder of a flag that only says where sources are searched for.
    fn searched(self, flag: &OsStr) -> Option<(&'static str, &Path)> {
        // A source with a hidden `#include` may name that folder by its absolute path too.
        if !self.sources.is_complete {
            return None;
        }
        let split = |option| Some((option, Path::new(flag.to_str()?.strip_prefix(option)?)));
        ["-I", "-Fu", "-Fi"].into_iter().find_map(split).filter(|(_, folder)| folder.is_absolute())
    }

    /// Names the files of the project from the source's folder, so that a build follows a project that is moved.
    fn portable(self, dependencies: Dependencies) -> Dependencies {
        if !self.sources.is_complete {
            return dependencies;
        }
        let folder = self.folder();
        let searched = self.spec.flags.iter().flatten().filter_map(|flag| self.searched(flag));
        let places: Vec<_> = searched.map(|(_, place)| place).chain([&*folder]).collect();
        let renamed = dependencies.renamed(|path| {
            let from_place =
                |place: &&Path| Some(way_from(&folder, place).join(path.strip_prefix(place).ok()?));
            places.iter().find_map(from_place).or_else(|| Some(path.to_owned()))
        });
        renamed.unwrap_or(dependencies)
    }

    /// The key of a build that serves the same source wherever it lies.
    fn shared_key(self, tool: &InstalledTool) -> u128 {
        let mut spec = BuildSpec { file: PathBuf::new(), ..self.spec.clone() };
        spec.grader.files.clear();
        for flag in spec.flags.iter_mut().flatten() {
            if let Some((option, place)) = self.searched(flag) {
                let way = way_from(&self.folder(), place);
                *flag = [option.as_ref(), way.as_os_str()].into_iter().collect();
            }
        }
        if let Some(home) = &mut spec.home {
            home.clear();
        }
        let environment = environment::hash(self.sources.may_read_environment() || tool.is_wrapped());
        // Only a program that is not to be watched gets an observer.
        hash_of((os::own_version(), self.sources, spec, tool, environment, os::declines_watching()))
    }

    /// The key of a build that serves only this file.
    fn file_key(self, shared_key: u128) -> u128 {
        let place = if self.sources.is_complete { None } else { Some(real(&self.spec.file)) };
        hash_of((shared_key, &self.spec.file, place))
    }

    fn compile(self, tool: &InstalledTool, shared_key: u128, use_cache: bool) -> Result<Built, Failure> {
        // A checker is built once for each protocol, with other macros, and should not time out each time.
        static TIMED_OUT: Mutex<Vec<u128>> = Mutex::new(Vec::new());
        let Self { sources, spec } = self;
        let source = hash_of((&spec.file, &spec.flags, &spec.grader));
        if lock(&TIMED_OUT).contains(&source) {
            return Err(self.failure(&too_slow()));
        }
        let confinement = spec.is_confined.then(|| {
            let toolchain = [sources.support().toolchain(tool), sandbox::libraries(spec)].concat();
            Mutex::new(Confinement { is_compiler: true, ..sandbox::confinement(toolchain) })
        });
        let build = Build {
            spec,
            sources,
            tool,
            use_cache,
            scratch: Scratch::in_folder(workspace::folder_on_disk()?),
            observed: Observed::default(),
            inherited: Mutex::default(),
            confinement,
        };
        for file in &sources.files {
            build.add(&file.name, &file.text)?;
        }
        let result = (sources.support().build)(&build);
        if !matches!(result, Ok(_) | Err(BuildError::Starved(_))) {
            soundness::require(sources.language, spec)?;
        }
        // The copies would only weigh on the cache.
        if sources.support().is_self_contained {
            for file in &sources.files {
                let _ = std::fs::remove_file(build.folder().join(&file.name));
            }
        }
        let result = match result {
            Ok(runnable) => Ok(Runnable { files: build.scratch.keep().into(), ..runnable }),
            Err(BuildError::Rejected(said)) if blame::shows_fault_of_source(&said, sources) => {
                let error = CompileError { cause: None, said };
                // A compiler that is short of memory may blame the source in words of its own.
                if os::hidden_trouble().is_some() {
                    return Err(self.failure(&error));
                }
                Err(error)
            }
            // The flags may be at fault.
            Err(BuildError::Rejected(said)) if spec.flags.is_some() => {
                return Err(self.failure(&CompileError { cause: None, said }));
            }
            Err(BuildError::Rejected(said)) => return Err(self.trouble(&CompileError { cause: None, said })),
            Err(BuildError::Starved(error)) => return Err(self.trouble(&error)),
            Err(BuildError::Unfit(cause)) => Err(cause.into()),
            Err(BuildError::Aborted(error)) => return Err(self.failure(&error)),
            Err(BuildError::TimedOut) if spec.home.is_some() => Err(too_slow()),
            Err(BuildError::TimedOut) => {
                lock(&TIMED_OUT).push(source);
                return Err(self.failure(&too_slow()));
            }
            Err(BuildError::Io(error)) => return Err(error.into()),
        };
        let Some(mut dependencies) = build.observed.dependencies() else {
            let record = CachedBuild { dependencies: Default::default(), result };
            return Ok(Built { record, key: None, is_fresh: true });
        };
        dependencies.add(into_inner(build.inherited));
        // The source's folder is searched last, which matters only if something was looked for in it.
        let folder = self.folder();
        dependencies.remove(&folder);
        // A file that was only looked for is looked for again from each folder.
        let is_own = |path: &Path| path.starts_with(&folder) && (!sources.is_complete || path.exists());
        let is_tied_to_file = dependencies.paths().any(is_own);
        let key = if is_tied_to_file { self.file_key(shared_key) } else { shared_key };
        let record = CachedBuild { dependencies: self.portable(dependencies), result };
        record.save(key);
        Ok(Built { record, key: Some(key), is_fresh: true })
    }

    fn failure(self, error: &CompileError) -> Failure {
        if self.spec.is_judged
            && let Some(lack) = lacking::for_build(&error.said, self.sources)
        {
            return Failure::new(Verdict::IoError, lack);
        }
        let reason = Reason::DoesNotCompile { file: self.spec.file.to_message(), said: self.shown(error) };
        Failure::new(Verdict::CompileError, reason)
    }

    fn trouble(self, error: &CompileError) -> Failure {
        let message = say!(
            "the compiler could not do its work on {file}\n\
             Check the machine's memory, disk and limits (`ulimit -a`).",
            file = self.spec.file
        );
        Failure::new(Verdict::IoError, message).noting(self.shown(error))
    }

    fn shown(self, error: &CompileError) -> Message {
        let said = self.sources.with_real_names(&error.said);
        let lines = said.lines().filter(|line| !line.trim().is_empty());
        let lines = lines.map(|line| Message::verbatim(shortened(&line.replace('\t', " "), 300)));
        Message::lines(error.cause.clone().into_iter().chain(lines).take(30))
    }
}

impl Built {
    /// What the compiler has read or looked for, in a build of `file`.
    pub fn paths(&self, file: &Path) -> Vec<PathBuf> {
        let folder = real(folder_of(file));
        self.record.dependencies.paths().map(|path| folder.join(path)).collect()
    }

    /// Changes whenever what was built could change. `None` if that cannot be told.
    pub fn code_hash(&self) -> Option<u128> {
        Some(hash_of((self.key?, self.record.dependencies.version())))
    }

    pub fn shows_windows(&self) -> bool {
        self.record.result.as_ref().is_ok_and(|runnable| runnable.shows_windows)
    }
}

fn too_slow() -> CompileError {
    say!("the compiler took too much time: more than {seconds} s", seconds = COMPILER_LIMITS.wall.as_secs())
        .into()
}
