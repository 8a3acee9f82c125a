//! What is suspect in a problem's tests, though no test fails for it.

use std::collections::{BTreeMap, HashMap};
use std::io;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use super::case::TestFiles;
use crate::base::names::natural_order;
use crate::base::sync::lock;
use crate::base::wording::listed;
use crate::base::{Message, say, unpacked};
use crate::model::{EventSink, Problem, Test};
use crate::text::{self, Form, Readable};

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
    /// Inputs that a program could not tell apart are duplicates. Tells whether the test needs tidying.
    pub(super) fn note_content(&self, problem: &Problem, test: &Test, files: &TestFiles) -> io::Result<bool> {
        let content = text::plain_text_hash(files.input.reader()?)?;
        let mut doubled = Vec::new();
        let form = Form::of(&files.input)?;
        let mut is_untidy = form.is_untidy && !test.is_link;
        if let Some(line) = form.doubled_line_end {
            doubled.push((test.input.clone(), line));
        }
        // An answer that is missing or unreadable fails its test later, in better words.
        if let Ok(answer) = problem.stored_answer(test)
            && let Ok(form) = Form::of(&files.answers[0])
        {
            is_untidy |= form.is_untidy && !problem.is_bytewise() && !answer.path.is_symlink();
            if let Some(line) = form.doubled_line_end {
                doubled.push((answer.path.clone(), line));
            }
        }
        let mut all = lock(&self.0);
        let found = all.entry(problem.name.clone()).or_default();
        found.inputs_by_content.entry(content).or_default().push(test.input.clone());
        found.doubled_line_ends.extend(doubled);
        Ok(is_untidy && unpacked::root_of(&test.input).is_none())
    }

    pub(super) fn note_format(&self, problem: &Problem, test: &Test, files: &TestFiles) -> io::Result<()> {
        let Some(kind) = problem.builtin else { return Ok(()) };
        for (fault, line) in text::format_lints(&files.input, kind.line_format())? {
            let mut all = lock(&self.0);
            let found = all.entry(problem.name.clone()).or_default();
            found.formats.entry(fault).or_default().push((test.input.clone(), line));
        }
        Ok(())
    }

    pub fn warn(&self, problems: &[Arc<Problem>], events: &dyn EventSink) {
        for problem in problems {
            let found = lock(&self.0).remove(&problem.name).unwrap_or_default();
            for lint in problem.folder.lints.iter().chain(&found.messages()) {
                events.advise(say!("{name}: {lint}", name = problem.name, lint));
            }
        }
    }
}

impl ProblemLints {
    fn messages(self) -> Vec<Message> {
        let mut messages = Vec::new();
        let mut duplicates: Vec<_> =
            self.inputs_by_content.into_values().filter(|inputs| inputs.len() > 1).collect();
        for inputs in &mut duplicates {
            inputs.sort_by(|a, b| natural_order(a, b));
        }
        duplicates.sort_by(|a, b| natural_order(&a[0], &b[0]));
        if !duplicates.is_empty() {
            let groups = duplicates.iter().map(|inputs| say!("({inputs})", inputs = listed(inputs)));
            messages.push(say!("duplicate inputs: {groups}", groups = listed(groups)));
        }
        if !self.doubled_line_ends.is_empty() {
            let places = listed_places(self.doubled_line_ends);
            messages.push(say!(
                "lines end in CR CR LF: {places}\n\
                     Themis reads that as two line ends. Run `inp2out tidy` to fix the files.",
                places
            ));
        }
        for (fault, places) in self.formats {
            messages.push(say!(
                "{fault}: {places}\nA contestant's program may misread such an input.",
                fault = fault.warning(),
                places = listed_places(places)
            ));
        }
        messages
    }
}

fn listed_places(mut places: Vec<(PathBuf, u64)>) -> Message {
    places.sort_by(|a, b| natural_order(&a.0, &b.0));
    listed(places.iter().map(|(file, line)| say!("{file} (line {line})", file, line)))
}
