//! Finds a run's result among what it printed and the files that it wrote.

use std::fs::File;
use std::io;
use std::path::PathBuf;

use super::{Files, Run, names};
use crate::base::names::{folded, unicode};
use crate::base::wording::{listed, printable};
use crate::model::{Failure, Verdict};
use crate::program::{is_answer_like, is_input_like};
use crate::text;

/// What a program's result is to be.
#[derive(Clone, Copy)]
pub enum Wanted<'a> {
    /// With the file that the user has named, if any. Where it is in doubt, the test fails.
    JurysAnswer(Option<&'a str>),
    /// Where it is in doubt, what it printed is judged.
    Submitted,
    /// A generator's.
    Input,
}

pub struct Output {
    pub path: PathBuf,
    /// `None` for standard output.
    pub name: Option<String>,
}

pub(super) struct Written {
    pub path: PathBuf,
    pub name: String,
    pub key: String,
    is_blank: bool,
    pub is_read_back: bool,
}

fn no_output<T>(message: String) -> Result<T, Failure> {
    Err(Failure::new(Verdict::NoOutput, message))
}

impl Run {
    pub(super) fn written(&self) -> io::Result<Vec<Written>> {
        if self.execution.was_watched && self.seen.written.is_empty() {
            return Ok(Vec::new());
        }
        let describe = |(name, path): (String, PathBuf)| {
            Ok(Written {
                key: names::key(&name),
                is_blank: text::is_blank(File::open(&path)?)?,
                is_read_back: self.seen.written.contains(&(path.clone(), true)),
                name,
                path,
            })
        };
        self.scratch.written().into_iter().map(describe).collect()
    }

    /// The file that it wrote under this name, in any letter case.
    pub fn written_as(&self, wanted: &str) -> io::Result<Option<PathBuf>> {
        let twins = self.written()?.into_iter().filter(|file| file.key == folded(wanted));
        Ok(twins.min_by_key(|file| file.name != wanted).map(|file| file.path))
    }
}

impl Files {
    pub fn output(&self, run: &mut Run, wanted: Wanted) -> Result<Output, Failure> {
        if let Wanted::JurysAnswer(Some(name)) = wanted {
            return match run.written_as(name)? {
                Some(path) => Ok(Output { path, name: Some(name.to_owned()) }),
                None => {
                    no_output(format!("it wrote no {}, the file that --output-file names", printable(name)))
                }
            };
        }
        let (mut written, printed) =
            (run.written()?, Output { path: run.scratch.stdout().to_owned(), name: None });
        if written.is_empty() && run.seen.written_elsewhere.is_empty() {
            return Ok(printed);
        }
        let has_printed = !text::is_blank(File::open(&printed.path)?)?;
        written.retain(|file| !self.is_aside(file, run, wanted));
        let best = written.iter().map(|file| self.fitness(file, run, wanted)).max().unwrap_or(Fitness::None);
        written.retain(|file| self.fitness(file, run, wanted) == best);
        // Scrap files, or ones that it never got round to.
        if best == Fitness::None
            && has_printed
            && written.iter().all(|file| file.is_blank || file.is_read_back)
        {
            written.clear();
        }

        let uses_stdout =
            !matches!(wanted, Wanted::Input) && self.streams.is_some_and(|streams| streams.stdout);
        let is_printed = |file: &Written| {
            text::same_but_for_line_ends(File::open(&file.path)?, File::open(&printed.path)?)
        };
        let shown = listed(written.iter().map(|file| printable(&file.name)));
        let (noun, advice) = match wanted {
            Wanted::Input => ("input", "name the input with --input-file, or write no other"),
            _ => ("answer", "name the answer with --output-file, or say `--io streams`"),
        };
        match &written[..] {
            [] if has_printed => Ok(printed),
            [] => match run.seen.written_elsewhere.first() {
                Some(path) => no_output(format!(
                    "it writes to {}, outside its own folder; give it a plain name",
                    printable(path)
                )),
                None => Ok(printed),
            },
            _ if has_printed && uses_stdout => Ok(printed),
            [only]
                if !has_printed
                    || best == Fitness::Declared
                    || best > Fitness::None && !only.is_blank
                    || is_printed(only)? =>
            {
                Ok(Output { path: only.path.clone(), name: Some(only.name.clone()) })
            }
            _ if has_printed && matches!(wanted, Wanted::Submitted) => {
                run.warnings.push(format!(
                    "{} also writes {shown}; what it prints is judged",
                    printable(self.program.file())
                ));
                Ok(printed)
            }
            [_] => no_output(format!(
                "it printed text and also wrote {shown}, and either could be the {noun}; {advice}"
            )),
            _ => no_output(format!("it wrote several files ({shown}); {advice}")),
        }
    }

    /// Tells whether a file is surely not the result.
    pub(super) fn is_aside(&self, file: &Written, run: &Run, wanted: Wanted) -> bool {
        let [inputs, outputs] = &self.declared;
        let position = |names: &[String]| names.iter().position(|name| folded(name) == file.key);
        let (own, other, is_others) = match wanted {
            Wanted::Input => (position(inputs), position(outputs), is_answer_like(&file.key)),
            _ => (position(outputs), position(inputs), is_input_like(&file.key)),
        };
        // A problem may well be called LOG or TRACE.
        let is_log = names::is_log_like(&file.key) && self.fitness(file, run, wanted) < Fitness::Namesake;
        let is_errors = self.program.file_names.logs.contains(&file.name);
        own.map_or(other.is_some() || is_others || is_log || is_errors, |place| place > 0)
    }

    fn fitness(&self, file: &Written, run: &Run, wanted: Wanted) -> Fitness {
        let (side, is_like) = match wanted {
            Wanted::Input => (0, is_input_like(&file.key)),
            _ => (1, is_answer_like(&file.key)),
        };
        let own = unicode(self.program.file().file_name().unwrap_or_default());
        let mut models =
            [&self.usual_input, &own].into_iter().chain(&run.input_name).map(|name| names::key(name));
        let stem = names::stem(&file.key);
        let is_namesake =
            ["output", "out"].contains(&stem) || models.any(|model| names::stem(&model) == stem);
        if self.declared[side].first().is_some_and(|name| folded(name) == file.key) {
            Fitness::Declared
        } else if is_like && is_namesake {
            Fitness::Namesake
        } else if is_like && (side == 0 || run.input_name.is_some()) {
            Fitness::Likely
        } else {
            Fitness::None
        }
    }
}

/// How well a file's name suits the result.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fitness {
    None,
    Likely,
    /// `SUM.OUT`, from a program that reads `SUM.INP`.
    Namesake,
    Declared,
}
