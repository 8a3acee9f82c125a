//! What `check` finds suspect in a problem, though no test fails for it.

use std::collections::{BTreeMap, HashMap};
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use log::warn;
use xxhash_rust::xxh3::Xxh3Default;

use crate::report::Subject;
use crate::suite::TestSet;
use crate::text::names::{counted, listed, natural_order, printable};
use crate::text::{self, Readable};

#[derive(Default)]
pub struct Findings {
    /// The inputs of each set with each content.
    contents: Mutex<HashMap<(usize, u128), Vec<PathBuf>>>,
    /// The inputs of each set with each untidy form, and its line.
    forms: Mutex<BTreeMap<(usize, &'static str), Vec<Place>>>,
}

type Place = (PathBuf, u64);

struct Hashing(Xxh3Default);

impl Write for Hashing {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.update(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Findings {
    /// Inputs that a program could not tell apart are duplicates.
    pub fn note_content(&self, Subject { set_index, test, .. }: Subject) -> io::Result<()> {
        let mut content = Hashing(Xxh3Default::new());
        if !text::copy_as_plain_text(test.reader()?, &mut content)? {
            content.0.update(b"\n");
        }
        let mut contents = self.contents.lock().unwrap_or_else(PoisonError::into_inner);
        contents.entry((set_index, content.0.digest128())).or_default().push(test.input.clone());
        Ok(())
    }

    pub fn note_form(&self, Subject { set, set_index, test, .. }: Subject) -> io::Result<()> {
        let Some(kind) = set.problem.keys.kind else { return Ok(()) };
        for (form, line) in text::untidiness(test, kind.layout())? {
            let mut forms = self.forms.lock().unwrap_or_else(PoisonError::into_inner);
            forms.entry((set_index, form)).or_default().push((test.input.clone(), line));
        }
        Ok(())
    }

    pub fn warn(self, sets: &[TestSet]) {
        let contents = self.contents.into_inner().unwrap_or_else(PoisonError::into_inner);
        let mut duplicates: Vec<_> = contents.into_iter().filter(|(_, inputs)| inputs.len() > 1).collect();
        duplicates.iter_mut().for_each(|(_, inputs)| inputs.sort_by(|a, b| natural_order(a, b)));
        duplicates.sort_by(|(_, a), (_, b)| natural_order(&a[0], &b[0]));
        let forms = self.forms.into_inner().unwrap_or_else(PoisonError::into_inner);

        for (index, set) in sets.iter().enumerate() {
            let name = printable(&set.problem.name);
            if !set.orphans.is_empty() {
                warn!(
                    "{name}: {} with no input: {}",
                    counted(set.orphans.len(), "answer"),
                    listed(set.orphans.iter().map(printable))
                );
            }
            let groups = duplicates.iter().filter(|((set_index, _), _)| *set_index == index);
            let groups: Vec<_> =
                groups.map(|(_, inputs)| format!("({})", listed(inputs.iter().map(printable)))).collect();
            if !groups.is_empty() {
                warn!("{name}: duplicate inputs: {}", listed(groups));
            }
            if let (Some(themis), absent @ [_, ..]) = (&set.themis, &set.absent_tests()[..]) {
                let (file, count) = (printable(&themis.file), counted(absent.len(), "test"));
                warn!(
                    "{name}: {file} lists {count} that the folder lacks: {}",
                    listed(absent.iter().map(printable))
                );
            }
            for ((_, form), places) in forms.range((index, "")..(index + 1, "")) {
                let mut places: Vec<_> = places.iter().collect();
                places.sort_by(|a, b| natural_order(&a.0, &b.0));
                let places =
                    listed(places.iter().map(|(input, line)| format!("{} (line {line})", printable(input))));
                warn!("{name}: a contestant's program may misread an input that has {form}: {places}");
            }
        }
    }
}
