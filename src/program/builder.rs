//! Gets the build of a source: from the cache, or else from the compiler.

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use super::build::{Build, BuildError, COMPILER_LIMITS};
use super::kept::KeptBuild;
use super::languages::Runnable;
use super::source::Sources;
use super::tool::InstalledTool;
use super::{BuildSpec, Scratch, environment, sandbox, soundness, workspace};
use crate::base::ToMessage;
use crate::base::hash_of;
use crate::base::paths::{folder_of, real};
use crate::base::wording::{printable, shortened};
use crate::model::{Advice, Failure, Reason, Verdict};
use crate::os::{self, Confinement};
use crate::store::{Dependencies, Observed};

/// A build that has come to an end, now or in an earlier run.
pub struct Built {
    /// Its runnable names the folder in which it was built.
    kept: KeptBuild,
    /// Where it lies in the cache. `None` if it is not known what it depends on.
    key: Option<u128>,
    is_fresh: bool,
}

/// A source, and how it is to be built.
#[derive(Clone, Copy)]
pub struct Builder<'a> {
    pub sources: &'a Sources,
    pub spec: &'a BuildSpec,
}

impl Builder<'_> {
    pub fn build(self, use_cache: bool) -> Result<Built, Failure> {
        let tool = self.sources.support().tool().find(use_cache).map_err(|lack| {
            // A contestant is not to blame for that.
            let verdict = if self.spec.home.is_some() { Verdict::IoError } else { Verdict::CompileError };
            self.failure(&format!("cannot be built: {lack}")).with_verdict(verdict)
        })?;
        let keys = self.keys(tool);
        let find = |key| Some(Built { kept: KeptBuild::find(key)?, key: Some(key), is_fresh: false });
        let built = match keys.into_iter().filter(|_| use_cache).find_map(find) {
            Some(built) => built,
            None => self.compile(tool, keys, use_cache)?,
        };
        match &built.kept.result {
            Ok(_) => Ok(built),
            Err(reasons) => {
                let mut failure = self.compile_error(reasons);
                failure.cached = !built.is_fresh;
                Err(failure)
            }
        }
    }

    /// Builds again if the cache has lost the files.
    pub fn runnable(self, built: &Built) -> Result<Runnable, Failure> {
        if built.is_fresh {
            return built.kept.result.clone().map_err(|reasons| self.compile_error(&reasons));
        }
        let restored = built.key.and_then(|key| built.kept.restore(key));
        restored.map_or_else(|| self.runnable(&self.build(false)?), Ok)
    }

    /// That of a build which serves the same source anywhere, and that of one which serves only this file.
    fn keys(self, tool: &InstalledTool) -> [u128; 2] {
        let mut spec = BuildSpec { file: PathBuf::new(), ..self.spec.clone() };
        spec.grader.files.clear();
        spec.home.iter_mut().for_each(|home| *home = PathBuf::new());
        let environment = environment::hash(self.sources.may_read_environment() || tool.is_wrapped());
        let general = hash_of((
            os::own_version(),
            self.sources.fingerprint(),
            spec,
            &tool.command,
            &tool.version,
            environment,
        ));
        [general, hash_of((general, &self.spec.file, real(&self.spec.file)))]
    }

    fn compile(
        self,
        tool: &InstalledTool,
        [general, particular]: [u128; 2],
        use_cache: bool,
    ) -> Result<Built, Failure> {
        let Self { sources, spec } = self;
        let language = sources.support();
        // A checker is built once for each protocol, with other macros.
        static TIMED_OUT: Mutex<Vec<u128>> = Mutex::new(Vec::new());
        let timed_out = || TIMED_OUT.lock().unwrap_or_else(PoisonError::into_inner);
        let source = hash_of((&spec.file, &spec.flags, &spec.grader));
        if timed_out().contains(&source) {
            return Err(self.compile_error(&too_slow()));
        }
        let scratch = Scratch::in_folder(workspace::folder_on_disk()?);
        let build = Build {
            spec,
            sources,
            tool,
            use_cache,
            scratch,
            observed: Observed::default(),
            inherited: Mutex::default(),
            confinement: spec.is_confined.then(|| {
                Mutex::new(Confinement {
                    is_compiler: true,
                    ..sandbox::confinement(language.toolchain(tool))
                })
            }),
        };
        for file in &sources.files {
            build.add(&file.name, &file.text)?;
        }
        let result = language.build(&build);
        if result.is_err() {
            soundness::require(sources.language, spec)?;
        }
        let result = match result {
            Ok(runnable) => Ok(runnable.made_of(build.folder())),
            Err(BuildError::Rejected(reasons)) => Err(reasons),
            Err(BuildError::Aborted(reasons)) => return Err(self.compile_error(&reasons)),
            Err(BuildError::TimedOut) if spec.home.is_some() => Err(too_slow()),
            Err(BuildError::TimedOut) => {
                timed_out().push(source);
                return Err(self.compile_error(&too_slow()));
            }
            Err(BuildError::Io(error)) => return Err(error.into()),
        };
        let mut dependencies = build.observed.dependencies();
        if let Some(own) = &mut dependencies {
            own.add(build.inherited.into_inner().unwrap_or_else(PoisonError::into_inner));
        }
        // The source's folder is searched last, which matters only if something was looked for in it.
        let home = real(folder_of(&spec.file));
        dependencies.iter_mut().for_each(|dependencies| dependencies.remove(&home));
        let is_particular = |dependencies: &Dependencies| {
            dependencies.paths().any(|path| path.starts_with(&home))
                || result.as_ref().is_ok_and(|runnable| !runnable.warnings.is_empty())
        };
        let key = dependencies.as_ref().map(|known| if is_particular(known) { particular } else { general });
        let folder = if result.is_ok() { build.scratch.keep() } else { PathBuf::new() }.into();
        let kept = KeptBuild { dependencies: dependencies.unwrap_or_default(), result, folder };
        key.into_iter().for_each(|key| kept.keep(key));
        Ok(Built { kept, key, is_fresh: true })
    }

    fn compile_error(self, reasons: &str) -> Failure {
        let said = first_lines(&self.sources.with_real_names(reasons));
        Failure::new(
            Verdict::CompileError,
            Reason::DoesNotCompile { file: self.spec.file.to_message(), said },
        )
    }

    fn failure(self, why: &str) -> Failure {
        Failure::new(Verdict::CompileError, format!("{} {why}", printable(&self.spec.file)))
    }
}

impl Built {
    /// Changes whenever what was built could. `None` if that cannot be told.
    pub fn code_hash(&self) -> Option<u128> {
        Some(hash_of((self.key?, self.kept.dependencies.fingerprint())))
    }

    pub fn warnings(&self) -> &[Advice] {
        self.kept.result.as_ref().map_or(&[], |runnable| &runnable.warnings)
    }
}

fn too_slow() -> String {
    format!("the compiler took too much time: more than {} s", COMPILER_LIMITS.wall.as_secs())
}

fn first_lines(text: &str) -> String {
    let lines = text.lines().filter(|line| !line.trim().is_empty()).take(30);
    lines.map(|line| shortened(&line.replace('\t', " "), 300)).collect::<Vec<_>>().join("\n")
}
