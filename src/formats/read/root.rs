//! A package's folder. Every path that a package names is looked up here, and none leads outside.

use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::base::names::{is_plain, unicode};
use crate::base::wording::shortened;
use crate::base::{ToMessage, cannot_read, cannot_read_folder, fail, paths, say};
use crate::formats::yaml::{self, Value};
use crate::model::{InOut, ProgramSpec};
use crate::store::archive;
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
        if written.len() <= LONGEST_PATH && parts().next().is_some() && parts().all(is_plain) {
            let path = paths::find_at_start(&self.dir, &PathBuf::from_iter(parts()));
            if paths::real(&path).starts_with(&self.real) {
                return Ok(path);
            }
        }
        fail!("`{path}` is not a path inside the package", path = shown(written))
    }

    pub fn test_files(&self, input: &str, answer: &str) -> Result<InOut<PathBuf>> {
        Ok(InOut { input: self.path(input)?, output: self.path(answer)? })
    }

    pub fn has(&self, name: &str) -> bool {
        self.dir.join(name).exists()
    }

    pub fn existing(&self, written: &str) -> Result<PathBuf> {
        let path = self.path(written)?;
        if !path.is_file() {
            fail!("the package names `{path}`, which is not there", path = shown(written));
        }
        Ok(path)
    }

    pub fn program(&self, written: &str) -> Result<ProgramSpec> {
        Ok(ProgramSpec::of(self.existing(written)?))
    }

    /// With `\n` as its line ends. Empty if there is no such file.
    pub fn text(&self, name: &str) -> Result<String> {
        if !self.has(name) {
            self.require_unpacked(name)?;
            return Ok(String::new());
        }
        let path = self.path(name)?;
        let mut bytes = Vec::new();
        let read = os::open_regular(&path)
            .and_then(|file| text::decoded(file).take(LARGEST + 1).read_to_end(&mut bytes));
        if read.map_err(cannot_read(&path))? as u64 > LARGEST {
            fail!("{file} is larger than {most} MiB", file = shown(name), most = LARGEST >> 20);
        }
        Ok(String::from_utf8_lossy(&bytes).replace("\r\n", "\n").replace('\r', "\n"))
    }

    pub fn yaml(&self, name: &str) -> Result<Value> {
        Ok(yaml::parse(&self.text(name)?, &shown(name))?.value)
    }

    /// A file that cannot be read, or that a failed copy has left empty, may have had any of the words.
    pub fn may_mention(&self, name: &str, words: &[&str]) -> bool {
        self.text(name).map_or(true, |text| text.is_empty() || words.iter().any(|word| text.contains(word)))
    }

    /// The paths of what `folder` holds and is not hidden, in the order of their bytes.
    pub fn entries(&self, folder: &str) -> Result<Vec<String>> {
        self.require_unpacked(folder)?;
        if !self.is_folder(folder) {
            return Ok(Vec::new());
        }
        let path = self.path(folder)?;
        let mut entries = Vec::new();
        for entry in path.read_dir().map_err(cannot_read_folder(&path))? {
            let name = unicode(entry?.file_name());
            if !name.starts_with('.') && name != "__pycache__" {
                entries.push(format!("{folder}/{name}"));
            }
        }
        entries.sort();
        Ok(entries)
    }

    /// An archive must not give a smaller problem than its folder does.
    pub fn require_unpacked(&self, name: &str) -> Result<()> {
        match archive::left_out_at(&self.dir.join(name)) {
            Some(file) => fail!(
                "{file} cannot be unpacked\n\
                 Store it in the archive as a plain file, under a name of its own.",
                file
            ),
            None => Ok(()),
        }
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

/// The error for a key whose value asks for something that cannot be done here.
pub fn unsupported(key: &str, value: &str) -> anyhow::Error {
    say!("`{key}: {value}` is not supported", key, value = shown(value)).into()
}

/// Says which file or folder of the package an error is about.
pub fn in_file(file: &str, error: impl ToMessage) -> anyhow::Error {
    say!("in {file}: {error}", file = shown(file), error).into()
}

/// A package's own text, for a message.
pub fn shown(text: &str) -> String {
    shortened(text, 80)
}
