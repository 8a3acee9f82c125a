//! What is suspect in a problem's tests, though none fails for it.

use std::collections::{BTreeMap, HashMap};
use std::io;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::base::names::natural_order;
use crate::base::wording::{listed, printable};
use crate::model::{EventSink, Problem, Test};
use crate::text::{self, Readable};

/// By the name of each problem.
#[derive(Default)]
pub struct Lints(Mutex<HashMap<String, ProblemLints>>);

#[derive(Default)]
struct ProblemLints {
    inputs_by_content: HashMap<u128, Vec<PathBuf>>,
    /// The inputs with each fault of format, and the line of each.
    formats: BTreeMap<text::FormatLint, Vec<(PathBuf, u64)>>,
    /// The inputs and answers with CR CR LF, and the line of each.
    doubled_line_ends: Vec<(PathBuf, u64)>,
}

impl Lints {
    /// Inputs that a program could not tell apart are duplicates.
    pub fn note_content(&self, problem: &Problem, test: &Test) -> io::Result<()> {
        let content = text::plain_text_hash(test.reader()?)?;
        self.lock()
            .entry(problem.name.clone())
            .or_default()
            .inputs_by_content
            .entry(content)
            .or_default()
            .push(test.input.clone());
        self.note_line_ends(problem, test)
    }

    fn note_line_ends(&self, problem: &Problem, test: &Test) -> io::Result<()> {
        let in_input = text::first_doubled_line_end(test)?.map(|line| (test.input.clone(), line));
        // An answer that is missing or unreadable fails its test later, in better words.
        let in_answer = problem
            .stored_answer(test)
            .ok()
            .and_then(|answer| Some((answer.path.clone(), text::first_doubled_line_end(answer).ok()??)));
        let found = in_input.into_iter().chain(in_answer);
        self.lock().entry(problem.name.clone()).or_default().doubled_line_ends.extend(found);
        Ok(())
    }

    pub fn note_format(&self, problem: &Problem, test: &Test) -> io::Result<()> {
        let Some(kind) = problem.builtin else { return Ok(()) };
        for (fault, line) in text::format_lints(test, kind.line_format())? {
            self.lock()
                .entry(problem.name.clone())
                .or_default()
                .formats
                .entry(fault)
                .or_default()
                .push((test.input.clone(), line));
        }
        Ok(())
    }

    pub fn warn(&self, problems: &[Arc<Problem>], events: &dyn EventSink) {
        for problem in problems {
            let found = self.lock().remove(&problem.name).unwrap_or_default();
            for lint in
                problem.folder.lints.iter().cloned().chain(found.messages().into_iter().map(Into::into))
            {
                events.advise(format!("{}: {lint}", printable(&problem.name)));
            }
        }
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<String, ProblemLints>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl ProblemLints {
    fn messages(self) -> Vec<String> {
        let mut duplicates: Vec<_> =
            self.inputs_by_content.into_values().filter(|inputs| inputs.len() > 1).collect();
        duplicates.iter_mut().for_each(|inputs| inputs.sort_by(|a, b| natural_order(a, b)));
        duplicates.sort_by(|a, b| natural_order(&a[0], &b[0]));
        let groups = duplicates.iter().map(|inputs| format!("({})", listed(inputs.iter().map(printable))));
        let mut messages =
            Vec::from_iter((!duplicates.is_empty()).then(|| format!("duplicate inputs: {}", listed(groups))));
        if !self.doubled_line_ends.is_empty() {
            let places = listed_places(self.doubled_line_ends);
            messages.push(format!("lines end in CR CR LF, which Themis reads as two line ends: {places}"));
        }
        for (fault, places) in self.formats {
            let places = listed_places(places);
            messages.push(format!("{}: {places}", fault.warning()));
        }
        messages
    }
}

fn listed_places(mut places: Vec<(PathBuf, u64)>) -> String {
    places.sort_by(|a, b| natural_order(&a.0, &b.0));
    listed(places.iter().map(|(file, line)| format!("{} (line {line})", printable(file)))).to_string()
}
