//! Changes an input and the answer beside it together.
//!
//! No system renames two files at once. So while the input changes, the old and the new answer both wait under hidden
//! names, each named after a hash of its own input. Wherever the process dies, no input has a wrong answer beside it,
//! and a missing answer is put back by [`restore_answers`], which every command calls.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard};

use twox_hash::XxHash3_128;

use super::{Staged, cannot_replace, cannot_write_in, temporary};
use crate::base::names::unicode;
use crate::base::paths::{folder_of, tidy};
use crate::base::sync::lock;
use crate::base::{cannot_write, hash_of};
use crate::model::{Answer, Test};
use crate::os;
use crate::text::content_hash;

/// The sole right to change a test, among threads and processes.
pub struct PairLock<'a> {
    test: &'a Test,
    _processes: Option<os::FolderLock>,
    _threads: MutexGuard<'static, ()>,
}

impl<'a> PairLock<'a> {
    pub fn take(test: &'a Test) -> io::Result<Self> {
        // The folder's lock may be polled for, so a thread could wait on it in vain.
        static QUEUES: [Mutex<()>; 64] = [const { Mutex::new(()) }; 64];
        let folder = folder_of(&test.input);
        let threads = lock(&QUEUES[hash_of(folder) as usize % QUEUES.len()]);
        let processes = temporary::create_folders(folder).and_then(|()| os::lock_folder(folder));
        Ok(Self { test, _processes: processes.map_err(cannot_write_in(folder))?, _threads: threads })
    }

    /// With no `answer`, the stored answer fits the new input too.
    pub fn replace(&self, input: Staged, answer: Option<Staged>) -> io::Result<()> {
        let Some(Staged { file, path }) = answer else { return input.commit() };
        let waiting = waiting_place(self.test, input.hidden_path())?;
        let (_held, name) = file.into_parts();
        os::rename(&name, &waiting).map_err(cannot_write(path))?;
        self.without_answer(|| input.commit()).inspect_err(|_| drop(fs::remove_file(&waiting)))?;
        os::rename(&waiting, path).map_err(cannot_write(path))
    }

    /// Takes the old answer away for good if `change` succeeds, and else puts it back.
    pub(super) fn without_answer(&self, change: impl FnOnce() -> io::Result<()>) -> io::Result<()> {
        let Test { input, beside: Answer { path: answer, .. }, .. } = self.test;
        if answer.symlink_metadata().is_err() {
            return change();
        }
        let waiting = if input.exists() {
            waiting_place(self.test, input)?
        } else {
            temporary::path_in(folder_of(input), "orphan")
        };
        os::rename(answer, &waiting).map_err(cannot_replace(answer))?;
        change().inspect_err(|_| drop(os::rename(&waiting, answer)))?;
        let _ = fs::remove_file(&waiting); // Else it goes with the other leftovers.
        Ok(())
    }
}

/// `content` is the file that holds the input, or will become it.
fn label(test: &Test, content: &Path) -> io::Result<String> {
    let both = format!("{}\n{:x}", unicode(test.file_name()), content_hash(&content)?);
    Ok(format!("{:032x}", XxHash3_128::oneshot(both.as_bytes())))
}

/// It keeps the answer's extension, which nothing else would tell once the answer is gone.
fn waiting_place(test: &Test, content: &Path) -> io::Result<PathBuf> {
    let extension = unicode(test.beside.path.extension().unwrap_or_default());
    Ok(temporary::path_in(folder_of(&test.input), &format!("{}.{extension}", label(test, content)?)))
}

/// Gives each test with no answer the file among `leftovers` that waits for its input. Replaces nothing.
pub fn restore_answers(tests: &mut [Test], leftovers: &[PathBuf]) {
    for waiting in leftovers {
        let Some((wanted, extension)) = temporary::label_of(waiting).and_then(|name| name.split_once('.'))
        else {
            continue;
        };
        let is_near = |test: &&mut Test| tidy(folder_of(&test.input)) == tidy(folder_of(waiting));
        for test in tests.iter_mut().filter(|test| !test.beside.exists).filter(is_near) {
            let path = test.beside.path.with_extension(extension);
            let fits = || label(test, &test.input).is_ok_and(|label| label == wanted);
            // A live `gen` may have been midway, so all is looked at again under the lock.
            if fits()
                && let Ok(_lock) = PairLock::take(test)
                && path.symlink_metadata().is_err()
                && fits()
            {
                let _ = os::rename(waiting, &path); // If it fails, the test is reported to lack its answer.
            }
            if path.is_file() && !test.beside.is_input {
                test.beside = Answer { path, exists: true, is_input: false };
            }
        }
    }
}
