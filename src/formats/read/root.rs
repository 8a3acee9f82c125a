//! A package's folder. Every path that a package names is looked up here, and none leads outside.

use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::base::names::{is_plain, unicode};
use crate::base::wording::{printable, shortened};
use crate::base::{cannot, paths};
use crate::model::ProgramSpec;
use crate::{os, text};

/// Room for tens of thousands of tests.
const LARGEST: u64 = 4 << 20;
const LONGEST_PATH: usize = 1024;

pub struct Root {
    pub dir: PathBuf,
    real: PathBuf,
}

impl Root {
    pub fn new(dir: &Path) -> Self {
        Self { dir: dir.to_owned(), real: paths::real(dir) }
    }

    /// The file may not exist.
    pub fn path(&self, written: &str) -> Result<PathBuf> {
        let parts = || written.split(['/', '\\']).filter(|part| *part != ".");
        let outside = || format!("`{}` is no path inside the package", shown(written));
        ensure!(
            written.len() <= LONGEST_PATH && parts().next().is_some() && parts().all(is_plain),
            outside()
        );
        let path = paths::find_at_start(&self.dir, &PathBuf::from_iter(parts()));
        ensure!(paths::real(&path).starts_with(&self.real), outside());
        Ok(path)
    }

    pub fn has(&self, name: &str) -> bool {
        self.dir.join(name).exists()
    }

    pub fn existing(&self, written: &str) -> Result<PathBuf> {
        let path = self.path(written)?;
        ensure!(path.is_file(), "it names `{}`, which is not there", shown(written));
        Ok(path)
    }

    pub fn program(&self, written: &str) -> Result<ProgramSpec> {
        Ok(ProgramSpec { file: self.existing(written)?, flags: None })
    }

    /// With `\n` as its line ends. Empty if there is no such file.
    pub fn text(&self, name: &str) -> Result<String> {
        if !self.has(name) {
            return Ok(String::new());
        }
        let (path, mut bytes) = (self.path(name)?, Vec::new());
        let read = os::open_regular(&path)
            .and_then(|file| text::decoded(file).take(LARGEST + 1).read_to_end(&mut bytes));
        let length = read.map_err(cannot("read", &path))?;
        ensure!(length as u64 <= LARGEST, "{} is larger than {} MiB", shown(name), LARGEST >> 20);
        Ok(String::from_utf8_lossy(&bytes).replace("\r\n", "\n").replace('\r', "\n"))
    }

    /// A file that cannot be read, or that a failed copy has left empty, may have had any of them.
    pub fn may_mention(&self, name: &str, words: &[&str]) -> bool {
        self.text(name).map_or(true, |text| text.is_empty() || words.iter().any(|word| text.contains(word)))
    }

    /// The paths of what `folder` holds and is not hidden, in the order of their bytes.
    pub fn entries(&self, folder: &str) -> Result<Vec<String>> {
        if !self.is_folder(folder) {
            return Ok(Vec::new());
        }
        let (path, mut entries) = (self.path(folder)?, Vec::new());
        for entry in path.read_dir().map_err(cannot("read the folder", &path))? {
            let name = unicode(entry?.file_name());
            entries.extend(
                (!name.starts_with('.') && name != "__pycache__").then(|| format!("{folder}/{name}")),
            );
        }
        entries.sort();
        Ok(entries)
    }

    pub fn is_folder(&self, name: &str) -> bool {
        self.dir.join(name).is_dir()
    }
}

pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

pub fn stem(path: &str) -> &str {
    file_name(path).rsplit_once('.').map_or(file_name(path), |(stem, _)| stem)
}

/// A package's own text, for a message.
pub fn shown(text: &str) -> String {
    printable(shortened(text, 80))
}
