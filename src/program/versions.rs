//! Keeps all the runs of a command to one version of a program, and of the files that it is given.
//!
//! A source is read once, and built from a copy. An executable runs where it lies, since it may look for files beside
//! itself, and so do the modules and scripts that only a run shows. These files must stay as the first run found them.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use super::observe::Observer;
use super::{Program, Scratch, is_source};
use crate::base::paths::{folder_of, real};
use crate::model::Failure;
use crate::store::{Lookup, Pinned, changed_in_use};

impl Program {
    /// A file of the user's that a run in `scratch` is to get a copy of.
    pub fn original(&self, file: &Path, scratch: &mut Scratch) -> &'static Pinned<'static> {
        self.observed.note(file, Lookup::Read);
        let original = Pinned::for_command(file);
        scratch.originals.push(original);
        original
    }

    /// The files that its runs have used so far. Its compiler's files count where the source does not name them all.
    pub fn used_files(&self) -> Vec<PathBuf> {
        let mut files = self.observed.paths();
        let is_plain = self
            .sources
            .as_ref()
            .is_some_and(|sources| sources.is_complete && sources.language.is_c_family());
        if !is_plain && let Some(Ok(Some(built))) = self.built.get() {
            files.extend(built.paths(self.file()));
        }
        files
    }

    /// Call after a run, however it ended.
    pub(super) fn require_same_files(&self, scratch: &Scratch, observer: &Observer) -> Result<(), Failure> {
        for original in &scratch.originals {
            original.require_unchanged()?;
        }
        let changed = |file: &Path| Err(Failure::from(changed_in_use(file)).caused_by(file));
        if self.is_executable() && self.observed.was_saved_since(&std::path::absolute(self.file())?, false) {
            return changed(self.file());
        }
        for (file, &is_started) in &observer.read {
            if self.observed.was_saved_since(file, is_started) && self.is_users(file) {
                return changed(file);
            }
        }
        Ok(())
    }

    /// Interpreters and compilers keep caches and counters of their own, which change with no harm.
    fn is_users(&self, file: &Path) -> bool {
        static HERE: LazyLock<PathBuf> = LazyLock::new(|| real(Path::new(".")));
        if is_source(file) || file.extension().is_some_and(|end| CODE.iter().any(|code| end == *code)) {
            return true;
        }
        let file = real(file);
        let inside = file.strip_prefix(real(folder_of(self.file()))).or_else(|_| file.strip_prefix(&*HERE));
        let is_hidden = |name: &[u8]| name.starts_with(b".") || name == b"__pycache__";
        inside.is_ok_and(|path| !path.iter().any(|name| is_hidden(name.as_encoded_bytes())))
    }
}

/// The extensions of code that is no source of a known language.
const CODE: [&str; 4] = ["so", "jar", "class", "sh"];
